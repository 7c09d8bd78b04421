//! Formulas, fused chains, conditions and the Level 1 routines that change two vectors.

use nd4j_array::DType::{self, *};
use nd4j_array::View;
use nd4j_ops::elementwise::{Op, Pairing, Test, Tested, apply, apply_with_number, mark, select};
use nd4j_ops::fused::{Expr, write_all};
use nd4j_ops::offload::{Combination, Work, offer};
use nd4j_ops::{Number, formula};

use crate::arrays::Layout::*;
use crate::arrays::{Array, FLOATS, LAYOUTS, drawn, precision, working_epsilon};
use crate::device::{beside_cpu, isa, on_device};

/// More than one block of every kernel, and no whole number of vector loads.
const SHAPE: [usize; 3] = [3, 41, 37];
const LEN: usize = 3 * 41 * 37;

/// IEEE 754 leaves these one answer.
const EXACT: &str = "second add subtract multiply divide square abs neg sqrt Reciprocal floor ceil
    round rint fmod remainder floordiv truncatediv floormod squaredsubtract oneminus sign clip";
/// These are sums that pass through zero, where only the absolute error is small.
const CANCELLING: &str = "_swishderivative _geluderivative _precise_geluderivative _mishderivative
    hard_sigmoid";

fn edges(dtype: DType) -> Vec<f64> {
    let [epsilon, least] = precision(dtype);
    let most = 0.75 * if dtype == F64 { f64::MAX } else { f32::MAX.into() };
    let sizes = [0.0, least * epsilon, least, 1e-20, 1e-5, 0.1, 0.5, 0.75, 1.0, 1.0 + epsilon, 1.5];
    let larger = [2.0, 2.5, 3.0, 7.3, 20.0, 87.0, 700.0, 1e5, 1e20, most, f64::INFINITY];
    sizes.into_iter().chain(larger).flat_map(|size| [size, -size]).chain([f64::NAN]).collect()
}

#[test]
fn every_formula_has_a_row_of_its_own() {
    let rows = include_str!("../../kernels/formulas.inc").lines();
    let mut rows = Vec::from_iter(rows.filter_map(|row| row.split('"').nth(1)));
    let mut names = Vec::from_iter(nd4j_formulas::all().map(|formula| formula.name));
    rows.sort_unstable();
    names.sort_unstable();
    assert_eq!(rows, names);
}

#[test]
fn every_formula_agrees_with_the_cpu() {
    for (dtype, layout) in [(F32, Dense), (F32, Reversed), (F64, Dense), (F64, Strided)] {
        let (edges, [epsilon, least]) = (edges(dtype), precision(dtype));
        let ordinary = |seed| drawn(300, seed, |random| 12.0 * random.f64() - 6.0);
        let xs = edges.iter().flat_map(|&x| vec![x; edges.len()]).chain(ordinary(1));
        let ys = edges.repeat(edges.len()).into_iter().chain(ordinary(2));
        let [x, y] = [Vec::from_iter(xs), ys.collect()]
            .map(|values| Array::of(dtype, &[values.len()], layout, &values));
        for formula in nd4j_formulas::all() {
            let op = Op { constants: [0.5, 2.0], ..formula.into() };
            let z = Array::blank(if formula.is_predicate { Bool } else { dtype }, &x.shape, layout);
            let y = if formula.is_binary { &y } else { &x };
            let work = |z: &View| apply(isa(), op, &x.view(), &y.view(), Pairing::Broadcast, z);
            let expected = beside_cpu(&[&x, y], &z, work).values();
            let case = (formula.name, dtype, layout);
            let is_in = |names: &str| names.split_whitespace().any(|name| name == formula.name);
            if formula.is_predicate || is_in(EXACT) {
                z.assert_is(&expected, case);
            } else {
                // CUDA's functions are within 5 units in the last place, and formulas have several.
                // A subnormal value on the way has few digits, and may then be multiplied.
                let floor = if is_in(CANCELLING) { 1.0 } else { least / epsilon };
                z.assert_near(&expected, |k| 16.0 * epsilon * expected[k].abs().max(floor), case);
            }
        }
    }
}

#[test]
fn whole_squares_are_exact() {
    for dtype in [F32, F64] {
        let bases = Vec::from_iter((-2000..2000).map(f64::from));
        let x = Array::of(dtype, &[bases.len()], Dense, &bases);
        let (pow, two) = (formula!("pow").into(), Number::Integer(2));
        on_device(|| apply_with_number(isa(), pow, &x.view(), two, &x.view()));
        x.assert_is(&Vec::from_iter(bases.iter().map(|base| base * base)), dtype);
    }
}

