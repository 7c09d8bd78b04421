//! Plans a cache-friendly loop nest over operands whose elements pair up by position.
//!
//! A plan depends on lengths and strides alone. Sums that follow it therefore give the same bits
//! for any thread count and any alignment.

use crate::geometry::{Geometry, PerAxis};
use crate::{Axis, Loop};

/// The number of elements in a task, the unit of work that a thread takes.
pub const TASK_LEN: usize = 1 << 14;
/// Bounds the memory that partial results take.
pub(crate) const MAX_TASKS: usize = 1024;
/// The length of a run whose cache lines must survive until the next run uses them.
const TILE_LEN: usize = 128;
/// A run shorter than this costs more to start than to compute.
const SHORT_RUN: usize = 16;

type Loops<const N: usize> = PerAxis<Loop<N>>;

/// One run of each operand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<const N: usize> {
    pub offsets: [isize; N],
    pub strides: [isize; N],
    pub len: usize,
}

/// How often a piece repeats, and how far apart.
pub(crate) struct Repeats<const N: usize> {
    pub count: usize,
    pub strides: [isize; N],
}

/// Loops, innermost first, whose body is one segment of `run`.
pub(crate) struct Nest<const N: usize> {
    run: Loop<N>,
    segment_len: usize,
    /// Which of `loops` counts the segments. If there is only one, it is the outermost.
    segments: usize,
    loops: Loops<N>,
    pieces: usize,
    pieces_per_task: usize,
}

impl<const N: usize> Nest<N> {
    /// Follows the memory order of the last operand. `None` if the shapes share no loop nest.
    pub fn new(operands: &[Geometry; N]) -> Option<Self> {
        shared_loops(operands).map(|loops| Self::over(loops, TASK_LEN))
    }

    /// The same for the axes of operands of one shape, which is not empty.
    pub fn of_axes(operands: [&[Axis]; N], task_len: usize) -> Self {
        let moving = (0..operands[0].len()).rev().filter(|&k| operands[0][k].len > 1);
        let along = |k: usize| Loop {
            len: operands[0][k].len,
            strides: operands.map(|axes| axes[k].stride),
        };
        Self::over(moving.map(along).collect(), task_len)
    }

    fn over(mut loops: Loops<N>, task_len: usize) -> Self {
        loops.sort_by_key(|each| each.strides[N - 1].unsigned_abs());
        merge(&mut loops);
        if loops.is_empty() {
            loops.push(Loop { len: 1, strides: [1; N] });
        }

        let (run, segments) = choose_run(&mut loops);
        let segment_len =
            run.len.min(if segments == 0 { task_len } else { task_len.min(TILE_LEN) });
        let strides = run.strides.map(|stride| stride.wrapping_mul(segment_len as isize));
        let segments = if segment_len == run.len { loops.len() } else { segments };
        loops.insert(segments, Loop { len: run.len.div_ceil(segment_len), strides });

        let pieces: usize = loops.iter().map(|each| each.len).product();
        let pieces_per_task = (task_len / segment_len).max(pieces.div_ceil(MAX_TASKS));
        Self { run, segment_len, segments, loops, pieces, pieces_per_task }
    }

    pub fn strides(&self) -> [isize; N] {
        self.run.strides
    }

    pub fn tasks(&self) -> usize {
        self.pieces.div_ceil(self.pieces_per_task)
    }

    pub fn for_each(&self, task: usize, body: &mut dyn FnMut(Piece<N>)) {
        self.for_each_repeated(task, &mut |mut piece, repeats| {
            for _ in 0..repeats.count {
                body(piece);
                (0..N).for_each(|k| piece.offsets[k] += repeats.strides[k]);
            }
        });
    }

    /// Visits the same pieces, with those of one pass of the innermost loop taken together.
    pub fn for_each_repeated(&self, task: usize, body: &mut dyn FnMut(Piece<N>, Repeats<N>)) {
        assert!(task < self.tasks());
        let mut next = task * self.pieces_per_task;
        let end = self.pieces.min(next + self.pieces_per_task);
        let (mut offsets, mut index, mut rest) = ([0; N], PerAxis::new(), next);
        for each in &self.loops {
            let position = rest % each.len;
            rest /= each.len;
            each.advance(&mut offsets, position as isize);
            index.push(position);
        }
        let inner = &self.loops[0];
        while next < end {
            let len = self.segment_len.min(self.run.len - index[self.segments] * self.segment_len);
            // Segments may differ in length, so they do not repeat.
            let count = if self.segments == 0 { 1 } else { (inner.len - index[0]).min(end - next) };
            let strides = if count == 1 { [0; N] } else { inner.strides };
            body(Piece { offsets, strides: self.run.strides, len }, Repeats { count, strides });
            next += count;
            let mut steps = count;
            for (each, position) in self.loops.iter().zip(&mut index) {
                if *position + steps < each.len {
                    *position += steps;
                    each.advance(&mut offsets, steps as isize);
                    break;
                }
                each.advance(&mut offsets, -(*position as isize));
                (*position, steps) = (0, 1);
            }
        }
    }
}

/// Splits axes, innermost first, until all operands have the same ones.
fn shared_loops<const N: usize>(operands: &[Geometry; N]) -> Option<Loops<N>> {
    let mut axes = operands.map(|operand| operand.merged());
    let mut current = [0; N];
    let mut loops = Loops::<N>::new();
    let mut remaining = operands[0].len;
    while remaining > 1 {
        let heads = std::array::from_fn::<_, N, _>(|k| axes[k][current[k]]);
        let len = heads.iter().fold(remaining, |len, head| len.min(head.len));
        // An axis that outlasts the walk never wraps, so it need not divide evenly.
        let splits = |head: &Axis| head.len >= remaining || head.len.is_multiple_of(len);
        if !remaining.is_multiple_of(len) || !heads.iter().all(splits) {
            return None;
        }
        loops.push(Loop { len, strides: heads.map(|head| head.stride) });
        remaining /= len;
        for (k, head) in heads.into_iter().enumerate() {
            let stride = head.stride.wrapping_mul(len as isize);
            axes[k][current[k]] = Axis { len: head.len / len, stride };
            current[k] += usize::from(head.len == len);
        }
    }
    Some(loops)
}

/// Joins each loop to the one inside it wherever it continues that loop in all operands.
fn merge<const N: usize>(loops: &mut Loops<N>) {
    for outer in (1..loops.len()).rev() {
        if loops[outer].continues(&loops[outer - 1]) {
            loops[outer - 1].len *= loops.remove(outer).len;
        }
    }
}

/// Takes out the loop that kernels will run along, and says how many of the others, moved to the
/// front, should revisit each of its segments while that is in the cache.
fn choose_run<const N: usize>(loops: &mut Loops<N>) -> (Loop<N>, usize) {
    if loops[0].len < SHORT_RUN
        && let Some(longer) = loops.iter().position(|each| each.len >= 2 * SHORT_RUN)
    {
        return (loops.remove(longer), longer);
    }
    let run = loops.remove(0);
    let closest = |operand: usize| {
        let step = |each: &Loop<N>| each.strides[operand].unsigned_abs();
        let closer = (0..loops.len()).filter(|&k| (1..step(&run)).contains(&step(&loops[k])));
        closer.min_by_key(|&k| step(&loops[k]))
    };
    match (0..N - 1).find_map(closest) {
        Some(across) => {
            loops[..=across].rotate_right(1);
            (run, 1)
        }
        None => (run, 0),
    }
}
