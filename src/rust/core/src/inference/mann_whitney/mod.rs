//! The Mann-Whitney test, given the ties. Under its null the cases are a random draw from all
//! subjects, so a p-value is a tail of the sum of the ranks that are drawn.

mod counting;
mod pool;
mod saddlepoint;
mod tail;
mod untied;

use crate::curve::tally::Tally;
use crate::curve::{between, Curve};
use crate::error::Result;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use pool::{Pool, Tie};
use tail::{lower_tail, Tail};

/// The standard normal distribution function.
pub type Normal = fn(f64) -> f64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alternative {
    TwoSided,
    Less,
    Greater,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Test {
    /// The pairs in which the case scores higher, with a half for each tie.
    pub wins: f64,
    /// NaN if a class is empty, and without ties until [`finish`] has run.
    pub p: f64,
    pub is_approximate: bool,
    /// The sizes of the smaller and the larger class, if the test awaits [`finish`].
    untied: Option<[usize; 2]>,
}

impl Test {
    /// The masses of the `tally` must be whole numbers.
    pub fn new(tally: &Tally, alternative: Alternative, normal: Normal) -> Result<Self> {
        let [controls, cases] = tally.totals();
        if controls == 0.0 || cases == 0.0 {
            return Ok(Self { wins: f64::NAN, p: f64::NAN, ..Self::default() });
        }
        let (mut ties, mut sum) = (memory::with_capacity(tally.points())?, 0);
        for point in 1..tally.points() {
            let below = tally.below(point - 1);
            let here = between(below, tally.below(point));
            let size = (here[0] + here[1]) as i64;
            let rank = 2 * (below[0] + below[1]) as i64 + size;
            if size > 0 {
                ties.push(Tie { size, rank });
                sum += here[1] as i128 * i128::from(rank);
            }
        }
        let (drawn, others) = (cases as i128, controls as i128);
        let wins = (sum - drawn * drawn) as f64 / 2.0;
        let sizes = [controls.min(cases), controls.max(cases)];
        if ties.len() as f64 == controls + cases && untied::is_affordable(sizes) {
            let untied = Some(sizes.map(|size| size as usize));
            return Ok(Self { wins, p: f64::NAN, is_approximate: false, untied });
        }
        // The nearer end of the distribution is the cheaper, and the one whose digits matter.
        let is_high = sum > drawn * (drawn + others);
        if is_high {
            ties.reverse();
            ties.iter_mut().for_each(|tie| tie.rank = -tie.rank);
            sum = -sum;
        }
        let pool = Pool::new(ties)?;
        let Tail { chance, is_approximate } = p_value(alternative, is_high, |step| {
            lower_tail(&pool, cases as i64, sum - step, normal)
        })?;
        Ok(Self { wins, p: chance, is_approximate, untied: None })
    }
}

/// `nearer(0)` is the tail from the statistic to the nearer end, which `is_high` or low, and
/// `nearer(1)` is the same without the statistic's own value. Two sides double the smaller tail.
fn p_value(
    alternative: Alternative,
    is_high: bool,
    nearer: impl Fn(i128) -> Result<Tail>,
) -> Result<Tail> {
    let farther = || nearer(1).map(|tail| Tail { chance: 1.0 - tail.chance, ..tail });
    let tail = if alternative == Alternative::TwoSided {
        let mut tail = nearer(0)?;
        // Ties can skew the distribution so that the nearer tail is the larger one.
        if tail.chance > 0.5 {
            tail = farther()?;
        }
        Tail { chance: 2.0 * tail.chance, ..tail }
    } else if is_high == (alternative == Alternative::Greater) {
        nearer(0)?
    } else {
        farther()?
    };
    Ok(Tail { chance: tail.chance.clamp(0.0, 1.0), ..tail })
}

/// Gives the tests without ties their p-values. Those of the same sizes share one distribution.
pub fn finish(tests: &mut [Test], alternative: Alternative, executor: Executor) -> Result<()> {
    let mut sorted = memory::collect(tests.iter_mut())?;
    sorted.sort_unstable_by_key(|test| test.untied);
    let mut batches = Vec::new();
    for batch in sorted.chunk_by_mut(|one, other| one.untied == other.untied) {
        if let Some(sizes) = batch[0].untied {
            memory::push(&mut batches, (sizes, batch))?;
        }
    }
    executor.for_each(batches.into_iter(), |(): &mut (), (sizes, batch)| {
        let (tails, pairs) = (untied::lower_tails(sizes)?, sizes[0] * sizes[1]);
        for test in batch {
            let (wins, losses) = (test.wins as usize, pairs - test.wins as usize);
            let nearer = |step: i128| {
                let at = wins.min(losses).checked_sub(step as usize);
                Ok(Tail::exact(at.map_or(0.0, |at| tails[at])))
            };
            test.p = p_value(alternative, wins > losses, nearer)?.chance;
        }
        Ok(())
    })
}
