//! The exact distribution of the wins without ties.

use crate::error::Result;
use crate::runtime::memory;

/// 200 subjects in each class. The recurrence subtracts, and loses digits in larger classes; here
/// it still agrees with whole-number arithmetic to 1e-9.
const MOST_STEPS: f64 = 4e6;

pub fn is_affordable([fewer, more]: [f64; 2]) -> bool {
    fewer * fewer * more / 2.0 <= MOST_STEPS
}

/// The chance of at most so many wins, up to half of the pairs. Their generating function is the
/// product of `(1 - q^(more + i)) / (1 - q^i)` for `i` from 1 to `fewer`.
pub fn lower_tails([fewer, more]: [usize; 2]) -> Result<Vec<f64>> {
    let mut chances: Vec<f64> = memory::zeroed(fewer * more / 2 + 1)?;
    chances[0] = 1.0;
    for size in 1..=fewer {
        let (pairs, scale) = (size * more, size as f64 / (more + size) as f64);
        let half = pairs / 2;
        for wins in (more + size..=half).rev() {
            chances[wins] -= chances[wins - more - size];
        }
        for wins in size..=half {
            chances[wins] += chances[wins - size];
        }
        chances[..=half].iter_mut().for_each(|chance| *chance *= scale);
        // The upper half would be a difference of far larger numbers, so it is mirrored.
        for wins in half + 1..chances.len().min(pairs + 1) {
            chances[wins] = chances[pairs - wins];
        }
    }
    for wins in 1..chances.len() {
        chances[wins] += chances[wins - 1];
    }
    Ok(chances)
}
