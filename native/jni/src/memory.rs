//! `NativeMemory`: zeroed memory from the system. Java's allocator decides when it is freed.

mod allocation;
#[cfg(target_os = "linux")]
mod region;

use std::ptr::with_exposed_provenance_mut;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JByteBuffer, JString};
use jni::sys::{jboolean, jobject};
use nd4j_array::Error;

use self::allocation::Allocation;
use crate::guard::{entry, guard};

fn handle_of(allocation: Allocation) -> i64 {
    Box::into_raw(Box::new(allocation)).expose_provenance() as i64
}

fn allocation(handle: i64) -> *mut Allocation {
    with_exposed_provenance_mut(handle as usize)
}

entry! {
    fn NativeMemory.allocate(env, bytes: i64) -> i64 {
        guard(&mut env, "allocate", || Ok(Allocation::new(bytes as usize).map_or(0, handle_of)))
    }
}

entry! {
    fn NativeMemory.map(env, path: JString, bytes: i64) -> i64 {
        let path = env.with_env(|env| path.try_to_string(env)).resolve::<ThrowRuntimeExAndDefault>();
        guard(&mut env, "map", || {
            let mapped = Allocation::of_file(&path, bytes as usize);
            mapped.map(handle_of).map_err(|cause| Error::argument(format!("{path}: {cause}")))
        })
    }
}

entry! {
    fn NativeMemory.address(env, handle: i64) -> i64 {
        // SAFETY: Java passes a live handle.
        let allocation = unsafe { &*allocation(handle) };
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
