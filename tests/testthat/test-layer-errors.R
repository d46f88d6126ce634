# The errors of each layer, and of stacks of them: brute force in each part, then the published
# formula that pools the parts. helper-errors.R has both.
study <- transform(random_study(1, 90), fold = rep_len(1:3, 90), arm = rep(c("p", "q"), each = 45))
completed <- lapply(1:3, function(imputation) {
  transform(
    study,
    a = replace(a, 31:60, stats::rnorm(30)),
    y = replace(y, 1:6, sample(0:1, 6, TRUE))
  )
})

set.seed(2)
cohort <- transform(followed(90), fold = rep_len(1:3, 90))
completed_cohorts <- lapply(1:3, \(k) transform(cohort, a = replace(a, 1:30, stats::rnorm(30))))
horizons <- c(0.3, 0.8)
at_horizons <- function(rows) censored_result(rows, c("a", "b"), horizons)

both_areas <- function(rows) two_class_result(rows, areas_of("a", "b"))
both_shares <- function(rows) two_class_result(rows, shares_of(c("a", "b"), 0.5))
over_folds <- function(rows, result, ...) nadeau_bengio(lapply(split(rows, rows$fold), result), ...)

# The variance of the first estimate less the second.
difference_variance <- function(result) c(c(1, -1) %*% result$covariance[1:2, 1:2] %*% c(1, -1))

# A comparison has the markers within the horizons, and a table the horizons within the markers.
expect_horizons <- function(data, expected, ...) {
  compared <- compare_auc(data, Surv(time, status) ~ a + b, times = horizons, ...)
  expect_result(compared, expected)
  at_each <- list(part_of(expected, 1:2), part_of(expected, 3:4))
  expect_close(compared$contrasts$std.error^2, sapply(at_each, difference_variance))
  table <- auc_table(data, Surv(time, status) ~ a + b, times = horizons, ...)
  expect_result(table, part_of(expected, c(1, 3, 2, 4)))
}

test_that("folds, and their repeats, have Nadeau and Bengio's covariance", {
  expect_result(auc_table(study, y ~ a + b, folds = fold), over_folds(study, both_areas))

  set.seed(3)
  rounds <- lapply(1:2, \(round) transform(study, round = round, fold = sample(fold)))
  long <- do.call(rbind, rounds)
  each <- lapply(split(long, long[c("round", "fold")]), both_areas)
  for (refit in c(TRUE, FALSE)) {
    found <- compare_auc(long, y ~ a + b, folds = c(round, fold), refit = refit)
    expected <- nadeau_bengio(each, 3, refit)
    expect_result(found, expected)
    expect_close(found$contrasts$std.error^2, difference_variance(expected), 1e-6)
  }
})

test_that("other measures are pooled over folds as areas are", {
  for (measure in c("ks", "average.precision")) {
    of <- if (measure == "ks") distance_of else precision_of
    expected <- over_folds(study, \(rows) two_class_result(rows, of("b")))
    expect_result(auc_table(study, y ~ b, folds = fold, measure = measure), expected)
  }
})

test_that("imputations have Rubin's covariance, with Barnard and Rubin's degrees of freedom", {
  found <- auc_table(as_imputations(completed), y ~ a + b)
  expected <- rubin(lapply(completed, both_areas))
  expect_result(found, expected)
  expect_close(found$fmi, expected$share, 1e-6)
  cases <- mean(sapply(completed, \(rows) sum(rows$y)))
  expect_close(found$df, barnard_rubin_df(expected$share, 3, cases - 1), 1e-6)
})

test_that("horizons covary under folds, under imputations, and under both", {
  expect_horizons(cohort, over_folds(cohort, at_horizons), folds = fold)
  imputed <- as_imputations(completed_cohorts)
  expect_horizons(imputed, rubin(lapply(completed_cohorts, at_horizons)))
  expect_horizons(imputed, rubin(lapply(completed_cohorts, over_folds, at_horizons)), folds = fold)
})

test_that("independent groups covary through their imputations, also across horizons", {
  halves <- lapply(completed_cohorts, transform, half = rep(1:2, 45))
  in_halves <- function(rows) {
    each <- lapply(split(rows, rows$half), censored_result, "a", horizons)
    covariance <- each[[1]]$covariance %x% diag(1:0) + each[[2]]$covariance %x% diag(0:1)
    list(estimate = c(rbind(each[[1]]$estimate, each[[2]]$estimate)), covariance = covariance)
  }
  found <- compare_auc(as_imputations(halves), Surv(time, status) ~ a, half, times = horizons)
  expect_close(vcov(found), rubin(lapply(halves, in_halves))$covariance)
})

test_that("imputations stack on folds", {
  found <- compare_auc(as_imputations(completed), y ~ a + b, folds = fold)
  expected <- rubin(lapply(completed, over_folds, both_areas))
  expect_result(found, expected)
  expect_close(found$contrasts$std.error^2, difference_variance(expected), 1e-6)
})

