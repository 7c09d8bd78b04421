//! The folds that take a line at a time: those on 64-bit integers and on truth values, which an
//! `f64` lane does not suit, and the rare ones. They are compiled for the baseline only.

use nd4j_array::{Bool, DType, Run, Scalar};

use super::Totals;
use super::grid::{OUTPUTS, Panel, TERMS};
use super::kernel::Kernel;
use super::plan::Terms;
use crate::Isa;
use crate::convert::Cast;

/// A fold of two partial results. An integer among them is kept as its bits.
trait Recurrence {
    type Item: Scalar;
    const GIVES: DType = Self::Item::DTYPE;
    const START: [f64; 2] = [0.0; 2];
    /// Whether the second partial result is a position, or −1 for none.
    const NUMBERED: bool = false;

    /// The partial results of one term, at position 0.
    fn term(x: Self::Item) -> [f64; 2];

    /// Folds terms, of which there is at least one. A numbered fold must have its own.
    #[inline(always)]
    fn line(x: Run<Self::Item>) -> [f64; 2] {
        items(x).map(Self::term).fold(Self::START, Self::merge)
    }

    /// Adds a term to each output's first partial result, if there is a quick way for these values.
    /// Says whether it did.
    #[inline(always)]
    fn across(_terms: Run<Self::Item>, _firsts: &mut [f64]) -> bool {
        false
    }

    fn merge(a: [f64; 2], b: [f64; 2]) -> [f64; 2];
}

const fn kernel<R: Recurrence>() -> Kernel {
    Kernel {
        reads: Some(R::Item::DTYPE),
        gives: R::GIVES,
        terms: if R::NUMBERED { Terms::Numbered } else { Terms::Unordered },
        start: &R::START,
        partials: 2,
        anchored: false,
        fold: fold::<R>,
        merge: merge::<R>,
        revise: None,
    }
}

fn fold<R: Recurrence>(_: Isa, panel: &Panel, totals: &mut Totals) {
    /// With fewer outputs, a line across them is too short to repay starting it.
    const WIDE: usize = 8;
    let [outputs, terms] = panel.x.lens();
    let [firsts, seconds] = totals.two_rows(panel.output, outputs);
    let merged = |old: [f64; 2], term: usize, [first, mut second]: [f64; 2]| {
        if R::NUMBERED && second >= 0.0 {
            second = second * panel.step as f64 + (panel.position + term * panel.step) as f64;
        }
        R::merge(old, [first, second])
    };
    if panel.inner == OUTPUTS && outputs >= WIDE {
        for term in 0..terms {
            let line = panel.x.line(OUTPUTS, term).run();
            assert_eq!(line.len(), outputs);
            if R::across(line, firsts) {
                continue;
            }
            for k in 0..outputs {
                [firsts[k], seconds[k]] =
                    merged([firsts[k], seconds[k]], term, R::term(line.get(k)));
            }
        }
    } else {
        for k in 0..outputs {
            let part = R::line(panel.x.line(TERMS, k).run());
            [firsts[k], seconds[k]] = merged([firsts[k], seconds[k]], 0, part);
        }
    }
}

fn merge<R: Recurrence>(_: Isa, totals: &mut Totals, later: &mut Totals) {
    for output in 0..totals.width() {
        totals.set(output, R::merge(totals.get(output), later.get(output)));
    }
}

#[inline(always)]
fn items<T: Scalar>(x: Run<T>) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
    (0..x.len()).map(move |i| x.get(i))
}

const fn stored(integer: i64) -> f64 {
    f64::from_bits(integer as u64)
}

/// Defines integer arithmetic that wraps. Its low bits are right for every narrower type.
macro_rules! wrapping {
    ($name:ident, $identity:literal, $combine:path, $term:path) => {
        struct $name;

        impl Recurrence for $name {
            type Item = i64;
            const START: [f64; 2] = [stored($identity), 0.0];

            fn term(x: i64) -> [f64; 2] {
                [stored($term(x)), 0.0]
            }

            fn line(x: Run<i64>) -> [f64; 2] {
                [stored(items(x).map($term).fold($identity, $combine)), 0.0]
            }

            fn merge([a, _]: [f64; 2], [b, _]: [f64; 2]) -> [f64; 2] {
                [stored($combine(a.to_bits() as i64, b.to_bits() as i64)), 0.0]
            }
        }
    };
}

