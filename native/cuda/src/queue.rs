//! The one stream, on which copies and kernels run in the order in which they were issued.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use cudarc::driver::sys::{CUstream, CUstream_flags};
use nd4j_array::Result;

use crate::driver::{Context, call};
use crate::modules::Function;

/// An address on the device.
pub type Address = u64;

const STAGING_BYTES: usize = 16 << 20;

/// A stream that any thread may wait for.
#[derive(Clone, Copy)]
pub struct Stream {
    pub context: Context,
    pub handle: CUstream,
}

// SAFETY: the driver's calls are thread-safe, and the stream lasts as long as the process.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}

impl Stream {
    pub fn new(context: Context) -> Result<Self> {
        context.bind()?;
        let mut handle = null_mut();
        // SAFETY: the call only stores a handle.
        unsafe { call!(cuStreamCreate(&mut handle, CUstream_flags::CU_STREAM_NON_BLOCKING as _)) }?;
        Ok(Self { context, handle })
    }

    /// Returns once all that was issued has run.
    pub fn wait(self) -> Result<()> {
        self.context.bind()?;
        // SAFETY: the stream is never destroyed.
        unsafe { call!(cuStreamSynchronize(self.handle)) }
    }
}

/// Its methods need the stream's context to be bound. The driver checks the device's ranges of
/// copies and fills, but not the host's.
pub struct Queue {
    pub stream: Stream,
    /// Pinned memory through which uploads pass. They are then truly asynchronous, and the source
    /// may change as soon as the call returns.
    staging: usize,
    staged_bytes: usize,
}

impl Queue {
    pub fn new(stream: Stream) -> Result<Self> {
        let mut staging = null_mut();
        // SAFETY: the call only stores an address.
        unsafe { call!(cuMemHostAlloc(&mut staging, STAGING_BYTES, 0)) }?;
        Ok(Self { stream, staging: staging.expose_provenance(), staged_bytes: 0 })
    }

    /// # Safety
    /// The host's bytes must be readable during the call.
    pub unsafe fn upload(&mut self, mut from: Range<usize>, mut to: Address) -> Result<()> {
        while !from.is_empty() {
            if self.staged_bytes == STAGING_BYTES {
                self.stream.wait()?;
                self.staged_bytes = 0;
            }
            // The device moves one piece while the host fills the next.
            let len = from.len().min(STAGING_BYTES / 16).min(STAGING_BYTES - self.staged_bytes);
            let stage = host(self.staging + self.staged_bytes);
            self.staged_bytes += len.next_multiple_of(256);
            // SAFETY: no pending copy reads this part of the staging memory, which has the room.
            unsafe {
                stage.copy_from_nonoverlapping(host(from.start), len);
                call!(cuMemcpyHtoDAsync_v2(to, stage.cast(), len, self.stream.handle))?;
            }
            (from.start, to) = (from.start + len, to + len as u64);
        }
        Ok(())
    }

    /// Returns once the bytes have arrived.
    ///
    /// # Safety
    /// The host's bytes must be writable during the call.
    pub unsafe fn download(&self, from: Address, to: Range<usize>) -> Result<()> {
        let (start, stream) = (host(to.start).cast(), self.stream.handle);
        // SAFETY: passed on from the caller.
        unsafe { call!(cuMemcpyDtoHAsync_v2(start, from, to.len(), stream)) }?;
        self.stream.wait()
    }

    pub fn copy(&self, from: Address, to: Address, bytes: usize) -> Result<()> {
        // SAFETY: only device memory is touched.
        unsafe { call!(cuMemcpyDtoDAsync_v2(to, from, bytes, self.stream.handle)) }
    }

    /// Repeats the low `width` bytes of a pattern, which are 1, 2 or 4.
    pub fn fill(&self, to: Address, pattern: u32, width: usize, count: usize) -> Result<()> {
        let stream = self.stream.handle;
        // SAFETY: only device memory is touched.
        unsafe {
            match width {
                1 => call!(cuMemsetD8Async(to, pattern as u8, count, stream)),
                2 => call!(cuMemsetD16Async(to, pattern as u16, count, stream)),
                _ => call!(cuMemsetD32Async(to, pattern, count, stream)),
            }
        }
    }

    /// A kernel reaches no memory of the host, so wrong parameters can spoil only the device's.
    pub fn launch<P>(
        &self,
        kernel: Function,
        grid: [u32; 2],
        threads: u32,
        params: &P,
    ) -> Result<()> {
        assert_eq!(size_of::<P>(), kernel.parameter_bytes, "the two sides disagree on a struct");
        let mut arguments = [std::ptr::from_ref(params).cast_mut().cast::<c_void>()];
        let ([x, y], stream, arguments) = (grid, self.stream.handle, arguments.as_mut_ptr());
        // SAFETY: the driver copies the one parameter, whose size is the kernel's, before it returns.
        unsafe {
            call!(cuLaunchKernel(
                kernel.handle,
                x,
                y,
                1,
                threads,
                1,
                1,
                0,
                stream,
                arguments,
                null_mut()
            ))
        }
    }
}

pub fn host(address: usize) -> *mut u8 {
    with_exposed_provenance_mut(address)
}
