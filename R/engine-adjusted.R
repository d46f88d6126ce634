# The covariate-adjusted area (Janes and Pepe 2009, Biometrika 96:371-382): each case is ranked
# among the controls of its own stratum, after the controls' regression is taken off the scores.
#
# The rows' influences are found here. The core then takes them as given, and finds their covariance
# under any design.

given_measure <- list(name = "given")

# As the core's `rs_estimates()`.
estimate_adjusted <- function(study, joint) {
  fits <- lapply(marker_sets(study, joint), fit_adjustment)
  each <- lapply(fits, function(fit) {
    found <- core(rs_estimates, influence_study(fit), given_measure, TRUE)
    if (is.null(study$design$weights)) {
      # The strata's shares are no sampling weights. Uneven ones just leave fewer independent units.
      found$independent <- pmin(found$independent, found$effective * (1 + 1e-9), na.rm = TRUE)
    }
    replace(found, "estimate", list(as.vector(fit$areas)))
  })
  stack <- function(...) interleave_sets(list(...), study)
  warn_incomplete_strata(lapply(fits, function(fit) fit$cells$strata))
  do.call(Map, c(list(stack), each))
}

adjusted_values <- function(study, joint) {
  interleave_sets(lapply(marker_sets(study, joint), function(set) fit_adjustment(set)$areas), study)
}

# As the core's `rs_terms()`.
adjusted_terms <- function(study, joint) {
  of_set <- function(set) core(rs_terms, influence_study(fit_adjustment(set)), given_measure, TRUE)
  do.call(cbind, lapply(marker_sets(study, joint), of_set))
}

interleave_sets <- function(sets, study) {
  as.vector(do.call(rbind, lapply(sets, matrix, ncol = nrow(group_keys(study)))))
}

# Returns the `study` and its `cells`; the `regression`, if any; a study of the scores that are
# compared `within` cells, and its `estimates`; each cell's `share` of its group's cases; and the
# adjusted `areas`, with a row for each marker and a column for each group.
fit_adjustment <- function(study) {
  cells <- adjustment_cells(study)
  within <- study
  within$groups <- if (length(cells$group) > 1L) {
    list(index = cells$cell, count = length(cells$group))
  }
  within$scores <- Map(
    function(score, reversed) replace(orient(score, reversed), cells$unused, NA),
    study$scores,
    study$reversed
  )
  within$reversed[] <- FALSE
  regression <- NULL
  if (ncol(study$covariates$numbers) > 0L) {
    regression <- regress_on_controls(study, within$scores, cells)
    within$scores <- regression$residuals
  }
  cases <- sum_by(cells$totals[2L, ], cells$group, nrow(group_keys(study)))
  fit <- list(
    study = study,
    cells = cells,
    regression = regression,
    within = within,
    estimates = core(rs_estimates, within, new_measure("auc"), TRUE),
    share = cells$totals[2L, ] / cases[cells$group]
  )
  c(fit, list(areas = mean_over_cells(fit, fit$estimates$estimate)))
}

mean_over_cells <- function(fit, areas) {
  areas <- t(matrix(areas, ncol = length(fit$share)))
  areas[which(fit$share == 0), ] <- 0
  # The shares may add up to a little more than one.
  unname(pmin(t(rowsum(areas * fit$share, fit$cells$group)), 1))
}

# A study whose scores are the rows' influences on the adjusted areas. Its weights give each
# stratum's controls the share that its cases have.
influence_study <- function(fit) {
  cells <- fit$cells
  study <- fit$study
  at <- cells$place
  share_of_cell <- cells$mass / cells$totals[at]
  share <- share_of_cell * fit$share[cells$cell]
  counts <- study$design$counts
  study$reversed[] <- FALSE
  study$design$weights <- replace(if (is.null(counts)) share else share / counts, cells$unused, 0)

  # The core multiplies a class's variance by n / (n - 1). Each stratum's part needs the factor of
  # its own size instead, and the part between strata needs none.
  correction <- function(n) ifelse(n > 1, sqrt(n / (n - 1)), 1)
  own <- matrix(fit$estimates$independent, 2L)
  overall <- if (is.null(study$clusters)) {
    t(rowsum(t(own), cells$group))
  } else {
    matrix(core(rs_estimates, study, given_measure, TRUE)$independent, 2L)
  }
  undo <- 1 / correction(overall[, cells$group])
  # A stratum's only control shows no variance of its own. It is given what its cases cannot show of
  # the stratum's distance from the mean.
  between <- rbind(ifelse(own[1L, ] == 1, 1 / correction(own[2L, ]) * (own[2L, ] > 1), 0), 1) * undo
  within <- (correction(own) * undo)[at] / share_of_cell

  terms <- core(rs_terms, fit$within, new_measure("auc"), TRUE)
  distances <- matrix(fit$estimates$estimate, ncol(terms)) - fit$areas[, cells$group, drop = FALSE]
  study$scores <- lapply(seq_len(ncol(terms)), function(marker) {
    influence <- terms[, marker] * within + (between * rep(distances[marker, ], each = 2L))[at]
    if (is.null(fit$regression)) influence else influence + slope_terms(fit, marker) / share
  })
  study
}

# Each control's term in a marker's area by way of the fitted slopes. The area is a step function of
# the slopes, so its derivative is taken as its rise over the range in which they vary: two standard
# errors to either side.
slope_terms <- function(fit, marker) {
  regression <- fit$regression
  group <- fit$cells$group[fit$cells$cell]
  steps <- 2 * regression$errors[[marker]]
  moves <- regression$basis * steps[group, , drop = FALSE]
  moved <- fit$within
  moved$scores <- list(moved$scores[[marker]] - moves, moved$scores[[marker]] + moves)
  moved$reversed <- logical(2L * ncol(moves))
  areas <- t(mean_over_cells(fit, core(rs_estimates, moved, new_measure("auc"), FALSE)$estimate))
  up <- seq_len(ncol(moves))
  derivatives <- (areas[, up, drop = FALSE] - areas[, -up, drop = FALSE]) / (2 * steps)
  derivatives[steps == 0] <- 0
  regression$pulls[[marker]] * rowSums(regression$basis * derivatives[group, , drop = FALSE])
}
