//! Picks the type in which an op computes, and feeds its kernel.

use nd4j_array::{DType, Line, Sheet, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::map::{Block, Kernel};
use nd4j_kernels::rearrange::convert_sheet;

use super::Op;
use crate::Number;
use crate::offload::Work;
use crate::stage::{Stage, tiles};

/// A row this long repays a call of the kernel.
const LONG_ROW: usize = 32;

pub(super) struct Plan {
    pub isa: Isa,
    op: Op,
    kernel: Kernel,
    /// What the kernel reads.
    computed: DType,
}

impl Plan {
    #[inline(always)]
    pub fn new(isa: Isa, op: Op, x: DType, y: DType, z: DType) -> Self {
        let computed = match x {
            DType::F32 | DType::F64 if x == y && (x == z || op.formula.is_predicate) => x,
            _ => computed_type(&op, x, y, z),
        };
        Self::computing(isa, op, computed)
    }

    #[inline(always)]
    fn computing(isa: Isa, op: Op, computed: DType) -> Self {
        let kernel = op.formula.kernel(computed).expect("the type was chosen to have a kernel");
        Self { isa, op, kernel, computed }
    }

    /// The same op, computed in UINT64.
    pub fn unsigned(&self) -> Self {
        Self::computing(self.isa, self.op, DType::U64)
    }

    /// Whether the result would be wrong if an input has 2⁶³ or more, which INT64 takes as negative.
    #[inline(always)]
    pub fn may_misread(&self, inputs: [DType; 2]) -> bool {
        const ORDERED: [&str; 5] = ["maximum", "minimum", "amax_pairwise", "amin_pairwise", "pow"];
        let formula = self.op.formula;
        self.computed == DType::I64
            && inputs.contains(&DType::U64)
            && (formula.divides || ORDERED.contains(&formula.name))
    }

    /// The plan for a number as y, and that number, stored in `slot` as the kernel reads it.
    #[inline(always)]
    pub fn with_number(
        isa: Isa,
        op: Op,
        x: DType,
        mut value: Number,
        z: DType,
        slot: &mut u64,
    ) -> (Self, Line<'_>) {
        let plan = Self::new(isa, op, x, if x.is_floating() { x } else { type_of(value, x) }, z);
        if op.formula.is_predicate && matches!(x, DType::F16 | DType::Bf16) {
            // An array that was filled with a number equals that number.
            value = Number::Real(with_type!(x, T => value.cast::<T>().cast()));
        }
        // SAFETY: the slot is borrowed, and as wide as any element.
        let line = unsafe { Line::from_raw((&raw mut *slot).cast(), plan.computed, 1, 0) };
        with_type!(plan.computed, T => line.run::<T>().set(0, value.cast()));
        (plan, line)
    }

    pub fn work(&self) -> Work<'static> {
        Work::Formula(self.op, self.computed)
    }

    #[inline(always)]
    pub fn divides_integers(&self) -> bool {
        self.op.formula.divides && !self.computed.is_floating()
    }

    /// The operands in the formula's order.
    #[inline(always)]
    pub fn arranged<T>(&self, x: T, y: T) -> [T; 2] {
        if self.op.reversed { [y, x] } else { [x, y] }
    }

    #[inline(always)]
    fn result(&self) -> DType {
        if self.op.formula.is_predicate { DType::Bool } else { self.computed }
    }

    /// Computes one line, whose output is apart from each input or the same.
    #[inline(always)]
    pub fn run(&self, [x, y, z]: [Line; 3]) {
        if self.reads(x) && self.reads(y) && self.writes(z) {
            self.call([x, y, z]);
        } else if !z.is_empty() {
            let sheet = |line| Sheet::folding(line, 1, z.len());
            self.run_sheets([sheet(x), sheet(y), sheet(z)]);
        }
    }

    #[inline(always)]
    fn call(&self, [x, y, z]: [Line; 3]) {
        let [x, y] = self.arranged(x, y);
        (self.kernel)(self.isa, &Block { x, y, z, constants: self.op.constants });
    }

    #[inline(always)]
    fn reads(&self, input: Line) -> bool {
        Stage::suits(input, self.computed)
    }

    #[inline(always)]
    fn writes(&self, z: Line) -> bool {
        z.dtype() == self.result() && z.stride() == 1
    }

    /// The same for a sheet.
    #[inline(never)]
    pub fn run_sheets(&self, [mut x, mut y, mut z]: [Sheet; 3]) {
        if z.is_column_major() {
            (x, y, z) = (x.transposed(), y.transposed(), z.transposed());
        }
        let [rows, columns] = z.shape();
        let by_rows = columns >= LONG_ROW || rows == 1;
        // Short rows are joined, so each operand must then be one line as a whole.
        let usable = |sheet: Sheet, test: fn(&Self, Line) -> bool| match by_rows {
            true => test(self, sheet.row(0)),
            false => sheet.as_line().is_some_and(|line| test(self, line)),
        };
        let direct = [usable(x, Self::reads), usable(y, Self::reads), usable(z, Self::writes)];
        if direct == [true; 3] {
            self.call_on(x, y, z);
        } else {
            self.run_staged([x, y, z], direct);
        }
    }

    #[inline(always)]
    fn call_on(&self, x: Sheet, y: Sheet, z: Sheet) {
        match (x.as_line(), y.as_line(), z.as_line()) {
            (Some(x), Some(y), Some(z)) => self.call([x, y, z]),
            _ => (0..z.shape()[0]).for_each(|row| self.call([x.row(row), y.row(row), z.row(row)])),
        }
    }

    #[inline(never)]
    fn run_staged(&self, [x, y, z]: [Sheet; 3], direct: [bool; 3]) {
        let (mut for_x, mut for_y, mut for_z) = (Stage::new(), Stage::new(), Stage::new());
        let crosses = x.is_column_major() || y.is_column_major();
        for (corner, shape) in tiles(z.shape(), crosses) {
            let (x, y, target) =
                (x.block(corner, shape), y.block(corner, shape), z.block(corner, shape));
            let x = if direct[0] { x } else { for_x.read_sheet(self.isa, x, self.computed) };
            let y = match self.op.formula.is_binary {
                true if direct[1] => y,
                true => for_y.read_sheet(self.isa, y, self.computed),
                false => x,
            };
            // SAFETY: the kernel writes all of it, and reads none.
            let z = if direct[2] { target } else { unsafe { for_z.blank(self.result(), shape) } };
            self.call_on(x, y, z);
            if !direct[2] {
                convert_sheet(self.isa, z, target);
            }
        }
    }
}

