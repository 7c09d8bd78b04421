//! The host's side of `team.cuh`, `reduce.cuh` and `softmax.cu`.

use nd4j_array::{DType, Dims, Result, View};
use nd4j_ops::reduce::{AxisSet, Op};

use super::operand::{Condition, Operand, Placed};
use super::walk::{Walk, memory_order};
use super::{Launcher, MOST_THREADS, WARP, has_doubles};
use crate::modules::{Kernel, Module};
use crate::queue::Address;

/// The terms that a thread loads at once.
const BATCH: usize = 8;
/// Enough to fill any GPU. It is fixed, so that results are the same on all of them.
const ENOUGH_BLOCKS: usize = 2048;
/// The greatest size of a fold.
const STATE_BYTES: usize = 40;
const LEAN_KERNELS: [&str; 6] = ["sum", "greatest", "position", "squares", "deviations", "angle"];

#[repr(C)]
#[derive(Clone, Copy)]
struct Tensors {
    terms: Operand,
    starts: Walk<1>,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Teams {
    outputs: usize,
    terms: usize,
    lanes: usize,
    lanes_are_adjacent: i64,
}

#[repr(i64)]
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Term {
    Plain,
    Negated,
    Magnitude,
    NegatedMagnitude,
    Times,
    Gap,
    Deviation,
    Information,
    Meets,
    Differs,
    Earliness,
    Lateness,
}

#[repr(i64)]
#[derive(Clone, Copy)]
enum Finish {
    Keep,
    Negate,
    Root,
    Mean,
    InBits,
    Logarithm,
    Others,
    Any,
    All,
    Complement,
    Earliest,
}

#[repr(C)]
struct Reduce {
    teams: Teams,
    x: Tensors,
    y: Tensors,
    z: Operand,
    term: Term,
    finish: Finish,
    is_paired: i64,
    divisor: f64,
    condition: Condition,
    tolerance: f64,
    partials: Address,
    merged_count: usize,
}

#[repr(C)]
struct Softmax {
    teams: Teams,
    x: Tensors,
    gradient: Tensors,
    z: Tensors,
    is_logarithm: i64,
    is_backward: i64,
}

/// The kernel of a reduction, what that folds, and how it finishes.
fn recipe(op: Op) -> (&'static str, Term, Finish) {
    use {Finish::*, Term::*};
    match op {
        Op::Sum => ("sum", Plain, Keep),
        Op::Product => ("product", Plain, Keep),
        Op::Max => ("greatest", Plain, Keep),
        Op::Min => ("greatest", Negated, Negate),
        Op::MaxMagnitude => ("greatest", Magnitude, Keep),
        Op::MinMagnitude => ("greatest", NegatedMagnitude, Negate),
        Op::Norm1 => ("sum", Magnitude, Keep),
        Op::Norm2 => ("squares", Plain, Root),
        Op::SquaredNorm => ("squares", Plain, Keep),
        Op::Mean => ("sum", Plain, Mean),
        Op::MeanMagnitude => ("sum", Magnitude, Mean),
        Op::Variance | Op::SampleVariance => ("deviations", Deviation, Keep),
        Op::Deviation | Op::SampleDeviation => ("deviations", Deviation, Root),
        Op::Entropy => ("sum", Information, Keep),
        Op::ShannonEntropy => ("sum", Information, InBits),
        Op::LogEntropy => ("sum", Information, Logarithm),
        Op::LogSumExp => ("exponentials", Plain, Keep),
        Op::CountNonZero | Op::CountMatches => ("sum", Meets, Keep),
        Op::CountZero => ("sum", Meets, Others),
        Op::Any | Op::HasNan | Op::HasInfinity => ("sum", Meets, Any),
        Op::All => ("sum", Meets, All),
        Op::ArgMax => ("position", Plain, Keep),
        Op::ArgMin => ("position", Negated, Keep),
        Op::ArgMaxMagnitude => ("position", Magnitude, Keep),
        Op::ArgMinMagnitude => ("position", NegatedMagnitude, Keep),
        Op::FirstMatch => ("greatest", Earliness, Earliest),
        Op::LastMatch => ("greatest", Lateness, Keep),
        Op::Dot => ("sum", Times, Keep),
        Op::Manhattan => ("sum", Gap, Keep),
        Op::Euclidean => ("squares", Gap, Root),
        Op::SquaredDistance => ("squares", Gap, Keep),
        Op::CosineSimilarity => ("angle", Plain, Keep),
        Op::CosineDistance => ("angle", Plain, Complement),
        Op::Jaccard => ("envelope", Plain, Complement),
        Op::Hamming => ("sum", Differs, Mean),
        Op::CountDifferences => ("sum", Differs, Keep),
    }
}

/// Integers wrap and have more bits than a `double`, so only tests of them are made here.
pub fn has_kernel(op: Op, inputs: &[&View], z: &View) -> bool {
    let is_test = matches!(recipe(op).1, Term::Meets | Term::Earliness | Term::Lateness);
    let wraps = op == Op::Product && !z.dtype().is_floating();
    is_test || (!wraps && inputs.iter().all(|view| view.dtype().is_floating()))
}

/// How the tensors along some axes are shared out.
struct Split {
    kept: Dims,
    folded: Dims,
    teams: Teams,
}

impl Split {
    /// Terms are taken as they lie in memory, unless their row-major positions matter.
    fn new(x: &View, axes: AxisSet, is_numbered: bool) -> Self {
        let order = if is_numbered { (0..x.rank()).collect() } else { memory_order(x) };
        let folded: Dims = order.into_iter().filter(|&k| axes.contains(k)).collect();
        let kept: Dims = (0..x.rank()).filter(|&k| !axes.contains(k)).collect();
        let inner_step = |order: &Dims| {
            let inner = order.iter().rev().map(|&k| x.axes()[k]).find(|axis| axis.len > 1);
            inner.map_or(usize::MAX, |axis| axis.stride.unsigned_abs())
        };
        let is_adjacent = inner_step(&folded) <= inner_step(&kept);
        let teams = Teams::new(axes.others().count(x), axes.count(x), is_adjacent);
        Self { kept, folded, teams }
    }

