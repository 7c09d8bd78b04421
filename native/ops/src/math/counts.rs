//! Ops that count elements into bins.

use nd4j_array::{DType, Error, Result, Scalar, Scratch, View};
use nd4j_kernels::Isa;

use crate::assign;
use crate::custom::arguments::{check_indices, dtype, input_or_integer, mismatch, size};
use crate::custom::{Call, Output, Plan, read_all, read_integers};

/// As in TensorFlow.
const DEFAULT_BINS: i64 = 100;

/// A row for each label and a column for each prediction. A third input weighs the pairs, and the
/// integer argument is the number of classes.
pub fn confusion_matrix<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, labels, predictions) = (call.isa, call.input(0)?, call.input(1)?);
    if !labels.same_shape(predictions) {
        return Err(mismatch(labels, predictions));
    }
    let weights = weights(call.inputs.get(2), labels)?;
    let (labels, predictions) = (read_integers(isa, labels)?, read_integers(isa, predictions)?);
    let classes = match call.integers.first() {
        Some(&classes) => size(classes)?,
        None => bins_for(&labels).max(bins_for(&predictions)),
    };
    check_indices(&labels, classes).map_err(|error| error.about("labels"))?;
    check_indices(&predictions, classes).map_err(|error| error.about("predictions"))?;
    let output = Output::new(&[classes; 2], call.dtypes.first().copied().unwrap_or(DType::I64));
    Ok(Plan::direct(output, move |z| {
        let cell = |(&row, &column)| row as usize * classes + column as usize;
        tally(isa, labels.iter().zip(&predictions).map(cell), weights.as_ref(), z)
    }))
}

/// How often each value occurs. Weights may follow the values, and then the least and greatest
/// lengths. Those may be integer arguments instead, with the type of the result as a third.
pub fn bincount<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, given) = (call.isa, call.input(0)?);
    let is_weighted = call.inputs.len().is_multiple_of(2);
    let weights = weights(call.inputs.get(1).filter(|_| is_weighted), given)?;
    let limit = |k: usize| match call.inputs.get(1 + usize::from(is_weighted) + k) {
        Some(input) => read_integers(isa, input)?.first().copied().map(size).transpose(),
        None => call.integers.get(k).copied().map(size).transpose(),
    };
    let values = read_integers(isa, given)?;
    let needed = bins_for(&values);
    check_indices(&values, needed)?;
    let len = needed.max(limit(0)?.unwrap_or(0)).min(limit(1)?.unwrap_or(usize::MAX));
    let dtype = match call.inputs.get(1) {
        Some(second) => second.dtype(),
        None => call.integers.get(2).map_or(Ok(DType::I32), |&code| dtype(code))?,
    };
    Ok(Plan::direct(Output::new(&[len], dtype), move |z| {
        tally(isa, values.iter().map(|&value| value as usize), weights.as_ref(), z)
    }))
}

/// Equal bins from the least finite element to the greatest.
pub fn histogram<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    plan_histogram(call, call.integer(0)?, None)
}

/// Equal bins across the range in the second input. Their number is a third, or an argument.
pub fn histogram_in_range<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    match read_all::<f64>(call.isa, call.input(1)?)?[..] {
        [least, most] if least < most => {
            let bins = input_or_integer(call, 2)?.unwrap_or(DEFAULT_BINS);
            plan_histogram(call, bins, Some([least, most]))
        }
        _ => Err(Error::argument("the range must be two numbers in ascending order")),
    }
}

/// What is outside the range counts in the first or last bin, and NaN in none.
fn plan_histogram<'a>(call: &Call<'a>, bins: i64, range: Option<[f64; 2]>) -> Result<Plan<'a>> {
    let (isa, x, bins) = (call.isa, call.input(0)?, size(bins)?);
    if bins == 0 {
        return Err(Error::argument("there are no bins"));
    }
    Ok(Plan::direct(Output::new(&[bins], DType::I64), move |z| {
        let values = read_all::<f64>(isa, x)?;
        let [least, most] = range.unwrap_or_else(|| {
            // Branches that are rarely taken keep each step from waiting for the last.
            let mut range = [f64::MAX, f64::MIN];
            for &x in &values {
                if (x < range[0] || x > range[1]) && x.is_finite() {
                    range = [range[0].min(x), range[1].max(x)];
                }
            }
            range
        });
        // Dividing last puts a value that lies on an edge in the bin above it.
        let count = bins as f64;
        let scale = if ((most - least) * count).is_finite() { 1.0 } else { 0.5f64.powi(65) };
        let (start, width) = (least * scale, most * scale - least * scale);
        let bin = |x: &f64| (((x * scale - start) * count / width) as usize).min(bins - 1);
        tally(isa, values.iter().filter(|x| !x.is_nan()).map(bin), None, z)
    }))
}

/// One more than the greatest value, or 0.
fn bins_for(values: &[i64]) -> usize {
    values.iter().max().map_or(0, |&most| most.saturating_add(1).max(0) as usize)
}

/// One weight for each element, unless there are none.
fn weights<'a>(given: Option<&View<'a>>, elements: &View) -> Result<Option<View<'a>>> {
    let spread = |given: &View<'a>| {
        given
            .broadcast_to(&elements.shape())
            .ok_or_else(|| mismatch(given, elements).about("weights"))
    };
    given.filter(|given| !given.is_empty()).map(spread).transpose()
}

/// Adds each weight, or 1, to its element of `z` in row-major order. Bins past the end are dropped.
fn tally(
    isa: Isa,
    bins: impl Iterator<Item = usize>,
    weights: Option<&View>,
    z: &View,
) -> Result<()> {
    fn add_up<T: Scalar>(
        bins: impl Iterator<Item = usize>,
        weight: impl Fn(T, usize) -> T,
        len: usize,
    ) -> Result<Scratch> {
        let totals = Scratch::new(T::DTYPE, &[len])?;
        let slots = totals.view().as_line().expect("scratch is dense").run::<T>();
        for (i, bin) in bins.enumerate().filter(|&(_, bin)| bin < len) {
            slots.set(bin, weight(slots.get(bin), i));
        }
        Ok(totals)
    }
    let totals = match weights {
        None => add_up(bins, |total: i64, _| total + 1, z.len()),
        Some(weights) if weights.dtype().is_floating() => {
            let weights = read_all::<f64>(isa, weights)?;
            add_up(bins, |total: f64, i| total + weights[i], z.len())
        }
        Some(weights) => {
            let weights = read_integers(isa, weights)?;
            add_up(bins, |total: i64, i| total.wrapping_add(weights[i]), z.len())
        }
    };
    assign(isa, totals?.view(), z)
}