/// The narrowest type with a kernel that loses nothing of the inputs or of the output.
fn computed_type(op: &Op, x: DType, y: DType, z: DType) -> DType {
    let types = [x, y, if op.formula.is_predicate { x } else { z }];
    let types = types.map(|dtype| if dtype == DType::Bool { DType::U8 } else { dtype });
    let any = |test: fn(DType) -> bool| types.into_iter().any(test);
    if any(DType::is_floating) || !op.formula.takes_integers() || op.constants != [0.0; 2] {
        let is_wide = |dtype: DType| dtype.size() >= 4 && dtype != DType::F32;
        return if any(is_wide) || !any(DType::is_floating) { DType::F64 } else { DType::F32 };
    }
    match types {
        [a, b, c] if a == b && b == c => a,
        _ if !any(|dtype| !dtype.is_unsigned()) => DType::U64,
        // No integer type orders both a UINT64 and a negative number.
        _ if op.formula.is_predicate && any(|dtype| dtype == DType::U64) => DType::F64,
        _ => DType::I64,
    }
}

/// The type that a number has beside integers of `dtype`.
fn type_of(value: Number, dtype: DType) -> DType {
    let (whole, real): (i64, f64) = (value.cast(), value.cast());
    if whole as f64 != real || matches!(value, Number::Real(_)) && whole == i64::MAX {
        return DType::F64;
    }
    let fits = with_type!(dtype, T => whole.cast::<T>().cast::<i64>() == whole);
    if fits && (whole >= 0 || !dtype.is_unsigned()) { dtype } else { DType::I64 }
}
