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
  skip_unless_slow()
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
  skip_unless_slow()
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
  skip_unless_slow()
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

test_that("independent samples have Welch's global test, which for two is their contrast", {
  set.seed(200)
  data <- data.frame(y = 0:1, g = rep(1:3, c(40, 40, 120)))
  data$x <- rnorm(200) + data$y * c(0.3, 1.3, 0.8)[data$g]
  for (alternative in c("two.sided", "less")) {
    two <- compare_auc(data[1:80, ], y ~ x, by = g, alternative = alternative, test = "delong")
    expect_equal(two$global$p.value, 2 * pt(-abs(two$contrasts$statistic), two$contrasts$df))
  }
  three <- suppressWarnings(compare_auc(data, y ~ x, by = g, test = "delong"))
  # Samples whose means and standard errors are those of the areas.
  like <- function(area, error, n) area + error * sqrt(n) * c(scale(seq_len(n)))
  values <- unlist(Map(like, three$estimates$estimate, three$estimates$std.error, table(data$g)))
  welch <- oneway.test(values ~ data$g)
  found <- three$global[c("statistic", "df", "df.residual", "p.value")]
  expect_close(found, unname(c(welch$statistic, welch$parameter, welch$p.value)))
  expect_output(print(three), "Global test: Welch's F", width = 200)
})

test_that("a print says why the published test was not used, and whether there are weights", {
  set.seed(3)
  data <- transform(binormal_runs(1, 60, 60, 0.7, markers = c("a", "b")), g = 1:6 > 1, w = 1:3)
  says <- function(result, pattern) expect_output(print(result), pattern, width = 200)
  says(compare_auc(data, y ~ a + b, by = g), "not used in any group, because in some a class has")
  says(compare_auc(data, y ~ a + I(2 * a)), "not used, because a contrast has no variance")
  expect_null(compare_auc(data, y ~ a + b, by = g, test = "hybrid")$about$doubt)
  says(compare_auc(data, y ~ a + b, weights = w), "sampling weights")
  says(auc_table(data, y ~ a, weights = w), "sampling weights")
})

test_that("an interval holds its estimate at any level", {
  set.seed(1)
  data <- binormal_runs(1, 40, 400, 0.6, markers = c("a", "b"))
  data$g <- seq_len(440) %% 8 == 0
  found <- compare_auc(
    data,
    y ~ a,
    by = g,
    measure = c("auc", "ks", "partial.auc", "average.precision"),
    partial.auc = c(1, 0.98),
    conf.level = 0.01
  )
  for (table in found[c("estimates", "contrasts")]) {
    expect_true(all(table$conf.low <= table$estimate & table$estimate <= table$conf.high))
  }
})

# The same with clusters of these sizes in each class, whose members correlate at 0.3.
clustered_runs <- function(runs, sizes, area, markers = "a") {
  data <- binormal_runs(runs, sum(sizes), sum(sizes), 0.5, markers = markers)
  data$site <- rep(seq_along(sizes), sizes) + length(sizes) * (data$run - 1)
  for (marker in markers) {
    shared <- rnorm(2 * max(data$site))[2 * data$site - data$y]
    data[[marker]] <- sqrt(0.7) *
      data[[marker]] +
      sqrt(0.3) * shared +
      data$y * qnorm(area) * sqrt(2)
  }
  data
}

rejections <- function(table) mean(table$p.value < 0.05)

test_that("a global test of few subjects or clusters keeps its level, and has power", {
  skip_unless_slow()
  set.seed(1)
  four <- function(data, ...) compare_auc(data, y ~ a + b + c + d, by = run, ...)
  sites <- four(clustered_runs(500, rep(8, 5), 0.7, letters[1:4]), cluster = site)
  expect_lte(rejections(sites$global), 0.07)
  expect_output(print(sites), "Box's F")
  few <- binormal_runs(200, 6, 60, 0.6, markers = letters[1:4])
  expect_gte(rejections(four(transform(few, d = d + 2 * y))$global), 0.25)
})

test_that("with enough subjects, a global test sees a small gap between close markers", {
  set.seed(1)
  data <- transform(binormal_runs(1, 100, 100, 0.7, markers = c("a", "b")), c = a + y / 8)
  expect_lt(compare_auc(data, y ~ a + b + c, test = "hybrid")$global$p.value, 0.001)
})

test_that("many groups of a few unequal clusters keep the level", {
  skip_unless_slow()
  set.seed(1)
  data <- clustered_runs(2000, c(8, 24, 88), 0.8)
  each <- lapply(split(data, (data$run - 1) %/% 10), function(groups) {
    compare_auc(groups, y ~ a, by = run, cluster = site, reference = 1)$global
  })
  expect_lte(rejections(do.call(rbind, each)), 0.07)
})

test_that("a few unequal clusters keep the level, and some power", {
  skip_unless_slow()
  set.seed(1)
  table <- auc_table(clustered_runs(2000, c(4, 12, 44), 0.8), y ~ a, by = run, cluster = site)
  expect_lte(excludes(table, 0.8), 0.07)
  expect_gte(excludes(table, false_value(table, 0.8)), 0.55)
})

