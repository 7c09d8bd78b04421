//! Every reduction: what it folds, and how that becomes its result.

use nd4j_array::{Error, Result};
use nd4j_kernels::reduce::Fold::{self, *};
use nd4j_kernels::reduce::Order::*;
use nd4j_kernels::reduce::Totals;

use self::Input::*;

/// What a reduction's terms are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    /// The elements of one array.
    One,
    /// Pairs of elements of two arrays.
    Two,
    /// Whether each element meets the caller's condition.
    Matches,
    /// Whether it meets the condition that ND4J's `ConditionMode` numbers so.
    Meets(i64),
    /// Whether a pair differs by more than the caller's tolerance.
    Differences,
}

const IS_INFINITE: Input = Meets(8);
const IS_NAN: Input = Meets(9);

pub(super) struct Row {
    op: Op,
    name: &'static str,
    pub input: Input,
    pub fold: Fold,
    pub finish: Option<fn(&mut Totals)>,
}

macro_rules! table {
    (@finish) => { None };
    (@finish $formula:expr) => { Some(|totals| totals.finish($formula)) };
    ($($op:ident $name:literal: $input:expr, $fold:expr $(, $formula:expr)?;)*) => {
        /// The reductions, in the order of Java's `Reduction`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op {
            $(#[doc = concat!("`", $name, "`")] $op,)*
        }

        static ROWS: &[Row] = &[$(
            Row { op: Op::$op, name: $name, input: $input, fold: $fold, finish: table!(@finish $($formula)?) },
        )*];
    };
}

table! {
    Sum "sum": One, Sum;
    Product "prod": One, Product, |[p, e], _| libm::scalbn(p, e as i32);
    Max "max": One, Extreme(Greatest);
    Min "min": One, Extreme(Least);
    MaxMagnitude "amax": One, Extreme(GreatestMagnitude);
    MinMagnitude "amin": One, Extreme(LeastMagnitude);
    Norm1 "norm1": One, Magnitudes;
    Norm2 "norm2": One, Squares, |[squares, s], _| root(squares, s);
    SquaredNorm "squaredNorm": One, Squares, |[squares, s], _| squares / s / s;
    Mean "mean": One, Sum, |[sum], n| sum / n;
    MeanMagnitude "amean": One, Magnitudes, |[sum], n| sum / n;
    Variance "var": One, Deviations, |[d, dd, s], n| spread(d, dd, n, 0.0) / s / s;
    SampleVariance "var": One, Deviations, |[d, dd, s], n| spread(d, dd, n, 1.0) / s / s;
    Deviation "std": One, Deviations, |[d, dd, s], n| root(spread(d, dd, n, 0.0), s);
    SampleDeviation "std": One, Deviations, |[d, dd, s], n| root(spread(d, dd, n, 1.0), s);
    Entropy "entropy": One, Information, |[sum], _| 0.0 - sum;
    ShannonEntropy "shannonEntropy": One, Information, |[sum], _| (0.0 - sum) / std::f64::consts::LN_2;
    LogEntropy "logEntropy": One, Information, |[sum], _| libm::log(0.0 - sum);
    LogSumExp "logSumExp": One, Exponentials, |[greatest, sum], _| greatest + libm::log(sum);
    CountNonZero "countNonZero": One, Count;
    CountZero "countZero": One, Count, |[count], n| n - count;
    CountMatches "matchCondition": Matches, Count;
    Any "any": One, Count, |[count], _| f64::from(count > 0.0);
    All "all": One, Count, |[count], n| f64::from(count == n);
    HasNan "hasNaN": IS_NAN, Count, |[count], _| f64::from(count > 0.0);
    HasInfinity "hasInf": IS_INFINITE, Count, |[count], _| f64::from(count > 0.0);
    ArgMax "argMax": One, Position(Greatest), position;
    ArgMin "argMin": One, Position(Least), position;
    ArgMaxMagnitude "argAmax": One, Position(GreatestMagnitude), position;
    ArgMinMagnitude "argAmin": One, Position(LeastMagnitude), position;
    FirstMatch "firstIndex": Matches, First, position;
    LastMatch "lastIndex": Matches, Last, position;
    Dot "dot": Two, Products;
    Manhattan "distance1": Two, Gaps;
    Euclidean "distance2": Two, SquaredGaps, |[squares, s], _| root(squares, s);
    SquaredDistance "squaredDistance": Two, SquaredGaps, |[squares, s], _| squares / s / s;
    CosineSimilarity "cosineSimilarity": Two, Angle, |sums, _| cosine(sums);
    CosineDistance "cosineDistance": Two, Angle, |sums, _| 1.0 - cosine(sums);
    Jaccard "jaccardDistance": Two, Envelope, |[low, high], _| 1.0 - low / high;
    Hamming "hammingDistance": Differences, Count, |[count], n| count / n;
    CountDifferences "equalsWithEps": Differences, Count;
}

/// The root of a sum of squares that were scaled.
#[inline(always)]
fn root(squares: f64, scale: f64) -> f64 {
    squares.sqrt() / scale
}

/// The variance, from the sums of deviations and of their squares. As in ND4J, one term gives 0.
#[inline(always)]
fn spread(sum: f64, squares: f64, n: f64, correction: f64) -> f64 {
    let about_mean = squares - sum * (sum / n);
    (if about_mean < 0.0 { 0.0 } else { about_mean }) / (n - correction).max(1.0)
}

/// Rounding must not take it out of the domain of `acos`.
#[inline(always)]
fn cosine([xy, xx, yy]: [f64; 3]) -> f64 {
    let product = xx * yy;
    // One root gives exactly 1 for equal vectors.
    let lengths = if product.is_normal() { product.sqrt() } else { xx.sqrt() * yy.sqrt() };
    (xy / lengths).clamp(-1.0, 1.0)
}

#[inline(always)]
fn position([_, position]: [f64; 2], _: f64) -> f64 {
    position
}

impl Op {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.op)
    }

    /// The one that Java numbers `code`.
    #[inline]
    pub fn from_code(code: i32) -> Result<Self> {
        let row = ROWS.get(code as usize);
        row.map(|row| row.op).ok_or_else(|| Error::argument("there is no such reduction"))
    }

    /// Its name in messages.
    #[inline]
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether it takes two arrays.
    #[inline]
    pub fn is_paired(self) -> bool {
        matches!(self.row().input, Two | Differences)
    }

    #[inline]
    pub(super) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}
