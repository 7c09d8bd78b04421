//! `NativeCuda`: starts the GPU, and tells it what Java does with memory.

use std::ops::Range;
use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::OnceLock;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JObject;
use jni::sys::{jboolean, jstring};
use jni::{EnvUnowned, jni_sig, jni_str};
use nd4j_array::{Error, Result};
use nd4j_cuda::{Claim, Counts, Gpu, Place, Settings};
use nd4j_ops::offload::{self, Device};

use crate::guard::{entry, guard};
use crate::runtime::java_string;

static GPU: OnceLock<Gpu> = OnceLock::new();

fn with_gpu<R: Default>(env: &mut EnvUnowned, body: impl FnOnce(&Gpu) -> Result<R>) -> R {
    guard(env, "cuda", || body(GPU.get().ok_or_else(|| Error::argument("no GPU was started"))?))
}

fn range(address: i64, bytes: i64) -> Range<usize> {
    address as usize..(address + bytes) as usize
}

/// Runs a `Runnable` on the calling thread, which is in a native call. What it throws is dropped,
/// since the caller is about to fail for want of memory anyway if it did not help.
fn callback(env: &mut EnvUnowned, runnable: &JObject) -> Option<Box<dyn Fn() + Send + Sync>> {
    let held = env.with_env(|env| -> jni::errors::Result<_> {
        Ok(Some((env.get_java_vm()?, env.new_global_ref(runnable)?)))
    });
    let (vm, runnable) = held.resolve::<ThrowRuntimeExAndDefault>()?;
    Some(Box::new(move || {
        _ = vm.attach_current_thread(|env| {
            let outcome = env.call_method(&runnable, jni_str!("run"), jni_sig!(() -> void), &[]);
            env.exception_clear();
            outcome.map(drop)
        });
    }))
}

entry! {
    fn NativeCuda.start(
        env, ordinal: i32, least_bytes: i64, uses_cublas: jboolean, audits: jboolean, collect: JObject,
    ) {
        let Some(collect) = callback(&mut env, &collect) else { return };
        let least_bytes = least_bytes.max(0) as usize;
        guard(&mut env, "nd4jrust.device", || {
            let gpu = Gpu::start(Settings { ordinal, least_bytes, uses_cublas, audits, collect })?;
            offload::install(GPU.get_or_init(|| gpu));
            Ok(())
        });
    }
}

entry! {
    fn NativeCuda.description(env) -> jstring {
        java_string(&mut env, GPU.get().map_or("", Gpu::description))
    }
}

entry! {
    /// A line for each op: its counters, in the order of their fields, and then its name. Null stands
    /// for none, since no string can be made while an exception is pending.
    fn NativeCuda.traffic(env) -> jstring {
        let line = |(name, counts)| {
            let Counts { on_device, fallbacks, uploads, uploaded_bytes, downloads, downloaded_bytes } = counts;
            format!("{on_device} {fallbacks} {uploads} {uploaded_bytes} {downloads} {downloaded_bytes} {name}\n")
        };
        let lines: String = with_gpu(&mut env, |gpu| Ok(gpu.traffic().into_iter().map(line).collect()));
        if lines.is_empty() { std::ptr::null_mut() } else { java_string(&mut env, &lines) }
    }
}

entry! {
    fn NativeCuda.pooledBytes(env, idle: jboolean) -> i64 {
        with_gpu(&mut env, |gpu| Ok(gpu.pooled_bytes()[usize::from(idle)] as i64))
    }
}

entry! {
    fn NativeCuda.finish(env) {
        with_gpu(&mut env, Gpu::wait);
    }
}

entry! {
    fn NativeCuda.makeRoom(env) {
        with_gpu(&mut env, Gpu::make_room);
    }
}

entry! {
    fn NativeCuda.adopt(env, address: i64, bytes: i64) {
        with_gpu(&mut env, |gpu| {
            // SAFETY: the allocator's blocks are apart, and each is mapped until it is released.
            unsafe { gpu.adopt(range(address, bytes), Place::Host) };
            Ok(())
        });
    }
}

entry! {
    fn NativeCuda.release(env, address: i64) {
        with_gpu(&mut env, |gpu| {
            gpu.release(address as usize);
            Ok(())
        });
    }
}

entry! {
    fn NativeCuda.renew(env, address: i64, bytes: i64, zeroed: jboolean) {
        with_gpu(&mut env, |gpu| {
            gpu.renew(range(address, bytes), zeroed);
            Ok(())
        });
    }
}

entry! {
    fn NativeCuda.expose(env, address: i64, bytes: i64) -> i64 {
        with_gpu(&mut env, |gpu| {
            let claim = gpu.expose("a pointer or NIO buffer", range(address, bytes))?;
            Ok(Box::into_raw(Box::new(claim)).expose_provenance() as i64)
        })
    }
}

entry! {
    fn NativeCuda.conceal(env, handle: i64) {
        with_gpu(&mut env, |gpu| {
            // SAFETY: Java ends each exposure once.
            gpu.give_back(*unsafe { Box::<Claim>::from_raw(with_exposed_provenance_mut(handle as usize)) });
            Ok(())
        });
    }
}

entry! {
    fn NativeCuda.get(env, start: i64, bytes: i64, element: i64, width: i32) -> i64 {
        let ranges = [range(start, bytes), range(element, width.into())];
        let (mut bits, unused) = ([0u8; 8], 64 - 8 * width);
        with_gpu(&mut env, |gpu| {
            let (source, own) = (with_exposed_provenance(element as usize), &mut bits[..width as usize]);
            // SAFETY: Java has checked that the element is in the buffer, and keeps that alive.
            gpu.with_element(ranges, false, || unsafe {
                own.as_mut_ptr().copy_from_nonoverlapping(source, own.len());
            })?;
            Ok(i64::from_le_bytes(bits) << unused >> unused)
        })
    }
}

entry! {
    fn NativeCuda.put(env, start: i64, bytes: i64, element: i64, width: i32, bits: i64) {
        let ranges = [range(start, bytes), range(element, width.into())];
        with_gpu(&mut env, |gpu| {
            let (target, own) = (with_exposed_provenance_mut::<u8>(element as usize), &bits.to_le_bytes()[..width as usize]);
            // SAFETY: as for `get`.
            gpu.with_element(ranges, true, || unsafe {
                target.copy_from_nonoverlapping(own.as_ptr(), own.len());
            })
        });
    }
}
