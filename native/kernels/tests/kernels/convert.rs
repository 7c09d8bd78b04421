use fastrand::Rng;
use half::{bf16, f16};
use nd4j_array::{Bool, DType, Region, Run, with_type};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::{Cast, convert};

fn check_pair<A: Cast, B: Cast>(rng: &mut Rng) {
    for isa in Isa::available() {
        for (n, x_step, y_step) in
            [(1, 1, 1), (37, 1, 1), (300, 1, 1), (37, 2, 3), (70, 0, 1), (9, 0, 2)]
        {
            // Every type holds these exactly.
            let top = if A::DTYPE == DType::Bool { 1 } else { 100 };
            let values: Vec<_> = (0..2 * n).map(|_| rng.i64(0..=top)).collect();
            let mut x: Vec<A> = values.iter().map(|value| value.cast()).collect();
            let mut y = vec![B::from_i64(1); 3 * n];
            let mut expected = vec![1; 3 * n];
            for i in 0..n {
                let value = values[i * x_step];
                expected[i * y_step] = if B::DTYPE == DType::Bool { value.min(1) } else { value };
            }
            let source = Region::of(&mut x).vector(n, 0, x_step as i64).unwrap();
            convert::<A, B>(isa, source, Region::of(&mut y).vector(n, 0, y_step as i64).unwrap());
            let found: Vec<i64> = y.into_iter().map(Cast::cast).collect();
            assert_eq!(found, expected, "{} to {} on {isa:?}", A::DTYPE, B::DTYPE);
        }
    }
}

#[test]
fn every_pair_of_types_converts_at_every_stride() {
    let mut rng = Rng::with_seed(1);
    for &from in DType::ALL {
        for &to in DType::ALL {
            with_type!(from, A => with_type!(to, B => check_pair::<A, B>(&mut rng)));
        }
    }
}

fn converted<A: Cast, B: Cast>(isa: Isa, mut x: Vec<A>) -> Vec<B> {
    let mut y = vec![B::default(); x.len()];
    convert(isa, Run::of(&mut x), Run::of(&mut y));
    y
}

/// Between two neighbours, a value goes to the nearer, and the midpoint to the even one.
#[test]
fn halves_are_rounded_once_from_any_type() {
    fn test<T: Cast>(from_bits: fn(u16) -> T, to_bits: fn(T) -> u16, infinity: u16) {
        let value = |bits: u16| from_bits(bits).cast::<f64>();
        let middles: Vec<_> = (0..infinity - 1).map(|k| (value(k) + value(k + 1)) / 2.0).collect();
        for isa in Isa::available() {
            let doubles = middles.iter().flat_map(|&m| [m.next_down(), m, m.next_up()]).collect();
            let floats =
                middles.iter().map(|&m| m as f32).flat_map(|m| [m.next_down(), m, m.next_up()]);
            let expected = || (0..infinity - 1).flat_map(|k| [k, k + k % 2, k + 1]);
            assert!(converted::<f64, T>(isa, doubles).into_iter().map(to_bits).eq(expected()));
            assert!(
                converted::<f32, T>(isa, floats.collect()).into_iter().map(to_bits).eq(expected())
            );
        }
        for (k, middle) in (0..).zip(middles).filter(|(_, m)| (4096.0..9e18).contains(m)) {
            let rounded = [-1, 0, 1].map(|nudge| to_bits((middle as i64 + nudge).cast()));
            assert_eq!(rounded, [k, k + k % 2, k + 1]);
        }
        assert_eq!(to_bits(1e300.cast()), infinity);
        assert_eq!(to_bits((-1e-300).cast()), 0x8000);
        assert!(f64::NAN.cast::<T>().cast::<f32>().is_nan());
    }
    test(f16::from_bits, f16::to_bits, f16::INFINITY.to_bits());
    test(bf16::from_bits, bf16::to_bits, bf16::INFINITY.to_bits());
}

#[test]
fn integers_convert_as_in_java() {
    let values = vec![-1.7, 300.0, 3e10, -1e30, f64::NAN];
    for isa in Isa::available() {
        assert_eq!(converted::<_, i8>(isa, values.clone()), [-1, 44, -1, 0, 0]);
        assert_eq!(converted::<_, i32>(isa, values.clone()), [-1, 300, i32::MAX, i32::MIN, 0]);
        assert_eq!(
            converted::<_, i64>(isa, values.clone()),
            [-1, 300, 30_000_000_000, i64::MIN, 0]
        );
        assert_eq!(converted::<_, Bool>(isa, vec![-0.0, 0.3, f64::NAN]), [0, 1, 1].map(Bool));
        assert_eq!(converted::<_, u64>(isa, vec![1e19]), [10_000_000_000_000_000_000]);
        assert_eq!(converted::<_, f64>(isa, vec![u64::MAX]), [2f64.powi(64)]);
        assert_eq!(converted::<_, u64>(isa, vec![i64::MAX - 1]), [(1 << 63) - 2]);
        assert_eq!(converted::<_, u8>(isa, vec![-1i64, 257]), [255, 1]);
    }
}
