//! Runs a program over whole arrays, a block at a time.

use std::cell::Cell;

use nd4j_array::{DType, Error, Line, Lockstep, Overlap, Result, Run, Scratch, Sheet, View};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::map::Block;
use nd4j_kernels::rearrange::convert_sheet;
use nd4j_kernels::{Isa, threads};

use super::Expr;
use super::cache::{self, Traffic};
use super::offer::offer_or;
use super::program::{Action, Program};
use super::schedule::{Pass, schedule};
use super::strand::{self, Move};
use crate::blend::blend;
use crate::copied;
use crate::custom::arguments::mismatch;
use crate::stage::{BLOCK, Stage, tiles};

/// The arrays and outputs of a usual pass, and of the largest.
const FEW: usize = 4;
const MOST: usize = 16;

/// Computes several expressions in one pass, with their common parts once. The outputs have one
/// shape, and are apart from each other.
pub fn write_all(isa: Isa, outputs: &[(&Expr, &View)]) -> Result<()> {
    let targets: Vec<&View> = outputs.iter().map(|&(_, target)| target).collect();
    run(isa, &Program::new(outputs.iter().map(|&(expression, _)| expression)), &targets)
}

pub(super) fn run(isa: Isa, program: &Program, targets: &[&View]) -> Result<()> {
    let Some(&z) = targets.last() else { return Ok(()) };
    if let Some(other) = targets.iter().find(|target| !target.same_shape(z)) {
        return Err(mismatch(other, z));
    }
    let repeats = targets.iter().any(|target| target.repeats_slots());
    let copy_if_written = |array: &View| {
        let in_step = array.len() == z.len() && !repeats;
        let harms = |target: &&View| match array.overlap(target) {
            Overlap::Same => !in_step,
            other => other == Overlap::Partial,
        };
        targets.iter().any(harms).then(|| copied(isa, array, array.dtype())).transpose()
    };
    let copies = program.arrays.iter().map(copy_if_written).collect::<Result<Vec<_>>>()?;
    let shape = z.shape();
    let mut views = Vec::with_capacity(copies.len() + targets.len());
    for (array, copy) in program.arrays.iter().zip(&copies) {
        let array = copy.as_ref().map_or(array, Scratch::view);
        views.push(array.broadcast_to(&shape).ok_or_else(|| mismatch(array, z))?);
    }
    views.extend(targets.iter().map(|&target| target.clone()));

    let computed = program.computed_type(targets.iter().map(|target| target.dtype()));
    // Threads would race on an output that repeats slots.
    let machine = Machine::new(isa, program, computed)?;
    offer_or(program, computed, &views, || machine.run(&views, !repeats))
}

/// A program that is ready to run.
pub(super) struct Machine<'p, 'a> {
    isa: Isa,
    program: &'p Program<'a>,
    passes: Vec<Pass>,
    registers: Vec<usize>,
    /// For each step that is a number, its bytes in the computed type.
    numbers: Vec<u64>,
    computed: DType,
    reading: Traffic,
}

/// What one task works with.
struct Bench<'t> {
    /// The room for one block of any type: for each array, and then for each register. It is
    /// borrowed once, since a register is given out again while an older block in it is still read.
    stages: Vec<Line<'t>>,
    /// A copy of the machine's, since a line's slots must be writable.
    numbers: Line<'t>,
    /// Each step's values for the tile at hand. Those that stay inside a strand have none.
    blocks: Vec<Line<'t>>,
    /// For a strand that writes straight to the output.
    writing: Traffic,
}

impl<'p, 'a> Machine<'p, 'a> {
    pub fn new(isa: Isa, program: &'p Program<'a>, computed: DType) -> Result<Self> {
        let (count, most) = (program.arrays.len(), MOST - program.results.len().min(MOST));
        if count > most {
            return Err(Error::argument(format_args!("{count} arrays are more than {most}")));
        }
        let number = |action: &Action| match *action {
            // Either half then holds it, whatever the byte order.
            Action::Number(value) if computed == DType::F32 => {
                u64::from((value as f32).to_bits()) * (1 << 32 | 1)
            }
            Action::Number(value) => value.to_bits(),
            _ => 0,
        };
        Ok(Self {
            isa,
            program,
            passes: schedule(program),
            registers: program.registers(),
            numbers: program.steps.iter().map(number).collect(),
            computed,
            reading: Traffic::reading(
                program.arrays.iter().map(bytes).fold(0, usize::saturating_add),
            ),
        })
    }

