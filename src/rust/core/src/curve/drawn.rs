//! The curve of a bootstrap replicate. Rows are sorted once; a replicate only changes their mass.

use crate::curve::tally::{Below, Tally};
use crate::curve::{between, normaliser, Curve, Ends};
use crate::error::Result;
use crate::rank::ranking::Ranking;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::sample::{Class, Sample};

/// One marker's rows, by class and then by score. Arrays hold `[controls, cases]`.
pub(crate) struct SortedRows {
    scores: Vec<f64>,
    /// The number of rows below each point.
    rows_below: Vec<[u32; 2]>,
    /// Where the resampler counts how often each row was drawn.
    draws: [Vec<u32>; 2],
    weights: Option<[Vec<f64>; 2]>,
    /// For each case, the number of controls below it and the number not above it.
    controls_around_case: Vec<[u32; 2]>,
    /// Whether weights are summed from the top as well.
    has_above: bool,
}

/// For each class, the mass before each of its sorted rows, and the mass from that row on. Both
/// have one more entry, for the end.
#[derive(Default)]
pub(crate) struct RunningMass {
    below: [Vec<f64>; 2],
    above: [Vec<f64>; 2],
}

impl SortedRows {
    /// No row may be skipped.
    pub fn new(
        ends: Ends,
        sample: &Sample,
        classes: &[Class],
        weights: Option<&[f64]>,
        draw_of_row: impl Fn(usize) -> u32,
        executor: Executor,
    ) -> Result<Self> {
        let Ranking { scores, index } = Ranking::new(sample, classes, executor)?;
        let cells =
            || index.iter().zip(classes).map(|(&i, &class)| (i as usize, usize::from(class)));
        let mut rows_below: Vec<[u32; 2]> = memory::zeroed(scores.len() + 1)?;
        cells().for_each(|(point, class)| rows_below[point][class] += 1);
        let mut sizes = [0, 0];
        for point in &mut rows_below {
            sizes = [sizes[0] + point[0], sizes[1] + point[1]];
            *point = sizes;
        }
        let mut order: [Vec<u32>; 2] =
            [memory::zeroed(sizes[0] as usize)?, memory::zeroed(sizes[1] as usize)?];
        for (row, (point, class)) in cells().enumerate() {
            rows_below[point][class] -= 1;
            order[class][rows_below[point][class] as usize] = row as u32;
        }
        let rows = |class: usize| order[class].iter().map(|&row| row as usize);
        let draws = |class| memory::collect(rows(class).map(&draw_of_row));
        let sorted = |all: &[f64], class| memory::collect(rows(class).map(|row| all[row]));
        let around = |point: usize| [rows_below[point][0], rows_below[point + 1][0]];
        Ok(Self {
            scores,
            draws: [draws(0)?, draws(1)?],
            weights: weights.map(|all| Ok([sorted(all, 0)?, sorted(all, 1)?])).transpose()?,
            controls_around_case: memory::collect(rows(1).map(|row| around(index[row] as usize)))?,
            rows_below,
            has_above: ends == Ends::Both && weights.is_some(),
        })
    }

    /// The curve on which each row appears as often as `times` says.
    pub fn curve<'a>(&'a self, times: &[u32], running: &'a mut RunningMass) -> Result<Drawn<'a>> {
        for (class, draws) in self.draws.iter().enumerate() {
            let below = resized(&mut running.below[class], draws.len() + 1)?;
            let times = draws.iter().map(|&draw| times[draw as usize]);
            let Some(weights) = &self.weights else {
                // Adding integers is several times faster.
                let mut total = 0_i64;
                for (mass, times) in below[1..].iter_mut().zip(times) {
                    total += i64::from(times);
                    *mass = total as f64;
                }
                continue;
            };
            let masses =
                times.zip(&weights[class]).map(|(times, weight)| f64::from(times) * weight);
            write_running_totals(below[1..].iter_mut().zip(masses.clone()));
            if self.has_above {
                let above = resized(&mut running.above[class], draws.len() + 1)?;
                write_running_totals(above[..draws.len()].iter_mut().zip(masses).rev());
            }
        }
        Ok(Drawn { rows: self, running })
    }

