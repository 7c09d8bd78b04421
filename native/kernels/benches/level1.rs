//! Level 1 kernels on one thread, beside OpenBLAS and MKL where those are installed.
//!
//! `OPENBLAS_LIBRARY` and `MKL_LIBRARY` name the peers' files; the default is the system's search
//! path. `ND4JRUST_ISA` forces an instruction set. After criterion's own report comes a table of
//! ratios.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;
use half::{bf16, f16};
use libloading::Library;
use nd4j_array::{DType, Region, Sequence};
use nd4j_kernels::convert::Cast;
use nd4j_kernels::{Float, Isa, Real, level1};

const LENGTHS: [usize; 2] = [1 << 10, 1 << 16];
const REDUCTIONS: [&str; 4] = ["dot", "nrm2", "asum", "iamax"];
const UPDATES: [&str; 5] = ["axpy", "scal", "copy", "swap", "rot"];
const OURS: &str = "nd4j-rust";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Case {
    increment: usize,
    n: usize,
    dtype: &'static str,
    routine: &'static str,
}

/// Runs benchmarks, and keeps each one's median nanoseconds per call.
struct Bench {
    criterion: Criterion,
    medians: BTreeMap<Case, BTreeMap<&'static str, f64>>,
}

impl Bench {
    fn time<R>(&mut self, case: Case, who: &'static str, mut call: impl FnMut() -> R) {
        let Case { increment, n, dtype, routine } = case;
        let mut samples = Vec::new();
        self.criterion.bench_function(&format!("{routine}/{dtype}/{n}x{increment}/{who}"), |b| {
            b.iter_custom(|calls| {
                let start = Instant::now();
                (0..calls).for_each(|_| _ = black_box(call()));
                let elapsed = start.elapsed();
                samples.push(elapsed.as_nanos() as f64 / calls as f64);
                elapsed
            });
        });
        samples.sort_by(f64::total_cmp);
        if let Some(&median) = samples.get(samples.len() / 2) {
            self.medians.entry(case).or_default().insert(who, median);
        }
    }
}

struct Peer {
    name: &'static str,
    library: Library,
}

impl Peer {
    fn load(name: &'static str, variable: &str, default: &str) -> Option<Self> {
        let file = std::env::var(variable).unwrap_or_else(|_| default.into());
        // SAFETY: a BLAS library's initialisers have no preconditions.
        let library = unsafe { Library::new(&file) };
        let library = library.inspect_err(|_| println!("{name} is left out: cannot load {file}"));
        Some(Self { name, library: library.ok()? })
    }

    /// # Safety
    /// `F` must be the routine's C type.
    unsafe fn routine<F: Copy>(&self, name: &str) -> F {
        let names = [format!("cblas_{name}"), format!("scipy_cblas_{name}")];
        // SAFETY: passed on from the caller.
        *names.iter().find_map(|name| unsafe { self.library.get(name) }.ok()).expect(name)
    }

    fn time<F: Float>(&self, bench: &mut Bench, case: Case, x: *mut F, y: *mut F) {
        let letter = if F::DTYPE == DType::F32 { "s" } else { "d" };
        let name = match case.routine {
            "iamax" => format!("i{letter}amax"),
            routine => format!("{letter}{routine}"),
        };
        let (n, inc) = (case.n as i32, case.increment as i32);
        let [small, flip, c, s] = scalars::<F>();
        macro_rules! time {
            ($($arg:ident: $ty:ty),* => $result:ty) => {{
                // SAFETY: these are CBLAS's signatures.
                let routine: unsafe extern "C" fn($($ty),*) -> $result = unsafe { self.routine(&name) };
                // SAFETY: both vectors hold `n` elements at this increment.
                bench.time(case, self.name, || unsafe { routine($($arg),*) })
            }};
        }
        match case.routine {
            "dot" => time!(n: i32, x: *mut F, inc: i32, y: *mut F, inc: i32 => F),
            "nrm2" | "asum" => time!(n: i32, x: *mut F, inc: i32 => F),
            "iamax" => time!(n: i32, x: *mut F, inc: i32 => usize),
            "axpy" => time!(n: i32, small: F, x: *mut F, inc: i32, y: *mut F, inc: i32 => ()),
            "scal" => time!(n: i32, flip: F, x: *mut F, inc: i32 => ()),
            "rot" => time!(n: i32, x: *mut F, inc: i32, y: *mut F, inc: i32, c: F, s: F => ()),
            _ => time!(n: i32, x: *mut F, inc: i32, y: *mut F, inc: i32 => ()),
        }
    }
}

/// Scalars that keep values in range however often they are applied.
fn scalars<F: Float>() -> [F; 4] {
    [1e-3, -1.0, 0.6, 0.8].map(F::from_f64)
}

