//! `NativeRandom`: ND4J's numbered random ops, and single draws.

use nd4j_array::{Error, Result, View};
use nd4j_ops::random::{Law, Parameter, Stream, sample};

use crate::guard::{entry, guard};
use crate::operand::array;
use crate::runtime::isa;

/// An op's arguments, in the order of its Java class's `extraArgs`, and its inputs.
struct Arguments<'a> {
    numbers: [f64; 4],
    x: Option<&'a View<'a>>,
    y: Option<&'a View<'a>>,
}

type Reader = for<'a> fn(&Arguments<'a>) -> Result<Law<'a>>;

/// By ND4J's op number. Number 4, `Linspace`, is not random and has its own entry.
const OPS: &[(i32, &str, Reader)] = &[
    (0, "distribution_uniform", |a| Ok(Law::Uniform(a.numbers[0], a.numbers[1]))),
    (1, "dropout", |a| a.dropout(0.0, 1.0, 0.0)),
    // Where nothing is kept, an infinite scale would turn the zeros into NaN.
    (2, "dropout_inverted", |a| a.dropout(0.0, a.numbers[0].recip().min(f32::MAX.into()), 0.0)),
    (3, "probablistic_merge", |a| Ok(Law::Merge(given(a.x)?, given(a.y)?, a.numbers[0]))),
    (5, "choice", |a| Ok(Law::Choice(given(a.x)?, given(a.y)?))),
    (6, "distribution_gaussian", |a| Ok(Law::Normal(a.either(a.y, 0), a.numbers[1]))),
    (7, "distribution_bernoulli", |a| Ok(Law::Bernoulli(a.either(a.x, 0)))),
    (8, "distribution_binomial", |a| {
        let equal = Law::Binomial(a.numbers[0], Parameter::Shared(a.numbers[1]));
        Ok(a.y.map_or(equal, |chances| Law::UnequalTrials(a.numbers[0], chances)))
    }),
    (9, "distribution_binomial_ex", |a| Ok(Law::Binomial(a.numbers[0], a.either(a.y, 1)))),
    (10, "distribution_lognormal", |a| Ok(Law::LogNormal(a.either(a.y, 0), a.numbers[1]))),
    (11, "distribution_truncated", |a| Ok(Law::TruncatedNormal(a.either(a.y, 0), a.numbers[1]))),
    (12, "alpha_dropout", |a| a.dropout(a.numbers[3], a.numbers[1], a.numbers[2])),
];

impl<'a> Arguments<'a> {
    fn either(&self, each: Option<&'a View<'a>>, number: usize) -> Parameter<'a> {
        each.map_or(Parameter::Shared(self.numbers[number]), Parameter::Each)
    }

    fn dropout(&self, dropped: f64, scale: f64, shift: f64) -> Result<Law<'a>> {
        Ok(Law::Dropout { x: given(self.x)?, keep: self.numbers[0], dropped, scale, shift })
    }
}

fn given<T>(input: Option<T>) -> Result<T> {
    input.ok_or_else(|| Error::argument("an input is missing"))
}

entry! {
    fn NativeRandom.bits(env, key: i64, position: i64) -> i64 {
        guard(&mut env, "random", || Ok(Stream::new(key as u64, position as u64).bits(0) as i64))
    }
}

entry! {
    fn NativeRandom.sample(
        env, number: i32, key: i64, position: i64, a: f64, b: f64, c: f64, d: f64,
        x: i64, x_capacity: i64, x_type: i32, x_layout: i64,
        y: i64, y_capacity: i64, y_type: i32, y_layout: i64,
        z: i64, z_capacity: i64, z_type: i32, z_layout: i64,
    ) {
        let Some(&(_, name, read)) = OPS.iter().find(|op| op.0 == number) else {
            let unknown = Error::argument(format_args!("there is no op number {number}"));
            return guard(&mut env, "random", || Err(unknown));
        };
        guard(&mut env, name, || {
            // SAFETY: Java keeps the buffers and layouts alive during the call.
            let (x, y, z) = unsafe {
                (
                    if x_layout == 0 { None } else { Some(array("x", x, x_capacity, x_type, x_layout)?) },
                    if y_layout == 0 { None } else { Some(array("y", y, y_capacity, y_type, y_layout)?) },
                    array("z", z, z_capacity, z_type, z_layout)?,
                )
            };
            let law = read(&Arguments { numbers: [a, b, c, d], x: x.as_ref(), y: y.as_ref() })?;
            sample(isa(), Stream::new(key as u64, position as u64), law, &z)
        });
    }
}
