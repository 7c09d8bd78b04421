//! Pinned and device memory, and copies and fills. Hosts and devices share one address space, so an
//! address alone says where it is.

use std::collections::BTreeMap;
use std::ptr::null_mut;

use cudarc::driver::sys::CU_MEMHOSTALLOC_PORTABLE;
use cudarc::driver::sys::CUresult::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY};
use nd4j_array::{Error, ErrorKind, Result};

use super::{Devices, StreamName, read, write};
use crate::driver::{call, check};
use crate::queue::{Address, Stream, host};
use crate::symbols::{Code, code_of};

/// Where an allocation is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    /// On the host, in pages that every device can copy while the caller goes on.
    Pinned,
    /// On the device of this ordinal.
    Device(i32),
}

/// The sides of a copy, as its caller believes them to be.
#[derive(Clone, Copy)]
pub struct Direction {
    /// Whether the source is on a device.
    pub from_device: bool,
    /// Whether the target is.
    pub to_device: bool,
}

pub struct Allocation {
    bytes: usize,
    location: Location,
    /// Pinned memory that was freed, but is still mapped.
    is_retired: bool,
}

type Allocations = BTreeMap<usize, Allocation>;

/// The location of some bytes, or `None` for ordinary memory of the host.
fn locate(table: &Allocations, role: &str, start: usize, bytes: usize) -> Result<Option<Location>> {
    let refuse = |fault: &str| Err(Error::argument(format_args!("the {role} {fault}")));
    let Some(end) = start.checked_add(bytes) else {
        return refuse(&format!("does not have {bytes} bytes"));
    };
    let nearest = table.range(..end).next_back();
    match nearest.filter(|&(first, found)| first + found.bytes.max(1) > start) {
        None => Ok(None),
        Some((_, found)) if found.is_retired => refuse("was freed"),
        Some((&first, found)) if start < first || end > first + found.bytes => {
            refuse(&format!("does not have {bytes} bytes within one allocation"))
        }
        Some((_, found)) => Ok(Some(found.location)),
    }
}

fn check_side(role: &str, location: Option<Location>, should_be_on_device: bool) -> Result<()> {
    let fault = match (matches!(location, Some(Location::Device(_))), should_be_on_device) {
        (true, false) => "on the host, but it is on a device",
        (false, true) => "on a device, but no device memory is allocated there",
        _ => return Ok(()),
    };
    Err(Error::argument(format_args!("the flags say that the {role} is {fault}")))
}

fn not_allocated() -> Error {
    Error::argument("the pointer is not one that was allocated here, or it was freed")
}

/// # Safety
/// Both ranges must be valid until the copy has run. The stream's context must be bound.
unsafe fn start_copy(to: usize, from: usize, bytes: usize, stream: Stream) -> Result<()> {
    // SAFETY: passed on from the caller.
    unsafe { call!(cuMemcpyAsync(to as Address, from as Address, bytes, stream.handle)) }
}

impl Devices {
    /// Memory of unspecified contents on a device, or else pinned through that device.
    pub fn allocate(&self, device: i32, is_pinned: bool, bytes: usize) -> Result<usize> {
        self.bind(device)?;
        let (mut pinned, mut address, size) = (null_mut(), 0, bytes.max(1));
        // SAFETY: each call only stores an address.
        let (function, code) = unsafe {
            if is_pinned {
                let flags = CU_MEMHOSTALLOC_PORTABLE;
                ("cuMemHostAlloc", code_of!(driver::cuMemHostAlloc(&mut pinned, size, flags)))
            } else {
                ("cuMemAlloc_v2", code_of!(driver::cuMemAlloc_v2(&mut address, size)))
            }
        };
        // The size is the only value that can be invalid, by being too large.
        if code == CUDA_ERROR_OUT_OF_MEMORY as Code || code == CUDA_ERROR_INVALID_VALUE as Code {
            let kind = if is_pinned { "pinned memory".into() } else { format!("device {device}") };
            let message = format!("cannot allocate {bytes} bytes of {kind}");
            return Err(Error::new(ErrorKind::Memory, message));
        }
        check(function, code)?;
        let (start, location) = if is_pinned {
            (pinned.expose_provenance(), Location::Pinned)
        } else {
            (address as usize, Location::Device(device))
        };
        write(&self.allocations).insert(start, Allocation { bytes, location, is_retired: false });
        Ok(start)
    }

    /// Refuses further use of pinned memory, which stays mapped until it is [freed](Self::free).
    pub fn retire(&self, start: usize) -> Result<()> {
        let mut table = write(&self.allocations);
        let found = table.get_mut(&start).filter(|found| found.location == Location::Pinned);
        found.ok_or_else(not_allocated)?.is_retired = true;
        Ok(())
    }

