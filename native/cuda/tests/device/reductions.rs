//! Every reduction, in each way that a launch can be shaped.

use nd4j_array::DType::{self, *};
use nd4j_array::{Result, View};
use nd4j_ops::offload;
use nd4j_ops::reduce::{AxisSet, Op, Reducer};

use crate::arrays::Layout::{self, *};
use crate::arrays::{Array, drawn};
use crate::device::{isa, on_device};

/// So many terms are shared among blocks, whose states a second launch merges.
const LONG: usize = 16_411;

/// One reduction for each kernel.
const FOLDS: [Op; 9] = [
    Op::Dot,
    Op::Min,
    Op::ArgMax,
    Op::Norm2,
    Op::SampleVariance,
    Op::CosineSimilarity,
    Op::Jaccard,
    Op::Product,
    Op::LogSumExp,
];

#[derive(Clone, Copy, Debug)]
struct Case {
    shape: &'static [usize],
    axes: u64,
    layout: Layout,
}

const SHARED: [Case; 2] = [
    Case { shape: &[LONG], axes: 1, layout: Shifted },
    Case { shape: &[523, 37], axes: 1, layout: Reversed },
];
const SMALL: [Case; 4] = [
    Case { shape: &[11, 301], axes: 2, layout: Dense },
    Case { shape: &[5, 7, 9, 3], axes: 0b0101, layout: Strided },
    Case { shape: &[3, 19, 4], axes: 0b111, layout: ColumnMajor },
    Case { shape: &[300, 1], axes: 2, layout: Dense },
];

type Draw = fn(&mut fastrand::Rng) -> f64;

/// Sixty-fourths, which every type holds and which often tie. Their logarithms nearly cancel, so
/// that long products stay in range.
const POSITIVE: Draw = |random| f64::from(random.u8(48..=82)) / 64.0;
const SIGNED: Draw = |random| f64::from(random.i8(-16..=16)) / 8.0;
const SPECIAL: Draw = |random| {
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    special.get(random.usize(..300)).copied().unwrap_or_else(|| SIGNED(random))
};

fn reduce(op: Op, axes: u64, [x, y]: [&View; 2], z: &View) -> Result<()> {
    const GREATER: i64 = 3;
    let plain = Reducer::new(isa(), op, AxisSet(axes));
    let reducer = Reducer { condition: (GREATER, 1.25), tolerance: 0.1, ..plain };
    if op.is_paired() { reducer.of_pair(x, y, z) } else { reducer.of(x, z) }
}

/// The device sums in `double` whatever the type, so the CPU is given doubles.
fn check(ops: &[Op], case: Case, dtypes: &[DType], draw: Draw) {
    let Case { shape, axes, layout } = case;
    let kept = (0..shape.len()).filter(|k| axes >> k & 1 == 0);
    let outputs = [kept.map(|k| shape[k]).product()];
    let values = [1, 2].map(|seed| drawn(shape.iter().product(), seed, draw));
    let arrays = |dtype| values.each_ref().map(|values| Array::of(dtype, shape, layout, values));
    let (doubles, operands) = (arrays(F64), Vec::from_iter(dtypes.iter().copied().map(arrays)));
    for &op in ops {
        let result = Array::blank(F64, &outputs, Dense);
        let [x, y, z] = [&doubles[0], &doubles[1], &result].map(Array::view);
        offload::on_host("a test", &[&x, &y], &[&z], || reduce(op, axes, [&x, &y], &z)).unwrap();
        let expected = result.values();
        let floor = if op == Op::Product { 0.0 } else { 1.0 };
        for [x, y] in &operands {
            let z = Array::blank(F64, &outputs, Strided);
            on_device(|| reduce(op, axes, [&x.view(), &y.view()], &z.view()));
            z.assert_near(
                &expected,
                |k| 1e-11 * expected[k].abs().max(floor),
                (op, x.dtype(), case),
            );
        }
    }
}

#[test]
fn each_kernel_pools_its_lanes_and_blocks() {
    for case in [SHARED[0], SHARED[1], SMALL[0]] {
        check(&FOLDS, case, &[F32, F64], POSITIVE);
    }
}

#[test]
fn every_reduction_agrees_with_the_cpu() {
    let ops = Vec::from_iter(Op::all());
    for case in SHARED {
        check(&ops, case, &[F32, F64], POSITIVE);
    }
    for case in SMALL {
        check(&ops, case, &[F16, Bf16, F32, F64], SIGNED);
    }
}

#[test]
fn every_reduction_treats_nan_and_infinity_as_the_cpu_does() {
    for case in [SHARED[0], SMALL[0], SMALL[1], SMALL[3]] {
        check(&Vec::from_iter(Op::all()), case, &[F32, F64], SPECIAL);
    }
}

fn result_of(op: Op, x: &[f64], y: &[f64]) -> Array {
    let [x, y] = [x, y].map(|values| Array::of(F64, &[values.len()], Dense, values));
    let z = Array::blank(F64, &[], Dense);
    on_device(|| reduce(op, 1, [&x.view(), &y.view()], &z.view()));
    z
}

#[test]
fn every_norm_survives_terms_whose_squares_are_out_of_range() {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    for (len, scale) in [5, LONG].into_iter().flat_map(|len| [(len, 1e300), (len, 1e-300)]) {
        // Long stretches are negligible, so that states of different scales meet.
        let [x, y] = [1, 2].map(|seed| {
            let mut values = drawn(len, seed, POSITIVE);
            values.iter_mut().skip(1).step_by(2).for_each(|value| *value *= 1e-200);
            values
        });
        let mean = x.iter().sum::<f64>() / len as f64;
        let centred = Vec::from_iter(x.iter().map(|x| x - mean));
        let gaps = Vec::from_iter(x.iter().zip(&y).map(|(x, y)| x - y));
        let expectations = [
            (Op::Mean, mean * scale),
            (Op::Norm2, dot(&x, &x).sqrt() * scale),
            (Op::Deviation, (dot(&centred, &centred) / len as f64).sqrt() * scale),
            (Op::Euclidean, dot(&gaps, &gaps).sqrt() * scale),
            (Op::CosineSimilarity, dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()),
        ];
        let [x, y] = [x, y].map(|values| Vec::from_iter(values.iter().map(|value| value * scale)));
        for (op, expected) in expectations {
            result_of(op, &x, &y).assert_near(&[expected], |_| 1e-11 * expected, (op, len, scale));
        }
    }
}

#[test]
fn a_product_survives_partial_products_that_are_out_of_range() {
    let terms = [vec![1e300; 500], vec![3.0], vec![1e-300; 500]].concat();
    result_of(Op::Product, &terms, &terms).assert_near(&[3.0], |_| 1e-11, "the product");
}

#[test]
fn a_variance_survives_a_distant_mean() {
    let terms = Vec::from_iter((0..1001).map(|k| 1e15 + f64::from(k)));
    let expected = (1001.0 * 1001.0 - 1.0) / 12.0;
    result_of(Op::Variance, &terms, &terms).assert_near(&[expected], |_| 1e-7, "the variance");
}
