//! The error bounds of `docs/elementwise.md`, on every instruction set that the host has.
//!
//! The reference is `libm` in double precision. For `f32` that is as good as exact. For `f64` it
//! has an error of its own, which the measured distance includes.

use nd4j_array::{Line, Run};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::map::Block;
use nd4j_kernels::{Float, Isa};

type Reference = fn(f64, f64) -> f64;

fn sigmoid(x: f64) -> f64 {
    if x < 0.0 { libm::exp(x) / (1.0 + libm::exp(x)) } else { 1.0 / (1.0 + libm::exp(-x)) }
}

fn softplus(x: f64) -> f64 {
    if x > 0.0 { x + libm::log1p(libm::exp(-x)) } else { libm::log1p(libm::exp(x)) }
}

/// The formula, its bound in units of the last place, and its reference.
const BOUNDS: &[(&str, f64, Reference)] = &[
    ("exp", 1.5, |x, _| libm::exp(x)),
    ("expm1", 3.0, |x, _| libm::expm1(x)),
    ("log", 1.5, |x, _| libm::log(x)),
    ("log1p", 2.0, |x, _| libm::log1p(x)),
    ("pow", 1.5, libm::pow),
    ("sin", 3.0, |x, _| libm::sin(x)),
    ("cos", 3.0, |x, _| libm::cos(x)),
    ("tan", 5.0, |x, _| libm::tan(x)),
    ("asin", 4.0, |x, _| libm::asin(x)),
    ("acos", 4.0, |x, _| libm::acos(x)),
    ("atan", 3.0, |x, _| libm::atan(x)),
    ("atan2", 3.0, libm::atan2),
    ("sinh", 3.0, |x, _| libm::sinh(x)),
    ("cosh", 2.0, |x, _| libm::cosh(x)),
    ("tanh", 3.0, |x, _| libm::tanh(x)),
    ("asinh", 3.0, |x, _| libm::asinh(x)),
    ("acosh", 3.0, |x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    ("atanh", 3.0, |x, _| libm::atanh(x)),
    ("erf", 2.0, |x, _| libm::erf(x)),
    ("erfc", 5.0, |x, _| libm::erfc(x)),
    ("sigmoid", 3.0, |x, _| sigmoid(x)),
    ("softplus", 3.0, |x, _| softplus(x)),
    ("logsigmoid", 3.0, |x, _| -softplus(-x)),
    ("sqrt", 0.5, |x, _| x.sqrt()),
    ("fmod", 0.0, libm::fmod),
    ("remainder", 0.0, libm::remainder),
    ("round", 0.0, |x, _| x.round()),
    ("rint", 0.0, |x, _| x.round_ties_even()),
    ("floor", 0.0, |x, _| x.floor()),
    ("ceil", 0.0, |x, _| x.ceil()),
];

fn apply<F: Float>(isa: Isa, name: &str, x: &mut [F], y: &mut [F]) -> Vec<F> {
    let mut z = vec![F::default(); x.len()];
    let [x, y, out] = [x, y, &mut z].map(|values| Line::from(Run::of(values)));
    let kernel = nd4j_formulas::find(name).unwrap().kernel(F::DTYPE).unwrap();
    kernel(isa, &Block { x, y, z: out, constants: [0.0; 2] });
    z
}

/// The distance in units of the last place. A wrong NaN, infinity or sign of zero is infinite.
fn distance<F: Float>(got: F, exact: f64) -> f64 {
    let (got, rounded): (f64, f64) = (got.cast(), F::from_f64(exact).cast());
    if exact.is_nan() || exact == 0.0 || (rounded.is_infinite() && !got.is_finite()) {
        let same = got.to_bits() == rounded.to_bits() || (got.is_nan() && exact.is_nan());
        return if same { 0.0 } else { f64::INFINITY };
    }
    let binade = f64::from_bits(exact.to_bits() & 0x7ff << 52);
    let unit = binade.max(F::min_positive_value().cast()) * F::epsilon().cast::<f64>();
    Some((got - exact).abs() / unit).filter(|error| !error.is_nan()).unwrap_or(f64::INFINITY)
}

/// Every pair of special values, then random bit patterns and the ranges where functions bend.
fn arguments<F: Float>(count: usize) -> (Vec<F>, Vec<F>) {
    let limits = [F::max_value(), F::min_positive_value(), F::min_positive_value() * F::epsilon()];
    let special = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 88.7, 89.4, 709.7, 710.4, f64::INFINITY, f64::NAN];
    let special: Vec<F> =
        special.map(F::from_f64).into_iter().chain(limits).flat_map(|v| [v, -v]).collect();
    let mut pairs: Vec<_> =
        special.iter().flat_map(|&x| special.iter().map(move |&y| (x, y))).collect();
    let mut rng = fastrand::Rng::with_seed(7);
    let mut draw = || {
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        sign * match rng.u8(..8) {
            0 if size_of::<F>() == 4 => f32::from_bits(rng.u32(..)).into(),
            0 => f64::from_bits(rng.u64(..)),
            1 => 1.0 + (rng.f64() - 0.5) * (-40.0 * rng.f64()).exp2(),
            2 => f64::from(rng.u32(..4000) << rng.u8(..10)) * std::f64::consts::FRAC_PI_2,
            3 => f64::from(rng.u8(..)) / 2.0,
            4 => rng.f64() * 2.0,
            _ => (rng.f64() * 22.0 - 10.0).exp2(),
        }
    };
    pairs.extend((0..count).map(|_| (F::from_f64(draw()), F::from_f64(draw()))));
    pairs.into_iter().unzip()
}

