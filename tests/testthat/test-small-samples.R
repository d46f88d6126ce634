test_that("methods that take their variance as known warn of five clusters", {
  set.seed(1)
  d <- data.frame(y = rep(0:1, 50), id = rep(1:5, each = 20))
  d$a <- d$y + rnorm(100)
  d$b <- d$y + rnorm(100)
  curve <- roc(y ~ a, d, cluster = id, quiet = TRUE)
  small <- "rustroc_small_sample"
  expect_warning(ci.coords(curve, 0.5, ret = "sensitivity", boot.n = 200), class = small)
  expect_warning(ci.se(curve, 0.5, boot.n = 200), class = small)
  expect_warning(ci.thresholds(curve, thresholds = 0.5, boot.n = 200), class = small)
  expect_warning(compare_auc(d, y ~ a + b, cluster = id, test = "delong"), class = small)
  expect_no_warning(compare_auc(d, y ~ a + b, cluster = id))
})

test_that("a planned study too small for the formula is warned of", {
  expect_warning(power.roc.test(auc = 0.9, power = 0.8), class = "rustroc_small_sample")
  expect_no_warning(power.roc.test(auc = 0.7, power = 0.8))
})
