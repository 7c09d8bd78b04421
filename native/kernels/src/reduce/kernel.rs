//! The ways in which terms can be folded, and the kernel that does each for a given type.

use nd4j_array::DType;

use super::grid::Panel;
use super::plan::Terms;
use super::{Totals, exact, formulas};
use crate::Isa;

/// Which element an extreme is. A NaN beats every number, and the first of equals wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The greatest value.
    Greatest,
    /// The least value.
    Least,
    /// The greatest magnitude.
    GreatestMagnitude,
    /// The least magnitude.
    LeastMagnitude,
}

/// What is gathered in the [`Totals`] of each output.
///
/// The scales `s` and `t` are 1, unless squares of DOUBLE terms would then overflow or underflow.
/// They are powers of two, so dividing by them is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// `[Σ x]`. It wraps in 64 bits if terms and result are integers, as the next one does.
    Sum,
    /// `[Σ |x|]`
    Magnitudes,
    /// `[p, e]`, where `Π x = p·2^e`, so that nothing overflows or underflows on the way.
    Product,
    /// `[Π x]` of integers, which wraps in 64 bits.
    WrappingProduct,
    /// `[Σ (sx)², s]`
    Squares,
    /// `[Σ d, Σ d², s]`, where `d = s(x − a)` for some `a` that is close enough to the mean.
    Deviations,
    /// `[Σ x ln x]`, where a zero adds nothing.
    Information,
    /// `[m, Σ exp(x − m)]`, where `m` is the greatest term.
    Exponentials,
    /// `[x]` or `[|x|]` of the extreme.
    Extreme(Order),
    /// `[_, position]` of the extreme.
    Position(Order),
    /// `[n]`, the number of terms that are not zero.
    Count,
    /// `[_, position]` of the first term that is not zero, or −1.
    First,
    /// `[_, position]` of the last term that is not zero, or −1.
    Last,
    /// `[Σ xy]`
    Products,
    /// `[Σ |x − y|]`
    Gaps,
    /// `[Σ (s(x − y))², s]`
    SquaredGaps,
    /// `[Σ sx·ty, Σ (sx)², Σ (ty)²]`
    Angle,
    /// `[Σ min(x, y), Σ max(x, y)]`
    Envelope,
}

impl Fold {
    /// The kernel for terms of one type and results of another.
    #[inline]
    pub(super) fn kernel(self, terms: DType, result: DType) -> &'static Kernel {
        let wraps = !(terms.is_floating() || result.is_floating());
        match (self, terms) {
            (Self::Magnitudes, _) if wraps && !terms.is_unsigned() => &exact::MAGNITUDES,
            (Self::Sum | Self::Magnitudes, _) if wraps => &exact::SUM,
            (Self::WrappingProduct, _) => &exact::WRAPPING_PRODUCT,
            (Self::Extreme(order) | Self::Position(order), DType::I64) => {
                &exact::SIGNED_EXTREMES[order as usize]
            }
            (Self::Extreme(order) | Self::Position(order), DType::U64) => {
                &exact::UNSIGNED_EXTREMES[order as usize]
            }
            (Self::Sum, _) => &formulas::SUM,
            (Self::Magnitudes, _) => &formulas::MAGNITUDES,
            (Self::Product, _) => &exact::PRODUCT,
            (Self::Squares, _) => &formulas::SQUARES,
            (Self::Deviations, _) => &formulas::DEVIATIONS,
            (Self::Information, _) => &formulas::INFORMATION,
            (Self::Exponentials, _) => &exact::EXPONENTIALS,
            (Self::Extreme(order), _) => &formulas::EXTREMES[order as usize],
            (Self::Position(order), _) => &formulas::POSITIONS[order as usize],
            (Self::Count, _) => &exact::COUNT,
            (Self::First, _) => &exact::FIRST,
            (Self::Last, _) => &exact::LAST,
            (Self::Products, _) => &formulas::PRODUCTS,
            (Self::Gaps, _) => &formulas::GAPS,
            (Self::SquaredGaps, _) => &formulas::SQUARED_GAPS,
            (Self::Angle, _) => &formulas::ANGLE,
            (Self::Envelope, _) => &formulas::ENVELOPE,
        }
    }
}

/// One fold, compiled. Drivers see only this, and so are compiled once.
pub(super) struct Kernel {
    /// The one type that it reads, at any stride. `None` for packed FLOAT or DOUBLE.
    pub reads: Option<DType>,
    /// The type whose bits its first number has.
    pub gives: DType,
    pub terms: Terms,
    /// An output's numbers before any term: partial results, then settings, which folding keeps.
    pub start: &'static [f64],
    /// How many of them are partial results.
    pub partials: usize,
    /// Whether the last setting starts as the output's first term instead.
    pub anchored: bool,
    pub fold: fn(Isa, &Panel, &mut Totals),
    /// Adds the partial results of later terms.
    pub merge: fn(Isa, &mut Totals, &mut Totals),
    /// Changes the settings of outputs that are not accurate, and says if there were any. It is
    /// told the type that was read.
    pub revise: Option<fn(&mut Totals, DType) -> bool>,
}
