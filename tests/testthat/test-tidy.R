ignore_level_warnings()

study <- random_study(1)
curve <- up(study$y, study$a)
comparison <- compare_auc(study, y ~ a + b + c)

test_that("a curve becomes all of its points", {
  points <- data.frame(
    threshold = c(-Inf, 1.5, 2.5, Inf),
    specificity = c(0, 0.5, 1, 1),
    sensitivity = c(1, 1, 0.5, 0)
  )
  y <- c(0, 0, 1, 1)
  x <- c(1, 2, 2, 3)
  expect_equal(tidy(up(y, x)), points)
  expect_equal(as.data.frame(up(y, x, cluster = 1:4)), points)
  expect_equal(data.frame(up(y, x, partial.auc = c(1, 0.8))), points)
  expect_named(tidy(smooth(curve)), c("specificity", "sensitivity"))
})

test_that("glance(), summary() and vcov() give the area and DeLong's variance", {
  variance <- delong_covariance(study$y, study["a"])
  for (unit in c(1, 100)) {
    own <- roc(study$y, -study$a, direction = ">", percent = unit == 100, quiet = TRUE)
    limits <- hybrid_limits(study$y, study$a) * unit
    expected <- data.frame(
      estimate = count_pairs(study$y, study$a) * unit,
      std.error = sqrt(c(variance)) * unit,
      conf.low = limits[1],
      conf.high = limits[2],
      n.cases = sum(study$y),
      n.controls = sum(1 - study$y),
      df = min(table(study$y)) + 1
    )
    expect_equal(glance(own), expected)
    expect_equal(summary(own), expected)
    expect_equal(vcov(own), matrix(variance * unit^2, dimnames = list("AUC", "AUC")))
    expect_equal(confint(own), matrix(limits, 1, dimnames = list("AUC", c("2.5 %", "97.5 %"))))
  }
  expect_close(
    confint(curve, level = 0.8, method = "delong"),
    count_pairs(study$y, study$a) + stats::qnorm(c(0.1, 0.9)) * sqrt(c(variance))
  )
})

test_that("glance() honours the design", {
  expect_equal(
    glance(up(study$y, study$a, counts = study$k)),
    glance(up(rep(study$y, study$k), rep(study$a, study$k)))
  )
  weighted <- glance(up(study$y, study$a, weights = study$w))
  expect_close(weighted$estimate, count_pairs(study$y, study$a, study$w))
  copies <- rep(seq_len(nrow(study)), 2)
  clustered <- glance(up(study$y[copies], study$a[copies], cluster = copies))
  expect_close(clustered$std.error^2, delong_covariance(study$y, study["a"]))
  expect_lt(glance(up(rep(0:1, each = 72), 1:144))$conf.low, 1)
})

test_that("a partial or smoothed area is summarised by the bootstrap", {
  seeded <- function(code) withr::with_seed(1, code)
  partial <- up(study$y, study$a, partial.auc = c(1, 0.5))
  left_half <- function(y, x) area_up_to(y, x, 0.5)
  expected <- seeded(bootstrap_limits(study$y, study$a, left_half, 2000))
  expect_close(
    seeded(glance(partial))[c("estimate", "conf.low", "conf.high")],
    c(left_half(study$y, study$a), expected)
  )
  expect_close(seeded(confint(partial)), expected)
  # The smoothed area is a sum over 512 points, and the reference is the integral.
  expect_close(
    seeded(confint(smooth(curve), boot.n = 10)),
    seeded(bootstrap_limits(study$y, study$a, binormal_area, 10)),
    1e-4
  )
})

test_that("a comparison gives each of its tables", {
  areas <- sapply(study[c("a", "b", "c")], count_pairs, y = study$y)
  expect_close(tidy(comparison)$estimate, areas[c(1, 1, 2)] - areas[c(2, 3, 3)])
  expect_close(as.data.frame(comparison, which = "estimates")$estimate, areas)
  expect_equal(glance(comparison)[c("df", "paired")], data.frame(df = 2, paired = TRUE))
  expect_equal(vcov(comparison), delong_covariance(study$y, study[names(areas)]))
  expect_close(confint(comparison, "b"), hybrid_limits(study$y, study$b))
  expect_equal(rownames(confint(comparison, -1)), c("b", "c"))
  expect_error(confint(comparison, "d"), class = "rustroc_argument")
  expect_error(confint(comparison, level = 0.9), class = "rustroc_argument")

  study$half <- rep(c("first", "second"), each = 30)
  expect_equal(
    vcov(compare_auc(study, y ~ a + b, by = "half")),
    lapply(split(study, study$half), function(part) delong_covariance(part$y, part[c("a", "b")]))
  )
})

test_that("a printed comparison keeps names literal and shows what is missing", {
  curves <- list(`5% {a}` = up(ten$y, ten$a), `%s` = up(ten$y, ten$b))
  expect_output(print(compare_auc(curves)), "5% {a} - %s", fixed = TRUE)
  study$group <- ifelse(study$y == 1 & study$k == 0, "cases", "both")
  printed <- capture_output(print(suppressWarnings(compare_auc(study, y ~ a + b, by = "group"))))
  expect_match(printed, "Global test (cases): chi-square = NA, df = NA, p = NA", fixed = TRUE)
  expect_no_match(printed, "<NA>", fixed = TRUE)
})

