//! An estimate that was made elsewhere, whose rows bring their influences as their scores.

use crate::error::Result;
use crate::measure::estimator::Estimator;
use crate::measure::influence::{Influence, Rows};
use crate::runtime::executor::Executor;
use crate::runtime::memory;

/// Gives such an estimate a covariance under any design. Its value is reported as zero.
pub struct Given;

impl Estimator for Given {
    fn estimate(&self, rows: Rows, _: Executor) -> Result<Vec<Influence>> {
        let value = if rows.classes.sizes.contains(&0) { f64::NAN } else { 0.0 };
        let marker = &rows.markers[0];
        let by_row = memory::collect((0..marker.rows()).map(|row| marker.score(row)))?;
        Ok(vec![Influence::new(value, by_row)])
    }
}
