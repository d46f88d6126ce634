//! Entry points for the covariate-adjusted area. Each takes a study whose markers form one set, its
//! rows' `strata`, and the `regression` that its markers are the residuals of, if any.

use crate::estimates::write_estimates;
use crate::job::run;
use crate::terms::{domains, write_by_domain};
use crate::value::Value;
use crate::{read, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::Result;
use rustroc_core::inference::covariance::adjusted::{Adjustment, Regression, Stratified};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;

// As `rs_estimates`.
#[extendr]
fn rs_adjusted_estimates(study: Value, adjustment: Value, job: Value) -> Robj {
    run(job, |executor| {
        write_estimates(&by_group(study, adjustment, executor, |own| own.estimates())?, false)
    })
}

// As `rs_terms`.
#[extendr]
fn rs_adjusted_terms(study: Value, adjustment: Value, job: Value) -> Robj {
    run(job, |executor| {
        let found = by_group(study, adjustment, executor, |own| own.terms())?;
        write_by_domain(&found, 1, &domains(study)?)
    })
}

// The bare areas of one group after another.
#[extendr]
fn rs_adjusted_values(study: Value, adjustment: Value, job: Value) -> Robj {
    run(job, |executor| {
        let found = by_group(study, adjustment, executor, |own| own.areas())?;
        write::reals(found.iter().map(Vec::len).sum(), found.iter().flatten().copied())
    })
}

fn by_group<T: Default + Send>(
    study: Value,
    adjustment: Value,
    executor: Executor,
    work: impl Fn(&Stratified) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let strata = adjustment.field("strata").integers()?;
    let regression = adjustment.field("regression").optional(|fit| {
        let each =
            |name| memory::try_collect(fit.field(name).elements()?.iter().map(|own| own.reals()));
        let basis = memory::collect(fit.field("basis").reals()?.chunks(strata.len().max(1)))?;
        Ok(Regression { basis, pulls: each("pulls")?, errors: each("errors")? })
    })?;
    let labels = &mut Vec::new();
    let (markers, design) = (read::markers(study, labels)?, read::design(study)?);
    Adjustment { strata, regression }.for_each_group(
        &markers,
        design,
        &domains(study)?,
        executor,
        work,
    )
}

extendr_module! {
    mod adjusted;
    fn rs_adjusted_estimates;
    fn rs_adjusted_terms;
    fn rs_adjusted_values;
}
