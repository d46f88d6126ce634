# Readers whose skill varies by `spread`, in modalities that lie `gain` apart.
crossed <- function(readers = 6, tests = 2, cases = 96, gain = 0, spread = 0.25) {
  rows <- expand.grid(case = seq_len(cases), reader = seq_len(readers), test = seq_len(tests))
  rows$y <- as.integer(rows$case > cases / 2)
  normal <- function(index) stats::rnorm(max(index))[index]
  skill <- 1.5 + gain * (rows$test - 1) + spread * normal(rows$reader + readers * rows$test)
  noise <- normal(rows$case) + normal(rows$case + cases * rows$test) + stats::rnorm(nrow(rows))
  rows$x <- rows$y * skill + 0.7 * noise
  rows
}
compare <- \(rows, ...) compare_auc(rows, y ~ x, by = "test", reader = "reader", id = "case", ...)
split_plot <- \(rows) rows[rows$case %% 2 == rows$reader %% 2, ]
area_of <- \(own) mean(sign(outer(own$x[own$y == 1], own$x[own$y == 0], `-`)) + 1) / 2
areas_of <- \(rows) sapply(split(rows, rows$test), \(one) sapply(split(one, one$reader), area_of))

# DeLong's covariances of a reader's areas in `rows`, each from that reader's placements.
placement_covariance <- function(rows) {
  terms <- sapply(split(rows, rows[c("reader", "test")]), function(own) {
    wins <- outer(own$x[own$y == 1], own$x[own$y == 0], \(a, b) (a > b) + (a == b) / 2)
    scaled <- \(means) (means - mean(wins)) / sqrt(length(means) * (length(means) - 1))
    at <- c(own$case[own$y == 1], own$case[own$y == 0])
    replace(numeric(max(rows$case)), at, c(scaled(rowMeans(wins)), scaled(colMeans(wins))))
  })
  crossprod(terms)
}

test_that("cases nested in readers give the paired t test of the readers' areas", {
  set.seed(1)
  rows <- subset(crossed(), case %% 6 + 1 == reader)
  areas <- areas_of(rows)
  expected <- stats::t.test(areas[, 1], areas[, 2], paired = TRUE)
  found <- compare(rows)
  expect_close(found$contrasts$p.value, expected$p.value)
  expect_close(found$contrasts$df, 5)
  expect_equal(found$estimates$n.cases, c(48, 48))
  expect_null(found$estimates$n.clusters)
  expect_output(print(found), "192 of 1152 possible readings")
})

test_that("split plots, cases in modalities and lost readings have Hillis's variance", {
  set.seed(2)
  rows <- transform(crossed(), x = round(x))
  designs <- list(split_plot(rows), subset(rows, case %% 2 + 1 == test), rows[-sample(1152, 60), ])
  for (own in designs) {
    areas <- areas_of(own)
    weights <- kronecker(t(c(1, -1)), diag(6))
    covariance <- weights %*% placement_covariance(own) %*% t(weights)
    spread <- stats::var(areas[, 1] - areas[, 2]) / 6
    variance <- spread + mean(covariance[upper.tri(covariance)])
    expect_gt(variance, spread)
    found <- compare(own[sample(nrow(own)), ], test = "delong")
    expect_close(found$readers$estimate, c(areas))
    expect_close(found$contrasts$std.error^2 / variance, 1, 1e-3)
    expect_close(found$contrasts$df / (5 * variance^2 / spread^2), 1, 1e-3)
    fixed <- compare(own, test = "delong", fixed.readers = TRUE)
    expect_close(fixed$contrasts$std.error^2 / mean(covariance), 1, 1e-3)
  }
})

test_that("a missing rating is a lost reading, and a repeated one shares its case's weight", {
  set.seed(3)
  rows <- crossed()
  lost <- transform(rows, x = replace(x, c(5, 700), NA))
  expect_equal(compare(lost)$contrasts, compare(rows[-c(5, 700), ])$contrasts)
  expect_equal(row_counts(compare(lost))$missing.score[1], 2)
  twice <- compare(rows[c(1:1152, 40:60), ])
  expect_equal(twice$contrasts, compare(rows)$contrasts)
  expect_equal(twice$estimates, compare(rows)$estimates)
  again <- transform(rows[50, ], x = -9)
  expect_close(
    compare(rbind(rows, again))$estimates$estimate,
    (colMeans(areas_of(rows)) + colMeans(areas_of(rbind(rows[-50, ], again)))) / 2
  )
  expect_message(auc_table(rows, y ~ x, reader = reader, id = case), "modality as 'by'")
})

