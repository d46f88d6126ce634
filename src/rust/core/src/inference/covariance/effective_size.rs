//! The number of independent subjects that would estimate a rate as precisely as the design does
//! (Korn and Graubard 1998, Survey Methodology 24:193-201), and no more than there are.
//!
//! The variance is the covariance routine's, without its small-sample factor. Calling that for
//! each threshold would take quadratic time, so two sweeps over the rows keep its sums up to date.

use crate::curve::tally::points_at;
use crate::error::{Error, Result};
use crate::rank::ranking::Ranking;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::complete_classes;
use crate::study::design::{Clusters, Design};
use crate::study::groups::Groups;
use crate::study::sample::{Class, Sample, SKIP};

/// A rate of 0 or 1 shows no variance. Each cluster then counts as one subject with its weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EffectiveSizes {
    pub specificity: f64,
    pub sensitivity: f64,
    pub ppv: f64,
    pub npv: f64,
}

/// The sizes at each threshold.
pub fn effective_sizes(
    marker: &Sample,
    design: Design,
    thresholds: &[f64],
    executor: Executor,
) -> Result<Vec<EffectiveSizes>> {
    let design = design.check(marker.rows())?;
    let classes = complete_classes(&[*marker], design.masses()?.as_deref(), executor)?;
    let is_used = |row: usize| classes[row] < SKIP;
    let Ranking { scores, index } = Ranking::new(marker, &classes, executor)?;
    let points = memory::collect(points_at(&scores, thresholds))?;
    let sweep = Sweep {
        rows_by_score: Groups::by(classes.len(), scores.len(), |row| {
            is_used(row).then(|| index[row] as usize)
        })?,
        thresholds_by_point: Groups::by(points.len(), scores.len() + 1, |at| Some(points[at]))?,
        clusters: design.number_clusters(is_used)?,
        classes: &classes,
        design,
    };
    let whole = sweep.whole()?;
    let (below, above) = (sweep.run(&whole, false)?, sweep.run(&whole, true)?);
    memory::collect(below.iter().zip(&above).map(|(below, above)| {
        let rate = |class: usize| {
            let (whole, parts) =
                (whole.side.cells[class], [below.cells[class], above.cells[class]]);
            // The smaller part keeps its digits when the other is nearly everything.
            let part = parts[usize::from(parts[1].mass < parts[0].mass)];
            let spread = part.squares - 2.0 * part.with_whole + whole.squares;
            let odds = part.mass / (whole.mass - part.mass);
            let inverse = if part.mass > 0.0 { odds * spread } else { whole.squares };
            sweep.size(inverse, whole.subjects, whole.clusters)
        };
        let predictive = |side: &Side| {
            let [controls, cases] = side.cells;
            let mass = controls.mass + cases.mass;
            let both = controls.mass / mass * (cases.mass / mass);
            let inverse = if controls.mass.min(cases.mass) > 0.0 {
                both * (controls.squares - 2.0 * side.between + cases.squares)
            } else {
                side.cells[usize::from(cases.mass > controls.mass)].squares
            };
            sweep.size(inverse, controls.subjects + cases.subjects, side.clusters)
        };
        EffectiveSizes {
            specificity: rate(0),
            sensitivity: rate(1),
            ppv: predictive(above),
            npv: predictive(below),
        }
    }))
}

/// The rows of one class on one side of a threshold. A cluster's share is its part of their mass.
/// Sums are kept in shares, because squares of the weights themselves could overflow.
#[derive(Clone, Copy, Default)]
struct Cell {
    mass: f64,
    subjects: f64,
    clusters: f64,
    /// The sum of the clusters' squared shares.
    squares: f64,
    /// The sum of each cluster's share of the cell times its share of the whole class.
    with_whole: f64,
}

/// The rows on one side of a threshold.
#[derive(Clone, Copy, Default)]
struct Side {
    cells: [Cell; 2],
    clusters: f64,
    /// The sum of each cluster's share of the controls times its share of the cases.
    between: f64,
}

