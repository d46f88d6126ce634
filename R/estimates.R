# Areas with their covariances, from the core's one routine.

#' @param rows (list) From `core_rows()`.
#' @param groups (integer or NULL) Each row's group, from 1 to `group_count`.
#' @param group_count (number) The number of groups.
#' @param joint (flag) Whether the markers form one set on their complete rows, or a set each.
#' @return Matrices with a column for each set in each group, in proportions: `area`, `covariance`,
#'   `difference` (the variance of each difference), and for controls and cases the `subjects`, the
#'   independent `units` and their `effective` number.
#' @noRd
estimate_rows <- function(rows, groups = NULL, group_count = 1, joint = TRUE) {
  rows$groups <- if (!is.null(groups)) list(index = groups, count = group_count)
  estimates <- core(rs_estimates, rows, area_measure(), joint)[1:6]
  names(estimates)[c(1L, 5L)] <- c("area", "units")
  lapply(estimates, matrix, ncol = length(estimates$subjects) / 2)
}

#' @param curves (list) Empirical curves of the same rows.
#' @noRd
estimate_curves <- function(curves) {
  collected <- curves[[1L]]$collected
  if (!is.null(collected)) {
    collected[c("covariance", "difference")] <- list(collected$variance, 0)
    fields <- c("area", "covariance", "difference", "subjects", "units", "effective")
    return(lapply(collected[fields], as.matrix))
  }
  estimate_rows(joint_rows(curves))
}

#' @param curves (list) Empirical curves of independent samples, which get a column each.
#' @noRd
estimate_apart <- function(curves) {
  do.call(Map, c(list(cbind), unname(lapply(curves, function(curve) estimate_curves(list(curve))))))
}

#' @inheritParams estimate_curves
#' @noRd
joint_rows <- function(curves) {
  rows <- curve_rows(curves[[1L]])
  rows$scores <- lapply(curves, .subset2, "predictor")
  rows$reversed <- vapply(curves, function(curve) curve$direction == ">", NA)
  rows
}

#' Say why a variance of zero, or none, would mislead
#' @param variance (number) The variance.
#' @param areas (numeric) The full areas behind it, as proportions.
#' @param caller (string) The function that the user called.
#' @noRd
warn_degenerate <- function(variance, areas, caller) {
  if (is.na(variance)) {
    warn(
      "degenerate",
      caller,
      " needs at least two cases and two controls (with clusters, two ",
      "clusters that hold each), so the result is NA."
    )
  } else if (variance == 0) {
    cause <- if (all(areas %in% 0:1)) {
      paste0("a ROC curve with AUC == ", areas[1L])
    } else {
      "a constant score, or of scores that order the subjects alike,"
    }
    warn(
      "degenerate",
      caller,
      " of ",
      cause,
      " has a variance of 0 and can be misleading. ",
      "ci.auc(method = \"score\") gives an interval with width."
    )
  }
}

#' @param x (numeric) Numbers in which NaN means undefined.
#' @noRd
nan_to_na <- function(x) replace(x, is.nan(x), NA)

#' Whether a curve's area is the full, unsmoothed one, for which DeLong's variance holds
#' @param curve (roc or smooth.roc) A curve.
#' @noRd
has_delong_area <- function(curve) !is_smoothed(curve) && is.null(spec_of(curve$auc))

#' The method for a variance, which must be the bootstrap for partial areas and smoothed curves
#' @param method (string, choices or NULL) What the user gave.
#' @param choices (character) The valid methods, the default first.
#' @param curves (list) The curves, with their areas.
#' @noRd
choose_method <- function(method, choices, curves) {
  obstacle <- if (any(vapply(curves, is_smoothed, NA))) {
    "smoothed ROCs"
  } else if (!all(vapply(curves, has_delong_area, NA))) {
    "partial AUC"
  }
  if (length(method) != 1L && !is.null(obstacle)) {
    return("bootstrap")
  }
  method <- choose_one(method, choices, "method")
  resampled <- c("bootstrap", "sensitivity", "specificity")
  supported <- c(resampled, if (identical(obstacle, "partial AUC")) "obuchowski")
  if (!is.null(obstacle) && !method %in% supported) {
    name <- if (method == "delong") "DeLong" else capitalise(method)
    abort(
      "unsupported",
      name,
      " method is not supported for ",
      obstacle,
      ". Use method=\"bootstrap\" instead."
    )
  }
  method
}

#' @param band (list or NULL) From `band_of()`.
#' @noRd
area_measure <- function(band = NULL) {
  c(list(name = if (is.null(band)) "auc" else "partial.auc"), band)
}
