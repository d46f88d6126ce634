//! Sparse matrices of markers.

use crate::read;
use crate::value::Value;
use rustroc_core::error::Result;
use rustroc_core::inference::sparse::{estimate_columns, Kinds, Work};
use rustroc_core::measure::sparse::summarise_sparse;
use rustroc_core::measure::summary::Summary;
use rustroc_core::measure::Measure;
use rustroc_core::runtime::executor::Executor;
use rustroc_core::study::sample::Outcome;
use rustroc_core::study::sparse::Sparse;

/// What `sparse_parts()` makes of a matrix.
pub fn matrix<'a>(parts: Value) -> Result<Sparse<'a>> {
    Sparse::new(
        parts.field("starts").integers()?,
        parts.field("rows").integers()?,
        parts.field("values").reals()?,
        parts.field("height").count()?,
    )
}

/// The estimates of a study from `study_of_kinds()`, whose rows are the kinds of its matrix's rows.
pub fn estimate<T: Default + Send>(
    study: Value,
    work: Work<T>,
    executor: Executor,
) -> Result<Vec<T>> {
    let (sparse, groups) = (study.field("sparse"), study.field("groups"));
    let kinds = Kinds {
        of_row: sparse.field("kinds").integers()?,
        row_counts: sparse.field("counts").optional(Value::reals)?,
        outcome: match read::follow_up(study)? {
            Some(follow_up) => Outcome::Censored(follow_up),
            None => read::two_classes(study)?,
        },
        design: read::design(study)?,
        groups: groups.optional(|groups| {
            Ok((read::rows(study).field("group").integers()?, groups.field("count").count()?))
        })?,
    };
    let reversed = study.field("reversed").integers()?;
    estimate_columns(work, matrix(sparse)?, reversed, kinds, executor)
}

/// The bare value of each marker of a study whose `sparse` is from `sparse_parts()`.
pub fn summarise(study: Value, measure: &dyn Measure, executor: Executor) -> Result<Vec<Summary>> {
    let (matrix, outcome) = (matrix(study.field("sparse"))?, read::two_classes(study)?);
    let (reversed, masses) = (study.field("reversed").integers()?, read::design(study)?.masses()?);
    summarise_sparse(measure, matrix, outcome, reversed, masses.as_deref(), executor)
}
