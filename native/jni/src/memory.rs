//! `NativeMemory`: zeroed memory from the system. Java's allocator decides when it is freed.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::{NonNull, with_exposed_provenance_mut};

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JByteBuffer;
use jni::sys::{jboolean, jobject};
use memmap2::MmapMut;

use crate::guard::{entry, guard};

/// A cache line, and the widest vector.
const ALIGNMENT: usize = 64;
/// From here up, fresh pages cost nothing until they are touched, and go straight back when freed.
const MAPPED_FROM: usize = 1 << 20;
/// From here up, huge pages save more in faults and TLB misses than they waste.
#[cfg(target_os = "linux")]
const HUGE_FROM: usize = 4 << 20;

enum Allocation {
    Heap(NonNull<u8>, Layout),
    Mapped(MmapMut),
}

impl Allocation {
    fn new(bytes: usize) -> Option<Self> {
        if bytes < MAPPED_FROM {
            let layout = Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()?;
            // SAFETY: the size is not zero.
            return Some(Self::Heap(NonNull::new(unsafe { alloc_zeroed(layout) })?, layout));
        }
        let pages = MmapMut::map_anon(bytes).ok()?;
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_FROM {
            // Only advice: a kernel may have no huge pages.
            _ = pages.advise(memmap2::Advice::HugePage);
        }
        Some(Self::Mapped(pages))
    }

    fn start(&mut self) -> *mut u8 {
        match self {
            Self::Heap(start, _) => start.as_ptr(),
            Self::Mapped(pages) => pages.as_mut_ptr(),
        }
    }

    /// Gives pages back but keeps their addresses valid. Says whether it could.
    fn discard(&self) -> bool {
        match self {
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

fn allocation(handle: i64) -> *mut Allocation {
    with_exposed_provenance_mut(handle as usize)
}

entry! {
    fn NativeMemory.allocate(env, bytes: i64) -> i64 {
        guard(&mut env, "allocate", || {
            let allocation = Allocation::new(bytes as usize).map(Box::new);
            Ok(allocation.map_or(0, |boxed| Box::into_raw(boxed).expose_provenance() as i64))
        })
    }
}

entry! {
    fn NativeMemory.address(env, handle: i64) -> i64 {
        // SAFETY: Java passes a live handle, before any other thread has seen it.
        let allocation = unsafe { &mut *allocation(handle) };
        guard(&mut env, "address", || Ok(allocation.start().expose_provenance() as i64))
    }
}

entry! {
    fn NativeMemory.discard(env, handle: i64) -> jboolean {
        // SAFETY: Java passes a live handle.
        guard(&mut env, "discard", || Ok(unsafe { &*allocation(handle) }.discard()))
    }
}

entry! {
    fn NativeMemory.free(env, handle: i64) {
        guard(&mut env, "free", || {
            // SAFETY: Java frees a handle once, when nothing can reach its memory.
            drop(unsafe { Box::from_raw(allocation(handle)) });
            Ok(())
        });
    }
}

entry! {
    fn NativeMemory.window(env, address: i64, bytes: i32) -> jobject {
        let start = with_exposed_provenance_mut(address as usize);
        // SAFETY: Java keeps the memory mapped for as long as it keeps the buffer.
        env.with_env(|env| unsafe { env.new_direct_byte_buffer(start, bytes as usize) }.map(JByteBuffer::into_raw))
            .resolve::<ThrowRuntimeExAndDefault>()
    }
}
