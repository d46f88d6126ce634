# The highest sensitivity at each false positive rate, along straight lines between the cuts.
heights <- function(y, x, at, w = rep(1, length(y))) {
  rate <- function(class) {
    above <- sapply(sort(unique(x), TRUE), function(cut) sum(w[y == class & x >= cut]))
    c(0, above / sum(w[y == class]))
  }
  fpr <- rate(0)
  tpr <- rate(1)
  sapply(at, function(target) {
    left <- max(which(fpr <= target + 1e-12))
    if (left == length(fpr)) {
      return(1)
    }
    tpr[left] + (target - fpr[left]) * diff(tpr[left + 0:1]) / diff(fpr[left + 0:1])
  })
}

folds <- lapply(1:4, random_study, n = 40)
folds[[1]]$a[1:6] <- c(Inf, -Inf)

test_that("the mean, its band and its area match each fold's own", {
  at <- 0:20 / 20
  for (weighted in c(FALSE, TRUE)) {
    weights <- function(fold) if (weighted) fold$w else rep(1, nrow(fold))
    curves <- lapply(folds, function(fold) up(fold$y, fold$a, weights = if (weighted) fold$w))
    found <- average_roc(curves, n = 21)
    each <- sapply(folds, function(fold) heights(fold$y, fold$a, at, weights(fold)))
    spread <- apply(each, 1, stats::sd)
    expect_equal(
      found$curve,
      data.frame(
        specificity = 1 - at,
        sensitivity = rowMeans(each),
        sd = spread,
        low = pmax(rowMeans(each) - spread, 0),
        high = pmin(rowMeans(each) + spread, 1)
      )
    )
    areas <- sapply(folds, function(fold) count_pairs(fold$y, fold$a, weights(fold)))
    expect_close(c(found$aucs, found$auc, found$auc.sd), c(areas, mean(areas), stats::sd(areas)))
  }
})

test_that("a grid point on a vertical step takes its top, in either unit", {
  y <- rep(0:1, 100)
  for (unit in c(1, 100)) {
    curve <- up(y, 1:200, percent = unit == 100)
    expect_equal(average_roc(list(curve, curve))$curve$sensitivity, c(1:100, 100) / 100 * unit)
  }
})

test_that("counts, clusters, percent, direction and partial areas change nothing else", {
  average <- function(build) average_roc(lapply(folds, function(fold) build(fold)))
  plain <- average(function(fold) up(fold$y, fold$a))
  expect_equal(
    average(function(fold) up(fold$y, fold$a, counts = fold$k)),
    average(function(fold) up(rep(fold$y, fold$k), rep(fold$a, fold$k)))
  )
  expect_equal(average(function(fold) up(fold$y, fold$a, cluster = fold$site)), plain)
  expect_equal(average(function(fold) roc(fold$y, -fold$a, direction = ">", quiet = TRUE)), plain)
  expect_equal(average(function(fold) up(fold$y, fold$a, partial.auc = c(1, 0.8))), plain)
  percent <- average(function(fold) up(fold$y, fold$a, percent = TRUE))
  expect_equal(percent$curve, 100 * plain$curve)
  expect_equal(percent$aucs, 100 * plain$aucs)
})

test_that("averaging, unlike pooling, ignores each fold's scale", {
  y <- c(0, 0, 1, 1)
  found <- average_roc(list(up(y, 1:4), up(y, 11:14)))
  expect_equal(found$curve$low, rep(1, 101))
  expect_output(print(found), "2 ROC curves: mean AUC 1.000 (SD 0.000)", fixed = TRUE)
})

test_that("curves that cannot be averaged are refused", {
  curve <- up(ten$y, ten$a)
  expect_error(average_roc(curve), "list of curves")
  expect_error(average_roc(list(curve)), "at least two")
  expect_error(average_roc(list(curve, curve), n = 1), "'n'")
  expect_error(
    average_roc(list(curve, up(ten$y, ten$a, percent = TRUE))),
    class = "rustroc_percent"
  )
  expect_warning(
    average_roc(list(curve, roc(ten$y, -ten$a, quiet = TRUE))),
    class = "rustroc_inconsistent"
  )
})
