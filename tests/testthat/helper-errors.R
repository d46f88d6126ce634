# Standard errors from first principles. A `statistic(rows, w)` gives estimates under the weights
# `w`, and a "result" is a list of their `estimate` and their `covariance`.

# How each estimate moves with the logarithm of each row's weight, a column for each estimate.
numerical_influence <- function(rows, statistic, w = rep(1, nrow(rows))) {
  moved <- function(row, step) statistic(rows, replace(w, row, w[row] * (1 + step)))
  do.call(rbind, lapply(seq_along(w), \(row) (moved(row, 1e-4) - moved(row, -1e-4)) / 2e-4))
}

areas_of <- function(...) {
  function(rows, w) vapply(c(...), \(marker) count_pairs(rows$y, rows[[marker]], w), 0)
}

# The specificity, the sensitivity and the prevalence of each marker.
shares_of <- function(markers, threshold) {
  function(rows, w) {
    shares <- function(marker) {
      is_right <- (rows[[marker]] >= threshold) == rows$y
      c(rowsum(w * is_right, rows$y) / rowsum(w, rows$y), sum(w * rows$y) / sum(w))
    }
    unlist(lapply(markers, shares))
  }
}

# The statistic in each group, with the other groups' rows left out.
each_group_of <- function(statistic, by) {
  function(rows, w) {
    each <- lapply(split(seq_along(w), rows[[by]]), \(own) statistic(rows[own, ], w[own]))
    unlist(each, use.names = FALSE)
  }
}

two_class_result <- function(rows, statistic, cluster = seq_len(nrow(rows))) {
  list(
    estimate = statistic(rows, rep(1, nrow(rows))),
    covariance = cluster_covariance(rows$y, numerical_influence(rows, statistic), cluster)
  )
}

# The areas at each horizon, within which the markers vary.
censored_result <- function(rows, markers, times) {
  cells <- expand.grid(marker = markers, time = times, stringsAsFactors = FALSE)
  each <- Map(\(marker, time) slow_area(rows, rows[[marker]], time), cells$marker, cells$time)
  list(
    estimate = vapply(each, `[[`, 0, "estimate", USE.NAMES = FALSE),
    covariance = nrow(rows) * stats::cov(sapply(each, `[[`, "terms"))
  )
}

survey_result <- function(design, statistic) {
  w <- stats::weights(design)
  influence <- numerical_influence(design$variables, statistic, w)
  colnames(influence) <- seq_len(ncol(influence))
  list(
    estimate = statistic(design$variables, w),
    covariance = stats::vcov(survey::svytotal(influence / w, design))
  )
}

# The result of `transform(estimate)`, by the delta method.
delta_result <- function(result, transform) {
  moved <- function(at, step) transform(result$estimate + step * (seq_along(result$estimate) == at))
  slopes <- sapply(seq_along(result$estimate), \(at) (moved(at, 1e-6) - moved(at, -1e-6)) / 2e-6)
  slopes <- matrix(slopes, ncol = length(result$estimate))
  list(
    estimate = transform(result$estimate),
    covariance = slopes %*% result$covariance %*% t(slopes)
  )
}

mean_of_field <- function(results, field) {
  Reduce(`+`, lapply(results, `[[`, field)) / length(results)
}

# Nadeau and Bengio (2003): a fold's covariance times 1 / K + (its size) / (the training set's).
# Repeats bring no new subjects, so K is the number of `folds` in one.
nadeau_bengio <- function(results, folds = length(results), refit = TRUE) {
  list(
    estimate = mean_of_field(results, "estimate"),
    covariance = mean_of_field(results, "covariance") * (1 / folds + refit / (folds - 1))
  )
}

# For tests of the folds' own variances, which the spread between folds can replace by chance.
local_alike_folds <- function(frame = parent.frame()) {
  testthat::local_mocked_bindings(chance_ratio = function(df) df * Inf, .env = frame)
}

