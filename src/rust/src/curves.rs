//! Entry points that build a curve or read points off one.

use crate::job::run;
use crate::measures::Request;
use crate::value::Value;
use crate::{read, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::curve::masses::Masses;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::thin::visible_points;
use rustroc_core::curve::{whole_if_near, Curve, Ends};
use rustroc_core::error::Result;
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;
use rustroc_core::study::sample::{Column, Sample};

fn tally(ends: Ends, marker: &Sample, study: Value, executor: Executor) -> Result<Tally> {
    Tally::summed_from(ends, marker, read::design(study)?.masses()?.as_deref(), executor)
}

// The values present, or `NULL` if there are more than two.
#[extendr]
fn rs_two_values(values: Value, job: Value) -> Robj {
    run(job, |executor| match values.column()?.two_values(executor)? {
        Some(found) => write::each(&found, |&value| value),
        None => Ok(Value::null()),
    })
}

// Without `mirrored`, the curve faces the way that the medians point. If `scores` are given, which
// needs a study without masses, `classes` holds those of the controls and of the cases.
#[extendr]
fn rs_curve(study: Value, mirrored: Value, scale: Value, scores: Value, job: Value) -> Robj {
    run(job, |executor| {
        let marker = read::marker(study)?;
        let tally = tally(Ends::Bottom, &marker, study, executor)?;
        let [controls, cases] = tally.medians();
        let mirrored = mirrored.optional(Value::flag)?.unwrap_or(controls > cases);
        let (thresholds, first) = write::vector(tally.points())?;
        let (specificities, second) = write::vector(tally.points())?;
        let (sensitivities, third) = write::vector(tally.points())?;
        let area =
            tally.write_curve([first, second, third], scale.number()?, mirrored, executor)?;
        let totals = tally.totals();
        drop(tally);
        let classes = match scores.optional(Value::column)? {
            Some(Column::Real(scores)) => split(&marker, scores, totals, executor)?,
            Some(Column::Integer(scores)) => split(&marker, scores, totals, executor)?,
            None => Value::null(),
        };
        write::list(&[
            ("classes", classes),
            ("thresholds", thresholds),
            ("specificities", specificities),
            ("sensitivities", sensitivities),
            ("area", write::number(area)?),
            ("totals", write::reals(2, totals)?),
            ("mirrored", write::flag(mirrored)?),
        ])
    })
}

fn split<T: write::Element>(
    marker: &Sample,
    values: &[T],
    sizes: [f64; 2],
    executor: Executor,
) -> Result<Value> {
    let (controls, first) = write::vector(sizes[0] as usize)?;
    let (cases, second) = write::vector(sizes[1] as usize)?;
    marker.split(values, [first, second], executor)?;
    write::sequence(2, |class| Ok([controls, cases][class]))
}

// The masses of the four cells at each threshold.
#[extendr]
fn rs_counts(study: Value, thresholds: Value, job: Value) -> Robj {
    run(job, |executor| {
        let tally = tally(Ends::Both, &read::marker(study)?, study, executor)?;
        let points = memory::collect(tally.points_at(thresholds.reals()?))?;
        write::list(&[
            ("tn", write::each(&points, |&point| tally.below(point)[0])?),
            ("fn", write::each(&points, |&point| tally.below(point)[1])?),
            ("fp", write::each(&points, |&point| tally.above(point)[0])?),
            ("tp", write::each(&points, |&point| tally.above(point)[1])?),
        ])
    })
}

// `totals` holds one number for all the counts, or one for each.
#[extendr]
fn rs_whole_counts(counts: Value, totals: Value, job: Value) -> Robj {
    run(job, |_| {
        let counts = counts.reals()?;
        let pairs = counts.iter().zip(totals.reals()?.iter().cycle());
        write::reals(counts.len(), pairs.map(|(&count, &total)| whole_if_near(count, total)))
    })
}

// A measure that is one number, from a curve's stored rates.
#[extendr]
fn rs_measure(points: Value, measure: Value, job: Value) -> Robj {
    run(job, |_| {
        let measure = Request::on_rates(measure).measure()?;
        write::number(measure.value(Masses::Stored(&read::rates(points)?))?)
    })
}

// `point` is NaN between two points of the curve.
#[extendr]
fn rs_locate(points: Value, axis: Value, targets: Value, job: Value) -> Robj {
    run(job, |_| {
        let (curve, axis) = (read::rates(points)?, read::axis(axis)?);
        let scale = points.field("scale").number()?;
        let found = targets.reals()?.iter().map(|&target| curve.locate(axis, target, scale));
        let found = memory::collect(found)?;
        write::list(&[
            ("point", write::each(&found, |at| at.point.map_or(f64::NAN, |at| at as f64 + 1.0))?),
            ("other", write::each(&found, |at| at.other)?),
        ])
    })
}

// The best of the first `usable` points.
#[extendr]
fn rs_best(points: Value, rule: Value, usable: Value, job: Value) -> Robj {
    run(job, |_| {
        let curve = read::rates(points)?;
        write::positions(&read::rule(rule)?.best(&curve, curve.points().min(usable.count()?))?)
    })
}

#[extendr]
fn rs_visible(x: Value, y: Value, span: Value, columns: Value, job: Value) -> Robj {
    run(job, |_| {
        write::positions(&visible_points(
            x.reals()?,
            y.reals()?,
            span.numbers()?,
            columns.count()?,
        )?)
    })
}

extendr_module! {
    mod curves;
    fn rs_two_values;
    fn rs_curve;
    fn rs_counts;
    fn rs_whole_counts;
    fn rs_measure;
    fn rs_locate;
    fn rs_best;
    fn rs_visible;
}
