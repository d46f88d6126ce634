//! The Brier score: the mean squared difference between the predicted risk and the outcome.

use crate::curve::masses::Masses;
use crate::curve::tally::Tally;
use crate::error::Result;
use crate::measure::subject_mean::{influences, mean};
use crate::measure::{Join, Measure, Needs};

pub struct Brier;

impl Measure for Brier {
    fn needs(&self) -> Needs {
        Needs::Scores
    }

    fn join(&self) -> Option<Join> {
        Some(Join::Sum)
    }

    fn is_defined(&self, totals: [f64; 2]) -> bool {
        totals != [0.0; 2]
    }

    fn value(&self, curve: Masses) -> Result<f64> {
        mean(curve, squared_errors)
    }

    fn influence(&self, tally: &Tally) -> Result<Vec<[f64; 2]>> {
        Ok(self.value_and_influence(tally)?.1)
    }

    /// A row moves a mean by its distance from it.
    fn value_and_influence(&self, tally: &Tally) -> Result<(f64, Vec<[f64; 2]>)> {
        let curve = Masses::Tally(tally);
        let score = self.value(curve)?;
        Ok((score, influences(curve, |risk| squared_errors(risk).map(|error| error - score))?))
    }
}

/// The squared error of `[a control, a case]` with this risk.
pub(super) fn squared_errors(risk: f64) -> [f64; 2] {
    [risk.powi(2), (1.0 - risk).powi(2)]
}
