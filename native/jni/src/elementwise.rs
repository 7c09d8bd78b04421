//! `NativeElementwise`: formulas, conditions and their operands.

use std::sync::LazyLock;

use jni::EnvUnowned;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JString;
use jni::sys::jboolean;
use nd4j_array::{DType, Error, Result};
use nd4j_ops::elementwise::{self, Formula, Op, Pairing, Test, Tested};

use crate::arrays::number;
use crate::guard::{entry, guard};
use crate::operand::{array, line};
use crate::runtime::isa;

/// Java knows a formula by its place here.
static FORMULAS: LazyLock<Vec<&Formula>> = LazyLock::new(|| nd4j_formulas::all().collect());

/// Runs `body` under the guard. The key is twice a formula's place, plus one if it is reversed.
#[inline(always)]
fn guard_op(
    env: &mut EnvUnowned,
    key: i32,
    constants: [f64; 2],
    body: impl FnOnce(Op) -> Result<()>,
) {
    match FORMULAS.get(key as usize / 2) {
        Some(&formula) => {
            guard(env, formula.name, || body(Op { formula, reversed: key % 2 == 1, constants }));
        }
        None => guard(env, "formula", || Err(Error::argument(format_args!("{key} is not a key")))),
    }
}

entry! {
    fn NativeElementwise.find(env, name: JString) -> i32 {
        let name = env.with_env(|env| name.try_to_string(env)).resolve::<ThrowRuntimeExAndDefault>();
        guard(&mut env, "find", || {
            Ok(FORMULAS.iter().position(|formula| formula.name == name).map_or(-1, |k| 2 * k as i32))
        })
    }
}

entry! {
    fn NativeElementwise.dense(
        env, key: i32, n: i64, x: i64, x_type: i32, y: i64, y_type: i32, y_repeats: jboolean,
        z: i64, z_type: i32, first: f64, second: f64,
    ) {
        // SAFETY: Java has checked `n` against each buffer, and keeps them alive.
        guard_op(&mut env, key, [first, second], |op| unsafe {
            let y = line(y, DType::from_code(y_type)?, n, isize::from(!y_repeats));
            let x = line(x, DType::from_code(x_type)?, n, 1);
            let z = line(z, DType::from_code(z_type)?, n, 1);
            elementwise::apply_to_lines(isa(), op, [x, y, z])
        });
    }
}

entry! {
    fn NativeElementwise.denseWithNumber(
        env, key: i32, n: i64, x: i64, x_type: i32, value: i64, is_integer: jboolean, z: i64, z_type: i32,
    ) {
        guard_op(&mut env, key, [0.0; 2], |op| {
            let (x_type, z_type) = (DType::from_code(x_type)?, DType::from_code(z_type)?);
            // SAFETY: Java has checked `n` against both buffers, and keeps them alive.
            let (x, z) = unsafe { (line(x, x_type, n, 1), line(z, z_type, n, 1)) };
            elementwise::apply_to_lines_with_number(isa(), op, x, number(value, is_integer), z)
        });
    }
}

entry! {
    fn NativeElementwise.general(
        env, key: i32, pairing: i64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        y: i64, y_capacity: i64, y_type: i32, y_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
        first: f64, second: f64,
    ) {
        let pairing = match pairing {
            -1 => Pairing::Broadcast,
            -2 => Pairing::RowMajor,
            axes => Pairing::Along(axes as u64),
        };
        // SAFETY: Java keeps the buffers and layouts alive during the call.
        guard_op(&mut env, key, [first, second], |op| unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let y = array("y", y, y_capacity, y_type, y_layout)?;
            elementwise::apply(isa(), op, &x, &y, pairing, &array("z", z, z_capacity, z_type, z_layout)?)
        });
    }
}

entry! {
    fn NativeElementwise.generalWithNumber(
        env, key: i32,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        value: i64, is_integer: jboolean,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        // SAFETY: Java keeps the buffers and layouts alive during the call.
        guard_op(&mut env, key, [0.0; 2], |op| unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let z = array("z", z, z_capacity, z_type, z_layout)?;
            elementwise::apply_with_number(isa(), op, &x, number(value, is_integer), &z)
        });
    }
}

entry! {
    /// The kinds are in the order of `NativeElementwise.Conditional`.
    fn NativeElementwise.conditional(
        env, kind: i32, mode: i32, value: f64, tolerance: f64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        y: i64, y_capacity: i64, y_type: i32, y_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        let name = match kind {
            0 | 1 => "match_condition_transform",
            2 => "compare and replace",
            _ => "compare and set",
        };
        // SAFETY: Java keeps the buffers and layouts alive during the call.
        guard(&mut env, name, || unsafe {
            let x = array("x", x, x_capacity, x_type, x_layout)?;
            let y = array("y", y, y_capacity, y_type, y_layout)?;
            let z = array("z", z, z_capacity, z_type, z_layout)?;
            let test = Test { mode: mode.into(), value, tolerance };
            match kind {
                0 | 1 => elementwise::mark(isa(), test, &x, (kind == 1).then_some(&y), &z),
                2 => elementwise::select(isa(), test, Tested::X, &x, &y, &z),
                _ => elementwise::select(isa(), test, Tested::Y, &x, &y, &z),
            }
        });
    }
}
