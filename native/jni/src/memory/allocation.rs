//! Where memory comes from: the heap, a shared region, a mapping of its own, or a file.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::fs::File;
use std::io;
use std::ptr::NonNull;

use memmap2::{MmapOptions, MmapRaw};

#[cfg(target_os = "linux")]
use super::region::Pages;

/// A cache line, and the widest vector.
const ALIGNMENT: usize = 64;
/// From here up, fresh pages cost nothing until they are touched, and go straight back when freed.
const MAPPED_FROM: usize = 1 << 20;

pub enum Allocation {
    Heap(NonNull<u8>, Layout),
    #[cfg(target_os = "linux")]
    Shared(Pages),
    Mapped(MmapRaw),
}

/// Zeroed pages, huge if the system has them: they save most of the faults and TLB misses.
pub fn anonymous(bytes: usize) -> Option<MmapRaw> {
    let pages = MmapRaw::from(MmapOptions::new().len(bytes).map_anon().ok()?);
    #[cfg(target_os = "linux")]
    {
        _ = pages.advise(memmap2::Advice::HugePage);
    }
    Some(pages)
}

impl Allocation {
    pub fn new(bytes: usize) -> Option<Self> {
        #[cfg(target_os = "linux")]
        if let Some(pages) = Pages::new(bytes) {
            return Some(Self::Shared(pages));
        }
        if bytes >= MAPPED_FROM {
            return anonymous(bytes).map(Self::Mapped);
        }
        let layout = Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        Some(Self::Heap(NonNull::new(unsafe { alloc_zeroed(layout) })?, layout))
    }

    pub fn of_file(path: &str, bytes: usize) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        // Touching a page past the end of a file would kill the process.
        if file.metadata()?.len() < bytes as u64 {
            return Err(io::Error::other(format!("the file is shorter than {bytes} bytes")));
        }
        MmapOptions::new().len(bytes).map_raw(&file).map(Self::Mapped)
    }

    pub fn start(&self) -> *mut u8 {
        match self {
            Self::Heap(start, _) => start.as_ptr(),
            #[cfg(target_os = "linux")]
            Self::Shared(pages) => pages.start(),
            Self::Mapped(pages) => pages.as_mut_ptr(),
        }
    }

    /// Gives pages back but keeps their addresses valid. Says whether it could.
    pub fn discard(&self) -> bool {
        match self {
            #[cfg(target_os = "linux")]
            Self::Shared(pages) => pages.discard(),
            #[cfg(unix)]
            // SAFETY: Rust holds no reference to the contents, so they may change.
            Self::Mapped(pages) => unsafe {
                pages.unchecked_advise(memmap2::UncheckedAdvice::DontNeed).is_ok()
            },
            _ => false,
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Self::Heap(start, layout) = *self {
            // SAFETY: `new` allocated it with this layout.
            unsafe { dealloc(start.as_ptr(), layout) };
        }
    }
}
