set.seed(1)
rows <- transform(risky_rows(80), b = plogis(qlogis(a) + rnorm(80)), w = rexp(80), site = 1:16)
first_six <- c("brier", "scaled.brier", "log.loss", "oe.ratio", "intercept", "slope")

test_that("the Pima data give the values of riskRegression, rms and glm()", {
  skip_without("MASS")
  risks <- \(model) predict(glm(model, binomial, MASS::Pima.tr), MASS::Pima.te, type = "response")
  pima <- cbind(MASS::Pima.te, p = risks(type ~ glu + bmi + age), q = risks(type ~ glu))
  table <- calibration_table(pima, type ~ p + q, measure = first_six)
  p <- c(0.147297895, 0.332054012, 0.453476895, 1.02501857, 0.053763126, 1.04766735)
  q <- c(0.160335802, 0.272931523, 0.493761100, 1.07370255, 0.136191070, 1.12273178)
  expect_lt(max(abs(table$estimate - c(p, q))), 1e-8)
  # The slopes' sandwich errors lack the factor n / (n - 1).
  errors <- c(0.011574583, 0.029361660, 0.120455180, 0.011876370, 0.029185192, 0.131408512)
  factors <- c(1, 1, sqrt(332 / 331))
  expect_lt(max(abs(table$std.error[c(1, 3, 6, 7, 9, 12)] / errors / factors - 1)), 1e-4)
  contrast <- compare_calibration(pima, type ~ q + p, measure = "brier")$contrasts
  expect_lt(max(abs(c(contrast$estimate, contrast$std.error) - c(0.013037908, 0.006908415))), 1e-8)
})

test_that("the censored pbc data give the values of riskRegression, survfit() and glm()", {
  skip_without("survival")
  pbc <- transform(survival::pbc, r = bili / (bili + 4))
  table <- \(...) calibration_table(pbc, ..., times = 1825, measure = first_six[-3])
  censored <- table(Surv(time, status == 2) ~ r)
  competing <- table(Surv(time, factor(status)) ~ r, cause = 2)
  expected <- c(
    c(0.137354373, 0.342316555, 0.891734291, -0.145996097, 1.59593924),
    # At glm()'s usual tolerance, this slope is 1.51710604.
    c(0.140853430, 0.318288265, 0.875468290, -0.213357795, 1.51710607)
  )
  expect_lt(max(abs(c(censored$estimate, competing$estimate) - expected)), 1e-8)
  errors <- c(censored$std.error[1], competing$std.error[1])
  expect_lt(max(abs(errors / c(0.009341800, 0.009100082) - 1)), 1e-3)
})

test_that("each measure has its definition, with weights and clusters", {
  table <- calibration_table(rows, y ~ a, weights = w, cluster = site, measure = first_six)
  slow <- \(rows, w) slow_calibration(rows$y, rows$a, w * rows$w)
  expect_result(table, cohort_result(rows, slow, rows$site))
  distances <- abs(slow_calibration_curve(rows$y, rows$a, rows$w) - rows$a)
  found <- calibration_table(rows, y ~ a, weights = w, measure = "ici")$estimate
  expect_close(found, weighted.mean(distances, rows$w), 1e-8)
})

test_that("a large sample of a rare outcome has the fits of glm()", {
  set.seed(2)
  rare <- risky_rows(3e4, -7, 1.5, slope = 0.8)
  ones <- rep(1, 3e4)
  ici <- mean(abs(slow_calibration_curve(rare$y, rare$a, ones) - rare$a))
  expected <- c(slow_calibration(rare$y, rare$a, ones), ici)
  expect_lt(max(abs(calibration_table(rare, y ~ a)$estimate / expected - 1)), 1e-7)
})

test_that("a prevalence weighs the classes, and is taken as known", {
  slow <- function(rows, w) {
    slow_calibration(rows$y, rows$a, w * c(0.9, 0.1)[rows$y + 1] / ave(w, rows$y, FUN = sum))
  }
  table <- calibration_table(rows, y ~ a, prevalence = 0.1, measure = first_six)
  expect_result(table, two_class_result(rows, slow))
  expect_output(print(table), "prevalence of 0.1")
  expect_output(print(calibration_table(rows, y ~ a)), "case-control sample needs")
  expect_error(calibration_table(rows, y ~ a, prevalence = 10), "prevalence")
})

