//! Drops points of a line that no plot could show.

use crate::error::Result;
use crate::runtime::memory;

/// The indices of the first, lowest, highest and last point in each of `columns` strips across
/// `span` (Jugel and others 2014, Proc. VLDB 7:797-808). `x` must be monotone.
pub fn visible_points(x: &[f64], y: &[f64], span: [f64; 2], columns: usize) -> Result<Vec<usize>> {
    let (low, scale) = (span[0].min(span[1]), columns as f64 / (span[1] - span[0]).abs());
    // All that lies off either side shares a strip.
    let strip = |point: usize| ((x[point] - low) * scale + 1.0).min(columns as f64 + 2.0) as usize;
    let (len, mut first, mut kept) = (x.len().min(y.len()), 0, Vec::new());
    while first < len {
        let (current, mut last, mut lowest, mut highest) = (strip(first), first, first, first);
        while last + 1 < len && strip(last + 1) == current {
            last += 1;
            lowest = if y[last] < y[lowest] { last } else { lowest };
            highest = if y[last] > y[highest] { last } else { highest };
        }
        for point in [first, lowest.min(highest), lowest.max(highest), last] {
            memory::push(&mut kept, point)?;
        }
        first = last + 1;
    }
    kept.dedup();
    Ok(kept)
}
