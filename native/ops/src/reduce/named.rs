//! The reductions that ND4J calls by name.

use nd4j_array::{DType, Dims, Error, Overlap, Result, View};
use nd4j_kernels::reduce::{AxisSet, Running};

use super::{Op, Reducer, running};
use crate::Arranged;
use crate::custom::arguments::reduced_axes;
use crate::custom::{Call, CustomOp, Output, like_first_input, outputs, read_settings};

/// The type of a result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gives {
    Same,
    /// The input's if it is floating, else the default one.
    Floating,
    /// The first type argument, else INT64.
    Index,
}

macro_rules! reduction {
    ($name:literal, $gives:ident, $op:ident $(or $corrected:ident)?) => {
        CustomOp {
            name: $name,
            shapes: |call| Ok(vec![output(call, Gives::$gives)?]),
            run: |call, given| {
                let op = Op::$op;
                $(let op = if switch(call, 1) { Op::$corrected } else { op };)?
                run(call, given, Gives::$gives, [op])
            },
        }
    };
}

pub(crate) const NAMED: &[CustomOp] = &[
    reduction!("argmax", Index, ArgMax),
    reduction!("argmin", Index, ArgMin),
    reduction!("argamax", Index, ArgMaxMagnitude),
    reduction!("argamin", Index, ArgMinMagnitude),
    reduction!("reduce_sum", Same, Sum),
    reduction!("reduce_prod", Same, Product),
    reduction!("reduce_max", Same, Max),
    reduction!("reduce_min", Same, Min),
    reduction!("reduce_mean", Floating, Mean),
    reduction!("reduce_norm1", Floating, Norm1),
    reduction!("reduce_norm2", Floating, Norm2),
    reduction!("reduce_norm_max", Floating, MaxMagnitude),
    reduction!("reduce_sqnorm", Floating, SquaredNorm),
    reduction!("reduce_logsumexp", Floating, LogSumExp),
    reduction!("reduce_variance", Floating, Variance or SampleVariance),
    reduction!("reduce_stdev", Floating, Deviation or SampleDeviation),
    CustomOp {
        name: "moments",
        shapes: |call| Ok(vec![output(call, Gives::Floating)?; 2]),
        run: |call, given| run(call, given, Gives::Floating, [Op::Mean, Op::Variance]),
    },
    CustomOp {
        name: "cumsum",
        shapes: like_first_input,
        run: |call, given| running::accumulate(Running::Sum, call, given),
    },
    CustomOp {
        name: "cumprod",
        shapes: like_first_input,
        run: |call, given| running::accumulate(Running::Product, call, given),
    },
    CustomOp { name: "ismax", shapes: like_first_input, run: running::mark_greatest },
];

/// The axes in the second input if there is one, else those in `numbers`. None means all.
pub(super) fn axes(call: &Call, numbers: &[i64]) -> Result<AxisSet> {
    axes_at(call, 1, numbers)
}

/// The same where the axes may be another input.
pub(crate) fn axes_at(call: &Call, input: usize, numbers: &[i64]) -> Result<AxisSet> {
    let x = call.input(0)?;
    let read = call.inputs.get(input).map(|axes| read_settings(call.isa, axes)).transpose()?;
    reduced_axes(x, read.as_deref().unwrap_or(numbers))
}

/// Switches come as booleans, or from older callers as reals.
pub(crate) fn switch(call: &Call, index: usize) -> bool {
    call.flag(index).unwrap_or_else(|| call.reals.get(index).is_some_and(|&real| real != 0.0))
}

fn output(call: &Call, gives: Gives) -> Result<Output> {
    let (x, axes) = (call.input(0)?, axes(call, call.integers)?);
    let dtype = match gives {
        Gives::Index => call.dtypes.first().copied().unwrap_or(DType::I64),
        Gives::Floating if !x.dtype().is_floating() => call.default_float,
        _ => x.dtype(),
    };
    // As in ND4J, a position in the whole array is always a scalar.
    let keeps_axes = switch(call, 0) && !(gives == Gives::Index && axes == AxisSet::ALL);
    let length = |(k, len)| if axes.contains(k) { keeps_axes.then_some(1) } else { Some(len) };
    let shape: Dims = x.shape().into_iter().enumerate().filter_map(length).collect();
    Ok(Output::new(&shape, dtype))
}

fn run<const N: usize>(call: &Call, given: &[View], gives: Gives, ops: [Op; N]) -> Result<()> {
    let (x, axes) = (call.input(0)?, axes(call, call.integers)?);
    let (given, expected) = (outputs::<N>(given)?, output(call, gives)?);
    for z in given {
        if z.len() != axes.others().count(x) {
            expected.check_shape(z)?;
        }
        if gives == Gives::Index && !holds_positions(z.dtype(), axes.count(x)) {
            let (dtype, shape) = (z.dtype(), x.shape());
            return Err(Error::argument(format_args!(
                "{dtype} cannot hold positions in {shape:?}"
            )));
        }
    }
    // An earlier output must not change the input of a later one.
    let shared = given[..N - 1].iter().any(|z| z.overlap(x) != Overlap::None);
    let x = Arranged::copied_if(shared, call.isa, x, x.dtype())?;
    let x = x.view();
    ops.into_iter().zip(given).try_for_each(|(op, z)| Reducer::new(call.isa, op, axes).of(x, z))
}

fn holds_positions(dtype: DType, len: usize) -> bool {
    let bits = match dtype {
        DType::Bool => 1,
        DType::Bf16 => 8,
        DType::F16 => 11,
        DType::F32 => f32::MANTISSA_DIGITS as usize,
        _ => 8 * dtype.size() - usize::from(!dtype.is_unsigned()),
    };
    len as u128 <= 1 << bits
}
