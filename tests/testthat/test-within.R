# The expected values for large centres are the output of metafor 4.8.0, from areas and DeLong
# variances that were counted pair by pair.
large_centres <- function() {
  set.seed(30)
  sizes <- c(400, 2400, 800, 1200, 600, 3000, 1000, 1600, 500, 2000, 900, 1400)
  centre <- rep(seq_along(sizes), sizes)
  y <- stats::rbinom(length(centre), 1, 0.3)
  data.frame(centre, y, a = stats::rnorm(length(y)) + y * stats::rnorm(12, 1, 0.2)[centre])
}

# Levels of very unequal size, whose true areas have the mean `area`.
draw_levels <- function(count, size, area, spread, runs = 1) {
  sizes <- pmax(round(size * exp(stats::rnorm(count * runs) - 0.5)), 2)
  centre <- rep(seq_along(sizes), sizes)
  y <- stats::rbinom(length(centre), 1, 0.35)
  shift <- stats::qnorm(area) * sqrt(2 + spread^2)
  marker <- \() stats::rnorm(length(y)) + y * stats::rnorm(count * runs, shift, spread)[centre]
  data.frame(run = (centre - 1) %/% count, centre, y, a = marker(), b = marker(), shift)
}

covers <- function(table, value) mean(table$conf.low < value & value < table$conf.high)

test_that("large centres give what metafor gives", {
  found <- auc_table(large_centres(), y ~ a, within = centre)
  # rma() with the variances that follow from the sizes.
  expect_close(c(found$estimate, found$tau), c(0.758750265091, 0.057230636394), 1e-7)
  # rma(test = "knha") with each centre's own variance, on the scale of areas and of logits.
  expect_close(found$std.error, 0.01723087, 0.005)
  logits <- c(0.76209, 0.72363, 0.79671, 0.61647, 0.86457)
  expect_close(c(found$estimate, found$conf.low, found$conf.high), logits[1:3], 0.008)
  # The prediction also allows for the error of tau, which that of metafor does not.
  wider <- c(logits[4] - found$pred.low, found$pred.high - logits[5])
  expect_true(all(wider > 0 & wider < 0.04))
  gini <- auc_table(large_centres(), y ~ a, within = centre, measure = "gini")
  expect_close(c(gini$tau, gini$pred.low), c(2 * found$tau, 2 * found$pred.low - 1))
})

test_that("equal levels that differ much give the paired t test's error, also between groups", {
  set.seed(1)
  rows <- expand.grid(subject = 1:200, centre = 1:8)
  rows$y <- rows$subject %% 2
  marker <- \() stats::rnorm(1600) + rows$y * stats::rnorm(8, 0, 1)[rows$centre]
  rows <- transform(rows, a = marker(), b = marker())
  areas <- \(x) vapply(split(rows, ~centre), \(one) count_pairs(one$y, one[[x]]), 0)
  expected <- stats::t.test(areas("a") - areas("b"))
  stacked <- rbind(cbind(rows, arm = "a"), cbind(transform(rows, a = b), arm = "b"))
  for (found in list(
    compare_auc(rows, y ~ a + b, within = centre),
    compare_auc(stacked, y ~ a, by = arm, within = centre)
  )) {
    expect_close(found$contrasts$estimate, expected$estimate)
    expect_close(found$contrasts$std.error, expected$stderr)
  }
})

test_that("levels that agree by chance keep the error of their subjects", {
  one <- support_rows()
  found <- auc_table(merge(one, data.frame(centre = 1:4)), y ~ a, within = centre)
  expect_close(found$std.error, auc_table(one, y ~ a)$std.error / 2)
  expect_equal(c(found$tau, found$df), c(0, 3))
})

test_that("unequal levels have Satterthwaite's degrees of freedom", {
  sizes <- c(1, 1, 2, 3, 8)
  rows <- merge(support_rows(), data.frame(centre = rep(1:5, sizes)))
  share <- sizes / sum(sizes)
  residuals <- diag(5) - rep(share, each = 5)
  form <- t(residuals) %*% diag(share^2 / (1 - share)) %*% residuals %*% diag(1 / share)
  found <- calibration_table(rows, y ~ plogis(a), within = centre, measure = "brier")
  expect_close(found$df, sum(diag(form))^2 / sum(diag(form %*% form)))
})

