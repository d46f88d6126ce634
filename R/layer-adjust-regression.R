# Least squares on the controls of each group, with an intercept for each stratum.

# Returns the `basis`: the covariates, made orthonormal over each group's controls. For each marker,
# every row's `residuals`; the `pulls`, which times the basis are the rows' terms in its slopes; and
# the slopes' standard `errors`, with a row for each group.
regress_on_controls <- function(study, scores, cells) {
  used <- which(cells$mass > 0)
  covariates <- seq_len(ncol(study$rows$covariates$numbers))
  columns <- slice_rows(cbind(study$rows$covariates$numbers, do.call(cbind, unname(scores))), used)
  mass <- cells$mass[used] * (cells$class[used] == 1L)
  subjects <- (study$rows$design$counts %||% rep(1, length(cells$mass)))[used]
  cell <- cumsum(cells$totals[1L, ] > 0)[cells$cell[used]]
  controls <- which(mass > 0)
  is_infinite <- colSums(is.infinite(columns[controls, -covariates, drop = FALSE])) > 0
  for (name in study$markers[is_infinite]) {
    abort(
      "adjust",
      "'{name}' is infinite for some controls, so their regression cannot be fitted.",
      "Give those a finite score, or adjust within strata, as in ~ cut(age, 5)."
    )
  }
  # Taking off one control's value leaves a covariate that is constant in a stratum exactly zero.
  # The value nearest to zero costs the others no digits.
  for (at in seq_len(ncol(columns))) {
    nearest <- controls[order(abs(columns[controls, at]))]
    columns[, at] <- columns[, at] - columns[nearest[match(cell, cell[nearest])], at]
  }
  sizes <- abs(columns[, -covariates, drop = FALSE])
  shares <- mass[controls] / cells$totals[1L, cells$cell[used[controls]]]
  means <- unname(rowsum(columns[controls, , drop = FALSE] * shares, cell[controls]))
  columns <- columns - means[cell, , drop = FALSE]

  labels <- group_labels(group_keys(study))
  basis <- matrix(0, length(cells$mass), length(covariates))
  residuals <- pulls <- matrix(NA_real_, length(cells$mass), length(scores))
  errors <- array(0, c(group_count(study), length(covariates), length(scores)))
  groups <- vctrs::vec_group_loc(cells$group[cells$cell[used]])
  for (at in seq_len(nrow(groups))) {
    own <- groups$loc[[at]]
    fit <- least_squares(
      columns[own, covariates, drop = FALSE],
      columns[own, -covariates, drop = FALSE],
      sizes[own[mass[own] > 0], , drop = FALSE],
      mass[own],
      subjects[own],
      strata = vctrs::vec_unique_count(cell[own]),
      where = if (length(labels) > 0L) paste0(" in group ", quoted(labels[groups$key[at]])) else ""
    )
    kept <- seq_len(ncol(fit$basis))
    basis[used[own], kept] <- fit$basis
    residuals[used[own], ] <- fit$residuals
    pulls[used[own], ] <- fit$pulls
    errors[groups$key[at], kept, ] <- fit$errors
  }
  markers <- seq_along(scores)
  list(
    basis = basis,
    residuals = lapply(markers, function(at) residuals[, at]),
    pulls = lapply(markers, function(at) pulls[, at]),
    errors = lapply(markers, function(at) matrix(errors[, covariates, at], nrow(errors)))
  )
}

# The parts of `regress_on_controls()` for one group, with a column for each marker.
least_squares <- function(covariates, scores, sizes, mass, subjects, strata, where) {
  mass <- mass / sum(mass)
  parts <- qr(covariates * sqrt(mass))
  kept <- seq_len(parts$rank)
  is_unknown <- parts$rank < ncol(covariates) && qr(covariates)$rank > parts$rank
  controls <- sum(subjects[mass > 0])
  if (is_unknown || (parts$rank > 0L && controls <= strata + parts$rank)) {
    abort(
      "adjust",
      "The regression on {quoted(colnames(covariates))} cannot be fitted{where}: the controls
       ({format_count(controls)}) are too few, or do not differ in each of these.",
      "Adjust for fewer covariates, or merge small groups and strata."
    )
  }
  basis <- covariates[, parts$pivot[kept], drop = FALSE]
  if (parts$rank > 0L) {
    basis <- basis %*% backsolve(qr.R(parts), diag(parts$rank), k = parts$rank)
  }
  # In units of the largest, no square of a control's residual overflows or vanishes.
  unit <- 2^floor(log2(pmax(apply(sizes, 2L, max), .Machine$double.xmin)))
  scores <- scores / rep(unit, each = nrow(scores))
  # A case takes no part in the fit, and its score may be infinite.
  of_controls <- function(values) replace(values, mass == 0, 0)
  residuals <- scores - basis %*% crossprod(basis, of_controls(scores) * mass)
  # Rounding in the fit must not decide between rows that are tied, nor an outlier tie the others.
  usual <- apply(sizes, 2L, function(size) stats::median(size[size > 0])) / unit
  grain <- rep(pmax(2^-32 * unname(usual), 2^-900, na.rm = TRUE), each = nrow(scores))
  residuals <- round(residuals / grain) * grain
  misfits <- of_controls(residuals)
  # A control draws the fit towards itself, so its residual understates its pull.
  squares <- of_controls(basis)^2
  leverage <- pmin(mass / subjects * rowSums(squares), 0.75)
  list(
    basis = basis,
    residuals = residuals,
    pulls = mass * misfits / (1 - leverage),
    errors = outer(sqrt(colSums(squares * mass^2 / subjects)), sqrt(colSums(mass * misfits^2)))
  )
}