#[test]
fn formulas_take_any_layouts_and_round_once() {
    let subtract = Op { reversed: true, ..formula!("subtract").into() };
    for dtype in FLOATS {
        let mixed = (0..LAYOUTS.len()).map(|k| [k, k + 1, k + 3].map(|k| LAYOUTS[k % 5]));
        for layouts in mixed.chain([[Dense; 3], [ColumnMajor; 3]]) {
            let [x, y] = [0, 1].map(|k| Array::random(dtype, &SHAPE, layouts[k], k as u64));
            let z = Array::blank(dtype, &SHAPE, layouts[2]);
            on_device(|| {
                apply(isa(), subtract, &x.view(), &y.view(), Pairing::Broadcast, &z.view())
            });
            let exact = Vec::from_iter(x.values().iter().zip(y.values()).map(|(x, y)| y - x));
            z.assert_is(&Array::of(dtype, &SHAPE, Dense, &exact).values(), (dtype, layouts));
        }
    }
}

#[test]
fn every_short_length_is_covered_in_place() {
    for (dtype, reversed) in FLOATS.into_iter().flat_map(|dtype| [(dtype, false), (dtype, true)]) {
        for len in 1..=33 {
            let values = Vec::from_iter((0..len).map(f64::from));
            let x = Array::of(dtype, &[values.len()], Dense, &values);
            let op = Op { reversed, ..formula!("subtract").into() };
            on_device(|| apply_with_number(isa(), op, &x.view(), Number::Real(0.5), &x.view()));
            let expected = values.iter().map(|x| if reversed { 0.5 - x } else { x - 0.5 });
            x.assert_is(&Vec::from_iter(expected), (dtype, len));
        }
    }
}

#[test]
fn a_chain_broadcasts_converts_and_writes_two_outputs() {
    for dtype in FLOATS {
        let x = Array::random(dtype, &SHAPE, Strided, 1);
        let row = Array::of(I16, &[37], Reversed, &drawn(37, 2, |random| random.i8(-2..3).into()));
        let [chosen, sizes] =
            [ColumnMajor, Shifted].map(|order| Array::blank(dtype, &SHAPE, order));
        let (x_view, row_view) = (x.view(), row.view());
        let (a, b) = (Expr::of(&x_view), Expr::of(&row_view));
        let (choice, size) = (a.ge(&b).select(&a * &b, 0.25), (&a - &b).abs());
        on_device(|| write_all(isa(), &[(&choice, &chosen.view()), (&size, &sizes.view())]));

        let pairs = x.values().into_iter().zip(row.values().repeat(LEN / 37));
        let expected = pairs.map(|(a, b)| (if a >= b { a * b } else { 0.25 }, (a - b).abs()));
        let (choices, gaps): (Vec<_>, Vec<_>) = expected.unzip();
        chosen.assert_near(&choices, |_| 0.0, dtype);
        sizes.assert_near(&gaps, |_| 0.0, dtype);
    }
}

#[test]
fn conditions_mark_and_select_as_on_the_cpu() {
    let values = edges(F32).repeat(7);
    let shape = [values.len()];
    let x = Array::of(F32, &shape, Strided, &values);
    let y = Array::random(F16, &shape, Reversed, 1);
    for mode in 0..16 {
        let test = Test { mode, value: 0.75, tolerance: 0.3 };
        let flags = Array::blank(Bool, &shape, Reversed);
        let expected = beside_cpu(&[&x], &flags, |z| mark(isa(), test, &x.view(), None, z));
        flags.assert_is(&expected.values(), mode);
        for tested in [Tested::X, Tested::Y] {
            let z = Array::blank(F32, &shape, Shifted);
            let work = |z: &View| select(isa(), test, tested, &x.view(), &y.view(), z);
            z.assert_is(&beside_cpu(&[&x, &y], &z, work).values(), mode);
        }
    }
}

#[test]
fn combinations_multiply_by_their_matrices() {
    let matrix = [0.5, -1.5, 0.25, 3.0];
    let combinations = [
        (Combination::Swap, [0.0, 1.0, 1.0, 0.0], 0),
        (Combination::Axpby(-0.75, 1.25), [1.0, -0.75, 0.0, 1.25], 1),
        (Combination::Transform(matrix), matrix, 0),
    ];
    for (dtype, layout) in FLOATS.into_iter().zip([Strided, Dense, Reversed, ColumnMajor]) {
        for (combination, h, first_written) in combinations {
            let arrays = [(layout, 1), (Shifted, 2)]
                .map(|(layout, seed)| Array::random(dtype, &SHAPE, layout, seed));
            let [xs, ys] = arrays.each_ref().map(Array::values);
            let [x, y] = arrays.each_ref().map(Array::view);
            on_device(|| offer(Work::Combine(combination), &[&x, &y], &[&x, &y][first_written..]));
            for (row, array) in arrays.iter().enumerate() {
                let expected =
                    Vec::from_iter((0..LEN).map(|k| h[row] * xs[k] + h[2 + row] * ys[k]));
                array.assert_near(&expected, |_| 8.0 * working_epsilon(dtype), (dtype, h, row));
            }
        }
    }
}
