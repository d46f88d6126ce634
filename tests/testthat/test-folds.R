# Cross-validation.
study <- transform(random_study(3, 240), fold = rep_len(1:4, 240), patient = rep(1:120, 2))

fold_areas <- function(rows, x = "a") sapply(split(rows, rows$fold), \(d) count_pairs(d$y, d[[x]]))

fold_covariance <- function(rows, markers = "a") {
  each <- lapply(split(rows, rows$fold), \(d) delong_covariance(d$y, d[markers]))
  Reduce(`+`, each) / length(each)^2
}

test_that("the mean over folds has the published values", {
  skip_without("MASS")
  local_alike_folds()
  pima <- transform(MASS::Pima.te, y = as.numeric(type == "Yes"), fold = rep_len(1:5, 332))
  pima$model <- NA
  for (held in split(seq_len(332), pima$fold)) {
    fit <- glm(y ~ glu + bmi + age, binomial, pima[-held, ])
    pima$model[held] <- predict(fit, pima[held, ], type = "response")
  }
  found <- auc_table(pima, y ~ model + glu + I(glu > 140), folds = fold, refit = FALSE)
  expect_close(found$estimate, c(0.830925936, 0.789873175, 0.698925705), 1e-8)
  # cvAUC's error, with half credit for ties, divides the same placements by the overall prevalence.
  ledell_error <- function(x) {
    squares <- sapply(split(pima, pima$fold), function(d) {
      wins <- pair_wins(d$y, d[[x]])
      cases <- (rowMeans(wins) - mean(wins)) / mean(pima$y)
      mean(c(cases, (colMeans(wins) - mean(wins)) / mean(1 - pima$y))^2)
    })
    sqrt(mean(squares) / 332)
  }
  expect_close(sapply(c("model", "glu"), ledell_error), c(0.022186284, 0.026164726), 1e-7)
  expect_close(found$std.error / c(0.022186284, 0.026164726, 0.025692761), rep(1.08, 3), 0.04)
  expect_close(found$std.error[1:2]^2, diag(fold_covariance(pima, c("model", "glu"))))

  pima$id <- (1:332 + 1) %/% 2
  pima$fold <- (pima$id - 1) %% 5 + 1
  clustered <- auc_table(pima, y ~ glu, folds = fold, cluster = id, refit = FALSE)
  expect_close(clustered$estimate, 0.805804846, 1e-8)
  expect_close(clustered$std.error / 0.026567740, 1, 0.06)
  expect_equal(clustered$n.clusters, 166)
})

test_that("scores from different folds never meet", {
  shifted <- transform(study, a = a * fold + 100 * fold)
  expect_equal(auc_table(shifted, y ~ a, folds = fold), auc_table(study, y ~ a, folds = "fold"))
  expect_equal(auc_table(study[c("y", "a", "fold")], y ~ ., folds = fold)$marker, "a")
})

test_that("refitting widens the covariance as Nadeau and Bengio's correction does", {
  fixed <- compare_auc(study, y ~ a + b, folds = fold, refit = FALSE)
  refitted <- compare_auc(study, y ~ a + b, folds = fold)
  expect_close(vcov(fixed), fold_covariance(study, c("a", "b")))
  expect_close(vcov(refitted), 4 * vcov(fixed) * (1 / 4 + 1 / 3))
  expect_close(refitted$contrasts$std.error^2, c(1, -1) %*% vcov(refitted) %*% c(1, -1))
  expect_output(
    print(refitted),
    "4 folds, assuming that they score .* once.\\sErrors allow for refitting in full"
  )
})

test_that("repeats add no subjects, however they are written", {
  set.seed(1)
  once <- transform(study, .row = seq_len(240))
  repeats <- list(once, transform(once, fold = sample(fold)), transform(once, fold = sample(fold)))
  long <- cbind(do.call(rbind, repeats), round = rep(1:3, each = 240))
  found <- auc_table(long[names(long) != ".row"], y ~ a, folds = c(round, fold), refit = FALSE)
  expect_close(found$estimate, mean(sapply(repeats, fold_areas)))
  expect_close(found$std.error^2, mean(sapply(repeats, fold_covariance)))
  expect_equal(found$n.cases, sum(study$y))

  tidy_style <- transform(long, id = paste0("Repeat", round), id2 = paste0("Fold", fold))
  caret_style <- data.frame(long[1:2], Resample = paste0("Fold", long$fold, ".Rep", long$round))
  expect_equal(auc_table(tidy_style, y ~ a, folds = c(id, id2), refit = FALSE), found)
  expect_equal(auc_table(tidy_style, y ~ a, folds = id, refit = FALSE), found)
  expect_equal(auc_table(caret_style, y ~ a, folds = Resample, refit = FALSE), found)
})