test_that("a censored O/E has the error of its definition", {
  set.seed(3)
  cohort <- transform(followed(120), a = plogis(a))
  slow <- function(rows, w) {
    is_case <- rows$time <= 0.6 & rows$status == 1
    sum((w / slow_uncensored(rows, rows$time, 0.6, w))[is_case]) / sum(w * rows$a)
  }
  table <- calibration_table(cohort, Surv(time, status) ~ a, times = 0.6, measure = "oe.ratio")
  expect_close(table$std.error / sqrt(c(cohort_result(cohort, slow)$covariance)), 1, 2e-3)
})

test_that("folds are joined for the measures that small samples bias", {
  rows$fold <- 1:10
  joined <- c("scaled.brier", "oe.ratio", "intercept", "slope", "ici")
  whole <- calibration_table(rows, y ~ a + b, measure = joined)
  folded <- calibration_table(rows, y ~ a + b, measure = joined, folds = fold)
  expect_close(folded$estimate, whole$estimate)
  expect_close(folded$std.error, whole$std.error * sqrt(1 + 10 / 9))
})

test_that("many classes have a Brier score and a log loss of them all", {
  set.seed(4)
  classes <- data.frame(y = factor(rep(c("u", "v", "w"), 20)))
  is_own <- outer(classes$y, levels(classes$y), `==`)
  classes$p <- proportions(
    matrix(rexp(180), 60, dimnames = list(NULL, c("u", "v", "w"))) + is_own,
    1
  )
  table <- calibration_table(classes, y ~ p, measure = c("brier", "log.loss", "oe.ratio"))
  losses <- cbind(rowSums((classes$p - is_own)^2) / 2, -log(rowSums(classes$p * is_own)))
  all <- table[table$class == "(all)", ]
  expect_close(all$estimate, colMeans(losses))
  expect_close(all$std.error, apply(losses, 2, sd) / sqrt(60))
  expect_close(table$estimate[table$measure == "oe.ratio"], unname(20 / colSums(classes$p)))
})

test_that("contrasts are paired t tests, and the global test is Hotelling's", {
  found <- compare_calibration(rows, y ~ a + b + I(a / 2), measure = "brier")
  losses <- (rows$y - cbind(rows$a, rows$b, rows$a / 2))^2
  gaps <- losses[, 1] - losses[, 2:3]
  df <- min(table(rows$y)) - 1
  expect_close(found$contrasts$p.value[1], 2 * pt(-abs(t.test(gaps[, 1])$statistic[[1]]), df))
  squares <- 80 * mahalanobis(colMeans(gaps), c(0, 0), stats::cov(gaps))
  expect_close(
    found$global$p.value,
    pf(squares * (df - 1) / (2 * df), 2, df - 1, lower.tail = FALSE)
  )
  expect_output(print(found), "paired t")
  halves <- compare_calibration(transform(rows, g = 1:2), y ~ a, by = g, measure = "slope")
  expect_close(halves$contrasts$std.error^2, sum(halves$estimates$std.error^2))
})

test_that("scores that are no risks are told what to type", {
  scores <- transform(rows, percent = 100 * a, odds = qlogis(a), over = a - 0.1, points = 900 * a)
  expect_error(calibration_table(scores, y ~ percent), "I(percent / 100)", fixed = TRUE)
  expect_error(compare_calibration(scores, y ~ a + odds), "plogis(odds)", fixed = TRUE)
  expect_error(calibration_curve(scores, y ~ over), "pmax(over, 0)", fixed = TRUE)
  scores$`per cent` <- scores$percent
  expect_error(calibration_table(scores, y ~ `per cent`), "I(`per cent` / 100)", fixed = TRUE)
  expect_error(calibration_table(scores, y ~ points), "auc_table", class = "rustroc_score")
})

