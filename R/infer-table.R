# Estimates with their intervals, as the columns of a table.

interval_options <- function(method, conf.level) {
  list(
    method = choose_one(method, names(area_intervals), "method"),
    conf.level = check_level(conf.level, open = TRUE)
  )
}

estimate_columns <- function(estimates, options, measure = new_measure("auc")) {
  evidence <- new_evidence(estimates, measure)
  limits <- estimate_limits(evidence, options$method, options$conf.level)
  # A horizon without an estimate has had a warning of its own.
  warn_undefined_rows(evidence, limits, is_explained = !is.null(attr(estimates, "horizons")))
  warn_few_weighted(evidence)
  columns <- list(
    estimate = evidence$estimate,
    std.error = sqrt(evidence$variance),
    conf.low = limits$low,
    conf.high = limits$high,
    n.cases = evidence$subjects[2L, ],
    n.controls = evidence$subjects[1L, ],
    df = if (options$method == "hybrid" || evidence$has_own_df) {
      evidence$df
    } else {
      rep(Inf, length(evidence$df))
    }
  )
  # An average over classes and a concordance have no two classes to count.
  others <- compact(list(n.classes = estimates[["classes"]], n.events = estimates[["events"]]))
  if (length(others) > 0L) {
    counts <- c(list(n.subjects = estimates$all_subjects), others)
    sizes <- match(c("n.cases", "n.controls"), names(columns))
    names(columns)[sizes] <- names(counts)
    columns[sizes] <- lapply(counts, rep, each = nrow(estimates$estimate))
  }
  c(
    on_own_scale(columns, measure$line),
    cluster_column(evidence$clusters),
    imputation_column(evidence)
  )
}

# The line under a table that names its intervals.
describe_intervals <- function(conf.level, name) {
  paste0("Intervals: ", format(100 * conf.level, digits = 12L), "%, ", name, ".")
}

# One warning for all the rows that have no value, or a misleading one.
warn_undefined_rows <- function(evidence, limits, is_explained = FALSE) {
  is_undefined <- is.na(evidence$estimate)
  counts <- c(
    sum(is_undefined & !is_explained),
    sum(is.na(evidence$variance) & !is_undefined),
    sum(limits$low == limits$high, na.rm = TRUE)
  )
  faults <- c(
    "{counts[1L]} {?has/have} no cases or no controls, so the estimate is NA",
    "{counts[2L]} {?has/have} a class with one subject or cluster, so the standard error is NA",
    "{counts[3L]} {?has/have} an interval of no width, which misleads (use method = \"hybrid\")"
  )
  if (any(counts > 0L)) {
    warn(
      if (counts[1L] > 0L) "one_class" else "degenerate",
      paste0(
        "Of the {length(is_undefined)} estimate{?s}, ",
        paste(faults[counts > 0L], collapse = "; "),
        "."
      )
    )
  }
}
