# The cells of `within`. A cell's `clusters` are its levels, whose sizes differ much.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

#' Each row's run and level
#' @inheritParams try_area
draw_levels <- function(cell, runs) {
  usual <- (cell$cases + cell$controls) / cell$clusters
  sizes <- pmax(round(usual * exp(stats::rnorm(cell$clusters * runs) - 0.5)), 2)
  level <- rep(seq_along(sizes), sizes)
  data.frame(run = (level - 1L) %/% cell$clusters + 1L, level)
}

#' The design gives the standard deviation, between the levels, of each marker's shift
#' @inheritParams try_area
try_within <- function(cell, runs) {
  data <- draw_levels(cell, runs)
  if (cell$design == "right risks") {
    return(try_mean_slope(data))
  }
  spread <- as.numeric(sub("levels, SD ", "", cell$design))
  shift <- stats::qnorm(cell$area) * sqrt(2 + spread^2)
  data$y <- stats::rbinom(nrow(data), 1L, cell$cases / (cell$cases + cell$controls))
  for (marker in c("a", "b")) {
    shifts <- stats::rnorm(max(data$level), shift, spread)
    data[[marker]] <- stats::rnorm(nrow(data)) + data$y * shifts[data$level]
  }
  estimates <- estimate_runs(data, y ~ a + b)
  options <- list(method = "hybrid", conf.level = 0.95)
  found <- internal$estimate_columns(estimates, options, explained = TRUE)
  new <- stats::pnorm(stats::rnorm(length(found$estimate), shift, spread) / sqrt(2))
  list(
    `Mean area over levels` = judge_first(estimates, cell$area),
    `Contrast over levels` = judge_difference(paired_families(estimates), c(1, -1)),
    `Area of a new level` = verdicts(misses(found$pred.low, found$pred.high, new))
  )
}

#' @param data (data frame) From `draw_levels()`.
try_mean_slope <- function(data) {
  data$a <- stats::plogis(stats::rnorm(nrow(data), -1, 1.2))
  data$y <- stats::rbinom(nrow(data), 1L, data$a)
  estimates <- estimate_runs(data, y ~ a, internal$new_measure("slope"))
  found <- internal$estimate_limits(estimates, "link", 0.95)
  list(`Mean slope over levels` = verdicts(misses(found$low, found$high, 1)))
}

#' @param read (function) Gives a column of a table, with a row for each run and measures across.
#' @param truth (matrix) The true values, in that shape.
#' @param has_width (logical) The measures whose width is judged.
judge_columns <- function(read, truth, has_width = TRUE) {
  verdicts(
    misses(read("conf.low"), read("conf.high"), truth),
    estimate = read("estimate")[, has_width],
    width = (read("conf.high") - read("conf.low"))[, has_width]
  )
}

