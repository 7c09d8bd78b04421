//! Integer formulas, which the compiler vectorises for the baseline instruction set.

use std::mem::MaybeUninit;

use nd4j_array::{Plain, Run};

use super::{Block, Source};

/// A whole chunk is read before any of it is written, so work in place is vectorised too.
const CHUNK: usize = 16;

/// The kernel of an integer formula.
#[inline(always)]
pub fn integers<T: Plain, R: Plain>(block: &Block, formula: impl Fn(T, T) -> R) {
    let z: Run<R> = block.z.run();
    assert!(z.is_contiguous());
    let (mut for_x, mut for_y) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let x = Source::<T>::new(block.x, z.len(), |value| for_x.write([value; CHUNK]));
    let y = Source::<T>::new(block.y, z.len(), |value| for_y.write([value; CHUNK]));

    let whole = z.len() - z.len() % CHUNK;
    for at in (0..whole).step_by(CHUNK) {
        // SAFETY: a source is contiguous, and as long as `z` or else a chunk read at its start.
        unsafe {
            let read = |source: Source<T>| {
                source
                    .run
                    .address(0)
                    .add(at & source.index_mask)
                    .cast::<[T; CHUNK]>()
                    .read_unaligned()
            };
            let (x, y, mut results) = (read(x), read(y), [R::default(); CHUNK]);
            for k in 0..CHUNK {
                results[k] = formula(x[k], y[k]);
            }
            z.address(0).add(at).cast::<[R; CHUNK]>().write_unaligned(results);
        }
    }
    for at in whole..z.len() {
        z.set(at, formula(x.run.get(at & x.index_mask), y.run.get(at & y.index_mask)));
    }
}
