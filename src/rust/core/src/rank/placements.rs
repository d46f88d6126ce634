//! Placement values: for each row, the mass of the other class that it is rightly ordered
//! against, with ties as half (DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837-845).

use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::Result;
use crate::rank::auc::Area;
use crate::rank::key::Key;
use crate::rank::partition::{Bucket, Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::rank::ranking::Ranking;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::vector::{vectorised, Instructions};
use crate::study::sample::{Class, Sample, CASE, CONTROL};

#[derive(Default)]
pub struct Placements {
    values: Values,
    pub area: Area,
}

/// Zero for a skipped row. Twice a count of pairs is a whole number, in half the memory.
enum Values {
    Doubled(Vec<u32>),
    Weighted(Vec<f64>),
}

impl Default for Values {
    fn default() -> Self {
        Self::Doubled(Vec::new())
    }
}

impl Placements {
    #[inline(always)]
    pub fn of_row(&self, row: usize) -> f64 {
        let mut value = [0.0];
        self.read(row, &mut value);
        value[0]
    }

    /// Fills `targets` with the placements of the rows from `start`.
    #[inline(always)]
    pub(crate) fn read(&self, start: usize, targets: &mut [f64]) {
        match &self.values {
            Values::Doubled(all) => {
                let values = &all[start..][..targets.len()];
                targets.iter_mut().zip(values).for_each(|(to, &from)| *to = f64::from(from) / 2.0);
            }
            Values::Weighted(all) => targets.copy_from_slice(&all[start..][..targets.len()]),
        }
    }

    pub fn counted(sample: &Sample, executor: Executor) -> Result<Self> {
        let executor = executor.for_rows(sample.rows());
        let mut partition = Partition::new(sample, true, executor)?;
        let (buckets, totals) = partition.buckets();
        let vectors = executor.vectors();
        let wins = executor.map(buckets.into_iter(), |tables, bucket| {
            vectorised(
                vectors,
                #[inline(always)]
                |instructions| place_bucket(tables, bucket, totals[1], instructions),
            )
        })?;
        let values = Values::Doubled(partition.restore_order(executor)?);
        Ok(Self { values, area: Area::from_doubled_wins(wins.iter().sum(), totals) })
    }

    pub(crate) fn weighted(
        sample: &Sample,
        classes: &[Class],
        masses: &[f64],
        executor: Executor,
    ) -> Result<Self> {
        let Ranking { scores, index } = Ranking::new(sample, classes, executor)?;
        let tally = Tally::weighted(scores, &index, classes, masses)?;
        let totals = tally.totals();
        let middle = |index: u32, class: usize| {
            (tally.below(index as usize)[class] + tally.below(index as usize + 1)[class]) / 2.0
        };
        let values =
            memory::collect(index.iter().zip(classes).map(|(&index, &class)| match class {
                CONTROL => totals[1] - middle(index, 1),
                CASE => middle(index, 0),
                _ => 0.0,
            }))?;
        Ok(Self { values: Values::Weighted(values), area: Area { value: tally.area(), totals } })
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
