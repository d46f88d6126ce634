# Contrasts of estimates, and their tests. A family is what may be compared: the `estimate`s, their
# `covariance`, and either the variances of each `difference` or, for independent samples, their
# `sizes`.

#' @param estimates (list) From `estimate_study()`, with a column for each group.
#' @noRd
paired_families <- function(estimates) {
  lapply(seq_len(ncol(estimates$estimate)), function(group) {
    square <- function(part) matrix(estimates[[part]][, group], nrow(estimates$estimate))
    list(
      estimate = estimates$estimate[, group],
      covariance = square("covariance"),
      difference = square("difference")
    )
  })
}

#' @param estimates (list) From `estimate_study()`, with a column for each sample.
#' @noRd
independent_family <- function(estimates) {
  variances <- estimates$covariance[1L, ]
  list(
    estimate = estimates$estimate[1L, ],
    covariance = diag(variances, length(variances)),
    sizes = independent_count(estimates)
  )
}

#' One contrast's `estimate`, `variance` and degrees of freedom `df`
#' @param family (list) A family.
#' @param weights (numeric) A weight for each estimate. They add up to 0.
#' @param inner (matrix) From `contrast_covariance()`.
#' @noRd
apply_contrast <- function(weights, family, inner = contrast_covariance(family)) {
  # An undefined estimate spoils only the contrasts that involve it.
  used <- which(weights != 0)
  weights <- weights[used]
  part <- inner[used, used]
  c(
    estimate = sum(weights * family$estimate[used]),
    variance = max(0, weights %*% part %*% weights),
    df = if (is.null(family$sizes)) Inf else welch_df(weights^2 * diag(part), family$sizes[used])
  )
}

#' For weights that add up to 0, -difference / 2 gives the same variances as the covariance does,
#' and keeps its digits when two markers nearly coincide
#' @inheritParams apply_contrast
#' @noRd
contrast_covariance <- function(family) {
  if (is.null(family$difference)) family$covariance else -family$difference / 2
}

#' @inheritParams apply_contrast
#' @param matrix (matrix) From `contrast_matrix()`.
#' @param options (list) `null`, `alternative`, `conf.level` and `p.adjust.method`.
#' @noRd
test_contrasts <- function(family, matrix, options) {
  inner <- contrast_covariance(family)
  each <- as.data.frame(t(apply(unname(matrix), 1L, apply_contrast, family, inner)))
  tests <- wald_test(
    nan_to_na(each$estimate),
    each$variance,
    options$null,
    options$alternative,
    options$conf.level,
    each$df
  )
  tests$p.adjusted <- stats::p.adjust(tests$p.value, options$p.adjust.method)
  basis <- independent_rows(matrix)
  list(
    contrasts = c(list(contrast = rownames(matrix)), tests),
    global = chi_square_test(as.vector(basis %*% family$estimate), basis %*% inner %*% t(basis))
  )
}

#' The fewest rows of a contrast matrix that span it
#' @param matrix (matrix) From `contrast_matrix()`.
#' @noRd
independent_rows <- function(matrix) {
  # The first rows of all pairs span every contrast, which spares a slow search of the rest.
  first <- utils::head(matrix, ncol(matrix) - 1L)
  if (qr(first)$rank == ncol(matrix) - 1L) {
    return(first)
  }
  spanning <- qr(t(matrix))
  matrix[spanning$pivot[seq_len(spanning$rank)], , drop = FALSE]
}
