//! Estimates for the columns of a sparse matrix, in time that follows the stored scores.
//!
//! Rows that agree in outcome, weight, cluster and group are of one *kind*. A column's zeros of one
//! kind become a single row with a count, which changes no estimate and no variance.

use crate::error::{same_length, Error, Result};
use crate::inference::covariance::Estimates;
use crate::inference::groups::with_rows;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::design::Design;
use crate::study::groups::Groups;
use crate::study::sample::{Column, Outcome, Sample};
use crate::study::sparse::Sparse;

/// The kinds of rows. `outcome`, `design` and `groups` have a row for each kind.
#[derive(Clone, Copy)]
pub struct Kinds<'a> {
    /// The kind of each row of the matrix, from one.
    pub of_row: &'a [i32],
    /// The subjects that each row of the matrix stands for.
    pub row_counts: Option<&'a [f64]>,
    pub outcome: Outcome<'a>,
    /// Its `counts` are all the subjects of each kind.
    pub design: Design<'a>,
    /// The group of each kind, from one, and the number of groups.
    pub groups: Option<(&'a [i32], usize)>,
}

/// What is estimated from one marker under a design.
pub type Work<'a, T = Estimates> = &'a (dyn Fn(&[Sample], Design, Executor) -> Result<T> + Sync);

/// One result for each column within each group, the columns varying fastest.
pub fn estimate_columns<T: Default + Send>(
    work: Work<T>,
    matrix: Sparse,
    reversed: &[i32],
    kinds: Kinds,
    executor: Executor,
) -> Result<Vec<T>> {
    kinds.check(matrix.height())?;
    same_length(reversed.len(), matrix.width())?;
    let largest = matrix.longest() + kinds.outcome.rows();
    let mut found = executor.map_problems(matrix.width(), largest, |column, executor| {
        kinds.estimate(work, matrix.column(column)?, reversed[column] != 0, executor)
    })?;
    let (width, groups) = (matrix.width(), kinds.groups.map_or(1, |(_, count)| count));
    let cells = 0..width.saturating_mul(groups);
    memory::collect(cells.map(|at| std::mem::take(&mut found[at % width][at / width])))
}

impl Kinds<'_> {
    fn check(&self, height: usize) -> Result<()> {
        let count = self.outcome.rows();
        self.design.check(count)?;
        Design { counts: self.row_counts, ..Design::default() }.check(height)?;
        same_length(self.of_row.len(), height)?;
        self.groups.map_or(Ok(()), |(labels, _)| same_length(labels.len(), count))?;
        let are_within = |labels: &[i32], most: usize| {
            labels.iter().all(|&label| label > 0 && label as usize <= most)
        };
        let has_groups = self.groups.map_or(true, |(labels, most)| are_within(labels, most));
        (are_within(self.of_row, count) && has_groups).then_some(()).ok_or(Error::Invalid("groups"))
    }

    /// One column's estimate in each group.
    fn estimate<T>(
        &self,
        work: Work<T>,
        (rows, values): (&[i32], &[f64]),
        reversed: bool,
        executor: Executor,
    ) -> Result<Vec<T>> {
        // An entry for the zeros of each kind comes first, and then one for each stored score.
        let zeros = self.outcome.rows();
        let mut kinds = memory::with_capacity(zeros + rows.len())?;
        let mut counts = memory::with_capacity(zeros + rows.len())?;
        kinds.extend(0..zeros as u32);
        counts.extend((0..zeros).map(|kind| self.design.count(kind)));
        for &row in rows {
            let kind = self.of_row[row as usize] as usize - 1;
            let count = self.row_counts.map_or(1.0, |all| all[row as usize]);
            counts[kind] -= count;
            counts.push(count);
            kinds.push(kind as u32);
        }
        let groups = Groups::by(kinds.len(), self.groups.map_or(1, |(_, count)| count), |entry| {
            Some(self.groups.map_or(0, |(labels, _)| labels[kinds[entry] as usize] as usize - 1))
        })?;
        let classes = self.outcome.classes()?;
        memory::try_collect((0..groups.count()).map(|group| {
            let entries = || groups.rows_of(group).iter().map(|&entry| entry as usize);
            let score = |entry: usize| entry.checked_sub(zeros).map_or(0.0, |at| values[at]);
            let scores = memory::collect(entries().map(score))?;
            let counts = memory::collect(entries().map(|entry| counts[entry]))?;
            let kinds = memory::collect(entries().map(|entry| kinds[entry]))?;
            let shared = Design { counts: None, ..self.design };
            with_rows(&kinds, self.outcome, &classes, shared, |outcome, design| {
                let marker = Sample::new(Column::Real(&scores), outcome, reversed)?;
                work(&[marker], Design { counts: Some(&counts), ..design }, executor)
            })
        }))
    }
}
