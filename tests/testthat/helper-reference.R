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

# The area to the left of a false positive rate, under straight lines between all the cuts.
area_up_to <- function(y, x, most) {
  rate <- function(class) c(0, sapply(sort(unique(x), TRUE), \(cut) mean(x[y == class] >= cut)))
  fpr <- rate(0)
  tpr <- rate(1)
  width <- diff(pmin(fpr, most))
  rise <- ifelse(width > 0, diff(tpr) * width / diff(fpr), 0)
  sum(width * (utils::head(tpr, -1) + rise / 2))
}

# The area under the straight line through the curve's points on normal-deviate axes.
binormal_area <- function(y, x) {
  cuts <- unique(x)
  points <- data.frame(
    se = stats::qnorm(sapply(cuts, \(cut) mean(x[y == 1] >= cut))),
    sp = stats::qnorm(sapply(cuts, \(cut) mean(x[y == 0] < cut)))
  )
  line <- stats::coef(stats::lm(sp ~ se, points[is.finite(points$se + points$sp), ]))
  stats::pnorm(line[[1]] / sqrt(1 + line[[2]]^2))
}

logit_limits <- function(y, x, level = 0.95) {
  area <- count_pairs(y, x)
  reach <- stats::qnorm((1 + level) / 2) * sqrt(c(delong_covariance(y, list(x))))
  stats::plogis(stats::qlogis(area) + c(-reach, reach) / (area * (1 - area)))
}

# The true areas that a test with Newcombe's variance would not reject.
score_limits <- function(y, x, level = 0.95) {
  area <- count_pairs(y, x)
  excess <- function(t) {
    shape <- (1 - t) / (2 - t) + t / (1 + t)
    variance <- t * (1 - t) * (1 + (length(y) / 2 - 1) * shape) / prod(table(y))
    (area - t)^2 - stats::qnorm((1 + level) / 2)^2 * variance
  }
  sapply(list(c(0, area), c(area, 1)), \(side) stats::uniroot(excess, side, tol = 1e-14)$root)
}

# The two-sided p-value of the hybrid test of one plain area, as ?"rustroc-inference" defines it.
hybrid_p <- function(y, x, null) {
  e <- count_pairs(y, x)
  m <- min(table(y))
  n <- max(table(y))
  a <- max(e, 1 - e)
  q0 <- (1 + (n - 1) * a / (1 + a) + (m - 1) * (1 - a) / (2 - a)) / (m * n)
  r <- 2 * m * min(e, 1 - e)
  s <- if (r > 0) c(delong_covariance(y, list(x))) / (e * (1 - e)) else 0
  q <- max(s, (r * s + 2 * q0) / (r + 2))
  2 * stats::pt(-abs(e - null) / sqrt(q * null * (1 - null)), m + 1)
}

hybrid_limits <- function(y, x, level = 0.95) {
  area <- count_pairs(y, x)
  excess <- function(null) hybrid_p(y, x, null) - (1 - level)
  sides <- list(c(1e-9, area - 1e-9), c(area + 1e-9, 1 - 1e-9))
  sapply(sides, \(side) stats::uniroot(excess, side, tol = 1e-14)$root)
}

# Tests of other things use small samples. This silences the warnings that test-level.R is about.
ignore_level_warnings <- function(env = parent.frame()) {
  original <- asNamespace("rustroc")$warn
  local_mocked_bindings(
    warn = function(kind, problem, remedy = NULL, env = parent.frame()) {
      if (!kind[1] %in% c("small_sample", "no_width")) {
        original(kind, problem, remedy, env)
      }
    },
    .package = "rustroc",
    .env = env
  )
}

# Percentiles of a statistic of `y` and `x`. Each replicate draws the controls, then the cases.
bootstrap_limits <- function(y, x, statistic, replicates) {
  draw <- function(rows) rows[sample.int(length(rows), replace = TRUE)]
  values <- replicate(replicates, {
    rows <- c(draw(which(y == 0)), draw(which(y == 1)))
    statistic(y[rows], x[rows])
  })
  stats::quantile(values, c(0.025, 0.975), names = FALSE)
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
  expected <- as.numeric(expected)
  # Two absent fields, or two failed computations, would be equal.
  if (all(is.na(expected))) {
    stop("There is no expected value to compare with.")
  }
  expect_equal(as.numeric(object), expected, tolerance = tolerance)
}
