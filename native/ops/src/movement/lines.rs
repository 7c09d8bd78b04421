//! Moves between lines of one type, with little cost per line, since rows are often short.

use nd4j_array::{Line, Plain, Run};

/// Evaluates an expression with a type name bound to the unsigned integer as wide as a `DType`.
macro_rules! with_width {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::movement::lines::with_width!(@arms $dtype, $T, $body; 1, u8; 2, u16; 4, u32; _, u64)
    };
    (@arms $dtype:expr, $T:ident, $body:expr; $($size:pat_param, $ty:ty);*) => {
        match $dtype.size() {
            $($size => {
                type $T = $ty;
                $body
            })*
        }
    };
}
pub(crate) use with_width;

/// Whether each element follows the one before in memory.
#[inline(always)]
pub fn is_adjacent(line: Line) -> bool {
    line.stride() == 1 || line.len() <= 1
}

/// Such a line as a run whose stride the compiler knows, so that loops over it are vectorised.
#[inline(always)]
pub fn adjacent<T: Plain>(line: Line) -> Run<T> {
    assert!(is_adjacent(line));
    // SAFETY: the stride was 1 already or is never taken, so these are the line's own slots.
    unsafe { Line::from_raw(line.address(), line.dtype(), line.len(), 1) }.run()
}

/// Copies `x` to `z`, which is as long and as wide.
pub fn copy(x: Line, z: Line) {
    assert!(x.len() == z.len() && x.dtype().size() == z.dtype().size());
    if is_adjacent(x) && is_adjacent(z) {
        // SAFETY: both lines hold that many adjacent bytes.
        return unsafe { copy_bytes(x.address(), z.address(), x.len() * x.dtype().size()) };
    }
    with_width!(x.dtype(), T => {
        let (x, z) = (x.run::<T>(), z.run::<T>());
        (0..x.len()).for_each(|i| z.set(i, x.get(i)));
    });
}

/// Exchanges the elements of two such lines.
pub fn swap(x: Line, z: Line) {
    let bytes = x.len() * x.dtype().size();
    let adjacent = x.stride() == 1 && z.stride() == 1 && z.len() * z.dtype().size() == bytes;
    if adjacent && x.address().addr().abs_diff(z.address().addr()) >= bytes {
        // SAFETY: both lines hold that many adjacent bytes, and lie apart.
        return unsafe { std::ptr::swap_nonoverlapping(x.address(), z.address(), bytes) };
    }
    with_width!(x.dtype(), T => swap_runs::<T>(x.run(), z.run()));
}

fn swap_runs<T: Plain>(x: Run<T>, z: Run<T>) {
    assert_eq!(x.len(), z.len());
    for i in 0..x.len() {
        let moved = x.get(i);
        x.set(i, z.get(i));
        z.set(i, moved);
    }
}

/// `memmove`, without the call for up to 32 bytes.
///
/// # Safety
/// `len` bytes must be readable at `from` and writable at `to`.
#[inline(always)]
pub unsafe fn copy_bytes(from: *const u8, to: *mut u8, len: usize) {
    /// Moves the first and the last `W`, which together cover `len` bytes.
    ///
    /// # Safety
    /// As for `copy_bytes`, and `len` must hold a `W`.
    #[inline(always)]
    unsafe fn ends<W>(from: *const u8, to: *mut u8, len: usize) {
        let last = len - size_of::<W>();
        // SAFETY: both words lie within the `len` bytes.
        unsafe {
            let words = [0, last].map(|at| (at, from.add(at).cast::<W>().read_unaligned()));
            for (at, word) in words {
                to.add(at).cast::<W>().write_unaligned(word);
            }
        }
    }
    // SAFETY: the caller vouches for the bytes, and each arm's word fits in them.
    unsafe {
        match len {
            16..=32 => ends::<u128>(from, to, len),
            8..16 => ends::<u64>(from, to, len),
            4..8 => ends::<u32>(from, to, len),
            _ => std::ptr::copy(from, to, len),
        }
    }
}
