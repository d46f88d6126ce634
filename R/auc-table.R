#' Areas of many markers in many groups
#'
#' The area of each marker in each group, with its DeLong standard error and an interval that holds
#' its level in small samples. Each marker uses the rows where it is present. A lazy table is
#' computed in its database: see `vignette("large-data")`.
#'
#' @inherit auc_score details
#' @param data (data frame or dbplyr lazy table) The data. Its dplyr groups act as `by`.
#' @param formula (formula) `outcome ~ marker + ...`. A dot stands for all other columns.
#' @param by (character or NULL) The columns that define groups. `NA` forms a group of its own.
#' @param counts,weights,cluster (string or NULL) The columns that hold the design; see [roc()].
#' @param conf.level (number) The confidence level.
#' @param method (string) The interval; see [ci.auc()].
#' @inheritParams auc_score
#' @return A data frame: the `by` columns, `marker`, `estimate`, `std.error`, `conf.low`,
#'   `conf.high`, `n.cases` and `n.controls`. A group that lacks a class has `NA`, with one warning
#'   for all of them.
#' @examples
#' auc_table(titanic_scores, survived ~ logistic + neural_net, by = "observed")
#' @export
auc_table <- function(
  data,
  formula,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  levels = NULL,
  direction = "<",
  conf.level = 0.95,
  method = c("hybrid", "delong", "logit", "score"),
  ...
) {
  check_dots(..., .report = abort)
  options <- interval_options(method, conf.level)
  request <- table_request(
    data,
    formula,
    named_columns(by, counts, weights, cluster),
    levels,
    direction
  )
  estimates <- estimate_table(data, c(request, joint = FALSE))
  bind_groups(estimates$groups, area_columns(estimates, names(request$markers), options))
}

#' @param by,counts,weights,cluster (unevaluated) As the user gave them.
#' @noRd
named_columns <- function(by, counts, weights, cluster) {
  tryCatch(
    list(by = by, counts = counts, weights = weights, cluster = cluster),
    error = function(error) {
      abort(
        "column",
        "'by', 'counts', 'weights' and 'cluster' name columns as strings: ",
        conditionMessage(error)
      )
    }
  )
}

#' @param method,conf.level (string, number) As the user gave them.
#' @noRd
interval_options <- function(method, conf.level) {
  list(
    method = choose_one(method, area_interval_methods, "method"),
    conf.level = check_number(conf.level, "conf.level", 0, 1, open = TRUE)
  )
}

#' The columns of `auc_table()`
#' @param estimates (list) From `estimate_rows()`.
#' @param markers (character) The markers' names, which repeat down the rows.
#' @param options (list) From `interval_options()`.
#' @param unit (number) 1 or 100.
#' @noRd
area_columns <- function(estimates, markers, options, unit = 1) {
  size <- nrow(estimates$area)
  area <- nan_to_na(as.vector(estimates$area))
  variance <- nan_to_na(as.vector(estimates$covariance[seq(1L, size^2, size + 1L), ]))
  sets <- rep(seq_len(ncol(estimates$area)), each = size)
  sizes <- lapply(estimates[c("subjects", "units", "effective")], function(x) {
    x[, sets, drop = FALSE]
  })
  limits <- area_limits(area, variance, sizes, options$method, options$conf.level)
  warn_undefined_rows(area, variance, limits)
  list(
    marker = rep_len(markers, length(area)),
    estimate = area * unit,
    std.error = sqrt(variance) * unit,
    conf.low = limits[1L, ] * unit,
    conf.high = limits[2L, ] * unit,
    n.cases = sizes$subjects[2L, ],
    n.controls = sizes$subjects[1L, ]
  )
}

#' One warning for all the rows that have no value, or a misleading one
#' @param area,variance (numeric) For each row.
#' @param limits (matrix) From `area_limits()`.
#' @noRd
warn_undefined_rows <- function(area, variance, limits) {
  counts <- c(
    "have only one class, so the area is NA" = sum(is.na(area)),
    "have a class with one subject or cluster, so the standard error is NA" = sum(
      is.na(variance) & !is.na(area)
    ),
    "have an interval of no width, which misleads (use method = \"hybrid\")" = sum(
      limits[1L, ] == limits[2L, ],
      na.rm = TRUE
    )
  )
  if (any(counts > 0L)) {
    warn(
      if (counts[1L] > 0L) "one_class" else "degenerate",
      "Of the ",
      length(area),
      " areas, ",
      paste(paste(counts, names(counts))[counts > 0L], collapse = "; "),
      "."
    )
  }
}
