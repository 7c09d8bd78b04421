//! Exports our Level 1 kernels under their Fortran names, so that Netlib's testers can check them
//! through `LD_PRELOAD`. It is for tests only, and is never shipped.
//!
//! Every export has the contract of its reference BLAS namesake: valid pointers, and vectors that
//! hold `1 + (n − 1)·|inc|` elements.

use nd4j_array::{Region, Scalar, Sequence, View};
use nd4j_kernels::level1::{self, Modified, complex};
use nd4j_kernels::{Float, Isa};
use num_complex::{Complex, Complex64};

/// The instruction set named by `ND4JRUST_ISA`, else the best.
fn isa() -> Isa {
    std::env::var("ND4JRUST_ISA").map_or_else(|_| Isa::best(), |name| Isa::named(&name).unwrap())
}

/// A BLAS vector whose elements have `parts` reals each.
///
/// # Safety
/// `x` must hold the vector.
unsafe fn vector<'a, F: Scalar>(n: i32, x: *mut F, inc: i32, parts: i64) -> View<'a> {
    let (n, step) = (i64::from(n.max(0)), i64::from(inc) * parts);
    let reach = (n - 1).max(0) * step.abs();
    // SAFETY: passed on from the caller.
    let region = unsafe { Region::from_raw(x.cast(), (reach + parts) as usize, F::DTYPE) };
    View::new(region, if inc < 0 { reach } else { 0 }, &[n, parts], &[step, 1]).unwrap()
}

fn one_based(index: Option<usize>) -> i32 {
    index.map_or(0, |index| index as i32 + 1)
}

fn narrow<F: Float>(z: Complex64) -> Complex<F> {
    Complex::new(F::from_f64(z.re), F::from_f64(z.im))
}

/// Exports `name(n, before.., (vector, inc).., after..)`, binding each vector as a sequence.
macro_rules! export {
    ($name:ident<$F:ty, $parts:literal>($($before:ident: $B:ty),*; $($x:ident $inc:ident),*;
        $($after:ident: $A:ty),*) -> $result:ty = $body:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            n: &i32, $($before: $B,)* $($x: *mut $F, $inc: &i32,)* $($after: $A),*
        ) -> $result {
            $(
                // SAFETY: the BLAS contract.
                let $x = unsafe { vector(*n, $x, *$inc, $parts) };
                let $x: Sequence<$F> = $x.elements();
            )*
            $body
        }
    };
}

/// The routines that treat real and complex vectors alike.
macro_rules! alike {
    ($F:ty, $parts:literal: $nrm2:ident $asum:ident $scal:ident $copy:ident $swap:ident) => {
        export!($nrm2<$F, $parts>(; x i;) -> $F = level1::nrm2(isa(), x) as $F);
        export!($asum<$F, $parts>(; x i;) -> $F = level1::asum(isa(), x) as $F);
        export!($scal<$F, $parts>(a: &$F; x i;) -> () = level1::scal(isa(), *a, x).unwrap());
        export!($copy<$F, $parts>(; x i, y j;) -> () = level1::copy(isa(), x, y).unwrap());
        export!($swap<$F, $parts>(; x i, y j;) -> () = level1::swap(isa(), x, y).unwrap());
    };
}
alike!(f32, 1: snrm2_ sasum_ sscal_ scopy_ sswap_);
alike!(f64, 1: dnrm2_ dasum_ dscal_ dcopy_ dswap_);
alike!(f32, 2: scnrm2_ scasum_ csscal_ ccopy_ cswap_);
alike!(f64, 2: dznrm2_ dzasum_ zdscal_ zcopy_ zswap_);

macro_rules! real {
    ($F:ty: $dot:ident $iamax:ident $axpy:ident $rot:ident $rotm:ident $rotg:ident $rotmg:ident) => {
        export!($dot<$F, 1>(; x i, y j;) -> $F = level1::dot(isa(), x, y) as $F);
        export!($iamax<$F, 1>(; x i;) -> i32 = one_based(level1::iamax(isa(), x)));
        export!($axpy<$F, 1>(a: &$F; x i, y j;) -> () = level1::axpy(isa(), *a, x, y).unwrap());
        export!($rot<$F, 1>(; x i, y j; c: &$F, s: &$F) -> () =
            level1::rot(isa(), x, y, *c, *s).unwrap());
        export!($rotm<$F, 1>(; x i, y j; h: &[$F; 5]) -> () =
            level1::rotm(isa(), x, y, Modified(*h)).unwrap());

        #[unsafe(no_mangle)]
        extern "C" fn $rotg(a: &mut $F, b: &mut $F, c: &mut $F, s: &mut $F) {
            level1::Givens { r: *a, z: *b, c: *c, s: *s } = level1::rotg(*a, *b);
        }

        #[unsafe(no_mangle)]
        extern "C" fn $rotmg(d1: &mut $F, d2: &mut $F, x1: &mut $F, y1: &$F, h: &mut [$F; 5]) {
            level1::ModifiedGivens { d1: *d1, d2: *d2, x1: *x1, h: Modified(*h) } =
                level1::rotmg(*d1, *d2, *x1, *y1, Modified(*h));
        }
    };
}
real!(f32: sdot_ isamax_ saxpy_ srot_ srotm_ srotg_ srotmg_);
real!(f64: ddot_ idamax_ daxpy_ drot_ drotm_ drotg_ drotmg_);

export!(dsdot_<f32, 1>(; x i, y j;) -> f64 = level1::wide_dot(isa(), x, y));
export!(sdsdot_<f32, 1>(a: &f32; x i, y j;) -> f32 =
    (f64::from(*a) + level1::wide_dot(isa(), x, y)) as f32);

macro_rules! complex {
    ($F:ty: $dotu:ident $dotc:ident $iamax:ident $axpy:ident $scal:ident) => {
        export!($dotu<$F, 2>(; x i, y j;) -> Complex<$F> = narrow(complex::dotu(isa(), x, y).unwrap()));
        export!($dotc<$F, 2>(; x i, y j;) -> Complex<$F> = narrow(complex::dotc(isa(), x, y).unwrap()));
        export!($iamax<$F, 2>(; x i;) -> i32 = one_based(complex::iamax(isa(), x).unwrap()));
        export!($axpy<$F, 2>(a: &Complex<$F>; x i, y j;) -> () =
            complex::axpy(isa(), *a, x, y).unwrap());
        export!($scal<$F, 2>(a: &Complex<$F>; x i;) -> () = complex::scal(isa(), *a, x).unwrap());
    };
}
complex!(f32: cdotu_ cdotc_ icamax_ caxpy_ cscal_);
complex!(f64: zdotu_ zdotc_ izamax_ zaxpy_ zscal_);