test_that("counts stand for separate cases, and a reader with too few cases is named", {
  set.seed(4)
  rows <- transform(split_plot(crossed()), n = 1 + (case %% 3 == 0))
  expanded <- rbind(rows, transform(rows[rows$n == 2, ], case = -case))
  expect_equal(compare(rows, counts = n)$contrasts, compare(expanded)$contrasts)
  unrated <- transform(rows, x = replace(x, test == 2, NA))
  expect_error(compare(unrated), "No row in modality \"2\"", class = "rustroc_readers")
  few <- subset(rows, reader != 3 | test == 1 | y == 0)
  expect_error(compare(few), "Reader \"3\".*modality\\s+\"2\"", class = "rustroc_readers")
})

test_that("readers nested in modalities add their variances", {
  set.seed(5)
  rows <- subset(crossed(8), reader %% 2 + 1 == test & case %% 8 + 1 == reader)
  areas <- areas_of(rows)
  found <- compare(rows, test = "delong")
  expect_close(found$contrasts$std.error, stats::t.test(areas[, 1], areas[, 2])$stderr)
  expect_close(found$contrasts$df, 3)
  expect_output(print(found), sprintf("\n8 +%.3f *\n", areas[4, 1]))
})

test_that("an algorithm is fixed, whether it is a column or a reader", {
  set.seed(6)
  rows <- crossed()
  machine <- transform(rows[1:96, ], x = x + stats::rnorm(96), reader = 0, test = 3)
  panel <- rows[rows$test == 1, ]
  covariance <- delong_covariance(machine$y, c(split(panel$x, panel$reader), list(machine$x)))
  weights <- cbind(diag(6), -1)
  shared <- mean((weights %*% covariance %*% t(weights))[upper.tri(diag(6))])
  spread <- stats::var(c(areas_of(panel))) / 6
  expected <- c(sqrt(spread + shared), 5 * (1 + shared / spread)^2)
  columns <- transform(panel, z = rows$x[rows$test == 2], ai = machine$x)
  error_of <- \(found, row) c(found$contrasts$std.error[row], found$contrasts$df[row])
  wide <- compare_auc(columns, y ~ x + z + ai, reader = reader, id = case)
  expect_close(error_of(wide, 2), expected)
  expect_close(error_of(wide, 1), error_of(compare(rows), 1))
  long <- compare(rbind(rows, machine))
  expect_close(error_of(long, 2), expected)
  expect_equal(long$global, wide$global)
  expect_equal(long$global$df.residual, min(long$contrasts$df) - 1)
  expect_output(print(long), "Taken as fixed")
})

test_that("a split plot keeps its level and has power", {
  skip_unless_slow()
  set.seed(7)
  rejects <- \(gain) compare(split_plot(crossed(gain = gain, spread = 0.1)))$global$p.value < 0.05
  expect_lt(mean(replicate(200, rejects(0))), 0.085)
  expect_gt(mean(replicate(30, rejects(1.2))), 0.7)
})

test_that("a plan has the power of Hillis, Obuchowski and Berbaum's formula", {
  set.seed(8)
  rows <- crossed(spread = 0.4)
  weights <- kronecker(t(c(1, -1)), diag(6))
  columns <- split(rows$x, rows[c("reader", "test")])
  covariance <- weights %*% delong_covariance(rows$y[1:96], columns) %*% t(weights)
  shared <- mean(covariance[upper.tri(covariance)])
  own <- mean(diag(covariance)) - shared
  of_reader <- stats::var(c(areas_of(rows) %*% c(1, -1))) - own
  spread <- (of_reader + own / 3) / 10
  df <- 9 * (1 + shared / 3 / spread)^2
  expected <- 1 - stats::pt(stats::qt(0.975, df), df, 0.1 / sqrt(spread + shared / 3))
  pilot <- compare(rows)
  plan <- \(..., delta = 0.1) power.roc.test(pilot, ..., delta = delta)
  expect_close(plan(10, 144)$power, expected)
  expect_equal(plan(10, power = expected - 1e-4)$ncases, 144)
  expect_equal(plan(ncases = 144, power = expected - 1e-4)$readers, 10)
  expect_equal(
    plan(delta = 0, margin = 0.1, alternative = "one", sig.level = 0.025)$power,
    plan()$power
  )
  expect_error(plan(4, power = 0.9, delta = 0.01), "Raise 'readers'", class = "rustroc_unreachable")
  expect_error(plan(power = 0.8), "either 'readers' or 'ncases'")
  expect_error(power.roc.test(compare(crossed(tests = 3))), "one contrast")
  expect_error(power.roc.test(compare(rows, fixed.readers = TRUE), 9), "fixed")
})

test_that("a planned study has its power", {
  skip_unless_slow()
  set.seed(9)
  pilot <- compare(crossed(60, cases = 600, gain = 0.4))
  delta <- diff(stats::pnorm(c(1.5, 1.9) / sqrt(6 * 0.7^2 + 0.25^2)))
  planned <- power.roc.test(pilot, 8, 100, delta)$power
  found <- replicate(200, compare(crossed(8, cases = 200, gain = 0.4))$global$p.value < 0.05)
  expect_lt(abs(mean(found) - planned), 0.1)
})
