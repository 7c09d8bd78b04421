//! The gradient of `gather`, for which ND4J has no op.

use nd4j_array::{Dims, Result, View};

use crate::custom::arguments::{check_indices, computed, floating, input_or_integer};
use crate::custom::{Call, Output, Plan, read_integers};
use crate::gradients::incoming;
use crate::movement::scatter::{Scatter, Update};
use crate::{Arranged, Number, fill};

/// The inputs are the table, the indices and the gradient of what was gathered. The axis is a
/// fourth input or an integer. A slice that was picked several times gets the sum.
pub fn gather_gradient<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, table, indices) = (call.isa, call.input(0)?, call.input(1)?);
    let dtype = floating("the table", table)?;
    let axis = table.axis(input_or_integer(call, 3)?.unwrap_or(0))?;
    let (mut gathered, picks) = (table.shape(), read_integers(isa, indices)?);
    check_indices(&picks, gathered.remove(axis))?;
    gathered.insert_from_slice(axis, &indices.shape());
    let gradient = leading(&incoming(call.input(2)?, &gathered)?, axis, indices.rank());

    Ok(Plan::single(Output::new(&table.shape(), dtype), move |target| {
        // A frequent index would stall a sum that is rounded to a half at every step.
        let wide = Arranged::output(target, computed(dtype), &target.shape())?;
        let (sums, axes): (_, Dims) = (leading(wide.view(), axis, 1), (1..table.rank()).collect());
        fill(isa, Number::Integer(0), &sums)?;
        Scatter { isa, update: Update::Add, axes: &axes, indices: &picks }
            .run(&sums, &gradient, &sums)?;
        wide.finish(isa, target)
    }))
}

/// The view with `count` axes moved from `first` to the front.
fn leading<'a>(view: &View<'a>, first: usize, count: usize) -> View<'a> {
    let mut order: Dims = (0..view.rank()).collect();
    order[..first + count].rotate_left(first);
    view.permuted(&order)
}
