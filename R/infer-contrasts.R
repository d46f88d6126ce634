# Contrasts of estimates, and their tests. A family is what may be compared: some `estimates`, their
# `covariance`, and unless they are independent the variance of each `difference`. If those
# variances are pooled, it has their `df`.

contrast_tests <- c("auto", "hybrid", "delong")

# `test` is "hybrid" or "delong".
new_family <- function(estimates, test = "hybrid") {
  if (!is.null(estimates$shared$readers)) {
    return(reader_family(estimates, test))
  }
  if (any(estimates$block != estimates$block[1L])) {
    return(list(estimates = estimates, covariance = whole_covariance(estimates)))
  }
  list(
    estimates = estimates,
    covariance = covariance_matrix(estimates),
    difference = covariance_matrix(estimates, "differences")
  )
}

# The positions of the estimates that differ only in the keys `along`, for each value of the others.
positions_along <- function(estimates, along) {
  others <- estimates$keys[!names(estimates$keys) %in% along]
  if (all(vapply(others, function(key) all(key == key[1L]), NA))) {
    return(list(seq_along(estimates$estimate)))
  }
  unname(split(seq_along(estimates$estimate), number_rows(others)))
}

# As `weights %*% x`, in which a value that is undefined spoils only the rows that involve it.
weigh <- function(weights, x) {
  if (!anyNA(x)) {
    return(as.vector(weights %*% x))
  }
  replace(weigh(weights, replace(x, is.na(x), 0)), (weights != 0) %*% is.na(x) > 0, NA)
}

# The `estimate`, `variance` and `df` of each row of `matrix`, whose weights add up to 0.
apply_contrasts <- function(family, matrix, test) {
  estimates <- family$estimates
  inner <- contrast_covariance(family)
  variance <- rowSums((matrix %*% replace(inner, is.na(inner), 0)) * matrix)
  variance <- pmax.int(as.vector(variance), 0) + weigh(matrix, 0 * diag(inner))
  own_df <- if (is.null(estimates$complete_df)) estimates$df else estimates$complete_df
  df <- if (!is.null(family[["df"]])) {
    family$df
  } else if (is.null(family$difference) && test == "delong") {
    welch_df(matrix^2, estimates$variance, independent_count(estimates) - 1)
  } else if (is.null(family$difference)) {
    welch_df(matrix^2, inverse_sizes(estimates), own_df)
  } else if (test == "delong") {
    Inf
  } else if (isTRUE(all(own_df == own_df[1L]))) {
    own_df[1L]
  } else {
    apply(matrix != 0, 1L, function(is_used) min(own_df[is_used]))
  }
  df <- rep_len(nan_to_na(df), nrow(matrix))
  list(estimate = weigh(matrix, estimates$estimate), variance = variance, df = df)
}

# Welch and Satterthwaite's degrees of freedom of sums of independent terms, a row of `weights` each.
welch_df <- function(weights, variances, df) {
  weigh(weights, variances)^2 / weigh(weights^2, variances^2 / df)
}

# For each sample, the subjects, or with clusters the most that hold one class.
independent_count <- function(estimates) {
  counts <- estimates$independent
  is_clustered <- colSums(counts) < colSums(estimates$subjects)
  ifelse(is_clustered, pmax.int(counts[1L, ], counts[2L, ]), colSums(counts))
}

# For weights that add up to 0, -difference / 2 gives the same variances as the covariance does, and
# keeps its digits when two markers nearly coincide.
contrast_covariance <- function(family) {
  if (is.null(family$difference)) family$covariance else -family$difference / 2
}

# The estimates' correlations, which count as 0 where an estimate shows no variance.
family_correlations <- function(family) {
  correlations <- family$covariance / tcrossprod(sqrt(family$estimates$variance))
  correlations[!is.finite(correlations)] <- 0
  if (family$estimates$shared$measure$model == "distance") {
    # A distance rests on one threshold, at which a few subjects can all fall alike by chance.
    correlations <- pmin(correlations, 1 - 1 / min(family$estimates$effective))
  }
  estimates <- family$estimates
  if (isTRUE(estimates$shared$measure$is_lifted)) {
    # So can the few subjects within the range of a partial area.
    in_range <- max(min(estimates$effective * estimates$shared$measure$shares), 1, na.rm = TRUE)
    correlations <- pmin(correlations, 1 - 1 / in_range)
  }
  diag(correlations) <- 1
  correlations
}

# Returns the columns of `wald_test()`, with a row for each contrast.
test_contrasts <- function(family, matrix, options, test) {
  contrasts <- apply_contrasts(family, matrix, test)
  measure <- family$estimates$shared$measure
  line <- if (!is.null(measure$line)) c(0, measure$line[2L])
  if (!is.null(line)) {
    options$null <- options$null / line[2L]
  }
  if (test == "delong") {
    if (!is.null(family$estimates$shared$pooled)) {
      refuse_pooled(family$estimates, "test = \"delong\"")
    }
    found <- wald_test(
      contrasts$estimate,
      contrasts$variance,
      options$null,
      options$alternative,
      options$conf.level,
      contrasts$df
    )
    return(if (is.null(line)) found else on_own_scale(found, line))
  }
  contrasts$weights <- as.numeric(matrix)
  imputed <- imputed_contrasts(family$estimates, matrix, contrasts)
  contrasts$df <- imputed$df %||% contrasts$df
  if (!is.null(family$difference %||% imputed)) {
    contrasts$correlations <- family_correlations(family)
  }
  found <- hybrid_test(
    family$estimates,
    options$null,
    options$alternative,
    options$conf.level,
    contrasts
  ) |>
    on_own_scale(line)
  c(found, imputed["fmi"])
}

# The test that all contrasts are 0.
test_jointly <- function(family, basis, test) {
  if (test == "hybrid" && nrow(basis) == 1L) {
    options <- list(null = 0, alternative = "two.sided", conf.level = 0.95)
    one <- test_contrasts(family, basis, options, test)
    return(list(statistic = one$statistic^2, df = 1, p.value = one$p.value, df.residual = one$df))
  }
  if (!is.null(family$estimates$imputed)) {
    return(pool_global_test(test_jointly(as_if_complete(family), basis, test), family, basis))
  }
  if (test == "hybrid" && is.null(family$difference)) {
    return(box_test(family$estimates, basis))
  }
  wald <- chi_square_test(
    as.vector(basis %*% family$estimates$estimate),
    basis %*% contrast_covariance(family) %*% t(basis)
  )
  if (!is.null(family[["df"]])) {
    return(pooled_f_test(wald, family$df))
  }
  if (test == "delong") {
    return(wald)
  }
  hotelling_test(wald, family$estimates, basis, family_correlations(family))
}

# The number of clusters behind each contrast.
count_clusters <- function(family, matrix) {
  count <- if (is.null(family$difference)) sum else max
  unname(apply(matrix != 0, 1L, function(used) count(family$estimates$clusters[used])))
}

# The fewest rows of a contrast matrix that span it.
independent_rows <- function(matrix) {
  # The first rows of all pairs span every contrast, which spares a slow search of the rest.
  first <- matrix[seq_len(min(dim(matrix) - 0:1)), , drop = FALSE]
  if (nrow(matrix) == 1L || qr(first)$rank == ncol(matrix) - 1L) {
    return(first)
  }
  spanning <- qr(t(matrix))
  matrix[spanning$pivot[seq_len(spanning$rank)], , drop = FALSE]
}
