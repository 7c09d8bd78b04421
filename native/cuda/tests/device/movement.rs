//! Copies, casts, fills and gathers, and the numbering of elements past 2^32.

use nd4j_array::DType::{self, *};
use nd4j_ops::custom::{read_all, view_of};
use nd4j_ops::elementwise::apply_with_number;
use nd4j_ops::offload::{Work, offer};
use nd4j_ops::reduce::{AxisSet, Op, Reducer};
use nd4j_ops::{Number, assign, fill, formula};

use crate::arrays::Layout::*;
use crate::arrays::{Array, LAYOUTS, drawn, scratch, store};
use crate::device::{beside_cpu, isa, on_device};

/// Values on both sides of every type's limits and of its ties in rounding, and then any bits.
fn edge_bits(dtype: DType) -> Vec<u64> {
    if dtype == Bool {
        return vec![0, 1, 1, 0];
    }
    let mut bits = drawn(500, 1, |random| random.u64(..));
    if dtype.is_floating() {
        let powers = [-1074, -150, -149, -134, -133, -126, -25, -24, -14, -1, 0, 7, 8, 15, 16];
        let powers = powers.into_iter().chain([24, 31, 32, 53, 63, 64, 127, 128, 1023]);
        let ties = [1.0, 1.5, 2.5].into_iter().chain([8, 11, 24].into_iter().flat_map(|digits| {
            let half = 0.5f64.powi(digits);
            [1.0 + half, 1.0 + 3.0 * half, 1.0 - half / 2.0]
        }));
        let sizes =
            powers.flat_map(|power| ties.clone().map(move |tie| tie * f64::from(power).exp2()));
        let sizes = sizes.chain([0.0, f64::INFINITY, f64::NAN]);
        let values = Vec::from_iter(sizes.flat_map(|size| [size, -size]));
        bits.extend(Array::of(dtype, &[values.len()], Dense, &values).bits());
    } else {
        for power in (0..64).map(|exponent| 1u64 << exponent) {
            let ties = [power, power + (power >> 8), power + (power >> 11), power + (power >> 24)];
            bits.extend(ties.into_iter().flat_map(|tie| [tie, tie.wrapping_neg()]));
        }
    }
    bits.into_iter().flat_map(|bits| [bits.wrapping_sub(1), bits, bits.wrapping_add(1)]).collect()
}

#[test]
fn every_cast_has_the_bits_of_the_cpu() {
    for &from in DType::ALL {
        let x = Array::of_bits(from, Reversed, &edge_bits(from));
        for &to in DType::ALL {
            let z = Array::blank(to, &x.shape, Strided);
            let expected = beside_cpu(&[&x], &z, |z| assign(isa(), &x.view(), z));
            if to.is_floating() && from != to {
                z.assert_is(&expected.values(), (from, to));
            } else {
                let wrong = z.bits().into_iter().zip(expected.bits()).position(|(a, b)| a != b);
                assert_eq!(wrong.map(|k| x.bits()[k]), None, "{from} to {to}");
            }
        }
    }
}

#[test]
fn copies_and_fills_take_every_layout_and_width() {
    let (shape, len) = ([3, 2, 1, 5, 2, 3, 2, 2, 3], 2160);
    let values = drawn(len, 1, |random| f64::from(random.i8(..)));
    for dtype in [I8, Bf16, F32, I64] {
        for to in LAYOUTS {
            for from in LAYOUTS {
                let (x, z) =
                    (Array::of(dtype, &shape, from, &values), Array::blank(dtype, &shape, to));
                on_device(|| assign(isa(), &x.view(), &z.view()));
                z.assert_is(&values, (dtype, from, to));
            }
            for value in [0.0, -3.0] {
                let z = Array::blank(dtype, &shape, to);
                on_device(|| fill(isa(), Number::Real(value), &z.view()));
                z.assert_is(&vec![value; len], (dtype, to));
            }
        }
    }
}

#[test]
fn a_gather_picks_tensors_by_their_row_major_numbers() {
    const TENSOR: usize = 7 * 5;
    let values = drawn(12 * TENSOR, 1, |random| f64::from(random.i8(..)));
    let mut indices = drawn(18, 2, |random| random.i64(0..12));
    let picked = indices.iter().flat_map(|&index| &values[index as usize * TENSOR..][..TENSOR]);
    let expected = Vec::from_iter(picked.copied());
    for (k, dtype) in [I8, F16, F32, F64, I32].into_iter().enumerate() {
        let x = Array::of(dtype, &[3, 4, 7, 5], LAYOUTS[k], &values);
        let z = Array::blank(dtype, &[2, 3, 3, 7, 5], LAYOUTS[(k + 2) % 5]);
        let work = Work::Gather { leading: [2, 3] };
        on_device(|| offer(work, &[&x.view(), &view_of(&mut indices)], &[&z.view()]));
        z.assert_is(&expected, dtype);
    }
}

/// Passes a vector of halves through each way of numbering elements. Only its end comes home.
fn check_the_far_end(len: usize) {
    let memory = scratch(F16, len);
    let (x, one) = (memory.view(), Number::Real(1.0));
    let (backwards, end) = (x.reversed(0), x.narrow(0, len - 3, 3));
    on_device(|| fill(isa(), one, &backwards));
    store(&[1.0, 3.0, 1.0], &end);
    on_device(|| apply_with_number(isa(), formula!("add").into(), x, one, x));
    on_device(|| apply_with_number(isa(), formula!("add").into(), &backwards, one, &backwards));
    for (op, expected) in [(Op::Sum, 3 * len + 2), (Op::ArgMax, len - 2)] {
        let z = Array::blank(I64, &[], Dense);
        on_device(|| Reducer::new(isa(), op, AxisSet::ALL).of(x, &z.view()));
        z.assert_is(&[expected as f64], op);
    }
    assert_eq!(read_all::<f64>(isa(), &end).unwrap(), [3.0, 5.0, 3.0]);
}

#[test]
fn the_far_end_of_a_long_vector_is_reached() {
    check_the_far_end((1 << 16) + 1001);
}

#[test]
#[ignore = "needs a real GPU with 9 GB free"]
fn the_far_end_of_a_huge_vector_is_reached() {
    check_the_far_end((1 << 32) + 1001);
}
