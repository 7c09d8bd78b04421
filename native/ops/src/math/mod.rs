//! Special functions, bits, merges and averages, counts, quantisation, t-SNE's gains, and questions
//! about arrays.

mod average;
mod bits;
mod blockwise;
mod counts;
mod gains;
mod incomplete;
mod merge;
mod quantise;
mod queries;
mod special;

use nd4j_array::{DType, Result};

use self::bits::Word;
use crate::custom::{Call, CustomOp, Output, Plan, no_new_outputs, planned};
use crate::fused::Expr;
use crate::{Number, fill, formula};

/// `row!(name, plan, its arguments after the call)`.
macro_rules! row {
    ($name:literal, $plan:path, $($argument:expr),+) => {
        planned!($name, |call| $plan(call, $($argument),+))
    };
}

pub(crate) const NAMED: &[CustomOp] = &[
    planned!("mergeadd", merge::add),
    planned!("mergeadd_bp", merge::add_gradient),
    planned!("mergeavg", merge::average),
    planned!("mergeavg_bp", merge::average_gradient),
    planned!("mergemax", merge::max),
    planned!("mergemax_bp", merge::max_gradient),
    planned!("mergemaxindex", merge::max_index),
    CustomOp { name: "Nd4j.accumulate", shapes: no_new_outputs, run: average::accumulate },
    CustomOp { name: "Nd4j.average", shapes: no_new_outputs, run: average::average },
    row!("bitwise_and", bits::pairwise, |_, x, y| x & y),
    row!("bitwise_or", bits::pairwise, |_, x, y| x | y),
    row!("bitwise_xor", bits::pairwise, |_, x, y| x ^ y),
    row!("shift_bits", bits::pairwise, Word::shift_left),
    row!("rshift_bits", bits::pairwise, Word::shift_right),
    row!("cyclic_shift_bits", bits::pairwise, Word::rotate_left),
    row!("cyclic_rshift_bits", bits::pairwise, |word, x, y| word.rotate_left(x, y.wrapping_neg())),
    planned!("toggle_bits", bits::toggle),
    planned!("bits_hamming_distance", bits::hamming_distance),
    planned!("bitcast", bits::bitcast),
    row!("lgamma", special_function, |[x]| libm::lgamma(x)),
    row!("digamma", special_function, |[x]| special::digamma(x)),
    row!("polygamma", special_function, |[n, x]| special::polygamma(n, x)),
    row!("zeta", special_function, |[s, q]| special::zeta(s, q)),
    row!("igamma", special_function, |[a, x]| incomplete::gamma(a, x)[0]),
    row!("igammac", special_function, |[a, x]| incomplete::gamma(a, x)[1]),
    row!("betainc", special_function, |[a, b, x]| incomplete::beta(a, b, x)),
    planned!("divide_no_nan", divide_or_zero),
    planned!("barnes_gains", gains::adapt),
    planned!("bincount", counts::bincount),
    planned!("confusion_matrix", counts::confusion_matrix),
    planned!("histogram", counts::histogram),
    planned!("histogram_fixed_width", counts::histogram_in_range),
    planned!("compare_and_bitpack", quantise::to_bits),
    planned!("fake_quant_with_min_max_vars", quantise::to_levels),
    planned!("fake_quant_with_min_max_vars_per_channel", quantise::to_levels),
    planned!("evaluate_reduction_shape", queries::reduced_shape),
    row!("is_non_decreasing", queries::is_ordered, formula!("less_equal")),
    row!("is_strictly_increasing", queries::is_ordered, formula!("less")),
    planned!("is_numeric_tensor", queries::is_numeric),
    planned!("knn_mindistance", queries::distance_to_box),
    planned!("min_max_datatype", queries::limit_of_type),
    planned!("zero_fraction", queries::zero_fraction),
    row!("eq_scalar", queries::compare, formula!("equals"), false),
    row!("neq_scalar", queries::compare, formula!("not_equals"), false),
    row!("lt_scalar", queries::compare, formula!("less"), false),
    row!("lte_scalar", queries::compare, formula!("less_equal"), false),
    row!("gt_scalar", queries::compare, formula!("less"), true),
    row!("gte_scalar", queries::compare, formula!("less_equal"), true),
    row!("to_double", converted, DType::F64),
    row!("to_float16", converted, DType::F16),
    row!("to_float32", converted, DType::F32),
    row!("to_int32", converted, DType::I32),
    row!("to_int64", converted, DType::I64),
    row!("to_uint32", converted, DType::U32),
    row!("to_uint64", converted, DType::U64),
];

fn special_function<'a, const N: usize>(
    call: &Call<'a>,
    of: fn([f64; N]) -> f64,
) -> Result<Plan<'a>> {
    const COST_IN_BYTES: usize = 1 << 10;
    blockwise::plan(call, floating(call)?, COST_IN_BYTES, of)
}

fn divide_or_zero<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, x, y) = (call.isa, call.input(0)?, call.input(1)?);
    Ok(Plan::direct(blockwise::broadcast_output(call, 2, floating(call)?)?, move |z| {
        Expr::of(y).select(Expr::of(x) / y, 0.0).write(isa, z)
    }))
}

fn converted<'a>(call: &Call<'a>, dtype: DType) -> Result<Plan<'a>> {
    let x = call.input(0)?;
    Ok(Plan::copy(call, x.clone(), Output { dtype, ..Output::like(x) }))
}

/// The type of the first floating input, or else the default one. There must be an input.
fn floating(call: &Call) -> Result<DType> {
    call.input(0)?;
    let mut types = call.inputs.iter().map(|input| input.dtype());
    Ok(types.find(|dtype| dtype.is_floating()).unwrap_or(call.default_float))
}

/// An output that is one number.
fn scalar<'a>(call: &Call, dtype: DType, value: impl FnOnce() -> Result<f64> + 'a) -> Plan<'a> {
    let isa = call.isa;
    Plan::direct(Output::new(&[], dtype), move |z| fill(isa, Number::Real(value()?), z))
}
