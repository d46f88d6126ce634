//! The one resampler: which rows a replicate holds, and the loop over replicates.

use crate::error::{Error, Result};
use crate::runtime::executor::{lock, take_front, Executor};
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::design::Design;
use std::sync::Mutex;

/// Enough work for one turn at the generator that waking a thread does not matter.
const DRAWS_PER_TURN: usize = 1 << 17;

/// What is drawn: rows, or whole clusters. Each stratum is resampled to its own size.
pub(crate) struct Scheme {
    stratum_sizes: Vec<usize>,
    /// The draw that brings in each row. Draws are numbered stratum by stratum, in order of
    /// appearance.
    draw_of_row: Vec<u32>,
}

impl Scheme {
    /// `strata` numbers the rows' classes from zero. Clusters that mix classes form a last stratum.
    pub fn new(strata: &[u32], clusters: Option<&[i32]>) -> Result<Self> {
        let design = Design { clusters, ..Design::default() }.check(strata.len())?;
        let mixed = strata.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut draw_of_row, draws) = match design.number_clusters(|_| true)? {
            Some(clusters) => (clusters.of_row, clusters.count),
            None => (memory::collect(0..strata.len() as u32)?, strata.len()),
        };
        let mut places: Vec<u32> = Vec::new();
        memory::refill(&mut places, draws, u32::MAX)?;
        for (&draw, &stratum) in draw_of_row.iter().zip(strata) {
            let known = &mut places[draw as usize];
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
        draw_of_row.iter_mut().for_each(|draw| *draw = places[*draw as usize]);
        stratum_sizes.retain(|&size| size > 0);
        Ok(Self { stratum_sizes, draw_of_row })
    }

    pub(crate) fn draws(&self) -> usize {
        self.stratum_sizes.iter().sum()
    }

    pub(crate) fn draw_of_row(&self) -> &[u32] {
        &self.draw_of_row
    }

    /// Makes the draws of one replicate.
    pub(crate) fn draw(&self, generator: &mut dyn Generator, mut draws: &mut [u32]) {
        for &size in &self.stratum_sizes {
            let (stratum, rest) = draws.split_at_mut(size);
            generator.fill_indices(size as u32, stratum);
            draws = rest;
        }
    }

    /// How often each row or cluster was drawn.
    pub(crate) fn count(&self, draws: &[u32], times: &mut Vec<u32>) -> Result<()> {
        memory::refill(times, draws.len(), 0)?;
        let mut start = 0;
        for &size in &self.stratum_sizes {
            let times = &mut times[start..start + size];
            draws[start..start + size].iter().for_each(|&draw| times[draw as usize] += 1);
            start += size;
        }
        Ok(())
    }
}

/// A statistic of random draws.
pub(crate) trait Experiment: Sync {
    type Draw: Copy + Default;
    type Scratch: Default;

    /// The number of draws that a replicate takes.
    fn draws(&self) -> usize;

    fn draw(&self, generator: &mut dyn Generator, draws: &mut [Self::Draw]);

    /// Whether [`Self::evaluate`] takes random numbers too. It then gets the generator, and runs on
    /// the calling thread, one replicate at a time.
    fn is_sequential(&self) -> bool {
        false
    }

    /// Writes one replicate's values: those of each [`Output`] in turn.
    fn evaluate(
        &self,
        draws: &[Self::Draw],
        generator: Option<&mut dyn Generator>,
        scratch: &mut Self::Scratch,
        values: &mut [f64],
    ) -> Result<()>;
}

/// Room for `width` values of every replicate, one replicate after another.
pub struct Output<'a> {
    pub width: usize,
    pub values: &'a mut [f64],
}

/// The loop over replicates. Threads take turns at the generator, so the draws come in the same
/// order however many there are, and each evaluates its draws while another one is drawing.
pub(crate) fn repeat<E: Experiment>(
    experiment: &E,
    replicates: usize,
    generator: &mut dyn Generator,
    outputs: Vec<Output>,
    executor: Executor,
) -> Result<()> {
    let draws = experiment.draws();
    let fits = |output: &Output| output.width.checked_mul(replicates) == Some(output.values.len());
    if draws == 0 || !outputs.iter().all(fits) {
        return Err(Error::Invalid("replicates"));
    }
    let width: usize = outputs.iter().map(|output| output.width).sum();
    let is_sequential = experiment.is_sequential();
    let (per_turn, executor) = if is_sequential {
        (1, executor.for_rows(0))
    } else {
        ((DRAWS_PER_TURN / draws.max(width)).max(1), executor)
    };
    let source = Mutex::new((generator, outputs, replicates));
    let turns = 0..replicates.div_ceil(per_turn);
    executor.for_each(turns, |state: &mut (Vec<E::Draw>, Vec<f64>, E::Scratch), _| {
        let (buffer, values, scratch) = state;
        let mut turn = lock(&source);
        let (generator, outputs, remaining) = &mut *turn;
        let count = per_turn.min(*remaining);
        *remaining -= count;
        let mut outputs = memory::collect(outputs.iter_mut().map(|Output { width, values }| {
            Output { width: *width, values: take_front(values, count * *width) }
        }))?;
        if buffer.len() != count * draws {
            memory::refill(buffer, count * draws, E::Draw::default())?;
            memory::refill(values, width, 0.0)?;
        }
        buffer.chunks_mut(draws).for_each(|draws| experiment.draw(*generator, draws));
        // Letting go of the turn frees the generator for the next thread.
        let mut kept_turn = is_sequential.then_some(turn);
        for draws in buffer.chunks(draws) {
            let generator = kept_turn.as_mut().map(|turn| &mut *turn.0 as &mut dyn Generator);
            experiment.evaluate(draws, generator, scratch, values)?;
            let mut rest = values.as_mut_slice();
            for Output { width, values } in &mut outputs {
                take_front(values, *width).copy_from_slice(take_front(&mut rest, *width));
            }
        }
        Ok(())
    })
}
