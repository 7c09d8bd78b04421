//! The folds that run on vectors. [`Fold`](super::Fold) says what each gathers.

use fearless_simd::prelude::*;
use nd4j_array::DType;

use super::Totals;
use super::kernel::Kernel;
use super::lanes::kernel;
use super::vectors::{Formula, Partial, Term, splat};
use crate::math::Lanes;
use crate::simd::{Cpu, Float, Vector};

/// Defines a formula whose partial results are sums, by what a term makes of them.
macro_rules! sums {
    ($name:ident<$k:literal>, $start:expr, |$partial:pat_param, $term:ident| $body:expr) => {
        struct $name;

        impl Formula<$k> for $name {
            const START: &'static [f64] = &$start;

            #[inline(always)]
            fn add<S: Cpu, L: Float>(
                $partial: Partial<S, L, $k>,
                $term: Term<Vector<S, L>>,
            ) -> Partial<S, L, $k> {
                $body
            }
        }
    };
}

sums!(Sum<1>, [0.0], |[sum], term| [sum + term.x]);
pub(super) static SUM: Kernel = kernel::<Sum, _>();

sums!(Magnitudes<1>, [0.0], |[sum], term| [sum + term.x.abs()]);
pub(super) static MAGNITUDES: Kernel = kernel::<Magnitudes, _>();

sums!(Products<1>, [0.0], |[sum], term| [term.x.mul_add(term.y, sum)]);
pub(super) static PRODUCTS: Kernel = kernel::<Products, _>();

sums!(Gaps<1>, [0.0], |[sum], term| [sum + (term.x - term.y).abs()]);
pub(super) static GAPS: Kernel = kernel::<Gaps, _>();

sums!(Envelope<2>, [0.0; 2], |[low, high], term| {
    // A NaN on either side reaches one of the sums.
    let (x, y, ascending) = (term.x, term.y, term.x.simd_lt(term.y));
    [low + ascending.select(x, y), high + ascending.select(y, x)]
});
pub(super) static ENVELOPE: Kernel = kernel::<Envelope, _>();

sums!(Information<1>, [0.0], |[sum], term| {
    let p = Lanes::<S, L>(term.x);
    [sum + p.eq(0.0).select(0.0, p * p.log()).0]
});
pub(super) static INFORMATION: Kernel = kernel::<Information, _>();

sums!(Squares<1>, [0.0, 1.0], |[sum], term| {
    let x = scaled(term.x, term, 0);
    [x.mul_add(x, sum)]
});
pub(super) static SQUARES: Kernel = Kernel { revise: Some(rescale), ..kernel::<Squares, _>() };

sums!(SquaredGaps<1>, [0.0, 1.0], |[sum], term| {
    let gap = scaled(term.x - term.y, term, 0);
    [gap.mul_add(gap, sum)]
});
pub(super) static SQUARED_GAPS: Kernel =
    Kernel { revise: Some(rescale), ..kernel::<SquaredGaps, _>() };

sums!(Angle<3>, [0.0, 0.0, 0.0, 1.0, 1.0], |[xy, xx, yy], term| {
    let (x, y) = (scaled(term.x, term, 0), scaled(term.y, term, 1));
    [x.mul_add(y, xy), x.mul_add(x, xx), y.mul_add(y, yy)]
});
pub(super) static ANGLE: Kernel = Kernel { revise: Some(rescale_both), ..kernel::<Angle, _>() };

// Measuring from one of the terms takes a single pass, and gives exactly 0 for a constant.
sums!(Deviations<2>, [0.0, 0.0, 1.0, 0.0], |[sum, squares], term| {
    let deviation = scaled(term.x - term.settings[1], term, 0);
    [sum + deviation, deviation.mul_add(deviation, squares)]
});
pub(super) static DEVIATIONS: Kernel =
    Kernel { anchored: true, revise: Some(recentre), ..kernel::<Deviations, _>() };

#[inline(always)]
fn scaled<S: Simd, V: SimdFloat<S>>(value: V, term: Term<V>, setting: usize) -> V {
    if term.narrow { value } else { value * term.settings[setting] }
}

/// The scale to try next, if a sum of squares of DOUBLE terms left the range in which it is right.
#[inline(always)]
fn better_scale(squares: f64, scale: f64) -> Option<f64> {
    /// From here up, what 2^63 squares lose to underflow is less than a rounding of their sum.
    const TRUSTED: f64 = 1e-288;
    match squares {
        _ if scale != 1.0 => None,
        f64::INFINITY => Some(f64::SQUARE_ROOM),
        ..TRUSTED => Some(f64::SQUARE_ROOM.recip()),
        _ => None,
    }
}

fn rescale(totals: &mut Totals, read: DType) -> bool {
    read == DType::F64 && totals.revise(|[sum, scale], _| Some([sum, better_scale(sum, scale)?]))
}

