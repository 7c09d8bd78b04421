//! `NativeMemory`: mappings from the system. Java's allocator shares them out and unmaps them.

use std::fs::File;
use std::io;
use std::ptr::with_exposed_provenance_mut;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JByteBuffer, JString};
use jni::sys::{jboolean, jobject};
use memmap2::{MmapOptions, MmapRaw};
use nd4j_array::Error;

use crate::guard::{entry, guard};

fn anonymous(bytes: usize) -> io::Result<MmapRaw> {
    let pages = MmapRaw::from(MmapOptions::new().len(bytes).map_anon()?);
    #[cfg(target_os = "linux")]
    {
        // Huge pages save most of the faults and TLB misses, if the kernel has any.
        _ = pages.advise(memmap2::Advice::HugePage);
    }
    Ok(pages)
}

fn of_file(path: &str, bytes: usize) -> io::Result<MmapRaw> {
    let file = File::options().read(true).write(true).open(path)?;
    // Touching a page past the end of a file would kill the process.
    if file.metadata()?.len() < bytes as u64 {
        return Err(io::Error::other(format!("the file is shorter than {bytes} bytes")));
    }
    MmapOptions::new().len(bytes).map_raw(&file)
}

/// Zeroes a range of an anonymous mapping by giving its whole pages back to the system.
#[cfg(target_os = "linux")]
fn discard(pages: &MmapRaw, start: usize, end: usize) -> bool {
    unsafe extern "C" {
        safe fn getpagesize() -> std::ffi::c_int;
    }
    assert!(start <= end && end <= pages.len());
    let page = getpagesize() as usize;
    let first = start.next_multiple_of(page).min(end);
    let last = (end - end % page).max(first);
    let advice = memmap2::UncheckedAdvice::DontNeed;
    // SAFETY: the range is inside the mapping and unused, and Rust holds no reference to it.
    unsafe {
        pages.as_mut_ptr().add(start).write_bytes(0, first - start);
        pages.as_mut_ptr().add(last).write_bytes(0, end - last);
        first == last || pages.unchecked_advise_range(advice, first, last - first).is_ok()
    }
}

/// Other systems do not promise zeros afterwards.
#[cfg(not(target_os = "linux"))]
fn discard(_pages: &MmapRaw, _start: usize, _end: usize) -> bool {
    false
}

fn handle_of(pages: MmapRaw) -> i64 {
    Box::into_raw(Box::new(pages)).expose_provenance() as i64
}

fn mapping(handle: i64) -> *mut MmapRaw {
    with_exposed_provenance_mut(handle as usize)
}

entry! {
    fn NativeMemory.allocate(env, bytes: i64) -> i64 {
        guard(&mut env, "allocate", || Ok(anonymous(bytes as usize).map_or(0, handle_of)))
    }
}

entry! {
    fn NativeMemory.map(env, path: JString, bytes: i64) -> i64 {
        let path = env.with_env(|env| path.try_to_string(env)).resolve::<ThrowRuntimeExAndDefault>();
        guard(&mut env, "map", || {
            let pages = of_file(&path, bytes as usize);
            pages.map(handle_of).map_err(|cause| Error::argument(format!("{path}: {cause}")))
        })
    }
}

entry! {
    fn NativeMemory.address(env, handle: i64) -> i64 {
        // SAFETY: Java passes a live handle.
        let pages = unsafe { &*mapping(handle) };
        guard(&mut env, "address", || Ok(pages.as_mut_ptr().expose_provenance() as i64))
    }
}

entry! {
    fn NativeMemory.discard(env, handle: i64, offset: i64, bytes: i64) -> jboolean {
        // SAFETY: Java passes a live handle.
        let pages = unsafe { &*mapping(handle) };
        guard(&mut env, "discard", || Ok(discard(pages, offset as usize, (offset + bytes) as usize)))
    }
}

entry! {
    fn NativeMemory.free(env, handle: i64) {
        guard(&mut env, "free", || {
            // SAFETY: Java frees a handle once, when nothing can reach its memory.
            drop(unsafe { Box::from_raw(mapping(handle)) });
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
