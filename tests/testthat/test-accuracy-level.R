ignore_level_warnings()

limits_of <- function(table) unname(cbind(table$conf.low, table$conf.high))
error_of <- function(table, truth) mean(truth < table$conf.low | truth > table$conf.high)
width_of <- function(table) mean(table$conf.high - table$conf.low) / (3.92 * sd(table$estimate))

# Cohorts with two markers that are alike, and whose cases lie `shift` above the controls.
cohorts <- function(runs, size, prevalence, shift) {
  y <- rbinom(runs * size, 1, prevalence)
  shared <- rnorm(runs * size)
  marker <- function() shift * y + (shared + rnorm(runs * size)) / sqrt(2)
  data.frame(run = rep(seq_len(runs), each = size), y = y, a = marker(), b = marker())
}

sampled <- function(rows, w) cbind(rows, w = w)[runif(nrow(rows)) < 1 / w, ]

test_that("a predictive value whose subjects all have one weight gets binom.test()'s interval", {
  skip_without("survival")
  rows <- transform(survival::nwtco, y = histol == 2, test = instit == 2)
  rows$w <- ifelse(rows$test | rows$rel == 1, 1, 4028 / 668)
  rows <- rows[rows$w == 1 | rows$in.subcohort, ]
  table <- accuracy_table(rows, y ~ test, weights = w, measure = "ppv")
  expect_close(limits_of(table), binom.test(330, 406)$conf.int)
  expect_output(print(table), "binomial for ppv")
  # Three false positives may be light by chance.
  few <- rows[-which(rows$test & !rows$y)[-(1:3)], ]
  table <- accuracy_table(few, y ~ test, weights = w, measure = "ppv")
  expect_lt(table$conf.low, binom.test(330, 333)$conf.int[1] - 0.02)
})

test_that("a proportion under a design has Korn and Graubard's limits", {
  set.seed(1)
  rows <- cohorts(40, 20, 0.5, 0)
  rows$y <- rbinom(800, 1, plogis(rnorm(40))[rows$run])
  table <- accuracy_table(rows, y ~ a, 0, cluster = run, measure = "ppv")
  terms <- with(rows[rows$a >= 0, ], rowsum(y - mean(y), run) / length(y))
  share <- table$estimate
  size <- share * (1 - share) / (sum(terms^2) * 40 / 39) * (qnorm(0.025) / qt(0.025, table$df))^2
  expected <- qbeta(c(0.025, 0.975), share * size + 0:1, (1 - share) * size + 1:0)
  expect_close(limits_of(table), expected, 0.002)
})

test_that("predictive values keep their level and their width if controls are sampled", {
  skip_unless_slow()
  set.seed(2)
  rows <- cohorts(400, 1100, 1 / 11, 1.2)
  rows <- sampled(rows, 10 - 9 * rows$y)
  table <- accuracy_table(rows, y ~ a, 0.6, weights = w, by = run, measure = c("ppv", "npv"))
  odds <- c(ppv = 0.1, npv = 10) * pnorm(0.6) / pnorm(-0.6)
  for (name in names(odds)) {
    own <- table[table$measure == name, ]
    expect_lte(error_of(own, odds[[name]] / (1 + odds[[name]])), 0.07)
    expect_lte(width_of(own), 1.17)
  }
})

test_that("partial verification keeps the level where cases hardly show their heavy weight", {
  skip_unless_slow()
  set.seed(3)
  rows <- cohorts(300, 600, 0.25, 2.2)
  rows <- sampled(rows, ifelse(rows$a >= 1, 1, 12))
  run <- function(verb, formula, ...) verb(rows, formula, ..., weights = w, by = run)
  table <- run(accuracy_table, y ~ a, 1, measure = c("sensitivity", "specificity", "lr.negative"))
  each <- split(table, table$measure)
  expect_lte(error_of(each$sensitivity, pnorm(1.2)), 0.05)
  expect_gte(error_of(each$sensitivity, 0.5), 0.7)
  expect_lte(error_of(each$lr.negative, pnorm(-1.2) / pnorm(1)), 0.05)
  # The false positives are all light, and so say more than the controls' number suggests.
  expect_lte(error_of(each$specificity, pnorm(1)), 0.07)
  expect_lte(width_of(each$specificity), 1.3)
  expect_lte(error_of(run(compare_accuracy, y ~ a + b, 1, measure = "sensitivity"), 0), 0.06)
  required <- suppressWarnings(run(
    accuracy_table,
    y ~ a,
    sensitivity = 0.93,
    measure = "specificity"
  ))
  expect_lte(error_of(required, pnorm(2.2 - qnorm(0.93))), 0.07)
})

