//! Connectionist temporal classification (Graves et al., 2006), summed in logarithms and in `f64`.
//!
//! A target of n labels has 2n + 1 states: its labels, with blanks around them. From one frame to
//! the next a path stays, advances, or skips a blank that parts two different labels.

use std::sync::Mutex;

use nd4j_array::{DType, Error, Result, Run, Sheet, View};
use nd4j_kernels::convert::convert_line;
use nd4j_kernels::{Isa, threads};
use nd4j_linalg::Matrix;
use nd4j_ops::assign;
use nd4j_ops::custom::arguments::{
    check_indices, computed, expect_shape, floating, length, lengths,
};
use nd4j_ops::custom::{Call, Output, Plan, collected, read_integers, view_of, zeroed};
use nd4j_ops::fused::Expr;

use super::classes::{Classes, LogProbabilities};
use crate::rows::Rows;
use crate::vectors::{exp_or_zero, pass};

const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// −ln of the probability of each example's target.
pub fn loss<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let batch = Batch::new(call)?;
    Ok(Plan::single(Output::new(&[batch.size], batch.logits.dtype()), move |target| {
        let (examples, classes) = (batch.examples()?, Classes::new(batch.isa, batch.logits, None)?);
        let (losses, row) = (Mutex::new(zeroed::<f64>(batch.size)?), classes.by_row());
        batch.for_each(&examples, &|k, example| {
            let frames = (0..example.frames).map(|t| row(k * batch.frames + t));
            let total = walk(batch.isa, &example.states, frames, &mut |_, _| ())?;
            losses.lock().expect("no task panics")[k] = 0.0 - total;
            Ok(())
        })?;
        assign(batch.isa, &view_of(&mut losses.into_inner().expect("no task panics")), target)
    }))
}

/// Its gradient by the logits: the softmax, less the share of the paths that emit each class.
pub fn gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let batch = Batch::new(call)?;
    Ok(Plan::single(Output::like(batch.logits), move |target| {
        let Batch { isa, logits, size, frames, .. } = batch;
        let (examples, classes) = (batch.examples()?, Classes::new(isa, logits, None)?);
        let shares = Rows::zeros(computed(logits.dtype()), &logits.shape())?;
        let counted = Rows::zeros(DType::F32, &[size, frames, 1])?;
        let (row, all_shares, flags) = (classes.by_row(), shares.matrix(), counted.matrix());
        batch.for_each(&examples, &|k, example| {
            let rows = k * frames..k * frames + example.frames;
            let frame = |t| row(rows.start + t);
            if example.share_paths(isa, &frame, all_shares.row_block(rows.clone()))? {
                rows.for_each(|row| flags.row(row).run().set(0, 1f32));
            }
            Ok(())
        })?;
        let slopes = classes.log_probabilities().exp() - shares.view();
        Expr::of(counted.view()).select(slopes, 0.0).write(isa, target)
    }))
}

/// A call whose shapes agree.
struct Batch<'a> {
    isa: Isa,
    labels: &'a View<'a>,
    logits: &'a View<'a>,
    label_lengths: &'a View<'a>,
    logit_lengths: &'a View<'a>,
    size: usize,
    frames: usize,
    blank: usize,
}

impl<'a> Batch<'a> {
    fn new(call: &Call<'a>) -> Result<Self> {
        let (logit_lengths, label_lengths) = (call.input(3)?, call.input(2)?);
        let (labels, logits) = (call.input(0)?, call.input(1)?);
        floating("the logits", logits)?;
        let [size, frames, classes] = lengths("the logits", logits)?;
        expect_shape("labels", labels, &[size, lengths::<2>("labels", labels)?[1]])?;
        expect_shape("the label lengths", label_lengths, &[size])?;
        expect_shape("the logit lengths", logit_lengths, &[size])?;
        let given = call.integers.first().copied().unwrap_or(-1);
        let blank = if given < 0 { given + classes as i64 } else { given };
        check_indices(&[blank], classes).map_err(|error| error.about("the blank"))?;
        let (isa, blank) = (call.isa, blank as usize);
        Ok(Self { isa, labels, logits, label_lengths, logit_lengths, size, frames, blank })
    }

    /// Reads and checks the labels and the lengths.
    fn examples(&self) -> Result<Vec<Example>> {
        let (longest, classes) = (self.labels.shape()[1], self.logits.shape()[2]);
        let read_lengths = |name, view, most: usize| {
            let values = read_integers(self.isa, view)?;
            check_indices(&values, most + 1).map_err(|error| error.about(name)).map(|()| values)
        };
        let counts = read_lengths("the label lengths", self.label_lengths, longest)?;
        let frames = read_lengths("the logit lengths", self.logit_lengths, self.frames)?;
        let labels = read_integers(self.isa, self.labels)?;
        let mut examples = zeroed::<Example>(self.size)?;
        for (k, example) in examples.iter_mut().enumerate() {
            let labels = &labels[k * longest..][..counts[k] as usize];
            check_indices(labels, classes).map_err(|error| error.about("labels"))?;
            if labels.contains(&(self.blank as i64)) {
                return Err(Error::argument(format_args!("label {} is the blank", self.blank)));
            }
            *example =
                Example { frames: frames[k] as usize, states: zeroed(2 * labels.len() + 1)? };
            for (s, class) in example.states.iter_mut().enumerate() {
                *class = if s % 2 == 0 { self.blank } else { labels[s / 2] as usize };
            }
        }
        Ok(examples)
    }

