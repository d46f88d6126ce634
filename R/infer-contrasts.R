# Contrasts of estimates, and their tests. A family is what may be compared: some `estimates`, their
# `covariance`, and unless they are independent the variance of each `difference`. If those
# variances are pooled, it has their `df`. For weights that add up to 0, `inner` gives the same
# variances as the covariance does, and keeps its digits when two markers nearly coincide.

contrast_tests <- c("auto", "hybrid", "delong")

# `test` is "hybrid" or "delong".
new_family <- function(estimates, test = "hybrid") {
  family <- if (!is.null(estimates$shared$readers)) {
    reader_family(estimates, test)
  } else if (any(estimates$block != estimates$block[1L])) {
    list(covariance = whole_covariance(estimates))
  } else {
    list(
      covariance = covariance_matrix(estimates),
      difference = covariance_matrix(estimates, "differences")
    )
  }
  inner <- if (is.null(family$difference)) family$covariance else -family$difference / 2
  c(family, list(estimates = estimates, inner = inner))
}

# What the `test` makes of a family's estimates. The "t" test only widens their `inner` matrix,
# and keeps the `observed` one.
moderate_for <- function(family, test) {
  estimates <- family$estimates
  if (test != "t") {
    return(moderate(estimates))
  }
  # Recalibration leaves the slope as it is, but for the rounding of two fits.
  observed <- replace(family$inner, which(family$difference < 1e-12 * estimates$variance), 0)
  inner <- observed * max(mean(unevenness_factor(estimates)), 1, na.rm = TRUE)
  if (!is.null(estimates$shared$measure$noise)) {
    # Noise lifts a small distance more than a large one. With none of this term, contrasts of the
    # ICI erred in up to 17% of the trial "calibration.tests", and with two fifths of it in 8%.
    inner <- inner + 5 * tcrossprod(estimates$estimate - less_noise(estimates))
  }
  df <- estimates$complete_df %||% estimates$df
  list(complete_df = df, inverse_size = estimates$variance, inner = inner, observed = observed)
}

# The variance of each contrast, from a family's `inner` matrix. It is `NA` if an estimate's is.
contrast_variances <- function(matrix, inner, estimates) {
  inner[!is.finite(inner)] <- 0
  variance <- c(((matrix %*% inner) * matrix) %*% rep(1, dim(matrix)[2L]))
  pmax.int(variance, 0) + weigh(matrix, 0 * estimates$variance)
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
  is_void <- !is.finite(x)
  if (!any(is_void)) {
    return(c(weights %*% x))
  }
  replace(weigh(weights, replace(x, is_void, 0)), (weights != 0) %*% is_void > 0, NA)
}

# The degrees of freedom of each row of `matrix`. The hybrid test gives its `moderated` estimates.
contrast_df <- function(family, matrix, moderated = NULL) {
  own <- moderated$complete_df
  estimates <- family$estimates
  df <- if (!is.null(family$pair_df)) {
    apply(matrix != 0, 1L, function(is_used) min(family$pair_df[is_used, is_used]))
  } else if (!is.null(family[["df"]])) {
    family$df
  } else if (is.null(family$difference) && is.null(moderated)) {
    welch_df(matrix^2, estimates$variance, sample_df(estimates))
  } else if (is.null(family$difference)) {
    welch_df(matrix^2, moderated$inverse_size, own)
  } else if (isTRUE(all(own == own[1L]))) {
    own[1L]
  } else {
    apply(matrix != 0, 1L, function(is_used) min(own[is_used]))
  }
  rep_len(nan_to_na(df), dim(matrix)[1L])
}

# Welch and Satterthwaite's degrees of freedom of sums of independent terms. Each sum has a row
# of `weights`.
welch_df <- function(weights, variances, df) {
  weigh(weights, variances)^2 / weigh(weights^2, variances^2 / df)
}

# The columns of `wald_test()`, with a row for each row of `matrix`, whose weights add up to 0.
test_contrasts <- function(family, matrix, options, test, moderated = moderate_for(family, test)) {
  estimates <- family$estimates
  estimate <- weigh(matrix, estimates$estimate)
  inner <- if (test == "t") moderated$observed else family$inner
  variance <- contrast_variances(matrix, inner, estimates)
  slope <- estimates$shared$measure$line[2L]
  null <- if (is.null(slope)) options$null else options$null / slope
  if (test == "delong") {
    refuse_pooled(estimates, "test = \"delong\"")
    is_normal <- !is.null(family$difference) && is.null(family[["df"]])
    df <- if (is_normal) Inf else contrast_df(family, matrix)
    found <- wald_test(estimate, variance, null, options$alternative, options$conf.level, df)
  } else {
    contrasts <- list(estimate = estimate, variance = variance, weights = as.numeric(matrix))
    contrasts$df <- contrast_df(family, matrix, moderated)
    imputed <- if (!is.null(estimates$imputed)) imputed_contrasts(estimates, matrix, contrasts)
    contrasts$df <- imputed$df %||% contrasts$df
    if (test == "hybrid" && !is.null(family$difference %||% imputed)) {
      contrasts$correlations <- family_correlations(family, moderated)
    }
    found <- if (test == "hybrid") {
      hybrid_contrasts(moderated, contrasts, null, options$alternative, options$conf.level)
    } else {
      widened <- contrast_variances(matrix, moderated$inner, estimates)
      t <- wald_test(estimate, widened, null, options$alternative, options$conf.level, contrasts$df)
      replace(t, "std.error", list(nan_to_na(sqrt(variance))))
    }
    found$fmi <- imputed$fmi
  }
  if (is.null(slope)) found else on_own_scale(found, c(0, slope))
}

# The test that all contrasts are 0.
test_jointly <- function(family, basis, test, moderated = moderate_for(family, test)) {
  if (test != "delong" && nrow(basis) == 1L) {
    options <- list(null = 0, alternative = "two.sided", conf.level = NA)
    one <- test_contrasts(family, basis, options, test, moderated)
    return(f_test(one$statistic^2, 1, one$df))
  }
  if (!is.null(family$estimates$imputed)) {
    return(pool_global_test(test_jointly(as_if_complete(family), basis, test), family, basis))
  }
  if (test == "hybrid" && takes_box_test(family, nrow(basis))) {
    return(box_test(family, moderated, basis))
  }
  wald <- chi_square_test(
    as.vector(basis %*% family$estimates$estimate),
    basis %*% (if (test == "t") moderated else family)$inner %*% t(basis)
  )
  if (!is.null(family[["df"]])) {
    if (!isTRUE(wald$df > 0 && is.finite(family$df))) {
      wald
    } else if (is.null(family$pair_df)) {
      # The contrasts share one pooled variance.
      f_test(wald$statistic / wald$df, wald$df, family$df)
    } else {
      hotelling_f(wald$statistic, wald$df, max(family$df, wald$df - 0.5))
    }
  } else if (test == "hybrid") {
    hotelling_test(wald, moderated, family_correlations(family, moderated), basis)
  } else if (is.null(family$difference) && isTRUE(wald$df > 0)) {
    welch_test(wald, family$estimates, basis, if (test == "t") moderated$complete_df)
  } else if (test == "t" && isTRUE(wald$df > 0)) {
    hotelling_f(wald$statistic, wald$df, max(min(moderated$complete_df), wald$df - 0.5))
  } else {
    wald
  }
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
  if (qr(first)$rank == ncol(matrix) - 1L) {
    return(first)
  }
  spanning <- qr(t(matrix))
  matrix[spanning$pivot[seq_len(spanning$rank)], , drop = FALSE]
}
