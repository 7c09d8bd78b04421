//! Shares numbered tasks between the caller and one rayon pool.
//!
//! The caller always works too, and waits only for tasks that a helper has already begun. A helper
//! that wakes late, or is busy for someone else, therefore costs almost nothing.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Work that touches this many bytes repays waking a sleeping helper.
const WORTH_WAKING: usize = 2 << 20;
/// Work that touches this many repays a helper that is still awake from the last call.
const WORTH_SHARING: usize = 192 << 10;
/// How long a helper stays awake after its last task.
const LINGER: Duration = Duration::from_micros(100);

static COUNT: AtomicUsize = AtomicUsize::new(1);
/// Built on first use, with one thread fewer than `COUNT`.
static POOL: Mutex<Option<Arc<ThreadPool>>> = Mutex::new(None);
/// Callers that are inside work worth sharing. Each takes up a core that no helper should.
static CALLERS: AtomicUsize = AtomicUsize::new(0);
/// When such work last ended, in nanoseconds since `START`.
static LAST_END: AtomicU64 = AtomicU64::new(0);
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The most threads that one call uses, the caller included.
pub fn count() -> usize {
    COUNT.load(Relaxed)
}

/// Changes [`count`]. Calls under way finish on the old pool.
pub fn set_count(threads: usize) {
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if COUNT.swap(threads.max(1), Relaxed) != threads.max(1) {
        *pool = None;
    }
}

/// Runs `task(0..tasks)`, in parallel if the work, which touches `bytes`, repays it.
/// A panic in any task resumes on the caller once no task is running.
pub fn for_each(tasks: usize, bytes: usize, task: &(dyn Fn(usize) + Sync)) {
    if stays_on_caller(tasks, bytes) {
        return (0..tasks).for_each(task);
    }
    let caller = Caller::enter();
    let helpers = count().saturating_sub(caller.rank + 1).min(tasks - 1);
    let in_burst = || now().saturating_sub(LAST_END.load(Relaxed)) < LINGER.as_nanos() as u64;
    match (helpers > 0 && (bytes >= WORTH_WAKING || in_burst())).then(pool).flatten() {
        Some(pool) => share(&pool, helpers, tasks, task),
        None => (0..tasks).for_each(task),
    }
}

/// Like [`for_each`], and combines the results in task order. `None` if there are no tasks.
pub fn reduce<R: Copy + Send + Sync>(
    tasks: usize,
    bytes: usize,
    task: &(dyn Fn(usize) -> R + Sync),
    combine: fn(R, R) -> R,
) -> Option<R> {
    if stays_on_caller(tasks, bytes) {
        return (0..tasks).map(task).reduce(combine);
    }
    let results: Vec<OnceLock<R>> = (0..tasks).map(|_| OnceLock::new()).collect();
    for_each(tasks, bytes, &|index| _ = results[index].set(task(index)));
    results.into_iter().filter_map(OnceLock::into_inner).reduce(combine)
}

fn stays_on_caller(tasks: usize, bytes: usize) -> bool {
    tasks < 2 || bytes < WORTH_SHARING || count() == 1
}

fn now() -> u64 {
    START.elapsed().as_nanos() as u64
}

/// `None` if the system refuses more threads, which only costs speed.
fn pool() -> Option<Arc<ThreadPool>> {
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.is_none() && count() > 1 {
        let builder = ThreadPoolBuilder::new().num_threads(count() - 1);
        *pool = builder.thread_name(|i| format!("nd4j-rust-{i}")).build().ok().map(Arc::new);
    }
    pool.clone()
}

struct Caller {
    /// How many others were there first.
    rank: usize,
}

impl Caller {
    fn enter() -> Self {
        Self { rank: CALLERS.fetch_add(1, Relaxed) }
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        CALLERS.fetch_sub(1, Relaxed);
        LAST_END.store(now(), Relaxed);
    }
}

/// One thread's stretch of tasks. A thread that gets the same stretch call after call finds its
/// data in its own cache.
#[repr(align(128))]
struct Stretch {
    next: AtomicUsize,
    end: usize,
}

struct Job {
    task: *const (dyn Fn(usize) + Sync),
    stretches: Vec<Stretch>,
    finished: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: `task` points to a `Sync` closure; `work` says when it may be followed.
unsafe impl Send for Job {}
// SAFETY: as for `Send`.
unsafe impl Sync for Job {}

impl Job {
    /// Runs the tasks of stretch `own`, and then any that the others have not reached.
    fn work(&self, own: usize) {
        let mut finished = 0;
        for stretch in self.stretches.iter().cycle().skip(own).take(self.stretches.len()) {
            while stretch.next.load(Relaxed) < stretch.end {
                let index = stretch.next.fetch_add(1, Relaxed);
                if index >= stretch.end {
                    break;
                }
                // SAFETY: `share` keeps the closure alive until every task is counted as finished,
                // and this one is claimed but not yet counted.
                let task = unsafe { &*self.task };
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| task(index))) {
                    *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
                }
                finished += 1;
            }
        }
        self.finished.fetch_add(finished, Release);
    }
}

fn share(pool: &ThreadPool, helpers: usize, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    let threads = helpers + 1;
    let stretch =
        |k| Stretch { next: AtomicUsize::new(k * tasks / threads), end: (k + 1) * tasks / threads };
    let job = Arc::new(Job {
        // SAFETY: this only erases a lifetime, which `Job::work` respects.
        task: unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), _>(task) },
        stretches: (0..threads).map(stretch).collect(),
        finished: AtomicUsize::new(0),
        panic: Mutex::new(None),
    });
    for _ in 0..helpers {
        let job = Arc::clone(&job);
        pool.spawn(move || {
            job.work(1 + rayon::current_thread_index().unwrap_or(0) % helpers);
            drop(job);
            linger();
        });
    }
    job.work(0);
    let mut spins = 0;
    while job.finished.load(Acquire) < tasks {
        spins += 1;
        // A long wait means that the helper lost its core, and may need this one.
        if spins < 1000 { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
    if let Some(panic) = job.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
        resume_unwind(panic);
    }
}

/// Keeps a helper polling for a while, because waking it takes longer than a mid-sized call.
fn linger() {
    thread_local!(static LINGERING: Cell<bool> = const { Cell::new(false) });
    if LINGERING.replace(true) {
        return;
    }
    let mut idle_since = Instant::now();
    while idle_since.elapsed() < LINGER && CALLERS.load(Relaxed) < count() {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => idle_since = Instant::now(),
            _ => std::hint::spin_loop(),
        }
    }
    LINGERING.set(false);
}
