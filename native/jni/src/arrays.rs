//! `NativeArrays`: operations on whole arrays.

use half::{bf16, f16};
use jni::sys::jboolean;
use nd4j_array::DType;
use nd4j_kernels::convert::Cast;
use nd4j_ops::{Number, offload};

use crate::guard::{entry, guard};
use crate::operand::array;
use crate::runtime::isa;

/// A `long`, or the bits of a `double`.
pub fn number(bits: i64, is_integer: jboolean) -> Number {
    if is_integer { Number::Integer(bits) } else { Number::Real(f64::from_bits(bits as u64)) }
}

entry! {
    fn NativeArrays.assign(
        env,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        // SAFETY: Java keeps both buffers and layouts alive during the call.
        guard(&mut env, "assign", || unsafe {
            let source = array("source", x, x_capacity, x_type, x_layout)?;
            nd4j_ops::assign(isa(), &source, &array("target", z, z_capacity, z_type, z_layout)?)
        });
    }
}

entry! {
    fn NativeArrays.fill(
        env, value: i64, is_integer: jboolean, z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        guard(&mut env, "assign", || {
            // SAFETY: Java keeps the buffer and layout alive during the call.
            let target = unsafe { array("target", z, z_capacity, z_type, z_layout) }?;
            nd4j_ops::fill(isa(), number(value, is_integer), &target)
        });
    }
}

entry! {
    fn NativeArrays.equal(
        env,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        y: i64, y_capacity: i64, y_type: i32, y_layout: i64,
        tolerance: f64,
    ) -> jboolean {
        // SAFETY: Java keeps both buffers and layouts alive during the call.
        guard(&mut env, "equals", || unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let y = array("y", y, y_capacity, y_type, y_layout)?;
            offload::fall_back("equals", &[&x, &y], &[], || nd4j_ops::equal(&x, &y, tolerance))
        })
    }
}

entry! {
    fn NativeArrays.hash(env, x: i64, x_capacity: i64, x_type: i32, x_layout: i64) -> i64 {
        guard(&mut env, "hashCode", || {
            // SAFETY: Java keeps the buffer and layout alive during the call.
            let x = unsafe { array("x", x, x_capacity, x_type, x_layout) }?;
            offload::fall_back("hashCode", &[&x], &[], || Ok(nd4j_ops::hash(&x) as i64))
        })
    }
}

entry! {
    fn NativeArrays.range(
        env, start: i64, step: i64, are_integers: jboolean,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        guard(&mut env, "range", || {
            // SAFETY: Java keeps the buffer and layout alive during the call.
            let target = unsafe { array("target", z, z_capacity, z_type, z_layout) }?;
            offload::fall_back("range", &[], &[&target], || {
                nd4j_ops::range(number(start, are_integers), number(step, are_integers), &target);
                Ok(())
            })
        });
    }
}

entry! {
    fn NativeArrays.linspace(
        env, from: f64, to: f64, z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        guard(&mut env, "linspace", || {
            // SAFETY: Java keeps the buffer and layout alive during the call.
            let target = unsafe { array("target", z, z_capacity, z_type, z_layout) }?;
            offload::fall_back("linspace", &[], &[&target], || {
                nd4j_ops::linspace(from, to, &target);
                Ok(())
            })
        });
    }
}

entry! {
    fn NativeArrays.toHalfBits(env, dtype: i32, value: i64, is_integer: jboolean) -> i16 {
        guard(&mut env, "put", || {
            let value = number(value, is_integer);
            let is_bfloat = DType::from_code(dtype)? == DType::Bf16;
            Ok(if is_bfloat { value.cast::<bf16>().to_bits() } else { value.cast::<f16>().to_bits() } as i16)
        })
    }
}

entry! {
    fn NativeArrays.halfToFloat(env, bits: i16) -> f32 {
        guard(&mut env, "get", || Ok(f16::from_bits(bits as u16).cast()))
    }
}
