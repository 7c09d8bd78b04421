//! The element-wise ops that ND4J calls by name.

use nd4j_array::{DType, Error, Result, Scalar, View, broadcast_dims};

use super::{Formula, Op, Pairing, apply, softmax};
use crate::custom::{Call, CustomOp, Output, like_first_input, outputs, read_number, view_of};
use crate::{Number, formula};

/// `op!(name => formula, fields of Op)`. The fields may use `call`, if it is named.
macro_rules! op {
    ($name:literal $(, $($rest:tt)*)?) => { op!($name => $name $(, $($rest)*)?) };
    ($name:literal => $formula:literal $(, $(|$call:ident|)? $field:ident: $value:expr)?) => {
        CustomOp {
            name: $name,
            shapes: |call| shapes(call, formula!($formula)),
            run: |call, given| {
                $($(let $call = call;)?)?
                run(call, Op { $($field: $value,)? ..formula!($formula).into() }, given)
            },
        }
    };
}

pub(crate) const NAMED: &[CustomOp] = &[
    op!("add"),
    op!("subtract"),
    op!("multiply"),
    op!("divide"),
    op!("realdiv" => "divide"),
    op!("truncatediv"),
    op!("floordiv"),
    op!("floormod"),
    op!("mod" => "floormod"),
    op!("reversesubtract" => "subtract", reversed: true),
    op!("reversedivide" => "divide", reversed: true),
    op!("reversemod" => "floormod", reversed: true),
    op!("squaredsubtract"),
    op!("maximum"),
    op!("minimum"),
    op!("Pow" => "pow"),
    op!("tf_atan2" => "atan2"),
    op!("equals"),
    op!("not_equals"),
    op!("less"),
    op!("less_equal"),
    op!("greater" => "less", reversed: true),
    op!("greater_equal" => "less_equal", reversed: true),
    CustomOp { shapes: like_arithmetic, ..op!("boolean_and" => "and") },
    CustomOp { shapes: like_arithmetic, ..op!("boolean_or" => "or") },
    CustomOp { shapes: like_arithmetic, ..op!("boolean_xor" => "xor") },
    op!("boolean_not" => "not"),
    op!("floor"),
    op!("rint"),
    op!("square"),
    op!("log1p"),
    op!("elu", |call| constants: [call.real(0).unwrap_or(1.0), 0.0]),
    op!("elu_bp", |call| constants: [call.real(0).unwrap_or(1.0), 0.0]),
    CustomOp { name: "clipbyvalue", shapes: like_first_input, run: clip },
    op!("axpy", |call| constants: [alpha(call)?, 0.0]),
    CustomOp {
        name: "softmax",
        shapes: like_first_input,
        run: |call, z| normalise(call, z, false),
    },
    CustomOp {
        name: "log_softmax",
        shapes: like_first_input,
        run: |call, z| normalise(call, z, true),
    },
];

fn inputs<'a>(call: &Call<'a>, formula: &Formula) -> Result<[&'a View<'a>; 2]> {
    Ok([call.input(0)?, call.input(formula.is_binary.into())?])
}

fn shapes(call: &Call, formula: &Formula) -> Result<Vec<Output>> {
    let mut output = result_of(inputs(call, formula)?)?;
    if formula.is_predicate {
        output.dtype = DType::Bool;
    }
    Ok(vec![output])
}

/// ND4J gives a logical op of two inputs their type, and not BOOL.
fn like_arithmetic(call: &Call) -> Result<Vec<Output>> {
    Ok(vec![result_of([call.input(0)?, call.input(1)?])?])
}

/// As in ND4J, the result has the type of x, unless only y is floating.
fn result_of([x, y]: [&View; 2]) -> Result<Output> {
    let (x_shape, y_shape) = (x.shape(), y.shape());
    let shape = broadcast_dims(&x_shape, &y_shape)
        .or_else(|| [x, y].into_iter().find(|input| input.is_empty()).map(View::shape))
        .ok_or_else(|| {
            Error::argument(format_args!("shapes {x_shape:?} and {y_shape:?} do not broadcast"))
        })?;
    let dtype = match (x.dtype(), y.dtype()) {
        (x, y) if x == DType::Bool || (y.is_floating() && !x.is_floating()) => y,
        (x, _) => x,
    };
    let column_major = Output::like(if shape == x_shape { x } else { y }).column_major;
    Ok(Output { shape, dtype, column_major })
}

