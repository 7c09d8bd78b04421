//! A CUDA GPU as the [`Device`](nd4j_ops::offload::Device) of `nd4j-ops`. It needs only the driver,
//! which is loaded when a [`Gpu`] is started and never before.
//!
//! Arrays keep their host addresses. Each block of memory that is [adopted](Gpu::adopt) gets a twin
//! on the device when a kernel first needs it, and the `ledger` knows for every byte which of the
//! two is current. Kernels run in order on one stream, and the host waits only when it needs values.
//!
//! - `driver`, `queue` and `modules` wrap the driver's calls, which `symbols` makes. `pool` recycles
//!   device memory.
//! - `places` and `ledger` keep the copies coherent, and `traffic` counts what that costs.
//! - `gpu` decides where each task runs. `launch` has the host's side of each file in `kernels/`.
//! - [`raw`] is apart from all that: it has the calls for a program that manages memory itself.

mod driver;
mod gpu;
mod launch;
mod ledger;
mod modules;
mod named;
mod places;
mod pool;
mod queue;
pub mod raw;
mod symbols;
mod traffic;

pub use gpu::{Gpu, Settings};
pub use ledger::Claim;
pub use named::keeps_to_primitives;
pub use places::Place;
pub use traffic::Counts;
