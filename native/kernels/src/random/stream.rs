//! Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

const ROUNDS: u32 = 10;
const MULTIPLIERS: [u64; 2] = [0xd251_1f53, 0xcd9e_8d57];
const KEY_STEPS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];

/// The random bits of one op: as many as it needs, in any order.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    key: u64,
    position: u64,
}

impl Stream {
    /// The key is the generator's seed, and the position counts its draws.
    pub fn new(key: u64, position: u64) -> Self {
        Self { key, position }
    }

    /// The key and the position.
    pub fn parts(self) -> [u64; 2] {
        [self.key, self.position]
    }

    /// Philox of the counter (index, position), low words first.
    #[inline(always)]
    pub fn block(self, index: u64) -> [u32; 4] {
        // Only the low halves matter. Staying in 64 bits spares the vectorised form all shuffles.
        let mut words = [index, index >> 32, self.position, self.position >> 32];
        let mut keys = [self.key as u32, (self.key >> 32) as u32];
        for _ in 0..ROUNDS {
            let first = (words[0] & 0xffff_ffff) * MULTIPLIERS[0];
            let second = (words[2] & 0xffff_ffff) * MULTIPLIERS[1];
            words = [
                second >> 32 ^ words[1] ^ u64::from(keys[0]),
                second,
                first >> 32 ^ words[3] ^ u64::from(keys[1]),
                first,
            ];
            keys = [keys[0].wrapping_add(KEY_STEPS[0]), keys[1].wrapping_add(KEY_STEPS[1])];
        }
        [words[0] as u32, words[1] as u32, words[2] as u32, words[3] as u32]
    }

    /// The first half of a block.
    pub fn bits(self, index: u64) -> u64 {
        let [low, high, ..] = self.block(index);
        join(low, high)
    }

    /// An independent stream, for an op that cannot know how many values it needs. It comes from
    /// the far end of this one, which no array is long enough to reach.
    #[must_use]
    pub fn fork(self, id: u64) -> Self {
        let [a, b, c, d] = self.block(!id);
        Self::new(join(a, b), join(c, d))
    }
}

fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
