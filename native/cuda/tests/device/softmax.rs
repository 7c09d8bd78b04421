//! Softmax, its logarithm, and their gradients.

use nd4j_ops::offload::{Work, offer};
use nd4j_ops::reduce::AxisSet;

use crate::arrays::Layout::*;
use crate::arrays::{Array, FLOATS, drawn, working_epsilon};
use crate::device::on_device;

/// For one row, and the gradient of its result if that is to go backwards.
fn plain(x: &[f64], gradient: Option<&[f64]>, logarithm: bool) -> Vec<f64> {
    let peak = x.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = x.iter().map(|x| (x - peak).exp()).sum();
    let share = |k: usize| (x[k] - peak).exp() / total;
    let weighted = |(k, g): (usize, &f64)| if logarithm { *g } else { g * share(k) };
    let sum: f64 = gradient.into_iter().flatten().enumerate().map(weighted).sum();
    let result = |k: usize| match (gradient, logarithm) {
        (None, false) => share(k),
        (None, true) => x[k] - peak - total.ln(),
        (Some(g), false) => share(k) * (g[k] - sum),
        (Some(g), true) => g[k] - share(k) * sum,
    };
    (0..x.len()).map(result).collect()
}

#[test]
fn rows_are_normalised_forwards_and_backwards() {
    let cases = [([2, 2053], Dense), ([37, 70], ColumnMajor), ([300, 3], Strided)];
    for (dtype, (shape, layout)) in FLOATS.into_iter().flat_map(|dtype| cases.map(|c| (dtype, c))) {
        // Their exponentials would overflow a `float`.
        let scores = drawn(shape[0] * shape[1], 1, |random| 100.0 + 6.0 * random.f64());
        let (x, g) =
            (Array::of(dtype, &shape, layout, &scores), Array::random(dtype, &shape, Reversed, 2));
        let (scores, slopes) = (x.values(), g.values());
        for (inputs, logarithm) in [(1, false), (1, true), (2, false), (2, true)] {
            let z = Array::blank(dtype, &shape, Shifted);
            let work = Work::Softmax { axes: AxisSet(2), logarithm };
            on_device(|| offer(work, &[&x.view(), &g.view()][..inputs], &[&z.view()]));
            let rows = scores.chunks(shape[1]).zip(slopes.chunks(shape[1]));
            let rows = rows.flat_map(|(x, g)| plain(x, (inputs == 2).then_some(g), logarithm));
            let expected = Vec::from_iter(rows);
            let floor = if inputs == 1 && !logarithm { 0.0 } else { 1.0 };
            let allowed = |k: usize| 64.0 * working_epsilon(dtype) * expected[k].abs().max(floor);
            z.assert_near(&expected, allowed, (dtype, shape, inputs, logarithm));
        }
    }
}
