d <- small_study()
area <- pair_area(d$y, d$a)

worded <- list(
  c("control", "case"),
  c("No", "Yes"),
  c("N", "Y"),
  c("negative", "POSITIVE"),
  c("no event", "event"),
  c("censored", "event"),
  c("No cancer", "Cancer"),
  c("Non-diabetic", "Diabetic"),
  c("nonresponder", "responder"),
  c("healthy", "not healthy"),
  c("normal", "AD"),
  c("legit", "fraud"),
  c("0", "1"),
  c("-1", "+1"),
  c("-", "+")
)

test_that("words decide the case, in either order and as text", {
  for (pair in worded) {
    labels <- pair[d$y + 1]
    for (outcome in list(labels, factor(labels, pair), factor(labels, rev(pair)))) {
      d$outcome <- outcome
      expect_close(expect_silent(auc_score(outcome, d$a)), area)
      expect_close(expect_silent(auc_table(d, outcome ~ a))$estimate, area)
    }
    expect_close(compare_auc(d, outcome ~ a + b)$estimates$estimate[1], area)
    rates <- accuracy_table(d, outcome ~ a, threshold = 3, measure = "sensitivity")
    expect_close(rates$estimate, mean(d$a[d$y == 1] >= 3))
    expect_close(average_precision(roc(outcome, d$a, quiet = TRUE)), average_precision(up(d, y, a)))
    expect_close(auc_score(outcome, d$a, levels = rev(pair)), 1 - area)
  }
  expect_output(print(auc_table(d, outcome ~ a)), "is \"\\+\", by its name")
})

test_that("numbers, value labels and the names of levels decide the case", {
  expect_close(auc_score(2 * d$y - 1, d$a), area)
  expect_close(auc_table(d, I(2 * y - 1) ~ a)$estimate, area)
  expect_close(expect_silent(auc_score(d$y, d$a, c(case = 1, control = 0))), area)
  expect_close(auc_table(d, y ~ a, levels = c(control = 1, case = 0))$estimate, 1 - area)
  expect_error(auc_score(d$y + 1, d$a), class = "rustroc_outcome")
  skip_without("haven")
  expect_close(auc_score(haven::labelled(2 - d$y, c(Yes = 1, No = 2)), d$a), area)
  expect_close(auc_score(haven::labelled(1 - d$y, c(case = 0, control = 1)), d$a), area)
})

test_that("neutral labels keep the order of a factor, and are refused as text", {
  neutral <- list(c("died", "survived"), c("bad", "good"), c("M", "F"), c("S", "N"), c("2", "1"))
  for (pair in neutral) {
    d$outcome <- factor(pair[d$y + 1], pair)
    expect_close(expect_silent(auc_score(d$outcome, d$a)), area)
    expect_close(auc_score(factor(d$outcome, rev(pair)), d$a), 1 - area)
    expect_error(auc_score(as.character(d$outcome), d$a), class = "rustroc_levels")
  }
  expect_output(print(auc_table(d, outcome ~ a)), "its second level")
})

test_that("a marker that is named for a class is that class's score", {
  d$truth <- factor(c("Class2", "Class1")[d$y + 1])
  d$Class1 <- d$.pred_Class1 <- d$a
  d$Class2 <- -d$a
  for (formula in c(truth ~ Class1, truth ~ .pred_Class1, truth ~ Class2)) {
    expect_close(auc_table(d, formula)$estimate, area)
  }
  expect_close(auc_table(d, truth ~ Class1 + Class2)$estimate, c(area, area))
  expect_close(auc_table(d, truth ~ Class1, direction = ">")$estimate, area)
  expect_close(auc_table(d, truth ~ Class1, levels = c("Class1", "Class2"))$estimate, 1 - area)
  expect_close(unname(auc_score(d$truth, d[c("Class1", "Class2")])), c(area, area))
  expect_output(print(auc_table(d, truth ~ Class1)), "by the name of the marker Class1")
  d$.pred_0 <- -d$a
  d$p_0 <- d$a
  expect_close(auc_table(d, y ~ .pred_0 + p_0)$estimate, c(area, area))
})