/// Times our routine, and returns the operands' addresses for the peers.
fn time_ours<T: Real>(bench: &mut Bench, isa: Isa, case: Case, memory: &mut [T]) -> [*mut T; 2] {
    let mut rng = fastrand::Rng::with_seed(1);
    memory.fill_with(|| (rng.f64() - 0.5).cast());
    // Everyone gets operands on cache-line boundaries.
    let start = memory.as_ptr().align_offset(64);
    let region = Region::of(memory);
    let runs = [start, start + case.n * case.increment]
        .map(|offset| region.vector::<T>(case.n, offset as i64, case.increment as i64).unwrap());
    let [x, y] = runs.map(Sequence::from);
    let (x, y) = (|| *black_box(&x), || *black_box(&y));
    let [small, flip, c, s] = black_box(scalars::<T::Float>());
    match case.routine {
        "dot" => bench.time(case, OURS, || level1::dot(isa, x(), y())),
        "nrm2" => bench.time(case, OURS, || level1::nrm2(isa, x())),
        "asum" => bench.time(case, OURS, || level1::asum(isa, x())),
        "iamax" => bench.time(case, OURS, || level1::iamax(isa, x())),
        "axpy" => bench.time(case, OURS, || level1::axpy(isa, small, x(), y())),
        "scal" => bench.time(case, OURS, || level1::scal(isa, flip, x())),
        "copy" => bench.time(case, OURS, || level1::copy(isa, x(), y())),
        "swap" => bench.time(case, OURS, || level1::swap(isa, x(), y())),
        _ => bench.time(case, OURS, || level1::rot(isa, x(), y(), c, s)),
    }
    runs.map(|run| run.address(0))
}

fn memory_for<T: Real>(case: Case) -> Vec<T> {
    vec![T::default(); 2 * case.n * case.increment + 64]
}

fn with_peers<F: Float>(bench: &mut Bench, isa: Isa, peers: &[Peer], case: Case) {
    let mut memory = memory_for::<F>(case);
    let [x, y] = time_ours(bench, isa, case, &mut memory);
    peers.iter().for_each(|peer| peer.time(bench, case, x, y));
}

fn report(medians: &BTreeMap<Case, BTreeMap<&str, f64>>) {
    let mut groups = BTreeMap::<String, Vec<f64>>::new();
    println!("\n{:26}{:>12}{:>12}{:>8}", "case", "ours, ns", "against, ns", "ratio");
    for (case, times) in medians {
        let Case { increment, n, dtype, routine } = *case;
        let (group, against) = if dtype.ends_with("16") {
            let float = medians.get(&Case { dtype: "f32", ..*case }).and_then(|t| t.get(OURS));
            (format!("{dtype} against our f32"), float.copied())
        } else {
            let peers = times.iter().filter(|(who, _)| **who != OURS).map(|(_, time)| *time);
            (format!("increment {increment} against the faster peer"), peers.reduce(f64::min))
        };
        if let (Some(ours), Some(against)) = (times.get(OURS), against) {
            let name = format!("{routine}/{dtype}/{n}x{increment}");
            println!("{name:26}{ours:12.1}{against:12.1}{:8.2}", against / ours);
            groups.entry(group).or_default().push(against / ours);
        }
    }
    for (group, ratios) in groups {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let lowest = ratios.into_iter().fold(f64::INFINITY, f64::min);
        println!("{group}: {mean:.2}x (geometric mean), lowest {lowest:.2}x");
    }
}

fn main() {
    for (variable, value) in [("OPENBLAS_NUM_THREADS", "1"), ("MKL_THREADING_LAYER", "sequential")]
    {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var(variable, value) };
    }
    let peers = [
        Peer::load("openblas", "OPENBLAS_LIBRARY", "libopenblas.so.0"),
        Peer::load("mkl", "MKL_LIBRARY", "libmkl_rt.so"),
    ];
    let peers: Vec<_> = peers.into_iter().flatten().collect();
    let isa = std::env::var("ND4JRUST_ISA").map_or(Isa::best(), |name| Isa::named(&name).unwrap());
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(300))
        .sample_size(30)
        .nresamples(2000)
        .configure_from_args();
    let mut bench = Bench { criterion, medians: BTreeMap::new() };

    for (n, increment) in LENGTHS.into_iter().flat_map(|n| [(n, 1), (n, 3)]) {
        for routine in REDUCTIONS.into_iter().chain(UPDATES) {
            let case = |dtype| Case { increment, n, dtype, routine };
            with_peers::<f64>(&mut bench, isa, &peers, case("f64"));
            with_peers::<f32>(&mut bench, isa, &peers, case("f32"));
            if increment == 1 && REDUCTIONS.contains(&routine) {
                time_ours(&mut bench, isa, case("f16"), &mut memory_for::<f16>(case("f16")));
                time_ours(&mut bench, isa, case("bf16"), &mut memory_for::<bf16>(case("bf16")));
            }
        }
    }
    println!("\ninstruction set: {}", isa.name());
    report(&bench.medians);
}