# DeLong's covariance within the arms, and the multinomial one of their shares of the cases.
adjusted_areas <- function(rows) {
  arms <- split(rows, rows$arm)
  shares <- sapply(arms, \(arm) sum(arm$y)) / sum(rows$y)
  areas <- sapply(arms, \(arm) areas_of("a", "b")(arm, rep(1, nrow(arm))))
  within <- Map(\(arm, share) share^2 * delong_covariance(arm$y, arm[c("a", "b")]), arms, shares)
  between <- areas %*% (diag(shares) - tcrossprod(shares)) %*% t(areas) / sum(rows$y)
  list(estimate = c(areas %*% shares), covariance = Reduce(`+`, within) + between)
}

test_that("adjusted areas have their covariance alone, within folds and within imputations", {
  uneven <- function(rows) transform(rows, a = a + 2 * y * (arm == "p"))
  rows <- uneven(study)
  expect_result(auc_table(rows, y ~ a + b, adjust = ~arm), adjusted_areas(rows))
  expect_result(
    compare_auc(rows, y ~ a + b, adjust = ~arm, folds = fold),
    over_folds(rows, adjusted_areas)
  )
  tables <- lapply(completed, uneven)
  expect_result(
    compare_auc(as_imputations(tables), y ~ a + b, adjust = ~arm, folds = fold),
    rubin(lapply(tables, over_folds, adjusted_areas))
  )
})

test_that("the error of an adjusted area allows for the fitted slope", {
  set.seed(4)
  rows <- data.frame(y = rep(0:1, 150), age = stats::rnorm(300))
  rows <- transform(rows, age = age + 2 * y, a = age + 3 * y + stats::rnorm(300))
  # The slope's influence needs an area that is smooth in it.
  smooth_area <- function(rows, w) {
    slope <- stats::lm.wfit(cbind(1, rows$age), rows$a, w * (1 - rows$y))$coefficients[[2]]
    residuals <- split(rows$a - slope * rows$age, rows$y)
    w <- lapply(split(w, rows$y), proportions)
    c(w[[2]] %*% stats::plogis(outer(residuals[[2]], residuals[[1]], `-`) / 0.1) %*% w[[1]])
  }
  found <- auc_table(rows, y ~ a, adjust = ~age)
  expect_close(found$std.error^2 / two_class_result(rows, smooth_area)$covariance, 1, 0.1)
})

test_that("accuracy and net benefit follow from the pooled shares", {
  imputed <- as_imputations(completed)
  expect_pooled <- function(found, shares) expect_result(found, delta_result(shares, accuracy_of))
  expect_pooled(accuracy_rows(study, y ~ a + b, folds = fold), over_folds(study, both_shares))
  expect_pooled(accuracy_rows(imputed, y ~ a + b), rubin(lapply(completed, both_shares)))
  expect_pooled(
    accuracy_rows(imputed, y ~ a + b, folds = fold),
    rubin(lapply(completed, over_folds, both_shares))
  )
})

# Four unlike readers read 45 cases in two modalities. `wide` has a column for each reading.
set.seed(6)
wide <- transform(followed(45), y = as.numeric(rank(time) <= 18))
columns <- paste0("x", 1:8)
wide[columns] <- outer(wide$y, c(0, 1, 2, 3, 2.5, 0.2, 0.8, 3.5)) +
  matrix(stats::rnorm(90), 45)[, rep(1:2, each = 4)] +
  stats::rnorm(360, -0.5, 0.7)
readings <- data.frame(
  expand.grid(case = 1:45, reader = 1:4, modality = 1:2),
  wide[c("y", "time", "status", "site")],
  x = unlist(wide[columns], use.names = FALSE)
)
read <- function(verb, ...) verb(readings, ..., by = "modality", reader = "reader", id = "case")

# `result` has an estimate for each of the `columns`, and `table(...)` a row for each modality.
expect_hillis <- function(table, result) {
  expected <- rbind.data.frame(hillis(part_of(result, 1:4)), hillis(part_of(result, 5:8)))
  expect_close(table()$estimate, expected$estimate)
  expect_close(table()$std.error^2, expected$variance, 1e-6)
  means <- diag(2) %x% t(rep(1 / 4, 4))
  expect_close(vcov(table(fixed.readers = TRUE)), means %*% result$covariance %*% t(means), 1e-6)
}

# The variance of the difference of the modalities' means, and its degrees of freedom.
hillis_difference <- function(result) {
  differences <- delta_result(result, \(estimate) estimate[1:4] - estimate[5:8])
  unlist(hillis(differences)[c("variance", "df")])
}

test_that("readers have Hillis's errors, also with clusters", {
  for (cluster in list(NULL, "site")) {
    labels <- if (is.null(cluster)) 1:45 else wide$site
    result <- two_class_result(wide, areas_of(columns), labels)
    expect_hillis(\(...) read(auc_table, y ~ x, cluster = cluster, ...), result)
    found <- suppressWarnings(
      read(compare_auc, y ~ x, cluster = cluster, method = "delong", test = "delong")
    )
    expect_close(found$estimates$df[1], hillis(part_of(result, 1:4))$df, 1e-6)
    with(found$contrasts, expect_close(c(std.error^2, df), hillis_difference(result), 1e-6))
  }
})

