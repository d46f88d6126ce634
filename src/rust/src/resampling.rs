//! Entry points that draw random numbers.

use crate::generator::with_generator;
use crate::job::run;
use crate::measures::Request;
use crate::value::Value;
use crate::{read, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::Result;
use rustroc_core::inference::bootstrap::{Bootstrap, Cohort};
use rustroc_core::inference::quantile::quantiles;
use rustroc_core::inference::resample::Output;
use rustroc_core::inference::venkatraman::{Ranked, Venkatraman};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;

fn cohort<'a>(cohort: Value, stratified: bool, executor: Executor) -> Result<Cohort<'a>> {
    let requests = cohort.field("measures").elements()?;
    let (study, labels) = (cohort.field("study"), &mut Vec::new());
    let statistics = requests.iter().map(|&own| Request::on_study(own, study)?.statistic());
    Cohort::new(
        &read::markers(study, labels)?,
        memory::try_collect(statistics)?,
        read::design(study)?,
        stratified,
        executor,
    )
}

// Each cohort is a `study` of complete rows without counts, and its `measures`. The value has a
// list for each measure, of a matrix for each of its parts, with a column for each replicate.
#[extendr]
fn rs_bootstrap(
    cohorts: Value,
    replicates: Value,
    stratified: Value,
    seed: Value,
    job: Value,
) -> Robj {
    run(job, |executor| {
        let (replicates, stratified) = (replicates.count()?, stratified.flag()?);
        let cohorts = cohorts.elements()?.iter().map(|&own| cohort(own, stratified, executor));
        let bootstrap = Bootstrap(memory::try_collect(cohorts)?);
        let (mut statistics, mut outputs) = (bootstrap.statistics(), Vec::new());
        let value = write::sequence(bootstrap.statistics().count(), |_| {
            let parts = statistics.next().map(|own| own.parts()).unwrap_or_default();
            write::list(&memory::try_collect(parts.iter().map(|part| {
                let (matrix, values) = write::matrix(part.len, replicates)?;
                memory::push(&mut outputs, Output { width: part.len, values })?;
                Ok((part.name, matrix))
            }))?)
        })?;
        with_generator(seed, value, executor, |generator, executor| {
            bootstrap.run(replicates, generator, outputs, executor)
        })
    })
}

#[extendr]
fn rs_venkatraman(
    first: Value,
    second: Value,
    paired: Value,
    permutations: Value,
    seed: Value,
    job: Value,
) -> Robj {
    run(job, |executor| {
        let classes = [read::two_classes(first)?.classes()?, read::two_classes(second)?.classes()?];
        let markers = [
            Ranked { ranks: first.field("ranks").reals()?, classes: &classes[0] },
            Ranked { ranks: second.field("ranks").reals()?, classes: &classes[1] },
        ];
        let test = Venkatraman::new(markers, paired.flag()?)?;
        let (permuted, output) = write::vector(permutations.count()?)?;
        let observed = write::number(test.observed()?)?;
        let value = write::list(&[("observed", observed), ("permuted", permuted)])?;
        with_generator(seed, value, executor, |generator, executor| {
            test.permute(generator, output, executor)
        })
    })
}

// The three quantiles of one statistic after another.
#[extendr]
fn rs_quantiles(replicates: Value, width: Value, probabilities: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (replicates, probabilities) = (replicates.reals()?, probabilities.numbers()?);
        let limits = quantiles(replicates, width.count()?, probabilities, executor)?;
        write::reals(3 * limits.len(), limits.into_iter().flatten())
    })
}

extendr_module! {
    mod resampling;
    fn rs_bootstrap;
    fn rs_venkatraman;
    fn rs_quantiles;
}
