//! The map from each observation to its row of the tally.

use crate::error::Result;
use crate::rank::key::Key;
use crate::rank::partition::{Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use crate::study::sample::{Class, Sample, SKIP};

#[derive(Default)]
pub(crate) struct Ranking {
    /// The distinct scores, ascending.
    pub scores: Vec<f64>,
    /// Each row's index into `scores`. Meaningless for a skipped row.
    pub index: Vec<u32>,
}

impl Ranking {
    pub fn new(sample: &Sample, classes: &[Class], executor: Executor) -> Result<Self> {
        let executor = executor.for_rows(sample.rows());
        let mut partition = Partition::new(&sample.with_classes(classes), true, executor)?;
        let (buckets, totals) = partition.buckets()?;
        let vectors = executor.vectors();
        executor.for_each(buckets.into_iter(), |table: &mut RankTable, mut bucket| {
            vectorised(
                vectors,
                #[inline(always)]
                |instructions| {
                    let ranks = table.load(&bucket.blocks, instructions)?;
                    let (offset, mut scratch) =
                        ((bucket.below[0] + bucket.below[1]) as Key, [0; BLOCK]);
                    for block in bucket.blocks.iter_mut().flatten() {
                        let below = ranks.below(block, &mut scratch);
                        block
                            .iter_mut()
                            .zip(below)
                            .for_each(|(key, &below)| *key = offset + Key::from(below));
                    }
                    Ok(())
                },
            )
        })?;
        let mut index = partition.restore_order(executor)?;

        // Tied rows share their lowest rank, which leaves gaps to close.
        let used = || (0..classes.len()).filter(|&row| classes[row] < SKIP);
        let mut scores = Vec::new();
        memory::refill(&mut scores, totals[0] + totals[1], f64::NAN)?;
        used().for_each(|row| scores[index[row] as usize] = sample.score(row));
        let mut distinct = 0;
        let closed = memory::collect(scores.iter().map(|score| {
            distinct += u32::from(!score.is_nan());
            distinct - 1
        }))?;
        if (distinct as usize) < scores.len() {
            used().for_each(|row| index[row] = closed[index[row] as usize]);
            scores.retain(|score| !score.is_nan());
        }
        Ok(Self { scores, index })
    }
}
