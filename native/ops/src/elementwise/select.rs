//! Ops that apply one of ND4J's conditions to each element.

use nd4j_array::{Bool, DType, Result, Run, View};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::convert_line;

use crate::align::{Pairing, for_each};
use crate::blend::blend;
use crate::condition::{Condition, Mode};
use crate::offload::Work;
use crate::stage::{BLOCK, Stage, blocks};

/// A condition as ND4J describes it.
#[derive(Clone, Copy)]
pub struct Test {
    /// The number of its `ConditionMode`.
    pub mode: i64,
    /// What elements are compared with.
    pub value: f64,
    /// How far apart equal values may be.
    pub tolerance: f64,
}

impl Test {
    fn on(self, dtype: DType) -> Result<Condition> {
        Condition::new(self.mode, self.value, self.tolerance, dtype)
    }
}

/// Which input a selection tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tested {
    /// The one that is kept where the test fails.
    X,
    /// The one that is taken where it passes.
    Y,
}

/// z = whether x passes. The elements of `values`, if given, stand in for the test's own value.
pub fn mark(isa: Isa, test: Test, x: &View, values: Option<&View>, z: &View) -> Result<()> {
    let condition = test.on(x.dtype())?;
    let mode = Mode::new(test.mode, test.tolerance)?;
    let work = || values.map_or(Work::Mark(condition), |_| Work::Other("condition on an array"));
    for_each(isa, work, [x, values.unwrap_or(x)], Pairing::RowMajor, z, &|sheets| {
        let (mut flags, mut for_x, mut for_y) = ([Bool(0); BLOCK], Stage::new(), Stage::new());
        for [x, y, z] in blocks(sheets) {
            let flags = &mut flags[..z.len()];
            if values.is_none() {
                condition.mark(isa, x, flags);
            } else if y.stride() == 0 {
                let value = for_y.copy(isa, y.slice(0, 1), DType::F64).run().get(0);
                mode.against(value).mark(isa, x, flags);
            } else {
                let x: Run<f64> = for_x.copy(isa, x, DType::F64).run();
                let y: Run<f64> = for_y.copy(isa, y, DType::F64).run();
                for (i, flag) in flags.iter_mut().enumerate() {
                    *flag = Bool(mode.against(y.get(i)).holds(x.get(i)).into());
                }
            }
            convert_line(isa, Run::of(flags).into(), z);
        }
    })
}

/// z = y where the tested input passes, and x elsewhere.
pub fn select(isa: Isa, test: Test, tested: Tested, x: &View, y: &View, z: &View) -> Result<()> {
    let condition = test.on(if tested == Tested::X { x.dtype() } else { y.dtype() })?;
    let work = || Work::Select(condition, tested as usize);
    for_each(isa, work, [x, y], Pairing::RowMajor, z, &|sheets| {
        let (mut flags, mut for_x, mut for_y) = ([Bool(0); BLOCK], Stage::new(), Stage::new());
        for [x, y, z] in blocks(sheets) {
            let flags = &mut flags[..z.len()];
            condition.mark(isa, if tested == Tested::X { x } else { y }, flags);
            let (kept, taken) = (for_x.copy(isa, x, z.dtype()), for_y.copy(isa, y, z.dtype()));
            blend(isa, [Run::of(flags).into(), taken, kept], kept);
            convert_line(isa, kept, z);
        }
    })
}
