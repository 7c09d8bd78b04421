//! Every kernel, on whichever `libcuda` the environment offers: a real driver or the stand-in.
//!
//! Expected values come from plain loops or from the CPU's engine, and tolerances allow for the
//! errors that NVIDIA documents. With no driver the tests fail. Where cuBLAS is missing, pass
//! `--skip cublas`. `--include-ignored` adds a test that needs 9 GB on the device.

mod arrays;
mod coherence;
mod device;
mod elementwise;
mod movement;
mod products;
mod random;
mod reductions;
mod softmax;
mod updaters;
mod windows;
