# Slow, obvious versions of the statistics, and small data sets.

up <- function(...) roc(..., direction = "<", quiet = TRUE)

# One row for each case and one column for each control.
pair_wins <- function(y, x) outer(x[y == 1], x[y == 0], function(a, b) (a > b) + (a == b) / 2)

count_pairs <- function(y, x, w = rep(1, length(y))) {
  pair_weights <- outer(w[y == 1], w[y == 0])
  sum(pair_wins(y, x) * pair_weights) / sum(pair_weights)
}

delong_covariance <- function(y, markers) {
  wins <- lapply(markers, pair_wins, y = y)
  stats::cov(sapply(wins, rowMeans)) /
    sum(y == 1) +
    stats::cov(sapply(wins, colMeans)) / sum(y == 0)
}

# Obuchowski's three sums, from each row's influence.
cluster_covariance <- function(y, influence, cluster) {
  influence <- as.matrix(influence)
  cases <- rowsum(influence * (y == 1), cluster)
  controls <- rowsum(influence * (y == 0), cluster)
  inflate <- function(labels) length(unique(labels)) / (length(unique(labels)) - 1)
  inflate(cluster[y == 1]) *
    crossprod(cases) +
    inflate(cluster[y == 0]) * crossprod(controls) +
    inflate(cluster) * (crossprod(cases, controls) + crossprod(controls, cases))
}

random_study <- function(seed, n = 60) {
  set.seed(seed)
  y <- sample(c(0, 0, 1, 1, stats::rbinom(n - 4, 1, 0.4)))
  shared <- stats::rnorm(n)
  data.frame(
    y = y,
    a = round(shared + stats::rnorm(n) + 1.5 * y, 1),
    b = shared + stats::rnorm(n) + y,
    c = sample(5, n, TRUE) + y,
    w = stats::rexp(n),
    k = sample(0:3, n, TRUE),
    site = sample(letters[1:15], n, TRUE)
  )
}

ten <- list(
  y = rep(c(0, 1), each = 5),
  a = c(1, 2, 3, 5, 8, 4, 6, 7, 9, 10),
  b = c(2, 6, 1, 7, 4, 3, 9, 5, 8, 10)
)

published <- function(name) {
  utils::read.csv(system.file("extdata", paste0(name, ".csv"), package = "rustroc"))
}

expect_close <- function(object, expected, tolerance = 1e-10) {
  expect_equal(as.numeric(object), as.numeric(expected), tolerance = tolerance)
}
