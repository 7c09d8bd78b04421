//! Runs several steps of arithmetic on a few vectors at a time, which stay in the CPU's registers.
//!
//! Beyond the cache that matters more than the stores that it saves: all arrays advance together,
//! as in a loop written for the chain, so memory serves them at once and while the CPU computes.

use fearless_simd::prelude::*;
use nd4j_array::{DType, Line, Run};
use nd4j_kernels::math::Lanes;
use nd4j_kernels::simd::{Access, Contiguous, Cpu, Vector};
use nd4j_kernels::{Float, Isa, dispatch};

use super::cache::{self, CACHE_LINE, Traffic};

/// The vectors that are held: enough to repay choosing a move.
const WAYS: usize = 8;

/// What becomes of the value that is held, given an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    Load,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    /// This and the next three have no operand.
    Negate,
    Magnitude,
    Square,
    Root,
    Store,
}

/// A move, and the step whose block it reads or writes.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub action: Move,
    pub step: usize,
}

/// Runs links that end in a store. `blocks` has one for each step. All have one length and stride 0
/// or 1, and are FLOAT or DOUBLE alike. One that is written is apart from each other or the same.
///
/// # Safety
/// After [`Traffic::PastCache`], [`cache::fence`] must come before any use of the last block.
pub(super) unsafe fn run(isa: Isa, links: &[Link], blocks: &[Line], traffic: Traffic) {
    let z = blocks[links[links.len() - 1].step];
    for link in links.iter().filter(|link| link.has_block()) {
        let block = blocks[link.step];
        let fits = block.stride() == 1 || block.stride() == 0 && link.action != Move::Store;
        assert!(fits && block.len() == z.len() && block.dtype() == z.dtype());
    }
    let strand = Strand { links, blocks };
    // SAFETY: the blocks were just checked, and the caller sees to the fence.
    unsafe {
        match z.dtype() {
            DType::F32 => dispatch!(isa, simd => strand.run::<_, f32>(simd, z, traffic)),
            DType::F64 => dispatch!(isa, simd => strand.run::<_, f64>(simd, z, traffic)),
            other => unreachable!("a chain does not compute in {other:?}"),
        }
    }
}

impl Link {
    fn has_block(self) -> bool {
        !matches!(self.action, Move::Negate | Move::Magnitude | Move::Square | Move::Root)
    }
}

#[derive(Clone, Copy)]
struct Strand<'s, 'a> {
    links: &'s [Link],
    blocks: &'s [Line<'a>],
}

impl Strand<'_, '_> {
    /// # Safety
    /// Every link's block must hold as many `F`s as `z`, the last, with stride 1, or else stride 0
    /// if it is only read. The fence is as for [`run`].
    #[inline(always)]
    unsafe fn run<S: Cpu, F: Float>(self, simd: S, z: Line, mut traffic: Traffic) {
        let (n, lanes) = (z.len(), Lanes::<S, F>::LEN);
        let gap = z.address().addr().wrapping_neg() % CACHE_LINE;
        if traffic == Traffic::PastCache && !gap.is_multiple_of(size_of::<F>()) {
            traffic = Traffic::Far;
        }
        // A short head aligns the last store, where that is needed or soon repaid.
        let aligns = traffic == Traffic::PastCache || n >= 32 * WAYS * lanes;
        let head = if aligns { n.min(gap / size_of::<F>()) } else { 0 };
        let mut at = 0;
        while at < n {
            let count = lanes.min(if at < head { head } else { n } - at);
            // SAFETY: both calls stay within `n`, and the first begins on a line if it must.
            unsafe {
                if at >= head && n - at >= WAYS * lanes {
                    self.advance::<S, F, WAYS>(simd, at, lanes, traffic);
                    at += WAYS * lanes;
                } else {
                    self.advance::<S, F, 1>(simd, at, count, Traffic::Near);
                    at += count;
                }
            }
        }
    }