test_that("an average over classes keeps its level and its power at a high area", {
  skip_unless_slow()
  set.seed(1)
  data <- data.frame(run = rep(1:500, each = 150), y = c("A", "B", "C"))
  for (class in c("A", "B", "C")) {
    data[[class]] <- rnorm(nrow(data)) + (data$y == class) * qnorm(0.97) * sqrt(2)
  }
  table <- auc_table(data, y ~ cbind(A, B, C), by = run, average = "macro")
  expect_lte(excludes(table, 0.97), 0.07)
  expect_lte(mean(table$conf.high - table$conf.low) / (3.92 * sd(table$estimate)), 1.35)
})

test_that("the Brier score allows for large losses that a sample lacks", {
  set.seed(1)
  step <- qnorm(0.99) * sqrt(2)
  risk <- function(z, y) plogis(step * (z + step * (y - 0.5)))
  data <- transform(binormal_runs(1000, 10, 10, 0.5), a = risk(a, y))
  truth <- mean(risk(qnorm(ppoints(1e5)), 0)^2)
  expect_lte(excludes(calibration_table(data, y ~ a, by = run, measure = "brier"), truth), 0.07)
  # Losses that are all alike leave little room for large ones.
  flat <- transform(binormal_runs(1, 20, 20, 0.5), a = 0.5)
  expect_lt(calibration_table(flat, y ~ a, measure = "brier")$conf.high, 0.26)
})

test_that("three centres as folds keep the level", {
  skip_unless_slow()
  set.seed(1)
  data <- transform(binormal_runs(2000, 90, 90, 0.5), fold = 1:3)
  data$a <- data$a + data$y * rnorm(6000, 1, 0.45)[3 * data$run - data$fold + 1]
  table <- auc_table(data, y ~ a, by = run, folds = fold, refit = FALSE)
  expect_lte(excludes(table, pnorm(1 / sqrt(2 + 0.45^2))), 0.07)
})

# These rules move an error by less than a short simulation can see. The grid measures them, and
# the expected values follow the formulas of ?"rustroc-inference".
test_that("degrees of freedom and priors are those of the help", {
  set.seed(1)
  data <- binormal_runs(1, 40, 100, 0.8)
  df <- function(rows, ...) auc_table(rows, y ~ a, ...)$df
  expect_equal(df(data, measure = "average.precision"), 40 / log(41) + 2)
  expect_equal(df(data, partial.auc = c(1, 0.9)), 11)
  sizes <- c(2, 4, 8, 16, 30, 40)
  sites <- transform(clustered_runs(1, sizes, 0.8), stratum = site %% 2)
  kish <- sum(sizes)^2 / sum(sizes^2)
  expect_equal(df(sites, cluster = site), kish + 1.5)
  expect_equal(df(sites, cluster = site, strata = stratum), kish * 5 / 6 + 1.5)

  # Without errors there is only the prior, and Wilson's lower limit is e / (1 + q t^2).
  dispersion <- function(rows, ..., range = 1) {
    table <- auc_table(transform(rows, a = y + runif(length(y))), y ~ a, ...)
    (range / table$conf.low - 1) / qt(0.975, table$df)^2
  }
  expect_equal(dispersion(data, measure = "average.precision"), 1 / 40)
  m <- kish * sqrt(100 / 6)
  expect_equal(dispersion(sites, cluster = site), (1 + (m - 1) / 2) / m^2)
})

test_that("a paired test never has less than the observed variance, nor none", {
  set.seed(1)
  data <- binormal_runs(100, 12, 30, 0.85, 2, letters[1:3])
  data$b <- data$a + data$b / 3
  found <- compare_auc(data, y ~ a + b + c, by = run, test = "hybrid")
  contrasts <- found$contrasts[found$contrasts$std.error > 0, ]
  expect_true(all(abs(contrasts$statistic) <= abs(contrasts$estimate) / contrasts$std.error + 1e-9))
  # The observed Wald statistic bounds Hotelling's, which can be far lower at the null's variances.
  wald <- suppressWarnings(compare_auc(data, y ~ a + b + c, by = run, test = "delong"))$global
  ratios <- (found$global$statistic / (wald$statistic * 12 / (2 * 13)))[wald$df %in% 2]
  expect_lte(max(ratios, na.rm = TRUE), 1 + 1e-9)
  expect_lt(min(ratios, na.rm = TRUE), 0.5)
  # And Box's is at most the areas' sum of squares over its observed expectation.
  few <- compare_auc(data[seq_len(42) > 6, ], y ~ a + b + c, by = run)
  by_run <- function(values, fun) c(tapply(values, rep(1:100, each = 3), fun))
  bound <- by_run(few$contrasts$estimate^2, sum) / by_run(few$contrasts$std.error^2, sum)
  expect_true(all(few$global$statistic <= bound + 1e-9, na.rm = TRUE))

  # Markers that agree on every subject may still differ on the next. Near a half, where the
  # variance hardly changes, their limits come from the greatest correlation, 1 - 1 / m.
  even <- data.frame(y = c(0, 1, 1, 0), a = 1:400)
  same <- compare_auc(even, y ~ a + I(2 * a))
  reach <- qt(0.975, 201) * same$estimates$std.error[1] * sqrt(2 / 200)
  expect_equal(same$contrasts$conf.high / reach, 1, tolerance = 0.01)
})

