use fastrand::Rng;
use nd4j_array::{Region, Run, View};
use nd4j_kernels::level1::complex;
use nd4j_kernels::{Float, Isa};
use num_complex::{Complex, Complex64};

use crate::support::lengths;

/// Gaussian integers, on which the routines are exact, in one of several layouts.
struct Operand<F> {
    memory: Vec<F>,
    n: usize,
    strides: [usize; 2],
}

impl<F: Float> Operand<F> {
    fn random(rng: &mut Rng, n: usize, layout: usize) -> Self {
        let strides = [[2, 1], [6, 1], [3, 1], [1, n + 1]][layout];
        let memory = (0..6 * n + 2).map(|_| F::from_i64(rng.i64(-9..10))).collect();
        Self { memory, n, strides }
    }

    fn view(&mut self) -> View<'_> {
        let strides = self.strides.map(|stride| stride as i64);
        View::new(Region::of(&mut self.memory), 0, &[self.n as i64, 2], &strides).unwrap()
    }

    fn values(&self) -> Vec<Complex64> {
        let part =
            |i: usize, k: usize| self.memory[i * self.strides[0] + k * self.strides[1]].cast();
        (0..self.n).map(|i| Complex::new(part(i, 0), part(i, 1))).collect()
    }

    /// The whole buffer, had only the elements been set to `values`.
    fn with(&self, values: impl Iterator<Item = Complex64>) -> Vec<F> {
        let mut memory = self.memory.clone();
        for (i, z) in values.enumerate() {
            memory[i * self.strides[0]] = F::from_f64(z.re);
            memory[i * self.strides[0] + self.strides[1]] = F::from_f64(z.im);
        }
        memory
    }
}

fn check<F: Float>(isa: Isa, rng: &mut Rng, n: usize, layouts: [usize; 2]) {
    let case = (F::DTYPE, isa, n, layouts);
    let [mut x, mut y] = layouts.map(|layout| Operand::<F>::random(rng, n, layout));
    let (alpha, wide) = (Complex::new(F::from_i64(2), F::from_i64(-3)), Complex64::new(2.0, -3.0));
    let pairs = |x: &Operand<F>, y: &Operand<F>| x.values().into_iter().zip(y.values());

    let expected: Complex64 = pairs(&x, &y).map(|(x, y)| x * y).sum();
    assert_eq!(
        complex::dotu::<F>(isa, x.view().elements(), y.view().elements()).unwrap(),
        expected
    );
    let expected: Complex64 = pairs(&x, &y).map(|(x, y)| x.conj() * y).sum();
    assert_eq!(
        complex::dotc::<F>(isa, x.view().elements(), y.view().elements()).unwrap(),
        expected
    );

    let sizes: Vec<_> = x.values().iter().map(Complex::l1_norm).collect();
    let expected = (0..n).reduce(|a, b| if sizes[b] > sizes[a] { b } else { a });
    assert_eq!(complex::iamax::<F>(isa, x.view().elements()).unwrap(), expected, "{case:?}");

    let expected = y.with(pairs(&x, &y).map(|(x, y)| wide * x + y));
    complex::axpy(isa, alpha, x.view().elements(), y.view().elements()).unwrap();
    assert!(y.memory == expected, "axpy {case:?}");

    let expected = x.with(x.values().into_iter().map(|x| wide * x));
    complex::scal(isa, alpha, x.view().elements()).unwrap();
    assert!(x.memory == expected, "scal {case:?}");

    let new_x = x.with(pairs(&x, &y).map(|(x, y)| 5.0 * x + wide * y));
    let new_y = y.with(pairs(&x, &y).map(|(x, y)| 5.0 * y - wide.conj() * x));
    complex::rot(isa, x.view().elements(), y.view().elements(), F::from_i64(5), alpha).unwrap();
    assert!(x.memory == new_x && y.memory == new_y, "rot {case:?}");
}

#[test]
fn routines_are_exact_on_gaussian_integers() {
    let mut rng = Rng::with_seed(1);
    for isa in Isa::available() {
        for n in lengths() {
            for layouts in [[0, 0], [1, 0], [2, 3], [3, 1]] {
                check::<f32>(isa, &mut rng, n, layouts);
                check::<f64>(isa, &mut rng, n, layouts);
            }
        }
    }
}

#[test]
fn iamax_prefers_nan_then_infinity_and_survives_overflow() {
    let (max, infinity) = (f32::MAX, f32::INFINITY);
    for isa in Isa::available() {
        let iamax = |mut parts: [f32; 6]| complex::iamax(isa, Run::of(&mut parts).into()).unwrap();
        assert_eq!(iamax([max, max / 2.0, -max, max, 1.0, 1.0]), Some(1));
        assert_eq!(iamax([max, max, 0.0, -infinity, infinity, infinity]), Some(1));
        assert_eq!(iamax([infinity, 0.0, 1.0, 2.0, 0.0, f32::NAN]), Some(2));
    }
}

#[test]
fn rotg_zeroes_b_at_any_scale() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5000 {
        let [a, b] = [(); 2].map(|()| {
            Complex::new(rng.f32() - 0.5, rng.f32() - 0.5) * 2f32.powi(rng.i32(-120..127))
        });
        let (r, c, s) = complex::rotg(a, b);
        let [a, b, r, s] = [a, b, r, s].map(|z| Complex64::new(z.re.into(), z.im.into()));
        let (length, phase) = (a.norm().hypot(b.norm()), a / a.norm());
        assert!((r - phase * length).norm() <= 1e-6 * length, "{a} {b}");
        assert!((f64::from(c) - a.norm() / length).abs() <= 1e-6, "{a} {b}");
        assert!((s - phase * b.conj() / length).norm() <= 1e-6, "{a} {b}");
    }
    let (zero, z) = (Complex64::ZERO, Complex64::new(3.0, 4.0));
    assert_eq!(complex::rotg(z, zero), (z, 1.0, zero));
    assert_eq!(complex::rotg(zero, z), (5.0.into(), 0.0, Complex::new(0.6, -0.8)));
}
