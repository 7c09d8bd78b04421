//! The routines whose scalars do not fit in a call: rotations and complex arithmetic.

use nd4j_array::{DType, Error, Result, Sequence};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::level1::{self, Modified, complex};
use nd4j_kernels::{Float, Real};
use num_complex::{Complex, Complex64};

use super::routine::{Routine, guard_routine, index, wrong_entry};
use crate::guard::entry;
use crate::runtime::isa;

/// Scalar arguments and results that do not fit in a call.
pub struct Extra<'a>(&'a mut [f64; 9]);

impl Extra<'_> {
    /// # Safety
    /// `address` must be 0, or that of nine aligned doubles that nothing else uses meanwhile.
    pub unsafe fn at(address: i64) -> Result<Self> {
        let values: *mut [f64; 9] = std::ptr::with_exposed_provenance_mut(address as usize);
        // SAFETY: passed on from the caller.
        unsafe { values.as_mut() }.map_or_else(wrong_entry, |values| Ok(Self(values)))
    }

    pub fn read<F: Float, const N: usize>(&self) -> [F; N] {
        std::array::from_fn(|i| self.0[i].cast())
    }

    pub fn write<F: Float>(&mut self, values: &[F]) {
        self.0.iter_mut().zip(values).for_each(|(slot, value)| *slot = value.cast());
    }
}

pub fn with_extra<T: Real>(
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
        Routine::ComplexIamin => return nd4j_vectors::complex_iamin(isa(), x).map(index),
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
        guard_routine(&mut env, routine, |routine| {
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
