//! What becomes of one window when channels are kept apart. A vector holds neighbouring channels.

use fearless_simd::prelude::*;
use nd4j_array::{DType, Loop};
use nd4j_kernels::math::{Flags, Lanes};
use nd4j_kernels::simd::{Cpu, Vector};
use nd4j_kernels::{Float, Isa, dispatch};

/// A function of the taps that are not padding.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// The greatest, or NaN. The first of equals gets the gradient.
    Max,
    Sum(Divisor),
    /// The p-norm, which neither overflows nor underflows on the way.
    Norm(usize),
    /// The sum of the products with the weights, plus a bias.
    Weighted,
    /// The greatest sum with a weight. It has no gradient.
    Dilation,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Divisor {
    One,
    /// The number of taps that are not padding.
    Taps,
    /// The number of all taps.
    Kernel,
}

/// Where one tap is, from the start of its window.
#[derive(Clone, Copy, Default)]
pub struct Tap {
    pub x: isize,
    pub dx: isize,
    pub weight: isize,
    /// Whether its gradient is this task's to write.
    pub is_owned: bool,
}

/// The operands of a window. Going backward, `y` is the output's gradient.
#[derive(Clone, Copy)]
pub struct Site<T> {
    pub x: *mut T,
    pub y: *mut T,
    pub dx: *mut T,
    pub weights: *mut T,
    /// The bias going forward, and the weights' gradient going backward.
    pub extra: *mut T,
}

impl<T> Site<T> {
    /// Moved by offsets in `x`, `y`, `dx` and the channels of the weights.
    #[inline(always)]
    fn moved(self, [x, y, dx, channel]: [isize; 4]) -> Self {
        Self {
            x: self.x.wrapping_offset(x),
            y: self.y.wrapping_offset(y),
            dx: self.dx.wrapping_offset(dx),
            weights: self.weights.wrapping_offset(channel),
            extra: self.extra.wrapping_offset(channel),
        }
    }
}

/// Windows that have the same taps.
pub struct Sweep<'t> {
    pub rule: Rule,
    pub backward: bool,
    pub dtype: DType,
    pub divisor: f64,
    pub taps: &'t [Tap],
    pub origin: Site<u8>,
    /// Innermost first, with strides as for [`Site::moved`].
    pub loops: [Loop<4>; 3],
}

impl Sweep<'_> {
    /// Applies the rule. Gradients are added to `dx` and to the weights' gradient.
    ///
    /// # Safety
    /// At `offsets` and at each step of the loops from there, each operand that the rule uses must
    /// have a whole vector of FLOAT or DOUBLE at each tap; `dx` only at those that are owned.
    /// [`Rule::Sum`] and [`Rule::Weighted`] may be given no others going backward. `extra` needs
    /// one vector going forward, and one at each tap's weight going backward.
    pub unsafe fn run(&self, isa: Isa, offsets: [isize; 4]) {
        // SAFETY: passed on from the caller.
        unsafe {
            match self.dtype {
                DType::F32 => dispatch!(isa, simd => self.run_on::<_, f32>(simd, offsets)),
                _ => dispatch!(isa, simd => self.run_on::<_, f64>(simd, offsets)),
            }
        }
    }

    /// # Safety
    /// As for [`Self::run`].
    #[inline(always)]
    unsafe fn run_on<S: Cpu, F: Float>(&self, simd: S, offsets: [isize; 4]) {
        let Site { x, y, dx, weights, extra } = self.origin;
        let [x, y, dx, weights, extra] = [x, y, dx, weights, extra].map(<*mut u8>::cast::<F>);
        let first = Site { x, y, dx, weights, extra }.moved(offsets);
        let ([inner, middle, outer], taps) = (self.loops, self.taps);
        let zero = Lanes::<S, F>(Vector::<S, F>::splat(simd, F::zero()));
        let divisor = zero.like(self.divisor);
        macro_rules! each {
            ($taps:expr, $method:ident($($argument:expr),*)) => {{
                let (taps, mut plane) = ($taps, first);
                for _ in 0..outer.len {
                    let mut line = plane;
                    for _ in 0..middle.len {
                        let mut site = line;
                        for _ in 0..inner.len {
                            Taps { zero, site, taps }.$method($($argument),*);
                            site = site.moved(inner.strides);
                        }
                        line = line.moved(middle.strides);
                    }
                    plane = plane.moved(outer.strides);
                }
            }};
        }
        // The usual windows, of two by two and three by three, keep their offsets in registers.
        macro_rules! unrolled {
            ($($call:tt)*) => {
                match *taps {
                    [a, b, c, d] => each!(&[a, b, c, d], $($call)*),
                    [a, b, c, d, e, f, g, h, i] => each!(&[a, b, c, d, e, f, g, h, i], $($call)*),
                    _ => each!(taps, $($call)*),
                }
            };
        }
        match (self.rule, self.backward) {
            (Rule::Max, false) => unrolled!(max()),
            (Rule::Max, true) => unrolled!(max_backward()),
            (Rule::Sum(_), false) => unrolled!(sum(divisor)),
            (Rule::Sum(_), true) => each!(taps, sum_backward(divisor)),
            (Rule::Norm(power), false) => each!(taps, norm(power)),
            (Rule::Norm(power), true) => each!(taps, norm_backward(power)),
            (Rule::Weighted, false) => unrolled!(weighted()),
            (Rule::Weighted, true) => each!(taps, weighted_backward()),
            (Rule::Dilation, _) => each!(taps, dilation()),
        }
    }
}

