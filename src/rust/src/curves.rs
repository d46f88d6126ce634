//! Entry points that build a curve or read points off one.

use crate::job::run;
use crate::{read, write};
use extendr_api::prelude::*;
use extendr_api::AsTypedSlice;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::thin::visible_points;
use rustroc_core::curve::{Axis, Curve};
use rustroc_core::error::Result;
use rustroc_core::measure::precision_recall::{average_precision, precision};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::study::sample::{Column, Sample};

fn tally(sample: &Sample, rows: &Robj, executor: Executor) -> Result<Tally> {
    Tally::new(sample, read::design(rows)?.masses()?.as_deref(), executor)
}

#[extendr]
fn rs_two_values(values: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        Ok(read::column(&values)?.two_values(executor)?.map_or(r!(NULL), Robj::from))
    })
}

// Without `mirrored`, the curve faces the way that the medians point. If `scores` are given and
// every row is used, `classes` holds those of the controls and of the cases.
#[extendr]
fn rs_curve(rows: Robj, mirrored: Robj, unit: f64, scores: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let sample = read::sample(&rows)?;
        let tally = tally(&sample, &rows, executor)?;
        let [controls, cases] = tally.medians();
        let mirrored = read::optional(&mirrored, read::flag)?.unwrap_or(controls > cases);
        let (thresholds, first) = write::vector(tally.points())?;
        let (specificities, second) = write::vector(tally.points())?;
        let (sensitivities, third) = write::vector(tally.points())?;
        let area = tally.write_curve([first, second, third], unit, mirrored, executor)?;
        let totals = tally.totals();
        drop(tally);
        let classes = match read::optional(&scores, read::column)? {
            Some(scores) if scores.rows() as f64 != totals[0] + totals[1] => r!(NULL),
            Some(Column::Real(scores)) => split(&sample, scores, totals, executor)?,
            Some(Column::Integer(scores)) => split(&sample, scores, totals, executor)?,
            None => r!(NULL),
        };
        Ok(list!(
            classes = classes,
            thresholds = thresholds,
            specificities = specificities,
            sensitivities = sensitivities,
            area = area,
            totals = totals,
            mirrored = mirrored
        )
        .into())
    })
}

fn split<'a, T: write::Element>(
    sample: &Sample,
    values: &[T],
    sizes: [f64; 2],
    executor: Executor,
) -> Result<Robj>
where
    Robj: AsTypedSlice<'a, T>,
{
    let (controls, first) = write::vector(sizes[0] as usize)?;
    let (cases, second) = write::vector(sizes[1] as usize)?;
    sample.split(values, [first, second], executor)?;
    Ok(list!(controls, cases).into())
}

#[extendr]
fn rs_at_thresholds(rows: Robj, thresholds: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let (tally, thresholds) =
            (tally(&read::sample(&rows)?, &rows, executor)?, read::reals(&thresholds)?);
        let rates = |axis| {
            let rates = thresholds.iter().map(|&at| tally.rate(axis, tally.point_at(at), 1.0));
            write::reals(thresholds.len(), rates)
        };
        Ok(list!(specificity = rates(Axis::Specificity)?, sensitivity = rates(Axis::Sensitivity)?)
            .into())
    })
}

#[extendr]
fn rs_partial_area(points: Robj, band: Robj, job: Robj) -> Robj {
    run(&job, |_| Ok(read::rates(&points)?.partial_area(read::band(&band)?).into()))
}

// `point` is NaN between two points of the curve.
#[extendr]
fn rs_locate(points: Robj, axis: Robj, targets: Robj, job: Robj) -> Robj {
    run(&job, |_| {
        let (curve, axis) = (read::rates(&points)?, read::axis(&axis)?);
        let (targets, unit) =
            (read::reals(&targets)?, read::number(&read::field(&points, "unit"))?);
        let located = || targets.iter().map(|&target| curve.locate(axis, target, unit));
        let point = located().map(|at| at.point.map_or(f64::NAN, |point| point as f64 + 1.0));
        Ok(list!(
            point = write::reals(targets.len(), point)?,
            other = write::reals(targets.len(), located().map(|at| at.other))?
        )
        .into())
    })
}

// The best of the first `usable` points.
#[extendr]
fn rs_best(points: Robj, rule: Robj, usable: f64, job: Robj) -> Robj {
    run(&job, |_| {
        let curve = read::rates(&points)?;
        write::positions(&read::rule(&rule)?.best(&curve, curve.points().min(usable as usize)))
    })
}

#[extendr]
fn rs_precision(points: Robj, job: Robj) -> Robj {
    run(&job, |_| {
        let curve = read::rates(&points)?;
        write::reals(curve.points(), (0..curve.points()).map(|point| precision(&curve, point)))
    })
}

#[extendr]
fn rs_average_precision(points: Robj, job: Robj) -> Robj {
    run(&job, |_| Ok(average_precision(&read::rates(&points)?).into()))
}

#[extendr]
fn rs_visible(x: Robj, y: Robj, span: Robj, columns: f64, job: Robj) -> Robj {
    run(&job, |_| {
        let (x, y, span) = (read::reals(&x)?, read::reals(&y)?, read::numbers(&span)?);
        write::positions(&visible_points(x, y, span, columns as usize))
    })
}

extendr_module! {
    mod curves;
    fn rs_two_values;
    fn rs_curve;
    fn rs_at_thresholds;
    fn rs_partial_area;
    fn rs_locate;
    fn rs_best;
    fn rs_precision;
    fn rs_average_precision;
    fn rs_visible;
}