/// A side as it grows, and the `[controls, cases]` that each cluster has on it.
struct Running {
    side: Side,
    by_cluster: Vec<[f64; 2]>,
}

struct Sweep<'a> {
    rows_by_score: Groups,
    thresholds_by_point: Groups,
    classes: &'a [Class],
    design: Design<'a>,
    clusters: Option<Clusters>,
}

impl Sweep<'_> {
    fn size(&self, inverse: f64, subjects: f64, clusters: f64) -> f64 {
        match (&self.clusters, self.design.weights) {
            (None, None) => subjects,
            (Some(_), _) if clusters < 2.0 => clusters,
            // Rounding can take a variance of zero below it.
            _ if inverse <= 0.0 => subjects,
            _ => inverse.recip().min(subjects),
        }
    }

    fn start(&self) -> Result<Running> {
        let clusters = self.clusters.as_ref().map_or(0, |clusters| clusters.count);
        Ok(Running { side: Side::default(), by_cluster: memory::zeroed(clusters)? })
    }

    /// All rows, on one side.
    fn whole(&self) -> Result<Running> {
        let mut running = self.start()?;
        let rows = (0..self.classes.len()).filter(|&row| self.classes[row] < SKIP);
        rows.for_each(|row| self.add(row, &mut running, None));
        let [controls, cases] = running.side.cells;
        (2.0 * (controls.mass + cases.mass))
            .is_finite()
            .then_some(running)
            .ok_or(Error::Invalid("weights"))
    }

    /// For each threshold, the side below it or the side above it.
    fn run(&self, whole: &Running, from_top: bool) -> Result<Vec<Side>> {
        let (mut running, mut sides) = (self.start()?, Vec::new());
        memory::refill(&mut sides, self.thresholds_by_point.rows(), Side::default())?;
        let scores = self.rows_by_score.count();
        for step in 0..scores {
            let score = if from_top { scores - 1 - step } else { step };
            for &row in self.rows_by_score.rows_of(score) {
                self.add(row as usize, &mut running, Some(whole));
            }
            for &threshold in self.thresholds_by_point.rows_of(score + usize::from(!from_top)) {
                sides[threshold as usize] = running.side;
            }
        }
        Ok(sides)
    }

    fn add(&self, row: usize, Running { side, by_cluster }: &mut Running, whole: Option<&Running>) {
        let (class, mass) = (usize::from(self.classes[row]), self.design.mass(row));
        let cluster = self.clusters.as_ref().map(|clusters| clusters.of_row[row] as usize);
        let held = cluster.map_or([0.0; 2], |cluster| by_cluster[cluster]);
        // Without clusters, each of the row's subjects is a cluster of its own.
        let added = if cluster.is_some() { mass } else { self.design.weight(row) };
        let other_share = held[1 - class] / side.cells[1 - class].mass.max(f64::MIN_POSITIVE);
        let whole_share = whole.map_or(0.0, |whole| {
            cluster.map_or(added, |at| whole.by_cluster[at][class]) / whole.side.cells[class].mass
        });
        let cell = &mut side.cells[class];
        let total = cell.mass + mass;
        // All earlier shares shrink by `kept`, and the row's cluster gains `share`.
        let (kept, share) = (cell.mass / total, mass / total);
        cell.squares = cell.squares * kept * kept + share * ((2.0 * held[class] + added) / total);
        cell.with_whole = cell.with_whole * kept + share * whole_share;
        cell.mass = total;
        cell.subjects += self.design.count(row);
        cell.clusters += f64::from(held[class] == 0.0);
        side.between = side.between * kept + share * other_share;
        side.clusters += f64::from(held == [0.0; 2]);
        if let Some(cluster) = cluster {
            by_cluster[cluster][class] += mass;
        }
    }
}