test_that("a spread near the end of the range, and a prediction, cost degrees of freedom", {
  set.seed(4)
  rows <- expand.grid(subject = 1:400, centre = 1:6)
  rows$y <- rows$subject %% 2
  rows$a <- stats::rnorm(2400) + rows$y * rows$centre / 2
  found <- auc_table(rows, y ~ a, within = centre)
  reach <- stats::qt(0.975, 3) * sqrt(found$tau^2 + found$std.error^2)
  logit <- stats::qlogis(found$estimate) - reach / found$estimate / (1 - found$estimate)
  expect_close(found$pred.low, stats::plogis(logit))
})

test_that("a slope without a variance is left out", {
  rows <- transform(large_centres(), a = stats::plogis(a - 1))
  lone <- data.frame(centre = 13, y = c(0, 0, 0, 1, 0), a = c(0.1, 0.2, 0.3, 0.5, 0.501))
  ask <- \(rows) calibration_table(rows, y ~ a, within = centre, measure = "slope")
  expect_equal(ask(rbind(rows, lone))[3:9], ask(rows)[3:9])
})

test_that("tiny levels, areas of 1 and levels of one class neither dominate nor break it", {
  rows <- large_centres()
  tiny <- data.frame(centre = rep(21:26, each = 4), y = c(rep(0:1, 10), 1, 1, 1, 1))
  tiny$a <- tiny$y
  plain <- auc_table(rows, y ~ a, within = centre)
  found <- expect_silent(auc_table(rbind(rows, tiny), y ~ a, within = centre))
  expect_close(c(found$estimate, found$tau), c(plain$estimate, plain$tau), 0.01)
  expect_equal(c(found$n.levels, row_counts(found)$unused.level), c(17, 4))
  perfect <- auc_table(tiny, y ~ a, within = centre)
  expect_true(perfect$estimate == 1 && perfect$pred.low <= perfect$conf.low)
  expect_lt(perfect$conf.low, 0.9)
  # With one case for each user, nothing tells their spread from chance.
  users <- transform(rows[1:300, ], user = rep(1:60, each = 5), y = c(1, 0, 0, 0, 0))
  each <- vapply(split(users, ~user), \(one) count_pairs(one$y, one$a), 0)
  found <- auc_table(users, y ~ a, within = user)
  expect_close(c(found$estimate, found$std.error), c(mean(each), stats::t.test(each)$stderr))
  expect_true(is.na(found$tau) && is.na(found$pred.low))
})

test_that("the mean and the prediction keep their level from 5 to 100 levels", {
  skip_unless_slow()
  set.seed(2)
  cells <- list(c(5, 200, 0.75, 0.4), c(15, 70, 0.95, 0.5), c(100, 12, 0.75, 0.15))
  for (cell in cells) {
    rows <- draw_levels(cell[1], cell[2], cell[3], cell[4], runs = 600)
    found <- suppressWarnings(auc_table(rows, y ~ a, by = run, within = centre))
    found <- found[!is.na(found$pred.low), ]
    below <- \(area) stats::pnorm(stats::qnorm(area) * sqrt(2), rows$shift[1], cell[4])
    expect_gte(covers(found, cell[3]), 0.93)
    expect_gte(mean(below(found$pred.high) - below(found$pred.low)), 0.9)
    expect_lt(covers(found, cell[3] - 5 * stats::sd(found$estimate)), 0.3)
  }
})

test_that("risks that are right in small levels are found to be so", {
  skip_unless_slow()
  set.seed(3)
  rows <- draw_levels(20, 50, 0.5, 0, runs = 150)
  rows$risk <- stats::plogis(rows$a - 1)
  rows$y <- stats::rbinom(nrow(rows), 1, rows$risk)
  ask <- \(key) calibration_table(rows, y ~ risk, by = run, within = centre, measure = key)
  slope <- ask("slope")
  expect_close(mean(slope$estimate), 1, 0.04)
  expect_lt(stats::sd(slope$estimate), 0.13)
  expect_close(mean(ask("oe.ratio")$estimate), 1, 0.01)
  expect_gte(mean(ask("ici")$conf.low == 0), 0.93)
})

