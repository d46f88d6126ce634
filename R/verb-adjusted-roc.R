#' The covariate-adjusted curve
#'
#' Each subject's threshold is set by the controls who have the same covariates, so that the
#' specificity is the same for all subjects. The curve shows the sensitivity that results, and its
#' area is the one that [auc_table()] gives with [`adjust`][rustroc-adjustment]. `data` may be a
#' data frame, a survey design or models.
#'
#' @eval shared_params(adjusted_roc)
#' @param specificity (numeric or NULL) The specificities at which to read the curve. By default
#'   the result has every corner of the curve.
#' @param x,object (rustroc_adjusted_roc) The result.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return A data frame of the `by` columns, `marker`, `specificity` and `sensitivity`. There is no
#'   threshold, as that differs between subjects. `plot()` and `autoplot()` draw a line for each
#'   marker in each group.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' plot(adjusted_roc(MASS::Pima.te, type ~ glu + bmi, ~age))
#' @order 1
#' @export
adjusted_roc <- function(
  data,
  formula,
  adjust,
  by = NULL,
  counts = NULL,
  weights = NULL,
  levels = NULL,
  direction = "<",
  specificity = NULL,
  ...,
  newdata = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  is_rate <- is.numeric(specificity) && isTRUE(all(specificity >= 0 & specificity <= 1))
  if (!is.null(specificity) && !(is_rate && length(specificity) > 0L)) {
    abort("argument", "'specificity' must be numbers from 0 to 1.")
  }
  spec <- study_spec(environment(), rlang::names2(match.call()))
  study <- as_study(data, if (!missing(formula)) formula, spec)
  if (!is.null(study$layers$imputed)) {
    abort(
      "unsupported",
      "There is no method for the adjusted curve together with imputed data.",
      "Draw the curve of each completed data set, or pool the areas with auc_table(adjust = )."
    )
  }
  if (is.null(study$layers$adjust)) {
    abort("adjust", "'adjust' must name covariates: ~ age + sex.", "For a plain curve, use roc().")
  }
  require_support(study, new_measure("auc"))
  by_marker <- once_each(lapply(marker_sets(study, joint = FALSE), adjusted_curves))
  counts <- count_rows(study, joint = FALSE)
  left_out <- lapply(by_marker, `[[`, "left_out")
  counts <- cbind(counts, do.call(rbind, left_out))
  counts$used <- counts$used - vapply(left_out, sum, 0)
  curves <- do.call(rbind, lapply(by_marker, `[[`, "by_group"))
  lacking <- sum(vapply(curves, function(curve) anyNA(curve$sensitivity), NA))
  if (lacking > 0L) {
    warn("one_class", "{lacking} curve{?s} {?is/are} NA: no stratum has both cases and controls.")
  }
  if (!is.null(specificity)) {
    curves <- lapply(curves, read_adjusted_curve, specificity)
  }
  keys <- group_keys(study)
  keys <- bind_groups(keys, list(marker = rep(study$markers, nrow(keys))))
  keys <- vctrs::vec_rep_each(keys, vapply(curves, function(curve) length(curve$specificity), 0L))
  about <- list(
    classes = c(describe_classes(study), study$notes, study$layers$adjust$note),
    row.counts = name_row_counts(counts, study$markers),
    groups = names(group_keys(study))
  )
  new_table(bind_groups(keys, join_fields(curves)), about, "rustroc_adjusted_roc")
}
