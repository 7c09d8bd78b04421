//! Reduces a program's values a block at a time, so that they never all exist at once.

use std::cmp::Reverse;

use nd4j_array::{DType, Dims, Result, Scratch, TASK_LEN, View};
use nd4j_kernels::threads;

use super::Expr;
use super::offer::offer_or;
use super::program::Program;
use super::run::Machine;
use crate::custom::arguments::product;
use crate::offload;
use crate::reduce::{AxisSet, Op, Reducer};

/// The terms that a block folds for each output, if there are as many. The partial results then
/// take next to no memory.
const LEAST_TERMS: usize = 128;

/// The elements of a block on a device, where each block costs two launches.
const DEVICE_BLOCK_LEN: usize = 1 << 24;

/// Reduces the values of a program, whose arrays broadcast to `shape`, into `z`.
pub(super) fn fold(reducer: Reducer, program: &Program, shape: &[usize], z: &View) -> Result<()> {
    let len = product(shape)?;
    let spread = program.arrays.iter().map(|array| array.broadcast_to(shape));
    let arrays: Vec<View> = spread.collect::<Option<_>>().expect("the shape was made from theirs");
    if program.plain_array().is_some() {
        return reducer.of(&arrays[0], z);
    }
    let computed = program.computed_type([z.dtype()]);
    let machine = Machine::new(reducer.isa, program, computed)?;
    let order = memory_order(program, shape);
    let fold_block = |op: Op, views: Vec<View>, lengths: &[usize], z: &View| {
        let stored: Dims = order.iter().map(|&k| lengths[k]).collect();
        let terms = Scratch::new(computed, &stored)?;
        let terms = terms.view().permuted(&inverse(&order));
        let views = Vec::from_iter(views.into_iter().chain([terms.clone()]));
        offer_or(program, computed, &views, || machine.run(&views, false))?;
        Reducer { op, ..reducer }.of(&terms, z)
    };
    // Only this thread may offer blocks to a device, and work of no bytes stays on it.
    let (room, bytes) =
        if offload::is_active() { (DEVICE_BLOCK_LEN, 0) } else { (TASK_LEN, machine.cost(len)) };
    if len <= room {
        return fold_block(reducer.op, arrays, shape, z);
    }

    // Partial results keep every axis. Along a folded one, there is one for each block.
    let halves = in_two_stages(reducer.op);
    let block = block_shape(shape, &order, reducer.axes, halves.is_some(), room);
    let counts: Dims = shape.iter().zip(&block).map(|(len, step)| len.div_ceil(*step)).collect();
    let is_folded = |k: usize| reducer.axes.contains(k);
    let partial_len = |k: usize| if is_folded(k) { counts[k] } else { shape[k] };
    let partials = Scratch::new(DType::F64, &Dims::from_iter((0..shape.len()).map(partial_len)))?;
    let ([first, second], partials) = (halves.unwrap_or([reducer.op, Op::Max]), partials.view());
    threads::try_for_each(counts.iter().product(), bytes, &|mut task| {
        let (mut views, mut target, mut lengths) =
            (arrays.clone(), partials.clone(), block.clone());
        for &k in order.iter().rev() {
            let (place, start) = (task % counts[k], task % counts[k] * block[k]);
            task /= counts[k];
            lengths[k] = block[k].min(shape[k] - start);
            views.iter_mut().for_each(|view| *view = view.narrow(k, start, lengths[k]));
            let (start, len) = if is_folded(k) { (place, 1) } else { (start, lengths[k]) };
            target = target.narrow(k, start, len);
        }
        fold_block(first, views, &lengths, &target)
    })?;

    let finish = Reducer { op: second, ..reducer };
    if reducer.op != Op::Mean {
        return finish.of(partials, z);
    }
    let sums = Scratch::new(DType::F64, &z.shape())?;
    finish.of(partials, sums.view())?;
    (Expr::of(&sums) / (len / z.len()) as f64).write(reducer.isa, z)
}

/// How to reduce parts of the terms, and then those results. Other reductions get all their terms
/// in one block.
fn in_two_stages(op: Op) -> Option<[Op; 2]> {
    match op {
        Op::Sum | Op::Mean => Some([Op::Sum; 2]),
        Op::Norm1 | Op::SquaredNorm => Some([op, Op::Sum]),
        Op::Max | Op::Min | Op::MaxMagnitude | Op::Norm2 | Op::LogSumExp => Some([op; 2]),
        _ => None,
    }
}

/// The axes, outermost first, as they lie in the largest array.
fn memory_order(program: &Program, shape: &[usize]) -> Dims {
    let mut order: Dims = (0..shape.len()).collect();
    let largest = program.arrays.iter().rev().max_by_key(|array| array.len());
    if let Some(largest) = largest.and_then(|array| array.broadcast_to(shape)) {
        // An axis that repeats goes outermost.
        order.sort_by_key(|&k| Reverse(largest.axes()[k].stride.unsigned_abs().wrapping_sub(1)));
    }
    order
}

fn inverse(order: &[usize]) -> Dims {
    let mut places = Dims::from_slice(order);
    order.iter().enumerate().for_each(|(place, &k)| places[k] = place);
    places
}

/// About `room` elements, as close together as can be.
fn block_shape(
    shape: &[usize],
    order: &[usize],
    folded: AxisSet,
    cuts_terms: bool,
    mut room: usize,
) -> Dims {
    let terms: usize = (0..shape.len()).filter(|&k| folded.contains(k)).map(|k| shape[k]).product();
    let mut outputs = room / if cuts_terms { terms.min(LEAST_TERMS) } else { terms };
    let mut block = Dims::from_slice(shape);
    for &k in order.iter().rev() {
        if !folded.contains(k) {
            block[k] = shape[k].min(outputs.min(room)).max(1);
            outputs /= block[k];
        } else if cuts_terms {
            block[k] = shape[k].min(room).max(1);
        }
        room /= block[k];
    }
    block
}
