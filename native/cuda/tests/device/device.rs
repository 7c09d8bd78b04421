//! Starts the GPU, and sees to it that work runs on the side that a test means.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{LazyLock, Once};

use nd4j_array::{Result, View};
use nd4j_cuda::{Gpu, Settings};
use nd4j_kernels::Isa;
use nd4j_ops::offload::{self, Device, Purpose, Task};

use crate::arrays::{Array, Layout};

static SHARED: LazyLock<Gpu> = LazyLock::new(|| start(settings()));

thread_local! {
    static CHOSEN: Cell<Option<&'static Gpu>> = const { Cell::new(None) };
    /// How many tasks the device has declined, and how many it has taken.
    static OFFERS: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

pub fn isa() -> Isa {
    Isa::best()
}

/// For a device that takes work of any size, and has no cuBLAS.
pub fn settings() -> Settings {
    let collect = Box::new(|| ());
    Settings { ordinal: 0, least_bytes: 0, uses_cublas: false, audits: false, collect }
}

fn start(settings: Settings) -> Gpu {
    Gpu::start(settings).expect("these tests need a CUDA driver")
}

/// The one that this thread's arrays and tasks go to.
pub fn gpu() -> &'static Gpu {
    static INSTALLED: Once = Once::new();
    let gpu = CHOSEN.get().unwrap_or_else(|| &SHARED);
    INSTALLED.call_once(|| offload::install(&Switch));
    gpu
}

/// Runs a test on a `Gpu` that no other test shares.
pub fn with_own(settings: Settings, test: impl FnOnce()) {
    CHOSEN.set(Some(Box::leak(Box::new(start(settings)))));
    test();
    CHOSEN.set(None);
}

/// A process has one device, so this stands for all. It counts by thread, as tests run at once.
struct Switch;

impl Device for Switch {
    fn offer(&self, task: &Task) -> Result<bool> {
        let (is_taken, mut offers) = (gpu().offer(task)?, OFFERS.get());
        offers[usize::from(is_taken)] += 1;
        OFFERS.set(offers);
        Ok(is_taken)
    }

    fn lend(
        &self,
        purpose: Purpose,
        read: &[&View],
        written: &[&View],
        body: &mut dyn FnMut(),
    ) -> Result<()> {
        gpu().lend(purpose, read, written, body)
    }

    fn adopt_zeroed(&self, bytes: Range<usize>) {
        gpu().adopt_zeroed(bytes);
    }

    fn release(&self, start: usize) {
        gpu().release(start);
    }
}

/// Fails unless the device takes all that `work` offers.
#[track_caller]
pub fn on_device<R>(work: impl FnOnce() -> Result<R>) {
    OFFERS.set([0; 2]);
    work().unwrap();
    let [declined, taken] = OFFERS.get();
    assert!(declined == 0 && taken > 0, "the device took {taken} tasks and declined {declined}");
}

/// Has the device write `z`, and returns an array like it that the CPU has written.
#[track_caller]
pub fn beside_cpu(inputs: &[&Array], z: &Array, work: impl Fn(&View) -> Result<()>) -> Array {
    on_device(|| work(&z.view()));
    let expected = Array::blank(z.dtype(), &z.shape, Layout::Dense);
    let (inputs, target) = (Vec::from_iter(inputs.iter().map(|x| x.view())), expected.view());
    offload::on_host("a test", &Vec::from_iter(&inputs), &[&target], || work(&target)).unwrap();
    drop(target);
    expected
}
