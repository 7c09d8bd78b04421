use fastrand::Rng;
use half::{bf16, f16};
use nd4j_array::{Region, Result, Run, Sequence};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::level1::{self, Modified};
use nd4j_kernels::{Isa, Real};

use crate::support::*;

type Routine<T> = fn(Isa, Sequence<T>, Sequence<T>) -> Result<()>;

/// Each routine, with the matrix `[h11, h21, h12, h22]` that it applies to (x, y).
fn routines<T: Real>() -> [(&'static str, Routine<T>, [f64; 4]); 10] {
    fn rotm<T: Real>(isa: Isa, x: Sequence<T>, y: Sequence<T>, flag: f64) -> Result<()> {
        level1::rotm(isa, x, y, Modified([flag, 2.0, 3.0, -0.5, 0.25].map(Cast::cast)))
    }
    [
        ("copy", |isa, x, y| level1::copy(isa, x, y), [1.0, 1.0, 0.0, 0.0]),
        ("swap", |isa, x, y| level1::swap(isa, x, y), [0.0, 1.0, 1.0, 0.0]),
        ("scal", |isa, _, y| level1::scal(isa, (-1.5).cast(), y), [1.0, 0.0, 0.0, -1.5]),
        ("axpy", |isa, x, y| level1::axpy(isa, 0.75.cast(), x, y), [1.0, 0.75, 0.0, 1.0]),
        (
            "axpby",
            |isa, x, y| level1::axpby(isa, 3.cast(), x, (-2).cast(), y),
            [1.0, 3.0, 0.0, -2.0],
        ),
        (
            "rot",
            |isa, x, y| level1::rot(isa, x, y, 0.5.cast(), 0.75.cast()),
            [0.5, -0.75, 0.75, 0.5],
        ),
        ("rotm -2", |isa, x, y| rotm(isa, x, y, -2.0), [1.0, 0.0, 0.0, 1.0]),
        ("rotm -1", |isa, x, y| rotm(isa, x, y, -1.0), [2.0, 3.0, -0.5, 0.25]),
        ("rotm 0", |isa, x, y| rotm(isa, x, y, 0.0), [1.0, 3.0, -0.5, 1.0]),
        ("rotm 1", |isa, x, y| rotm(isa, x, y, 1.0), [2.0, -1.0, 1.0, 0.25]),
    ]
}

#[test]
fn updates_round_once_and_touch_only_their_elements() {
    fn test<T: Real>() {
        for (name, routine, [h11, h21, h12, h22]) in routines::<T>() {
            each_case(|isa, rng, n, increments| {
                let [mut x, mut y] =
                    increments.map(|increment| Operand::<T>::random(rng, n, increment));
                let (old_x, old_y) = (x.values(), y.values());
                routine(isa, x.sequence(), y.sequence()).unwrap();
                for (new, a, b) in [(x.values(), h11, h12), (y.values(), h21, h22)] {
                    for i in 0..n {
                        let (exact, size) = exact_dot([(a, old_x[i]), (b, old_y[i])]);
                        // Below 2^-14, a half's spacing stops shrinking.
                        let stored = rounding::<T>() * exact.abs().max(2f64.powi(-14));
                        let tolerance = stored + 2.0 * rounding::<T::Float>() * size;
                        assert_near(
                            new[i],
                            exact,
                            tolerance,
                            (name, T::DTYPE, isa, n, increments, i),
                        );
                    }
                }
            });
        }
    }
    for_reals!(test);
}

fn slots(n: usize, offset: i64, increment: i64) -> Vec<usize> {
    let position = |i: usize| if increment < 0 { n - 1 - i } else { i } as i64;
    (0..n).map(|i| (offset + position(i) * increment.abs()) as usize).collect()
}

#[test]
fn overlapping_operands_behave_as_if_copied_first() {
    let (mut rng, isa) = (Rng::with_seed(1), Isa::best());
    for (name, routine, [h11, h21, h12, h22]) in routines::<f64>().repeat(60) {
        let n = if rng.u8(..20) == 0 { 20_000 } else { rng.usize(1..100) };
        let operands = [(); 2].map(|()| (rng.i64(0..6), [1, 1, 2, -1, -2][rng.usize(..5)]));
        let [xs, ys] = operands.map(|(offset, increment)| slots(n, offset, increment));
        let old: Vec<_> = (0..2 * n + 6).map(|_| f64::from(rng.i8(..))).collect();
        let mut expected = old.clone();
        let pairs = || xs.iter().zip(&ys);
        if (h11, h12) != (1.0, 0.0) {
            pairs().for_each(|(&x, &y)| expected[x] = h11 * old[x] + h12 * old[y]);
        }
        pairs().for_each(|(&x, &y)| expected[y] = h21 * old[x] + h22 * old[y]);

        let mut memory = old.clone();
        let region = Region::of(&mut memory);
        let [x, y] = operands.map(|(offset, inc)| region.vector(n, offset, inc).unwrap().into());
        routine(isa, x, y).unwrap();
        assert!(memory == expected, "{name} on {n} elements at {operands:?}");
    }
}

#[test]
fn a_zero_increment_behaves_as_the_sequential_loop() {
    for (name, routine, [h11, h21, h12, h22]) in routines::<f64>() {
        for increments in [[0, 1], [1, 0], [0, 0], [-1, 0]] {
            let mut memory: Vec<_> = (1..=12).map(f64::from).collect();
            let mut expected = memory.clone();
            for (i, j) in slots(6, 0, increments[0]).into_iter().zip(slots(6, 6, increments[1])) {
                let (x, y) = (expected[i], expected[j]);
                (expected[i], expected[j]) = (h11 * x + h12 * y, h21 * x + h22 * y);
            }
            let region = Region::of(&mut memory);
            let [x, y] =
                [0, 1].map(|k| region.vector(6, 6 * k as i64, increments[k]).unwrap().into());
            routine(Isa::best(), x, y).unwrap();
            assert_eq!(memory, expected, "{name} with increments {increments:?}");
        }
    }
}

#[test]
fn special_scalars_follow_the_reference_blas() {
    let isa = Isa::best();
    let after = |routine: Routine<f32>, mut x: [f32; 3], mut y: [f32; 3]| {
        routine(isa, Run::of(&mut x).into(), Run::of(&mut y).into()).unwrap();
        format!("{y:?}")
    };
    let (wild, tame) = ([f32::NAN, f32::INFINITY, -1.0], [1.0, 2.0, 3.0]);
    assert_eq!(after(|isa, _, y| level1::scal(isa, 0.0, y), tame, wild), "[NaN, NaN, -0.0]");
    assert_eq!(after(|isa, x, y| level1::axpy(isa, -0.0, x, y), wild, tame), "[1.0, 2.0, 3.0]");
    assert_eq!(
        after(|isa, x, y| level1::axpby(isa, 0.0, x, 2.0, y), wild, tame),
        "[2.0, 4.0, 6.0]"
    );
    assert_eq!(
        after(|isa, x, y| level1::axpby(isa, 1.0, x, 0.0, y), tame, wild),
        "[NaN, NaN, 3.0]"
    );
    assert_eq!(
        after(|isa, x, y| level1::axpby(isa, 0.0, x, 0.0, y), wild, tame),
        "[NaN, NaN, 0.0]"
    );
}

#[test]
fn every_half_value_is_widened_exactly_and_rounded_to_even() {
    fn test<T: Real<Float = f32>>(
        from_bits: fn(u16) -> T,
        from_f32: fn(f32) -> T,
        to_f32: fn(T) -> f32,
    ) {
        for isa in Isa::available() {
            // Tripling makes ties, halving subnormals; the others overflow and underflow.
            for alpha in [-1.0, 3.0, 0.5, 1.000_488_3, 1e30, 1e-30] {
                let old: Vec<_> = (0..=u16::MAX).map(from_bits).collect();
                let mut new = old.clone();
                level1::scal(isa, alpha, Run::of(&mut new).into()).unwrap();
                for (old, new) in old.into_iter().zip(new) {
                    let (expected, found) = (to_f32(from_f32(to_f32(old) * alpha)), to_f32(new));
                    let same = expected.to_bits() == found.to_bits()
                        || (expected.is_nan() && found.is_nan());
                    assert!(same, "{isa:?}: {} * {alpha} gave {found}", to_f32(old));
                }
            }
        }
    }
    test(f16::from_bits, f16::from_f32, f16::to_f32);
    test(bf16::from_bits, bf16::from_f32, bf16::to_f32);
}

#[test]
fn copy_and_swap_keep_every_bit() {
    let mut rng = Rng::with_seed(2);
    for (isa, n) in Isa::available().into_iter().flat_map(|isa| lengths().map(move |n| (isa, n))) {
        let [old_x, old_y] = [(); 2].map(|()| (0..n).map(|_| rng.u8(..)).collect::<Vec<_>>());
        let (mut x, mut y) = (old_x.clone(), old_y.clone());
        level1::swap(isa, Run::of(&mut x).into(), Run::of(&mut y).into()).unwrap();
        assert!(x == old_y && y == old_x);

        let signalling: Vec<_> = (0..n).map(|_| 0x7c01 + rng.u16(..0x1ff)).collect();
        let mut x: Vec<_> = signalling.iter().copied().map(f16::from_bits).collect();
        let mut y = vec![f16::ZERO; n];
        level1::copy(isa, Run::of(&mut x).into(), Run::of(&mut y).into()).unwrap();
        assert!(y.into_iter().map(f16::to_bits).eq(signalling));
    }
}

#[test]
fn a_copy_too_large_for_any_cache_keeps_to_its_ends() {
    const LEN: usize = (8 << 20) + 13;
    let mut x: Vec<i32> = (1..=LEN as i32).collect();
    for (isa, start) in Isa::available().into_iter().zip([3, 0, 21]) {
        let mut y = vec![0; LEN + 40];
        let target = nd4j_array::Region::of(&mut y).vector::<i32>(LEN, start as i64, 1).unwrap();
        level1::copy(isa, nd4j_array::Run::of(&mut x).into(), target.into()).unwrap();
        assert!(y[start..start + LEN] == x, "on {}", isa.name());
        assert!(y[..start].iter().chain(&y[start + LEN..]).all(|&slot| slot == 0));
    }
}
