//! For a few rows, comparing every two, or a plain sort, takes less time than setting up buckets.

use crate::rank::key::{key_of, score_of, Key};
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

    /// The keys of a class in rising order, and after them one that is above every key.
    pub fn sorted_keys(&self, class: usize) -> [Key; MAX_FEW_ROWS + 1] {
        let mut keys = [Key::MAX; MAX_FEW_ROWS + 1];
        keys.iter_mut().zip(self.of_class(class)).for_each(|(key, &score)| *key = key_of(score));
        keys[..self.sizes[class]].sort_unstable();
        keys
    }
}