    /// Returns an allocation to the driver, once the copies and fills that were started have run.
    ///
    /// # Safety
    /// The host must not touch pinned memory again.
    pub unsafe fn free(&self, start: usize, is_pinned: bool) -> Result<()> {
        let mut table = write(&self.allocations);
        let location = table.get(&start).map(|found| found.location);
        let location = location.filter(|&found| (found == Location::Pinned) == is_pinned);
        let location = location.ok_or_else(not_allocated)?;
        table.remove(&start);
        drop(table);
        // The driver does not promise to wait, and a stream of any device may be using it.
        self.wait_for_all()?;
        match location {
            // SAFETY: nothing uses it now, nor can find it. The wait has left a context bound.
            Location::Pinned => unsafe { call!(cuMemFreeHost(host(start).cast())) },
            Location::Device(device) => {
                self.bind(device)?;
                // SAFETY: nothing uses it now, nor can find it.
                unsafe { call!(cuMemFree_v2(start as Address)) }
            }
        }
    }

    /// Copies in the stream's order, as if through a buffer. It may return before that has happened
    /// only if `waits` is false, one side is on a device, and the other is too or is pinned.
    ///
    /// # Safety
    /// A range on the host that is in no allocation must be valid during the call.
    pub unsafe fn copy(
        &self,
        [to, from]: [usize; 2],
        bytes: usize,
        direction: Direction,
        name: StreamName,
        waits: bool,
    ) -> Result<()> {
        let (_, stream) = self.bind_stream(name)?;
        if bytes == 0 {
            return Ok(());
        }
        let table = read(&self.allocations);
        let target = locate(&table, "target", to, bytes)?;
        let source = locate(&table, "source", from, bytes)?;
        check_side("target", target, direction.to_device)?;
        check_side("source", source, direction.from_device)?;
        if !direction.to_device && !direction.from_device {
            stream.wait()?;
            // SAFETY: the caller vouches for ordinary memory, and the table's lock for pinned.
            unsafe { host(to).copy_from(host(from), bytes) };
            return Ok(());
        }
        if to.abs_diff(from) < bytes {
            // SAFETY: both are in one allocation of a device, and the table's lock keeps that.
            return unsafe { copy_overlapping(to, from, bytes, stream) };
        }
        // SAFETY: an allocation is freed only after a wait, and the wait for other memory is below.
        unsafe { start_copy(to, from, bytes, stream) }?;
        if waits || target.is_none() || source.is_none() { stream.wait() } else { Ok(()) }
    }

    /// Sets bytes in the stream's order. It may return before that has happened only if `waits` is
    /// false and they are on the stream's device.
    ///
    /// # Safety
    /// As for [`copy`](Self::copy).
    pub unsafe fn fill(
        &self,
        to: usize,
        value: u8,
        bytes: usize,
        name: StreamName,
        mut waits: bool,
    ) -> Result<()> {
        let (device, mut stream) = self.bind_stream(name)?;
        if bytes == 0 {
            return Ok(());
        }
        let table = read(&self.allocations);
        let Some(Location::Device(owner)) = locate(&table, "target", to, bytes)? else {
            stream.wait()?;
            // SAFETY: the caller vouches for ordinary memory, and the table's lock for pinned.
            unsafe { host(to).write_bytes(value, bytes) };
            return Ok(());
        };
        if owner != device {
            // Unlike a copy, a fill cannot reach another device.
            stream.wait()?;
            (stream, waits) = (self.bind_stream(StreamName::DefaultOf(owner))?.1, true);
        }
        // SAFETY: the range is in an allocation, which is freed only after a wait.
        unsafe { call!(cuMemsetD8Async(to as Address, value, bytes, stream.handle)) }?;
        if waits { stream.wait() } else { Ok(()) }
    }
}

/// The driver leaves such a copy undefined, so it goes through a buffer. Returns once it has run.
///
/// # Safety
/// Both ranges must be valid during the call. The stream's context must be bound.
unsafe fn copy_overlapping(to: usize, from: usize, bytes: usize, stream: Stream) -> Result<()> {
    let mut buffer = 0;
    // SAFETY: the buffer is freed after the wait, and the caller vouches for the rest.
    unsafe {
        call!(cuMemAlloc_v2(&mut buffer, bytes))?;
        let started = start_copy(buffer as usize, from, bytes, stream)
            .and_then(|()| start_copy(to, buffer as usize, bytes, stream));
        let finished = stream.wait();
        started.and(finished).and(call!(cuMemFree_v2(buffer)))
    }
}
