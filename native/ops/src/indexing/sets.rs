//! Ops that treat an array as a set. The two zeros are one value, and so are all NaNs.

use std::collections::HashMap;

use nd4j_array::{DType, Error, Result, View};
use nd4j_kernels::Isa;

use crate::assign;
use crate::custom::arguments::common_type;
use crate::custom::{Call, Output, Plan, collected, read_all, reserve, view_of, zeroed};
use crate::movement::gather::take;
use crate::movement::keys::Keys;
use crate::movement::lines::with_width;

/// A word for each element, in row-major order. Equal values have equal words.
fn words(isa: Isa, view: &View) -> Result<Vec<u64>> {
    with_width!(view.dtype(), T => {
        let keys = Keys::<T>::new(view.dtype(), false);
        let mut words = read_all::<u64>(isa, &view.bitcast(<T as nd4j_array::Scalar>::DTYPE))?;
        #[allow(clippy::unnecessary_cast, reason = "one of the widths is that of a word")]
        words.iter_mut().for_each(|word| *word = keys.rank(*word as T) as u64);
        Ok(words)
    })
}

/// The elements of the first input that the second lacks, and their positions.
pub fn listdiff<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source, mut banned) = (call.isa, call.input(0)?, words(call.isa, call.input(1)?)?);
    common_type(&call.inputs[..2])?;
    banned.sort_unstable();
    let numbered = words(isa, source)?.into_iter().zip(0..);
    let kept = numbered.filter(|(word, _)| banned.binary_search(word).is_err());
    let mut kept: Vec<i64> = collected(kept.map(|(_, position)| position))?;
    let outputs = [source.dtype(), DType::I64].map(|dtype| Output::new(&[kept.len()], dtype));
    Ok(Plan::new(outputs.into(), move |targets| {
        take(isa, source, &kept, &targets[0])?;
        assign(isa, &view_of(&mut kept), &targets[1])
    }))
}

/// The distinct values in order of appearance, which of them each element is, and their counts.
pub fn unique<'a, const OUTPUTS: usize>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, source) = (call.isa, call.input(0)?);
    let (mut seen, mut numbers) = (HashMap::new(), zeroed::<i64>(source.len())?);
    let (mut firsts, mut counts) = (Vec::new(), Vec::<i64>::new());
    for ((word, number), position) in words(isa, source)?.into_iter().zip(&mut numbers).zip(0..) {
        seen.try_reserve(1)
            .map_err(|_| Error::memory(seen.capacity() * 2 * size_of::<[u64; 2]>()))?;
        reserve(&mut firsts, 1)?;
        reserve(&mut counts, 1)?;
        *number = *seen.entry(word).or_insert_with(|| {
            firsts.push(position);
            counts.push(0);
            counts.len() as i64 - 1
        });
        counts[*number as usize] += 1;
    }
    let all =
        [(firsts.len(), source.dtype()), (source.len(), DType::I64), (firsts.len(), DType::I64)];
    let outputs = all[..OUTPUTS].iter().map(|&(len, dtype)| Output::new(&[len], dtype)).collect();
    Ok(Plan::new(outputs, move |targets| {
        take(isa, source, &firsts, &targets[0])?;
        let mut rest = [&mut numbers, &mut counts].into_iter().zip(&targets[1..]);
        rest.try_for_each(|(values, target)| assign(isa, &view_of(values), target))
    }))
}
