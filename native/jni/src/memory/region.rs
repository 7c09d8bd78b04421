//! Middling allocations side by side in large mappings, so that they too lie on huge pages.
//!
//! Addresses in a region are handed out once. Freed pages go straight back to the system, and the
//! region itself is unmapped with its last allocation, so holes cost only address space.

use std::ffi::c_int;
use std::sync::{Arc, Mutex, PoisonError};

use memmap2::{Advice, MmapRaw, UncheckedAdvice};

use super::allocation::anonymous;

const REGION_BYTES: usize = 32 << 20;
const SMALLEST: usize = 16 << 10;
const LARGEST: usize = 4 << 20;

/// The region being handed out, and how much of it is gone.
static CURRENT: Mutex<Option<(Arc<MmapRaw>, usize)>> = Mutex::new(None);

unsafe extern "C" {
    safe fn getpagesize() -> c_int;
}

/// Whole pages of a region.
pub struct Pages {
    region: Arc<MmapRaw>,
    offset: usize,
    len: usize,
}

impl Pages {
    /// Zeroed pages, unless the size does not suit or no region can be mapped.
    pub fn new(bytes: usize) -> Option<Self> {
        let page = getpagesize() as usize;
        if bytes < SMALLEST.max(4 * page) || bytes > LARGEST {
            return None;
        }
        let len = bytes.next_multiple_of(page);
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        let (region, offset) = match current.take() {
            Some((region, used)) if used + len <= REGION_BYTES => (region, used),
            _ => (Arc::new(anonymous(REGION_BYTES)?), 0),
        };
        *current = Some((Arc::clone(&region), offset + len));
        Some(Self { region, offset, len })
    }

    pub fn start(&self) -> *mut u8 {
        self.region.as_mut_ptr().wrapping_add(self.offset)
    }

    /// Gives the pages back but keeps their addresses valid. Says whether it could.
    pub fn discard(&self) -> bool {
        // Otherwise the kernel would fill the hole again to make a huge page.
        _ = self.region.advise(Advice::NoHugePage);
        // SAFETY: these pages are no other allocation's, and Rust holds no reference to them.
        unsafe {
            self.region.unchecked_advise_range(UncheckedAdvice::DontNeed, self.offset, self.len)
        }
        .is_ok()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.discard();
    }
}
