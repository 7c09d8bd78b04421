//! What `INDArray.equals` and `hashCode` need.

use nd4j_array::{Error, Positions, Result, Run, View, with_type};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{threads, traverse};

/// Whether elements match pair by pair, in row-major order. Integers must be equal. Floating
/// values may differ by `tolerance`, absolutely or relative to the larger; NaN matches nothing.
pub fn equal(x: &View, y: &View, tolerance: f64) -> Result<bool> {
    if x.len() != y.len() {
        let (x, y) = (x.shape(), y.shape());
        return Err(Error::argument(format_args!("shapes {x:?} and {y:?} differ in length")));
    }
    with_type!(x.dtype(), T => {
        let differ = |x: Run<T>, y: Run<T>| (0..x.len()).any(|i| !matches(x.get(i), y.get(i), tolerance));
        Ok(!traverse::reduce(x.elements(), y.prefix(x.len())?, differ, |a, b| a | b))
    })
}

fn matches<T: Cast>(x: T, y: T, tolerance: f64) -> bool {
    if !T::DTYPE.is_floating() {
        return x.cast::<i64>() == y.cast::<i64>();
    }
    let (x, y): (f64, f64) = (x.cast(), y.cast());
    let gap = (x - y).abs();
    x == y || (gap.is_finite() && gap <= tolerance * x.abs().max(y.abs()).max(1.0))
}

/// A hash of the values and their row-major positions, whatever the layout in memory.
pub fn hash(x: &View) -> u64 {
    with_type!(x.dtype(), T => hash_of::<T>(x))
}

fn hash_of<T: Cast>(x: &View) -> u64 {
    let positions = Positions::new(x.elements::<T>());
    let task = |task| {
        let mut sum = 0u64;
        positions.for_each(task, |run, first, step| {
            for i in 0..run.len() {
                sum = sum.wrapping_add(mix(mix((first + i * step) as u64 + 1) ^ key(run.get(i))));
            }
        });
        sum
    };
    let bytes = x.len().saturating_mul(size_of::<T>());
    threads::reduce(positions.tasks(), bytes, &task, u64::wrapping_add).unwrap_or(0)
}

fn key<T: Cast>(value: T) -> u64 {
    // Adding zero makes the two zeros one.
    if T::DTYPE.is_floating() { (value.cast::<f64>() + 0.0).to_bits() } else { value.cast() }
}

/// Spreads every bit over the word, by folding the halves of a wide product.
fn mix(word: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(word) * GOLDEN_RATIO;
    (product >> 64) as u64 ^ product as u64
}
