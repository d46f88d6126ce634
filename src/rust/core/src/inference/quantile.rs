//! Percentiles of bootstrap replicates.

use crate::error::Result;
use crate::runtime::executor::Executor;
use crate::runtime::memory;

/// Hyndman and Fan's (1996) seventh definition, R's default. NaN for no values.
pub(super) fn quantile(values: &mut [f64], probability: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let position = 1.0 + (values.len() - 1) as f64 * probability.clamp(0.0, 1.0);
    let (_, &mut low, above) = values.select_nth_unstable_by(position as usize - 1, f64::total_cmp);
    let high = above.iter().copied().reduce(f64::min).unwrap_or(low);
    let share = position.fract();
    if share == 0.0 || low == high {
        low
    } else {
        (1.0 - share) * low + share * high
    }
}

/// The quantiles of each of `width` statistics, one statistic after another. `replicates` holds
/// one replicate after another. NaN is left out.
pub fn quantiles(
    replicates: &[f64],
    width: usize,
    probabilities: [f64; 3],
    executor: Executor,
) -> Result<Vec<[f64; 3]>> {
    executor.for_rows(replicates.len()).map(0..width, |values: &mut Vec<f64>, statistic| {
        memory::make_room(values, replicates.len().div_ceil(width))?;
        values.extend(replicates.iter().skip(statistic).step_by(width).filter(|v| !v.is_nan()));
        Ok(probabilities.map(|probability| quantile(values, probability)))
    })
}
