y <- ten$y
a <- ten$a

# Every way into the input layer.
expect_area <- function(response, score, expected, ...) {
  table <- list2DF(list(y = response))
  table$x <- score
  expect_close(up(response, score, ...)$auc, expected)
  expect_close(up(y ~ x, table, ...)$auc, expected)
  expect_close(up(table, "y", "x", ...)$auc, expected)
  expect_close(auc_score(response, score, ...), expected)
  expect_close(auc_table(table, y ~ x, ...)$estimate, expected)
}

test_that("every type of score ranks as its values do", {
  day <- as.Date("2020-01-01")
  scores <- list(
    as.integer(a),
    qlogis((a - 1) / 9),
    day + a,
    as.POSIXct(day) + a,
    as.POSIXlt(day + a),
    as.difftime(a, units = "weeks"),
    ordered(a),
    I(a),
    cbind(a),
    array(a),
    scale(a),
    data.frame(a),
    stats::setNames(a, letters[1:10]),
    stats::ts(a)
  )
  for (score in scores) {
    expect_area(y, score, 0.84)
  }
  expect_area(y, a > 5, 0.8)
  expect_area(c(0, 1, 0, 1), c(0, -0, -0, 0), 0.5)
})

test_that("columns from other packages are read by value", {
  for (package in c("tibble", "bit64", "haven")) {
    skip_without(package)
  }
  expect_area(y, tibble::tibble(a), 0.84)
  expect_area(y, bit64::as.integer64(a - 5), 0.84)
  expect_area(bit64::as.integer64(y), haven::labelled(a, c(low = 1)), 0.84)
  expect_area(haven::labelled(y, c(well = 0, ill = 1)), a, 0.84)
  refused <- haven::labelled_spss(c(a, 99), c(refused = 99), na_values = 99)
  expect_area(c(y, 0), refused, 0.84)
  huge <- bit64::as.integer64(2)^62 + as.integer(a)
  expect_warning(curve <- up(y, huge), class = "rustroc_recoded")
  expect_close(curve$auc, 0.84)
  expect_close(suppressWarnings(auc_score(c(y, 1), c(-huge, NA))), 0.16)
})

test_that("an ordered score follows its levels, not their labels", {
  score <- ordered(c(3, 3, 2, 2, 1, 1), levels = 3:1)
  expect_warning(curve <- up(rep(0:1, each = 3), score), class = "rustroc_recoded")
  expect_close(curve$auc, 8.5 / 9)
})

test_that("each threshold is finite and reproduces its own row", {
  largest <- .Machine$double.xmax
  extremes <- list(
    1 + .Machine$double.eps * 0:3,
    5e-324 * -1:2,
    c(-largest, -1e308, 1.7e308, largest),
    c(-Inf, -1e300, 1e300, Inf),
    c(-Inf, Inf, -Inf, Inf),
    c(-Inf, 0, 1, Inf)
  )
  outcome <- c(0, 1, 0, 1)
  for (score in extremes) {
    for (direction in c("<", ">")) {
      curve <- roc(outcome, score, direction = direction, quiet = TRUE)
      expect_length(curve$thresholds, length(unique(score)) + 1)
      inner <- seq_along(curve$thresholds)[-c(1, length(curve$thresholds))]
      called <- outer(score, curve$thresholds[inner], if (direction == "<") `>=` else `<=`)
      expect_true(all(is.finite(curve$thresholds[inner])))
      expect_equal(colMeans(called[outcome == 1, , drop = FALSE]), curve$sensitivities[inner])
      expect_equal(colMeans(!called[outcome == 0, , drop = FALSE]), curve$specificities[inner])
      expect_equal(coords(curve, curve$thresholds), coords(curve))
    }
  }
  expect_close(up(outcome, extremes[[1]])$auc, 0.75)
})

test_that("a text score gets a value and the likely cause", {
  causes <- list(
    "\"0,5\".*decimal commas" = c("0,5", "1"),
    "\"5%\".*percent signs" = c("5%", "7%"),
    "\"n/a\".*na.strings" = c("1", "n/a"),
    "\"low\".*ordered" = c("low", "high")
  )
  for (cause in names(causes)) {
    score <- rep(causes[[cause]], 5)
    expect_error(up(y, score), cause, class = "rustroc_score")
    expect_error(auc_score(y, factor(score)), cause, class = "rustroc_score")
    expect_error(auc_table(data.frame(y, score), y ~ score), "'score'", class = "rustroc_score")
  }
  expect_error(up(y, as.list(a)), "class \"list\"")
  expect_error(up(y, cbind(a, a)), "'predictor' must have one column")
})

test_that("missing values are dropped, or make the result NA", {
  holed <- replace(a, 3, NA)
  expect_area(y, holed, count_pairs(y[-3], a[-3]))
  expect_area(replace(y, 3, NaN), a, count_pairs(y[-3], a[-3]))
  expect_identical(auc(y, holed, na.rm = FALSE, quiet = TRUE), NA)
  expect_identical(ci.auc(y ~ holed, na.rm = FALSE, quiet = TRUE), NA)
  expect_identical(roc.test(y, holed, a, na.rm = FALSE, quiet = TRUE), NA)
  expect_equal(auc_score(y, cbind(a, holed), na.rm = FALSE), c(a = 0.84, holed = NA))
  expect_error(up(y ~ holed, na.action = na.fail), "missing values")
})

test_that("every type of outcome gives the same classes", {
  words <- c("mild", "severe")[y + 1]
  for (outcome in list(y == 1, as.integer(y), factor(words, c("absent", "mild", "severe")))) {
    expect_area(outcome, a, 0.84)
  }
  expect_area(words, a, 0.84, levels = c("mild", "severe"))
  expect_area(c(words, "", " "), c(a, 1, 2), 0.84, levels = c("mild", "severe"))
  expect_area(y / 3, a, 0.84, levels = c(0, 1 / 3))
  expect_area(y == 1, a, 0.16, levels = c(1, 0))
  for (outcome in list(c(words, ""), y / 3, y + 1, as.Date("2020-01-01") + y, cbind(y))) {
    expect_close(expect_silent(up(outcome, c(a, 0)[seq_along(outcome)]))$auc, 0.84)
  }
})

test_that("a data frame may be piped into a formula", {
  study <- random_study(1)
  expect_close(up(study, y ~ a, subset = c > 2)$auc, with(study[study$c > 2, ], count_pairs(y, a)))
  expect_close(up(data = study, formula = y ~ b)$auc, count_pairs(study$y, study$b))
  expect_equal(up(study, y ~ a + b, ret = "coords"), lapply(up(y ~ a + b, study), coords))
})
