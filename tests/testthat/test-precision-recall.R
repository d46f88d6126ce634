ignore_level_warnings()

every_cut <- function(y, x, w = rep(1, length(y))) {
  cuts <- sort(unique(x), decreasing = TRUE)
  data.frame(
    recall = sapply(cuts, function(cut) sum((w * y)[x >= cut]) / sum(w * y)),
    precision = sapply(cuts, function(cut) sum((w * y)[x >= cut]) / sum(w[x >= cut]))
  )
}

# The mean, over cases, of the precision at the case's own score.
mean_precision <- function(y, x, w = rep(1, length(y))) {
  at_case <- sapply(x[y == 1], function(cut) stats::weighted.mean(y[x >= cut], w[x >= cut]))
  stats::weighted.mean(at_case, w[y == 1])
}

test_that("the curve and its area match trying every cut", {
  study <- random_study(1)
  study$infinite <- replace(study$a, 1:8, c(Inf, -Inf))
  for (x in study[c("a", "b", "c", "infinite")]) {
    for (w in list(NULL, study$w)) {
      curve <- up(study$y, x, weights = w)
      w <- if (is.null(w)) rep(1, length(x)) else w
      points <- precision_recall(curve)
      expect_equal(points[c("recall", "precision")], every_cut(study$y, x, w))
      expect_close(
        points$precision,
        sapply(points$threshold, function(at) stats::weighted.mean(study$y, w * (x >= at)))
      )
      expect_close(average_precision(curve), mean_precision(study$y, x, w))
      expect_close(attr(points, "prevalence"), stats::weighted.mean(study$y, w))
    }
  }
})

test_that("yardstick agrees, with ties and weights", {
  skip_without("yardstick")
  study <- transform(random_study(2), truth = factor(y, 1:0), one = 1)
  for (weights in c("one", "w")) {
    curve <- up(study$y, study$a, weights = if (weights == "w") study$w)
    theirs <- yardstick::pr_curve(study, "truth", "a", case_weights = !!weights)[-1, ]
    expect_close(precision_recall(curve)$recall, theirs$recall)
    expect_close(precision_recall(curve)$precision, theirs$precision)
    expect_close(
      average_precision(curve),
      yardstick::average_precision_vec(study$truth, study$a, case_weights = study[[weights]])
    )
  }
})

test_that("a constant score gives the prevalence, and a perfect one gives 1", {
  y <- rep(0:1, c(28, 72))
  expect_equal(average_precision(up(y, rep(1, 100))), 0.72)
  expect_equal(average_precision(up(y, 1:100)), 1)
  expect_lt(average_precision_ci(up(y, 1:100), boot.n = 20)$conf.low, 0.9)
  expect_error(average_precision_ci(up(y, 1:100), method = "percentile"), "'method' must be")
})

test_that("counts, percent and direction change nothing else", {
  study <- random_study(3)
  run <- function(curve) {
    set.seed(1)
    list(
      points = tidy(precision_recall(curve)),
      summary = glance(precision_recall(curve)),
      interval = average_precision_ci(curve, boot.n = 30)[2:5]
    )
  }
  repeated <- study[rep(seq_len(nrow(study)), study$k), ]
  expect_equal(run(up(study$y, study$a, counts = study$k)), run(up(repeated$y, repeated$a)))

  plain <- run(up(study$y, study$a))
  percent <- lapply(plain, `*`, 100)
  percent$points$threshold <- plain$points$threshold
  expect_equal(run(up(study$y, study$a, percent = TRUE)), percent)
  plain$points$threshold <- -plain$points$threshold
  expect_equal(run(roc(study$y, -study$a, direction = ">", quiet = TRUE)), plain)
})

test_that("the standard errors are those of a paired bootstrap", {
  study <- random_study(4)
  draw <- function(rows) rows[sample.int(length(rows), replace = TRUE)]
  all_rows <- seq_len(nrow(study))
  schemes <- list(
    list(draw = function() draw(all_rows)),
    list(draw = function() draw(all_rows), weights = study$w),
    list(draw = function() unlist(lapply(split(all_rows, study$y), draw)), stratified = TRUE),
    list(
      draw = function() unlist(draw(split(all_rows, factor(study$site, unique(study$site))))),
      cluster = study$site
    )
  )
  for (scheme in schemes) {
    w <- if (is.null(scheme$weights)) rep(1, nrow(study)) else scheme$weights
    measure <- function(rows) {
      areas <- sapply(study[rows, c("a", "b")], mean_precision, y = study$y[rows], w = w[rows])
      c(areas, areas[1] - areas[2])
    }
    set.seed(1)
    values <- replicate(30, measure(scheme$draw()))
    curves <- lapply(study[c("a", "b")], function(x) {
      up(study$y, x, weights = scheme$weights, cluster = scheme$cluster)
    })
    set.seed(1)
    found <- average_precision_ci(curves$a, curves$b, 0.9, 30, isTRUE(scheme$stratified))
    expect_equal(found$term, c("curve", "reference", "difference"))
    expect_close(found$estimate, measure(all_rows))
    expect_close(found$std.error, apply(values, 1, stats::sd))
  }
})

test_that("a difference uses the complete pairs, and needs the same subjects", {
  study <- random_study(5)
  curve <- up(study$y, study$a)
  found <- average_precision_ci(curve, up(study$y, replace(study$b, 1:9, NA)), boot.n = 10)
  complete <- study[-(1:9), ]
  expect_close(found$estimate[1:2], sapply(complete[c("a", "b")], mean_precision, y = complete$y))
  expect_error(average_precision_ci(curve, up(ten$y, ten$a)), class = "rustroc_pairing")
  expect_error(average_precision_ci(curve, 0.9), "'reference'")
  expect_error(precision_recall(smooth(curve)), class = "rustroc_unsupported")
})

test_that("a part of the table does not claim the whole curve's area", {
  points <- precision_recall(up(ten$y, ten$a))
  expect_equal(points[1:2, ], data.frame(threshold = c(9.5, 8.5), recall = 1:2 / 5, precision = 1))
  expect_equal(points[3, "precision"], 2 / 3)
})