test_that("intervals become a row for each estimate", {
  limits <- function(x) as.matrix(tidy(x)[c("conf.low", "estimate", "conf.high")])
  set.seed(1)
  error <- sqrt(c(delong_covariance(study$y, study["a"])))
  expect_close(
    limits(ci.auc(curve)),
    count_pairs(study$y, study$a) + stats::qnorm(c(0.025, 0.5, 0.975)) * error
  )
  heights <- ci.se(curve, c(0.2, 0.8), boot.n = 20)
  expect_close(limits(heights), heights)
  expect_equal(tidy(heights)[1:2], data.frame(specificity = c(0.2, 0.8), term = "sensitivity"))
  expect_equal(tidy(ci.sp(curve, 0.5, boot.n = 20))$term, "specificity")
  crosses <- ci.thresholds(curve, thresholds = 0:1, boot.n = 20)
  expect_close(limits(crosses), rbind(crosses$specificity, crosses$sensitivity))
  expect_equal(
    tidy(ci.coords(curve, 0:1, ret = c("ppv", "npv"), boot.n = 20))[1:2],
    data.frame(threshold = c(0, 1, 0, 1), term = rep(c("ppv", "npv"), each = 2))
  )
})

test_that("as.data.frame() of an interval keeps the wide form that pROC scripts expect", {
  expected <- paste0(rep(c("specificity.", "sensitivity."), each = 3), c("2.5.", "50.", "97.5."))
  expect_named(as.data.frame(ci.thresholds(curve, thresholds = 0:1, boot.n = 5)), expected)
  expect_named(as.data.frame(ci.coords(curve, 0:1, ret = c("sp", "se"), boot.n = 5)), expected)
})

test_that("precision-recall and averaged curves have a table and a summary", {
  points <- precision_recall(up(c(0, 1, 0, 1), 1:4))
  expect_s3_class(tidy(points), "data.frame", exact = TRUE)
  expect_equal(summary(points), data.frame(average.precision = (1 + 2 / 3) / 2, prevalence = 0.5))
  average <- average_roc(list(up(0:1, 1:2), up(0:1, c(1, 1))), n = 3)
  expect_equal(as.data.frame(average)$sensitivity, c(0.5, 0.75, 1))
  expect_equal(summary(average), data.frame(auc = 0.75, auc.sd = sqrt(0.125), n.curves = 2))
})

test_that("results fit a dplyr pipeline", {
  skip_without("dplyr")
  study$half <- rep(1:2, each = 30)
  found <- study |>
    dplyr::group_by(half) |>
    dplyr::summarise(
      auc = auc_score(y, b),
      glance(up(y, b)),
      choose_threshold(up(y, b), "cost", cost = 1000)["threshold"]
    )
  halves <- split(study, study$half)
  expect_close(found$auc, sapply(halves, function(half) count_pairs(half$y, half$b)))
  expect_close(found$estimate, found$auc)
  lowest_case <- sapply(halves, function(half) min(half$b[half$y == 1]))
  next_lower <- mapply(function(half, score) max(-Inf, half$b[half$b < score]), halves, lowest_case)
  expect_close(found$threshold, (lowest_case + next_lower) / 2)
  expect_equal(nrow(dplyr::filter(precision_recall(up(ten$y, ten$a)), recall < 0.5)), 3)
})

test_that("auc_score() serves as a caret summary function", {
  skip_without("caret")
  train <- function(study) {
    summarise <- function(data, lev, model) {
      c(AUC = rustroc::auc_score(data$obs, data[[lev[1]]], levels = rev(lev)))
    }
    control <- caret::trainControl(
      "cv",
      3,
      classProbs = TRUE,
      summaryFunction = summarise,
      savePredictions = TRUE
    )
    study$class <- factor(study$y, 1:0, c("case", "control"))
    set.seed(1)
    fit <- caret::train(class ~ a + b, study, method = "glm", metric = "AUC", trControl = control)
    fit[c("resample", "pred")]
  }
  fit <- in_new_process(train, study)
  folds <- split(fit$pred, fit$pred$Resample)[fit$resample$Resample]
  areas <- sapply(folds, function(fold) count_pairs(fold$obs == "case", fold$case))
  expect_close(fit$resample$AUC, areas)
})

test_that("auc_score() serves as a yardstick metric", {
  skip_without("yardstick")
  auc_vec <- function(truth, estimate, case_weights = NULL, event_level = "first", ...) {
    classes <- if (event_level == "first") rev(levels(truth)) else levels(truth)
    auc_score(truth, estimate, levels = classes, weights = case_weights)
  }
  auc_metric <- yardstick::new_prob_metric(
    function(data, truth, ..., na_rm, estimator, event_level, case_weights) {
      yardstick::prob_metric_summarizer(
        "auc",
        auc_vec,
        data,
        {{ truth }},
        ...,
        event_level = event_level,
        case_weights = {{ case_weights }}
      )
    },
    direction = "maximize"
  )
  metrics <- yardstick::metric_set(auc_metric, yardstick::roc_auc)
  study$truth <- factor(study$y)
  area <- count_pairs(study$y, study$a, study$w)
  found <- metrics(study, truth, a, event_level = "second", case_weights = w)
  expect_close(found$.estimate, c(area, area))
  expect_close(metrics(study, truth, a, case_weights = w)$.estimate, 1 - c(area, area))
})
