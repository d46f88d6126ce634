# Sample size and power, from the variance that one case gives.

check_kappa <- function(kappa) check_number(kappa, "kappa", 0, Inf, open = TRUE)

complete_sizes <- function(ncontrols, ncases, kappa) {
  if (!is.null(ncases)) {
    check_number(ncases, "ncases", 0, Inf, open = TRUE)
  }
  if (!is.null(ncontrols)) {
    check_number(ncontrols, "ncontrols", 0, Inf, open = TRUE)
  }
  kappa <- if (is.null(ncontrols) || is.null(ncases)) check_kappa(kappa) else ncontrols / ncases
  list(ncases = ncases %||% if (!is.null(ncontrols)) ncontrols / kappa, kappa = kappa)
}

# `solve_power()` for the difference of two areas. Obuchowski and McClish's null has both curves
# like the first, so their answer depends on the order. The symmetric null takes the mean of both
# orders, which is the observed variance.
solve_two_curves <- function(
  difference,
  covariance,
  symmetric,
  ncases,
  sig.level,
  power,
  alternative
) {
  variances <- covariance[1L, 1L] + diag(covariance) - 2 * covariance[1L, 2L]
  if (check_flag(symmetric %||% TRUE, "symmetric")) {
    variances[1L] <- variances[2L]
  }
  if (!isTRUE(all(variances > 0))) {
    abort(
      "degenerate",
      "The difference has no positive variance under the null.",
      if (isTRUE(variances[2L] > 0)) "Leave out symmetric = FALSE."
    )
  }
  solve_power(difference, variances, ncases, sig.level, power, alternative)
}

solve_power <- function(difference, variances, ncases, sig.level, power, alternative) {
  if (is.null(ncases) + is.null(sig.level) + is.null(power) != 1L) {
    abort(
      "argument",
      "Exactly one of the sample size, 'auc', 'sig.level' and 'power' must be NULL."
    )
  }
  sides <- 1 + (choose_one(alternative, c("two.sided", "one.sided"), "alternative") == "two.sided")
  sd <- sqrt(variances)
  z <- function(p, name, sides = 1) stats::qnorm(check_number(p, name, 0, 1, open = TRUE) / sides)
  for_level <- if (!is.null(sig.level)) -z(sig.level, "sig.level", sides) * sd[1L]
  for_power <- if (!is.null(power)) z(power, "power") * sd[2L]
  signal <- if (!is.null(ncases)) sqrt(ncases) * abs(difference)
  list(
    ncases = ncases %||% ((for_level + for_power) / difference)^2,
    sig.level = sig.level %||% min(1, sides * stats::pnorm((for_power - signal) / sd[1L])),
    power = power %||% stats::pnorm((signal - for_level) / sd[2L])
  )
}
