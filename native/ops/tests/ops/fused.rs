//! Random expressions over random views, against the same arithmetic done element by element.

use fastrand::Rng;
use nd4j_array::{DType, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::reduce::{AxisSet, Op};

use crate::arrays::{Array, Value, random_shape, random_type, reals, tensors, vector};

/// An expression, and its value at each position.
type Known<'a> = (Expr<'a>, Vec<f64>);

fn operands(rng: &mut Rng, shape: &[usize]) -> Vec<Array> {
    let operand = |k| {
        let skipped = if k == 0 { 0 } else { rng.usize(..=shape.len()) };
        let len = |&len: &usize| if k > 0 && rng.u8(..4) == 0 { 1 } else { len };
        let own: Vec<_> = shape[skipped..].iter().map(len).collect();
        let dtype = if rng.bool() { DType::F32 } else { random_type(rng) };
        Array::random(rng, dtype, &own)
    };
    (0..6).map(operand).collect()
}

/// Every array takes part, so that `wide` is what they call for.
fn grow<'a>(rng: &mut Rng, views: &[View<'a>], shape: &[usize], wide: bool) -> Vec<Known<'a>> {
    let round = |x: f64| if wide { x } else { f64::from(x as f32) };
    let spread = |view: &View| reals(&view.broadcast_to(shape).unwrap());
    let mut known: Vec<Known> = views.iter().map(|view| (view.into(), spread(view))).collect();
    known.push((Expr::of(0.25), vec![0.25; shape.iter().product()]));
    for step in 0..views.len() + rng.usize(..6) {
        let (a, xs) = known.last().unwrap();
        let (b, ys) = &known[if step < views.len() { step } else { rng.usize(..known.len()) }];
        let (c, zs) = &known[rng.usize(..known.len())];
        let (expr, formula): (_, fn(f64, f64, f64) -> f64) = match rng.u8(..11) {
            0 => (a + b, |x, y, _| x + y),
            1 => (b - a, |x, y, _| y - x),
            2 => (-a * b, |x, y, _| -x * y),
            3 => (a.gt(b), |x, y, _| f64::from(x > y)),
            4 => (a.le(b).select(c, a), |x, y, z| if x <= y { z } else { x }),
            5 => (b.select(a, c), |x, y, z| if y != 0.0 { x } else { z }),
            6 => (b / a, |x, y, _| y / x),
            7 => (a - b, |x, y, _| x - y),
            8 if step >= views.len() => (a.square(), |x, _, _| x * x),
            9 if step >= views.len() => (b.sqrt(), |_, y, _| y.sqrt()),
            _ => (a.abs() / b, |x, y, _| x.abs() / y),
        };
        let value = |i: usize| round(formula(xs[i], ys[i], zs[i]));
        known.push((expr, (0..xs.len()).map(value).collect()));
    }
    known
}

fn is_wide(view: &View) -> bool {
    view.dtype().size() >= 4 && view.dtype() != DType::F32
}

fn assert_same(found: &[f64], expected: &[f64], trial: u64) {
    assert_eq!(found.len(), expected.len());
    for (i, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!(a == b || a.is_nan() && b.is_nan(), "trial {trial}, element {i}: {a} is not {b}");
    }
}

#[test]
fn a_chain_gives_what_its_formulas_give_one_by_one() {
    for (trial, isa) in (0..900).zip(Isa::available().into_iter().cycle()) {
        let rng = &mut Rng::with_seed(trial);
        let shape = random_shape(rng);
        let arrays = operands(rng, &shape);
        let views: Vec<_> = arrays[..rng.usize(1..=6)].iter().map(Array::view).collect();
        let wide = views.iter().any(is_wide);
        let dtype = if wide { DType::F64 } else { DType::F32 };
        let known = grow(rng, &views, &shape, wide);

        let (apart, second) = (Array::new(rng, dtype, &shape), Array::new(rng, dtype, &shape));
        let first = match rng.u8(..3) {
            _ if views[0].dtype() != dtype => apart.view(),
            0 if !shape.is_empty() => views[0].reversed(0),
            _ => views[0].clone(),
        };
        let (last, other) = (known.last().unwrap(), &known[rng.usize(..known.len())]);
        if rng.bool() {
            write_all(isa, &[(&last.0, &first), (&other.0, &second.view())]).unwrap();
            assert_same(&reals(&second.view()), &other.1, trial);
        } else {
            last.0.write(isa, &first).unwrap();
        }
        assert_same(&reals(&first), &last.1, trial);
    }
}

/// The longest results skip the cache, and begin anywhere in a cache line.
#[test]
fn long_chains_write_all_of_their_output_and_nothing_else() {
    let x: Vec<f32> = (0..(8 << 20) + 77).map(|i| (i % 1009) as f32).collect();
    let (mut input, mut output) = (x.clone(), vec![0.0f32; x.len() + 16]);
    for (k, isa) in Isa::available().into_iter().enumerate() {
        for (len, is_staged) in [(5000, false), (600_001, true), (x.len(), k % 2 == 1)] {
            let start = 1 + 5 * k;
            output[..len + 16].fill(-7.0);
            let source = Expr::of(vector(&mut input[..len]));
            let first = if is_staged { source.floor() } else { source.clone() };
            let chain = 1.0 - (first * 0.5 + &source) / 3.0;
            chain.write(isa, &vector(&mut output[start..start + len])).unwrap();

            let (before, rest) = output[..len + 16].split_at(start);
            let (found, after) = rest.split_at(len);
            assert!(before.iter().chain(after).all(|&z| z == -7.0));
            assert!(found.iter().zip(&x).all(|(&z, &x)| z == 1.0 - (x * 0.5 + x) / 3.0));
        }
    }
}

#[test]
fn a_sum_covers_the_axes_along_which_its_target_broadcasts() {
    for trial in 0..300 {
        let rng = &mut Rng::with_seed(trial);
        let shape = random_shape(rng);
        let array = Array::random(rng, DType::I8, &shape);
        let (skipped, ones) = (rng.usize(..=shape.len()), rng.u64(..));
        let axes = AxisSet((ones | ((1 << skipped) - 1)) & ((1 << shape.len()) - 1));
        let len = |k: usize| if axes.contains(k) { 1 } else { shape[k] };
        let target = Array::new(rng, DType::F64, &Vec::from_iter((skipped..shape.len()).map(len)));
        let x = Expr::of(array.view());
        let (expr, power) = if rng.bool() { (x.square(), 2) } else { (x, 1) };

        let terms = tensors(&array.view(), axes);
        let sum = |terms: &Vec<_>| terms.iter().map(|x: &Value| x.real.powi(power)).sum();
        let expected: Vec<f64> = terms.iter().map(sum).collect();
        expr.sum_into(Isa::best(), &target.view()).unwrap();
        assert_same(&reals(&target.view()), &expected, trial);
        let reduced = expr.reduced(Isa::best(), Op::Sum, axes).unwrap();
        assert!(reduced.view().shape().into_iter().eq((0..shape.len()).map(len)));
        assert_same(&reals(reduced.view()), &expected, trial);
    }
}

#[test]
fn shapes_that_do_not_broadcast_are_refused_with_nothing_written() {
    let (three, mut target) = (Scratch::new(DType::F32, &[3]).unwrap(), [7.0f32; 4]);
    let error = (Expr::of(&three) + 1.0).write(Isa::best(), &vector(&mut target)).unwrap_err();
    assert_eq!(error.to_string(), "shapes [3] and [4] do not match");
    assert_eq!(target, [7.0; 4]);
}
