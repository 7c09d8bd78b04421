//! Runs a rule over whole arrays, reading and writing each element once.

use std::array::from_fn;

use nd4j_array::{DType, Line, Lockstep, Run, View};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::math::Lanes;
use nd4j_kernels::simd::Cpu;
use nd4j_kernels::{Float, Isa, dispatch, threads};
use nd4j_ops::custom::arguments::computed_type;
use nd4j_ops::offload::Step;

use super::precision::{flushed, round_unbiased};
use super::rules::{MOST_STATES, Rule};
use crate::vectors::{Row, positions};

/// The gradient and the states. A rule that has fewer repeats its last.
const ARRAYS: usize = 1 + MOST_STATES;
/// The elements that are converted at a time.
const BLOCK: usize = 512;

/// Takes contiguous inputs and outputs of its own type.
type Kernel = fn(Isa, &Step, &[Line; ARRAYS], &[Line; ARRAYS]);

/// For `f32` and for `f64`.
pub fn kernels<R: Rule>() -> [Kernel; 2] {
    [kernel::<R, f32>, kernel::<R, f64>]
}

fn kernel<R: Rule, F: Float>(isa: Isa, k: &Step, old: &[Line; ARRAYS], new: &[Line; ARRAYS]) {
    dispatch!(isa, simd => advance::<_, F, R>(simd, *k, old, new));
}

#[inline(always)]
fn advance<S: Cpu, F: Float, R: Rule>(
    simd: S,
    settings: Step,
    old: &[Line; ARRAYS],
    new: &[Line; ARRAYS],
) {
    let len = old[0].len();
    let (old, new) = (Row::<F>::each(old, len), Row::<F>::each(new, len));
    for at in positions::<S, F>(len) {
        let gradient = flushed(old[0].load(simd, at));
        let mut state: [Lanes<S, F>; MOST_STATES] = [gradient; MOST_STATES];
        for k in 0..R::STATES {
            state[k] = flushed(old[1 + k].load(simd, at));
        }
        new[0].store(at, R::step(&settings, gradient, &mut state));
        for k in 0..R::STATES {
            new[1 + k].store(at, state[k]);
        }
    }
}

/// All views have one shape. Each output is apart from each input, or the same.
pub fn run(isa: Isa, kernels: [Kernel; 2], settings: Step, old: &[View], new: &[View]) {
    let (count, computed) = (old.len(), computed_type(old));
    let operand = |k: usize| &[old, new][k / ARRAYS][(k % ARRAYS).min(count - 1)];
    let lockstep = Lockstep::<{ 2 * ARRAYS }>::new(from_fn(operand));
    let kernel = kernels[usize::from(computed == DType::F64)];
    let pass = Pass { isa, kernel, settings, count, lockstep };
    let is_direct = pass.lockstep.strides() == [1; 2 * ARRAYS]
        && old.iter().all(|array| array.dtype() == computed);
    let bytes = old[0].len().saturating_mul(2 * count * computed.size());
    threads::for_each(pass.lockstep.tasks(), bytes, &|task| match computed {
        _ if is_direct => pass.for_each(task, &mut |old, new| kernel(isa, &settings, old, new)),
        DType::F64 => pass.convert::<f64>(task),
        _ => pass.convert::<f32>(task),
    });
}

struct Pass<'v, 'a> {
    isa: Isa,
    kernel: Kernel,
    settings: Step,
    /// The arrays that the rule has.
    count: usize,
    lockstep: Lockstep<'v, 'a, { 2 * ARRAYS }>,
}

impl Pass<'_, '_> {
    fn for_each(&self, task: usize, body: &mut dyn FnMut(&[Line; ARRAYS], &[Line; ARRAYS])) {
        self.lockstep.for_each(task, |lines| {
            body(&from_fn(|k| lines[k]), &from_fn(|k| lines[ARRAYS + k]));
        });
    }

    /// Runs a task through contiguous blocks of the kernel's type.
    fn convert<F: Float>(&self, task: usize) {
        let &Self { isa, kernel, ref settings, count, .. } = self;
        let mut room = [[F::default(); BLOCK]; ARRAYS];
        self.for_each(task, &mut |old, new| {
            for at in (0..old[0].len()).step_by(BLOCK) {
                let len = BLOCK.min(old[0].len() - at);
                let blocks = room.each_mut().map(|block| Run::of(&mut block[..len]).into());
                (0..count).for_each(|k| convert_line(isa, old[k].slice(at, len), blocks[k]));
                kernel(isa, settings, &blocks, &blocks);

                let [update, states @ ..] = room.each_mut().map(|block| &mut block[..len]);
                for (state, target) in states.into_iter().zip(&new[1..count]) {
                    round_unbiased(isa, target.dtype(), state, update, settings.steps as u32);
                    convert_line(isa, Run::of(state).into(), target.slice(at, len));
                }
                convert_line(isa, Run::of(update).into(), new[0].slice(at, len));
            }
        });
    }
}
