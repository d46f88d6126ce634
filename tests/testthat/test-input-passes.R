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

test_that("a bare outcome of 0 and 1 is read like any other", {
  for (response in list(c(1, 0, NA), c(0L, 1L), c(TRUE, FALSE))) {
    for (choice in c("first", "strict", "all")) {
      named <- read_outcome(stats::setNames(response, seq_along(response)), list(choice = choice))
      expect_identical(read_outcome(response, list(choice = choice)), lapply(named, unname))
    }
  }
})
