//! What is known so far about each output of a tile.

use nd4j_array::{DType, Line, Run};

/// The `f64` lanes of the widest vector.
const PADDING: usize = 8;
/// Enough for any kernel to gather nine outputs without the heap.
const ON_STACK: usize = 80;

/// A few numbers for each output, whose meaning a [`Fold`](super::Fold) gives. The first is the
/// result, unless [`Self::finish`] replaces it.
pub struct Totals<'a> {
    /// One row per number. A whole vector fits from any output on.
    values: &'a mut [f64],
    pitch: usize,
    width: usize,
    terms: usize,
    /// The type whose bits the first row holds.
    dtype: DType,
}

impl<'a> Totals<'a> {
    /// How many values hold `rows` numbers for each of `width` outputs.
    #[inline(always)]
    pub(super) fn room(rows: usize, width: usize) -> usize {
        rows * Self::pitch(width)
    }

    #[inline(always)]
    fn pitch(width: usize) -> usize {
        (width + PADDING - 1).next_multiple_of(PADDING)
    }

    /// Lends `len` values, from the stack if they are few.
    #[inline(always)]
    pub(super) fn with_room(len: usize, body: impl FnOnce(&mut [f64])) {
        let (mut stack, mut heap);
        body(if len <= ON_STACK {
            stack = [0.0; ON_STACK];
            &mut stack
        } else {
            heap = vec![0.0; len];
            &mut heap
        });
    }

    #[inline(always)]
    pub(super) fn new(values: &'a mut [f64], width: usize, terms: usize, dtype: DType) -> Self {
        Self { values, pitch: Self::pitch(width), width, terms, dtype }
    }

    /// Totals of the same outputs in other memory.
    pub(super) fn like<'b>(&self, values: &'b mut [f64]) -> Totals<'b> {
        Totals { values, ..*self }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// A copy of the first `rows`, for [`Self::like`].
    pub(super) fn to_vec(&self, rows: usize) -> Vec<f64> {
        self.values[..rows * self.pitch].to_vec()
    }

    /// Sets the first rows to one number each.
    #[inline(always)]
    pub(super) fn reset(&mut self, numbers: &[f64]) {
        for (row, &number) in numbers.iter().enumerate() {
            let (blocks, _) = self.values[row * self.pitch..][..self.pitch].as_chunks_mut();
            // The test spares a small call the vectorised loop's preamble.
            blocks[0] = [number; PADDING];
            if self.width > PADDING {
                blocks.fill([number; PADDING]);
            }
        }
    }

    /// `len` numbers of one row from `output` on. They may reach a vector into the padding.
    #[inline(always)]
    pub(super) fn row(&mut self, row: usize, output: usize, len: usize) -> &mut [f64] {
        &mut self.values[row * self.pitch + output..][..len]
    }

    /// The first two rows, from `output` on.
    #[inline(always)]
    pub(super) fn two_rows(&mut self, output: usize, len: usize) -> [&mut [f64]; 2] {
        let (first, second) = self.values.split_at_mut(self.pitch);
        [&mut first[output..][..len], &mut second[output..][..len]]
    }

    #[inline(always)]
    pub(super) fn get<const N: usize>(&self, output: usize) -> [f64; N] {
        std::array::from_fn(|row| self.values[row * self.pitch + output])
    }

    #[inline(always)]
    pub(super) fn set<const N: usize>(&mut self, output: usize, numbers: [f64; N]) {
        (0..N).for_each(|row| self.values[row * self.pitch + output] = numbers[row]);
    }

    /// Lets `change` see each output's numbers and the count of terms, and says if it changed any.
    #[inline(always)]
    pub(super) fn revise<const N: usize>(
        &mut self,
        change: impl Fn([f64; N], f64) -> Option<[f64; N]>,
    ) -> bool {
        let mut changed = false;
        for output in 0..self.width {
            if let Some(numbers) = change(self.get(output), self.terms as f64) {
                self.set(output, numbers);
                changed = true;
            }
        }
        changed
    }

    /// Makes each result from the output's first `N` numbers and the count of its terms.
    #[inline(always)]
    pub fn finish<const N: usize>(&mut self, result: impl Fn([f64; N], f64) -> f64) {
        let (width, terms) = (self.width, self.terms as f64);
        self.dtype = DType::F64;
        if width == 1 {
            self.values[0] = result(self.get(0), terms);
            return;
        }
        let (first, rest) = self.values.split_at_mut(self.pitch);
        let rest: [&[f64]; N] = std::array::from_fn(|row| match row {
            0 => &[],
            _ => &rest[(row - 1) * self.pitch..][..width],
        });
        for (output, slot) in first[..width].iter_mut().enumerate() {
            let number = |row: usize| if row == 0 { *slot } else { rest[row][output] };
            *slot = result(std::array::from_fn(number), terms);
        }
    }

    /// The results.
    #[inline(always)]
    pub(super) fn results(&mut self) -> Line<'_> {
        let (dtype, width) = (self.dtype, self.width);
        let run = Run::of(self.row(0, 0, width));
        match dtype {
            DType::I64 => run.bitcast::<i64>().into(),
            DType::U64 => run.bitcast::<u64>().into(),
            _ => run.into(),
        }
    }
}