test_that("a measure without a value has its cause, and spoils no other", {
  odd <- transform(rows, zero = replace(a, which.max(y), 0), flat = 0.3, apart = (y + a) / 2)
  void <- function(marker, cause) {
    formula <- reformulate(c(marker, "a"), "y")
    expect_warning(found <- compare_calibration(odd, formula, reference = "a"), cause)
    with(found$estimates, expect_identical(is.na(conf.low), !is.finite(estimate)))
    withr::with_pdf(NULL, plot(suppressWarnings(calibration_table(odd, reformulate(marker, "y")))))
    with(found$estimates, measure[!is.finite(estimate)])
  }
  expect_equal(void("zero", "a case has a risk of 0"), c("log.loss", "intercept", "slope", "ici"))
  expect_equal(void("flat", "constant"), c("slope", "ici"))
  expect_equal(void("apart", "separate"), c("slope", "ici"))
  # A risk of 0 that came true says nothing of the slope.
  sure <- rbind(rows[c("y", "a")], c(0, 0), c(1, 1))
  slope <- \(data) calibration_table(data, y ~ a, measure = "slope")$estimate
  expect_close(slope(sure), slope(rows))
})

test_that("training data are marked, and low values are not taken for a reversed marker", {
  expect_output(print(calibration_table(glm(y ~ a, binomial, rows))), "training data")
  expect_no_match(capture_output(print(calibration_table(rows, y ~ I(a^0.1)))), "other way")
})

# The share of runs in which each measure's interval misses a value.
missing_share <- function(runs, values, ...) {
  table <- suppressWarnings(calibration_table(
    runs,
    y ~ a,
    by = "run",
    measure = names(values),
    ...
  ))
  is_missed <- values[table$measure] < table$conf.low | values[table$measure] > table$conf.high
  c(tapply(is_missed, table$measure, mean, na.rm = TRUE))
}
right <- c(oe.ratio = 1, intercept = 0, slope = 1, ici = 0)

test_that("intervals keep their level in small samples, and find risks that are off", {
  skip_unless_slow()
  set.seed(5)
  small <- cbind(risky_rows(40 * 1500, 0, 2.2), run = 1:1500)
  expect_lte(max(missing_share(small, right)), 0.07)
  off <- cbind(risky_rows(400 * 200, slope = 0.5), run = 1:200)
  expect_gt(min(missing_share(off, right[c("slope", "ici")])), 0.6)
})

test_that("the losses allow for large ones that a sample lacks", {
  set.seed(6)
  r <- plogis(qnorm(ppoints(1e5), 0, 12))
  entropy <- -ifelse(r < 1, r * log(r) + (1 - r) * log1p(-r), 0)
  truths <- c(scaled.brier = 1 - 4 * mean(r * (1 - r)), log.loss = mean(entropy))
  expect_lte(max(missing_share(cbind(risky_rows(3e4, 0, 12), run = 1:1000), truths)), 0.07)
})

test_that("a contrast of the ICI allows for the noise in the smaller one", {
  set.seed(7)
  runs <- cbind(risky_rows(200 * 300), run = 1:300)
  runs$b <- plogis(qlogis(runs$a) + 0.7)
  logit <- qnorm(ppoints(1e4), -1, 1.3)
  truth <- mean(plogis(logit) - plogis(logit + 0.7))
  found <- compare_calibration(runs, y ~ a + b, by = run, measure = "ici")$contrasts
  expect_lte(mean(found$conf.low > truth | found$conf.high < truth), 0.07)
})

test_that("contrasts keep their level, and have power", {
  skip_unless_slow()
  set.seed(8)
  runs <- cbind(risky_rows(100 * 300), run = 1:300)
  runs[c("b", "c")] <- plogis(qlogis(runs$a) + rnorm(6e4))
  found <- compare_calibration(runs, y ~ b + c + a, by = run, reference = "b", measure = "log.loss")
  rejects <- with(found$contrasts, tapply(p.value < 0.05, contrast, mean))
  expect_lte(rejects[["c - b"]], 0.07)
  expect_gt(rejects[["a - b"]], 0.3)
})

test_that("classes that are all but separated get nearly the variance of glm()", {
  rows <- data.frame(y = rep(0:1, c(20, 10)), a = plogis(c(seq(-9, -3, length.out = 20), 3:12)))
  fit <- glm(y ~ offset(qlogis(a)), binomial, rows, epsilon = 1e-14)
  modelled <- vcov(fit)[[1]]
  observed <- modelled^2 * sum(residuals(fit, "response")^2)
  found <- calibration_table(rows, y ~ a, measure = "intercept")
  expect_close(found$std.error^2, (modelled - observed) * 30 / 29, 1e-4)
})
