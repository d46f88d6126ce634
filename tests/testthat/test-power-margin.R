paired_sample <- function(n, lag) {
  y <- rep_len(0:1, n)
  shared <- rnorm(n, sd = sqrt(0.6))
  noise <- function() rnorm(n, sd = sqrt(0.4))
  data.frame(y, new = shared + noise() + (1.2 - lag) * y, old = shared + noise() + 1.2 * y)
}

test_that("a test of non-inferiority has the planned power", {
  skip_unless_slow()
  set.seed(2)
  pilot <- up(y ~ new + old, paired_sample(2e5, 0.05))
  plan <- power.roc.test(pilot$new, pilot$old, power = 0.8, alternative = "one", margin = 0.06)
  size <- 2 * ceiling(plan$ncases)
  p <- replicate(800, {
    curves <- up(y ~ new + old, paired_sample(size, 0.05))
    roc.test(curves$new, curves$old, alternative = "greater", margin = 0.06)$p.value
  })
  expect_lt(abs(mean(p < 0.05) - 0.8), 0.06)
  expect_identical(plan$margin, 0.06)
})

test_that("a margin has a side and a scale", {
  set.seed(3)
  rows <- paired_sample(2000, 0.3)
  power_of <- function(curves, ...) power.roc.test(curves$new, curves$old, ...)$power
  plain <- up(y ~ new + old, rows)
  expect_equal(
    power_of(up(y ~ new + old, rows, percent = TRUE), alternative = "one.sided", margin = 8),
    power_of(plain, alternative = "one.sided", margin = 0.08)
  )
  expect_error(power_of(plain, margin = 0.08), "one-sided")
  expect_error(power_of(plain, alternative = "one.sided", margin = 0.01), "more than 'margin'")
  shape <- list(A1 = 1.2, B1 = 1, A2 = 1.2, B2 = 1, rn = 0.6, ra = 0.6)
  cases <- function(delta, ...) {
    power.roc.test(c(shape, delta = delta), power = 0.8, alternative = "one.sided", ...)$ncases
  }
  expect_equal(cases(-0.01, margin = 0.06), cases(0.05))
})