test_that("clusters count within their folds", {
  whole <- transform(study, fold = patient %% 4)
  variances <- sapply(split(whole, whole$fold), function(d) {
    wins <- pair_wins(d$y, d$a)
    influence <- numeric(nrow(d))
    influence[d$y == 1] <- (rowMeans(wins) - mean(wins)) / nrow(wins)
    influence[d$y == 0] <- (colMeans(wins) - mean(wins)) / ncol(wins)
    cluster_covariance(d$y, influence, d$patient)
  })
  found <- auc_table(whole, y ~ a, folds = fold, cluster = patient, refit = FALSE)
  expect_close(found$std.error^2, sum(variances) / 16)
  expect_error(auc_table(study, y ~ a, folds = fold, cluster = site), "split between folds")

  one_each <- auc_table(study, y ~ a, folds = fold, cluster = fold, refit = FALSE)
  expect_close(one_each$std.error^2, stats::var(fold_areas(study)) / 4)
  expect_equal(one_each$df, 3)
})

test_that("thin folds are named, and do not spoil the others", {
  lacking <- study[!(study$fold == 1 & study$y == 1), ]
  expect_warning(found <- auc_table(lacking, y ~ a, folds = fold), class = "rustroc_empty_fold")
  expect_close(found$estimate, mean(fold_areas(study)[-1]))
  single <- rbind(lacking, study[study$fold == 1 & study$y == 1, ][1, ])
  found <- auc_table(single, y ~ a, folds = fold)
  expect_close(found$estimate, mean(fold_areas(single)))
  expect_gt(found$std.error, auc_table(study, y ~ a, folds = fold)$std.error)
  expect_error(auc_table(transform(study, k = 1:240), y ~ a, folds = k), "leave-one-out")
})

test_that("caret's saved predictions work as they come", {
  skip_without("caret")
  data <- transform(study, class = factor(y, 0:1, c("no", "yes")))
  saved <- function(method, ...) {
    set.seed(1)
    control <- caret::trainControl(method, 3, ..., classProbs = TRUE, savePredictions = "all")
    grid <- data.frame(k = c(5, 25))
    suppressMessages(caret::train(
      class ~ a + b,
      data,
      "knn",
      trControl = control,
      tuneGrid = grid
    ))$pred
  }
  for (pred in list(saved("repeatedcv", repeats = 2), saved("boot"))) {
    expect_error(auc_table(pred, obs ~ yes, folds = Resample), "several models")
    found <- auc_table(pred, obs ~ yes, folds = Resample, by = k)
    long <- with(pred, data.frame(y = +(obs == "yes"), a = yes, fold = Resample))
    expect_close(found$estimate, sapply(split(long, pred$k), \(d) mean(fold_areas(d))))
    expect_lte(found$n.cases[1], sum(study$y) + 3)

    compared <- compare_auc(pred, obs ~ yes, folds = Resample, by = k)
    wide <- merge(pred[pred$k == 5, ], pred[pred$k == 25, ], c("rowIndex", "Resample", "obs"))
    expect_true(compared$paired)
    expect_equal(
      compared$contrasts[-1],
      compare_auc(wide, obs ~ yes.x + yes.y, folds = Resample)$contrasts[-1]
    )
  }
  expect_error(compare_auc(pred[-1, ], obs ~ yes, folds = Resample, by = k), "neither")
  expect_error(auc_table(pred[names(pred) != "rowIndex"], obs ~ yes, folds = Resample), "share")
})

test_that("what cannot apply is refused", {
  expect_error(auc_table(study, y ~ a, refit = FALSE), "It needs 'folds'")
  expect_error(auc_table(transform(study, fold = 1), y ~ a, folds = fold), "only one fold")
  expect_error(auc_table(transform(study, fold = c(1:239, NA)), y ~ a, folds = fold), "row 240")
  expect_error(auc_table(study, y ~ a, folds = c(fold, site, k)), class = "rustroc_column")
  expect_error(auc_table(study, y ~ a, folds = fold, method = "score"), "allow for folds")
  expect_error(compare_auc(study, y ~ a + b, folds = fold, test = "delong"), "allow for folds")
  expect_error(compare_auc(up(y ~ a + b, study), folds = fold), class = "rustroc_unused_argument")
})

