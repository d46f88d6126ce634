all_measures <- c("auc", "gini", "ks", "average.precision", "partial.auc")

test_that("several measures give what each gives alone, in any design", {
  rows <- support_rows()
  rows$b[5] <- NA
  for (design in list(list(), list(by = "group", weights = "w", cluster = "site"))) {
    call <- \(verb, ...) do.call(verb, c(list(rows, y ~ a + b, ...), design))
    table <- call(auc_table, measure = all_measures, partial.auc = c(1, 0.7))
    compared <- call(compare_auc, measure = all_measures, partial.auc = c(1, 0.7))
    expect_equal(table$measure[1:5], all_measures)
    for (measure in all_measures) {
      range <- if (measure == "partial.auc") c(1, 0.7) else FALSE
      alone <- call(auc_table, measure = measure, partial.auc = range)
      expect_equal(table[table$measure == measure, ], alone[TRUE, ], ignore_attr = TRUE)
      alone <- call(compare_auc, measure = measure, partial.auc = range, test = "hybrid")
      for (part in c("estimates", "contrasts", "global")) {
        own <- compared[[part]][compared[[part]]$measure == measure, names(alone[[part]])]
        expect_equal(own, alone[[part]], ignore_attr = TRUE)
      }
    }
  }
  expect_equal(vcov(compared)[["south/partial.auc"]], vcov(alone)$south)
})

test_that("Gini's coefficient is the area on another scale, and so is its margin", {
  compare <- \(...) compare_auc(support_rows(), y ~ a + b, alternative = "greater", ...)
  area <- compare(margin = 0.02)
  gini <- compare(margin = 0.04, measure = "gini")
  limits <- c("estimate", "conf.low", "conf.high")
  expect_equal(gini$estimates[limits], 2 * area$estimates[limits] - 1)
  expect_equal(gini$contrasts[c(limits, "std.error")], 2 * area$contrasts[c(limits, "std.error")])
  expect_equal(gini$contrasts$p.value, area$contrasts$p.value)
  expect_equal(vcov(gini), 4 * vcov(area))
})

test_that("partial areas are those of auc()", {
  rows <- support_rows()
  curve <- roc(rows$y, rows$a, quiet = TRUE)
  for (focus in c("specificity", "sensitivity")) {
    for (correct in c(FALSE, TRUE)) {
      band <- list(
        partial.auc = c(0.6, 0.9),
        partial.auc.focus = focus,
        partial.auc.correct = correct
      )
      table <- do.call(auc_table, c(list(rows, y ~ a), band))
      expect_close(table$estimate, as.numeric(do.call(auc, c(list(curve), band))))
      tested <- do.call(auc_table, c(list(rows, y ~ a, null.auc = table$conf.low), band))
      expect_equal(tested$p.value, 0.05, tolerance = 1e-6)
    }
  }
  expect_output(print(table), "Corrected partial area: sensitivity 0.6 to 0.9")
})

test_that("standard errors are near the jackknife's", {
  rows <- support_rows()
  estimate <- function(rows, ...) {
    auc_table(rows, y ~ b, measure = all_measures[4:5], partial.auc = c(1, 0.7), ...)
  }
  others <- do.call(rbind, lapply(1:60, \(site) cbind(rows[rows$site != site, ], without = site)))
  values <- matrix(estimate(others, by = without)$estimate, 2)
  jackknife <- sqrt(59 * rowMeans((values - rowMeans(values))^2))
  expect_equal(estimate(rows, cluster = site)$std.error / jackknife, c(1, 1), tolerance = 0.08)
})

test_that("with rare cases, among which the controls are ranked, nothing changes", {
  set.seed(3)
  rows <- data.frame(y = rep(1:0, c(41, 382)), w = stats::runif(423))
  rows$a <- replace(round(stats::rnorm(423) + rows$y, 1), c(1:2, 50:52), c(Inf, NA, Inf, -Inf, NA))
  # Twenty rows for each case, with a weight to match, make them common.
  copies <- transform(rows[rep(1:423, 1 + 19 * rows$y), ], w = w / (1 + 19 * y))
  for (focus in c("specificity", "sensitivity")) {
    table <- function(rows) {
      auc_table(
        transform(rows, id = sub("[.].*", "", rownames(rows))),
        y ~ a,
        weights = w,
        cluster = id,
        direction = if (focus == "sensitivity") ">" else "<",
        measure = all_measures,
        partial.auc = c(0.95, 0.6),
        partial.auc.focus = focus
      )
    }
    expect_equal(table(rows)[c("estimate", "std.error")], table(copies)[c("estimate", "std.error")])
  }
})

