use std::iter::zip;

use fastrand::Rng;
use nd4j_array::{DType, Region, Run, View};
use nd4j_kernels::{Isa, Real, level1};

use crate::support::*;

#[test]
fn sums_are_within_their_bound() {
    fn test<T: Real>() {
        each_case(|isa, rng, n, increments| {
            let [mut x, mut y] =
                increments.map(|increment| Operand::<T>::random(rng, n, increment));
            let (xs, ys) = (x.values(), y.values());
            let (x, y) = (x.sequence(), y.sequence());
            let (tolerance, case) = (sum_tolerance::<T>(), (T::DTYPE, isa, n, increments));

            let (dot, size) = exact_dot(zip(xs.clone(), ys));
            assert_near(level1::dot(isa, x, y), dot, tolerance * size, case);
            assert_near(level1::wide_dot(isa, x, y), dot, sum_tolerance::<f64>() * size, case);
            let (asum, _) = exact_dot(xs.iter().map(|x| (x.abs(), 1.0)));
            assert_near(level1::asum(isa, x), asum, tolerance * asum, case);
            let norm = exact_dot(xs.iter().map(|&x| (x, x))).0.sqrt();
            assert_near(level1::nrm2(isa, x), norm, tolerance * norm, case);
        });
    }
    for_reals!(test);
}

/// Equal terms are the worst case, since their roundings all lean the same way.
#[test]
fn long_sums_of_equal_terms_do_not_drift() {
    let (mut rng, n) = (Rng::with_seed(1), 1 << 18);
    for isa in Isa::available() {
        for _ in 0..20 {
            let value = rng.f32() + 0.01;
            let mut x = vec![value; n];
            let (x, value, n) = (Run::of(&mut x).into(), f64::from(value), n as f64);
            assert_near(level1::asum(isa, x) / (n * value), 1.0, 7e-7, isa);
            assert_near(level1::dot(isa, x, x) / (n * value * value), 1.0, 7e-7, isa);
        }
    }
}

#[test]
fn nrm2_holds_at_every_exponent() {
    fn test<T: Real>() {
        let exponents = match T::DTYPE {
            DType::F16 => -24..=13,
            DType::Bf16 => -133..=125,
            DType::F32 => -149..=125,
            _ => -1074..=1017,
        };
        let mut rng = Rng::with_seed(2);
        for isa in Isa::available() {
            for exponent in exponents.clone() {
                // 100 pairs of 3 and 4 have the norm 50.
                let unit = 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
                let values = [3.0 * unit, -4.0 * unit].repeat(100);
                let norm = level1::nrm2(isa, Operand::<T>::new(&mut rng, &values, 1).sequence());
                assert_near(
                    norm / unit,
                    50.0,
                    50.0 * sum_tolerance::<T>(),
                    (T::DTYPE, isa, exponent),
                );
            }
        }
    }
    for_reals!(test);
}

#[test]
fn infinities_and_nans_propagate() {
    fn test<T: Real>() {
        let mut rng = Rng::with_seed(3);
        for isa in Isa::available() {
            let mut norms = |values: &[f64]| {
                let mut x = Operand::<T>::new(&mut rng, values, 1);
                [level1::nrm2(isa, x.sequence()), level1::asum(isa, x.sequence())]
            };
            assert_eq!(norms(&[f64::INFINITY, -f64::INFINITY, 1.0]), [f64::INFINITY; 2]);
            assert!(norms(&[f64::INFINITY, f64::NAN]).iter().all(|norm| norm.is_nan()));
            assert_eq!(norms(&[0.0, -0.0]), [0.0; 2]);
        }
    }
    for_reals!(test);
}

fn first_best(values: &[f64], beats: fn(f64, f64) -> bool) -> Option<usize> {
    let best = (0..values.len())
        .reduce(|a, b| if beats(values[b].abs(), values[a].abs()) { b } else { a });
    values.iter().position(|value| value.is_nan()).or(best)
}

/// Values with many ties, and now and then infinities, zeros and NaNs of either sign.
fn contested(rng: &mut Rng, n: usize) -> Vec<f64> {
    let spread = rng.i32(1..60);
    let mut values: Vec<_> = (0..n).map(|_| f64::from(rng.i32(-spread..=spread)) + 0.5).collect();
    for _ in 0..rng.usize(..4).min(n) {
        let special =
            [f64::INFINITY, 0.0, 99.0, f64::NAN, f64::from_bits(u64::MAX)][rng.usize(..5)];
        values[rng.usize(..n)] = if rng.bool() { special } else { -special };
    }
    values
}

#[test]
fn searches_find_the_first_nan_or_else_the_first_extreme() {
    fn test<T: Real>() {
        each_case(|isa, rng, n, increments| {
            for increment in increments {
                let values = contested(rng, n);
                let mut x = Operand::<T>::new(rng, &values, increment);
                let case = (T::DTYPE, isa, n, increment);
                assert_eq!(
                    level1::iamax(isa, x.sequence()),
                    first_best(&values, |a, b| a > b),
                    "{case:?}"
                );
                assert_eq!(
                    level1::iamin(isa, x.sequence()),
                    first_best(&values, |a, b| a < b),
                    "{case:?}"
                );
            }
        });
    }
    for_reals!(test);
}

#[test]
fn searches_count_positions_row_major_in_a_transposed_matrix() {
    let (mut rng, isa) = (Rng::with_seed(4), Isa::best());
    for (rows, columns) in [(3, 5), (300, 170), (2, 9000), (9000, 2)].repeat(5) {
        let values = contested(&mut rng, rows * columns);
        let mut memory: Vec<_> =
            (0..values.len()).map(|k| values[k % rows * columns + k / rows]).collect();
        let (shape, strides) = ([rows as i64, columns as i64], [1, rows as i64]);
        let x = View::new(Region::of(&mut memory), 0, &shape, &strides).unwrap();
        assert_eq!(level1::iamax::<f64>(isa, x.elements()), first_best(&values, |a, b| a > b));
        assert_eq!(level1::iamin::<f64>(isa, x.elements()), first_best(&values, |a, b| a < b));
    }
}

#[test]
fn bits_do_not_depend_on_alignment() {
    fn test<T: Real>() {
        each_case(|isa, rng, n, [increment, _]| {
            let values = Operand::<T>::random(rng, n, 1).values();
            let [first, second] = [(); 2].map(|()| {
                let [mut x, mut y] = [increment, 1].map(|inc| Operand::<T>::new(rng, &values, inc));
                let (xs, ys) = (x.sequence(), y.sequence());
                let sums = [level1::dot(isa, xs, ys), level1::asum(isa, xs), level1::nrm2(isa, xs)];
                level1::axpy(isa, nd4j_kernels::convert::Cast::from_f64(0.3), xs, ys).unwrap();
                (sums, y.values())
            });
            assert!(first == second, "{:?}", (T::DTYPE, isa, n));
        });
    }
    for_reals!(test);
}
