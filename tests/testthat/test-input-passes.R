# The core's passes over a column, against the base R that they stand in for.

test_that("text is matched as match() does, with few labels or many", {
  withr::local_seed(1)
  accented <- c("\u00e9t\u00e9", iconv("\u00e9t\u00e9", "UTF-8", "latin1"))
  for (count in c(1, 12, 13, 14, 26)) {
    # The core reads 65,536 rows at a time, so one label appears only after those.
    text <- c(sample(c(letters[seq_len(count)], accented, NA), 7e4, TRUE), "late")
    table <- c("late", "a", accented[1L])
    expect_identical(match_text(text, table), match(text, table))
    expect_setequal(outcome_values(text), unique(text[!is.na(text)]))
  }
})

test_that("rows are left out as negative subscripts do", {
  columns <- list(1:6, 6:1 / 2, letters[1:6], 1:6 > 3, factor(letters[1:6]), c(a = 1, b = 2, 3:6))
  for (column in columns) {
    for (rows in list(1L, 6L, 2:3, c(1L, 4L, 6L), 1:6)) {
      expect_identical(without_rows(column, rows), column[-rows])
    }
    expect_identical(without_rows(column, integer()), column)
  }
})

test_that("a bare outcome gives the classes that any other would", {
  for (response in list(c(1, 0, NA), c(0L, 1L, 1L), c(TRUE, FALSE, FALSE))) {
    for (choice in c("first", "strict", "all")) {
      bare <- read_outcome(response, list(choice = choice))
      named <- read_outcome(stats::setNames(response, 1:3), list(choice = choice))
      expect_identical(bare[c("levels", "codes")], named[c("levels", "codes")])
    }
  }
})

test_that("a sparse matrix gives the areas of the dense one, and is never made dense", {
  skip_without("Matrix")
  withr::local_seed(1)
  y <- c(NA, rep(0:1, 20))
  dense <- cbind(
    matrix(sample(c(0, 0, 0, -1, 2, 3), 41 * 3, TRUE), 41),
    0,
    rnorm(41),
    c(1, NA, NA, 5, rep(0, 37))
  )
  colnames(dense) <- letters[1:6]
  sparse <- Matrix::Matrix(dense, sparse = TRUE)
  direction <- rep(c("<", ">"), 3)
  # The heavy rows of the last lack a score, so subtracting them would lose the zeros.
  for (weights in list(NULL, runif(41), c(1, 1e30, 1e30, runif(38)))) {
    expected <- auc_score(y, dense, direction = direction, weights = weights)
    expect_equal(auc_score(y, sparse, direction = direction, weights = weights), expected)
  }
  expect_identical(
    auc_score(y[-1L], sparse[-1L, ], na.rm = FALSE),
    auc_score(y[-1L], dense[-1L, ], na.rm = FALSE)
  )
  expect_identical(auc_score(y, methods::as(sparse, "TsparseMatrix")), auc_score(y, dense))
  expect_identical(auc_score(y, sparse > 0), auc_score(y, dense > 0))
  expect_error(auc_score(y[-1L], sparse), class = "rustroc_length")
  # This would take 80 GB.
  huge <- Matrix::sparseMatrix(i = 2, j = 1, x = 1, dims = c(1e5, 1e5))
  expect_equal(auc_score(rep(0:1, 5e4), huge)[1:2], c(0.5 + 1e-5, 0.5))
})

test_that("many small groups get the intervals that each gets in a smaller table", {
  data <- withr::with_seed(1, data.frame(y = rbinom(9600, 1, 0.5), x = sample(5, 9600, TRUE)))
  data$g <- rep(1:1200, each = 8)
  limits <- function(rows) {
    table <- suppressWarnings(auc_table(data[rows, ], y ~ x, by = "g"))
    cbind(table$conf.low, table$conf.high)
  }
  expect_identical(limits(1:9600), rbind(limits(1:4800), limits(4801:9600)))
})

test_that("groups of many rows are numbered as sorting them would", {
  set.seed(1)
  draw <- function(values) sample(values, 2e4, replace = TRUE)
  accented <- "caf\u00e9"
  columns <- list(
    day = as.Date("2025-01-01") + draw(c(0:20, NA)),
    text = draw(c("b", "a", NA, accented, iconv(accented, "UTF-8", "latin1"))),
    number = draw(c(0, -0, NaN, NA, 1.5)),
    grade = factor(draw(c("low", "high")), c("low", "high")),
    flag = draw(c(TRUE, NA)),
    many = draw(1:6000)
  )
  for (chosen in list(1, 2, 3, 1:5, c(2, 6))) {
    table <- list2DF(columns[chosen])
    groups <- index_groups(columns[chosen])
    expect_identical(groups$index, vctrs::vec_rank(table, ties = "dense", nan_distinct = TRUE))
    expect_equal(vctrs::vec_slice(groups$keys, groups$index), table)
  }
})
