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
  rows <- Map(
    function(pair, curve) {
      score <- if (is.list(scores)) scores[[pair[1L]]] else scores
      core_rows(
        list(score[kept]),
        list(outcome = classes[kept], codes = pair),
        curve$direction == ">"
      )
    },
    pairs,
    flatten_curves(result$rocs)
  )
  list(classes = classes[kept], rows = rows)
}

#' DeLong's variance with a stratum for each class
#' @param subjects (list) From `multiclass_subjects()`.
#' @noRd
multiclass_variance <- function(subjects) {
  sizes <- tabulate(subjects$classes)
  influence <- 0
  for (rows in subjects$rows) {
    influence <- influence + core(rs_placements, rows) / prod(sizes[rows$codes])
  }
  sum(tapply(influence, subjects$classes, stats::var) * sizes) / length(subjects$rows)^2
}

#' @inheritParams multiclass_variance
#' @param spec (list or NULL) From `area_spec()`.
#' @param unit (number) The unit of its limits.
#' @param boot.n,boot.stratified (number, flag) As the user gave them.
#' @noRd
multiclass_replicates <- function(subjects, spec, unit, boot.n, boot.stratified) {
  classes <- subjects$classes
  strata <- if (check_flag(boot.stratified, "boot.stratified")) {
    classes
  } else {
    rep(1L, length(classes))
  }
  area <- function(rows, drawn) {
    direction <- if (rows$reversed) ">" else "<"
    curve <- new_curve(classes[drawn], rows$scores[[1L]][drawn], rows$codes, direction, unit == 100)
    if (is.null(spec)) curve$area else correct_area(raw_area(curve$curve, spec), spec, unit, TRUE)
  }
  vapply(
    seq_len(check_replicates(boot.n)),
    function(replicate) {
      drawn <- draw_rows(strata)
      tryCatch(mean(vapply(subjects$rows, area, 0, drawn)), rustroc_one_class = function(error) NaN)
    },
    0
  )
}
