//! The distinct scores in ascending order, with how much of each class they have.

// Only a closure is sure to be inlined where `vectorised` grants its instructions.
#![allow(clippy::redundant_closure)]

use crate::error::Result;
use crate::rank::few::{Few, MAX_FEW_ROWS};
use crate::rank::key::{score_of, Key};
use crate::rank::partition::{Bucket, Partition, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::runtime::executor::{pieces, Executor};
use crate::runtime::memory;
use crate::runtime::vector::{vectorised, Instructions};
use crate::study::sample::Sample;
use bytemuck::Zeroable;

/// The scores, and `[controls, cases]`: first zeros, then an entry for each score.
type Distinct<T> = (Vec<f64>, Vec<[T; 2]>);
/// Where a bucket writes its part of those.
type Room<'a, T> = (&'a mut [f64], &'a mut [[T; 2]]);

/// Tied keys share a rank. The two halves of the integer count its controls and cases.
type Counted = (Key, u64);
const ONE_OF_CLASS: [u64; 2] = [1, 1 << 32];

/// The entries count the rows up to and including each score.
pub(crate) fn count_scores(sample: &Sample, executor: Executor) -> Result<Distinct<u32>> {
    if sample.rows() <= MAX_FEW_ROWS {
        return count_few(sample);
    }
    by_bucket(
        sample,
        None,
        executor,
        #[inline(always)]
        |scratch, bucket, room, instructions| count_bucket(scratch, bucket, room, instructions),
    )
}

/// The entries are the masses at each score. Every row that has a class must have a mass.
pub(crate) fn weigh_scores(
    sample: &Sample,
    masses: &[f64],
    executor: Executor,
) -> Result<Distinct<f64>> {
    by_bucket(
        sample,
        Some(masses),
        executor,
        #[inline(always)]
        |table, bucket, room, instructions| weigh_bucket(table, bucket, room, instructions),
    )
}

/// `fill` writes the start of a bucket's room, and returns the number of its distinct scores.
fn by_bucket<T: Zeroable + Copy + Send, Scratch: Default>(
    sample: &Sample,
    masses: Option<&[f64]>,
    executor: Executor,
    fill: impl Fn(&mut Scratch, &Bucket, Room<T>, Instructions) -> Result<usize> + Sync,
) -> Result<Distinct<T>> {
    let (executor, vectors) = (executor.for_rows(sample.rows()), executor.vectors());
    let mut partition = Partition::with_masses(sample, masses, false, executor)?;
    let (buckets, totals) = partition.buckets()?;
    let mut scores = memory::zeroed(totals[0] + totals[1])?;
    let mut entries = memory::zeroed(scores.len() + 1)?;
    // Each bucket gets room for all its rows, since ties are only found on the way.
    let sizes = || buckets.iter().map(|bucket| bucket.sizes[0] + bucket.sizes[1]);
    let rooms = pieces(&mut scores, sizes())?.into_iter().zip(pieces(&mut entries[1..], sizes())?);
    let distinct = executor.map(buckets.iter().zip(rooms), |scratch, (bucket, room)| {
        vectorised(
            vectors,
            #[inline(always)]
            |instructions| fill(scratch, bucket, room, instructions),
        )
    })?;
    let (mut from, mut to) = (0, 0);
    for (size, distinct) in sizes().zip(distinct) {
        if from != to {
            scores.copy_within(from..from + distinct, to);
            entries.copy_within(from + 1..=from + distinct, to + 1);
        }
        (from, to) = (from + size, to + distinct);
    }
    scores.truncate(to);
    entries.truncate(to + 1);
    Ok((scores, entries))
}

fn count_few(sample: &Sample) -> Result<Distinct<u32>> {
    let few = Few::new(sample);
    let (keys, rows) = ([few.sorted_keys(0), few.sorted_keys(1)], few.sizes[0] + few.sizes[1]);
    let (mut scores, mut entries) = (memory::zeroed(rows)?, memory::zeroed(rows + 1)?);
    let (mut taken, mut distinct, mut last) = ([0_u32; 2], 0, Key::MAX);
    for _ in 0..rows {
        let (control, case) = (keys[0][taken[0] as usize], keys[1][taken[1] as usize]);
        taken = [taken[0] + u32::from(control <= case), taken[1] + u32::from(control > case)];
        distinct += usize::from(control.min(case) != last);
        last = control.min(case);
        (scores[distinct - 1], entries[distinct]) = (score_of(last), taken);
    }
    scores.truncate(distinct);
    entries.truncate(distinct + 1);
    Ok((scores, entries))
}

#[inline(always)]
fn count_bucket(
    (table, by_rank): &mut (RankTable, Vec<Counted>),
    bucket: &Bucket,
    room: Room<u32>,
    instructions: Instructions,
) -> Result<usize> {
    let ranks = table.load(&bucket.blocks, instructions)?;
    memory::refill(by_rank, room.0.len(), (0, 0))?;
    let (by_rank, mut scratch) = (by_rank.as_mut_slice(), [0; BLOCK]);
    for (blocks, one) in bucket.blocks.iter().zip(ONE_OF_CLASS) {
        for block in blocks {
            for (&rank, &key) in ranks.below(block, &mut scratch).iter().zip(block.iter()) {
                let entry = &mut by_rank[rank as usize];
                *entry = (key, entry.1 + one);
            }
        }
    }
    Ok(write_counts(by_rank, bucket.below, room))
}

#[inline(always)]
fn write_counts(by_rank: &[Counted], lower: [usize; 2], (scores, entries): Room<u32>) -> usize {
    let mut running = lower[0] as u64 + ((lower[1] as u64) << 32);
    let mut distinct = 0;
    for &(key, counts) in by_rank {
        running += counts;
        scores[distinct] = score_of(key);
        entries[distinct] = [running as u32, (running >> 32) as u32];
        distinct += usize::from(counts != 0);
    }
    distinct
}

#[inline(always)]
fn weigh_bucket(
    table: &mut RankTable,
    bucket: &Bucket,
    (scores, entries): Room<f64>,
    instructions: Instructions,
) -> Result<usize> {
    let (ranks, mut scratch) = (table.load(&bucket.blocks, instructions)?, [0; BLOCK]);
    // Tied keys share a rank, which leaves gaps to close.
    scores.fill(f64::NAN);
    for (class, blocks) in bucket.blocks.iter().enumerate() {
        for (block, masses) in blocks.iter().zip(&bucket.masses[class]) {
            let rows = ranks.below(block, &mut scratch).iter().zip(block.iter().zip(*masses));
            for (&rank, (&key, &mass)) in rows {
                scores[rank as usize] = score_of(key);
                entries[rank as usize][class] += mass;
            }
        }
    }
    let mut distinct = 0;
    for rank in 0..scores.len() {
        let is_taken = !scores[rank].is_nan();
        (scores[distinct], entries[distinct]) = (scores[rank], entries[rank]);
        distinct += usize::from(is_taken);
    }
    Ok(distinct)
}
