//! Any measure of each column of a sparse matrix. A column's zeros are one tie, so they become two
//! rows: one with the mass of all its controls, and one with that of all its cases.

use crate::error::{same_length, Result};
use crate::measure::summary::{summarise, Summary};
use crate::measure::Measure;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::sample::{Class, Column, Outcome, Sample, CASE, CONTROL, SKIP};
use crate::study::sparse::Sparse;

/// The zeros' mass is found by subtraction, unless it is less than this share of its class.
const LEAST_SUBTRACTED: f64 = 1.0 / 64.0;

/// As [`crate::measure::summary::summarise_markers`], in time that follows the number of stored values.
pub fn summarise_sparse(
    measure: &dyn Measure,
    matrix: Sparse,
    outcome: Outcome,
    reversed: &[i32],
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Vec<Summary>> {
    same_length(matrix.width(), reversed.len())?;
    same_length(matrix.height(), outcome.rows())?;
    masses.map_or(Ok(()), |masses| same_length(masses.len(), outcome.rows()))?;
    let all = AllRows::new(outcome.classes()?, masses);
    executor.map_problems(matrix.width(), matrix.longest(), |index, executor| {
        let (rows, values) = matrix.column(index)?;
        let positions = || rows.iter().map(|&row| row as usize);
        let scores = followed_by(values.iter().copied(), [0.0; 2])?;
        let classes = followed_by(positions().map(|row| all.classes[row]), [CONTROL, CASE])?;
        let masses = followed_by(positions().map(|row| all.mass(row)), all.mass_outside(rows))?;
        let marker =
            Sample::new(Column::Real(&scores), Outcome::Classes(&classes), reversed[index] != 0)?;
        summarise(measure, &marker, Some(&masses), executor)
    })
}

fn followed_by<T>(items: impl ExactSizeIterator<Item = T>, last: [T; 2]) -> Result<Vec<T>> {
    let mut all = memory::with_capacity(items.len() + 2)?;
    all.extend(items.chain(last));
    Ok(all)
}

struct AllRows<'a> {
    classes: Vec<Class>,
    masses: Option<&'a [f64]>,
    totals: [f64; 2],
}

impl<'a> AllRows<'a> {
    fn new(classes: Vec<Class>, masses: Option<&'a [f64]>) -> Self {
        let all = Self { classes, masses, totals: [0.0; 2] };
        Self { totals: all.mass_of(0..all.classes.len()), ..all }
    }

    fn mass(&self, row: usize) -> f64 {
        self.masses.map_or(1.0, |masses| masses[row])
    }

    /// The mass of `[controls, cases]` in some rows.
    fn mass_of(&self, rows: impl Iterator<Item = usize>) -> [f64; 2] {
        let mut sums = [0.0; SKIP as usize + 1];
        rows.for_each(|row| sums[usize::from(self.classes[row])] += self.mass(row));
        [sums[0], sums[1]]
    }

    fn mass_outside(&self, stored: &[i32]) -> [f64; 2] {
        let inside = self.mass_of(stored.iter().map(|&row| row as usize));
        let outside = [0, 1].map(|class| self.totals[class] - inside[class]);
        let keeps_digits = |class: usize| outside[class] >= self.totals[class] * LEAST_SUBTRACTED;
        if self.masses.is_none() || (keeps_digits(0) && keeps_digits(1)) {
            return outside;
        }
        let mut stored = stored.iter().map(|&row| row as usize).peekable();
        self.mass_of((0..self.classes.len()).filter(|row| stored.next_if_eq(row).is_none()))
    }
}
