use std::panic::catch_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;
use nd4j_array::{Region, View};
use nd4j_kernels::{Isa, level1, threads};

/// The thread count belongs to the process, so these tests take turns.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn bits_do_not_depend_on_the_thread_count() {
    let _turn = TURN.lock().unwrap();
    let (mut rng, isa) = (Rng::with_seed(1), Isa::best());
    let values: Vec<_> = (0..1_200_000).map(|_| rng.f64() - 0.3).collect();
    let results = [1, 2, 3, 7].map(|count| {
        threads::set_count(count);
        let mut memory = values.clone();
        let region = Region::of(&mut memory);
        let x = View::new(region, 0, &[600, 1000], &[1000, 1]).unwrap();
        let y = View::new(region, 600_000, &[600, 1000], &[1, 600]).unwrap();
        let (x, y) = (x.elements::<f64>(), y.elements());
        level1::axpy(isa, 0.1, x, y).unwrap();
        (level1::dot(isa, x, y), level1::asum(isa, y), level1::nrm2(isa, x), level1::iamax(isa, y))
    });
    assert_eq!(results, [results[0]; 4]);
}

#[test]
fn each_task_runs_once_for_many_callers_while_the_pool_is_resized() {
    let _turn = TURN.lock().unwrap();
    std::thread::scope(|scope| {
        for caller in 0..4 {
            scope.spawn(move || {
                for tasks in 0..200 {
                    if caller == 0 && tasks % 20 == 0 {
                        threads::set_count(8 - tasks / 20 % 4);
                    }
                    let runs: Vec<_> = (0..tasks).map(|_| AtomicUsize::new(0)).collect();
                    threads::for_each(tasks, usize::MAX, &|task| {
                        _ = runs[task].fetch_add(1, Relaxed)
                    });
                    assert!(runs.iter().all(|runs| runs.load(Relaxed) == 1));
                }
            });
        }
    });
}

#[test]
fn a_helper_s_panic_reaches_the_caller_and_the_pool_carries_on() {
    let _turn = TURN.lock().unwrap();
    // More threads than there can be tests running, so that one is left to help.
    threads::set_count(std::thread::available_parallelism().map_or(1, usize::from) + 2);
    for _ in 0..2 {
        let (caller, start, raised) =
            (std::thread::current().id(), Instant::now(), AtomicBool::new(false));
        let outcome = catch_unwind(|| {
            threads::for_each(2, usize::MAX, &|_| {
                if std::thread::current().id() != caller {
                    raised.store(true, Relaxed);
                    panic!("from a helper");
                }
                while !raised.load(Relaxed) && start.elapsed() < Duration::from_secs(60) {
                    std::thread::yield_now();
                }
            });
        });
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"from a helper"));
    }
    assert_eq!(threads::reduce(100, usize::MAX, &|task| task, |a, b| a + b), Some(4950));
}

#[test]
fn work_below_the_threshold_stays_on_the_caller() {
    let _turn = TURN.lock().unwrap();
    threads::set_count(4);
    threads::set_threshold(1 << 40);
    let caller = std::thread::current().id();
    let task = |_| {
        std::thread::sleep(Duration::from_millis(2));
        std::thread::current().id() == caller
    };
    let stayed = threads::reduce(20, 1 << 39, &task, |a, b| a && b);
    threads::set_threshold(0);
    assert_eq!(stayed, Some(true));
}
