d <- small_study()
repeats <- withr::with_seed(2, {
  do.call(rbind, lapply(1:10, \(r) transform(d, again = r, fold = sample(fold))))
})
stacked <- function(wide, columns) {
  wide$.row <- seq_len(nrow(wide))
  long <- lapply(columns, \(name) cbind(wide, name, value = wide[[name]]))
  withr::with_seed(1, do.call(rbind, long)[sample(nrow(wide) * length(columns)), ])
}
long <- stacked(titanic_scores, c("logistic", "neural_net"))

test_that("predictions on one test set are paired by their subjects", {
  p_value <- function(data, ...) {
    round(compare_auc(data, survived ~ value, by = name, ...)$contrasts$p.value, 5)
  }
  named <- function(name) stats::setNames(long, replace(names(long), names(long) == ".row", name))
  expect_equal(p_value(long), 0.02134)
  expect_equal(p_value(named("rowIndex")), 0.02134)
  expect_equal(p_value(named("who"), id = who), 0.02134)
  expect_equal(p_value(long, paired = FALSE), p_value(named("who")))
  expect_gt(p_value(named("who")), 0.1)
  expect_error(p_value(long[-1, ]), "neither paired nor independent")
  wide <- compare_accuracy(titanic_scores, survived ~ logistic + neural_net, threshold = 0.5)
  expect_equal(compare_accuracy(long, survived ~ value, 0.5, by = name)$p.value, wide$p.value)
  expect_output(print(compare_auc(long, survived ~ value, by = name)), "paired by .row")
})

test_that("stacked models keep their own scores of each class", {
  d$obs <- factor(LETTERS[d$k])
  model <- function(name, signal) {
    scores <- sapply(c(A = 1, B = 2, C = 3), \(k) signal * (d$k == k) + sin(k * d$id))
    data.frame(d[c("obs", "fold")], .row = d$id, .config = name, scores)
  }
  saved <- rbind(model("good", 2), model("useless", 0))
  found <- compare_auc(saved, obs ~ cbind(A, B, C), by = .config, folds = fold, average = "macro")
  expected <- vapply(
    split(saved, saved$.config),
    \(rows) {
      mean(sapply(split(rows, rows$fold), \(x) {
        sapply(LETTERS[1:3], \(k) pair_area(x$obs == k, x[[k]]))
      }))
    },
    0
  )
  expect_close(found$estimates$estimate, unname(expected))
})

test_that("rows that differ in what belongs to the subject are not paired", {
  both <- stacked(d, c("a", "b"))
  later <- transform(both, t = t * (1 + (name == "a")), w = w + (name == "a"))
  expect_error(compare_auc(later, Surv(t, s) ~ value, by = name, times = 0.5), "differ in 'time'")
  expect_error(compare_auc(later, y ~ value, by = name, folds = fold, weights = w), "'weights'")
  adjusted <- compare_auc(both, y ~ value, by = name, adjust = ~age)
  expect_equal(adjusted$contrasts, compare_auc(d, y ~ a + b, adjust = ~age)$contrasts)
})

test_that("repeats are not counted as subjects", {
  expected <- auc_table(repeats, y ~ a, folds = c(again, fold))
  expect_equal(expected$std.error, 0.048, tolerance = 0.05)
  expect_equal(auc_table(repeats, y ~ a, folds = c(fold, again)), expected)
  renamed <- transform(repeats, u = fold, v = again)
  expect_equal(auc_table(renamed, y ~ a, folds = c(u, v)), expected)
  expect_output(
    print(auc_table(transform(repeats, fold = fold + 5 * again), y ~ a, folds = fold)),
    "50 folds, assuming that they score each subject once"
  )
  repeats$.row <- repeats$id
  expect_error(auc_table(repeats, y ~ a), class = "rustroc_repeats")
  expect_error(auc_table(repeats[1:9], y ~ a, id = id), class = "rustroc_repeats")
  expect_error(accuracy_table(repeats, y ~ a, threshold = 3), class = "rustroc_repeats")
  expect_warning(up(repeats, y, a), class = "rustroc_repeats")
  clustered <- auc_table(repeats, y ~ a, cluster = .row)
  expect_equal(clustered$std.error, auc_table(d, y ~ a)$std.error, tolerance = 0.01)
})

