//! Walks any number of views of one shape together.

use crate::nest::Nest;
use crate::{Axis, Line, Sheet, TASK_LEN, View};

/// Views of one shape, cut into lines that hold the same positions of each, and grouped into tasks
/// that threads may take in any order. Axes are merged, and tiled where memory orders differ.
pub struct Lockstep<'v, 'a, const N: usize> {
    views: [&'v View<'a>; N],
    nest: Option<Nest<N>>,
}

impl<'v, 'a, const N: usize> Lockstep<'v, 'a, N> {
    /// Follows the memory order of the last view. Panics on unequal shapes.
    pub fn new(views: [&'v View<'a>; N]) -> Self {
        Self::weighted(views, 1)
    }

    /// The same where each position stands for `weight` elements of work, such as a whole row.
    pub fn weighted(views: [&'v View<'a>; N], weight: usize) -> Self {
        let task_len = TASK_LEN.div_ceil(weight.max(1));
        assert!(views.iter().all(|view| view.same_shape(views[0])));
        Self {
            views,
            nest: (!views[0].is_empty()).then(|| Nest::of_axes(views.map(View::axes), task_len)),
        }
    }

    /// The number of tasks, which is zero for an empty shape.
    pub fn tasks(&self) -> usize {
        self.nest.as_ref().map_or(0, Nest::tasks)
    }

    /// The stride that every line of each view has.
    pub fn strides(&self) -> [isize; N] {
        self.nest.as_ref().map_or([1; N], Nest::strides)
    }

    /// Calls `body` on each set of lines in a task.
    pub fn for_each(&self, task: usize, mut body: impl FnMut([Line<'a>; N])) {
        self.nest.as_ref().expect("an empty shape has no tasks").for_each(task, &mut |piece| {
            body(std::array::from_fn(|k| {
                let View { first, dtype, .. } = *self.views[k];
                // SAFETY: the nest visits only the slots of the axes that it was made from.
                unsafe {
                    let first = first.offset(piece.offsets[k] * dtype.size() as isize);
                    Line::from_raw(first, dtype, piece.len, piece.strides[k])
                }
            }));
        });
    }

    /// Calls `body` on the same lines, with those that are equally spaced taken together.
    pub fn for_each_sheet(&self, task: usize, mut body: impl FnMut([Sheet<'a>; N])) {
        let nest = self.nest.as_ref().expect("an empty shape has no tasks");
        nest.for_each_repeated(task, &mut |piece, repeats| {
            body(std::array::from_fn(|k| {
                let View { first, dtype, memory, .. } = *self.views[k];
                let first = first.wrapping_offset(piece.offsets[k] * dtype.size() as isize);
                let down = Axis { len: repeats.count, stride: repeats.strides[k] };
                let axes = [down, Axis { len: piece.len, stride: piece.strides[k] }];
                Sheet { first, dtype, axes, memory }
            }));
        });
    }
}
