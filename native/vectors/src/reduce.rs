//! Sums and maxima.
//!
//! Terms go round a ring of lanes, which is then folded in halves. Such a fold gives the same bits
//! wherever the ring begins, so loads can be aligned although the collector moves arrays about.
//!
//! A lane adds [`DEPTH`] terms at most before its block joins an `f64` total. With three roundings
//! in a term, three in the fold and one in Java's `float`, no term meets more than 22.

use fearless_simd::prelude::*;
use nd4j_array::Run;
use nd4j_kernels::simd::Cpu;
use nd4j_kernels::{Float, Isa, dispatch, threads};

use crate::access::{assert_in_step, load, misalignment};
use crate::{TASK, part};

/// The vectors in the ring: enough to hide the latency of an FMA.
const WAYS: usize = 8;
pub(crate) const DEPTH: usize = 16;

/// What is computed from a centre c and the vectors x and y.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    /// Σ x.
    Sum,
    /// Σ (x − c)².
    Squares,
    /// Σ |x − c|.
    Magnitudes,
    /// The greatest |x − c|, or NaN if there is one.
    Greatest,
    /// Σ x·y.
    Products,
    /// Σ (x − y)².
    SquaredGaps,
}

impl Reduction {
    /// Runs on contiguous runs of one length. A reduction of one vector is given it twice.
    #[inline(always)]
    pub fn run(self, isa: Isa, centre: f32, x: Run<f32>, y: Run<f32>) -> f64 {
        let len = x.len();
        let task = move |task| {
            let (at, count) = part(len, TASK, task);
            self.run_here(isa, centre, x.slice(at, count), y.slice(at, count))
        };
        let bytes = len * size_of::<f32>() * if x.address(0) == y.address(0) { 1 } else { 2 };
        threads::reduce(len.div_ceil(TASK), bytes, &task, self.combiner()).unwrap_or(0.0)
    }

    /// How the results for two parts make the result for both. Zero is the result for none.
    #[inline(always)]
    pub fn combiner(self) -> fn(f64, f64) -> f64 {
        match self {
            Self::Greatest => |a, b| if a > b || a.is_nan() { a } else { b },
            _ => |a, b| a + b,
        }
    }

