# fast_roc_auc() and auc_summary(), alone and inside tidymodels and caret.

# Scores with ties. `truth` has two classes, and `kind` three.
predictions <- withr::with_seed(1, {
  kind <- factor(sample(c("b", "c", "a"), 90, TRUE, 1:3), c("b", "c", "a"))
  scores <- lapply(levels(kind), \(class) round(plogis(rnorm(90) + (kind == class)), 1))
  data.frame(
    stats::setNames(scores, paste0(".pred_", levels(kind))),
    kind = kind,
    truth = factor(kind == "b", c(TRUE, FALSE), c("b", "other")),
    w = rexp(90),
    g = 1:2
  )
})

areas_against_rest <- function(rows, w = rep(1, nrow(rows)), classes = levels(rows$kind)) {
  sapply(classes, \(class) count_pairs(rows$kind == class, rows[[paste0(".pred_", class)]], w))
}

test_that("fast_roc_auc() is a metric that gives yardstick's table", {
  skip_without("yardstick")
  made <- yardstick::new_prob_metric(function() NULL, "maximize")
  for (metric in list(fast_roc_auc, average_precision)) {
    expect_identical(
      attributes(metric)[c("class", "direction")],
      attributes(made)[c("class", "direction")]
    )
  }
  rows <- dplyr::group_by(predictions, g)
  rows$.pred_b[3] <- rows$truth[5] <- rows$kind[7] <- rows$w[9] <- NA
  rows$importance <- hardhat::importance_weights(rows$w)
  rows$frequency <- hardhat::frequency_weights(rep(0:2, 30))
  expect_as_yardstick <- function(...) {
    expected <- yardstick::roc_auc(rows, ...)
    expected$.metric <- "fast_roc_auc"
    expect_equal(fast_roc_auc(rows, ...), expected)
  }
  expect_as_yardstick(truth, .pred_b)
  expect_as_yardstick("truth", ".pred_a", event_level = "second")
  expect_as_yardstick(truth, .pred_b, na_rm = FALSE)
  expect_as_yardstick(truth, .pred_b, case_weights = w)
  expect_as_yardstick(truth, .pred_b, case_weights = importance)
  expect_as_yardstick(truth, .pred_b, case_weights = frequency)
  expect_as_yardstick(kind, .pred_b:.pred_a)
  expect_as_yardstick(kind, .pred_b:.pred_a, na_rm = FALSE)
  expect_as_yardstick(kind, dplyr::starts_with(".pred"), case_weights = importance)
  expect_as_yardstick(kind, .pred_b:.pred_a, estimator = "macro")
  expect_as_yardstick(kind, .pred_b:.pred_a, estimator = "macro_weighted", case_weights = w)
})

test_that("columns are matched to classes by name, or else by position", {
  skip_without("yardstick")
  area <- function(...) fast_roc_auc(..., estimator = "macro")$.estimate
  expected <- mean(areas_against_rest(predictions))
  expect_close(area(predictions, kind, .pred_a:.pred_b), expected)
  unnamed <- stats::setNames(predictions[1:4], c("x", "y", "z", "kind"))
  expect_close(area(unnamed, kind, x:z), expected)
  expect_warning(
    reversed <- fast_roc_auc(predictions, truth, .pred_b, event_level = "second"),
    "event_level = \"first\"",
    class = "rustroc_levels"
  )
  expect_close(reversed$.estimate, 1 - areas_against_rest(predictions)[["b"]])
})

test_that("Hand and Till's average takes case weights", {
  skip_without("yardstick")
  pairs <- utils::combn(levels(predictions$kind), 2, function(pair) {
    rows <- predictions[predictions$kind %in% pair, ]
    mean(areas_against_rest(rows, rows$w, pair))
  })
  found <- fast_roc_auc(predictions, kind, 1:3, estimator = "hand_till", case_weights = w)
  expect_close(found$.estimate, mean(pairs))
})

