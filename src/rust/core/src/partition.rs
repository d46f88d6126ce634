//! Scatters keys into ordered buckets in one pass, so that each can be ranked in cache.
//!
//! Every thread takes a strip of rows and fills small blocks, one open block for each bucket and
//! class. The layout depends on the rows alone. Walking them again therefore finds each row's
//! slot, and whatever was written there, without any stored index.

use crate::error::Result;
use crate::executor::{ranges, Executor};
use crate::key::Key;
use crate::memory;
use crate::sample::{Sample, BATCH, SKIP};
use crate::splitter::Splitter;
use std::ops::Range;

const BLOCK: usize = 256;
/// Bounds the wait after Ctrl-C.
const MAX_STRIP_ROWS: usize = 1 << 25;

#[derive(Default)]
struct Strip {
    rows: Range<usize>,
    slots: Vec<Key>,
    /// The list that owns each block. A list is `2 * bucket + class`.
    owners: Vec<u16>,
    /// One past the last slot that each list wrote.
    ends: Vec<u32>,
}

pub(crate) struct Partition<'a> {
    sample: Sample<'a>,
    splitter: Splitter,
    strips: Vec<Strip>,
    strip_rows: usize,
}

/// The keys in one range of scores. Arrays hold `[controls, cases]`.
#[derive(Default)]
pub(crate) struct Bucket<'a> {
    pub blocks: [Vec<&'a mut [Key]>; 2],
    pub sizes: [usize; 2],
    /// The rows in all lower buckets.
    pub below: [usize; 2],
}

/// Calls `visit` with the row, key and slot of every row in use. Returns the `owners` and `ends`.
#[inline(always)]
fn route(
    sample: &Sample,
    splitter: &Splitter,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, Key, usize),
) -> Result<(Vec<u16>, Vec<u32>)> {
    let mut ends = vec![0_u32; 2 * splitter.buckets];
    let mut owners = memory::with_capacity(rows.len() / BLOCK + ends.len())?;
    let mut buckets = [0_u16; BATCH];
    sample.read(rows, |first_row, keys, classes| {
        for (bucket, &key) in buckets.iter_mut().zip(keys) {
            *bucket = splitter.bucket(key) as u16;
        }
        let ends = ends.as_mut_slice();
        for (row, ((&key, &class), &bucket)) in
            (first_row..).zip(keys.iter().zip(classes).zip(&buckets))
        {
            if class >= SKIP {
                continue;
            }
            let list = 2 * usize::from(bucket) + usize::from(class);
            let mut slot = ends[list] as usize;
            if slot % BLOCK == 0 {
                slot = open_block(&mut owners, list);
            }
            ends[list] = slot as u32 + 1;
            visit(row, key, slot);
        }
    });
    Ok((owners, ends))
}

#[cold]
fn open_block(owners: &mut Vec<u16>, list: usize) -> usize {
    owners.push(list as u16);
    (owners.len() - 1) * BLOCK
}

impl<'a> Partition<'a> {
    pub fn new(sample: &Sample<'a>, executor: Executor) -> Result<Self> {
        let splitter = Splitter::new(sample);
        let strip_rows = sample.rows().div_ceil(executor.threads()).clamp(1, MAX_STRIP_ROWS);
        let strips = executor.map(ranges(sample.rows(), strip_rows), |(): &mut (), rows| {
            let mut slots = memory::zeroed(rows.len() + 2 * splitter.buckets * BLOCK)?;
            let target = slots.as_mut_slice();
            let (owners, ends) =
                route(sample, &splitter, rows.clone(), |_, key, slot| target[slot] = key)?;
            Ok(Strip { rows, slots, owners, ends })
        })?;
        Ok(Self { sample: *sample, splitter, strips, strip_rows })
    }

    /// The buckets in ascending order, and the numbers of controls and cases in all of them.
    pub fn buckets(&mut self) -> (Vec<Bucket<'_>>, [usize; 2]) {
        let mut buckets: Vec<Bucket> =
            (0..self.splitter.buckets).map(|_| Bucket::default()).collect();
        for strip in &mut self.strips {
            let blocks = strip.slots.chunks_mut(BLOCK).zip(&strip.owners);
            for (index, (block, &list)) in blocks.enumerate() {
                let list = usize::from(list);
                let used = BLOCK.min(strip.ends[list] as usize - index * BLOCK);
                buckets[list / 2].blocks[list % 2].push(&mut block[..used]);
                buckets[list / 2].sizes[list % 2] += used;
            }
        }
        let mut totals = [0, 0];
        for bucket in &mut buckets {
            bucket.below = totals;
            totals = [totals[0] + bucket.sizes[0], totals[1] + bucket.sizes[1]];
        }
        buckets.retain(|bucket| bucket.sizes != [0, 0]);
        (buckets, totals)
    }

    /// Writes what each row's slot now holds to that row of `output`. Skipped rows are left alone.
    pub fn restore_order<T: Send>(
        &self,
        output: &mut [T],
        convert: impl Fn(Key) -> T + Sync,
        executor: Executor,
    ) -> Result<()> {
        let tasks = self.strips.iter().zip(output.chunks_mut(self.strip_rows));
        executor.for_each(tasks, |(): &mut (), (strip, output)| {
            let (first_row, slots) = (strip.rows.start, strip.slots.as_slice());
            route(&self.sample, &self.splitter, strip.rows.clone(), |row, _, slot| {
                output[row - first_row] = convert(slots[slot]);
            })
            .map(drop)
        })
    }
}
