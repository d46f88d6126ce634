# The contrasts and the global test of each family, with the doubts that they raise.

# The columns of the `contrasts` and of the `global` tests, for one family after another. The
# `test`, the `families`, the global test's `rank` and each family's `doubts` go with them.
run_tests <- function(families, matrix, options, test) {
  basis <- if (nrow(matrix) == 1L) matrix else independent_rows(matrix)
  has_clusters <- !all(is.na(unlist(lapply(families, function(family) family$estimates$clusters))))
  # The two-sided test that one contrast is 0 is the global test too.
  is_global <- nrow(matrix) == 1L && options$null == 0 && options$alternative == "two.sided"
  # The published tests never evaluate `moderated`.
  tests <- lapply(families, function(family, moderated = moderate_for(family, test)) {
    each <- test_contrasts(family, matrix, options, test, moderated)
    global <- if (is_global && isTRUE(each$std.error > 0)) {
      list(statistic = each$statistic^2, df = 1, p.value = each$p.value, df.residual = each$df)
    } else {
      test_jointly(family, basis, test, moderated)
    }
    p <- each$p.value
    adjusted <- if (is_global) p else stats::p.adjust(p, options$p.adjust.method)
    each <- append(each, list(p.adjusted = adjusted), after = match("p.value", names(each)))
    found <- list(contrasts = c(list(contrast = rownames(matrix)), each), global = global)
    if (has_clusters) {
      found$contrasts$n.clusters <- count_clusters(family, matrix)
      found$global$n.clusters <- count_clusters(family, t(colSums(abs(matrix))))
    }
    found
  })
  found <- if (length(tests) == 1L) tests[[1L]] else join_fields(tests, \(...) Map(c, ...))
  doubt <- function(tests, family) doubt_of_tests(tests, family, matrix, options, basis)
  doubts <- if (test == "delong") Map(doubt, tests, families)
  c(found, list(test = test, families = families, rank = nrow(basis), doubts = doubts))
}

# As `run_tests()`, by the published tests where they hold in every family, and else by the hybrid.
# The `doubt` says why, unless the design has no published test that holds.
default_tests <- function(families, matrix, options) {
  readers <- families[[1L]]$estimates$shared$readers
  published <- if (!is.null(readers)) {
    if (has_enough_readings(readers)) lapply(families, \(one) new_family(one$estimates, "delong"))
  } else if (!any(vapply(families, function(one) has_design(one$estimates), NA))) {
    families
  }
  found <- if (!is.null(published)) run_tests(published, matrix, options, "delong")
  is_extreme <- function(family) has_extreme_contrast(family$estimates, matrix)
  doubt <- c(
    if (is.null(found) && !is.null(readers)) "readings",
    if (0 %in% found$contrasts$std.error) "constant",
    unlist(found$doubts),
    if (is.null(readers) && any(vapply(published, is_extreme, NA))) "extreme"
  )
  if (!is.null(found) && is.null(doubt)) {
    return(found)
  }
  c(run_tests(families, matrix, options, "hybrid"), doubt = doubt[1L])
}

# As `run_tests()`, by the test that the user asked for, and with the doubts that it raises.
test_families <- function(families, matrix, options) {
  found <- if (options$test == "auto") {
    default_tests(families, matrix, options)
  } else {
    run_tests(families, matrix, options, options$test)
  }
  if (found$test == "delong" && 0 %in% found$contrasts$std.error) {
    warn(
      "degenerate",
      "Some contrasts have a variance of 0 (markers that order the subjects alike, or complete
       separation), so their intervals and p-values can be misleading."
    )
  } else if (found$test == "t" && 0 %in% found$contrasts$std.error) {
    warn("degenerate", "Some contrasts are the same in every sample, so they have no test.")
  } else if (any(lengths(found$doubts) > 0L)) {
    warn_fragile_family(families[[which.max(lengths(found$doubts))]])
  }
  found
}
