ignore_level_warnings()

# Every row is accounted for, and every function says which class is the case.
y <- ten$y
a <- ten$a
b <- ten$b
d <- data.frame(ten)

counts_of <- function(x, row = 1) unlist(row_counts(x)[row, names(row_counts(x)) != "marker"])
counted <- function(given, ...) {
  lost <- c(missing.outcome = 0, other.class = 0, no.weight = 0, missing.score = 0, no.partner = 0)
  lost[...names()] <- c(...)
  c(given = given, used = given - sum(lost), lost)
}

test_that("an outcome that differs by rounding is the same class", {
  near <- replace(y, 6, (0.1 + 0.2) / 0.3)
  expect_false(near[6] == 1)
  for (levels in list(NULL, 0:1)) {
    expect_close(up(near, a, levels = levels)$auc, 0.84)
    expect_close(auc_score(near, a, levels), 0.84)
    expect_close(auc_table(data.frame(near, a), near ~ a, levels = levels)$estimate, 0.84)
    expect_close(multiclass.roc(near, a, direction = "<")$auc, 0.84)
  }
  expect_close(auc_score(y * near[6], a), 0.84)
})

test_that("a curve counts the rows that it leaves out, by reason", {
  outcome <- c(c("Neg", "Pos")[y + 1], "Positive", "Positive", NA, "", "Neg", "Pos")
  score <- c(a, 1, NA, 3, 4, NA, 6)
  weights <- c(rep(1, 15), 0)
  curve <- up(outcome, score, levels = c("Neg", "Pos"), weights = weights)
  expected <- counted(16, missing.outcome = 2, other.class = 2, no.weight = 1, missing.score = 1)
  expect_close(curve$auc, 0.84)
  expect_equal(counts_of(curve), expected)
  expect_equal(unlist(curve$row.counts), expected)
  expect_equal(counts_of(suppressWarnings(ci.auc(curve))), expected)
  expect_output(print(curve), "Rows used: 10 of 16.*2 of another class")
  expect_output(print(curve$auc), "Rows used: 10 of 16")
  expect_length(grep("Rows used", capture.output(print(curve))), 1)
  expect_output(print(smooth(curve)), "Rows used: 10 of 16")
  expect_equal(counts_of(up(y, a)), counted(10))
  expect_no_match(capture_output(print(up(y, a))), "Rows used")
  expect_equal(counts_of(as_pROC(up(y, replace(a, 1, NA)))), counted(10, missing.score = 1))
})

test_that("tables count each marker's rows, and comparisons the complete ones", {
  d$a[1] <- NA
  d$b[c(1, 2, 7)] <- NA
  d$y[10] <- NA
  table <- auc_table(d, y ~ a + b)
  expect_equal(counts_of(table, 1), counted(10, missing.outcome = 1, missing.score = 1))
  expect_equal(counts_of(table, 2), counted(10, missing.outcome = 1, missing.score = 3))
  expect_output(print(table), "Cases: y is 1.*for a: 8 of 10.*for b: 6 of 10")
  comparison <- compare_auc(d, y ~ a + b)
  expect_equal(counts_of(comparison), counted(10, missing.outcome = 1, missing.score = 3))
  expect_output(print(comparison), "Cases: y is 1.*Rows used: 6 of 10")
  # Neither a part of a table nor a longer one is what those counts describe.
  for (other in list(table[1, ], rbind(table, table))) {
    expect_no_match(capture_output(print(other)), "Rows used")
    expect_error(row_counts(other), class = "rustroc_argument")
  }
})

test_that("paired tests count the rows that have no partner", {
  curves <- list(a = up(y, replace(a, 1, NA)), b = up(y, replace(b, 5:6, NA)))
  for (result in list(roc.test(curves$a, curves$b), compare_auc(curves))) {
    expect_equal(counts_of(result, 1), counted(10, missing.score = 1, no.partner = 2))
    expect_equal(counts_of(result, 2), counted(10, missing.score = 2, no.partner = 1))
    expect_output(print(result), "7 of 10.*2 with no partner")
  }
  whole <- roc.test(up(y, a), up(y, b))
  expect_identical(class(whole), "htest")
  expect_equal(counts_of(whole, 2), counted(10))
})

test_that("a multiclass area counts its rows", {
  flowers <- iris
  flowers$Sepal.Length[60:61] <- NA
  kept <- c("versicolor", "virginica")
  result <- multiclass.roc(Species ~ Sepal.Length, flowers, levels = kept, quiet = TRUE)
  expect_equal(counts_of(result), counted(150, other.class = 50, missing.score = 2))
  expect_output(print(result), "Rows used: 98 of 150")
})

test_that("classes given apart pair on their complete rows", {
  first <- up(controls = c(NA, a[2:5]), cases = a[6:10])
  second <- up(controls = c(b[1:4], NA), cases = b[6:10])
  complete <- d[-c(1, 5), ]
  expect_close(cov(first, second), delong_covariance(complete$y, complete[c("a", "b")])[1, 2])
})

test_that("ids pair whatever their type or spelling", {
  days <- as.Date("2020-01-01") + 1:10
  spellings <- list(
    list(days, as.character(days)),
    list(days, as.numeric(days)),
    list(1:10 * 1e5, factor(1:10 * 1e5)),
    list(1:10, sprintf("%03d", 1:10)),
    list(letters[1:10], paste0(LETTERS[1:10], " ")),
    list(letters[1:10], c("A", letters[2:10])),
    list(1:10 / 10, as.character(1:10 / 10))
  )
  for (ids in spellings) {
    second <- up(rev(y), rev(b), id = rev(ids[[2]]))
    test <- suppressMessages(roc.test(up(y, a, id = ids[[1]]), second))
    expect_equal(round(test$p.value, 5), 0.79285)
  }
  flipped <- up(y[-1], b[-1], levels = 1:0)
  expect_warning(roc.test(up(y[-1], a[-1]), flipped), class = "rustroc_maybe_paired")
  expect_warning(
    roc.test(up(y, a, id = 1:10), up(y, b, id = 11:20)),
    class = "rustroc_maybe_paired"
  )
})