    /// The bytes that memory would deliver in the time that so many elements take.
    pub fn cost(&self, elements: usize) -> usize {
        elements.saturating_mul(self.program.steps.len() * self.computed.size())
    }

    /// `views` stand for the program's arrays and then its outputs. They have one shape, and each
    /// output is apart from each array or the same. Without helpers, outputs may repeat slots.
    pub fn run(&self, views: &[View], with_helpers: bool) {
        let (z, others) = views.split_last().expect("there is an output");
        let is_read = || others.iter().any(|view| view.address() == z.address());
        let skips_cache = with_helpers && Traffic::outgrows_cache(bytes(z)) && !is_read();
        let writing = if skips_cache { Traffic::PastCache } else { self.reading };
        let cost = if with_helpers { self.cost(z.len()) } else { 0 };
        match views.len() {
            ..=FEW => self.walk::<FEW>(views, cost, writing),
            _ => self.walk::<MOST>(views, cost, writing),
        }
    }

    fn walk<const N: usize>(&self, views: &[View], cost: usize, writing: Traffic) {
        let lockstep = Lockstep::<N>::new(std::array::from_fn(|k| &views[k.min(views.len() - 1)]));
        let register_count = self.registers.iter().max().map_or(0, |last| last + 1);
        threads::for_each(lockstep.tasks(), cost, &|task| {
            let mut room = Stage::several(self.program.arrays.len() + register_count);
            // SAFETY: a pass writes the whole of each block that is cut from these.
            let stages =
                room.iter_mut().map(|stage| unsafe { stage.blank(DType::U64, [1, BLOCK]) }.row(0));
            let mut numbers = self.numbers.clone();
            let numbers = Line::from(Run::of(&mut numbers));
            let blocks = vec![numbers.slice(0, 0); numbers.len()];
            let mut bench = Bench { stages: stages.collect(), numbers, blocks, writing };
            let _fence = (writing == Traffic::PastCache).then(|| Fence);
            lockstep.for_each_sheet(task, |mut sheets| {
                if sheets[N - 1].is_column_major() {
                    sheets = sheets.map(Sheet::transposed);
                }
                let (whole, sheets) = (sheets[N - 1].shape(), &sheets[..views.len()]);
                if self.needs_no_stage(sheets) {
                    return self.run_tile(sheets, [0, 0], whole, &mut bench);
                }
                for (corner, shape) in tiles(whole, sheets.iter().any(|sheet| crosses(*sheet))) {
                    self.run_tile(sheets, corner, shape, &mut bench);
                }
            });
        });
    }

    /// Whether one strand takes the arrays, as they lie, straight to the output.
    fn needs_no_stage(&self, sheets: &[Sheet]) -> bool {
        let [Pass::Strand(links)] = &self.passes[..] else { return false };
        let (arrays, targets) = sheets.split_at(self.program.arrays.len());
        let suits = |line: Line| Stage::suits(line, self.computed);
        let mut stores = links.iter().filter(|link| link.action == Move::Store);
        stores
            .next()
            .is_some_and(|first| self.direct(first.step, targets[0], self.computed).is_some())
            && arrays.iter().all(|sheet| sheet.as_line().is_some_and(suits))
    }

