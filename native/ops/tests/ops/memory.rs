//! Each large allocation of an op fails in turn. That must give an error, where Rust's collections
//! would abort the process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use nd4j_array::{ErrorKind, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_ops::custom::{self, Call, Output};

use crate::arrays::vector;

/// More than any block of fixed size that these ops use.
const LARGE: usize = 100_000;
/// So many indices are a large allocation.
const LEN: usize = 30_000;

thread_local! {
    /// How many more large allocations this thread may make.
    static ALLOWED: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Rationed;

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

// SAFETY: it passes calls on to the system's allocator, or reports failure.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LARGE && ALLOWED.replace(ALLOWED.get().saturating_sub(1)) == 0 {
            return std::ptr::null_mut();
        }
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, first: *mut u8, layout: Layout) {
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(first, layout) }
    }
}

/// Allows one more allocation each time, until the work succeeds. Gives that count too.
fn with_least_memory<T>(name: &str, work: impl Fn() -> Result<T>) -> (T, usize) {
    let attempt = |allowed| {
        ALLOWED.set(allowed);
        let outcome = work();
        ALLOWED.set(usize::MAX);
        let check = |error: &nd4j_array::Error| {
            assert_eq!(error.kind(), ErrorKind::Memory, "{name}: {error}")
        };
        Some((outcome.inspect_err(check).ok()?, allowed))
    };
    (0..100).find_map(attempt).expect(name)
}

fn survives(name: &str, inputs: &[&View], integers: &[i64]) {
    let op = custom::all().find(|op| op.name == name).expect(name);
    let inputs: Vec<View> = inputs.iter().copied().cloned().collect();
    let call = Call { integers, ..Call::new(Isa::best(), &inputs) };
    let (outputs, for_shapes) = with_least_memory(name, || (op.shapes)(&call));
    // An op's own lists of its outputs are as long as the caller's, and are not rationed.
    if outputs.len() > 100 {
        return assert!(for_shapes > 0, "{name} took no memory");
    }
    let room = |output: &Output| Scratch::new(output.dtype, &output.shape).unwrap();
    let room: Vec<Scratch> = outputs.iter().map(room).collect();
    let targets: Vec<View> = room.iter().map(|scratch| scratch.view().clone()).collect();
    assert!(with_least_memory(name, || (op.run)(&call, &targets)).1 > 0, "{name} took no memory");
}

#[test]
fn ops_whose_lists_grow_with_their_input_report_a_lack_of_memory() {
    let mut numbers: Vec<i64> = (0..LEN as i64).rev().collect();
    let mut reals: Vec<f32> = (0..4 * LEN).map(|k| (k * 7919 % 1009) as f32).collect();
    let (mut zeros, mut one) = (vec![0i64; LEN], [1.0f32]);
    let (numbers, zeros, one) = (vector(&mut numbers), vector(&mut zeros), vector(&mut one));
    let boxes = vector(&mut reals).reshaped(&[LEN, 4]).unwrap();
    let values = boxes.index(1, 0);

    survives("unique_with_counts", &[&numbers], &[]);
    survives("listdiff", &[&numbers, &zeros], &[]);
    survives("non_max_suppression", &[&boxes, &values], &[3]);
    survives("unsorted_segment_sum_bp", &[&values, &numbers, &one.index(0, 0)], &[0]);
    survives("dynamic_partition", &[&values, &zeros], &[2]);
    survives("dynamic_partition", &[&values, &numbers], &[LEN as i64]);
    survives("embedding_lookup", &[&one, &one, &zeros], &[0]);
    survives("unstack", &[&values], &[0]);
    survives("split_v", &[&values, &zeros], &[0]);
}

#[test]
fn a_long_array_is_no_shape() {
    let mut ones = vec![1i64; LEN];
    let inputs = [vector(&mut ones)];
    let op = custom::all().find(|op| op.name == "fill").unwrap();
    let error =
        (op.shapes)(&Call { reals: &[0.0], ..Call::new(Isa::best(), &inputs) }).unwrap_err();
    assert!(error.to_string().contains("has 30000 elements"), "{error}");
}
