# Multiple imputation.
as_mild <- function(tables) structure(tables, class = c("mild", "list"))

set.seed(4)
study <- transform(random_study(4, 150), group = rep(1:3, 50))
completed <- lapply(1:6, function(k) {
  transform(
    study,
    a = replace(a, 1:50, stats::rnorm(50)),
    c = replace(c, 41:60, sample(5, 20, TRUE))
  )
})

test_that("Rubin's rules give mice's published values", {
  skip_without("MASS")
  pima <- MASS::Pima.tr2
  observed <- pima$skin[!is.na(pima$skin)]
  filled <- lapply(1:5, \(k) within(pima, skin[is.na(skin)] <- observed[1:98 + 20 * (k - 1)]))
  found <- auc_table(as_mild(filled), type ~ skin)
  expect_close(c(found$estimate, found$std.error), c(0.599489399, 0.044535153), 1e-8)
  expect_output(print(found), "Pooled over 5 imputations")

  # mice::pool.scalar() on the logits, in a large sample and with n = 300.
  each <- do.call(rbind, lapply(filled, auc_table, type ~ skin))
  logits <- stats::qlogis(each$estimate)
  within <- mean((each$std.error / (each$estimate * (1 - each$estimate)))^2)
  total <- within + 1.2 * stats::var(logits)
  expect_close(sqrt(total), 0.186706758, 1e-8)
  expect_close(missing_information(cbind(logits), total, Inf)$df, 20.052194375, 1e-8)
  expect_close(missing_information(cbind(logits), total, 299)$df, 17.871822521, 1e-8)
})

test_that("estimates and contrasts are pooled as mice pools them", {
  skip_without("mice")
  found <- compare_auc(as_mild(completed), y ~ a + b + c)
  areas <- sapply(completed, \(d) sapply(d[c("a", "b", "c")], count_pairs, y = d$y))
  covariances <- lapply(completed, \(d) delong_covariance(d$y, d[c("a", "b", "c")]))
  expect_close(vcov(found), Reduce(`+`, covariances) / 6 + 7 / 6 * stats::cov(t(areas)))
  complete_df <- min(table(study$y)) + 1
  expect_pooled <- function(row, weights) {
    variances <- sapply(covariances, \(covariance) weights %*% covariance %*% weights)
    pooled <- mice::pool.scalar(c(weights %*% areas), variances, n = complete_df + 1)
    expect_close(
      unlist(row[c("estimate", "std.error", "df", "fmi")]),
      c(pooled$qbar, sqrt(pooled$t), pooled$df, pooled$r / (1 + pooled$r))
    )
  }
  expect_pooled(found$estimates[1, ], c(1, 0, 0))
  expect_pooled(found$contrasts[1, ], c(1, -1, 0))
  expect_pooled(found$contrasts[3, ], c(0, 1, -1))
  expect_output(print(found), "FMI")

  classic <- auc_table(as_mild(completed), y ~ a, method = "delong")
  expect_close(classic$conf.high, with(classic, estimate + stats::qt(0.975, df) * std.error))
})

test_that("what no imputation touches is as in complete data", {
  same <- as_mild(rep(list(study), 3))
  pooled <- compare_auc(same, y ~ a + b + c)
  plain <- compare_auc(study, y ~ a + b + c, test = "hybrid")
  expect_equal(pooled$global, plain$global)
  expect_equal(pooled$contrasts[names(plain$contrasts)], plain$contrasts)
  expect_equal(pooled$estimates$fmi, c(0, 0, 0))
})

test_that("the global test is Li, Raghunathan and Rubin's in a large sample", {
  set.seed(5)
  large <- data.frame(y = rep(0:1, 10000), a = 0, b = 0, c = 0)
  large[-1] <- matrix(stats::rnorm(60000), 20000) + large$y
  filled <- lapply(1:5, \(k) {
    transform(large, a = replace(a, 1:8000, stats::rnorm(8000) + y[1:8000]))
  })
  each <- lapply(filled, compare_auc, y ~ a + b + c)
  basis <- cbind(1, -diag(2))
  contrasts <- sapply(each, \(one) basis %*% one$estimates$estimate)
  within <- basis %*% Reduce(`+`, lapply(each, vcov)) %*% t(basis) / 5
  increase <- 1.2 * sum(diag(stats::cov(t(contrasts)) %*% solve(within))) / 2
  means <- rowMeans(contrasts)
  found <- compare_auc(as_mild(filled), y ~ a + b + c)$global
  expect_close(found$statistic, means %*% solve(within, means) / (2 * (1 + increase)), 0.05)
  expect_close(found$df.residual, 4 + 4 * (1 + 0.75 / increase)^2, 0.05)
})

