# Delayed entry at a horizon, and the subjects of start-stop rows.

late <- Surv(entry, time, state) ~ a

# Of `n` subjects, those who are still followed at their entry. A share `early` enter at the start.
entered <- function(n, step = 1e-9, competing = 0, early = 0.3) {
  skip_without("survival")
  d <- followed(n, step, competing)
  d$entry <- floor(runif(n, 0, 1.2) / step) * step * (runif(n) > early)
  d[d$entry < d$time, ]
}

entry_area <- function(d, horizon, w = rep(1, nrow(d)), competing = "control", floor = 0) {
  masses <- entry_masses(d, horizon, w, floor)
  has_ended <- d$time <= horizon
  is_case <- has_ended & d$status == 1
  is_control <- !is_case & !(has_ended & d$status == 2 & competing == "exclude")
  slow_share(outer(masses * is_case, masses * is_control), d$a)$estimate
}

test_that("the area with delayed entry is that of brute force, and its error the derivative's", {
  set.seed(1)
  d <- entered(160, step = 0.1, competing = 0.4)
  n <- nrow(d)
  # Entries, events and censorings are tied with the first horizon.
  for (horizon in c(5 * 0.1, 0.85)) {
    for (competing in c("control", "exclude")) {
      area <- \(w) entry_area(d, horizon, w, competing)
      moved <- \(row, by) area(replace(d$w, row, d$w[row] * (1 + by)))
      terms <- vapply(seq_len(n), \(row) (moved(row, 1e-5) - moved(row, -1e-5)) / 2e-5, 0)
      found <- auc_table(d, late, times = horizon, weights = w, competing = competing)
      expect_close(found$estimate, area(d$w), 1e-12)
      expect_close(found$std.error, sqrt(sum(terms^2) * n / (n - 1)), 1e-7)
    }
  }
})

test_that("the weights give survival's curve, and without late entry those of censoring", {
  set.seed(2)
  d <- entered(400, step = 0.05, competing = 0.4)
  fit <- survival::survfit(survival::Surv(entry, time, state) ~ 1, d, id = seq_len(nrow(d)))
  curve <- roc(late, d, times = 0.72, direction = "<")
  all_positive <- coords(curve, -Inf, "threshold", c("tp", "fp"))
  expect_close(all_positive$tp / nrow(d), summary(fit, 0.72)$pstate[2], 1e-10)
  expect_close(all_positive$tp + all_positive$fp, nrow(d), 1e-10)
  d$entry <- 0
  area <- \(formula) auc_table(d, formula, times = c(0.5, 1), censoring = ~1)$estimate
  expect_close(area(late), area(Surv(time, state) ~ a), 1e-12)
})

test_that("curves, their bootstrap and counts take delayed entry", {
  set.seed(3)
  d <- entered(600, step = 0.05)
  found <- auc_table(d, late, times = 0.7)
  curve <- roc(late, d, times = 0.7, direction = "<")
  expect_close(c(auc(curve), var(curve)), c(found$estimate, found$std.error^2), 1e-10)
  expect_close(sqrt(var(curve, method = "bootstrap", boot.n = 1000)) / found$std.error, 1, 0.1)
  expect_output(print(curve), paste(found$n.controls, "controls"))
  other <- roc(Surv(time, state) ~ a, d[1:200, ], times = 0.7, direction = "<", censoring = ~1)
  both <- compare_auc(list(one = curve, other = other), paired = FALSE)
  expect_close(both$estimates$estimate, c(auc(curve), auc(other)), 1e-10)
  d$k <- rep_len(1:3, nrow(d))
  counted <- auc_table(d, late, times = 0.7, counts = k)
  repeated <- auc_table(d[rep(seq_len(nrow(d)), d$k), ], late, times = 0.7)
  expect_close(counted$std.error, repeated$std.error, 1e-10)
})

test_that("an event among the first to enter is capped, and the advice works", {
  set.seed(4)
  d <- entered(400)
  d <- transform(d, entry = entry + 0.1, time = time + 0.1)
  d[1, c("entry", "time", "status", "state")] <- list(0, 0.05, 1, "1")
  expect_warning(found <- auc_table(d, late, times = 0.8), class = "rustroc_entry_weights")
  expect_close(found$estimate, entry_area(d, 0.8, floor = nrow(d)^(1 / 3)), 1e-12)
  expect_no_warning(auc_table(
    d[d$time > 0.1, ],
    Surv(pmax(entry, 0.1), time, state) ~ a,
    times = 1
  ))
  expect_warning(auc_table(d, late, times = 0.07), "nobody is at risk", class = "rustroc_horizon")
})

