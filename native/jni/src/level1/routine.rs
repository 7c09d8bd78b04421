//! The routines by number, and those of them that need only two scalars.

use jni::EnvUnowned;
use nd4j_array::{Error, Result, Sequence};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{Isa, Real, level1};

use crate::guard::guard;
use crate::routines::routines;

routines! {
    /// In the order of `NativeLevel1.Routine`.
    pub enum Routine {
        Nrm2 "nrm2", Asum "asum", Iamax "iamax", Iamin "iamin", Scal "scal",
        Dot "dot", Dsdot "dsdot", Sdsdot "sdsdot", Swap "swap", Copy "copy", Axpy "axpy",
        Axpby "axpby", Rot "rot",
        Rotm "rotm", Rotg "rotg", Rotmg "rotmg", Dotu "dotu", Dotc "dotc", ComplexIamax "iamax",
        ComplexAxpy "axpy", ComplexScal "scal", ComplexRot "rot", ComplexRotg "rotg",
        ComplexIamin "iamin",
    }
}

/// Runs `body` under the guard, for the routine with this ordinal.
#[inline(always)]
pub fn guard_routine<R: Default>(
    env: &mut EnvUnowned,
    ordinal: i32,
    body: impl FnOnce(Routine) -> Result<R>,
) -> R {
    match ROUTINES.get(ordinal as usize) {
        Some(&(routine, name)) => guard(
            env,
            name,
            #[inline(always)]
            move || body(routine),
        ),
        None => guard(env, "level 1", wrong_entry),
    }
}

#[cold]
pub fn wrong_entry<R>() -> Result<R> {
    Err(Error::argument("this entry does not serve the routine"))
}

pub fn index(position: Option<usize>) -> f64 {
    position.map_or(-1.0, |position| position as i64 as f64)
}

impl Routine {
    /// Whether it takes scalars through `extra`, and not through [`Self::run`].
    pub fn needs_extra(self) -> bool {
        self as u8 >= Self::Rotm as u8
    }

    /// Whether it writes x, and whether y.
    pub fn writes(self) -> [bool; 2] {
        match self {
            Self::Scal | Self::ComplexScal => [true, false],
            Self::Copy | Self::Axpy | Self::Axpby | Self::ComplexAxpy => [false, true],
            Self::Swap | Self::Rot | Self::Rotm | Self::ComplexRot => [true; 2],
            _ => [false; 2],
        }
    }

    /// Returns the routine's value or index, if it has one. A routine of one vector ignores `y`.
    #[inline(always)]
    pub fn run<T: Real>(
        self,
        isa: Isa,
        x: Sequence<T>,
        y: Sequence<T>,
        alpha: f64,
        beta: f64,
    ) -> Result<f64> {
        let (a, b) = (alpha.cast(), beta.cast());
        match self {
            Self::Nrm2 => return Ok(level1::nrm2(isa, x)),
            Self::Asum => return Ok(level1::asum(isa, x)),
            Self::Iamax => return Ok(index(level1::iamax(isa, x))),
            Self::Iamin => return Ok(index(level1::iamin(isa, x))),
            Self::Dot => return Ok(level1::dot(isa, x, y)),
            Self::Dsdot | Self::Sdsdot => return Ok(alpha + level1::wide_dot(isa, x, y)),
            Self::Scal => level1::scal(isa, a, x),
            Self::Swap => level1::swap(isa, x, y),
            Self::Copy => level1::copy(isa, x, y),
            Self::Axpy => level1::axpy(isa, a, x, y),
            Self::Axpby => level1::axpby(isa, a, x, b, y),
            Self::Rot => level1::rot(isa, x, y, a, b),
            _ => wrong_entry(),
        }?;
        Ok(0.0)
    }
}
