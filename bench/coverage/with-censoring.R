# The cells and trials of censored outcomes. A cell's `design` starts with its censoring, and its
# `cases` and `controls` are the numbers that are seen at the horizon on average.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

# The chance of being uncensored at the horizon, which is time 1.
uncensored <- c(`light censoring` = 0.8, `heavy censoring` = 0.3)

#' Samples from `draw()`, whose cases have their event before the horizon
#'
#' Cases with higher markers have it earlier. Censoring is exponential. `state` tells the kinds of
#' event apart, and `status` shows that of interest.
#' @inheritParams draw
#' @param competing (flag) Whether a fifth of the controls have a competing event.
#' @return Also `true_time` and `true_state`, as they would be without censoring.
draw_followed <- function(cell, runs, areas = c(a = cell$area), competing = FALSE) {
  design <- c(strsplit(cell$design, " / ")[[1L]], "plain")
  rate <- -log(uncensored[[design[1L]]])
  cell$design <- design[2L]
  cell$cases <- round(cell$cases * rate / -expm1(-rate))
  cell$controls <- round(cell$controls * exp(rate))
  data <- draw(cell, runs, areas)
  rows <- nrow(data)
  normal <- lapply(data[setdiff(names(areas), "d")], \(x) scale(rank(x[data$y == 1])))
  risk <- scale(Reduce(`+`, normal))
  has_other <- competing & data$y == 0 & stats::runif(rows) < 0.2
  data$true_state <- factor(ifelse(has_other, 2, 1), 0:2)
  data$true_time <- stats::runif(rows) + !has_other
  data$true_time[data$y == 1] <- stats::pnorm(0.8 * stats::rnorm(length(risk)) - 0.6 * risk)
  data$time <- pmin(data$true_time, stats::rexp(rows, rate))
  data$state <- replace(data$true_state, data$time < data$true_time, "0")
  data$status <- data$state == "1"
  data
}

#' @param data (data frame) From `draw_followed()`.
#' @inheritParams estimate_runs
#' @param measure (string) The measure.
#' @param times (numeric) The horizons.
estimate_followed <- function(data, formula, measure = "auc", times = 1) {
  estimate_runs(data, formula, internal$new_measure(measure), times = times)
}

#' The first marker's true values, from all the runs as one sample. Only Harrell's concordance
#' depends on the censoring, so the others are taken without it.
#' @inheritParams estimate_followed
pooled_truth <- function(data, measure, times = 1) {
  data$run <- 1L
  data$cluster <- NULL
  formula <- if (measure == "harrell") {
    Surv(time, status) ~ a
  } else {
    Surv(true_time, true_state == 1) ~ a
  }
  estimate_followed(data, formula, measure, times)$estimate
}

#' @param estimates (list) From `estimate_followed()`, whose first marker is judged.
#' @param truth (number) Its true value.
interval_verdicts <- function(estimates, truth) {
  first <- first_marker(estimates)
  test <- internal$hybrid_test(first, truth, "two.sided", 0.95)
  classic <- internal$estimate_limits(first, "delong", 0.95)
  verdicts(
    misses(test$conf.low, test$conf.high, truth),
    test$p.value < 0.001,
    misses(test$conf.low, test$conf.high, shifted(truth)),
    warns_of_weights(estimates),
    misses(classic$low, classic$high, truth),
    internal$is_fragile_area(first)
  )
}

#' @inheritParams try_area
try_horizon <- function(cell, runs) {
  data <- draw_followed(cell, runs)
  with_others <- draw_followed(cell, runs, competing = TRUE)
  concordance <- function(measure) {
    estimates <- estimate_followed(data, Surv(time, status) ~ a, measure)
    interval_verdicts(estimates, pooled_truth(data, measure))
  }
  area <- \(data) interval_verdicts(estimate_followed(data, Surv(time, state) ~ a), cell$area)
  list(
    `Area at a horizon` = area(data),
    `Area with competing risks` = area(with_others),
    `Harrell's concordance` = concordance("harrell"),
    `Uno's concordance` = concordance("uno")
  )
}

#' @inheritParams try_area
try_horizon_paired <- function(cell, runs) {
  areas <- c(a = cell$area, b = cell$area, c = cell$area, d = shifted(cell$area))
  data <- draw_followed(cell, runs, areas)
  from_first <- cbind(1, -diag(3L))
  judge <- function(measure, null, alternative) {
    estimates <- estimate_followed(data, Surv(time, status) ~ a + b + c + d, measure)
    families <- paired_families(estimates)
    test_verdicts(
      p_values(families, from_first[null, , drop = FALSE]),
      p_values(families[power_runs(runs)], from_first[alternative, , drop = FALSE], "hybrid"),
      FALSE,
      warns_of_weights(estimates)
    )
  }
  # Markers of unlike shapes have one area at the horizon, but not one concordance.
  are_alike <- !grepl(" / ", cell$scores)
  c(
    list(`Contrast at a horizon` = judge("auc", 1L, 3L)),
    if (cell$design %in% names(uncensored)) {
      list(`Global test at a horizon` = judge("auc", 1:2, 2:3))
    },
    if (are_alike) list(`Contrast of concordances` = judge(cell_concordance(cell), 1L, 3L))
  )
}

