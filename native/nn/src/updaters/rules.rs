//! The formulas. Their conventions, such as where epsilon goes, are Deeplearning4j's.

use nd4j_kernels::Float;
use nd4j_kernels::math::Lanes;
use nd4j_kernels::simd::Cpu;
use nd4j_ops::offload::{Optimiser, Step};

use self::Parameter::*;
use super::precision::square;

/// The most arrays of state that an updater has.
pub const MOST_STATES: usize = 3;

#[derive(Clone, Copy)]
pub enum Parameter {
    Rate,
    Momentum,
    Decay,
    Epsilon,
}

impl Parameter {
    pub fn name(self) -> &'static str {
        match self {
            Rate => "the learning rate",
            Momentum => "the momentum or beta1",
            Decay => "the decay, rho or beta2",
            Epsilon => "epsilon",
        }
    }

    pub fn slot_in(self, settings: &mut Step) -> &mut f64 {
        match self {
            Rate => &mut settings.rate,
            Momentum => &mut settings.momentum,
            Decay => &mut settings.decay,
            Epsilon => &mut settings.epsilon,
        }
    }
}

/// The rate, raised to make up for a mean that began at zero.
fn rate_for_mean(k: &Step) -> f64 {
    let weight = 1.0 - k.momentum.powf(k.steps);
    // A mean that takes nothing in has no bias to correct.
    if weight == 0.0 { k.rate } else { k.rate / weight }
}

/// The same where the mean of the squares did too.
fn rate_for_both_means(k: &Step) -> f64 {
    rate_for_mean(k) * (1.0 - k.decay.powf(k.steps)).sqrt()
}

pub trait Rule {
    const NAME: Optimiser;
    const STATES: usize;
    /// In the order in which they arrive.
    const PARAMETERS: &[Parameter];

    fn corrected_rate(settings: &Step) -> f64;

    /// The update for a gradient. It also advances the state.
    fn step<S: Cpu, F: Float>(
        settings: &Step,
        gradient: Lanes<S, F>,
        state: &mut [Lanes<S, F>; MOST_STATES],
    ) -> Lanes<S, F>;
}

/// `Name(parameters) at rate => |settings, gradient, states| update`.
macro_rules! rules {
    ($($name:ident($($parameter:ident),+) at $rate:expr
        => |$k:ident, $gradient:ident, $($state:ident),+| $update:block)*) => {$(
        pub struct $name;

        impl Rule for $name {
            const NAME: Optimiser = Optimiser::$name;
            const STATES: usize = [$(stringify!($state)),+].len();
            const PARAMETERS: &[Parameter] = &[$($parameter),+];

            fn corrected_rate(settings: &Step) -> f64 {
                $rate(settings)
            }

            #[inline(always)]
            fn step<S: Cpu, F: Float>(
                $k: &Step,
                $gradient: Lanes<S, F>,
                [$($state,)+ ..]: &mut [Lanes<S, F>; MOST_STATES],
            ) -> Lanes<S, F> $update
        }
    )*};
}

rules! {
    Nesterov(Rate, Momentum) at plain_rate => |k, g, velocity| {
        let coasting = *velocity * k.momentum;
        *velocity = g.mul_add(-k.rate, coasting);
        velocity.mul_add(-1.0 - k.momentum, coasting)
    }

    AdaGrad(Rate, Epsilon) at plain_rate => |k, g, squares| {
        *squares = *squares + square(g);
        per_root(k, g, *squares)
    }

    RmsProp(Rate, Decay, Epsilon) at plain_rate => |k, g, squares| {
        per_root(k, g, average(squares, k.decay, square(g)))
    }

    AdaDelta(Decay, Epsilon) at plain_rate => |k, g, squares, squared_updates| {
        let divisor = (average(squares, k.decay, square(g)) + k.epsilon).at_least(k.resolution);
        let update = g * ((*squared_updates + k.epsilon) / divisor).sqrt();
        average(squared_updates, k.decay, square(update));
        update
    }

    Adam(Rate, Momentum, Decay, Epsilon) at rate_for_both_means => |k, g, squares, mean| {
        per_root(k, average(mean, k.momentum, g), average(squares, k.decay, square(g)))
    }

    AdaMax(Rate, Momentum, Decay, Epsilon) at rate_for_mean => |k, g, peak, mean| {
        *peak = g.abs().at_least(*peak * k.decay);
        average(mean, k.momentum, g) * k.rate / peak.at_least(k.resolution)
    }

    Nadam(Rate, Momentum, Decay, Epsilon) at rate_for_mean => |k, g, squares, mean| {
        let mut ahead = average(mean, k.momentum, g);
        per_root(k, average(&mut ahead, k.momentum, g), average(squares, k.decay, square(g)))
    }

    AmsGrad(Rate, Momentum, Decay, Epsilon) at rate_for_both_means
    => |k, g, squares, mean, peak| {
        *peak = average(squares, k.decay, square(g)).at_least(*peak);
        per_root(k, average(mean, k.momentum, g), *peak)
    }

    AdaBelief(Rate, Momentum, Decay, Epsilon) at rate_for_both_means
    => |k, g, spread, mean| {
        let surprise = g - average(mean, k.momentum, g);
        *spread = average(spread, k.decay, square(surprise)) + k.epsilon;
        per_root(k, *mean, *spread)
    }
}

fn plain_rate(settings: &Step) -> f64 {
    settings.rate
}

/// Moves a running mean towards a value, and returns it.
#[inline(always)]
fn average<S: Cpu, F: Float>(mean: &mut Lanes<S, F>, kept: f64, value: Lanes<S, F>) -> Lanes<S, F> {
    *mean = value.mul_add(1.0 - kept, *mean * kept);
    *mean
}

#[inline(always)]
fn per_root<S: Cpu, F: Float>(k: &Step, step: Lanes<S, F>, squares: Lanes<S, F>) -> Lanes<S, F> {
    // A mean square that was too small to store must not leave a tiny divisor.
    step * k.rate / (squares.at_least(k.resolution).sqrt() + k.epsilon)
}
