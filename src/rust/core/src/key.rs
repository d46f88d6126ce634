//! Integers that sort as the scores do.

pub(crate) type Key = u64;

const SIGN: u64 = 1 << 63;

#[inline(always)]
pub(crate) fn key_of(score: f64) -> Key {
    // Adding zero turns -0.0 into 0.0, so the two tie.
    let bits = (score + 0.0).to_bits();
    bits ^ (SIGN | (bits >> 63).wrapping_neg())
}

#[inline(always)]
pub(crate) fn score_of(key: Key) -> f64 {
    f64::from_bits(key ^ (SIGN | (!key >> 63).wrapping_neg()))
}