test_that("two refitted models of noise differ no more often than they should", {
  set.seed(1)
  size <- 100
  runs <- 400
  y <- rep(0:1, size / 2)
  fold <- rep(1:5, each = size / 5)
  held_out <- function() {
    x <- matrix(stats::rnorm(size * 5), size)
    sums <- rowsum(x * (y - 0.5), fold)
    rowSums(x * (rep(colSums(sums), each = size) - sums[fold, ]))
  }
  scores <- \() c(replicate(runs, held_out()))
  data <- data.frame(run = rep(seq_len(runs), each = size), y, fold, a = scores(), b = scores())
  level <- function(refit) {
    mean(compare_auc(data, y ~ a + b, by = run, folds = fold, refit = refit)$global$p.value < 0.05)
  }
  expect_lt(level(TRUE), 0.07)
  expect_gt(level(FALSE), 0.08)
})

test_that("'id' says who is who, so repeats need no column and stacked models are paired", {
  rows <- transform(study, subject = seq_len(240))
  once <- compare_auc(rows, y ~ a + b, folds = fold)
  twice <- rbind(rows, transform(rows, fold = fold + 4))
  expect_equal(compare_auc(twice, y ~ a + b, folds = fold, id = subject)$contrasts, once$contrasts)
  stacked <- rbind(transform(rows, model = "a"), transform(rows, model = "b", a = b))
  paired <- compare_auc(stacked, y ~ a, by = model, folds = fold, id = subject)
  expect_equal(paired$contrasts, once$contrasts)
  stacked$depth <- rep(c(2, 10), each = 240)
  tuned <- compare_auc(stacked, y ~ a, by = depth, folds = fold, id = subject)
  expect_equal(tuned$contrasts$contrast, "depth=2 - depth=10")
  expect_error(auc_table(stacked, y ~ a, folds = fold, id = subject), "'subject' occurs more than")
})

test_that("a lazy table that fits is collected with its folds, repeats and subjects", {
  connection <- local_engine("sqlite")
  saved <- transform(study[c("y", "a")], id = "Repeat1", id2 = study$fold, .row = seq_len(240))
  saved <- rbind(saved, transform(saved, id = "Repeat2"))
  found <- auc_table(upload(connection, saved), y ~ ., folds = id)
  expect_close(found$estimate, mean(fold_areas(study)))
  expect_close(found$std.error^2, fold_covariance(study) * (1 + 4 / 3))
})

# Many runs of five folds. The model `a` weighs all features by the difference of their class means
# in the other folds, and `b` only the first two. `shifts` are the true differences.
cross_validated <- function(runs, shifts, size = 200, repeats = 2) {
  rows <- expand.grid(subject = seq_len(size), run = seq_len(runs))
  rows$y <- rows$subject %% 2
  x <- outer(rows$y, shifts) + stats::rnorm(nrow(rows) * length(shifts))
  each <- lapply(seq_len(repeats), function(round) {
    fold <- order(order(rows$run, rows$y, stats::runif(nrow(rows)))) %% 5
    sums <- function(by) rowsum(x * (rows$y - 0.5), by)[by, ]
    terms <- x * (sums(rows$run) - sums(5 * rows$run + fold - 4))
    cbind(rows, round, fold, a = rowSums(terms), b = rowSums(terms[, 1:2]))
  })
  do.call(rbind, each)
}
excludes <- function(table, value) mean(value < table$conf.low | value > table$conf.high)

test_that("repeats keep the level for noise, and give a stable model its power", {
  skip_unless_slow()
  set.seed(2)
  over_folds <- \(rows) auc_table(rows, y ~ a, by = run, folds = c(round, fold), id = subject)
  expect_lt(excludes(over_folds(cross_validated(500, rep(0, 5), 100)), 0.5), 0.07)
  stable <- over_folds(cross_validated(400, c(1, 0.5), 400))
  expect_lt(excludes(stable, mean(stable$estimate)), 0.07)
  expect_gt(excludes(stable, mean(stable$estimate) - 2.8 * stats::sd(stable$estimate)), 0.65)
})

