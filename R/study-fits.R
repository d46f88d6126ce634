# Scores that come from fitting: fitted models, cross-validation and imputed data. Each is read as
# plain tables are, and then adds to the study.

fit_arguments <- c("folds", "refit", "newdata")

may_have_fits <- function(data, columns) {
  any(fit_arguments %in% names(columns)) ||
    is_imputed(data) ||
    holds_models(data) ||
    is_unknown_fit(data)
}

study_of_fits <- function(data, formula, columns, read, levels) {
  given <- columns[intersect(fit_arguments, names(columns))]
  columns <- columns[setdiff(names(columns), fit_arguments)]
  newdata <- rlang::eval_tidy(given$newdata)
  refit <- check_flag(rlang::eval_tidy(given$refit %||% TRUE), "refit")
  has_folds <- !is_null_argument(given$folds)
  if (!has_folds && !refit) {
    report_unused("refit", NULL, list(`'folds'` = "refit"), abort)
  }
  if (holds_models(data)) {
    require_features(c("model", if (has_folds) "folds"))
    return(study_of_models(data, formula, columns, newdata, read, levels))
  }
  if (!is.null(newdata)) {
    report_unused("newdata", NULL, list(`a fitted model as 'data'` = "newdata"), abort)
  }
  if (is_unknown_fit(data)) {
    refuse_unknown_fit(data)
  }
  read_table <- function(table) {
    if (has_folds) {
      study_of_folds(table, formula, columns, given$folds, refit, read)
    } else {
      read(table, formula, columns)
    }
  }
  if (is_imputed(data)) study_of_imputations(data, read_table) else read_table(data)
}

study_of_folds <- function(data, formula, columns, folds, refit, read) {
  if (!is.data.frame(data) && !is_lazy(data)) {
    require_features(c(study_features(read(data, formula, columns)), "folds"))
    abort("unsupported", "'folds' needs a data frame, with a column for the folds.")
  }
  # The folds are read with the plan, so that a lazy table collects their columns too.
  folding <- list(names = named_columns(folds, "folds", column_names(data)), refit = refit)
  columns$folding <- rlang::quo(!!folding)
  read(data, formula, columns)
}

is_unknown_fit <- function(data) {
  has_predict <- function(class) !is.null(utils::getS3method("predict", class, TRUE))
  is_table <- is.data.frame(data) || is_lazy(data) || is_imputed(data) || is_survey(data)
  # Some packages have a method for any list.
  classes <- if (!is_table && is.object(data)) setdiff(.class2(data), "list")
  "mira" %in% classes || any(vapply(classes, has_predict, NA))
}

# Refuse by name what a function has no argument for, or cannot read.
refuse_fits <- function(own, data, extra) {
  asked <- c(
    intersect(extra, c("folds", "adjust", "reader")),
    if (is_imputed(data)) "imputed",
    if (holds_models(data)) "model"
  )
  require_features(c(own, asked))
}
