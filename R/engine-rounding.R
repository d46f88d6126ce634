# Exact results from sums that were taken in another order than in memory.

# Placements are proportions, and their sums come in another order than in memory. Differences below
# this are rounding.
placement_noise <- 1e-13

# Restore the exact results of separated classes, constant scores and coinciding markers. Otherwise
# a test of two equal markers would divide one rounding error by another.
remove_rounding_noise <- function(estimates) {
  area <- estimates$estimate
  pairs <- marker_pairs(nrow(area))
  noise <- rep(placement_noise^2 * colSums(1 / estimates$effective), each = nrow(pairs))
  for (field in c("covariance", "difference")) {
    estimates[[field]][which(abs(estimates[[field]]) < noise)] <- 0
  }
  exact <- which(abs(area - round(2 * area) / 2) < placement_noise)
  area[exact] <- round(2 * area[exact]) / 2
  for (pair in which(pairs$row > pairs$column)) {
    earlier <- area[pairs$column[pair], ]
    same <- which(abs(area[pairs$row[pair], ] - earlier) < placement_noise)
    area[pairs$row[pair], same] <- earlier[same]
  }
  estimates$estimate <- area
  estimates
}

# The cells of a square matrix, each with a `name` that its mirror image shares.
marker_pairs <- function(size) {
  pairs <- expand.grid(row = seq_len(size), column = seq_len(size))
  pairs$name <- paste0(pmin(pairs$row, pairs$column), "_", pmax(pairs$row, pairs$column))
  pairs
}
