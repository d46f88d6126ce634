//! Entry points that draw random numbers.

use crate::generator::with_generator;
use crate::job::run;
use crate::read::{self, field};
use crate::write;
use extendr_api::prelude::*;
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::bootstrap::{Bootstrap, Cohort, Statistic, TiePolicy};
use rustroc_core::inference::quantile::quantiles;
use rustroc_core::inference::resample::Scheme;
use rustroc_core::inference::venkatraman::{Ranked, Venkatraman};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;

fn statistic(request: &Robj) -> Result<Statistic> {
    let targets = || memory::collect(read::reals(&field(request, "targets"))?.iter().copied());
    let (axis, unit) = (read::axis(&field(request, "axis")), read::number(&field(request, "unit")));
    let policy = match field(request, "policy").as_str() {
        Some("omit") => TiePolicy::Omit,
        Some("random") => TiePolicy::Random,
        _ => TiePolicy::Stop,
    };
    Ok(match field(request, "kind").as_str() {
        Some("area") => Statistic::Area(read::optional(&field(request, "band"), read::band)?),
        Some("average_precision") => Statistic::AveragePrecision,
        Some("rate") => Statistic::RateAt { axis: axis?, targets: targets()?, unit: unit? },
        Some("point") => Statistic::PointAt { axis: axis?, targets: targets()?, unit: unit? },
        Some("thresholds") => Statistic::AtThresholds(targets()?),
        Some("best") => Statistic::Best(read::criterion(request)?, policy),
        Some("out_of_bag") => Statistic::OutOfBag(read::rule(request)?),
        _ => return Err(Error::Invalid("statistic")),
    })
}

fn cohort(rows: &Robj, stratified: bool, executor: Executor) -> Result<Cohort> {
    let statistics = read::elements(&field(rows, "statistics"))?;
    let statistics = statistics.iter().map(statistic).collect::<Result<_>>()?;
    let (samples, design) = (read::samples(rows)?, read::design(rows)?);
    Cohort::new(&samples, statistics, design.weights, design.clusters, stratified, executor)
}

// Each cohort is rows without counts, and a list of `statistics`, one for each marker.
#[extendr]
fn rs_bootstrap(cohorts: Robj, replicates: f64, stratified: bool, seed: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let cohorts = read::elements(&cohorts)?;
        let cohorts = cohorts.iter().map(|rows| cohort(rows, stratified, executor));
        let bootstrap = Bootstrap(cohorts.collect::<Result<_>>()?);
        let len = bootstrap.values_per_replicate().saturating_mul(replicates as usize);
        let (values, output) = write::vector(len)?;
        with_generator(&seed, executor, |generator, executor| {
            bootstrap.run(generator, output, executor).map(|()| values)
        })
    })
}

// How often each row appears in one replicate. `strata` counts from one.
#[extendr]
fn rs_replicate(strata: Robj, cluster: Robj, seed: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let strata = read::integers(&strata)?.iter().map(|&stratum| stratum.max(1) as u32 - 1);
        let scheme =
            Scheme::new(&memory::collect(strata)?, read::optional(&cluster, read::integers)?)?;
        with_generator(&seed, executor, |generator, _| {
            let times = scheme.replicate(generator)?;
            write::reals(times.len(), times.into_iter().map(f64::from))
        })
    })
}

// The observed statistic, then the permuted ones.
#[extendr]
fn rs_venkatraman(
    first: Robj,
    second: Robj,
    paired: bool,
    permutations: f64,
    seed: Robj,
    job: Robj,
) -> Robj {
    run(&job, |executor| {
        let classes = [read::outcome(&first)?.classes()?, read::outcome(&second)?.classes()?];
        let markers = [
            Ranked { ranks: read::reals(&field(&first, "ranks"))?, classes: &classes[0] },
            Ranked { ranks: read::reals(&field(&second, "ranks"))?, classes: &classes[1] },
        ];
        let test = Venkatraman::new(markers, paired)?;
        let (values, output) = write::vector((permutations as usize).saturating_add(1))?;
        output[0] = test.observed()?;
        with_generator(&seed, executor, |generator, executor| {
            test.permute(generator, &mut output[1..], executor).map(|()| values)
        })
    })
}

#[extendr]
fn rs_quantiles(replicates: Robj, width: f64, probabilities: Robj, job: Robj) -> Robj {
    run(&job, |executor| {
        let (replicates, probabilities) =
            (read::reals(&replicates)?, read::numbers(&probabilities)?);
        let limits = quantiles(replicates, width as usize, probabilities, executor)?;
        write::reals(3 * limits.len(), limits.into_iter().flatten())
    })
}

extendr_module! {
    mod resampling;
    fn rs_bootstrap;
    fn rs_replicate;
    fn rs_venkatraman;
    fn rs_quantiles;
}
