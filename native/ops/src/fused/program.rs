//! Compiles expressions into steps, each of which computes one block.

use std::rc::Rc;

use nd4j_array::{DType, Dims, Error, Result, View, broadcast_dims};

use super::expr::{Expr, Node};
use crate::elementwise::Op;
use crate::formula;

/// What a step does. Operands are the numbers of earlier steps.
#[derive(Clone, Copy)]
pub enum Action {
    /// Takes a block of one of the program's arrays.
    Read(usize),
    /// Repeats a number.
    Number(f64),
    /// Applies a formula.
    Formula(Op, [usize; 2]),
    /// Takes the second operand where the first is true, and else the third.
    Select([usize; 3]),
    /// Copies a block, in the type that the program computes in.
    Convert(usize),
}

impl Action {
    pub(super) fn operands(&self) -> &[usize] {
        match self {
            Self::Read(_) | Self::Number(_) => &[],
            Self::Formula(_, operands) => operands,
            Self::Select(operands) => operands,
            Self::Convert(operand) => std::slice::from_ref(operand),
        }
    }
}

#[derive(Default)]
pub(super) struct Program<'a> {
    /// Each distinct array, once.
    pub arrays: Vec<View<'a>>,
    pub steps: Vec<Action>,
    /// The step that gives each expression.
    pub results: Vec<usize>,
}

type Seen<'a> = Vec<(*const Node<'a>, usize)>;

impl<'a> Program<'a> {
    pub fn new<'e>(expressions: impl IntoIterator<Item = &'e Expr<'a>>) -> Self
    where
        'a: 'e,
    {
        let (mut program, mut seen) = (Self::default(), Seen::new());
        for expression in expressions {
            let step = program.compile(expression, &mut seen);
            program.deliver(step);
        }
        program
    }

    fn compile(&mut self, expression: &Expr<'a>, seen: &mut Seen<'a>) -> usize {
        let node = Rc::as_ptr(&expression.0);
        if let Some(&(_, step)) = seen.iter().find(|(other, _)| *other == node) {
            return step;
        }
        let step = match &*expression.0 {
            Node::Array(view) => self.read(view),
            Node::Number(value) => self.number(*value),
            Node::Formula(op, operands) => {
                let operands = operands.each_ref().map(|operand| self.compile(operand, seen));
                self.formula(*op, operands)
            }
            Node::Select(operands) => {
                let operands = operands.each_ref().map(|operand| self.compile(operand, seen));
                self.select(operands)
            }
        };
        seen.push((node, step));
        step
    }

    fn push(&mut self, action: Action) -> usize {
        self.steps.push(action);
        self.steps.len() - 1
    }

    /// Adds a step, unless one reads this array already. Like the next three, it returns the step.
    pub fn read(&mut self, view: &View<'a>) -> usize {
        let place = |view: &View| (view.address(), view.dtype());
        let is_it = |known: &View| place(known) == place(view) && known.axes() == view.axes();
        let reads_it = |step: &Action| matches!(*step, Action::Read(k) if is_it(&self.arrays[k]));
        self.steps.iter().position(reads_it).unwrap_or_else(|| {
            self.arrays.push(view.clone());
            self.push(Action::Read(self.arrays.len() - 1))
        })
    }

    pub fn number(&mut self, value: f64) -> usize {
        self.push(Action::Number(value))
    }

    pub fn formula(&mut self, op: Op, operands: [usize; 2]) -> usize {
        let operands = operands.map(|step| self.as_number(step));
        self.push(Action::Formula(op, operands))
    }

    pub fn select(&mut self, [mut test, yes, no]: [usize; 3]) -> usize {
        if !self.is_comparison(test) {
            let zero = self.number(0.0);
            test = self.formula(formula!("not_equals").into(), [test, zero]);
        }
        let [yes, no] = [yes, no].map(|step| self.as_number(step));
        self.push(Action::Select([test, yes, no]))
    }

    /// Makes a step the next result. That must be a block of its own, since writing another result
    /// may change an array.
    pub fn deliver(&mut self, step: usize) {
        let is_array = matches!(self.steps[step], Action::Read(_));
        let step = if is_array { self.push(Action::Convert(step)) } else { step };
        self.results.push(step);
    }

    pub fn is_comparison(&self, step: usize) -> bool {
        matches!(self.steps[step], Action::Formula(op, _) if op.formula.is_predicate)
    }

    fn as_number(&mut self, step: usize) -> usize {
        if self.is_comparison(step) { self.push(Action::Convert(step)) } else { step }
    }

    /// The one array that it only copies, if that is all that it does.
    pub fn plain_array(&self) -> Option<&View<'a>> {
        matches!(self.steps[..], [Action::Read(_), Action::Convert(_)]).then(|| &self.arrays[0])
    }

    /// The shape to which all the arrays broadcast, beside another.
    pub fn shape_beside(&self, shape: &[usize]) -> Result<Dims> {
        self.arrays.iter().try_fold(Dims::from_slice(shape), |so_far, array| {
            let own = array.shape();
            broadcast_dims(&so_far, &own).ok_or_else(|| {
                Error::argument(format_args!("shapes {so_far:?} and {own:?} do not broadcast"))
            })
        })
    }

    /// The type to compute in, for results of these types.
    pub fn computed_type(&self, results: impl IntoIterator<Item = DType>) -> DType {
        let mut types = self.arrays.iter().map(View::dtype).chain(results);
        let wide = types.any(|dtype| dtype.size() >= 4 && dtype != DType::F32);
        if wide { DType::F64 } else { DType::F32 }
    }

    /// The register of each step. No step shares one with an operand, or with a block that a later
    /// step reads.
    pub fn registers(&self) -> Vec<usize> {
        let mut last_use: Vec<usize> = (0..self.steps.len()).collect();
        for (step, action) in self.steps.iter().enumerate() {
            action.operands().iter().for_each(|&operand| last_use[operand] = step);
        }
        self.results.iter().for_each(|&result| last_use[result] = usize::MAX);

        let mut busy_until = Vec::new();
        let mut take = |(step, until): (usize, usize)| {
            let free = busy_until.iter().position(|&last| last < step).unwrap_or(busy_until.len());
            busy_until.resize(busy_until.len().max(free + 1), 0);
            busy_until[free] = until;
            free
        };
        last_use.into_iter().enumerate().map(&mut take).collect()
    }
}
