//! Estimates within groups of rows.

use crate::error::{same_length, Error, Result};
use crate::inference::covariance::{estimate, Estimates};
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::complete_classes;
use crate::study::design::Design;
use crate::study::sample::{Column, Outcome, Sample};

/// The rows of each group.
pub struct Groups {
    rows: Vec<u32>,
    starts: Vec<usize>,
}

impl Groups {
    /// `labels` run from one to `count`.
    pub fn new(labels: &[i32], count: usize) -> Result<Self> {
        let mut starts: Vec<usize> = memory::zeroed(count + 1)?;
        for &label in labels {
            let index = usize::try_from(label).ok().filter(|label| (1..=count).contains(label));
            starts[index.ok_or(Error::Invalid("groups"))? - 1] += 1;
        }
        for group in 1..=count {
            starts[group] += starts[group - 1];
        }
        let mut rows = memory::zeroed(labels.len())?;
        for (row, &label) in labels.iter().enumerate().rev() {
            let start = &mut starts[label as usize - 1];
            *start -= 1;
            rows[*start] = row as u32;
        }
        Ok(Self { rows, starts })
    }

    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    fn rows_of(&self, group: usize) -> &[u32] {
        &self.rows[self.starts[group]..self.starts[group + 1]]
    }
}

fn gather<T>(rows: &[u32], value: impl Fn(usize) -> T) -> Result<Vec<T>> {
    memory::collect(rows.iter().map(|&row| value(row as usize)))
}

/// One result for each set of markers within each group, the sets varying fastest. The markers of
/// a set are estimated together, on the rows where all of them are present.
pub fn estimate_by_group(
    sets: &[&[Sample]],
    design: Design,
    groups: Option<&Groups>,
    executor: Executor,
) -> Result<Vec<Estimates>> {
    let rows = sets.first().and_then(|set| set.first()).map_or(0, Sample::rows);
    let Some(groups) = groups else {
        return executor
            .map_problems(sets.len(), rows, |set, executor| estimate(sets[set], design, executor));
    };
    same_length(groups.rows.len(), rows)?;
    let design = design.check(rows)?;
    let classes =
        sets.iter().map(|set| complete_classes(set, None, executor)).collect::<Result<Vec<_>>>()?;
    let largest = (0..groups.count()).map(|group| groups.rows_of(group).len()).max().unwrap_or(0);
    executor.map_problems(groups.count() * sets.len(), largest, |problem, executor| {
        let (rows, set) = (groups.rows_of(problem / sets.len()), problem % sets.len());
        let classes = gather(rows, |row| classes[set][row])?;
        let scores = sets[set].iter().map(|sample| gather(rows, |row| sample.score(row)));
        let scores = scores.collect::<Result<Vec<_>>>()?;
        let samples = scores
            .iter()
            .map(|scores| Sample::new(Column::Real(scores), Outcome::Classes(&classes), false));
        let counts = design.counts.map(|all| gather(rows, |row| all[row])).transpose()?;
        let weights = design.weights.map(|all| gather(rows, |row| all[row])).transpose()?;
        let clusters = design.clusters.map(|all| gather(rows, |row| all[row])).transpose()?;
        let design = Design {
            counts: counts.as_deref(),
            weights: weights.as_deref(),
            clusters: clusters.as_deref(),
        };
        estimate(&samples.collect::<Result<Vec<_>>>()?, design, executor)
    })
}
