# The multiclass area, and its interval.

flatten_curves <- function(rocs) if (is.object(rocs[[1L]])) rocs else do.call(c, unname(rocs))

#' @rdname auc
#' @method auc multiclass.roc
#' @aliases auc.multiclass.roc
#' @rawNamespace S3method(auc, multiclass.roc, auc_of_multiclass)
#' @rawNamespace S3method(auc, mv.multiclass.roc, auc_of_multiclass)
auc_of_multiclass <- function(multiclass.roc, ...) {
  multiclass_area(multiclass.roc, route_dots(rlang::enquos(...), list(area = area_arguments))$area)
}

multiclass_area <- function(result, given) {
  scale <- scale_of(result)
  spec <- area_spec(given, scale)
  own_area <- function(curve) correct_area(raw_area(curve, spec), spec, scale)
  area <- mean(vapply(flatten_curves(result$rocs), own_area, 0)) * scale
  kind <- paste0(if (inherits(result, "mv.multiclass.roc")) "mv.", "multiclass.auc")
  attributes(area) <- c(area_attributes(spec, scale, kind), list(roc = result))
  area
}

# The study that a result was made from. What reading it has to say was said then.
study_of_multiclass <- function(result) {
  study <- suppressMessages(suppressWarnings(multiclass_study(
    result$response,
    result$predictor,
    result$levels
  )))
  study$curve$hidden_design <- names(flatten_curves(result$rocs)[[1L]]$design)
  study
}

#' @param x (multiclass.roc) A result.
#' @noRd
#' @rawNamespace S3method(implied_row_counts, multiclass.roc, row_counts_of_multiclass)
#' @rawNamespace S3method(implied_row_counts, mv.multiclass.roc, row_counts_of_multiclass)
row_counts_of_multiclass <- function(x) count_rows(study_of_multiclass(x), joint = TRUE)

#' @param roc (multiclass.roc or multiclass.auc) The result or its area.
#' @param conf.level,method,boot.n,boot.stratified,reuse.auc (any) As for `ci.auc()`.
#' @param ... (any) Arguments of `auc()`.
#' @noRd
#' @rawNamespace S3method(ci.auc, multiclass.roc, ci_auc_of_multiclass)
#' @rawNamespace S3method(ci.auc, mv.multiclass.roc, ci_auc_of_multiclass)
#' @rawNamespace S3method(ci.auc, multiclass.auc, ci_auc_of_multiclass)
#' @rawNamespace S3method(ci.auc, mv.multiclass.auc, ci_auc_of_multiclass)
ci_auc_of_multiclass <- function(
  roc,
  conf.level = 0.95,
  method = c("delong", "bootstrap", "logit", "hybrid"),
  boot.n = 2000,
  boot.stratified = TRUE,
  reuse.auc = TRUE,
  ...
) {
  routed <- route_dots(rlang::enquos(...), list(area = area_arguments))
  options <- ci_options(conf.level, boot.n, boot.stratified)
  area <- if (is.list(roc)) roc$auc else roc
  result <- if (is.list(roc)) roc else attr(roc, "roc")
  if (is.null(area) || !check_flag(reuse.auc, "reuse.auc") || length(routed$area) > 0L) {
    area <- multiclass_area(result, routed$area)
  }
  scale <- scale_of(result)
  spec <- spec_of(area)
  study <- study_of_multiclass(result)
  is_reversed <- vapply(flatten_curves(result$rocs), function(curve) curve$direction == ">", NA)
  settings <- c(
    class_pairs(study),
    list(reversed = unname(is_reversed), of = area_measure(spec, scale))
  )
  measure <- new_measure("multiclass", settings)
  require_support(study, measure)
  choices <- c("hybrid", "delong", "bootstrap", "logit")
  method <- choose_method(if (length(method) == 1L) method, choices, list(list(auc = area)))
  full <- replace(measure, c("of", "model"), list(new_measure("auc"), "area"))
  estimates <- estimate_study(study, full)
  if (method == "bootstrap") {
    subjects <- slice_study(study, which(is_usable(study)))
    values <- replicate_values(bootstrap(list(subjects), list(list(measure)), options))
    found <- bootstrap_limits(correct_area(values, spec, scale, TRUE) * scale, estimates, options)
  } else {
    warn_idle(bootstrap_arguments, "method = \"bootstrap\"")
    found <- formula_limits(estimates, method, options, scale)
  }
  warn_guessed_pairs(flatten_curves(result$rocs))
  new_interval(found$limits, "auc", options, c(list(method = method, auc = area), found$about))
}

# Warn of pairs of classes whose direction was guessed, and could as well be the other.
warn_guessed_pairs <- function(curves) {
  is_doubtful <- function(curve) {
    was_guessed(curve) &&
      isTRUE(hybrid_limits(estimate_study(study_of(curve)), 0.95)$low < 0.5)
  }
  doubtful <- sum(vapply(curves, is_doubtful, NA))
  if (doubtful > 0L) {
    warn(
      "guessed_direction",
      "The direction of {doubtful} pair{?s} of classes was guessed from areas close to chance. That
       raises the mean area, and the interval does not allow for it.",
      "Set 'direction' in multiclass.roc()."
    )
  }
}
