//! Sums of products over long vectors that are never held whole.

use crate::error::Result;
use crate::inference::covariance::Products;
use crate::runtime::executor::{ranges, Executor};
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use std::hint::black_box;
use std::ops::Range;

const TERMS_PER_BATCH: usize = 1 << 10;
const TERMS_PER_TASK: usize = 1 << 16;
/// The rows of the result that one task works on. A batch of their terms stays in the cache.
const STRIP: usize = 64;
/// Several running sums let the additions overlap.
const LANES: usize = 8;

/// Sums over some of `candidates` positions, for every two of `vectors` vectors.
///
/// `select` writes the positions that count within a range, and returns how many they are.
/// `fill` writes one vector's terms at such positions.
pub(super) fn cross_products(
    vectors: usize,
    candidates: usize,
    executor: Executor,
    select: impl Fn(Range<usize>, &mut [u32]) -> usize + Sync,
    fill: impl Fn(usize, &[u32], &mut [f64]) + Sync,
) -> Result<Products> {
    let source = Source { vectors, select, fill, allow_simd: executor.vectors() };
    let executor = executor.for_rows(candidates.saturating_mul(vectors) / 4);
    let mut total = zeros(vectors)?;
    if vectors == 0 {
        return Ok(total);
    }
    if vectors > STRIP || candidates <= TERMS_PER_TASK {
        // Threads share the result, a strip each, so that a large one is never copied.
        for positions in ranges(candidates, TERMS_PER_TASK) {
            let Products { products, distances } = &mut total;
            let size = STRIP * vectors;
            let strips = products.chunks_mut(size).zip(distances.chunks_mut(size)).enumerate();
            executor.for_each(strips, |batch, (strip, sums)| {
                source.add_to_strip(strip * STRIP, sums, positions.clone(), batch)
            })?;
        }
    } else {
        // The result is small, so each range of positions gets a copy.
        let parts = executor.map(ranges(candidates, TERMS_PER_TASK), |batch, positions| {
            let mut part = zeros(vectors)?;
            source.add_to_strip(0, (&mut part.products, &mut part.distances), positions, batch)?;
            Ok(part)
        })?;
        for part in parts {
            total.products.iter_mut().zip(part.products).for_each(|(sum, part)| *sum += part);
            total.distances.iter_mut().zip(part.distances).for_each(|(sum, part)| *sum += part);
        }
    }
    for matrix in [&mut total.products, &mut total.distances] {
        for row in 0..vectors {
            (0..row)
                .for_each(|column| matrix[row * vectors + column] = matrix[column * vectors + row]);
        }
    }
    Ok(total)
}

fn zeros(vectors: usize) -> Result<Products> {
    let cells = vectors.saturating_mul(vectors);
    Ok(Products { products: memory::zeroed(cells)?, distances: memory::zeroed(cells)? })
}

struct Source<Select, Fill> {
    vectors: usize,
    select: Select,
    fill: Fill,
    allow_simd: bool,
}

impl<Select, Fill> Source<Select, Fill>
where
    Select: Fn(Range<usize>, &mut [u32]) -> usize,
    Fill: Fn(usize, &[u32], &mut [f64]),
{
    /// Adds to the rows of the result that start at row `first`, from the diagonal rightwards.
    fn add_to_strip(
        &self,
        first: usize,
        (products, distances): (&mut [f64], &mut [f64]),
        positions: Range<usize>,
        batch: &mut Vec<f64>,
    ) -> Result<()> {
        let height = products.len() / self.vectors;
        let room = (height + 1) * positions.len().min(TERMS_PER_BATCH).next_multiple_of(LANES);
        if batch.len() < room {
            memory::refill(batch, room, 0.0)?;
        }
        let mut chosen = [0; TERMS_PER_BATCH];
        vectorised(
            self.allow_simd,
            #[inline(always)]
            |_| {
                for start in positions.clone().step_by(TERMS_PER_BATCH) {
                    let end = positions.end.min(start + TERMS_PER_BATCH);
                    let len = (self.select)(start..end, &mut chosen);
                    // Having checked `len <= width` and `len <= TERMS_PER_BATCH`, LLVM 20 and 21
                    // take `len` for a multiple of `LANES` too, and run short loops past their
                    // end. So they must not see that `width` is one.
                    let width = black_box(len.next_multiple_of(LANES));
                    for column in first..self.vectors {
                        // The strip's own vectors are kept. All later ones share the last slot.
                        let slot = height.min(column - first);
                        let terms = &mut batch[slot * width..][..width];
                        (self.fill)(column, &chosen[..len], &mut terms[..len]);
                        terms[len..].fill(0.0);
                        let terms = |slot: usize| &batch[slot * width..][..width];
                        for row in 0..height.min(slot + 1) {
                            let [product, distance] = product_and_distance(terms(row), terms(slot));
                            products[row * self.vectors + column] += product;
                            distances[row * self.vectors + column] += distance;
                        }
                    }
                }
            },
        );
        Ok(())
    }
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
