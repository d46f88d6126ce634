# The interval of a multiclass area.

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
  method = c("delong", "bootstrap", "logit"),
  boot.n = 2000,
  boot.stratified = TRUE,
  reuse.auc = TRUE,
  ...
) {
  check_dots(..., .used = area_arguments)
  conf.level <- check_level(conf.level)
  area <- if (is.list(roc)) roc$auc else roc
  result <- if (is.list(roc)) roc else attr(roc, "roc")
  if (is.null(area) || !check_flag(reuse.auc, "reuse.auc") || !is.null(area_spec(result, ...))) {
    area <- auc_of_multiclass(result, ...)
  }
  curves <- flatten_curves(result$rocs)
  if (any(vapply(curves, inherits, NA, "rustroc_design"))) {
    abort("unsupported", "The multiclass interval cannot honour 'counts', 'weights' or 'cluster'.")
  }
  method <- choose_method(method, c("delong", "bootstrap", "logit"), list(list(auc = area)))
  subjects <- multiclass_subjects(result)
  unit <- unit_of(result)
  if (method == "bootstrap") {
    values <- multiclass_replicates(subjects, spec_of(area), unit, boot.n, boot.stratified)
    limits <- percentiles(drop_failed(rbind(values)), conf.level)[1L, ]
    variance <- stats::var(values, na.rm = TRUE)
  } else {
    variance <- multiclass_variance(subjects)
    limits <- area_limits(area / unit, variance, NULL, method, conf.level)
    limits <- c(limits[1L], area / unit, limits[2L])
  }
  warn_degenerate(variance, area / unit, "ci.auc()")
  new_interval(
    limits * unit,
    "auc",
    conf.level,
    boot.n,
    boot.stratified,
    method = method,
    auc = area
  )
}

#' The class of each complete row, and those rows as the core reads them for each pairwise curve
#' @param result (multiclass.roc) The result.
#' @noRd
multiclass_subjects <- function(result) {
  levels <- as.character(result$levels)
  classes <- match(as.character(as_outcome(result$response)), levels)
  scores <- suppressWarnings(class_scores(result$predictor, levels))
  kept <- which(!is.na(classes) & !is.na(if (is.list(scores)) scores[[1L]] else scores))
  pairs <- utils::combn(length(levels), 2L, simplify = FALSE)
  if (is.list(scores)) {
    pairs <- do.call(c, lapply(pairs, function(pair) list(pair, rev(pair))))
  }
  coded <- list(outcome = classes[kept], codes = seq_along(levels))
  markers <- lapply(if (is.list(scores)) scores else list(scores), `[`, kept)
  control <- vapply(pairs, `[`, 0L, 1L)
  measure <- list(
    name = "multiclass",
    of = area_measure(),
    marker = if (is.list(scores)) control else rep(1L, length(pairs)),
    control = control,
    case = vapply(pairs, `[`, 0L, 2L),
    reversed = vapply(flatten_curves(result$rocs), function(curve) curve$direction == ">", NA)
  )
  list(study = core_rows(markers, coded, logical(length(markers))), measures = list(measure))
}

#' DeLong's variance with a stratum for each class
#' @param subjects (list) From `multiclass_subjects()`.
#' @noRd
multiclass_variance <- function(subjects) {
  nan_to_na(core(rs_estimates, subjects$study, subjects$measures[[1L]], TRUE)$covariance)
}

#' @inheritParams multiclass_variance
#' @param spec (list or NULL) From `area_spec()`.
#' @param unit (number) The unit of its limits.
#' @param boot.n,boot.stratified (number, flag) As the user gave them.
#' @noRd
multiclass_replicates <- function(subjects, spec, unit, boot.n, boot.stratified) {
  stratified <- check_flag(boot.stratified, "boot.stratified")
  subjects$measures[[1L]]$of <- area_measure(band_of(spec, unit))
  values <- core_random(rs_bootstrap, list(subjects), check_replicates(boot.n), stratified)
  areas <- as.vector(values[[1L]]$value)
  if (is.null(spec)) areas else correct_area(areas, spec, unit, TRUE)
}
