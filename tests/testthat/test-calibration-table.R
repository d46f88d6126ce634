study <- transform(
  random_study(1, 90),
  a = stats::plogis(a - 1),
  b = stats::plogis(b - 0.5),
  fold = rep_len(1:3, 90),
  arm = rep(c("p", "q"), each = 45)
)

brier_of <- function(...) {
  function(rows, w) vapply(c(...), \(marker) slow_brier(rows$y, rows[[marker]], w), 0)
}
both_scores <- function(rows, ...) cohort_result(rows, brier_of("a", "b"), ...)

brier_table <- function(...) calibration_table(..., measure = "brier")

test_that("the Brier score is the mean squared error, with the covariance of its influences", {
  table <- calibration_table(study, y ~ a + b, measure = "brier")
  expect_result(table, both_scores(study))
  expect_equal(table$measure, c("brier", "brier"))
})

test_that("its interval is a t interval on the logit scale", {
  table <- brier_table(study, y ~ a, conf.level = 0.9)
  expected <- cohort_result(study, brier_of("a"))
  h <- c(0, min(0.5 / nrow(study), 1 / nrow(study)^2 / expected$estimate))
  centre <- expected$estimate + h / 2
  error <- sqrt(c(expected$covariance) + h^2) / (centre * (1 - centre))
  reach <- qt(c(0.05, 0.95), min(table(study$y)) - 1) * error
  expect_close(c(table$conf.low, table$conf.high), plogis(qlogis(centre) + reach), 1e-6)
})

test_that("risks of 0 and 1, and a constant risk, are scored", {
  rows <- transform(study, a = round(a), b = 0.3)
  expect_result(brier_table(rows, y ~ a + b), both_scores(rows))
})

test_that("groups stand alone, and counts repeat rows", {
  each <- lapply(split(study, study$arm), cohort_result, brier_of("a"))
  expected <- list(
    estimate = sapply(each, `[[`, "estimate"),
    covariance = diag(sapply(each, `[[`, "covariance"))
  )
  expect_result(brier_table(study, y ~ a, by = arm), expected)
  repeated <- study[rep(1:90, study$k), ]
  expect_result(brier_table(study, y ~ a + b, counts = k), both_scores(repeated))
})

test_that("weights and clusters enter the error", {
  weighted <- \(rows, w) brier_of("a", "b")(rows, w * rows$w)
  table <- \(...) suppressWarnings(brier_table(study, y ~ a + b, ...))
  expect_result(table(weights = w), cohort_result(study, weighted))
  expect_result(table(cluster = site), both_scores(study, study$site))
  expect_result(table(weights = w, cluster = site), cohort_result(study, weighted, study$site))
})

test_that("a survey has the error of a mean under its design", {
  skip_without("survey")
  design <- survey::svydesign(~site, strata = ~arm, weights = ~w, data = study, nest = TRUE)
  expected <- survey::svymean(~ I((a - y)^2) + I((b - y)^2), design)
  expect_result(
    brier_table(design, y ~ a + b),
    list(estimate = coef(expected), covariance = vcov(expected))
  )
})

test_that("censored rows pass their weight on, and a competing event makes a control", {
  at_horizon <- function(rows, w) {
    is_known <- rows$time > 0.6 | rows$status > 0
    masses <- is_known * w / slow_uncensored(rows, rows$time, 0.6, w)
    slow_brier(rows$time <= 0.6 & rows$status == 1, rows$a, masses)
  }
  set.seed(2)
  for (competing in c(0, 0.5)) {
    rows <- transform(followed(150, competing = competing), a = plogis(a))
    formula <- if (competing > 0) Surv(time, state) ~ a else Surv(time, status) ~ a
    table <- brier_table(rows, formula, times = 0.6)
    expect_close(table$estimate, at_horizon(rows, rep(1, 150)))
    # The core takes the censoring's influence from its hazard, which differs by terms of 1 / n.
    expect_close(table$std.error / sqrt(150 * var(numerical_influence(rows, at_horizon))), 1, 1e-3)
  }
})

test_that("folds and imputations are pooled by the published rules", {
  expect_result(
    brier_table(study, y ~ a + b, folds = fold),
    nadeau_bengio(lapply(split(study, study$fold), both_scores))
  )
  set.seed(3)
  completed <- lapply(1:3, \(imputation) transform(study, a = replace(a, 31:60, runif(30))))
  expect_result(
    brier_table(as_imputations(completed), y ~ a + b),
    rubin(lapply(completed, both_scores))
  )
})

test_that("a glm is judged by its risks for new data", {
  fit <- glm(y ~ a + b, binomial, study[1:45, ])
  rows <- study[46:90, ]
  rows$risk <- predict(fit, rows, type = "response")
  expect_result(
    brier_table(list(model = fit), newdata = rows),
    cohort_result(rows, brier_of("risk"))
  )
})

