//! Assigns keys to buckets of similar size, in order, from a sampled distribution.

use crate::error::Result;
use crate::rank::key::{key_of, Key, Span};
use crate::runtime::memory;
use crate::study::sample::Sample;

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
    span: Span,
    /// The bucket at which each cell starts, and how many it spans, in fixed point.
    cells: Option<Box<[[u32; 2]; 1 << CELL_BITS]>>,
}

impl Splitter {
    pub fn new(sample: &Sample) -> Result<Self> {
        let rows = sample.rows();
        let single = Self { buckets: 1, span: Span::default(), cells: None };
        if rows <= MAX_ROWS_UNSPLIT {
            return Ok(single);
        }
        let buckets = (rows / ROWS_PER_BUCKET).clamp(MIN_BUCKETS, MAX_BUCKETS);
        // Random probes, because evenly spaced ones would be fooled by periodic input.
        let mut random = fastrand::Rng::with_seed(0);
        let scores = (0..buckets * PROBES_PER_BUCKET).map(|_| sample.score(random.usize(..rows)));
        let mut probes: Vec<Key> = memory::with_capacity(scores.len())?;
        probes.extend(scores.filter(|score| !score.is_nan()).map(key_of));
        if probes.is_empty() {
            return Ok(single);
        }
        probes.sort_unstable();
        // Outliers would squeeze everything else into one cell.
        let trim = probes.len() / buckets / 4;
        let span = Span::new(probes[trim], probes[probes.len() - 1 - trim]);
        let mut cells = memory::zeroed::<[u32; 2]>(1 << CELL_BITS)?;
        let step = (((buckets << FRACTION_BITS) - 1) / probes.len()) as u32;
        for &key in &probes {
            let cell = span.position(span.clamp(key)) >> (32 - CELL_BITS);
            cells[cell as usize][1] += step;
        }
        let mut start = 0;
        for cell in cells.iter_mut() {
            cell[0] = start;
            start += cell[1];
        }
        Ok(Self { buckets, span, cells: cells.into_boxed_slice().try_into().ok() })
    }

    #[inline(always)]
    pub fn buckets_of(&self, keys: &[Key], buckets: &mut [u32]) {
        let Some(cells) = &self.cells else { return buckets.fill(0) };
        for (position, &key) in buckets.iter_mut().zip(keys) {
            *position = self.span.position(self.span.clamp(key));
        }
        for bucket in buckets {
            let [start, width] = cells[(*bucket >> (32 - CELL_BITS)) as usize];
            let within_cell = (u64::from(*bucket << CELL_BITS) * u64::from(width)) >> 32;
            *bucket = (start + within_cell as u32) >> FRACTION_BITS;
        }
    }
}
