//! Moves blocks of neighbouring pixels into the channels or the batch, and back.
//!
//! Each direction is one copy between two views, whose axes are split so that they match.

use nd4j_array::{Dims, Error, Result, Scratch, View};

use crate::assign;
use crate::custom::arguments::{expect_rank, joined_or_integers, length, product, size, sizes};
use crate::custom::{Call, Output, Plan, read_settings};

fn split<'a>(view: &View<'a>, shape: &[usize]) -> View<'a> {
    view.reshaped(shape).expect("any axis can be split")
}

fn block_size(value: i64) -> Result<usize> {
    let refusal =
        || Error::argument(format_args!("the block size is {value}, but must be positive"));
    size(value).ok().filter(|&size| size > 0).ok_or_else(refusal)
}

fn divided(len: usize, by: usize, what: &str) -> Result<usize> {
    match len % by {
        0 => Ok(len / by),
        _ => Err(Error::argument(format_args!("{what} is {len}, which {by} does not divide"))),
    }
}

pub fn space_to_depth<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    between_space_and_depth(call, true)
}

pub fn depth_to_space<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    between_space_and_depth(call, false)
}

/// The integers are the block size, and 1 for NHWC. A deep pixel lists its block row by row.
fn between_space_and_depth<'a>(call: &Call<'a>, deepens: bool) -> Result<Plan<'a>> {
    let (isa, input, side) = (call.isa, call.input(0)?, block_size(call.integer(0)?)?);
    expect_rank("the input", input, 4)?;
    let order = if call.integer(1)? == 1 { [0, 1, 2, 3] } else { [0, 2, 3, 1] };
    let (source, area) = (input.permuted(&order), length(side.checked_mul(side))?);
    let [batch, height, width, channels] = std::array::from_fn(|k| source.axes()[k].len);
    let times = |len: usize, factor: usize| length(len.checked_mul(factor));
    let result = match deepens {
        true => {
            let depth = times(channels, area)?;
            [batch, divided(height, side, "the height")?, divided(width, side, "the width")?, depth]
        }
        false => {
            let depth = divided(channels, area, "the number of channels")?;
            [batch, times(height, side)?, times(width, side)?, depth]
        }
    };
    let mut shape = result;
    order.iter().zip(result).for_each(|(&axis, len)| shape[axis] = len);
    Ok(Plan::single(Output::new(&shape, input.dtype()), move |target| {
        let target = target.permuted(&order);
        let (space, depth) = if deepens { (&source, &target) } else { (&target, &source) };
        let (rows, columns, channels) =
            (depth.axes()[1].len, depth.axes()[2].len, space.axes()[3].len);
        let space = split(space, &[batch, rows, side, columns, side, channels]);
        let depth = split(depth, &[batch, rows, columns, side, side, channels]);
        let depth = depth.permuted(&[0, 1, 3, 2, 4, 5]);
        if deepens { assign(isa, &space, &depth) } else { assign(isa, &depth, &space) }
    }))
}

/// A block size for each of the axes that follow the batch, and a margin before and after each.
struct Blocks {
    sides: Dims,
    margins: Dims,
}

impl Blocks {
    /// The side of a square is the first integer, and the margins are the second input.
    fn square(call: &Call) -> Result<Self> {
        let margins = read_settings(call.isa, call.input(1)?)?;
        Self::new(call.input(0)?, &[call.integer(0)?; 2], &margins)
    }

    /// The sides and the margins are two inputs, or follow each other in the integers.
    fn any(call: &Call) -> Result<Self> {
        let source = call.input(0)?;
        let values = joined_or_integers(call, &call.inputs[1..])?;
        let (sides, margins) =
            values.split_at(call.inputs.get(1).map_or(values.len() / 3, View::len));
        Self::new(source, sides, margins)
    }

    fn new(source: &View, sides: &[i64], margins: &[i64]) -> Result<Self> {
        if sides.is_empty() || sides.len() >= source.rank() || margins.len() != 2 * sides.len() {
            let shape = source.shape();
            return Err(Error::argument(format_args!(
                "blocks {sides:?} and margins {margins:?} do not suit shape {shape:?}"
            )));
        }
        let sides = sides.iter().copied().map(block_size).collect::<Result<_>>()?;
        Ok(Self { sides, margins: sizes(margins)? })
    }

