skip_without("MASS")

# Six columns of one table stand in for three readers in two modalities.
stand_in <- expand.grid(case = 1:332, reader = c("A", "B", "C"), test = 1:2)
stand_in$y <- MASS::Pima.te$type
stand_in$x <- unlist(
  MASS::Pima.te[c("glu", "bmi", "age", "skin", "ped", "npreg")],
  use.names = FALSE
)

simulated <- function(readers = 5, tests = 3, cases = 80) {
  set.seed(5)
  rows <- expand.grid(case = seq_len(cases), reader = seq_len(readers), test = seq_len(tests))
  rows$y <- rows$case %% 2
  skill <- 1 +
    rows$test / 4 +
    stats::rnorm(readers * tests, 0, 0.3)[interaction(rows$reader, rows$test)]
  shared <- stats::rnorm(cases * tests)[interaction(rows$case, rows$test)]
  rows$x <- round(rows$y * skill + shared + stats::rnorm(nrow(rows)))
  rows
}
compare <- \(rows, ...) compare_auc(rows, y ~ x, by = "test", reader = "reader", id = "case", ...)

test_that("the published methods agree with MRMCaov", {
  random <- compare(stand_in, test = "delong", method = "delong")
  expect_close(
    c(random$contrasts$estimate, random$contrasts$std.error),
    c(0.0866759918, 0.0308053181),
    1e-8
  )
  expect_close(unname(unlist(random$global)), c(7.91673748, 1, 0.106512021, 2), 1e-7)
  expect_close(random$estimates$estimate, c(0.734040948, 0.647364957), 1e-8)
  expect_close(random$estimates$std.error, c(0.033554519, 0.0138884135), 1e-7)
  expect_close(random$estimates$df, c(2.0673038, 2), 1e-7)
  with(random$estimates, expect_close(conf.high - estimate, std.error * stats::qt(0.975, df)))

  fixed <- compare(stand_in, fixed.readers = TRUE)
  expect_close(fixed$contrasts$std.error, 0.0197515596, 1e-8)
  expect_close(
    c(fixed$global$statistic, 1e5 * fixed$global$p.value),
    c(19.2572759, 1.14234198),
    1e-7
  )
})

test_that("three modalities agree with the analysis of variance", {
  rows <- simulated()
  columns <- split(rows$x, rows[c("reader", "test")])
  y <- rows$y[1:80]
  table <- expand.grid(reader = factor(1:5), test = factor(1:3))
  table$area <- vapply(columns, \(x) count_pairs(y, x), 0)
  squares <- stats::anova(stats::lm(area ~ test + reader, table))[["Mean Sq"]]
  same <- lapply(table[1:2], \(one) outer(one, one, `==`))
  mean_of <- \(reader, test) {
    mean(delong_covariance(y, columns)[same$reader == reader & same$test == test])
  }
  shared <- mean_of(FALSE, TRUE) - mean_of(FALSE, FALSE)
  expect_gt(shared, 0)
  error <- squares[3] + 5 * shared

  found <- compare(rows[sample(nrow(rows)), ], test = "delong")
  expect_close(found$global$statistic, squares[1] / error)
  expect_close(found$global$df.residual, error^2 / squares[3]^2 * 8)
  expect_close(found$contrasts$std.error, rep(sqrt(2 * error / 5), 3))
  expect_close(found$readers$estimate, table$area)
  expect_close(found$readers$std.error, unname(sqrt(diag(delong_covariance(y, columns)))))
  expect_output(print(found), "Each reader's AUC.*F = .*Obuchowski-Rockette-Hillis")

  fixed <- mean_of(TRUE, TRUE) - mean_of(TRUE, FALSE) + 4 * shared
  expect_close(
    compare(rows, fixed.readers = TRUE, test = "delong")$global$statistic,
    2 * squares[1] / fixed
  )
})

test_that("a small study gets a test that is no bolder than the published one", {
  rows <- simulated(3, 2, 16)
  found <- compare(rows)
  expect_equal(found$test, "hybrid")
  expect_gt(found$global$p.value, compare(rows, test = "delong")$global$p.value)
  expect_gte(
    found$contrasts$std.error,
    compare(rows, fixed.readers = TRUE)$contrasts$std.error - 1e-12
  )
  expect_equal(found$global$p.value, found$contrasts$p.value)
  expect_no_warning(compare(simulated(2)))
})

test_that("modalities may be columns, and one fixed reader gives DeLong's test", {
  rows <- simulated(tests = 2)
  wide <- transform(rows[rows$test == 1, ], z = rows$x[rows$test == 2])
  expect_equal(
    compare_auc(wide, y ~ x + z, reader = reader, id = case)$global,
    compare(rows)$global
  )
  expect_equal(
    compare(rows[rows$reader == 1, ], fixed.readers = TRUE, test = "delong")$global,
    compare_auc(wide[wide$reader == 1, ], y ~ x + z, test = "delong")$global
  )
  table <- auc_table(rows, y ~ ., by = test, reader = reader, id = case)
  expect_equal(table[-1], compare(rows)$estimates[-1])
  expect_equal(row_counts(table)$used, 800)
})

