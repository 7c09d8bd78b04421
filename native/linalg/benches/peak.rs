//! A FLOAT product of order 1024 on every core, as a share of the rate at which the same cores run
//! multiply-adds that touch no memory. The two take turns, and the median turn is reported.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::prelude::*;
use nd4j_array::{DType, Region, View};
use nd4j_kernels::simd::{Cpu, lanes};
use nd4j_kernels::{Isa, dispatch, threads};
use nd4j_linalg::{Matrix, gemm};

const ORDER: usize = 1024;
const TURNS: usize = 101;
/// Enough to hide an FMA's latency, and few enough for sixteen registers.
const CHAINS: usize = 14;

#[inline(always)]
fn multiply_add<S: Cpu>(simd: S, steps: usize) {
    let half = S::f32s::splat(simd, black_box(0.5));
    let mut chains = black_box([half; CHAINS]);
    for _ in 0..steps {
        for chain in &mut chains {
            *chain = chain.mul_add(half, half);
        }
    }
    black_box(chains.map(|chain| chain.reduce_sum()));
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn main() {
    let (isa, cores) = (Isa::best(), std::thread::available_parallelism().unwrap().get());
    threads::set_count(cores);
    let mut memory: Vec<_> = (0..3 * ORDER * ORDER + 16).map(|_| fastrand::f32() - 0.5).collect();
    // The backend's arrays start on cache-line boundaries.
    let start = memory.as_ptr().align_offset(64) as i64;
    let (region, n) = (Region::of(&mut memory), ORDER as i64);
    let [a, b, c] = [0, 1, 2].map(|which| {
        Matrix::of(&View::new(region, start + which * n * n, &[n, n], &[n, 1]).unwrap()).unwrap()
    });

    // As many multiply-adds as the product has, in tasks that leave no core idle for long.
    let tasks = 64 * cores;
    let steps = ORDER.pow(3) / (tasks * CHAINS * lanes(isa, DType::F32));
    let task = |_| dispatch!(isa, simd => multiply_add(simd, steps));
    let mut turns = [(); TURNS].map(|()| {
        let peak = seconds(|| threads::for_each(tasks, usize::MAX, &task));
        (peak, seconds(|| gemm(isa, 1.0, a, b, 0.0, c).unwrap()))
    });
    turns.sort_by(|x, y| (x.0 / x.1).total_cmp(&(y.0 / y.1)));

    let (peak, product) = turns[TURNS / 2];
    let [ours, most] = [product, peak].map(|time| 2e-9 * ORDER.pow(3) as f64 / time);
    println!("product of order {ORDER} on {cores} cores with {}: {ours:.0} GFLOPS", isa.name());
    println!("against the peak of {most:.0} GFLOPS: {:.2}x", ours / most);
}
