//! Floating formulas, a vector at a time.

use std::mem::MaybeUninit;

use fearless_simd::prelude::*;
use nd4j_array::Run;

use super::{Block, Source};
use crate::math::{Flags, Lanes, Splat};
use crate::simd::{Access, Contiguous, Cpu, Vector};
use crate::{Float, Isa, dispatch};

/// A formula whose result has the type of its inputs.
pub trait Function {
    /// Whether it is so short that the loop around it is worth unrolling.
    const UNROLLED: bool;

    /// The formula of x, y and two constants.
    fn apply<S: Cpu, F: Float>(arguments: [Lanes<S, F>; 4]) -> Lanes<S, F>;
}

/// A formula whose result is BOOL.
pub trait Predicate {
    /// The formula of x, y and two constants.
    fn apply<S: Cpu, F: Float>(arguments: [Lanes<S, F>; 4]) -> Flags<S, F>;
}

struct Arguments<'a, S: Cpu, F: Float> {
    simd: S,
    inputs: [Source<'a, F>; 2],
    constants: [Lanes<S, F>; 2],
}

impl<'a, S: Cpu, F: Float> Arguments<'a, S, F> {
    #[inline(always)]
    fn new(simd: S, block: &Block<'a>, spare: &'a mut [MaybeUninit<Vector<S, F>>; 2]) -> Self {
        assert_eq!(block.z.stride(), 1);
        let source = {
            #[inline(always)]
            |line, spare: &'a mut MaybeUninit<Vector<S, F>>| {
                Source::new(
                    line,
                    block.z.len(),
                    #[inline(always)]
                    |value| spare.write(Vector::<S, F>::splat(simd, value)).as_mut_slice(),
                )
            }
        };
        let ([for_x, for_y], [a, b]) = (spare, block.constants);
        let inputs = [source(block.x, for_x), source(block.y, for_y)];
        Self { simd, inputs, constants: [a.lanes(simd), b.lanes(simd)] }
    }

    /// # Safety
    /// `at + count` must be within the block.
    #[inline(always)]
    unsafe fn load(&self, at: usize, count: usize) -> [Lanes<S, F>; 4] {
        let ([x, y], [a, b]) = (self.inputs, self.constants);
        // SAFETY: a source is contiguous, and as long as the block or else read at its start.
        let (x, y) = unsafe {
            (
                Contiguous::load(self.simd, x.run, at & x.index_mask, count),
                Contiguous::load(self.simd, y.run, at & y.index_mask, count),
            )
        };
        let [x, y] = F::unpack(self.simd, [x, y]);
        [Lanes(x), Lanes(y), a, b]
    }
}

/// The kernel of a function.
pub fn function<F: Float, Op: Function>(isa: Isa, block: &Block) {
    dispatch!(isa, simd => function_on::<_, F, Op>(simd, block));
}

#[inline(always)]
fn function_on<S: Cpu, F: Float, Op: Function>(simd: S, block: &Block) {
    let mut spare = [MaybeUninit::uninit(); 2];
    let arguments = Arguments::<S, F>::new(simd, block, &mut spare);
    let z: Run<F> = block.z.run();
    let (n, lanes) = (z.len(), Lanes::<S, F>::LEN);
    let step = {
        #[inline(always)]
        // SAFETY: both loops keep `at + count` within `n`.
        |at, count| unsafe {
            let [result, _] = F::pack(simd, [Op::apply(arguments.load(at, count)).0; 2]);
            Contiguous::store::<S, F>(result, z, at, count);
        }
    };

    // A short first step aligns the stores. It shares the tail's copy of the formula.
    let ragged = z.address(0).addr().wrapping_neg() % S::u8s::LEN / size_of::<F>();
    let mut count = if n >= 8 * lanes && ragged > 0 { ragged } else { lanes };
    let mut at = 0;
    while at < n {
        step(at, count.min(n - at));
        (at, count) = (at + count, lanes);
        while Op::UNROLLED && at + 4 * lanes <= n {
            for _ in 0..4 {
                step(at, lanes);
                at += lanes;
            }
        }
    }
}

/// The kernel of a predicate.
pub fn predicate<F: Float, Op: Predicate>(isa: Isa, block: &Block) {
    dispatch!(isa, simd => predicate_on::<_, F, Op>(simd, block));
}

#[inline(always)]
fn predicate_on<S: Cpu, F: Float, Op: Predicate>(simd: S, block: &Block) {
    let mut spare = [MaybeUninit::uninit(); 2];
    let arguments = Arguments::<S, F>::new(simd, block, &mut spare);
    let z: Run<u8> = block.z.run();
    let (n, lanes) = (z.len(), Lanes::<S, F>::LEN);
    // Several vectors of inputs fill one of bytes.
    let step = {
        #[inline(always)]
        |at: usize, count: usize| {
            let (mut bits, mut done) = (0, 0);
            while done < count {
                // SAFETY: the loop below keeps `at + count` within `n`.
                let arguments = unsafe { arguments.load(at + done, count - done) };
                bits |= Op::apply(arguments).0.to_bitmask() << done;
                done += lanes;
            }
            let bytes = S::mask8s::from_bitmask(simd, bits)
                .select(S::u8s::splat(simd, 1), S::u8s::splat(simd, 0));
            // SAFETY: as above. Partial vectors move bytes in twos.
            unsafe { Contiguous::store::<S, u8>(bytes, z, at, count & !1) };
            if count % 2 == 1 {
                z.set(at + count - 1, (bits >> (count - 1) & 1) as u8);
            }
        }
    };

    let mut at = 0;
    while n - at >= S::u8s::LEN {
        step(at, S::u8s::LEN);
        at += S::u8s::LEN;
    }
    step(at, n - at);
}
