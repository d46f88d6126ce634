cohort <- withr::with_seed(1, {
  x <- rnorm(400)
  data.frame(
    y = rbinom(400, 1, plogis(x - 1)),
    x = x,
    new = plogis(x - 1),
    old = round(plogis(0.7 * x + rnorm(400, -1, 0.5)), 2),
    w = runif(400, 1, 3),
    g = c("a", "b"),
    time = rexp(400, exp(x)),
    status = runif(400) < 0.8
  )
})

# The report holds what each verb gives by itself, and every part of it can be shown.
expect_composed <- function(..., prevalence = NULL) {
  report <- validation_report(..., threshold = 0.3, prevalence = prevalence)
  chosen <- c("sensitivity", "specificity", "ppv", "npv", "net.benefit")
  each <- list(
    auc_table(...),
    calibration_table(..., prevalence = prevalence),
    accuracy_table(..., threshold = 0.3, measure = chosen, prevalence = prevalence)
  )
  testthat::expect_equal(tidy(report)$conf.low, unlist(lapply(each, `[[`, "conf.low")))
  testthat::expect_output(print(report), "Net benefit at 0.3")
  withr::local_pdf(NULL)
  testthat::expect_silent(plot(report))
  invisible(report)
}

test_that("a report composes the verbs, under every design", {
  skip_without("survey")
  expect_composed(cohort, y ~ new + old, by = g, weights = w, conf.level = 0.9)
  expect_composed(cohort, y ~ new, prevalence = 0.1)
  expect_composed(cohort, Surv(time, status) ~ new, times = 1)
  expect_composed(cohort, y ~ new, folds = g, refit = FALSE)
  expect_composed(survey::svydesign(~1, weights = ~w, data = cohort), y ~ new)
  imputed <- as_imputations(list(cohort, transform(cohort, x = x + w / 5)))
  expect_composed(list(new = glm(y ~ x, binomial, cohort), old = ~old), newdata = imputed)
  three <- transform(cohort, k = ifelse(y == 1, "c", g), a = 0.6 - 0.6 * new, b = 0.4 - 0.4 * new)
  expect_composed(transform(three, c = new), k ~ cbind(a, b, c))
})

test_plans(
  "a table that is not collected has a report",
  engines = among("sqlite"),
  plans = "stream",
  {
    expect_composed(upload(connection, cohort), y ~ new)
  }
)

test_that("a marker that is named for the control has the report of the case's risk", {
  rows <- transform(cohort, y = factor(y, 0:1, c("no", "yes")), .pred_no = 1 - new)
  found <- tidy(validation_report(rows, y ~ .pred_no, 0.3))
  own <- found[found$marker == ".pred_no", ]
  expect_equal(own$estimate[own$measure == "ppv"], mean(cohort$y[cohort$new >= 0.3]))
  expect_equal(own$estimate[own$measure == "brier"], mean((cohort$y - cohort$new)^2))
  pairs <- outer(cohort$new[cohort$y == 1], cohort$new[cohort$y == 0], ">")
  expect_equal(own$estimate[own$measure == "auc"], mean(pairs))
})

test_that("each cell of the table stands in its own row and column", {
  # The names of the report's own columns are free for users.
  rows <- transform(cohort, marker = g, text = replace(old, 1:10, NA))
  text <- format(validation_report(rows, y ~ new + text, c(0.2, 0.4), by = marker), digits = 3)
  expect_named(text, c("marker", "Measure", "new", "text"))
  own <- rows[rows$g == "b" & !is.na(rows$text), ]
  cell <- function(name) sub(" .*", "", text$text[text$marker == "b" & text$Measure == name])
  expect_identical(cell("Cases"), as.character(sum(own$y)))
  expect_identical(cell("O/E"), sprintf("%.3f", mean(own$y) / mean(own$text)))
  expect_identical(cell("PPV at 0.4"), sprintf("%.3f", mean(own$y[own$text >= 0.4])))
  everyone <- mean(own$y - (1 - own$y) / 4)
  expect_identical(cell("Net benefit at 0.2, treat all"), sprintf("%.3f", everyone))
  expect_match(attr(text, "notes"), "the same 390 rows", all = FALSE)
  expect_snapshot(validation_report(cohort, y ~ new + old, 0.3))
})

test_that("the panels show the ROC curve and each class's risks", {
  skip_without("ggplot2")
  report <- validation_report(cohort, y ~ old)
  line <- ggplot2::autoplot(report, "roc")$data
  at <- function(class) {
    vapply(c(Inf, report$gains$threshold), \(cut) mean(cohort$old[cohort$y == class] >= cut), 0)
  }
  expect_equal(list(line$x, line$estimate), list(at(0), at(1)))
  risks <- ggplot2::autoplot(report, "risks")$data
  means <- tapply(risks$x * risks$estimate, risks$Outcome, sum)
  expect_equal(
    as.vector(means),
    rev(as.vector(tapply(cohort$old, cohort$y, mean))),
    tolerance = 0.02
  )
  withr::local_pdf(NULL)
  expect_silent(print(ggplot2::autoplot(report)))
  plot(report, col = "red")
  expect_identical(par("mfrow"), c(1L, 1L))
})

test_that("risks that have no calibration curve keep the other panels", {
  withr::local_pdf(NULL)
  for (risk in list(round(cohort$new), 0.3)) {
    report <- suppressWarnings(validation_report(cbind(cohort, risk), y ~ risk))
    expect_silent(plot(report))
  }
})

test_that("knitr gets a table, in which users' text is no Markdown", {
  skip_without("knitr")
  rows <- stats::setNames(cohort[c("y", "new")], c("y", "*a|b*"))
  text <- knitr::knit_print(validation_report(rows, y ~ .))
  expect_s3_class(text, "knit_asis")
  expect_match(text, "\\*a&#124;b\\*", fixed = TRUE)
  expect_no_match(text, "case-control")
})

test_that("arguments are read once, and bad ones are named", {
  reads <- 0
  rows <- function() {
    reads <<- reads + 1
    cohort
  }
  report <- validation_report(glm(y ~ x, binomial, cohort), newdata = rows())
  expect_identical(reads, 1)
  expect_output(print(report), "training data")
  expect_error(validation_report(cohort, y ~ new, 10), "'threshold' must")
  expect_error(validation_report(cohort, y ~ new, wieghts = w), "'weights'")
  expect_error(validation_report(cohort, y ~ new, measure = "slope"), "'measure' is not used")
  failure <- expect_error(validation_report(cohort, y ~ x), "log odds")
  expect_identical(failure$call[[1]], quote(validation_report))
})
