# Variances of binormal areas: Obuchowski and McClish (1997), Statistics in Medicine 16:1529-1542.
# A binormal curve is sensitivity = pnorm(a + b * qnorm(false positive rate)).

# The parameters with the derivatives of the area by each of them.
binormal_gradient <- function(a, b, rates = c(0, 1)) {
  spread <- 1 + b^2
  height <- stats::dnorm(a / sqrt(spread))
  ends <- (stats::qnorm(sort(rates)) + a * b / spread) * sqrt(spread)
  by_a <- height / sqrt(spread) * diff(stats::pnorm(ends))
  by_b <- -height / spread * diff(stats::dnorm(ends)) - a * b / spread * by_a
  list(a = a, b = b, by_a = by_a, by_b = by_b)
}

# The covariance matrix of the areas, times the number of cases.
binormal_unit_covariance <- function(gradients, kappa, correlations = c(1, 1)) {
  entry <- function(i, j) {
    p <- gradients[[i]]
    q <- gradients[[j]]
    r <- if (i == j) c(1, 1) else correlations
    of_a <- r[2L] + r[1L] * p$b * q$b / kappa + r[2L]^2 * p$a * q$a / 2
    of_b <- p$b * q$b * (r[1L]^2 + kappa * r[2L]^2) / (2 * kappa)
    mixed <- (p$by_a * q$by_b * p$a * q$b + q$by_a * p$by_b * q$a * p$b) * r[2L]^2 / 2
    # The paper's variance, unlike its covariance, has no term that mixes a and b.
    p$by_a * q$by_a * of_a + p$by_b * q$by_b * of_b + if (i == j) 0 else mixed
  }
  outer(seq_along(gradients), seq_along(gradients), Vectorize(entry))
}