wrapping!(Sum, 0, i64::wrapping_add, i64::from);
pub(super) static SUM: Kernel = kernel::<Sum>();

wrapping!(Magnitudes, 0, i64::wrapping_add, i64::wrapping_abs);
pub(super) static MAGNITUDES: Kernel = kernel::<Magnitudes>();

wrapping!(WrappingProduct, 1, i64::wrapping_mul, i64::from);
pub(super) static WRAPPING_PRODUCT: Kernel = kernel::<WrappingProduct>();

/// The extreme of 64-bit integers, and its position.
struct Extreme<T, const MAGNITUDE: bool, const LEAST: bool>(T);

impl<T: Cast, const MAGNITUDE: bool, const LEAST: bool> Extreme<T, MAGNITUDE, LEAST> {
    /// Maps the bits of a result to a key of which the greatest wins.
    fn key(bits: u64) -> u64 {
        let signed = T::DTYPE == DType::I64 && !MAGNITUDE;
        (bits ^ u64::from(signed) << 63) ^ if LEAST { u64::MAX } else { 0 }
    }
}

impl<T: Cast, const MAGNITUDE: bool, const LEAST: bool> Recurrence
    for Extreme<T, MAGNITUDE, LEAST>
{
    type Item = T;
    const GIVES: DType = if MAGNITUDE { DType::U64 } else { T::DTYPE };
    const START: [f64; 2] = [0.0, -1.0];
    const NUMBERED: bool = true;

    fn term(x: T) -> [f64; 2] {
        [f64::from_bits(if MAGNITUDE { x.cast::<i64>().unsigned_abs() } else { x.cast() }), 0.0]
    }

    fn line(x: Run<T>) -> [f64; 2] {
        let result = |x: T| Self::term(x)[0].to_bits();
        let least = items(x).map(result).enumerate().min_by_key(|&(_, bits)| !Self::key(bits));
        least.map_or(Self::START, |(position, bits)| [f64::from_bits(bits), position as f64])
    }

    fn merge(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
        let (old, new) = (Self::key(a[0].to_bits()), Self::key(b[0].to_bits()));
        if a[1] < 0.0 || new > old || (new == old && b[1] < a[1]) { b } else { a }
    }
}

pub(super) static SIGNED_EXTREMES: [Kernel; 4] = [
    kernel::<Extreme<i64, false, false>>(),
    kernel::<Extreme<i64, false, true>>(),
    kernel::<Extreme<i64, true, false>>(),
    kernel::<Extreme<i64, true, true>>(),
];

/// Unsigned values are their own magnitudes.
pub(super) static UNSIGNED_EXTREMES: [Kernel; 4] = [
    kernel::<Extreme<u64, false, false>>(),
    kernel::<Extreme<u64, false, true>>(),
    kernel::<Extreme<u64, false, false>>(),
    kernel::<Extreme<u64, false, true>>(),
];

struct Count;

impl Recurrence for Count {
    type Item = Bool;
    const GIVES: DType = DType::F64;

    fn term(flag: Bool) -> [f64; 2] {
        [f64::from(flag.0 != 0), 0.0]
    }

    fn line(x: Run<Bool>) -> [f64; 2] {
        /// Few enough to count in bytes, of which a vector holds the most.
        const BLOCK: usize = 224;
        let count = |at: usize| -> u8 {
            items(x.slice(at, BLOCK.min(x.len() - at))).map(|flag| u8::from(flag.0 != 0)).sum()
        };
        [(0..x.len()).step_by(BLOCK).map(|at| u32::from(count(at))).sum::<u32>().into(), 0.0]
    }

    fn merge([a, _]: [f64; 2], [b, _]: [f64; 2]) -> [f64; 2] {
        [a + b, 0.0]
    }
}
pub(super) static COUNT: Kernel = kernel::<Count>();

/// The position of the first or the last true term.
struct Find<const LAST: bool>;

impl<const LAST: bool> Recurrence for Find<LAST> {
    type Item = Bool;
    const GIVES: DType = DType::F64;
    const START: [f64; 2] = [0.0, -1.0];
    const NUMBERED: bool = true;

