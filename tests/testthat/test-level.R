# Small seeded versions of bench/coverage.R, and the hybrid tests against their definitions.

# Stacked samples with a true area of `area` for the markers a, b and c.
null_runs <- function(runs, y, area, cluster = seq_along(y), spread = 1) {
  data <- data.frame(run = rep(seq_len(runs), each = length(y)), y = y)
  data$site <- data$run * length(y) + cluster
  cell <- as.integer(factor(2 * data$site + data$y))
  for (marker in c("a", "b", "c")) {
    z <- (rnorm(nrow(data)) + rnorm(max(cell))[cell]) / sqrt(2)
    data[[marker]] <- z * spread^data$y + data$y * qnorm(area) * sqrt(1 + spread^2)
  }
  data
}

covers <- function(table, truth) mean(table$conf.low <= truth & truth <= table$conf.high)

test_that("an area's interval covers with 6 cases, with 3 clusters, and in the far tail", {
  skip_unless_slow()
  set.seed(1)
  few <- null_runs(4000, rep(1:0, c(6, 40)), 0.5, spread = 2)
  expect_gte(covers(auc_table(few, y ~ a, by = run), 0.5), 0.93)
  expect_gte(covers(auc_table(few, y ~ a + b + c, by = run, conf.level = 0.999), 0.5), 0.998)
  expect_warning(classic <- auc_table(few, y ~ a, by = run, method = "delong"), "too rarely")
  expect_lt(covers(classic, 0.5), 0.91)
  clustered <- null_runs(2000, rep(0:1, 24), 0.9, rep(1:3, c(6, 14, 28)))
  expect_gte(covers(auc_table(clustered, y ~ a, by = run, cluster = site), 0.9), 0.93)
})

test_that("the test of one area has nearly the power of Wilcoxon's", {
  set.seed(1)
  y <- rep(0:1, c(40, 20))
  p <- replicate(200, {
    x <- rnorm(60, 0.8 * y)
    c(roc.test(up(y, x))$p.value, wilcox.test(x ~ y, exact = FALSE)$p.value)
  })
  expect_gt(mean(p[1, ] < 0.05), mean(p[2, ] < 0.05) - 0.08)
})

test_that("paired tests keep their level with 5 clusters, where DeLong's do not", {
  skip_unless_slow()
  set.seed(1)
  data <- null_runs(500, rep(0:1, 30), 0.7, rep(1:5, each = 12))
  errors <- function(...) {
    result <- compare_auc(data, y ~ a + b + c, by = run, cluster = site, ...)
    c(mean(result$contrasts$p.value < 0.05), mean(result$global$p.value < 0.05))
  }
  expect_lte(max(errors()), 0.07)
  expect_warning(classic <- errors(test = "delong"), class = "rustroc_small_sample")
  expect_gt(min(classic), 0.09)
})

test_that("the global test of many small groups keeps its level and has power", {
  skip_unless_slow()
  set.seed(1)
  rejects <- function(shift, ...) {
    data <- null_runs(20, rep(1:0, c(8, 24)), 0.8)
    data$a <- data$a + shift * data$y * data$run %% 2
    compare_auc(data, y ~ a, by = run, reference = 1, ...)$global$p.value < 0.05
  }
  quietly <- function(...) {
    suppressWarnings(rejects(...), classes = c("rustroc_degenerate", "rustroc_small_sample"))
  }
  expect_lte(mean(replicate(200, quietly(0))), 0.07)
  expect_gt(mean(replicate(50, quietly(0, test = "delong")), na.rm = TRUE), 0.25)
  expect_gt(mean(replicate(50, quietly(-1))), 0.6)
})

test_that("a contrast's interval holds the values that its test accepts", {
  study <- random_study(3, 90)
  study$arm <- rep(c("p", "q"), c(24, 66))
  for (design in list(list(y ~ a + b, cluster = "site"), list(y ~ a, by = "arm"))) {
    one_sided <- function(...) do.call(compare_auc, c(list(study), design, list(...)))$contrasts
    both <- one_sided(conf.level = 0.9)
    expect_close(one_sided(alternative = "greater", margin = -both$conf.low)$p.value, 0.05)
    expect_close(one_sided(alternative = "less", margin = both$conf.high)$p.value, 0.05)
    expect_close(both$p.value, 2 * pt(-abs(both$statistic), both$df))
    expect_close(one_sided(alternative = "greater", conf.level = 0.05)$conf.low, both$conf.high)
  }
})

