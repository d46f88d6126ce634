# Censoring that depends on covariates.

# The sickest are lost first. The true area at time 0.8 is 0.813.
sickest_lost <- function(n, slope = 0.8) {
  m <- rnorm(n)
  event <- rexp(n, exp(m))
  loss <- rexp(n, exp(slope * m))
  data.frame(time = pmin(event, loss), status = +(event <= loss), m, b = m + rnorm(n), x = rnorm(n))
}

printed <- function(x) gsub("\\s+", " ", paste(capture.output(print(x)), collapse = " "))
at_horizon_of <- function(d, formula = Surv(time, status) ~ m, ...) {
  auc_table(d, formula, times = 0.8, ...)
}

test_that("a Cox model of the censoring gives riskRegression's area", {
  skip_without("survival")
  area <- \(d) auc_table(d, Surv(time, status == 2) ~ bili, times = 1825, censoring = ~ age + bili)
  # Score() keeps a death at risk of a censoring on its own day, which moves the fifth digit.
  found <- area(survival::pbc)
  expect_equal(found$estimate, 0.858539816, tolerance = 5e-5)
  expect_equal(found$std.error, 0.021861015, tolerance = 0.003)
  expect_match(printed(found), "Cox model of age + bili", fixed = TRUE)
})

test_that("the area and its error follow the fit, with ties, weights and competing risks", {
  skip_without("survival")
  set.seed(1)
  d <- followed(50, step = 0.1, competing = 0.3)
  d$kind <- factor(d$site %% 3)
  area <- \(w) cox_area(d, d$a, ~ b + kind, 0.65, w)
  found <- auc_table(d, Surv(time, state) ~ a, weights = w, times = 0.65, censoring = ~ b + kind)
  expect_close(found$estimate, area(d$w), 1e-8)
  terms <- vapply(1:50, \(row) area(d$w * (1 + 1e-5 * (1:50 == row))) - area(d$w), 0) / 1e-5
  expect_equal(found$std.error, sqrt(sum(terms^2) * 50 / 49), tolerance = 1e-4)
})

test_that("counts, groups and every kind of data give the result of the plain rows", {
  set.seed(2)
  d <- cbind(sickest_lost(400), k = 1:2, g = rep(c("u", "v"), each = 200))
  d[201:400, 1:5] <- sickest_lost(200, 0)
  shown <- \(table) c(table$estimate, table$std.error)
  for (censoring in list(NULL, ~ m + x)) {
    table <- \(data, ...) shown(at_horizon_of(data, censoring = censoring, ...))
    expect_close(table(d[1:200, ], counts = k), table(d[rep(1:200, d$k[1:200]), ]), 1e-8)
    expect_close(table(d, by = g), c(rbind(table(d[1:200, ]), table(d[201:400, ]))), 1e-9)
    expect_close(table(as.matrix(d[1:5])), table(d), 1e-9)
  }
  expect_match(printed(at_horizon_of(d, by = g)), "depends on m in \"u\",", fixed = TRUE)
  lapply(c("Matrix", "survey", "dbplyr", "RSQLite"), skip_without)
  expect_close(table(Matrix::Matrix(as.matrix(d[1:5]), sparse = TRUE)), table(d), 1e-8)
  expect_close(table(survey::svydesign(~1, weights = ~k, data = d)), table(d, weights = k), 1e-8)
  connection <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(connection))
  expect_close(table(dplyr::copy_to(connection, d)), table(d), 1e-9)
})

test_that("accuracy, calibration and curves have the same weights", {
  skip_without("survival")
  set.seed(3)
  d <- transform(sickest_lost(300), risk = plogis(m))
  mass <- cox_weights(d, ~ m + x, 0.8)
  y <- d$time <= 0.8 & d$status == 1
  ask <- \(verb, ...) verb(d, Surv(time, status) ~ risk, times = 0.8, censoring = ~ m + x, ...)
  found <- ask(accuracy_table, threshold = 0.5, measure = "sensitivity")
  expect_close(found$estimate, weighted.mean(d$risk >= 0.5, mass * y), 1e-6)
  found <- ask(calibration_table, measure = "brier")
  expect_close(found$estimate, weighted.mean((y - d$risk)^2, mass), 1e-6)
  table <- ask(auc_table)
  curve <- roc(Surv(time, status) ~ m, d, times = 0.8, censoring = ~ m + x, direction = "<")
  expect_close(c(auc(curve), var(curve)), c(table$estimate, table$std.error^2), 1e-9)
  curve$censoring <- curve$censoring[-1, ]
  expect_error(var(curve), class = "rustroc_damaged")
})

test_that("the default is a Cox model of normal scores, up to the horizon", {
  d <- transform(pbc_data(), status = +dead, normal = qnorm((rank(b) - 0.5) / 418))
  cut <- transform(d, time = pmin(time, 1825.5), status = status * (time <= 1825))
  found <- auc_table(d, Surv(time, dead) ~ b, times = 1825)
  expect_close(found$estimate, cox_area(cut, d$b, ~normal, 1825), 1e-8)
})