    /// [`Self::run`] on this thread. Inlining spares a short call the copies of its runs.
    #[inline(always)]
    pub fn run_here(self, isa: Isa, c: f32, x: Run<f32>, y: Run<f32>) -> f64 {
        macro_rules! by {
            (|$sum:ident, $x:ident, $y:pat_param| $formula:expr) => {
                dispatch!(isa, simd => sum(simd, x, y, #[inline(always)] |$sum, $x, $y| $formula))
            };
        }
        match self {
            Self::Sum => by!(|sum, x, _| sum + x),
            Self::Squares if c == 0.0 => by!(|sum, x, _| x.mul_add(x, sum)),
            Self::Squares => by!(|sum, x, _| (x - c).mul_add(x - c, sum)),
            Self::Magnitudes if c == 0.0 => by!(|sum, x, _| sum + x.abs()),
            Self::Magnitudes => by!(|sum, x, _| sum + (x - c).abs()),
            Self::Greatest if c == 0.0 => dispatch!(isa, simd => greatest(simd, 0.0, x)).into(),
            Self::Greatest => dispatch!(isa, simd => greatest(simd, c, x)).into(),
            Self::Products => dispatch!(isa, simd => dot(simd, x, y)),
            Self::SquaredGaps => by!(|sum, x, y| (x - y).mul_add(x - y, sum)),
        }
    }
}

#[inline(always)]
pub(crate) fn dot<S: Cpu>(simd: S, x: Run<f32>, y: Run<f32>) -> f64 {
    sum(
        simd,
        x,
        y,
        #[inline(always)]
        |sum, x, y| x.mul_add(y, sum),
    )
}

#[inline(always)]
fn sum<S: Cpu>(
    simd: S,
    x: Run<f32>,
    y: Run<f32>,
    add: impl Fn(S::f32s, S::f32s, S::f32s) -> S::f32s + Copy,
) -> f64 {
    assert_in_step(&[x, y]);
    let size = DEPTH * WAYS * S::f32s::LEN;
    let mut total = S::f64s::splat(simd, 0.0);
    for block in 0..x.len().div_ceil(size) {
        let (at, count) = part(x.len(), size, block);
        let [a, b, c, d, e, f, g, h] = ring(simd, x.slice(at, count), y.slice(at, count), add);
        total = f32::accumulate::<S>(total, ((a + e) + (c + g)) + ((b + f) + (d + h)));
    }
    // This folds in halves too.
    total.reduce_sum()
}

/// Magnitudes order as their bits do, and NaNs lie above them all. An element may be seen twice,
/// so whole vectors at both ends cover what the aligned ones between them leave.
#[inline(always)]
fn greatest<S: Cpu>(simd: S, centre: f32, x: Run<f32>) -> f32 {
    /// A comparison is quicker than a sum, so fewer vectors hide its latency.
    const CHAINS: usize = 4;
    assert_in_step(&[x]);
    let (n, lanes) = (x.len(), S::f32s::LEN);
    if n < lanes {
        let most = (0..n).map(|k| (x.get(k) - centre).abs().to_bits()).max();
        return f32::from_bits(most.unwrap_or(0));
    }
    let magnitudes = {
        #[inline(always)]
        // SAFETY: the run is contiguous, and every call keeps `at + lanes` within `n`.
        |at| (unsafe { load(simd, x, at, lanes) } - centre).abs().to_bits()
    };
    let mut most = [magnitudes(0); CHAINS];
    most[0] = magnitudes(n - lanes);
    let mut at = misalignment::<S>(x);
    while n - at >= CHAINS * lanes {
        for vector in &mut most {
            *vector = (*vector).max(magnitudes(at));
            at += lanes;
        }
    }
    for (k, vector) in most.iter_mut().enumerate().skip(1) {
        *vector = (*vector).max(magnitudes((at + (k - 1) * lanes).min(n - lanes)));
    }
    let [a, b, c, d] = most;
    f32::from_bits(a.max(b).max(c.max(d)).reduce_max())
}

/// Adds neighbouring terms to neighbouring lanes, from a lane that depends on the address of `x`.
#[inline(always)]
fn ring<S: Cpu>(
    simd: S,
    x: Run<f32>,
    y: Run<f32>,
    add: impl Fn(S::f32s, S::f32s, S::f32s) -> S::f32s,
) -> [S::f32s; WAYS] {
    assert_in_step(&[x, y]);
    let (n, lanes) = (x.len(), S::f32s::LEN);
    let step = {
        #[inline(always)]
        |old, at, count| {
            // SAFETY: the runs are contiguous, and every call keeps `at + count` within `n`.
            unsafe { add(old, load(simd, x, at, count), load(simd, y, at, count)) }
        }
    };
    let short_step = {
        #[inline(always)]
        |old, at, count: usize| {
            let wanted = S::i32s::from_fn(simd, |lane| lane as i32).simd_lt(count as i32);
            wanted.select(step(old, at, count % lanes), old)
        }
    };

    let mut ring = [S::f32s::splat(simd, 0.0); WAYS];
    let head = misalignment::<S>(x);
    let mut at = head.min(n);
    // The first terms go to the last lanes of all, which come just before the first.
    let rise = ((lanes - head) * size_of::<f32>()) as u8;
    let sources = S::u8s::from_fn(simd, |byte| byte as u8) - rise;
    let first: S::u8s = short_step(ring[0], 0, at).bitcast();
    ring[WAYS - 1] = first.swizzle_dyn_precise(sources).bitcast();
    while n - at >= WAYS * lanes {
        for vector in &mut ring {
            *vector = step(*vector, at, lanes);
            at += lanes;
        }
    }
    // Turning the ring brings the next vector to the front. An index would send them all to memory.
    macro_rules! turn_by {
        ($($count:literal)*) => {$(
            if n - at >= $count * lanes {
                let old = ring;
                for (k, vector) in ring.iter_mut().enumerate() {
                    *vector = old[(k + $count) % WAYS];
                    if k + $count >= WAYS {
                        *vector = step(*vector, at, lanes);
                        at += lanes;
                    }
                }
            }
        )*};
    }
    turn_by!(4 2 1);
    ring[0] = short_step(ring[0], at, n - at);
    ring
}
