#' Print curves, areas and intervals
#'
#' These results print as they do in pROC. If a curve left rows out, one more line says how many and
#' why; see [row_counts()].
#'
#' @param x (roc, smooth.roc, multiclass.roc, auc or ci) The result to print.
#' @param digits (whole number) The number of significant digits.
#' @param call (flag) Whether to show the call that made the curve.
#' @param ... (any) Ignored.
#' @return `x`, invisibly.
#' @examples
#' print(roc(titanic_scores, survived, logistic, ci = TRUE, quiet = TRUE), digits = 7, call = FALSE)
#' @name print.roc
#' @export
print.rustroc_roc <- function(x, digits = max(3, getOption("digits") - 3), call = TRUE, ...) {
  print_result(x, describe_study(x), digits, call)
}

#' @export
print.rustroc_smooth.roc <- function(
  x,
  digits = max(3, getOption("digits") - 3),
  call = TRUE,
  ...
) {
  lines <- c(if (!is.null(empirical(x))) describe_study(empirical(x)), describe_smoothing(x))
  print_result(x, lines, digits, call)
}

#' @export
print.rustroc_multiclass.roc <- function(
  x,
  digits = max(3, getOption("digits") - 3),
  call = TRUE,
  ...
) {
  line <- sprintf(
    "Data: %s%s with %d levels of %s: %s.",
    if (inherits(x, "mv.multiclass.roc")) "multivariate predictor " else "",
    toString(column_name(x, "predictor")),
    length(x$levels),
    column_name(x, "response"),
    toString(x$levels)
  )
  print_result(x, c(line, describe_row_counts(x[["row.counts"]])), digits, call)
}

print_result <- function(x, lines, digits, call) {
  if (call) {
    cat("\nCall:\n", deparse(x$call, nlines = 20L), "\n\n", sep = "")
  }
  writeLines(lines)
  if (is.null(x$auc)) {
    cat("Area under the curve not computed.\n")
  } else {
    writeLines(area_line(x$auc, digits))
  }
  if (!is.null(x$ci)) {
    print(x$ci, digits = digits)
  }
  invisible(x)
}

describe_study <- function(curve) {
  study <- study_of(curve)
  if (study$source == "none") {
    return(character())
  }
  c(
    describe_data(curve, study),
    if (is_censored(study)) describe_follow_up(study),
    describe_design(study),
    describe_fits(list(study$curve$fit)),
    describe_row_counts(curve[["row.counts"]])
  )
}

describe_data <- function(curve, study) {
  classes <- paste(format_count(subject_counts(study)), c("controls", "cases"))
  is_given_apart <- !is.null(curve$call[["controls"]]) && is.null(curve$call[["predictor"]])
  if (!is_given_apart) {
    if (!is_censored(study)) {
      classes <- paste0(classes, " (", study$outcome$name, " ", curve$levels, ")")
    }
    classes[1L] <- paste(column_name(curve, "predictor"), "in", classes[1L])
  }
  paste0("Data: ", classes[1L], " ", curve$direction, " ", classes[2L], ".")
}

describe_design <- function(study) {
  design <- study$rows$design
  parts <- if (study$source == "rows") {
    c(
      if (!is.null(design$weights)) "sampling weights",
      if (!is.null(design$cluster)) paste(length(unique(design$cluster)), "clusters")
    )
  } else {
    c(
      "tallied in a database",
      if (!is.null(study$curve$hidden_design)) "with weights or clusters",
      if (study$source == "thinned") "thinned"
    )
  }
  if (length(parts) > 0L) paste0("Design: ", toString(parts), ".")
}

describe_smoothing <- function(curve) {
  settings <- curve$smoothing.args
  if (is.null(settings)) {
    return(paste0(
      "Smoothing: density with controls: ",
      label_of(curve$call$density.controls),
      "; and cases: ",
      label_of(curve$call$density.cases)
    ))
  }
  detail <- if (settings$method == "density") {
    paste0("(bandwidth: ", settings$bw, "; adjust: ", settings[["adjust"]] %||% 1, ")")
  }
  paste0("Smoothing: ", settings$method, " ", detail)
}

format_rates <- function(x, digits, percent) {
  paste0(vapply(signif(as.numeric(x), digits), format, ""), if (isTRUE(percent)) "%")
}

#' @rdname print.roc
#' @export
print.rustroc_auc <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  writeLines(c(describe_row_counts(attr(x, "roc")[["row.counts"]]), area_line(x, digits)))
  invisible(x)
}

area_line <- function(x, digits) {
  spec <- spec_of(x)
  percent <- attr(x, "percent")
  band <- paste(format_rates(spec$limits, 7L, percent), collapse = "-")
  words <- c(
    if (!inherits(x, "auc")) "multi-class",
    if (isTRUE(spec$correct)) "corrected",
    if (!is.null(spec)) "partial",
    "area under the curve",
    if (!is.null(spec)) paste0("(", spec$axis, " ", band, ")")
  )
  paste0(capitalise(paste(words, collapse = " ")), ": ", format_rates(x, digits, percent))
}

describe_replicates <- function(x) {
  paste0(
    attr(x, "boot.n"),
    if (attr(x, "boot.stratified")) " " else " non-",
    "stratified bootstrap replicates"
  )
}

#' @export
print.rustroc_ci.auc <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  method <- attr(x, "method")
  # The hybrid interval that version 0.1.0 saved was another one, and has no degrees of freedom.
  method <- if (method == "hybrid" && is.null(attr(x, "df"))) {
    "logit and score"
  } else if (method == "bootstrap") {
    describe_replicates(x)
  } else {
    area_intervals[[method]]
  }
  limits <- paste(
    format_rates(x[c(1L, 3L)], digits, attr(attr(x, "auc"), "percent")),
    collapse = "-"
  )
  cat(100 * attr(x, "conf.level"), "% CI: ", limits, " (", method, ")\n", sep = "")
  invisible(x)
}

#' @param x (ci) An interval at several points.
#' @param digits (number) Significant digits.
#' @param ... (any) Ignored.
#' @noRd
#' @rawNamespace S3method(print, rustroc_ci.se, print_limits)
#' @rawNamespace S3method(print, rustroc_ci.sp, print_limits)
#' @rawNamespace S3method(print, rustroc_ci.thresholds, print_limits)
#' @rawNamespace S3method(print, rustroc_ci.coords, print_limits)
print_limits <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  parts <- interval_parts(x)
  is_coords <- inherits(x, "ci.coords")
  short <- c(specificity = "sp", sensitivity = "se", threshold = "thresholds")
  heading <- function(part) if (is_coords) names(part) else short[names(part)]
  limits <- signif(do.call(cbind, lapply(parts$limits, matrix, ncol = 3L)), digits)
  table <- data.frame(as.vector(parts$at[[1L]]), limits)
  names(table) <- c(
    heading(parts$at),
    paste0(rep(heading(parts$limits), each = 3L), c(".low", ".median", ".high"))
  )
  cat(100 * attr(x, "conf.level"), "% CI (", describe_replicates(x), "):\n", sep = "")
  if (is_coords) {
    row.names(table) <- make.unique(as.character(table[[1L]]))
  }
  print(table, row.names = is_coords && length(parts$limits) > 1L)
  invisible(x)
}

#' @export
print.rustroc_curves <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}
