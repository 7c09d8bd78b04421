//! The host's side of `random.cu`.

use nd4j_array::Result;
use nd4j_ops::random::{Draw, Stream};

use super::operand::{Operand, Placed};
use super::walk::{Walk, memory_order, row_major};
use super::{Launcher, has_doubles};
use crate::modules::Module::Random;

#[repr(C)]
struct Sample {
    len: usize,
    stream: [u64; 2],
    law: i64,
    numbers: [f64; 4],
    positions: Walk<1>,
    inputs: [Operand; 2],
    z: Operand,
}

/// The laws from here on need the resolution of a `double`, and the last two look up tables.
const FIRST_DISCRETE: i64 = 8;
const FIRST_WITH_TABLES: i64 = 9;

impl Launcher<'_> {
    pub(super) fn sample(
        &mut self,
        stream: Stream,
        draw: Draw,
        [x, y, z]: [&Placed; 3],
    ) -> Result<()> {
        let (law, given): (i64, &[f64]) = match &draw {
            Draw::Uniform(numbers) => (0, numbers),
            Draw::Normal(numbers) => (1, numbers),
            Draw::LogNormal(numbers) => (2, numbers),
            Draw::TruncatedNormal(numbers) => (3, numbers),
            Draw::Exponential(numbers) => (4, numbers),
            Draw::Bernoulli(chance) => (5, &[*chance]),
            Draw::Merge(chance) => (6, &[*chance]),
            Draw::Dropout(numbers) => (7, numbers),
            Draw::Binomial(numbers) => (8, numbers),
            Draw::UnequalTrials => (9, &[x.len() as f64]),
            Draw::Choice(total) => (10, &[x.len() as f64, *total]),
        };
        let (len, order) = (z.len(), memory_order(z.view()));
        let params = Sample {
            len,
            stream: stream.parts(),
            law,
            numbers: std::array::from_fn(|k| given.get(k).copied().unwrap_or(0.0)),
            positions: Walk::along(&row_major(&z.view().shape()), &order),
            inputs: [x, y]
                .map(|input| input.operand(if law < FIRST_WITH_TABLES { &order } else { &[0] })),
            z: z.operand(&order),
        };
        let name =
            if has_doubles([z]) || law >= FIRST_DISCRETE { "sample_f64" } else { "sample_f32" };
        self.launch_threads((Random, name), len, &params)
    }
}
