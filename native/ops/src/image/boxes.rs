//! Bounding boxes, each of which is the row and column of one corner and then of the opposite one.

use nd4j_array::{DType, Error, Result, View};

use crate::assign;
use crate::custom::arguments::{input_or_integer, mismatch, size};
use crate::custom::{Call, Output, Plan, collected, read_all, read_number, reserve, view_of};

/// Keeps boxes from the best score down, unless one that is kept overlaps too much. The second input
/// has the scores. The most to keep, and the thresholds of overlap and score, are inputs or arguments.
fn greedy<'a>(
    call: &Call<'a>,
    keeps_threshold: bool,
    overlap: &dyn Fn(usize, usize) -> f64,
) -> Result<Plan<'a>> {
    let (isa, boxes, scores) = (call.isa, call.input(0)?, call.input(1)?);
    let most =
        input_or_integer(call, 2)?.ok_or_else(|| Error::argument("the most to keep is missing"))?;
    // A threshold of 0.3 must equal a FLOAT that was written 0.3.
    let threshold = |k: usize, usual: f64, like: &View| {
        let given = call.reals.get(k).copied().unwrap_or(usual);
        let value =
            call.inputs.get(3 + k).map_or(Ok(given), |input| Ok(read_number(input)?.cast()))?;
        Ok(if like.dtype() == DType::F32 { f64::from(value as f32) } else { value })
    };
    let (most, allowed, least) =
        (size(most)?, threshold(0, 0.5, boxes)?, threshold(1, f64::NEG_INFINITY, scores)?);
    let scores = read_all::<f64>(isa, scores)?;
    let passes = |&k: &usize| scores[k] > least || (keeps_threshold && scores[k] == least);
    let mut candidates = collected((0..scores.len()).filter(passes))?;
    // A stable sort would need memory of its own.
    let by_score = |a: usize, b: usize| scores[b].partial_cmp(&scores[a]).expect("no NaN passes");
    candidates.sort_unstable_by(|&a, &b| by_score(a, b).then(a.cmp(&b)));
    let mut kept = Vec::<i64>::new();
    for candidate in candidates {
        if kept.len() == most {
            break;
        } else if !kept.iter().rev().any(|&other| overlap(candidate, other as usize) > allowed) {
            reserve(&mut kept, 1)?;
            kept.push(candidate as i64);
        }
    }
    let output = Output::new(&[kept.len()], DType::I32);
    Ok(Plan::direct(output, move |target| assign(isa, &view_of(&mut kept), target)))
}

/// Checks that the first input has a row of some length for each score.
fn table(call: &Call, columns: usize) -> Result<Vec<f64>> {
    let (rows, scores) = (call.input(0)?, call.input(1)?);
    if *rows.shape() != [scores.len(), columns] && !(rows.is_empty() && scores.is_empty()) {
        return Err(mismatch(rows, scores));
    }
    read_all(call.isa, rows)
}

/// By intersection over union. A score that equals the threshold passes if `KEEPS_THRESHOLD`.
pub fn suppress<'a, const KEEPS_THRESHOLD: bool>(call: &Call<'a>) -> Result<Plan<'a>> {
    let mut corners = table(call, 4)?;
    let boxes = corners.as_chunks_mut::<4>().0;
    for corners in boxes.iter_mut() {
        let [y, x, other_y, other_x] = *corners;
        *corners = [y.min(other_y), x.min(other_x), y.max(other_y), x.max(other_x)];
    }
    let area =
        |[top, left, bottom, right]: [f64; 4]| (bottom - top).max(0.0) * (right - left).max(0.0);
    greedy(call, KEEPS_THRESHOLD, &|a, b| {
        let (a, b) = (boxes[a], boxes[b]);
        let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
        if shared > 0.0 { shared / (area(a) + area(b) - shared) } else { 0.0 }
    })
}

/// By a square matrix of overlaps.
pub fn suppress_overlaps<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let count = call.input(1)?.len();
    let overlaps = table(call, count)?;
    greedy(call, false, &|a, b| overlaps[a * count + b])
}

/// TensorFlow's colours, as red, green, blue and opacity.
const PALETTE: [[f64; 4]; 10] = [
    [1.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0],
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.5, 0.0, 0.5, 1.0],
    [0.5, 0.5, 0.0, 1.0],
    [0.5, 0.0, 0.0, 1.0],
    [0.0, 0.0, 0.5, 1.0],
    [0.0, 1.0, 1.0, 1.0],
    [1.0, 0.0, 1.0, 1.0],
];

/// Outlines each image's boxes, whose corners run from 0 to 1, in the third input's colours by turns.
pub fn draw<'a>(call: &Call<'a>) -> Result<Plan<'a>> {
    let (isa, images, boxes) = (call.isa, call.input(0)?, call.input(1)?);
    let (count, channels) = match (&images.shape()[..], &boxes.shape()[..]) {
        (&[batch, _, _, channels], &[lists, count, 4]) if lists == batch => (count, channels),
        _ => return Err(mismatch(images, boxes)),
    };
    let (mut colours, len) = match call.inputs.get(2).filter(|colours| !colours.is_empty()) {
        Some(colours) if colours.rank() == 2 => (read_all(isa, colours)?, colours.axes()[1].len),
        Some(colours) => return Err(mismatch(images, colours)),
        None if channels == 1 => (vec![1.0], 1),
        None => (PALETTE.concat(), 4),
    };
    if len < channels {
        return Err(Error::argument(format_args!("the colours lack {channels} channels")));
    }
    Ok(Plan::single(Output::like(images), move |target| {
        let (corners, turns) = (read_all::<f32>(isa, boxes)?, colours.len() / len);
        assign(isa, images, target)?;
        for (k, corners) in corners.as_chunks::<4>().0.iter().enumerate() {
            let colour = view_of(&mut colours[k % count % turns * len..][..channels]);
            for edge in edges(&target.index(0, k / count), corners) {
                assign(isa, &colour, &edge)?;
            }
        }
        Ok(())
    }))
}

/// The parts of a box's four sides that lie within an image.
fn edges<'a>(image: &View<'a>, corners: &[f32; 4]) -> Vec<View<'a>> {
    let last = [0, 1].map(|axis| image.axes()[axis].len as i64 - 1);
    let ends = [0, 1].map(|axis| [axis, axis + 2].map(|k| (corners[k] * last[axis] as f32) as i64));
    let shown = [0, 1].map(|axis| (ends[axis][0].max(0), ends[axis][1].min(last[axis])));
    if corners.iter().any(|corner| corner.is_nan()) || shown.iter().any(|(from, to)| from > to) {
        return Vec::new();
    }
    let sides = (0..2).flat_map(|axis| ends[axis].map(|at| (axis, at)));
    let within = sides.filter(|&(axis, at)| (0..=last[axis]).contains(&at));
    let edge = |(axis, at): (usize, i64)| {
        let (from, to) = shown[1 - axis];
        image.index(axis, at as usize).narrow(0, from as usize, (to - from + 1) as usize)
    };
    within.map(edge).collect()
}
