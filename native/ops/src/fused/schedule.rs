//! Groups a program's steps into passes over a block.
//!
//! A step that calls a kernel is a pass of its own. Neighbouring steps of plain arithmetic make one
//! strand, in which each result goes on to the next step without being stored.

use super::program::{Action, Program};
use super::strand::{Link, Move};

pub(super) enum Pass {
    Single(usize),
    Strand(Vec<Link>),
}

/// The passes for all steps but arrays and numbers, whose blocks must be ready before the first.
pub(super) fn schedule(program: &Program) -> Vec<Pass> {
    let uses = uses(program);
    let mut passes = Vec::new();
    for (step, action) in program.steps.iter().enumerate() {
        if matches!(action, Action::Read(_) | Action::Number(_)) {
            continue;
        }
        let Some(([onto_x, onto_y], [x, y])) = arithmetic(action) else {
            passes.push(Pass::Single(step));
            continue;
        };
        if !matches!(passes.last(), Some(Pass::Strand(_))) {
            passes.push(Pass::Strand(Vec::new()));
        }
        let Some(Pass::Strand(links)) = passes.last_mut() else { unreachable!("one was added") };
        // So far the strand ends by storing the value that it holds.
        let held = links.last().map(|store| store.step).filter(|&held| held == x || held == y);
        match held {
            Some(held) if uses[held] == 1 => _ = links.pop(),
            Some(_) => {}
            None => links.push(Link { action: Move::Load, step: x }),
        }
        let (action, operand) = if held == Some(y) { (onto_y, x) } else { (onto_x, y) };
        links.extend([Link { action, step: operand }, Link { action: Move::Store, step }]);
    }
    passes
}

/// The moves that do a step while x is held and while y is, and those two operands. IEEE 754 fixes
/// the result of each, so a strand gives the bits of the formula's kernel.
fn arithmetic(action: &Action) -> Option<([Move; 2], [usize; 2])> {
    let Action::Formula(op, [x, y]) = *action else { return None };
    let moves = match op.formula.name {
        "add" => [Move::Add; 2],
        "subtract" => [Move::Subtract, Move::SubtractFrom],
        "multiply" => [Move::Multiply; 2],
        "divide" => [Move::Divide, Move::DivideInto],
        "neg" => [Move::Negate; 2],
        "abs" => [Move::Magnitude; 2],
        "square" => [Move::Square; 2],
        "sqrt" => [Move::Root; 2],
        _ => return None,
    };
    let [x, y] = if op.reversed { [y, x] } else { [x, y] };
    Some((moves, [x, if op.formula.is_binary { y } else { x }]))
}

/// How often each step's block is read.
fn uses(program: &Program) -> Vec<usize> {
    let mut uses = vec![0; program.steps.len()];
    let mut count = |steps: &[usize]| steps.iter().for_each(|&step| uses[step] += 1);
    count(&program.results);
    for action in &program.steps {
        match *action {
            Action::Formula(op, [x, y]) if x == y && !op.formula.is_binary => count(&[x]),
            _ => count(action.operands()),
        }
    }
    uses
}
