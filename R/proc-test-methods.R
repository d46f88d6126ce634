# The tests of areas and rates behind roc.test(). `options` has the checked arguments, and
# the `null` value on the first curve's scale.

# Returns the fields of an `htest`. `plain` has the estimates of the curves if they are plain.
test_values <- function(curves, method, options, plain) {
  names(curves) <- NULL
  is_resampled <- method != "delong" && method != "hybrid"
  is_single <- length(curves) == 1L
  is_apart <- !is_single && !options$paired
  compared <- list(range = c(0, scale_of(curves[[1L]])), quantity = "AUC")
  if (is_resampled) {
    compared <- resampled_values(curves, method, options)
  } else if (is_apart) {
    compared$estimates <- estimate_apart(lapply(curves, study_of))
  } else {
    compared$estimates <- plain %||% estimate_curves(curves)
  }
  estimates <- compared$estimates
  may_be_hybrid <- is_resampled || options$is_default
  is_hybrid <- method == "hybrid" || (may_be_hybrid && (is_single || has_design(estimates)))
  test <- if (is_hybrid) "hybrid" else "delong"
  # The tests take shares of the range, which for a difference starts at 0.
  least <- if (is_single) compared$range[1L] else 0
  width <- compared$range[2L] - compared$range[1L]
  on_shares <- options
  on_shares$null <- (options$null - least) / width
  found <- if (is_single) {
    test_estimate(estimates, test, was_guessed(empirical(curves[[1L]])), on_shares)
  } else {
    test_difference(new_family(estimates), test, is_resampled, on_shares)
  }

  letter <- if (is_resampled || is_apart) "D" else "Z"
  quantity <- paste0(if (!is_single) "difference in ", compared$quantity)
  pair <- if (is_apart) "two ROC curves" else "two correlated ROC curves"
  words <- c(if (is_hybrid) "hybrid", if (is_resampled) method)
  title <- if (is.null(words)) "DeLong's" else capitalise(paste(words, collapse = " "))
  replicates <- if (is_resampled) unlist(options[bootstrap_arguments])
  limits <- least + width * c(found$conf.low, found$conf.high)
  clusters <- if (is_apart) sum(estimates$clusters) else estimates$clusters[1L]
  list(
    estimate = named_areas(curves),
    null.value = `names<-`(options$null, quantity),
    method = paste(title, "test for", if (is_single) "one ROC curve" else pair),
    statistic = `names<-`(found$statistic, if (is_hybrid) "t" else letter),
    parameter = c(replicates, if (!identical(found$df, Inf)) c(df = found$df)),
    conf.int = `attr<-`(limits, "conf.level", options$conf.level),
    p.value = found$p.value,
    n.clusters = cluster_column(clusters)$n.clusters
  )
}

named_areas <- function(curves) {
  areas <- labels <- NULL
  for (curve in curves) {
    area <- .subset2(curve, "auc")
    spec <- spec_of(area)
    label <- if (is.null(spec)) "AUC" else describe_band(spec)
    labels <- c(labels, if (is_smoothed(curve)) paste("Smoothed", label) else label)
    areas <- c(areas, .subset2(area, 1L))
  }
  names(areas) <- paste(labels, c("of roc1", "of roc2")[seq_along(curves)])
  areas
}

describe_band <- function(spec) {
  band <- paste0("pAUC (", spec$limits[1L], "-", spec$limits[2L], " ", spec$axis, ")")
  paste0(if (spec$correct) "Corrected ", band)
}

# Bootstrapped `estimates` as shares of their `range`, and the `quantity` that they are of.
resampled_values <- function(curves, method, options) {
  scales <- vapply(curves, scale_of, 0)
  quantity <- "AUC"
  if (method == "bootstrap") {
    specs <- lapply(curves, function(curve) spec_of(curve$auc))
    measures <- Map(area_measure, specs, scales)
    observed <- named_areas(curves)
    values <- bootstrap_areas(curves, options)
    range <- range(Map(area_range, specs, scales))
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
    queries <- Map(read_query, curves, at * (scales / scales[1L]), method, method)
    measures <- lapply(queries, new_measure, key = "rate")
    observed <- vapply(Map(measure_curve, curves, measures), `[[`, 0, "value")
    values <- replicate_values(bootstrap_curves(curves, measures, options))
    range <- 0:1
  }
  share <- function(value) (value / scales - range[1L]) / diff(range)
  studies <- lapply(curves, study_of)
  estimates <- replicated_estimates(share(observed), share(values), studies, measures[[1L]])
  list(estimates = estimates, range = range * scales[1L], quantity = quantity)
}

test_difference <- function(family, test, is_resampled, options) {
  matrix <- cbind(1, -1)
  found <- test_contrasts(family, matrix, options, test)
  if (!isTRUE(found$std.error > 0)) {
    warn_degenerate(found$std.error, family$estimates$estimate, "roc.test()")
  } else if (
    test != "hybrid" && !is.null(doubt_of_tests(list(contrasts = found), family, matrix, options))
  ) {
    remedy <- if (is_resampled) {
      "method = \"hybrid\" keeps its level for full areas; compare_auc() for partial ones."
    } else {
      "Set method = \"hybrid\", which keeps its level."
    }
    warn_small_sample(family$estimates, "this test can give too small a p-value here", remedy)
  }
  found
}

test_estimate <- function(estimates, test, is_guessed, options) {
  is_doubled <- is_guessed && options$alternative != "two.sided"
  if (is_doubled) {
    warn(
      "guessed_direction",
      "The curve's direction was guessed from the same data, so the one-sided p-value is doubled.",
      "Set 'direction' in roc() if you knew it beforehand."
    )
  }
  variance <- estimates$variance
  is_void <- is.na(variance) || (test == "delong" && variance == 0)
  review_area(estimates, test, if (is_void) variance, "roc.test()")
  level <- if (is_doubled) (1 + options$conf.level) / 2 else options$conf.level
  found <- if (test == "delong") {
    wald_test(estimates$estimate, variance, options$null, options$alternative, level)
  } else {
    hybrid_test(estimates, options$null, options$alternative, level)
  }
  found$p.value <- min(1, found$p.value * (1 + is_doubled))
  replace(found, c("conf.low", "conf.high"), list(max(found$conf.low, 0), min(found$conf.high, 1)))
}
