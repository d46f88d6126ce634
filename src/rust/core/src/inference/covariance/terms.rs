//! Each row's term in an estimate, for designs whose variance is that of a total.
//!
//! A term is the derivative of the estimate with respect to the logarithm of the row's mass. The
//! terms add up to zero, and their total varies between samples as the estimate does (Binder 1983,
//! Int. Stat. Rev. 51:279-292).

use crate::error::Result;
use crate::inference::covariance::influences;
use crate::measure::censored::Followed;
use crate::measure::Measure;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::Classes;
use crate::study::design::Design;
use crate::study::sample::{Outcome, Sample};

/// For each estimate that [`super::estimate`] gives, the term of every row. It is zero for a row
/// that is left out, and for all rows if the estimate is undefined.
pub fn terms(
    measure: &dyn Measure,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<Vec<Vec<f64>>> {
    let rows = markers.first().map_or(0, Sample::rows);
    let masses = design.check(rows)?.masses()?;
    let masses = masses.as_deref();
    // Each row that is used, the place that its influence has, and its class.
    let (found, used, classes): (_, Vec<[u32; 3]>, _) = match markers.first().map(Sample::outcome) {
        Some(Outcome::Censored(follow_up)) => {
            let mut followed = Followed::new(follow_up, markers, masses, executor)?;
            // A concordance would otherwise cancel a factor n / (n - 1) that is not applied here.
            followed.subjects = f64::INFINITY;
            let places = followed.timeline.rows.iter().enumerate();
            let used = memory::collect(places.map(|(place, &row)| [row, place as u32, 0]))?;
            (measure.estimate_censored(&followed, executor)?, used, 1)
        }
        _ => {
            let classes = Classes::new(markers, masses, executor)?;
            let mut used = memory::with_capacity(classes.sizes.iter().sum())?;
            used.extend(
                classes.used_rows().map(|(row, class)| [row, row, class].map(|n| n as u32)),
            );
            (influences(measure, markers, &classes, masses, executor)?, used, classes.count())
        }
    };
    let mut totals: Vec<f64> = memory::zeroed(classes)?;
    for &[row, _, class] in &used {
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
