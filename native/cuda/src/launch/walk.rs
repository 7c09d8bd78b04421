//! The host's side of `walk.cuh`.

use std::array::from_fn;

use nd4j_array::{Axis, Dims, View};

pub const MOST_AXES: usize = 8;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Divisor {
    value: u64,
    magic: u64,
    shift: u64,
}

impl Divisor {
    /// By Granlund and Montgomery's rule for dividends of 63 bits. The value is at least 1.
    pub fn new(value: usize) -> Self {
        let Some(shift) = (value - 1).checked_ilog2() else {
            return Self { value: 1, magic: 0, shift: 0 };
        };
        let magic = (1u128 << (64 + shift)) / value as u128 + 1;
        Self { value: value as u64, magic: magic as u64, shift: shift.into() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
struct WalkAxis<const N: usize> {
    len: Divisor,
    steps: [i64; N],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Walk<const N: usize> {
    outermost: i64,
    axes: [WalkAxis<N>; MOST_AXES],
}

impl<const N: usize> Walk<N> {
    /// Takes the length and the steps of each axis, outermost first. Axes that continue each other
    /// are merged, since each costs every thread a division.
    pub fn new(axes: impl DoubleEndedIterator<Item = (usize, [isize; N])>) -> Self {
        let (mut merged, mut count) = ([(1, [0; N]); MOST_AXES], 0);
        for (len, steps) in axes.rev().filter(|&(len, _)| len > 1) {
            match merged[..count].last_mut() {
                Some((inner_len, inner))
                    if inner.map(|step: isize| step.wrapping_mul(*inner_len as isize)) == steps =>
                {
                    *inner_len *= len;
                }
                _ => (merged[count], count) = ((len, steps), count + 1),
            }
        }
        let axes = merged.map(|(len, steps)| WalkAxis {
            len: Divisor::new(len),
            steps: from_fn(|k| steps[k] as i64),
        });
        Self { outermost: count.max(1) as i64 - 1, axes }
    }

    /// The steps of its axis, if it has only one.
    pub fn only_steps(&self) -> Option<[i64; N]> {
        (self.outermost == 0).then_some(self.axes[0].steps)
    }
}

impl Walk<1> {
    /// Along some of the axes, in the order given.
    pub fn along(axes: &[Axis], order: &[usize]) -> Self {
        Self::new(order.iter().map(|&k| (axes[k].len, [axes[k].stride])))
    }
}

/// The axes of a view from the longest stride to the shortest. If threads walk in this order,
/// neighbours touch neighbouring slots.
pub fn memory_order(view: &View) -> Dims {
    let mut order: Dims = (0..view.rank()).collect();
    order.sort_by_key(|&k| std::cmp::Reverse(view.axes()[k].stride.unsigned_abs()));
    order
}

/// Axes of these lengths, with the strides of a dense, row-major array.
pub fn row_major(shape: &[usize]) -> Vec<Axis> {
    let stride = |k: usize| shape[k + 1..].iter().product::<usize>() as isize;
    (0..shape.len()).map(|k| Axis { len: shape[k], stride: stride(k) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiplying_divides_every_dividend_of_63_bits() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100_000 {
            let power = 1u64 << random.u32(1..63);
            let value = [power, power + 1, power + random.u64(..power)][random.usize(..3)];
            let Divisor { magic, shift, .. } = Divisor::new(value as usize);
            let (most, any) = (i64::MAX as u64, random.u64(..1 << 63));
            for n in [0, value - 1, value, any, most - most % value - 1, most] {
                assert_eq!((u128::from(n) * u128::from(magic)) >> 64 >> shift, (n / value).into());
            }
        }
    }
}
