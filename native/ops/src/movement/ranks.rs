//! Where an element would come if its row were sorted.

use nd4j_array::{Bool, DType, Error, Result, Scalar, View};
use nd4j_kernels::Isa;

use super::keys::Keys;
use super::lines::with_width;
use super::tensors::{Tensors, for_each_group};
use crate::assign;
use crate::custom::arguments::{check_indices, input_or_integer, mismatch};
use crate::custom::{Call, Output, Plan, read_all, read_integers, read_number, view_of, zeroed};

/// Selecting among elements takes about as long as moving this many bytes for each.
const BYTES_PER_ELEMENT: usize = 32;

/// Element n of each sorted row. If the integer is not 0, the greatest comes first.
pub fn nth_element<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (source, n) = (call.input(0)?, read_number(call.input(1)?)?.cast());
    let (last, mut shape) = (source.axis(-1)?, source.shape());
    let (len, descending) = (shape.remove(last), call.integers.first().is_some_and(|&n| n != 0));
    check_indices(&[n], len)?;
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        let both = [Tensors::along(source, &[last]), Tensors::along(target, &[])];
        let [row, result] = both.each_ref().map(|lines| lines.as_lines().expect("it is a line"));
        for_each_group(target.len(), len, BYTES_PER_ELEMENT, &|numbers| {
            with_width!(source.dtype(), T => {
                let (keys, mut buffer) = (Keys::<T>::new(source.dtype(), descending), zeroed(len)?);
                for number in numbers {
                    let row = row(number).run();
                    buffer.iter_mut().enumerate().for_each(|(i, key)| *key = keys.key(row.get(i)));
                    let key = *buffer.select_nth_unstable(n as usize).1;
                    result(number).run().set(0, keys.bits(key));
                }
            });
            Ok(())
        })
    }))
}

/// Whether fewer than k scores of each row beat that of the row's label. A NaN is never among them.
pub fn in_top_k<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, scores, labels) = (call.isa, call.input(0)?, call.input(1)?);
    let k = input_or_integer(call, 2)?.ok_or_else(|| Error::argument("there is no k"))?;
    let (rows, classes) = match *scores.shape() {
        [rows, classes] if rows == labels.len() => (rows, classes),
        _ => return Err(mismatch(scores, labels)),
    };
    Ok(Plan::single(Output::new(&labels.shape(), DType::Bool), move |target| {
        let (labels, mut flags) = (read_integers(isa, labels)?, zeroed::<Bool>(rows)?);
        check_indices(&labels, classes)?;
        let count_better = match scores.dtype() {
            DType::I64 => count_better::<i64>,
            DType::U64 => count_better::<u64>,
            _ => count_better::<f64>,
        };
        for (row, (flag, label)) in flags.iter_mut().zip(labels).enumerate() {
            let better = count_better(isa, &scores.index(0, row), label as usize)?;
            *flag = Bool(better.is_some_and(|better| (better as i64) < k).into());
        }
        assign(isa, &view_of(&mut flags), target)
    }))
}

/// How many scores beat the one at `own`, unless that is NaN.
fn count_better<T: Scalar + PartialOrd>(isa: Isa, row: &View, own: usize) -> Result<Option<usize>> {
    let row = read_all::<T>(isa, row)?;
    let own = &row[own];
    Ok(own.partial_cmp(own).map(|_| row.iter().filter(|&other| other > own).count()))
}
