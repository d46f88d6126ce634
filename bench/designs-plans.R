# The cases of bench/designs.R for strata, surveys, adjustment and readers, on 100,000 rows.
#
# ROCnReg, MRMCaov and svyROC are not on conda-forge, so each case runs beside the R that one would
# write by hand. Both sides give an estimate and its standard error.

#' Each row's share of the other class that it is rightly ordered against, with ties as half
#' @param y,x,w (numeric) The classes, scores and weights.
weighted_placements <- function(y, x, w) {
  step <- match(x, sort(unique(x)))
  below <- function(class) {
    mass <- rowsum(w * (y == class), step)
    ((cumsum(mass) - mass / 2) / sum(mass))[step]
  }
  ifelse(y == 1, below(0), 1 - below(1))
}

#' The weighted area, and the values whose total varies as it does
#' @inheritParams weighted_placements
linearised_area <- function(y, x, w) {
  placements <- weighted_placements(y, x, w)
  area <- stats::weighted.mean(placements[y == 1], w[y == 1])
  list(area = area, values = (placements - area) / stats::ave(w, y, FUN = sum))
}

#' @param y,x (numeric) The classes and scores.
peer_curve <- function(y, x) pROC::roc(y, x, levels = 0:1, direction = "<")

#' @param rows (data frame) Has `y`, `x` and `age`.
regression_area <- function(rows) {
  residuals <- rows$x - stats::predict(stats::lm(x ~ age, rows[rows$y == 0, ]), rows)
  mean(stats::ecdf(residuals[rows$y == 0])(residuals[rows$y == 1]))
}

#' @param readings (data frame) Five readers in two modalities, in the order of their cases.
reader_difference <- function(readings) {
  curves <- lapply(split(readings, readings[c("reader", "test")]), \(one) peer_curve(one$y, one$x))
  areas <- matrix(vapply(curves, \(curve) as.numeric(curve$auc), 0), 5L)
  pairs <- utils::combn(10L, 2L)
  pairs <- pairs[, (pairs[1L, ] - pairs[2L, ]) %% 5L != 0L]
  covariances <- apply(pairs, 2L, \(pair) pROC::cov(curves[[pair[1L]]], curves[[pair[2L]]]))
  is_same_test <- (pairs[1L, ] > 5L) == (pairs[2L, ] > 5L)
  shared <- max(mean(covariances[is_same_test]) - mean(covariances[!is_same_test]), 0)
  differences <- areas[, 1L] - areas[, 2L]
  c(mean(differences), sqrt(stats::var(differences) / 5 + 2 * shared))
}

#' @param n (number) Rows.
#' @return For each case, what it is set `beside`, and the functions `ours` and `theirs`. With a
#'   survey, `outside` does the part of the work that both leave to that package.
plan_cases <- function(n = 1e5) {
  set.seed(1)
  rows <- data.frame(y = stats::rbinom(n, 1L, 0.3), psu = sample(200L, n, TRUE))
  rows$stratum <- rows$psu %% 50L
  rows$site <- factor(rows$psu %% 10L)
  rows$w <- stats::runif(n, 1, 4)
  rows$age <- stats::rnorm(n) + rows$y / 2
  rows$x <- stats::rnorm(n) + rows$y + rows$age
  design <- survey::svydesign(~psu, strata = ~stratum, weights = ~w, data = rows)
  replicated <- survey::as.svrepdesign(design, type = "bootstrap", replicates = 50)
  readings <- expand.grid(case = seq_len(n / 10), reader = 1:5, test = 1:2)
  readings$y <- rows$y[readings$case]
  readings$x <- rows$x[readings$case] + stats::rnorm(n)

  shown <- function(table) c(table$estimate, table$std.error)
  ours <- function(data, ...) function() shown(rustroc::auc_table(data, y ~ x, ...))
  list(
    `Strata and clusters` = list(
      beside = "R by hand",
      ours = ours(rows, strata = "stratum", cluster = "psu", weights = "w"),
      theirs = function() {
        found <- linearised_area(rows$y, rows$x, rows$w)
        totals <- rowsum(found$values * rows$w, rows$psu)
        variances <- tapply(totals, seq_len(200L) %% 50L, \(own) length(own) * stats::var(own))
        c(found$area, sqrt(sum(variances)))
      }
    ),
    `Survey design` = list(
      beside = "R by hand",
      ours = ours(design),
      theirs = function() {
        found <- linearised_area(rows$y, rows$x, rows$w)
        c(found$area, survey::SE(survey::svytotal(cbind(found$values), design)))
      },
      outside = function() list(survey::svytotal(cbind(rows$x), design), survey::degf(design))
    ),
    `Survey, 50 replicates` = list(
      beside = "R by hand",
      ours = ours(replicated),
      theirs = function() {
        found <- survey::withReplicates(replicated, \(w, data) {
          linearised_area(data$y, data$x, w)$area
        })
        c(stats::coef(found), survey::SE(found))
      },
      outside = function() stats::weights(replicated, "analysis")
    ),
    `Adjusted for 10 strata` = list(
      beside = "pROC in each",
      ours = ours(rows, adjust = ~site),
      theirs = function() {
        curves <- lapply(split(rows, rows$site), \(one) peer_curve(one$y, one$x))
        areas <- vapply(curves, \(curve) as.numeric(curve$auc), 0)
        shares <- tapply(rows$y, rows$site, sum) / sum(rows$y)
        area <- sum(shares * areas)
        between <- sum(shares * (areas - area)^2) / sum(rows$y)
        c(area, sqrt(sum(shares^2 * vapply(curves, pROC::var, 0)) + between))
      }
    ),
    `Adjusted by regression` = list(
      beside = "R by hand, 100 bootstraps",
      ours = ours(rows, adjust = ~age),
      theirs = function() {
        drawn <- function() vctrs::vec_slice(rows[c("y", "x", "age")], sample(n, n, TRUE))
        c(regression_area(rows), stats::sd(replicate(100L, regression_area(drawn()))))
      }
    ),
    `Five readers, two modalities` = list(
      beside = "pROC's covariances",
      ours = function() {
        found <- rustroc::compare_auc(readings, y ~ x, by = "test", reader = "reader", id = "case")
        shown(found$contrasts)
      },
      theirs = function() reader_difference(readings)
    )
  )
}
