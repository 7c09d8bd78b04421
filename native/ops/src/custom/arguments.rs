//! The forms in which ND4J passes axes, sizes and indices, and the checks that ops share.
//!
//! Where a function takes a name, its refusal calls the argument that.

use nd4j_array::{DType, Dims, Error, MAX_RANK, Result, View};
use nd4j_kernels::Isa;
use nd4j_kernels::reduce::AxisSet;

use crate::custom::{Call, read_number, read_settings};

/// How ND4J spells "every axis".
const WHOLE_ARRAY: i64 = i32::MAX as i64;

/// The values of an input if the call has it, else the integer arguments.
pub fn input_or_integers(call: &Call, input: usize) -> Result<Vec<i64>> {
    call.inputs.get(input).map_or(Ok(call.integers.to_vec()), |view| read_settings(call.isa, view))
}

/// The first of [`input_or_integers`].
pub fn input_or_integer(call: &Call, input: usize) -> Result<Option<i64>> {
    Ok(input_or_integers(call, input)?.first().copied())
}

/// The values of some inputs, one after another, or the integer arguments if there are no inputs.
pub fn joined_or_integers(call: &Call, inputs: &[View]) -> Result<Vec<i64>> {
    let mut values = if inputs.is_empty() { call.integers.to_vec() } else { Vec::new() };
    for input in inputs {
        values.extend(read_settings(call.isa, input)?);
    }
    Ok(values)
}

/// A number that is an input if the call has that input, and else a real argument.
pub fn input_or_real(call: &Call, input: usize, real: usize, name: &str) -> Result<f64> {
    let read = |view| read_number(view).map(|number| number.cast());
    call.inputs.get(input).map_or_else(|| call.real(real), read).map_err(|e| e.about(name))
}

/// Splits off a list that begins with its length.
pub fn counted(integers: &[i64]) -> Result<(&[i64], &[i64])> {
    let cut_short = || Error::argument("the integer arguments end too soon");
    let (&count, rest) = integers.split_first().ok_or_else(cut_short)?;
    rest.split_at_checked(size(count)?).ok_or_else(cut_short)
}

/// A number that may not be negative.
pub fn size(value: i64) -> Result<usize> {
    usize::try_from(value).map_err(|_| Error::argument(format_args!("{value} is not a size")))
}

/// Numbers that may not be negative.
pub fn sizes(values: &[i64]) -> Result<Dims> {
    values.iter().copied().map(size).collect()
}

/// The shape that an array holds.
pub fn read_shape(isa: Isa, view: &View) -> Result<Dims> {
    let shape = sizes(&read_settings(isa, view)?)?;
    match shape.len() {
        ..=MAX_RANK => Ok(shape),
        rank => Err(Error::argument(format_args!("rank {rank} is above {MAX_RANK}"))),
    }
}

/// A length that was computed with checked arithmetic.
pub fn length(computed: Option<usize>) -> Result<usize> {
    computed
        .filter(|&len| i64::try_from(len).is_ok())
        .ok_or_else(|| Error::argument("the result would have more than 2^63 elements"))
}

/// The length of an array of this shape.
pub fn product(shape: &[usize]) -> Result<usize> {
    length(shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size)))
}

/// The product of the lengths that are not zero. If there is one, no stride can overflow.
pub fn countable(shape: &[usize]) -> Result<usize> {
    length(shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size.max(1))))
}

/// Where an axis is to be inserted. A negative number counts from the end of the result.
pub fn new_axis(view: &View, number: i64) -> Result<usize> {
    view.repeated(0, 1).axis(number).map_err(|_| {
        Error::argument(format_args!("shape {:?} has no place for axis {number}", view.shape()))
    })
}

/// Distinct axes, in ascending order.
pub fn axis_set(view: &View, numbers: &[i64]) -> Result<Dims> {
    let named = numbers.iter().map(|&number| view.axis(number)).collect::<Result<Vec<_>>>()?;
    Ok((0..view.rank()).filter(|axis| named.contains(axis)).collect())
}

