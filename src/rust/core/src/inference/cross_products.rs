//! Sums of products over long vectors that are never held whole.

use crate::error::Result;
use crate::runtime::executor::{ranges, Executor};
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use std::ops::Range;

const TERMS_PER_BATCH: usize = 512;
const TERMS_PER_TASK: usize = 1 << 16;
/// Several running sums let the additions overlap.
const LANES: usize = 8;

/// For every two markers, the sum of the products of their terms and of the squared differences.
/// `fill` writes a range of one marker's terms.
pub(crate) fn cross_products(
    markers: usize,
    terms: usize,
    executor: Executor,
    fill: impl Fn(usize, Range<usize>, &mut [f64]) + Sync,
) -> Result<Vec<[f64; 2]>> {
    let tasks = ranges(terms, TERMS_PER_TASK);
    let executor = executor.for_rows(terms.saturating_mul(markers) / 4);
    let vectors = executor.vectors();
    let parts = executor.map(tasks, |batch: &mut Vec<f64>, task| {
        vectorised(
            vectors,
            #[inline(always)]
            |_| {
                let mut sums: Vec<[f64; 2]> = memory::zeroed(markers * markers)?;
                for range in ranges(task.len(), TERMS_PER_BATCH) {
                    // Zeros pad each marker's terms to whole groups of lanes.
                    let width = range.len().next_multiple_of(LANES);
                    memory::refill(batch, markers * width, 0.0)?;
                    for (marker, terms) in batch.chunks_mut(width).enumerate() {
                        let rows = task.start + range.start..task.start + range.end;
                        fill(marker, rows, &mut terms[..range.len()]);
                    }
                    for (first, left) in batch.chunks(width).enumerate() {
                        for (second, right) in batch.chunks(width).enumerate().skip(first) {
                            add(
                                &mut sums[first * markers + second],
                                product_and_distance(left, right),
                            );
                        }
                    }
                }
                Ok(sums)
            },
        )
    })?;
    let mut total: Vec<[f64; 2]> = memory::zeroed(markers * markers)?;
    for (index, sum) in total.iter_mut().enumerate() {
        let (row, column) = (index / markers, index % markers);
        parts.iter().for_each(|part| add(sum, part[row.min(column) * markers + row.max(column)]));
    }
    Ok(total)
}

fn add(sum: &mut [f64; 2], part: [f64; 2]) {
    *sum = [sum[0] + part[0], sum[1] + part[1]];
}

#[inline(always)]
fn product_and_distance(left: &[f64], right: &[f64]) -> [f64; 2] {
    let (mut products, mut distances) = ([0.0; LANES], [0.0; LANES]);
    for (left, right) in left.chunks_exact(LANES).zip(right.chunks_exact(LANES)) {
        for lane in 0..LANES {
            products[lane] += left[lane] * right[lane];
            distances[lane] += (left[lane] - right[lane]).powi(2);
        }
    }
    [products.iter().sum(), distances.iter().sum()]
}
