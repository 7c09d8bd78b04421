//! Transposition in registers.

use fearless_simd::prelude::*;

use super::MOST_LANES;

/// Transposes as many vectors as each has lanes, by perfect shuffles. Each moves one bit of the row
/// number into the lane number.
#[inline(always)]
pub fn transposed<S: Simd, V: SimdBase<S>>(mut rows: [V; MOST_LANES]) -> [V; MOST_LANES] {
    let half = V::LEN / 2;
    for _ in 0..V::LEN.ilog2() {
        let before = rows;
        for i in 0..half {
            (rows[2 * i], rows[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
    rows
}
