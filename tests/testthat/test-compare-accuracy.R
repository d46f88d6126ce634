test_that("paired rates get McNemar's test", {
  rows <- support_rows()
  chosen <- c("sensitivity", "specificity", "accuracy")
  result <- compare_accuracy(rows, y ~ a + b, c(a = 0.5, b = 0.2), measure = chosen)
  is_right <- with(rows, data.frame(a = (a >= 0.5) == y, b = (b >= 0.2) == y))
  parts <- list(is_right[rows$y == 1, ], is_right[rows$y == 0, ], is_right)
  expect_equal(result$contrast, rep("a - b", 3))
  expect_equal(result$estimate, sapply(parts, \(part) mean(part$a - part$b)))
  expect_equal(result$p.value, sapply(parts, \(x) mcnemar.test(table(x), correct = FALSE)$p.value))
  expect_equal(
    compare_accuracy(rows, y ~ a + b, 1, counts = k),
    compare_accuracy(rows[rep(seq_along(rows$k), rows$k), ], y ~ a + b, 1),
    ignore_attr = TRUE
  )
})

test_that("Tango's limits are where the score test, by brute force, rejects", {
  for (cells in list(c(10, 7, 2, 11), c(12, 5, 0, 3), c(9, 0, 0, 1))) {
    rows <- data.frame(y = c(1, 1, 1, 1, 0), a = c(1, 1, 0, 0, 0), b = c(1, 0, 1, 0, 0))
    rows$k <- c(cells, 5)
    result <- compare_accuracy(rows, y ~ a + b, counts = k, measure = "sensitivity")
    score <- function(null) {
      counts <- c(cells[2:3], cells[1] + cells[4])
      chances <- function(lost) c(lost + null, lost, 1 - 2 * lost - null)
      fit <- function(lost) dmultinom(counts, prob = chances(lost), log = TRUE)
      lost <- optimize(fit, c(max(0, -null), (1 - null) / 2), maximum = TRUE, tol = 1e-10)$maximum
      (result$estimate - null) / sqrt((2 * lost + null * (1 - null)) / sum(cells))
    }
    expect_equal(
      c(score(result$conf.low), score(result$conf.high)),
      qnorm(c(0.975, 0.025)),
      tolerance = 1e-5
    )
  }
  expect_equal(result$p.value, 1)
})

test_that("differences are those of the table, and each interval agrees with its test", {
  rows <- support_rows()
  settings <- list(
    list(threshold = c(0, 0.5, 1)),
    list(threshold = 1, weights = "w", cluster = "site", prevalence = 0.1),
    list(specificity = c(0.7, 0.9))
  )
  for (setting in settings) {
    arguments <- c(list(rows, y ~ a + b, by = "group", risk = 0.3), setting)
    arguments$measure <- names(accuracy_measures)
    table <- do.call(accuracy_table, arguments)
    for (level in c(0.5, 0.87, 0.95)) {
      result <- do.call(compare_accuracy, c(arguments, conf.level = level))
      null <- result$measure %in% c("lr.positive", "lr.negative", "dor", "lift")
      expect_equal(result$p.value < 1 - level, result$conf.low > null | result$conf.high < null)
    }
    each <- split(table$estimate, table$marker)
    expect_equal(result$estimate, ifelse(null, each$a / each$b, each$a - each$b))
    expect_equal(result$contrast, ifelse(null, "a / b", "a - b"))
  }
})

test_that("in a large sample, a paired difference has the error that its subjects show", {
  set.seed(8)
  rows <- data.frame(y = rbinom(20000, 1, 0.3), shared = rnorm(20000))
  rows <- transform(rows, a = shared + rnorm(y) / 2 + y, b = shared + rnorm(y) / 2 + y)
  result <- compare_accuracy(rows, y ~ a + b, 0.5, measure = c("net.benefit", "ppv"), risk = 0.2)
  benefit <- \(x) (x >= 0.5) * (rows$y - (1 - rows$y) / 4)
  ppv <- \(x) (x >= 0.5) * (rows$y - mean(rows$y[x >= 0.5])) / mean(x >= 0.5)
  errors <- sapply(c(benefit, ppv), \(term) sd(term(rows$a) - term(rows$b)) / sqrt(20000))
  expect_equal((result$conf.high - result$conf.low) / errors, rep(2 * 1.96, 2), tolerance = 0.04)
  expect_equal(qnorm(result$p.value / 2), -abs(result$estimate) / errors, tolerance = 0.1)
})

test_that("one marker with groups compares independent samples", {
  rows <- data.frame(site = rep(c("A", "B", "C"), each = 4), y = c(1, 1, 0, 0), test = c(1, 0))
  rows$k <- 10 * c(80, 20, 30, 70, 148, 52, 50, 150, 70, 30, 40, 60)
  result <- compare_accuracy(rows, y ~ test, by = site, counts = k, measure = "sensitivity")
  reference <- prop.test(c(800, 1480), c(1000, 2000), correct = FALSE)
  expect_equal(result$contrast, c("A - B", "A - C", "B - C"))
  expect_equal(
    unlist(result[1, c("conf.low", "conf.high")]),
    reference$conf.int,
    tolerance = 0.02,
    ignore_attr = TRUE
  )
  expect_equal(result$p.adjusted, p.adjust(result$p.value))
  against <- compare_accuracy(rows, y ~ test, by = site, counts = k, reference = "C")
  expect_equal(unique(against$contrast), c("A - C", "A / C", "B - C", "B / C"))
  expect_error(compare_accuracy(rows, y ~ test), "from 2 to 300")
})

