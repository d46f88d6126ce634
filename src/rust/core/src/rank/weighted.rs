//! The area and its influences when rows have masses, without a tally.
//!
//! Masses are added up in the order of their rows within a bucket, and then bucket by bucket, so
//! no digit depends on the number of threads.

use crate::error::{Error, Result};
use crate::rank::key::Key;
use crate::rank::midranks::replace_by_steps;
use crate::rank::partition::{Bucket, Partition};
use crate::rank::rank_table::RankTable;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::scale::normaliser;
use crate::runtime::vector::{prefetch, vectorised, Instructions};
use crate::study::sample::Sample;

/// The pairs of a control and a case among some rows. Arrays hold `[controls, cases]`.
#[derive(Debug, Clone, Copy, Default)]
pub struct WeighedPairs {
    pub totals: [f64; 2],
    /// The mass of the pairs that each class wins, with ties as half. A case's mass counts times
    /// the [`normaliser`] of all the cases.
    won: [f64; 2],
}

impl WeighedPairs {
    pub fn new(sample: &Sample, masses: &[f64], executor: Executor) -> Result<Self> {
        let executor = executor.for_rows(sample.rows());
        let mut partition = Partition::with_masses(sample, Some(masses), false, executor)?;
        Self::of_all(&weigh_buckets(&mut partition, false, executor)?)
    }

    /// The share of the pairs that cases win. NaN when a class is empty.
    pub fn share(self) -> f64 {
        // Dividing by this sum, and not by the totals, gives exactly 1 if no control wins.
        self.won[1] / (self.won[0] + self.won[1])
    }

    /// From the buckets in ascending order.
    fn of_all(buckets: &[(usize, Self)]) -> Result<Self> {
        let totals =
            [0, 1].map(|class| buckets.iter().map(|own| own.1.totals[class]).sum::<f64>() + 0.0);
        if !(2.0 * (totals[0] + totals[1])).is_finite() {
            return Err(Error::Invalid("weights"));
        }
        let (factor, mut below, mut won) = (normaliser(totals[1]), [0.0; 2], [0.0; 2]);
        for (_, own) in buckets {
            let rescale = factor / normaliser(own.totals[1]);
            won[0] += own.won[0] * rescale + own.totals[0] * (below[1] * factor);
            won[1] += own.won[1] * rescale + below[0] * (own.totals[1] * factor);
            below = [below[0] + own.totals[0], below[1] + own.totals[1]];
        }
        Ok(Self { totals, won })
    }
}

/// The area, and for each row the share of the other class that it is rightly ordered against,
/// less the area. That is zero for a skipped row, and for every row if a class is empty.
pub fn weighed_influences(
    sample: &Sample,
    masses: &[f64],
    executor: Executor,
) -> Result<(f64, Vec<f64>)> {
    let executor = executor.for_rows(sample.rows());
    let mut partition = Partition::with_masses(sample, Some(masses), true, executor)?;
    let buckets = weigh_buckets(&mut partition, true, executor)?;
    let all = WeighedPairs::of_all(&buckets)?;
    let area = all.share();
    if area.is_nan() {
        return Ok((area, memory::zeroed(sample.rows())?));
    }
    // For each of the partition's lists, the mass of the other class in lower buckets.
    let mut lower: Vec<f64> = memory::zeroed(buckets.last().map_or(0, |last| 2 * last.0 + 2))?;
    let mut below = [0.0; 2];
    for (index, own) in buckets {
        [lower[2 * index + 1], lower[2 * index]] = below;
        below = [below[0] + own.totals[0], below[1] + own.totals[1]];
    }
    // A control is right against the cases above it, and a case against the controls below it.
    let lines = [(1.0 - area, -all.totals[1]), (-area, all.totals[0])];
    let influences = partition.restore_with(executor, |list, within_bucket| {
        let Some(list) = list else { return 0.0 };
        let (start, total) = lines[list % 2];
        start + (lower[list] + f64::from_bits(within_bucket as u64)) / total
    })?;
    Ok((area, influences))
}

/// The index and the pairs of each bucket. With `places`, each key is replaced by the bits of the
/// other class's mass below it in its bucket.
fn weigh_buckets(
    partition: &mut Partition,
    places: bool,
    executor: Executor,
) -> Result<Vec<(usize, WeighedPairs)>> {
    let (buckets, vectors) = (partition.buckets()?.0, executor.vectors());
    executor.map(buckets.into_iter(), |scratch, bucket| {
        vectorised(
            vectors,
            #[inline(always)]
            |instructions| Ok((bucket.index, weigh_bucket(scratch, bucket, places, instructions)?)),
        )
    })
}

#[inline(always)]
fn weigh_bucket(
    (table, by_step): &mut (RankTable, Vec<[f64; 2]>),
    mut bucket: Bucket,
    places: bool,
    instructions: Instructions,
) -> Result<WeighedPairs> {
    memory::refill(by_step, bucket.steps(), [0.0; 2])?;
    let (by_step, smaller, mut rough_totals) = (by_step.as_mut_slice(), bucket.smaller(), [0.0; 2]);
    replace_by_steps(
        table,
        &mut bucket.blocks,
        smaller,
        instructions,
        #[inline(always)]
        |class, block, steps| {
            bucket.masses[class].get(block + 1).inspect(|next| prefetch(next));
            let mut total = rough_totals[class];
            for (&step, &mass) in steps.iter().zip(bucket.masses[class][block]) {
                by_step[step as usize][class] += mass;
                total += mass;
            }
            rough_totals[class] = total;
        },
    )?;
    let (factor, mut below, mut won) = (normaliser(rough_totals[1]), [0.0; 2], [0.0; 2]);
    for step in by_step.iter_mut() {
        let [controls, cases] = *step;
        *step = [below[1] + cases / 2.0, below[0] + controls / 2.0];
        won = [won[0] + controls * (step[0] * factor), won[1] + step[1] * (cases * factor)];
        below = [below[0] + controls, below[1] + cases];
    }
    if places {
        for (class, blocks) in bucket.blocks.iter_mut().enumerate() {
            for block in blocks {
                block
                    .iter_mut()
                    .for_each(|step| *step = by_step[*step as usize][class].to_bits() as Key);
            }
        }
    }
    // Rounding may have put the two totals of the cases on either side of a power of two.
    Ok(WeighedPairs { totals: below, won: won.map(|won| won * (normaliser(below[1]) / factor)) })
}
