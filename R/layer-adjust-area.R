# The covariate-adjusted area (Janes and Pepe 2009, Biometrika 96:371-382): each case is ranked
# among the controls of its own stratum, after the controls' regression is taken off the scores.
#
# The rows' influences are found here. The core then takes them as given, and finds their covariance
# under any design.

given_measure <- list(name = "given")

adjusted_kernel <- function() {
  kernel_by_set(
    estimates = function(study, measure) {
      fit <- fit_adjustment(study)
      found <- core(rs_estimates, influence_study(fit), given_measure, TRUE)
      if (is.null(study$rows$design$weights)) {
        # The strata's shares are no sampling weights. Uneven ones leave fewer independent units.
        found$independent <- pmin(found$independent, found$effective * (1 + 1e-9), na.rm = TRUE)
      }
      replace(found, "estimate", list(as.vector(fit$areas)))
    },
    terms = function(study, measure) {
      core(rs_terms, influence_study(fit_adjustment(study)), given_measure, TRUE)
    },
    values = function(study, measure) fit_adjustment(study)$areas
  )
}

# Returns the `study` and its `cells`; the `regression`, if any; a study of the scores that are
# compared `within` cells, and its `estimates`; each cell's `share` of its group's cases; and the
# adjusted `areas`, with a row for each marker and a column for each group.
fit_adjustment <- function(study) {
  cells <- adjustment_cells(study)
  within <- with_groups(
    study,
    if (length(cells$group) > 1L) list(index = cells$cell, count = length(cells$group))
  )
  within$rows$scores <- Map(
    function(score, reversed) replace(orient(score, reversed), cells$unused, NA),
    study$rows$scores,
    study$reversed
  )
  within$reversed[] <- FALSE
  regression <- NULL
  if (ncol(study$rows$covariates$numbers) > 0L) {
    regression <- regress_on_controls(study, within$rows$scores, cells)
    within$rows$scores <- regression$residuals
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
  counts <- study$rows$design$counts
  study$reversed[] <- FALSE
  study$rows$design$weights <- replace(
    if (is.null(counts)) share else share / counts,
    cells$unused,
    0
  )

  # The core multiplies a class's variance by n / (n - 1). Each stratum's part needs the factor of
  # its own size instead, and the part between strata needs none.
  correction <- function(n) ifelse(n > 1, sqrt(n / (n - 1)), 1)
  own <- matrix(fit$estimates$independent, 2L)
  overall <- if (is.null(study$rows$clusters)) {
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
  study$rows$scores <- lapply(seq_len(ncol(terms)), function(marker) {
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
  moved$rows$scores <- list(
    moved$rows$scores[[marker]] - moves,
    moved$rows$scores[[marker]] + moves
  )
  moved$reversed <- logical(2L * ncol(moves))
  areas <- t(mean_over_cells(fit, core(rs_estimates, moved, new_measure("auc"), FALSE)$estimate))
  up <- seq_len(ncol(moves))
  derivatives <- (areas[, up, drop = FALSE] - areas[, -up, drop = FALSE]) / (2 * steps)
  derivatives[steps == 0] <- 0
  regression$pulls[[marker]] * rowSums(regression$basis * derivatives[group, , drop = FALSE])
}

# The strata within groups, as cells. Returns for each row its `cell`, its `class`, its `place`
# among the totals, and its `mass`, which is 0 for the rows that are `unused`. For each cell its
# `group`, and the `totals` of mass in a row for each class. The numbers of `strata` in `all` and of
# the `incomplete` ones, and of the rows that are `left_out` for each reason.
adjustment_cells <- function(study) {
  covariates <- study$rows$covariates
  cell <- number_rows(compact(list(study$rows$group, covariates$stratum)))
  group <- row_groups(study)[example_rows(cell)]
  unusable <- unusable_rows(study)
  unused <- union(unusable, which(covariates$is_missing))
  class <- row_classes(study)
  class[unused] <- 1L
  place <- 2L * cell + class - 2L
  given <- design_masses(study$rows$design)
  mass <- given %||% rep(1, length(cell))
  mass[unused] <- 0
  totals <- if (is.null(given)) {
    sum_by(NULL, place, 2L * length(group)) - tabulate(place[unused], 2L * length(group))
  } else {
    sum_by(mass, place, 2L * length(group))
  }
  dim(totals) <- c(2L, length(group))
  classes <- colSums(totals > 0)
  lost <- if (any(classes == 1)) which(mass > 0 & classes[cell] == 1)
  mass[lost] <- 0
  totals[, classes < 2] <- 0
  list(
    cell = cell,
    class = class,
    place = place,
    mass = mass,
    unused = c(unused, lost),
    group = group,
    totals = totals,
    strata = c(all = sum(classes > 0), incomplete = sum(classes == 1)),
    left_out = list(missing.covariate = setdiff(unused, unusable), one.class.stratum = lost)
  )
}