    fn tensors(&self, placed: &Placed) -> Tensors {
        Tensors {
            terms: placed.operand(&self.folded),
            starts: Walk::along(placed.axes(), &self.kept),
        }
    }
}

impl Teams {
    fn new(outputs: usize, terms: usize, is_adjacent: bool) -> Self {
        // If outputs lie side by side, a warp must have neighbouring ones.
        let most =
            MOST_THREADS / if is_adjacent { 1 } else { outputs.min(WARP).next_power_of_two() };
        let lanes = 1 << (terms / BATCH).clamp(1, most).ilog2();
        Self { outputs, terms, lanes, lanes_are_adjacent: is_adjacent.into() }
    }

    /// The number of blocks that covers the outputs, and the threads in each.
    fn blocks(&self) -> (usize, usize) {
        let threads =
            (self.outputs.min(MOST_THREADS).next_power_of_two() * self.lanes).min(MOST_THREADS);
        (self.outputs.div_ceil(threads / self.lanes), threads)
    }
}

impl Launcher<'_> {
    pub(super) fn reduce(
        &mut self,
        op: Op,
        axes: AxisSet,
        (condition, tolerance): (Option<nd4j_ops::Condition>, f64),
        [x, y, z]: [&Placed; 3],
    ) -> Result<()> {
        const NOT_EQUAL: i64 = 11;
        let (name, term, finish) = recipe(op);
        let is_numbered = name == "position" || matches!(term, Term::Earliness | Term::Lateness);
        let split = Split::new(x.view(), axes, is_numbered);
        let teams @ Teams { outputs, terms, lanes, .. } = split.teams;
        let divisor = match op {
            Op::Variance | Op::Deviation => terms,
            Op::SampleVariance | Op::SampleDeviation => terms.max(2) - 1,
            _ => 1,
        };
        let is_not_zero = || nd4j_ops::Condition::new(NOT_EQUAL, 0.0, 0.0, DType::F64);
        let mut params = Reduce {
            teams,
            x: split.tensors(x),
            y: split.tensors(y),
            z: z.operand(&[0]),
            term,
            finish,
            is_paired: op.is_paired().into(),
            divisor: divisor as f64,
            condition: condition.map_or_else(is_not_zero, Ok)?.into(),
            tolerance,
            partials: 0,
            merged_count: 0,
        };

        let is_lean = LEAN_KERNELS.contains(&name)
            && term <= Term::Deviation
            && [params.x, params.y].iter().all(|tensors| tensors.terms.is_line_of(DType::F32));
        let kernel = (if is_lean { Module::ReduceLean } else { Module::Reduce }, name);
        let (blocks, threads) = teams.blocks();
        let shares = (ENOUGH_BLOCKS / blocks).min(terms / (lanes * 4 * BATCH));
        if shares > 1 {
            params.partials = self.temporary(outputs * shares * STATE_BYTES)?;
            self.launch(kernel, [blocks, shares], threads, &params)?;
            params.teams = Teams { terms, ..Teams::new(outputs, shares, true) };
            params.merged_count = shares;
        }
        self.launch_teams(kernel, params.teams, &params)
    }

    /// A second input is the gradient of the result.
    pub(super) fn softmax(
        &mut self,
        axes: AxisSet,
        logarithm: bool,
        inputs: &[Placed],
        z: &Placed,
    ) -> Result<()> {
        let split = Split::new(inputs[0].view(), axes, false);
        let params = Softmax {
            teams: split.teams,
            x: split.tensors(&inputs[0]),
            gradient: split.tensors(&inputs[inputs.len() - 1]),
            z: split.tensors(z),
            is_logarithm: logarithm.into(),
            is_backward: (inputs.len() > 1).into(),
        };
        let name = if has_doubles(inputs) { "softmax_f64" } else { "softmax_f32" };
        self.launch_teams((Module::Softmax, name), split.teams, &params)
    }

    fn launch_teams<P>(&mut self, kernel: Kernel, teams: Teams, params: &P) -> Result<()> {
        let (blocks, threads) = teams.blocks();
        self.launch(kernel, [blocks, 1], threads, params)
    }
}
