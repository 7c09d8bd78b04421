//! The primitives, as plain descriptions.

use nd4j_array::DType;

use crate::elementwise::Op;
use crate::fused::Action;
use crate::random::{Draw, Stream};
use crate::reduce::{self, AxisSet};
use crate::slide::Slide;
use crate::{Condition, Number};

/// What a task computes. Its operands are given as inputs → outputs, and have one shape unless the
/// variant says otherwise.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Work<'w> {
    /// x, x → z, converted.
    Copy,
    /// x, y → z, which is computed in the given type.
    Formula(Op, DType),
    /// The arrays → the results of a fused chain. Each step has a register, and each output a step.
    Chain { steps: &'w [Action], registers: &'w [usize], results: &'w [usize], computed: DType },
    /// x, x → whether x passes.
    Mark(Condition),
    /// x, y → y where the input of this number passes, and x elsewhere.
    Select(Condition, usize),
    /// x, y → x, y; or only y if that is all that changes.
    Combine(Combination),
    /// x, y → a vector of results. A reduction of one array is given it twice.
    Reduce { op: reduce::Op, axes: AxisSet, condition: Option<Condition>, tolerance: f64 },
    /// x → z along some axes; or x, the gradient of z → that of x.
    Softmax { axes: AxisSet, logarithm: bool },
    /// a, b, and c unless beta is zero → c. They are stacks of matrices that multiply as they stand.
    Product { alpha: f64, beta: f64 },
    /// x, y → z, as [`Draw`] says.
    Sample(Stream, Draw),
    /// The source, a vector of checked indices → the target. So many leading axes of each number
    /// its tensors.
    Gather { leading: [usize; 2] },
    /// A volume → columns, with this padding. A volume has the axes of the batch, depth, height,
    /// width and channels. Columns have those, and then three for the kernel.
    Unfold([Slide; 3], Number),
    /// Columns → the volume that has their sums.
    Fold([Slide; 3]),
    /// A volume → a pooled one; or a volume, the pooled one's gradient → its own.
    Pool([Slide; 3], Pooling),
    /// The gradient, the states → the update, the new states.
    Update(Optimiser, Step),
    /// Something of this name that only the host can do.
    Other(&'static str),
}

impl Work<'_> {
    /// What counters call it.
    pub fn name(&self) -> &'static str {
        match *self {
            Self::Copy => "copy",
            Self::Formula(op, _) => op.formula.name,
            Self::Chain { .. } => "fused chain",
            Self::Mark(_) | Self::Select(..) => "condition",
            Self::Combine(_) => "level 1",
            Self::Reduce { op, .. } => op.name(),
            Self::Softmax { .. } => "softmax",
            Self::Product { .. } => "matrix product",
            Self::Sample(..) => "random",
            Self::Gather { .. } => "gather",
            Self::Unfold(..) => "im2col",
            Self::Fold(_) => "col2im",
            Self::Pool(..) => "pooling",
            Self::Update(..) => "updater",
            Self::Other(name) => name,
        }
    }
}

/// The Level 1 routines that are more than one formula.
#[derive(Clone, Copy)]
pub enum Combination {
    /// x ↔ y, bit for bit.
    Swap,
    /// y ← alpha·x + beta·y.
    Axpby(f64, f64),
    /// (x, y) ← H·(x, y), for H in column-major order.
    Transform([f64; 4]),
}

/// A function of the taps that are not padding.
#[derive(Clone, Copy)]
pub enum Pooling {
    /// The greatest, or NaN. The first of equals gets the gradient.
    Max,
    /// Their sum over their number.
    MeanOfTaps,
    /// Their sum over the number of all taps.
    MeanOfKernel,
    /// The norm of this power.
    Norm(usize),
}

/// The updaters that have state.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "these are their usual names")]
pub enum Optimiser {
    Nesterov,
    AdaGrad,
    RmsProp,
    AdaDelta,
    Adam,
    AdaMax,
    Nadam,
    AmsGrad,
    AdaBelief,
}

/// The settings of one step of an updater.
#[derive(Clone, Copy, Default)]
pub struct Step {
    /// The learning rate.
    pub rate: f64,
    /// The share that the mean of the gradient keeps at each step.
    pub momentum: f64,
    /// The same for the mean of its square.
    pub decay: f64,
    /// What keeps divisors from zero.
    pub epsilon: f64,
    /// How many steps there have been, this one included.
    pub steps: f64,
    /// The least value that the state tells from zero.
    pub resolution: f64,
}
