//! The ranks from which a class is drawn.

use crate::error::Result;
use crate::runtime::memory;
use std::cell::OnceCell;

/// The subjects who share a score. Their `rank` is twice their midrank less one, and so is whole.
#[derive(Clone, Copy)]
pub struct Tie {
    pub size: i64,
    pub rank: i64,
}

pub struct Pool {
    /// By rising rank. There is at least one.
    pub ties: Vec<Tie>,
    /// The subjects below each tie, and the sum of their ranks.
    below: Vec<(i64, i128)>,
    pub size: i64,
    pub sum: i128,
    /// Sums of equally many ranks differ by multiples of this.
    pub span: i64,
    largest: usize,
    rest: OnceCell<Box<Pool>>,
}

impl Pool {
    pub fn new(ties: Vec<Tie>) -> Result<Self> {
        let (mut size, mut sum, mut span, mut largest) = (0, 0, 0, 0);
        let mut below = memory::with_capacity(ties.len())?;
        for (at, tie) in ties.iter().enumerate() {
            below.push((size, sum));
            size += tie.size;
            sum += i128::from(tie.size) * i128::from(tie.rank);
            if span != 1 {
                span = common_divisor(tie.rank - ties[at.saturating_sub(1)].rank, span);
            }
            if tie.size > ties[largest].size {
                largest = at;
            }
        }
        Ok(Self { ties, below, size, sum, span, largest, rest: OnceCell::new() })
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.size as f64
    }

    pub fn range(&self) -> f64 {
        (self.ties[self.ties.len() - 1].rank - self.ties[0].rank) as f64
    }

    /// The tie in which the lowest `drawn` subjects end.
    pub fn last_tie(&self, drawn: i64) -> usize {
        self.below.partition_point(|&(size, _)| size < drawn).saturating_sub(1)
    }

    /// The least sum of `drawn` ranks.
    pub fn least(&self, drawn: i64) -> i128 {
        let at = self.last_tie(drawn);
        let (size, sum) = self.below[at];
        sum + i128::from(drawn - size) * i128::from(self.ties[at].rank)
    }

    /// Whether `drawn` ranks add up to at most `sum`, if all draws agree on that.
    pub fn verdict(&self, drawn: i64, sum: i128) -> Option<bool> {
        if sum < self.least(drawn) {
            return Some(false);
        }
        (sum >= self.sum - self.least(self.size - drawn)).then_some(true)
    }

    pub fn largest(&self) -> Tie {
        self.ties[self.largest]
    }

    /// The pool without its largest tie, which must not be the only one.
    pub fn rest(&self) -> Result<&Self> {
        if let Some(rest) = self.rest.get() {
            return Ok(rest);
        }
        let mut ties = memory::collect(self.ties.iter().copied())?;
        ties.remove(self.largest);
        let rest = Self::new(ties)?;
        Ok(self.rest.get_or_init(|| Box::new(rest)))
    }
}

fn common_divisor(one: i64, other: i64) -> i64 {
    if other == 0 {
        one
    } else {
        common_divisor(other, one % other)
    }
}
