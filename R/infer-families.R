# The contrasts and the global test of each family, with the doubts that they raise.

# The columns of the `contrasts` and of the `global` tests, for one family after another, and the
# same for `each` family. The `test`, the `families` and the global test's `basis` go with them.
run_tests <- function(families, matrix, options, test) {
  basis <- if (nrow(matrix) == 1L) matrix else independent_rows(matrix)
  has_clusters <- !all(is.na(unlist(lapply(families, function(family) family$estimates$clusters))))
  # The two-sided test that one contrast is 0 is the global test too, if both use one distribution.
  is_global <- nrow(matrix) == 1L && options$null == 0 && options$alternative == "two.sided"
  tests <- lapply(families, function(family) {
    each <- test_contrasts(family, matrix, options, test)
    is_known <- is_global && isTRUE(each$std.error > 0 && (test == "hybrid" || each$df == Inf))
    global <- if (is_known) {
      list(statistic = each$statistic^2, df = 1, p.value = each$p.value, df.residual = each$df)
    } else {
      test_jointly(family, basis, test)
    }
    adjusted <- if (is_global) {
      each$p.value
    } else {
      stats::p.adjust(each$p.value, options$p.adjust.method)
    }
    each <- append(each, list(p.adjusted = adjusted), after = match("p.value", names(each)))
    found <- list(contrasts = c(list(contrast = rownames(matrix)), each), global = global)
    if (has_clusters) {
      found$contrasts$n.clusters <- count_clusters(family, matrix)
      found$global$n.clusters <- count_clusters(family, t(colSums(abs(matrix))))
    }
    found
  })
  stack <- function(name) join_fields(lapply(tests, `[[`, name))
  found <- if (length(tests) == 1L) {
    tests[[1L]]
  } else {
    list(contrasts = stack("contrasts"), global = stack("global"))
  }
  c(found, list(test = test, families = families, each = tests, basis = basis))
}

# As `run_tests()`, by the published tests where they hold in every family, and else by the hybrid.
default_tests <- function(families, matrix, options) {
  readers <- families[[1L]]$estimates$shared$readers
  if (!is.null(readers) && has_enough_readings(readers)) {
    published <- lapply(families, function(family) new_family(family$estimates, "delong"))
    return(run_tests(published, matrix, options, "delong"))
  }
  if (is.null(readers) && !any(vapply(families, function(one) has_design(one$estimates), NA))) {
    found <- run_tests(families, matrix, options, "delong")
    if (!0 %in% found$contrasts$std.error && is.na(first_fragile(found, matrix, options))) {
      return(found)
    }
  }
  run_tests(families, matrix, options, "hybrid")
}

# The position of the first family whose published tests are in doubt, or `NA`.
first_fragile <- function(found, matrix, options) {
  for (at in seq_along(found$families)) {
    if (is_fragile_test(found$each[[at]], found$families[[at]], matrix, options, found$basis)) {
      return(at)
    }
  }
  NA
}

# As `run_tests()`, by the test that the user asked for, and with the doubts that it raises.
test_families <- function(families, matrix, options) {
  found <- if (options$test == "auto") {
    default_tests(families, matrix, options)
  } else {
    run_tests(families, matrix, options, options$test)
  }
  if (found$test == "hybrid") {
    if (anyNA(found$global$p.value)) {
      warn_untestable(families[is.na(found$global$p.value)], nrow(found$basis))
    }
  } else if (0 %in% found$contrasts$std.error) {
    warn(
      "degenerate",
      "Some contrasts have a variance of 0 (markers that order the subjects alike, or complete
       separation), so their intervals and p-values can be misleading."
    )
  } else if (options$test == "delong") {
    fragile <- first_fragile(found, matrix, options)
    if (!is.na(fragile)) {
      warn_fragile_family(families[[fragile]])
    }
  }
  found
}
