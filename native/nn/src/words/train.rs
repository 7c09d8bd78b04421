//! One step of gradient descent for each example.

use nd4j_array::{DType, Line, Result};
use nd4j_kernels::{Float, Isa};
use nd4j_ops::custom::reserve;

use super::batch::Batch;
use super::bench::{Bench, GROUP};
use super::model::{Model, REACH};

/// The generator of word2vec's negative samples.
fn next_state(state: u64) -> u64 {
    state.wrapping_mul(25_214_903_917).wrapping_add(11)
}

/// The rows that one example touches.
#[derive(Default)]
struct Example<'a> {
    /// Their mean predicts the word.
    inputs: Vec<Line<'a>>,
    /// The inputs that learn.
    trained: Vec<Line<'a>>,
    /// One logistic regression each: the tree's nodes, and then the samples.
    outputs: Vec<Line<'a>>,
    wanted: Vec<f32>,
    nodes: usize,
}

impl<'a> Example<'a> {
    /// With room for any example of the batch, so that training cannot fail part of the way.
    fn suiting(batch: &Batch) -> Result<Self> {
        let (mut example, [inputs, outputs]) = (Self::default(), batch.widths());
        reserve(&mut example.inputs, inputs + 1)?;
        reserve(&mut example.trained, inputs + 1)?;
        reserve(&mut example.outputs, outputs)?;
        reserve(&mut example.wanted, outputs)?;
        Ok(example)
    }

    fn find(&mut self, model: &Model<'a>, batch: &Batch, index: usize) {
        self.inputs.clear();
        self.trained.clear();
        self.outputs.clear();
        self.wanted.clear();
        for (word, learns) in batch.context(index) {
            let row = model.words.fetch(word);
            self.inputs.push(row);
            if learns && model.inferred.is_none() {
                self.trained.push(row);
            }
        }
        self.inputs.extend(model.inferred);
        self.trained.extend(model.inferred);
        batch.path(index).for_each(|(node, wanted)| self.expect(model.nodes.fetch(node), wanted));
        self.nodes = self.outputs.len();
        if let Some((word, mut state)) = batch.sampling(index) {
            self.expect(model.sampled.fetch(word), true);
            for _ in 0..batch.negatives {
                state = next_state(state);
                let other = model.draw(state, batch.len() == 1);
                if other != word {
                    self.expect(model.sampled.fetch(other), false);
                }
            }
        }
    }

    #[inline]
    fn expect(&mut self, row: Line<'a>, wanted: bool) {
        self.outputs.push(row);
        self.wanted.push(f32::from(wanted));
    }

    /// Replaces the products of the outputs from `first` on by their steps. Beyond the table of
    /// the logistic function a sample is saturated, and a node is left alone.
    #[inline]
    fn steps<F: Float>(&self, model: &Model, first: usize, rate: F, products: &mut [F]) {
        let mut given = [F::zero(); GROUP];
        model.logistic(products, &mut given);
        let reach = F::from_f64(REACH);
        for (k, (product, &given)) in products.iter_mut().zip(&given).enumerate() {
            let wanted = F::from_f32(self.wanted[first + k]);
            *product = match *product {
                x if -reach <= x && x < reach => rate * (wanted - given),
                x if first + k < self.nodes || x.is_nan() => F::zero(),
                x => rate * if x > F::zero() { wanted - F::one() } else { wanted },
            };
        }
    }

    fn learn<F: Float>(&self, bench: &Bench<F>, model: &Model, rate: f64) {
        let [hidden, correction] = bench.cleared();
        let mut weights = [F::from_f64(1.0 / self.inputs.len() as f64); GROUP];
        bench.in_groups(&self.inputs, false, |_, rows| {
            rows.exchange::<true, false>(&weights, hidden, hidden)
        });
        let trains_outputs = model.inferred.is_none();
        // The rows of a group differ, so their products need not wait for each other's updates.
        bench.in_groups(&self.outputs, trains_outputs, |first, rows| {
            rows.dots(hidden, &mut weights);
            self.steps(model, first, F::from_f64(rate), &mut weights[..rows.len()]);
            if trains_outputs {
                rows.exchange::<true, true>(&weights, correction, hidden)
            } else {
                rows.exchange::<true, false>(&weights, correction, hidden)
            }
        });
        bench.in_groups(&self.trained, true, |_, rows| {
            rows.exchange::<false, true>(&[F::one(); GROUP], correction, correction)
        });
    }
}

pub fn train(isa: Isa, model: &Model, batch: &Batch) -> Result<()> {
    match model.dtype {
        DType::F64 => train_in::<f64>(isa, model, batch),
        _ => train_in::<f32>(isa, model, batch),
    }
}

fn train_in<F: Float>(isa: Isa, model: &Model, batch: &Batch) -> Result<()> {
    let bench = Bench::<F>::new(isa, model.width)?;
    let mut examples = [Example::suiting(batch)?, Example::suiting(batch)?];
    // Each example's rows are on their way from memory while the one before it is learnt.
    for index in 0..=batch.len() {
        if index < batch.len() {
            examples[index % 2].find(model, batch, index);
        }
        if let Some(last) = index.checked_sub(1) {
            examples[last % 2].learn(&bench, model, batch.rates[last]);
        }
    }
    Ok(())
}
