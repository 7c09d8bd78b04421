//! The general product on every instruction set. The routines that are built on it are tested
//! through ND4J's API.

mod grid;

use fastrand::Rng;
use nd4j_array::{DType, Region, View};
use nd4j_kernels::{Isa, threads};
use nd4j_linalg::{Matrix, gemm};

use self::grid::Grid;

fn matrix(region: Region, shape: [i64; 2], strides: [i64; 2]) -> Matrix {
    Matrix::of(&View::new(region, 0, &shape, &strides).unwrap()).unwrap()
}

/// Small whole numbers keep every sum exact, so the only rounding is that of the result.
fn check(isa: Isa, rng: &mut Rng, dtype: DType, [m, n, k]: [usize; 3]) {
    let [a, b, mut c] =
        [[m, k], [k, n], [m, n]].map(|shape| Grid::new(rng, dtype, shape, |r| r.i8(-3..4).into()));
    let (alpha, beta) = (f64::from(rng.i8(-2..4)), f64::from(rng.i8(-1..2)));
    let (left, right, mut expected) = (a.read(), b.read(), c.read());
    for (at, value) in expected.iter_mut().enumerate() {
        let sum: f64 = (0..k).map(|p| left[at / n * k + p] * right[p * n + at % n]).sum();
        *value = alpha * sum + beta * *value;
    }
    if beta == 0.0 {
        c.write(&vec![f64::NAN; m * n]);
    }
    gemm(isa, alpha, a.matrix(), b.matrix(), beta, c.matrix()).unwrap();
    let found = c.read();
    c.write(&expected);
    let (a, b) = (a.matrix(), b.matrix());
    assert!(found == c.read(), "{isa:?}: {alpha} * {a:?} * {b:?} + {beta} * {:?}", c.matrix());
}

#[test]
fn small_products_are_exact_at_every_edge_of_a_tile() {
    let mut rng = Rng::with_seed(1);
    for isa in Isa::available() {
        for round in 0..3000 {
            let dtype = [DType::F32, DType::F64, DType::F16, DType::Bf16, DType::I32][round % 5];
            let sizes = [(); 3].map(|()| rng.choice([2, 14, 14, 80]).unwrap());
            let sizes = sizes.map(|most| rng.usize(0..=most));
            check(isa, &mut rng, dtype, sizes);
        }
    }
}

/// No check bounds the strides of an empty view, so nothing may follow them.
#[test]
fn an_empty_factor_may_have_any_strides() {
    for isa in Isa::available() {
        let mut memory = vec![3f32; 20 * 100];
        let region = Region::of(&mut memory);
        let (a, b) = (matrix(region, [20, 0], [1, 1]), matrix(region, [0, 100], [1, 1 << 55]));
        gemm(isa, 1.0, a, b, 2.0, matrix(region, [20, 100], [100, 1])).unwrap();
        assert_eq!(memory, [6.0; 20 * 100]);
    }
}

/// Each reaches another method, or passes another block size.
const LARGE: [[usize; 3]; 14] = [
    [131, 277, 530],
    [700, 300, 9],
    [5, 9001, 37],
    [9001, 3, 37],
    [1, 20_001, 21],
    [20_001, 1, 21],
    [1, 70, 4200],
    [70, 1, 4200],
    [1, 1, 100_003],
    [7, 5, 20_011],
    [1, 90, 9000],
    [300, 310, 1],
    [140_000, 1, 2],
    [200, 200, 0],
];

#[test]
fn large_products_are_exact_across_blocks() {
    let mut rng = Rng::with_seed(2);
    for isa in Isa::available() {
        for dtype in [DType::F32, DType::F64, DType::F16, DType::I16] {
            for sizes in [LARGE; 2].concat() {
                check(isa, &mut rng, dtype, sizes);
            }
        }
    }
}

#[test]
fn bits_do_not_depend_on_the_thread_count() {
    let mut rng = Rng::with_seed(3);
    for isa in Isa::available() {
        for [m, n, k] in [LARGE; 3].concat() {
            let [a, b, c] = [[m, k], [k, n], [m, n]]
                .map(|shape| Grid::new(&mut rng, DType::F32, shape, |r| r.f64() - 0.5));
            let [alone, two, seven] = [1, 2, 7].map(|count| {
                threads::set_count(count);
                gemm(isa, 0.7, a.matrix(), b.matrix(), 0.0, c.matrix()).unwrap();
                c.read()
            });
            assert!(alone == two && alone == seven, "{isa:?} at {m} x {n} x {k}");
        }
    }
}

#[test]
fn long_float_sums_stay_accurate() {
    const TERMS: usize = 4_000_000;
    let mut tenths = vec![0.1f32; 2 * TERMS];
    let exact = f64::from(0.1f32).powi(2) * TERMS as f64;
    let region = Region::of(&mut tenths);
    let n = TERMS as i64;
    for (isa, strides) in
        Isa::available().into_iter().flat_map(|isa| [(isa, [n, 1]), (isa, [1, 2])])
    {
        let c = Grid::new(&mut Rng::with_seed(4), DType::F32, [2, 1], |_| 0.0);
        let (a, x) = (matrix(region, [2, n], strides), matrix(region, [n, 1], [1, 1]));
        gemm(isa, 1.0, a, x, 0.0, c.matrix()).unwrap();
        assert!(c.read().iter().all(|sum| (sum / exact - 1.0).abs() < 2e-5), "{:?}", c.read());
    }
}
