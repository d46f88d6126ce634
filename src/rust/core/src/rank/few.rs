//! For a few rows, comparing every two takes less time than setting up buckets.

use crate::rank::key::score_of;
use crate::study::sample::{Sample, BATCH, CASE, CONTROL};

pub(crate) const MAX_FEW_ROWS: usize = BATCH;
/// Scores compared at once.
const LANES: usize = 16;

pub(crate) struct Few {
    /// The scores of `[controls, cases]`, then NaN, which is neither above nor below any score.
    scores: [[f64; MAX_FEW_ROWS + 1]; 2],
    pub sizes: [usize; 2],
}

impl Few {
    #[inline(always)]
    pub fn new(sample: &Sample) -> Self {
        let mut few = Self { scores: [[f64::NAN; MAX_FEW_ROWS + 1]; 2], sizes: [0, 0] };
        let Self { scores: [controls, cases], sizes } = &mut few;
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
        (controls[sizes[0]], cases[sizes[1]]) = (f64::NAN, f64::NAN);
        few
    }

    #[inline(always)]
    fn of_class(&self, class: usize) -> &[f64] {
        &self.scores[class][..self.sizes[class]]
    }

    /// The scores of a class, padded to whole groups.
    #[inline(always)]
    fn lanes(&self, class: usize) -> std::slice::ChunksExact<'_, f64> {
        self.scores[class][..self.sizes[class].next_multiple_of(LANES)].chunks_exact(LANES)
    }

    /// Twice the pairs that cases win, with ties as half.
    #[inline(always)]
    pub fn doubled_wins(&self) -> u64 {
        let mut wins = [0_u64; LANES];
        for controls in self.lanes(0) {
            for &case in self.of_class(1) {
                for (wins, &control) in wins.iter_mut().zip(controls) {
                    *wins += u64::from(case > control) + u64::from(case >= control);
                }
            }
        }
        wins.iter().sum()
    }

    /// Calls `visit` with each score of a class and the number of rows below it.
    #[inline(always)]
    pub fn rank_class(&self, class: usize, mut visit: impl FnMut(f64, usize)) {
        for scores in self.lanes(class) {
            let mut ranks = [0_u64; LANES];
            for other_class in 0..2 {
                for &other in self.of_class(other_class) {
                    ranks
                        .iter_mut()
                        .zip(scores)
                        .for_each(|(rank, &own)| *rank += u64::from(other < own));
                }
            }
            let present = scores.iter().zip(ranks).filter(|(score, _)| !score.is_nan());
            present.for_each(|(&score, rank)| visit(score, rank as usize));
        }
    }
}
