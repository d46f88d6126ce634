ignore_level_warnings()

y <- ten$y
a <- ten$a
b <- ten$b

test_that("opposite directions are compared by DeLong's test", {
  test <- expect_silent(roc.test(up(y, a), roc(y, -b, direction = ">", quiet = TRUE)))
  expect_match(test$method, "DeLong")
  expect_equal(round(test$p.value, 5), 0.79285)
})

test_that("an interval has the curves' unit and the alternative's side", {
  interval <- function(...) as.vector(roc.test(y, a, b, quiet = TRUE, ...)$conf.int)
  expect_equal(round(interval(percent = TRUE), 3), c(-25.853, 33.853))
  expect_equal(round(interval(alternative = "greater"), 5), c(-0.21054, Inf))
  expect_equal(round(interval(alternative = "less"), 5), c(-Inf, 0.29054))
})

test_that("an interval's limit is the margin at which the test turns", {
  study <- random_study(1)
  first <- up(study, y, a)
  for (second in list(up(study, y, b), up(random_study(2, 45), y, b))) {
    low <- roc.test(first, second, alternative = "greater")$conf.int[1]
    high <- roc.test(first, second, alternative = "less")$conf.int[2]
    expect_close(roc.test(first, second, alternative = "greater", margin = -low)$p.value, 0.05)
    expect_close(roc.test(first, second, alternative = "less", margin = high)$p.value, 0.05)
  }
  expect_error(roc.test(first, second, margin = 0.1), "one-sided")
})

test_that("one curve is tested against chance or a stated area", {
  error <- sqrt(delong_covariance(y, list(a)))
  expect_close(roc.test(up(y, a))$p.value, hybrid_p(y, a, 0.5))
  expect_close(roc.test(up(y, a, percent = TRUE), null.auc = 70)$p.value, hybrid_p(y, a, 0.7))
  expect_close(roc.test(up(y, a), method = "delong")$statistic, 0.34 / error)
  known <- expect_silent(roc.test(up(y, a), alternative = "greater"))
  expect_close(known$p.value, hybrid_p(y, a, 0.5) / 2)
  expect_warning(
    guessed <- roc.test(roc(y, -a, quiet = TRUE), alternative = "greater"),
    class = "rustroc_guessed_direction"
  )
  expect_close(guessed$p.value, 2 * known$p.value)
  expect_close(roc.test(up(y, a, partial.auc = c(1, 0.8)), boot.n = 50)$null.value, 0.02)
  expect_error(roc.test(up(y, a), up(y, b), null.auc = 0.6), "one curve")
})

test_that("degenerate samples give a defined value or NA, with a warning", {
  degenerate <- function(code, pattern = NULL) {
    expect_warning(value <- code, pattern, class = "rustroc_degenerate")
    value
  }
  expect_close(degenerate(ci.auc(up(y, 10:1)), "method = \"hybrid\""), c(0, 0, 0))
  expect_close(degenerate(ci.auc(up(y, rep(1, 10)))), rep(0.5, 3))
  lone <- up(controls = 1:20, cases = 18.5)
  expect_close(degenerate(ci.auc(lone)), c(NA, 0.9, NA))
  limits <- withr::with_seed(1, degenerate(ci.auc(lone, method = "bootstrap")))
  expect_true(limits[1] < 0.9 && limits[3] > 0.9)
  expect_identical(degenerate(var(lone)), NA_real_)
  expect_equal(degenerate(roc.test(up(y, a), up(y, exp(a))))$p.value, 1)
  expect_identical(degenerate(roc.test(up(y, 1:10), up(y, 10:1)))$p.value, NA_real_)
  expect_identical(degenerate(roc.test(up(y, 1:10), method = "delong"))$p.value, NA_real_)
})

test_that("markers that differ in one pair keep their digits", {
  n <- 2e5
  outcome <- rep(0:1, n / 2)
  swapped <- replace(1:n, 1:2, 2:1)
  # One case and one control each move by one place, which makes the statistic 1 / sqrt(2).
  expect_close(roc.test(up(outcome, 1:n), up(outcome, swapped))$statistic, sqrt(0.5), 1e-5)
})

test_that("Venkatraman's test ignores the order of tied rows and never gives 0", {
  study <- random_study(1, 200)
  study <- study[order(study$y), ]
  test <- function(rows, ...) {
    withr::with_seed(
      1,
      roc.test(up(rows, y, c), up(rows, y, round(b)), method = "venkatraman", ...)
    )
  }
  expect_equal(test(study)$statistic, test(study[200:1, ])$statistic)
  expect_lt(abs(test(study)$p.value - test(study[200:1, ])$p.value), 0.06)
  extreme <- roc.test(up(study, y, b + 9 * y), up(study, y, w), method = "venkatraman", boot.n = 99)
  expect_equal(extreme$p.value, 0.01)
})

test_that("Venkatraman's unpaired statistic does not depend on which curve is first", {
  curves <- list(up(random_study(1, 40), y, b), up(random_study(2, 90), y, b))
  statistic <- function(p, q) roc.test(p, q, method = "venkatraman", boot.n = 1)$statistic
  expect_equal(statistic(curves[[1]], curves[[2]]), statistic(curves[[2]], curves[[1]]))
})