fn check<F: Float>(mut x: Vec<F>, mut y: Vec<F>, bounds: &[(&str, f64, Reference)]) {
    let mut broken = Vec::new();
    for &(name, bound, reference) in bounds {
        let exact: Vec<f64> =
            x.iter().zip(&y).map(|(x, y)| reference(x.cast(), y.cast())).collect();
        for isa in Isa::available() {
            let got = apply(isa, name, &mut x, &mut y);
            let errors = got.iter().zip(&exact).map(|(&got, &exact)| distance(got, exact));
            let (at, worst) = errors.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            if worst > bound {
                let (x, y, got, exact, isa) = (x[at], y[at], got[at], exact[at], isa.name());
                broken.push(format!(
                    "{name}({x:e}, {y:e}) on {isa}: {got:e}, not {exact:e}: {worst:.2}"
                ));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn single_precision_keeps_its_bounds() {
    let (x, y) = arguments::<f32>(400_000);
    check(x, y, BOUNDS);
}

#[test]
fn double_precision_keeps_its_bounds() {
    let (x, y) = arguments::<f64>(400_000);
    check(x, y, BOUNDS);
}

#[test]
#[ignore = "takes an hour"]
fn every_f32_keeps_the_bounds() {
    let unary = |row: &(&str, _, _)| !nd4j_formulas::find(row.0).unwrap().is_binary;
    let bounds: Vec<_> = BOUNDS.iter().copied().filter(unary).collect();
    for high in 0..1 << 12 {
        let x: Vec<_> = (0..1 << 20).map(|low| f32::from_bits(high << 20 | low)).collect();
        check(x.clone(), x, &bounds);
    }
}

#[test]
fn whole_powers_are_exact() {
    fn powers<F: Float>(limit: u64) {
        let cases = (2..300u64).flat_map(|base| {
            (0..).map_while(move |n| Some((base, n, base.checked_pow(n).filter(|&p| p <= limit)?)))
        });
        let cases: Vec<_> = cases.collect();
        let (mut x, mut y): (Vec<F>, Vec<F>) =
            cases.iter().map(|case| (case.0.cast::<F>(), case.1.cast::<F>())).unzip();
        for isa in Isa::available() {
            for (got, (base, n, power)) in apply(isa, "pow", &mut x, &mut y).iter().zip(&cases) {
                assert_eq!(got.cast::<f64>(), *power as f64, "{base}^{n} on {}", isa.name());
            }
        }
    }
    powers::<f32>(1 << 24);
    powers::<f64>(1 << 53);
}

#[test]
fn derivatives_match_difference_quotients() {
    let pairs = [
        ("sigmoid", "_sigmoidderivative"),
        ("tanh", "_tanhderivative"),
        ("swish", "_swishderivative"),
        ("gelu", "_geluderivative"),
        ("precise_gelu", "_precise_geluderivative"),
        ("mish", "_mishderivative"),
        ("selu", "seluderivative"),
        ("softsign", "softsignderivative"),
        ("hardtanh", "hardtanhderivative"),
        ("hard_sigmoid", "hard_sigmoidderivative"),
        ("rational_tanh", "rational_tanh_derivative"),
        ("rectified_tanh", "rectified_tanh_derivative"),
        ("leakyrelu", "leakyreluderivative"),
        ("cube", "cubederivative"),
        ("pow", "_powderivative"),
        ("tan", "tanderivative"),
    ];
    const STEP: f64 = 1e-6;
    let points: Vec<f64> = (-60..60).map(|k| f64::from(k) * 0.25 + 0.11).collect();
    for (isa, (function, derivative)) in
        Isa::available().into_iter().flat_map(|isa| pairs.map(|pair| (isa, pair)))
    {
        let at = |name, shift: f64| {
            let mut x: Vec<_> = points.iter().map(|x| x + shift).collect();
            apply(isa, name, &mut x, &mut vec![3.0; points.len()])
        };
        let (below, above) = (at(function, -STEP), at(function, STEP));
        for (k, slope) in at(derivative, 0.0).into_iter().enumerate() {
            let quotient = (above[k] - below[k]) / (2.0 * STEP);
            let allowed = 1e-6 * slope.abs().max(0.01);
            assert!((slope - quotient).abs() < allowed, "{derivative}({})", points[k]);
        }
    }
}

#[test]
fn activations_reach_their_limits() {
    const TOP: f32 = f32::INFINITY;
    let limits = [
        ("swish", 0.0, TOP),
        ("gelu", 0.0, TOP),
        ("precise_gelu", 0.0, TOP),
        ("mish", 0.0, TOP),
        ("softsign", -1.0, 1.0),
        ("rational_tanh", -1.7159, 1.7159),
        ("_swishderivative", 0.0, 1.0),
        ("_geluderivative", 0.0, 1.0),
        ("_precise_geluderivative", 0.0, 1.0),
        ("_mishderivative", 0.0, 1.0),
        ("_sigmoidderivative", 0.0, 0.0),
        ("_tanhderivative", 0.0, 0.0),
        ("rational_tanh_derivative", 0.0, 0.0),
    ];
    for (name, low, high) in limits {
        for isa in Isa::available() {
            let x = [-TOP, -1e35, 1e35, TOP, f32::NAN];
            let got = apply(isa, name, &mut { x }, &mut { x });
            for (got, limit) in got.iter().zip([low, low, high.min(1e35), high]) {
                assert!(*got == limit || (got - limit).abs() < 1e-6, "{name}: {got}, not {limit}");
            }
            assert!(got[4].is_nan(), "{name}");
        }
    }
}
