//! One bootstrap replicate, as a statistic sees it.

use crate::curve::drawn::{Drawn, RunningMass, SortedRows};
use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::{Error, Result};
use crate::measure::censored::resampled::{Reweighted, Reweighting};
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::classes::Classes;

/// Buffers that a thread reuses from one replicate to the next.
#[derive(Default)]
pub(crate) struct Buffers {
    running: RunningMass,
    tally: Tally,
    reweighted: Reweighted,
}

pub struct Replicate<'a> {
    /// The marker's one curve, or one for each of the statistic's pairs.
    pub(crate) curves: &'a [SortedRows],
    pub(crate) classes: &'a Classes,
    /// Row `i` was drawn `times[draw_of_row[i]]` times.
    pub(crate) times: &'a [u32],
    pub(crate) draw_of_row: &'a [u32],
    /// For a censored outcome. Its curves know their rows by number, and not by draw.
    pub(crate) reweighting: Option<&'a Reweighting>,
    pub(crate) buffers: &'a mut Buffers,
    /// Only a sequential statistic has it.
    pub(crate) generator: Option<&'a mut dyn Generator>,
}

impl Replicate<'_> {
    /// A curve of the rows that `times` counts, and a tally to write to.
    fn curve_of(&mut self, index: usize, times: &[u32]) -> Result<(Drawn<'_>, &mut Tally)> {
        let Buffers { running, tally, reweighted } = self.buffers;
        let Some(reweighting) = self.reweighting else {
            return Ok((self.curves[index].curve(times, running)?, tally));
        };
        let masses = reweighting.masses(|row| times[self.draw_of_row[row] as usize], reweighted)?;
        Ok((self.curves[index].weighed(masses, running)?, tally))
    }

    /// One of the statistic's curves, unless it lacks a class.
    pub fn curve(&mut self, index: usize) -> Result<Option<Drawn<'_>>> {
        let (curve, _) = self.curve_of(index, self.times)?;
        Ok((!curve.totals().contains(&0.0)).then_some(curve))
    }

    /// The first curve without the scores that were not drawn, so with thresholds of its own.
    pub fn tally(&mut self) -> Result<Option<&Tally>> {
        let (curve, tally) = self.curve_of(0, self.times)?;
        if curve.totals().contains(&0.0) {
            return Ok(None);
        }
        curve.write_tally(tally)?;
        Ok(Some(tally))
    }

    /// The first curve on the rows that were not drawn.
    pub fn out_of_bag(&mut self) -> Result<Drawn<'_>> {
        let left_out = memory::collect(self.times.iter().map(|&times| u32::from(times == 0)))?;
        Ok(self.curve_of(0, &left_out)?.0)
    }

    /// How often each row was drawn.
    pub fn times_by_row(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.draw_of_row.iter().map(|&draw| self.times[draw as usize])
    }

    pub fn has_every_class(&mut self) -> Result<bool> {
        let mut is_drawn: Vec<bool> = memory::zeroed(self.classes.count())?;
        let times = |row: usize| self.times[self.draw_of_row[row] as usize];
        let reweighted = &mut self.buffers.reweighted;
        let masses = self.reweighting.map(|own| own.masses(times, reweighted)).transpose()?;
        for (row, class) in self.classes.used_rows() {
            is_drawn[class] |= masses.map_or(times(row) > 0, |masses| masses[row] > 0.0);
        }
        Ok(!is_drawn.contains(&false))
    }

    /// One of `0..count`, at random.
    pub fn pick(&mut self, count: usize) -> Result<usize> {
        Ok(self.generator.as_mut().ok_or(Error::Invalid("measure"))?.index(count))
    }
}
