//! How the rows were sampled.

use crate::error::{same_length, Error, Result};
use crate::runtime::memory;
use std::borrow::Cow;

#[derive(Clone, Copy, Default)]
pub struct Design<'a> {
    /// The subjects that each row stands for.
    pub counts: Option<&'a [f64]>,
    /// The sampling weight of each of those subjects.
    pub weights: Option<&'a [f64]>,
    /// Rows with the same label are not independent.
    pub clusters: Option<&'a [i32]>,
}

/// Clusters numbered from zero, in order of appearance.
pub(crate) struct Clusters {
    /// Meaningless for a skipped row.
    pub of_row: Vec<u32>,
    pub count: usize,
}

impl<'a> Design<'a> {
    pub fn check(self, rows: usize) -> Result<Self> {
        for column in [self.counts, self.weights].into_iter().flatten() {
            same_length(column.len(), rows)?;
            if !column.iter().all(|value| value.is_finite() && *value >= 0.0) {
                return Err(Error::Invalid("weights"));
            }
        }
        self.clusters.map_or(Ok(()), |clusters| same_length(clusters.len(), rows))?;
        Ok(self)
    }

    #[inline]
    pub(crate) fn count(&self, row: usize) -> f64 {
        self.counts.map_or(1.0, |counts| counts[row])
    }

    #[inline]
    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    #[inline]
    pub(crate) fn mass(&self, row: usize) -> f64 {
        self.count(row) * self.weight(row)
    }

    /// What each row adds to a tally, unless that is one for all of them.
    pub fn masses(&self) -> Result<Option<Cow<'a, [f64]>>> {
        Ok(match (self.counts, self.weights) {
            (Some(counts), Some(weights)) => {
                Some(memory::collect(counts.iter().zip(weights).map(|(c, w)| c * w))?.into())
            }
            (counts, weights) => counts.or(weights).map(Cow::Borrowed),
        })
    }

    pub(crate) fn number_clusters(
        &self,
        is_used: impl Fn(usize) -> bool,
    ) -> Result<Option<Clusters>> {
        let Some(labels) = self.clusters else { return Ok(None) };
        let mut numbers = std::collections::HashMap::new();
        let mut of_row = memory::zeroed(labels.len())?;
        for (row, &label) in labels.iter().enumerate().filter(|&(row, _)| is_used(row)) {
            numbers.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
            let next = numbers.len() as u32;
            of_row[row] = *numbers.entry(label).or_insert(next);
        }
        Ok(Some(Clusters { of_row, count: numbers.len() }))
    }
}