    /// The output as a step's block, if it can be that and nothing is left to do after the step.
    fn direct<'t>(&self, step: usize, target: Sheet<'t>, dtype: DType) -> Option<Line<'t>> {
        let is_last = step == self.program.steps.len() - 1 && self.program.results == [step];
        target.as_line().filter(|z| is_last && z.stride() == 1 && z.dtype() == dtype)
    }

    fn run_tile<'t>(
        &self,
        sheets: &[Sheet<'t>],
        corner: [usize; 2],
        shape @ [rows, columns]: [usize; 2],
        Bench { stages, numbers, blocks, writing }: &mut Bench<'t>,
    ) {
        let Self { isa, program, computed, .. } = *self;
        let (arrays, targets) = sheets.split_at(program.arrays.len());
        let staged = |stage: usize, dtype: DType| retyped(stages[stage], dtype, rows * columns);
        for (step, action) in program.steps.iter().enumerate() {
            blocks[step] = match *action {
                Action::Read(k) => {
                    let tile = arrays[k].block(corner, shape);
                    let as_it_lies = tile.as_line().filter(|&line| Stage::suits(line, computed));
                    as_it_lies.unwrap_or_else(|| {
                        let block = staged(k, computed);
                        convert_sheet(isa, tile, Sheet::folding(block, rows, columns));
                        block
                    })
                }
                Action::Number(_) => {
                    retyped(numbers.slice(step, 1), computed, 1).repeat_first(rows * columns)
                }
                _ => continue,
            };
        }

        let first_target = targets[0].block(corner, shape);
        let written = Cell::new(false);
        let blank = |step: usize, dtype: DType| {
            let direct = self.direct(step, first_target, dtype);
            written.set(direct.is_some());
            direct.unwrap_or_else(|| staged(arrays.len() + self.registers[step], dtype))
        };
        for pass in &self.passes {
            match *pass {
                Pass::Single(step) => {
                    let dtype = if program.is_comparison(step) { DType::Bool } else { computed };
                    blocks[step] = blank(step, dtype);
                    self.run_step(step, blocks);
                }
                Pass::Strand(ref links) => {
                    for store in links.iter().filter(|link| link.action == Move::Store) {
                        blocks[store.step] = blank(store.step, computed);
                    }
                    let traffic = if written.get() { *writing } else { self.reading };
                    // SAFETY: only the output skips the cache. No slot of it is used twice, and the
                    // task ends with a fence.
                    unsafe { strand::run(isa, links, blocks, traffic) };
                }
            }
        }
        for (&result, target) in program.results.iter().zip(targets).filter(|_| !written.get()) {
            let values = Sheet::folding(blocks[result], rows, columns);
            convert_sheet(isa, values, target.block(corner, shape));
        }
    }

    fn run_step(&self, step: usize, blocks: &[Line]) {
        let (isa, z) = (self.isa, blocks[step]);
        match self.program.steps[step] {
            Action::Formula(op, [x, y]) => {
                let [x, y] = if op.reversed { [y, x] } else { [x, y] }.map(|k| blocks[k]);
                let kernel = op.formula.kernel(self.computed).expect("all formulas take floats");
                kernel(isa, &Block { x, y, z, constants: op.constants });
            }
            Action::Select(operands) => blend(isa, operands.map(|k| blocks[k]), z),
            Action::Convert(operand) => convert_line(isa, blocks[operand], z),
            Action::Read(_) | Action::Number(_) => unreachable!("no pass is needed for these"),
        }
    }
}

fn bytes(view: &View) -> usize {
    view.len().saturating_mul(view.dtype().size())
}

/// Whether a sheet's neighbours in memory lie in different rows.
fn crosses(sheet: Sheet) -> bool {
    sheet.is_column_major() && sheet.strides()[0] != 0
}

/// The start of some contiguous room, as `len` elements of another type.
fn retyped(room: Line, dtype: DType, len: usize) -> Line {
    assert!(room.stride() == 1 && len.strict_mul(dtype.size()) <= room.len() * room.dtype().size());
    // SAFETY: these bytes are the room's own.
    unsafe { Line::from_raw(room.address(), dtype, len, 1) }
}

/// Ends a task that wrote past the cache, even if it panics.
struct Fence;

impl Drop for Fence {
    fn drop(&mut self) {
        cache::fence();
    }
}
