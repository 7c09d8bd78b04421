use fastrand::Rng;
use nd4j_array::{DType, Region, Sequence};
use nd4j_kernels::{Isa, Real};

/// Runs a generic test for each of the four floating types.
macro_rules! for_reals {
    ($test:ident) => {{
        $test::<f32>();
        $test::<f64>();
        $test::<half::f16>();
        $test::<half::bf16>();
    }};
}
pub(crate) use for_reals;

/// Every short length, then each side of every unrolling, block and task boundary.
pub fn lengths() -> impl Iterator<Item = usize> {
    (0..=70)
        .chain((7..=11).chain([14]).flat_map(|p| [(1 << p) - 1, 1 << p, (1 << p) + 1]))
        .chain([1500, 40_000])
}

/// Calls `test` for every instruction set, length, and pair of increments.
pub fn each_case(mut test: impl FnMut(Isa, &mut Rng, usize, [i64; 2])) {
    for isa in Isa::available() {
        let mut rng = Rng::with_seed(7);
        for n in lengths() {
            for increments in [[1, 1], [3, -2], [-1, 1]] {
                test(isa, &mut rng, n, increments);
            }
        }
    }
}

/// The relative size of one rounding when storing a `T`.
pub fn rounding<T: Real>() -> f64 {
    2f64.powi(match T::DTYPE {
        DType::Bf16 => -8,
        DType::F16 => -11,
        DType::F32 => -24,
        _ => -53,
    })
}

/// A BLAS vector at a random alignment. Every other slot holds NaN, so a stray read spoils the
/// result, and a stray write is caught by `values`.
pub struct Operand<T> {
    memory: Vec<T>,
    offset: usize,
    n: usize,
    increment: i64,
}

impl<T: Real> Operand<T> {
    pub fn new(rng: &mut Rng, values: &[f64], increment: i64) -> Self {
        let (offset, n) = (rng.usize(..32), values.len());
        let memory =
            vec![T::from_f64(f64::NAN); offset + n * increment.unsigned_abs() as usize + 64];
        let mut operand = Self { memory, offset, n, increment };
        for (i, &value) in values.iter().enumerate() {
            let slot = operand.slot(i);
            operand.memory[slot] = T::from_f64(value);
        }
        operand
    }

    pub fn random(rng: &mut Rng, n: usize, increment: i64) -> Self {
        let values: Vec<_> = (0..n).map(|_| 4.0 * rng.f64() - 2.0).collect();
        Self::new(rng, &values, increment)
    }

    fn slot(&self, i: usize) -> usize {
        let position = if self.increment < 0 { self.n - 1 - i } else { i };
        self.offset + position * self.increment.unsigned_abs() as usize
    }

    pub fn sequence(&mut self) -> Sequence<'_, T> {
        Region::of(&mut self.memory)
            .vector(self.n, self.offset as i64, self.increment)
            .unwrap()
            .into()
    }

    pub fn values(&self) -> Vec<f64> {
        let values: Vec<f64> = (0..self.n).map(|i| self.memory[self.slot(i)].cast()).collect();
        let inside = values.iter().filter(|value| !value.is_nan()).count();
        let all = self.memory.iter().filter(|value| !value.cast::<f64>().is_nan()).count();
        assert_eq!(all, inside, "a slot outside the vector was written");
        values
    }
}

/// Σ aᵢbᵢ in double-double arithmetic, and Σ |aᵢbᵢ|.
pub fn exact_dot(pairs: impl IntoIterator<Item = (f64, f64)>) -> (f64, f64) {
    let (mut high, mut low, mut magnitudes) = (0.0f64, 0.0, 0.0);
    for (a, b) in pairs {
        let product = a * b;
        let sum = high + product;
        let carried = sum - high;
        low += (high - (sum - carried)) + (product - carried) + a.mul_add(b, -product);
        high = sum;
        magnitudes += product.abs();
    }
    (high + low, magnitudes)
}

/// The documented bound on a sum's error, relative to the sum of magnitudes.
pub fn sum_tolerance<T: Real>() -> f64 {
    if T::DTYPE == DType::F64 { 4e-15 } else { 7e-7 }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64, context: impl std::fmt::Debug) {
    assert!(
        found == expected || (found - expected).abs() <= tolerance,
        "{context:?}: {found} is not within {tolerance:e} of {expected}"
    );
}
