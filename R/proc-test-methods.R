# The tests behind roc.test(). Each takes the curves and the checked options, and returns fields.

#' @param curves (list) Curves with their areas.
#' @noRd
named_areas <- function(curves) {
  describe <- function(curve, number) {
    spec <- spec_of(curve$auc)
    area <- if (is.null(spec)) {
      "AUC"
    } else {
      paste0("pAUC (", spec$limits[1L], "-", spec$limits[2L], " ", spec$axis, ")")
    }
    paste0(
      if (is_smoothed(curve)) "Smoothed ",
      if (isTRUE(spec$correct)) "Corrected ",
      area,
      " of roc",
      number
    )
  }
  areas <- vapply(curves, function(curve) as.numeric(curve$auc), 0)
  stats::setNames(areas, unlist(Map(describe, curves, seq_along(curves))))
}

#' @param name (string) The test.
#' @param paired (flag) Whether it is paired.
#' @noRd
test_title <- function(name, paired) {
  paste0(name, " test for two ", if (paired) "correlated ", "ROC curves")
}

#' @param wald (list) From `wald_test()`.
#' @param conf.level (number) Its level.
#' @noRd
test_interval <- function(wald, conf.level) {
  structure(c(wald$conf.low, wald$conf.high), conf.level = conf.level)
}

#' @param curves (list) Two curves with their areas.
#' @param options (list) The checked options.
#' @noRd
delong_test <- function(curves, options) {
  studies <- options$studies
  family <- if (options$paired) {
    paired_families(estimate_together(studies))[[1L]]
  } else {
    independent_family(estimate_apart(studies))
  }
  difference <- as.list(apply_contrast(c(1, -1), family))
  warn_degenerate(difference$variance, family$estimate, "roc.test()")
  scale <- scale_of(curves[[1L]])
  wald <- wald_test(
    difference$estimate * scale,
    difference$variance * scale^2,
    options$null,
    options$alternative,
    options$conf.level,
    difference$df
  )
  list(
    estimate = named_areas(curves),
    null.value = c("difference in AUC" = options$null),
    statistic = stats::setNames(wald$statistic, if (options$paired) "Z" else "D"),
    parameter = if (!options$paired) c(df = nan_to_na(difference$df)),
    method = test_title("DeLong's", options$paired),
    conf.int = test_interval(wald, options$conf.level),
    p.value = wald$p.value
  )
}

#' @inheritParams delong_test
#' @param method (string) "bootstrap", or the axis on which the curves are compared.
#' @noRd
bootstrap_test <- function(curves, method, options) {
  scales <- vapply(curves, scale_of, 0)
  if (method == "bootstrap") {
    quantity <- "AUC"
    observed <- unname(named_areas(curves))
    values <- bootstrap_areas(curves, options)
  } else {
    at <- options[[method]]
    if (!is.numeric(at) || length(at) != 1L) {
      abort(
        "argument",
        "method = \"{method}\" compares the curves at one {method}.",
        "Give it as one number in '{method}'."
      )
    }
    quantity <- paste(other_axis(method), "at", at, method)
    measures <- Map(rate_measure, curves, method, at * (scales / scales[1L]))
    observed <- vapply(Map(measure_curve, curves, measures), `[[`, 0, "value")
    values <- curve_replicates(curves, measures, options)
  }
  signs <- c(1, -1) * scales[1L] / scales
  variance <- stats::var(signs[1L] * values[1L, ] + signs[2L] * values[2L, ])
  warn_degenerate(variance, vapply(curves, full_area, 0), "roc.test()")
  wald <- wald_test(
    sum(signs * observed),
    variance,
    options$null,
    options$alternative,
    options$conf.level
  )
  list(
    estimate = named_areas(curves),
    null.value = stats::setNames(options$null, paste("difference in", quantity)),
    method = test_title(capitalise(method), options$paired),
    statistic = c(D = wald$statistic),
    parameter = unlist(options[bootstrap_arguments]),
    p.value = wald$p.value
  )
}

