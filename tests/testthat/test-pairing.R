ignore_level_warnings()

y <- ten$y
a <- ten$a
b <- ten$b
study <- cbind(random_study(1), id = 1e5 * (1:60))
shuffled <- study[order(study$b), ]
in_order <- roc.test(up(study, y, a), up(study, y, b))

test_that("ids pair curves whatever the row order and the ids' type", {
  for (id in list(shuffled$id, factor(format(shuffled$id, scientific = FALSE, trim = TRUE)))) {
    test <- expect_silent(roc.test(up(study, y, a, id = id), up(shuffled$y, shuffled$b, id = id)))
    expect_equal(
      test[c("statistic", "conf.int", "method")],
      in_order[c("statistic", "conf.int", "method")]
    )
  }
  expect_close(
    cov(up(y ~ a, study, id = id), up(y ~ b, shuffled, id = "id")),
    delong_covariance(study$y, study[c("a", "b")])[1, 2]
  )
})

test_that("ids that overlap in part use the shared subjects, and say how many", {
  first <- up(study[1:50, ], y, a, id = id)
  second <- up(study[60:11, ], y, b, id = id)
  expect_message(
    test <- roc.test(first, second),
    "the 40 subjects",
    class = "rustroc_shared_subjects"
  )
  expect_equal(
    test$p.value,
    roc.test(y ~ a + b, study[11:50, ], direction = "<", quiet = TRUE)$p.value
  )
  apart <- expect_silent(roc.test(up(y, a, id = 1:10), up(y[-1], b[-1], id = 12:20)))
  expect_match(apart$method, "for two ROC curves")
})

test_that("ids that cannot be right are errors", {
  expect_error(up(y, a, id = c(1:9, 3)), "\"3\" is repeated", class = "rustroc_design")
  expect_error(up(y, a, id = c(1:9, NA)), "'id' is missing in row 10")
  expect_error(roc.test(up(y, a, id = 1:10), up(y, b, id = 10:1)), "case in one curve")
})

test_that("the same subjects in another order warn with both remedies", {
  curves <- list(up(study, y, a), up(shuffled, y, b))
  expect_warning(
    test <- roc.test(curves[[1]], curves[[2]]),
    "id = .*paired = FALSE",
    class = "rustroc_maybe_paired"
  )
  expect_equal(expect_silent(roc.test(curves[[1]], curves[[2]], paired = FALSE)), test)
  expect_close(
    test$statistic,
    diff(rev(test$estimate)) / sqrt(sum(diag(delong_covariance(study$y, study[c("a", "b")]))))
  )
  expect_error(roc.test(curves[[1]], curves[[2]], paired = TRUE), class = "rustroc_pairing")
  expect_warning(compare_auc(curves), class = "rustroc_maybe_paired")
})

test_that("pairing ignores how the outcome is stored", {
  score <- c(1, 2, 3, 7, 8, 4, 5, 6, 9, 10)
  for (outcome in list(
    as.integer(y),
    y == 1,
    factor(y, labels = c("n", "y")),
    stats::setNames(y, 10:1)
  )) {
    expect_equal(round(roc.test(up(y, a), up(outcome, score))$p.value, 5), 0.39377)
  }
  expect_false(are.paired(up(y, a), up(y, b, levels = c(1, 0))))
  expect_true(are.paired(up(y, replace(a, 1, NA)), up(y[-1], b[-1])))
})

test_that("every paired computation uses the complete pairs", {
  holed <- list(up(y, replace(a, 1, NA)), up(y, replace(b, 5, NA)))
  whole <- list(up(y[-c(1, 5)], a[-c(1, 5)]), up(y[-c(1, 5)], b[-c(1, 5)]))
  expect_equal(round(cov(holed[[1]], holed[[2]]), 6), 0.011111)
  methods <- list(
    \(p, q) cov(p, q, method = "bootstrap", boot.n = 20),
    \(p, q) roc.test(p, q)$p.value,
    \(p, q) roc.test(p, q, method = "venkatraman", boot.n = 20)$p.value,
    \(p, q) roc.test(p, q, partial.auc = c(1, 0.5), boot.n = 20)$p.value,
    \(p, q) compare_auc(list(p, q))$global
  )
  for (method in methods) {
    expect_close(
      withr::with_seed(1, do.call(method, holed)),
      withr::with_seed(1, do.call(method, whole))
    )
  }
})
