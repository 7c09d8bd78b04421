//! Messages with two bits for every element.
//!
//! A word serves sixteen elements. Its low half marks those that reach the threshold, and its high
//! half the negative ones. A high bit alone stands for minus half the threshold.

use std::array::from_fn;

use nd4j_array::{DType, Error, Line, Result, Run, View};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{Float, Isa, Real, dispatch, threads};
use nd4j_ops::custom::{Call, Output, Plan, outputs, zeroed};
use nd4j_ops::{Number, fill};

use super::{
    HEADER, TASK, adding, deliver, header, message, on_line, step, threshold, updates, with_real,
};

const KIND: i32 = 1;
const PER_WORD: usize = 16;

fn message_len(elements: usize) -> usize {
    HEADER + elements / PER_WORD + 1
}

pub fn shapes(call: &Call) -> Result<Vec<Output>> {
    let (updates, _) = (updates(call)?, threshold(call)?);
    let encoded = Output::new(&[message_len(updates.len())], DType::I32);
    Ok(vec![Output::like(updates), encoded, Output::new(&[], DType::I32)])
}

/// The third output is the number of elements that the message changes.
pub fn encode(call: &Call, given: &[View]) -> Result<()> {
    let (isa, updates, threshold) = (call.isa, updates(call)?, threshold(call)?);
    let [rest, encoded, counter] = outputs(given)?;
    let (elements, needed) = (updates.len(), message_len(updates.len()));
    Output::like(updates).check_shape(rest)?;
    if encoded.dtype() != DType::I32 || encoded.len() < needed || counter.len() != 1 {
        return Err(Error::argument(format_args!(
            "encoded must be {needed} or more of INT32, and the counter a scalar"
        )));
    }
    let mut words = zeroed(encoded.len())?;
    words[..HEADER].copy_from_slice(&header(elements, elements, threshold, KIND));
    on_line(isa, updates, true, |line| {
        for_each_task(
            line,
            &mut words,
            &|part, words| with_real!(part.dtype(), T => take::<T>(isa, part.run(), threshold, words)),
        )
    })?;
    let changed = words[HEADER..].iter().map(|word| ((word | word >> 16) as u16).count_ones());
    let changed = changed.map(i64::from).sum();
    deliver(isa, updates, &mut words, [rest, encoded])?;
    fill(isa, Number::Integer(changed), counter)
}

pub fn decode<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, (mut words, threshold)) = (call.isa, message(call, KIND)?);
    let (len, needed) = (words.len(), message_len(words[1] as usize));
    if len < needed {
        return Err(Error::argument(format_args!("encoded has {len} words, but needs {needed}")));
    }
    adding(call, move |line| {
        for_each_task(
            line,
            &mut words,
            &|part, words| with_real!(part.dtype(), T => add::<T>(isa, part.run(), threshold, words)),
        )
    })
}

/// Pairs parts of the elements with their words.
fn for_each_task(line: Line, message: &mut [i32], work: &(dyn Fn(Line, Run<i32>) + Sync)) {
    let words = Run::of(&mut message[HEADER..]);
    threads::for_each(line.len().div_ceil(TASK), line.len() * line.dtype().size(), &|index| {
        let (start, len) = (index * TASK, TASK.min(line.len() - index * TASK));
        work(line.slice(start, len), words.slice(start / PER_WORD, len.div_ceil(PER_WORD)))
    });
}

/// Replaces the elements of each word by what `change` makes of them. Missing ones are NaN.
#[inline(always)]
fn for_each_word<T: Real>(values: Run<T>, change: impl Fn(usize, &mut [T::Float; PER_WORD])) {
    assert!(values.is_contiguous());
    let whole = values.len() / PER_WORD;
    for word in 0..whole {
        let address = values.address(word * PER_WORD).cast::<[T; PER_WORD]>();
        // SAFETY: the run is contiguous, and holds all sixteen.
        let stored = unsafe { address.read_unaligned() };
        let mut group = from_fn(|k| stored[k].cast());
        change(word, &mut group);
        // SAFETY: as above.
        unsafe { address.write_unaligned(from_fn(|k| group[k].cast())) };
    }
    let tail = values.slice(whole * PER_WORD, values.len() % PER_WORD);
    if !tail.is_empty() {
        let mut group = [f32::NAN.cast(); PER_WORD];
        (0..tail.len()).for_each(|k| group[k] = tail.get(k).cast());
        change(whole, &mut group);
        (0..tail.len()).for_each(|k| tail.set(k, group[k].cast()));
    }
}

/// What the two bits of an element stand for.
#[inline(always)]
fn amount<F: Float>(reaches: bool, negative: bool, [whole, half]: [F; 2]) -> F {
    let (if_negative, otherwise) = if reaches { (-whole, whole) } else { (-half, F::zero()) };
    if negative { if_negative } else { otherwise }
}

fn take<T: Real>(isa: Isa, values: Run<T>, threshold: f32, words: Run<i32>) {
    let steps @ [whole, half] = [step::<T>(threshold), step::<T>(threshold / 2.0)];
    let zero: T::Float = 0.0f32.cast();
    dispatch!(isa, _simd => for_each_word(values, #[inline(always)] |word, group| {
        let mut bits = 0;
        for (k, value) in group.iter_mut().enumerate() {
            let reaches = (*value >= whole) | (*value <= -whole);
            let negative = (*value <= -half) & (*value < zero);
            bits |= i32::from(reaches) << k | i32::from(negative) << (PER_WORD + k);
            *value -= amount(reaches, negative, steps);
        }
        words.set(word, bits);
    }));
}

fn add<T: Real>(isa: Isa, values: Run<T>, threshold: f32, words: Run<i32>) {
    let steps = [step::<T>(threshold), step::<T>(threshold / 2.0)];
    dispatch!(isa, _simd => for_each_word(values, #[inline(always)] |word, group| {
        let bits = words.get(word);
        for (k, value) in group.iter_mut().enumerate() {
            *value += amount(bits & 1 << k != 0, bits & 1 << (PER_WORD + k) != 0, steps);
        }
    }));
}
