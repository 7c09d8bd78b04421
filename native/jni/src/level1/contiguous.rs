//! The short cut for contiguous vectors that start at their addresses.
//!
//! Its arguments all fit in registers, and it jumps to a function that is compiled for one routine
//! and one type, so they stay there. In a single large function, spills and reloads cost a short
//! call several times its work.

use half::{bf16, f16};
use jni::EnvUnowned;
use nd4j_array::{DType, Sequence};
use nd4j_kernels::Real;

use super::routine::{guard_routine, wrong_entry};
use crate::guard::{entry, guard};
use crate::operand::region;
use crate::runtime::isa;

type Specialised = extern "system" fn(EnvUnowned, i64, i64, i64, f64, f64) -> f64;

extern "system" fn specialised<T: Real, const ROUTINE: i32>(
    mut env: EnvUnowned,
    n: i64,
    x: i64,
    y: i64,
    alpha: f64,
    beta: f64,
) -> f64 {
    guard_routine(
        &mut env,
        ROUTINE,
        #[inline(always)]
        move |routine| {
            let isa = isa();
            // SAFETY: Java passes `n` as the capacity of both buffers, and keeps them alive.
            let (x, y) = unsafe { (region(x, n, T::DTYPE), region(y, n, T::DTYPE)) };
            let n = n.max(0) as usize;
            let (x, y) = (x.vector::<T>(n, 0, 1)?, y.vector::<T>(n, 0, 1)?);
            routine.run(isa, Sequence::from(x), Sequence::from(y), alpha, beta)
        },
    )
}

/// Type codes and routine ordinals are both below this.
const SIDE: usize = 32;

static TABLE: [Option<Specialised>; SIDE * SIDE] = {
    let mut table: [Option<Specialised>; SIDE * SIDE] = [None; SIDE * SIDE];
    macro_rules! rows {
        ($($routine:literal)*) => {$(
            table[$routine * SIDE + DType::F32 as usize] = Some(specialised::<f32, $routine>);
            table[$routine * SIDE + DType::F64 as usize] = Some(specialised::<f64, $routine>);
            table[$routine * SIDE + DType::F16 as usize] = Some(specialised::<f16, $routine>);
            table[$routine * SIDE + DType::Bf16 as usize] = Some(specialised::<bf16, $routine>);
        )*};
    }
    // Every routine that needs no `extra`.
    rows!(0 1 2 3 4 5 6 7 8 9 10 11 12);
    table
};

/// Out of line, so that the entry needs no stack frame and ends in a jump.
#[cold]
#[inline(never)]
extern "system" fn refuse(mut env: EnvUnowned) -> f64 {
    guard(&mut env, "level 1", wrong_entry)
}

entry! {
    #[allow(unused_mut, reason = "this entry only passes `env` on")]
    fn NativeLevel1.contiguous(env, key: i32, n: i64, x: i64, y: i64, alpha: f64, beta: f64) -> f64 {
        match TABLE.get(key as usize) {
            Some(Some(specialised)) => specialised(env, n, x, y, alpha, beta),
            _ => refuse(env),
        }
    }
}
