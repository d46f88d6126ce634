study <- random_study(1, 200)

widest_gap <- function(y, x, w = rep(1, length(y))) {
  share <- function(class, at) sum(w[y == class & x <= at]) / sum(w[y == class])
  max(abs(vapply(x, \(at) share(0, at) - share(1, at), 0)))
}

test_that("the distance is that of ks.test(), in either direction and with ties", {
  table <- auc_table(study, y ~ a + b + I(-c), measure = "ks")
  expected <- vapply(
    study[c("a", "b", "c")],
    \(x) suppressWarnings(ks.test(x[study$y == 0], x[study$y == 1]))$statistic,
    0
  )
  expect_close(table$estimate, expected)
  expect_equal(table$measure, rep("ks", 3))
  expect_false("measure" %in% names(auc_table(study, y ~ a)))
})

test_that("it works by group, and with weights and counts", {
  study$half <- rep(1:2, 100)
  table <- auc_table(study, y ~ a, by = half, weights = w, counts = k, measure = "ks")
  expect_close(
    table$estimate,
    vapply(split(study, study$half), \(g) widest_gap(g$y, g$a, g$w * g$k), 0)
  )
})

test_that("its standard error is that of two proportions at the widest gap", {
  # Up to the score 5 lie 4 of 5 controls and 0 of 4 cases.
  y <- c(0, 0, 0, 0, 1, 1, 0, 1, 1)
  expect_close(auc_table(data.frame(y, x = 1:9), y ~ x, measure = "ks")$std.error^2, 0.8 * 0.2 / 4)
})

test_that("its interval covers, from few cases to many and from no gap to a wide one", {
  skip_unless_slow()
  set.seed(1)
  settings <- expand.grid(cases = c(6, 100), shift = c(0, 1, 3))
  for (setting in split(settings, seq_len(nrow(settings)))) {
    y <- rep(rep(1:0, c(setting$cases, 100)), 1000)
    runs <- data.frame(
      y,
      x = rnorm(length(y), y * setting$shift),
      run = rep(1:1000, each = length(y) / 1000)
    )
    table <- suppressWarnings(auc_table(runs, y ~ x, by = run, measure = "ks"))
    truth <- 2 * pnorm(setting$shift / 2) - 1
    expect_gt(mean(table$conf.low <= truth & truth <= table$conf.high), 0.93)
  }
})
