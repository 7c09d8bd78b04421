use fastrand::Rng;
use nd4j_kernels::level1::{Givens, Modified, rotg, rotmg};

use crate::support::assert_near;

const UNSET: Modified<f64> = Modified([9.0; 5]);

#[track_caller]
fn assert_all_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    for (found, expected) in found.into_iter().zip(expected) {
        assert_near(found, expected, 1e-15 * expected.abs(), "entry");
    }
}

#[test]
fn rotg_gives_the_reference_signs_at_any_scale() {
    for (a, b, [r, c, s, z]) in [
        (3.0, 4.0, [5.0, 0.6, 0.8, 5.0 / 3.0]),
        (3.0, -4.0, [-5.0, -0.6, 0.8, -5.0 / 3.0]),
        (4.0, -3.0, [5.0, 0.8, -0.6, -0.6]),
        (-2.0, 0.0, [-2.0, 1.0, 0.0, 0.0]),
        (0.0, -2.0, [-2.0, 0.0, 1.0, 1.0]),
    ] {
        for scale in [1.0, 2f64.powi(1021), f64::from_bits(1)] {
            let found = rotg(a * scale, b * scale);
            assert_all_near([found.r, found.c, found.s, found.z], [r * scale, c, s, z]);
        }
    }
    let Givens { r, c, s, .. } = rotg(f32::INFINITY, 1.0);
    assert!(r == f32::INFINITY && c.is_nan() && s == 0.0);
}

#[test]
fn rotmg_writes_only_the_entries_that_its_flag_needs() {
    let big = 2f64.powi(30);
    for ([d1, d2, x1, y1], h, after) in [
        ([1.0, 1.0, 2.0, 1.0], [0.0, 9.0, -0.5, 0.5, 9.0], [0.8, 0.8, 2.5]),
        ([1.0, 1.0, 1.0, 2.0], [1.0, 0.5, 9.0, 9.0, 0.5], [0.8, 0.8, 2.5]),
        ([big, big, 2.0, 1.0], [-1.0, 4096.0, -2048.0, 2048.0, 4096.0], [51.2, 51.2, 10240.0]),
        ([2.0, 3.0, 4.0, 0.0], [-2.0, 9.0, 9.0, 9.0, 9.0], [2.0, 3.0, 4.0]),
        ([-1.0, 1.0, 1.0, 1.0], [-1.0, 0.0, 0.0, 0.0, 0.0], [0.0; 3]),
        ([1.0, -4.0, 1.0, 1.0], [-1.0, 0.0, 0.0, 0.0, 0.0], [0.0; 3]),
    ] {
        let found = rotmg(d1, d2, x1, y1, UNSET);
        assert_all_near(found.h.0, h);
        assert_all_near([found.d1, found.d2, found.x1], after);
    }
}

#[test]
fn rotmg_zeroes_the_second_entry_and_keeps_the_weighted_norm() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let [d1, d2] = [(); 2].map(|()| (rng.f64() + 0.1) * 2f64.powi(rng.i32(-90..90)));
        let [x1, y1] = [(); 2].map(|()| rng.f64() - 0.5);
        let new = rotmg(d1, d2, x1, y1, UNSET);
        let [h11, h21, h12, h22] = new.h.matrix().unwrap();
        let case = [d1, d2, x1, y1];
        assert_near(h21 * x1 + h22 * y1, 0.0, 1e-14 * (h22 * y1).abs(), case);
        assert_near((h11 * x1 + h12 * y1) / new.x1, 1.0, 1e-14, case);
        assert_near(new.d1 * new.x1 * new.x1 / (d1 * x1 * x1 + d2 * y1 * y1), 1.0, 1e-14, case);
        assert_near((new.d1 * h11 * h11 + new.d2 * h21 * h21) / d1, 1.0, 1e-14, case);
        assert!([new.d1, new.d2].iter().all(|d| d.log2().abs() < 24.0), "{case:?}");
    }
}

#[test]
fn rotmg_ends_for_input_that_is_not_finite() {
    assert_eq!(rotmg(f64::INFINITY, 1.0, 1.0, 1.0, UNSET).d1, f64::INFINITY);
    assert_eq!(rotmg(1.0, f64::INFINITY, 1.0, 1.0, UNSET).d1, f64::INFINITY);
    assert!(rotmg(f64::NAN, 1.0, 1.0, 1.0, UNSET).d1.is_nan());
}