imputed <- lapply(1:3, \(at) transform(d[c("y", "a", "b")], a = a + (d$id < 60) * sin(at * d$id)))
as_imputations <- function(tables) structure(list(imputations = tables), class = "imputationList")
mice_long <- do.call(rbind, Map(cbind, .imp = 0:3, .id = list(d$id), c(imputed[1], imputed)))

test_that("mice's long form is pooled by Rubin's rules", {
  areas <- vapply(imputed, \(x) pair_area(x$y, x$a), 0)
  within <- vapply(imputed, \(x) var(up(x, y, a)), 0)
  found <- auc_table(mice_long, y ~ .)
  expect_equal(found$marker, c("a", "b"))
  expect_close(found$estimate[1], mean(areas))
  expect_close(found$std.error[1], sqrt(mean(within) + 4 / 3 * stats::var(areas)))
  expect_close(auc_table(mice_long, y ~ a, by = .imp)$estimate[-1], areas)
})

test_that("imputations are matched by name", {
  expected <- auc_table(as_imputations(imputed), y ~ .)
  other <- replace(imputed, 2, list(imputed[[2]][3:1]))
  expect_equal(auc_table(as_imputations(other), y ~ .), expected)
  other <- Map(
    \(x, order) transform(x, y = factor(letters[y + 1], order)),
    imputed,
    list(c("a", "b"), c("b", "a"), c("a", "b"))
  )
  expect_close(auc_table(as_imputations(other), y ~ .)$estimate, expected$estimate)
  expect_error(auc_table(as_imputations(list(d, d[-1, ])), y ~ a), "299 to 300 rows")
  expect_error(auc_table(as_imputations(list(imputed[[1]], d[c("y", "a")])), y ~ .), "markers")
})

test_plans("subjects count in a lazy table too", {
  expect_error(
    auc_table(upload(connection, cbind(repeats, .row = repeats$id)), y ~ a),
    class = "rustroc_repeats"
  )
  table <- upload(connection, long[c("survived", "value", "name", ".row")])
  expect_equal(nrow(auc_table(table, survived ~ value, by = name)), 2)
  paired <- function() compare_auc(table, survived ~ value, by = name)$contrasts$p.value
  pooled <- function() auc_table(upload(connection, mice_long), y ~ a)$std.error
  if (getOption("rustroc.plan") == "collect") {
    expect_equal(round(paired(), 5), 0.02134)
    expect_close(pooled(), auc_table(mice_long, y ~ a)$std.error)
  } else {
    expect_error(paired(), class = "rustroc_pairing")
    expect_error(pooled(), class = "rustroc_repeats")
  }
})

test_that("the apparent resample is no fold", {
  saved <- rbind(
    data.frame(y = d$y, a = d$a, .row = d$id, id = paste0("Bootstrap", d$fold)),
    data.frame(y = d$y, a = d$y, .row = d$id, id = "Apparent")
  )
  found <- auc_table(saved, y ~ a, folds = id)
  expect_close(found$estimate, mean(sapply(split(d, d$fold), \(x) pair_area(x$y, x$a))))
  expect_output(print(found), "apparent resample")
})

test_that("a fold without an estimate does not count as used", {
  d$y <- d$y * (d$fold > 1)
  expect_warning(found <- auc_table(d, y ~ a + b, folds = fold), class = "rustroc_empty_fold")
  expect_output(print(found), "Mean of 4 folds.*240 of 300")
  expect_equal(row_counts(found)$used, c(240, 240))
  expect_error(auc_table(d[0, ], y ~ a, folds = fold), class = "rustroc_empty")
  expect_error(auc_table(d[0, ], y ~ a, strata = k), class = "rustroc_empty")
})