#' The two concordances differ little unless censoring is heavy
#' @inheritParams try_area
cell_concordance <- function(cell) if (startsWith(cell$design, "heavy")) "uno" else "harrell"

#' @inheritParams try_area
try_horizon_groups <- function(cell, runs) {
  families <- function(runs, areas) {
    each <- Map(
      function(times, area) {
        group <- utils::modifyList(cell, list(cases = cell$cases * times))
        estimate_followed(draw_followed(group, runs, c(a = area)), Surv(time, status) ~ a)
      },
      rep_len(c(1, 10, 2, 4), cell$groups),
      rep_len(areas, cell$groups)
    )
    unpaired_families(each)
  }
  basis <- cbind(1, -diag(cell$groups - 1L))
  alternative <- families(length(power_runs(runs)), c(cell$area, shifted(cell$area)))
  null <- p_values(families(runs, cell$area), basis)
  list(
    `Groups at a horizon` = test_verdicts(
      null,
      p_values(alternative, basis, "hybrid"),
      FALSE,
      FALSE
    )
  )
}

#' Five horizons, at the first of which a third of the cases have had their event
#' @inheritParams try_area
try_band <- function(cell, runs) {
  times <- seq(1 / 3, 1, length.out = 5L)
  data <- draw_followed(cell, runs)
  truth <- pooled_truth(data, "auc", times)
  estimates <- estimate_followed(data, Surv(time, status) ~ a, times = times)
  options <- list(method = "hybrid", conf.level = 0.95)
  band <- internal$estimate_band(estimates, options)
  outside <- function(values) {
    colSums(matrix(misses(band$band.low, band$band.high, values), length(times)), na.rm = TRUE) > 0
  }
  list(`Band over time` = verdicts(outside(truth), power = outside(vapply(truth, shifted, 0))))
}

#' The four rates at Youden's threshold, whose predictive values use the cumulative incidence
#' @inheritParams try_area
try_horizon_threshold <- function(cell, runs) {
  data <- draw_followed(cell, runs)
  chosen <- function(rows) {
    curve <- rustroc::roc(Surv(time, status) ~ a, rows, times = 1, direction = "<")
    vapply(Filter(is.numeric, rustroc::choose_threshold(curve)), `[`, 0, 1L)
  }
  each <- lapply(split(data, data$run), function(rows) {
    tryCatch(watch(chosen(rows))$value, rustroc_horizon = \(error) NULL)
  })
  found <- as.data.frame(do.call(rbind, each))
  rates <- population(cell)
  tp <- mean(data$y) * rates$tpr(found$threshold)
  fp <- mean(!data$y) * rates$fpr(found$threshold)
  tn <- mean(!data$y) - fp
  truths <- list(
    sensitivity = tp / mean(data$y),
    specificity = tn / mean(!data$y),
    ppv = tp / (tp + fp),
    npv = tn / (1 - tp - fp)
  )
  outside <- function(name, value = truths[[name]]) {
    misses(found[[paste0(name, ".low")]], found[[paste0(name, ".high")]], value)
  }
  list(
    `Rates at a horizon` = verdicts(
      vapply(names(truths), outside, logical(nrow(found))),
      power = outside("specificity", truths$specificity - effect)
    )
  )
}

censorings <- names(uncensored)
with_designs <- \(designs) paste("heavy censoring /", designs)
cells <- rbind(
  cells,
  cross("horizon", subjects[-4, ], c(0.5, 0.8, 0.97), "unequal spread", censorings),
  cross("horizon", few, 0.8, c("some stand out", "five ratings"), "heavy censoring"),
  cross("horizon", weighted[3, ], 0.8, "normal", with_designs(weights)),
  cross("horizon", clustered[c(1, 3), ], 0.8, "normal", with_designs(clusters[-1L])),
  cross("horizon_paired", subjects[-4, ], 0.6, "normal", censorings),
  cross("horizon_paired", few, 0.9, unlike, "heavy censoring"),
  cross("horizon_paired", weighted[3, ], 0.8, "normal", with_designs("uneven weights")),
  cross("horizon_paired", clustered[c(1, 3), ], 0.7, "normal", with_designs("unequal clusters")),
  cross("horizon_groups", grouped[c(1, 3), ], 0.8, "unequal spread", censorings),
  cross("band", subjects[c(4, 6), ], 0.8, "unequal spread", censorings),
  cross("horizon_threshold", few[-2, ], 0.8, "unequal spread", censorings)
)
trials <- c(
  trials,
  list(
    horizon = list(run = try_horizon, runs = 2000),
    horizon_paired = list(run = try_horizon_paired, runs = 1000),
    horizon_groups = list(run = try_horizon_groups, runs = 1000),
    band = list(run = try_band, runs = 500),
    horizon_threshold = list(run = try_horizon_threshold, runs = 500)
  )
)
# nolint end
