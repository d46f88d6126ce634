//! A matrix of markers that stores only the scores that are not zero, column after column.

use crate::error::{same_length, Error, Result};

#[derive(Clone, Copy)]
pub struct Sparse<'a> {
    starts: &'a [i32],
    rows: &'a [i32],
    values: &'a [f64],
    height: usize,
}

impl<'a> Sparse<'a> {
    /// Column `j` has the `rows` and `values` from `starts[j]` up to `starts[j + 1]`.
    pub fn new(
        starts: &'a [i32],
        rows: &'a [i32],
        values: &'a [f64],
        height: usize,
    ) -> Result<Self> {
        same_length(rows.len(), values.len())?;
        let is_valid = starts.first() == Some(&0)
            && starts.windows(2).all(|pair| pair[0] <= pair[1])
            && starts[starts.len() - 1] as usize <= rows.len();
        is_valid.then_some(Self { starts, rows, values, height }).ok_or(Error::Invalid("matrix"))
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn width(&self) -> usize {
        self.starts.len() - 1
    }

    /// The most scores that one column stores.
    pub fn longest(&self) -> usize {
        self.starts.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0)
    }

    /// The rows of a column's scores, which rise and lie within the matrix, and those scores.
    pub fn column(&self, column: usize) -> Result<(&'a [i32], &'a [f64])> {
        let own = self.starts[column] as usize..self.starts[column + 1] as usize;
        let rows = &self.rows[own.clone()];
        let is_within = |row: &i32| (*row as usize) < self.height;
        let is_valid = rows.windows(2).all(|pair| pair[0] < pair[1])
            && rows.first().into_iter().chain(rows.last()).all(is_within);
        is_valid.then_some((rows, &self.values[own])).ok_or(Error::Invalid("matrix"))
    }
}
