//! `NativeDevices`: the driver's calls behind ND4J's `NativeOps`. Errors name that interface's method.

use std::sync::LazyLock;

use jni::sys::{jboolean, jstring};
use nd4j_array::{Error, Result};
use nd4j_cuda::raw::{Devices, Direction, StreamName};

use crate::guard::{entry, guard};
use crate::runtime::java_string;

static DEVICES: LazyLock<Devices> = LazyLock::new(Devices::default);

fn size(bytes: i64) -> Result<usize> {
    usize::try_from(bytes).map_err(|_| Error::argument(format_args!("the size is {bytes}")))
}

fn stream_name(device: i32, handle: i64) -> StreamName {
    if handle == 0 { StreamName::DefaultOf(device) } else { StreamName::Created(handle as usize) }
}

fn direction(flags: i32) -> Result<Direction> {
    match flags {
        0..=3 => Ok(Direction { from_device: flags & 2 != 0, to_device: flags & 1 != 0 }),
        _ => Err(Error::argument(format_args!("the flags must be from 0 to 3, but are {flags}"))),
    }
}

entry! {
    fn NativeDevices.count(env) -> i32 {
        guard(&mut env, "getAvailableDevices", || DEVICES.count())
    }
}

entry! {
    fn NativeDevices.name(env, device: i32) -> jstring {
        let name = guard(&mut env, "getDeviceName", || DEVICES.name(device).map(Some));
        name.map_or(std::ptr::null_mut(), |name| java_string(&mut env, &name))
    }
}

entry! {
    fn NativeDevices.capability(env, device: i32, minor: jboolean) -> i32 {
        let method = if minor { "getDeviceMinor" } else { "getDeviceMajor" };
        guard(&mut env, method, || DEVICES.capability(device))[usize::from(minor)]
    }
}

entry! {
    fn NativeDevices.totalBytes(env, device: i32) -> i64 {
        guard(&mut env, "getDeviceTotalMemory", || DEVICES.total_bytes(device)) as i64
    }
}

entry! {
    fn NativeDevices.freeBytes(env, device: i32) -> i64 {
        guard(&mut env, "getDeviceFreeMemory", || DEVICES.free_bytes(device)) as i64
    }
}

entry! {
    fn NativeDevices.open(env, device: i32) {
        guard(&mut env, "setDevice", || DEVICES.open(device));
    }
}

entry! {
    fn NativeDevices.allArePeers(env) -> jboolean {
        guard(&mut env, "isP2PAvailable", || DEVICES.all_are_peers())
    }
}

entry! {
    fn NativeDevices.setPeerAccess(env, enabled: jboolean) {
        guard(&mut env, "enableP2P", || DEVICES.set_peer_access(enabled));
    }
}

entry! {
    fn NativeDevices.allocate(env, device: i32, pinned: jboolean, bytes: i64) -> i64 {
        let method = if pinned { "mallocHost" } else { "mallocDevice" };
        guard(&mut env, method, || DEVICES.allocate(device, pinned, size(bytes)?)) as i64
    }
}

entry! {
    fn NativeDevices.retire(env, address: i64) {
        guard(&mut env, "freeHost", || DEVICES.retire(address as usize));
    }
}

entry! {
    fn NativeDevices.free(env, address: i64, pinned: jboolean) {
        let method = if pinned { "freeHost" } else { "freeDevice" };
        // SAFETY: Java frees pinned memory only when no pointer to it is reachable.
        guard(&mut env, method, || unsafe { DEVICES.free(address as usize, pinned) });
    }
}

entry! {
    fn NativeDevices.copy(
        env, to: i64, from: i64, bytes: i64, flags: i32, device: i32, stream: i64, waits: jboolean,
    ) {
        let (addresses, stream) = ([to as usize, from as usize], stream_name(device, stream));
        guard(&mut env, "memcpy", || {
            // SAFETY: Java has checked the pointers' limits, and keeps their memory alive.
            unsafe { DEVICES.copy(addresses, size(bytes)?, direction(flags)?, stream, waits) }
        });
    }
}

entry! {
    fn NativeDevices.fill(
        env, to: i64, value: i32, bytes: i64, device: i32, stream: i64, waits: jboolean,
    ) {
        let stream = stream_name(device, stream);
        guard(&mut env, "memset", || {
            // SAFETY: as for `copy`.
            unsafe { DEVICES.fill(to as usize, value as u8, size(bytes)?, stream, waits) }
        });
    }
}

entry! {
    fn NativeDevices.createStream(env, device: i32) -> i64 {
        guard(&mut env, "createStream", || DEVICES.create_stream(device)) as i64
    }
}

entry! {
    fn NativeDevices.waitForStream(env, device: i32, stream: i64) {
        guard(&mut env, "streamSynchronize", || DEVICES.wait_for_stream(stream_name(device, stream)));
    }
}

entry! {
    fn NativeDevices.createEvent(env, device: i32) -> i64 {
        guard(&mut env, "createEvent", || DEVICES.create_event(device)) as i64
    }
}

entry! {
    fn NativeDevices.record(env, event: i64, device: i32, stream: i64) {
        let stream = stream_name(device, stream);
        guard(&mut env, "registerEvent", || DEVICES.record(event as usize, stream));
    }
}

entry! {
    fn NativeDevices.waitForEvent(env, event: i64) {
        guard(&mut env, "eventSynchronize", || DEVICES.wait_for_event(event as usize));
    }
}

entry! {
    fn NativeDevices.destroyEvent(env, event: i64) {
        guard(&mut env, "destroyEvent", || DEVICES.destroy_event(event as usize));
    }
}
