//! The driver's devices, memory, streams and events, for a program that manages them itself. None
//! of this touches the arrays' stream or pool.
//!
//! A caller's numbers are never believed. Each address and handle is looked up in a table of those
//! that were handed out, and the table stays locked until the driver has seen it.

mod memory;
mod streams;

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use cudarc::driver::sys::CUresult::{
    CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED,
};
use nd4j_array::{ErrorKind, Result};

pub use memory::Direction;
pub use streams::StreamName;

use crate::driver::{self, Card, Context, call, check};
use crate::symbols::{Code, code_of};

/// All devices of the driver, for any number of threads. A device is named by its ordinal.
#[derive(Default)]
pub struct Devices {
    /// A context takes hundreds of megabytes of its device, so each is made when first needed.
    contexts: RwLock<BTreeMap<i32, Context>>,
    allocations: RwLock<BTreeMap<usize, memory::Allocation>>,
    /// The device of each handle.
    streams: RwLock<BTreeMap<usize, i32>>,
    events: RwLock<BTreeMap<usize, i32>>,
}

/// A table changes by single insertions and removals, so a panic leaves it sound.
fn read<T>(table: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    table.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(table: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    table.write().unwrap_or_else(PoisonError::into_inner)
}

impl Devices {
    /// How many there are.
    pub fn count(&self) -> Result<i32> {
        driver::device_count().map(|count| count as i32)
    }

    /// The product's name.
    pub fn name(&self, device: i32) -> Result<String> {
        Card::numbered(device)?.name()
    }

    /// The major and minor compute capability.
    pub fn capability(&self, device: i32) -> Result<[i32; 2]> {
        Card::numbered(device)?.capability()
    }

    /// The size of its memory.
    pub fn total_bytes(&self, device: i32) -> Result<usize> {
        let (card, mut total) = (Card::numbered(device)?, 0);
        // SAFETY: the call only stores a number.
        unsafe { call!(cuDeviceTotalMem_v2(&mut total, card.0)) }.map(|()| total)
    }

    /// The bytes that no process holds, or 0 if there is no room even for a context.
    pub fn free_bytes(&self, device: i32) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        match self.bind(device) {
            Err(error) if error.kind() == ErrorKind::Memory => Ok(0),
            Err(error) => Err(error),
            // SAFETY: the call only stores two numbers.
            Ok(_) => unsafe { call!(cuMemGetInfo_v2(&mut free, &mut total)) }.map(|()| free),
        }
    }

    /// Says what is wrong if the device cannot be used.
    pub fn open(&self, device: i32) -> Result<()> {
        self.bind(device).map(drop)
    }

    /// Whether every device can reach the memory of every other.
    pub fn all_are_peers(&self) -> Result<bool> {
        let count = self.count()? as usize;
        Ok(self.peers()?.len() == count * count.saturating_sub(1))
    }

    /// Lets copies go straight between the devices that allow it, or else through the host.
    pub fn set_peer_access(&self, is_enabled: bool) -> Result<()> {
        self.wait_for_all()?;
        for [device, peer] in self.peers()? {
            let peer = self.bind(peer)?.0;
            self.bind(device)?;
            // SAFETY: both contexts last as long as the process, and the flags must be zero.
            let (function, code) = unsafe {
                if is_enabled {
                    ("cuCtxEnablePeerAccess", code_of!(driver::cuCtxEnablePeerAccess(peer, 0)))
                } else {
                    ("cuCtxDisablePeerAccess", code_of!(driver::cuCtxDisablePeerAccess(peer)))
                }
            };
            let was_so = code == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED as Code
                || code == CUDA_ERROR_PEER_ACCESS_NOT_ENABLED as Code;
            if !was_so {
                check(function, code)?;
            }
        }
        Ok(())
    }

    /// The pairs of which the first can reach the second's memory.
    fn peers(&self) -> Result<Vec<[i32; 2]>> {
        let cards = (0..self.count()?).map(Card::numbered).collect::<Result<Vec<_>>>()?;
        let mut pairs = Vec::new();
        for (device, card) in (0..).zip(&cards) {
            for (peer, other) in (0..).zip(&cards).filter(|&(peer, _)| peer != device) {
                let mut can = 0;
                // SAFETY: the call only stores a number.
                unsafe { call!(cuDeviceCanAccessPeer(&mut can, card.0, other.0)) }?;
                pairs.extend((can != 0).then_some([device, peer]));
            }
        }
        Ok(pairs)
    }

    /// Directs this thread's calls to a device.
    fn bind(&self, device: i32) -> Result<Context> {
        let known = read(&self.contexts).get(&device).copied();
        let context = match known {
            Some(context) => context,
            None => {
                let context = Card::numbered(device)?.context()?;
                write(&self.contexts).insert(device, context);
                context
            }
        };
        context.bind().map(|()| context)
    }

    /// Returns once every copy and fill that was started has run, on any device.
    fn wait_for_all(&self) -> Result<()> {
        let contexts = read(&self.contexts).clone();
        contexts.into_values().try_for_each(|context| {
            context.bind()?;
            // SAFETY: the call only waits.
            unsafe { call!(cuCtxSynchronize()) }
        })
    }
}
