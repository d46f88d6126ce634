//! Placement values: for each row, how many rows of the other class it is rightly ordered
//! against, with ties as half (DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837-845).

use crate::error::Result;
use crate::rank::key::Key;
use crate::rank::partition::{Bucket, Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::rank::wins::Wins;
use crate::runtime::executor::Executor;
use crate::runtime::vector::{vectorised, Instructions};
use crate::study::sample::Sample;

pub struct Placements {
    /// Twice each row's placement, which is a whole number. Zero for a skipped row.
    pub doubled: Vec<u32>,
    pub wins: Wins,
}

impl Placements {
    pub fn new(sample: &Sample, executor: Executor) -> Result<Self> {
        let executor = executor.for_rows(sample.rows());
        let mut partition = Partition::new(sample, true, executor)?;
        let (buckets, sizes) = partition.buckets()?;
        let vectors = executor.vectors();
        let wins = executor.map(buckets.into_iter(), |tables, bucket| {
            vectorised(
                vectors,
                #[inline(always)]
                |instructions| place_bucket(tables, bucket, sizes[1], instructions),
            )
        })?;
        let wins = Wins { doubled: wins.iter().sum(), sizes };
        Ok(Self { doubled: partition.restore_order(executor)?, wins })
    }
}

/// Replaces each key by twice its placement, and returns the sum of that over the cases.
#[inline(always)]
fn place_bucket(
    [for_controls, for_cases]: &mut [RankTable; 2],
    mut bucket: Bucket,
    all_cases: usize,
    instructions: Instructions,
) -> Result<u64> {
    let controls = for_controls.load(&bucket.blocks[..1], instructions)?;
    let cases = for_cases.load(&bucket.blocks[1..], instructions)?;
    let (cases_not_below, controls_below) =
        ((all_cases - bucket.below[1]) as Key, bucket.below[0] as Key);
    let (mut wins, mut scratch) = (0, [0; BLOCK]);
    for block in &mut bucket.blocks[0] {
        let ranks = cases.doubled_midranks(block, &mut scratch);
        block
            .iter_mut()
            .zip(ranks)
            .for_each(|(key, &rank)| *key = 2 * cases_not_below - Key::from(rank));
    }
    for block in &mut bucket.blocks[1] {
        let ranks = controls.doubled_midranks(block, &mut scratch);
        block
            .iter_mut()
            .zip(ranks)
            .for_each(|(key, &rank)| *key = 2 * controls_below + Key::from(rank));
        wins += block.iter().sum::<Key>() as u64;
    }
    Ok(wins)
}
