//! Entry points for areas and their covariances.

use crate::job::run;
use crate::{read, write};
use extendr_api::prelude::*;
use rustroc_core::inference::covariance::Estimates;
use rustroc_core::inference::groups::{estimate_by_group, Groups};
use rustroc_core::inference::proportion::effective_size;
use rustroc_core::inference::score_interval::score_limits;
use rustroc_core::rank::auc::auc;
use rustroc_core::rank::placements::Placements;
use rustroc_core::study::sample::Sample;

// Each marker's area, and its masses of controls and of cases.
#[extendr]
fn rs_auc(rows: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let (samples, masses) = (read::samples(&rows)?, read::design(&rows)?.masses()?);
        let masses = masses.as_deref();
        let height = samples.first().map_or(0, Sample::rows);
        let areas = executor.map_problems(samples.len(), height, |marker, executor| {
            auc(&samples[marker], masses, executor)
        })?;
        Ok(list!(
            area = write::reals(areas.len(), areas.iter().map(|area| area.value))?,
            controls = write::reals(areas.len(), areas.iter().map(|area| area.totals[0]))?,
            cases = write::reals(areas.len(), areas.iter().map(|area| area.totals[1]))?
        )
        .into())
    })
}

// Each field holds one result after another. With `joint`, the markers form one set.
#[extendr]
fn rs_estimates(rows: Robj, groups: Robj, group_count: f64, joint: bool, job: Robj) -> Robj {
    run(&job, |executor| {
        let samples = read::samples(&rows)?;
        let sets: Vec<_> = samples.chunks(if joint { samples.len().max(1) } else { 1 }).collect();
        let groups = read::optional(&groups, |labels| {
            Groups::new(read::integers(labels)?, group_count as usize)
        })?;
        let results = estimate_by_group(&sets, read::design(&rows)?, groups.as_ref(), executor)?;
        let stack = |part: fn(&Estimates) -> &[f64]| {
            let len = results.iter().map(|result| part(result).len()).sum();
            write::reals(len, results.iter().flat_map(part).copied())
        };
        Ok(list!(
            area = stack(|result| &result.areas)?,
            covariance = stack(|result| &result.covariance)?,
            difference = stack(|result| &result.difference_variance)?,
            subjects = stack(|result| &result.subjects)?,
            units = stack(|result| &result.units)?,
            effective = stack(|result| &result.effective)?
        )
        .into())
    })
}

#[extendr]
fn rs_placements(rows: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let sample = read::sample(&rows)?;
        let placements = Placements::counted(&sample, executor)?;
        write::reals(sample.rows(), (0..sample.rows()).map(|row| placements.of_row(row)))
    })
}

// Here the outcome's two codes mean a miss and a hit.
#[extendr]
fn rs_effective_size(rows: Robj, job: Robj) -> Robj {
    run(&job, |_| {
        Ok(effective_size(&read::outcome(&rows)?.classes()?, read::design(&rows)?)?.into())
    })
}

// `sizes` holds the controls and cases of one area after another, as the result does the limits.
#[extendr]
fn rs_score_limits(areas: Robj, sizes: Robj, z: f64, job: Robj) -> Robj {
    run(&job, |_| {
        let (areas, sizes) = (read::reals(&areas)?, read::reals(&sizes)?.chunks_exact(2));
        let limits =
            areas.iter().zip(sizes).flat_map(|(&area, n)| score_limits(area, [n[0], n[1]], z));
        write::reals(2 * areas.len(), limits)
    })
}

extendr_module! {
    mod estimates;
    fn rs_auc;
    fn rs_estimates;
    fn rs_placements;
    fn rs_effective_size;
    fn rs_score_limits;
}
