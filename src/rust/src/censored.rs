//! What a censored outcome adds to the entry points.

use crate::job::run;
use crate::value::Value;
use crate::{read, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::covariance::censored::AtHorizon;
use rustroc_core::inference::covariance::Estimates;
use rustroc_core::measure::censored::censoring_weights;

/// Each field holds the horizons of one set after another.
pub fn write_horizons(sets: &[Estimates]) -> Result<Value> {
    let len = sets.iter().map(|set| set.horizons.len()).sum();
    let each = |part: fn(&AtHorizon) -> f64| {
        write::reals(len, sets.iter().flat_map(|set| &set.horizons).map(part))
    };
    write::list(&[
        ("subjects", each(|at| at.subjects)?),
        ("events", each(|at| at.events)?),
        ("censored", each(|at| at.censored)?),
        ("past", each(|at| f64::from(at.is_past_follow_up))?),
        ("control_weight", each(|at| at.weights[0])?),
        ("case_weight", each(|at| at.weights[1])?),
    ])
}

// Each row's censoring weight at the study's first horizon.
#[extendr]
fn rs_censoring_weights(study: Value, job: Value) -> Robj {
    run(job, |executor| {
        let follow_up = read::follow_up(study)?.ok_or(Error::Invalid("follow-up"))?;
        let labels = &mut Vec::new();
        let (markers, masses) = (read::markers(study, labels)?, read::design(study)?.masses()?);
        let (result, weights) = write::vector(follow_up.times.rows())?;
        censoring_weights(follow_up, &markers, masses.as_deref(), weights, executor)?;
        Ok(result)
    })
}

extendr_module! {
    mod censored;
    fn rs_censoring_weights;
}
