//! Placement values: for each row, the mass of the other class that it is rightly ordered
//! against, with ties as half (DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837-845).

use crate::auc::Area;
use crate::curve::Curve;
use crate::error::Result;
use crate::executor::Executor;
use crate::key::Key;
use crate::memory;
use crate::partition::Partition;
use crate::rank_table::RankTable;
use crate::ranking::Ranking;
use crate::sample::{Class, Sample, CASE, CONTROL};
use crate::tally::Tally;

#[derive(Default)]
pub struct Placements {
    /// Zero for a skipped row.
    pub values: Vec<f64>,
    pub area: Area,
}

impl Placements {
    pub fn counted(sample: &Sample, executor: Executor) -> Result<Self> {
        let executor = executor.for_rows(sample.rows());
        let mut partition = Partition::new(sample, executor)?;
        let (buckets, totals) = partition.buckets();
        let wins =
            executor.map(buckets.into_iter(), |tables: &mut [RankTable; 2], mut bucket| {
                let [for_controls, for_cases] = tables;
                let controls = for_controls.load(&bucket.blocks[..1])?;
                let cases = for_cases.load(&bucket.blocks[1..])?;
                let (cases_not_below, controls_below) =
                    (totals[1] - bucket.below[1], bucket.below[0]);
                for block in &mut bucket.blocks[0] {
                    for key in block.iter_mut() {
                        *key = (2 * cases_not_below - cases.doubled_midrank(*key)) as Key;
                    }
                }
                let mut wins = 0;
                for block in &mut bucket.blocks[1] {
                    for key in block.iter_mut() {
                        *key = (2 * controls_below + controls.doubled_midrank(*key)) as Key;
                        wins += *key as u64;
                    }
                }
                Ok(wins)
            })?;
        let mut values = memory::zeroed(sample.rows())?;
        partition.restore_order(&mut values, |doubled| doubled as f64 / 2.0, executor)?;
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
            (tally.below[index as usize][class] + tally.below[index as usize + 1][class]) / 2.0
        };
        let values =
            memory::collect(index.iter().zip(classes).map(|(&index, &class)| match class {
                CONTROL => totals[1] - middle(index, 1),
                CASE => middle(index, 0),
                _ => 0.0,
            }))?;
        Ok(Self { values, area: Area { value: tally.area(), totals } })
    }
}
