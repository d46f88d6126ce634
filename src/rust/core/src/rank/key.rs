//! Integers that sort as the scores do. They are signed because AVX2 compares no others.

pub(crate) type Key = i64;

/// Reverses the order of the negative numbers, which is its own inverse.
#[inline(always)]
fn reflect(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

#[inline(always)]
pub(crate) fn key_of(score: f64) -> Key {
    // Adding zero turns -0.0 into 0.0, so the two tie.
    reflect((score + 0.0).to_bits() as i64)
}

#[inline(always)]
pub(crate) fn score_of(key: Key) -> f64 {
    f64::from_bits(reflect(key) as u64)
}

/// A range of keys, which is at least one key wide.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    low: Key,
    high: Key,
    /// The shift that stretches the range over 64 bits.
    stretch: u32,
}

impl Span {
    pub fn new(low: Key, high: Key) -> Self {
        Self { low, high, stretch: (high.abs_diff(low) | 1).leading_zeros() }
    }

    #[inline(always)]
    pub fn clamp(self, key: Key) -> Key {
        key.max(self.low).min(self.high)
    }

    /// Rises with a key of the range, from zero to at least 2^31 if the range has two keys.
    #[inline(always)]
    pub fn position(self, key: Key) -> u32 {
        (((key.wrapping_sub(self.low) as u64) << self.stretch) >> 32) as u32
    }
}
