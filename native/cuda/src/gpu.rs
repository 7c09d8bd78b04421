//! Decides where each task runs, and lends memory to the host.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use nd4j_array::{ErrorKind, Result, View};
use nd4j_ops::offload::{Device, Purpose, Task};
use smallvec::SmallVec;

use crate::driver::Card;
use crate::launch::{self, Blas, Launcher};
use crate::ledger::{Claim, Ledger, Mover};
use crate::modules::Modules;
use crate::places::Place;
use crate::pool::Pool;
use crate::queue::{Queue, Stream};
use crate::traffic::{Counts, Traffic};

/// A read or write of one element moves up to this much around it, since its neighbours tend to
/// follow.
const NEIGHBOURHOOD_BYTES: usize = 256 << 10;

/// How to start a [`Gpu`].
pub struct Settings {
    /// The driver's number for the device.
    pub ordinal: i32,
    /// Work that touches fewer bytes stays on the host, unless some of its data is only on the GPU.
    pub least_bytes: usize,
    /// Whether matrix products go to cuBLAS, if that is installed.
    pub uses_cublas: bool,
    /// For tests: every view that the host has borrowed goes straight back to the device, and the
    /// host's copy is spoiled. Code that reaches elements without asking then gets NaNs.
    pub audits: bool,
    /// Makes the owner of the adopted blocks release those that are garbage.
    pub collect: Box<dyn Fn() + Send + Sync>,
}

/// One device, for any number of threads.
pub struct Gpu {
    settings: Settings,
    description: String,
    /// The queue's own, kept outside the lock so that a wait holds up no other thread.
    stream: Stream,
    state: Mutex<State>,
}

struct State {
    ledger: Ledger,
    mover: Mover,
    modules: Modules,
    blas: Option<Blas>,
}

impl Gpu {
    /// Says what is wrong if the driver or the device cannot be used.
    pub fn start(settings: Settings) -> Result<Self> {
        let card = Card::numbered(settings.ordinal)?;
        card.check_capability()?;
        let stream = Stream::new(card.context()?)?;
        let (queue, pool) = (Queue::new(stream)?, Pool::new(stream));
        let blas = settings.uses_cublas.then(|| Blas::load(stream)).flatten();
        let products = if blas.is_some() { "with" } else { "without" };
        let description = format!("{} {products} cuBLAS", card.name()?);
        let mover = Mover { queue, pool, traffic: Traffic::default() };
        let state = State { ledger: Ledger::default(), mover, modules: Modules::default(), blas };
        Ok(Self { settings, description, stream, state: Mutex::new(state) })
    }

    /// The device's name, and whether cuBLAS is in use.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The counters of each op so far.
    pub fn traffic(&self) -> Vec<(&'static str, Counts)> {
        self.lock().mover.traffic.totals()
    }

    /// The bytes of device memory that arrays hold, and those that wait for reuse.
    pub fn pooled_bytes(&self) -> [usize; 2] {
        self.lock().mover.pool.bytes()
    }

    /// Returns once every task that was started has run.
    pub fn wait(&self) -> Result<()> {
        self.stream.wait()
    }

    /// Returns to the driver all the memory that it can. Loading a module or starting a kernel may
    /// need some too, and neither goes through the pool.
    pub fn make_room(&self) -> Result<()> {
        (self.settings.collect)();
        let State { ledger, mover, .. } = &mut *self.lock();
        ledger.drop_spare_twins(&mut mover.pool);
        mover.pool.free_idle()
    }

    /// Lets a block of memory live on the device, until it is [released](Device::release).
    ///
    /// # Safety
    /// It must overlap no other, and stay readable and writable until then. Everything that touches
    /// it must keep to the rules of `nd4j_ops::offload`, or hold a [`Claim`].
    pub unsafe fn adopt(&self, bytes: Range<usize>, place: Place) {
        self.lock().ledger.adopt(bytes, place);
    }

    /// Forgets the values of part of a block, and takes them to be zeros or unwritten.
    pub fn renew(&self, bytes: Range<usize>, zeroed: bool) {
        self.lock().ledger.renew(&bytes, if zeroed { Place::Zeros } else { Place::Nowhere });
    }

    /// Lets the host read and write some bytes at any time, until the claim is given back. Kernels
    /// may still read them meanwhile, but ops that write them run on the host.
    pub fn expose(&self, name: &'static str, bytes: Range<usize>) -> Result<Claim> {
        let mut claims = self.claim(Purpose { name, is_fallback: false }, 0, &[(bytes, true)])?;
        Ok(claims.remove(0))
    }

    /// Ends a claim.
    pub fn give_back(&self, claim: Claim) {
        self.lock().ledger.give_back(&claim);
    }

    /// Runs `access`, which reads or writes one element of a buffer and does nothing else.
    pub fn with_element<R>(
        &self,
        [buffer, element]: [Range<usize>; 2],
        writes: bool,
        access: impl FnOnce() -> R,
    ) -> Result<R> {
        let state = self.lock();
        let is_ready = |place| place == Place::Host || (place == Place::Both && !writes);
        if state.ledger.stretches(element.clone()).all(|(_, status)| is_ready(status.place)) {
            return Ok(access());
        }
        drop(state);
        let start = element.start - (element.start - buffer.start) % NEIGHBOURHOOD_BYTES;
        let around = start..buffer.end.min(start + NEIGHBOURHOOD_BYTES);
        let name = if writes { "writing an element" } else { "reading an element" };
        let claims = self.claim(Purpose { name, is_fallback: false }, 0, &[(around, writes)])?;
        let result = access();
        claims.into_iter().for_each(|claim| self.give_back(claim));
        Ok(result)
    }

