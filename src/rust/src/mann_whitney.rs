//! The entry point of the Mann-Whitney test.

use crate::estimates::marker_sets;
use crate::job::run;
use crate::value::Value;
use crate::{api, read, sparse, write};
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::curve::tally::Tally;
use rustroc_core::error::Error;
use rustroc_core::inference::groups::for_each_set;
use rustroc_core::inference::mann_whitney::{finish, Alternative, Test};
use rustroc_core::inference::sparse::Work;

// A test of each marker on its own rows within each group, the markers varying fastest.
#[extendr]
fn rs_mann_whitney(study: Value, alternative: Value, job: Value) -> Robj {
    run(job, |executor| {
        let alternative = match alternative.text() {
            Some("two.sided") => Alternative::TwoSided,
            Some("less") => Alternative::Less,
            Some("greater") => Alternative::Greater,
            _ => return Err(Error::Invalid("alternative")),
        };
        // SAFETY: this only computes, so any thread may call it.
        let normal = |quantile| unsafe { api::Rf_pnorm5(quantile, 0.0, 1.0, 1, 0) };
        let work: Work<Test> = &|markers, design, executor| {
            Test::new(&Tally::new(&markers[0], design.counts, executor)?, alternative, normal)
        };
        let mut tests = if study.field("sparse").len() > 0 {
            sparse::estimate(study, work, executor)?
        } else {
            let labels = &mut Vec::new();
            let markers = read::markers(study, labels)?;
            let (design, groups) = (read::design(study)?, read::groups(study)?);
            for_each_set(&marker_sets(&markers, false)?, design, groups.as_ref(), executor, work)?
        };
        finish(&mut tests, alternative, executor)?;
        write::list(&[
            ("statistic", write::each(&tests, |test| test.wins)?),
            ("p.value", write::each(&tests, |test| test.p)?),
            ("approximated", write::each(&tests, |test| f64::from(test.is_approximate))?),
        ])
    })
}

extendr_module! {
    mod mann_whitney;
    fn rs_mann_whitney;
}
