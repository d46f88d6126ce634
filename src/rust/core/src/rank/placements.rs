//! Placement values: for each row, how many rows of the other class it is rightly ordered
//! against, with ties as half (DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837-845).

use crate::error::Result;
use crate::rank::key::Key;
use crate::rank::midranks::replace_by_steps;
use crate::rank::partition::{Bucket, Partition};
use crate::rank::rank_table::RankTable;
use crate::rank::wins::Wins;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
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
        let wins = executor.map(buckets.into_iter(), |scratch, bucket| {
            vectorised(
                vectors,
                #[inline(always)]
                |instructions| place_bucket(scratch, bucket, sizes[1], instructions),
            )
        })?;
        let wins = Wins { doubled: wins.iter().sum(), sizes };
        Ok(Self { doubled: partition.restore_order(executor)?, wins })
    }
}

/// Replaces each key by twice its placement, and returns the sum of that over the cases.
#[inline(always)]
fn place_bucket(
    (table, by_step): &mut (RankTable, Vec<[u32; 2]>),
    mut bucket: Bucket,
    all_cases: usize,
    instructions: Instructions,
) -> Result<u64> {
    memory::refill(by_step, bucket.steps(), [0; 2])?;
    let (by_step, smaller) = (by_step.as_mut_slice(), bucket.smaller());
    replace_by_steps(
        table,
        &mut bucket.blocks,
        smaller,
        instructions,
        #[inline(always)]
        |class, _, steps| steps.iter().for_each(|&step| by_step[step as usize][class] += 1),
    )?;
    let (mut controls_below, mut cases_not_below) =
        (bucket.below[0] as u32, (all_cases - bucket.below[1]) as u32);
    let mut wins = 0;
    for step in by_step.iter_mut() {
        let [controls, cases] = *step;
        *step = [2 * cases_not_below - cases, 2 * controls_below + controls];
        wins += u64::from(cases) * u64::from(step[1]);
        (controls_below, cases_not_below) = (controls_below + controls, cases_not_below - cases);
    }
    for (class, blocks) in bucket.blocks.iter_mut().enumerate() {
        for block in blocks {
            block.iter_mut().for_each(|step| *step = Key::from(by_step[*step as usize][class]));
        }
    }
    Ok(wins)
}
