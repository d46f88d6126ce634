ignore_level_warnings()

# Sizes on both sides of those at which the core splits rows into buckets and starts threads.
sizes <- c(12, 300, 5000, 70000)

summarise_study <- function(y, a, b, direction = "<") {
  curves <- lapply(list(a, b), \(x) roc(y, x, direction = direction, quiet = TRUE))
  test <- roc.test(curves[[1]], curves[[2]])
  list(
    areas = c(test$estimate, auc_score(y, b, direction = direction)),
    z = test$statistic,
    variance = var(curves[[1]]),
    rates = coords(curves[[1]])[-1]
  )
}

test_that("areas and covariances equal pair counting", {
  for (seed in 1:20) {
    study <- random_study(seed, 16 + 7 * seed)
    curves <- up(y ~ a + c, study)
    expect_close(curves$a$auc, count_pairs(study$y, study$a))
    expect_close(
      c(var(curves$a), cov(curves$a, curves$c)),
      delong_covariance(study$y, study[c("a", "c")])[1, ]
    )
  }
})

test_that("row order, monotone transforms and class swaps act as theory says", {
  for (n in sizes) {
    with(random_study(n, n), {
      base <- summarise_study(y, a, b)
      # Pairs are too many to count here, but ranks give the same area.
      by_ranks <- \(x) (mean(rank(x)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
      expect_close(base$areas, c(by_ranks(a), by_ranks(b), by_ranks(b)))
      rows <- sample(n)
      expect_equal(summarise_study(y[rows], a[rows], b[rows]), base)
      expect_equal(summarise_study(y, exp(a), rank(b)), base)
      expect_equal(summarise_study(y, -a, -b, ">"), base)
      swapped <- summarise_study(1 - y, a, b)
      expect_equal(
        swapped[1:3],
        list(areas = 1 - base$areas, z = -base$z, variance = base$variance)
      )
    })
  }
})

test_that("no result depends on the number of threads", {
  study <- random_study(1, 150000)
  under <- function(threads) {
    withr::local_options(rustroc.threads = threads)
    withr::local_seed(1)
    curve <- up(study, y, b)
    list(
      summarise_study(study$y, study$a, study$b),
      curve$thresholds,
      curve$cases,
      as.numeric(ci.se(curve, boot.n = 6)),
      auc_table(study, y ~ a + b, weights = "w", cluster = "site"),
      runif(1)
    )
  }
  one <- under(1)
  expect_identical(under(2), one)
  withr::local_options(rustroc.threads = 0)
  expect_error(auc_score(ten$y, ten$a), "rustroc.threads")
  # CRAN allows two threads.
  skip_on_cran()
  expect_identical(under(7), one)
})

test_that("more than 2^31 pairs do not overflow", {
  y <- rep(0:1, 1e5)
  expect_close(auc_score(y, seq_along(y)), (1e5 + 1) / 2e5)
  expect_close(up(y, seq_along(y))$auc, (1e5 + 1) / 2e5)
})
