ignore_level_warnings()

# What was passed is used, or named.
y <- ten$y
a <- ten$a
b <- ten$b
d <- data.frame(ten, g = rep(1:2, 5))
r <- up(y, a)

test_that("the groups of a data frame are named where they are pooled", {
  skip_without("dplyr")
  grouped <- dplyr::group_by(d, g)
  pooled <- alist(
    up(grouped, y, a)$auc,
    up(y ~ a, grouped)$auc,
    roc_(grouped, "y", "a", quiet = TRUE)$auc,
    auc(grouped, y, a, quiet = TRUE),
    ci.auc(y ~ a, grouped, quiet = TRUE)[2],
    multiclass.roc(y ~ a, grouped, quiet = TRUE)$auc,
    roc.test(y ~ a + b, grouped, quiet = TRUE)$estimate[1]
  )
  for (call in pooled) {
    expect_warning(area <- eval(call), "'by'", class = "rustroc_ignored_groups")
    expect_close(area, 0.84)
  }
})

test_that("a formula's terms are used or named", {
  for (formula in list(y ~ a | g, y ~ a + (1 | g), y ~ a + b || g)) {
    expect_error(auc_table(d, formula), "'by'", class = "rustroc_formula")
    expect_error(up(formula, d), "'by'", class = "rustroc_formula")
  }
  for (formula in list(y ~ a^2, y ~ a + offset(b), y ~ 2 * a, y ~ a / b, y ~ 1, ~a)) {
    expect_error(auc_table(d, formula), class = "rustroc_formula")
  }
  expect_close(up(y ~ (a > 8 | b > 7), d)$auc, count_pairs(y, a > 8 | b > 7))
  expect_equal(expect_silent(auc_table(d, y ~ . - g - 1))$marker, c("a", "b"))
})

test_that("an argument without effect is named", {
  other <- up(y, b)
  idle <- alist(
    cases = up(y, a, cases = 1:3),
    controls = up(d, y, a, controls = 1:3),
    density.cases = up(y, a, density.cases = 1:3),
    levels = up(controls = 1:3, cases = 2:5, levels = 1:0),
    smooth.method = up(y, a, smooth.method = "density"),
    ci.method = up(y ~ a, d, ci.method = "bootstrap"),
    partial.auc.correct = auc(r, partial.auc.correct = TRUE),
    boot.n = ci.auc(r, boot.n = 10),
    boot.n = roc.test(r, other, boot.n = 10),
    boot.stratified = var(r, boot.stratified = FALSE),
    ties.method = roc.test(r, other, ties.method = "first"),
    paired = roc.test(r, paired = TRUE),
    best.method = coords(r, 3, best.method = "closest.topleft"),
    input = coords(r, "best", input = "nonsense"),
    partial = choose_threshold(up(y, a, partial.auc = c(1, 0.8))),
    conf.level = tidy(ci.auc(r, method = "hybrid"), conf.level = 0.5),
    foo = glance(precision_recall(r), foo = 1),
    bw = smooth(r, bw = 2),
    kappa = power.roc.test(r, kappa = 3),
    method = auc_table(d, y ~ a, measure = "ks", method = "logit"),
    conf.lvl = summary(r, conf.lvl = 0.5),
    PPV = coords(r, "best", ret = c("threshold", "PPV"))
  )
  for (index in seq_along(idle)) {
    expect_warning(eval(idle[[index]]), names(idle)[index], class = "rustroc_unused_argument")
  }
  expect_silent(ci.auc(r, boot.n = 2000, boot.stratified = TRUE))
})

test_that("summaries take a confidence level, and tidy() takes broom's arguments", {
  z <- qnorm(0.75)
  error <- sqrt(delong_covariance(y, list(a)))[1]
  logit <- plogis(qlogis(0.84) + c(-z, z) * error / (0.84 * 0.16))
  half <- summary(r, conf.level = 0.5)
  expect_true(half$conf.low <= logit[1] + 1e-12 && half$conf.high >= logit[2] - 1e-12)
  expect_gt(half$conf.low, 0.65)
  comparison <- compare_auc(d, y ~ a + b)
  expect_close(tidy(comparison, conf.int = TRUE, conf.level = 0.95)$estimate, 0.04)
  expect_false("conf.low" %in% names(tidy(comparison, conf.int = FALSE)))
  expect_error(tidy(comparison, conf.level = 0.9), class = "rustroc_argument")
})

test_that("the names of thresholds and rates name the rows", {
  expect_equal(coords(r, c(low = 3.5, high = 6.5))["high", "sensitivity"], 0.6)
  expect_equal(coords(r, c(only = 6.5), ret = "ppv")["only", "ppv"], 0.75)
  expect_equal(coords(r, c(strict = 1, lax = 0.6), input = "sp")["lax", "sensitivity"], 1)
})

test_that("a variable from outside the data is used, with a message", {
  z <- b
  expect_message(curve <- up(d, y, z), "'z'", class = "rustroc_outside_data")
  expect_close(curve$auc, 0.8)
  column <- "b"
  expect_close(expect_silent(up(d, y, column))$auc, 0.8)
})

test_that("a hint is given only for a name that is close", {
  expect_no_match(capture_warnings(up(y, a, colour = 3)), "nearest")
  expect_no_match(conditionMessage(capture_error(up(d, y, glucose))), "Try")
})

test_that("what was passed in place of a curve or a threshold is named", {
  withr::local_pdf(NULL)
  species <- multiclass.roc(iris$Species, iris$Sepal.Length, quiet = TRUE)
  expect_error(ci.se(species), "multiclass.roc", class = "rustroc_argument")
  expect_error(plot.roc(species), "multiclass.roc", class = "rustroc_argument")
  misplaced <- alist(
    plot(r, r),
    roc(d, y, a, g),
    roc.test(d, y ~ a + b),
    roc.test(up(y ~ a + b, d)),
    multiclass.roc(d, y, a),
    roc(y ~ a, d, subset = g - 1)
  )
  for (call in misplaced) {
    expect_error(eval(call), class = "rustroc_error")
  }
  expect_error(plot(r, print.thres = list(1)), "'print.thres' is a list")
  expect_error(plot(r, print.thres = coords(r, "best")), "'print.thres' is a data frame")
})
