//! The tasks of one call, dealt out in stretches.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

/// One thread's share. A thread that gets the same one call after call finds its data cached.
#[repr(align(64))]
struct Stretch {
    next: AtomicUsize,
    end: usize,
}

pub(super) struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    stretches: SmallVec<[Stretch; 4]>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl<'a> Job<'a> {
    pub fn new(threads: usize, tasks: usize, task: &'a (dyn Fn(usize) + Sync)) -> Self {
        let start = |k| k * tasks / threads;
        let stretch = |k| Stretch { next: AtomicUsize::new(start(k)), end: start(k + 1) };
        Self { task, stretches: (0..threads).map(stretch).collect(), panic: Mutex::new(None) }
    }

    /// Runs the tasks of stretch `own`, and says how many that was. Never unwinds.
    pub fn work(&self, own: usize) -> usize {
        let stretch = &self.stretches[own % self.stretches.len()];
        let mut done = 0;
        while stretch.next.load(Relaxed) < stretch.end {
            let index = stretch.next.fetch_add(1, Relaxed);
            if index >= stretch.end {
                break;
            }
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (self.task)(index))) {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
            done += 1;
        }
        done
    }

    /// Runs whatever the owners of the other stretches have not reached. Never unwinds.
    pub fn steal(&self, own: usize) {
        (1..self.stretches.len()).for_each(|k| _ = self.work(own + k));
    }

    /// Resumes a task's panic, if there was one.
    pub fn finish(&self) {
        if let Some(panic) = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
            resume_unwind(panic);
        }
    }
}
