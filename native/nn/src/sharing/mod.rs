//! The messages in which workers share gradients.
//!
//! An encoder takes a threshold out of each element that reaches it, lists those elements in a
//! message, and leaves the rest in its input for later. A decoder adds what a message lists.
//! Elements count in row-major order. A message is INT32: a header of four words, then its body.

mod bitmap;
mod sparse;

use nd4j_array::{DType, Error, Line, Overlap, Result, View};
use nd4j_kernels::{Isa, Real};
use nd4j_ops::custom::{Call, CustomOp, Output, Plan, planned, read_all, view_of};
use nd4j_ops::{assign, copied};

pub(crate) const NAMED: &[CustomOp] = &[
    CustomOp { name: "encode_threshold", shapes: sparse::shapes, run: sparse::encode },
    CustomOp { name: "encode_bitmap", shapes: bitmap::shapes, run: bitmap::encode },
    planned!("decode_threshold", sparse::decode),
    planned!("decode_bitmap", bitmap::decode),
];

const HEADER: usize = 4;
/// The elements in one task.
const TASK: usize = 1 << 16;

/// Runs `$body` with `$T` as a floating type.
macro_rules! with_real {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_real!(@arms $dtype, $T, $body; F16 nd4j_array::f16, Bf16 nd4j_array::bf16, F32 f32, F64 f64)
    };
    (@arms $dtype:expr, $T:ident, $body:expr; $($variant:ident $ty:ty),*) => {
        match $dtype {
            $(DType::$variant => {
                type $T = $ty;
                $body
            })*
            other => unreachable!("{other} is not floating"),
        }
    };
}
use with_real;

/// The first input of all four ops.
fn updates<'a>(call: &Call<'a>) -> Result<&'a View<'a>> {
    let view = call.input(0)?;
    if !view.dtype().is_floating() || i32::try_from(view.len()).is_err() {
        let (dtype, len) = (view.dtype(), view.len());
        return Err(Error::argument(format_args!(
            "updates is {len} elements of {dtype}, but must be floating and shorter than 2^31"
        )));
    }
    Ok(view)
}

/// An encoder's threshold, as a message holds it.
fn threshold(call: &Call) -> Result<f32> {
    match call.real(0)? as f32 {
        value if value >= 0.0 && value.is_finite() => Ok(value),
        value => Err(Error::argument(format_args!("the threshold is {value}"))),
    }
}

/// The threshold as `T` holds it.
#[inline]
fn step<T: Real>(threshold: f32) -> T::Float {
    T::from_f32(threshold).cast()
}

fn header(count: usize, elements: usize, threshold: f32, kind: i32) -> [i32; HEADER] {
    [count as i32, elements as i32, threshold.to_bits() as i32, kind]
}

/// A copy of a decoder's message, whose header fits the call, and its threshold.
fn message(call: &Call, kind: i32) -> Result<(Vec<i32>, f32)> {
    let (elements, encoded) = (updates(call)?.len(), call.input(1)?);
    if encoded.dtype() != DType::I32 {
        return Err(Error::argument(format_args!("encoded is {}, not INT32", encoded.dtype())));
    }
    let words: Vec<i32> = read_all(call.isa, encoded)?;
    let refusal = match words[..] {
        [_, len, bits, found, ..] if found == kind && i64::from(len) == elements as i64 => {
            return Ok((words, f32::from_bits(bits as u32)));
        }
        [_, len, _, found, ..] if found == kind => {
            format!("encoded is for {len} elements, but updates has {elements}")
        }
        [_, _, _, found, ..] => format!("encoded is of kind {found}, not {kind}"),
        _ => "encoded is too short to have a header".into(),
    };
    Err(Error::argument(refusal))
}

/// Gives `work` the elements as a contiguous line, and keeps its changes if it `writes`.
fn on_line<R>(isa: Isa, view: &View, writes: bool, work: impl FnOnce(Line) -> R) -> Result<R> {
    if let Some(line) = view.as_line().filter(|line| line.stride() == 1) {
        return Ok(work(line));
    }
    let copy = copied(isa, view, view.dtype())?;
    let result = work(copy.view().as_line().expect("scratch is dense"));
    if writes {
        assign(isa, copy.view(), view)?;
    }
    Ok(result)
}

fn copy_unless_same(isa: Isa, source: &View, target: &View) -> Result<()> {
    let same = source.dtype() == target.dtype() && source.overlap(target) == Overlap::Same;
    if same || source.is_empty() { Ok(()) } else { assign(isa, source, target) }
}

/// Writes an encoder's results: what is left of the updates, and the message.
fn deliver(isa: Isa, updates: &View, words: &mut [i32], targets: [&View; 2]) -> Result<()> {
    copy_unless_same(isa, updates, targets[0])?;
    assign(isa, &view_of(words), targets[1])
}

/// The plan of a decoder, whose output is the updates after `add`.
fn adding<'a>(call: &Call<'a>, add: impl FnOnce(Line) + 'a) -> Result<Plan<'a>> {
    let (isa, updates) = (call.isa, updates(call)?);
    let output = Output::like(updates);
    Ok(Plan::direct(output, move |target| {
        if target.dtype() == updates.dtype() {
            copy_unless_same(isa, updates, target)?;
            return on_line(isa, target, true, add);
        }
        let sum = copied(isa, updates, updates.dtype())?;
        on_line(isa, sum.view(), true, add)?;
        assign(isa, sum.view(), target)
    }))
}