test_that("the limits of a mean allow for a measure's bias in small levels", {
  skip_unless_slow()
  set.seed(5)
  rows <- draw_levels(100, 25, 0.76, 0, runs = 40)
  rows$a <- stats::plogis(stats::qlogis(0.35) + rows$shift * (rows$a - rows$shift / 2))
  found <- auc_table(
    rows,
    y ~ a,
    by = run,
    within = centre,
    measure = c("ks", "average.precision", "partial.auc"),
    partial.auc = c(1, 0.9)
  )
  expect_output(print(found), "too high in levels of this size")
  risks <- c("scaled.brier", "intercept")
  found <- split(found, ~measure)
  found[risks] <- lapply(risks, \(key) {
    calibration_table(rows, y ~ a, by = run, within = centre, measure = key)
  })
  shift <- rows$shift[1]
  integral <- \(f, from = -8) stats::integrate(f, from, 8)$value
  above <- \(x, mean = 0) stats::pnorm(x, mean, lower.tail = FALSE)
  risk <- \(x) stats::plogis(stats::qlogis(0.35) + shift * (x - shift / 2))
  truth <- c(
    ks = 2 * stats::pnorm(shift / 2) - 1,
    average.precision = integral(\(x) {
      stats::dnorm(x, shift) / (1 + 0.65 / 0.35 * above(x) / above(x, shift))
    }),
    partial.auc = integral(\(x) stats::dnorm(x) * above(x, shift), stats::qnorm(0.9)),
    scaled.brier = 1 - integral(\(x) stats::dnorm(x, shift) * (1 - risk(x))) / 0.65,
    intercept = 0
  )
  for (key in names(truth)) {
    expect_gte(covers(found[[key]], truth[[key]]), 0.92, label = key)
  }
  expect_gt(mean(found$ks$conf.low), 0.15)
})

test_that("accuracy is pooled over the levels that have each class", {
  rows <- large_centres()
  found <- accuracy_table(rows, y ~ a, 0.5, within = centre, measure = c("sensitivity", "ppv"))
  # metafor's rma() of the proportions, with variances in inverse proportion to the cases.
  expect_close(c(found$estimate[1], found$tau[1]), c(0.693446346, 0.090038360), 1e-6)
  healthy <- rbind(rows, data.frame(centre = 13, y = 0, a = rep(0:1, 50)))
  more <- accuracy_table(
    healthy,
    y ~ a,
    0.5,
    within = centre,
    measure = c("sensitivity", "specificity")
  )
  expect_close(c(more$estimate[1], more$n.levels), c(found$estimate[1], 12, 13))
  stated <- accuracy_table(
    rows,
    y ~ a,
    0.5,
    within = centre,
    measure = "prevalence",
    prevalence = 0.1
  )
  expect_close(c(stated$pred.low, stated$pred.high, stated$tau), c(0.1, 0.1, 0))
})

test_that("levels that agree by chance are no more precise than their subjects", {
  rows <- data.frame(centre = rep(1:10, each = 3), y = c(0, 1, 1), a = c(0, 0, 1))
  found <- accuracy_table(rows, y ~ a, within = centre, measure = "sensitivity")
  expect_lte(found$conf.low, stats::binom.test(10, 20)$conf.int[1])
})

test_that("accuracy over levels keeps its level, and its contrasts have power", {
  skip_unless_slow()
  set.seed(6)
  rows <- draw_levels(12, 80, 0.8, 0.5, runs = 300)
  found <- accuracy_table(
    rows,
    y ~ a,
    0.5,
    by = run,
    within = centre,
    measure = c("sensitivity", "lr.positive")
  )
  found <- split(found, ~measure)
  sensitivity <- stats::pnorm((rows$shift[1] - 0.5) / sqrt(1.25))
  expect_gte(covers(found$sensitivity, sensitivity), 0.93)
  expect_gte(covers(found$lr.positive, sensitivity / stats::pnorm(-0.5)), 0.93)
  below <- \(rate) stats::pnorm(stats::qnorm(rate) + 0.5, rows$shift[1], 0.5)
  expect_gte(mean(below(found$sensitivity$pred.high) - below(found$sensitivity$pred.low)), 0.9)
  ask <- \(formula) {
    compare_accuracy(rows, formula, 0.5, by = run, within = centre, measure = "sensitivity")
  }
  expect_gte(covers(ask(y ~ a + b), 0), 0.93)
  expect_lt(covers(ask(y ~ a + I(b - y)), 0), 0.2)
})

test_that("each level may have its own folds, or be one", {
  rows <- transform(large_centres(), fold = 1:2)
  plain <- auc_table(rows, y ~ a, within = centre)
  expect_equal(auc_table(rows, y ~ a, within = centre, folds = centre)[2:8], plain[2:8])
  folded <- auc_table(rows, y ~ a, within = centre, folds = fold)
  expect_close(folded$estimate, plain$estimate, 0.003)
  expect_close(folded$tau, plain$tau, 0.01)
})

