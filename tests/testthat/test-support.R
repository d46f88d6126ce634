# Every cell of the table of features gives the right value, or is refused by name.

# Written by hand, to pin what the package derives. A pair is listed on one side only.
of_classes <- c("accuracy", "ks", "brier", "average.precision", "partial.auc", "integrated.auc")
other_measures <- c(of_classes, "harrell", "uno")
refused_with <- list(
  lazy = c(
    "harrell",
    "uno",
    "censored",
    "competing",
    "classes",
    "strata",
    "adjust",
    "reader",
    "folds"
  ),
  sparse = c("strata", "adjust", "reader", "folds"),
  survey = c("counts", "weights", "cluster", "strata", "reader", "folds"),
  strata = c("reader", "folds"),
  adjust = c(other_measures, "censored", "competing", "classes"),
  reader = c("folds", "imputed", "model"),
  model = c("competing", "folds"),
  within = c("lazy", "sparse", "survey", "strata", "reader"),
  censoring = c("harrell", "uno", "entry", "pair_strata"),
  pair_strata = c("auc", of_classes),
  entry = c("uno", "brier")
)

# What a refusal calls each feature, if not by its name.
refusal_words <- c(
  ks = "Kolmogorov",
  average.precision = "average precision",
  partial.auc = "partial area",
  integrated.auc = "integrated area",
  pair_strata = "strata\\(\\)",
  auc = "the area",
  lazy = "lazy table",
  model = "fitted model"
)

expect_refused <- function(case, pairs) {
  error <- expect_error(run_case(case), class = "rustroc_unsupported")
  is_named <- function(name) {
    word <- if (name %in% names(refusal_words)) refusal_words[[name]] else name
    grepl(word, error$message, ignore.case = TRUE)
  }
  expect_true(any(vapply(pairs, \(pair) all(vapply(pair, is_named, NA)), NA)))
}

expect_supported <- function(case) {
  result <- run_case(case)
  expected <- expected_value(case)
  # The Brier score of all classes follows those of each.
  of_all <- if (all(c("brier", "classes") %in% case$features)) sum(expected) / 2
  expect_close(result$estimate, c(expected, of_all), case$tolerance)
  expect_true(all(result$conf.low < result$estimate & result$estimate < result$conf.high))
  if (!"accuracy" %in% case$features) {
    compared <- run_case(case, case$compare, case$markers)
    first <- compared$estimates[compared$estimates$marker == case$markers[1], ]
    expect_close(first$estimate, result$estimate, case$tolerance)
    expect_close(first$std.error, result$std.error, 1e-6)
    expect_false(anyNA(c(compared$contrasts$p.value, compared$global$p.value)))
  }
  result
}

# A design that changes only the error has no value to check, but it must change something.
expect_honoured <- function(result, used) {
  shown <- c("estimate", "std.error", "conf.low", "conf.high")
  for (name in used) {
    rest <- setdiff(used, name)
    if (feature_kinds[[name]] == "design" && !name %in% with_needed(rest)) {
      without <- run_case(support_case(rest))
      expect_false(identical(result[names(result) %in% shown], without[names(without) %in% shown]))
    }
  }
}

expect_cell <- function(names) {
  used <- with_needed(names)
  pairs <- lapply(intersect(names(refused_with), used), function(name) {
    lapply(intersect(refused_with[[name]], used), c, name)
  })
  pairs <- do.call(c, pairs)
  if (length(pairs) == 0L) {
    result <- expect_supported(support_case(used))
    expect_honoured(result, used)
  } else {
    expect_refused(support_case(used), pairs)
  }
}

cells <- c(feature_sets(1), feature_sets(2))
# calibration_table() and accuracy_table() have no such argument.
cells[c("brier with average", "accuracy with average")] <- NULL
for (name in names(cells)) {
  test_that(paste("the cell holds:", name), {
    expect_cell(cells[[name]])
  })
}

test_that("the cells hold every feature that a study can have", {
  expect_in(names(features), names(feature_kinds))
})

test_that("a layer that nothing pools is an error, and no wrong number", {
  spec <- list(direction = "<", adjust = ~b)
  study <- as_study(support_rows(), y ~ a, spec)
  expect_error(estimate_study(study), class = "rustroc_internal")
  expect_error(
    estimate_layers(study, new_measure("ks"), new_scope()),
    class = "rustroc_unsupported"
  )
})
