//! Each law must give the CPU's stream, whatever the layout of its output.

use nd4j_array::DType::F64;
use nd4j_array::View;
use nd4j_ops::random::Parameter::{Each, Shared};
use nd4j_ops::random::{Law, Stream, sample};

use crate::arrays::Layout::*;
use crate::arrays::{Array, FLOATS, drawn, working_epsilon};
use crate::device::{beside_cpu, isa};

const SHAPE: [usize; 2] = [29, 37];

#[test]
fn each_law_gives_the_values_of_the_cpu() {
    let stream = Stream::new(0x0123_4567_89ab_cdef, (1 << 40) + 7);
    for (dtype, layout) in FLOATS.into_iter().zip([Reversed, Dense, ColumnMajor, Strided]) {
        let arrays = [
            Array::random(dtype, &SHAPE, Strided, 1),
            Array::random(dtype, &SHAPE, Reversed, 2),
            Array::of(F64, &SHAPE, Dense, &drawn(29 * 37, 3, |random| random.f64())),
        ];
        let [x, y, chances] = arrays.each_ref().map(Array::view);
        // With each, how many roundings its functions may be apart. The others take none.
        let laws = [
            (Law::Uniform(-3.0, 5.0), 0.0),
            (Law::Normal(Shared(1.0), 2.0), 64.0),
            (Law::Normal(Each(&x), 0.5), 64.0),
            (Law::TruncatedNormal(Each(&x), 1.5), 64.0),
            (Law::LogNormal(Shared(0.5), 0.25), 64.0),
            (Law::Exponential(3.0), 8.0),
            (Law::Bernoulli(Shared(0.3)), 0.0),
            (Law::Bernoulli(Each(&chances)), 0.0),
            (Law::Binomial(7.0, Shared(0.6)), 0.0),
            (Law::Binomial(200.0, Each(&chances)), 0.0),
            (Law::UnequalTrials(9.0, &chances), 0.0),
            (Law::Choice(&x, &chances), 0.0),
            (Law::Merge(&x, &y, 0.4), 0.0),
            (Law::Dropout { x: &x, keep: 0.7, dropped: -1.5, scale: 1.25, shift: 0.5 }, 0.0),
        ];
        for (number, (law, roundings)) in laws.into_iter().enumerate() {
            let z = Array::blank(dtype, &SHAPE, layout);
            let work = |z: &View| sample(isa(), stream, law, z);
            let expected = beside_cpu(&arrays.each_ref(), &z, work).values();
            if roundings == 0.0 {
                z.assert_is(&expected, (number, dtype));
            } else {
                let unit = roundings * working_epsilon(dtype);
                z.assert_near(&expected, |k| unit * (1.0 + expected[k].abs()), (number, dtype));
            }
        }
    }
}
