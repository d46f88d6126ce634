# The covariate-adjusted area (Janes and Pepe 2009, Biometrika 96:371-382): each case is ranked
# among the controls of its own stratum, after the controls' regression is taken off the scores.
# The scores are made ready here, and the core's adjusted.rs finds the areas and their influences.

adjusted_kernel <- function() {
  calling <- function(entry) {
    function(study, measure) {
      fit <- fit_adjustment(study)
      core(entry, fit$study, list(strata = fit$cells$cell, regression = fit$regression))
    }
  }
  kernel_by_set(
    estimates = calling(rs_adjusted_estimates),
    terms = calling(rs_adjusted_terms),
    values = calling(rs_adjusted_values)
  )
}

# Returns the `study` of the scores that are compared, its `cells`, and the `regression`, if any.
fit_adjustment <- function(study) {
  cells <- adjustment_cells(study)
  scores <- Map(
    function(score, reversed) replace(orient(score, reversed), cells$unused, NA),
    study$rows$scores,
    study$reversed
  )
  regression <- if (ncol(study$rows$covariates$numbers) > 0L) {
    regress_on_controls(study, scores, cells)
  }
  study$rows$scores <- regression$residuals %||% scores
  study$reversed[] <- FALSE
  list(study = study, cells = cells, regression = regression)
}

# The strata within groups, as cells. Returns for each row its `cell`, its `class`, and its `mass`,
# which is 0 for the rows that are `unused`. For each cell its `group`, and the `totals` of mass in
# a row for each class. The numbers of `strata` in `all` and of the `incomplete` ones, and the rows
# that are `left_out` for each reason.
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
    mass = mass,
    unused = c(unused, lost),
    group = group,
    totals = totals,
    strata = c(all = sum(classes > 0), incomplete = sum(classes == 1)),
    left_out = list(missing.covariate = setdiff(unused, unusable), one.class.stratum = lost)
  )
}
