# The core reads rows in batches of 1,024, and pads a class's rows to whole vectors. A compiler can
# get the short ones wrong, so tools/test-arm also runs this file on Arm.

# DeLong's covariance matrix of the areas of `a` and `b`, from every pair.
covariance_by_pairs <- function(data) {
  wins <- lapply(data[c("a", "b")], function(x) outer(x[data$y == 1], x[data$y == 0], ">"))
  part <- function(means) {
    placements <- sapply(wins, means)
    stats::cov(placements) / nrow(placements)
  }
  part(rowMeans) + part(colMeans)
}

expect_delong <- function(y) {
  data <- data.frame(y, a = stats::rnorm(length(y)), b = stats::rnorm(length(y)))
  expected <- covariance_by_pairs(data)
  a <- roc(data$y, data$a, direction = "<", quiet = TRUE)
  b <- roc(data$y, data$b, direction = "<", quiet = TRUE)
  expect_equal(c(var(a), cov(a, b), var(b)), expected[c(1, 2, 4)])
}

test_that("an interval is right when the last batch holds one row of each class", {
  withr::local_seed(1)
  y <- rep(0:1, 513)
  data <- data.frame(y, a = stats::rnorm(1026) + y, b = 0)
  area <- mean(outer(data$a[y == 1], data$a[y == 0], ">"))
  expected <- area + stats::qnorm(c(0.025, 0.5, 0.975)) * sqrt(covariance_by_pairs(data)[1])
  expect_equal(as.numeric(ci.auc(roc(y, data$a, quiet = TRUE))), expected)
})

test_that("a batch may hold 0 to 9 rows of a class", {
  withr::local_seed(2)
  for (rows in 0:9) {
    expect_delong(c(rep(0:1, 512), rep(0:1, c(rows, 9 - rows))))
    expect_delong(c(rep(1:0, c(rows, 1024 - rows)), rep(0:1, 20)))
  }
})

test_that("a class may have 2 to 9 rows in all", {
  withr::local_seed(3)
  for (rows in 2:9) {
    expect_delong(rep(0:1, c(rows, 11 - rows)))
  }
})
