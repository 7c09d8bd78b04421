//! `NativeReduce`: reductions of one array or two.

use jni::EnvUnowned;
use jni::sys::jboolean;
use nd4j_array::{DType, Result};
use nd4j_ops::reduce::{AxisSet, Op, Reducer};

use crate::guard::{entry, guard};
use crate::operand::{array, line};
use crate::runtime::isa;

/// Runs `body` under the guard, with the reduction that `code` numbers.
#[inline(always)]
fn guard_op<R: Default>(
    env: &mut EnvUnowned,
    code: i32,
    axes: i64,
    body: impl FnOnce(Reducer) -> Result<R>,
) -> R {
    let op = Op::from_code(code);
    let name = op.as_ref().map_or("reduce", |op| op.name());
    guard(env, name, || body(Reducer::new(isa(), op?, AxisSet(axes as u64))))
}

entry! {
    fn NativeReduce.single(
        env, op: i32, axes: i64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
        mode: i32, value: f64, tolerance: f64,
    ) {
        // SAFETY: Java keeps both buffers and layouts alive during the call.
        guard_op(&mut env, op, axes, |reducer| unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let z = array("z", z, z_capacity, z_type, z_layout)?;
            Reducer { condition: (mode.into(), value), tolerance, ..reducer }.of(&x, &z)
        });
    }
}

entry! {
    fn NativeReduce.pair(
        env, op: i32, axes: i64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        y: i64, y_capacity: i64, y_type: i32, y_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
        all_pairs: jboolean, tolerance: f64,
    ) {
        // SAFETY: Java keeps the three buffers and layouts alive during the call.
        guard_op(&mut env, op, axes, |reducer| unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let y = array("y", y, y_capacity, y_type, y_layout)?;
            let z = array("z", z, z_capacity, z_type, z_layout)?;
            let reducer = Reducer { tolerance, ..reducer };
            if all_pairs { reducer.of_all_pairs(&x, &y, &z) } else { reducer.of_pair(&x, &y, &z) }
        });
    }
}

entry! {
    fn NativeReduce.intoNew(
        env, op: i32, axes: i64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        z: i64, z_length: i64, z_type: i32,
    ) {
        // SAFETY: `z` has `z_length` elements, and Java keeps both buffers and the layout alive.
        guard_op(&mut env, op, axes, |reducer| unsafe {
            let z = line(z, DType::from_code(z_type)?, z_length, 1);
            reducer.to_line(&array("x", x, x_capacity, x_type, x_layout)?, z)
        });
    }
}

entry! {
    fn NativeReduce.number(env, op: i32, dtype: i32, length: i64, x: i64, y: i64) -> f64 {
        guard_op(&mut env, op, -1, |reducer| {
            let dtype = DType::from_code(dtype)?;
            // SAFETY: Java keeps `length` elements at both addresses alive during the call.
            unsafe { reducer.of_lines(line(x, dtype, length, 1), line(y, dtype, length, 1)) }
        })
    }
}
