//! `NativeLevel1`: Level 1 BLAS.
//!
//! `general` serves every call. Contiguous vectors have a short cut beside it, because for a few
//! dozen elements the arguments cost more than the arithmetic.

mod contiguous;
mod extra;
mod offloaded;
mod routine;

use half::{bf16, f16};
use nd4j_array::{DType, Error, Line, Result, Scalar, Sequence, View};
use nd4j_kernels::Real;
use nd4j_ops::offload;

use self::extra::{Extra, with_extra};
use self::routine::{Routine, guard_routine};
use crate::guard::entry;
use crate::operand::{region, view};
use crate::runtime::isa;

/// A vector of `n` elements: by `increment` if `layout` is 0, else row-major through that layout.
#[derive(Clone, Copy)]
struct Operand {
    address: i64,
    capacity: i64,
    offset: i64,
    increment: i64,
    layout: i64,
}

impl Operand {
    /// Checks the operand. `storage` receives its view, if it has a layout.
    ///
    /// # Safety
    /// Java must keep the buffer, and the layout if there is one, alive during `'a`.
    #[inline(always)]
    unsafe fn check<'a, T: Scalar>(
        self,
        name: &str,
        n: i64,
        storage: &'a mut Option<View<'_>>,
    ) -> Result<Sequence<'a, T>> {
        // SAFETY: passed on from the caller.
        let region = unsafe { region(self.address, self.capacity, T::DTYPE) };
        let n = n.max(0) as usize;
        let checked = if self.layout == 0 {
            region.vector(n, self.offset, self.increment).map(Sequence::from)
        } else {
            // SAFETY: as above.
            unsafe { view(region, self.offset, self.layout) }
                .and_then(|view| storage.insert(view).prefix(n))
        };
        checked.map_err(|error| error.about(name))
    }
}

struct Call {
    n: i64,
    x: Operand,
    y: Operand,
    alpha: f64,
    beta: f64,
    extra: i64,
}

impl Call {
    /// # Safety
    /// Java must keep the operands alive, and `extra` must be as [`Extra::at`] requires.
    unsafe fn run<T: Real>(&self, routine: Routine) -> Result<f64> {
        let (mut x_storage, mut y_storage) = (None, None);
        // SAFETY: passed on from the caller.
        unsafe {
            let x = self.x.check::<T>("x", self.n, &mut x_storage)?;
            let y = self.y.check::<T>("y", self.n, &mut y_storage)?;
            if offload::is_active() {
                return self.offer::<T>(
                    routine,
                    x.as_run().map(Line::from),
                    y.as_run().map(Line::from),
                );
            } else if routine.needs_extra() {
                return with_extra(routine, x, y, Extra::at(self.extra)?);
            }
            routine.run(isa(), x, y, self.alpha, self.beta)
        }
    }

    /// The operands have been checked, and are these lines if they are evenly spaced.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[cold]
    unsafe fn offer<T: Real>(
        &self,
        routine: Routine,
        x: Option<Line>,
        y: Option<Line>,
    ) -> Result<f64> {
        // SAFETY: passed on from the caller.
        let (x, y, extra) = unsafe {
            let whole = |Operand { address, capacity, offset, layout, .. }| {
                view(region(address, capacity, T::DTYPE), offset, layout)
            };
            (
                x.map_or_else(|| whole(self.x), |line| Ok(line.into()))?,
                y.map_or_else(|| whole(self.y), |line| Ok(line.into()))?,
                routine.needs_extra().then(|| Extra::at(self.extra)).transpose()?,
            )
        };
        if [x.len(), y.len()] == [self.n as usize; 2]
            && let Some(result) = offloaded::run(routine, [&x, &y], [self.alpha, self.beta], extra)?
        {
            return Ok(result);
        }
        let written = [&x, &y].into_iter().zip(routine.writes()).filter(|&(_, writes)| writes);
        let written: Vec<_> = written.map(|(view, _)| view).collect();
        // SAFETY: passed on from the caller.
        offload::fall_back(routine.name(), &[&x, &y], &written, || unsafe {
            self.run::<T>(routine)
        })
    }
}

entry! {
    fn NativeLevel1.general(
        env, routine: i32, dtype: i32, n: i64,
        x: i64, x_capacity: i64, x_offset: i64, x_increment: i64, x_layout: i64,
        y: i64, y_capacity: i64, y_offset: i64, y_increment: i64, y_layout: i64,
        alpha: f64, beta: f64, extra: i64,
    ) -> f64 {
        let operand = |address, capacity, offset, increment, layout| {
            Operand { address, capacity, offset, increment, layout }
        };
        let x = operand(x, x_capacity, x_offset, x_increment, x_layout);
        let y = operand(y, y_capacity, y_offset, y_increment, y_layout);
        let call = Call { n, x, y, alpha, beta, extra };
        // SAFETY: Java keeps the operands alive during the call, and `extra` is this thread's.
        guard_routine(&mut env, routine, |routine| unsafe {
            match DType::from_code(dtype)? {
                DType::F32 => call.run::<f32>(routine),
                DType::F64 => call.run::<f64>(routine),
                DType::F16 => call.run::<f16>(routine),
                DType::Bf16 => call.run::<bf16>(routine),
                other => Err(Error::argument(format_args!("x is {other}, which is not a floating type"))),
            }
        })
    }
}