test_that("institutions of very unequal size give about the case-weighted mean, also as folds", {
  skip_without("survival")
  lung <- subset(survival::lung, !is.na(inst))
  ask <- \(...) suppressWarnings(auc_table(lung, Surv(time, status) ~ ph.ecog, times = 365, ...))
  expect_close(ask(within = inst)$estimate, 0.61, 0.005)
  expect_lt(abs(ask(folds = inst)$estimate - 0.61), 0.02)
  expect_output(print(ask(folds = inst)), "differ much in size")
})

test_that("a mean risk is refused if small levels that end early would bias it", {
  set.seed(4)
  rows <- data.frame(centre = rep(1:100, each = 12), a = stats::rnorm(1200))
  event <- stats::rexp(1200, exp(0.7 * rows$a))
  rows$time <- pmin(event, stats::runif(1200, 0, 4))
  rows$status <- rows$time == event
  ask <- function(times) {
    accuracy_table(
      rows,
      Surv(time, status) ~ a,
      0,
      times = times,
      within = centre,
      measure = "prevalence"
    )
  }
  expect_error(ask(2), "understate the risk")
  expect_close(ask(0.5)$estimate, mean(event <= 0.5), 0.01)
})

test_that("uneven folds count by their subjects, up to the mean number", {
  rows <- transform(support_rows(), fold = rep(1:4, c(20, 40, 210, 210)))
  each <- auc_table(rows, y ~ a, by = fold)
  shares <- c(20, 40, 120, 120) / 300
  found <- auc_table(rows, y ~ a, folds = fold, refit = FALSE)
  expect_close(found$estimate, sum(shares * each$estimate))
  expect_close(found$std.error, sqrt(sum(shares^2 * each$std.error^2)))
})

test_that("what cannot be pooled is refused with advice", {
  rows <- support_rows()
  expect_error(auc_table(rows, y ~ a, by = group, within = group), "leave out 'within'")
  expect_error(auc_table(rows, y ~ a, cluster = site, within = k), "not independent")
  expect_error(auc_table(transform(rows, k = NA), y ~ a, within = k), "'within' is missing")
  own <- data.frame(k = unique(rows$k), threshold = 0)
  expect_error(accuracy_table(rows, y ~ a, own, within = k), "Name 'k' as 'by'")
  expect_error(gains_table(rows, y ~ a, within = k), "gains table.*as 'by'")
  expect_error(validation_report(rows, y ~ plogis(a), within = k), "calibration curve.*as 'by'")
  expect_error(accuracy_table(rows, y ~ a, specificity = 0.9, within = k), "Give a 'threshold'")
  expect_error(auc_table(rows, y ~ a, within = k, test = "mann.whitney"), "'within'")
})

test_that("the print, the text and the figure show the levels and the prediction", {
  rows <- transform(support_rows(), centre = c("Mean", "x", "y"))
  found <- auc_table(rows, y ~ a + b, within = centre)
  expect_output(print(found), "95% PI +tau.*Random-effect mean over the levels of centre")
  expect_in(c("95% prediction interval", "Tau", "Levels"), names(format(found)))
  skip_without("ggplot2")
  each <- auc_table(rows, y ~ a + b, by = centre)
  for (result in list(found, compare_auc(rows, y ~ a + b, within = centre))) {
    drawn <- ggplot2::autoplot(result)$data
    expect_equal(unique(drawn$centre), c("'Mean'", "x", "y", "Mean", "Prediction"))
    own <- drawn$marker == "b"
    expected <- c(each$conf.low[each$marker == "b"], found$conf.low[2], found$pred.low[2])
    expect_close(drawn$.low[own], expected)
  }
})

test_that("the legend of tau and PI comes with those columns", {
  rows <- transform(titanic_scores, centre = seq_along(survived) %% 4)
  models <- survived ~ logistic + neural_net
  printed <- function(verb, ...) capture_output(print(verb(rows, models, ..., within = centre)))
  expect_match(printed(auc_table), "Tau: .*PI: ")
  expect_match(printed(compare_auc), "Tau: .*PI: ")
  expect_match(printed(accuracy_table, 0.5), "Tau: .*PI: ")
  expect_no_match(printed(compare_accuracy, 0.5), "Tau|PI")
})

test_that("labels that look the same but are composed differently are named", {
  rows <- transform(support_rows(), centre = c("S\u00fcd", "Su\u0308d", "Nord"))
  expect_warning(auc_table(rows, y ~ a, within = centre), "Unicode form")
})
