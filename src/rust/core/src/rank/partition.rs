//! Scatters keys into ordered buckets in one pass, so that each can be ranked in cache.
//!
//! Every thread takes a strip of rows and fills small blocks, one open block for each bucket and
//! class. No pass is needed to count the buckets first.

use crate::error::{same_length, Result};
use crate::rank::key::Key;
use crate::rank::splitter::Splitter;
use crate::runtime::executor::{ranges, Executor};
use crate::runtime::memory;
use crate::runtime::vector::{prefetch_at, vectorised};
use crate::study::sample::{Sample, BATCH, SKIP};
use bytemuck::Zeroable;
use std::ops::Range;

pub(crate) const BLOCK: usize = 256;
/// The processor cannot follow hundreds of blocks at once, so each is fetched this far ahead.
const SLOTS_AHEAD: usize = 8;
/// Bounds the wait after Ctrl-C.
const MAX_STRIP_ROWS: usize = 1 << 25;

#[derive(Default)]
struct Strip {
    /// The blocks, then one slot that takes the skipped rows.
    slots: Vec<Key>,
    /// The mass of the row in each slot. Empty if the rows have none.
    masses: Vec<f64>,
    /// The list that owns each block. A list is `2 * bucket + class`.
    owners: Vec<u16>,
    /// One past the last slot that each list wrote.
    ends: Vec<u32>,
    /// Empty unless the partition is traced.
    slot_of_row: Vec<u32>,
}

impl Strip {
    /// Finding the slots and writing to them are separate loops. In virtual machines a processor
    /// often must wait for a store's address before its next load, which makes one loop much slower.
    #[inline(always)]
    fn new(
        sample: &Sample,
        masses_by_row: Option<&[f64]>,
        splitter: &Splitter,
        rows: Range<usize>,
        traced: bool,
    ) -> Result<Self> {
        let mut ends: Vec<u32> = memory::zeroed(2 * splitter.buckets)?;
        let spare = rows.len() + ends.len() * BLOCK;
        let mut slots = memory::zeroed(spare + 1)?;
        let mut masses = memory::zeroed(if masses_by_row.is_some() { spare + 1 } else { 0 })?;
        let mut batches_of_masses = masses_by_row.map(|all| all[rows.clone()].chunks(BATCH));
        let mut owners = memory::with_capacity(spare / BLOCK)?;
        let mut slot_of_row = memory::with_capacity(if traced { rows.len() } else { 0 })?;
        let mut places = [0_u32; BATCH];
        sample.read(
            rows,
            #[inline(always)]
            |keys, classes| {
                let (places, ends, slots) =
                    (&mut places[..keys.len()], &mut ends[..], &mut slots[..]);
                splitter.buckets_of(keys, places);
                for (place, &class) in places.iter_mut().zip(classes) {
                    *place = if class < SKIP { 2 * *place + u32::from(class) } else { u32::MAX };
                }
                for place in places.iter_mut() {
                    let Some(end) = ends.get_mut(*place as usize) else {
                        *place = spare as u32;
                        continue;
                    };
                    let is_full = *end as usize % BLOCK == 0;
                    *place = if is_full { open_block(&mut owners, *place) } else { *end };
                    *end = *place + 1;
                }
                scatter(keys, places, slots);
                if let Some(batch) = batches_of_masses.as_mut().and_then(Iterator::next) {
                    scatter(batch, places, &mut masses);
                }
                if traced {
                    slot_of_row.extend_from_slice(places);
                }
            },
        );
        slots[spare] = 0;
        Ok(Self { slots, masses, owners, ends, slot_of_row })
    }
}

#[inline(always)]
fn scatter<T: Copy>(values: &[T], places: &[u32], slots: &mut [T]) {
    for (&slot, &value) in places.iter().zip(values) {
        prefetch_at(slots, slot as usize + SLOTS_AHEAD);
        slots[slot as usize] = value;
    }
}

#[cold]
fn open_block(owners: &mut Vec<u16>, list: u32) -> u32 {
    owners.push(list as u16);
    ((owners.len() - 1) * BLOCK) as u32
}

pub(crate) struct Partition {
    bucket_count: usize,
    strips: Vec<Strip>,
    strip_rows: usize,
}

