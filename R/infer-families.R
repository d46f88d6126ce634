# The contrasts and the global test of each family, with the doubts that they raise.

# The `contrasts` and the `global` test of each family, with one warning of each kind for them all.
test_families <- function(families, matrix, options, test) {
  basis <- independent_rows(matrix)
  has_clusters <- !all(is.na(unlist(lapply(families, function(family) family$estimates$clusters))))
  tests <- lapply(families, function(family) {
    each <- test_contrasts(family, matrix, options, test)
    adjusted <- list(p.adjusted = stats::p.adjust(each$p.value, options$p.adjust.method))
    each <- append(each, adjusted, after = match("p.value", names(each)))
    found <- list(
      contrasts = c(list(contrast = rownames(matrix)), each),
      global = test_jointly(family, basis, test)
    )
    if (has_clusters) {
      found$contrasts$n.clusters <- count_clusters(family, matrix)
      found$global$n.clusters <- count_clusters(family, t(colSums(abs(matrix))))
    }
    found
  })
  if (any(vapply(tests, function(found) 0 %in% found$contrasts$std.error, NA))) {
    warn(
      "degenerate",
      "Some contrasts have a variance of 0 (markers that order the subjects alike, or complete
       separation), so their intervals and p-values can be misleading."
    )
  } else if (test == "delong" && is.null(families[[1L]][["df"]])) {
    warn_fragile_families(families, tests, matrix, options, basis)
  }
  if (test == "delong" && !is.null(families[[1L]][["df"]])) {
    warn_overstated_readings(tests, families, matrix, options)
  }
  if (test == "hybrid") {
    warn_untestable(families, tests, nrow(basis))
  }
  tests
}

# Warn where the published test finds more than the hybrid test can bear out.
warn_overstated_readings <- function(tests, families, matrix, options) {
  parts <- families[[1L]]$estimates$shared$readers
  if (has_enough_readings(parts)) {
    return()
  }
  basis <- independent_rows(matrix)
  is_doubtful <- function(found, family) {
    family <- new_family(family$estimates, "hybrid")
    doubts <- c(
      is_overstated(
        found$contrasts$p.value,
        test_contrasts(family, matrix, options, "hybrid")$p.value
      ),
      is_overstated(found$global$p.value, test_jointly(family, basis, "hybrid")$p.value)
    )
    any(doubts, na.rm = TRUE)
  }
  if (any(mapply(is_doubtful, tests, families))) {
    warn(
      "small_sample",
      "With {parts$count} random readers, Hillis's degrees of freedom can give p-values that are too
       small, and the hybrid test does not bear out a finding here.",
      "Set test = \"hybrid\", which keeps its level."
    )
  }
}
