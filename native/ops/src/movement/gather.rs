//! Tensors that are picked by number.

use nd4j_array::{Dims, Error, Result, TASK_LEN, View};
use nd4j_kernels::{Isa, threads};

use super::tensors::{Order, Tensors, for_each_pair};
use super::{join, lines};
use crate::Arranged;
use crate::custom::arguments::{axis_set, check_indices, counted, input_or_integer};
use crate::custom::{Call, Output, Plan, collected, read_integers, view_of};
use crate::offload::{self, Work};

/// Copies tensor `indices[k]` of `source` to tensor `k` of `target`. The indices are checked.
pub fn gather(source: &Tensors, indices: &[i64], target: &Tensors) {
    if let Some((x, z)) = source.as_elements().zip(target.as_elements()) {
        let bytes = indices.len() * (size_of::<i64>() + 2 * z.dtype().size());
        return threads::for_each(indices.len().div_ceil(TASK_LEN), bytes, &|task| {
            let picks = indices.iter().enumerate().skip(task * TASK_LEN).take(TASK_LEN);
            lines::with_width!(z.dtype(), T => {
                let (x, z) = (x.run::<T>(), z.run());
                picks.for_each(|(k, &index)| z.set(k, x.get(index as usize)));
            });
        });
    }
    let pair = |k: usize| [indices[k] as usize, k];
    for_each_pair([source, target], indices.len(), Order::Any, pair, lines::copy);
}

/// [`gather`] as a primitive, which a device may take.
fn pick(source: &Tensors, mut indices: Vec<i64>, target: &Tensors) -> Result<()> {
    let (work, [x, z]) = (
        Work::Gather { leading: [source.leading_axes(), target.leading_axes()] },
        [&source.whole, &target.whole],
    );
    if offload::offer(work, &[x, &view_of(&mut indices)], &[z])? {
        return Ok(());
    }
    offload::fall_back(work.name(), &[x], &[z], || {
        gather(source, &indices, target);
        Ok(())
    })
}

/// Fills `target` with the elements of `source` at some row-major positions.
pub fn take(isa: Isa, source: &View, positions: &[i64], target: &View) -> Result<()> {
    let flat = Arranged::input(isa, source, target.dtype(), &[source.len()])?;
    gather(
        &Tensors::leading(flat.view().clone(), 1),
        positions,
        &Tensors::leading(target.clone(), 1),
    );
    Ok(())
}

/// The indices are the second input, or follow the axis among the integers.
pub fn gather_op<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let axis = source.axis(input_or_integer(call, 2)?.unwrap_or(0))?;
    let (indices, index_shape): (_, Dims) = match (call.inputs.get(1), call.integers) {
        (Some(view), _) => (read_integers(call.isa, view)?, view.shape()),
        (None, &[_, index]) => (vec![index], Dims::new()),
        (None, [_, rest @ ..]) if !rest.is_empty() => (rest.to_vec(), [rest.len()][..].into()),
        _ => return Err(Error::argument("there are no indices")),
    };
    along_axis(source, axis, indices, index_shape)
}

/// Rows of the first input. If there are several before the indices, each is one whole row.
pub fn embedding_lookup<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (first, numbers) = (call.input(0)?, call.input(call.inputs.len().max(2) - 1)?);
    let (indices, rows) =
        (read_integers(call.isa, numbers)?, &call.inputs[..call.inputs.len() - 1]);
    if rows.len() == 1 {
        return along_axis(first, 0, indices, numbers.shape());
    }
    check_indices(&indices, rows.len())?;
    join::stacked(call.isa, first, collected(indices.iter().map(|&k| &rows[k as usize]))?, 0)
}

fn along_axis<'a>(
    source: &'a View,
    axis: usize,
    indices: Vec<i64>,
    index_shape: Dims,
) -> Result<Plan<'a>> {
    let mut shape = source.shape();
    check_indices(&indices, shape.remove(source.axis(axis as i64)?))?;
    shape.insert_from_slice(axis, &index_shape);
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        let target = Tensors::across(target, axis..axis + index_shape.len());
        pick(&Tensors::across(source, axis..axis + 1), indices, &target)
    }))
}

/// Vectors along one axis become the rows of a matrix, or its columns if that axis is the first.
pub fn pull_rows<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let source = call.input(0)?;
    let axis = source.axis(call.integer(0)?)?;
    let (vectors, indices) =
        (Tensors::along(source, &[axis]), read_integers(call.isa, call.input(1)?)?);
    check_indices(&indices, vectors.count())?;
    let (mut shape, along) = ([indices.len(); 2], axis.min(1));
    shape[along] = source.axes()[axis].len;
    Ok(Plan::single(Output::reshaped(source, &shape), move |target| {
        pick(&vectors, indices, &Tensors::along(target, &[along]))
    }))
}

/// In each output, tensor `k` changes places with tensor `input[k]`, unless that is negative.
/// For each output in turn, the integers are a count and that many axes for its tensors to span.
pub fn shuffle(call: &Call, arrays: &[View]) -> Result<()> {
    let partners = read_integers(call.isa, call.input(0)?)?;
    let (mut all, mut rest) = (Vec::<Tensors>::new(), call.integers);
    let mut seen = std::collections::HashSet::new();
    for array in arrays {
        let (axes, after) = counted(rest)?;
        rest = after;
        let tensors = Tensors::along(array, &axis_set(array, axes)?);
        if tensors.count() != partners.len() {
            let (shape, needed) = (array.shape(), partners.len());
            return Err(Error::argument(format_args!(
                "shape {shape:?} does not have {needed} tensors along {axes:?}"
            )));
        }
        // An autoencoder's labels are its features, and a second pass would undo the first.
        let strides: Vec<_> = tensors.whole.axes().iter().map(|a| (a.len, a.stride)).collect();
        if seen.insert((array.address(), strides)) {
            all.push(tensors);
        }
    }
    let own = collected((0..partners.len()).filter(|&k| partners[k] >= 0))?;
    let others = collected(own.iter().map(|&k| partners[k]))?;
    check_indices(&others, partners.len())?;
    for tensors in &all {
        let pair = |k: usize| [own[k], others[k] as usize];
        for_each_pair([tensors; 2], own.len(), Order::Given, pair, lines::swap);
    }
    Ok(())
}
