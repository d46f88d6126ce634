# The trials. Each takes a cell and a number of runs, and returns a named list of `verdicts()`.
#
# Where the functions that users call would take too long for this many runs, a trial calls the
# package's inference layer as they do.

internal <- asNamespace("rustroc")
samples <- new.env()
sys.source("bench/coverage/samples.R", samples)

#' What happened in each run. `NULL` stands for what a trial does not measure.
#' @param error (logical or matrix) Whether the 95% interval missed the truth, or the test rejected
#'   it at 5%. Of several columns, the worst counts.
#' @param far (logical) The same at the 0.1% level.
#' @param power (logical) Whether a value that is wrong by `effect` was rejected at 5%.
#' @param warned (logical) Whether rustroc warned.
#' @param classic,classic_warned (logical) The error of the classic method, and whether it warned.
#' @param estimate,width (numeric or matrix) The estimate, and the width of its 95% interval on the
#'   same scale. Where the truth differs between runs, give the estimate less the truth. Of several
#'   columns, the worst counts.
verdicts <- function(
  error,
  far = NULL,
  power = NULL,
  warned = FALSE,
  classic = NULL,
  classic_warned = FALSE,
  estimate = NULL,
  width = NULL
) {
  as.list(environment())
}

effect <- 0.15

#' @param value (number) A true value, to be moved by `effect` towards the middle.
shifted <- function(value) value + if (value > 0.6) -effect else effect

#' The false value against which an interval's power is measured
#'
#' Unless the cell names it, it lies 2.8 true standard deviations from the truth, towards the middle.
#' An interval that knew that deviation would reject it in 80% of samples.
#' @param truth (number) The true value.
#' @param estimate (numeric) Its estimate in each run.
#' @param null (number) The cell's `null`.
false_value <- function(truth, estimate, null = NA) {
  step <- 2.8 * stats::sd(estimate, na.rm = TRUE)
  if (is.na(null)) truth + ifelse(truth > 0.5, -step, step) else null
}

#' @param low,high (numeric) Limits.
#' @param truth (numeric) What they should hold.
misses <- function(low, high, truth) truth < low - 1e-12 | truth > high + 1e-12

#' A value, and whether computing it warned of a small sample
#' @param expression (any) The computation.
watch <- function(expression) {
  seen <- new.env()
  value <- withCallingHandlers(
    suppressMessages(expression),
    warning = function(warning) {
      seen$warned <- isTRUE(seen$warned) || inherits(warning, "rustroc_small_sample")
      invokeRestart("muffleWarning")
    }
  )
  list(value = value, warned = isTRUE(seen$warned))
}

#' The estimates of every run, as `auc_table()` and `compare_auc()` get them
#' @param data (data frame or mild) From `draw()`. Columns of a design are found by their names.
#' @param formula (formula) The outcome and the markers.
#' @param measure (list) From `new_measure()`.
#' @param average,times,adjust (any) As for `auc_table()`.
estimate_runs <- function(
  data,
  formula = y ~ a,
  measure = internal$new_measure("auc"),
  average = "none",
  times = NULL,
  adjust = NULL
) {
  spec <- list(
    columns = rlang::as_quosures(design_columns(data), emptyenv()),
    direction = "<",
    horizon = list(times = times),
    adjust = adjust,
    refit = TRUE
  )
  study <- internal$as_study(data, formula, spec)
  measure$is_named <- FALSE
  parts <- watch(internal$estimate_parts(study, list(measure), average, internal$new_scope()))$value
  parts[[1L]]$estimates
}

#' The arguments that name the runs and the design
#' @inheritParams estimate_runs
design_columns <- function(data) {
  design <- list(
    weights = "weight",
    cluster = "cluster",
    strata = "stratum",
    folds = c("round", "fold")
  )
  c(by = "run", Filter(\(columns) all(columns %in% names(data)), design))
}

#' @param estimates (list) From `estimate_runs()`.
first_marker <- function(estimates) internal$slice_estimates(estimates, estimates$keys$marker == 1L)

#' For each run, the family of its markers
#' @inheritParams first_marker
paired_families <- function(estimates) {
  lapply(internal$positions_along(estimates, "marker"), function(positions) {
    internal$new_family(internal$slice_estimates(estimates, positions))
  })
}

#' For each run, the family of its independent groups
#' @param groups (list) The estimates of each group, of one marker in the same runs.
unpaired_families <- function(groups) {
  all <- internal$bind_estimates(groups)
  lapply(unname(split(seq_along(all$estimate), all$keys$group)), function(positions) {
    internal$new_family(internal$slice_estimates(all, positions))
  })
}

#' @inheritParams first_marker
warns_of_weights <- function(estimates) watch(internal$warn_few_weighted(estimates))$warned

