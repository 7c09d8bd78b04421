//! One step of each optimiser, and how states of 16 bits are rounded.

use nd4j_array::DType::{Bf16, F16};
use nd4j_ops::offload::Optimiser::{self, *};
use nd4j_ops::offload::{Step, Work, offer};

use crate::arrays::Layout::*;
use crate::arrays::{Array, FLOATS, LAYOUTS, drawn, precision, working_epsilon};
use crate::device::on_device;

const STEP: Step =
    Step { rate: 0.5, momentum: 0.8, decay: 0.9, epsilon: 0.01, steps: 3.0, resolution: 0.0 };

/// From the gradient and the states to the update and the new states.
fn plain(optimiser: Optimiser, [g, first, second, third]: [f64; 4]) -> Vec<f64> {
    let Step { rate, momentum, decay, epsilon, .. } = STEP;
    let blend = |kept: f64, old: f64, new: f64| kept * old + (1.0 - kept) * new;
    let (squares, mean) = (blend(decay, first, g * g), blend(momentum, second, g));
    let per_root = |step: f64, squares: f64| rate * step / (squares.sqrt() + epsilon);
    match optimiser {
        Nesterov => {
            let velocity = momentum * first - rate * g;
            vec![momentum * first - (1.0 + momentum) * velocity, velocity]
        }
        AdaGrad => vec![per_root(g, first + g * g), first + g * g],
        RmsProp => vec![per_root(g, squares), squares],
        AdaDelta => {
            let update = g * ((second + epsilon) / (squares + epsilon)).sqrt();
            vec![update, squares, blend(decay, second, update * update)]
        }
        Adam => vec![per_root(mean, squares), squares, mean],
        AdaMax => {
            let peak = g.abs().max(decay * first);
            vec![rate * mean / peak, peak, mean]
        }
        Nadam => vec![per_root(blend(momentum, mean, g), squares), squares, mean],
        AmsGrad => vec![per_root(mean, squares.max(third)), squares, mean, squares.max(third)],
        AdaBelief => {
            let spread = blend(decay, first, (g - mean).powi(2)) + epsilon;
            vec![per_root(mean, spread), spread, mean]
        }
    }
}

/// The gradient becomes the update, and each state its successor.
fn step_in_place(optimiser: Optimiser, arrays: &[Array]) {
    let views = Vec::from_iter(arrays.iter().map(Array::view));
    let views = Vec::from_iter(&views);
    on_device(|| offer(Work::Update(optimiser, STEP), &views, &views));
}

#[test]
fn each_optimiser_follows_its_rule() {
    const SHAPE: [usize; 2] = [17, 19];
    for optimiser in [Nesterov, AdaGrad, RmsProp, AdaDelta, Adam, AdaMax, Nadam, AmsGrad, AdaBelief]
    {
        for dtype in FLOATS {
            let arrays: [Array; 4] = std::array::from_fn(|k| match k {
                0 => Array::random(dtype, &SHAPE, Reversed, 0),
                _ => {
                    let state = drawn(17 * 19, k as u64, |random| 0.5 + random.f64());
                    Array::of(dtype, &SHAPE, LAYOUTS[k], &state)
                }
            });
            let old = arrays.each_ref().map(Array::values);
            let new = (0..17 * 19).map(|at| plain(optimiser, old.each_ref().map(|old| old[at])));
            let new = Vec::from_iter(new);
            let arrays = &arrays[..new[0].len()];
            step_in_place(optimiser, arrays);
            for (k, array) in arrays.iter().enumerate() {
                let expected = Vec::from_iter(new.iter().map(|results| results[k]));
                let case = (optimiser as u8, dtype, k);
                array.assert_near(&expected, |_| 32.0 * working_epsilon(dtype), case);
            }
        }
    }
}

#[test]
fn a_short_state_gains_on_average_what_is_too_small_to_store() {
    const LEN: usize = 5000;
    for dtype in [F16, Bf16] {
        // States from 1 to 2 are this far apart. Rounding to the nearest would never move one.
        let [spacing, _] = precision(dtype);
        let gradient = drawn(LEN, 1, |random| (spacing * (0.1 + 0.3 * random.f64())).sqrt());
        let state = drawn(LEN, 2, |random| 1.0 + 0.9 * random.f64());
        let arrays = [gradient, state].map(|values| Array::of(dtype, &[LEN], Dense, &values));
        let [gradient, old] = arrays.each_ref().map(Array::values);
        step_in_place(AdaGrad, &arrays);

        let gains = arrays[1].values().into_iter().zip(old).map(|(new, old)| (new - old) / spacing);
        let gains = Vec::from_iter(gains);
        assert!(gains.iter().all(|&gain| gain == 0.0 || gain == 1.0), "{dtype}");
        let (gained, due): (f64, f64) =
            (gains.iter().sum(), gradient.iter().map(|g| g * g / spacing).sum());
        assert!((gained - due).abs() < 5.0 * due.sqrt(), "{dtype} gained {gained} of {due}");
    }
}