test_that("a class without rows is named, and gives NA or an average of the others", {
  skip_without("yardstick")
  area <- function(...) {
    expect_warning(found <- fast_roc_auc(...), "\"b\"", class = "rustroc_absent_class")
    found$.estimate
  }
  rows <- predictions[predictions$kind != "b", ]
  others <- areas_against_rest(rows, classes = c("c", "a"))
  expect_identical(area(rows, truth, .pred_b), NA_real_)
  expect_identical(area(rows[0, ], truth, .pred_b), NA_real_)
  expect_identical(area(rows, kind, 1:3, estimator = "macro"), NA_real_)
  expect_close(area(rows, kind, 1:3), mean(others))
  expect_close(
    area(rows, kind, 1:3, estimator = "macro_weighted"),
    stats::weighted.mean(others, table(rows$kind)[-1])
  )
  weightless <- transform(predictions, w = as.numeric(kind != "b"))
  expect_identical(area(weightless, truth, .pred_b, case_weights = w), NA_real_)
})

test_that("NaN counts as missing in a column that Arrow has read", {
  skip_without("yardstick")
  skip_without("arrow")
  rows <- predictions
  rows$.pred_b <- as.vector(arrow::Array$create(replace(rows$.pred_b, 1, NaN)))
  expect_identical(fast_roc_auc(rows, truth, .pred_b, na_rm = FALSE)$.estimate, NA_real_)
  expect_close(
    fast_roc_auc(rows, kind, 1:3, estimator = "macro")$.estimate,
    mean(areas_against_rest(predictions[-1, ]))
  )
})

test_that("fast_roc_auc() refuses what it cannot compute", {
  skip_without("yardstick")
  expect_error(fast_roc_auc(predictions$truth, predictions$.pred_b), "auc_score")
  expect_error(fast_roc_auc(predictions, g, .pred_b), "must be a factor")
  expect_error(fast_roc_auc(predictions, truth, 1:2), "needs 1 column of")
  expect_error(fast_roc_auc(predictions, kind, 1), "needs 3 columns of")
  expect_error(fast_roc_auc(predictions, kind, 1:3, estimator = "binary"), "hand_till")
  expect_error(fast_roc_auc(predictions, truth, 1, event_level = "b"), "\"first\", \"second\"")
  expect_error(fast_roc_auc(predictions, truth, 1, na.rm = TRUE), "'na_rm'")
  negative <- transform(predictions, w = -w)
  expect_error(fast_roc_auc(negative, truth, 1, case_weights = w), "weights")
  expect_error(fast_roc_auc(negative, kind, 1:3, case_weights = w), "weights")
})

# Only a curved model can learn this outcome.
curved <- withr::with_seed(1, {
  x <- rnorm(240)
  y <- factor(runif(240) < plogis(2 * x^2 - 2), labels = c("no", "yes"))
  data.frame(x = x, z = rnorm(240), y = y)
})

skip_without_tidymodels <- function() {
  for (package in c("tune", "parsnip", "rsample", "workflows")) {
    skip_without(package)
  }
}

tune_trees <- function(workflow, folds, ...) {
  tree <- parsnip::decision_tree("classification", tree_depth = tune::tune())
  tune::tune_grid(
    workflows::add_model(workflows::add_formula(workflow, y ~ x + z), tree),
    folds,
    grid = data.frame(tree_depth = c(1, 3)),
    metrics = yardstick::metric_set(fast_roc_auc, yardstick::roc_auc),
    control = tune::control_grid(save_pred = TRUE, ...)
  )
}

expect_same_metrics <- function(tuned) {
  each <- tune::collect_metrics(tuned, summarize = FALSE)
  ours <- each$.metric == "fast_roc_auc"
  expect_close(each$.estimate[ours], each$.estimate[!ours])
  expect_equal(each$.estimator[ours], each$.estimator[!ours])
}

# The mean over the folds of each model's area, by counting pairs.
mean_fold_areas <- function(saved, folds) {
  sapply(split(saved, saved$.config), function(model) {
    mean(sapply(split(model, model[folds]), \(fold) count_pairs(fold$y == "yes", fold$.pred_yes)))
  })
}

