# The tests behind roc.test(). Each takes the curves and the checked options, and returns fields.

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

test_title <- function(name, paired) {
  paste0(name, " test for two ", if (paired) "correlated ", "ROC curves")
}

# The fields of an `htest` that a test of one value gives.
test_fields <- function(found, name, range, clusters, options) {
  limits <- range[1L] + diff(range) * c(found$conf.low, found$conf.high)
  fields <- list(
    statistic = stats::setNames(found$statistic, name),
    parameter = c(options$replicates, if (!identical(found$df, Inf)) c(df = found$df)),
    conf.int = structure(limits, conf.level = options$conf.level),
    p.value = found$p.value
  )
  c(fields, cluster_column(clusters))
}

# The test of the difference within a family of two.
test_difference <- function(family, test, name, width, remedy, options) {
  matrix <- t(c(1, -1))
  options$null <- options$null / width
  found <- test_contrasts(family, matrix, options, test)
  if (!isTRUE(found$std.error > 0)) {
    warn_degenerate(found$std.error, family$estimates$estimate, "roc.test()")
  } else if (test == "hybrid") {
    warn_few_weighted(family$estimates)
  } else if (is_fragile_test(list(contrasts = found), family, matrix, options)) {
    warn_small_sample(family$estimates, "this test can give too small a p-value here", remedy)
  }
  clusters <- family$estimates$clusters
  clusters <- if (options$paired) clusters[1L] else sum(clusters)
  test_fields(found, if (test == "hybrid") "t" else name, c(0, width), clusters, options)
}

delong_test <- function(curves, method, options) {
  estimate <- if (options$paired) estimate_together else estimate_apart
  family <- new_family(estimate(options$studies))
  test <- if (options$is_default && has_design(family$estimates)) "hybrid" else method
  remedy <- "Set method = \"hybrid\", which keeps its level."
  name <- if (options$paired) "Z" else "D"
  c(
    list(
      estimate = named_areas(curves),
      null.value = c("difference in AUC" = options$null),
      method = test_title(if (test == "hybrid") "Hybrid" else "DeLong's", options$paired)
    ),
    test_difference(family, test, name, scale_of(curves[[1L]]), remedy, options)
  )
}

# What the least and the most area are, on the curve's own scale.
area_range <- function(curve) {
  spec <- spec_of(curve$auc)
  scale <- scale_of(curve)
  width <- if (is.null(spec)) 1 else (spec$limits[1L] - spec$limits[2L]) / scale
  correct_area(c(0, width), spec, scale, TRUE) * scale
}

# Estimates and their replicates as a family, in proportions of their range.
resampled_family <- function(curves, observed, values, range, measure) {
  to_share <- function(value) (value - range[1L]) / diff(range)
  studies <- lapply(curves, study_of)
  new_family(replicated_estimates(to_share(observed), to_share(values), studies, measure))
}

bootstrap_test <- function(curves, method, options) {
  scales <- vapply(curves, scale_of, 0)
  if (method == "bootstrap") {
    quantity <- "AUC"
    observed <- unname(named_areas(curves))
    values <- bootstrap_areas(curves, options)
    measures <- Map(area_measure, lapply(curves, function(curve) spec_of(curve$auc)), scales)
    range <- range(mapply(function(curve, scale) area_range(curve) / scale, curves, scales))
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
    range <- 0:1
  }
  family <- resampled_family(curves, observed / scales, values / scales, range, measures[[1L]])
  test <- if (has_design(family$estimates)) "hybrid" else "delong"
  title <- if (test == "hybrid") paste("Hybrid", method) else capitalise(method)
  remedy <- "method = \"hybrid\" keeps its level for full areas; compare_auc() for partial ones."
  options$replicates <- unlist(options[bootstrap_arguments])
  c(
    list(
      estimate = named_areas(curves),
      null.value = stats::setNames(options$null, paste("difference in", quantity)),
      method = test_title(title, options$paired)
    ),
    test_difference(family, test, "D", diff(range) * scales[1L], remedy, options)
  )
}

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

# A study with a row for each subject, and the `ranks` of its scores.
ranked_study <- function(study, ties) {
  require_simple_sample(study, "Venkatraman's test")
  study <- expand_counts(check_rows(study))
  scores <- orient(study$rows$scores[[1L]], study$reversed)
  if (ties %in% c("first", "last") && anyDuplicated(scores) > 0L) {
    warn(
      "row_order",
      "With tied scores, ties.method = \"{ties}\" makes the result depend on the order of the rows."
    )
  }
  c(study, list(ranks = as.numeric(rank(scores, ties.method = ties))))
}

test_one_curve <- function(curve, method, null.auc, options) {
  scale <- scale_of(curve)
  null <- chance_area(spec_of(curve$auc), scale) * scale
  if (!is.null(null.auc)) {
    null <- check_number(null.auc, "null.auc", 0, scale)
    warn_if_proportion(null, "null.auc", scale)
  }
  range <- area_range(curve)
  estimates <- if (method == "bootstrap") {
    options$replicates <- unlist(options[bootstrap_arguments])
    values <- bootstrap_areas(list(curve), options)
    measure <- area_measure(spec_of(curve$auc), scale)
    resampled_family(list(curve), as.numeric(curve$auc), values, range, measure)$estimates
  } else {
    estimate_together(list(study_of(curve)))
  }
  is_doubled <- options$alternative != "two.sided" && was_guessed(empirical(curve))
  if (is_doubled) {
    warn(
      "guessed_direction",
      "The curve's direction was guessed from the same data, so the one-sided p-value is doubled.",
      "Set 'direction' in roc() if you knew it beforehand."
    )
  }
  level <- if (is_doubled) (1 + options$conf.level) / 2 else options$conf.level
  found <- test_estimate(estimates, (null - range[1L]) / diff(range), method, options, level)
  found$p.value <- min(1, found$p.value * (1 + is_doubled))
  found[c("conf.low", "conf.high")] <- list(max(found$conf.low, 0), min(found$conf.high, 1))
  title <- c(hybrid = "Hybrid", delong = "DeLong's", bootstrap = "Hybrid bootstrap")[[method]]
  c(
    list(
      estimate = named_areas(list(curve)),
      null.value = c(AUC = null),
      method = paste(title, "test for one ROC curve")
    ),
    test_fields(found, if (method == "delong") "Z" else "t", range, estimates$clusters, options)
  )
}

test_estimate <- function(estimates, null, method, options, level) {
  variance <- estimates$variance
  if (is.na(variance) || (method == "delong" && variance == 0)) {
    warn_degenerate(variance, estimates$estimate, "roc.test()")
  } else if (method == "delong") {
    warn_fragile_interval(estimates, "DeLong's interval")
  } else {
    warn_few_weighted(estimates)
  }
  if (method == "delong") {
    return(wald_test(estimates$estimate, variance, null, options$alternative, level))
  }
  hybrid_test(estimates, null, options$alternative, level)
}

chance_area <- function(spec, scale) {
  if (is.null(spec) || spec$correct) 0.5 else diagonal_area(spec$limits / scale)
}

was_guessed <- function(curve) {
  if (inherits(curve, "rustroc_roc")) {
    return(isTRUE(attr(curve, "guessed")))
  }
  identical(curve$call$direction %||% "auto", "auto")
}
