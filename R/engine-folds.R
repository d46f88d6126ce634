# The mean over folds. Each fold is estimated as a group would be, so scores from different fits
# never meet. ?"rustroc-folds" has the formulas.

# Returns as `estimate_study()`, with the `df`.
estimate_folds <- function(study, estimate) {
  folds <- study$folds
  groups <- study$groups$index %||% rep(1L, length(folds$index))
  cells <- if (is.null(study$groups)) folds$index else number_rows(list(groups, folds$index))
  cell_groups <- groups[example_rows(cells)]
  study$groups <- list(index = cells, count = length(cell_groups))
  study$folds <- NULL
  each <- estimate(study)

  sets <- ncol(each$estimate) / length(cell_groups)
  target <- pooled_columns(cell_groups, sets)
  is_used <- colSums(is.na(each$estimate)) == 0
  reuse <- lapply(fold_reuse(folds, groups, tabulate(cell_groups)), rep, each = sets)
  used <- as.vector(sum_columns(t(is_used + 0), target))
  review_folds(is_used, used[target])

  total <- function(part) sum_columns(part, target, is_used)
  pooled <- lapply(each[setdiff(names(each), c("covariance", "difference"))], function(part) {
    divide_columns(total(part), reuse$times)
  })
  pooled$estimate <- divide_columns(total(each$estimate), used)
  for (field in intersect(c("subjects", "all_subjects", "clusters"), names(pooled))) {
    pooled[[field]] <- round(pooled[[field]])
  }
  # Rounding must not look like a design, in which subjects count for less than one.
  for (field in c("independent", "effective")) {
    shares <- total(each[[field]]) / total(each$subjects)
    pooled[[field]] <- pooled$subjects * replace(shares, is.na(shares), 0)
  }
  pooled$classes <- if (!is.null(each$classes)) divide_columns(total(each$classes), used)

  spread <- fold_variances(each, pooled$estimate, target, is_used)
  factor <- spread$factor * reuse$inflation / used^2
  pooled[c("covariance", "difference")] <- lapply(spread$sums, divide_columns, 1 / factor)
  pooled$df <- matrix(spread$df / reuse$times, nrow(each$estimate), length(used), byrow = TRUE)
  attributes(pooled) <- utils::modifyList(attributes(each), list(names = names(pooled)))
  horizons <- attr(each, "horizons")
  attr(pooled, "horizons") <- fold_horizons(horizons, cell_groups, is_used, factor, reuse$times)
  # A set is one horizon of some markers, and a fold is dropped if it serves none of their horizons.
  by_horizon <- matrix(is_used, horizons$count %||% 1L)
  is_dropped <- matrix(colSums(by_horizon) == 0, ncol = length(cell_groups))
  folds <- list(used = used[used > 0], cells = cells, is_dropped = is_dropped)
  structure(pooled, pooled = "folds", folds = folds)
}

# The column of the result that each column of the folds' estimates goes into.
pooled_columns <- function(cell_groups, sets) {
  (rep(cell_groups, each = sets) - 1) * sets + seq_len(sets)
}

sum_columns <- function(part, target, is_used = TRUE) {
  part[, !is_used] <- 0
  unname(t(rowsum(t(part), target)))
}

divide_columns <- function(part, by) part / rep(by, each = nrow(part))

# How each group uses its subjects again. Returns the `times` that a subject is scored on average,
# and the `inflation` of the variance over that of independent folds.
fold_reuse <- function(folds, groups, counts) {
  times <- overlap <- rep(1, length(counts))
  if (max(folds$tested) > 1L) {
    sums <- unname(rowsum(cbind(1, 1 / folds$tested, folds$tested), groups))
    times <- sums[, 1L] / sums[, 2L]
    # A subject who is scored c times enters the sum c times, and its variance c^2 times.
    overlap <- sums[, 3L] / sums[, 1L]
  }
  # Nadeau and Bengio's 1/K + 1/(K - 1) in place of 1/K, where a fold holds 1/K of the subjects.
  held_out <- pmin(times / counts, 1 / 2)
  list(times = times, inflation = overlap * if (folds$refit) 1 + 1 / (1 - held_out) else 1)
}

# The variances of the folds, added up. A fold with one case, or one cluster, has no variance of its
# own, and borrows that of the others for its size. If most are so, the spread between the folds
# serves instead. Returns the `sums` of `covariance` and `difference`, a `factor` for both, and
# their `df`.
fold_variances <- function(each, means, target, is_used) {
  is_known <- is_used & colSums(is.na(each$covariance)) == 0
  total <- function(values, is_counted) as.vector(sum_columns(t(values + 0), target, is_counted))
  inverse_sizes <- colSums(1 / each$effective)
  factor <- total(inverse_sizes, is_used) / total(inverse_sizes, is_known)
  sums <- lapply(each[c("covariance", "difference")], sum_columns, target, is_known)
  by_class <- pmin(each$independent - 1, each$effective - 0.5)
  df <- apply(sum_columns(by_class, target, is_known), 2L, min)

  used <- total(is_used, is_used)
  is_sparse <- 2 * total(is_known, is_known) < used
  if (any(is_sparse)) {
    between <- lapply(pair_products(each$estimate - means[, target]), sum_columns, target, is_used)
    sums <- Map(
      function(own, other) replace(own, is_sparse[col(own)], other[, is_sparse]),
      sums,
      between
    )
    factor[is_sparse] <- ifelse(used > 1, used / (used - 1), NaN)[is_sparse]
    df[is_sparse] <- used[is_sparse] - 1
  }
  list(sums = sums, factor = factor, df = replace(df, df <= 0, NA))
}

# For every two rows, in the layout of `estimate_study()`: their product and squared difference.
pair_products <- function(deviations) {
  markers <- seq_len(nrow(deviations))
  first <- deviations[rep(markers, length(markers)), , drop = FALSE]
  second <- deviations[rep(markers, each = length(markers)), , drop = FALSE]
  list(covariance = first * second, difference = (first - second)^2)
}

review_folds <- function(is_used, used) {
  if (!any(is_used)) {
    abort(
      "one_class",
      "No fold has an estimate, which needs both cases and controls. Scores from different fits
       cannot stand in: pooled, those of leave-one-out are biased downwards.",
      "Use fewer folds, and stratify them by the outcome."
    )
  }
  lacking <- sum(!is_used & used > 0)
  if (lacking > 0L) {
    warn(
      "empty_fold",
      "{lacking} of the {length(is_used)} estimates in single folds {?lacks/lack} cases or
       controls, so the mean is over the other folds.",
      "Use fewer folds, or stratify them by the outcome."
    )
  }
}

# The attribute `horizons` of the mean over folds.
fold_horizons <- function(horizons, cell_groups, is_used, factor, times) {
  if (is.null(horizons)) {
    return(NULL)
  }
  target <- pooled_columns(cell_groups, length(is_used) / length(cell_groups))
  total <- function(values) as.vector(sum_columns(t(values + 0), target))
  for (field in c("subjects", "censored")) {
    horizons[[field]] <- round(total(horizons[[field]]) / times)
  }
  horizons$past <- total(!horizons$past) == 0
  horizons$weights <- divide_columns(sum_columns(horizons$weights, target, is_used), total(is_used))
  across <- horizons$covariance
  sets <- pooled_columns(cell_groups, ncol(across) / length(cell_groups))
  markers <- sqrt(nrow(across)) / horizons$count
  roots <- matrix(rep(sqrt(factor), each = markers), markers * horizons$count)
  horizons$covariance <- sum_columns(replace(across, is.na(across), 0), sets) *
    pair_products(roots)$covariance
  horizons
}
