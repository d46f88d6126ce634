//! Several measures of one marker, which is ranked once for all of them.

use crate::error::Result;
use crate::measure::influence::{Influence, Rows};
use crate::measure::Measure;
use crate::runtime::executor::Executor;
use crate::runtime::memory;

/// Measures that are one number each. A marker's estimates come in their order.
pub struct Several<'a>(pub Vec<Box<dyn Measure + 'a>>);

impl Measure for Several<'_> {
    fn merges_controls(&self) -> bool {
        self.0.iter().all(|measure| measure.merges_controls())
    }

    fn estimate(&self, rows: Rows, executor: Executor) -> Result<Vec<Influence>> {
        let measures = memory::collect(self.0.iter().map(AsRef::as_ref))?;
        Influence::by_tally(&measures, rows, executor)
    }
}
