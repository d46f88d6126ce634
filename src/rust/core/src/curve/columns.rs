//! Writes a tally out as the columns of a curve.

use crate::curve::tally::{Below, Tally};
use crate::curve::{normaliser, Curve};
use crate::error::{same_length, Result};
use crate::runtime::executor::Executor;
use crate::runtime::vector::vectorised;
use crate::study::sample::BATCH;

const POINTS_PER_TASK: usize = 1 << 15;

/// Thresholds, specificities and sensitivities.
type Columns<'a> = [&'a mut [f64]; 3];

fn cut(columns: Columns<'_>, size: usize) -> impl ExactSizeIterator<Item = Columns<'_>> {
    let [first, second, third] = columns.map(|column| column.chunks_mut(size));
    first.zip(second).zip(third).map(|((first, second), third)| [first, second, third])
}

impl Tally {
    /// Fills `[thresholds, specificities, sensitivities]`, rates times `scale`, and returns the
    /// area. `mirrored` gives the curve on which lower scores point to a case.
    pub fn write_curve(
        &self,
        columns: Columns,
        scale: f64,
        mirrored: bool,
        executor: Executor,
    ) -> Result<f64> {
        columns.iter().try_for_each(|column| same_length(column.len(), self.points()))?;
        let (executor, vectors) = (executor.for_rows(self.points() / 4), executor.vectors());
        let tasks = cut(columns, POINTS_PER_TASK).enumerate();
        let wins = executor.map(tasks, |(): &mut (), (task, columns)| {
            vectorised(
                vectors,
                #[inline(always)]
                |_| {
                    let mut wins = 0.0;
                    for (batch, columns) in cut(columns, BATCH).enumerate() {
                        let row = task * POINTS_PER_TASK + batch * BATCH;
                        wins += self.write_batch(row, columns, scale, mirrored);
                    }
                    Ok(wins)
                },
            )
        })?;
        let [controls, cases] = self.totals();
        let (wins, pairs) =
            (wins.iter().sum::<f64>(), 2.0 * controls * (cases * normaliser(cases)));
        Ok((if mirrored { pairs - wins } else { wins } / pairs).clamp(0.0, 1.0))
    }

    /// Returns the doubled wins, with the cases normalised, of the segments that start at the points written.
    #[inline(always)]
    fn write_batch(&self, row: usize, columns: Columns, scale: f64, mirrored: bool) -> f64 {
        let ([thresholds, specificities, sensitivities], totals) = (columns, self.totals());
        let first = if mirrored { self.points() - row - thresholds.len() } else { row };
        self.write_thresholds(first, thresholds, mirrored);
        // One point more ends the last segment. Past the end of the curve, the totals remain.
        let (mut controls, mut cases) = ([totals[0]; BATCH + 1], [totals[1]; BATCH + 1]);
        self.read_below(first, &mut controls, &mut cases);
        write_rates(specificities, &controls, totals[0], scale, mirrored);
        write_rates(sensitivities, &cases, totals[1], scale, !mirrored);
        let (mut wins, factor) = ([0.0; BATCH], normaliser(totals[1]));
        for (point, wins) in wins[..thresholds.len()].iter_mut().enumerate() {
            *wins = (cases[point + 1] - cases[point])
                * factor
                * (controls[point] + controls[point + 1]);
        }
        if mirrored {
            thresholds.reverse();
            specificities.reverse();
            sensitivities.reverse();
        }
        // Eight running sums let the additions overlap.
        let mut sums = [0.0; 8];
        for group in wins.chunks_exact(8) {
            sums.iter_mut().zip(group).for_each(|(sum, wins)| *sum += wins);
        }
        sums.iter().sum()
    }

    #[inline(always)]
    fn read_below(&self, first: usize, controls: &mut [f64], cases: &mut [f64]) {
        let targets = controls.iter_mut().zip(cases);
        match &self.below {
            Below::Counts(counts) => targets.zip(&counts[first..]).for_each(|(to, from)| {
                // Counts fit in 31 bits, and signed numbers convert faster.
                (*to.0, *to.1) = (f64::from(from[0] as i32), f64::from(from[1] as i32));
            }),
            Below::Masses(masses) => {
                targets.zip(&masses[first..]).for_each(|(to, from)| [*to.0, *to.1] = *from);
            }
        }
    }

    #[inline(always)]
    fn write_thresholds(&self, first: usize, thresholds: &mut [f64], mirrored: bool) {
        let mut are_midpoints = first > 0 && first + thresholds.len() < self.points();
        if are_midpoints {
            let pairs = self.scores[first - 1..].iter().zip(&self.scores[first..]);
            for (threshold, (&low, &high)) in thresholds.iter_mut().zip(pairs) {
                *threshold = (low + high) / 2.0;
                are_midpoints &= (low < *threshold) & (*threshold < high);
            }
        }
        // The ends of the curve, and scores that are adjacent, huge or infinite.
        if !are_midpoints {
            for (point, threshold) in (first..).zip(thresholds) {
                *threshold = self.threshold_facing(point, mirrored);
            }
        }
    }
}

/// The share of a class that is `below` each point, or else the share that is not.
#[inline(always)]
fn write_rates(rates: &mut [f64], below: &[f64], total: f64, scale: f64, complement: bool) {
    for (rate, &below) in rates.iter_mut().zip(below) {
        *rate = if complement { total - below } else { below } / total * scale;
    }
}
