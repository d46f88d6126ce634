ignore_level_warnings()

study <- random_study(1)
curve <- up(study, y, a)

test_that("the logit, score and hybrid intervals follow their definitions", {
  logit <- logit_limits(study$y, study$a, 0.9)
  score <- score_limits(study$y, study$a, 0.9)
  expect_close(ci.auc(curve, 0.9, "logit")[-2], logit)
  expect_close(ci.auc(curve, 0.9, "score")[-2], score)
  expect_close(ci.auc(curve, 0.9, "hybrid")[-2], hybrid_limits(study$y, study$a, 0.9))
  expect_close(
    auc_table(study, y ~ a, conf.level = 0.9)[c("conf.low", "conf.high")],
    hybrid_limits(study$y, study$a, 0.9)
  )
})

test_that("the default of auc_table() has width under complete separation", {
  table <- expect_silent(auc_table(data.frame(y = ten$y, up = 1:10, down = 10:1), y ~ .))
  expect_equal(c(table$conf.high[1], table$conf.low[2]), c(1, 0))
  expect_lt(table$conf.low[1], 0.7)
  expect_equal(table$conf.high[2], 1 - table$conf.low[1])
})

test_that("the default of auc_table() covers 93 to 99% in small binormal samples", {
  skip_unless_slow()
  set.seed(1)
  settings <- expand.grid(cases = c(20, 15), area = c(0.8, 0.95), sd = 1:2)
  for (setting in split(settings, seq_len(nrow(settings)))) {
    y <- rep(rep(1:0, c(setting$cases, if (setting$cases == 20) 20 else 100)), 4000)
    shift <- qnorm(setting$area) * sqrt(1 + setting$sd^2)
    x <- rnorm(length(y), y * shift, ifelse(y == 1, setting$sd, 1))
    table <- auc_table(data.frame(y, x, run = rep(1:4000, each = length(y) / 4000)), y ~ x, "run")
    coverage <- mean(table$conf.low <= setting$area & setting$area <= table$conf.high)
    expect_true(coverage > 0.93 && coverage < 0.99, label = paste(toString(setting), coverage))
  }
})

test_that("ties for the best point are decided exactly", {
  tied <- up(c(0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1), 1:12)
  expect_equal(coords(tied, "best")$threshold, c(2.5, 6.5, 8.5, 10.5))
  # The second point leads by one pair in 4e16, which no double can show.
  close <- up(c(0, 1, 0, 1), 1:4, counts = c(1e8 + 1, 1e8 - 1, 1e8, 1e8))
  expect_equal(coords(close, "best")$threshold, 3.5)
  counts <- unlist(coords(up(study, y, b, percent = TRUE), ret = c("tp", "fp", "tn", "fn")))
  expect_identical(counts, round(counts))
})

test_that("a count or a complement as input lands on the curve's own points", {
  corners <- coords(curve, "local maximas", ret = "all")
  for (input in c("tp", "fn", "tn", "fp", "fpr", "fnr")) {
    expect_equal(coords(curve, corners[[input]], input = input)$threshold, corners$threshold)
  }
  expect_equal(coords(auc(curve), "best"), coords(curve, "best"))
})

test_that("thresholds in batches give what one batch gives", {
  # 2,000 replicates of more than 1,400 thresholds do not fit in one batch.
  thresholds <- seq(-3, 4, length.out = 3000)
  limits <- function(at) {
    withr::with_seed(1, list(ci.thresholds(curve, thresholds = at)$sensitivity, runif(1)))
  }
  parts <- limits(thresholds)
  parts[[1]] <- parts[[1]][c(900, 1500, 2900), ]
  expect_identical(parts, limits(thresholds[c(900, 1500, 2900)]))
})

test_that("intervals of coordinates are in the curve's unit", {
  limits <- function(percent) {
    withr::with_seed(
      1,
      ci.coords(up(study, y, a, percent = percent), 0.5, ret = "ppv", boot.n = 50)$ppv
    )
  }
  expect_equal(limits(TRUE), 100 * limits(FALSE))
})

