//! What `INDArray.equals` and `hashCode` need.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nd4j_array::{Bool, DType, Error, Line, Positions, Result, Run, View, with_type};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{threads, traverse};

/// Whether elements match pair by pair, in row-major order. Integers must be equal. Floating
/// values may differ by `tolerance`, absolutely or relative to the larger; NaN matches nothing.
pub fn equal(x: &View, y: &View, tolerance: f64) -> Result<bool> {
    if x.len() != y.len() {
        let (x, y) = (x.shape(), y.shape());
        return Err(Error::argument(format_args!("shapes {x:?} and {y:?} differ in length")));
    }
    with_type!(x.dtype(), T => all_match::<T>(x, y, tolerance))
}

fn all_match<T: Cast>(x: &View, y: &View, tolerance: f64) -> Result<bool> {
    /// Elements between looks at whether a difference is known.
    const BLOCK: usize = 512;
    let found = AtomicBool::new(false);
    let search = |x: Run<T>, y: Run<T>| {
        for at in (0..x.len()).step_by(BLOCK).take_while(|_| !found.load(Relaxed)) {
            let len = BLOCK.min(x.len() - at);
            let (x, y) = (x.slice(at, len), y.slice(at, len));
            if any_pair(x, y, unequal) && any_pair(x, y, |x, y| differ(x, y, tolerance)) {
                found.store(true, Relaxed);
            }
        }
    };
    traverse::reduce(x.elements(), y.prefix(x.len())?, search, |(), ()| ());
    Ok(!found.into_inner())
}

/// It does not stop early, and so vectorises.
#[inline(always)]
fn any_pair<T: Cast>(x: Run<T>, y: Run<T>, test: impl Fn(T, T) -> bool) -> bool {
    assert_eq!(x.len(), y.len());
    (0..x.len()).fold(false, |any, i| any | test(x.get(i), y.get(i)))
}

/// Flags the pairs that [`equal`] would not match. The lines have one type and the flags' length.
pub(crate) fn mark_differences(x: Line, y: Line, tolerance: f64, flags: &mut [Bool]) {
    assert!(x.dtype() == y.dtype() && x.len() == flags.len() && y.len() == flags.len());
    with_type!(x.dtype(), T => {
        let (x, y) = (x.run::<T>(), y.run::<T>());
        for (i, flag) in flags.iter_mut().enumerate() {
            *flag = Bool(differ(x.get(i), y.get(i), tolerance).into());
        }
    });
}

#[inline(always)]
fn unequal<T: Cast>(x: T, y: T) -> bool {
    match T::DTYPE {
        DType::F64 => x.cast::<f64>() != y.cast::<f64>(),
        dtype if dtype.is_floating() => x.cast::<f32>() != y.cast::<f32>(),
        _ => x.cast::<u64>() != y.cast::<u64>(),
    }
}

#[inline(always)]
fn differ<T: Cast>(x: T, y: T, tolerance: f64) -> bool {
    let (a, b): (f64, f64) = (x.cast(), y.cast());
    let gap = (a - b).abs();
    let near = (gap <= tolerance) | (gap <= tolerance * a.abs()) | (gap <= tolerance * b.abs());
    unequal(x, y) & !(T::DTYPE.is_floating() & near & (gap < f64::INFINITY))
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
