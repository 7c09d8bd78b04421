//! Shares numbered tasks between the caller and one rayon pool.
//!
//! The caller always works too, and waits only for tasks that a helper has already begun. A helper
//! that wakes late, or is busy for someone else, therefore costs almost nothing.

mod crew;
mod job;
mod policy;

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use nd4j_array::Result;
use smallvec::SmallVec;

use self::crew::Crew;
use self::policy::Caller;

static COUNT: AtomicUsize = AtomicUsize::new(1);
static THRESHOLD: AtomicUsize = AtomicUsize::new(policy::WORTH_SHARING);
/// Hired on first use, with one thread fewer than `COUNT`.
static CREW: Mutex<Option<Arc<Crew>>> = Mutex::new(None);

/// The most threads that one call uses, the caller included.
pub fn count() -> usize {
    COUNT.load(Relaxed)
}

/// Whether this thread is one of the pool's, and so is running a task for some caller.
pub fn is_helper() -> bool {
    rayon::current_thread_index().is_some()
}

/// How many threads work that touches `bytes` would get just now. Work that costs more the finer
/// it is cut should be cut for this many.
pub fn expected(bytes: usize) -> usize {
    if stays_on_caller(2, bytes) { 1 } else { count().saturating_sub(policy::callers()).max(1) }
}

/// Changes [`count`]. Calls under way finish on the old pool.
pub fn set_count(threads: usize) {
    let mut crew = CREW.lock().unwrap_or_else(PoisonError::into_inner);
    if COUNT.swap(threads.max(1), Relaxed) != threads.max(1) {
        *crew = None;
    }
}

/// Keeps work that touches fewer bytes on the caller. Work that could not repay a helper always is.
pub fn set_threshold(bytes: usize) {
    THRESHOLD.store(bytes.max(policy::WORTH_SHARING), Relaxed);
}

/// Runs `task(0..tasks)`, in parallel if the work, which touches `bytes`, repays it.
/// A panic in any task resumes on the caller once no task is running.
pub fn for_each(tasks: usize, bytes: usize, task: &(dyn Fn(usize) + Sync)) {
    if stays_on_caller(tasks, bytes) {
        return (0..tasks).for_each(task);
    }
    let caller = Caller::enter(bytes);
    let helpers = caller.helpers(count()).min(tasks - 1);
    match (helpers > 0).then(crew).flatten() {
        Some(crew) => caller.learn(crew.share(helpers, tasks, task)),
        None => (0..tasks).for_each(task),
    }
}

/// [`for_each`] for tasks that may fail. The result is one of the failures, and tasks that had not
/// begun by then are skipped.
pub fn try_for_each(
    tasks: usize,
    bytes: usize,
    task: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    let failure = OnceLock::new();
    for_each(tasks, bytes, &|index| {
        if failure.get().is_none() {
            _ = task(index).map_err(|error| failure.set(error));
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Like [`for_each`], and combines the results in task order. `None` if there are no tasks.
pub fn reduce<R: Copy + Send>(
    tasks: usize,
    bytes: usize,
    task: &(dyn Fn(usize) -> R + Sync),
    combine: fn(R, R) -> R,
) -> Option<R> {
    struct Slot<R>(UnsafeCell<Option<R>>);
    // SAFETY: only one task writes a slot, and it is read after all tasks have ended.
    unsafe impl<R: Send> Sync for Slot<R> {}

    if stays_on_caller(tasks, bytes) {
        return (0..tasks).map(task).reduce(combine);
    }
    let mut results: SmallVec<[_; 16]> = (0..tasks).map(|_| Slot(UnsafeCell::new(None))).collect();
    let slots = results.as_slice();
    // SAFETY: each index is run once.
    for_each(tasks, bytes, &move |index| unsafe { *slots[index].0.get() = Some(task(index)) });
    results.iter_mut().filter_map(|slot| *slot.0.get_mut()).reduce(combine)
}

fn stays_on_caller(tasks: usize, bytes: usize) -> bool {
    tasks < 2 || bytes < THRESHOLD.load(Relaxed) || count() == 1 || policy::is_paused(bytes)
}

/// `None` if the system refuses more threads, which only costs speed.
fn crew() -> Option<Arc<Crew>> {
    let mut crew = CREW.lock().unwrap_or_else(PoisonError::into_inner);
    if crew.is_none() && count() > 1 {
        *crew = Crew::hire(count() - 1).map(Arc::new);
    }
    crew.clone()
}
