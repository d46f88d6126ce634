//! Entry points for estimates and their covariances.

use crate::job::run;
use crate::value::Value;
use crate::{censored, measures, read, sparse, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::covariance::effective_size::effective_sizes;
use rustroc_core::inference::covariance::{Estimates, Products, Size, Sums};
use rustroc_core::inference::groups::estimate_by_group;
use rustroc_core::inference::score_interval::score_limits;
use rustroc_core::measure::{summarise_markers, Measure};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;
use rustroc_core::study::sample::Column;

// Each marker's value, and its masses of controls and of cases.
#[extendr]
fn rs_values(study: Value, measure: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (measure, labels) = (measures::measure(measure)?, &mut Vec::new());
        let found = if study.field("sparse").len() > 0 {
            sparse::summarise(study, &*measure, executor)?
        } else {
            let (markers, masses) = (read::markers(study, labels)?, read::design(study)?.masses()?);
            summarise_markers(&*measure, &markers, masses.as_deref(), executor)?
        };
        write::list(&[
            ("value", write::each(&found, |summary| summary.value)?),
            ("controls", write::each(&found, |summary| summary.totals[0])?),
            ("cases", write::each(&found, |summary| summary.totals[1])?),
        ])
    })
}

// Each field holds one set's results after another. With `joint`, the markers form one set.
#[extendr]
fn rs_estimates(study: Value, measure: Value, joint: Value, job: Value) -> Robj {
    run(job, |executor| {
        let measure = measures::measure(measure)?;
        let found = if study.field("sparse").len() > 0 {
            sparse::estimate(study, &*measure, executor)?
        } else {
            estimate_dense(study, &*measure, joint.flag()?, executor)?
        };
        let is_censored = read::follow_up(study)?.is_some();
        write_estimates(&found, is_censored)
    })
}

fn estimate_dense(
    study: Value,
    measure: &dyn Measure,
    joint: bool,
    executor: Executor,
) -> Result<Vec<Estimates>> {
    let labels = &mut Vec::new();
    let markers = read::markers(study, labels)?;
    let is_joint = joint || measure.pairs().is_some();
    let sets = memory::collect(markers.chunks(if is_joint { markers.len().max(1) } else { 1 }))?;
    let (design, groups) = (read::design(study)?, read::groups(study)?);
    estimate_by_group(measure, &sets, design, groups.as_ref(), executor)
}

pub fn write_estimates(found: &[Estimates], is_censored: bool) -> Result<Value> {
    let stack = |part: fn(&Estimates) -> &[f64]| {
        let len = found.iter().map(|set| part(set).len()).sum();
        write::reals(len, found.iter().flat_map(part).copied())
    };
    let sizes = |part: fn(&Size) -> f64| {
        let len = found.iter().map(|set| set.sizes.len()).sum();
        write::reals(len, found.iter().flat_map(|set| &set.sizes).map(part))
    };
    let fields = [
        ("estimate", stack(|set| &set.values)?),
        ("covariance", stack(|set| &set.covariance)?),
        ("difference", stack(|set| &set.difference_variance)?),
        ("subjects", sizes(|size| size.subjects)?),
        ("independent", sizes(|size| size.independent)?),
        ("effective", sizes(|size| size.effective)?),
        ("clusters", write::each(found, |set| set.clusters.unwrap_or(f64::NAN))?),
        ("horizons", censored::write_horizons(found)?),
    ];
    write::list(&fields[..fields.len() - usize::from(!is_censored)])
}

// The last step of a covariance, for sums that a database gathered, one set after another.
#[extendr]
fn rs_covariance(sums: Value, job: Value) -> Robj {
    run(job, |_| {
        let independent = sums.field("independent").column()?;
        let clusters = sums.field("clusters").optional(Value::column)?;
        let (sets, len) = (independent.rows() / 2, sums.field("products").field("cases").len());
        let cells = len.checked_div(sets).unwrap_or(0);
        if cells * sets != len || clusters.is_some_and(|clusters| clusters.rows() != sets) {
            return Err(Error::LengthMismatch);
        }
        let (covariance, covariances) = write::vector(len)?;
        let (difference, differences) = write::vector(len)?;
        for set in 0..sets {
            let own = set * cells..(set + 1) * cells;
            let matrix = |kind, part| match sums.field(kind).field(part).column()? {
                all if all.rows() == len => memory::collect(own.clone().map(|cell| all.get(cell))),
                _ => Err(Error::LengthMismatch),
            };
            let part = |name, count| -> Result<_> {
                let (products, distances) = (matrix("products", name)?, matrix("distances", name)?);
                Ok((Products { products, distances }, count))
            };
            let by_class = vec![
                part("controls", independent.get(2 * set))?,
                part("cases", independent.get(2 * set + 1))?,
            ];
            let by_cluster =
                clusters.map(|clusters| part("both", clusters.get(set))).transpose()?;
            let found = Sums { by_class, by_cluster }.covariance()?;
            covariances[own.clone()].copy_from_slice(&found.products);
            differences[own].copy_from_slice(&found.distances);
        }
        write::list(&[("covariance", covariance), ("difference", difference)])
    })
}

#[extendr]
fn rs_effective_sizes(study: Value, thresholds: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (marker, design) = (read::marker(study)?, read::design(study)?);
        let found = effective_sizes(&marker, design, thresholds.reals()?, executor)?;
        write::list(&[
            ("sensitivity", write::each(&found, |sizes| sizes.sensitivity)?),
            ("specificity", write::each(&found, |sizes| sizes.specificity)?),
            ("ppv", write::each(&found, |sizes| sizes.ppv)?),
            ("npv", write::each(&found, |sizes| sizes.npv)?),
        ])
    })
}

#[extendr]
fn rs_score_limits(areas: Value, controls: Value, cases: Value, z: Value, job: Value) -> Robj {
    run(job, |_| {
        let (areas, sizes, z) =
            (areas.column()?, [controls.column()?, cases.column()?], z.number()?);
        if sizes.iter().map(Column::rows).any(|len| len != areas.rows()) {
            return Err(Error::LengthMismatch);
        }
        let limits = |at| score_limits(areas.get(at), sizes.map(|size| size.get(at)), z);
        let found = memory::collect((0..areas.rows()).map(limits))?;
        write::list(&[
            ("low", write::each(&found, |&[low, _]| low)?),
            ("high", write::each(&found, |&[_, high]| high)?),
        ])
    })
}

extendr_module! {
    mod estimates;
    fn rs_values;
    fn rs_estimates;
    fn rs_covariance;
    fn rs_effective_sizes;
    fn rs_score_limits;
}
