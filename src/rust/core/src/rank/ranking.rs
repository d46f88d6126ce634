//! The map from each observation to its row of the tally.

use crate::error::Result;
use crate::rank::key::Key;
use crate::rank::partition::{Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use crate::study::sample::{Class, Sample, CASE, SKIP};

#[derive(Default)]
pub(crate) struct Ranking {
    /// The distinct scores, ascending.
    pub scores: Vec<f64>,
    /// Each row's index into `scores`. Meaningless for a skipped row.
    pub index: Vec<u32>,
}

/// The scores and cells of this many cases stay in the second-level cache.
const MOST_CASES: usize = 1 << 15;
/// With so many cells for each case, few cells hold more than two.
const CELLS_A_CASE: usize = 4;

impl Ranking {
    /// A coarser ranking, if cases are few enough for that to be faster. The controls between two
    /// neighbouring cases share one place, whose score means nothing and which may be empty.
    pub fn among_cases(sample: &Sample, classes: &[Class]) -> Result<Option<Self>> {
        let count = classes.iter().filter(|&&class| class == CASE).count();
        if count > MOST_CASES.min(classes.len() / 8) {
            return Ok(None);
        }
        let mut cases = memory::with_capacity(count + 2)?;
        let rows = 0..classes.len();
        cases.extend(rows.clone().filter(|&row| classes[row] == CASE).map(|row| sample.score(row)));
        cases.sort_unstable_by(f64::total_cmp);
        cases.dedup();
        let (distinct, cells) = (cases.len(), CELLS_A_CASE * cases.len());
        // Cells of equal width span the middle of the cases, and the rest fall in the outer two.
        let [low, high] = [distinct / 64, distinct - distinct / 64]
            .map(|at| cases.get(at.saturating_sub(1)).copied().unwrap_or(0.0));
        let scale = cells as f64 / (high - low);
        let cell_of = |score: f64| (((score - low) * scale) as u32 as usize).min(cells);
        let mut starts: Vec<u32> = memory::zeroed(cells + 2)?;
        cases.iter().for_each(|&score| starts[cell_of(score) + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        // These are neither below any score nor equal to it.
        cases.extend([f64::NAN; 2]);
        let index = memory::collect(rows.map(|row| {
            let score = sample.score(row);
            let [start, end] = [0, 1].map(|step| starts[cell_of(score) + step] as usize);
            let below = start
                + if end - start <= 2 {
                    usize::from(cases[start] < score) + usize::from(cases[start + 1] < score)
                } else {
                    cases[start..end].partition_point(|&case| case < score)
                };
            2 * below as u32 + u32::from(cases[below] == score)
        }))?;
        let scores = memory::collect((0..2 * distinct + 1).map(|place| cases[place / 2]))?;
        Ok(Some(Self { scores, index }))
    }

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
