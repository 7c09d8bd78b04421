//! The host's side of `map.cuh`.

use std::collections::HashMap;
use std::sync::LazyLock;

use nd4j_array::{DType, Result, View, bf16, f16};
use nd4j_ops::elementwise::Op;
use nd4j_ops::formula;
use nd4j_ops::fused::Action;
use nd4j_ops::offload::Combination;

use super::operand::{Operand, Placed, is_dense, lie_alike};
use super::walk::memory_order;
use super::{ITEMS, Launcher, has_doubles};
use crate::modules::Kernel;
use crate::modules::Module::{MapDouble, MapSingle};
use crate::queue::Address;

const PACK_BYTES: usize = 16;
const PACKS: usize = 2;
const MOST_OPERANDS: usize = 8;
const MOST_STEPS: usize = 40;
const MOST_REGISTERS: usize = 16;

const READ: i32 = -1;
const NUMBER: i32 = -2;
const SELECT: i32 = -3;
const WRITE: i32 = -4;

#[repr(C)]
struct Dense {
    len: usize,
    inputs: [Address; 2],
    z: Address,
    number: f64,
    formula: i64,
    constants: [f64; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Step {
    action: i32,
    target: i32,
    sources: [i32; 4],
    constants: [f64; 2],
}

#[repr(C)]
struct Program {
    len: usize,
    step_count: usize,
    operands: [Operand; MOST_OPERANDS],
    steps: [Step; MOST_STEPS],
}

#[repr(C)]
struct Combine {
    len: usize,
    kind: i64,
    factors: [f64; 4],
    x: Operand,
    y: Operand,
}

/// The kernels know a formula by the line on which their table has it.
fn number_of(op: Op) -> Option<i32> {
    static LINES: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| {
        let rows = include_str!("../../kernels/formulas.inc").lines().zip(1..);
        rows.filter_map(|(row, line)| Some((row.split('"').nth(1)?, line))).collect()
    });
    LINES.get(op.formula.name).copied()
}

/// The type in which the device computes what the host would in `computed`, if it can. A `double`
/// compares integers of up to 32 bits exactly.
pub fn computed_type(op: Op, computed: DType) -> Option<DType> {
    let is_exact = op.formula.is_predicate && computed.size() <= 4;
    number_of(op).and(if computed.is_floating() {
        Some(computed)
    } else {
        is_exact.then_some(DType::F64)
    })
}

/// Whether a chain fits in the parameters of one launch.
pub fn fits(steps: &[Action], registers: &[usize], [inputs, outputs]: [&[&View]; 2]) -> bool {
    inputs.len() + outputs.len() <= MOST_OPERANDS
        && steps.len() + outputs.len() <= MOST_STEPS
        && registers.iter().all(|&register| register < MOST_REGISTERS)
        && steps
            .iter()
            .all(|step| !matches!(*step, Action::Formula(op, _) if number_of(op).is_none()))
}

fn dense_kernel(dtype: DType, computed: DType) -> Option<Kernel> {
    match (dtype, computed) {
        (DType::F16, DType::F32) => Some((MapSingle, "dense_f16")),
        (DType::Bf16, DType::F32) => Some((MapSingle, "dense_bf16")),
        (DType::F32, DType::F32) => Some((MapSingle, "dense_f32")),
        (DType::F64, DType::F64) => Some((MapDouble, "dense_f64")),
        _ => None,
    }
}

/// The parameters of a dense kernel, if the operands suit one.
fn dense(op: Op, [x, y, z]: [&Placed; 3]) -> Option<Dense> {
    let in_memory = |placed: &Placed| {
        let address = placed.elements().address;
        let suits = placed.dtype() == z.dtype() && lie_alike(placed.view(), z.view());
        (suits && address != 0 && address.is_multiple_of(PACK_BYTES as u64)).then_some(address)
    };
    let (inputs, number) = match (x, y) {
        _ if !op.formula.is_binary => ([in_memory(x)?, 0], 0.0),
        (_, &Placed::Number(_, bits)) => ([in_memory(x)?, 0], real(y.dtype(), bits)?),
        (&Placed::Number(_, bits), _) => ([0, in_memory(y)?], real(x.dtype(), bits)?),
        _ => ([in_memory(x)?, in_memory(y)?], 0.0),
    };
    let (len, z) = (z.len(), in_memory(z).filter(|_| is_dense(z.view()))?);
    Some(Dense { len, inputs, z, number, formula: number_of(op)?.into(), constants: op.constants })
}

fn real(dtype: DType, bits: u64) -> Option<f64> {
    match dtype {
        DType::F16 => Some(f16::from_bits(bits as u16).into()),
        DType::Bf16 => Some(bf16::from_bits(bits as u16).into()),
        DType::F32 => Some(f32::from_bits(bits as u32).into()),
        DType::F64 => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// `registers` has that of each step.
fn encoded(action: Action, target: usize, registers: &[usize]) -> Step {
    let step = |action, sources: [usize; 3], constants| {
        let [a, b, c] = sources.map(|source| source as i32);
        Step { action, target: target as i32, sources: [a, b, c, 0], constants }
    };
    let applied = |op: Op, [x, y]: [usize; 2]| {
        let sources = if op.reversed { [y, x, x] } else { [x, y, x] }.map(|k| registers[k]);
        step(number_of(op).expect("the chain fits"), sources, op.constants)
    };
    match action {
        Action::Read(array) => step(READ, [array; 3], [0.0; 2]),
        Action::Number(value) => step(NUMBER, [0; 3], [value; 2]),
        Action::Formula(op, operands) => applied(op, operands),
        Action::Select(operands) => step(SELECT, operands.map(|k| registers[k]), [0.0; 2]),
        Action::Convert(operand) => applied(formula!("second").into(), [operand; 2]),
    }
}

impl Launcher<'_> {
    pub(super) fn formula(
        &mut self,
        op: Op,
        computed: DType,
        [x, y, z]: [&Placed; 3],
    ) -> Result<()> {
        let computed = computed_type(op, computed).expect("the task has a kernel");
        let arranged = if op.reversed { [y, x, z] } else { [x, y, z] };
        if let Some((kernel, params)) = dense_kernel(z.dtype(), computed).zip(dense(op, arranged)) {
            let threads = (z.len() * z.dtype().size()).div_ceil(PACK_BYTES * PACKS);
            return self.launch_threads(kernel, threads, &params);
        }
        let (inputs, z) = ([x.clone(), y.clone()], std::slice::from_ref(z));
        if op.formula.is_binary {
            let steps = [Action::Read(0), Action::Read(1), Action::Formula(op, [0, 1])];
            self.chain((&steps, &[0, 1, 2], &[2]), computed, &inputs, z)
        } else {
            let steps = [Action::Read(0), Action::Formula(op, [0, 0])];
            self.chain((&steps, &[0, 1], &[1]), computed, &inputs[..1], z)
        }
    }

    pub(super) fn chain(
        &mut self,
        (actions, registers, results): (&[Action], &[usize], &[usize]),
        computed: DType,
        inputs: &[Placed],
        outputs: &[Placed],
    ) -> Result<()> {
        let computing =
            actions.iter().zip(registers).map(|(&action, &own)| encoded(action, own, registers));
        let writing = results.iter().zip(inputs.len()..).map(|(&result, operand)| Step {
            action: WRITE,
            ..encoded(Action::Read(operand), registers[result], registers)
        });
        let mut steps = [Step::default(); MOST_STEPS];
        steps.iter_mut().zip(computing.chain(writing)).for_each(|(slot, step)| *slot = step);

        let (len, order) = (outputs[0].len(), memory_order(outputs[0].view()));
        let operands =
            Operand::padded(inputs.iter().chain(outputs).map(|placed| placed.operand(&order)));
        let params = Program { len, step_count: actions.len() + results.len(), operands, steps };
        let kernel = match computed {
            DType::F64 => (MapDouble, "interpret_f64"),
            _ => (MapSingle, "interpret_f32"),
        };
        self.launch_threads(kernel, len.div_ceil(ITEMS), &params)
    }

    pub(super) fn combine(
        &mut self,
        combination: Combination,
        x: &Placed,
        y: &Placed,
    ) -> Result<()> {
        let (kind, factors) = match combination {
            Combination::Swap => (0, [0.0; 4]),
            Combination::Axpby(alpha, beta) => (1, [0.0, alpha, 0.0, beta]),
            Combination::Transform(matrix) => (2, matrix),
        };
        let (len, order) = (y.len(), memory_order(y.view()));
        let params = Combine { len, kind, factors, x: x.operand(&order), y: y.operand(&order) };
        let kernel =
            if has_doubles([y]) { (MapDouble, "combine_f64") } else { (MapSingle, "combine_f32") };
        self.launch_threads(kernel, len.div_ceil(ITEMS), &params)
    }
}
