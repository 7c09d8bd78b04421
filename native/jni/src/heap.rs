//! The library's own heap, which holds the temporaries of ops.
//!
//! An op with several large temporaries frees them together. The system allocator then returns their
//! pages, and the next call faults every one in again, which can take longer than the op. So a
//! bounded number of large blocks wait here to be used again.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, PoisonError};

/// The system recycles smaller blocks well, and larger ones would crowd out all others.
const KEPT_SIZES: std::ops::RangeInclusive<usize> = 16 << 10..=32 << 20;
const MOST_BLOCKS: usize = 64;
const MOST_BYTES: usize = 64 << 20;
/// What the system gives anyway. Any more would make it write to pages that are to be zero.
const ALIGNMENT: usize = 16;

#[global_allocator]
static HEAP: Heap = Heap(Mutex::new(Spares { blocks: [(0, 0); MOST_BLOCKS], count: 0, bytes: 0 }));

struct Heap(Mutex<Spares>);

/// Free blocks as address and size, oldest first.
struct Spares {
    blocks: [(usize, usize); MOST_BLOCKS],
    count: usize,
    bytes: usize,
}

impl Spares {
    fn remove(&mut self, place: usize) -> (*mut u8, usize) {
        let (address, size) = self.blocks[place];
        self.blocks.copy_within(place + 1..self.count, place);
        (self.count, self.bytes) = (self.count - 1, self.bytes - size);
        (std::ptr::with_exposed_provenance_mut(address), size)
    }
}

/// The layout of the block that serves a request, if it is of the kind that is kept. There are four
/// sizes to an octave. Builds with assertions keep none, so that a sanitizer sees each block's true
/// size and life.
#[inline(always)]
fn kept(request: Layout) -> Option<Layout> {
    let size = request.size();
    (!cfg!(debug_assertions) && KEPT_SIZES.contains(&size) && request.align() <= ALIGNMENT)
        .then(|| block(size.next_multiple_of(1 << (size.ilog2() - 2))))
}

fn block(size: usize) -> Layout {
    // SAFETY: the alignment is a power of two, and kept sizes are far from overflowing.
    unsafe { Layout::from_size_align_unchecked(size, ALIGNMENT) }
}

impl Heap {
    /// The newest is the likeliest to be in a cache.
    fn take(&self, size: usize) -> Option<*mut u8> {
        let mut spares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = spares.blocks[..spares.count].iter().rposition(|spare| spare.1 == size)?;
        Some(spares.remove(place).0)
    }

    /// # Safety
    /// The block must be the system's, of this kept size, and no longer in use.
    unsafe fn keep(&self, first: *mut u8, size: usize) {
        let mut spares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while spares.count == MOST_BLOCKS || spares.bytes + size > MOST_BYTES {
            let (oldest, size) = spares.remove(0);
            // SAFETY: it came here on the same terms.
            unsafe { System.dealloc(oldest, block(size)) };
        }
        let count = spares.count;
        spares.blocks[count] = (first.expose_provenance(), size);
        (spares.count, spares.bytes) = (count + 1, spares.bytes + size);
    }
}

// SAFETY: every block is the system's, and `kept` gives a request the same layout each time, which
// is at least as large and as aligned. A spare has no owner until it is taken under the lock.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, request: Layout) -> *mut u8 {
        let kept = kept(request);
        let spare = kept.and_then(|block| self.take(block.size()));
        // SAFETY: the size is not zero, as the caller promises.
        spare.unwrap_or_else(|| unsafe { System.alloc(kept.unwrap_or(request)) })
    }

    unsafe fn alloc_zeroed(&self, request: Layout) -> *mut u8 {
        let kept = kept(request);
        // SAFETY: a spare has room for the request, whose size is not zero.
        unsafe {
            match kept.and_then(|block| self.take(block.size())) {
                Some(spare) => {
                    spare.write_bytes(0, request.size());
                    spare
                }
                None => System.alloc_zeroed(kept.unwrap_or(request)),
            }
        }
    }

    unsafe fn dealloc(&self, first: *mut u8, request: Layout) {
        // SAFETY: the block was made for this request, and the caller is done with it.
        unsafe {
            match kept(request) {
                Some(block) => self.keep(first, block.size()),
                None => System.dealloc(first, request),
            }
        }
    }
}