test_that("select_best() works on tune_grid(), whose predictions go to `folds` as they come", {
  skip_without_tidymodels()
  withr::local_seed(1)
  tuned <- tune_trees(workflows::workflow(), rsample::vfold_cv(curved, 3))
  expect_same_metrics(tuned)
  expect_equal(tune::select_best(tuned, metric = "fast_roc_auc")$tree_depth, 3)
  saved <- tune::collect_predictions(tuned)
  expected <- unname(mean_fold_areas(saved, "id"))
  expect_close(auc_table(saved, y ~ .pred_yes, folds = id, by = .config)$estimate, expected)
  compared <- compare_auc(saved, y ~ .pred_yes, folds = id, by = .config)
  expect_close(tidy(compared)$estimate, -diff(expected))
  # The models are paired by the saved row number, and not by the order of the table.
  shuffled <- compare_auc(
    saved[order(saved$.config, saved$.pred_yes), ],
    y ~ .pred_yes,
    folds = id,
    by = .config
  )
  expect_close(vcov(shuffled), vcov(compared))
})

test_that("so do repeated folds, with the second level as the event", {
  skip_without_tidymodels()
  withr::local_seed(1)
  folds <- rsample::vfold_cv(curved, 2, repeats = 2)
  tuned <- tune_trees(workflows::workflow(), folds, event_level = "second")
  expect_same_metrics(tuned)
  saved <- tune::collect_predictions(tuned)
  expected <- unname(mean_fold_areas(saved, c("id", "id2")))
  compared <- compare_auc(saved, y ~ .pred_yes, folds = c(id, id2), by = tree_depth)
  expect_close(tidy(compared)$estimate, -diff(expected))
  expect_close(tune::show_best(tuned, metric = "fast_roc_auc")$mean, sort(expected, TRUE))
})

test_that("tune_grid() passes case weights and many classes to the metric", {
  skip_without_tidymodels()
  withr::local_seed(1)
  rows <- transform(curved, y = cut(x + rnorm(240), c(-Inf, -1, 1, Inf), c("low", "mid", "high")))
  rows$w <- hardhat::frequency_weights(rep(1:4, 60))
  weighted <- workflows::add_case_weights(workflows::workflow(), w)
  tuned <- tune_trees(weighted, rsample::vfold_cv(rows, 2))
  expect_same_metrics(tuned)
  expect_equal(unique(tune::collect_metrics(tuned)$.estimator), "macro")
})

train_with <- function(rows, ..., probabilities = TRUE) {
  skip_without("caret")
  control <- caret::trainControl(
    "cv",
    3,
    classProbs = probabilities,
    summaryFunction = auc_summary,
    savePredictions = "final"
  )
  # caret attaches ggplot2 and lattice.
  suppressPackageStartupMessages(withr::with_seed(
    1,
    caret::train(rows[c("x", "z")], rows$y, metric = "AUC", trControl = control, ...)
  ))
}

test_that("train() chooses by auc_summary(), and gives twoClassSummary()'s areas", {
  skip_without("pROC")
  trained <- train_with(curved, method = "knn", tuneGrid = data.frame(k = c(1, 15)))
  expect_equal(trained$bestTune$k, 15)
  folds <- split(trained$pred, trained$pred$Resample)
  expected <- sapply(folds, \(fold) caret::twoClassSummary(fold, c("no", "yes"))[["ROC"]])
  expect_close(trained$resample$AUC, unname(expected[trained$resample$Resample]))
  expect_error(train_with(curved, method = "glm", probabilities = FALSE), "classProbs = TRUE")
})

test_that("train() passes weights, and a rare outcome raises no false alarm", {
  rows <- transform(curved, y = factor(rank(z + x) %in% (240 - 0:5 * 8), labels = c("no", "yes")))
  expect_no_warning(trained <- train_with(rows, method = "glm", weights = rep(1:4, 60)))
  expected <- sapply(split(trained$pred, trained$pred$Resample), function(fold) {
    count_pairs(fold$obs == "yes", fold$yes, rep(1:4, 60)[fold$rowIndex])
  })
  expect_close(trained$results$AUC, mean(expected))
})

test_that("auc_summary() averages many classes, and is NA where there is no area", {
  held_out <- stats::setNames(predictions[1:4], c("b", "c", "a", "obs"))
  expect_equal(auc_summary(held_out), c(AUC = mean(areas_against_rest(predictions))))
  expect_identical(auc_summary(held_out[held_out$obs != "b", ]), c(AUC = NA_real_))
  expect_identical(auc_summary(transform(held_out, b = NA)), c(AUC = NA_real_))
  expect_error(auc_summary(predictions), "summaryFunction")
})
