//! Assigns keys to buckets of similar size, in order, from a sampled distribution.

use crate::key::{key_of, Key};
use crate::sample::Sample;

/// A bucket and its rank table should fit in the second-level cache.
const ROWS_PER_BUCKET: usize = 1 << 13;
/// Each bucket keeps two cache lines open while rows are scattered.
const MAX_BUCKETS: usize = 1 << 11;
/// Keys are far from evenly spread, so even a small sample gains from several buckets.
const MIN_BUCKETS: usize = 16;
const MAX_ROWS_UNSPLIT: usize = 1 << 11;
const PROBES_PER_BUCKET: usize = 16;
const CELL_BITS: u32 = 12;
const FRACTION_BITS: u32 = 20;

/// A piecewise linear estimate of the distribution function. A poor estimate costs time only.
pub(crate) struct Splitter {
    pub buckets: usize,
    low: Key,
    high: Key,
    /// The shift that stretches `low..=high` over 64 bits.
    stretch: u32,
    /// The bucket at which each cell starts, and how many it spans, in fixed point.
    cells: Vec<[u32; 2]>,
}

impl Splitter {
    pub fn new(sample: &Sample) -> Self {
        let rows = sample.rows();
        let single = Self { buckets: 1, low: 0, high: 0, stretch: 0, cells: vec![[0, 0]] };
        if rows <= MAX_ROWS_UNSPLIT {
            return single;
        }
        let buckets = (rows / ROWS_PER_BUCKET).clamp(MIN_BUCKETS, MAX_BUCKETS);
        // Random probes, because evenly spaced ones would be fooled by periodic input.
        let mut random = fastrand::Rng::with_seed(0);
        let mut probes: Vec<Key> = (0..buckets * PROBES_PER_BUCKET)
            .map(|_| sample.score(random.usize(..rows)))
            .filter(|score| !score.is_nan())
            .map(key_of)
            .collect();
        if probes.is_empty() {
            return single;
        }
        probes.sort_unstable();
        // Outliers would squeeze everything else into one cell.
        let trim = probes.len() / buckets / 4;
        let (low, high) = (probes[trim], probes[probes.len() - 1 - trim]);
        let stretch = (high.abs_diff(low) | 1).leading_zeros();
        let mut splitter =
            Self { buckets, low, high, stretch, cells: vec![[0, 0]; 1 << CELL_BITS] };
        let step = (((buckets << FRACTION_BITS) - 1) / probes.len()) as u32;
        for &key in &probes {
            let cell = splitter.position(key) >> (64 - CELL_BITS);
            splitter.cells[cell as usize][1] += step;
        }
        let mut start = 0;
        for cell in &mut splitter.cells {
            cell[0] = start;
            start += cell[1];
        }
        splitter
    }

    #[inline(always)]
    fn position(&self, key: Key) -> u64 {
        (key.max(self.low).min(self.high).wrapping_sub(self.low) as u64) << self.stretch
    }

    #[inline(always)]
    pub fn bucket(&self, key: Key) -> usize {
        let position = self.position(key);
        let [start, span] = self.cells[(position >> (64 - CELL_BITS)) as usize];
        let within_cell = (((position << CELL_BITS) >> 32) * u64::from(span)) >> 32;
        ((u64::from(start) + within_cell) >> FRACTION_BITS) as usize
    }
}
