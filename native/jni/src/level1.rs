//! `NativeLevel1`: Level 1 BLAS.

use half::{bf16, f16};
use nd4j_array::{DType, Error, Region, Result, Scalar, Sequence};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::level1::{self, Modified, complex};
use nd4j_kernels::{Float, Real};
use num_complex::{Complex, Complex64};

use crate::guard::{entry, guard};
use crate::operand::{region, view};
use crate::runtime::isa;

macro_rules! routines {
    ($($variant:ident $name:literal,)*) => {
        /// In the order of `NativeLevel1.Routine`.
        #[derive(Clone, Copy, PartialEq, Eq)]
        enum Routine {
            $($variant,)*
            Unknown,
        }

        impl Routine {
            #[inline]
            fn from_ordinal(ordinal: i32) -> Self {
                $(if ordinal == Self::$variant as i32 { return Self::$variant; })*
                Self::Unknown
            }

            #[inline]
            fn name(self) -> &'static str {
                [$($name,)* "level 1"][self as usize]
            }
        }
    };
}

routines! {
    Dot "dot", Dsdot "dsdot", Sdsdot "sdsdot", Nrm2 "nrm2", Asum "asum", Iamax "iamax", Iamin "iamin",
    Swap "swap", Copy "copy", Axpy "axpy", Axpby "axpby", Scal "scal", Rot "rot", Rotm "rotm",
    Rotg "rotg", Rotmg "rotmg",
    Dotu "dotu", Dotc "dotc", ComplexIamax "iamax", ComplexAxpy "axpy", ComplexScal "scal",
    ComplexRot "rot", ComplexRotg "rotg",
}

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
    /// Checks the operand, and lends it to `body`.
    ///
    /// # Safety
    /// Java must keep the buffer, and the layout if there is one, alive meanwhile.
    #[inline(always)]
    unsafe fn lend<T: Scalar>(
        self,
        name: &str,
        n: usize,
        body: impl FnOnce(Sequence<T>) -> Result<f64>,
    ) -> Result<f64> {
        // SAFETY: passed on from the caller.
        let region: Region = unsafe { region(self.address, self.capacity, T::DTYPE) };
        let array;
        let sequence = if self.layout == 0 {
            region.vector(n, self.offset, self.increment).map(Sequence::from)
        } else {
            // SAFETY: as above.
            array = unsafe { view(region, self.offset, self.layout) }.map_err(|e| e.about(name))?;
            array.prefix(n)
        };
        body(sequence.map_err(|error| error.about(name))?)
    }
}

/// Evaluates an expression with a type name bound to a floating type.
macro_rules! with_real {
    ($code:expr, $T:ident => $body:expr) => {
        with_real!(@arms $code, $T, $body; F32 f32, F64 f64, F16 f16, Bf16 bf16)
    };
    (@arms $code:expr, $T:ident, $body:expr; $($variant:ident $ty:ty),*) => {
        match DType::from_code($code)? {
            $(DType::$variant => {
                type $T = $ty;
                $body
            })*
            other => Err(Error::argument(format_args!("x is {other}, which is not a floating type"))),
        }
    };
}

#[cold]
fn wrong_entry<R>() -> Result<R> {
    Err(Error::argument("this entry does not serve the routine"))
}

fn index(position: Option<usize>) -> f64 {
    position.map_or(-1.0, |position| position as f64)
}

entry! {
    fn NativeLevel1.unary(
        env, routine: i32, dtype: i32, n: i64,
        address: i64, capacity: i64, offset: i64, increment: i64, layout: i64,
        alpha: f64,
    ) -> f64 {
        let (routine, n) = (Routine::from_ordinal(routine), n.max(0) as usize);
        let x = Operand { address, capacity, offset, increment, layout };
        // SAFETY: Java keeps the operand alive during the call.
        guard(&mut env, routine.name(), || with_real!(dtype, T => unsafe {
            x.lend::<T>("x", n, |x| unary(routine, x, alpha.cast()))
        }))
    }
}

#[inline(always)]
fn unary<T: Real>(routine: Routine, x: Sequence<T>, alpha: T::Float) -> Result<f64> {
    match routine {
        Routine::Nrm2 => Ok(level1::nrm2(isa(), x)),
        Routine::Asum => Ok(level1::asum(isa(), x)),
        Routine::Iamax => Ok(index(level1::iamax(isa(), x))),
        Routine::Iamin => Ok(index(level1::iamin(isa(), x))),
        Routine::Scal => level1::scal(isa(), alpha, x).map(|()| 0.0),
        _ => wrong_entry(),
    }
}

entry! {
    fn NativeLevel1.binary(
        env, routine: i32, dtype: i32, n: i64,
        x: i64, x_capacity: i64, x_offset: i64, x_increment: i64, x_layout: i64,
        y: i64, y_capacity: i64, y_offset: i64, y_increment: i64, y_layout: i64,
        alpha: f64, beta: f64, extra: i64,
    ) -> f64 {
        let (routine, n) = (Routine::from_ordinal(routine), n.max(0) as usize);
        let x = Operand {
            address: x, capacity: x_capacity, offset: x_offset, increment: x_increment, layout: x_layout,
        };
        let y = Operand {
            address: y, capacity: y_capacity, offset: y_offset, increment: y_increment, layout: y_layout,
        };
        // SAFETY: Java keeps the operands alive during the call, and `extra` is this thread's.
        guard(&mut env, routine.name(), || with_real!(dtype, T => unsafe {
            x.lend::<T>("x", n, |x| y.lend("y", n, |y| binary(routine, x, y, alpha, beta, extra)))
        }))
    }
}

