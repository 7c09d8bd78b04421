//! Copies between sheets of any two layouts.

use nd4j_array::{Region, View};
use nd4j_kernels::Isa;
use nd4j_kernels::convert::Cast;
use nd4j_kernels::rearrange::convert_sheet;

fn check<A: Cast, B: Cast>(isa: Isa) {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        let (rows, columns) = (rng.usize(1..40), rng.usize(1..40));
        let mut strides = |least_step| {
            let (step, gap) = (rng.usize(least_step..4).div_ceil(2), rng.usize(0..2));
            if rng.bool() { [step * (columns + gap), step] } else { [step, step * (rows + gap)] }
        };
        let (from, to) = (strides(0), strides(1));
        let mut x: Vec<A> = (0..3300).map(|_| rng.u8(1..).cast()).collect();
        let (mut y, mut expected) = (vec![B::default(); 3300], vec![0; 3300]);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            expected[1 + row * to[0] + column * to[1]] =
                x[1 + row * from[0] + column * from[1]].cast();
        }
        let sheet = |region, strides: [usize; 2]| {
            let view =
                View::new(region, 1, &[rows as i64, columns as i64], &strides.map(|s| s as i64));
            view.unwrap().as_sheet().unwrap()
        };
        convert_sheet(isa, sheet(Region::of(&mut x), from), sheet(Region::of(&mut y), to));
        let found: Vec<u8> = y.iter().map(|value| value.cast()).collect();
        assert_eq!(found, expected, "{rows}x{columns} from {from:?} to {to:?} on {}", isa.name());
    }
}

#[test]
fn every_element_moves_and_no_other() {
    for isa in Isa::available() {
        check::<u8, u8>(isa);
        check::<i16, i16>(isa);
        check::<f32, f32>(isa);
        check::<f64, f64>(isa);
        check::<i32, f64>(isa);
    }
}