    /// Each blocked axis, with its side and the sum of its margins.
    fn axes(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let both = self.sides.iter().zip(self.margins.chunks(2));
        both.enumerate().map(|(k, (&side, margins))| (k + 1, side, margins[0] + margins[1]))
    }

    /// The space side of the copy with its margins, which is scratch memory unless they are all 0.
    fn framed(&self, space: &View) -> Result<Option<Scratch>> {
        let mut shape = space.shape();
        self.axes().for_each(|(axis, _, margins)| shape[axis] += margins);
        (shape != space.shape()).then(|| Scratch::new(space.dtype(), &shape)).transpose()
    }

    fn without_margins<'a>(&self, framed: &View<'a>) -> View<'a> {
        self.axes().fold(framed.clone(), |view, (axis, _, margins)| {
            view.narrow(axis, self.margins[2 * axis - 2], view.axes()[axis].len - margins)
        })
    }

    /// Both with the axes of the second, whose batch is split: the place in the block, then the image.
    fn matched<'s, 'b>(&self, space: &View<'s>, batch: &View<'b>) -> (View<'s>, View<'b>) {
        let (count, mut shape) = (self.sides.len(), batch.shape());
        shape[0] = space.axes()[0].len;
        let batch = split(batch, &[&self.sides[..], &shape].concat());
        (0..count).rev().for_each(|k| shape.insert(k + 2, self.sides[k]));
        let places = (1..=count).map(|k| 2 * k);
        let others =
            (0..shape.len()).filter(|&axis| axis == 0 || axis % 2 == 1 || axis > 2 * count);
        (split(space, &shape).permuted(&places.chain(others).collect::<Dims>()), batch)
    }

    fn into_batch<'a>(self, call: &Call<'a>) -> Result<Plan<'a>> {
        let (isa, source) = (call.isa, call.input(0)?);
        let mut shape = source.shape();
        shape[0] = length(shape[0].checked_mul(product(&self.sides)?))?;
        for (axis, side, margins) in self.axes() {
            shape[axis] =
                divided(length(shape[axis].checked_add(margins))?, side, "a padded axis")?;
        }
        Ok(Plan::single(Output::new(&shape, source.dtype()), move |target| {
            let framed = self.framed(source)?;
            if let Some(framed) = &framed {
                assign(isa, source, &self.without_margins(framed.view()))?;
            }
            let (from, to) = self.matched(framed.as_ref().map_or(source, Scratch::view), target);
            assign(isa, &from, &to)
        }))
    }

    fn into_space<'a>(self, call: &Call<'a>) -> Result<Plan<'a>> {
        let (isa, source) = (call.isa, call.input(0)?);
        let mut shape = source.shape();
        shape[0] = divided(shape[0], product(&self.sides)?, "the batch")?;
        for (axis, side, margins) in self.axes() {
            let len = length(shape[axis].checked_mul(side))?;
            shape[axis] = len.checked_sub(margins).ok_or_else(|| {
                Error::argument(format_args!("{margins} cannot be cropped from a length of {len}"))
            })?;
        }
        Ok(Plan::single(Output::new(&shape, source.dtype()), move |target| {
            let framed = self.framed(target)?;
            let (to, from) = self.matched(framed.as_ref().map_or(target, Scratch::view), source);
            assign(isa, &from, &to)?;
            framed
                .as_ref()
                .map_or(Ok(()), |all| assign(isa, &self.without_margins(all.view()), target))
        }))
    }
}

pub fn space_to_batch<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    Blocks::square(call)?.into_batch(call)
}

pub fn space_to_batch_nd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    Blocks::any(call)?.into_batch(call)
}

pub fn batch_to_space<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    Blocks::square(call)?.into_space(call)
}

pub fn batch_to_space_nd<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    Blocks::any(call)?.into_space(call)
}
