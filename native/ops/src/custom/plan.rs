//! A named op as one function, which checks a call and says how to carry it out.

use nd4j_array::{Overlap, Result, Scratch, View};
use nd4j_kernels::Isa;

use super::{Call, Output, Written, miscounted};
use crate::assign;

type Write<'a> = Box<dyn FnOnce(&[View]) -> Result<()> + 'a>;

/// The outputs of a valid call, and how to write them.
pub struct Plan<'a> {
    /// What the caller is to allocate.
    pub outputs: Vec<Output>,
    write: Write<'a>,
    takes_any_output: bool,
}

impl<'a> Plan<'a> {
    /// `write` gets exactly the outputs described, not all empty. Each has its own slots, which no
    /// input shares.
    pub fn new(outputs: Vec<Output>, write: impl FnOnce(&[View]) -> Result<()> + 'a) -> Self {
        Self { outputs, write: Box::new(write), takes_any_output: false }
    }

    /// The same for one output.
    pub fn single(output: Output, write: impl FnOnce(&View) -> Result<()> + 'a) -> Self {
        Self::new(vec![output], |targets| write(&targets[0]))
    }

    /// For a `write` that copes with any type and overlap by itself, as one `assign` does.
    pub fn direct(output: Output, write: impl FnOnce(&View) -> Result<()> + 'a) -> Self {
        Self { takes_any_output: true, ..Self::single(output, write) }
    }

    /// An output that is the elements of `source` in row-major order.
    pub fn copy(call: &Call, source: View<'a>, output: Output) -> Self {
        let isa = call.isa;
        Self::direct(output, move |target| assign(isa, &source, target))
    }

    /// Checks the outputs that the caller gave. If they are unfit to be written as they are, the
    /// op computes into scratch memory, which is then converted into them.
    pub fn run(self, call: &Call, given: &[View]) -> Result<()> {
        self.carry_out(call.isa, given, &|written| {
            call.inputs.iter().any(|input| written.touches(input))
        })
    }

    /// As [`Self::run`], for an op that reads each position of its inputs before it writes that of
    /// any output. An input of the first one's shape may then be an output too, with no copy.
    pub fn run_in_place(self, call: &Call, given: &[View]) -> Result<()> {
        let harms = |input: &View, target: &View| match input.overlap(target) {
            Overlap::None => false,
            Overlap::Same => !(input.same_shape(target) && input.same_shape(&call.inputs[0])),
            Overlap::Partial => true,
        };
        self.carry_out(call.isa, given, &|_| {
            call.inputs.iter().any(|input| given.iter().any(|target| harms(input, target)))
        })
    }

    /// As [`Self::run`], for an op whose callers may give only its first outputs. It gets just those.
    pub fn run_leading(mut self, call: &Call, given: &[View]) -> Result<()> {
        self.outputs.truncate(given.len().max(1));
        self.run(call, given)
    }

    fn carry_out(
        self,
        isa: Isa,
        given: &[View],
        harms_inputs: &dyn Fn(&Written) -> bool,
    ) -> Result<()> {
        if given.len() != self.outputs.len() {
            return Err(miscounted(self.outputs.len(), given));
        }
        let pairs = || self.outputs.iter().zip(given);
        pairs().try_for_each(|(output, target)| output.check_shape(target))?;
        if given.iter().all(View::is_empty) {
            return Ok(());
        }
        let is_fit = |(output, target): (&Output, &View)| {
            target.dtype() == output.dtype
                && (!target.is_empty() || target.shape() == output.shape)
                && !target.repeats_slots()
        };
        let is_apart = |written: Written| !written.collides() && !harms_inputs(&written);
        if self.takes_any_output || (pairs().all(is_fit) && is_apart(Written::of(given))) {
            return (self.write)(given);
        }
        let staged = self.outputs.iter().map(|output| Scratch::new(output.dtype, &output.shape));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        let views: Vec<View> = staged.iter().map(|scratch| scratch.view().clone()).collect();
        (self.write)(&views)?;
        let mut results = views.iter().zip(given).filter(|(result, _)| !result.is_empty());
        results.try_for_each(|(result, target)| assign(isa, result, target))
    }
}

/// The table row for a function from a [`Call`] to its [`Plan`]. A third argument names the
/// method that runs the plan, if that is not [`Plan::run`].
#[macro_export]
macro_rules! planned {
    ($name:literal, $plan:expr) => {
        $crate::planned!($name, $plan, run)
    };
    ($name:literal, $plan:expr, $run:ident) => {
        $crate::custom::CustomOp {
            name: $name,
            shapes: |call| Ok($plan(call)?.outputs),
            run: |call, given| $plan(call)?.$run(call, given),
        }
    };
}
