//! Streams and events. A handle is the driver's own, as a number.

use std::collections::BTreeMap;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use cudarc::driver::sys::{CUevent, CUevent_flags, CUstream_flags};
use nd4j_array::{Error, Result};

use super::{Devices, read, write};
use crate::driver::call;
use crate::queue::Stream;

/// The stream that a caller asks for.
#[derive(Clone, Copy)]
pub enum StreamName {
    /// The default stream of a device. It and the device's created streams wait for each other.
    DefaultOf(i32),
    /// What [`Devices::create_stream`] returned.
    Created(usize),
}

fn device_of(table: &BTreeMap<usize, i32>, handle: usize, kind: &str) -> Result<i32> {
    let unknown = || Error::argument(format_args!("there is no {kind} {handle:#x}"));
    table.get(&handle).copied().ok_or_else(unknown)
}

fn event_at(handle: usize) -> CUevent {
    with_exposed_provenance_mut(handle)
}

impl Devices {
    /// A stream that lasts as long as the process.
    pub fn create_stream(&self, device: i32) -> Result<usize> {
        self.bind(device)?;
        let mut stream = null_mut();
        // SAFETY: the call only stores a handle.
        unsafe { call!(cuStreamCreate(&mut stream, CUstream_flags::CU_STREAM_DEFAULT as _)) }?;
        write(&self.streams).insert(stream.expose_provenance(), device);
        Ok(stream.addr())
    }

    /// Returns once all that was issued on it has run.
    pub fn wait_for_stream(&self, name: StreamName) -> Result<()> {
        self.bind_stream(name)?.1.wait()
    }

    /// An event without timing.
    pub fn create_event(&self, device: i32) -> Result<usize> {
        self.bind(device)?;
        let (mut event, flags) = (null_mut(), CUevent_flags::CU_EVENT_DISABLE_TIMING);
        // SAFETY: the call only stores a handle.
        unsafe { call!(cuEventCreate(&mut event, flags as _)) }?;
        write(&self.events).insert(event.expose_provenance(), device);
        Ok(event.addr())
    }

    /// Makes an event stand for all that has been issued on a stream of its device.
    pub fn record(&self, event: usize, name: StreamName) -> Result<()> {
        let events = read(&self.events);
        let owner = device_of(&events, event, "event")?;
        let (device, stream) = self.bind_stream(name)?;
        if device != owner {
            return Err(Error::argument(format_args!(
                "the event is of device {owner}, and the stream of device {device}"
            )));
        }
        // SAFETY: the event lasts while its table is locked, and the stream for ever.
        unsafe { call!(cuEventRecord(event_at(event), stream.handle)) }
    }

    /// Returns once the work that an event stands for has run.
    pub fn wait_for_event(&self, event: usize) -> Result<()> {
        let events = read(&self.events);
        self.bind(device_of(&events, event, "event")?)?;
        // SAFETY: the event lasts while its table is locked.
        unsafe { call!(cuEventSynchronize(event_at(event))) }
    }

    /// Its work may still be pending.
    pub fn destroy_event(&self, event: usize) -> Result<()> {
        let mut events = write(&self.events);
        self.bind(device_of(&events, event, "event")?)?;
        events.remove(&event);
        // SAFETY: the event was in the table, and no other thread can find it now.
        unsafe { call!(cuEventDestroy_v2(event_at(event))) }
    }

    /// Finds a stream and its device, and directs this thread's calls to that.
    pub(super) fn bind_stream(&self, name: StreamName) -> Result<(i32, Stream)> {
        let (device, handle) = match name {
            StreamName::DefaultOf(device) => (device, null_mut()),
            StreamName::Created(handle) => (
                device_of(&read(&self.streams), handle, "stream")?,
                with_exposed_provenance_mut(handle),
            ),
        };
        Ok((device, Stream { context: self.bind(device)?, handle }))
    }
}
