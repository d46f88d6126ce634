//! The one resampler: which rows a replicate holds, and the loop over replicates.

use crate::error::{Error, Result};
use crate::runtime::executor::{lock, Executor};
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::design::Design;
use crate::study::sample::CONTROL;
use std::sync::Mutex;

/// Enough work for one turn at the generator that waking a thread does not matter.
const DRAWS_PER_TURN: usize = 1 << 17;

/// Units (rows, or whole clusters) in strata, each stratum resampled to its own size.
pub struct Scheme {
    stratum_sizes: Vec<usize>,
    /// Units are numbered stratum by stratum, in order of appearance.
    unit_of_row: Vec<u32>,
}

impl Scheme {
    /// `strata` numbers the rows' classes from zero. Clusters that mix classes form a last stratum.
    pub fn new(strata: &[u32], clusters: Option<&[i32]>) -> Result<Self> {
        let design = Design { clusters, ..Design::default() }.check(strata.len())?;
        let mixed = strata.iter().max().map_or(0, |&last| last as usize + 1);
        let mut all_used = Vec::new();
        memory::refill(&mut all_used, strata.len(), CONTROL)?;
        let (mut unit_of_row, units) = match design.number_clusters(&all_used)? {
            Some(clusters) => (clusters.of_row, clusters.count),
            None => (memory::collect(0..strata.len() as u32)?, strata.len()),
        };
        let mut places: Vec<u32> = Vec::new();
        memory::refill(&mut places, units, u32::MAX)?;
        for (&unit, &stratum) in unit_of_row.iter().zip(strata) {
            let known = &mut places[unit as usize];
            *known = if [u32::MAX, stratum].contains(known) { stratum } else { mixed as u32 };
        }
        let mut stratum_sizes: Vec<usize> = memory::zeroed(mixed + 1)?;
        places.iter().for_each(|&stratum| stratum_sizes[stratum as usize] += 1);
        let mut next: Vec<usize> = memory::zeroed(mixed + 1)?;
        for stratum in 1..=mixed {
            next[stratum] = next[stratum - 1] + stratum_sizes[stratum - 1];
        }
        for place in &mut places {
            let stratum = *place as usize;
            *place = next[stratum] as u32;
            next[stratum] += 1;
        }
        unit_of_row.iter_mut().for_each(|unit| *unit = places[*unit as usize]);
        stratum_sizes.retain(|&size| size > 0);
        Ok(Self { stratum_sizes, unit_of_row })
    }

    pub(crate) fn units(&self) -> usize {
        self.stratum_sizes.iter().sum()
    }

    pub(crate) fn unit_of(&self, row: usize) -> u32 {
        self.unit_of_row[row]
    }

    /// Fills one draw for each unit.
    pub(crate) fn draw(&self, generator: &mut dyn Generator, mut draws: &mut [u32]) {
        for &size in &self.stratum_sizes {
            let (stratum, rest) = draws.split_at_mut(size);
            generator.fill_indices(size as u32, stratum);
            draws = rest;
        }
    }

    /// How often each unit was drawn.
    pub(crate) fn count(&self, draws: &[u32], times: &mut Vec<u32>) -> Result<()> {
        memory::refill(times, draws.len(), 0)?;
        let mut start = 0;
        for &size in &self.stratum_sizes {
            let times = &mut times[start..start + size];
            draws[start..start + size].iter().for_each(|&unit| times[unit as usize] += 1);
            start += size;
        }
        Ok(())
    }

    /// How often each row appears in one new replicate, for statistics computed elsewhere.
    pub fn replicate(&self, generator: &mut dyn Generator) -> Result<Vec<u32>> {
        let (mut draws, mut times) = (memory::zeroed(self.units())?, Vec::new());
        self.draw(generator, &mut draws);
        self.count(&draws, &mut times)?;
        memory::collect(self.unit_of_row.iter().map(|&unit| times[unit as usize]))
    }
}

/// A statistic of random draws.
pub(crate) trait Experiment: Sync {
    type Draw: Copy + Default;
    type Scratch: Default;

    /// The number of draws that a replicate takes.
    fn draws(&self) -> usize;
    /// The number of values that it gives.
    fn width(&self) -> usize;
    fn draw(&self, generator: &mut dyn Generator, draws: &mut [Self::Draw]);
    fn evaluate(
        &self,
        draws: &[Self::Draw],
        scratch: &mut Self::Scratch,
        values: &mut [f64],
    ) -> Result<()>;
}

/// Fills `output` with one replicate after another. Threads take turns at the generator, so the
/// draws come in the same order however many there are, and evaluate while another one draws.
pub(crate) fn repeat<E: Experiment>(
    experiment: &E,
    generator: &mut dyn Generator,
    output: &mut [f64],
    executor: Executor,
) -> Result<()> {
    let (draws, width) = (experiment.draws(), experiment.width());
    if draws == 0 || width == 0 || output.len() % width != 0 {
        return Err(Error::Invalid("replicates"));
    }
    let turns = output.chunks_mut(width * (DRAWS_PER_TURN / draws.max(width)).max(1));
    let tasks = 0..turns.len();
    let source = Mutex::new((generator, turns));
    executor.for_each(tasks, |(buffer, scratch): &mut (Vec<E::Draw>, E::Scratch), _| {
        let mut turn = lock(&source);
        let Some(output) = turn.1.next() else { return Ok(()) };
        let needed = output.len() / width * draws;
        if buffer.len() != needed {
            memory::refill(buffer, needed, E::Draw::default())?;
        }
        buffer.chunks_mut(draws).for_each(|draws| experiment.draw(turn.0, draws));
        drop(turn);
        let mut replicates = buffer.chunks(draws).zip(output.chunks_mut(width));
        replicates.try_for_each(|(draws, values)| experiment.evaluate(draws, scratch, values))
    })
}
