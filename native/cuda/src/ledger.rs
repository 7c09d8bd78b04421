//! Keeps the two copies of each block coherent.
//!
//! Every range here is one of host addresses, from an operand's lowest byte to its highest. Whoever
//! names a range keeps it mapped during the call, and only that range of the host is touched.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::Range;

use nd4j_array::Result;

use crate::places::{Place, Places, Status, Stretch};
use crate::pool::{Buffer, Pool};
use crate::queue::{Address, Queue, host};
use crate::traffic::Traffic;

/// A block of host memory, and its twin once a kernel has needed one.
struct Mirror {
    /// Tells it from a later block at the same address.
    serial: u64,
    places: Places,
    twin: Option<Buffer>,
}

/// The right to use the host's copy of some bytes, until it is given back. It may outlast them.
#[derive(Clone, Debug)]
pub struct Claim {
    bytes: Range<usize>,
    writes: bool,
    /// Blocks that were adopted after this one owe it nothing.
    serial: u64,
}

/// What moves bytes. Its context must be bound.
pub struct Mover {
    pub queue: Queue,
    pub pool: Pool,
    pub traffic: Traffic,
}

impl Mover {
    /// The caller keeps the host's bytes mapped.
    pub fn upload(&mut self, from: Range<usize>, to: Address) -> Result<()> {
        self.traffic.pending.uploads += 1;
        self.traffic.pending.uploaded_bytes += from.len() as u64;
        // SAFETY: see the module's contract.
        unsafe { self.queue.upload(from, to) }
    }

    fn download(&mut self, from: Address, to: Range<usize>) -> Result<()> {
        self.traffic.pending.downloads += 1;
        self.traffic.pending.downloaded_bytes += to.len() as u64;
        self.queue.stream.context.bind()?;
        // SAFETY: see the module's contract.
        unsafe { self.queue.download(from, to) }
    }
}

fn overwrite(bytes: Range<usize>, value: u8) {
    // SAFETY: see the module's contract.
    unsafe { host(bytes.start).write_bytes(value, bytes.len()) }
}

/// The part of a range that lies in the block at `start`.
fn clipped(bytes: &Range<usize>, start: usize, mirror: &Mirror) -> Range<usize> {
    bytes.start.max(start)..bytes.end.min(mirror.places.end())
}

#[derive(Default)]
pub struct Ledger {
    /// By their first addresses. They do not overlap.
    mirrors: BTreeMap<usize, Mirror>,
    last_serial: u64,
}

impl Ledger {
    pub fn adopt(&mut self, bytes: Range<usize>, place: Place) {
        self.last_serial += 1;
        let (start, places) = (bytes.start, Places::new(bytes, place));
        self.mirrors.insert(start, Mirror { serial: self.last_serial, places, twin: None });
    }

    pub fn release(&mut self, start: usize, pool: &mut Pool) {
        if let Some(twin) = self.mirrors.remove(&start).and_then(|mirror| mirror.twin) {
            pool.give_back(twin);
        }
    }

    /// The stretches of a range that lie in blocks.
    pub fn stretches(&self, bytes: Range<usize>) -> impl Iterator<Item = Stretch> {
        let first = bytes.start;
        let blocks = self.mirrors.range(..bytes.end).rev();
        let blocks = blocks.take_while(move |(_, mirror)| mirror.places.end() > first);
        blocks
            .flat_map(move |(&start, mirror)| mirror.places.within(clipped(&bytes, start, mirror)))
    }

    /// Whether a range lies within one block.
    pub fn covers(&self, bytes: &Range<usize>) -> bool {
        let block = self.mirrors.range(..=bytes.start).next_back();
        block.is_some_and(|(_, mirror)| bytes.end <= mirror.places.end())
    }

    /// Changes the stretches of a range in blocks up to some serial. With each, `change` gets its
    /// address in the twin, or 0 if there is none.
    fn change<E>(
        &mut self,
        (bytes, serial): (&Range<usize>, u64),
        mut change: impl FnMut(Range<usize>, Address, Status) -> std::result::Result<Status, E>,
    ) -> std::result::Result<(), E> {
        let blocks = self.mirrors.range_mut(..bytes.end).rev();
        let blocks = blocks.take_while(|(_, mirror)| mirror.places.end() > bytes.start);
        for (&start, mirror) in blocks.filter(|(_, mirror)| mirror.serial <= serial) {
            let (part, twin) = (clipped(bytes, start, mirror), mirror.twin.as_ref());
            mirror.places.change(part, |stretch, status| {
                let address = twin.map_or(0, |twin| twin.address + (stretch.start - start) as u64);
                change(stretch, address, status)
            })?;
        }
        Ok(())
    }

