# How a table's rows were sampled, adjusted or read: what a study takes beside its plain design.

# Returns the `data` as a table and the other `columns`; the `survey`; the `settings`; the names of
# the columns that are `named` for the plan; its `features`; and all those that it has `reserved`.
read_plan <- function(data, columns) {
  survey <- if (is_survey(data)) data
  if (!is.null(survey)) {
    data <- survey_rows(survey)
  }
  own <- intersect(c("strata", "reader", "id"), names(columns))
  named <- compact(Map(named_columns, columns[own], own, list(column_names(data))))
  folding <- rlang::eval_tidy(columns[["folding"]])
  settings <- list(
    folding = folding,
    adjust = given_adjust(columns),
    fixed.readers = check_flag(
      rlang::eval_tidy(columns[["fixed.readers"]] %||% FALSE),
      "fixed.readers"
    )
  )
  if (is.null(named$reader) && settings$fixed.readers) {
    report_unused("fixed.readers", NULL, list(`'reader'` = "fixed.readers"), abort)
  }
  if (is.null(named$reader) && !is.null(survey) && !is.null(named$id)) {
    abort("unused_argument", "'id' is not used: a survey design says which rows belong together.")
  }
  saved <- if (is.null(survey)) saved_subject_column(column_names(data))
  settings$subjects <- if (is.null(named$reader)) named$id %||% saved
  list(
    data = data,
    columns = columns[setdiff(names(columns), c(plan_arguments, "folding"))],
    survey = survey,
    settings = settings,
    named = named,
    features = c(
      if (!is.null(survey)) "survey",
      setdiff(names(named), "id"),
      if (!is.null(settings$adjust)) "adjust",
      if (!is.null(folding)) "folds"
    ),
    reserved = c(
      unlist(named),
      saved,
      intersect(".imp", column_names(data)),
      covariate_columns(settings$adjust),
      survey_columns(survey),
      if (!is.null(folding)) folding_columns(folding$names, column_names(data))
    )
  )
}

# A bare column name cannot be evaluated, and is refused with the other slips in `adjust`.
given_adjust <- function(columns) {
  tryCatch(rlang::eval_tidy(columns[["adjust"]]), error = function(error) NA)
}

with_plan <- function(study, plan, data) {
  # Reading the outcome comes first, as it refuses a table without rows.
  force(study)
  columns <- if (!is_lazy(data)) lapply(plan$named, column_of, data = data)
  if (!is.null(plan$survey)) {
    study <- with_survey(study, plan$survey)
  }
  if (!is.null(columns$strata)) {
    study <- with_strata(study, columns$strata)
  }
  if (!is.null(plan$settings$adjust)) {
    study <- with_covariates(study, plan$settings$adjust, data)
  }
  if (!is.null(columns$reader)) {
    study <- with_readers(study, columns$reader, columns$id, plan$settings$fixed.readers)
  }
  for (name in plan$settings$subjects) {
    study <- with_subjects(study, data, name, !is.null(plan$settings$folding))
  }
  if (!is.null(plan$settings$folding)) {
    study <- with_folds(study, data, plan$settings$folding)
  }
  study
}

# The lines of a print that say what the plan was.
describe_plan <- function(study) {
  c(describe_sampling(study), describe_covariates(study), describe_readers(study))
}