/// The keys in one range of scores. Arrays hold `[controls, cases]`.
#[derive(Default)]
pub(crate) struct Bucket<'a> {
    /// Its position among all buckets, the empty ones included.
    pub index: usize,
    /// Each class's keys are in the order of their rows, however many threads there are.
    pub blocks: [Vec<&'a mut [Key]>; 2],
    /// The masses of each block, if the rows have them.
    pub masses: [Vec<&'a [f64]>; 2],
    pub sizes: [usize; 2],
    /// The rows in all lower buckets.
    pub below: [usize; 2],
}

impl Partition {
    /// A `traced` partition remembers where each row went, for [`Self::restore_order`].
    pub fn new(sample: &Sample, traced: bool, executor: Executor) -> Result<Self> {
        Self::with_masses(sample, None, traced, executor)
    }

    pub fn with_masses(
        sample: &Sample,
        masses: Option<&[f64]>,
        traced: bool,
        executor: Executor,
    ) -> Result<Self> {
        masses.map_or(Ok(()), |masses| same_length(masses.len(), sample.rows()))?;
        let (splitter, vectors) = (Splitter::new(sample)?, executor.vectors());
        let strip_rows = sample.rows().div_ceil(executor.threads()).clamp(1, MAX_STRIP_ROWS);
        let strips = executor.map(ranges(sample.rows(), strip_rows), |(): &mut (), rows| {
            vectorised(
                vectors,
                #[inline(always)]
                |_| Strip::new(sample, masses, &splitter, rows, traced),
            )
        })?;
        Ok(Self { bucket_count: splitter.buckets, strips, strip_rows })
    }

    /// The buckets in ascending order, and the numbers of controls and cases in all of them.
    pub fn buckets(&mut self) -> Result<(Vec<Bucket<'_>>, [usize; 2])> {
        let mut buckets = memory::collect(
            (0..self.bucket_count).map(|index| Bucket { index, ..Bucket::default() }),
        )?;
        for strip in &mut self.strips {
            let blocks = strip.slots.chunks_mut(BLOCK).zip(&strip.owners);
            for (index, (block, &list)) in blocks.enumerate() {
                let list = usize::from(list);
                let used = BLOCK.min(strip.ends[list] as usize - index * BLOCK);
                memory::push(&mut buckets[list / 2].blocks[list % 2], &mut block[..used])?;
                if let Some(masses) = strip.masses.get(index * BLOCK..index * BLOCK + used) {
                    memory::push(&mut buckets[list / 2].masses[list % 2], masses)?;
                }
                buckets[list / 2].sizes[list % 2] += used;
            }
        }
        let mut totals = [0, 0];
        for bucket in &mut buckets {
            bucket.below = totals;
            totals = [totals[0] + bucket.sizes[0], totals[1] + bucket.sizes[1]];
        }
        buckets.retain(|bucket| bucket.sizes != [0, 0]);
        Ok((buckets, totals))
    }

    /// What each row's slot holds now that the caller has overwritten the keys. Zero if skipped.
    pub fn restore_order(self, executor: Executor) -> Result<Vec<u32>> {
        self.restore_with(executor, |_, held| held as u32)
    }

    /// For each row, `value` of its list and of what its slot holds. A skipped row has no list.
    pub fn restore_with<T: Zeroable + Send>(
        self,
        executor: Executor,
        value: impl Fn(Option<usize>, Key) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut values =
            memory::zeroed(self.strips.iter().map(|strip| strip.slot_of_row.len()).sum())?;
        let tasks = self.strips.iter().zip(values.chunks_mut(self.strip_rows));
        executor.for_each(tasks, |(): &mut (), (strip, values)| {
            let (slots, owners) = (strip.slots.as_slice(), strip.owners.as_slice());
            for (target, &slot) in values.iter_mut().zip(&strip.slot_of_row) {
                prefetch_at(slots, slot as usize + SLOTS_AHEAD);
                let list = owners.get(slot as usize / BLOCK).map(|&list| usize::from(list));
                *target = value(list, slots[slot as usize]);
            }
            Ok(())
        })?;
        Ok(values)
    }
}