# Rubin (1987), with the share of each variance that lies between the imputations.
rubin <- function(results) {
  between <- (1 + 1 / length(results)) *
    stats::cov(do.call(rbind, lapply(results, `[[`, "estimate")))
  covariance <- mean_of_field(results, "covariance") + between
  list(
    estimate = mean_of_field(results, "estimate"),
    covariance = covariance,
    share = diag(between) / diag(covariance)
  )
}

# Barnard and Rubin (1999).
barnard_rubin_df <- function(share, imputations, complete_df) {
  observed_df <- (complete_df + 1) / (complete_df + 3) * complete_df * (1 - share)
  1 / (share^2 / (imputations - 1) + 1 / observed_df)
}

# Hillis (2007), for the mean of a result that has one estimate for each reader.
hillis <- function(result) {
  count <- length(result$estimate)
  square <- stats::var(result$estimate)
  error <- square + count * max(mean(result$covariance[upper.tri(result$covariance)]), 0)
  list(
    estimate = mean(result$estimate),
    variance = error / count,
    df = error^2 / square^2 * (count - 1),
    fixed_variance = mean(result$covariance)
  )
}

# `found` is a table or a comparison, whose covariances are in the order of the result's.
expect_result <- function(found, result, tolerance = 1e-6) {
  expect_close(vcov(found), result$covariance, tolerance)
  table <- if (is.data.frame(found)) found else found$estimates
  expect_close(table$estimate, result$estimate)
  expect_close(table$std.error^2, diag(result$covariance), tolerance)
}

as_imputations <- function(tables) structure(tables, class = c("mild", "list"))

# Groups that share the column `site` as clusters. Each has its own covariances, and between them
# are the correlations of the clusters' total influences.
shared_cluster_result <- function(rows, statistic, by) {
  own <- lapply(split(rows, rows[[by]]), \(part) two_class_result(part, statistic, part$site))
  errors <- sqrt(unlist(lapply(own, \(result) diag(result$covariance))))
  totals <- rowsum(numerical_influence(rows, each_group_of(statistic, by)), rows$site)
  covariance <- stats::cor(totals) * outer(errors, errors)
  group <- rep(seq_along(own), each = length(own[[1]]$estimate))
  covariance[outer(group, group, `==`)] <- unlist(lapply(own, `[[`, "covariance"))
  list(estimate = unlist(lapply(own, `[[`, "estimate"), use.names = FALSE), covariance = covariance)
}

# Sensitivity, predictive value and net benefit at a risk of 0.2, of each marker's three shares.
accuracy_names <- c("sensitivity", "ppv", "net.benefit")

accuracy_of <- function(shares) {
  shares <- matrix(shares, 3)
  true <- shares[3, ] * shares[2, ]
  false <- (1 - shares[3, ]) * (1 - shares[1, ])
  c(rbind(shares[2, ], true / (true + false), true - false / 4))
}

# The rows of those measures at a threshold of 0.5, without the policies of a decision curve.
three_measures <- function(data, formula, ...) {
  table <- accuracy_table(data, formula, 0.5, measure = accuracy_names, risk = 0.2, ...)
  vctrs::vec_slice(table, !startsWith(table$marker, "treat"))
}

# The largest gap between the classes, and the average precision.
distance_of <- function(marker) {
  function(rows, w) {
    is_positive <- outer(rows[[marker]], rows[[marker]], `>=`)
    max(abs(colSums(
      is_positive * w * (rows$y / sum(w * rows$y) - (1 - rows$y) / sum(w * (1 - rows$y)))
    )))
  }
}

precision_of <- function(marker) {
  function(rows, w) {
    is_positive <- outer(rows[[marker]], rows[[marker]], `>=`)
    stats::weighted.mean(colSums(is_positive * w * rows$y) / colSums(is_positive * w), w * rows$y)
  }
}

all_statistics <- function(...) {
  function(rows, w) unlist(lapply(list(...), \(statistic) statistic(rows, w)))
}

part_of <- function(result, at) {
  list(estimate = result$estimate[at], covariance = result$covariance[at, at, drop = FALSE])
}
