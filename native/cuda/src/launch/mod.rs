//! The host's side of each kernel: its parameters, and the shape of its launch.
//!
//! A `#[repr(C)]` struct here has a twin of the same name in `kernels/`, which explains its fields.

mod blas;
mod map;
mod movement;
mod operand;
mod product;
mod random;
mod reduce;
mod update;
mod walk;
mod windows;

use nd4j_array::{DType, Result, View};
use nd4j_ops::offload::{Task, Work};
use smallvec::SmallVec;

pub use self::blas::Blas;
use self::operand::{Placed, is_dense};
use self::walk::MOST_AXES;
use crate::ledger::{Ledger, Mover};
use crate::modules::{Kernel, Modules};
use crate::places::Place;
use crate::pool::Buffer;
use crate::queue::{Address, host};

const MOST_THREADS: usize = 256;
const WARP: usize = 32;
/// The elements of one thread, in kernels that use `own_items`.
const ITEMS: usize = 4;

/// Whether a kernel can do this task, wherever its data is.
pub fn has_kernel(Task { work, inputs, outputs }: &Task) -> bool {
    let suits = |view: &&View| {
        !view.is_empty()
            && view.address().addr().is_multiple_of(view.dtype().size())
            && view.axes().iter().filter(|axis| axis.len > 1).count() <= MOST_AXES
    };
    let are_floating = || inputs.iter().chain(*outputs).all(|view| view.dtype().is_floating());
    // The result of an output that repeats slots depends on the order of its elements.
    inputs.iter().chain(*outputs).all(suits)
        && !outputs.iter().any(|view| view.repeats_slots())
        && match *work {
            Work::Copy | Work::Mark(_) | Work::Select(..) | Work::Sample(..) => true,
            Work::Gather { .. } | Work::Unfold(..) => inputs[0].dtype() == outputs[0].dtype(),
            Work::Formula(op, computed) => map::computed_type(op, computed).is_some(),
            Work::Chain { steps, registers, .. } => map::fits(steps, registers, [inputs, outputs]),
            Work::Reduce { op, .. } => reduce::has_kernel(op, inputs, outputs[0]),
            Work::Product { .. } => are_floating() && product::fits(outputs[0]),
            Work::Combine(_) | Work::Softmax { .. } | Work::Update(..) => are_floating(),
            Work::Fold(_) | Work::Pool(..) => are_floating(),
            Work::Other(_) => false,
        }
}

/// The bytes of all the elements of some views.
pub fn bytes_in<'v>(views: impl IntoIterator<Item = &'v View<'v>>) -> usize {
    let bytes = views.into_iter().map(|view| view.len().saturating_mul(view.dtype().size()));
    bytes.fold(0, usize::saturating_add)
}

/// The bytes that the host's memory would deliver in the time that the host would take.
pub fn cost(Task { work, inputs, outputs }: &Task) -> usize {
    const TERMS_PER_ELEMENT_MOVED: usize = 16;
    let moved = bytes_in(inputs.iter().chain(*outputs).copied());
    match (work, inputs.first().and_then(|left| left.axes().last())) {
        (Work::Product { .. }, Some(terms)) => {
            moved.max(bytes_in([outputs[0]]).saturating_mul(terms.len) / TERMS_PER_ELEMENT_MOVED)
        }
        _ => moved,
    }
}

/// Starts one task. The context must be bound.
pub struct Launcher<'l> {
    mover: &'l mut Mover,
    modules: &'l mut Modules,
    blas: Option<&'l Blas>,
    temporaries: Vec<Buffer>,
}

impl<'l> Launcher<'l> {
    pub fn new(mover: &'l mut Mover, modules: &'l mut Modules, blas: Option<&'l Blas>) -> Self {
        Self { mover, modules, blas, temporaries: Vec::new() }
    }

