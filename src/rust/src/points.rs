//! Entry points that check a curve's stored points, or read something off them.

use crate::deferred::Source;
use crate::job::run;
use crate::measures::Request;
use crate::value::Value;
use crate::{api, read, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::curve::masses::Masses;
use rustroc_core::curve::thin::{points_beside, visible_points};
use rustroc_core::curve::{whole_if_near, Axis, Curve, Rates};
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;

const COLUMNS: [&str; 3] = ["threshold", "specificity", "sensitivity"];
const FIELDS: [&str; 3] = ["thresholds", "specificities", "sensitivities"];

// The direction that the order of a curve's thresholds shows, if its `direction` says otherwise.
#[extendr]
fn rs_overruled_direction(curve: Value, job: Value) -> Robj {
    run(job, |_| overruled_direction(curve)?.map_or(Ok(Value::null()), write::text))
}

pub fn overruled_direction(curve: Value) -> Result<Option<&'static str>> {
    let falls = match Source::of_unmade(FIELDS.map(|name| curve.field(name)))? {
        Some(source) => source.mirrored,
        None => match curve.field("thresholds").reals() {
            Ok([first, .., last]) if !first.is_nan() && !last.is_nan() => first > last,
            _ => return Ok(None),
        },
    };
    let direction = if falls { ">" } else { "<" };
    Ok((curve.field("direction").text() != Some(direction)).then_some(direction))
}

// A curve's points as engine-points.R describes them, once they are found to be those of a curve.
// `NULL` if its columns are not plain numbers of one length, by rising specificity.
#[extendr]
fn rs_points(curve: Value, totals: Value, job: Value) -> Robj {
    run(job, |_| {
        let columns = FIELDS.map(|name| curve.field(name));
        let (unit, sizes) = (read::scale(curve)?, totals.numbers()?);
        let is_unedited = Source::of_unmade(columns)?.is_some_and(|source| source.scale == unit);
        let is_counted = is_unedited || {
            let is_plain = |column: &Value| {
                column.kind() == api::REAL && column.is_bare() && column.len() == columns[0].len()
            };
            if !columns.iter().all(is_plain) || columns[0].len() < 2 {
                return Ok(Value::null());
            }
            let rates = [columns[1].reals()?, columns[2].reals()?];
            if rates[0].first() > rates[0].last() {
                return Ok(Value::null());
            }
            let rates = Rates::new(rates, unit, sizes, false)?;
            rates.check()?;
            counts_subjects(curve) && rates.look_counted()
        };
        write::list(&[
            (COLUMNS[0], columns[0]),
            (COLUMNS[1], columns[1]),
            (COLUMNS[2], columns[2]),
            ("scale", write::number(unit)?),
            ("totals", totals),
            ("counted", write::flag(is_counted)?),
        ])
    })
}

fn counts_subjects(curve: Value) -> bool {
    let weights = [curve.field("design").field("weights"), curve.field("horizon")];
    let has_rows = curve.field("predictor").len() > 0 && !curve.inherits("smooth.roc");
    has_rows && weights.iter().all(|weights| weights.len() == 0)
}

/// Runs `work` on the curve of some points, and a function that gives the threshold of each. Points
/// that have not been made stay so, since their tally takes half of the time.
fn on_curve<T>(
    points: Value,
    executor: Executor,
    work: impl FnOnce(Masses, &dyn Fn(usize) -> f64) -> Result<T>,
) -> Result<T> {
    let Some(source) = Source::of_unmade(COLUMNS.map(|name| points.field(name)))? else {
        let thresholds = points.field("threshold").reals().unwrap_or_default();
        let threshold = |point: usize| thresholds.get(point).copied().unwrap_or(f64::NAN);
        return work(Masses::Stored(&read::rates(points)?), &threshold);
    };
    let tally = source.tally(executor)?;
    let sign = if source.mirrored { -1.0 } else { 1.0 };
    work(Masses::Tally(&tally), &|point| sign * tally.threshold(point) + 0.0)
}

/// The columns of the points that `choose` picks.
fn some_points(
    points: Value,
    executor: Executor,
    choose: impl FnOnce(Masses) -> Result<Vec<usize>>,
) -> Result<Value> {
    let scale = points.field("scale").number()?;
    on_curve(points, executor, |curve, threshold| {
        let chosen = choose(curve)?;
        write::list(&[
            (COLUMNS[0], write::each(&chosen, |&at| threshold(at))?),
            (COLUMNS[1], write::each(&chosen, |&at| curve.rate(Axis::Specificity, at, scale))?),
            (COLUMNS[2], write::each(&chosen, |&at| curve.rate(Axis::Sensitivity, at, scale))?),
        ])
    })
}

// A measure that is one number.
#[extendr]
fn rs_measure(points: Value, measure: Value, job: Value) -> Robj {
    run(job, |executor| {
        let measure = Request::on_rates(measure).measure()?;
        write::number(on_curve(points, executor, |curve, _| measure.value(curve))?)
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

// The best points by a rule.
#[extendr]
fn rs_best(points: Value, rule: Value, job: Value) -> Robj {
    run(job, |executor| {
        let rule = read::rule(rule)?;
        some_points(points, executor, |curve| match curve {
            // A copy of the loop for each kind of curve is faster than choosing at every point.
            Masses::Tally(curve) => rule.best(curve, curve.points()),
            Masses::Stored(curve) => rule.best(curve, curve.points()),
            Masses::Drawn(_) => Err(Error::Invalid("curve")),
        })
    })
}

// The points that draw a curve, if no two specificities between the same `edges` can be told apart.
#[extendr]
fn rs_points_beside(points: Value, edges: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (edges, scale) = (edges.reals()?, points.field("scale").number()?);
        some_points(points, executor, |curve| points_beside(&curve, edges, scale))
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
    mod points;
    fn rs_overruled_direction;
    fn rs_points;
    fn rs_measure;
    fn rs_locate;
    fn rs_best;
    fn rs_points_beside;
    fn rs_whole_counts;
    fn rs_visible;
}
