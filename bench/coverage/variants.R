# The cells and trials of the measures beside the area, and of many classes.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

#' A measure on the scale between 0 and 1, where `effect` means the same for all
#' @param name,limits,focus (any) The `measure`, `partial.auc` and `partial.auc.focus` of a table.
table_measure <- function(name, limits = FALSE, focus = "specificity") {
  arguments <- list(
    measure = name,
    partial.auc = limits,
    partial.auc.focus = focus,
    partial.auc.correct = FALSE,
    average = "none",
    method = "hybrid",
    conf.level = 0.95
  )
  frame <- list2env(arguments)
  measure <- watch(internal$read_measures(frame, names(arguments)))$value$measures[[1L]]
  replace(measure, "line", list(c(0, 1)))
}

#' The verdicts on the intervals, and on the paired tests
#' @param estimates (list) Of five markers. The odd ones are alike, and the fourth has another area.
#' @param truths (numeric) The true values of the first two.
#' @param label (string) The measure's name in the report.
judge_variant <- function(estimates, truths, label) {
  first <- first_marker(estimates)
  outside <- function(level, value) {
    with(internal$hybrid_limits(first, level), misses(low, high, value))
  }
  families <- paired_families(estimates)
  from_first <- cbind(1, -diag(4L))
  options <- list(null = truths[1L] - truths[2L], alternative = "two.sided", conf.level = 0.95)
  test <- \(family) {
    internal$test_contrasts(family, from_first[1L, , drop = FALSE], options, "hybrid")
  }
  some <- families[power_runs(length(families))]
  power <- p_values(some, from_first[3L, , drop = FALSE], "hybrid") < 0.05
  warned <- warns_of_weights(estimates)
  tested <- function(p, power) verdicts(p < 0.05, p < 0.001, power, warned)
  found <- list(
    verdicts(
      outside(0.95, truths[1L]),
      outside(0.999, truths[1L]),
      outside(0.95, shifted(truths[1L])),
      warned
    ),
    tested(vapply(families, \(family) test(family)$p.value, 0), power),
    tested(
      p_values(families, from_first[c(2L, 4L), ], "hybrid"),
      p_values(some, from_first[2:3, ], "hybrid") < 0.05
    )
  )
  stats::setNames(
    found,
    paste0(label, c(": interval", ": paired contrast", ": paired global test"))
  )
}

#' @param area (number) The true area of all markers but the fourth.
five_areas <- function(area) c(a = area, b = area, c = area, d = shifted(area), e = area)

#' A trial of one measure, which also compares a sample with one four times as large
#' @param measure (list) From `table_measure()`.
#' @inheritParams judge_variant
try_measure <- function(measure, label) {
  function(cell, runs) {
    z <- stats::qnorm(stats::ppoints(2e4))
    truth_of <- function(shape) {
      all <- data.frame(run = 1, y = rep(0:1, each = length(z)))
      all$a <- shapes[[shape]](c(z, z), all$y, cell$area)
      all$weight <- ifelse(all$y == 1, cell$cases, cell$controls)
      estimate_runs(all, y ~ a, measure)$estimate[1L]
    }
    truths <- vapply(rep_len(strsplit(cell$scores, " / ")[[1L]], 2L), truth_of, 0)
    data <- draw(cell, runs, five_areas(cell$area))
    paired <- estimate_runs(data, y ~ a + b + c + d + e, measure)
    small <- estimate_runs(data, y ~ a, measure)
    larger <- replace(cell, c("cases", "controls"), list(4 * cell$cases, 4 * cell$controls))
    against_larger <- function(runs, area) {
      large <- estimate_runs(draw(larger, runs, c(a = area)), y ~ a, measure)
      families <- unpaired_families(list(internal$slice_estimates(small, seq_len(runs)), large))
      p_values(families, t(c(1, -1)), "hybrid")
    }
    p <- against_larger(runs, cell$area)
    power <- against_larger(length(power_runs(runs)), shifted(cell$area)) < 0.05
    unpaired <- list(verdicts(p < 0.05, p < 0.001, power, warns_of_weights(small)))
    c(
      judge_variant(paired, truths, label),
      stats::setNames(unpaired, paste0(label, ": unpaired contrast"))
    )
  }
}

#' Three classes: one has the cell's `cases`, and two share its `controls`, one to two. Each class's
#' score is drawn as its marker, with the cell's area, so every average has that area.
#' @inheritParams try_area
try_classes <- function(cell, runs) {
  data <- draw(cell, runs)
  rows <- nrow(data)
  # Classes are drawn at random, as the standard errors assume, among the controls.
  class <- ifelse(data$y == 1, 1, 2 + (stats::runif(rows) < 2 / 3))
  class[rep(seq_len(rows / runs) %in% (cell$cases + 1:4), runs)] <- c(2, 3)
  latent <- function() {
    shared <- if (cell$clusters > 0) {
      stats::rnorm(3 * max(data$cluster))[3 * data$cluster - class + 1]
    }
    if (is.null(shared)) stats::rnorm(rows) else sqrt(0.7) * stats::rnorm(rows) + sqrt(0.3) * shared
  }
  common <- replicate(3L, latent())
  areas <- five_areas(cell$area)
  for (model in names(areas)) {
    score <- \(k) {
      shapes[[cell$scores]]((common[, k] + latent()) / sqrt(2), class == k, areas[[model]])
    }
    data[[model]] <- cbind(`1` = score(1), `2` = score(2), `3` = score(3))
  }
  data$y <- class
  averages <- c(Macro = "macro", Weighted = "weighted", Micro = "micro", `Hand-Till` = "hand.till")
  measure <- table_measure("auc")
  each <- lapply(names(averages), function(label) {
    estimates <- estimate_runs(data, y ~ a + b + c + d + e, measure, averages[[label]])
    judge_variant(estimates, rep(cell$area, 2L), paste(label, "average"))
  })
  do.call(c, each)
}

variant_cells <- function(procedure) {
  rbind(
    cross(procedure, subjects[c(2, 4, 5), ], c(0.5, 0.8, 0.97), "unequal spread / normal"),
    cross(procedure, subjects[c(1, 6), ], 0.8, "five ratings / skewed"),
    cross(procedure, weighted[3, ], 0.8, "normal", "uneven weights"),
    cross(procedure, clustered[c(1, 4), ], 0.8, "normal", "unequal clusters")
  )
}

cells <- rbind(
  cells,
  variant_cells("ks.table"),
  variant_cells("precision.table"),
  variant_cells("partial.table"),
  cross("narrow.table", subjects[c(2, 4:6), ], c(0.5, 0.9), "unequal spread / normal"),
  cross("narrow.table", subjects[4:6, ], 0.95, "unequal spread"),
  cross("classes", subjects[c(2, 4, 5), ], c(0.5, 0.97), "unequal spread"),
  cross("classes", subjects[3, ], 0.8, "five ratings"),
  cross("classes", weighted[3, ], 0.8, "normal", "uneven weights"),
  cross("classes", clustered[c(1, 4), ], 0.8, "normal", "unequal clusters")
)

trials <- c(
  trials,
  lapply(
    list(
      ks.table = try_measure(table_measure("ks"), "KS in tables"),
      precision.table = try_measure(table_measure("average.precision"), "Precision in tables"),
      partial.table = try_measure(table_measure("auc", c(1, 0.8)), "Specificity over 0.8"),
      narrow.table = try_measure(
        table_measure("auc", c(1, 0.95), "sensitivity"),
        "Sensitivity over 0.95"
      ),
      classes = try_classes
    ),
    \(run) list(run = run, runs = 1000)
  )
)
# nolint end
