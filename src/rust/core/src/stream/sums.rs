//! The third step: sums of the products of influences, over subjects or clusters.

use crate::error::Result;
use crate::inference::covariance::{Estimates, Products, Size, Sums};
use crate::runtime::executor::{lock, Executor};
use crate::runtime::memory;
use crate::stream::placements::Totals;
use crate::stream::ranges::Ranged;
use crate::stream::rows::{Piece, Rows};
use std::slice::from_ref;
use std::sync::Mutex;

/// After the two classes comes the sum of both, which only clusters need.
const BOTH: usize = 2;

/// `totals` has those of each group, for each marker.
pub(super) fn estimate(
    rows: &Rows,
    ranged: &[Ranged],
    totals: &[Vec<Totals>],
    executor: Executor,
) -> Result<Vec<Estimates>> {
    let (table, width) = (rows.table, ranged.len());
    let areas = memory::try_collect(
        totals.iter().map(|groups| memory::collect(groups.iter().map(|group| group.area()))),
    )?;
    let mut gathered = Gathered {
        width,
        parts: memory::zeroed(3 * table.groups)?,
        products: memory::zeroed((3 * table.groups).saturating_mul(width * width))?,
        by_cluster: memory::zeroed(table.clusters.unwrap_or(0).saturating_mul(2 * (width + 1)))?,
    };
    let shared = Mutex::new(&mut gathered);
    // One thread, so that the order of the additions is fixed.
    executor.for_rows(0).for_each(rows.spans(), |(): &mut (), span| {
        let (start, piece) = (span.start, rows.read(span)?);
        let span = start..start + piece.cells.len();
        let mut influences: Vec<f64> = memory::zeroed(span.len() * width)?;
        for (at, marker) in ranged.iter().enumerate() {
            let tags: Vec<u32> = marker.tags.read(from_ref(&span))?;
            let placements: Vec<f64> = marker.values.read(from_ref(&span))?;
            for (&tag, placement) in tags.iter().zip(placements) {
                let (row, class) = (tag as usize / 2, tag as usize & 1);
                let group = piece.cells[row].group as usize;
                let below = placement / totals[at][group].masses[1 - class];
                influences[row * width + at] = [1.0 - below, below][class] - areas[at][group];
            }
        }
        lock(&shared).add_piece(&piece, &influences, &totals[0]);
        Ok(())
    })?;
    if let Some(count) = table.clusters {
        let mut groups: Vec<u32> = memory::zeroed(count)?;
        table.cells.iter().for_each(|cell| groups[cell.cluster as usize] = cell.group);
        gathered.add_clusters(&groups)?;
    }
    memory::try_collect((0..table.groups).map(|group| {
        let values = memory::collect(areas.iter().map(|areas| areas[group]))?;
        gathered.finish(group, values, table.clusters.is_some())
    }))
}

struct Gathered {
    width: usize,
    /// For each group and part: the subjects, the independent terms, and their squared shares.
    parts: Vec<[f64; 3]>,
    /// For each group, part and two markers, a product and a distance, from the diagonal rightwards.
    products: Vec<[f64; 2]>,
    /// For each cluster and class: its share of the class, and then its term for each marker.
    by_cluster: Vec<f64>,
}

impl Gathered {
    fn add_piece(&mut self, piece: &Piece, influences: &[f64], totals: &[Totals]) {
        let rows = piece.cells.iter().zip(influences.chunks_exact(self.width));
        for (row, (cell, influences)) in rows.enumerate() {
            let (group, class) = (cell.group as usize, usize::from(cell.class));
            let (count, share) =
                (piece.count(row), piece.weight(row) / totals[group].masses[class]);
            self.parts[3 * group + class][0] += count;
            if self.by_cluster.is_empty() {
                self.add_terms(3 * group + class, count, share, share * share * count, influences);
                continue;
            }
            let start = (2 * cell.cluster as usize + class) * (self.width + 1);
            // A share too small for a double must still show that the cluster holds the class.
            self.by_cluster[start] += (count * share).max(f64::MIN_POSITIVE);
            for (sum, influence) in self.by_cluster[start + 1..].iter_mut().zip(influences) {
                *sum += count * share * influence;
            }
        }
    }

    /// Adds `count` independent units that each have `share` of their class.
    #[inline]
    fn add_terms(&mut self, part: usize, count: f64, share: f64, factor: f64, terms: &[f64]) {
        self.parts[part][1] += count;
        self.parts[part][2] += count * share * share;
        for (row, left) in terms.iter().enumerate() {
            let sums = &mut self.products[(part * self.width + row) * self.width + row..];
            for ([product, distance], right) in sums.iter_mut().zip(&terms[row..]) {
                *product += factor * left * right;
                *distance += factor * (left - right).powi(2);
            }
        }
    }

    /// `groups` has the group of each cluster.
    fn add_clusters(&mut self, groups: &[u32]) -> Result<()> {
        let by_cluster = std::mem::take(&mut self.by_cluster);
        let mut both: Vec<f64> = memory::zeroed(self.width + 1)?;
        for (sums, &group) in by_cluster.chunks_exact(2 * both.len()).zip(groups) {
            let (controls, cases) = sums.split_at(both.len());
            both.iter_mut().enumerate().for_each(|(at, sum)| *sum = controls[at] + cases[at]);
            for (part, sums) in [controls, cases, &both].into_iter().enumerate() {
                if sums[0] > 0.0 {
                    self.add_terms(3 * group as usize + part, 1.0, sums[0], 1.0, &sums[1..]);
                }
            }
        }
        Ok(())
    }

    fn finish(&self, group: usize, values: Vec<f64>, is_clustered: bool) -> Result<Estimates> {
        let width = self.width;
        let sums = |part: usize| -> Result<_> {
            let own = &self.products[(3 * group + part) * width * width..];
            let matrix = |kind: usize| {
                memory::collect((0..width * width).map(|cell| {
                    let (row, column) = (cell / width, cell % width);
                    own[row.min(column) * width + row.max(column)][kind]
                }))
            };
            let products = Products { products: matrix(0)?, distances: matrix(1)? };
            Ok((products, self.parts[3 * group + part][1]))
        };
        let sizes = self.parts[3 * group..][..2].iter().map(|&[subjects, independent, squares]| {
            let effective = if squares > 0.0 { squares.recip() } else { f64::NAN };
            Size { subjects, independent, effective }
        });
        let by_cluster = is_clustered.then(|| sums(BOTH)).transpose()?;
        let clusters = by_cluster.as_ref().map(|(_, count)| *count);
        let found = Sums { by_class: vec![sums(0)?, sums(1)?], by_cluster }.covariance()?;
        Ok(Estimates {
            values: values.into(),
            covariance: found.products.into(),
            difference_variance: found.distances.into(),
            sizes: memory::collect(sizes)?.into(),
            clusters,
            ..Estimates::default()
        })
    }
}
