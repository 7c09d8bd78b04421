//! Builds plane rotations from scalars.

use num_traits::Float;

/// A rotation that takes (a, b) to (r, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Givens<F> {
    /// The signed length of (a, b).
    pub r: F,
    /// BLAS's one-number encoding of `c` and `s`.
    pub z: F,
    /// The cosine.
    pub c: F,
    /// The sine.
    pub s: F,
}

/// The rotation with c·a + s·b = r and c·b − s·a = 0. The larger of a and b gives r its sign.
pub fn rotg<F: Float>(a: F, b: F) -> Givens<F> {
    let (zero, one) = (F::zero(), F::one());
    if b == zero {
        return Givens { r: a, z: zero, c: one, s: zero };
    }
    if a == zero {
        return Givens { r: b, z: one, c: zero, s: one };
    }
    let a_leads = a.abs() > b.abs();
    let scale = unit_scale(a.abs().max(b.abs()));
    let (a, b) = (a * scale, b * scale);
    let r = (a * a + b * b).sqrt().copysign(if a_leads { a } else { b });
    let (c, s) = (a / r, b / r);
    let z = match c {
        _ if a_leads => s,
        _ if c == zero => one,
        _ => c.recip(),
    };
    Givens { r: r / scale, z, c, s }
}

/// A power of two that brings `magnitude` near 1, so that scaling by it is exact.
pub(super) fn unit_scale<F: Float>(magnitude: F) -> F {
    let least = F::min_positive_value();
    let exponent = magnitude.max(least).min(least.recip()).log2().floor();
    (-exponent).exp2()
}

/// A modified rotation H, in BLAS's form `[flag, h11, h21, h12, h22]`.
///
/// | flag | H |
/// |---|---|
/// | −2 | the identity |
/// | other negative | all four entries |
/// | 0 | `h21` and `h12`, with ones on the diagonal |
/// | other | `h11` and `h22`, with `h21` = −1 and `h12` = 1 |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modified<F>(pub [F; 5]);

impl<F: Float> Modified<F> {
    /// `[h11, h21, h12, h22]` with the implied entries filled in, or `None` for the identity.
    pub fn matrix(self) -> Option<[F; 4]> {
        let (Self([flag, h11, h21, h12, h22]), one) = (self, F::one());
        match flag {
            _ if flag == -(one + one) => None,
            _ if flag < F::zero() => Some([h11, h21, h12, h22]),
            _ if flag == F::zero() => Some([one, h21, h12, one]),
            _ => Some([h11, -one, one, h22]),
        }
    }
}

/// The result of [`rotmg`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModifiedGivens<F> {
    /// The new squared scale of the first row.
    pub d1: F,
    /// The new squared scale of the second row.
    pub d2: F,
    /// The new first component.
    pub x1: F,
    /// The rotation.
    pub h: Modified<F>,
}

/// The modified rotation that zeroes the second entry of (√d1·x1, √d2·y1). Entries that its flag
/// implies keep their values from `old`. If there is no such rotation, H and the rest are zero.
pub fn rotmg<F: Float>(d1: F, d2: F, x1: F, y1: F, old: Modified<F>) -> ModifiedGivens<F> {
    let (zero, one) = (F::zero(), F::one());
    let Modified([_, h11, h21, h12, h22]) = old;
    let none = ModifiedGivens {
        d1: zero,
        d2: zero,
        x1: zero,
        h: Modified([-one, zero, zero, zero, zero]),
    };
    let (p1, p2) = (d1 * x1, d2 * y1);
    let (q1, q2) = (p1 * x1, p2 * y1);
    if d1 < zero {
        none
    } else if p2 == zero {
        ModifiedGivens { d1, d2, x1, h: Modified([-(one + one), h11, h21, h12, h22]) }
    } else if q1.abs() > q2.abs() {
        let (h21, h12) = (-y1 / x1, p2 / p1);
        let u = one - h12 * h21;
        let h = Modified([zero, h11, h21, h12, h22]);
        if u > zero {
            ModifiedGivens { d1: d1 / u, d2: d2 / u, x1: x1 * u, h }.rescaled()
        } else {
            none
        }
    } else if q2 < zero {
        none
    } else {
        let (h11, h22) = (p1 / p2, x1 / y1);
        let u = one + h11 * h22;
        let h = Modified([one, h11, h21, h12, h22]);
        ModifiedGivens { d1: d2 / u, d2: d1 / u, x1: y1 * u, h }.rescaled()
    }
}

impl<F: Float> ModifiedGivens<F> {
    /// Moves each scale into (γ⁻², γ²), and its row of H the other way.
    fn rescaled(self) -> Self {
        let ((d1, row1), (d2, row2)) = (into_range(self.d1), into_range(self.d2));
        match self.h.matrix() {
            Some([h11, h21, h12, h22]) if row1 != F::one() || row2 != F::one() => {
                let h = Modified([-F::one(), h11 * row1, h21 * row2, h12 * row1, h22 * row2]);
                Self { d1, d2, x1: self.x1 * row1, h }
            }
            _ => self,
        }
    }
}

/// `d / f²` and `f`, for the power `f` of γ = 4096 that brings `d` into range, if any does.
fn into_range<F: Float>(mut d: F) -> (F, F) {
    let gamma = F::from(4096).expect("4096 is exact in any floating type");
    let mut factor = F::one();
    while d.is_finite() && d != F::zero() {
        let step = match d.abs() {
            size if size >= gamma * gamma => gamma,
            size if size <= (gamma * gamma).recip() => gamma.recip(),
            _ => break,
        };
        (d, factor) = (d / (step * step), factor * step);
    }
    (d, factor)
}
