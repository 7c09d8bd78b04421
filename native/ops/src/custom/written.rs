//! Which memory a call's outputs take. An op may have thousands, and as many inputs.

use std::ops::Range;

use nd4j_array::{Overlap, View};

/// So many outputs are compared one by one.
const FEW: usize = 8;

/// Its answers are as exact as [`View::overlap`] for a few outputs. Among many, each counts as all
/// the bytes between its ends, so that one search settles a question.
pub(crate) enum Written<'v, 'a> {
    Few(&'v [View<'a>]),
    /// Ascending and apart, since spans that meet are joined.
    Many {
        spans: Vec<Range<usize>>,
        were_joined: bool,
    },
}

impl<'v, 'a> Written<'v, 'a> {
    pub fn of(outputs: &'v [View<'a>]) -> Self {
        if outputs.len() <= FEW {
            return Self::Few(outputs);
        }
        let mut spans: Vec<_> = outputs.iter().filter_map(View::span).collect();
        let count = spans.len();
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, joined| {
            let meets = next.start < joined.end;
            if meets {
                joined.end = joined.end.max(next.end);
            }
            meets
        });
        Self::Many { were_joined: spans.len() < count, spans }
    }

    /// Whether writing the outputs may change a view.
    pub fn touches(&self, view: &View) -> bool {
        match self {
            Self::Few(outputs) => overlaps_any(view, outputs),
            Self::Many { spans, .. } => view.span().is_some_and(|own| {
                let next = spans.partition_point(|span| span.end <= own.start);
                spans.get(next).is_some_and(|span| span.start < own.end)
            }),
        }
    }

    /// Whether writing one output may change another.
    pub fn collides(&self) -> bool {
        match *self {
            Self::Few(all) => (1..all.len()).any(|k| overlaps_any(&all[k], &all[..k])),
            Self::Many { were_joined, .. } => were_joined,
        }
    }
}

fn overlaps_any(view: &View, others: &[View]) -> bool {
    others.iter().any(|other| view.overlap(other) != Overlap::None)
}