test_that("the default conditions on a marker only if censoring clearly depends on it", {
  set.seed(4)
  d <- sickest_lost(40000)
  found <- at_horizon_of(d, Surv(time, status) ~ m + x)
  expect_lt(abs(found$estimate[1] - 0.813), 0.007)
  expect_match(printed(found), "Censoring clearly depends on m, so")
  expect_gt(at_horizon_of(d, censoring = ~1)$estimate, 0.828)
  expect_close(at_horizon_of(d, Surv(time, status) ~ exp(m))$estimate, found$estimate[1], 1e-12)
  # Censoring after the horizon does not matter, whatever it is like.
  ends <- runif(40000, 0.8, 1)
  cut <- transform(d, time = pmin(time, ends), status = status * (time <= ends))
  expect_close(at_horizon_of(cut)$estimate, found$estimate[1], 1e-9)
  d <- sickest_lost(500, 0)
  expect_identical(at_horizon_of(d), at_horizon_of(d, censoring = ~1))
  # Copies of a subject are no evidence, if they are known to be copies.
  copies <- transform(d[rep(1:100, 200), ], subject = 1:100)
  expect_no_match(printed(at_horizon_of(copies, cluster = subject)), "clearly")
})

test_that("paired curves each keep their own censoring, also in a bootstrap", {
  set.seed(5)
  d <- sickest_lost(1500)
  d$b[1:5] <- NA
  curves <- roc(Surv(time, status) ~ x + m, d, times = 0.8, direction = "<")
  own <- vapply(curves, auc, 0)
  expect_close(own[[2]], at_horizon_of(d)$estimate, 1e-9)
  expect_close(compare_auc(curves)$estimates$estimate, unname(own), 1e-9)
  expect_close(auc_table(curves)$estimate, unname(own), 1e-9)
  rate <- \(data) accuracy_table(data, threshold = 0, measure = "sensitivity")$estimate
  expect_close(rate(curves), c(rate(curves[[1]]), rate(curves[[2]])), 1e-9)
  drawn <- ci.auc(curves[[2]], method = "bootstrap", boot.n = 200)
  expect_lt(abs(drawn[2] - own[[2]]), 0.005)
  gapped <- roc(Surv(time, status) ~ b, d, times = 0.8, direction = "<")
  expect_close(auc_table(list(m = curves[[2]], b = gapped))$estimate[2], c(auc(gapped)), 1e-9)
  error <- \(test) abs(diff(own)) / abs(test$statistic)
  paired <- roc.test(curves[[1]], curves[[2]], method = "bootstrap", boot.n = 200)
  expect_close(unname(paired$estimate), unname(own), 1e-9)
  expect_close(error(paired), compare_auc(curves)$contrasts$std.error, 0.2)
})

test_that("the choice and the interval together keep their level, and have power", {
  skip_unless_slow()
  set.seed(6)
  for (slope in c(0, 0.3, 0.8)) {
    d <- cbind(sickest_lost(400 * 500, slope), run = 1:400)
    found <- suppressWarnings(at_horizon_of(d, by = run))
    expect_lt(mean(found$conf.low > 0.813 | found$conf.high < 0.813), 0.08)
    expect_gt(mean(found$conf.low > 0.72), 0.8)
    is_changed <- found$estimate != at_horizon_of(d, by = run, censoring = ~1)$estimate
    if (slope == 0) expect_lt(mean(is_changed), 0.01)
  }
  expect_gt(mean(is_changed), 0.99)
})

test_that("weights that explode are capped, with a warning", {
  set.seed(7)
  d <- sickest_lost(400, 0)
  d$frail <- seq_len(400) <= 120
  d[d$frail, c("time", "status")] <- list(runif(120, 0, 0.05), 0)
  expect_warning(at_horizon_of(d, censoring = ~frail), class = "rustroc_censoring_weights")
  d$x <- ifelse(d$frail, 3, 0)
  d[1, c("time", "status", "x")] <- list(2, 1, 3.5)
  curve <- suppressWarnings(roc(Surv(time, status) ~ m, d, times = 0.8, censoring = ~x))
  weights <- at_horizon(study_of(curve))$rows$design$weights
  expect_close(max(weights), sqrt(400) / slow_uncensored(d, 0.8, 0.8, rep(1, 400)), 1e-9)
})

test_that("covariates may be missing, constant or aliased, and slips are refused", {
  set.seed(8)
  d <- transform(sickest_lost(200), one = 1, word = "a", gap = replace(x, 1:30, NA))
  area <- \(censoring) at_horizon_of(d, censoring = censoring)$estimate
  expect_identical(area(~ one + word), area(~1))
  expect_close(area(~ m + I(2 * m + 1e6)), area(~m), 1e-9)
  expect_close(area(~gap), area(~ is.na(gap) + replace(gap, 1:30, 7)), 1e-9)
  for (slip in list("m", y ~ m, ~., ~ I(m / 0))) {
    expect_error(area(slip), class = "rustroc_censoring")
  }
  expect_error(at_horizon_of(d, censoring = m), class = "rustroc_censoring")
  expect_error(area(~nothing), class = "rustroc_column")
  expect_error(area(~ factor(x)), class = "rustroc_limit")
  expect_error(auc_table(d, status ~ m, censoring = ~x), class = "rustroc_unused_argument")
  expect_error(
    at_horizon_of(d, censoring = ~x, measure = "uno"),
    "'censoring' together with Uno",
    class = "rustroc_unsupported"
  )
})
