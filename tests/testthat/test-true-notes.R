# A result says only what is true of it.

d <- withr::with_seed(1, {
  y <- rep(0:1, 60)
  data.frame(y, z = rev(sort(y)), a = rnorm(120) + y, b = rnorm(120) + y, site = rep(1:3, each = 2))
})
d$low <- -d$a
d$gaps <- replace(d$b, 1:7, NA)
d$kind <- factor(c("left", "right")[d$y + 1])

printed <- function(x) gsub("\\s+", " ", testthat::capture_output(print(x), width = 200))
drawn <- function(x, ...) ggplot2::autoplot(x, ...)$labels

test_that("bound and sliced tables keep only the notes of all their rows", {
  skip_without("dplyr")
  skip_without("ggplot2")
  curve <- function(outcome) roc(d[[outcome]], d$a, direction = "<", quiet = TRUE)
  makers <- list(
    \(y, ...) auc_table(d, reformulate(c("a", "b"), y), ...),
    \(y, ...) accuracy_table(d, reformulate("a", y), 0.5, measure = c("ppv", "npv"), ...),
    \(y, ...) compare_accuracy(d, reformulate(c("a", "b"), y), 0.5, measure = "ppv", ...),
    \(y, ...) suppressMessages(choose_threshold(curve(y), ...)),
    \(y, ...) average_precision_ci(curve(y), boot.n = 20, ...)
  )
  for (make in makers) {
    first <- make("y")
    second <- make("z", conf.level = 0.5)
    later <- nrow(first) + seq_len(nrow(second))
    edited <- first
    edited[1L, ] <- second[1L, ]
    mixed <- list(edited, merge(first, second, all = TRUE))
    for (bind in list(rbind, dplyr::bind_rows, vctrs::vec_rbind)) {
      both <- bind(first, second)
      expect_match(printed(dplyr::slice(both, -later)), "Intervals: 95%")
      mixed <- c(mixed, list(both, dplyr::slice(both, later), both[later, ]))
    }
    for (table in mixed) {
      expect_no_match(c(printed(table), names(format(table))), "95%|Cases: y")
    }
    expect_no_match(drawn(dplyr::slice(dplyr::bind_rows(first, second), later))$caption, "95%")
    for (bind in list(rbind, vctrs::vec_rbind)) {
      expect_match(drawn(dplyr::slice(bind(first, second), later))$caption, "50% confidence")
    }
    expect_null(attr(tidy(first), "about"))
    expect_equal(nrow(format(dplyr::filter(first, FALSE))), 0)
  }
})

test_that("what bound tables share is kept, and relabelling loses nothing", {
  both <- rbind(auc_table(d, y ~ a), auc_table(d, z ~ gaps))
  both$marker <- c("First", "Second")
  expect_match(printed(both), "Intervals: 95%")
  expect_no_match(printed(both), "Cases:")
  expect_named(format(both)[2], "Estimate (95% CI)")
  expect_equal(row_counts(both)$used, c(120, 113))
})

test_that("counts of rows go with their marker, and with all its groups", {
  skip_without("dplyr")
  table <- auc_table(d, y ~ a + gaps, by = site)
  expect_match(printed(dplyr::filter(table, marker == "gaps")), "113 of 120")
  expect_no_match(printed(dplyr::filter(table, marker == "a")), "Rows used")
  expect_no_match(printed(dplyr::filter(table, site == 3)), "Rows used")
})

test_that("a figure names the measure of each bound row", {
  skip_without("dplyr")
  skip_without("ggplot2")
  for (bind in list(rbind = vctrs::vec_rbind, dplyr::bind_rows)) {
    both <- bind(auc_table(d, y ~ a), auc_table(d, y ~ a, measure = "gini"))
    rows <- ggplot2::autoplot(both)$data
    expect_equal(rows$.measure, c("AUC", "Gini"))
    expect_equal(rows$.chance, c(0.5, 0))
  }
  partial <- \(from) auc_table(d, y ~ a, partial.auc = c(1, from))
  both <- rbind(partial(0.8), partial(0.5))
  expect_true(all(is.na(ggplot2::autoplot(both)$data$.chance)))
  expect_equal(ggplot2::autoplot(dplyr::slice(both, 2))$data$.chance, 0.5^2 / 2)
})

test_that("the level survives a decimal comma", {
  withr::local_options(OutDec = ",")
  table <- auc_table(d, y ~ a, conf.level = 0.975)
  comparison <- compare_auc(d, y ~ a + b, conf.level = 0.975)
  expect_named(format(table)[2], "Estimate (97,5% CI)")
  expect_named(format(comparison)[2], "Difference (97,5% CI)")
  expect_no_match(c(unlist(format(comparison)), printed(comparison)), "[0-9][.][0-9]")
  skip_without("ggplot2")
  expect_match(drawn(table)$caption, "97,5% confidence")
})

