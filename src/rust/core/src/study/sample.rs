//! Scores and outcomes, read in place from the caller's memory.

use crate::error::{same_length, Error, Result};
use crate::rank::key::{key_of, Key};
use crate::runtime::executor::{ranges, Executor};
use crate::runtime::memory;
use crate::runtime::vector::prefetch;
use crate::study::follow_up::FollowUp;
use std::ops::Range;

/// With this many rows, twice a rank fits in 32 bits and twice the number of pairs in 64.
pub const MAX_ROWS: usize = i32::MAX as usize;

/// [`CONTROL`], [`CASE`] or [`SKIP`]. The first two index arrays of `[controls, cases]`.
pub type Class = u8;
pub const CONTROL: Class = 0;
pub const CASE: Class = 1;
/// A row with a missing value, or with an outcome that is neither class.
pub const SKIP: Class = 2;

/// Rows decoded at a time: few enough to stay in the first-level cache.
pub(crate) const BATCH: usize = 256;
pub(crate) const ROWS_PER_TASK: usize = 1 << 16;

/// Numbers as R stores them. NaN and `i32::MIN` are missing.
#[derive(Clone, Copy)]
pub enum Column<'a> {
    Real(&'a [f64]),
    Integer(&'a [i32]),
}

#[inline]
fn widen(value: i32) -> f64 {
    if value == i32::MIN {
        f64::NAN
    } else {
        f64::from(value)
    }
}

impl Column<'_> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Real(values) => values.len(),
            Self::Integer(values) => values.len(),
        }
    }

    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Real(values) => values[row],
            Self::Integer(values) => widen(values[row]),
        }
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        match self {
            Self::Real(values) => Self::Real(&values[rows]),
            Self::Integer(values) => Self::Integer(&values[rows]),
        }
    }

    /// Calls `visit` with each target and the value of its row, in a loop that vectorises.
    #[inline(always)]
    fn zip_from<T>(
        &self,
        start: usize,
        targets: impl Iterator<Item = T>,
        mut visit: impl FnMut(T, f64),
    ) {
        match self {
            Self::Real(values) => targets.zip(&values[start..]).for_each(|(t, &v)| visit(t, v)),
            Self::Integer(values) => {
                targets.zip(&values[start..]).for_each(|(t, &v)| visit(t, widen(v)));
            }
        }
    }

    /// The values present, if there are no more than two.
    pub fn two_values(&self, executor: Executor) -> Result<Option<Vec<f64>>> {
        let mut present = (0..self.rows()).map(|row| self.get(row)).filter(|v| !v.is_nan());
        let Some(first) = present.next() else { return Ok(Some(Vec::new())) };
        let Some(second) = present.find(|&value| value != first) else {
            return Ok(Some(vec![first]));
        };
        let tasks = ranges(self.rows(), ROWS_PER_TASK);
        let has_third = executor.for_rows(self.rows() / 8).map(tasks, |(): &mut (), rows| {
            let mut found = false;
            self.zip_from(rows.start, rows, |_, value| {
                found |= (value != first) & (value != second) & !value.is_nan();
            });
            Ok(found)
        })?;
        Ok((!has_third.contains(&true)).then(|| vec![first, second]))
    }
}