    /// The curve on which each row has the mass of its draw, in place of any weight.
    pub fn weighed<'a>(
        &'a self,
        masses: &[f64],
        running: &'a mut RunningMass,
    ) -> Result<Drawn<'a>> {
        for (below, draws) in running.below.iter_mut().zip(&self.draws) {
            let masses = draws.iter().map(|&draw| masses[draw as usize]);
            write_running_totals(resized(below, draws.len() + 1)?[1..].iter_mut().zip(masses));
        }
        Ok(Drawn { rows: self, running })
    }
}

/// A buffer of `len` numbers. They start as zeros, and the entry at the open end stays so.
fn resized(buffer: &mut Vec<f64>, len: usize) -> Result<&mut [f64]> {
    if buffer.len() != len {
        memory::refill(buffer, len, 0.0)?;
    }
    Ok(buffer)
}

#[inline(always)]
fn write_running_totals<'a>(targets_and_masses: impl Iterator<Item = (&'a mut f64, f64)>) {
    let mut total = 0.0;
    for (target, mass) in targets_and_masses {
        total += mass;
        *target = total;
    }
}

/// A replicate's curve. It has every point of the original, so where a score was not drawn, two
/// points coincide.
#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    rows: &'a SortedRows,
    running: &'a RunningMass,
}

impl Curve for Drawn<'_> {
    fn points(&self) -> usize {
        self.rows.rows_below.len()
    }

    #[inline(always)]
    fn below(&self, point: usize) -> [f64; 2] {
        [0, 1].map(|class| self.running.below[class][self.rows.rows_below[point][class] as usize])
    }

    #[inline(always)]
    fn above(&self, point: usize) -> [f64; 2] {
        if !self.rows.has_above {
            return between(self.below(point), self.totals());
        }
        [0, 1].map(|class| self.running.above[class][self.rows.rows_below[point][class] as usize])
    }

    #[inline(always)]
    fn totals(&self) -> [f64; 2] {
        self.running.below.each_ref().map(|running| running[running.len() - 1])
    }

    fn area(&self) -> f64 {
        let ([controls, cases], totals) = (&self.running.below, self.totals());
        let factor = normaliser(totals[1]);
        let steps = cases.windows(2).zip(&self.rows.controls_around_case);
        let wins = steps.map(|(step, &[below, not_above])| {
            (step[1] - step[0]) * factor * (controls[below as usize] + controls[not_above as usize])
        });
        wins.sum::<f64>() / (2.0 * totals[0] * (totals[1] * factor))
    }
}

impl<'a> Drawn<'a> {
    /// The distinct scores of the original rows, ascending.
    pub(crate) fn scores(&self) -> &'a [f64] {
        &self.rows.scores
    }

    /// Writes the tally of the scores that were drawn, whose thresholds are the replicate's own.
    pub(crate) fn write_tally(&self, tally: &mut Tally) -> Result<()> {
        memory::refill(&mut tally.scores, self.points(), 0.0)?;
        let mut below = match std::mem::take(&mut tally.below) {
            Below::Masses(reused) => reused,
            Below::Counts(_) => Vec::new(),
        };
        memory::refill(&mut below, self.points(), [0.0; 2])?;
        let (mut drawn, mut previous) = (0, [0.0; 2]);
        for (point, &score) in self.rows.scores.iter().enumerate() {
            // Writing every score and advancing only on a drawn one avoids an unpredictable branch.
            let next = self.below(point + 1);
            (tally.scores[drawn], below[drawn + 1]) = (score, next);
            drawn += usize::from((next[0] != previous[0]) | (next[1] != previous[1]));
            previous = next;
        }
        tally.scores.truncate(drawn);
        below.truncate(drawn + 1);
        tally.below = Below::Masses(below);
        Ok(())
    }
}