test_that("the allowances of one estimate are those of the help", {
  wilson <- function(e, q, df, side) {
    k <- q * qt(0.975, df)^2
    (e + k / 2 + side * sqrt(k * e * (1 - e) + k^2 / 4)) / (1 + k)
  }
  # One case lies below all controls, so the observed variance exceeds the prior one.
  data <- data.frame(y = rep(0:1, each = 20), a = c(1:20, 0, 22:40))
  area <- auc_table(data, y ~ a)
  expect_equal(area$conf.low, wilson(0.95, 0.05^2 / (0.95 * 0.05), 21, -1))

  ks <- auc_table(data, y ~ a, measure = "ks")
  e <- (1 + 0.95 - 0.05 * sqrt(2 / 20) / c(2, 4)) / 2
  r <- 40 * (1 - e[1])
  prior <- (1 + 19 * e[1] / (1 + e[1]) + 19 * (1 - e[1]) / (2 - e[1])) / 400
  s <- (ks$std.error / 2)^2 / (e[1] * (1 - e[1]))
  q <- max(s, (r * s + 2 * prior) / (r + 2))
  expect_equal(c(ks$conf.low, ks$conf.high), 2 * wilson(e, q, 21, c(-1, 1)) - 1)

  # This range holds two controls.
  partial <- auc_table(transform(data, a = 1:40), y ~ a, partial.auc = c(1, 0.9))
  expect_equal(partial$conf.low / 0.1, wilson(1 - 1 / 16, 1 / 4, 3, -1))

  classes <- transform(data.frame(y = rep(c("A", "B", "C"), 10)), A = y == "A", B = y == "B")
  macro <- auc_table(classes, y ~ cbind(A, B, C = 1 - A - B), average = "macro")
  expect_equal(macro$conf.low, wilson(1, 1 / 60, macro$df, -1))
})

test_that("a contrast's degrees of freedom follow the sizes, and not the samples' luck", {
  set.seed(1)
  data <- rbind(binormal_runs(1, 8, 40, 0.9), transform(binormal_runs(1, 40, 40, 0.6), run = 2))
  parts <- c(1 / 8 + 1 / 40, 2 / 40)
  found <- compare_auc(data, y ~ a, by = run)$contrasts$df
  expect_equal(found, sum(parts)^2 / sum(parts^2 / c(9, 41)))
  # Groups that share clusters have those of the group with fewer.
  data$site <- seq_len(nrow(data)) %% ifelse(data$run == 1, 4, 10)
  expect_equal(compare_auc(data, y ~ a, by = run, cluster = site)$contrasts$df, 5)
})

test_that("a real difference between two extreme areas gets an interval that covers it", {
  set.seed(2)
  y <- rep(0:1, 30)
  scores <- \(area) rnorm(60, y * sqrt(2) * qnorm(area))
  found <- replicate(300, simplify = FALSE, {
    compare_auc(data.frame(y, a = scores(0.999), b = scores(0.97)), y ~ a + b)
  })
  expect_lt(mean(vapply(found, \(one) one$contrasts$conf.high < 0.029, NA)), 0.07)
  expect_in("extreme", unlist(lapply(found, \(one) one$about$doubt)))
  # One ordinary area is enough for DeLong's interval.
  expect_null(compare_auc(data.frame(y, a = scores(0.999), b = scores(0.5)), y ~ a + b)$about$doubt)
})

test_that("DeLong's test gives way below 16 subjects, and where a finding is not borne out", {
  set.seed(1)
  choice <- function(data) compare_auc(data, y ~ a + b)$about$doubt
  alike <- function(cases) binormal_runs(1, cases, 40, 0.6, markers = c("a", "b"))
  expect_equal(choice(alike(15)), "size")
  expect_null(choice(alike(16)))

  data <- binormal_runs(60, 20, 20, 0.8, markers = c("a", "b"))
  data$b <- data$b + 2 * data$y
  p <- function(test) {
    suppressWarnings(compare_auc(data, y ~ a + b, by = run, test = test))$contrasts$p.value
  }
  delong <- p("delong")
  hybrid <- p("hybrid")
  at_five <- delong <= 0.05 & hybrid > 0.07
  far_out <- delong <= 0.001 & hybrid > 0.002
  expect_true(any(at_five & !far_out) && any(far_out & !at_five))
  is_doubted <- vapply(split(data, data$run), \(one) identical(choice(one), "finding"), NA)
  expect_equal(unname(is_doubted), at_five | far_out)
  # A global test of several contrasts needs more subjects.
  three <- binormal_runs(1, 20, 40, 0.6, markers = letters[1:3])
  expect_equal(compare_auc(three, y ~ a + b + c)$about$doubt, "size")
})
