# Contrasts of estimates, and their tests. A family is what may be compared: the `evidence` on each
# estimate, their `covariance`, and unless they are independent the variance of each `difference`.
# If those variances are pooled, it has their `df`.

contrast_tests <- c("auto", "hybrid", "delong")

paired_families <- function(estimates, measure = new_measure("auc")) {
  evidence <- new_evidence(estimates, measure)
  size <- nrow(estimates$estimate)
  lapply(seq_len(ncol(estimates$estimate)), function(group) {
    list(
      evidence = slice_evidence(evidence, (group - 1L) * size + seq_len(size)),
      covariance = matrix(estimates$covariance[, group], size),
      difference = matrix(estimates$difference[, group], size)
    )
  })
}

independent_family <- function(estimates, measure = new_measure("auc")) {
  variances <- estimates$covariance[1L, ]
  evidence <- new_evidence(estimates, measure)
  covariance <- diag(variances, length(variances))
  if (!is.null(evidence$imputed)) {
    # Independent samples still share their imputations.
    covariance <- imputation_covariance(evidence)
    diag(covariance) <- variances
  }
  list(evidence = evidence, covariance = covariance)
}

replicate_family <- function(estimate, values, studies, measure) {
  sizes_of <- function(study) {
    estimate_study(replace(study, c("scores", "reversed"), list(study$scores[1L], FALSE)))
  }
  sizes <- do.call(Map, c(list(cbind), lapply(unname(studies), sizes_of)))
  # A bootstrap divides by the number of draws, where an unbiased variance divides by one less.
  draws <- if (has_design(sizes)) min(sizes$independent) else Inf
  values <- values / sqrt(1 - 1 / draws)
  sizes$estimate[] <- estimate
  sizes$covariance[] <- apply(values, 1L, stats::var)
  from_row <- function(row) apply(values, 1L, function(other) stats::var(other - row))
  list(
    evidence = new_evidence(sizes, measure),
    covariance = stats::cov(t(values)),
    difference = matrix(apply(values, 1L, from_row), length(estimate))
  )
}

# One contrast's `estimate` and `variance`, with the degrees of freedom of each test.
apply_contrast <- function(weights, family, inner) {
  # An undefined estimate spoils only the contrasts that involve it.
  used <- which(weights != 0)
  weights <- weights[used]
  evidence <- slice_evidence(family$evidence, used)
  evidence$df <- evidence$complete_df %||% evidence$df
  df <- if (is.null(family$difference)) {
    c(
      hybrid = welch_df(weights^2 * inverse_sizes(evidence), evidence$df),
      delong = welch_df(weights^2 * evidence$variance, independent_count(evidence) - 1)
    )
  } else {
    c(hybrid = family[["df"]] %||% min(evidence$df), delong = family[["df"]] %||% Inf)
  }
  variance <- max(0, weights %*% inner[used, used] %*% weights)
  nan_to_na(c(estimate = sum(weights * evidence$estimate), variance = variance, df))
}

# For each sample, the subjects, or with clusters the most that hold one class.
independent_count <- function(evidence) {
  counts <- evidence$independent
  is_clustered <- colSums(counts) < colSums(evidence$subjects)
  ifelse(is_clustered, pmax.int(counts[1L, ], counts[2L, ]), colSums(counts))
}

# For weights that add up to 0, -difference / 2 gives the same variances as the covariance does, and
# keeps its digits when two markers nearly coincide.
contrast_covariance <- function(family) {
  if (is.null(family$difference)) family$covariance else -family$difference / 2
}

# The estimates' correlations, which count as 0 where an estimate shows no variance.
family_correlations <- function(family) {
  correlations <- family$covariance / tcrossprod(sqrt(family$evidence$variance))
  correlations[!is.finite(correlations)] <- 0
  if (family$evidence$model == "distance") {
    # A distance rests on one threshold, at which a few subjects can all fall alike by chance.
    correlations <- pmin(correlations, 1 - 1 / min(family$evidence$effective))
  }
  evidence <- family$evidence
  if (isTRUE(evidence$is_lifted)) {
    # So can the few subjects within the range of a partial area.
    in_range <- max(min(evidence$effective * evidence$shares), 1, na.rm = TRUE)
    correlations <- pmin(correlations, 1 - 1 / in_range)
  }
  diag(correlations) <- 1
  correlations
}

# Returns the columns of `wald_test()`, with a row for each contrast.
test_contrasts <- function(family, matrix, options, test) {
  each <- apply(unname(matrix), 1L, apply_contrast, family, contrast_covariance(family))
  part <- function(name) unname(each[name, ])
  contrasts <- list(estimate = part("estimate"), variance = part("variance"), df = part(test))
  line <- c(0, family$evidence$slope %||% 1)
  options$null <- options$null / line[2L]
  if (test == "delong") {
    refuse_pooled(family$evidence, "test = \"delong\"")
    found <- do.call(wald_test, c(contrasts, options[c("null", "alternative", "conf.level")]))
    return(on_own_scale(found, line))
  }
  contrasts$weights <- as.numeric(matrix)
  imputed <- imputed_contrasts(family$evidence, matrix, contrasts)
  contrasts$df <- imputed$df %||% contrasts$df
  if (!is.null(family$difference %||% imputed)) {
    contrasts$correlations <- family_correlations(family)
  }
  found <- hybrid_test(
    family$evidence,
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
  if (!is.null(family$evidence$imputed)) {
    return(pool_global_test(test_jointly(as_if_complete(family), basis, test), family, basis))
  }
  if (test == "hybrid" && is.null(family$difference)) {
    return(box_test(family$evidence, basis))
  }
  wald <- chi_square_test(
    as.vector(basis %*% family$evidence$estimate),
    basis %*% contrast_covariance(family) %*% t(basis)
  )
  if (!is.null(family[["df"]])) {
    return(pooled_f_test(wald, family$df))
  }
  if (test == "delong") {
    return(wald)
  }
  hotelling_test(wald, family$evidence, basis, family_correlations(family))
}

# The number of clusters behind each contrast.
count_clusters <- function(family, matrix) {
  count <- if (is.null(family$difference)) sum else max
  unname(apply(matrix != 0, 1L, function(used) count(family$evidence$clusters[used])))
}

# The fewest rows of a contrast matrix that span it.
independent_rows <- function(matrix) {
  # The first rows of all pairs span every contrast, which spares a slow search of the rest.
  first <- utils::head(matrix, ncol(matrix) - 1L)
  if (qr(first)$rank == ncol(matrix) - 1L) {
    return(first)
  }
  spanning <- qr(t(matrix))
  matrix[spanning$pivot[seq_len(spanning$rank)], , drop = FALSE]
}