test_that("readers have Hillis's errors for a distance, at a horizon and at a cut-off", {
  distances <- two_class_result(wide, do.call(all_statistics, lapply(columns, distance_of)))
  expect_hillis(\(...) read(auc_table, y ~ x, measure = "ks", ...), distances)
  found <- read(compare_auc, y ~ x, measure = "ks")
  expect_close(found$contrasts$std.error^2, hillis_difference(distances)[[1]], 1e-6)

  areas <- censored_result(wide, columns, 0.5)
  expect_hillis(\(...) read(auc_table, Surv(time, status) ~ x, times = 0.5, ...), areas)
  found <- read(compare_auc, Surv(time, status) ~ x, times = 0.5)
  expect_close(found$contrasts$std.error^2, hillis_difference(areas)[[1]], 1e-6)

  shares <- two_class_result(wide, shares_of(columns, 0.5))
  rates <- \(...) read(accuracy_table, y ~ x, 0.5, measure = "sensitivity", ...)
  expect_hillis(rates, part_of(shares, 3 * (1:8) - 1))
})

test_that("means over fixed readers covary across horizons, and give the error of net benefit", {
  means <- function(each) {
    function(estimate) c(matrix(estimate, each) %*% (diag(2) %x% rep(1 / 4, 4)))
  }
  areas <- part_of(censored_result(wide, columns, horizons), c(rbind(1:8, 9:16)))
  found <- read(auc_table, Surv(time, status) ~ x, times = horizons, fixed.readers = TRUE)
  expect_result(found, delta_result(areas, means(2)))

  shares <- two_class_result(wide, shares_of(columns, 0.5))
  found <- read(accuracy_rows, y ~ x, fixed.readers = TRUE)
  expect_result(found, delta_result(delta_result(shares, means(3)), accuracy_of))

  # With random readers, the shares' covariances are kept from falling below those of fixed ones.
  benefits <- part_of(delta_result(shares, accuracy_of), 3 * (1:4))
  expect_close(read(accuracy_rows, y ~ x)$std.error[3]^2 / hillis(benefits)$variance, 1, 0.1)
})

# Each site has two cases and two controls in each arm, and its own quality of scores.
site_study <- function(count) {
  set.seed(7)
  rows <- expand.grid(y = c(0, 0, 1, 1), arm = c("p", "q"), site = seq_len(count))
  rows$a <- rows$y * stats::rnorm(count, 0.8, 2)[rows$site] + stats::rnorm(8 * count, 0, 0.5)
  rows$w <- stats::runif(count, 1, 2)[rows$site]
  cbind(rows, region = rows$site %% 4, fold = rows$site %% 2)
}
sites <- site_study(24)

test_that("groups that share clusters are compared with their covariance", {
  expected <- shared_cluster_result(sites, areas_of("a"), "arm")
  found <- compare_auc(sites, y ~ a, by = arm, cluster = site)
  expect_result(found, expected)
  expect_close(found$contrasts$std.error^2, difference_variance(expected), 1e-6)

  expected <- over_folds(sites, \(rows) shared_cluster_result(rows, areas_of("a"), "arm"))
  found <- compare_auc(sites, y ~ a, by = arm, cluster = site, folds = fold)
  expect_result(found, expected)
  expect_close(found$contrasts$std.error^2, difference_variance(expected), 1e-6)
})

test_that("domains of a survey are compared with their covariance", {
  skip_without("survey")
  design <- survey::svydesign(~site, strata = ~region, weights = ~w, data = sites)
  expected <- survey_result(design, each_group_of(areas_of("a"), "arm"))
  found <- compare_auc(design, y ~ a, by = arm)
  expect_result(found, expected)
  expect_close(found$contrasts$std.error^2, difference_variance(expected), 1e-6)
  expect_result(
    compare_auc(sites, y ~ a, arm, weights = w, cluster = site, strata = region),
    expected
  )
})

# A difference in accuracy has no standard error, but in a large sample its interval implies one.
test_that("groups that share clusters or a survey covary in accuracy too", {
  skip_without("survey")
  rows <- transform(site_study(2000), positive = as.numeric(a >= 0.5))
  expect_width <- function(data, design, ...) {
    rates <- survey::svyby(~positive, ~arm, subset(design, y == 1), survey::svymean, covmat = TRUE)
    expect_gt(stats::cov2cor(vcov(rates))[1, 2], 0.7)
    expected <- survey::svycontrast(rates, c(1, -1))
    found <- compare_accuracy(data, y ~ a, 0.5, measure = "sensitivity", by = "arm", ...)
    expect_close(found$estimate, stats::coef(expected))
    expect_close((found$conf.high - found$conf.low) / diff(c(confint(expected))), 1, 0.04)
  }
  expect_width(rows, survey::svydesign(~site, weights = rep(1, 16000), data = rows), cluster = site)
  design <- survey::svydesign(~site, strata = ~region, weights = ~w, data = rows)
  expect_width(design, design)
})