#' Apply a function to the curve of each run
#' @inheritParams estimate_runs
#' @param fun (function) Takes a curve, and returns named numbers.
#' @return A data frame of those numbers, and of `warned`.
for_each_curve <- function(data, fun) {
  each <- lapply(split(seq_len(nrow(data)), data$run), function(rows) {
    curve <- rustroc::roc(
      data$y[rows],
      data$a[rows],
      levels = 0:1,
      direction = "<",
      weights = data$weight[rows],
      cluster = data$cluster[rows]
    )
    found <- watch(fun(curve))
    c(found$value, warned = found$warned)
  })
  as.data.frame(do.call(rbind, each))
}

#' @param p (matrix) A row for each run: the hybrid test's p-value, and DeLong's.
#' @param alternative (numeric) The hybrid test's p-values where the null is false.
#' @param is_small (logical) Whether each run is too small for DeLong's test.
#' @param warned (flag) As for `verdicts()`.
test_verdicts <- function(p, alternative, is_small, warned) {
  rejects <- function(p, level = 0.05) !is.na(p) & p < level
  verdicts(
    rejects(p[, 1L]),
    rejects(p[, 1L], 0.001),
    rejects(alternative),
    warned,
    rejects(p[, 2L]),
    is_small | internal$is_overstated(p[, 2L], p[, 1L])
  )
}

#' The p-values of the hybrid test and of DeLong's, that all of some contrasts are 0
#' @param families (list) A family for each run.
#' @param basis (matrix) The contrasts.
#' @param tests (character) Which of the two tests.
p_values <- function(families, basis, tests = c("hybrid", "delong")) {
  options <- list(null = 0, alternative = "two.sided", conf.level = 0.95)
  one <- function(family, test) {
    if (nrow(basis) == 1L) {
      return(internal$test_contrasts(family, basis, options, test)$p.value)
    }
    internal$test_jointly(family, basis, test)$p.value
  }
  vapply(tests, \(test) vapply(families, one, 0, test), numeric(length(families)))
}

#' @param runs (number) The runs that measure a level. Power needs fewer.
power_runs <- function(runs) seq_len(min(runs, 300))

#' @param cell (list) A row of `cells`.
#' @param runs (number) The number of samples.
try_area <- function(cell, runs) {
  estimates <- estimate_runs(samples$draw(cell, runs))
  test <- internal$hybrid_test(estimates, cell$area, "two.sided", 0.95)
  classic <- internal$estimate_limits(estimates, "delong", 0.95)
  list(
    `One area` = verdicts(
      misses(test$conf.low, test$conf.high, cell$area),
      test$p.value < 0.001,
      misses(test$conf.low, test$conf.high, shifted(cell$area)),
      warns_of_weights(estimates),
      misses(classic$low, classic$high, cell$area),
      internal$is_fragile_area(estimates)
    )
  )
}

#' @inheritParams try_area
try_paired <- function(cell, runs) {
  areas <- c(a = cell$area, b = cell$area, c = cell$area, d = shifted(cell$area))
  estimates <- estimate_runs(samples$draw(cell, runs, areas), y ~ a + b + c + d)
  families <- paired_families(estimates)
  df <- first_marker(estimates)$df
  judge <- function(null, alternative) {
    test_verdicts(
      p_values(families, null),
      p_values(families[power_runs(runs)], alternative, "hybrid"),
      internal$is_too_small(df, nrow(null)),
      warns_of_weights(estimates)
    )
  }
  from_first <- cbind(1, -diag(3L))
  list(
    `Paired contrast` = judge(from_first[1L, , drop = FALSE], from_first[3L, , drop = FALSE]),
    `Paired global test` = judge(from_first[1:2, ], from_first[2:3, ])
  )
}

#' Under the alternative, every second group has the shifted area
#' @inheritParams try_area
try_groups <- function(cell, runs) {
  families <- function(runs, areas) {
    each <- Map(
      function(times, scores, area) {
        group <- utils::modifyList(cell, list(cases = cell$cases * times, scores = scores))
        estimate_runs(samples$draw(group, runs, c(a = area)))
      },
      rep_len(c(1, 10, 2, 4), cell$groups),
      rep_len(strsplit(cell$scores, " / ")[[1L]], cell$groups),
      rep_len(areas, cell$groups)
    )
    unpaired_families(each)
  }
  null <- families(runs, cell$area)
  basis <- cbind(1, -diag(cell$groups - 1L))
  alternative <- families(length(power_runs(runs)), c(cell$area, shifted(cell$area)))
  found <- test_verdicts(
    p_values(null, basis),
    p_values(alternative, basis, "hybrid"),
    vapply(null, \(family) any(internal$is_too_small(family$estimates$df, nrow(basis))), NA),
    watch(internal$warn_few_weighted(null[[1L]]$estimates))$warned
  )
  stats::setNames(
    list(found),
    if (cell$groups == 2) "Unpaired contrast" else "Global test of groups"
  )
}