    /// The task must [have a kernel](has_kernel), and the ledger must cover its outputs. If memory
    /// runs out, no output has been written.
    pub fn run(
        &mut self,
        ledger: &mut Ledger,
        &Task { work, inputs, outputs }: &Task,
    ) -> Result<()> {
        let takes_numbers =
            !matches!(work, Work::Product { .. } | Work::Gather { .. } | Work::Combine(_));
        let x = inputs.iter().map(|view| self.place_input(ledger, view, takes_numbers));
        let x = x.collect::<Result<SmallVec<[_; 3]>>>()?;
        let z = outputs.iter().map(|view| self.place(ledger, view, !is_dense(view)));
        let z = z.collect::<Result<SmallVec<[_; 2]>>>()?;
        match work {
            Work::Copy => self.copy(&x[0], &z[0]),
            Work::Formula(op, computed) => self.formula(op, computed, [&x[0], &x[1], &z[0]]),
            Work::Chain { steps, registers, results, computed } => {
                self.chain((steps, registers, results), computed, &x, &z)
            }
            Work::Mark(condition) => self.choose(condition, [&x[0], &z[0]], None),
            Work::Select(condition, tested) => {
                self.choose(condition, [&x[tested], &z[0]], Some([&x[0], &x[1]]))
            }
            Work::Combine(combination) => self.combine(combination, &x[0], &x[1]),
            Work::Reduce { op, axes, condition, tolerance } => {
                self.reduce(op, axes, (condition, tolerance), [&x[0], &x[1], &z[0]])
            }
            Work::Softmax { axes, logarithm } => self.softmax(axes, logarithm, &x, &z[0]),
            Work::Product { alpha, beta } => self.multiply(alpha, beta, [&x[0], &x[1], &z[0]]),
            Work::Sample(stream, draw) => self.sample(stream, draw, [&x[0], &x[1], &z[0]]),
            Work::Gather { leading } => self.gather(leading, [&x[0], &x[1], &z[0]]),
            Work::Unfold(window, padding) => self.unfold(&window, padding, &x[0], &z[0]),
            Work::Fold(window) => self.fold(&window, &x[0], &z[0]),
            Work::Pool(window, pooling) => self.pool(&window, pooling, &x, &z[0]),
            Work::Update(optimiser, step) => self.update(optimiser, step, &x, &z),
            Work::Other(name) => unreachable!("{name} has no kernel"),
        }
    }

    /// A single element that the host has travels in the kernel's parameters, which spares a copy.
    fn place_input<'a>(
        &mut self,
        ledger: &mut Ledger,
        view: &View<'a>,
        takes_numbers: bool,
    ) -> Result<Placed<'a>> {
        let bytes = view.span().expect("operands have elements");
        let is_at_home = |place| matches!(place, Place::Host | Place::Both);
        if takes_numbers
            && bytes.len() == view.dtype().size()
            && ledger.stretches(bytes.clone()).all(|(_, status)| is_at_home(status.place))
        {
            let mut bits = [0; 8];
            // SAFETY: this is the view's one slot, and no element is wider than the bits.
            unsafe { bits.as_mut_ptr().copy_from_nonoverlapping(host(bytes.start), bytes.len()) };
            return Ok(Placed::Number(view.clone(), u64::from_le_bytes(bits)));
        } else if ledger.covers(&bytes) {
            return self.place(ledger, view, true);
        }
        let copy = self.temporary(bytes.len())?;
        self.mover.upload(bytes.clone(), copy)?;
        Ok(Placed::at(view, bytes.start, copy))
    }

    fn place<'a>(
        &mut self,
        ledger: &mut Ledger,
        view: &View<'a>,
        keeps_values: bool,
    ) -> Result<Placed<'a>> {
        let bytes = view.span().expect("operands have elements");
        let twin = ledger.locate(&bytes, &mut self.mover.pool)?;
        if keeps_values {
            ledger.send(&bytes, self.mover)?;
        }
        Ok(Placed::at(view, bytes.start, twin))
    }

    /// Device memory of unspecified contents, for this task alone.
    fn temporary(&mut self, bytes: usize) -> Result<Address> {
        let buffer = self.mover.pool.take(bytes)?;
        let address = buffer.address;
        self.temporaries.push(buffer);
        Ok(address)
    }

    fn launch<P>(
        &mut self,
        kernel: Kernel,
        grid: [usize; 2],
        threads: usize,
        params: &P,
    ) -> Result<()> {
        let grid = grid.map(|blocks| u32::try_from(blocks).expect("no GPU holds so many outputs"));
        self.mover.queue.launch(self.modules.function(kernel)?, grid, threads as u32, params)
    }

    /// Launches at least so many threads, in one row of blocks.
    fn launch_threads<P>(&mut self, kernel: Kernel, count: usize, params: &P) -> Result<()> {
        let threads = count.next_multiple_of(WARP).min(MOST_THREADS);
        self.launch(kernel, [count.div_ceil(threads), 1], threads, params)
    }
}

impl Drop for Launcher<'_> {
    fn drop(&mut self) {
        self.temporaries.drain(..).for_each(|buffer| self.mover.pool.give_back(buffer));
    }
}

/// Whether a kernel for these operands must compute in `double`.
fn has_doubles<'p, 'a: 'p>(operands: impl IntoIterator<Item = &'p Placed<'a>>) -> bool {
    operands.into_iter().any(|operand| operand.dtype() == DType::F64)
}
