# The cases of censored outcomes for test-support.R. Cases of the plain study have earlier events.

# A measure of pairs sets `case$power`, the power of the censoring weights. Any other measure is
# that of the two classes at the horizon, with the censoring weights in the masses.
case_censored <- function(case, kinds = 0:1) {
  size <- nrow(case$rows)
  set.seed(18)
  ends <- cbind(
    stats::rexp(size, 0.4),
    stats::rexp(size, 0.3 + 1.5 * case$rows$y),
    stats::rexp(size)
  )
  ends <- ends[, kinds + 1]
  case$rows$time <- ceiling(apply(ends, 1, min) * 20) / 20
  case$rows$status <- max.col(-ends) - 1
  case$outcome <- quote(Surv(time, status))
  case$arguments$times <- 0.7
  case$value <- function(rows, x, w) {
    if (!is.null(case$power)) {
      return(slow_concordance(rows, rows[[x]], 0.7, case$power, w)$estimate)
    }
    masses <- w / slow_uncensored(rows, rows$time, 0.7, w)
    kept <- rows$time >= 0.7 | rows$status > 0
    is_case <- as.numeric(rows$time <= 0.7 & rows$status == 1)
    case$measure(is_case[kept], rows[[x]][kept], masses[kept])
  }
  case
}

case_competing <- function(case) {
  case <- case_censored(case, 0:2)
  case$outcome <- quote(Surv(time, factor(status)))
  case
}

case_harrell <- function(case) {
  case$arguments$measure <- "harrell"
  case$power <- 0
  case
}

case_uno <- function(case) {
  case$arguments$measure <- "uno"
  case$power <- 2
  case
}
