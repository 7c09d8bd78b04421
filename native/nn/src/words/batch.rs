//! The examples of a call, copied so that they cannot change once they are checked.

use nd4j_array::{Error, Result, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::{Call, read_all, read_integers};

use super::model::{Model, Table};

/// Fills up the shorter lists of a batch.
const PADDING: i64 = -1;
/// Far more than any model draws for one example.
const MOST_NEGATIVES: i64 = 1 << 16;

/// A list of integers for each example.
#[derive(Default)]
struct Lists {
    values: Vec<i64>,
    width: usize,
}

impl Lists {
    /// From a matrix with a row for each example. A single example needs only a vector.
    fn read(isa: Isa, name: &str, view: &View, examples: usize) -> Result<Self> {
        if view.is_empty() {
            return Ok(Self::default());
        }
        let shape = view.shape();
        if !(shape.len() == 2 && shape[0] == examples || shape.len() < 2 && examples == 1) {
            return Err(Error::argument(format_args!(
                "{name} has shape {shape:?}, but alpha has {examples} examples"
            )));
        }
        Ok(Self { values: integers(isa, name, view)?, width: view.len() / examples })
    }

    /// From an array with one number for each example.
    fn read_one_each(isa: Isa, name: &str, view: &View, examples: usize) -> Result<Self> {
        if view.len() != examples {
            let len = view.len();
            return Err(Error::argument(format_args!(
                "{name} has {len} elements, but alpha has {examples} examples"
            )));
        }
        Ok(Self { values: integers(isa, name, view)?, width: 1 })
    }

    #[inline]
    fn of(&self, example: usize) -> &[i64] {
        &self.values[example * self.width..][..self.width]
    }

    fn check_rows(self, name: &str, table: Table, padded: bool) -> Result<Self> {
        let (least, rows) = (if padded { PADDING } else { 0 }, table.rows());
        match self.values.iter().find(|&&index| index < least || index >= rows as i64) {
            Some(index) => Err(Error::argument(format_args!(
                "{name} has index {index}, but {} has {rows} rows",
                table.name
            ))),
            None => Ok(self),
        }
    }

    fn check_width(self, name: &str, other_name: &str, other: &Self) -> Result<Self> {
        if self.width != other.width {
            let (own, others) = (self.width, other.width);
            return Err(Error::argument(format_args!(
                "{name} has {own} numbers for each example, but {other_name} has {others}"
            )));
        }
        Ok(self)
    }
}

fn integers(isa: Isa, name: &str, view: &View) -> Result<Vec<i64>> {
    if view.dtype().is_floating() {
        return Err(Error::argument(format_args!("{name} is {}, not integers", view.dtype())));
    }
    read_integers(isa, view)
}

#[derive(Default)]
pub struct Batch {
    /// The learning rate of each example.
    pub rates: Vec<f64>,
    /// How many words each example draws.
    pub negatives: usize,
    context: Lists,
    locked: Lists,
    /// If there are any, only so many of the last rows of each context are trained.
    labels: Option<Lists>,
    nodes: Lists,
    codes: Lists,
    positives: Lists,
    seeds: Lists,
}

impl Batch {
    pub fn of_skipgram(call: &Call, model: &Model) -> Result<Self> {
        let inputs = call.inputs;
        let mut batch = Self::predicting(call, model, &inputs[2..4], &inputs[9..11])?;
        if model.inferred.is_none() {
            batch.context = Lists::read_one_each(call.isa, "target", &inputs[0], batch.len())?
                .check_rows("target", model.words, false)?;
        }
        Ok(batch)
    }

    pub fn of_cbow(call: &Call, model: &Model) -> Result<Self> {
        let (isa, inputs) = (call.isa, call.inputs);
        let (labels, locked) = (&inputs[12], &inputs[13]);
        let mut batch = Self::predicting(call, model, &inputs[3..5], &inputs[10..12])?;
        let examples = batch.len();
        batch.context = Lists::read(isa, "context", &inputs[2], examples)?;
        batch.context = batch.context.check_rows("context", model.words, true)?;
        if !locked.is_empty() {
            let locked = Lists::read(isa, "lockedWords", locked, examples)?;
            batch.locked = locked.check_width("lockedWords", "context", &batch.context)?;
        }
        if call.flag(0) == Some(false) {
            let labels = match labels.is_empty() {
                true => Lists::default(),
                false => Lists::read_one_each(isa, "numLabels", labels, examples)?,
            };
            if let Some(count) = labels.values.iter().find(|&&count| count < 0) {
                return Err(Error::argument(format_args!("numLabels has the count {count}")));
            }
            batch.labels = Some(labels);
        }
        Ok(batch)
    }

    /// All but the contexts. `paths` is `indices` and `codes`; `steps` is `alpha` and the seeds.
    fn predicting(call: &Call, model: &Model, paths: &[View], steps: &[View]) -> Result<Self> {
        let (isa, examples) = (call.isa, steps[0].len());
        let nodes = Lists::read(isa, "indices", &paths[0], examples)?;
        let nodes = nodes.check_rows("indices", model.nodes, true)?;
        let codes = Lists::read(isa, "codes", &paths[1], examples)?;
        let codes = codes.check_width("codes", "indices", &nodes)?;
        let mut turns = nodes.values.iter().zip(&codes.values);
        if let Some((_, code)) = turns.find(|&(&node, &code)| node != PADDING && code & !1 != 0) {
            return Err(Error::argument(format_args!("codes has {code}, which is not 0 or 1")));
        }
        let mut batch = Self { rates: read_all(isa, &steps[0])?, nodes, codes, ..Self::default() };
        match call.integers.get(1).copied().unwrap_or(0) {
            0 => {}
            negatives @ 1..=MOST_NEGATIVES if !model.unigrams.is_empty() => {
                batch.negatives = negatives as usize;
                batch.seeds = Lists::read_one_each(isa, "randomValue", &steps[1], examples)?;
                batch.positives =
                    Lists::read_one_each(isa, "ngStarter", &call.inputs[1], examples)?.check_rows(
                        "ngStarter",
                        model.sampled,
                        false,
                    )?;
            }
            1..=MOST_NEGATIVES => return Err(Error::argument("negTable is empty")),
            other => {
                let message = format!("nsRounds is {other}, but must be 0 to {MOST_NEGATIVES}");
                return Err(Error::argument(message));
            }
        }
        Ok(batch)
    }

    pub fn len(&self) -> usize {
        self.rates.len()
    }

    /// The most rows that [`Self::context`] gives, and the most that are compared with their mean.
    pub fn widths(&self) -> [usize; 2] {
        [self.context.width, self.nodes.width + 1 + self.negatives]
    }

    /// The rows of `syn0` that predict an example, and whether each is trained.
    pub fn context(&self, example: usize) -> impl Iterator<Item = (usize, bool)> {
        let (words, locked) = (self.context.of(example), self.locked.of(example));
        let real = move || words.iter().enumerate().filter(|&(_, &word)| word != PADDING);
        let frozen = self.labels.as_ref().map_or(0, |labels| {
            let labels = labels.of(example).first().map_or(0, |&count| count as usize);
            real().count().saturating_sub(labels)
        });
        real().enumerate().map(move |(rank, (place, &word))| {
            (word as usize, rank >= frozen && locked.get(place) != Some(&1))
        })
    }

    /// The rows of `syn1` on the way to an example's word, and the output that each should give.
    pub fn path(&self, example: usize) -> impl Iterator<Item = (usize, bool)> {
        let turns = self.nodes.of(example).iter().zip(self.codes.of(example));
        turns.filter(|&(&node, _)| node != PADDING).map(|(&node, &code)| (node as usize, code == 0))
    }

    /// An example's row of `syn1Neg` and its seed, if there is negative sampling.
    pub fn sampling(&self, example: usize) -> Option<(usize, u64)> {
        let (&word, &seed) =
            self.positives.of(example).first().zip(self.seeds.of(example).first())?;
        Some((word as usize, seed as u64))
    }
}