test_that("independent groups share their imputations", {
  found <- compare_auc(as_mild(completed), y ~ a, by = group)
  each <- lapply(completed, \(d) compare_auc(d, y ~ a, by = group)$contrasts[1, ])
  differences <- sapply(each, `[[`, "estimate")
  total <- mean(sapply(each, `[[`, "std.error")^2) + 7 / 6 * stats::var(differences)
  expect_close(found$contrasts$std.error[1]^2, total)
  expect_false(is.na(found$global$p.value))
})

test_that("a mids object works, and so does mice::pool() of curves", {
  skip_without("mice")
  holes <- transform(study[c("y", "a", "b")], a = replace(a, 1:40, NA))
  imputed <- mice::mice(holes, m = 3, maxit = 1, seed = 1, printFlag = FALSE)
  found <- auc_table(imputed, y ~ a)
  expect_equal(found, auc_table(mice::complete(imputed, "all"), y ~ a))
  for (curves in list(with(imputed, up(y, a)), with(imputed, roc(y ~ a, quiet = TRUE)))) {
    pooled <- expect_silent(mice::pool(curves))$pooled
    expect_close(
      c(pooled$estimate, sqrt(pooled$t), pooled$df, pooled$lambda),
      unlist(found[c("estimate", "std.error", "df", "fmi")])
    )
  }
})

test_that("imputations that cannot be pooled are refused, and a warning comes once", {
  expect_error(auc_table(as_mild(completed[1]), y ~ a), "One imputation")
  regrouped <- list(study, transform(study, group = pmin(group, 2)))
  expect_error(auc_table(as_mild(regrouped), y ~ a, by = group), "not the same in every")
  expect_error(auc_table(as_mild(completed), y ~ a, method = "score"), "allow for imputations")
  expect_length(capture_warnings(auc_table(as_mild(completed), y ~ a, alternative = "less")), 1)
  typed <- lapply(completed, transform, a = as.character(a))
  expect_length(capture_messages(auc_table(as_mild(typed), y ~ a)), 1)
})

test_that("the data before imputation is no imputation, in any form", {
  expected <- auc_table(as_mild(completed), y ~ a)
  with_original <- as_mild(stats::setNames(c(list(study), completed), 0:6))
  expect_equal(auc_table(with_original, y ~ a), expected)
  from_mitools <- structure(list(imputations = completed), class = "imputationList")
  expect_equal(auc_table(from_mitools, y ~ a), expected)

  long <- data.frame(.imp = rep(1:6, each = 150), .id = 1:150, do.call(rbind, completed))
  expect_equal(auc_table(long, y ~ a), expected)
  expect_silent(auc_table(long, y ~ a, by = .imp))
  expect_error(adjusted_roc(as_mild(completed), y ~ a, ~b), class = "rustroc_unsupported")
})

test_that("a contrast of domains is pooled over all imputations, also of a survey", {
  skip_without("survey")
  tables <- lapply(completed, transform, site = rep(1:5, 30), weight = 1, half = 1:150 > 60)
  each <- do.call(
    rbind,
    lapply(tables, \(one) compare_auc(one, y ~ a, half, strata = site)$contrasts)
  )
  rubin <- c(mean(each$estimate), mean(each$std.error^2) + 7 / 6 * stats::var(each$estimate))
  found <- compare_auc(as_mild(tables), y ~ a, half, strata = site)$contrasts
  expect_close(c(found$estimate, found$std.error^2), rubin)

  imputed <- structure(list(imputations = tables), class = "imputationList")
  designs <- survey::svydesign(~1, strata = ~site, weights = ~weight, data = imputed)
  expect_equal(compare_auc(designs, y ~ a, half)$contrasts, found)
})
