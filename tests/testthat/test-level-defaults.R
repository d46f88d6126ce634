# Both sides of the bar for the hybrid method's own rules, in small seeded versions of the grid.

# Stacked binormal samples. The cases have the standard deviation `spread`.
binormal_runs <- function(runs, cases, controls, area, spread = 1, markers = "a") {
  y <- rep(1:0, c(cases, controls))
  data <- data.frame(run = rep(seq_len(runs), each = length(y)), y = y)
  for (marker in markers) {
    data[[marker]] <- rnorm(nrow(data)) * spread^data$y + data$y * qnorm(area) * sqrt(1 + spread^2)
  }
  data
}

excludes <- function(table, value) mean(value < table$conf.low | table$conf.high < value)

# The value that an interval from the true spread of the logits excludes four times in five.
false_value <- function(table, truth) plogis(qlogis(truth) - 2.8 * sd(qlogis(table$estimate)))

partial_truth <- function(area, from) {
  sensitivity <- \(specificity) pnorm(qnorm(area) * sqrt(2) - qnorm(specificity))
  integrate(sensitivity, from, 1)$value
}

test_that("a high area keeps its level and its power", {
  set.seed(1)
  large <- auc_table(binormal_runs(600, 100, 500, 0.97), y ~ a, by = run)
  expect_lte(excludes(large, 0.97), 0.07)
  expect_gte(excludes(large, false_value(large, 0.97)), 0.68)
  expect_lte(mean(large$conf.high - large$conf.low) / (3.92 * sd(large$estimate)), 1.3)
  narrow <- auc_table(binormal_runs(1000, 30, 300, 0.9, 0.5), y ~ a, by = run)
  expect_lte(excludes(narrow, 0.9), 0.07)
  expect_gte(excludes(narrow, false_value(narrow, 0.9)), 0.55)
})

test_that("a sample that lacks its few poor cases does not narrow its interval", {
  set.seed(1)
  table <- auc_table(binormal_runs(3000, 15, 300, 0.9, 3), y ~ a, by = run)
  expect_lte(excludes(table, 0.9), 0.07)
})

test_that("a partial area keeps its level and its power, down to a range of one subject", {
  set.seed(1)
  data <- binormal_runs(1000, 100, 100, 0.8)
  table <- auc_table(data, y ~ a, by = run, partial.auc = c(1, 0.8))
  truth <- partial_truth(0.8, 0.8)
  shares <- list(estimate = table$estimate / 0.2)
  expect_lte(excludes(table, truth), 0.07)
  expect_gte(excludes(table, 0.2 * false_value(shares, truth / 0.2)), 0.65)
  perfect <- data.frame(y = rep(0:1, each = 20), a = 1:40)
  expect_equal(auc_table(perfect, y ~ a, partial.auc = c(1, 0.9))$conf.high, 0.1)
  narrow <- auc_table(binormal_runs(2000, 100, 50, 0.8), y ~ a, by = run, partial.auc = c(1, 0.99))
  expect_lte(excludes(narrow, partial_truth(0.8, 0.99)), 0.07)
})

test_that("the interval of a distance allows for its bias", {
  set.seed(1)
  distances <- \(area) auc_table(binormal_runs(1000, 50, 50, area), y ~ a, by = run, measure = "ks")
  expect_lte(excludes(distances(0.5), 0), 0.07)
  apart <- distances(0.75)
  expect_lte(excludes(apart, 2 * pnorm(qnorm(0.75) / sqrt(2)) - 1), 0.07)
  expect_gte(excludes(apart, 0), 0.8)

  # If only some cases stand out, the gap has a sharp peak and little bias.
  peaked <- binormal_runs(3000, 20, 20, 0.5)
  peaked$a <- pnorm(peaked$a) / 0.06^peaked$y
  expect_lte(excludes(auc_table(peaked, y ~ a, by = run, measure = "ks"), 0.94), 0.07)
})

test_that("a class that hardly shows its heavy weights gets the wider interval", {
  set.seed(1)
  data <- binormal_runs(1000, 30, 600, 0.9)
  data$w <- ifelse(data$a > 0.8, 1, 10)
  verified <- data[runif(nrow(data)) < 1 / data$w, ]
  expect_lte(excludes(auc_table(verified, y ~ a, by = run, weights = w), 0.9), 0.07)

  # Controls that were sampled at a rate of their own hide nothing.
  data$w <- ifelse(data$y == 1, 1, 10)
  limits <- \(...) auc_table(data[data$run == 1, ], y ~ a, ...)[c("conf.low", "conf.high")]
  expect_equal(limits(weights = w), limits(), ignore_attr = TRUE)
})

test_that("compare_auc() takes DeLong's test where it holds, and else the hybrid one", {
  same_test <- function(data, formula, test) {
    default <- expect_silent(compare_auc(data, formula))
    expect_equal(default$contrasts, compare_auc(data, formula, test = test)$contrasts)
    expect_output(print(default), test, ignore.case = TRUE)
  }
  same_test(titanic_scores, survived ~ logistic + neural_net, "delong")
  same_test(data.frame(ten), y ~ a + b, "hybrid")
})

test_that("the choice of the test and the test keep their level together", {
  set.seed(1)
  rejects <- function(data, ...) {
    tests <- lapply(split(data, data$run), \(one) compare_auc(one, y ~ a + b + c + d, ...)$global)
    mean(sapply(tests, `[[`, "p.value") < 0.05, na.rm = TRUE)
  }
  few <- binormal_runs(300, 6, 60, 0.7, markers = letters[1:4])
  expect_lte(rejects(few), 0.07)
  expect_gt(suppressWarnings(rejects(few, test = "delong")), 0.12)
  enough <- binormal_runs(100, 60, 60, 0.7, markers = letters[1:4])
  expect_gte(rejects(transform(enough, d = d + y)), 0.8)
})
