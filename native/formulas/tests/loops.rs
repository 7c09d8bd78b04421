//! The loops around the formulas: every length, alignment and repeated input, on every instruction
//! set that the host has.

use nd4j_array::{Bool, Line, Region, View};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::map::Block;
use nd4j_kernels::{Float, Isa};

const ROOM: usize = 300;

fn line<T: Cast>(memory: &mut [T], len: usize, offset: usize, stride: i64) -> Line<'_> {
    Region::of(memory).vector::<T>(len, offset as i64, stride).unwrap().into()
}

fn check<T: Cast, R: Cast>(name: &str, reference: fn(f64, f64) -> f64) {
    let mut rng = fastrand::Rng::with_seed(1);
    let kernel = nd4j_formulas::find(name).unwrap().kernel(T::DTYPE).unwrap();
    let [mut x, mut y] = [(); 2].map(|()| [(); ROOM].map(|()| rng.u8(1..9).cast::<T>()));
    for (isa, len) in Isa::available().into_iter().flat_map(|isa| (0..270).map(move |n| (isa, n))) {
        for (x_step, y_step) in [(1, 1), (1, 0), (0, 1), (0, 0)] {
            let (start, mut z) = (rng.usize(..17), [R::from_i64(0); ROOM]);
            let mut expected = [0.0; ROOM];
            for i in 0..len {
                expected[start + i] = reference(x[1 + i * x_step].cast(), y[2 + i * y_step].cast());
            }
            let (x, y) = (line(&mut x, len, 1, x_step as i64), line(&mut y, len, 2, y_step as i64));
            kernel(isa, &Block { x, y, z: line(&mut z, len, start, 1), constants: [3.0, 0.0] });
            assert_eq!(z.map(|z| z.cast::<f64>()), expected, "{name} of {len} on {}", isa.name());
        }
    }
}

#[test]
fn floating_loops_touch_exactly_their_elements() {
    fn all<F: Float>() {
        check::<F, F>("axpy", |x, y| 3.0 * x + y);
        check::<F, F>("fmod", |x, y| x % y);
        check::<F, Bool>("less_equal", |x, y| f64::from(x <= y));
    }
    all::<f32>();
    all::<f64>();
}

#[test]
fn integer_loops_touch_exactly_their_elements() {
    check::<u8, u8>("multiply", |x, y| x * y);
    check::<i16, i16>("remainder", libm::remainder);
    check::<i32, i32>("pow", f64::powf);
    check::<u64, Bool>("less", |x, y| f64::from(x < y));
}

#[test]
fn softmax_runs_along_rows_and_across_them() {
    fn check<F: Float>(isa: Isa, rows: usize, len: usize, across: bool) {
        let mut rng = fastrand::Rng::with_seed(len as u64);
        let x: Vec<F> = (0..rows * len).map(|_| (f64::from(rng.i8(..)) / 16.0).cast()).collect();
        let (row_step, step) = if across { (1, rows) } else { (len, 1) };
        let mut z = x.clone();
        let [shape, strides] = [[rows, len], [row_step, step]].map(|pair| pair.map(|n| n as i64));
        let in_place =
            View::new(Region::of(&mut z), 0, &shape, &strides).unwrap().as_sheet().unwrap();
        nd4j_formulas::softmax(isa, in_place, in_place, false);
        for row in 0..rows {
            let slots = (0..len).map(|k| row * row_step + k * step);
            let total: f64 = slots.clone().map(|slot| x[slot].cast::<f64>().exp()).sum();
            for slot in slots {
                let ratio = z[slot].cast::<f64>() * total / x[slot].cast::<f64>().exp();
                assert!((ratio - 1.0).abs() < 16.0 * F::epsilon().cast::<f64>(), "{rows}x{len}");
            }
        }
    }
    for isa in Isa::available() {
        for (rows, len) in (1..40).chain([257, 300]).flat_map(|n| [(3, n), (n, 3)]) {
            for across in [false, true] {
                check::<f32>(isa, rows, len, across);
                check::<f64>(isa, rows, len, across);
            }
        }
    }
}
