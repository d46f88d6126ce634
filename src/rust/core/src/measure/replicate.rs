//! One bootstrap replicate, as a measure sees it.

use crate::curve::drawn::{Drawn, RunningMass, SortedRows};
use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::{Error, Result};
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::classes::Classes;

/// Buffers that a thread reuses from one replicate to the next.
#[derive(Default)]
pub(crate) struct Buffers {
    running: RunningMass,
    tally: Tally,
}

pub struct Replicate<'a> {
    /// The marker's one curve, or one for each of the measure's pairs.
    pub(crate) curves: &'a [SortedRows],
    pub(crate) classes: &'a Classes,
    /// Row `i` was drawn `times[draw_of_row[i]]` times.
    pub(crate) times: &'a [u32],
    pub(crate) draw_of_row: &'a [u32],
    pub(crate) buffers: &'a mut Buffers,
    /// Only a sequential measure has it.
    pub(crate) generator: Option<&'a mut dyn Generator>,
}

impl Replicate<'_> {
    /// One of the measure's curves, unless it lacks a class.
    pub fn curve(&mut self, index: usize) -> Result<Option<Drawn<'_>>> {
        let curve = self.curves[index].curve(self.times, &mut self.buffers.running)?;
        Ok((!curve.totals().contains(&0.0)).then_some(curve))
    }

    /// The first curve without the scores that were not drawn, so with thresholds of its own.
    pub fn tally(&mut self) -> Result<Option<&Tally>> {
        let Buffers { running, tally } = self.buffers;
        let curve = self.curves[0].curve(self.times, running)?;
        if curve.totals().contains(&0.0) {
            return Ok(None);
        }
        curve.write_tally(tally)?;
        Ok(Some(tally))
    }

    /// The first curve on the rows that were not drawn.
    pub fn out_of_bag(&mut self) -> Result<Drawn<'_>> {
        let left_out = memory::collect(self.times.iter().map(|&times| u32::from(times == 0)))?;
        self.curves[0].curve(&left_out, &mut self.buffers.running)
    }

    /// How often each row was drawn.
    pub fn times_by_row(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.draw_of_row.iter().map(|&draw| self.times[draw as usize])
    }

    pub fn has_every_class(&self) -> Result<bool> {
        let mut is_drawn: Vec<bool> = memory::zeroed(self.classes.count())?;
        for ((_, class), times) in self.classes.used_rows().zip(self.times_by_row()) {
            is_drawn[class] |= times > 0;
        }
        Ok(!is_drawn.contains(&false))
    }

    /// One of `0..count`, at random.
    pub fn pick(&mut self, count: usize) -> Result<usize> {
        Ok(self.generator.as_mut().ok_or(Error::Invalid("measure"))?.index(count))
    }
}
