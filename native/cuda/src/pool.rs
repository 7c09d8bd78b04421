//! Recycles device memory, because the driver's own calls are slow and wait for the device.
//!
//! There is one stream, so a buffer may go to a new user while kernels of the last are pending.

use std::collections::HashMap;

use nd4j_array::{Error, ErrorKind, Result};

use crate::driver::call;
use crate::queue::{Address, Stream};

/// So much may lie idle, or else as much as is in use.
const IDLE_ALLOWANCE: usize = 512 << 20;

/// It must be given back.
pub struct Buffer {
    pub address: Address,
    bytes: usize,
}

pub struct Pool {
    stream: Stream,
    idle: HashMap<usize, Vec<Address>>,
    idle_bytes: usize,
    used_bytes: usize,
}

impl Pool {
    pub fn new(stream: Stream) -> Self {
        Self { stream, idle: HashMap::new(), idle_bytes: 0, used_bytes: 0 }
    }

    /// The bytes in use, and those that are idle.
    pub fn bytes(&self) -> [usize; 2] {
        [self.used_bytes, self.idle_bytes]
    }

    /// A buffer of unspecified contents. The context must be bound.
    pub fn take(&mut self, wanted: usize) -> Result<Buffer> {
        let bytes = size_class(wanted);
        let address = match self.idle.get_mut(&bytes).and_then(Vec::pop) {
            Some(address) => {
                self.idle_bytes -= bytes;
                address
            }
            None => self.allocate(bytes)?,
        };
        self.used_bytes += bytes;
        Ok(Buffer { address, bytes })
    }

    /// This makes no call of the driver.
    pub fn give_back(&mut self, Buffer { address, bytes }: Buffer) {
        self.idle.entry(bytes).or_default().push(address);
        self.idle_bytes += bytes;
        self.used_bytes -= bytes;
    }

    fn allocate(&mut self, bytes: usize) -> Result<Address> {
        if self.idle_bytes > self.used_bytes.max(IDLE_ALLOWANCE) {
            self.free_idle()?;
        }
        let mut address = 0;
        // SAFETY: the call only stores an address.
        match unsafe { call!(cuMemAlloc_v2(&mut address, bytes)) } {
            Ok(()) => Ok(address),
            Err(error) if error.kind() != ErrorKind::Memory => Err(error),
            Err(_) if self.idle_bytes > 0 => self.free_idle().and_then(|()| self.allocate(bytes)),
            Err(_) => Err(Error::new(
                ErrorKind::Memory,
                format_args!(
                    "cannot allocate {bytes} bytes on the GPU, where arrays hold {}",
                    self.used_bytes
                ),
            )),
        }
    }

    /// Returns the idle buffers to the driver. The context must be bound.
    pub fn free_idle(&mut self) -> Result<()> {
        self.stream.wait()?;
        self.idle_bytes = 0;
        let mut addresses = self.idle.drain().flat_map(|(_, addresses)| addresses);
        // SAFETY: each is one allocation, which nothing uses now that the stream is idle.
        addresses.try_for_each(|address| unsafe { call!(cuMemFree_v2(address)) })
    }
}

/// Eight sizes for each doubling. Huge buffers are rounded less, since few of them fit.
fn size_class(bytes: usize) -> usize {
    let grain = ((1 << bytes.max(1).ilog2()) / 8usize).clamp(512, 16 << 20);
    bytes.max(1).next_multiple_of(grain)
}