test_that("with clusters the tests are Student's and Hotelling's, or a little stricter", {
  set.seed(2)
  data <- null_runs(1, rep(0:1, 240), 0.7, rep(1:12, each = 40))
  result <- compare_auc(data, y ~ a + b + c, cluster = site)
  contrasts <- cbind(1, -diag(2))
  difference <- contrasts %*% result$estimates$estimate
  covariance <- contrasts %*% vcov(result) %*% t(contrasts)
  t <- difference / sqrt(diag(covariance))
  excess <- result$contrasts$p.value[1:2] - 2 * pt(-abs(t), 13)
  expect_true(all(excess > -1e-12 & excess < 0.01))
  f <- c(t(difference) %*% solve(covariance, difference)) * 12 / (2 * 13)
  found <- result$global$statistic
  expect_true(found <= f + 1e-12 && found > 0.8 * f)
  expect_close(result$global[2:4], c(2, pf(found, 2, 12, lower.tail = FALSE), 12))
  expect_equal(c(result$estimates$df, result$contrasts$df), rep(13, 6))
  for (table in result[c("estimates", "contrasts", "global")]) {
    expect_equal(unique(table$n.clusters), 12)
  }
  expect_output(print(result), "Hotelling's F")

  curves <- up(y ~ a + b, data, cluster = site)
  test <- roc.test(curves$a, curves$b)
  expect_close(
    test[c("p.value", "parameter", "n.clusters")],
    c(result$contrasts$p.value[1], 13, 12)
  )
  expect_close(ci.auc(curves$a)[-2], result$estimates[1, c("conf.low", "conf.high")] |> unlist())
  expect_equal(attributes(ci.auc(curves$a))[c("df", "n.clusters")], list(df = 13, n.clusters = 12))
})

test_that("in large samples the hybrid tests near DeLong's, even with many ties", {
  ratings <- data.frame(
    y = c(0, 0, 1, 1),
    x = c(0, 1, 0, 1),
    arm = rep(1:3, each = 4),
    n = 1000 * c(950, 50, 900, 100, 950, 50, 901, 99, 950, 50, 900.5, 99.5)
  )
  compare <- function(...) compare_auc(ratings, y ~ x, by = arm, counts = n, ...)
  hybrid <- compare()
  delong <- compare(test = "delong", method = "delong")
  width <- function(table) table$conf.high - table$conf.low
  expect_close(width(hybrid$estimates) / width(delong$estimates), rep(1, 3), 0.01)
  expect_close(hybrid$contrasts$statistic, delong$contrasts$statistic, 0.01)
  expect_close(hybrid$global$p.value, delong$global$p.value, 0.05)
})

test_that("a perfect marker is found, and its interval has a width", {
  y <- rep(0:1, c(12, 7))
  test <- expect_silent(roc.test(up(y, seq_along(y))))
  expect_close(test$p.value, hybrid_p(y, seq_along(y), 0.5))
  expect_lt(test$p.value, 0.01)
  expect_lt(test$conf.int[1], 0.8)
})

test_that("a warning says when a published method does not hold", {
  small <- function(code, pattern) expect_warning(code, pattern, class = "rustroc_small_sample")
  small(ci.auc(up(ten$y, ten$a)), "DeLong's interval")
  small(ci.auc(up(ten$y, ten$a), method = "bootstrap", boot.n = 50), "bootstrap interval")
  small(roc.test(up(ten$y, ten$a), up(ten$y, ten$b)), "method = \"hybrid\"")
  small(compare_auc(data.frame(ten), y ~ a + b, test = "delong"), "test = \"hybrid\"")
  weighted <- transform(rbind(data.frame(ten), ten), w = 1:10, time = c(11:15, 1:5))
  expect_silent(auc_table(weighted, y ~ a, weights = w))
  expect_silent(auc_table(weighted, survival::Surv(time, y) ~ a, weights = w, times = 8))

  classes <- rep(1:3, 30)
  set.seed(1)
  expect_warning(
    ci.auc(suppressWarnings(multiclass.roc(classes, rnorm(90), quiet = TRUE))),
    class = "rustroc_guessed_direction"
  )
})

test_that("the Titanic data draw no warning", {
  curves <- up(survived ~ logistic + neural_net, titanic_scores)
  set.seed(1)
  expect_silent({
    lapply(curves, ci.auc)
    lapply(curves, ci.thresholds, boot.n = 200)
    roc.test(curves$logistic, curves$neural_net)
    roc.test(curves$logistic, curves$neural_net, method = "bootstrap", boot.n = 200)
    compare_auc(curves)
  })
})

test_that("the bootstrap's hazards are named", {
  curve <- up(random_study(1, 200), y, a)
  set.seed(1)
  lowest <- min(curve$cases)
  expect_warning(ci.thresholds(curve, thresholds = lowest, boot.n = 50), class = "rustroc_no_width")
  expect_warning(ci.coords(curve, lowest, boot.n = 50), class = "rustroc_no_width")
  expect_warning(ci.se(curve, 0.001, boot.n = 50), class = "rustroc_no_width")
  expect_silent(ci.se(curve, c(0, 0.8), boot.n = 50))
})

