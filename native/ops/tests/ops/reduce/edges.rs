//! Values at the ends of the range, empty arrays, and refusals.

use nd4j_array::{DType, Scalar, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_ops::equal;
use nd4j_ops::reduce::{AxisSet, Op, Reducer};

use crate::arrays::{reals, vector};

/// The result on each instruction set, both along memory and across it, beside other outputs.
fn results<T: Scalar>(op: Op, x: &[T], y: &[T]) -> Vec<f64> {
    let mut results = Vec::new();
    for isa in Isa::available() {
        for axis in [0, 1] {
            let laid_out = |x: &[T]| match axis {
                0 => x.iter().flat_map(|&x| [T::default(), x]).collect(),
                _ => [vec![T::default(); x.len()], x.to_vec()].concat(),
            };
            let shape = if axis == 0 { [x.len(), 2] } else { [2, x.len()] };
            let (mut x, mut y, mut z) = (laid_out(x), laid_out(y), [0.0; 2]);
            let x = vector(&mut x).reshaped(&shape).unwrap();
            let reducer = Reducer::new(isa, op, AxisSet(1 << axis));
            match vector(&mut y).reshaped(&shape) {
                Some(y) => reducer.of_pair(&x, &y, &vector(&mut z)).unwrap(),
                None => reducer.of(&x, &vector(&mut z)).unwrap(),
            }
            results.push(z[1]);
        }
    }
    results
}

#[track_caller]
fn assert_gives<T: Scalar>(op: Op, x: &[T], y: &[T], expected: f64, tolerance: f64) {
    for found in results(op, x, y) {
        let near = (found - expected).abs() <= tolerance * expected.abs();
        assert!(near || found == expected, "{op:?} is {found:e}, not {expected:e}");
    }
}

#[test]
fn squares_neither_overflow_nor_underflow() {
    for unit in [2f64.powi(1000), 2f64.powi(-1000), f64::MIN_POSITIVE / 1024.0] {
        let (x, zeros) = ([3.0 * unit, -4.0 * unit], [0.0; 2]);
        assert_gives(Op::Norm2, &x, &[], 5.0 * unit, 0.0);
        assert_gives(Op::Euclidean, &zeros, &x, 5.0 * unit, 0.0);
        assert_gives(Op::Deviation, &x, &[], 3.5 * unit, 0.0);
        assert_gives(Op::CosineSimilarity, &x, &[1.0, 0.0], 0.6, 1e-15);
        assert_gives(Op::CosineSimilarity, &x, &x, 1.0, 1e-15);
    }
    for unit in [2f32.powi(120), 2f32.powi(-120)] {
        assert_gives(Op::Norm2, &[3.0 * unit, 4.0 * unit], &[], 5.0 * f64::from(unit), 0.0);
    }
    assert_gives(Op::Norm2, &[1.0, f64::NEG_INFINITY], &[], f64::INFINITY, 0.0);
}

#[test]
fn variance_is_right_far_from_zero_and_from_the_first_term() {
    assert_gives(Op::SampleVariance, &[1e15 + 1.0, 1e15 + 2.0, 1e15 + 3.0], &[], 1.0, 0.0);
    assert_gives(Op::Deviation, &[123_456.7f32; 999], &[], 0.0, 0.0);
    assert_gives(Op::Deviation, &[1e300 / 3.0; 999], &[], 0.0, 0.0);
    assert_gives(Op::SampleVariance, &[5.0], &[], 0.0, 0.0);
    let mut x = vec![0.1; 200_000];
    x[0] = 1e6 + 0.1;
    assert_gives(Op::SampleVariance, &x, &[], 1e12 / 200_000.0, 1e-13);
}

#[test]
fn a_product_survives_what_lies_between() {
    let (huge, tiny) = (2f64.powi(900), 2f64.powi(-900));
    assert_gives(Op::Product, &[huge, huge, huge, 3.0, tiny, tiny, tiny], &[], 3.0, 0.0);
    assert_gives(Op::Product, &[huge, huge, 0.0], &[], 0.0, 0.0);
    assert_gives(Op::Product, &[huge, -huge], &[], f64::NEG_INFINITY, 0.0);
    for power in [60, 127, 128, 129, 140] {
        let x = [[2f64.powi(-power); 19], [2f64.powi(power); 19]].concat();
        assert_gives(Op::Product, &[&[3.0], &x[..]].concat(), &[], 3.0, 0.0);
        assert_gives(Op::Product, &[&x[..], &[3.0]].concat(), &[], 3.0, 0.0);
    }

    // Down the columns of a wide matrix, of which one leaves the range.
    let column = [huge, huge, 3.0, tiny, tiny];
    let mut x: Vec<f64> =
        (0..5 * 40).map(|k| if k % 40 == 7 { column[k / 40] } else { 2.0 }).collect();
    let (x, mut z) = (vector(&mut x).reshaped(&[5, 40]).unwrap(), [0.0; 40]);
    Reducer::new(Isa::best(), Op::Product, AxisSet(1)).of(&x, &vector(&mut z)).unwrap();
    assert_eq!(z, std::array::from_fn(|k| if k == 7 { 3.0 } else { 32.0 }));
}

#[test]
fn log_sum_exp_takes_any_magnitude() {
    assert_gives(Op::LogSumExp, &[1000.0, 1000.0], &[], 1000.0 + 2f64.ln(), 1e-15);
    assert_gives(Op::LogSumExp, &[f64::NEG_INFINITY; 2], &[], f64::NEG_INFINITY, 0.0);
}

fn zeros(dtype: DType, shape: &[usize]) -> Scratch {
    Scratch::new(dtype, shape).unwrap()
}

#[test]
fn no_terms_give_the_identity_or_a_refusal() {
    let of_nothing = |op, dtype| {
        let (x, z) = (zeros(dtype, &[0, 3]), zeros(dtype, &[3]));
        Reducer::new(Isa::best(), op, AxisSet(1)).of(x.view(), z.view()).map(|()| reals(z.view()))
    };
    for dtype in [DType::F32, DType::I16] {
        for (op, identity) in [(Op::Product, 1.0), (Op::All, 1.0), (Op::FirstMatch, -1.0)] {
            assert_eq!(of_nothing(op, dtype).unwrap(), [identity; 3]);
        }
        assert!(of_nothing(Op::ArgMax, dtype).unwrap_err().to_string().contains("[0, 3] is empty"));
    }
    assert_eq!(of_nothing(Op::Min, DType::F16).unwrap(), [f64::INFINITY; 3]);
    assert!(of_nothing(Op::Min, DType::I64).is_err());
    for op in [Op::Mean, Op::SampleVariance] {
        assert!(of_nothing(op, DType::F64).unwrap().iter().all(|x| x.is_nan()));
    }
}

#[test]
fn shapes_that_do_not_fit_are_named() {
    type Run = fn(&Reducer, &View, &View, &View) -> nd4j_array::Result<()>;
    let refusal = |run: Run, axes, shapes: [&[usize]; 3]| {
        let [x, y, z] = shapes.map(|shape| zeros(DType::F32, shape));
        let reducer = Reducer::new(Isa::best(), Op::Dot, AxisSet(axes));
        run(&reducer, x.view(), y.view(), z.view()).unwrap_err().to_string()
    };
    assert!(refusal(Reducer::of_pair, 3, [&[400, 20], &[1, 20], &[]]).contains("[1, 20]"));
    assert!(refusal(Reducer::of_pair, 2, [&[2, 3], &[3, 2], &[2]]).contains("[3, 2]"));
    assert!(refusal(Reducer::of_pair, 2, [&[2, 3], &[2, 3], &[3]]).contains("reduces to [2]"));
    assert!(refusal(Reducer::of_all_pairs, 2, [&[2, 3], &[2, 4], &[2, 2]]).contains("[2, 4]"));
}

#[test]
fn equality_sees_one_difference_anywhere() {
    let mut x: Vec<f32> = (0..40_000).map(|i| i as f32).collect();
    for at in [0, 511, 512, 16_384, 39_999] {
        for (factor, matches) in [(1.0, true), (1.000_001, true), (1.001, false), (f32::NAN, false)]
        {
            let mut y = x.clone();
            y[at] = (y[at] + 1.0) * factor - 1.0;
            assert_eq!(equal(&vector(&mut x), &vector(&mut y), 1e-5).unwrap(), matches, "{at}");
        }
    }
    let same =
        |mut x: [f64; 1], mut y: [f64; 1]| equal(&vector(&mut x), &vector(&mut y), 0.1).unwrap();
    assert!(same([f64::INFINITY], [f64::INFINITY]) && !same([f64::INFINITY], [f64::MAX]));
    assert!(!equal(&vector(&mut [1i64 << 60]), &vector(&mut [(1i64 << 60) + 1]), 0.1).unwrap());
}
