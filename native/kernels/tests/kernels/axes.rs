//! The loops along and across an axis, at every size around their vectors, strips and panels.

use fastrand::Rng;
use nd4j_array::{Region, Run, View};
use nd4j_kernels::reduce::{AxisSet, Fold, Order, Reduction, Totals};
use nd4j_kernels::{Isa, Real};

use crate::support::{assert_near, exact_dot, for_reals};

/// One row for each output, stored either way round. Every other slot holds NaN.
struct Matrix<T> {
    memory: Vec<T>,
    offset: usize,
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<T: Real> Matrix<T> {
    fn new(rng: &mut Rng, shape: [usize; 2], across: bool, draw: fn(&mut Rng) -> f64) -> Self {
        let (offset, gap) = (rng.usize(..16), rng.usize(..3));
        let strides = if across { [1, shape[0] + gap] } else { [shape[1] + gap, 1] };
        let len = offset + (shape[0] + gap) * (shape[1] + gap) + 64;
        let mut memory = vec![T::from_f64(f64::NAN); len];
        for i in 0..shape[0] {
            for j in 0..shape[1] {
                memory[offset + i * strides[0] + j * strides[1]] = T::from_f64(draw(rng));
            }
        }
        Self { memory, offset, shape, strides }
    }

    fn row(&self, i: usize) -> Vec<f64> {
        let slot = |j| self.offset + i * self.strides[0] + j * self.strides[1];
        (0..self.shape[1]).map(|j| self.memory[slot(j)].cast()).collect()
    }

    fn view(&mut self) -> View<'_> {
        let [shape, strides] = [self.shape, self.strides].map(|sizes| sizes.map(|n| n as i64));
        View::new(Region::of(&mut self.memory), self.offset as i64, &shape, &strides).unwrap()
    }
}

fn each_matrix(mut test: impl FnMut(Isa, &mut Rng, [usize; 2], bool)) {
    let small = [1, 2, 3, 5, 8, 9, 15, 16, 17, 33].into_iter().flat_map(|rows| {
        (1..=19).chain([31, 32, 33, 63, 64, 65, 127, 129, 513]).map(move |terms| [rows, terms])
    });
    let shapes: Vec<_> = small.chain([[1030, 70], [2, 16_385], [70, 2100]]).collect();
    for isa in Isa::available() {
        let mut rng = Rng::with_seed(3);
        for &shape in &shapes {
            test(isa, &mut rng, shape, false);
            test(isa, &mut rng, shape, true);
        }
    }
}

fn by_rows(isa: Isa, fold: Fold, finish: Option<fn(&mut Totals)>, xy: [&View; 2]) -> Vec<f64> {
    let mut results = vec![f64::NAN; xy[0].shape()[0]];
    Reduction { fold, test: None, finish }.run(isa, xy, AxisSet(2), Run::of(&mut results).into());
    results
}

#[test]
fn sums_are_within_their_bound() {
    fn check<T: Real>() {
        each_matrix(|isa, rng, shape, across| {
            let draw = |rng: &mut Rng| 3.0 * rng.f64() - 1.0;
            let y_across = across != (rng.u8(..4) == 0);
            let mut x = Matrix::<T>::new(rng, shape, across, draw);
            let mut y = Matrix::<T>::new(rng, shape, y_across, draw);
            let (a, b) = (x.view(), y.view());
            let sums = by_rows(isa, Fold::Sum, None, [&a, &a]);
            let dots = by_rows(isa, Fold::Products, None, [&a, &b]);
            for i in 0..shape[0] {
                let context = (isa.name(), T::DTYPE, shape, across, i);
                let (sum, size) = exact_dot(x.row(i).into_iter().map(|x| (x, 1.0)));
                assert_near(sums[i], sum, 4e-15 * size, context);
                let (dot, size) = exact_dot(x.row(i).into_iter().zip(y.row(i)));
                assert_near(dots[i], dot, 4e-15 * size, context);
            }
        });
    }
    for_reals!(check);
}

#[test]
fn the_first_nan_wins_and_else_the_first_of_equals() {
    type Key = fn(f64) -> f64;
    const ORDERS: [(Order, Key); 4] = [
        (Order::Greatest, |x| x),
        (Order::Least, |x| -x),
        (Order::GreatestMagnitude, |x| x.abs()),
        (Order::LeastMagnitude, |x| -x.abs()),
    ];
    const DRAWS: [fn(&mut Rng) -> f64; 4] = [
        |rng| f64::from(rng.i8(-2..1)) * if rng.u8(..9) == 0 { -1.0 } else { 1.0 },
        |rng| -1.0 - rng.f64(),
        |rng| {
            if rng.u8(..20) == 0 {
                f64::NAN.copysign(rng.f64() - 0.5)
            } else {
                f64::from(rng.i8(..))
            }
        },
        |rng| if rng.u8(..40) == 0 { f64::INFINITY } else { f64::NEG_INFINITY },
    ];
    fn check<T: Real>() {
        each_matrix(|isa, rng, shape, across| {
            let (draw, (order, key)) = (DRAWS[rng.usize(..4)], ORDERS[rng.usize(..4)]);
            let mut x = Matrix::<T>::new(rng, shape, across, draw);
            let view = x.view();
            let second: fn(&mut Totals) = |totals| totals.finish(|[_, position], _| position);
            let positions = by_rows(isa, Fold::Position(order), Some(second), [&view, &view]);
            let extremes = by_rows(isa, Fold::Extreme(order), None, [&view, &view]);
            for i in 0..shape[0] {
                let keys: Vec<_> = x.row(i).into_iter().map(key).collect();
                let best = keys.iter().copied().fold(f64::NEG_INFINITY, f64::max);
                let first_nan = keys.iter().position(|key| key.is_nan());
                let expected = first_nan.or(keys.iter().position(|&key| key == best));
                let context = (isa.name(), T::DTYPE, order, shape, across, i);
                assert_eq!(Some(positions[i] as usize), expected, "{context:?}");
                let found = key(extremes[i]);
                assert!(
                    if first_nan.is_some() { found.is_nan() } else { found == best },
                    "{context:?}"
                );
            }
        });
    }
    for_reals!(check);
}

#[test]
fn long_double_sums_do_not_drift() {
    let n = 3 << 20;
    let mut x = vec![0.1f64; n];
    for isa in Isa::available() {
        for strides in [[n as i64 / 3, 1], [1, 3]] {
            let view = View::new(Region::of(&mut x), 0, &[3, n as i64 / 3], &strides).unwrap();
            for sum in by_rows(isa, Fold::Sum, None, [&view, &view]) {
                let exact = 0.1 * (n / 3) as f64;
                assert_near(sum, exact, 1e-14 * exact, (isa.name(), strides));
            }
        }
    }
}