test_that("the name of a group or of the outcome has no effect", {
  skip_without("ggplot2")
  calls <- list(
    \(data, by) auc_table(data, y ~ a + b, by = !!by),
    \(data, by) auc_table(data, y ~ a, by = !!by, measure = c("auc", "gini"), null.auc = 0.5),
    \(data, by) accuracy_table(data, y ~ a, 0.5, by = !!by, measure = "ppv"),
    \(data, by) compare_accuracy(data, y ~ a + b, 0.5, by = !!by, measure = "ppv"),
    \(data, by) compare_auc(data, y ~ a + b, by = !!by, test = "hybrid"),
    \(data, by) compare_auc(data, y ~ a, by = !!by)
  )
  shown <- function(result, by) {
    if (is.data.frame(result)) {
      about <- about_table(result)
      view <- estimate_view(long_table(result, about), about)
    } else {
      about <- about_comparison(result, "estimates")
      view <- estimate_view(comparison_rows(result, "estimates"), about)
    }
    text <- format(result)
    list(
      text = unname(as.list(text)),
      headings = replace(names(text), names(text) == by, "by"),
      numbers = gsub("[^0-9]", "", printed(result)),
      figure = list(unname(as.list(view$labels)), view$rows$.measure, view$rows$.chance),
      title = key_title(view, names(view$labels)[1L]) == by
    )
  }
  names <- c(
    c("event", "statistic", "df", "contrast", "fmi", "marker", "measure", "estimate", "time"),
    c("threshold", "required", "p.value", "n.clusters", "term", "band.low", "auc")
  )
  for (call in calls) {
    expected <- shown(call(d, "site"), "site")
    for (name in names) {
      expect_equal(shown(call(cbind(d, stats::setNames(d["site"], name)), name), name), expected)
    }
  }

  named <- transform(d, df = site, time = site, measure = site, paired = site, event = y)
  table <- auc_table(named, event ~ a, by = df)
  expect_equal(table$by.df, 1:3)
  expect_close(table$estimate, unname(sapply(split(d, d$site), \(s) count_pairs(s$y, s$a))))
  expect_equal(drawn(table, along = "by.df")$x, "df")
  expect_equal(drawn(auc_table(named, event ~ a, by = time))$y, "time")
  figure <- ggplot2::autoplot(auc_table(named, y ~ a + b, by = measure))
  expect_equal(nrow(ggplot2::ggplot_build(figure + ggplot2::facet_wrap(~measure))$layout$layout), 3)
  comparison <- compare_auc(named, y ~ a + b, by = paired, test = "hybrid")
  expect_equal(glance(comparison)$by.paired, 1:3)
})

test_that("format() keeps the note on rows that were left out, while it is true", {
  results <- list(
    auc_table(d, y ~ gaps),
    accuracy_table(d, y ~ gaps, 0.5),
    compare_auc(d, y ~ a + gaps)
  )
  other <- format(auc_table(d, y ~ a))
  for (result in results) {
    expect_match(printed(format(result)), "113 of 120. Left out: 7 with a missing score")
  }
  text <- format(results[[1L]])
  expect_match(attr(text, "notes"), "113 of 120")
  expect_no_match(printed(rbind(text, other)), "Left out")
  text[1L, ] <- other
  expect_no_match(printed(text), "Left out")
})

test_that("a table whose thresholds are all NA becomes text", {
  table <- suppressWarnings(
    accuracy_table(transform(d, a = replace(a, y == 0, NA)), y ~ a, specificity = 0.8)
  )
  expect_true(all(is.na(table$threshold)))
  expect_equal(unique(format(table)$Threshold), "")
})

test_that("a null for Gini is given on both scales", {
  table <- auc_table(d, y ~ a, measure = "gini", null.auc = 0.6)
  expect_match(printed(table), "area of 0.6, which is a Gini of 0.2 (", fixed = TRUE)
})

