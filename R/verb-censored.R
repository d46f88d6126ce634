#' Censored outcomes
#'
#' @description
#' With `Surv(time, status)` on the left of the formula, [auc_table()], [compare_auc()] and [roc()]
#' ask how well a marker, measured at the start of follow-up, foretells an event. In the first two a
#' higher marker means higher risk, unless `direction` says otherwise. The survival package need not
#' be attached.
#'
#' | For | Write |
#' |---|---|
#' | The area at horizons | `auc_table(d, Surv(time, status) ~ a + b, times = c(365, 1825))` |
#' | A comparison at each | `compare_auc()`, with the same arguments |
#' | Competing risks | `Surv(time, factor(status))`, with `cause` and `competing` |
#' | Concordance | `measure = "harrell"` or `"uno"`, up to `times` if that is given |
#' | A band over time | `band = TRUE`, or [autoplot()][autoplot.rustroc_table] of the result |
#' | A curve | `roc(Surv(time, status) ~ a, d, times = 1825, direction = "<")` |
#'
#' The status is logical, 0 and 1, or 1 and 2, where the higher value is the event. Or it is a
#' factor whose first level means censored. Only right-censoring is supported.
#'
#' @section The area at a horizon:
#' Cases have the event by the horizon: **an event exactly at the horizon makes a case**, as in
#' riskRegression and unlike in timeROC. Controls are followed beyond it without one. Each is
#' weighted by the inverse of its chance of staying uncensored for that long, from Kaplan and
#' Meier's curve of the censoring times. An event comes before a censoring at the same time. Those
#' censored at or before the horizon are in neither class, but they shape that curve and count as
#' used.
#'
#' **Censoring is assumed to be independent of the marker** and of the time to the event. If it
#' differs between centres or arms, use `by`: each group has its own censoring curve.
#'
#' The standard error comes from each subject's influence, and allows for the censoring curve being
#' estimated. Without censoring, the area is the plain one of two classes. Its standard error is
#' then a little smaller than DeLong's, having one factor `n / (n - 1)` and not one for each class.
#'
#' A horizon past follow-up, or without cases or controls, gives `NA` in its own row and a warning.
#' Another warning comes when a class has fewer than 20 effective subjects and their mean censoring
#' weight is above 5.
#'
#' @section Competing risks:
#' `cause` is the event of interest, by default the first. Those who have another event by the
#' horizon are controls, or with `competing = "exclude"` they are in neither class.
#'
#' @section Concordance:
#' A pair counts if one has the event, by `times` if that is given, and the other is followed for
#' longer or is censored at that time. The concordance is the share of pairs in which the first has
#' the higher marker, with ties as half. Harrell's counts all pairs alike, so what it estimates
#' depends on the censoring. Uno's weighs a pair by the inverse of its chance of being uncensored,
#' and needs a horizon that many reach to be stable. The standard errors are the infinitesimal
#' jackknife's, which take the censoring curve as known. `n.cases` counts the events that someone
#' outlives and `n.controls` all who outlive one, so a subject can be in both. Competing risks are
#' refused.
#'
#' @section Intervals, tests and bands:
#' Intervals and tests are the [hybrid ones][rustroc-inference], on the classes' effective sizes
#' under the censoring weights. `method = "delong"` and `test = "delong"` give the estimate plus or
#' minus `z` standard errors, as riskRegression and survival do. Markers are compared at each
#' horizon, and p-values are adjusted within it. [vcov()][tidy.roc] of a comparison has the
#' covariance across horizons too.
#'
#' A band covers a marker's true values, or a contrast's, at all of `times` at once. It consists of
#' the same intervals at a higher level, which follows from the estimates' correlation. It says
#' nothing of the times in between.
#'
#' @section A curve at a horizon:
#' It is drawn, read and tested like any other. Its counts are weighted and add up to the number of
#' subjects, so predictive values use the cumulative incidence. With `competing = "exclude"` that is
#' the incidence among those who have no competing event by the horizon. A bootstrap estimates the
#' censoring curve anew in each replicate; a stratified one keeps the numbers of cases, of controls
#' and of the rest. The intervals of [choose_threshold()] take the censoring weights as known.
#'
#' `counts`, `weights`, `cluster` and `by` combine with all of this, and a lazy table does if it is
#' small enough to be brought into memory. Methods that assume a simple sample of two classes refuse
#' it: Venkatraman's test, power, Obuchowski's variance and smoothing other than the binormal.
#'
#' @references Blanche P, Dartigues JF, Jacqmin-Gadda H (2013). Estimating and comparing
#'   time-dependent areas under receiver operating characteristic curves for censored event times
#'   with competing risks. *Statistics in Medicine* 32, 5381-5397.
#'
#'   Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of medical
#'   tests. *Journal of the American Medical Association* 247, 2543-2546.
#'
#'   Uno H, Cai T, Tian L, Wei LJ (2007). Evaluating prediction rules for t-year survivors with
#'   censored regression models. *Journal of the American Statistical Association* 102, 527-537.
#'
#'   Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ (2011). On the C-statistics for evaluating
#'   overall adequacy of risk prediction procedures with censored survival data. *Statistics in
#'   Medicine* 30, 1105-1117.
#' @seealso `vignette("survival", package = "rustroc")`
#' @examples
#' set.seed(1)
#' d <- data.frame(a = rnorm(500))
#' d$b <- d$a + rnorm(500)
#' event <- rexp(500, exp(d$a))
#' d$time <- pmin(event, rexp(500, 0.5))
#' d$status <- d$time == event
#'
#' auc_table(d, Surv(time, status) ~ a + b, times = c(0.5, 1), band = TRUE)
#' compare_auc(d, Surv(time, status) ~ a + b, measure = "harrell")
#' choose_threshold(roc(Surv(time, status) ~ a, d, times = 1, direction = "<"))
#' @name rustroc-censored
#' @aliases censored
NULL