    /// Does all links for `N` vectors of `count` elements from `at` on.
    ///
    /// # Safety
    /// As for [`Self::run`], and the blocks must hold those elements. With [`Traffic::PastCache`]
    /// the vectors must be whole, and aligned in the last block.
    #[inline(always)]
    unsafe fn advance<S: Cpu, F: Float, const N: usize>(
        self,
        simd: S,
        at: usize,
        count: usize,
        traffic: Traffic,
    ) {
        let mut held = [Lanes::<S, F>(Vector::<S, F>::splat(simd, F::zero())); N];
        for (k, link) in self.links.iter().enumerate() {
            // The caller vouches for these elements of each block that is read or written.
            let window = Window { simd, block: self.blocks[link.step], at, count, traffic };
            macro_rules! apply {
                (|$x:ident| $formula:expr) => {
                    for value in &mut held {
                        let $x = *value;
                        *value = $formula;
                    }
                };
                (|$x:pat_param, $y:ident| $formula:expr) => {
                    window.combine(
                        &mut held,
                        #[inline(always)]
                        |$x, $y| $formula,
                    )
                };
            }
            match link.action {
                Move::Load => apply!(|_, y| y),
                Move::Add => apply!(|x, y| x + y),
                Move::Subtract => apply!(|x, y| x - y),
                Move::SubtractFrom => apply!(|x, y| y - x),
                Move::Multiply => apply!(|x, y| x * y),
                Move::Divide => apply!(|x, y| x / y),
                Move::DivideInto => apply!(|x, y| y / x),
                Move::Negate => apply!(|x| -x),
                Move::Magnitude => apply!(|x| x.abs()),
                Move::Square => apply!(|x| x * x),
                Move::Root => apply!(|x| x.sqrt()),
                Move::Store if traffic == Traffic::PastCache && k + 1 == self.links.len() => {
                    window.store_past_cache(&held);
                }
                Move::Store => window.store(&held),
            }
        }
    }
}

/// Vectors of `count` elements that a block holds from `at` on, as many as a strand holds.
#[derive(Clone, Copy)]
struct Window<'a, S> {
    simd: S,
    block: Line<'a>,
    at: usize,
    count: usize,
    traffic: Traffic,
}

impl<'a, S: Cpu> Window<'a, S> {
    /// The block's distinct slots, with a constant type and stride, which leave nothing to compute.
    #[inline(always)]
    fn run<F: Float>(self) -> Run<'a, F> {
        let len = if self.block.stride() == 0 { 1 } else { self.block.len() };
        // SAFETY: the block is not empty, and is contiguous unless it repeats one slot.
        unsafe { Line::from_raw(self.block.address(), F::DTYPE, len, 1) }.run()
    }

    #[inline(always)]
    fn combine<F: Float, const N: usize>(
        self,
        held: &mut [Lanes<S, F>; N],
        formula: impl Fn(Lanes<S, F>, Lanes<S, F>) -> Lanes<S, F>,
    ) {
        let run = self.run::<F>();
        if self.block.stride() == 0 {
            let repeated = Lanes(Vector::<S, F>::splat(self.simd, run.get(0)));
            for value in held {
                *value = formula(*value, repeated);
            }
            return;
        }
        self.traffic.look_ahead(run.address(self.at).cast(), N * S::u8s::LEN);
        for (k, value) in held.iter_mut().enumerate() {
            let at = self.at + k * Lanes::<S, F>::LEN;
            // SAFETY: the block is contiguous, and holds the window.
            let bytes = unsafe { Contiguous::load(self.simd, run, at, self.count) };
            *value = formula(*value, Lanes(F::unpack(self.simd, [bytes; 2])[0]));
        }
    }

    #[inline(always)]
    fn store<F: Float, const N: usize>(self, held: &[Lanes<S, F>; N]) {
        let run = self.run::<F>();
        self.traffic.look_ahead(run.address(self.at).cast(), N * S::u8s::LEN);
        for (k, value) in held.iter().enumerate() {
            let ([bytes, _], at) =
                (F::pack(self.simd, [value.0; 2]), self.at + k * Lanes::<S, F>::LEN);
            // SAFETY: a block that is written is contiguous, and it holds the window.
            unsafe { Contiguous::store::<S, F>(bytes, run, at, self.count) };
        }
    }

    #[inline(always)]
    fn store_past_cache<F: Float, const N: usize>(self, held: &[Lanes<S, F>; N]) {
        for (k, value) in held.iter().enumerate() {
            let [bytes, _] = F::pack(self.simd, [value.0; 2]);
            let target = self.run::<F>().address(self.at + k * Lanes::<S, F>::LEN);
            // SAFETY: as for `store`. With such traffic, the vectors are whole and aligned.
            unsafe { cache::store_past::<S>(bytes, target.cast()) };
        }
    }
}
