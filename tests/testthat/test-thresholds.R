# How thresholds are read, and what a table at a threshold says of itself.
ignore_level_warnings()

rows <- withr::with_seed(1, {
  y <- rbinom(300, 1, 0.4)
  data.frame(y, a = rnorm(300, y), b = rnorm(300, y / 2), w = runif(300, 5, 30), site = 1:3)
})
rows$grade <- cut(rows$a, c(-Inf, 0, 1, Inf), c("0", "1+", "2+"), ordered_result = TRUE)
rows$z <- as.integer(rows$a > 0.5)

cells <- c("tp", "fp", "tn", "fn")
sums <- paste0(cells, ".weighted")
tally <- function(is_positive, mass = 1, y = rows$y) {
  in_cells <- cbind(y & is_positive, !y & is_positive, !y & !is_positive, y & !is_positive)
  colSums(in_cells * mass, na.rm = TRUE)
}
recall <- function(formula, threshold, ..., data = rows, verb = accuracy_table) {
  verb(data, formula, threshold, ..., measure = "sensitivity")
}
share <- function(is_positive) mean(is_positive[rows$y == 1])

test_that("a marker of 0 and 1 keeps a threshold that no other marker can be meant by", {
  expect_close(recall(y ~ z, 2)[c("threshold", cells)], c(2, tally(rows$z >= 2)))
  expect_equal(recall(y ~ z, -1:2)$estimate, c(1, 1, share(rows$z == 1), 0))
  expect_equal(recall(y ~ z + I(b > 0), 2)$threshold, c(2, 2))
  expect_equal(recall(y ~ z, 2, by = site, verb = compare_accuracy)$threshold, rep(2, 3))
})

test_that("a threshold names a grade, and a number that could mean two things is refused", {
  for (threshold in list("2+", factor("2+"), c(grade = "2+"), data.frame(threshold = "2+"))) {
    table <- expect_silent(recall(y ~ grade, threshold))
    expect_close(table[cells], tally(rows$grade >= "2+"))
    expect_equal(format(table)$Threshold, ">= 2+")
  }
  expect_equal(recall(y ~ grade, "1+", direction = ">")$estimate, share(rows$grade <= "1+"))
  expect_equal(recall(y ~ ordered(as.character(grade)), "1+")$estimate, share(rows$a > 0))
  expect_equal(recall(y ~ ordered(5 * z), "5")$estimate, share(rows$z == 1))
  expect_equal(
    recall(y ~ grade + b, list(grade = "2+", b = 0.5), verb = compare_accuracy)$estimate,
    share(rows$grade >= "2+") - share(rows$b >= 0.5)
  )
  expect_error(recall(y ~ grade, "3+"), "no grade of 'grade'")
  expect_error(recall(y ~ grade + b, c(grade = "2+", b = 1)), "give a list")

  numbered <- function(...) suppressWarnings(recall(...), "rustroc_recoded")
  expect_error(numbered(y ~ grade, 2), "threshold = \"2+\"", fixed = TRUE)
  expect_error(numbered(y ~ grade + b, 1.5, verb = compare_accuracy), "could be a grade")
  for (labels in list(c("low", "medium", "high"), c("1+", "2+", "3+"))) {
    expect_equal(numbered(y ~ ordered(grade, labels = labels), 2)$estimate, share(rows$a > 0))
  }
  chosen <- choose_threshold(suppressWarnings(up(rows$y, rows$grade)))
  expect_equal(numbered(y ~ grade, chosen)$tp, chosen$tp)
})

test_that("a threshold is never compared with the ranks that stand in for long integers", {
  skip_without("bit64")
  long <- bit64::as.integer64(2^60)
  expect_error(recall(y ~ I(long + z), 2^60), "more digits", class = "rustroc_error")
  expect_equal(recall(y ~ I(long + z >= long + 1), NULL)$estimate, share(rows$z == 1))
})

test_that("a curve is read at a grade", {
  curve <- suppressWarnings(up(rows$y, rows$grade))
  expect_close(coords(curve, "2+", ret = cells), tally(rows$grade >= "2+"))
  expect_close(coords(curve, ordered("2+"), ret = cells), tally(rows$grade >= "2+"))
  expect_equal(coords(curve, "b"), coords(curve, "best"))
  expect_error(coords(curve, "3+"), "no grade")
  limits <- function(f, ...) c(withr::with_seed(1, f(curve, ..., boot.n = 20))$sensitivity)
  expect_equal(limits(ci.thresholds, thresholds = "2+"), limits(ci.thresholds, thresholds = 2.5))
  expect_equal(limits(ci.coords, "2+"), limits(ci.coords, 2.5))
})

test_that("quantiles are thresholds, whatever names they bring", {
  at <- function(x, p = c(0.95, 0.975)) quantile(x, p, names = FALSE)
  expect_equal(recall(y ~ a, quantile(rows$a, c(0.95, 0.975)))$threshold, at(rows$a))
  expect_equal(recall(y ~ a, c(0, quantile(rows$a, 0.5)))$threshold, c(0, median(rows$a)))
  for (p in list(0.95, 0.975, c(0.5, 0.975))) {
    own <- c(at(rows$a, p), at(rows$b, p))
    expect_equal(recall(y ~ a + b, sapply(rows[c("b", "a")], quantile, p))$threshold, own)
    expect_equal(recall(y ~ a + b, lapply(rows[c("b", "a")], quantile, p))$threshold, own)
  }
})

