# What the folds' own variances leave out: refitting, and real differences between the folds.

# `pooled` has the covariances of fixed models in folds that are alike. For each pair of its
# `layout`, `spread` has the `covariances` and `differences` that the folds' estimates show among
# themselves. `reuse` is from `fold_reuse()`, for each estimate.
with_fold_allowances <- function(pooled, layout, spread, reuse, study) {
  first <- layout$first
  second <- layout$second
  own <- which(first == second)
  family <- number_rows(c(list(pooled$block), pooled$keys[names(pooled$keys) != "marker"]))
  is_contrast <- family[first] == family[second] & first != second
  # Each pair of a family stands for a variance: that of an estimate, or that of a difference.
  variances <- function(x) replace(x$differences, own, x$covariances[own])
  fixed <- variances(pooled$shared)
  between <- variances(spread)
  shares <- refitting_shares(study, pooled, layout, reuse)
  factor <- 1 + reuse$refitting[first] * replace(shares, is.na(shares), 1)

  df <- pmax(spread$count / reuse$times - 1, 1)
  ratio <- chance_ratio(df)[first]
  is_spread <- between > fixed * pmax(factor * pmin(ratio, 1), ratio) + 1e-20
  is_spread <- is_spread %in% TRUE & !reuse$is_reshuffled[first] & family[first] == family[second]
  pooled$df <- ifelse(is_spread[own], pmin(df, pooled$df), pooled$df)
  # A contrast gets the degrees of freedom of its estimates. Where only their difference varies
  # between the folds, its variance makes up for those being too many.
  quantile <- stats::qt(0.975, pooled$df)
  surplus <- stats::qt(0.975, df)[first] / pmax(quantile[first], quantile[second])
  widened <- pmax(between, fixed * factor) * pmax(surplus, 1, na.rm = TRUE)^2
  allowed <- ifelse(is_spread, widened, fixed * factor)

  variance <- allowed[own]
  scale <- sqrt(ifelse(fixed[own] > 0, variance / fixed[own], factor[own]))
  covariances <- replace(pooled$shared$covariances * scale[first] * scale[second], own, variance)
  sums <- variance[first] + variance[second]
  differences <- pmax(sums - 2 * covariances, 0)
  # No correlation may exceed 1.
  allowed <- pmax(allowed, (sqrt(variance[first]) - sqrt(variance[second]))^2)
  allowed <- pmin(allowed, (sqrt(variance[first]) + sqrt(variance[second]))^2)
  differences[is_contrast] <- allowed[is_contrast]
  is_uneven <- is_contrast & (is_spread | !is.na(shares) | is_spread[own][first])
  is_mended <- family %in% family[first[is_uneven]] & tabulate(family)[family] > 2L
  is_mended <- is_mended[first] & family[first] == family[second]
  for (at in split(which(is_mended), family[first[is_mended]])) {
    least <- pooled$shared$differences[at]
    differences[at] <- least + coherent_differences(differences[at] - least)
  }
  covariances[is_contrast] <- (sums - differences)[is_contrast] / 2

  pooled$counts$fixed_variance <- pooled$variance
  pooled <- with_covariances(pooled, layout, covariances, differences)
  is_shown <- (is_contrast | first == second) & !is_spread
  with_note(pooled, describe_allowances(reuse, shares[is_shown], factor[is_shown], any(is_spread)))
}

# The ratio of the variance between folds to that within them, above which their spread is used. By
# normal theory, each is about the highest at which 3 or more centres err in 6.5%, however much they
# differ. Two keep no level. Without the rule, ten centres erred in 29% (the trial "centres").
chance_ratio <- function(df) {
  ratios <- c(1.3, 0.8, 1.1, 1.25, 1.35, 1.4, 1.4, 1.35, 1.2)
  stats::approx(c(1, 2, 3, 4, 6, 9, 20, 50, 500), ratios, df, rule = 2, ties = "ordered")$y
}

# The variances of all differences of some estimates were each raised by a factor of their own.
# Raise them further until no other contrast has lost variance, which would spoil a global test.
coherent_differences <- function(added) {
  if (!all(is.finite(added))) {
    return(added)
  }
  size <- sqrt(length(added))
  centre <- diag(size) - 1 / size
  c(difference_variances(positive_part(centre %*% matrix(-added / 2, size) %*% centre)))
}

