# Estimates with their intervals, as the columns of a table.

#' @param method,conf.level (string, number) As the user gave them.
#' @noRd
interval_options <- function(method, conf.level) {
  list(
    method = choose_one(method, area_interval_methods, "method"),
    conf.level = check_level(conf.level, open = TRUE)
  )
}

#' @param estimates (list) From `estimate_study()`.
#' @param options (list) From `interval_options()`.
#' @param measure (list) From `new_measure()`.
#' @noRd
estimate_columns <- function(estimates, options, measure = new_measure("auc")) {
  each <- each_estimate(estimates)
  limits <- if (is.null(measure$limits)) {
    area_limits(each, options$method, options$conf.level)
  } else {
    measure$limits(each$estimate, each$effective[1L, ], each$effective[2L, ], options$conf.level)
  }
  warn_undefined_rows(each, limits)
  list(
    estimate = each$estimate,
    std.error = sqrt(each$variance),
    conf.low = nan_to_na(limits$low),
    conf.high = nan_to_na(limits$high),
    n.cases = each$subjects[2L, ],
    n.controls = each$subjects[1L, ]
  )
}

#' One warning for all the rows that have no value, or a misleading one
#' @param each (list) From `each_estimate()`.
#' @param limits (list) The `low` and the `high` limits.
#' @noRd
warn_undefined_rows <- function(each, limits) {
  is_undefined <- is.na(each$estimate)
  counts <- c(
    sum(is_undefined),
    sum(is.na(each$variance) & !is_undefined),
    sum(limits$low == limits$high, na.rm = TRUE)
  )
  faults <- c(
    "{counts[1L]} {?has/have} only one class, so the estimate is NA",
    "{counts[2L]} {?has/have} a class with one subject or cluster, so the standard error is NA",
    "{counts[3L]} {?has/have} an interval of no width, which misleads (use method = \"hybrid\")"
  )
  if (any(counts > 0L)) {
    warn(
      if (any(is_undefined)) "one_class" else "degenerate",
      paste0(
        "Of the {length(is_undefined)} estimate{?s}, ",
        paste(faults[counts > 0L], collapse = "; "),
        "."
      )
    )
  }
}
