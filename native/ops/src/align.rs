//! Gives inputs the output's shape, and walks the three as if the inputs had been copied first.

use nd4j_array::{Dims, Error, Lockstep, Overlap, Result, Scratch, Sheet, TASK_LEN, View};
use nd4j_kernels::{Isa, threads};

use crate::copied;
use crate::offload::{self, Work};

/// How an input of another shape meets the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// By NumPy's broadcasting. Failing that, axes of length one are ignored.
    Broadcast,
    /// The same, and failing that, equal lengths pair up in row-major order.
    RowMajor,
    /// A shorter input spans the output's axes whose bits are set, and repeats along the others.
    Along(u64),
}

impl Pairing {
    /// The shape in which `input` broadcasts to `z`, if it is not its own.
    fn reshaping(self, input: &View, z: &View) -> Option<Dims> {
        let mut shape = z.shape();
        if let Self::Along(axes) = self
            && input.len() != z.len()
        {
            (0..shape.len()).filter(|k| axes >> k & 1 == 0).for_each(|k| shape[k] = 1);
        }
        let moving = |shape: Dims| shape.into_iter().filter(|&len| len != 1);
        let pairs = match self {
            Self::Broadcast => moving(input.shape()).eq(moving(shape.clone())),
            _ => input.len() == shape.iter().product(),
        };
        pairs.then_some(shape)
    }

    /// `input` with the shape of `z`. It is copied to `spare` if only a copy can take that shape.
    fn fit<'a>(
        self,
        isa: Isa,
        input: &View<'a>,
        z: &View,
        spare: &'a mut Option<Scratch>,
    ) -> Result<View<'a>> {
        let target = z.shape();
        let Some(shape) = self.reshaping(input, z) else {
            return input.broadcast_to(&target).ok_or_else(|| self.mismatch(input, z));
        };
        let reshaped = match input.reshaped(&shape) {
            Some(view) => view,
            None => copy(isa, input, spare)?.reshaped(&shape).expect("a copy is dense"),
        };
        Ok(reshaped.broadcast_to(&target).expect("each axis is the output's, or one"))
    }

    /// [`Self::fit`] for the usual cases among matrices, if `z` may then be written meanwhile.
    #[inline(always)]
    fn fit_sheet<'a>(self, input: &View<'a>, z: Sheet) -> Option<Sheet<'a>> {
        let (sheet, [rows, columns]) = (input.as_sheet()?, z.shape());
        let sheet = match self {
            _ if sheet.shape() == z.shape() => sheet,
            Self::Along(0b01) if sheet.shape() == [1, rows] => sheet.transposed(),
            Self::Along(0b01) if sheet.shape() == [rows, 1] => sheet,
            Self::Along(0b10) if sheet.shape() == [1, columns] => sheet,
            Self::Along(_) => return None,
            _ => sheet,
        };
        sheet.broadcast_to([rows, columns]).filter(|&sheet| z.may_replace(sheet))
    }

    #[cold]
    fn mismatch(self, input: &View, z: &View) -> Error {
        let (from, to) = (input.shape(), z.shape());
        let Self::Along(bits) = self else {
            return Error::argument(format_args!("shape {from:?} does not broadcast to {to:?}"));
        };
        let axes: Vec<_> = (0..to.len()).filter(|k| bits >> k & 1 == 1).collect();
        Error::argument(format_args!("shape {from:?} does not span axes {axes:?} of {to:?}"))
    }
}

fn copy<'a>(isa: Isa, input: &View, spare: &'a mut Option<Scratch>) -> Result<View<'a>> {
    Ok(spare.insert(copied(isa, input, input.dtype())?).view().clone())
}

