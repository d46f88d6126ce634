//! A large group with rare cases, as a few counted rows.
//!
//! A measure of [ranks among cases](super::Needs::RanksAmongCases) needs only the number of
//! controls below, at and between the cases' scores. Counting those is the only work for each row.

use crate::error::Result;
use crate::runtime::memory;
use crate::study::groups::gather;
use crate::study::sample::{Class, Sample, BATCH, CASE, CONTROL, SKIP};

/// In a smaller group there is little to save.
const FEWEST_ROWS: usize = 1 << 10;
/// The scores and cells of this many cases stay in the second-level cache.
const MOST_CASES: usize = 1 << 15;
/// Each case gives up to three counted rows, which cost more than plain ones.
const FEWEST_ROWS_A_CASE: usize = 12;
/// With so many cells for each case, a cell seldom holds more than three.
const CELLS_A_CASE: usize = 16;

/// Rows in the order of the original scores, each of which stands for `counts` subjects.
pub(crate) struct Condensed {
    pub scores: Vec<f64>,
    pub classes: Vec<Class>,
    pub counts: Vec<f64>,
}

impl Condensed {
    /// Condenses some `rows` of a marker, if their cases are few enough for that to pay.
    pub fn new(marker: &Sample, classes: &[Class], rows: &[u32]) -> Result<Option<Self>> {
        if rows.len() < FEWEST_ROWS {
            return Ok(None);
        }
        let most = MOST_CASES.min(rows.len() / FEWEST_ROWS_A_CASE);
        let mut case_rows = memory::with_capacity::<u32>(most + 1)?;
        case_rows.extend(rows.iter().filter(|&&row| classes[row as usize] == CASE).take(most + 1));
        if case_rows.len() > most {
            return Ok(None);
        }
        let ladder = Ladder::new(gather(&case_rows, |row| marker.score(row))?)?;

        // Even places lie between cases, and odd ones at them. Each counts the skipped rows too.
        let mut by_place: Vec<[u32; 3]> = memory::zeroed(2 * ladder.rungs + 1)?;
        let (mut scores, mut below) = ([0.0; BATCH], [0; BATCH]);
        for rows in rows.chunks(BATCH) {
            scores.iter_mut().zip(rows).for_each(|(to, &row)| *to = marker.score(row as usize));
            ladder.count_below(&scores, &mut below);
            for ((&row, &score), &below) in rows.iter().zip(&scores).zip(&below) {
                let place =
                    2 * below as usize + usize::from(ladder.scores[below as usize] == score);
                let class = if score.is_nan() { SKIP } else { classes[row as usize] };
                by_place[place][usize::from(class)] += 1;
            }
        }

        let mut kept = memory::with_capacity(3 * ladder.rungs + 1)?;
        for (place, counts) in by_place.iter().enumerate() {
            let both = [CONTROL, CASE].map(|class| (place, class, counts[usize::from(class)]));
            kept.extend(both.into_iter().filter(|&(.., count)| count > 0));
        }
        Ok(Some(Self {
            scores: memory::collect(kept.iter().map(|&(place, ..)| place as f64))?,
            classes: memory::collect(kept.iter().map(|&(_, class, _)| class))?,
            counts: memory::collect(kept.iter().map(|&(.., count)| f64::from(count)))?,
        }))
    }
}

/// The cases' distinct scores, with a grid of equal cells from which a search among them starts.
struct Ladder {
    /// Ascending, and then enough NaN for any step: that is neither below a score nor equal to it.
    scores: Vec<f64>,
    rungs: usize,
    grid: Grid,
    /// The number of rungs in the cells before each.
    starts: Vec<u16>,
    /// How many halvings search the fullest cell.
    steps: u32,
}

#[derive(Clone, Copy)]
struct Grid {
    low: f64,
    scale: f64,
    last: f64,
}

impl Grid {
    /// Never falls as the score rises, even if `scale` is 0 or infinite.
    #[inline(always)]
    fn cell_of(self, score: f64) -> usize {
        ((score - self.low) * self.scale).max(0.0).min(self.last) as i32 as usize
    }
}

impl Ladder {
    fn new(mut cases: Vec<f64>) -> Result<Self> {
        cases.retain(|score| !score.is_nan());
        cases.sort_unstable_by(f64::total_cmp);
        cases.dedup();
        let (rungs, last) = (cases.len(), CELLS_A_CASE * cases.len());
        let mut finite = cases.iter().copied().filter(|score| score.is_finite());
        let low = finite.next().unwrap_or(0.0);
        let high = finite.next_back().unwrap_or(low);
        let grid = Grid { low, scale: last as f64 / (high - low), last: last as f64 };

        let mut starts: Vec<u16> = memory::zeroed(last + 1)?;
        cases.iter().for_each(|&score| starts[grid.cell_of(score)] += 1);
        let fullest = starts.iter().copied().max().unwrap_or(0);
        let mut before = 0;
        starts.iter_mut().for_each(|start| before += std::mem::replace(start, before));
        let steps = u16::BITS - fullest.leading_zeros();
        let padded = (0..rungs + (1 << steps)).map(|at| cases.get(at).copied().unwrap_or(f64::NAN));
        Ok(Self { scores: memory::collect(padded)?, rungs, grid, starts, steps })
    }

    /// The number of rungs below each score. All take the same steps, so no branch is mispredicted.
    fn count_below(&self, scores: &[f64; BATCH], below: &mut [u32; BATCH]) {
        for (below, &score) in below.iter_mut().zip(scores) {
            *below = u32::from(self.starts[self.grid.cell_of(score)]);
        }
        for step in (0..self.steps).rev() {
            let ahead = &self.scores[(1 << step) - 1..];
            for (below, &score) in below.iter_mut().zip(scores) {
                *below += u32::from(ahead[*below as usize] < score) << step;
            }
        }
    }
}