#' @inheritParams try_area
try_ks <- function(cell, runs) {
  rates <- samples$population(cell)
  truth <- max(abs(rates$tpr(rates$cases) - rates$fpr(rates$cases)))
  estimates <- estimate_runs(samples$draw(cell, runs), measure = internal$new_measure("ks"))
  outside <- function(level, value) {
    with(internal$hybrid_limits(estimates, level), misses(low, high, value))
  }
  list(
    `Kolmogorov-Smirnov distance` = verdicts(
      outside(0.95, truth),
      outside(0.999, truth),
      outside(0.95, shifted(truth)),
      warns_of_weights(estimates)
    )
  )
}

#' The four rates at Youden's threshold. Power is against a lower specificity.
#' @inheritParams try_area
try_threshold <- function(cell, runs) {
  rates <- samples$population(cell)
  found <- for_each_curve(samples$draw(cell, runs), function(curve) {
    vapply(Filter(is.numeric, rustroc::choose_threshold(curve)), `[`, 0, 1L)
  })
  tp <- cell$cases * rates$tpr(found$threshold)
  fp <- cell$controls * rates$fpr(found$threshold)
  tn <- cell$controls - fp
  truths <- list(
    sensitivity = tp / cell$cases,
    specificity = tn / cell$controls,
    ppv = tp / (tp + fp),
    npv = tn / (tn + cell$cases - tp)
  )
  outside <- function(name, value = truths[[name]]) {
    misses(found[[paste0(name, ".low")]], found[[paste0(name, ".high")]], value)
  }
  list(
    `Rates at a chosen threshold` = verdicts(
      vapply(names(truths), outside, logical(runs)),
      power = outside("specificity", truths$specificity - effect),
      warned = found$warned > 0
    )
  )
}

#' The interval of one curve, from 100 replicates
#' @inheritParams try_area
try_precision <- function(cell, runs) {
  rates <- samples$population(cell)
  tp <- cell$cases * rates$tpr(rates$cases)
  truth <- mean(tp / (tp + cell$controls * rates$fpr(rates$cases)))
  found <- for_each_curve(samples$draw(cell, runs), function(curve) {
    unlist(rustroc::average_precision_ci(curve, boot.n = 100)[c("conf.low", "conf.high")])
  })
  list(
    `Average precision` = verdicts(
      misses(found$conf.low, found$conf.high, truth),
      power = misses(found$conf.low, found$conf.high, shifted(truth)),
      warned = found$warned > 0
    )
  )
}

#' The test of one area, at specificities from 0.8 to 1
#' @inheritParams try_area
try_partial <- function(cell, runs) {
  rates <- samples$population(cell)
  truth <- mean(pmax(0.2 - rates$fpr(rates$cases), 0))
  found <- for_each_curve(samples$draw(cell, runs), function(curve) {
    test <- rustroc::roc.test(curve, partial.auc = c(1, 0.8), null.auc = truth, boot.n = 100)
    c(low = test$conf.int[1L], high = test$conf.int[2L], p = test$p.value)
  })
  list(
    `One partial area` = verdicts(
      found$p < 0.05,
      found$p < 0.001,
      misses(found$low, found$high, shifted(truth / 0.2) * 0.2),
      found$warned > 0
    )
  )
}

#' Three classes in a row, of which the highest has `cases`. Neighbours have the cell's area.
#' @inheritParams try_area
try_multiclass <- function(cell, runs) {
  step <- sqrt(2) * stats::qnorm(cell$area)
  truth <- mean(stats::pnorm(c(1, 1, 2) * step / sqrt(2)))
  y <- rep(1:3, c(cell$controls, cell$controls, cell$cases))
  limits <- replicate(runs, {
    result <- rustroc::multiclass.roc(y, stats::rnorm(length(y), y * step), direction = "<")
    as.numeric(rustroc::ci.auc(result))
  })
  list(
    `Multiclass area` = verdicts(
      misses(limits[1L, ], limits[3L, ], truth),
      power = misses(limits[1L, ], limits[3L, ], shifted(truth))
    )
  )
}

# Each procedure's trial, and its number of runs on small samples.
trials <- list(
  area = list(run = try_area, runs = 8000),
  paired = list(run = try_paired, runs = 1500),
  groups = list(run = try_groups, runs = 1500),
  ks = list(run = try_ks, runs = 4000),
  threshold = list(run = try_threshold, runs = 500),
  precision = list(run = try_precision, runs = 600),
  partial = list(run = try_partial, runs = 600),
  multiclass = list(run = try_multiclass, runs = 1000)
)
