//! The generator against its published vectors, and each distribution against its exact one.

use std::f64::consts::SQRT_2;

use nd4j_kernels::random::{self, GROUP, Stream};
use nd4j_kernels::{Float, Isa};

use crate::support::assert_near;

type Standard<F> = fn(Isa, Stream, usize, &mut [F]);

fn draw<F: Float>(standard: Standard<F>, isa: Isa, first: usize, count: usize) -> Vec<f64> {
    let mut values = vec![F::zero(); count];
    standard(isa, Stream::new(11, 5), first, &mut values);
    values.into_iter().map(F::cast).collect()
}

fn normal_cdf(x: f64) -> f64 {
    libm::erfc(-x / SQRT_2) / 2.0
}

/// Kolmogorov's statistic passes this for one sound sample in a million.
fn largest_gap(count: usize) -> f64 {
    2.7 / (count as f64).sqrt()
}

/// The known-answer tests of the Random123 library, with the low word of each pair first.
#[test]
fn philox_gives_the_published_blocks() {
    assert_eq!(Stream::new(0, 0).block(0), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
    assert_eq!(Stream::new(!0, !0).block(!0), [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]);
    assert_eq!(
        Stream::new(0x299f_31d0_a409_3822, 0x0370_7344_1319_8a2e).block(0x85a3_08d3_243f_6a88),
        [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]
    );
}

#[test]
fn uniform_values_are_the_blocks_words_on_every_instruction_set() {
    let (stream, first) = (Stream::new(11, 5), 1 << 40);
    for isa in Isa::available() {
        for (i, value) in (first..).zip(draw(random::uniform::<f32>, isa, first, 3 * GROUP)) {
            let word = stream.block((i / 64 * 16 + i % 16) as u64)[i / 16 % 4];
            assert_eq!(value, f64::from(word as f32) / 2f64.powi(32));
        }
        for (i, value) in (first..).zip(draw(random::uniform::<f64>, isa, first, 3 * GROUP)) {
            let words = &stream.block((i / 32 * 16 + i % 16) as u64)[i / 16 % 2 * 2..];
            let exact = (u128::from(words[0]) << 33 | u128::from(words[1]) << 1 | 1) as f64;
            assert_eq!(value, exact / 2f64.powi(65));
        }
    }
}

/// A search of the stream found these two words, which are as near the ends as one in 2²⁴ is.
#[test]
fn the_extreme_words_stay_inside_the_interval_and_the_least_get_more_bits() {
    let at = |block: usize, word: usize| {
        let values = draw(random::uniform::<f32>, Isa::best(), block / 16 * GROUP, GROUP);
        (Stream::new(11, 5).block(block as u64)[word], values[word * 16 + block % 16])
    };
    let (word, value) = at(12_787_930, 2);
    let scaled = value * 2f64.powi(32);
    assert!(word < 256 && scaled > f64::from(word) && scaled < f64::from(word + 1), "{scaled}");
    let (word, value) = at(3_262_064, 2);
    assert!(word > u32::MAX - 128);
    assert_eq!(value, f64::from(1f32.next_down()));
}

fn follows<F: Float>(standard: Standard<F>, cdf: fn(f64) -> f64) {
    const COUNT: usize = 1 << 16;
    let baseline = draw(standard, Isa::available()[0], 0, COUNT);
    for isa in Isa::available() {
        let values = draw(standard, isa, 0, COUNT);
        assert_eq!(draw(standard, isa, 5 * GROUP, GROUP), values[5 * GROUP..6 * GROUP]);
        for (&value, &expected) in values.iter().zip(&baseline) {
            assert_near(value, expected, 64.0 * F::epsilon().cast::<f64>(), isa);
        }
    }

    let mut ranks: Vec<_> = baseline.into_iter().map(cdf).collect();
    // Neighbours, and values that share a block or a radius, must be unrelated.
    for lag in [1, 16, 32, 48, 64] {
        for feature in [|rank: f64| rank - 0.5, |rank: f64| 2.0 * (rank - 0.5).abs() - 0.5] {
            let pairs = ranks.iter().zip(&ranks[lag..]);
            let sum: f64 = pairs.map(|(&a, &b)| feature(a) * feature(b)).sum();
            assert_near(12.0 * sum / (COUNT as f64).sqrt(), 0.0, 5.0, lag);
        }
    }
    ranks.sort_by(f64::total_cmp);
    assert!(ranks[0] > 0.0 && ranks[COUNT - 1] <= 1.0);
    for (i, rank) in ranks.into_iter().enumerate() {
        assert_near(rank, i as f64 / COUNT as f64, largest_gap(COUNT), "rank");
    }
}

fn continuous_distributions<F: Float>() {
    follows(random::uniform::<F>, |x| x);
    follows(random::normal::<F>, normal_cdf);
    follows(random::exponential::<F>, |x| -(-x).exp_m1());
    follows(random::truncated_normal::<F>, |x| {
        (normal_cdf(x) - normal_cdf(-2.0)) / (normal_cdf(2.0) - normal_cdf(-2.0))
    });
}

#[test]
fn continuous_values_follow_their_distributions_however_they_are_split() {
    continuous_distributions::<f32>();
    continuous_distributions::<f64>();
}

#[test]
fn binomial_counts_follow_their_distribution() {
    const COUNT: usize = 40_000;
    let cases = [(1, 0.3), (12, 0.9), (20, 0.5), (99, 0.1), (101, 0.1), (5000, 0.7), (!0, 1e-8)];
    for (trials, p) in cases {
        let mut seen = [0.0; 5001];
        for i in 0..COUNT as u64 {
            seen[random::binomial(Stream::new(3, i), trials, p) as usize] += 1.0;
        }
        let n = f64::from(trials);
        let (mut log_mass, mut gap) = (n * (-p).ln_1p(), 0.0);
        for (k, times) in (0..=trials).map(f64::from).zip(seen) {
            gap += times / COUNT as f64 - log_mass.exp();
            assert_near(gap, 0.0, largest_gap(COUNT), (trials, p, k));
            log_mass += ((n - k) / (k + 1.0) * p / (1.0 - p)).ln();
        }
    }
    let once = |trials, p| random::binomial(Stream::new(3, 0), trials, p);
    assert_eq!([once(0, 0.5), once(9, 0.0), once(9, 1.0), once(9, 7.0)], [0.0, 0.0, 9.0, 9.0]);
    assert!(once(9, f64::NAN).is_nan());
}
