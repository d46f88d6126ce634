//! Integers that sort as the scores do.

pub(crate) type Key = i64;

/// Flipping all but the sign bit of negative numbers is its own inverse.
#[inline]
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

#[inline]
pub(crate) fn key_of(score: f64) -> Key {
    // Adding zero turns -0.0 into 0.0, so the two tie.
    flip_negative((score + 0.0).to_bits() as i64)
}

#[inline]
pub(crate) fn score_of(key: Key) -> f64 {
    f64::from_bits(flip_negative(key) as u64)
}
