//! Offers a program to a device before the host runs it.

use nd4j_array::{DType, Result, View};

use super::program::Program;
use crate::offload::{self, Work};

/// `views` stand for the program's arrays and then its outputs.
pub(super) fn offer_or(
    program: &Program,
    computed: DType,
    views: &[View],
    on_host: impl FnOnce(),
) -> Result<()> {
    let on_host = || {
        on_host();
        Ok(())
    };
    if !offload::is_active() {
        return on_host();
    }
    let (Program { steps, results, .. }, registers) = (program, &program.registers());
    let views = Vec::from_iter(views);
    let (arrays, outputs) = views.split_at(program.arrays.len());
    offload::run(Work::Chain { steps, registers, results, computed }, arrays, outputs, on_host)
}