test_that("a marker that ranks the other way keeps its number, and the print says what to type", {
  table <- auc_table(d, kind ~ low)
  expect_close(table$estimate, count_pairs(d$y, d$low))
  expect_match(printed(table), "\"low\" ranks the other way.*direction = \">\"")
  expect_match(printed(table), "levels = c(\"right\", \"left\")", fixed = TRUE)
  expect_no_match(printed(auc_table(d, kind ~ low, direction = ">")), "other way")
  expect_no_match(printed(auc_table(d, kind ~ low, levels = c("right", "left"))), "other way")
  expect_match(printed(auc_table(d, kind ~ a, direction = ">")), "direction = \"<\"")

  named <- transform(d, right = low)
  advice <- "direction = \">\" and levels = c(\"left\", \"right\")"
  expect_match(printed(auc_table(named, kind ~ right)), advice, fixed = TRUE)
  turned <- auc_table(named, kind ~ right, direction = ">", levels = c("left", "right"))
  expect_close(turned$estimate, count_pairs(d$y, d$a))

  for (result in list(auc_table(d, kind ~ b + low), compare_auc(d, kind ~ b + low))) {
    expect_match(printed(result), "direction = c(\"<\", \">\")", fixed = TRUE)
    expect_no_match(printed(result), "levels =")
  }
  curves <- roc(y ~ b + low, d, direction = "<", quiet = TRUE, percent = TRUE)
  expect_match(printed(compare_auc(curves)), "\"low\" ranks the other way.*give roc")

  # These intervals lie below 0.5, but not below their own measure's value by chance.
  weak <- auc_table(d, z ~ a, measure = c("gini", "ks", "partial.auc"), partial.auc = c(1, 0.5))
  expect_true(all(weak$conf.high < 0.5))
  expect_no_match(printed(weak), "other way")
  expect_match(printed(auc_table(d, y ~ low, measure = c("gini", "ks"))), "in 1 of 2 rows")
  skip_without("dplyr")
  expect_no_match(printed(dplyr::slice(auc_table(d, kind ~ b + low), 1)), "other way")
})

test_that("tables that 0.2.0 saved keep their level, and lose it among others", {
  old <- readRDS(test_path("fixtures", "results-0.2.0.rds"))$results
  expect_named(format(old$table)[1:3], c("site", "Marker", "Estimate (95% CI)"))
  expect_named(format(old$horizons)[1:2], c("Marker", "Time"))
  both <- rbind(old$table, auc_table(d, z ~ a, by = site, conf.level = 0.5))
  expect_no_match(printed(both), "Intervals|Cases:")
})

test_that("a precision-recall curve does not lend its average to another's rows", {
  skip_without("dplyr")
  curves <- precision_recall(roc(y ~ a + low, d, direction = "<", quiet = TRUE))
  edited <- curves$a
  edited[1:60, ] <- curves$low[1:60, ]
  for (mixed in list(edited, rbind(curves$a, curves$low), dplyr::bind_rows(curves$a, curves$low))) {
    expect_s3_class(mixed, "data.frame", exact = TRUE)
    expect_null(attr(mixed, "average.precision"))
  }
  expect_equal(glance(dplyr::filter(curves$a, recall > 0.5)), glance(curves$a))
})

test_that("a concordance counts subjects and events", {
  skip_without("survival")
  patients <- survival::pbc[1:312, ]
  formula <- survival::Surv(time, status == 2) ~ bili + age
  table <- auc_table(patients, formula, by = sex, measure = "harrell")
  expect_equal(table$n.subjects, rep(c(table(patients$sex), use.names = FALSE), each = 2))
  events <- c(table(patients$sex[patients$status == 2]), use.names = FALSE)
  expect_equal(table$n.events, rep(events, each = 2))
  comparison <- compare_auc(patients, formula, measure = "harrell")
  expect_match(printed(comparison), "subjects events .* 312 125")
  expect_named(format(comparison, which = "estimates")[3:4], c("Subjects", "Events"))
})

test_that("a wide table keeps each of two bound rows that have the same keys", {
  ppv <- function(...) {
    accuracy_table(titanic_scores, survived ~ logistic, 0.5, measure = "ppv", ...)
  }
  bound <- rbind(ppv(), ppv(prevalence = 0.01))
  expect_equal(format(bound, wide = TRUE)$PPV, format(bound)[["Estimate (95% CI)"]])
})

test_that("text for a paper says that a model was judged on its training data", {
  fits <- list(a = glm(am ~ wt, binomial, mtcars), b = glm(am ~ hp, binomial, mtcars))
  for (result in list(auc_table(fits), compare_auc(fits), accuracy_table(fits, threshold = 0.5))) {
    expect_output(print(format(result)), "on the training data")
  }
})

test_that("a report says that its intervals allow for a chosen threshold", {
  chosen <- choose_threshold(titanic_scores, survived ~ logistic, boot.n = 20)
  ask <- \(threshold) validation_report(titanic_scores, survived ~ logistic, threshold)
  expect_match(attr(format(ask(chosen$threshold)), "notes"), "choosing the threshold", all = FALSE)
  expect_no_match(attr(format(ask(0.3)), "notes"), "choosing the threshold")
  expect_error(ask(chosen), "column 'threshold'")
})

test_that("the censored subjects of levels that were left out are not counted as used", {
  rows <- data.frame(centre = rep(1:3, each = 20), time = 1:20, status = c(1, 0), a = sin(1:60))
  rows$time[41:60] <- rows$time[41:60] / 10
  found <- auc_table(rows, Surv(time, status) ~ a, times = 14.5, within = centre)
  expect_output(print(found), "is\\s+14[.]")
})
