//! Chooses each element from one of two lines.

use std::hint::select_unpredictable;

use nd4j_array::{Line, Plain, Run};
use nd4j_kernels::{Isa, dispatch};

/// A whole chunk is read before any of it is written, so the compiler can vectorise work in place.
const CHUNK: usize = 32;

/// z = `yes` where a flag is set, else `no`. All have one length and the flags and z are contiguous.
/// The values have z's width and stride 0 or 1, and each is z or apart from it.
pub(crate) fn blend(isa: Isa, [flags, yes, no]: [Line; 3], z: Line) {
    match z.dtype().size() {
        1 => dispatch!(isa, _simd => choose::<u8>(flags.run(), [yes.run(), no.run()], z.run())),
        2 => dispatch!(isa, _simd => choose::<u16>(flags.run(), [yes.run(), no.run()], z.run())),
        4 => dispatch!(isa, _simd => choose::<u32>(flags.run(), [yes.run(), no.run()], z.run())),
        _ => dispatch!(isa, _simd => choose::<u64>(flags.run(), [yes.run(), no.run()], z.run())),
    }
}

#[inline(always)]
fn choose<T: Plain>(flags: Run<u8>, values: [Run<T>; 2], z: Run<T>) {
    let n = z.len();
    assert!(flags.len() == n && flags.is_contiguous() && z.is_contiguous());
    assert!(values.iter().all(|run| run.len() == n && (n == 1 || matches!(run.stride(), 0 | 1))));
    let repeated = values.map(|run| [run.get(0); CHUNK]);
    let whole = n - n % CHUNK;
    for at in (0..whole).step_by(CHUNK) {
        // SAFETY: each of these runs is contiguous, and has a whole chunk from `at` on.
        unsafe {
            let read = |k: usize| match values[k].stride() {
                0 => repeated[k].as_ptr(),
                _ => values[k].address(at),
            };
            let [yes, mut no] = [0, 1].map(|k| read(k).cast::<[T; CHUNK]>().read_unaligned());
            let flags = flags.address(at).cast::<[u8; CHUNK]>().read();
            for k in 0..CHUNK {
                no[k] = select_unpredictable(flags[k] != 0, yes[k], no[k]);
            }
            z.address(at).cast::<[T; CHUNK]>().write_unaligned(no);
        }
    }
    (whole..n).for_each(|at| z.set(at, values[usize::from(flags.get(at) == 0)].get(at)));
}
