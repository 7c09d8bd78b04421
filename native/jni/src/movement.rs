//! `NativeMovement`: the moves that are too small to pay for a frame of arguments.

use crate::guard::{entry, guard};
use crate::operand::array;
use crate::runtime::isa;

entry! {
    fn NativeMovement.concat(
        env, axis: i32, dtype: i32,
        x: i64, x_capacity: i64, x_layout: i64,
        y: i64, y_capacity: i64, y_layout: i64,
        z: i64, z_capacity: i64, z_layout: i64,
    ) {
        // SAFETY: Java keeps the buffers and layouts alive during the call.
        guard(&mut env, "concat", || unsafe {
            let parts = [
                array("the first array", x, x_capacity, dtype, x_layout)?,
                array("the second array", y, y_capacity, dtype, y_layout)?,
            ];
            let target = array("the result", z, z_capacity, dtype, z_layout)?;
            nd4j_ops::movement::concat(isa(), &parts, axis as usize, &target)
        });
    }
}