    fn for_each(
        &self,
        examples: &[Example],
        task: &(dyn Fn(usize, &Example) -> Result<()> + Sync),
    ) -> Result<()> {
        /// What memory would deliver in the time that one state of one frame takes.
        const BYTES_PER_STATE: usize = 128;
        let states =
            examples.iter().map(|example| example.frames.saturating_mul(example.states.len()));
        let bytes = states.fold(0, usize::saturating_add).saturating_mul(BYTES_PER_STATE);
        threads::try_for_each(examples.len(), bytes, &|k| task(k, &examples[k]))
    }
}

#[derive(Clone, Default)]
struct Example {
    frames: usize,
    /// The class that each state emits.
    states: Vec<usize>,
}

impl Example {
    /// Writes the probability, given the target, that each frame emits each class. Says whether any
    /// path gives the target.
    fn share_paths<'a>(
        &self,
        isa: Isa,
        frame: &dyn Fn(usize) -> LogProbabilities<'a>,
        shares: Matrix,
    ) -> Result<bool> {
        let count = self.states.len();
        let mut paths = zeroed::<f64>(length(self.frames.checked_mul(count))?)?;
        let total = walk(isa, &self.states, (0..self.frames).map(frame), &mut |t, arrivals| {
            paths[t * count..][..count].copy_from_slice(arrivals);
        })?;
        if total == IMPOSSIBLE {
            return Ok(false);
        }
        // The ways on from a state are the ways into it when time and the target run backwards.
        let reversed = collected(self.states.iter().rev().copied())?;
        let mut by_class = zeroed::<f64>(shares.columns())?;
        walk(isa, &reversed, (0..self.frames).rev().map(frame), &mut |step, departures| {
            let t = self.frames - 1 - step;
            let (through, emits) = (&mut paths[t * count..][..count], frame(t));
            for (s, path) in through.iter_mut().enumerate() {
                *path += emits.of(self.states[s]) + departures[count - 1 - s] - total;
            }
            let row = as_sheet(Run::of(through));
            pass!(isa, [row] => [row], |[log]| [exp_or_zero(log)]);
            by_class.fill(0.0);
            self.states.iter().zip(through).for_each(|(&class, share)| by_class[class] += *share);
            convert_line(isa, Run::of(&mut by_class).into(), shares.row(t));
        })?;
        Ok(true)
    }
}

/// The log-probability of all paths through the states. For each frame, `visit` sees that of
/// arriving at each state, before the frame emits anything.
fn walk<'a>(
    isa: Isa,
    states: &[usize],
    frames: impl Iterator<Item = LogProbabilities<'a>>,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result<f64> {
    let count = states.len();
    let (mut skips, mut arrivals) = (zeroed::<f64>(count)?, zeroed::<f64>(count)?);
    for (s, skip) in skips.iter_mut().enumerate() {
        *skip = if s >= 2 && states[s] != states[s - 2] { 0.0 } else { IMPOSSIBLE };
    }
    // Two states that are never reached come first. Before any frame, a path is at the first blank.
    let mut reached = zeroed::<f64>(count + 2)?;
    reached.fill(IMPOSSIBLE);
    reached[2] = 0.0;
    for (t, frame) in frames.enumerate() {
        let before = Run::of(&mut reached);
        let [far, near, same] = [0, 1, 2].map(|shift| as_sheet(before.slice(shift, count)));
        let [skips, sums] = [&mut skips, &mut arrivals].map(|row| as_sheet(Run::of(row)));
        pass!(isa, [far, near, same, skips] => [sums], |[far, near, same, skip]| {
            let (far, high, low) = (far + skip, near.at_least(same), near.at_most(same));
            let (top, other) = (high.at_least(far), high.at_most(far));
            let base = top.at_least(f64::MIN);
            [top + (1.0 + exp_or_zero(low - base) + exp_or_zero(other - base)).log()]
        });
        visit(t, &arrivals);
        for (s, &class) in states.iter().enumerate() {
            reached[s + 2] = arrivals[s] + frame.of(class);
        }
    }
    let (label, blank) = (reached[count], reached[count + 1]);
    let top = label.max(blank).max(f64::MIN);
    Ok(top + libm::log(libm::exp(label - top) + libm::exp(blank - top)))
}

fn as_sheet(run: Run<f64>) -> Sheet {
    Sheet::folding(run.into(), 1, run.len())
}