/// # Safety
/// For the routines that use it, `extra` must be as [`Extra::at`] requires.
#[inline(always)]
unsafe fn binary<T: Real>(
    routine: Routine,
    x: Sequence<T>,
    y: Sequence<T>,
    alpha: f64,
    beta: f64,
    extra: i64,
) -> Result<f64> {
    let (a, b) = (alpha.cast(), beta.cast());
    match routine {
        Routine::Dot => return Ok(level1::dot(isa(), x, y)),
        Routine::Dsdot | Routine::Sdsdot => return Ok(alpha + level1::wide_dot(isa(), x, y)),
        Routine::Swap => level1::swap(isa(), x, y),
        Routine::Copy => level1::copy(isa(), x, y),
        Routine::Axpy => level1::axpy(isa(), a, x, y),
        Routine::Axpby => level1::axpby(isa(), a, x, b, y),
        Routine::Rot => level1::rot(isa(), x, y, a, b),
        // SAFETY: passed on from the caller.
        _ => return with_extra(routine, x, y, unsafe { Extra::at(extra) }?),
    }
    .map(|()| 0.0)
}

/// Scalar arguments and results that do not fit in a call.
struct Extra<'a>(&'a mut [f64; 9]);

impl Extra<'_> {
    /// # Safety
    /// `address` must be 0, or that of nine aligned doubles that nothing else uses meanwhile.
    unsafe fn at(address: i64) -> Result<Self> {
        let values: *mut [f64; 9] = std::ptr::with_exposed_provenance_mut(address as usize);
        // SAFETY: passed on from the caller.
        unsafe { values.as_mut() }.map_or_else(wrong_entry, |values| Ok(Self(values)))
    }

    fn read<F: Float, const N: usize>(&self) -> [F; N] {
        std::array::from_fn(|i| self.0[i].cast())
    }

    fn write<F: Float>(&mut self, values: &[F]) {
        self.0.iter_mut().zip(values).for_each(|(slot, value)| *slot = value.cast());
    }
}

#[inline(never)]
fn with_extra<T: Real>(
    routine: Routine,
    x: Sequence<T>,
    y: Sequence<T>,
    extra: Extra,
) -> Result<f64> {
    match T::DTYPE {
        _ if routine == Routine::Rotm => {
            level1::rotm(isa(), x, y, Modified(extra.read())).map(|()| 0.0)
        }
        DType::F32 => complex::<f32>(routine, x.bitcast(), y.bitcast(), extra),
        DType::F64 => complex::<f64>(routine, x.bitcast(), y.bitcast(), extra),
        other => Err(Error::argument(format_args!("x is {other}, but must be FLOAT or DOUBLE"))),
    }
}

fn complex<F: Float>(
    routine: Routine,
    x: Sequence<F>,
    y: Sequence<F>,
    mut extra: Extra,
) -> Result<f64> {
    let [re, im, c] = extra.read();
    let scalar = Complex::new(re, im);
    let mut answer = |z: Complex64| extra.write(&[z.re, z.im]);
    match routine {
        Routine::ComplexIamax => return complex::iamax(isa(), x).map(index),
        Routine::Dotu => complex::dotu(isa(), x, y).map(&mut answer),
        Routine::Dotc => complex::dotc(isa(), x, y).map(&mut answer),
        Routine::ComplexAxpy => complex::axpy(isa(), scalar, x, y),
        Routine::ComplexScal => complex::scal(isa(), scalar, x),
        Routine::ComplexRot => complex::rot(isa(), x, y, c, scalar),
        _ => wrong_entry(),
    }
    .map(|()| 0.0)
}

entry! {
    fn NativeLevel1.generate(env, routine: i32, dtype: i32, extra: i64) {
        let routine = Routine::from_ordinal(routine);
        guard(&mut env, routine.name(), || {
            // SAFETY: the doubles are this thread's own.
            let extra = unsafe { Extra::at(extra) }?;
            if DType::from_code(dtype)? == DType::F64 {
                generate::<f64>(routine, extra)
            } else {
                generate::<f32>(routine, extra)
            }
        });
    }
}

fn generate<F: Float>(routine: Routine, mut extra: Extra) -> Result<()> {
    match routine {
        Routine::Rotg => {
            let [a, b] = extra.read::<F, 2>();
            let level1::Givens { r, z, c, s } = level1::rotg(a, b);
            extra.write(&[r, z, c, s]);
        }
        Routine::Rotmg => {
            let [h @ .., d1, d2, x1, y1] = extra.read::<F, 9>();
            let new = level1::rotmg(d1, d2, x1, y1, Modified(h));
            let Modified([flag, h11, h21, h12, h22]) = new.h;
            extra.write(&[flag, h11, h21, h12, h22, new.d1, new.d2, new.x1]);
        }
        Routine::ComplexRotg => {
            let [a_re, a_im, b_re, b_im] = extra.read::<F, 4>();
            let (r, c, s) = complex::rotg(Complex::new(a_re, a_im), Complex::new(b_re, b_im));
            extra.write(&[r.re, r.im, s.re, s.im, c]);
        }
        _ => return wrong_entry(),
    }
    Ok(())
}