test_that("markers that agree in a sample may disagree on what it has not seen", {
  rows <- data.frame(y = rep(c(1, 1, 0, 0), c(70, 30, 40, 60)), w = rep(c(1, 20), c(140, 60)))
  rows$a <- rows$b <- rep(c(1, 0, 1, 0), c(70, 30, 40, 60))
  # Two unseen cases of weight 20 would be 29% of the cases.
  heavy <- compare_accuracy(rows, y ~ a + b, weights = w, measure = "sensitivity")
  expect_gt(heavy$conf.high, 0.25)
  # The cases come in five clusters. If 40% of all clusters differ, 8% of samples show none.
  rows$site <- rep(1:10, each = 20)
  clustered <- compare_accuracy(rows, y ~ a + b, cluster = site, measure = "sensitivity")
  expect_gt(clustered$conf.high, 0.4)
})

test_that("a threshold is recognised on the rows where it was chosen, and on no others", {
  set.seed(4)
  both <- transform(cohorts(2, 80, 0.5, 1), b = -round(b, 1))
  rows <- both[both$run == 1, ]
  is_allowed_for <- function(...) {
    table <- accuracy_table(..., measure = "sensitivity")
    low <- qbeta(c(0.005, 0.025), table$tp[1] + c(1 / 3, 0), table$fn[1] + c(2 / 3, 1))
    printed <- paste(capture.output(table), collapse = " ")
    is_said <- grepl("choosing the threshold", printed)
    expect_match(printed, if (is_said) "shifted for" else "Clopper-Pearson.*fixed beforehand")
    expect_close(table$conf.low[1], low[2 - is_said])
    is_said
  }
  curves <- list(a = up(rows$y, rows$a), b = roc(rows$y, rows$b, direction = ">", quiet = TRUE))
  chosen <- suppressMessages(choose_threshold(curves, "cost", cost = 3))
  for (formula in c(y ~ a, y ~ b)) {
    expect_true(is_allowed_for(rows[sample(80), ], formula, chosen))
    expect_false(is_allowed_for(both[both$run == 2, ], formula, chosen))
  }
  expect_true(is_allowed_for(transform(rows, half = 1:2), y ~ a, chosen, by = half))
  expect_true(is_allowed_for(both, y ~ a, chosen, by = run))
  for (method in c("youden", "closest.topleft")) {
    best <- coords(curves$a, "best", best.method = method)$threshold[1]
    expect_true(is_allowed_for(rows, y ~ a, best))
  }
  expect_false(is_allowed_for(rows, y ~ a, round(best, 3)))
  expect_false(is_allowed_for(rows, y ~ a, curves$a$thresholds[10]))
  # A round number may have been fixed beforehand.
  expect_false(is_allowed_for(rows, y ~ b, coords(curves$b, "best")$threshold[1], direction = ">"))

  rows$c <- rows$a + rnorm(80)
  mixed <- compare_accuracy(rows, y ~ a + b + c, c(a = best, b = 0, c = 0), measure = "accuracy")
  fixed <- compare_accuracy(rows, y ~ b + c, 0, measure = "accuracy")
  expect_equal(limits_of(mixed[mixed$contrast == "b - c", ]), limits_of(fixed))
  expect_output(print(mixed), "choosing")
})

test_that("intervals and tests keep their level at a chosen threshold", {
  skip_unless_slow()
  set.seed(5)
  rows <- cohorts(500, 80, 0.5, 0.6)
  cuts <- sapply(split(rows, rows$run), \(one) coords(up(one$y, one$a), "best")$threshold[1])
  own <- data.frame(run = 1:500, marker = rep(c("a", "b"), each = 500))
  own$threshold <- c(cuts, rep(0.3, 500))
  table <- accuracy_table(rows, y ~ a, own, by = run, measure = "dor")
  truth <- exp(qlogis(pnorm(0.6 - cuts)) + qlogis(pnorm(cuts)))
  expect_lte(error_of(table, truth), 0.06)
  expect_gte(error_of(table, 1), 0.3)
  paired <- compare_accuracy(rows, y ~ a + b, own, by = run, measure = "accuracy")
  expect_lte(error_of(paired, (pnorm(0.6 - cuts) + pnorm(cuts)) / 2 - pnorm(0.3)), 0.06)
  expect_identical(paired$p.value == 1, paired$estimate == 0)
  rates <- accuracy_table(rows, y ~ a, own, by = run, measure = "specificity")
  expect_lte(error_of(rates, pnorm(cuts)), 0.06)
  expect_lte(width_of(transform(rates, estimate = estimate - pnorm(cuts))), 1.2)
})