#' @inheritParams delong_test
#' @noRd
venkatraman_test <- function(curves, options) {
  if (options$alternative != "two.sided") {
    abort(
      "unsupported",
      "Venkatraman's test asks whether the curves differ anywhere, which has no direction.",
      "Leave out 'alternative'."
    )
  }
  ties <- choose_one(
    options$ties.method,
    c("average", "first", "last", "random", "max", "min"),
    "ties.method"
  )
  ranked <- lapply(options$studies, ranked_study, ties)
  boot.n <- check_replicates(options$boot.n)
  statistics <- with_progress(function(progress) {
    core_random(
      rs_venkatraman,
      ranked[[1L]],
      ranked[[2L]],
      options$paired,
      boot.n,
      progress = progress
    )
  })
  # The tolerance keeps rounding from deciding a tie with the observed statistic.
  as_extreme <- mean(statistics$permuted >= statistics$observed * (1 - 1e-10) - 1e-14)
  list(
    null.value = c("difference in at least one ROC operating point" = 0),
    method = paste(
      "Venkatraman's test for two",
      if (options$paired) "paired" else "unpaired",
      "ROC curves"
    ),
    statistic = c(E = statistics$observed),
    parameter = c(boot.n = boot.n),
    p.value = max(as_extreme, 1 / (boot.n + 1))
  )
}

#' A study with a row for each subject, and the `ranks` of its scores
#' @param study (list) The study of a curve.
#' @param ties (string) How ties are ranked.
#' @noRd
ranked_study <- function(study, ties) {
  require_simple_sample(study, "Venkatraman's test")
  study <- expand_counts(check_rows(study))
  scores <- orient(study$scores[[1L]], study$reversed)
  if (ties %in% c("first", "last") && anyDuplicated(scores) > 0L) {
    warn(
      "row_order",
      "With tied scores, ties.method = \"{ties}\" makes the result depend on the order of the rows."
    )
  }
  c(study, list(ranks = as.numeric(rank(scores, ties.method = ties))))
}

#' @param curve (roc or smooth.roc) A curve with its area.
#' @param method (string) "delong" or "bootstrap".
#' @param null.auc (number or NULL) As the user gave it.
#' @inheritParams delong_test
#' @noRd
test_one_curve <- function(curve, method, null.auc, options) {
  scale <- scale_of(curve)
  null <- chance_area(spec_of(curve$auc), scale) * scale
  if (!is.null(null.auc)) {
    null <- check_number(null.auc, "null.auc", 0, scale)
    warn_if_proportion(null, "null.auc", scale)
  }
  variance <- area_covariance(list(curve), method, options)[[1L]]
  warn_degenerate(variance, full_area(curve), "roc.test()")
  is_doubled <- options$alternative != "two.sided" && was_guessed(empirical(curve))
  if (is_doubled) {
    warn(
      "guessed_direction",
      "The curve's direction was guessed from the same data, so the one-sided p-value is doubled.",
      "Set 'direction' in roc() if you knew it beforehand."
    )
  }
  level <- if (is_doubled) (1 + options$conf.level) / 2 else options$conf.level
  wald <- wald_test(as.numeric(curve$auc), variance, null, options$alternative, level)
  list(
    estimate = named_areas(list(curve)),
    null.value = c(AUC = null),
    statistic = stats::setNames(wald$statistic, if (method == "delong") "Z" else "D"),
    parameter = if (method == "bootstrap") unlist(options[bootstrap_arguments]),
    method = paste(if (method == "delong") "DeLong's" else "Bootstrap", "test for one ROC curve"),
    conf.int = pmin(pmax(test_interval(wald, options$conf.level), 0), scale),
    p.value = min(1, wald$p.value * (1 + is_doubled))
  )
}

#' @param spec (list or NULL) From `area_spec()`.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @noRd
chance_area <- function(spec, scale) {
  if (is.null(spec) || spec$correct) 0.5 else diagonal_area(spec$limits / scale)
}

#' @param curve (roc) A curve. pROC's show a guess only by the lack of a direction in their call.
#' @noRd
was_guessed <- function(curve) {
  if (inherits(curve, "rustroc_roc")) {
    return(isTRUE(attr(curve, "guessed")))
  }
  identical(curve$call$direction %||% "auto", "auto")
}
