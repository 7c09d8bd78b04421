//! Messages that list positions: counted from one, and negated where the element is negative.

use nd4j_array::{DType, Error, Result, Run, View};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{Real, threads};
use nd4j_ops::custom::{Call, Output, Plan, outputs, zeroed};
use num_traits::Float as _;

use super::{
    HEADER, TASK, adding, deliver, header, message, on_line, step, threshold, updates, with_real,
};

const KIND: i32 = 0;
/// The elements that are searched at once for one that reaches the threshold.
const BLOCK: usize = 64;

/// The message has room for all that reach the threshold, up to the integer argument.
pub fn shapes(call: &Call) -> Result<Vec<Output>> {
    let (updates, threshold) = (updates(call)?, threshold(call)?);
    let boundary = call.integers.first().copied().unwrap_or(i64::MAX);
    let boundary = u64::try_from(boundary)
        .map_err(|_| Error::argument(format_args!("the boundary is {boundary}")))?;
    let reaching = on_line(call.isa, updates, false, |line| {
        let task = |index: usize| {
            let part = line.slice(index * TASK, TASK.min(line.len() - index * TASK));
            with_real!(line.dtype(), T => count::<T>(part.run(), threshold))
        };
        let bytes = line.len() * line.dtype().size();
        threads::reduce(line.len().div_ceil(TASK), bytes, &task, |a, b| a + b).unwrap_or(0)
    })?;
    // ND4J sends no message for a single element.
    let listed = Some((reaching as u64).min(boundary) as usize).filter(|&n| n > 1).unwrap_or(0);
    Ok(vec![Output::like(updates), Output::new(&[HEADER + listed], DType::I32)])
}

/// Lists as many elements as the given message has room for, from the first on.
pub fn encode(call: &Call, given: &[View]) -> Result<()> {
    let (updates, threshold) = (updates(call)?, threshold(call)?);
    let [rest, encoded] = outputs(given)?;
    Output::like(updates).check_shape(rest)?;
    if encoded.dtype() != DType::I32 || encoded.len() < HEADER {
        return Err(Error::argument("encoded must be INT32, with room for a header of 4"));
    }
    let mut words = zeroed(encoded.len())?;
    let listed = on_line(
        call.isa,
        updates,
        true,
        |line| with_real!(line.dtype(), T => take::<T>(line.run(), threshold, &mut words[HEADER..])),
    )?;
    words[..HEADER].copy_from_slice(&header(listed, updates.len(), threshold, KIND));
    deliver(call.isa, updates, &mut words, [rest, encoded])
}

pub fn decode<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (mut words, threshold) = message(call, KIND)?;
    let (listed, elements) = (words[0], words[1] as u32);
    if usize::try_from(listed).map_or(true, |listed| listed > words.len() - HEADER) {
        let len = words.len();
        return Err(Error::argument(format_args!("encoded lists {listed} in {len} words")));
    }
    words.truncate(HEADER + listed as usize);
    if let Some(word) = words[HEADER..].iter().find(|word| word.unsigned_abs() > elements) {
        let message = format!("encoded has position {word}, but updates has {elements} elements");
        return Err(Error::argument(message));
    }
    adding(
        call,
        move |line| with_real!(line.dtype(), T => add::<T>(line.run(), threshold, &words[HEADER..])),
    )
}

fn count<T: Real>(values: Run<T>, threshold: f32) -> usize {
    assert!(values.is_contiguous());
    let step = step::<T>(threshold);
    let reaches = |i| u32::from(values.get(i).cast::<T::Float>().abs() >= step);
    (0..values.len()).map(reaches).sum::<u32>() as usize
}

fn take<T: Real>(values: Run<T>, threshold: f32, list: &mut [i32]) -> usize {
    let (step, mut listed) = (step::<T>(threshold), 0);
    for start in (0..values.len()).step_by(BLOCK) {
        let len = BLOCK.min(values.len() - start);
        if count(values.slice(start, len), threshold) == 0 {
            continue;
        }
        for i in start..start + len {
            let value: T::Float = values.get(i).cast();
            if value.abs() >= step {
                let Some(word) = list.get_mut(listed) else { return listed };
                *word = if value.is_sign_negative() { -1 - i as i32 } else { 1 + i as i32 };
                values.set(i, (value - step.copysign(value)).cast());
                listed += 1;
            }
        }
    }
    listed
}

/// `nd4j-native` leaves zeros in the room that it does not need.
fn add<T: Real>(values: Run<T>, threshold: f32, list: &[i32]) {
    let step = step::<T>(threshold);
    for &word in list.iter().filter(|&&word| word != 0) {
        let i = word.unsigned_abs() as usize - 1;
        values.set(
            i,
            (values.get(i).cast::<T::Float>() + if word < 0 { -step } else { step }).cast(),
        );
    }
}
