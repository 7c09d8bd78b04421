//! Routines on packed values and their positions in a dense vector.
//!
//! Entries are taken one at a time and in order, so an index that repeats accumulates. Each index
//! is checked as it is used, because another thread may have changed it since [`check`].

use std::hint::select_unpredictable;

use nd4j_array::{Error, Plain, Result, Run};
use nd4j_kernels::{Float, Isa, Real, dispatch};

/// Refuses an index that is not below `len`. The indices are contiguous.
pub fn check(isa: Isa, indices: Run<i32>, len: usize) -> Result<()> {
    let greatest = dispatch!(isa, _simd => {
        assert!(indices.is_contiguous());
        let mut greatest = 0;
        for k in 0..indices.len() {
            greatest = (indices.get(k) as u32).max(greatest);
        }
        greatest
    });
    if indices.is_empty() { Ok(()) } else { position(greatest as i32, len).map(drop) }
}

#[inline(always)]
fn position(index: impl Into<i64>, len: usize) -> Result<usize> {
    #[cold]
    #[inline(never)]
    fn outside(index: i64, len: usize) -> Error {
        Error::argument(format_args!("index {index} is outside 0..{len}"))
    }
    let index = index.into();
    if (index as u64) < len as u64 { Ok(index as usize) } else { Err(outside(index, len)) }
}

/// Moves `v` towards zero by `threshold`, and gives +0 where that would reach or pass it.
#[inline(always)]
pub(crate) fn shrink<F: Float>(v: F, threshold: F) -> F {
    let excess = v.abs() - threshold;
    select_unpredictable((excess > F::zero()) & (v != F::zero()), excess.copysign(v), F::zero())
}

/// A sparse vector.
#[derive(Clone, Copy)]
pub struct Sparse<'a, F, I> {
    values: Run<'a, F>,
    indices: Run<'a, I>,
}

impl<'a, F: Float, I: Plain + Into<i64>> Sparse<'a, F, I> {
    /// Panics unless each value has an index.
    #[inline(always)]
    pub fn new(values: Run<'a, F>, indices: Run<'a, I>) -> Self {
        assert_eq!(values.len(), indices.len());
        Self { values, indices }
    }

    #[inline(always)]
    fn entry(self, k: usize, len: usize) -> Result<(usize, F)> {
        Ok((position(self.indices.get(k), len)?, self.values.get(k)))
    }

    /// Σ dense[index]·value. The products are rounded to `F`, and added in `f64`.
    #[inline(always)]
    pub fn dot<T: Real<Float = F>>(self, dense: Run<T>) -> Result<f64> {
        let mut sum = 0.0;
        for k in 0..self.values.len() {
            let (at, value) = self.entry(k, dense.len())?;
            sum += (dense.get(at).cast::<F>() * value).cast::<f64>();
        }
        Ok(sum)
    }

    /// y[index] += a·value.
    #[inline(always)]
    pub fn add_scaled<T: Real<Float = F>>(self, a: F, y: Run<T>) -> Result<()> {
        for k in 0..self.values.len() {
            let (at, value) = self.entry(k, y.len())?;
            y.set(at, (y.get(at).cast::<F>() + a * value).cast());
        }
        Ok(())
    }

    /// v[index] += p·value, and then w[index] = v[index], moved towards zero by `threshold`.
    #[inline(always)]
    pub fn sdca(self, p: F, threshold: F, v: Run<F>, w: Run<F>) -> Result<()> {
        assert_eq!(v.len(), w.len());
        for k in 0..self.values.len() {
            let (at, value) = self.entry(k, v.len())?;
            let sum = v.get(at) + p * value;
            v.set(at, sum);
            w.set(at, shrink(sum, threshold));
        }
        Ok(())
    }
}

/// Zeroes the items at row-major positions of a matrix whose rows start `stride` apart.
#[inline(always)]
pub fn zero_items(
    m: Run<f32>,
    [rows, columns]: [usize; 2],
    stride: usize,
    indices: Run<i32>,
) -> Result<()> {
    // For 32-bit operands, the high word of this times the dividend is exactly the quotient.
    let reciprocal = u128::from(u64::MAX / columns.max(1) as u64) + 1;
    for k in 0..indices.len() {
        let item = position(indices.get(k), rows * columns)?;
        let row = ((item as u128 * reciprocal) >> 64) as usize;
        m.set(item + row * (stride - columns), 0.0);
    }
    Ok(())
}
