# Concordance with strata, delayed entry and competing risks; Hist(); and the integrated area.

value_of <- function(table) c(table$estimate, table$std.error)

test_that("strata and start-stop rows give the values of survival's concordance()", {
  skip_without("survival")
  expect_peer <- function(data, formula, estimate, variance, measure = "harrell", ...) {
    found <- auc_table(data, formula, measure = measure, ...)
    expect_close(c(found$estimate, found$std.error^2), c(estimate, variance), 1e-8)
  }
  within <- Surv(time, status) ~ I(-karno) + strata(celltype)
  expect_peer(survival::veteran, within, 0.694941125, 0.000640969)
  expect_peer(survival::veteran, within, 0.691969507, 0.000710840, "uno", times = 200)
  heart <- survival::heart
  fit <- survival::coxph(survival::Surv(start, stop, event) ~ age + surgery + transplant, heart)
  heart$lp <- predict(fit)
  expect_peer(heart, Surv(start, stop, event) ~ lp, 0.599800841, 0.001290128)
  expect_close(suppressWarnings(auc_table(fit, measure = "harrell"))$estimate, 0.599800841, 1e-8)
  # Ours has the factor for 103 clusters, in place of that for 172 rows.
  clustered <- 0.001265203 * 103 / 102 * 171 / 172
  expect_peer(heart, Surv(start, stop, event) ~ lp + cluster(id), 0.599800841, clustered)
})

test_that("every form of concordance counts the pairs that it should", {
  skip_without("survival")
  set.seed(1)
  d <- transform(followed(150, step = 0.1, competing = 0.4), g = site %% 3, entry = -1)
  for (power in c(0, 2)) {
    for (competing in c("control", "exclude")) {
      found <- auc_table(
        d,
        Surv(time, state) ~ a + strata(g),
        weights = w,
        measure = if (power == 0) "harrell" else "uno",
        times = c(0.35, 0.95),
        competing = competing
      )
      slow <- sapply(c(0.35, 0.95), slow_pairs, d = d, power = power, competing = competing)
      expect_close(value_of(found), c(t(slow)), 1e-9)
    }
  }
  d$entry <- floor(runif(150) * d$time * 9.9) / 10
  found <- auc_table(d, Surv(entry, time, state) ~ a + strata(g), weights = w, measure = "harrell")
  expect_close(value_of(found), slow_pairs(d, Inf, 0), 1e-9)
  d$status <- +(d$status == 1)
  d$half <- d$site > 6
  late <- Surv(entry, time, status) ~ a + strata(g)
  found <- auc_table(d, late, weights = w, by = half, measure = "harrell")
  expect_close(value_of(found), c(t(sapply(split(d, d$half), slow_pairs, Inf, 0))), 1e-9)
})

test_that("a row without a stratum is left out, and what has no method is refused by name", {
  skip_without("survival")
  set.seed(2)
  d <- transform(followed(100, competing = 0.3), g = c(NA, 1:3), entry = time / 2)
  d$dead <- d$status == 1
  harrell <- \(data, formula) value_of(auc_table(data, formula, measure = "harrell"))
  within <- Surv(time, dead) ~ a + strata(g)
  expect_identical(harrell(d, within), harrell(na.omit(d), within))
  expect_warning(harrell(d, Surv(time, dead) ~ a + strata(w)), "no two subjects can be compared")
  refused <- \(code, words) expect_error(code, words, class = "rustroc_unsupported")
  late <- Surv(entry, time, dead) ~ a
  for (verb in list(auc_table, gains_table, precision_recall, \(d, f, ...) roc(f, d, ...))) {
    refused(verb(d, within, times = 0.5), "strata\\(\\)")
  }
  refused(auc_table(d, dead ~ a + strata(g)), "without a censored outcome")
  refused(auc_table(d, late, measure = "uno"), "delayed entry.*Uno")
})

test_that("prodlim's Hist() is read as Surv() is", {
  # The objects are laid out as prodlim's Hist() returns them.
  hist <- function(columns, states, model, cens.type = "rightCensored") {
    structure(columns, class = "Hist", states = states, cens.type = cens.type, model = model)
  }
  set.seed(3)
  d <- followed(200, competing = 0.4)
  area <- \(formula, ...) value_of(auc_table(d, formula, times = 0.5, ...))
  one <- hist(cbind(time = d$time, status = d$status == 1), "1", "survival")
  expect_identical(area(one ~ a), area(Surv(time, status == 1) ~ a))
  columns <- cbind(time = d$time, status = d$status > 0, event = c(3, 1, 2)[d$status + 1])
  two <- hist(columns, c("u", "v"), "competing.risks")
  expect_identical(area(two ~ b, cause = "v"), area(Surv(time, state) ~ b, cause = 2))
  vague <- hist(cbind(L = d$time, R = d$time + 1, status = 2), "1", "survival", "intervalCensored")
  expect_error(area(vague ~ a), "interval-censored", class = "rustroc_unsupported")
})

test_that("the integrated area is the mean of the areas, with the variance of that mean", {
  set.seed(4)
  d <- followed(300)
  times <- c(0.2, 0.5, 0.9)
  d$both <- cbind(d$a, d$b, d$a + d$b)
  for (censoring in list(~1, ~b)) {
    ask <- \(verb, ...) {
      verb(d, Surv(time, status) ~ a + both, times = times, censoring = censoring, ...)
    }
    each <- ask(auc_table)
    mean_of <- cbind(each$marker == "a", each$marker == "both") / 3
    found <- ask(compare_auc, measure = "integrated.auc")
    expect_close(found$estimates$estimate, c(each$estimate %*% mean_of), 1e-12)
    expect_close(c(vcov(found)), c(t(mean_of) %*% vcov(each) %*% mean_of), 1e-12)
  }
  mean_area <- \(times, measure = "integrated.auc") {
    auc_table(d, Surv(time, status) ~ a, times = times, measure = measure)
  }
  slow <- vapply(times, \(time) slow_area(d, d$a, time)$estimate, 0)
  expect_close(mean_area(times)$estimate, mean(slow), 1e-12)
  expect_error(mean_area(1), class = "rustroc_argument")
  expect_error(mean_area(times, c("auc", "integrated.auc")), class = "rustroc_argument")
  expect_warning(mean_area(c(0, 1)), "first of 'times'", class = "rustroc_horizon")
})

test_that("the new intervals and contrasts keep their level, and have power", {
  skip_unless_slow()
  skip_without("survival")
  set.seed(5)
  d <- transform(followed(400 * 150, competing = 0.3), run = 1:400, noise = rnorm(400 * 150))
  d <- transform(d, c = round(a + rnorm(nrow(d)), 1), entry = time * runif(nrow(d)))
  expect_level <- function(outcome, ...) {
    formula <- update(outcome, . ~ b + c + noise + .)
    truth <- auc_table(d, formula, ...)$estimate[1]
    found <- compare_auc(d, formula, by = run, reference = "b", p.adjust.method = "none", ...)
    own <- found$estimates[found$estimates$marker == "b", ]
    expect_lt(mean(own$conf.low > truth | own$conf.high < truth), 0.08)
    rejects <- rowMeans(matrix(found$contrasts$p.value < 0.05, 2))
    expect_lt(rejects[1], 0.08)
    expect_gt(rejects[2], 0.5)
  }
  expect_level(Surv(time, state) ~ 1, times = 1:4 / 5, measure = "integrated.auc")
  expect_level(Surv(time, state) ~ 1, times = 1, measure = "uno")
  expect_level(Surv(entry, time, status == 1) ~ strata(site %% 3), measure = "harrell")
})
