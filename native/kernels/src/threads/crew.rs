//! Helper threads, and how a job reaches them.
//!
//! Rayon wakes a helper, which then polls its own seat for a while. Handing it a job that way moves
//! two cache lines between cores, where rayon's queue would move ten, and a wake takes a system call.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use smallvec::SmallVec;

use super::job::Job;
use super::policy::{LINGER, Outcome};

/// No thread is polling the seat, or on its way to.
const ASLEEP: usize = 0;
const IDLE: usize = 2;
/// Set in a job's address while the helper is working on it.
const TAKEN: usize = 1;

/// `ASLEEP`, `IDLE`, or the address of a job that is on offer or `TAKEN`.
#[repr(align(128))]
struct Seat(AtomicUsize);

pub(super) struct Crew {
    pool: ThreadPool,
    seats: Vec<Arc<Seat>>,
}

impl Crew {
    pub fn hire(helpers: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(helpers);
        let pool = builder.thread_name(|i| format!("nd4j-rust-{i}")).build().ok()?;
        Some(Self { pool, seats: (0..helpers).map(|_| Arc::new(Seat(ASLEEP.into()))).collect() })
    }

    /// Runs all tasks, on the caller and on up to `helpers` helpers that are free.
    pub fn share(&self, helpers: usize, tasks: usize, task: &(dyn Fn(usize) + Sync)) -> Outcome {
        let job = Job::new(helpers + 1, tasks, task);
        let mut offers =
            Offers { job: (&raw const job).expose_provenance(), seats: SmallVec::new() };
        for (k, seat) in self.seats.iter().enumerate() {
            if offers.seats.len() < helpers && offers.make(seat) == Some(ASLEEP) {
                let seat = Arc::clone(seat);
                self.pool.spawn(move || serve(&seat, k + 1));
            }
        }
        let offered = Instant::now();
        let own_tasks = job.work(0);
        let own_time = offered.elapsed();
        job.steal(0);
        drop(offers);
        job.finish();
        Outcome { offered, judged: own_time.mul_f64(tasks as f64 / own_tasks.max(1) as f64) }
    }
}

/// The seats that a job was offered to. Dropping this ends every helper's access to the job.
struct Offers<'a> {
    job: usize,
    seats: SmallVec<[&'a Seat; 8]>,
}

impl<'a> Offers<'a> {
    /// Offers the job if the seat is free, and returns what it held.
    fn make(&mut self, seat: &'a Seat) -> Option<usize> {
        let before = [IDLE, ASLEEP]
            .into_iter()
            .find_map(|free| seat.0.compare_exchange(free, self.job, AcqRel, Relaxed).ok())?;
        self.seats.push(seat);
        Some(before)
    }
}

impl Drop for Offers<'_> {
    fn drop(&mut self) {
        for Seat(state) in &self.seats {
            let mut held = state
                .compare_exchange(self.job, IDLE, Acquire, Acquire)
                .unwrap_or_else(|held| held);
            let mut spins = 0;
            while held == self.job | TAKEN {
                spins += 1;
                // A long wait means that the helper lost its core, and may need this one.
                if spins < 1000 {
                    std::hint::spin_loop()
                } else {
                    std::thread::yield_now()
                }
                held = state.load(Acquire);
            }
        }
    }
}

/// Takes jobs from a seat until none has come for [`LINGER`].
fn serve(Seat(state): &Seat, stretch: usize) {
    let (mut idle_since, mut polls) = (Instant::now(), 0u32);
    loop {
        let offered = state.load(Relaxed);
        if offered != IDLE {
            if state.compare_exchange(offered, offered | TAKEN, Acquire, Relaxed).is_ok() {
                // SAFETY: only this thread sets `TAKEN` or `ASLEEP` here, so the seat held a job,
                // which is `Sync`. The caller's `Offers` keeps it alive while it is `TAKEN`.
                let job = unsafe { &*std::ptr::with_exposed_provenance::<Job>(offered) };
                job.work(stretch);
                job.steal(stretch);
                state.store(IDLE, Release);
                idle_since = Instant::now();
            }
            continue;
        }
        polls = polls.wrapping_add(1);
        let overdue = polls % 64 == 0 && idle_since.elapsed() > LINGER;
        if overdue && state.compare_exchange(IDLE, ASLEEP, Relaxed, Relaxed).is_ok() {
            return;
        }
        std::hint::spin_loop();
    }
}
