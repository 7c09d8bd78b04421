//! The gradients of reductions. Axes come as they do for the reduction itself, and the gradient of
//! the result may have or lack the reduced axes, whatever `keepDims` says.

use nd4j_array::{DType, Dims, Result, Scratch, View};
use nd4j_kernels::Isa;
use nd4j_kernels::reduce::Running;

use super::incoming;
use crate::custom::arguments::mismatch;
use crate::custom::{Call, Output, Plan, view_of, zeroed};
use crate::fused::Expr;
use crate::reduce::{AxisSet, Op, Reducer, Scan, axes_at, mark_position, switch};

/// A reduction that was done, and the gradient of its result.
pub struct Reduced<'a> {
    pub isa: Isa,
    pub x: &'a View<'a>,
    /// Repeated along the reduced axes, so that it has the shape of x.
    pub gradient: View<'a>,
    axes: AxisSet,
    is_bias_corrected: bool,
}

pub fn plan<'a>(call: &Call<'a>, write: fn(&Reduced<'a>, &View) -> Result<()>) -> Result<Plan<'a>> {
    let reduced = Reduced::of(call, 1)?;
    Ok(Plan::single(Output::like(reduced.x), move |dx| write(&reduced, dx)))
}

pub fn dot<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (reduced, y) = (Reduced::of(call, 2)?, call.input(1)?);
    if !reduced.x.same_shape(y) {
        return Err(mismatch(reduced.x, y));
    }
    Ok(Plan::new(vec![Output::like(reduced.x), Output::like(y)], move |targets| {
        reduced.write(y.into(), &targets[0])?;
        reduced.write(reduced.x.into(), &targets[1])
    }))
}

/// The shape of a result that keeps its reduced axes.
fn kept_shape(x: &View, axes: AxisSet) -> Dims {
    x.axes()
        .iter()
        .enumerate()
        .map(|(k, axis)| if axes.contains(k) { 1 } else { axis.len })
        .collect()
}

impl<'a> Reduced<'a> {
    /// The gradient follows the `operands`, and an array of axes may follow it.
    fn of(call: &Call<'a>, operands: usize) -> Result<Self> {
        let (x, gradient) = (call.input(0)?, call.input(operands)?);
        let (axes, shape) = (axes_at(call, operands + 1, call.integers)?, x.shape());
        let gradient =
            incoming(gradient, &kept_shape(x, axes))?.broadcast_to(&shape).expect("ones broadcast");
        Ok(Self { isa: call.isa, x, gradient, axes, is_bias_corrected: switch(call, 1) })
    }

    /// The number of elements in each tensor.
    pub fn terms(&self) -> f64 {
        self.axes.count(self.x) as f64
    }

    /// Applies the chain rule to the derivative of a result by each of its terms.
    pub fn write(&self, derivative: Expr, dx: &View) -> Result<()> {
        (derivative * &self.gradient).write(self.isa, dx)
    }

    /// All of the gradient goes to the element that `search` finds, which is the first of equals.
    pub fn extreme(&self, search: Op, dx: &View) -> Result<()> {
        mark_position(self.isa, search, self.x, self.axes, dx)?;
        let gradient = match search {
            Op::ArgMaxMagnitude => Expr::of(self.x).sign() * &self.gradient,
            _ => Expr::of(&self.gradient),
        };
        Expr::of(dx).select(gradient, 0.0).write(self.isa, dx)
    }

    /// The whole product over each term, wherever that is right.
    pub fn product(&self, dx: &View) -> Result<()> {
        let kept = kept_shape(self.x, self.axes);
        let mut products = zeroed::<f64>(kept.iter().product())?;
        Reducer::new(self.isa, Op::Product, self.axes).of(self.x, &view_of(&mut products))?;
        if !self.may_divide(&products)? {
            return self.product_of_others(dx);
        }
        let products = view_of(&mut products).reshaped(&kept).expect("it is contiguous");
        self.write(Expr::of(products) / self.x, dx)
    }

    /// Products that underflow an `f64` do no harm to narrower types, in which they round to zero
    /// whatever divides and multiplies them, unless a term is zero itself.
    fn may_divide(&self, products: &[f64]) -> Result<bool> {
        if products.iter().all(|product| product.is_normal()) {
            return Ok(true);
        }
        let is_narrow = [self.x, &self.gradient].iter().all(|view| view.dtype().size() <= 4);
        if !is_narrow || products.iter().any(|product| !product.is_finite()) {
            return Ok(false);
        }
        Ok(Reducer::total(self.isa, Op::MinMagnitude, self.x)? > 0.0)
    }

    /// The product of the terms before each, times that of those after it.
    fn product_of_others(&self, dx: &View) -> Result<()> {
        let [before, after] = [false, true].map(|reverse| -> Result<Scratch> {
            let products = Scratch::new(DType::F64, &self.x.shape())?;
            let scan = Scan { axes: self.axes, exclusive: true, reverse };
            scan.run(self.isa, Running::Product, self.x, products.view());
            Ok(products)
        });
        self.write(Expr::of(&before?) * &after?, dx)
    }

    pub fn norm(&self, dx: &View) -> Result<()> {
        self.write(Expr::of(self.x) / &self.divisor(Op::Norm2)?, dx)
    }

    pub fn variance(&self, dx: &View) -> Result<()> {
        let mean = self.statistic(Op::Mean)?;
        self.write((Expr::of(self.x) - &mean) * (2.0 / self.degrees_of_freedom()), dx)
    }

    pub fn deviation(&self, dx: &View) -> Result<()> {
        let op = if self.is_bias_corrected { Op::SampleDeviation } else { Op::Deviation };
        let (mean, deviation) = (self.statistic(Op::Mean)?, self.divisor(op)?);
        self.write((Expr::of(self.x) - &mean) / &deviation / self.degrees_of_freedom(), dx)
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.terms() - f64::from(self.is_bias_corrected)).max(1.0)
    }

    fn statistic(&self, op: Op) -> Result<Scratch> {
        Expr::of(self.x).reduced(self.isa, op, self.axes)
    }

    /// A norm to divide by. Where it is zero it becomes infinite, which makes the gradient 0.
    fn divisor(&self, op: Op) -> Result<Scratch> {
        let norm = self.statistic(op)?;
        Expr::of(&norm).select(&norm, f64::INFINITY).write(self.isa, norm.view())?;
        Ok(norm)
    }
}
