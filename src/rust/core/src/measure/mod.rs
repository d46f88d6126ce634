//! What can be estimated. Each file holds one measure behind the [`Measure`] trait, which gives it
//! groups, counts, weights, clusters and resampling.

pub mod accuracy;
pub mod area;
pub mod average_precision;
pub mod binormal;
pub mod censored;
pub mod class_average;
pub mod concordance;
pub(crate) mod condensed;
pub mod given;
pub mod influence;
pub mod ks;
pub mod multiclass;
pub mod partial_area;
pub mod rates;
pub mod replicate;
pub mod several;
pub mod sparse;

use crate::curve::masses::Masses;
use crate::curve::tally::Tally;
use crate::curve::{Curve, Ends};
use crate::error::{Error, Result};
use crate::measure::censored::timeline::Horizon;
use crate::measure::censored::{Followed, Role};
use crate::measure::influence::{Influence, Rows};
use crate::measure::multiclass::Pair;
use crate::measure::replicate::Replicate;
use crate::runtime::executor::Executor;
use crate::study::sample::{Outcome, Sample};

/// A measure that is one number needs only [`Self::value`] and [`Self::influence`]. The other
/// methods are for one that has a faster kernel, several numbers or several curves.
pub trait Measure: Sync {
    /// The value on a curve that has both controls and cases.
    fn value(&self, _curve: Masses) -> Result<f64> {
        Err(Error::Invalid("measure"))
    }

    /// For each distinct score, the influence of `[a control, a case]` that has it: the derivative
    /// of the value with respect to that row's mass, times the total mass of its class.
    fn influence(&self, _tally: &Tally) -> Result<Vec<[f64; 2]>> {
        Err(Error::Invalid("measure"))
    }

    /// [`Ends::Both`] if the measure divides by [`Curve::above`], which must then keep its digits.
    fn ends(&self) -> Ends {
        Ends::Bottom
    }

    /// Whether the measure reads no scores, and is the same if the controls between two
    /// neighbouring cases are tied. With rare cases that makes the tally far shorter.
    fn merges_controls(&self) -> bool {
        false
    }

    /// Whether this is the plain area, for which small groups have a kernel of their own.
    fn is_area(&self) -> bool {
        false
    }

    /// The curves that the measure reads, unless that is the one curve of one marker. A measure
    /// that names its curves is given all the markers at once.
    fn pairs(&self) -> Option<&[Pair]> {
        None
    }

    /// The value on the complete rows of the markers given.
    fn summarise(
        &self,
        markers: &[Sample],
        masses: Option<&[f64]>,
        executor: Executor,
    ) -> Result<Summary> {
        summarise_tally(self, &markers[0], masses, executor)
    }

    /// Each number that the measure estimates, with the influence of every row on it.
    fn estimate(&self, rows: Rows, executor: Executor) -> Result<Vec<Influence>> {
        Influence::by_tally(&[self], rows, executor)
    }

    /// With a censored outcome, the estimate of each marker at one horizon after another. The
    /// influences are in the order of the timeline, and take all rows as one class.
    fn estimate_censored(&self, rows: &Followed, executor: Executor) -> Result<Vec<Influence>> {
        censored::at_horizons(self, rows, executor)
    }

    /// With a censored outcome, what each place counts for in one class at a horizon.
    fn write_roles(&self, rows: &Followed, horizon: Horizon, class: usize, roles: &mut [Role]) {
        censored::write_roles(rows, horizon, class, roles);
    }

    /// The named parts of what [`Self::replicate`] writes, in order.
    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part { name: "value", len: 1 }]
    }

    /// Writes the values of a bootstrap replicate. They are NaN to begin with.
    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        replicate.curve(0)?.map_or(Ok(()), |curve| self.read(Masses::Drawn(curve), values))
    }

    /// Writes those values from a curve alone, which may have no thresholds.
    fn read(&self, curve: Masses, values: &mut [f64]) -> Result<()> {
        values[0] = self.value(curve)?;
        Ok(())
    }

    /// Whether [`Self::replicate`] takes random numbers, or must stay on the calling thread.
    fn is_sequential(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub name: &'a str,
    pub len: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Summary {
    /// NaN when a class is empty.
    pub value: f64,
    /// The mass of `[controls, cases]`: their numbers, without weights.
    pub totals: [f64; 2],
}

/// The value of each marker on its own complete rows, or the one value of a measure that takes
/// all the markers.
pub fn summarise_markers(
    measure: &dyn Measure,
    markers: &[Sample],
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Vec<Summary>> {
    let Some(first) = markers.first() else { return Ok(Vec::new()) };
    if measure.pairs().is_some() {
        return Ok(vec![measure.summarise(markers, masses, executor)?]);
    }
    if matches!(first.outcome(), Outcome::Several { .. } | Outcome::Censored(_)) {
        return Err(Error::Invalid("classes"));
    }
    executor.map_problems(markers.len(), first.rows(), |marker, executor| {
        measure.summarise(&markers[marker..=marker], masses, executor)
    })
}

fn summarise_tally(
    measure: &(impl Measure + ?Sized),
    marker: &Sample,
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Summary> {
    let tally = Tally::summed_from(measure.ends(), marker, masses, executor)?;
    let totals = tally.totals();
    let value =
        if totals.contains(&0.0) { f64::NAN } else { measure.value(Masses::Tally(&tally))? };
    Ok(Summary { value, totals })
}
