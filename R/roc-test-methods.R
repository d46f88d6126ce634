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
  df <- NULL
  if (options$paired) {
    estimates <- estimate_curves(curves)
    variance <- estimates$difference[2L]
  } else {
    estimates <- estimate_apart(curves)
    variance <- sum(estimates$covariance)
    df <- c(df = nan_to_na(welch_df(estimates$covariance, independent_units(estimates))))
  }
  areas <- as.vector(estimates$area)
  warn_degenerate(variance, areas, "roc.test()")
  unit <- unit_of(curves[[1L]])
  wald <- wald_test(
    (areas[1L] - areas[2L]) * unit,
    variance * unit^2,
    options$null,
    options$alternative,
    options$conf.level,
    unname(df) %||% Inf
  )
  list(
    estimate = named_areas(curves),
    null.value = c("difference in AUC" = options$null),
    statistic = stats::setNames(wald$statistic, if (options$paired) "Z" else "D"),
    parameter = df,
    method = test_title("DeLong's", options$paired),
    conf.int = test_interval(wald, options$conf.level),
    p.value = wald$p.value
  )
}

#' @inheritParams delong_test
#' @param method (string) "bootstrap", or the axis on which the curves are compared.
#' @noRd
bootstrap_test <- function(curves, method, options) {
  units <- vapply(curves, unit_of, 0)
  if (method == "bootstrap") {
    quantity <- "AUC"
    observed <- unname(named_areas(curves))
    values <- bootstrap_areas(curves, options$boot.n, options$boot.stratified, options$paired)
  } else {
    at <- options[[method]]
    if (!is.numeric(at) || length(at) != 1L) {
      abort(
        "argument",
        "Argument '",
        method,
        "' must be numeric of length 1 for a ",
        method,
        " test."
      )
    }
    quantity <- paste(other_axis(method), "at", at, method)
    statistics <- Map(rate_statistic, curves, method, at * (units / units[1L]))
    observed <- unlist(Map(measure_curve, curves, statistics))
    values <- drop_failed(bootstrap(
      curves,
      statistics,
      options$boot.n,
      options$boot.stratified,
      options$paired
    ))
  }
  signs <- c(1, -1) * units[1L] / units
  variance <- stats::var(signs[1L] * values[1L, ] + signs[2L] * values[2L, ])
  if (!isTRUE(variance > 0)) {
    warn_degenerate(variance, vapply(curves, raw_area, 0, NULL), "roc.test()")
  }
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
    parameter = replicate_parameters(options),
    p.value = wald$p.value
  )
}

#' @inheritParams delong_test
#' @noRd
replicate_parameters <- function(options) {
  c(boot.n = options$boot.n, boot.stratified = options$boot.stratified)
}

#' @inheritParams delong_test
#' @noRd
venkatraman_test <- function(curves, options) {
  if (options$alternative != "two.sided") {
    abort("unsupported", "Only two-sided tests are available for Venkatraman.")
  }
  ties <- choose_one(
    options$ties.method,
    c("average", "first", "last", "random", "max", "min"),
    "ties.method"
  )
  ranked <- lapply(curves, function(curve) {
    refuse_design(curve, "Venkatraman's test")
    curve <- expand_counts(curve)
    scores <- orient(.subset2(curve, "predictor"), curve)
    if (ties %in% c("first", "last") && anyDuplicated(scores) > 0L) {
      warn(
        "row_order",
        "With tied scores, ties.method = \"",
        ties,
        "\" makes the result depend on the order of the rows."
      )
    }
    c(curve_rows(curve), list(ranks = as.numeric(rank(scores, ties.method = ties))))
  })
  boot.n <- check_replicates(options$boot.n)
  values <- with_progress(function(progress) {
    core_random(
      rs_venkatraman,
      ranked[[1L]],
      ranked[[2L]],
      options$paired,
      boot.n,
      progress = progress
    )
  })
  values <- unlist(values, use.names = FALSE)
  # The tolerance keeps rounding from deciding a tie with the observed statistic.
  as_extreme <- mean(values[-1L] >= values[1L] * (1 - 1e-10) - 1e-14)
  list(
    null.value = c("difference in at least one ROC operating point" = 0),
    method = paste(
      "Venkatraman's test for two",
      if (options$paired) "paired" else "unpaired",
      "ROC curves"
    ),
    statistic = c(E = values[1L]),
    parameter = c(boot.n = boot.n),
    p.value = max(as_extreme, 1 / (boot.n + 1))
  )
}

#' @param curve (roc or smooth.roc) A curve with its area.
#' @param method,null.auc (any) As the user gave them.
#' @inheritParams delong_test
#' @noRd
test_one_curve <- function(curve, method, null.auc, options) {
  if (!isTRUE(options$margin == 0)) {
    abort("argument", "'margin' is for two curves. For one, use 'null.auc'.")
  }
  method <- choose_method(if (length(method) == 1L) method, c("delong", "bootstrap"), list(curve))
  unit <- unit_of(curve)
  null <- check_number(
    null.auc %||% (chance_area(spec_of(curve$auc), unit) * unit),
    "null.auc",
    0,
    unit
  )
  if (!is.null(null.auc)) {
    warn_if_proportion(null, "null.auc", unit)
  }
  variance <- area_covariance(list(curve), method, options$boot.n, options$boot.stratified)[1L]
  warn_degenerate(variance, raw_area(curve, NULL), "roc.test()")
  is_doubled <- options$alternative != "two.sided" && was_guessed(empirical(curve))
  if (is_doubled) {
    warn(
      "guessed_direction",
      "The curve's direction was guessed from the same data, so the one-sided ",
      "p-value is doubled. Set 'direction' in roc() if you knew it beforehand."
    )
  }
  level <- if (is_doubled) (1 + options$conf.level) / 2 else options$conf.level
  wald <- wald_test(as.numeric(curve$auc), variance, null, options$alternative, level)
  list(
    estimate = named_areas(list(curve)),
    null.value = c(AUC = null),
    statistic = stats::setNames(wald$statistic, if (method == "delong") "Z" else "D"),
    parameter = if (method == "bootstrap") replicate_parameters(options),
    method = paste(if (method == "delong") "DeLong's" else "Bootstrap", "test for one ROC curve"),
    conf.int = pmin(pmax(test_interval(wald, options$conf.level), 0), unit),
    p.value = min(1, wald$p.value * (1 + is_doubled)),
    roc1 = curve
  )
}

#' @param spec (list or NULL) From `area_spec()`.
#' @param unit (number) 1 or 100.
#' @noRd
chance_area <- function(spec, unit) {
  if (is.null(spec) || spec$correct) 0.5 else diagonal_area(spec$limits / unit)
}

#' @param curve (roc) A curve. pROC's show a guess only by the lack of a direction in their call.
#' @noRd
was_guessed <- function(curve) {
  if (inherits(curve, "rustroc_roc")) {
    return(isTRUE(attr(curve, "guessed")))
  }
  identical(curve$call$direction %||% "auto", "auto")
}
