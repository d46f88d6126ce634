//! The area under the curve alone: the share of case-control pairs in which the case scores
//! higher, with ties as half (Bamber 1975, J. Math. Psychol. 12:387-415).

use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::Result;
use crate::rank::partition::{Bucket, Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::runtime::executor::Executor;
use crate::runtime::vector::{prefetch, vectorised, Instructions};
use crate::study::sample::Sample;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Area {
    /// NaN when a class is empty.
    pub value: f64,
    /// The mass of `[controls, cases]`: their numbers, without weights.
    pub totals: [f64; 2],
}

impl Area {
    pub(crate) fn from_doubled_wins(wins: u64, [controls, cases]: [usize; 2]) -> Self {
        let doubled_pairs = 2 * controls as u64 * cases as u64;
        Self { value: wins as f64 / doubled_pairs as f64, totals: [controls as f64, cases as f64] }
    }
}

pub fn auc(sample: &Sample, masses: Option<&[f64]>, executor: Executor) -> Result<Area> {
    if masses.is_some() {
        let tally = Tally::new(sample, masses, executor)?;
        return Ok(Area { value: tally.area(), totals: tally.totals() });
    }
    let executor = executor.for_rows(sample.rows());
    let mut partition = Partition::new(sample, false, executor)?;
    let (buckets, totals) = partition.buckets();
    let vectors = executor.vectors();
    let wins = executor.map(buckets.iter(), |table, bucket| {
        vectorised(
            vectors,
            #[inline(always)]
            |instructions| doubled_wins(table, bucket, instructions),
        )
    })?;
    Ok(Area::from_doubled_wins(wins.iter().sum(), totals))
}

#[inline(always)]
fn doubled_wins(table: &mut RankTable, bucket: &Bucket, instructions: Instructions) -> Result<u64> {
    let [controls, cases] = bucket.sizes.map(|size| size as u64);
    let against_lower_buckets = 2 * cases * bucket.below[0] as u64;
    if controls == 0 || cases == 0 {
        return Ok(against_lower_buckets);
    }
    // Loading a key costs more than ranking one.
    let smaller = usize::from(cases < controls);
    let ranks = table.load(&bucket.blocks[smaller..=smaller], instructions)?;
    let (mut sum, mut scratch) = (0, [0; BLOCK]);
    let blocks = &bucket.blocks[1 - smaller];
    for (index, block) in blocks.iter().enumerate() {
        blocks.get(index + 1).inspect(|next| prefetch(next));
        sum += ranks
            .doubled_midranks(block, &mut scratch)
            .iter()
            .map(|&rank| u64::from(rank))
            .sum::<u64>();
    }
    Ok(against_lower_buckets + if smaller == 0 { sum } else { 2 * controls * cases - sum })
}