/// The axes that a reduction takes. None at all stands for every axis, and a scalar has one.
pub fn reduced_axes(view: &View, numbers: &[i64]) -> Result<AxisSet> {
    if numbers.is_empty() {
        return Ok(AxisSet::ALL);
    }
    numbers.iter().try_fold(AxisSet(0), |axes, &number| match number {
        WHOLE_ARRAY => Ok(AxisSet::ALL),
        0 | -1 if view.rank() == 0 => Ok(AxisSet::ALL),
        _ => Ok(AxisSet(axes.0 | 1 << view.axis(number)?)),
    })
}

/// Refuses the first index that is not below `len`.
pub fn check_indices(indices: &[i64], len: usize) -> Result<()> {
    match indices.iter().find(|&&index| index as u64 >= len as u64) {
        Some(index) => Err(Error::argument(format_args!("index {index} is outside 0..{len}"))),
        None => Ok(()),
    }
}

/// The type that ND4J numbers `code`.
pub fn dtype(code: i64) -> Result<DType> {
    DType::from_code(i32::try_from(code).unwrap_or(-1))
}

/// Whether a character, which some ops negate, is 'f'. `None` if it is not 'c' either.
pub fn is_column_major(order: i64) -> Option<bool> {
    match u8::try_from(order.unsigned_abs()) {
        Ok(b'c') => Some(false),
        Ok(b'f') => Some(true),
        _ => None,
    }
}

/// The same where an order must be given.
pub fn order(order: i64) -> Result<bool> {
    is_column_major(order)
        .ok_or_else(|| Error::argument(format_args!("character {order} is neither 'c' nor 'f'")))
}

/// The error for two arrays whose shapes do not fit each other.
#[cold]
pub fn mismatch(a: &View, b: &View) -> Error {
    Error::argument(format_args!("shapes {:?} and {:?} do not match", a.shape(), b.shape()))
}

/// Refuses an array of another shape.
pub fn expect_shape(name: &str, view: &View, shape: &[usize]) -> Result<()> {
    let found = view.shape();
    let refusal = || Error::argument(format_args!("{name} has shape {found:?}, not {shape:?}"));
    (*found == *shape).then_some(()).ok_or_else(refusal)
}

/// Refuses an array of another rank.
pub fn expect_rank(name: &str, view: &View, rank: usize) -> Result<()> {
    if view.rank() == rank {
        return Ok(());
    }
    let shape = view.shape();
    Err(Error::argument(format_args!("{name} has shape {shape:?}, but must have rank {rank}")))
}

/// The lengths of an array that must have rank `N`.
pub fn lengths<const N: usize>(name: &str, view: &View) -> Result<[usize; N]> {
    expect_rank(name, view, N).map(|()| std::array::from_fn(|k| view.axes()[k].len))
}

/// The type of an array that must be floating.
pub fn floating(name: &str, view: &View) -> Result<DType> {
    let dtype = view.dtype();
    let refusal = || Error::argument(format_args!("{name} must be floating, but is {dtype}"));
    dtype.is_floating().then_some(dtype).ok_or_else(refusal)
}

/// An input that must be floating.
pub fn floating_input<'a>(call: &Call<'a>, index: usize, name: &str) -> Result<&'a View<'a>> {
    let view = call.input(index)?;
    floating(name, view).map(|_| view)
}

/// The type in which floating values of `dtype` are computed.
pub fn computed(dtype: DType) -> DType {
    if dtype == DType::F64 { DType::F64 } else { DType::F32 }
}

/// The widest such type among some arrays.
pub fn computed_type<'v, 'a: 'v>(views: impl IntoIterator<Item = &'v View<'a>>) -> DType {
    if views.into_iter().any(|view| view.dtype() == DType::F64) { DType::F64 } else { DType::F32 }
}

/// The one type of the arrays that have elements. There must be an array.
pub fn common_type(views: &[View]) -> Result<DType> {
    let mut types = views.iter().filter(|view| !view.is_empty()).map(View::dtype);
    let first = types.next().or(views.first().map(View::dtype));
    let first = first.ok_or_else(|| Error::argument("there are no arrays"))?;
    match types.find(|&other| other != first) {
        Some(other) => Err(Error::argument(format_args!("types {first} and {other} differ"))),
        None => Ok(first),
    }
}
