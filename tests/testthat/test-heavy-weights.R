# The allowance for unseen heavy weights is the same wherever the rows are, and for every outcome.

# No case has the heavy weight, which 20 of the 50 controls have.
verified <- data.frame(y = rep(0:1, c(50, 30)), a = c(1:50, 45:74), w = rep(c(10, 1), c(20, 60)))

# Wilson's lower limit, if the dispersion is half the share of one more heavy row in `mass`.
# The controls set the degrees of freedom: Kish's number of them, plus 1.5.
expect_allowance <- function(found, mass, rows = verified, df = 230^2 / 2030 + 1.5) {
  heavy <- sum(rows$w^2) / sum(rows$w)
  gap <- function(a) {
    found$estimate - a - qt(0.975, df) * sqrt(a * (1 - a) * heavy / (mass + heavy) / 2)
  }
  limit <- uniroot(gap, c(0.1, found$estimate), tol = 1e-10)$root
  testthat::expect_equal(found$conf.low, limit, tolerance = 1e-6)
}

test_plans("a table that is not collected allows for unseen heavy weights", {
  rows <- rbind(transform(verified, g = "few"), transform(verified, g = "many", w = rev(w)))
  found <- auc_table(upload(connection, rows), y ~ a, by = g, weights = w)
  expect_allowance(found[1, ], 30)
  expect_equal(found$conf.low, auc_table(rows, y ~ a, by = g, weights = w)$conf.low)
  curve <- roc(y ~ a, upload(connection, verified), weights = w, thin = 10, quiet = TRUE)
  expect_equal(ci.auc(curve, method = "hybrid")[1], found$conf.low[1])
})

test_that("each horizon allows for the heavy weights that its cases lack", {
  skip_if_not_installed("survival")
  rows <- transform(verified, time = ifelse(y == 1, 1, ifelse(a <= 10, 2, 4)), event = 1)
  found <- auc_table(rows, survival::Surv(time, event) ~ a, weights = w, times = c(1.5, 3))
  expect_allowance(found[1, ], 30, df = 230^2 / 2030 * 49 / 50 + 1.5)
  later <- auc_table(rows, I(time < 3) ~ a, weights = w)
  expect_equal(found$conf.low[2], later$conf.low, tolerance = 0.05)
})

# Without the allowance, these err in 26% and 13% of the samples.
test_that("many classes and censoring keep their level under partial verification", {
  skip_unless_slow()
  skip_if_not_installed("survival")
  set.seed(1)
  rows <- expand.grid(y = rep(LETTERS[1:3], c(400, 60, 60)), run = 1:200)
  z <- 1.5 * (rows$y != "A") + rnorm(nrow(rows))
  rows <- transform(rows, A = -z, B = z, C = z, w = ifelse(z > 0.5, 1, 20))
  rows <- rows[runif(nrow(rows)) < 1 / rows$w, ]
  errs <- function(found, truth) mean(found$conf.low > truth | found$conf.high < truth)
  area <- pnorm(1.5 / sqrt(2))
  macro <- auc_table(rows, y ~ cbind(A, B, C), by = run, weights = w, average = "macro")
  expect_lte(errs(macro, (area + 2 * (400 * area + 60 / 2) / 460) / 3), 0.07)

  event <- ifelse(rows$y == "A", 2, runif(nrow(rows)))
  rows$time <- pmin(event, runif(nrow(rows), 0, 4))
  rows$status <- rows$time == event
  formula <- survival::Surv(time, status) ~ B
  censored <- suppressWarnings(auc_table(rows, formula, by = run, weights = w, times = 1))
  expect_lte(errs(censored, area), 0.07)
})

test_that("repeats of folds do not show more heavy subjects than there are", {
  rows <- transform(verified, id = 1:80, fold = 1:2, w = replace(w, 78:80, 10))
  share <- function(rows, ...) {
    seen <- NULL
    real <- with_heavy_weights
    local_mocked_bindings(with_heavy_weights = \(...) seen <<- real(...))
    auc_table(rows, y ~ a, weights = w, ...)
    seen$heaviest[2]
  }
  twice <- rbind(rows, transform(rows, fold = rep(c(3, 3, 4, 4), 20)))
  heavy <- sum(rows$w^2) / sum(rows$w)
  expect_equal(share(twice, folds = fold, id = id), heavy / (57 + heavy))
})
