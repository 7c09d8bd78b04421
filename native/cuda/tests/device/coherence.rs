//! The two copies of an array must act as one, and move only when they have to.

use nd4j_array::DType::{F64, U64};
use nd4j_array::View;
use nd4j_cuda::Settings;
use nd4j_ops::custom::read_all;
use nd4j_ops::elementwise::apply_with_number;
use nd4j_ops::{Number, assign, formula};

use crate::arrays::{scratch, store};
use crate::device::{gpu, isa, on_device, settings, with_own};

fn add_one(x: &View) -> nd4j_array::Result<()> {
    apply_with_number(isa(), formula!("add").into(), x, Number::Integer(1), x)
}

fn values(x: &View) -> Vec<f64> {
    read_all(isa(), x).unwrap()
}

/// The uploads and the downloads so far.
fn copies() -> [u64; 2] {
    let counts = gpu().traffic().into_iter().map(|(_, counts)| counts);
    counts.fold([0; 2], |[up, down], counts| [up + counts.uploads, down + counts.downloads])
}

/// Changes parts of a vector of zeros at random on both sides, as a model of it changes.
fn follow_a_model(x: &View, rounds: usize, seed: u64) {
    let (mut random, mut model) = (fastrand::Rng::with_seed(seed), vec![0.0; x.len()]);
    for _ in 0..rounds {
        let (start, step) = (random.usize(..x.len()), random.usize(1..4));
        let count = random.usize(1..=(x.len() - start).div_ceil(step));
        let part = x.stepped(0, start, count, step as i64);
        let slots = model[start..].iter_mut().step_by(step).take(count);
        match random.u8(..4) {
            0 => assert_eq!(values(&part), Vec::from_iter(slots.map(|slot| *slot))),
            1 => {
                let value = f64::from(random.u16(..));
                store(&vec![value; count], &part);
                slots.for_each(|slot| *slot = value);
            }
            _ => {
                add_one(&part).unwrap();
                slots.for_each(|slot| *slot += 1.0);
            }
        }
    }
    assert_eq!(values(x), model);
}

#[test]
fn any_mixture_of_host_and_device_work_acts_on_one_array() {
    with_own(settings(), || {
        follow_a_model(scratch(F64, 200).view(), 1000, 1);
        assert!(copies().iter().all(|&count| count > 100), "{:?}", copies());
    });
}

#[test]
fn threads_keep_their_own_columns_of_one_matrix() {
    /// Stands for a view in a thread.
    struct Column<'a>(View<'a>);
    // SAFETY: each thread has slots of its own, in memory that outlives it.
    unsafe impl Send for Column<'_> {}

    let memory = scratch(F64, 4 * 100);
    std::thread::scope(|threads| {
        for k in 0..4 {
            let column = Column(memory.view().stepped(0, k, 100, 4));
            threads.spawn(move || follow_a_model(&{ column }.0, 500, k as u64));
        }
    });
}

#[test]
fn values_stay_on_the_device_until_the_host_reads_them() {
    with_own(settings(), || {
        let memory = scratch(F64, 3);
        let x = memory.view();
        store(&[1.0, 2.0, 3.0], x);
        (0..5).for_each(|_| on_device(|| add_one(x)));
        assert_eq!(copies(), [1, 0]);
        assert_eq!([values(x), values(x)], [[6.0, 7.0, 8.0]; 2]);
        on_device(|| add_one(x));
        assert_eq!(copies(), [1, 1]);
    });
}

#[test]
fn small_work_stays_on_the_host_and_is_no_fallback_however_far_apart_it_lies() {
    with_own(Settings { least_bytes: 1000, ..settings() }, || {
        let memory = scratch(F64, 1000);
        let corners = memory.view().stepped(0, 0, 2, 999);
        add_one(&corners).unwrap();
        assert_eq!(values(&corners), [1.0; 2]);
        assert_eq!(gpu().traffic(), []);
        on_device(|| add_one(memory.view()));
    });
}

#[test]
fn exposed_memory_is_always_current_on_the_host() {
    let (memory, copy) = (scratch(F64, 2), scratch(F64, 2));
    let (x, first) = (memory.view(), memory.view().address().cast::<f64>());
    on_device(|| add_one(x));
    let claim = gpu().expose("a test", x.span().unwrap()).unwrap();
    add_one(x).unwrap();
    for old in [2.0, 12.0] {
        // SAFETY: the claim lets the host use the array's first element.
        assert_eq!(unsafe { first.replace(old + 10.0) }, old);
        on_device(|| assign(isa(), x, copy.view()));
        assert_eq!(values(copy.view()), [old + 10.0, 2.0]);
    }
    gpu().give_back(claim);
    on_device(|| add_one(x));
    assert_eq!(values(x), [23.0, 3.0]);
}

#[test]
fn making_room_frees_all_but_what_only_the_device_has() {
    with_own(settings(), || {
        let [unread, read, dropped] = [(); 3].map(|()| scratch(F64, 128));
        [&unread, &read, &dropped].iter().for_each(|x| on_device(|| add_one(x.view())));
        values(read.view());
        drop(dropped);
        assert_eq!(gpu().pooled_bytes(), [2048, 1024]);
        gpu().make_room().unwrap();
        assert_eq!(gpu().pooled_bytes(), [1024, 0]);
        for x in [unread, read] {
            on_device(|| add_one(x.view()));
            assert_eq!(values(x.view()), [2.0; 128]);
        }
    });
}

#[test]
fn an_upload_may_be_larger_than_the_staging_memory() {
    let numbers = Vec::from_iter(0..(17u64 << 20) / 8 + 3);
    let [x, z] = [(); 2].map(|()| scratch(U64, numbers.len()));
    store(&numbers, x.view());
    on_device(|| assign(isa(), x.view(), z.view()));
    assert!(read_all::<u64>(isa(), z.view()).unwrap() == numbers);
}