fn rescale_both(totals: &mut Totals, read: DType) -> bool {
    read == DType::F64
        && totals.revise(|[xy, xx, yy, s, t], _| match (better_scale(xx, s), better_scale(yy, t)) {
            (None, None) => None,
            (new_s, new_t) => Some([xy, xx, yy, new_s.unwrap_or(s), new_t.unwrap_or(t)]),
        })
}

/// Moves an anchor that was so far out that subtracting the mean's share would cancel too many bits.
fn recentre(totals: &mut Totals, read: DType) -> bool {
    /// Beside an anchor above this, a deviation is zero or has a normal square.
    const TINY: f64 = 1e-120;
    let wide = read == DType::F64;
    let most_cancelled = if wide { 1.0 - 1.0 / 16.0 } else { 1.0 - 1.0 / 65536.0 };
    totals.revise(|[sum, squares, scale, anchor], n| {
        let may_leave_range = wide && (squares > 1.0 || anchor.abs() < TINY);
        if may_leave_range && let Some(scale) = better_scale(squares, scale) {
            return Some([sum, squares, scale, anchor]);
        }
        (sum * sum > most_cancelled * n * squares || (sum * sum).is_infinite())
            .then(|| [sum, squares, scale, anchor + sum / n / scale])
            .filter(|revised| revised[3].is_finite())
    })
}

/// The rules of an [`Order`](super::Order).
struct Ranked<const MAGNITUDE: bool, const LEAST: bool>;

impl<const MAGNITUDE: bool, const LEAST: bool> Ranked<MAGNITUDE, LEAST> {
    const WORST: f64 = match (MAGNITUDE, LEAST) {
        (_, true) => f64::INFINITY,
        (true, false) => 0.0,
        (false, false) => f64::NEG_INFINITY,
    };

    /// The winner, without a slow comparison between one `best` and the next. All NaNs become one,
    /// which then stays, because x86 gives the second operand, and NEON the NaN.
    #[inline(always)]
    fn better<S: Cpu, L: Float>(key: Vector<S, L>, best: Vector<S, L>) -> Vector<S, L> {
        let winner = if LEAST { key.min(best) } else { key.max(best) };
        key.is_nan().select(splat::<S, L>(key.token(), f64::NAN), winner)
    }
}

/// The extreme alone.
impl<const MAGNITUDE: bool, const LEAST: bool> Formula<1> for Ranked<MAGNITUDE, LEAST> {
    const START: &'static [f64] = &[Self::WORST];
    const COMPARES: bool = true;

    #[inline(always)]
    fn add<S: Cpu, L: Float>(
        [best]: Partial<S, L, 1>,
        term: Term<Vector<S, L>>,
    ) -> Partial<S, L, 1> {
        [Self::better::<S, L>(if MAGNITUDE { term.x.abs() } else { term.x }, best)]
    }

    #[inline(always)]
    fn merge<S: Cpu, L: Float>([a]: Partial<S, L, 1>, [b]: Partial<S, L, 1>) -> Partial<S, L, 1> {
        [Self::better::<S, L>(b, a)]
    }
}

/// The extreme and its position. Once adding zero has made the two zeros one, keys tie just when
/// their bits do. The start wins only if every term ties with it, and then position 0 is right.
impl<const MAGNITUDE: bool, const LEAST: bool> Formula<2> for Ranked<MAGNITUDE, LEAST> {
    const START: &'static [f64] = &[Self::WORST, 0.0];
    const COMPARES: bool = true;
    const NUMBERED: bool = true;

    #[inline(always)]
    fn add<S: Cpu, L: Float>(
        [best, at]: Partial<S, L, 2>,
        term: Term<Vector<S, L>>,
    ) -> Partial<S, L, 2> {
        let key = match term.x {
            x if MAGNITUDE => x.abs(),
            // Of two zeros, x86 keeps `best` anyway.
            x if cfg!(target_arch = "x86_64") => x,
            x => x + L::from_f64(0.0),
        };
        let new = Self::better::<S, L>(key, best);
        [new, new.to_bits().simd_eq(best.to_bits()).select(at, term.position)]
    }

    #[inline(always)]
    fn merge<S: Cpu, L: Float>(
        [a, i]: Partial<S, L, 2>,
        [b, j]: Partial<S, L, 2>,
    ) -> Partial<S, L, 2> {
        let (a, b) = (a + L::from_f64(0.0), b + L::from_f64(0.0));
        let best = Self::better::<S, L>(b, a);
        let (a_wins, b_wins) =
            (a.to_bits().simd_eq(best.to_bits()), b.to_bits().simd_eq(best.to_bits()));
        [best, a_wins.select(b_wins.select(i.min(j), i), j)]
    }
}

/// One kernel for each [`Order`](super::Order).
macro_rules! ranked {
    ($k:literal) => {
        [
            kernel::<Ranked<false, false>, $k>(),
            kernel::<Ranked<false, true>, $k>(),
            kernel::<Ranked<true, false>, $k>(),
            kernel::<Ranked<true, true>, $k>(),
        ]
    };
}
pub(super) static EXTREMES: [Kernel; 4] = ranked!(1);
pub(super) static POSITIONS: [Kernel; 4] = ranked!(2);
