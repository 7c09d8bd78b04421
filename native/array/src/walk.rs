//! Cuts sequences into runs, grouped into tasks that threads may take in any order.

use crate::geometry::{Cursor, Geometry};
use crate::nest::{MAX_TASKS, Nest, Piece, TASK_LEN};
use crate::{Plain, Run, Sequence};

enum Schedule<'a> {
    /// Two runs, which need no plan: one task for each stretch of this length.
    Straight([Geometry<'a>; 2], usize),
    Nested(Nest<2>),
    RowMajor([Geometry<'a>; 2]),
}

impl<'a> Schedule<'a> {
    #[inline]
    fn new(operands: [Geometry<'a>; 2]) -> Self {
        match operands[0].len {
            0 => Self::RowMajor(operands),
            len if operands.iter().all(|operand| operand.axes.is_empty()) => {
                Self::Straight(operands, len.div_ceil(MAX_TASKS).next_multiple_of(TASK_LEN))
            }
            _ => Nest::new(&operands).map_or(Self::RowMajor(operands), Self::Nested),
        }
    }

    #[inline]
    fn tasks(&self) -> usize {
        match self {
            Self::Straight([x, _], stretch) => x.len.div_ceil(*stretch),
            Self::Nested(nest) => nest.tasks(),
            Self::RowMajor(_) => 1,
        }
    }

    fn for_each(&self, task: usize, body: &mut dyn FnMut(Piece<2>)) {
        let operands = match self {
            Self::Straight([x, y], stretch) => {
                assert!(task < self.tasks());
                let (start, strides) = (task * stretch, [x.stride, y.stride]);
                let offsets = strides.map(|stride| start as isize * stride);
                return body(Piece { offsets, strides, len: (x.len - start).min(*stretch) });
            }
            Self::Nested(nest) => return nest.for_each(task, body),
            Self::RowMajor(operands) => operands,
        };
        let mut cursors = operands.each_ref().map(Cursor::new);
        let mut remaining = operands[0].len;
        while remaining > 0 {
            let rows = cursors.each_ref().map(Cursor::row);
            let len = remaining.min(rows[0].len).min(rows[1].len);
            let offsets = cursors.each_ref().map(|cursor| cursor.offset);
            body(Piece { offsets, strides: rows.map(|row| row.stride), len });
            cursors.iter_mut().for_each(|cursor| cursor.advance(len));
            remaining -= len;
        }
    }
}

impl Piece<2> {
    /// # Safety
    /// The piece must come from a schedule whose operand `k` is `sequence`.
    unsafe fn run<'a, T: Plain>(&self, k: usize, sequence: Sequence<'a, T>) -> Run<'a, T> {
        // SAFETY: a schedule visits only its operands' own slots.
        unsafe { Run::from_raw(sequence.first.offset(self.offsets[k]), self.len, self.strides[k]) }
    }
}

/// Two sequences, cut into runs that pair element `i` of one with element `i` of the other.
pub struct Pairs<'a, A, B> {
    x: Sequence<'a, A>,
    y: Sequence<'a, B>,
    schedule: Schedule<'a>,
}

impl<'a, A: Plain, B: Plain> Pairs<'a, A, B> {
    /// Visits the pairs in the order that suits the memory of `y`. Panics on unequal lengths.
    pub fn new(x: Sequence<'a, A>, y: Sequence<'a, B>) -> Self {
        assert_eq!(x.len(), y.len());
        Self { x, y, schedule: Schedule::new([x.geometry, y.geometry]) }
    }

    /// Visits the pairs in row-major order, as one task. Panics on unequal lengths.
    pub fn in_order(x: Sequence<'a, A>, y: Sequence<'a, B>) -> Self {
        assert_eq!(x.len(), y.len());
        Self { x, y, schedule: Schedule::RowMajor([x.geometry, y.geometry]) }
    }

    /// The number of tasks, which is at least one.
    pub fn tasks(&self) -> usize {
        self.schedule.tasks()
    }

    /// Calls `body` on each pair of runs in a task.
    pub fn for_each(&self, task: usize, mut body: impl FnMut(Run<'a, A>, Run<'a, B>)) {
        self.schedule.for_each(task, &mut |piece| {
            // SAFETY: the schedule was made from `x` and `y`, in this order.
            let (x, y) = unsafe { (piece.run(0, self.x), piece.run(1, self.y)) };
            body(x, y);
        });
    }
}

/// One sequence, cut into runs in memory order that know their row-major positions.
pub struct Positions<'a, T> {
    x: Sequence<'a, T>,
    schedule: Schedule<'a>,
}

impl<'a, T: Plain> Positions<'a, T> {
    /// Plans the walk.
    pub fn new(x: Sequence<'a, T>) -> Self {
        Self { x, schedule: Schedule::new([Geometry::line(x.len(), 1), x.geometry]) }
    }

    /// The number of tasks, which is at least one.
    pub fn tasks(&self) -> usize {
        self.schedule.tasks()
    }

    /// Calls `body(run, first, step)` on each run in a task. Element `i` of the run is element
    /// `first + i * step` of the sequence.
    pub fn for_each(&self, task: usize, mut body: impl FnMut(Run<'a, T>, usize, usize)) {
        self.schedule.for_each(task, &mut |piece| {
            // SAFETY: `x` is the schedule's second operand.
            let run = unsafe { piece.run(1, self.x) };
            body(run, piece.offsets[0] as usize, piece.strides[0] as usize);
        });
    }
}
