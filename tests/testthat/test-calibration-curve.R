set.seed(1)
rows <- transform(risky_rows(200, slope = 0.7), w = rexp(200), g = c("u", "v"))
at <- c(0.025, 0.2, 0.5, 0.85)
curve_about <- function(curve, name) attr(curve, "about")[[name]]

test_that("the curve is a logistic fit on a natural spline, in each group", {
  curve <- calibration_curve(rows, y ~ a, risk = at, weights = w, by = g)
  expect_named(curve, c("g", "marker", "risk", "estimate", "conf.low", "conf.high"))
  expected <- sapply(split(rows, rows$g), \(own) slow_calibration_curve(own$y, own$a, own$w, at))
  expect_close(curve$estimate, c(expected), 1e-7)
})

test_that("few distinct risks get a line", {
  rows$a <- ifelse(rows$a > 0.3, 0.5, 0.2)
  curve <- calibration_curve(rows, y ~ a, risk = c(0.2, 0.5))
  share <- as.vector(tapply(rows$y, rows$a, mean))
  expect_close(curve$estimate, share, 1e-8)
  df <- min(table(rows$y)) - 1
  variance <- 200 / 199 * (1 + 4 / df) / (tabulate(factor(rows$a)) * share * (1 - share))
  expect_close(curve$conf.low, plogis(qlogis(share) - qt(0.975, df) * sqrt(variance)), 1e-7)
})

test_that("bins and the spread of the risks count every subject", {
  curve <- calibration_curve(rows, y ~ a, bins = 4)
  quarter <- ceiling(rank(rows$a) / 50)
  expect_close(curve_about(curve, "bins")$estimate, as.vector(tapply(rows$y, quarter, mean)))
  expect_close(curve_about(curve, "bins")$risk, as.vector(tapply(rows$a, quarter, mean)))
  expect_close(unname(colSums(curve_about(curve, "spread")[c("controls", "cases")])), c(1, 1))
  rare <- calibration_curve(rows, y ~ a, bins = 1, prevalence = 0.01)
  expect_close(curve_about(rare, "bins")$estimate, 0.01)
})

test_that("a very rare outcome gets logarithmic axes, and cases in its bins", {
  set.seed(2)
  curve <- calibration_curve(risky_rows(1e5, -8.5, 2), y ~ a)
  expect_true(curve_about(curve, "is.log"))
  expect_true(all(curve_about(curve, "bins")$estimate > 0))
  expect_true(all(curve$conf.low < curve$risk & curve$risk < curve$conf.high))
})

test_that("imputations, folds, readers and surveys have the curve of their rows", {
  skip_without("survey")
  plain <- calibration_curve(rows, y ~ a, risk = at)$estimate
  same <- \(data, ...) expect_close(calibration_curve(data, y ~ a, risk = at, ...)$estimate, plain)
  same(as_imputations(list(rows, rows)))
  same(cbind(rows, fold = 1:5), folds = fold)
  same(cbind(rbind(rows, rows), id = 1:200, by = rep(1:2, each = 200)), reader = by, id = id)
  same(survey::svydesign(~1, weights = rep(2, 200), data = rows))
})

test_that("both kinds of figure draw it, also in part or bound to another", {
  skip_without("ggplot2")
  withr::local_pdf(NULL)
  curve <- calibration_curve(rows, y ~ a + I(a / 2), by = g)
  rare <- calibration_curve(rows, y ~ a, log = TRUE)
  for (one in list(curve, rare, vctrs::vec_slice(curve, curve$g == "u"), rbind(rare, rare))) {
    expect_no_warning(plot(one))
    expect_no_warning(ggplot2::ggplot_build(ggplot2::autoplot(one)))
  }
  trained <- calibration_curve(glm(y ~ a, binomial, rows))
  expect_match(ggplot2::autoplot(trained)$labels$caption, "training")
})

test_that("bad arguments are refused, and a constant risk has no curve", {
  expect_error(calibration_curve(rows, y ~ a, risk = c(0, 0.5)), "'risk'")
  expect_error(calibration_curve(rows, y ~ a, bins = 0), "'bins'")
  expect_warning(flat <- calibration_curve(rows, y ~ I(0 * a + 0.3)), "constant")
  expect_equal(flat$estimate, NA_real_)
})

test_that("the band keeps its level, and finds risks that are off", {
  skip_unless_slow()
  set.seed(3)
  missing_share <- function(runs) {
    curve <- suppressWarnings(calibration_curve(runs, y ~ a, by = run, risk = c(0.1, 0.3, 0.7)))
    mean(curve$conf.low > curve$risk | curve$conf.high < curve$risk, na.rm = TRUE)
  }
  expect_lte(missing_share(cbind(risky_rows(100 * 300), run = 1:300)), 0.06)
  expect_gt(missing_share(cbind(risky_rows(500 * 30, slope = 0.4), run = 1:30)), 0.5)
})

test_that("risks that pile up at nearly one value have a smooth band", {
  # Half of the net's risks round to 0.102.
  found <- calibration_curve(titanic_scores, survived ~ neural_net, risk = 20:80 / 100)
  widths <- found$conf.high - found$conf.low
  expect_true(all(widths > 0.1 & widths < 0.7))
  expect_lt(max(abs(diff(widths))), 0.02)
})

test_that("a risk beyond those of the sample gets a warning", {
  expect_warning(calibration_curve(rows, y ~ a, risk = min(rows$a) / 2), "carried on")
})