# To auc_table() and compare_auc(), the horizons of a study are like groups. What they add is here.

#' A row for each horizon of each of some groups
#' @param keys (data frame) The groups' keys.
#' @param times (numeric or NULL) The horizons. Without any, the keys stay as they are.
#' @noRd
with_horizons <- function(keys, times) {
  if (is.null(times)) keys else bind_groups(keys, list(time = rep(times, nrow(keys))))
}

#' What a result keeps, so that its band can be computed when it is drawn
#' @inheritParams with_horizons
#' @inheritParams estimate_band
#' @noRd
over_time_basis <- function(times, estimates, options, measure) {
  if (!is.null(times)) {
    list(times = times, estimates = estimates, options = options, measure = measure)
  }
}

#' @param columns (list or data frame) Results with their intervals.
#' @param band (list or NULL) Columns to put after those.
#' @noRd
with_band <- function(columns, band) append(columns, band, match("conf.high", names(columns)))

#' Groups as independent samples: a family for each horizon, or just one
#' @inheritParams independent_family
#' @noRd
independent_by_horizon <- function(estimates, measure) {
  count <- attr(estimates, "horizons")$count %||% 1L
  lapply(seq_len(count), function(horizon) {
    columns <- seq(horizon, ncol(estimates$estimate), by = count)
    estimates[] <- lapply(estimates, function(part) part[, columns, drop = FALSE])
    independent_family(estimates, measure)
  })
}

#' Add to a comparison what spans its horizons
#' @param result (list) The comparison so far.
#' @param families (list) Its families.
#' @inheritParams new_comparison
#' @noRd
compare_over_time <- function(result, compared, families, matrix) {
  result$covariance <- covariance_over_time(compared)
  result$over.time <- c(
    over_time_basis(compared$times, compared$estimates, result$options, compared$measure),
    list(families = families, matrix = matrix)
  )
  for (part in if (isTRUE(result$options$band)) c("estimates", "contrasts")) {
    result[[part]] <- list2DF(with_band(result[[part]], comparison_band(result, part)))
  }
  result
}

#' Warn of doubtful horizons, and say what the estimates rest on
#' @param study (list) The study of a table.
#' @param estimates (list) Its estimates.
#' @param joint (flag) As for `estimate_study()`.
#' @return The lines on its `classes`, and its `row.counts`.
#' @noRd
review_study <- function(study, estimates, joint) {
  horizons <- attr(estimates, "horizons")
  shape <- c(horizons$count %||% 1L, if (joint) 1L else length(study$markers))
  over_groups <- function(counts) matrix(rowSums(matrix(counts, prod(shape))), shape[1L])
  used <- over_groups(
    horizons$subjects %||% estimates$all_subjects %||% colSums(estimates$subjects)
  )[1L, ]
  classes <- if (is_censored(study)) {
    review_horizons(estimates, study$horizon$times, study$groups)
    describe_follow_up(study, over_groups(horizons$censored))
  }
  list(
    classes = c(c(classes %||% describe_classes(study), study$notes), describe_plan(study)),
    row.counts = count_rows(study, joint, used * (study$readers$count %||% 1))
  )
}

#' @param band (flag) What the user gave.
#' @param is_timed (flag) Whether there are horizons.
#' @noRd
check_band <- function(band, is_timed) {
  band <- check_flag(band, "band")
  if (band && !is_timed) {
    abort(
      "argument",
      "'band' covers the horizons of a censored outcome, and there are none.",
      "Write the outcome as Surv(time, status), and give 'times'."
    )
  }
  band
}

#' The covariances of a comparison, across its horizons too
#' @param compared (list) What is compared.
#' @return A matrix for each group in which markers are compared, or one for independent groups.
#' @noRd
covariance_over_time <- function(compared) {
  horizons <- attr(compared$estimates, "horizons")
  size <- length(compared$names)
  squares <- lapply(seq_len(ncol(horizons$covariance)), function(set) {
    matrix(nan_to_na(horizons$covariance[, set]), sqrt(nrow(horizons$covariance)))
  })
  if (!compared$paired) {
    whole <- matrix(0, size * horizons$count, size * horizons$count)
    for (group in seq_len(size)) {
      own <- seq(group, nrow(whole), by = size)
      whole[own, own] <- squares[[group]]
    }
    by_horizon <- order(rep(seq_len(horizons$count), size))
    squares <- list(nan_to_na(compared$across[by_horizon, by_horizon] %||% whole))
  }
  times <- if (horizons$count > 1L) paste0(rep(format_times(compared$times), each = size), "/")
  labels <- paste0(times, compared$names)
  lapply(squares, structure, dimnames = list(labels, labels))
}
