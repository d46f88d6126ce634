//! Keeps products of masses within the range of a double.

/// The power of two that brings `total` near one. Weights may have any scale, so a mass is
/// multiplied by this, which changes none of its digits, before it is multiplied by another mass.
#[inline]
pub(crate) fn normaliser(total: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: u64 = f64::MAX_EXP as u64 - 1;
    let exponent = (total.to_bits() >> FRACTION_BITS).clamp(1, 2 * BIAS - 1);
    f64::from_bits((2 * BIAS - exponent) << FRACTION_BITS)
}
