# Intervals that hold at all horizons at once. Each is the usual interval, at the higher level at
# which normal estimates with their correlation would all be covered.

# That level. A normal vector is a direction times a length whose square is chi-squared. So the
# chance that its largest part is too large is a mean, over directions, of a chi-squared tail.
pointwise_level <- function(covariance, conf.level, sides = 2) {
  used <- which(!is.na(diag(covariance)))
  size <- length(used)
  if (size < 2L) {
    return(conf.level)
  }
  # An estimate that shows no variance still has an interval, and counts as independent.
  correlation <- covariance[used, used] / tcrossprod(sqrt(pmax(diag(covariance)[used], 0)))
  correlation[!is.finite(correlation)] <- 0
  diag(correlation) <- 1
  parts <- eigen(correlation, symmetric = TRUE)
  root <- parts$vectors %*% (sqrt(pmax(parts$values, 0)) * t(parts$vectors))
  points <- even_directions(size) %*% root
  points <- rbind(points, -points)
  if (sides == 2) {
    points <- abs(points[seq_len(nrow(points) / 2), ])
  }
  largest <- pmax(points[cbind(seq_len(nrow(points)), max.col(points, "first"))], 0)
  # Neighbouring values have nearly the same tail, so their means stand for them.
  largest <- colMeans(matrix(sort(largest), ncol = 512L))
  excess <- function(tail) {
    critical <- stats::qnorm(min(tail / sides, 0.499), lower.tail = FALSE)
    mean(stats::pchisq((critical / largest)^2, size, lower.tail = FALSE)) - (1 - conf.level)
  }
  # The answer lies between Bonferroni's level and that of one interval.
  ends <- (1 - conf.level) / c(size, 1)
  if (excess(ends[1L]) >= 0) {
    return(1 - ends[1L])
  }
  if (excess(ends[2L]) <= 0) {
    return(conf.level)
  }
  1 - stats::uniroot(excess, ends, tol = ends[1L] / 1000)$root
}

# Rows that spread evenly over the unit sphere. Multiples of the roots of primes take the place of
# random numbers, so a band is always the same. The last rows are kept, as all series need the same.
even_directions <- local({
  last <- matrix(0, 0L, 0L)
  function(size) {
    if (ncol(last) != size) {
      is_prime <- function(number) all(number %% seq_len(floor(sqrt(number)))[-1L] > 0)
      primes <- Filter(is_prime, seq(2, 8 * size))[seq_len(size)]
      normal <- stats::qnorm(outer(seq_len(8192L), sqrt(primes)) %% 1)
      last <<- normal / sqrt(rowSums(normal^2))
    }
    last
  }
})

# The columns `band.low` and `band.high`, a row for each estimate.
estimate_band <- function(estimates, options) {
  band <- list(band.low = estimates$estimate, band.high = estimates$estimate)
  for (positions in positions_along(estimates, "time")) {
    series <- slice_estimates(estimates, positions)
    level <- pointwise_level(covariance_matrix(series), options$conf.level)
    limits <- estimate_limits(series, options$method, level)
    band$band.low[positions] <- limits$low
    band$band.high[positions] <- limits$high
  }
  on_own_scale(band, estimates$shared$measure$line)
}

# The same columns, a row for each contrast in the family of each horizon. `covariance` is that of
# all their estimates, one family after another.
contrast_band <- function(families, covariance, matrix, options, test) {
  sides <- if (options$alternative == "two.sided") 2 else 1
  limits <- lapply(seq_len(nrow(matrix)), function(contrast) {
    row <- matrix[contrast, , drop = FALSE]
    weights <- diag(length(families)) %x% row
    spread <- weights %*% replace(covariance, is.na(covariance), 0) %*% t(weights)
    diag(spread)[abs(weights) %*% is.na(diag(covariance)) > 0] <- NA
    options$conf.level <- pointwise_level(spread, options$conf.level, sides)
    lapply(families, test_contrasts, row, options, test)
  })
  by_family <- function(part) {
    as.vector(do.call(rbind, lapply(limits, function(tests) vapply(tests, `[[`, 0, part))))
  }
  list(band.low = by_family("conf.low"), band.high = by_family("conf.high"))
}

# The bands of `families` that run through all the `times` in turn, with a covariance for each run.
contrast_bands <- function(families, times, covariances, matrix, options, test) {
  runs <- in_batches(families, length(times))
  join_fields(Map(contrast_band, runs, covariances, list(matrix), list(options), test))
}
