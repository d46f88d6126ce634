//! Columns made orthonormal over some weighted rows.

use crate::error::Result;
use crate::runtime::memory;
use crate::runtime::scale::normaliser;

/// A column is redundant if those before it leave less than this share of its length, as in `lm()`.
const TOLERANCE: f64 = 1e-7;

/// Some rows, each with its share of their mass.
pub(super) struct Shares(pub Vec<(usize, f64)>);

impl Shares {
    pub fn new(masses: impl Iterator<Item = (usize, f64)> + Clone) -> Result<Self> {
        let (count, total) =
            masses.clone().fold((0, 0.0), |(count, total), (_, mass)| (count + 1, total + mass));
        let mut shares = memory::with_capacity(count)?;
        shares.extend(masses.map(|(row, mass)| (row, mass / total)));
        Ok(Self(shares))
    }

    pub fn length(&self, column: &[f64]) -> f64 {
        self.product(column, column).sqrt()
    }

    fn product(&self, left: &[f64], right: &[f64]) -> f64 {
        self.0.iter().map(|&(row, share)| share * left[row] * right[row]).sum()
    }

    /// Takes the least-squares fit on an orthonormal `basis` off every row of `column`. Only these
    /// rows enter the fit, so the others may be infinite.
    pub fn remove_fit(&self, basis: &[Vec<f64>], column: &mut [f64]) -> Result<()> {
        let slopes = memory::collect(basis.iter().map(|own| self.product(own, column)))?;
        for (row, value) in column.iter_mut().enumerate() {
            *value -= basis.iter().zip(&slopes).map(|(own, slope)| own[row] * slope).sum::<f64>();
        }
        Ok(())
    }

    /// Gram and Schmidt's basis of `columns`, without those that are redundant on these rows.
    pub fn basis(&self, columns: &[Vec<f64>]) -> Result<Vec<Vec<f64>>> {
        let mut basis = memory::with_capacity(columns.len())?;
        for column in columns {
            // In units of the largest term, no square overflows or vanishes.
            let terms = self.0.iter().map(|&(row, share)| column[row].abs() * share.sqrt());
            let scale = normaliser(terms.fold(0.0, f64::max));
            let mut column = memory::collect(column.iter().map(|value| value * scale))?;
            let whole = self.length(&column);
            // The second pass removes what rounding left of a nearly redundant column's fit.
            self.remove_fit(&basis, &mut column)?;
            self.remove_fit(&basis, &mut column)?;
            let rest = self.length(&column);
            if rest > TOLERANCE * whole {
                column.iter_mut().for_each(|value| *value /= rest);
                basis.push(column);
            }
        }
        Ok(basis)
    }
}