test_that("the print says when a shared threshold does not apply to a marker", {
  rows <- data.frame(y = 0:1, a = 1:10, ones = 1)
  printed <- \(...) paste(capture.output(accuracy_table(rows, ..., measure = "f1")), collapse = " ")
  expect_match(printed(y ~ a + ones, 4), '"ones" is cut as a yes or no')
  expect_no_match(printed(y ~ ones, 4), "yes or no")
  expect_no_match(printed(y ~ ones), "yes or no|fixed")
})

# Two modalities, of which the second moves the cases by `gain`.
readings <- function(readers, gain) {
  rows <- expand.grid(id = 1:80, modality = 1:2, reader = seq_len(readers))
  rows$y <- rows$id %% 2
  skill <- rnorm(2 * readers, 0, 0.15)[2 * rows$reader + rows$modality - 2]
  noise <- 0.7 * (rnorm(80)[rows$id] + rnorm(nrow(rows)))
  rows$a <- noise + rows$y * (1.2 + skill + gain * (rows$modality == 2))
  rows
}

compare_readings <- function(rows, threshold = 1, ...) {
  compare_accuracy(rows, y ~ a, threshold, ..., by = "modality", reader = "reader", id = "id")
}

test_that("a difference between modalities gets Hillis's test, at every threshold", {
  set.seed(6)
  rows <- readings(10, 0.3)
  found <- compare_readings(rows, c(0.5, 1), measure = "sensitivity")
  for (cut in 1:2) {
    calls <- array(rows$a[rows$y == 1] >= cut / 2, c(40, 2, 10))
    gaps <- calls[, 1, ] - calls[, 2, ]
    spread <- var(colMeans(gaps)) / 10
    variance <- spread + max(mean(cov(gaps)[upper.tri(diag(10))]) / 40, 0)
    df <- 9 * (variance / spread)^2
    expect_close(found$p.value[cut], 2 * pt(-abs(mean(gaps)) / sqrt(variance), df))
    expect_close(limits_of(found)[cut, ], mean(gaps) + qt(c(0.025, 0.975), df) * sqrt(variance))
  }
  expect_output(print(found), "Hillis")
  # Modalities that agree on everyone leave room for one subject.
  rows$a[rows$modality == 2] <- rows$a[rows$modality == 1]
  expect_gt(compare_readings(rows, measure = "sensitivity")$conf.high, 1.96 / 40)
})

test_that("the test of modalities has its level and its power", {
  skip_unless_slow()
  set.seed(7)
  rejects <- function(gain) {
    compare_readings(readings(5, gain), measure = "sensitivity")$p.value < 0.05
  }
  expect_lte(mean(replicate(80, rejects(0))), 0.1)
  expect_gte(mean(replicate(30, rejects(0.6))), 0.6)
})

test_that("kappa, MCC, lift and their like keep their level and their power", {
  skip_unless_slow()
  set.seed(6)
  rows <- cohorts(600, 100, 0.3, 1.2)
  cells <- c(0.3 * pnorm(c(0.5, -0.5)), 0.7 * pnorm(c(-0.7, 0.7)))
  population <- data.frame(y = c(1, 1, 0, 0), a = c(1, 0), w = cells)
  names <- c("kappa", "mcc", "lift", "balanced.accuracy", "standardized.net.benefit")
  run <- \(rows, ...) accuracy_table(rows, y ~ a, 0.7, ..., measure = names, risk = 0.2)
  truths <- run(population, weights = w)$estimate
  table <- run(rows, by = run)
  for (at in seq_along(names)) {
    own <- table[table$measure == names[at] & table$marker == "a", ]
    expect_lte(error_of(own, truths[at]), 0.07)
    expect_lte(width_of(own), 1.3)
  }
})

test_that("intervals cover the values at the threshold of a budget or of a least PPV", {
  skip_unless_slow()
  set.seed(7)
  rows <- cohorts(500, 200, 0.3, 0.6)
  for (cut in list(list(positive.rate = 0.2), list(ppv = 0.5))) {
    arguments <- list(rows, y ~ a, by = "run", measure = "ppv")
    table <- suppressWarnings(do.call(accuracy_table, c(arguments, cut)))
    table <- table[is.finite(table$threshold), ]
    odds <- 3 / 7 * pnorm(0.6 - table$threshold) / pnorm(-table$threshold)
    expect_lte(error_of(table, odds / (1 + odds)), 0.06)
    expect_gte(error_of(table, 0.2), 0.75)
  }
  expect_output(print(accuracy_table(rows[1:200, ], y ~ a, ppv = 0.4)), "shifted")
})