test_that("roc() keeps pROC's area, with the rates the right way round", {
  outcome <- c("control", "case")[d$y + 1]
  curve <- expect_silent(roc(outcome, d$a, quiet = TRUE))
  expect_equal(curve$levels, c("control", "case"))
  expect_close(as.numeric(curve$auc), area)
  expect_close(coords(curve, 3)$sensitivity, mean(d$a[d$y == 1] >= 3))
  expect_equal(roc(d$y, d$a, levels = c(case = 1, control = 0), quiet = TRUE)$levels, c(0, 1))
  expect_warning(fixed <- up(outcome, d$b), class = "rustroc_inverted_levels")
  expect_close(as.numeric(fixed$auc), 1 - pair_area(d$y, d$b))

  # With tied medians pROC expects its cases, here "control", to score higher.
  tied <- roc(rep(c("case", "control"), each = 4), c(0, 1, 1, 1, 1, 1, 1, 2), quiet = TRUE)
  expect_close(as.numeric(tied$auc), pair_area(rep(0:1, each = 4), c(0, 1, 1, 1, 1, 1, 1, 2)))

  expected <- roc.test(up(d$y, d$a), up(d$y, -d$b))$statistic
  expect_close(roc.test(curve, fixed)$statistic, expected)
  expect_true(compare_auc(list(a = curve, b = fixed))$paired)
})

test_that("a mark for a missing value is named as one", {
  for (mark in c("?", "-", "N/A")) {
    d$outcome <- replace(d$y, 3, mark)
    expect_error(auc_table(d, outcome ~ a), "looks like a missing value")
    expect_error(auc_score(factor(d$outcome), d$a), "looks like a missing value")
    expect_condition(roc(d$outcome, d$a, quiet = TRUE), "looks like a missing value")
  }
  expect_error(auc_score(replace(d$y, 3, -99), d$a), "looks like a missing value")
})

test_that("words say which status is censored", {
  at_half <- function(status, ...) auc_table(d, Surv(t, status) ~ a, times = 0.5, ...)$estimate
  expected <- auc_table(d, Surv(t, s) ~ a, times = 0.5)$estimate
  expect_equal(round(expected, 3), 0.841)
  for (pair in list(c("no event", "event"), c("No", "Yes"), c("Alive", "Dead"))) {
    expect_close(at_half(factor(pair[d$s + 1], rev(pair))), expected)
    expect_close(at_half(pair[d$s + 1]), expected)
  }
  kinds <- d$s * (1 + (d$k == 1))
  named <- factor(c("censored", "cancer", "non-cancer death")[kinds + 1])
  expect_close(at_half(named), at_half(factor(kinds)))
  expect_error(at_half(factor(c("death", "relapse")[d$s + 1])), "which of .* means censored")
})

test_that("auc_score() gives an area for each label, and NA for one class", {
  outcomes <- cbind(y = d$y, s = d$s)
  expected <- c(y = area, s = pair_area(d$s, d$b))
  expect_equal(auc_score(outcomes, cbind(d$a, d$b)), expected)
  expect_equal(auc_score(as.data.frame(outcomes), data.frame(s = d$b, y = d$a)), expected)
  expect_error(auc_score(outcomes, cbind(s = d$b, other = d$a)), class = "rustroc_shape")
  expect_warning(none <- auc_score(rep(TRUE, 300), cbind(a = d$a, b = d$b)), "lack a class")
  expect_equal(none, c(a = NA_real_, b = NA_real_))
})

test_that("the labels of a labelled status say which value is censored", {
  skip_without("haven")
  expected <- auc_table(d, Surv(t, s) ~ a, times = 0.5)$estimate
  d$s <- haven::labelled(1 - d$s, c(deceased = 0, living = 1))
  expect_close(auc_table(d, Surv(t, s) ~ a, times = 0.5)$estimate, expected)
})

test_that("predicted classes and chosen thresholds follow the case of a named marker", {
  d$truth <- factor(c("Class2", "Class1")[d$y + 1])
  d$Class1 <- d$a
  d$predicted <- factor(c("Class2", "Class1")[(d$a >= 3) + 1])
  found <- accuracy_table(d, truth ~ Class1 + predicted, 3, measure = "sensitivity")
  expect_close(found$estimate, rep(mean(d$a[d$y == 1] >= 3), 2))
  chosen <- choose_threshold(roc(d, truth, Class1, quiet = TRUE))
  found <- accuracy_table(d, truth ~ Class1, chosen, measure = "sensitivity")
  expect_close(found$estimate, mean(d$a[d$y == 0] <= chosen$threshold))
  expect_error(
    accuracy_table(d, truth ~ Class1, chosen, levels = c("Class2", "Class1")),
    "chosen with"
  )
})