test_that("the allowance follows the correlation of each subject's normal scores", {
  local_alike_folds()
  set.seed(3)
  rows <- cross_validated(1, c(1, 0.5, 1, 1), 400)
  variances <- function(rows, formula = y ~ a + b, ...) {
    found <- compare_auc(rows, formula, folds = c(round, fold), ...)
    c(found$estimates$std.error, found$contrasts$std.error)^2
  }
  factors <- \(rows, ...) variances(rows, ...) / variances(rows, ..., refit = FALSE)
  z <- sapply(rows[c("a", "b")], function(x) {
    scale(stats::resid(stats::lm(stats::qnorm((rank(x) - 0.5) / 800) ~ rows$y)))
  })
  correlations <- apply(cbind(z, z[, 1] - z[, 2]), 2, \(x) stats::cor(x[1:400], x[401:800]))
  found <- factors(rows[sample(800), ], id = subject)
  expect_close(found - 1, unname(5 * (1 - correlations) * 5 / 4), 0.02)
  expect_output(print(auc_table(rows, y ~ a, folds = c(round, fold))), "repeats show it")

  expect_equal(factors(rows), found)
  expect_equal(factors(transform(rows, a = exp(a / 20), b = -b), direction = c("<", ">")), found)
  # Sorted rows would look stable, and so would the same folds twice.
  expect_equal(factors(rows[with(rows, order(round, y, a)), ]), rep(2.25, 3))
  same <- transform(rows[c(1:400, 1:400), ], round = rep(1:2, each = 400))
  expect_equal(factors(same, id = subject), rep(2.25, 3))
})

test_that("no contrast of several models loses variance when some differences gain it", {
  set.seed(4)
  rows <- data.frame(study[c("y", "fold")], matrix(stats::rnorm(240 * 6), 240))
  compared <- compare_auc(rows, y ~ ., folds = fold, refit = FALSE)
  expect_equal(min(compared$estimates$df), 3)
  expect_false(is.na(compared$global$p.value))
  found <- vcov(compared)
  basis <- cbind(1, -diag(5))
  added <- basis %*% (found - fold_covariance(rows, paste0("X", 1:6))) %*% t(basis)
  expect_gt(max(added), 1e-4)
  expect_gt(min(eigen(added)$values), -1e-12)
})

test_that("centres that differ get the error of their spread, and others lose little", {
  set.seed(5)
  rows <- expand.grid(subject = 1:200, fold = 1:10, run = 1:400)
  rows$y <- rows$subject %% 2
  noise <- stats::rnorm(nrow(rows))
  effect <- rows$y * rep(stats::rnorm(4000, 0, 0.4), each = 200)
  rows <- transform(rows, a = noise + y + effect, b = noise + y)
  differ <- auc_table(rows, y ~ a, by = run, folds = fold, refit = FALSE)
  expect_lt(excludes(differ, stats::pnorm(1 / sqrt(2.16))), 0.07)
  alike <- auc_table(rows, y ~ b, by = run, folds = fold, refit = FALSE)
  expect_gt(excludes(alike, stats::pnorm(sqrt(0.5)) - 2.8 * stats::sd(alike$estimate)), 0.68)

  one <- rows[rows$run == 1, ]
  found <- compare_auc(one, y ~ a + b, folds = fold)
  expect_close(found$estimates$std.error[1], stats::t.test(fold_areas(one))$stderr)
  expect_equal(found$estimates$df[1], 9)
  expect_output(print(found), "error of that spread")
  expect_no_match(capture_output(print(auc_table(one, y ~ a, folds = fold))), "Nadeau")
  # Only the second measure differs between these folds.
  skewed <- one[one$y == 0 | one$subject <= 20 * one$fold, ]
  both <- auc_table(skewed, y ~ b, folds = fold, measure = c("auc", "average.precision"))
  expect_output(print(both), "Nadeau.*error of that spread")
  # Only the difference varies here by more than chance.
  one$a <- one$b + (one$a - one$b) / 5
  found <- compare_auc(one, y ~ a + b, folds = fold)$contrasts
  paired <- stats::t.test(fold_areas(one) - fold_areas(one, "b"))
  expect_gt(found$df, 9)
  expect_close(found$std.error * stats::qt(0.975, found$df), diff(paired$conf.int) / 2)
})
