//! Level 1 while arrays may be on a device: each routine in terms of the engine's primitives.
//!
//! These are for the host alone, and give `None`: outputs that repeat slots, which must be written in
//! order; only some of the elements of a view that has no single stride; and no elements.

use nd4j_array::{DType, Overlap, Result, Scratch, View};
use nd4j_kernels::level1::Modified;
use nd4j_ops::custom::read_number;
use nd4j_ops::elementwise::{self, Pairing, apply, apply_with_number};
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::offload::{self, Combination, Work};
use nd4j_ops::reduce::{AxisSet, Op, Reducer};
use nd4j_ops::{Number, assign, copied, formula};

use super::extra::Extra;
use super::routine::Routine;
use crate::runtime::isa;

/// The result, or `None` if nothing was done. The views have one length and one floating type.
pub fn run(
    routine: Routine,
    [x, y]: [&View; 2],
    [alpha, beta]: [f64; 2],
    extra: Option<Extra>,
) -> Result<Option<f64>> {
    use Routine::*;
    let [writes_x, writes_y] = routine.writes();
    if x.is_empty() || (writes_x && x.repeats_slots()) || (writes_y && y.repeats_slots()) {
        return Ok(None);
    }
    // The special cases are those of the scalars as the kernels get them.
    let rounded =
        |scalar: f64| if x.dtype() == DType::F64 { scalar } else { f64::from(scalar as f32) };
    let (a, b) = (rounded(alpha), rounded(beta));
    let combine = |combination| combine(combination, [x, y], writes_x);
    let done = match (routine, extra) {
        (Nrm2, _) => return total(Op::Norm2, x, x).map(Some),
        (Asum, _) => return total(Op::Norm1, x, x).map(Some),
        (Iamax, _) => return total(Op::ArgMaxMagnitude, x, x).map(Some),
        (Iamin, _) => return total(Op::ArgMinMagnitude, x, x).map(Some),
        (Dot, _) => return total(Op::Dot, x, y).map(Some),
        (Dsdot | Sdsdot, _) => return Ok(Some(alpha + total(Op::Dot, x, y)?)),
        (Scal, _) => scale(a, x),
        (Copy, _) => assign(isa(), x, y),
        (Axpy, _) if a == 0.0 => Ok(()),
        (Axpy, _) => {
            let axpy = elementwise::Op { constants: [a, 0.0], ..formula!("axpy").into() };
            apply(isa(), axpy, x, y, Pairing::RowMajor, y)
        }
        (Axpby, _) if a == 0.0 && b != 0.0 => scale(b, y),
        (Axpby, _) => return combine(Combination::Axpby(a, b)),
        (Swap, _) => return combine(Combination::Swap),
        (Rot, _) => return combine(Combination::Transform([a, -b, b, a])),
        (Rotm, Some(extra)) => match Modified(extra.read()).matrix() {
            Some(matrix) => return combine(Combination::Transform(matrix)),
            None => Ok(()),
        },
        (_, Some(extra)) => return complex(routine, [x, y], extra),
        (_, None) => return Ok(None),
    };
    done.map(|()| Some(0.0))
}

fn total(op: Op, x: &View, y: &View) -> Result<f64> {
    let (reducer, result) = (Reducer::new(isa(), op, AxisSet::ALL), Scratch::new(DType::F64, &[])?);
    if op.is_paired() {
        reducer.of_pair(x, y, result.view())
    } else {
        reducer.of(x, result.view())
    }?;
    Ok(read_number(result.view())?.cast())
}

fn scale(alpha: f64, x: &View) -> Result<()> {
    if alpha == 1.0 {
        return Ok(());
    }
    apply_with_number(isa(), formula!("multiply").into(), x, Number::Real(alpha), x)
}

/// Operands that overlap, or that no strides give one shape, go through copies.
fn combine(combination: Combination, [x, y]: [&View; 2], writes_x: bool) -> Result<Option<f64>> {
    let offer = |x: &View, y: &View| {
        offload::offer(Work::Combine(combination), &[x, y], &[x, y][usize::from(!writes_x)..])
    };
    if let Some(x) = x.reshaped(&y.shape()).filter(|x| x.overlap(y) == Overlap::None) {
        return Ok(offer(&x, y)?.then_some(0.0));
    }
    let (new_x, new_y) = (Scratch::new(x.dtype(), &y.shape())?, copied(isa(), y, y.dtype())?);
    assign(isa(), x, new_x.view())?;
    if !offer(new_x.view(), new_y.view())? {
        return Ok(None);
    } else if writes_x {
        assign(isa(), new_x.view(), x)?;
    }
    assign(isa(), new_y.view(), y).map(|()| Some(0.0))
}

/// The real parts and the imaginary ones, if strides can tell them apart.
fn parts<'a>(view: &View<'a>) -> Option<[View<'a>; 2]> {
    let pairs = view.reshaped(&[view.len() / 2, 2])?;
    Some([0, 1].map(|part| pairs.index(1, part)))
}

fn complex(routine: Routine, [x, y]: [&View; 2], mut extra: Extra) -> Result<Option<f64>> {
    use Routine::*;
    let (Some([x_re, x_im]), Some([y_re, y_im]), 4..) = (parts(x), parts(y), x.dtype().size())
    else {
        return Ok(None);
    };
    let [re, im, c]: [f64; 3] = extra.read();
    let [xr, xi, yr, yi] = [&x_re, &x_im, &y_re, &y_im].map(Expr::of);
    let (scaled_re, scaled_im) = (&xr * re - &xi * im, &xi * re + &xr * im);
    match routine {
        Dotu | Dotc => {
            let sign = if routine == Dotc { -1.0 } else { 1.0 };
            extra.write(&[
                total(Op::Dot, &x_re, &y_re)? - sign * total(Op::Dot, &x_im, &y_im)?,
                total(Op::Dot, &x_re, &y_im)? + sign * total(Op::Dot, &x_im, &y_re)?,
            ]);
        }
        ComplexIamax | ComplexIamin => {
            let [find, value] =
                if routine == ComplexIamax { [Op::ArgMax, Op::Max] } else { [Op::ArgMin, Op::Min] };
            let sizes =
                |scale: f64| (xr.abs() * scale + xi.abs() * scale).evaluated(isa(), x.dtype());
            // The winning sum may merely have overflowed, which it cannot at half scale.
            let whole = sizes(1.0)?;
            let overflows = total(value, whole.view(), whole.view())?.is_infinite();
            let sizes = if overflows { sizes(0.5)? } else { whole };
            return total(find, sizes.view(), sizes.view()).map(Some);
        }
        ComplexScal if [re, im] == [1.0, 0.0] => {}
        ComplexScal => write_all(isa(), &[(&scaled_re, &x_re), (&scaled_im, &x_im)])?,
        ComplexAxpy if [re, im] == [0.0; 2] => {}
        ComplexAxpy => write_all(isa(), &[(&(scaled_re + yr), &y_re), (&(scaled_im + yi), &y_im)])?,
        ComplexRot if x.overlap(y) == Overlap::None => write_all(
            isa(),
            &[
                (&(&xr * c + &yr * re - &yi * im), &x_re),
                (&(&xi * c + &yi * re + &yr * im), &x_im),
                (&(&yr * c - &xr * re - &xi * im), &y_re),
                (&(&yi * c - &xi * re + &xr * im), &y_im),
            ],
        )?,
        _ => return Ok(None),
    }
    Ok(Some(0.0))
}
