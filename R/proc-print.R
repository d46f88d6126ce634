#' Print curves, areas and intervals
#'
#' These results print as in pROC, with one more line if a curve [left rows out][row_counts].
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
#' @eval s3_method(print.rustroc_roc, "print", ours("smooth.roc", "multiclass.roc"))
print.rustroc_roc <- function(x, digits = max(3, getOption("digits") - 3), call = TRUE, ...) {
  lines <- if (inherits(x, "rustroc_multiclass.roc")) describe_multiclass(x) else describe_study(x)
  if (call) {
    cat("\nCall:\n", deparse(x$call, nlines = 20L), "\n\n", sep = "")
  }
  writeLines(c(lines, if (is_smoothed(x)) describe_smoothing(x)))
  writeLines(if (is.null(x$auc)) "Area under the curve not computed." else area_line(x$auc, digits))
  if (!is.null(x$ci)) {
    print(x$ci, digits = digits)
  }
  invisible(x)
}

describe_multiclass <- function(x) {
  line <- sprintf(
    "Data: %s%s with %d levels of %s: %s.",
    if (inherits(x, "mv.multiclass.roc")) "multivariate predictor " else "",
    toString(column_name(x, "predictor")),
    length(x$levels),
    column_name(x, "response"),
    toString(x$levels)
  )
  c(line, describe_row_counts(x[["row.counts"]]))
}

describe_study <- function(x) {
  curve <- empirical(x)
  study <- named_study_of(x)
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
  c(if (length(parts) > 0L) paste0("Design: ", toString(parts), "."), study$sampling$note)
}

describe_smoothing <- function(curve) {
  settings <- curve$smoothing.args
  if (is.null(settings)) {
    given <- lapply(c("density.controls", "density.cases"), \(name) label_of(curve$call[[name]]))
    return(paste0("Smoothing: density with controls: ", given[1L], "; and cases: ", given[2L]))
  }
  detail <- if (settings$method == "density") {
    paste0("(bandwidth: ", settings$bw, "; adjust: ", settings[["adjust"]] %||% 1, ")")
  }
  paste0("Smoothing: ", settings$method, " ", detail)
}

# One rate, or the two ends of a range.
format_rates <- function(x, digits, percent) {
  numbers <- vapply(signif(as.numeric(x), digits), format, "")
  paste0(numbers, if (isTRUE(percent)) "%", collapse = "-")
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
  words <- c(
    if (!inherits(x, "auc")) "multi-class",
    if (isTRUE(spec$correct)) "corrected",
    if (!is.null(spec)) "partial",
    "area under the curve",
    if (!is.null(spec)) paste0("(", spec$axis, " ", format_rates(spec$limits, 7L, percent), ")")
  )
  paste0(capitalise(paste(words, collapse = " ")), ": ", format_rates(x, digits, percent))
}

describe_replicates <- function(x) {
  kind <- if (attr(x, "boot.stratified")) "stratified" else "non-stratified"
  paste(attr(x, "boot.n"), kind, "bootstrap replicates")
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
  limits <- format_rates(x[c(1L, 3L)], digits, attr(attr(x, "auc"), "percent"))
  cat(100 * attr(x, "conf.level"), "% CI: ", limits, " (", method, ")\n", sep = "")
  invisible(x)
}

#' @eval s3_method(print_limits, "print", ours("ci.se", "ci.sp", "ci.thresholds", "ci.coords"))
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

#' @export
format.rustroc_curves <- function(x, ...) {
  describe <- function(curve) {
    if (inherits(curve, curve_classes)) {
      return(describe_area(curve))
    }
    (if (inherits(curve, "rustroc_average_roc")) average_trace else precision_trace)(curve)$details
  }
  vapply(x, describe, "")
}