#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// Values, and the two that mean `[control, case]`.
    Coded(Column<'a>, [f64; 2]),
    Classes(&'a [Class]),
    /// More than two classes, numbered from zero. A label of `count` or more is no class.
    Several {
        labels: &'a [u32],
        count: usize,
    },
    Censored(FollowUp<'a>),
}

#[inline]
fn class_of<T: PartialEq>(value: T, [control, case]: [T; 2]) -> Class {
    let is_case = u8::from(value == case);
    SKIP - 2 * (u8::from(value == control) | is_case) + is_case
}

impl Outcome<'_> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Coded(column, _) => column.rows(),
            Self::Classes(classes) => classes.len(),
            Self::Several { labels, .. } => labels.len(),
            Self::Censored(follow_up) => follow_up.statuses.rows(),
        }
    }

    #[inline(always)]
    fn read(&self, start: usize, classes: &mut [Class]) {
        match *self {
            Self::Coded(Column::Integer(values), codes)
                if codes.map(|code| widen(code as i32)) == codes =>
            {
                let codes = codes.map(|code| code as i32);
                classes
                    .iter_mut()
                    .zip(&values[start..])
                    .for_each(|(class, &v)| *class = class_of(v, codes));
            }
            Self::Coded(column, codes) => {
                column.zip_from(start, classes.iter_mut(), |class, v| *class = class_of(v, codes));
            }
            Self::Classes(all) => classes.copy_from_slice(&all[start..][..classes.len()]),
            Self::Censored(FollowUp { statuses, .. }) => {
                statuses.zip_from(start, classes.iter_mut(), |class, status| {
                    *class = FollowUp::class_of(status);
                });
            }
            // Only says which rows have a class. `Classes::new` puts their labels back.
            Self::Several { labels, count } => {
                for (class, &label) in classes.iter_mut().zip(&labels[start..]) {
                    *class = if (label as usize) < count { CONTROL } else { SKIP };
                }
            }
        }
    }

    pub fn classes(&self) -> Result<Vec<Class>> {
        let mut classes = memory::zeroed(self.rows())?;
        self.read(0, &mut classes);
        Ok(classes)
    }
}

/// One marker and the outcome, on the same rows.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    scores: Column<'a>,
    outcome: Outcome<'a>,
    sign: f64,
}

impl<'a> Sample<'a> {
    /// With `negated`, scores are read with the opposite sign, which saves a copy of them.
    pub fn new(scores: Column<'a>, outcome: Outcome<'a>, negated: bool) -> Result<Self> {
        same_length(scores.rows(), outcome.rows())?;
        if scores.rows() > MAX_ROWS {
            return Err(Error::TooManyRows);
        }
        Ok(Self { scores, outcome, sign: if negated { -1.0 } else { 1.0 } })
    }

    pub fn rows(&self) -> usize {
        self.scores.rows()
    }

    pub fn score(&self, row: usize) -> f64 {
        self.sign * self.scores.get(row) + 0.0
    }

    pub fn outcome(&self) -> Outcome<'a> {
        self.outcome
    }

    pub(crate) fn with_classes(self, classes: &'a [Class]) -> Self {
        Self { outcome: Outcome::Classes(classes), ..self }
    }

    /// Calls `visit` with the keys and the classes of each batch of `rows`.
    #[inline(always)]
    pub(crate) fn read(&self, rows: Range<usize>, mut visit: impl FnMut(&[Key], &[Class])) {
        let (mut keys, mut classes) = ([0; BATCH], [SKIP; BATCH]);
        for start in rows.clone().step_by(BATCH) {
            let len = BATCH.min(rows.end - start);
            let (keys, classes) = (&mut keys[..len], &mut classes[..len]);
            self.outcome.read(start, classes);
            let mut any_missing = false;
            self.scores.zip_from(start, keys.iter_mut(), |key, score| {
                *key = key_of(self.sign * score);
                any_missing |= score.is_nan();
            });
            if any_missing {
                self.skip_missing(start, classes);
            }
            match self.scores.slice(start + len..rows.end.min(start + len + BATCH)) {
                Column::Real(next) => prefetch(next),
                Column::Integer(next) => prefetch(next),
            }
            visit(keys, classes);
        }
    }

    /// Writes the classes of the rows from `start`, whether or not they have a score.
    #[inline(always)]
    pub(crate) fn read_outcome(&self, start: usize, classes: &mut [Class]) {
        self.outcome.read(start, classes);
    }

    #[inline(always)]
    pub(crate) fn skip_missing(&self, start: usize, classes: &mut [Class]) {
        self.scores.zip_from(start, classes.iter_mut(), |class, score| {
            *class = if score.is_nan() { SKIP } else { *class };
        });
    }
}
