# Every cell of the table of features gives the right value, or is refused by name.

expect_refused <- function(case, used) {
  error <- expect_error(run_case(case), class = "rustroc_unsupported")
  is_named <- function(feature) grepl(tolower(feature$label), tolower(error$message), fixed = TRUE)
  # A measure that is not computed in a database says so in those words.
  named <- sum(vapply(features[used], is_named, NA)) + grepl("in a database", error$message)
  expect_gte(named, 2)
}

expect_supported <- function(case) {
  result <- run_case(case)
  expect_close(result$estimate, expected_value(case), case$tolerance)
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
    if (features[[name]]$kind == "design" && !name %in% with_needs(rest)) {
      without <- run_case(support_case(rest))
      expect_false(identical(result[names(result) %in% shown], without[names(without) %in% shown]))
    }
  }
}

expect_cell <- function(names) {
  used <- with_needs(names)
  case <- support_case(used)
  is_measured <- "measure" %in% vapply(features[used], `[[`, "", "kind")
  all_used <- c(used, if (!is_measured) "auc")
  if (is.null(refused_pair(all_used))) {
    result <- expect_supported(case)
    expect_honoured(result, used)
  } else {
    expect_refused(case, all_used)
  }
}

for (later in seq_along(features)) {
  for (earlier in seq_len(later)) {
    cell <- unique(names(features)[c(earlier, later)])
    used <- with_needs(cell)
    if (!any(outer(used, used, Vectorize(are_alternatives)))) {
      test_that(paste("the cell holds:", paste(cell, collapse = " with ")), expect_cell(cell))
    }
  }
}

test_that("the table names only its own features", {
  listed <- unlist(lapply(features, `[`, c("with", "needs")))
  expect_equal(setdiff(listed, names(features)), character())
})

test_that("a measure that the tables offer is in the table", {
  offered <- names(Filter(\(entry) isTRUE(entry$in_tables), measures))
  listed <- vapply(offered, \(name) measures[[name]]$feature %||% name, "")
  expect_equal(setdiff(listed, names(features)), character())
})
