//! For a few rows, comparing every control with every case takes less time than setting up buckets.

use crate::rank::key::score_of;
use crate::study::sample::{Sample, BATCH, CASE, CONTROL};

pub(crate) const MAX_FEW_ROWS: usize = BATCH;
/// Scores compared at once.
const LANES: usize = 8;

/// Twice the pairs that cases win, and the numbers of `[controls, cases]`.
#[inline(always)]
pub(crate) fn doubled_wins_of_few(sample: &Sample) -> (u64, [usize; 2]) {
    // The padding is NaN, which is neither above nor below any score.
    let (mut controls, mut cases) = ([f64::NAN; MAX_FEW_ROWS + LANES], [0.0; MAX_FEW_ROWS + 1]);
    let mut sizes = [0, 0];
    sample.read(
        0..sample.rows(),
        #[inline(always)]
        |keys, classes| {
            for (&key, &class) in keys.iter().zip(classes) {
                // Writing to both sides and advancing one avoids an unpredictable branch.
                (controls[sizes[0]], cases[sizes[1]]) = (score_of(key), score_of(key));
                sizes[0] += usize::from(class == CONTROL);
                sizes[1] += usize::from(class == CASE);
            }
        },
    );
    controls[sizes[0]] = f64::NAN;
    // The pairs won, less those lost.
    let mut leads = [0_i64; LANES];
    for controls in controls[..sizes[0].next_multiple_of(LANES)].chunks_exact(LANES) {
        for &case in &cases[..sizes[1]] {
            for (lead, &control) in leads.iter_mut().zip(controls) {
                *lead += i64::from(case > control) - i64::from(case < control);
            }
        }
    }
    (((sizes[0] * sizes[1]) as i64 + leads.iter().sum::<i64>()) as u64, sizes)
}