# The nearest symmetric matrix that has no negative eigenvalues.
positive_part <- function(square) {
  parts <- eigen(replace(square, is.na(square), 0), symmetric = TRUE)
  parts$vectors %*% (pmax(parts$values, 0) * t(parts$vectors))
}

# For each pair of the layout, the share of Nadeau and Bengio's allowance that it needs, or `NA` if
# the repeats cannot show that. Two fits differ in about 1/K of their training rows, so the scores
# of a model of pure noise, which needs it all, have a correlation of 1 - 1/K between repeats. With
# no allowance noise erred in 13 to 18%, and nearest neighbours in 12% (the grid's trial "repeats").
refitting_shares <- function(study, pooled, layout, reuse) {
  shares <- rep(NA_real_, length(layout$first))
  group <- pooled$keys$group
  marker <- pooled$keys$marker
  # What covariates explain could hide the noise in the rest of a score.
  is_measured <- reuse$is_reshuffled & reuse$refitting > 0 & is.null(study$rows$covariates)
  pairs <- which(is_measured[layout$first] & group[layout$first] == group[layout$second])
  if (length(pairs) == 0L) {
    return(shares)
  }
  rows <- rows_by_group(study)
  classes <- row_classes(study)
  models <- study$rows$class_scores %||% lapply(study$rows$scores, list)
  is_counted <- !is.na(classes) & (design_masses(study$rows$design) %||% 1) > 0
  for (at in split(pairs, number_rows(list(pooled$block, group))[layout$first[pairs]])) {
    first <- layout$first[at]
    # Treating everyone or no one has no scores.
    markers <- intersect(marker[first], seq_along(models))
    used <- rows[[group[first[1L]]]]
    is_complete <- lapply(models[markers], function(model) !is.na(model[[1L]][used]))
    used <- used[Reduce(`&`, is_complete, is_counted[used])]
    each <- lapply(seq_along(models[[1L]]), function(class) {
      scores <- lapply(models[markers], function(model) model[[class]][used])
      instability(scores, study$reversed[markers], classes[used], study$rows$matched[used])
    })
    cells <- cbind(match(marker[first], markers), match(marker[layout$second[at]], markers))
    shares[at] <- pmin(do.call(pmax, each)[cells] / reuse$held_out[first], 1)
  }
  shares
}

# One less the correlation, within the classes, of a subject's scores in two repeats. The diagonal
# has that of each marker, and the rest that of each difference. Normal scores stand in for the
# scores, or a few that are extreme and stable would hide the noise in all the others.
instability <- function(scores, reversed, classes, subjects) {
  size <- length(subjects)
  repeats <- size - vctrs::vec_unique_count(subjects)
  if (repeats == 0L || length(scores) == 0L) {
    return(matrix(NA_real_, length(scores), length(scores)))
  }
  centre <- function(x, labels) {
    labels <- number_labels(labels)
    x - (rowsum(x, labels) / tabulate(labels))[labels, , drop = FALSE]
  }
  normal <- function(x) {
    midranks <- (vctrs::vec_rank(x, ties = "min") + vctrs::vec_rank(x, ties = "max")) / 2
    stats::qnorm((midranks - 0.5) / size)
  }
  z <- centre(vapply(scores, normal, numeric(size)), classes)
  z <- z * rep(ifelse(reversed, -1, 1) / sqrt(colMeans(z^2)), each = size)
  variances <- function(square) difference_variances(square) + diag(diag(square), nrow(square))
  nan_to_na(variances(crossprod(centre(z, subjects)) / repeats) / variances(crossprod(z) / size))
}

describe_allowances <- function(reuse, shares, factors, is_spread) {
  refitting <- if (all(reuse$refitting == 0)) {
    "Errors take the models as fixed."
  } else if (!all(is.na(shares))) {
    times <- paste(unique(sprintf("%.2f", range(factors))), collapse = " to ")
    paste0("Errors allow for refitting as the repeats show it: variances times ", times, ".")
  } else if (length(factors) > 0L) {
    "Errors allow for refitting in full (Nadeau and Bengio)."
  }
  spread <- "Results that differ between the folds have the error of that spread."
  c(refitting, if (is_spread) spread)
}