test_that("what cannot take delayed entry is refused by name", {
  set.seed(5)
  d <- transform(entered(200), risk = plogis(a))
  refused <- \(code, words) expect_error(code, words, class = "rustroc_unsupported")
  refused(auc_table(d, late, times = 0.5, censoring = ~b), "'censoring'.*delayed entry")
  refused(calibration_table(d, Surv(entry, time, status) ~ risk, times = 0.5), "delayed entry")
  visits <- Surv(start, stop, event) ~ age + cluster(id)
  for (verb in list(auc_table, gains_table, precision_recall)) {
    refused(verb(survival::heart, visits, times = 100), "several start-stop rows")
  }
  visits <- Surv(start, stop, event) ~ age
  refused(roc(visits, survival::heart, cluster = id, times = 100), "several start-stop rows")
})

test_that("a row without a time at risk is left out", {
  set.seed(7)
  d <- entered(200)
  area <- \(rows) auc_table(rows, late, times = 0.5)$estimate
  d$entry[1] <- NA
  expect_identical(area(d), area(d[-1, ]))
  d$entry[2] <- d$time[2]
  expect_warning(found <- area(d))
  expect_identical(found, area(d[-(1:2), ]))
})

test_that("a subject of several start-stop rows counts once", {
  skip_without("survival")
  heart <- transform(survival::heart, site = id %% 10)
  harrell <- \(...) auc_table(heart, Surv(start, stop, event) ~ age, measure = "harrell", ...)
  words <- \(table) paste(capture.output(print(table)), collapse = " ")
  for (found in list(harrell(cluster = id), harrell(cluster = site, id = id))) {
    expect_equal(c(found$n.subjects, found$n.events), c(103, 75))
    expect_match(words(found), "Their number is 28\\.")
  }
  for (found in list(harrell(), harrell(cluster = site))) {
    expect_equal(found$n.subjects, 172)
    expect_match(words(found), "Each row counts as a subject")
  }
  expect_equal(harrell(cluster = id, by = transplant)$n.subjects, c(103, 69))
  heart$age[heart$transplant == 1 & heart$id < 50] <- NA
  expect_equal(suppressMessages(harrell(cluster = id))$n.subjects, 103)
})

test_that("with delayed entry the area is unbiased, keeps its level and has power", {
  skip_unless_slow()
  set.seed(6)
  d <- entered(500 * 400)
  d <- transform(d, run = sample(500, nrow(d), TRUE), c = round(a + rnorm(nrow(d)), 1))
  # A marker's chance of an event by time 1 is known.
  a <- -60:60 / 10
  risk <- 1 - exp(-exp(a))
  truth <- slow_share(outer(dnorm(a) * risk, dnorm(a) * (1 - risk)), a)$estimate
  formula <- Surv(entry, time, status) ~ b + c + a
  found <- compare_auc(d, formula, times = 1, by = run, reference = "b", p.adjust.method = "none")
  own <- found$estimates[found$estimates$marker == "a", ]
  expect_lt(abs(mean(own$estimate) - truth), 0.005)
  expect_close(sqrt(mean(own$std.error^2)) / sd(own$estimate), 1, 0.1)
  expect_lt(mean(own$conf.low > truth | own$conf.high < truth), 0.075)
  rejects <- rowMeans(matrix(found$contrasts$p.value < 0.05, 2))
  expect_lt(rejects[1], 0.075)
  expect_gt(rejects[2], 0.5)
})

test_that("entry at 0 is no delay, and a period without anyone at risk is named", {
  set.seed(1)
  d <- data.frame(a = rnorm(2000), entry = 0)
  ends <- cbind(rexp(2000, exp(d$a)), rexp(2000, exp(d$a)))
  d[c("time", "status")] <- list(pmin(ends[, 1], ends[, 2]), ends[, 1] < ends[, 2])
  area <- \(formula, times = 0.5) auc_table(d, formula, times = times)$estimate
  expect_equal(area(Surv(entry, time, status) ~ a), area(Surv(time, status) ~ a))
  d[1:1000, "time"] <- pmin(d$time[1:1000], 1)
  d[-(1:1000), c("entry", "time")] <- list(3, 3 + d$time[-(1:1000)])
  expect_warning(area(Surv(entry, time, status) ~ a, 3.5), "Nobody is at risk from time 1 to 3")
  other <- transform(d, entry = 0, time = time + 1, arm = "full")
  both <- rbind(transform(d, arm = "gap"), other)
  ask <- \() auc_table(both, Surv(entry, time, status) ~ a, times = 3.5, by = arm)
  expect_warning(ask(), "Nobody of one group is at risk from time 1 to 3")
})