    fn term(flag: Bool) -> [f64; 2] {
        if flag.0 != 0 { [0.0; 2] } else { Self::START }
    }

    fn line(x: Run<Bool>) -> [f64; 2] {
        let mut flags = items(x).map(|flag| flag.0 != 0);
        let found = if LAST { flags.rposition(|flag| flag) } else { flags.position(|flag| flag) };
        found.map_or(Self::START, |position| [0.0, position as f64])
    }

    fn merge([_, a]: [f64; 2], [_, b]: [f64; 2]) -> [f64; 2] {
        [0.0, if LAST || a.min(b) < 0.0 { a.max(b) } else { a.min(b) }]
    }
}
pub(super) static FIRST: Kernel = kernel::<Find<false>>();
pub(super) static LAST: Kernel = kernel::<Find<true>>();

/// The first number times two to the power of the second, which takes what the first cannot hold.
struct Product;

impl Product {
    #[cold]
    fn multiply_apart(a: f64, b: f64) -> (f64, f64) {
        let ((a, i), (b, j)) = (libm::frexp(a), libm::frexp(b));
        (a * b, f64::from(i + j))
    }

    /// Whether the plain product loses no more than its rounding.
    #[inline(always)]
    #[allow(clippy::manual_range_contains, reason = "without branches, a loop of these vectorises")]
    fn is_plain(a: f64, b: f64) -> bool {
        let size = (a * b).abs();
        (size >= f64::MIN_POSITIVE) & (size <= f64::MAX) | (a == 0.0)
    }
}

impl Recurrence for Product {
    type Item = f64;
    const START: [f64; 2] = [1.0, 0.0];

    fn term(x: f64) -> [f64; 2] {
        [x, 0.0]
    }

    /// Groups of moderate terms need no care, and do not wait for each other.
    #[inline(always)]
    fn line(x: Run<f64>) -> [f64; 2] {
        const GROUP: usize = 8;
        /// That many terms between this and its reciprocal have a normal product.
        const LIMIT: f64 = (1u128 << 127) as f64;
        let one_by_one = |total, part| items(part).map(Self::term).fold(total, Self::merge);
        let whole = x.len() - x.len() % GROUP;
        let total = (0..whole).step_by(GROUP).fold(Self::START, |total, at| {
            let part = x.slice(at, GROUP);
            let group @ [a, b, c, d, e, f, g, h] = std::array::from_fn(|k| part.get(k));
            let is_moderate = |x: f64| (x.abs() >= 1.0 / LIMIT) & (x.abs() <= LIMIT);
            match group.into_iter().fold(true, |all, x| all & is_moderate(x)) {
                true => Self::merge(total, [((a * e) * (c * g)) * ((b * f) * (d * h)), 0.0]),
                false => one_by_one(total, part),
            }
        });
        one_by_one(total, x.slice(whole, x.len() - whole))
    }

    #[inline(always)]
    fn across(terms: Run<f64>, products: &mut [f64]) -> bool {
        let products = &mut products[..terms.len()];
        let pairs = products.iter().zip(items(terms));
        let plain =
            terms.is_contiguous() && pairs.fold(true, |all, (&a, b)| all & Self::is_plain(a, b));
        if plain {
            products.iter_mut().zip(items(terms)).for_each(|(a, b)| *a *= b);
        }
        plain
    }

    #[inline(always)]
    fn merge([a, i]: [f64; 2], [b, j]: [f64; 2]) -> [f64; 2] {
        let plain = Self::is_plain(a, b);
        let (product, power) = if plain { (a * b, 0.0) } else { Self::multiply_apart(a, b) };
        [product, i + (j + power)]
    }
}
pub(super) static PRODUCT: Kernel = kernel::<Product>();

struct Exponentials;

impl Recurrence for Exponentials {
    type Item = f64;
    const START: [f64; 2] = [f64::NEG_INFINITY, 0.0];

    fn term(x: f64) -> [f64; 2] {
        [x, 1.0]
    }

    #[inline(always)]
    fn merge(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
        let ([high, above], [low, below]) = if b[0] > a[0] { (b, a) } else { (a, b) };
        // Equal infinities have no difference.
        [high, above + if low == high { below } else { below * libm::exp(low - high) }]
    }
}
pub(super) static EXPONENTIALS: Kernel = kernel::<Exponentials>();