test_that("the binormal variance of a partial area is near its sampling variance", {
  set.seed(1)
  y <- rep(0:1, each = 400)
  runs <- replicate(200, {
    partial <- up(y, rnorm(800, 1.2 * y), partial.auc = c(1, 0.8))
    c(partial$auc, var(partial, method = "obuchowski"))
  })
  expect_equal(mean(runs[2, ]) / stats::var(runs[1, ]), 1, tolerance = 0.35)
})

test_that("the multiclass interval is DeLong's for two classes, and near the bootstrap for more", {
  two <- multiclass.roc(study$y, study$a, direction = "<")
  expect_close(ci.auc(two, method = "delong"), ci.auc(curve))
  expect_close(ci.auc(two)[-2], hybrid_limits(study$y, study$a))
  set.seed(1)
  classes <- rep(c("p", "q", "r"), c(60, 90, 120))
  scores <- sapply(c("p", "q", "r"), \(class) rnorm(270, classes == class))
  for (predictor in list(scores, scores[, 1] - scores[, 3])) {
    result <- multiclass.roc(classes, predictor, direction = ">")
    width <- function(...) diff(ci(result, ...)[-2])
    expect_close(width(method = "bootstrap", boot.n = 400) / width(method = "delong"), 1, 0.15)
  }
})

test_that("a smoothed curve can take over an interval", {
  with_interval <- up(study, y, a, ci = TRUE, ci.method = "b", conf.level = 0.8, boot.n = 20)
  expect_equal(
    as.numeric(withr::with_seed(1, smooth(with_interval, reuse.ci = TRUE)$ci)),
    as.numeric(withr::with_seed(1, ci.auc(smooth(curve), 0.8, boot.n = 20)))
  )
})

test_that("log-concave smoothing gives logcondens's curve in either direction", {
  skip_without("logcondens")
  grid <- seq(0, 1, length.out = 9)
  fit <- logcondens::logConROC(curve$cases, curve$controls, grid)
  for (each in list(curve, roc(study$y, -study$a, direction = ">", quiet = TRUE))) {
    expect_close(smooth(each, "logcondens", n = 9)$sensitivities, c(1, rev(fit$fROC), 0))
    expect_close(
      smooth(each, "logcondens.smooth", n = 9)$sensitivities,
      c(1, rev(fit$fROC.smooth), 0)
    )
  }
})

test_that("a sample size from bootstrap variances is near the one from DeLong's", {
  curves <- up(y ~ a + b, random_study(1, 300))
  cases <- function(...) {
    power.roc.test(curves$a, curves$b, power = 0.9, symmetric = FALSE, ...)$ncases
  }
  expect_close(withr::with_seed(1, cases(method = "bootstrap")), cases(), 0.1)
})

test_that("the best point of a smoothed curve is found again in each replicate", {
  marker <- up(y ~ b, study)
  draw <- function(x) x[sample.int(length(x), replace = TRUE)]
  expected <- withr::with_seed(
    1,
    replicate(9, {
      scores <- lapply(marker[c("controls", "cases")], draw)
      points <- smooth(up(controls = scores$controls, cases = scores$cases))
      points$sensitivities[which.max(points$sensitivities + points$specificities)]
    })
  )
  limits <- withr::with_seed(1, ci.coords(smooth(marker), "best", boot.n = 9))
  expect_close(limits$sensitivity, quantile(expected, c(0.025, 0.5, 0.975)))
})

test_that("an option of a multiclass interval keeps the range of its partial area", {
  species <- function(...) {
    multiclass.roc(iris$Species, iris$Sepal.Length, direction = "<", partial.auc = c(1, 0.8), ...)
  }
  found <- suppressWarnings(ci.auc(species(), partial.auc.correct = TRUE, boot.n = 20))
  expect_equal(as.numeric(attr(found, "auc")), (1 + (species()$auc - 0.02) / (0.2 - 0.02)) / 2)
})