    /// A panic leaves the ledger sound, since each stretch changes only once its bytes have moved.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Claims each range, to write it too if its flag is set, or else none. `cost` is the bytes of
    /// the elements in them, which may have gaps.
    fn claim(
        &self,
        purpose: Purpose,
        cost: usize,
        ranges: &[(Range<usize>, bool)],
    ) -> Result<Claims> {
        let mut state = self.lock();
        let downloads = ranges.iter().any(|(bytes, _)| state.is_on_device(bytes));
        if downloads {
            // Other threads need the lock to prepare data while the device catches up.
            drop(state);
            self.wait()?;
            state = self.lock();
        }
        let State { ledger, mover, .. } = &mut *state;
        let mut claims = Claims::new();
        let outcome = ranges.iter().try_for_each(|(bytes, writes)| {
            ledger.claim(bytes.clone(), *writes, mover).map(|claim| claims.push(claim))
        });
        let is_large = cost >= self.settings.least_bytes;
        mover.traffic.pending.fallbacks +=
            u64::from(purpose.is_fallback && (downloads || is_large));
        mover.traffic.charge(purpose.name);
        outcome.inspect_err(|_| claims.iter().for_each(|claim| ledger.give_back(claim)))?;
        Ok(claims)
    }

    fn attempt(&self, task: &Task) -> Result<bool> {
        let mut state = self.lock();
        let spans = |views: &[&View]| {
            SmallVec::<[_; 4]>::from_iter(views.iter().filter_map(|view| view.span()))
        };
        let (inputs, outputs) = (spans(task.inputs), spans(task.outputs));
        let is_worth_it = launch::cost(task) >= self.settings.least_bytes
            || inputs.iter().chain(&outputs).any(|bytes| state.is_on_device(bytes));
        if !(is_worth_it
            && outputs.iter().all(|bytes| state.may_write(bytes))
            && task.inputs.iter().all(|view| state.may_read(view)))
        {
            return Ok(false);
        }
        self.stream.context.bind()?;
        let State { ledger, mover, modules, blas } = &mut *state;
        let outcome = Launcher::new(mover, modules, blas.as_ref()).run(ledger, task);
        if outcome.is_ok() {
            outputs.iter().for_each(|bytes| ledger.mark_written(bytes));
            mover.traffic.pending.on_device += 1;
        }
        mover.traffic.charge(task.work.name());
        outcome.map(|()| true)
    }
}

impl State {
    /// Whether only the device has the current values of some of the bytes.
    fn is_on_device(&self, bytes: &Range<usize>) -> bool {
        self.ledger.stretches(bytes.clone()).any(|(_, status)| status.place == Place::Device)
    }

    /// A writer on the host may own slots between the output's, and its values would be lost.
    fn may_write(&self, bytes: &Range<usize>) -> bool {
        self.ledger.covers(bytes)
            && self.ledger.stretches(bytes.clone()).all(|(_, status)| status.writers == 0)
    }

    /// Memory that is in no block is copied for each task, gaps and all.
    fn may_read(&self, view: &View) -> bool {
        const MOST_BYTES_PER_ELEMENT: usize = 64;
        view.span().is_some_and(|bytes| {
            self.ledger.covers(&bytes)
                || (bytes.len() / view.len() <= MOST_BYTES_PER_ELEMENT
                    && self.ledger.stretches(bytes).next().is_none())
        })
    }
}

type Claims = SmallVec<[Claim; 4]>;

/// Claims that end when this is dropped, by a panic too.
struct Loan<'g> {
    gpu: &'g Gpu,
    claims: Claims,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let State { ledger, mover, .. } = &mut *self.gpu.lock();
        self.claims.iter().for_each(|claim| ledger.give_back(claim));
        if self.gpu.settings.audits && self.gpu.stream.context.bind().is_ok() {
            // What cannot be moved stays where it is.
            self.claims.iter().for_each(|claim| _ = ledger.banish(claim, mover));
            mover.traffic.charge("the audit");
        }
    }
}

impl Device for Gpu {
    fn offer(&self, task: &Task) -> Result<bool> {
        if !launch::has_kernel(task) {
            return Ok(false);
        }
        match self.attempt(task) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.make_room()?;
                self.attempt(task)
            }
            outcome => outcome,
        }
    }

    fn lend(
        &self,
        purpose: Purpose,
        read: &[&View],
        written: &[&View],
        body: &mut dyn FnMut(),
    ) -> Result<()> {
        let views =
            read.iter().map(|view| (view, false)).chain(written.iter().map(|view| (view, true)));
        let ranges = views.filter_map(|(view, writes)| Some((view.span()?, writes)));
        let cost = launch::bytes_in(read.iter().chain(written).copied());
        let claims = self.claim(purpose, cost, &SmallVec::<[_; 4]>::from_iter(ranges))?;
        let _loan = Loan { gpu: self, claims };
        body();
        Ok(())
    }

    fn adopt_zeroed(&self, bytes: Range<usize>) {
        self.lock().ledger.adopt(bytes, Place::Zeros);
    }

    fn release(&self, start: usize) {
        let State { ledger, mover, .. } = &mut *self.lock();
        ledger.release(start, &mut mover.pool);
    }
}
