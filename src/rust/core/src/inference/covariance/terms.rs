//! Each row's term in an estimate, for designs whose variance is that of a total.
//!
//! A term is the derivative of the estimate with respect to the logarithm of the row's mass. The
//! terms add up to zero, and their total varies between samples as the estimate does (Binder 1983,
//! Int. Stat. Rev. 51:279-292).

use crate::error::Result;
use crate::inference::covariance::influences;
use crate::measure::censored::{CensoredEstimator, Followed};
use crate::measure::estimator::Estimator;
use crate::measure::influence::Influence;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::Classes;
use crate::study::design::Design;
use crate::study::sample::Sample;

/// For each estimate that [`super::estimate`] gives, the term of every row. It is zero for a row
/// that is left out, and for all rows if the estimate is undefined.
pub fn terms(
    estimator: &dyn Estimator,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<Vec<Vec<f64>>> {
    let rows = markers.first().map_or(0, Sample::rows);
    let masses = design.check(rows)?.masses()?;
    let classes = Classes::new(markers, masses.as_deref(), executor)?;
    let found = influences(estimator, markers, &classes, masses.as_deref(), executor)?;
    terms_of_classes(&found, &classes, design)
}

pub(super) fn terms_of_classes(
    found: &[Influence],
    classes: &Classes,
    design: Design,
) -> Result<Vec<Vec<f64>>> {
    let mut used = memory::with_capacity(classes.sizes.iter().sum())?;
    used.extend(classes.used_rows().map(|(row, class)| [row, row, class].map(|n| n as u32)));
    weigh(found, &used, classes.count(), classes.rows(), design)
}

/// As [`terms`], for markers whose outcome is censored.
pub fn censored_terms(
    estimator: &dyn CensoredEstimator,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<Vec<Vec<f64>>> {
    let rows = markers.first().map_or(0, Sample::rows);
    let mut followed = Followed::new(markers, design.check(rows)?.masses()?.as_deref(), executor)?;
    // A concordance would otherwise cancel a factor n / (n - 1) that is not applied here.
    followed.subjects = f64::INFINITY;
    let places = followed.timeline.rows.iter().enumerate();
    let used = memory::collect(places.map(|(place, &row)| [row, place as u32, 0]))?;
    weigh(&estimator.estimate_censored(&followed, executor)?, &used, 1, rows, design)
}

/// `used` holds each row that is used, the place that its influence has, and its class.
fn weigh(
    found: &[Influence],
    used: &[[u32; 3]],
    classes: usize,
    rows: usize,
    design: Design,
) -> Result<Vec<Vec<f64>>> {
    let mut totals: Vec<f64> = memory::zeroed(classes)?;
    for &[row, _, class] in used {
        totals[class as usize] += design.mass(row as usize);
    }
    memory::try_collect(found.iter().map(|influence| {
        let mut terms = memory::zeroed(rows)?;
        if !influence.value.is_nan() {
            for [row, place, class] in used.iter().map(|numbers| numbers.map(|n| n as usize)) {
                terms[row] = design.mass(row) / totals[class] * influence.of_row(place, class);
            }
        }
        Ok(terms)
    }))
}
