ignore_level_warnings()

study <- random_study(1)
curve <- up(study$y, study$a)

test_that("an area is tidied as itself, and not as its curve's area", {
  area_row <- function(estimate) data.frame(term = "auc", estimate = estimate)
  expect_equal(tidy(auc(curve)), area_row(count_pairs(study$y, study$a)))
  partial <- auc(curve, partial.auc = c(1, 0.5))
  expect_equal(tidy(partial), area_row(area_up_to(study$y, study$a, 0.5)))
  expect_close(withr::with_seed(1, glance(partial))$estimate, area_up_to(study$y, study$a, 0.5))
  expect_error(tidy(partial, conf.int = TRUE), class = "rustroc_error")
})

test_that("an area has a variance and an interval", {
  variance <- c(delong_covariance(study$y, study["a"]))
  expect_close(vcov(auc(curve)), variance)
  expect_close(glance(auc(curve))$std.error, sqrt(variance))
  expect_close(confint(auc(curve)), hybrid_limits(study$y, study$a))
})

test_that("a multiclass area is tidied", {
  # The pairs of classes have the areas 3/4, 1 and 1.
  classes <- multiclass.roc(rep(c("a", "b", "c"), each = 2), c(1, 3, 2, 4, 5, 6), direction = "<")
  expect_equal(tidy(classes), data.frame(term = "auc", estimate = 11 / 12))
  expect_equal(tidy(classes$auc)$estimate, 11 / 12)
  for (method in list(confint, vcov, glance)) {
    expect_error(method(classes$auc), "ci.auc", class = "rustroc_unsupported")
  }
})

test_that("a table of areas is tidied to a bare data frame", {
  tidied <- tidy(auc_table(study, y ~ a))
  expect_identical(class(tidied), "data.frame")
  expect_equal(tidied$estimate, count_pairs(study$y, study$a))
})