test_that("average precision is yardstick's", {
  skip_without("yardstick")
  rows <- support_rows()
  expect_close(
    auc_table(rows, y ~ a, weights = w, measure = "average.precision")$estimate,
    yardstick::average_precision_vec(factor(rows$y, 1:0), rows$a, case_weights = rows$w)
  )
})

test_that("groups are compared in each measure, and a comparison prints and draws", {
  compared <- compare_auc(support_rows(), y ~ a, by = group, measure = c("gini", "ks"))
  estimates <- matrix(compared$estimates$estimate, 2)
  expect_equal(compared$contrasts$measure, c("gini", "ks"))
  expect_equal(compared$contrasts$estimate, estimates[1, ] - estimates[2, ])
  expect_output(print(compared), "Global test \\(ks\\)")
  skip_without("ggplot2")
  expect_no_warning(ggplot2::ggplot_build(ggplot2::autoplot(compared)))
})

test_that("what cannot be meant is refused, and a warning comes once", {
  rows <- support_rows()
  table <- \(...) auc_table(rows, y ~ a, ...)
  expect_error(table(measure = character()), class = "rustroc_argument")
  expect_error(table(measure = c("auc", "lift")), class = "rustroc_argument")
  expect_error(table(measure = "partial.auc"), "needs both")
  expect_error(table(measure = "ks", partial.auc = c(1, 0.9)), "needs both")
  for (range in list(c(100, 90), 0.9, c(1, NA), TRUE)) {
    expect_error(table(partial.auc = range), "two ends of a range within 0 to 1,")
  }
  expect_error(table(partial.auc = c(1, 1)), "two different numbers")
  expect_error(table(partial.auc.correct = TRUE), class = "rustroc_unused_argument")
  expect_error(table(measure = "ks", null.auc = 0.5), class = "rustroc_unsupported")
  expect_error(compare_auc(rows, y ~ a + b, measure = "ks", test = "delong"), "full areas")
  expect_length(capture_warnings(table(by = y, measure = c("auc", "ks"))), 1)
})

test_that("tests of partial areas keep their level when the range holds two cases", {
  skip_unless_slow()
  set.seed(1)
  runs <- 300
  d <- data.frame(run = rep(seq_len(runs), each = 130), y = rep(1:0, c(30, 100)))
  shared <- rnorm(nrow(d))
  d[c("a", "b", "c")] <- replicate(3, (shared + rnorm(nrow(d))) / sqrt(2) * 2^d$y + 3.7 * d$y)
  found <- compare_auc(
    d,
    y ~ a + b + c,
    by = run,
    partial.auc = c(1, 0.95),
    partial.auc.focus = "sensitivity"
  )
  for (p in list(found$global$p.value, found$contrasts$p.value)) {
    expect_lt(mean(p < 0.05, na.rm = TRUE), 0.07)
    expect_lte(sum(p < 0.001, na.rm = TRUE), 1)
  }
})

test_that("a large group with rare cases gets what its rows get alone", {
  set.seed(4)
  rows <- data.frame(group = 1:3, y = stats::rbinom(6000, 1, 0.03), plain = stats::rnorm(6000))
  rows$y[rows$group == 3] <- 0
  rows$y[1:24] <- rep(c(1, 0, NA), each = 8)
  rows <- transform(rows, plain = plain + y %in% 1, constant = 7)
  rows <- transform(rows, tied = as.integer(plain), skewed = exp(20 * plain), lower = -plain)
  rows$odd <- replace(rows$plain, 1:24, c(Inf, -Inf, NA, NaN, 1e308, 0, -0, -1e308))
  rows$y[rows$group == 3 & rows$y %in% 1] <- 0
  table <- function(rows, ...) {
    found <- auc_table(
      rows,
      y ~ plain + constant + tied + skewed + odd + lower,
      direction = rep(c("<", ">"), c(5, 1)),
      measure = all_measures,
      partial.auc = c(0.95, 0.6),
      ...
    )
    as.list(found[c("estimate", "std.error", "conf.low", "n.cases", "n.controls")])
  }
  suppressWarnings({
    alone <- do.call(Map, c(list(c), unname(lapply(split(rows, ~group), table, levels = 0:1))))
    expect_equal(table(rows, by = group), alone)
  })
})