test_that("a reading that is at odds with its case is named", {
  row <- with(stand_in, which(case == 7 & reader == "B" & test == 2))
  edited <- \(column, value) replace(stand_in, column, replace(stand_in[[column]], row, value))
  expect_error(compare(edited("y", "No")[-1, ]), "differs between the readings of case \"7\"")
  expect_error(compare(edited("y", "No")), "'y' differs between the readings of case \"7\"")
  expect_error(compare(stand_in, cluster = reader), "'cluster' differs")
  expect_error(compare(stand_in[stand_in$reader == "A", ]), "only one reader")
  expect_error(auc_table(stand_in, y ~ x, reader = reader), "needs 'id'")
  expect_error(auc_table(stand_in, y ~ x, fixed.readers = TRUE), class = "rustroc_unused_argument")
  expect_error(compare(stand_in, method = "score"), class = "rustroc_unsupported")

  stand_in[stand_in$case == 7, c("x", "y")] <- NA
  expect_equal(row_counts(compare(stand_in))$missing.outcome[1], 6)
})

test_that("the default keeps its level from two readers, and Hillis's test from four", {
  skip_unless_slow()
  # Normal theory: the readers' part is 90% of a variance of 1, and the cases' part is known.
  set.seed(1)
  runs <- 20000
  rejects <- function(count, is_published, shift = 0, own = 0.9) {
    spread <- own * stats::rchisq(runs, count - 1) / (count - 1)
    parts <- list(
      spread = spread,
      share = rep(1 - own, runs),
      count = count,
      df = 49,
      fixed = FALSE
    )
    found <- reader_variance(c(parts, list(over_cases = parts$share)), identity, 1, is_published)
    mean(abs(stats::rnorm(runs, shift)) > stats::qt(0.975, found$df) * sqrt(found$variance))
  }
  expect_lt(max(sapply(2:5, rejects, FALSE)), 0.07)
  expect_gt(rejects(3, TRUE), 0.07)
  expect_lt(rejects(4, TRUE), 0.07)
  expect_gt(rejects(4, FALSE, 2.8, own = 0.3), 0.73)
})

test_that("a table's covariance gives Hillis's error of a difference", {
  variance <- function(rows) {
    table <- suppressWarnings(
      auc_table(rows, y ~ x, test, reader = reader, id = case, method = "delong")
    )
    c(1, -1) %*% vcov(table) %*% c(1, -1)
  }
  rows <- simulated(tests = 2)
  expect_close(variance(rows), compare(rows)$contrasts$std.error^2)
  # Here the shared covariance of the difference is negative, and counts as 0.
  expect_close(variance(stand_in) / 0.0308053181^2, 1, 0.04)
})

test_that("the published test is the default from four readers, and warns of a doubtful finding", {
  expect_equal(compare(simulated(4, cases = 40))$test, "hillis")
  expect_equal(compare(simulated(4, cases = 38))$test, "hybrid")
  expect_equal(compare(simulated(3))$test, "hybrid")
  expect_equal(compare(simulated(4, cases = 40), fixed.readers = TRUE)$test, "hybrid")
  # Three readers nearly agree on a small difference, though they rate each case differently.
  one <- simulated(1, 2, 400)
  one$x <- rep(one$x[1:400], 2) + 0.1 * one$y * (one$test == 2) + stats::rnorm(800, 0, 0.02)
  one$x[401:800] <- one$x[c(451:800, 401:450)]
  shuffled <- function(number) {
    cases <- order(order(1:400 %% 2, stats::runif(400)))
    transform(one, reader = number, case = cases, x = x + stats::rnorm(800, 0, 0.02))
  }
  rows <- do.call(rbind, lapply(1:3, shuffled))
  expect_warning(compare(rows, test = "delong"), "Hillis's degrees", class = "rustroc_small_sample")
})

test_that("a censored subject counts once, however often the readers see them", {
  skip_without("survival")
  rows <- simulated()
  rows$time <- rows$case
  rows$status <- as.integer(rows$case %% 4 != 0)
  found <- auc_table(
    rows,
    survival::Surv(time, status) ~ x,
    by = test,
    reader = reader,
    id = case,
    times = 41
  )
  local_reproducible_output(width = 200)
  expect_match(paste(capture.output(found), collapse = " "), "by time 41 is\\s+10[.]")
})

test_that("the net benefit of treating all has the cases' degrees of freedom", {
  rows <- transform(simulated(), x = stats::plogis(x))
  found <- accuracy_table(
    rows,
    y ~ x,
    0.3,
    by = test,
    reader = reader,
    id = case,
    measure = "net.benefit"
  )
  expect_equal(unique(found$df[grepl("all", found$marker)]), 39)
})
