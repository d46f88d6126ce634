curve_at <- function(d, formula = Surv(time, state) ~ a, times = 0.5, ...) {
  roc(formula, d, times = times, direction = "<", ...)
}

test_that("a curve at a horizon has the table's area, interval and test", {
  set.seed(1)
  d <- followed(400, 0.05, competing = 0.3)
  d$b[1:5] <- NA
  curves <- curve_at(d, Surv(time, state) ~ a + b, weights = w, cluster = site)
  arguments <- list(d, Surv(time, state) ~ a + b, times = 0.5, weights = "w", cluster = "site")
  table <- do.call(auc_table, arguments)
  expect_equal(as.numeric(auc(curves$b)), table$estimate[2])
  expect_equal(var(curves$b), table$std.error[2]^2)
  expect_equal(ci.auc(curves$b, method = "hybrid")[1], table$conf.low[2])
  compared <- do.call(compare_auc, arguments)
  expect_equal(roc.test(curves$a, curves$b)$p.value, compared$contrasts$p.value)
  expect_equal(compare_auc(curves)$contrasts, compared$contrasts[-1])
  expect_equal(
    auc(unserialize(serialize(curves$a, NULL)), partial.auc = c(1, 0))[1],
    table$estimate[1]
  )
})

test_that("its rates are weighted, and predictive values use the cumulative incidence", {
  skip_without("survival")
  set.seed(2)
  d <- followed(300, 0.05, competing = 0.3)
  curve <- curve_at(d)
  weight <- 1 / slow_uncensored(d, d$time, 0.5, rep(1, 300))
  cases <- weight * (d$time <= 0.5 & d$status == 1)
  controls <- weight * (d$time > 0.5 | (d$time == 0.5 & d$status == 0) | d$status == 2)
  for (cut in c(-0.55, 0, 0.95)) {
    found <- coords(curve, cut, ret = c("tp", "fp", "sensitivity", "ppv"))
    called <- c(sum(cases[d$a >= cut]), sum(controls[d$a >= cut]))
    expect_equal(
      unlist(found),
      c(called, called[1] / c(sum(cases), sum(called))),
      ignore_attr = TRUE
    )
  }
  fit <- summary(survival::survfit(survival::Surv(time, state) ~ 1, d), times = 0.5)
  expect_equal(coords(curve, -Inf, ret = "ppv")[[1]], fit$pstate[, 2], ignore_attr = TRUE)
  best <- choose_threshold(curve, boot.n = 20)
  expect_equal(best$ppv, coords(curve, "best", ret = "ppv")[[1]])
  expect_true(best$ppv.low < best$ppv && best$ppv < best$ppv.high)
  steps <- precision_recall(curve)
  expect_equal(average_precision(curve), sum(diff(c(0, steps$recall)) * steps$precision))
  vectors <- roc(survival::Surv(d$time, d$state), d$a, times = 0.5, direction = "<")
  expect_equal(vectors$sensitivities, curve$sensitivities)
  expect_equal(roc(d, Surv(time, state), a, times = 0.5, quiet = TRUE)$auc[1], curve$auc[1])
  withr::local_pdf(NULL)
  expect_no_error(plot(curve, print.thres = TRUE, print.auc = TRUE))
})

test_that("a bootstrap estimates the censoring curve in each replicate", {
  set.seed(3)
  d <- followed(150, 0.05, competing = 0.3)
  set.seed(4)
  areas <- replicate(
    40,
    with(list(drawn = d[sample.int(150, replace = TRUE), ]), {
      slow_area(drawn, drawn$a, 0.5)$estimate
    })
  )
  set.seed(4)
  found <- var(curve_at(d), method = "bootstrap", boot.n = 40, boot.stratified = FALSE)
  expect_equal(found, stats::var(areas))

  d$state[d$status == 0] <- "1"
  plain <- roc(time <= 0.5 & state == "1" ~ a, d, direction = "<", quiet = TRUE)
  limits <- function(curve) {
    set.seed(5)
    suppressWarnings(c(
      ci.auc(curve, partial.auc = c(1, 0.8), boot.n = 30),
      ci.se(curve, 0.8, boot.n = 30),
      ci.auc(smooth(curve), boot.n = 10)
    ))
  }
  expect_equal(limits(curve_at(d)), limits(plain))
})

test_that("methods that need a simple sample refuse it, and so does an edited curve", {
  set.seed(6)
  d <- followed(200)
  curves <- curve_at(d, Surv(time, status) ~ a + b)
  refusal <- "cannot honour a censored outcome"
  expect_error(roc.test(curves$a, curves$b, method = "venkatraman"), refusal)
  expect_error(power.roc.test(curves$a), refusal)
  expect_error(smooth(curves$a, method = "density"), refusal)
  expect_error(var(curves$a, method = "obuchowski"), refusal)
  expect_error(as_pROC(curves$a), refusal)
  expect_error(curves$a$controls, "withheld")
  later <- curve_at(d, Surv(time, status) ~ a, times = 1)
  expect_error(roc.test(curves$a, later), "differ in 'times'")
  d$time <- d$time * ifelse(d$time > 0.5, 2, 0.9)
  expect_error(roc.test(curves$a, curve_at(d, Surv(time, status) ~ b)), "same follow-up")
  later$horizon$times <- 0.5
  expect_error(ci.auc(later), class = "rustroc_damaged")
})

test_that("a saved curve whose controls had to outlast the horizon keeps its area", {
  curve <- roc(Surv(years, dead) ~ a, pbc_data(), times = 5.5, direction = "<")
  curve$horizon <- list(times = 5, competing = "control")
  # From Score() of riskRegression 2026.03.11.
  expect_equal(ci.auc(curve)[2], 0.862416027)
})

test_that("a status that is a factor without levels is refused", {
  rows <- data.frame(time = 1:4, status = factor(NA), a = 1:4)
  expect_error(auc_table(rows, Surv(time, status) ~ a, times = 2), class = "rustroc_outcome")
})