test_that("a marker that is named for the control is taken from 1", {
  rows <- with(study, data.frame(truth = c("no", "yes")[y + 1], .pred_no = 1 - a, .pred_yes = b))
  expect_result(brier_table(rows, truth ~ .pred_no + .pred_yes), both_scores(study))
  expect_result(brier_table(rows, truth ~ .pred_no), cohort_result(study, brier_of("a")))
})

test_that("scores that are no risks are refused", {
  expect_error(brier_table(study, y ~ a + c), "from 0 to 1", class = "rustroc_score")
  expect_error(brier_table(study, y ~ I(a - 0.5)), "from 0 to 1", class = "rustroc_score")
  imputed <- as_imputations(list(study, transform(study, a = a + 0.5)))
  expect_error(brier_table(imputed, y ~ a), "from 0 to 1", class = "rustroc_score")

  skip_without("survival")
  set.seed(4)
  rows <- followed(90)
  fit <- survival::coxph(survival::Surv(time, status) ~ a, rows, y = FALSE)
  expect_error(
    brier_table(list(cox = fit), newdata = rows, times = 0.6),
    "survival model",
    class = "rustroc_score"
  )
})

test_that("a risk has one horizon, and each function offers its own measures", {
  rows <- transform(study, time = w)
  expect_error(brier_table(rows, Surv(time, y) ~ a), "times")
  expect_error(brier_table(rows, Surv(time, y) ~ a, times = 1:2), "one horizon")
  expect_error(calibration_table(study, y ~ a, measure = "auc"), "brier")
  expect_error(brier_table(study, y ~ a, average = "macro"), "'average' is not used")
  expect_error(auc_table(study, y ~ a, measure = "brier"), class = "rustroc_error")
})

# The true risks are logistic in a normal score, of which members of a cluster share half.
simulate_brier <- function(n, prevalence, members, runs = 1000) {
  risks_at <- \(intercept) plogis(intercept + 1.5 * qnorm(ppoints(1e4)))
  intercept <- uniroot(\(at) mean(risks_at(at)) - prevalence, c(-10, 10))$root
  truth <- mean(risks_at(intercept) * (1 - risks_at(intercept)))
  site <- rep(seq_len(n * runs / members), each = members)
  risk <- plogis(intercept + 1.5 * (rnorm(n * runs) + rnorm(max(site))[site]) / sqrt(2))
  rows <- data.frame(y = rbinom(n * runs, 1, risk), risk, site, run = rep(seq_len(runs), each = n))
  cluster <- if (members > 1) "site"
  table <- suppressWarnings(brier_table(rows, y ~ risk, by = "run", cluster = !!cluster))
  # A sample with fewer than two cases, or clusters of them, has no interval.
  rejects <- \(value) mean(value < table$conf.low | table$conf.high < value, na.rm = TRUE)
  c(coverage = 1 - rejects(truth), power = rejects(1.5 * truth), none = mean(is.na(table$conf.low)))
}

test_that("its interval covers, and rejects a value that is half as large again", {
  skip_unless_slow()
  set.seed(5)
  cells <- expand.grid(n = c(50, 150, 500), prevalence = c(0.3, 0.05), members = c(1, 10))
  cells <- cbind(cells, do.call(rbind, do.call(Map, c(simulate_brier, cells))))
  expect_gte(min(cells$coverage), 0.93)
  expect_gt(min(with(cells, power[n >= 150 & prevalence == 0.3])), 0.85)
  expect_gt(min(with(cells, power[n == 500])), 0.3)
  expect_lt(max(with(cells, none[n >= 150])), 0.05)
})

test_that("a contrast that recalibration leaves fixed has no test", {
  scores <- transform(titanic_scores, lower = plogis(qlogis(logistic) - 2))
  measures <- c("slope", "intercept")
  expect_warning(
    found <- compare_calibration(scores, survived ~ logistic + lower, measure = measures),
    "same in every sample"
  )
  expect_close(found$contrasts$estimate, c(0, -2), 1e-8)
  expect_false(any(c(found$contrasts$p.value, found$global$p.value) < 1, na.rm = TRUE))
})

test_that("prints say when risks are those of the other class", {
  expect_output(print(calibration_table(titanic_scores, survived ~ I(1 - logistic))), "other class")
  expect_output(print(validation_report(titanic_scores, survived ~ I(1 - logistic))), "other class")
  expect_output(print(gains_table(titanic_scores, survived ~ I(-logistic))), "fewest cases")
  usual <- capture.output(calibration_table(titanic_scores, survived ~ logistic))
  expect_no_match(usual, "other class")
})
