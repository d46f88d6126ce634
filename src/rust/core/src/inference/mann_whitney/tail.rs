//! A tail of the sum of ranks, by the best method that is affordable: counting; else a sum over how
//! many are drawn from the largest tie, with a tail of the other ranks for each; else a saddlepoint.
//!
//! A large tie, such as the zeros of a sparse marker, makes the distribution a row of separate
//! humps. A saddlepoint alone would smooth them over, and give p-values that are too small.

use super::pool::Pool;
use super::{counting, saddlepoint, Normal};
use crate::error::Result;
use crate::runtime::memory;

/// The work for one tail, in the multiplications of counting. This is enough to count 50 subjects.
const ALLOWANCE: f64 = 5e5;

/// Rough prices in the same unit, of a hypergeometric term and of a tie in a saddlepoint.
const TERM_PRICE: f64 = 25.0;
const TIE_PRICE: f64 = 200.0;

/// Once more humps than this straddle the sum they overlap, so this many are always afforded.
const LEAST_BRANCHES: f64 = 16.0;

/// A tie with a smaller share of the subjects moves the sum too little to leave humps. Against exact
/// tails of 10 to 20 smaller ties, the saddlepoint alone gave at least 0.92 of the p-value.
const LARGE_SHARE: f64 = 1.0 / 8.0;

/// The share of a tail below which a term is rounding error.
const NEGLIGIBLE: f64 = 1e-14;

#[derive(Clone, Copy)]
pub struct Tail {
    pub chance: f64,
    pub is_approximate: bool,
}

impl Tail {
    pub fn exact(chance: f64) -> Self {
        Self { chance, is_approximate: false }
    }
}

/// The chance that `drawn` ranks add up to at most `sum`.
pub fn lower_tail(pool: &Pool, drawn: i64, sum: i128, normal: Normal) -> Result<Tail> {
    let allowance = ALLOWANCE.max(LEAST_BRANCHES * saddlepoint_price(pool));
    Draw { pool, drawn, sum }.tail(allowance, normal)
}

fn saddlepoint_price(pool: &Pool) -> f64 {
    TIE_PRICE * (pool.ties.len() as f64 + 2.0)
}

#[derive(Clone, Copy)]
struct Draw<'a> {
    pool: &'a Pool,
    drawn: i64,
    sum: i128,
}

impl Draw<'_> {
    fn tail(self, allowance: f64, normal: Normal) -> Result<Tail> {
        let Self { pool, drawn, sum } = self;
        if let Some(verdict) = pool.verdict(drawn, sum) {
            return Ok(Tail::exact(f64::from(verdict)));
        }
        let slack = (sum - pool.least(drawn)) / i128::from(pool.span);
        if let Some(chance) = counting::lower_tail(pool, drawn, slack, allowance)? {
            return Ok(Tail::exact(chance));
        }
        if let Some(tail) = self.by_largest_tie(allowance, normal)? {
            return Ok(tail);
        }
        let chance = saddlepoint::lower_tail(pool, drawn, slack, normal);
        Ok(Tail { chance, is_approximate: true })
    }

    /// `None` if no tie is large, or too many numbers drawn from it leave the matter open.
    fn by_largest_tie(self, allowance: f64, normal: Normal) -> Result<Option<Tail>> {
        let tie = self.pool.largest();
        if (tie.size as f64) < LARGE_SHARE * self.pool.size as f64 {
            return Ok(None);
        }
        let most_terms = allowance / TERM_PRICE;
        let Some(terms) = hypergeometric(tie.size, self.pool.size, self.drawn, most_terms)? else {
            return Ok(None);
        };
        let (pool, allowance) = (self.pool.rest()?, allowance - TERM_PRICE * terms.len() as f64);
        let given = |taken: i64| {
            let sum = self.sum - i128::from(taken) * i128::from(tie.rank);
            Draw { pool, drawn: self.drawn - taken, sum }
        };
        // A term whose sum lies above its mean adds most of its chance to the tail.
        let mean = pool.mean();
        let lead = |taken: i64| {
            let drawn = (self.drawn - taken) as f64;
            self.sum as f64 - taken as f64 * tie.rank as f64 - drawn * mean
        };
        let rough: f64 = terms.iter().filter(|term| lead(term.0) >= 0.0).map(|term| term.1).sum();
        let (mut total, mut open) = (Tail::exact(0.0), Vec::new());
        for &(taken, chance) in terms.iter().filter(|term| term.1 > NEGLIGIBLE * rough) {
            let (draw, lead) = (given(taken), lead(taken));
            let is_clear = || chance * draw.hoeffding_bound(lead) < NEGLIGIBLE * rough;
            match pool.verdict(draw.drawn, draw.sum).or_else(|| is_clear().then_some(lead >= 0.0)) {
                Some(verdict) => total.chance += chance * f64::from(verdict),
                None => memory::push(&mut open, (draw, chance))?,
            }
            if open.len() as f64 * saddlepoint_price(pool) > allowance {
                return Ok(None);
            }
        }
        for &(draw, chance) in &open {
            let tail = draw.tail(allowance / open.len() as f64, normal)?;
            total.chance += chance * tail.chance;
            total.is_approximate |= tail.is_approximate;
        }
        Ok(Some(total))
    }

    /// A bound on the chance that the sum strays from its mean by `lead` (Hoeffding 1963).
    fn hoeffding_bound(self, lead: f64) -> f64 {
        let fewer = self.drawn.min(self.pool.size - self.drawn) as f64;
        (-2.0 * (lead / self.pool.range()).powi(2) / fewer).exp()
    }
}

/// Each number of `marked` subjects that a draw can hold, with its chance unless that underflows;
/// or `None` if there are more than `most`. Ratios keep their digits where log factorials would not.
fn hypergeometric(
    marked: i64,
    size: i64,
    drawn: i64,
    most: f64,
) -> Result<Option<Vec<(i64, f64)>>> {
    let (lowest, highest) = ((drawn + marked - size).max(0), drawn.min(marked));
    let [marked_share, drawn_share] = [marked, drawn].map(|part| part as f64 / size as f64);
    let variance = drawn as f64 * marked_share * (1.0 - marked_share) * (1.0 - drawn_share);
    // A normal density underflows 37 standard deviations from its mean.
    if ((highest - lowest) as f64).min(74.0 * variance.sqrt()) > most {
        return Ok(None);
    }
    let rise_to = |taken: i64| {
        (marked - taken + 1) as f64 * (drawn - taken + 1) as f64
            / (taken as f64 * (size - marked - drawn + taken) as f64)
    };
    let middle = ((drawn as f64 * marked_share).round() as i64).clamp(lowest, highest);
    let mut terms = Vec::new();
    let (mut taken, mut chance) = (middle, 1.0);
    while taken <= highest && chance > f64::MIN_POSITIVE {
        memory::push(&mut terms, (taken, chance))?;
        (taken, chance) = (taken + 1, chance * rise_to(taken + 1));
    }
    (taken, chance) = (middle, 1.0);
    while taken > lowest && chance > f64::MIN_POSITIVE {
        (taken, chance) = (taken - 1, chance / rise_to(taken));
        memory::push(&mut terms, (taken, chance))?;
    }
    let total: f64 = terms.iter().map(|term| term.1).sum();
    terms.iter_mut().for_each(|term| term.1 /= total);
    Ok(Some(terms))
}
