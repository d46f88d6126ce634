//! The bare value of a measure, which needs no influences.

use crate::curve::masses::Masses;
use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::{Error, Result};
use crate::measure::{area, Measure};
use crate::runtime::executor::Executor;
use crate::study::sample::{Outcome, Sample};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Summary {
    /// NaN when a class is empty.
    pub value: f64,
    /// The mass of `[controls, cases]`: their numbers, without weights.
    pub totals: [f64; 2],
}

/// The value on a marker's complete rows.
pub fn summarise(
    measure: &dyn Measure,
    marker: &Sample,
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Summary> {
    if matches!(marker.outcome(), Outcome::Several { .. } | Outcome::Censored(_)) {
        return Err(Error::Invalid("classes"));
    }
    if measure.is_area() {
        return area::summarise(marker, masses, executor);
    }
    let tally = Tally::summed_from(measure.ends(), marker, masses, executor)?;
    let totals = tally.totals();
    let value =
        if measure.is_defined(totals) { measure.value(Masses::Tally(&tally))? } else { f64::NAN };
    Ok(Summary { value, totals })
}

/// The value of each marker on its own complete rows.
pub fn summarise_markers(
    measure: &dyn Measure,
    markers: &[Sample],
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Vec<Summary>> {
    let rows = markers.first().map_or(0, Sample::rows);
    executor.map_problems(markers.len(), rows, |marker, executor| {
        summarise(measure, &markers[marker], masses, executor)
    })
}