    fn mark(&mut self, bytes: (&Range<usize>, u64), mark: impl Fn(Range<usize>, Status) -> Status) {
        let Ok(()) = self.change::<Infallible>(bytes, |stretch, _, old| Ok(mark(stretch, old)));
    }

    /// Forgets the values of a range, which has a new owner.
    pub fn renew(&mut self, bytes: &Range<usize>, place: Place) {
        self.mark((bytes, u64::MAX), |stretch, status| {
            if status.writers > 0 && place == Place::Zeros {
                overwrite(stretch, 0);
            }
            if status.writers > 0 { status } else { Status { place, ..status } }
        });
    }

    /// Makes the host's copy of a range current, and keeps it so until the claim is given back.
    pub fn claim(&mut self, bytes: Range<usize>, writes: bool, mover: &mut Mover) -> Result<Claim> {
        self.change((&bytes, u64::MAX), |stretch, twin, status| {
            let place = match status.place {
                Place::Device => mover.download(twin, stretch).map(|()| Place::Both)?,
                Place::Zeros => {
                    overwrite(stretch, 0);
                    Place::Host
                }
                current => current,
            };
            Ok(Status { place, ..status })
        })?;
        self.mark((&bytes, u64::MAX), |_, Status { place, users, writers }| Status {
            place: if writes { Place::Host } else { place },
            users: users + 1,
            writers: writers + u32::from(writes),
        });
        Ok(Claim { bytes, writes, serial: self.last_serial })
    }

    pub fn give_back(&mut self, claim: &Claim) {
        self.mark((&claim.bytes, claim.serial), |_, Status { place, users, writers }| Status {
            place,
            users: users - 1,
            writers: writers - u32::from(claim.writes),
        });
    }

    /// The twin of a range that the ledger [covers](Self::covers). Its values may be stale.
    pub fn locate(&mut self, bytes: &Range<usize>, pool: &mut Pool) -> Result<Address> {
        let (&start, mirror) =
            self.mirrors.range_mut(..=bytes.start).next_back().expect("the range is covered");
        let twin = match &mut mirror.twin {
            Some(twin) => twin,
            none => none.insert(pool.take(mirror.places.end() - start)?),
        };
        Ok(twin.address + (bytes.start - start) as u64)
    }

    /// Makes the twin of a range current, once that has been [located](Self::locate).
    pub fn send(&mut self, bytes: &Range<usize>, mover: &mut Mover) -> Result<()> {
        self.change((bytes, u64::MAX), |stretch, twin, status| {
            let place = match status.place {
                Place::Zeros => {
                    mover.queue.fill(twin, 0, 1, stretch.len()).map(|()| Place::Device)?
                }
                Place::Host => {
                    mover.upload(stretch, twin)?;
                    if status.writers > 0 { Place::Host } else { Place::Both }
                }
                current => current,
            };
            Ok(Status { place, ..status })
        })
    }

    /// Notes that a kernel has written a range, which has no writer on the host.
    pub fn mark_written(&mut self, bytes: &Range<usize>) {
        self.mark((bytes, u64::MAX), |_, status| Status { place: Place::Device, ..status });
    }

    /// Gives up the twins that hold nothing which the host lacks.
    pub fn drop_spare_twins(&mut self, pool: &mut Pool) {
        for (&start, Mirror { places, twin, .. }) in &mut self.mirrors {
            let whole = start..places.end();
            let is_spare = places.within(whole.clone()).all(|(_, at)| at.place != Place::Device);
            if let Some(twin) = twin.take_if(|_| is_spare) {
                pool.give_back(twin);
                let Ok(()) = places.change::<Infallible>(whole, |_, status| {
                    let place =
                        if status.place == Place::Both { Place::Host } else { status.place };
                    Ok(Status { place, ..status })
                });
            }
        }
    }

    /// Moves what a claim that was given back had to the device, and spoils the host's copy.
    pub fn banish(&mut self, Claim { bytes, .. }: &Claim, mover: &mut Mover) -> Result<()> {
        if !self.covers(bytes) {
            return Ok(());
        }
        self.locate(bytes, &mut mover.pool)?;
        self.send(bytes, mover)?;
        self.mark((bytes, u64::MAX), |stretch, status| {
            if status.users > 0 || status.place != Place::Both {
                return status;
            }
            // A NaN of every floating type.
            overwrite(stretch, 0xff);
            Status { place: Place::Device, ..status }
        });
        Ok(())
    }
}
