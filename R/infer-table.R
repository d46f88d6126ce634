# Estimates with their intervals, as the columns of a table.

# `options` has the `method` and the `conf.level`. Estimates that are `NA` may have had a warning
# of their own, and are then `explained`.
estimate_columns <- function(estimates, options, explained = FALSE) {
  limits <- estimate_limits(estimates, options$method, options$conf.level)
  if (anyNA(estimates$variance) || any(limits$low == limits$high, na.rm = TRUE)) {
    warn_undefined_rows(estimates, limits, explained || !is.null(estimates$keys$time))
  }
  columns <- list(
    estimate = estimates$estimate,
    std.error = sqrt(estimates$variance),
    conf.low = limits$low,
    conf.high = limits$high
  )
  levels <- estimates$counts$levels
  if (!is.null(levels)) {
    columns <- c(columns, prediction_columns(estimates, limits, options$conf.level))
  }
  line <- estimates$shared$measure$line
  c(
    if (is.null(line)) columns else on_own_scale(columns, line),
    size_columns(estimates),
    if (!is.null(levels)) {
      compact(list(n.levels = levels, .levels = level_tables(estimates, options)))
    },
    limits["df"],
    cluster_column(estimates$clusters),
    if (!is.null(estimates$imputed)) {
      missing_information(estimates$imputed, estimates$variance, estimates$complete_df)["fmi"]
    }
  )
}

# The column or field `n.clusters`, if there are clusters.
cluster_column <- function(clusters) if (!all(is.na(clusters))) list(n.clusters = clusters)

# The line under a table that names its intervals.
describe_intervals <- function(conf.level, name) {
  paste0("Intervals: ", format(100 * conf.level, digits = 12L), "%, ", name, ".")
}

# One warning for all the rows that have no value, or a misleading one.
warn_undefined_rows <- function(estimates, limits, is_explained) {
  is_undefined <- !is.finite(estimates$estimate)
  is_explained <- is_explained |
    estimates$shared$measure$reads == "risks" & estimates$counts$used > 0
  counts <- c(
    sum(is_undefined & !is_explained),
    sum(is.na(estimates$variance) & !is_undefined),
    sum(limits$low == limits$high, na.rm = TRUE)
  )
  remedy <- if (estimates$shared$measure$interval == "hybrid") " (use method = \"hybrid\")"
  faults <- c(
    "{counts[1L]} {?has/have} no cases or no controls, so the estimate is NA",
    "{counts[2L]} {?has/have} a class of at most one subject or cluster, so no standard error",
    paste0("{counts[3L]} {?has/have} an interval of no width, which misleads", remedy)
  )
  if (any(counts > 0L)) {
    text <- paste(faults[counts > 0L], collapse = "; ")
    class <- if (counts[1L] > 0L) "one_class" else "degenerate"
    warn(class, paste0("Of the {length(is_undefined)} estimate{?s}, ", text, "."))
  }
}