/// Calls `body` on sheets of x, y and z that hold the same positions. Each sheet of z is apart from
/// all of each input, or is the same as that input's sheet. A device may do `work` instead.
#[inline(always)]
pub(crate) fn for_each(
    isa: Isa,
    work: impl FnOnce() -> Work<'static>,
    [x, y]: [&View; 2],
    pairing: Pairing,
    z: &View,
    body: &(impl Fn([Sheet; 3]) + Sync),
) -> Result<()> {
    if offload::is_active() {
        return offer(isa, work(), [x, y], pairing, z, body);
    }
    // For a small matrix, a plan would cost more than the work.
    if z.len() <= TASK_LEN
        && (z.rank() == 2 || !matches!(pairing, Pairing::Along(_)))
        && let Some(z) = z.as_sheet()
        && let (Some(x), Some(y)) = (pairing.fit_sheet(x, z), pairing.fit_sheet(y, z))
    {
        body([x, y, z]);
        return Ok(());
    }
    for_each_planned(isa, [x, y], pairing, z, body)
}

#[cold]
fn offer(
    isa: Isa,
    work: Work,
    inputs: [&View; 2],
    pairing: Pairing,
    z: &View,
    body: &(dyn Fn([Sheet; 3]) + Sync),
) -> Result<()> {
    with_aligned(isa, inputs, pairing, z, |inputs, _| {
        offload::run(work, &inputs, &[z], || for_each_planned(isa, inputs, pairing, z, body))
    })
}

#[inline(never)]
fn for_each_planned(
    isa: Isa,
    inputs: [&View; 2],
    pairing: Pairing,
    z: &View,
    body: &(dyn Fn([Sheet; 3]) + Sync),
) -> Result<()> {
    with_aligned(isa, inputs, pairing, z, |[x, y], repeats| {
        let lockstep = Lockstep::new([x, y, z]);
        // Threads would race on an output that repeats slots.
        let bytes = if repeats { 0 } else { bytes_touched([x, y, z]) };
        threads::for_each(lockstep.tasks(), bytes, &|task| lockstep.for_each_sheet(task, body));
        Ok(())
    })
}

/// Lends the inputs with the shape of `z`, each apart from it or the same, and says whether `z`
/// repeats slots.
#[inline(always)]
pub(crate) fn with_aligned(
    isa: Isa,
    [x, y]: [&View; 2],
    pairing: Pairing,
    z: &View,
    body: impl FnOnce([&View; 2], bool) -> Result<()>,
) -> Result<()> {
    let mut spares = [None, None, None, None];
    let [x_fitted, y_fitted, x_copied, y_copied] = &mut spares;
    let (mut x_view, mut y_view) = (None, None);
    let repeats = z.repeats_slots();
    let given_twice = (x.address(), x.dtype(), x.axes()) == (y.address(), y.dtype(), y.axes());
    let x = prepare(isa, x, pairing, z, repeats, [x_fitted, x_copied], &mut x_view)?;
    let y = match given_twice {
        true => x,
        false => prepare(isa, y, pairing, z, repeats, [y_fitted, y_copied], &mut y_view)?,
    };
    body([x, y], repeats)
}

#[inline(always)]
fn prepare<'v, 'a>(
    isa: Isa,
    input: &'v View<'a>,
    pairing: Pairing,
    z: &View,
    z_repeats: bool,
    [for_fitting, for_overlap]: [&'a mut Option<Scratch>; 2],
    storage: &'v mut Option<View<'a>>,
) -> Result<&'v View<'a>> {
    // Overlap is settled before broadcasting, so that a copy is no larger than the input.
    let harmless = match input.len() == z.len() && !z_repeats {
        true => input.overlap(z) != Overlap::Partial,
        false => input.overlap(z) == Overlap::None,
    };
    if harmless && input.same_shape(z) {
        return Ok(input);
    }
    let input = if harmless { input } else { &copy(isa, input, for_overlap)? };
    Ok(storage.insert(pairing.fit(isa, input, z, for_fitting)?))
}

fn bytes_touched(views: [&View; 3]) -> usize {
    let is_new = |k: &usize| views[..*k].iter().all(|seen| seen.address() != views[*k].address());
    let widths: usize = (0..3).filter(is_new).map(|k| views[k].dtype().size()).sum();
    views[2].len().saturating_mul(widths)
}
