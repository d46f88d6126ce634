//! Each row's term in an estimate, for designs whose variance is that of a total.
//!
//! A term is the derivative of the estimate with respect to the logarithm of the row's mass. The
//! terms add up to zero, and their total varies between samples as the estimate does (Binder 1983,
//! Int. Stat. Rev. 51:279-292).

use crate::error::Result;
use crate::inference::covariance::{censored, from_sums, gather, influences, Estimates};
use crate::measure::censored::{CensoredEstimator, Followed};
use crate::measure::estimator::Estimator;
use crate::measure::influence::Influence;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::Classes;
use crate::study::design::Design;
use crate::study::sample::Sample;

/// For each estimate, the term of every row. It is zero for a row that is left out, and for all
/// rows if the estimate is undefined.
pub type Terms = Vec<Vec<f64>>;

/// What [`super::estimate`] gives, and its terms.
pub fn with_terms(
    estimator: &dyn Estimator,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<(Estimates, Terms)> {
    let rows = markers.first().map_or(0, Sample::rows);
    let masses = design.check(rows)?.masses()?;
    let classes = &Classes::new(markers, masses.as_deref(), executor)?;
    let found = influences(estimator, markers, classes, masses.as_deref(), executor)?;
    let (sums, sizes) = gather::gather(&found, classes, design, executor)?;
    let sums = sums.pool_classes(estimator.pools_classes());
    Ok((from_sums(&found, sums, sizes)?, terms_of_classes(&found, classes, design, executor)?))
}

pub(super) fn terms_of_classes(
    found: &[Influence],
    classes: &Classes,
    design: Design,
    executor: Executor,
) -> Result<Terms> {
    let used = || classes.used_rows().map(|(row, class)| [row, row, class]);
    weigh(found, used, &gather::totals(classes, design, executor)?, classes.rows(), design)
}

/// As [`with_terms`], for markers whose outcome is censored.
pub fn censored_with_terms(
    estimator: &dyn CensoredEstimator,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<(Estimates, Terms)> {
    let rows = markers.first().map_or(0, Sample::rows);
    let followed = Followed::new(markers, design.check(rows)?, executor)?;
    let found = estimator.estimate_censored(&followed, executor)?;
    let estimates = censored::from_influences(estimator, &followed, &found, design, executor)?;
    let used = || (0..).zip(&followed.timeline.rows).map(|(place, &row)| [row as usize, place, 0]);
    let total: f64 = used().map(|[row, ..]| design.mass(row)).sum();
    let divisor = total * estimator.shrinkage(&followed);
    Ok((estimates, weigh(&found, used, &[divisor], rows, design)?))
}

/// `used` gives each row that is used, the place that its influence has, and its class. `totals`
/// has the mass of each class.
fn weigh<Used: Iterator<Item = [usize; 3]>>(
    found: &[Influence],
    used: impl Fn() -> Used,
    totals: &[f64],
    rows: usize,
    design: Design,
) -> Result<Terms> {
    memory::try_collect(found.iter().map(|influence| {
        let mut terms = memory::zeroed(rows)?;
        if !influence.value.is_nan() {
            for [row, place, class] in used() {
                terms[row] = design.mass(row) / totals[class] * influence.of_row(place, class);
            }
        }
        Ok(terms)
    }))
}
