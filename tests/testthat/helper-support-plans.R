# The cases of strata, surveys, adjustment and readers for test-support.R.

case_strata <- function(case) {
  case$rows$region <- case$rows$site %% 4
  case$arguments$strata <- "region"
  case
}

case_survey <- function(case) {
  skip_without("survey")
  case$rows$region <- case$rows$site %% 4
  case$rows$design_weight <- 1 + case$rows$site %% 5
  case$masses <- c(case$masses, "design_weight")
  case$as_data <- function(rows) {
    survey::svydesign(~site, strata = ~region, weights = ~design_weight, data = rows)
  }
  case
}

case_adjust <- function(case) {
  size <- nrow(case$rows)
  case$rows$sex <- rep_len(c("female", "male"), size)
  case$rows$age <- 50 + 10 * sin(seq_len(size)) + 4 * case$rows$y
  case$arguments$adjust <- local(~ sex + age, list2env(case$rows))
  case$value <- \(rows, x, w) slow_adjusted(rows$y, rows[[x]], rows$sex, rows$age, w)
  case
}

# Three readers read every row, in both groups.
case_reader <- function(case) {
  rows <- case$rows
  rows$case <- seq_len(nrow(rows))
  rows$group <- NULL
  is_grouped <- "by" %in% case$features
  rows <- merge(
    rows,
    expand.grid(reader = 1:3, group = c("north", "south")[seq_len(1 + is_grouped)])
  )
  for (marker in grep("^[ab](_|$)", names(rows))) {
    rows[[marker]] <- case$as_score(rows[[marker]] + round(stats::rnorm(nrow(rows)), 1))
  }
  value <- case$value
  case$rows <- rows
  if (!is.null(case$arguments$adjust)) {
    environment(case$arguments$adjust) <- list2env(rows)
  }
  case$arguments[c("reader", "id")] <- c("reader", "case")
  case$value <- \(rows, x, w) Reduce(`+`, value_in_parts(value, rows, x, w, rows$reader)) / 3
  case
}

# The adjusted area by its definition: every case against every control of its stratum.
slow_adjusted <- function(y, x, stratum = 0 * y, numbers = NULL, w = rep(1, length(y))) {
  if (!is.null(numbers)) {
    columns <- cbind(numbers, outer(stratum, unique(stratum), `==`))
    slopes <- stats::lm.wfit(columns[y == 0, ], x[y == 0], w[y == 0])$coefficients
    x <- round(x - cbind(numbers) %*% slopes[seq_len(NCOL(numbers))], 9)
  }
  of_case <- function(row) {
    peers <- y == 0 & stratum == stratum[row]
    stats::weighted.mean((x[row] > x[peers]) + (x[row] == x[peers]) / 2, w[peers])
  }
  stats::weighted.mean(vapply(which(y == 1), of_case, 0), w[y == 1])
}