fn run(call: &Call, op: Op, given: &[View]) -> Result<()> {
    let ([x, y], [z]) = (inputs(call, op.formula)?, outputs(given)?);
    if z.is_empty() && (x.is_empty() || y.is_empty()) {
        return Ok(());
    }
    apply(call.isa, op, x, y, Pairing::Broadcast, z)
}

/// The limits are inputs, or real arguments.
fn clip(call: &Call, given: &[View]) -> Result<()> {
    // Each as a real, and as the whole number that it truncates to.
    let limit = |k: usize| -> Result<(f64, i128)> {
        let input = call.inputs.get(k + 1);
        let is_unsigned = input.is_some_and(|input| input.dtype() == DType::U64);
        Ok(match input.map_or_else(|| call.real(k).map(Number::Real), read_number)? {
            Number::Real(real) => (real, real as i128),
            Number::Integer(bits) if is_unsigned => (bits as u64 as f64, (bits as u64).into()),
            Number::Integer(whole) => (whole as f64, whole.into()),
        })
    };
    let (x, [z], limits) = (call.input(0)?, outputs(given)?, [limit(0)?, limit(1)?]);
    let constants = match limits {
        [least, most] if least <= most => [least.0, most.0],
        [(least, _), (most, _)] => {
            return Err(Error::argument(format_args!("{least} to {most} is not a range")));
        }
    };
    // The formula computes in `f64`, which would round even the elements within the range.
    let (wholes, is_alike) =
        (limits.map(|limit| limit.1), x.dtype() == z.dtype() && x.same_shape(z));
    match x.dtype() {
        DType::I64 if is_alike => clip_exactly(call, wholes, [i64::MIN, i64::MAX], z),
        DType::U64 if is_alike => clip_exactly(call, wholes, [u64::MIN, u64::MAX], z),
        _ => run(call, Op { constants, ..formula!("clip").into() }, given),
    }
}

fn clip_exactly<T: Scalar + TryFrom<i128>>(
    call: &Call,
    limits: [i128; 2],
    range: [T; 2],
    z: &View,
) -> Result<()> {
    let mut limits =
        limits.map(|limit| T::try_from(limit).unwrap_or(range[usize::from(limit > 0)]));
    let limits = view_of(&mut limits);
    let bound = |formula: &'static Formula, x: &View, k: usize| {
        apply(call.isa, formula.into(), x, &limits.index(0, k), Pairing::Broadcast, z)
    };
    bound(formula!("maximum"), call.input(0)?, 0)?;
    bound(formula!("minimum"), z, 1)
}

/// A third input comes before an argument. `axpy` does not broadcast or mix types.
fn alpha(call: &Call) -> Result<f64> {
    let (x, y) = (call.input(0)?, call.input(1)?);
    if !x.same_shape(y) || x.dtype() != y.dtype() || !x.dtype().is_floating() {
        let [x, y] = [x, y].map(|view| format!("{} {:?}", view.dtype(), view.shape()));
        return Err(Error::argument(format_args!("{x} and {y} need one shape and floating type")));
    }
    match call.inputs.get(2) {
        Some(input) => read_number(input).map(|number| number.cast()).map_err(|e| e.about("alpha")),
        None => Ok(call.real(0).unwrap_or(1.0)),
    }
}

fn normalise(call: &Call, given: &[View], logarithm: bool) -> Result<()> {
    let (x, [z]) = (call.input(0)?, outputs(given)?);
    if !x.same_shape(z) {
        return Output::like(x).check_shape(z);
    }
    softmax(call.isa, x, call.integers.first().copied().unwrap_or(-1), logarithm, z)
}
