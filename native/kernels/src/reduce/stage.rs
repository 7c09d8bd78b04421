//! Converts panels, part by part, into the type and the spacing that a kernel reads.

use std::mem::MaybeUninit;

use nd4j_array::{Bool, DType, Line};

use super::grid::{Grid, OUTPUTS, Panel, TERMS, best_side, convert_grid, zip_lines};
use crate::Isa;

/// The elements in a part: few enough for two to stay in the first cache.
const STAGE_LEN: usize = 2048;
/// The outputs in a part whose outputs are adjacent.
const STAGE_WIDTH: usize = 256;

/// Sets a flag for each pair of elements of two equally long lines. A reduction then folds the
/// flags in their place.
pub type Test<'a> = dyn Fn(Line, Line, &mut [Bool]) + Sync + 'a;

/// Room for one operand of a part.
pub(super) struct Stage {
    words: MaybeUninit<[u64; STAGE_LEN]>,
    /// How many of them have been initialised.
    cleared: usize,
}

impl Stage {
    #[inline(always)]
    pub fn new() -> Self {
        Self { words: MaybeUninit::uninit(), cleared: 0 }
    }

    /// The parts of a panel, each of which fits.
    pub fn parts<'a>(panel: &Panel<'a>) -> impl Iterator<Item = Panel<'a>> {
        let inner = panel.inner;
        let mut most = [0; 2];
        most[inner] =
            panel.x.lens()[inner].min(if inner == OUTPUTS { STAGE_WIDTH } else { STAGE_LEN });
        most[1 - inner] = STAGE_LEN / most[inner];
        panel.parts(most)
    }

    /// A grid of a part's size, packed along `side`.
    fn grid(&mut self, part: &Panel, side: usize, dtype: DType) -> Grid<'_> {
        let (lens, first) = (part.x.lens(), self.words.as_mut_ptr().cast::<u64>());
        let len = lens[OUTPUTS] * lens[TERMS];
        assert!(len <= STAGE_LEN);
        let mut strides = [lens[side] as isize; 2];
        strides[side] = 1;
        // SAFETY: the stage has a word for each element, and is borrowed for as long as the grid.
        unsafe {
            if len > self.cleared {
                first.write_bytes(0, len);
                self.cleared = len;
            }
            Grid::from_raw(first.cast(), dtype, lens, strides)
        }
    }

    /// A packed copy of one of a part's operands.
    pub fn copy(&mut self, isa: Isa, part: &Panel, source: Grid, dtype: DType) -> Grid<'_> {
        let copy = self.grid(part, part.inner, dtype);
        convert_grid(isa, source, copy);
        copy
    }

    /// The outcomes of a test on a part.
    pub fn flags(&mut self, part: &Panel, test: &Test) -> Grid<'_> {
        let side = best_side([part.x, part.y], part.inner);
        let flags = self.grid(part, side, DType::Bool);
        zip_lines([part.x, part.y, flags], side, |[x, y, flags]| {
            // SAFETY: the line runs along the packed side of the stage, which `grid` initialised
            // and which `x` and `y` cannot reach. Any byte is a `Bool`.
            test(x, y, unsafe {
                std::slice::from_raw_parts_mut(flags.address().cast(), flags.len())
            });
        });
        flags
    }
}
