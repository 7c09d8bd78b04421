//! The seam at which a device, such as a GPU, takes over work that has passed every check.
//!
//! Views always hold host addresses. Once a [`Device`] is installed, the current values behind an
//! address may be on it, so code may reach elements in only two ways:
//! - through a *primitive*, such as `assign`, `apply`, a `Reducer` or an `Expr`. Each ends in
//!   [`run`], which offers its [`Work`] to the device;
//! - inside [`on_host`] or [`fall_back`], which first bring the named views home. Primitives stay on
//!   the host there, and so do those on the pool's threads, which only such code can start.
//!
//! With no device, each of these costs one load and one branch.

mod work;

use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;

use nd4j_array::{Registry, Result, View};
use nd4j_kernels::threads;

pub use self::work::{Combination, Optimiser, Pooling, Step, Work};
pub use crate::slide::Slide;

/// What is asked of a device. Outputs are only written: one that is also read is an input too.
pub struct Task<'t> {
    /// What to compute, which also says what the operands are.
    pub work: Work<'t>,
    /// Each is apart from each output, or the same.
    pub inputs: &'t [&'t View<'t>],
    /// Apart from each other.
    pub outputs: &'t [&'t View<'t>],
}

/// Why the host needs some views.
#[derive(Clone, Copy)]
pub struct Purpose {
    /// The op, for the counters.
    pub name: &'static str,
    /// Whether it computes, and does not merely look at values or hand them over.
    pub is_fallback: bool,
}

/// A processor with memory of its own, which knows where the current values of every address are.
pub trait Device: Sync {
    /// Starts the task and says so, or leaves it to the host.
    fn offer(&self, task: &Task) -> Result<bool>;

    /// Runs `body` while the host's copies of the views are current. Afterwards only the host's
    /// copies of `written` are.
    fn lend(
        &self,
        purpose: Purpose,
        read: &[&View],
        written: &[&View],
        body: &mut dyn FnMut(),
    ) -> Result<()>;

    /// Lets zeroed memory live on the device.
    fn adopt_zeroed(&self, bytes: Range<usize>);

    /// Forgets the memory that was adopted at this address.
    fn release(&self, start: usize);
}

static DEVICE: OnceLock<&dyn Device> = OnceLock::new();

thread_local! {
    static IS_ON_HOST: Cell<bool> = const { Cell::new(false) };
}

/// Makes every later primitive of this process try `device`. Only the first call counts.
pub fn install(device: &'static dyn Device) {
    nd4j_array::register_scratch_with(&Temporaries);
    _ = DEVICE.set(device);
}

/// Temporaries may stay on the device from one primitive to the next.
struct Temporaries;

impl Registry for Temporaries {
    fn enter(&self, bytes: Range<usize>) -> bool {
        device().map(|device| device.adopt_zeroed(bytes)).is_some()
    }

    fn leave(&self, start: usize) {
        DEVICE.get().inspect(|device| device.release(start));
    }
}

#[inline(always)]
fn device() -> Option<&'static dyn Device> {
    #[cold]
    fn may_offload() -> bool {
        !IS_ON_HOST.get() && !threads::is_helper()
    }
    DEVICE.get().copied().filter(|_| may_offload())
}

/// Whether elements may be on a device just now, and so may not be touched directly.
#[inline(always)]
pub fn is_active() -> bool {
    device().is_some()
}

/// Starts the work on the device if there is one that takes it, and says whether it did.
#[inline(always)]
pub fn offer(work: Work, inputs: &[&View], outputs: &[&View]) -> Result<bool> {
    device().map_or(Ok(false), |device| device.offer(&Task { work, inputs, outputs }))
}

/// Does the work on the device if that takes it, and else with `host`.
#[inline(always)]
pub fn run(
    work: Work,
    inputs: &[&View],
    outputs: &[&View],
    host: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if offer(work, inputs, outputs)? {
        return Ok(());
    }
    fall_back(work.name(), inputs, outputs, host)
}

/// Runs an op that no device has. It may touch these views directly.
#[inline(always)]
pub fn fall_back<R>(
    name: &'static str,
    read: &[&View],
    written: &[&View],
    body: impl FnOnce() -> Result<R>,
) -> Result<R> {
    at_home(Purpose { name, is_fallback: true }, read, written, body)
}

/// The same for code that reads arguments, or hands values to Java or takes them from it.
#[inline(always)]
pub fn on_host<R>(
    name: &'static str,
    read: &[&View],
    written: &[&View],
    body: impl FnOnce() -> Result<R>,
) -> Result<R> {
    at_home(Purpose { name, is_fallback: false }, read, written, body)
}

#[inline(always)]
fn at_home<R>(
    purpose: Purpose,
    read: &[&View],
    written: &[&View],
    body: impl FnOnce() -> Result<R>,
) -> Result<R> {
    let Some(device) = device() else { return body() };
    let (mut body, mut result) = (Some(body), None);
    device.lend(purpose, read, written, &mut || {
        let _suspension = Suspension::begin();
        result = body.take().map(|body| body());
    })?;
    result.expect("a device runs the body once")
}

/// Keeps this thread's primitives on the host until it is dropped, by a panic too.
struct Suspension;

impl Suspension {
    fn begin() -> Self {
        IS_ON_HOST.set(true);
        Self
    }
}

impl Drop for Suspension {
    fn drop(&mut self) {
        IS_ON_HOST.set(false);
    }
}
