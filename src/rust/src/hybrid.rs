//! Entry points for the hybrid tests and intervals.

use crate::job::run;
use crate::value::Value;
use crate::{api, guard, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::hybrid::{statistic, Contrast, Critical, Pairing, Term};
use rustroc_core::inference::null_variance::{Estimate, Model, Variances};
use rustroc_core::runtime::memory;
use std::cell::Cell;

// The variances of each estimate, if its true value were the one in `truths`.
#[extendr]
fn rs_null_variances(evidence: Value, truths: Value, job: Value) -> Robj {
    run(job, |_| {
        let estimates = read_estimates(evidence)?;
        let pairs = estimates.iter().zip(exactly(truths, estimates.len())?);
        write_variances(&memory::collect(pairs.map(|(one, &truth)| one.variances_at(truth)))?)
    })
}

// The limits of each contrast, or of each estimate if `contrasts` is NULL. With a `null`, also the
// statistic of its test. `critical` holds `z`, and for each result a `t` and its `df`. If `z` is
// missing, so are the limits.
#[extendr]
fn rs_hybrid(evidence: Value, contrasts: Value, critical: Value, null: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (estimates, null) = (read_estimates(evidence)?, null.optional(Value::number)?);
        let (quantiles, z) = (critical.field("t").reals()?, critical.field("z").number()?);
        let (size, count) = (estimates.len(), quantiles.len());
        let weights = contrasts.field("weights").optional(|all| exactly(all, size * count))?;
        let variances = contrasts.field("variance").optional(|all| exactly(all, count))?;
        let correlations =
            contrasts.field("correlations").optional(|all| exactly(all, size * size))?;
        if weights.is_none() && count != size {
            return Err(Error::LengthMismatch);
        }
        // An interval takes about as long as ranking this many rows.
        let executor = executor.for_rows(count.saturating_mul(500));
        let found = executor.map(quantiles.iter().enumerate(), |scratch, (at, &t)| {
            let (used, terms, among_used): &mut (Vec<usize>, Vec<Term>, Vec<f64>) = scratch;
            let weight = |column: usize| weights.map_or(1.0, |all| all[column * count + at]);
            let columns = if weights.is_some() { 0..size } else { at..at + 1 };
            used.clear();
            used.extend(columns.filter(|&column| weight(column) != 0.0));
            terms.clear();
            terms.extend(used.iter().map(|&i| Term { weight: weight(i), estimate: estimates[i] }));
            among_used.clear();
            if let Some(all) = correlations {
                among_used
                    .extend(used.iter().flat_map(|i| used.iter().map(move |j| all[i * size + j])));
            }
            let pairing = correlations
                .and(variances)
                .map(|all| Pairing { correlations: among_used, variance: all[at] });
            let contrast = Contrast { terms, pairing };
            let at_null = null.map(|null| contrast.variances_at(null));
            let limits =
                if z.is_nan() { [f64::NAN; 2] } else { contrast.limits(Critical { t, z }, null) };
            Ok((limits, at_null.unwrap_or_default()))
        })?;
        let statistics = null.map(|null| {
            let estimates = contrasts.field("estimate").optional(|all| exactly(all, count))?;
            let estimates =
                estimates.map_or_else(|| exactly(evidence.field("estimate"), count), Ok)?;
            let df = exactly(critical.field("df"), count)?;
            write_statistics(count, &|at| {
                statistic(estimates[at] - null, found[at].1, |z| normal_as_t(z, df[at]))
            })
        });
        write::list(&[
            ("low", write::each(&found, |&([low, _], _)| low)?),
            ("high", write::each(&found, |&([_, high], _)| high)?),
            ("statistic", statistics.transpose()?.unwrap_or_else(Value::null)),
        ])
    })
}

/// R's quantiles of t may warn, so `of_result` runs under the guard. It must own nothing.
fn write_statistics(count: usize, of_result: &impl Fn(usize) -> f64) -> Result<Value> {
    let (statistics, cells) = write::vector::<f64>(count)?;
    let cells = Cell::from_mut(cells).as_slice_of_cells();
    guard::run(|| cells.iter().enumerate().for_each(|(at, cell)| cell.set(of_result(at))))?;
    Ok(statistics)
}

/// Logarithms keep the digits of a far tail.
fn normal_as_t(z: f64, df: f64) -> f64 {
    // SAFETY: only `write_statistics` calls this.
    unsafe { -api::Rf_qt(api::Rf_pnorm5(-z, 0.0, 1.0, 1, 1), df, 1, 1) }
}

fn exactly<'a>(numbers: Value, len: usize) -> Result<&'a [f64]> {
    Some(numbers.reals()?).filter(|numbers| numbers.len() == len).ok_or(Error::LengthMismatch)
}

fn read_estimates(evidence: Value) -> Result<Vec<Estimate>> {
    let measure = evidence.field("shared").field("measure");
    let model = match measure.field("model").text() {
        Some("area") => Model::Area,
        Some("proportion") => Model::Proportion,
        Some("distance") => Model::Distance,
        _ => return Err(Error::Invalid("model")),
    };
    let values = evidence.field("estimate").reals()?;
    let variances = exactly(evidence.field("variance"), values.len())?;
    let sizes = |name| exactly(evidence.field(name), 2 * values.len());
    let (subjects, independent) = (sizes("subjects")?, sizes("independent")?);
    let effective = sizes("effective")?;
    let shares = measure.field("shares").optional(Value::numbers)?.unwrap_or([1.0; 2]);
    memory::collect((0..values.len()).map(|at| {
        let both = |sizes: &[f64]| [0, 1].map(|class| shares[class] * sizes[2 * at + class]);
        let in_clusters = Some(both(subjects)).filter(|&subjects| subjects != both(independent));
        Estimate::new(values[at], variances[at], model, both(effective), in_clusters)
    }))
}

fn write_variances(found: &[Variances]) -> Result<Value> {
    write::list(&[
        ("observed", write::each(found, |variances| variances.observed)?),
        ("cautious", write::each(found, |variances| variances.cautious)?),
        ("matched", write::each(found, |variances| variances.matched)?),
    ])
}

extendr_module! {
    mod hybrid;
    fn rs_null_variances;
    fn rs_hybrid;
}