test_that("a bootstrap test has the interval that its replicates give", {
  curves <- up(y ~ a + b, random_study(1, 200), percent = TRUE)
  seeded <- function(code) withr::with_seed(1, code)
  test <- seeded(roc.test(curves$a, curves$b, "bootstrap", boot.n = 100, conf.level = 0.9))
  values <- seeded(cov(curves$a, curves$b, "bootstrap", boot.n = 100, boot.return = TRUE))
  error <- sd(apply(attr(values, "resampled.values"), 2, diff))
  expect_close(test$conf.int, -diff(test$estimate) + qnorm(c(0.05, 0.95)) * error)
})

test_that("a sample size can be for any null area", {
  variance <- function(area) {
    a <- qnorm(area) * 1.414
    0.0099 * exp(-a^2 / 2) * (5 * a^2 + 8 + (a^2 + 8) / 2)
  }
  cases <- (qnorm(0.975) * sqrt(variance(0.7)) + qnorm(0.8) * sqrt(variance(0.85)))^2 / 0.15^2
  plan <- function(...) power.roc.test(null.auc = 0.7, kappa = 2, ...)
  expect_close(expect_silent(plan(auc = 0.85, power = 0.8))$ncases, cases)
  expect_close(plan(auc = 0.85, ncases = cases)$power, 0.8)
  expect_close(plan(ncases = cases, power = 0.8)$auc, 0.85, 1e-3)
  curve <- up(random_study(1), y, a, percent = TRUE)
  expect_close(
    power.roc.test(curve, null.auc = 60)$power,
    power.roc.test(
      c(curve$auc) / 100,
      length(curve$controls),
      length(curve$cases),
      null.auc = 0.6
    )$power
  )
  expect_error(power.roc.test(curve, curve, null.auc = 60), "one curve")
})

test_that("the sample size does not depend on the order of the curves", {
  study <- random_study(1, 300)
  curves <- up(y ~ a + b, study)
  cases <- function(...) power.roc.test(..., power = 0.9)$ncases
  covariance <- delong_covariance(study$y, study[c("a", "b")])
  variance <- (sum(diag(covariance)) - 2 * covariance[1, 2]) * sum(study$y)
  gap <- count_pairs(study$y, study$a) - count_pairs(study$y, study$b)
  expected <- (qnorm(0.975) + qnorm(0.9))^2 * variance / gap^2
  expect_close(expect_silent(cases(curves$a, curves$b)), expected)
  expect_close(cases(curves$b, curves$a), expected)
  for (method in c("bootstrap", "obuchowski")) {
    seeded <- function(...) withr::with_seed(1, cases(..., method = method))
    expect_close(seeded(curves$a, curves$b), seeded(curves$b, curves$a))
  }
  one <- list(A1 = 2.6, B1 = 1.2, A2 = 1.9, B2 = 0.8, rn = 0.5, ra = 0.6, delta = 0.037)
  expect_close(cases(one), cases(stats::setNames(one, names(one)[c(3, 4, 1, 2, 5:7)])))
  expect_silent(cases(curves$a, curves$b, symmetric = FALSE))
})

test_that("ci.coords() fixes the prevalence only if asked to, or if nothing depends on it", {
  curve <- up(random_study(1, 200), y, a)
  run <- function(...) withr::with_seed(1, ci.coords(curve, 0.5, boot.n = 20, ...))
  for (ret in c("ppv", "1-npv", "accuracy", "precision", "fdr", "tp", "all")) {
    expect_identical(run(ret = ret), run(ret = ret, boot.stratified = FALSE))
  }
  expect_identical(
    run(ret = c("se", "lr_pos")),
    run(ret = c("se", "lr_pos"), boot.stratified = TRUE)
  )
  expect_true(attr(expect_silent(run(ret = "ppv", boot.stratified = TRUE)), "boot.stratified"))
  expect_output(print(ci(curve, "coords", x = 0.5, ret = "ppv", boot.n = 20)), "non-stratified")
})

test_that("bootstrap intervals of predictive values and accuracy cover", {
  skip_unless_slow()
  se <- pnorm(1)
  sp <- 0.5
  truth <- c(0.3 * se / (0.3 * se + 0.7 * (1 - sp)), 0.7 * sp / (0.7 * sp + 0.3 * (1 - se)))
  truth <- c(truth, 0.3 * se + 0.7 * sp)
  set.seed(1)
  covers <- replicate(300, {
    y <- rbinom(400, 1, 0.3)
    found <- ci.coords(up(y, rnorm(400, y)), 0, ret = c("ppv", "npv", "accuracy"), boot.n = 300)
    limits <- do.call(rbind, found)
    limits[, 1] <= truth & truth <= limits[, 3]
  })
  # With the prevalence fixed, the PPV's interval covers less than three times in four.
  expect_gte(min(rowMeans(covers)), 0.91)
})
