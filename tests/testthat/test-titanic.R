# The expected figures are those printed in "Curva ROC e AUC em Machine Learning", except the paired
# test's, which are pROC 1.19.1's.

sorted_curve <- function(model, ...) {
  sorted <- titanic_scores[order(titanic_scores[[model]], decreasing = TRUE), ]
  roc(sorted$survived, sorted[[model]], percent = TRUE, quiet = TRUE, ...)
}

test_that("refitting the models gives the shipped scores and keeps the sampler", {
  skip_on_cran()
  skip_without("neuralnet")
  skip_without("titanic")
  withr::local_seed(1)
  kind <- RNGkind()

  recipe <- new.env()
  sys.source(system.file("titanic", "fit-models.R", package = "rustroc"), recipe)

  expect_identical(RNGkind(), kind)
  expect_identical(c(nrow(recipe$passengers), nrow(recipe$training)), c(1045L, 732L))
  expect_equal(recipe$scores, titanic_scores, tolerance = 1e-6)
})

test_that("the shipped passengers are the article's test set", {
  expect_identical(nrow(titanic_scores), 313L)
  expect_identical(sum(titanic_scores$survived), 117L)
  expect_identical(sum(!titanic_scores$observed), 91L)
})

test_that("sorted tables give the article's unpaired test, with a warning", {
  logistic <- sorted_curve("logistic")
  net <- sorted_curve("neural_net")
  expect_warning(test <- roc.test(logistic, net, method = "delong"), "paired = FALSE")

  expect_identical(test$method, "DeLong's test for two ROC curves")
  expect_equal(round(as.numeric(test$estimate), 5), c(89.10692, 83.63422))
  expect_equal(round(test$statistic, 4), c(D = 1.5811))
  expect_equal(round(test$parameter, 1), c(df = 591.7))
  expect_equal(round(test$p.value, 4), 0.1144)
})

test_that("row order or ids give the paired test", {
  in_order <- function(model) roc(titanic_scores$survived, titanic_scores[[model]], quiet = TRUE)
  by_id <- function(model) {
    sorted_curve(model, id = titanic_scores$passenger[order(-titanic_scores[[model]])])
  }
  for (curve in list(in_order, by_id)) {
    test <- roc.test(curve("logistic"), curve("neural_net"))
    expect_identical(test$method, "DeLong's test for two correlated ROC curves")
    expect_equal(round(test$statistic, 4), c(Z = 2.3019))
    expect_equal(round(test$p.value, 5), 0.02134)
  }
})