test_that("what is no threshold is refused, and NULL is none", {
  for (threshold in list(mean, TRUE, list(1, 2))) {
    expect_error(recall(y ~ a, threshold), class = "rustroc_argument")
  }
  expect_equal(recall(y ~ a + z, list(a = 2, z = NULL))$threshold, c(2, 1))
})

test_that("a table of thresholds gives each group its own", {
  own <- data.frame(site = factor(c(3, 1, 2, 9)), threshold = c(1, 0, 0.5, 7))
  expected <- function(x) c(with(rows, tapply((x >= (site - 1) / 2)[y == 1], site[y == 1], mean)))
  table <- recall(y ~ a + b, own, by = site)
  expect_equal(table$threshold, rep(c(0, 0.5, 1), each = 2))
  expect_close(table$estimate, c(rbind(expected(rows$a), expected(rows$b))))
  paired <- recall(y ~ a + b, own, by = site, verb = compare_accuracy)
  expect_close(paired$estimate, unname(expected(rows$a) - expected(rows$b)))
  apart <- recall(y ~ a, own, by = site, verb = compare_accuracy)
  expect_close(apart$estimate, -c(combn(expected(rows$a), 2, diff)))
  uneven <- data.frame(site = c(1:3, 3), threshold = c(0, 0.5, 1, 2))
  expect_equal(recall(y ~ a, uneven, by = site)[c("site", "threshold")], uneven)
  expect_error(recall(y ~ a, own[-1, ], by = site), "no row where site is \"3\"")

  found <- recall(y ~ a + b, NULL, specificity = 0.8, by = site)
  expect_equal(recall(y ~ a + b, found, by = site)[cells], found[cells])
  own$positive.if <- c(">=", "<=")
  expect_error(recall(y ~ a, own, by = site), "both directions")

  risks <- data.frame(site = 1:3, threshold = c(0.2, 0.4, 0.6))
  benefit <- accuracy_table(rows, y ~ plogis(a), risks, by = site, measure = "net.benefit")
  expect_equal(benefit$threshold, rep(risks$threshold, each = 3))
  expect_equal(benefit$estimate, with(benefit, (tp - fp * threshold / (1 - threshold)) / 100))
})

test_that("net benefit is NA at a risk of 1, and nothing else changes", {
  for (verb in c(accuracy_table, compare_accuracy)) {
    run <- function(risks) verb(rows, y ~ plogis(a) + z, risks, measure = "net.benefit")
    table <- expect_silent(run(seq(0, 1, 0.1)))
    expect_identical(is.na(table$estimate), table$threshold == 1)
    expect_equal(table$estimate[table$threshold < 1], run(seq(0, 0.9, 0.1))$estimate)
    expect_output(print(table), "undefined at a\\s+risk\\s+of\\s+1")
  }
})

test_that("a threshold that tells nobody apart says so", {
  curve <- up(rows$y, rows$z)
  expect_warning(choose_threshold(curve, min.sensitivity = 0.95), "only by calling everyone pos")
  expect_warning(choose_threshold(curve, min.specificity = 0.95), "only by calling everyone neg")
  expect_warning(choose_threshold(curve, "cost", cost = 100), "better than calling everyone pos")
  expect_silent(choose_threshold(curve, min.sensitivity = 0.5))
  expect_warning(recall(y ~ z, NULL, sensitivity = 0.95), "only by calling everyone positive")
})

test_that("weighted tables name their weights, and add them up beside the subjects", {
  rows$a[1:9] <- NA
  for (w in list(rows$w, rep(7, 300), rows$w * 1e20, replace(rows$w, 10:20, 0))) {
    rows$mass <- w
    curve <- roc(rows, y, a, weights = mass, counts = site, direction = "<", quiet = TRUE)
    chosen <- choose_threshold(curve)
    is_positive <- rows$a >= chosen$threshold
    expected <- c(tally(is_positive, rows$site * (w > 0)), tally(is_positive, rows$site * w))
    table <- recall(y ~ a, chosen, weights = mass, counts = site, data = rows)
    for (result in list(chosen, table)) {
      expect_close(result[c(cells, sums)], expected)
      expect_output(print(result), "weights \"mass\"")
    }
  }
  table <- recall(y ~ a + b, 1, weights = w, by = site, data = rows)
  expected <- Map(
    \(x, at) tally(rows[[x]] >= 1, rows$w * (rows$site == at)),
    table$marker,
    table$site
  )
  expect_close(t(table[sums]), unlist(expected, use.names = FALSE))
  expect_output(print(recall(y ~ a + b, 1, weights = w, verb = compare_accuracy)), "weights \"w\"")

  skip_without("survey")
  design <- survey::svydesign(~1, weights = rep(40, 300), data = rows)
  expect_close(recall(y ~ b, 1, data = design)[sums], tally(rows$b >= 1, 40))
})

test_that("a table without rows is refused in our words", {
  for (verb in c(accuracy_table, compare_accuracy)) {
    run <- function(...) recall(y ~ a + b, 1, ..., data = rows[0, ], verb = verb)
    expect_error(suppressWarnings(run(strata = site)), class = "rustroc_empty")
    expect_no_warning(expect_error(run(by = site, weights = w), class = "rustroc_empty"))
  }
})
