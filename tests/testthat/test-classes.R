class_rows <- function() {
  set.seed(5)
  obs <- factor(sample(c("B", "A", "C"), 150, TRUE, 3:1), c("B", "A", "C"))
  rows <- data.frame(obs, site = rep(1:30, 5), half = rep(1:2, each = 75), w = stats::runif(150))
  for (class in levels(obs)) {
    rows[[class]] <- round(stats::rnorm(150) + (obs == class), 1)
    rows[[paste0(".pred_", class)]] <- rows[[class]] + stats::rnorm(150)
  }
  rows
}

averages <- c("macro", "weighted", "micro", "hand.till")
both <- obs ~ cbind(A, B, C) + cbind(.pred_C, .pred_A, .pred_B)

slow_average <- function(rows, average, w = rep(1, nrow(rows)), prefix = "") {
  classes <- levels(rows$obs)
  scores <- stats::setNames(rows[paste0(prefix, classes)], classes)
  area <- function(case, others = classes) {
    count_pairs(+(rows$obs == case), scores[[case]], w * (rows$obs %in% c(case, others)))
  }
  switch(
    average,
    macro = mean(sapply(classes, area)),
    weighted = stats::weighted.mean(sapply(classes, area), tapply(w, rows$obs, sum)),
    micro = count_pairs(+c(outer(rows$obs, classes, `==`)), unlist(scores), rep(w, 3)),
    hand.till = mean(sapply(classes, \(case) sapply(setdiff(classes, case), area, case = case)))
  )
}

test_that("each class against the rest is a study of two classes", {
  rows <- class_rows()
  table <- auc_table(rows, obs ~ cbind(A, B, C), by = half, cluster = site)
  expect_equal(table$class, rep(c("B", "A", "C"), 2))
  plain <- auc_table(rows, obs == "A" ~ A, by = half, cluster = site)
  results <- setdiff(names(plain), "marker")
  expect_equal(table[table$class == "A", results], plain[results], ignore_attr = TRUE)
  compared <- compare_auc(rows, both)$contrasts
  plain <- compare_auc(rows, obs == "C" ~ C + .pred_C, test = "hybrid")$contrasts
  expect_equal(compared$p.value[compared$class == "C"], plain$p.value)
})

test_that("averages and their covariances are those of brute force", {
  rows <- class_rows()[1:40, ]
  for (average in averages) {
    compared <- suppressWarnings(compare_auc(rows, both, weights = w, average = average))
    value <- \(w) sapply(c("", ".pred_"), slow_average, rows = rows, average = average, w = w)
    expect_close(compared$estimates$estimate, unname(value(rows$w)))
    terms <- sapply(1:40, \(row) {
      (value(rows$w * (1 + 1e-6 * (1:40 == row))) - value(rows$w)) / 1e-6
    })
    sizes <- as.vector(table(rows$obs)[rows$obs])
    expected <- terms %*% (t(terms) * sizes / (sizes - 1))
    expect_equal(vcov(compared), expected, tolerance = 1e-4, ignore_attr = TRUE)
  }
})

test_that("estimates are yardstick's, also where a class is absent", {
  skip_without("yardstick")
  rows <- yardstick::hpc_cv[yardstick::hpc_cv$Resample %in% c("Fold01", "Fold02"), ]
  rows <- dplyr::group_by(rows[rows$Resample == "Fold01" | rows$obs != "L", ], Resample)
  theirs <- c(macro = "macro", weighted = "macro_weighted", hand.till = "hand_till")
  metrics <- list(auc = yardstick::roc_auc, average.precision = yardstick::average_precision)
  for (measure in names(metrics)) {
    for (average in setdiff(names(theirs), if (measure != "auc") "hand.till")) {
      expect_warning(
        table <- auc_table(rows, obs ~ cbind(L, M, F, VF), average = average, measure = measure), # nolint
        "\"L\" in \"Fold02\"",
        class = "rustroc_absent_class"
      )
      peer <- suppressWarnings(metrics[[measure]](rows, obs, VF:L, estimator = theirs[[average]]))
      expect_equal(table$estimate, nan_to_na(peer$.estimate), tolerance = 1e-12)
      expect_equal(is.na(table$conf.low), is.na(table$estimate))
      expect_equal(table$n.classes, 4:3)
    }
  }
})

test_that("each model uses its own complete rows in each group", {
  rows <- class_rows()
  rows$C[1:2] <- NA
  table <- auc_table(rows, both, by = half, average = "micro")
  expect_equal(table$n.subjects, c(73, 75, 75, 75))
  expect_close(
    table$estimate[c(1, 4)],
    c(
      slow_average(rows[3:75, ], "micro"),
      slow_average(rows[76:150, ], "micro", prefix = ".pred_")
    )
  )
  expect_equal(row_counts(table)$missing.score, c(2, 0))
  expect_equal(with(auc_table(rows, obs ~ cbind(A, B, C)), n.cases + n.controls), rep(148, 3))
})

test_that("models come as matrices or data frames, in either direction, and with two classes", {
  rows <- class_rows()
  rows$frame <- rows[c("C", "B", "A")]
  rows$lower <- -as.matrix(rows$frame)
  table <- auc_table(rows, obs ~ frame + lower, direction = c("<", ">"), average = "hand.till")
  expect_close(table$estimate, rep(slow_average(rows, "hand.till"), 2))
  two <- auc_table(rows, obs ~ cbind(A, B = -A), levels = c("B", "A"), average = "macro")
  plain <- auc_table(droplevels(rows[rows$obs != "C", 1:8]), obs ~ A)
  results <- c("estimate", "std.error", "conf.low", "conf.high")
  expect_equal(two[results], plain[results])
  expect_equal(row_counts(two)$other.class, sum(rows$obs == "C"))
})

test_that("columns that do not match the classes are refused, and absent classes are named", {
  rows <- class_rows()
  expect_error(auc_table(rows, obs ~ cbind(A, B)), "one column named for \"C\"")
  expect_error(auc_table(rows, obs ~ cbind(A, B, C, C)), "one column named for \"C\"")
  expect_error(auc_table(rows, obs ~ cbind(-A, -B, -C)), class = "rustroc_levels")
  expect_error(auc_table(rows, obs ~ cbind(A, B, C) + w), "single score")
  expect_error(auc_table(rows, obs == "A" ~ A, average = "macro"), "cbind")
  warnings <- capture_warnings(table <- auc_table(rows, obs ~ cbind(A, B, C, D = w)))
  expect_match(warnings, "no usable rows: \"D\"")
  expect_equal(is.na(table$estimate), table$class == "D")
})

test_that("a lazy table that is collected has many classes and measures too", {
  rows <- transform(class_rows(), obs = as.character(obs))
  table <- function(data) {
    auc_table(data, obs ~ cbind(A, B, C), by = half, average = "macro", measure = c("gini", "ks"))
  }
  expect_equal(table(upload(local_engine("sqlite"), rows))$conf.low, table(rows)$conf.low)
})

test_that("multiclass.roc() finds a class's column behind a shared prefix", {
  class <- rep(c("a", "b", "c"), each = 2)
  scores <- cbind(.pred_c = c(1, 2, 3, 4, 5, 6), .pred_a = 6:1, .pred_b = c(1, 4, 3, 6, 2, 5))
  # Column b orders 3 of the 4 pairs with each other class, and the other columns order all.
  expect_close(multiclass.roc(class, scores)$auc, (4 + 2 * 3 / 4) / 6)
})