/// One window. Only [`Sweep::run`] makes these, and its caller vouches for every address.
#[derive(Clone, Copy)]
struct Taps<'t, S: Cpu, F: Float> {
    zero: Lanes<S, F>,
    site: Site<F>,
    taps: &'t [Tap],
}

impl<S: Cpu, F: Float> Taps<'_, S, F> {
    #[inline(always)]
    fn get(self, operand: *mut F, offset: isize) -> Lanes<S, F> {
        // SAFETY: see the type.
        Lanes(unsafe { operand.wrapping_offset(offset).cast::<Vector<S, F>>().read_unaligned() })
    }

    #[inline(always)]
    fn set(self, operand: *mut F, offset: isize, value: Lanes<S, F>) {
        // SAFETY: see the type.
        unsafe { operand.wrapping_offset(offset).cast::<Vector<S, F>>().write_unaligned(value.0) }
    }

    #[inline(always)]
    fn add(self, operand: *mut F, offset: isize, term: Lanes<S, F>) {
        self.set(operand, offset, self.get(operand, offset) + term);
    }

    #[inline(always)]
    fn x(self, tap: &Tap) -> Lanes<S, F> {
        self.get(self.site.x, tap.x)
    }

    #[inline(always)]
    fn greatest(self) -> Lanes<S, F> {
        let mut best = Greatest::of_none(self.zero);
        for tap in self.taps {
            best.meet(self.x(tap));
        }
        best.value()
    }

    #[inline(always)]
    fn max(self) {
        self.set(self.site.y, 0, self.greatest());
    }

    #[inline(always)]
    fn max_backward(self) {
        let (best, mut unclaimed) = (self.greatest(), self.get(self.site.y, 0));
        for tap in self.taps {
            let wins = self.x(tap).eq(best) | self.x(tap).is_nan();
            if tap.is_owned {
                self.add(self.site.dx, tap.dx, wins.select(unclaimed, 0.0));
            }
            unclaimed = wins.select(0.0, unclaimed);
        }
    }

    #[inline(always)]
    fn sum(self, divisor: Lanes<S, F>) {
        /// A large window is summed in blocks, which keeps its rounding error down.
        const BLOCK: usize = 128;
        let mut total = self.zero;
        for block in self.taps.chunks(BLOCK) {
            let mut sum = self.zero;
            for tap in block {
                sum = sum + self.x(tap);
            }
            total = total + sum;
        }
        self.set(self.site.y, 0, total / divisor);
    }

    #[inline(always)]
    fn sum_backward(self, divisor: Lanes<S, F>) {
        let share = self.get(self.site.y, 0) / divisor;
        for tap in self.taps {
            self.add(self.site.dx, tap.dx, share);
        }
    }

    /// The greatest magnitude, or 1 if that cannot be divided by, and the norm in units of it.
    #[inline(always)]
    fn scaled_norm(self, power: usize) -> [Lanes<S, F>; 2] {
        let (mut best, mut sum) = (Greatest::of_none(self.zero), self.zero);
        for tap in self.taps {
            best.meet(self.x(tap).abs());
        }
        let greatest = best.value();
        let unit = (greatest.gt(0.0) & greatest.is_finite()).select(greatest, 1.0);
        for tap in self.taps {
            sum = sum + raised(self.x(tap).abs() / unit, power);
        }
        match power {
            1 => [unit, sum],
            2 => [unit, sum.sqrt()],
            _ => [unit, (sum.log() / power as f64).exp()],
        }
    }

    #[inline(always)]
    fn norm(self, power: usize) {
        let [unit, norm] = self.scaled_norm(power);
        self.set(self.site.y, 0, unit * norm);
    }

    #[inline(always)]
    fn norm_backward(self, power: usize) {
        let [unit, norm] = self.scaled_norm(power);
        let factor = self.get(self.site.y, 0) / raised(norm, power - 1);
        for tap in self.taps {
            if tap.is_owned {
                let x = self.x(tap);
                let slope = raised(x.abs() / unit, power - 1).copysign(x);
                self.add(self.site.dx, tap.dx, x.eq(0.0).select(0.0, slope * factor));
            }
        }
    }

    #[inline(always)]
    fn weighted(self) {
        let mut sum = self.get(self.site.extra, 0);
        for tap in self.taps {
            sum = self.x(tap).mul_add(self.get(self.site.weights, tap.weight), sum);
        }
        self.set(self.site.y, 0, sum);
    }

    #[inline(always)]
    fn weighted_backward(self) {
        let (Site { dx, weights, extra: dw, .. }, dy) = (self.site, self.get(self.site.y, 0));
        for tap in self.taps {
            self.add(dx, tap.dx, dy * self.get(weights, tap.weight));
            self.add(dw, tap.weight, dy * self.x(tap));
        }
    }

    #[inline(always)]
    fn dilation(self) {
        let mut best = Greatest::of_none(self.zero);
        for tap in self.taps {
            best.meet(self.x(tap) + self.get(self.site.weights, tap.weight));
        }
        self.set(self.site.y, 0, best.value());
    }
}

/// A running maximum. NaNs are noted apart, which keeps the chain of dependent steps short.
struct Greatest<S: Cpu, F: Float> {
    number: Lanes<S, F>,
    has_nan: Flags<S, F>,
}

impl<S: Cpu, F: Float> Greatest<S, F> {
    #[inline(always)]
    fn of_none(zero: Lanes<S, F>) -> Self {
        Self { number: zero.like(f64::NEG_INFINITY), has_nan: zero.is_nan() }
    }

    #[inline(always)]
    fn meet(&mut self, other: Lanes<S, F>) {
        self.number = Lanes(self.number.0.max(other.0));
        self.has_nan = self.has_nan | other.is_nan();
    }

    #[inline(always)]
    fn value(self) -> Lanes<S, F> {
        self.has_nan.select(f64::NAN, self.number)
    }
}

#[inline(always)]
fn raised<S: Cpu, F: Float>(mut base: Lanes<S, F>, mut power: usize) -> Lanes<S, F> {
    let mut result = base.like(1.0);
    while power > 0 {
        if power & 1 == 1 {
            result = result * base;
        }
        (base, power) = (base * base, power >> 1);
    }
    result
}