test_that("a margin moves the null to the one-sided limit", {
  rows <- support_rows()
  for (measure in c("sensitivity", "ppv")) {
    test <- function(...) {
      compare_accuracy(rows, y ~ b + a, 0.5, measure = measure, alternative = "greater", ...)
    }
    expect_equal(test()$conf.high, Inf)
    expect_equal(test(margin = -test()$conf.low)$p.value, 0.05)
  }
  expect_error(compare_accuracy(rows, y ~ a + b, 1, margin = 0.1), "one-sided")
  expect_error(compare_accuracy(rows, y ~ a + b, list(a = 1:3, b = 1:2)), "different numbers")
})

test_that("net benefit can be set against treating all", {
  compare <- \(...) compare_accuracy(titanic_scores, survived ~ logistic, c(0.2, 0.4), ...)
  result <- compare(measure = "net.benefit", reference = "treat all")
  table <- accuracy_table(titanic_scores, survived ~ logistic, c(0.2, 0.4), measure = "net.benefit")
  expect_equal(result$contrast, rep("logistic - treat all", 2))
  expect_equal(result$threshold, c(0.2, 0.4))
  expect_equal(result$estimate, table$estimate[1:2] - table$estimate[3:4])
  expect_error(compare(reference = "treat all"), "net.benefit")
})

test_that("tests keep their level with few clusters, and at an estimated threshold", {
  skip_unless_slow()
  set.seed(21)
  runs <- 600
  rows <- data.frame(run = rep(seq_len(runs), each = 120), y = c(0, 0, 1))
  rows$site <- rep(seq_len(5 * runs), each = 24)
  shared <- rnorm(nrow(rows)) + 1.5 * rows$y
  rows$a <- shared + rnorm(nrow(rows))
  rows$b <- shared + rnorm(nrow(rows))
  rejected <- function(...) {
    result <- suppressWarnings(compare_accuracy(rows, y ~ a + b, by = run, ...))
    max(tapply(result$p.value < 0.05, result$measure, mean, na.rm = TRUE))
  }
  expect_lte(rejected(specificity = 0.8, measure = "sensitivity"), 0.07)
  rows[c("a", "b")] <- rows[c("a", "b")] + rnorm(10 * runs)[c(rows$site, rows$site + 5 * runs)]
  expect_lte(rejected(threshold = 1, cluster = site, measure = c("specificity", "npv")), 0.07)
})

test_that("modalities that share their readers and cases are said to be paired", {
  rows <- expand.grid(case = 1:20, reader = 1:3, modality = c("film", "screen"))
  rows$ill <- rows$case <= 10
  rows$rating <- rows$ill + seq_len(120) %% 7 / 4
  found <- compare_accuracy(rows, ill ~ rating, 1.2, by = modality, reader = reader, id = case)
  expect_output(print(found), "Paired. Alternative")
})

test_that("in a large sample, a ratio of odds ratios has the interval of a logistic interaction", {
  rows <- data.frame(site = rep(c("A", "B"), each = 4), y = c(1, 1, 0, 0), test = c(1, 0))
  rows$k <- 20 * c(80, 20, 30, 70, 148, 52, 50, 150)
  compare <- \(...) compare_accuracy(rows, y ~ test, by = site, counts = k, measure = "dor", ...)
  result <- compare()
  fit <- glm(y ~ test * I(site == "A"), binomial, rows, weights = k)
  expected <- exp(c(coef(fit)[4], confint.default(fit)[4, ]))
  expect_close(unlist(result[c("estimate", "conf.low", "conf.high")]), expected, 0.003)
  expect_close(result$std.error, expected[1] * sqrt(vcov(fit)[4, 4]), 0.001)
  expect_close(result$p.value, coef(summary(fit))[4, 4], 0.03)
  expect_equal(compare(alternative = "less")$conf.low, 0)
  expect_in("Ratio (95% CI)", names(format(result)))
  lowest <- compare(alternative = "greater")$conf.low
  expect_equal(compare(alternative = "greater", margin = 1 - lowest)$p.value, 0.05)
  expect_output(print(compare(alternative = "greater", margin = 0.2)), "ratio is greater than 0.8")
  expect_error(compare(alternative = "greater", margin = 0.8), "distance from 1")
})

test_that("the global test is Tukey and Kramer's, and keeps its level and its power", {
  skip_unless_slow()
  rows <- data.frame(site = rep(1:4, each = 4), y = c(1, 1, 0, 0), test = c(1, 0))
  compare <- function(hits, size, ...) {
    rows$k <- c(rbind(hits, size - hits, 5, 5))
    compare_accuracy(rows, y ~ test, by = site, counts = k, measure = "sensitivity", ...)
  }
  hits <- c(7000, 7050, 7100, 7170)
  long <- data.frame(site = gl(4, 1e4), hit = c(outer(1:1e4, hits, `<=`)) + 0)
  tukey <- min(TukeyHSD(aov(hit ~ site, long))$site[, "p adj"])
  expect_close(compare(hits, 1e4)$p.global, rep(tukey, 6), 0.03)
  against <- compare(hits, 1e4, reference = 1, p.adjust.method = "bonferroni")
  expect_equal(against$p.global[1], min(against$p.adjusted))
  expect_null(compare(hits, 1e4, alternative = "less")$p.global)

  set.seed(9)
  runs <- data.frame(run = rep(1:600, each = 120), y = c(0, 1))
  runs[c("a", "b", "c", "d")] <- rnorm(72000) + runs$y * 1.5 + rnorm(4 * 72000)
  rejected <- function(formula) {
    result <- compare_accuracy(runs, formula, 0.7, by = run, measure = c("recall", "lr.positive"))
    tapply(result$p.global < 0.05, result$measure, mean)
  }
  expect_lte(max(rejected(y ~ a + b + c + d)), 0.07)
  expect_gte(rejected(y ~ a + b + c + I(d - y))[["recall"]], 0.8)
})
