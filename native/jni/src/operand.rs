//! Operands as Java sends them.

use nd4j_array::{DType, Error, Line, MAX_RANK, Region, Result, View};

/// Memory that Java keeps mapped during the call.
///
/// # Safety
/// `capacity` elements at `address` must stay valid during `'a`.
#[inline(always)]
pub unsafe fn region<'a>(address: i64, capacity: i64, dtype: DType) -> Region<'a> {
    let start = std::ptr::with_exposed_provenance_mut(address as usize);
    // SAFETY: passed on from the caller. Rust holds no references into Java's buffers.
    unsafe { Region::from_raw(start, capacity.max(0) as usize, dtype) }
}

/// Elements that Java has checked itself: adjacent ones, or one that repeats.
///
/// # Safety
/// The `len` slots from `address` on must stay valid during `'a`.
#[inline(always)]
pub unsafe fn line<'a>(address: i64, dtype: DType, len: i64, stride: isize) -> Line<'a> {
    let first = std::ptr::with_exposed_provenance_mut(address as usize);
    // SAFETY: passed on from the caller.
    unsafe { Line::from_raw(first, dtype, len.max(0) as usize, stride) }
}

/// Checks the array that `layout` describes: its rank, then its shape, then its strides.
///
/// # Safety
/// `layout` must be the aligned address of those `i64`s, which nothing changes.
#[inline(always)]
pub unsafe fn view(region: Region, offset: i64, layout: i64) -> Result<View> {
    let words: *const i64 = std::ptr::with_exposed_provenance(layout as usize);
    // SAFETY: passed on from the caller.
    let rank = unsafe { words.read() } as usize;
    if rank > MAX_RANK {
        return Err(Error::argument(format_args!("rank {rank} is above {MAX_RANK}")));
    }
    // SAFETY: as above.
    let sizes = unsafe { std::slice::from_raw_parts(words.add(1), 2 * rank) };
    View::new(region, offset, &sizes[..rank], &sizes[rank..])
}

/// Checks an array that starts at `address`, and names it if it is refused.
///
/// # Safety
/// As for [`region`] and [`view`].
pub unsafe fn array<'a>(
    name: &str,
    address: i64,
    capacity: i64,
    dtype: i32,
    layout: i64,
) -> Result<View<'a>> {
    let dtype = DType::from_code(dtype).map_err(|error| error.about(name))?;
    // SAFETY: passed on from the caller.
    unsafe { view(region(address, capacity, dtype), 0, layout) }.map_err(|error| error.about(name))
}
