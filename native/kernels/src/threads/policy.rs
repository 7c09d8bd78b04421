//! Decides whether a call gets helpers. It affects speed only, never a result.
//!
//! Large work always does. For mid-sized work, a few microseconds' worth, it depends on how far
//! apart the cores are, which in a virtual machine changes by the second. So such work is shared
//! only within a burst of calls, and only while that is measured to pay and cores are free.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicUsize};
use std::time::{Duration, Instant};

/// Work that touches this many bytes may repay a helper that is awake.
pub(super) const WORTH_SHARING: usize = 256 << 10;
/// Work that touches this many repays waking one.
const WORTH_WAKING: usize = 4 << 20;
/// How long a helper stays awake after its last task. Calls that are closer make a burst.
pub(super) const LINGER: Duration = Duration::from_micros(100);
/// The net loss, in nanoseconds, at which sharing pauses. It allows for waking and cold caches.
const TOLERATED_LOSS: i64 = 60_000;
/// [`Outcome::judged`] is too long by about so many crossings of a cache line between cores.
const CROSSINGS: i64 = 6;
/// An offer that took more nanoseconds than this had to wake a helper.
const LONGEST_CROSSING: i64 = 600;
/// How long it pauses, in nanoseconds: enough to keep the loss near one percent.
const PAUSE: i64 = 6_000_000;

/// Callers that are inside work worth sharing. Each takes up a core that no helper should.
static CALLERS: AtomicUsize = AtomicUsize::new(0);
static LAST_END: AtomicI64 = AtomicI64::new(0);
static PAUSED_UNTIL: AtomicI64 = AtomicI64::new(0);
static LOSS: AtomicI64 = AtomicI64::new(0);

fn clock(instant: Instant) -> i64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    instant.duration_since(*START).as_nanos() as i64
}

fn now() -> i64 {
    clock(Instant::now())
}

/// Whether work of this size should not even try. Asking writes nothing that other cores read.
pub(super) fn is_paused(bytes: usize) -> bool {
    bytes < WORTH_WAKING && now() < PAUSED_UNTIL.load(Relaxed)
}

/// How many callers are inside work worth sharing.
pub(super) fn callers() -> usize {
    CALLERS.load(Relaxed)
}

/// What a shared call showed.
pub(super) struct Outcome {
    /// When the caller had made its offers, and turned to its own tasks.
    pub offered: Instant,
    /// How long all tasks would have taken it, judging by those.
    pub judged: Duration,
}

/// One call that is worth sharing.
pub(super) struct Caller {
    /// How many others were there first.
    rank: usize,
    large: bool,
    start: i64,
}

impl Caller {
    pub fn enter(bytes: usize) -> Self {
        Self { rank: CALLERS.fetch_add(1, Relaxed), large: bytes >= WORTH_WAKING, start: now() }
    }

    /// How many helpers to ask for, out of `threads` in all.
    pub fn helpers(&self, threads: usize) -> usize {
        let free = threads.saturating_sub(self.rank + 1);
        if free == 0 {
            PAUSED_UNTIL.store(self.start + PAUSE, Relaxed);
        }
        let in_burst = self.start - LAST_END.load(Relaxed) < LINGER.as_nanos() as i64;
        if self.large || in_burst { free } else { 0 }
    }

    pub fn learn(&self, outcome: Outcome) {
        if self.large {
            return;
        }
        let end = now();
        // An offer waits for a cache line to cross between cores. The caller's own tasks wait for a
        // few more, which they would not if it were alone.
        let crossing = (clock(outcome.offered) - self.start).min(LONGEST_CROSSING);
        let alone = outcome.judged.as_nanos() as i64 - CROSSINGS * crossing;
        let mut loss = LOSS.load(Relaxed) + (end - self.start) - alone;
        if loss > TOLERATED_LOSS {
            PAUSED_UNTIL.store(end + PAUSE, Relaxed);
            loss = 0;
        }
        LOSS.store(loss.max(-TOLERATED_LOSS), Relaxed);
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        CALLERS.fetch_sub(1, Relaxed);
        LAST_END.store(now(), Relaxed);
    }
}