#' Sensitivity varies between the levels, and so does the threshold's place among the controls
#' @inheritParams try_area
try_within_cutoff <- function(cell, runs) {
  data <- draw_levels(cell, runs)
  spread <- as.numeric(sub("levels, SD ", "", cell$design))
  shift <- stats::qnorm(cell$area) * sqrt(2 + spread^2)
  data$y <- stats::rbinom(nrow(data), 1L, cell$cases / (cell$cases + cell$controls))
  draw <- \(count) {
    list(all = stats::rnorm(count, 0, spread / 2), cases = stats::rnorm(count, shift, spread))
  }
  for (marker in c("a", "b")) {
    own <- draw(max(data$level))
    data[[marker]] <- stats::rnorm(nrow(data)) +
      own$all[data$level] +
      data$y * own$cases[data$level]
  }
  ask <- function(verb, formula) {
    found <- suppressWarnings(verb(
      data,
      formula,
      0.8,
      by = run,
      within = level,
      measure = accuracy_names,
      risk = 0.2
    ))
    found <- found[!(found[["marker"]] %||% found$contrast) %in% c("treat all", "treat none"), ]
    \(column) matrix(found[[column]], runs, byrow = TRUE)
  }
  one <- ask(rustroc::accuracy_table, y ~ a)
  two <- ask(rustroc::compare_accuracy, y ~ a + b)
  se <- stats::pnorm((shift - 0.8) / sqrt(1 + 1.25 * spread^2))
  truth <- accuracy_values(se, stats::pnorm(0.8 / sqrt(1 + spread^2 / 4)), cell)
  in_runs <- \(values) matrix(values, runs, length(values), byrow = TRUE)
  new <- draw(runs)
  new <- Map(
    accuracy_values,
    stats::pnorm(new$all + new$cases - 0.8),
    stats::pnorm(0.8 - new$all),
    list(cell)
  )
  list(
    `Mean accuracy over levels` = judge_columns(
      one,
      in_runs(truth),
      !accuracy_names %in% ratio_names
    ),
    `Contrast of accuracy over levels` = judge_columns(
      two,
      in_runs(true_contrasts(truth, truth)),
      !accuracy_names %in% ratio_names
    ),
    `Accuracy of a new level` = verdicts(misses(
      one("pred.low"),
      one("pred.high"),
      do.call(rbind, new)
    ))
  )
}

#' Measures that small levels bias, for risks that are right in levels that are all alike
#' @inheritParams try_area
try_within_bias <- function(cell, runs) {
  prevalence <- cell$cases / (cell$cases + cell$controls)
  shift <- stats::qnorm(cell$area) * sqrt(2)
  with_risks <- function(data) {
    data$y <- stats::rbinom(nrow(data), 1L, prevalence)
    score <- stats::rnorm(nrow(data)) + data$y * shift
    replace(data, "a", list(stats::plogis(stats::qlogis(prevalence) + shift * (score - shift / 2))))
  }
  ask <- function(data, ...) {
    ranks <- c("ks", "average.precision", "partial.auc")
    risks <- c("scaled.brier", "intercept")
    both <- suppressWarnings(list(
      rustroc::auc_table(data, y ~ a, measure = ranks, partial.auc = c(1, 0.9), by = run, ...),
      rustroc::calibration_table(data, y ~ a, measure = risks, by = run, ...)
    ))
    \(column) {
      do.call(cbind, lapply(both, \(one) matrix(one[[column]], max(data$run), byrow = TRUE)))
    }
  }
  truth <- ask(with_risks(data.frame(run = rep(1L, 4e6))))("estimate")[rep(1L, runs), ]
  found <- ask(with_risks(draw_levels(cell, runs)), within = "level")
  list(`Biased measures over levels` = judge_columns(found, truth))
}

trials$within.cutoff <- list(run = try_within_cutoff, runs = 1200)
trials$within.bias <- list(run = try_within_bias, runs = 600)
trials$within <- list(run = try_within, runs = 1200)
few_levels <- sized(300, 600, clusters = c(5, 15))
many_levels <- sized(600, 1200, clusters = 100)
spreads <- paste("levels, SD", c(0.15, 0.5))
cells <- rbind(
  cells,
  cross("within", few_levels, c(0.75, 0.95), "normal", spreads, limit = "few units"),
  cross("within", many_levels, c(0.75, 0.95), "normal", spreads),
  cross("within", rbind(few_levels[2L, ], many_levels), 0.78, "normal", "right risks"),
  cross("within.cutoff", few_levels, c(0.75, 0.95), "normal", spreads, limit = "few units"),
  cross("within.cutoff", many_levels, c(0.75, 0.95), "normal", spreads),
  cross(
    "within.bias",
    rbind(few_levels[2L, ], many_levels),
    c(0.6, 0.75, 0.95),
    "normal",
    "levels",
    limit = "unknown bias"
  ),
  confirm("within", sized(500, 500, clusters = 40), 0.87, "normal", "levels, SD 0.3")
)
# nolint end
