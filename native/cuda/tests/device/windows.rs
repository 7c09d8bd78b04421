//! `im2col`, pooling and their adjoints, against a list of every tap of every window.

use nd4j_array::DType;
use nd4j_ops::Number;
use nd4j_ops::offload::{Pooling, Slide, Work, offer};

use crate::arrays::{Array, FLOATS, LAYOUTS, drawn, working_epsilon};
use crate::device::on_device;

const BATCH: usize = 2;
const CHANNELS: usize = 3;
/// Windows overlap, skip inputs, and hang over both ends.
const WINDOW: [Slide; 3] = [
    Slide { input: 3, output: 3, kernel: 2, stride: 1, dilation: 1, before: 1 },
    Slide { input: 9, output: 5, kernel: 3, stride: 2, dilation: 2, before: 2 },
    Slide { input: 11, output: 4, kernel: 2, stride: 3, dilation: 1, before: -1 },
];
const IMAGE: [usize; 5] = [BATCH, 3, 9, 11, CHANNELS];
const POOLED: [usize; 5] = [BATCH, 3, 5, 4, CHANNELS];
const COLUMNS: [usize; 8] = [BATCH, 3, 5, 4, CHANNELS, 2, 3, 2];
const TAPS: usize = 2 * 3 * 2;

/// For each element of the columns, its row-major position in the image, unless it is padding.
fn taps() -> Vec<Option<usize>> {
    let source = |number: usize| {
        let at = |k: usize| number / COLUMNS[k + 1..].iter().product::<usize>() % COLUMNS[k];
        let mut position = at(0);
        for (k, slide) in WINDOW.iter().enumerate() {
            let padded = at(1 + k) * slide.stride + at(5 + k) * slide.dilation;
            let input = padded.checked_add_signed(-slide.before).filter(|&i| i < slide.input)?;
            position = position * slide.input + input;
        }
        Some(position * CHANNELS + at(4))
    };
    (0..COLUMNS.iter().product()).map(source).collect()
}

/// Halves from -4 to 4, which often tie.
fn array(dtype: DType, shape: &[usize], number: usize) -> Array {
    let draw = |random: &mut fastrand::Rng| f64::from(random.i8(-8..=8)) / 2.0;
    let values = drawn(shape.iter().product(), number as u64, draw);
    Array::of(dtype, shape, LAYOUTS[number % 5], &values)
}

fn result_of(work: Work, inputs: &[&Array], shape: &[usize], number: usize) -> Array {
    let z = Array::blank(inputs[0].dtype(), shape, LAYOUTS[number % 5]);
    let inputs = Vec::from_iter(inputs.iter().map(|input| input.view()));
    on_device(|| offer(work, &Vec::from_iter(&inputs), &[&z.view()]));
    z
}

#[test]
fn columns_copy_their_taps_and_fold_back_into_sums() {
    for (k, dtype) in FLOATS.into_iter().enumerate() {
        let (image, columns) = (array(dtype, &IMAGE, k), array(dtype, &COLUMNS, k + 1));
        let (pixels, mut sums) = (image.values(), vec![0.0; IMAGE.iter().product()]);
        let copies = Vec::from_iter(taps().iter().map(|tap| tap.map_or(-7.0, |at| pixels[at])));
        let unfold = Work::Unfold(WINDOW, Number::Real(-7.0));
        result_of(unfold, &[&image], &COLUMNS, k + 2).assert_is(&copies, dtype);

        for (tap, value) in taps().into_iter().zip(columns.values()) {
            tap.into_iter().for_each(|at| sums[at] += value);
        }
        result_of(Work::Fold(WINDOW), &[&columns], &IMAGE, k + 3).assert_is(&sums, dtype);
    }
}

/// The result for the values of one window, and its derivative by each.
fn pooled(pooling: Pooling, x: &[f64]) -> (f64, Vec<f64>) {
    let mean = |count: f64| (x.iter().sum::<f64>() / count, vec![1.0 / count; x.len()]);
    match pooling {
        Pooling::Max => {
            let peak = x.iter().copied().fold(f64::MIN, f64::max);
            let winner = x.iter().position(|&x| x == peak);
            (peak, (0..x.len()).map(|k| f64::from(Some(k) == winner)).collect())
        }
        Pooling::MeanOfTaps => mean(x.len() as f64),
        Pooling::MeanOfKernel => mean(TAPS as f64),
        Pooling::Norm(power) => {
            let power = power as f64;
            let norm = x.iter().map(|x| x.abs().powf(power)).sum::<f64>().powf(1.0 / power);
            let slope = |x: f64| (x.abs() / norm).powf(power - 1.0).copysign(x);
            (norm, x.iter().map(|&x| if x == 0.0 { 0.0 } else { slope(x) }).collect())
        }
    }
}

#[test]
fn each_pooling_and_its_gradient_follow_their_definitions() {
    use Pooling::*;
    let (taps, poolings) = (taps(), [Max, MeanOfTaps, MeanOfKernel, Norm(1), Norm(2), Norm(3)]);
    for (k, pooling) in poolings.into_iter().enumerate() {
        for dtype in FLOATS {
            let (image, gradient) = (array(dtype, &IMAGE, k), array(dtype, &POOLED, k + 1));
            let pixels = image.values();
            let (mut results, mut sums) = (Vec::new(), vec![0.0; pixels.len()]);
            for (window, given) in taps.chunks(TAPS).zip(gradient.values()) {
                let inside = window.iter().flatten();
                let (result, slopes) =
                    pooled(pooling, &Vec::from_iter(inside.clone().map(|&at| pixels[at])));
                results.push(result);
                inside.zip(slopes).for_each(|(&at, slope)| sums[at] += given * slope);
            }
            let (work, allowed) = (Work::Pool(WINDOW, pooling), |_| 256.0 * working_epsilon(dtype));
            result_of(work, &[&image], &POOLED, k + 2).assert_near(&results, allowed, (k, dtype));
            let spread = result_of(work, &[&image, &gradient], &IMAGE, k + 3);
            spread.assert_near(&sums, allowed, (k, dtype, "backwards"));
        }
    }
}
