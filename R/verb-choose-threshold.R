#' Choose a threshold
#'
#' Finds the best of a curve's own thresholds, and reports how it performs. From a table or a model,
#' each marker gets its own in each group, at each horizon, or for each class against the rest.
#'
#' | `criterion` | The best threshold has |
#' |---|---|
#' | `"youden"` | the highest sensitivity plus specificity |
#' | `"closest.topleft"` | the shortest distance to the top-left corner |
#' | `"f1"` | the highest harmonic mean of sensitivity and PPV |
#' | `"mcc"` | the highest Matthews correlation |
#' | `"cost"` | the least expected cost, `cost * P(false negative) + P(false positive)` |
#'
#' The threshold is infinite if it is best to treat everyone alike.
#'
#' A threshold that is chosen on these data has optimistic rates, so the intervals are shifted down.
#' With `x` right of `n`, the lower limit is a quantile of `Beta(x + 1/3, n - x + 2/3)`, and the
#' upper one mirrors it. The lower limit's chance of error is divided by the number of thresholds
#' that were searched, or by five if there were more, and the upper limit gets the rest: 0.5% and
#' 4.5% at the 95% level. This rule is ours.
#'
#' `boot.n` estimates how the threshold would do on new subjects. It is chosen again in each
#' bootstrap replicate (the middle one of any ties), and tried on the subjects left out. The
#' sample's prevalence varies between replicates if the criterion uses it.
#'
#' @param curve (any) A curve, a named list of curves, or any `data` that fits in memory. The
#'   `formula` may follow it, as in `choose_threshold(data, y ~ a + b, "f1")`.
#' @eval shared_params(choose_threshold)
#' @param criterion (string) What makes a threshold best; see the table above.
#' @param min.sensitivity,min.specificity (number) The lowest rates allowed, in the curve's unit.
#' @param cost (number) For `"cost"`, how many false positives one false negative is worth.
#' @param prevalence (number or NULL) The share of cases where the threshold will be used, as a
#'   proportion. It enters PPV, NPV, F1, MCC and cost. By default it is the share in the sample.
#' @param boot.n (whole number) The number of bootstrap replicates, or 0 for none.
#' @param ... (any) Must be empty.
#' @param method (string) The only method, `"adjusted"`, gives the intervals in Details.
#' @return A data frame that can be given to [accuracy_table()] as its `threshold`. Thresholds that
#'   tie for the best each have a row. The columns are:
#'   * Any groups, `time`, `marker` and `class`.
#'   * `threshold`, and `positive.if` (`">="` or `"<="`).
#'   * `sensitivity`, `specificity`, `ppv` and `npv`. Their limits end in `.low` and `.high`.
#'   * The counts of [accuracy_table()], here weighted for any censoring, and the number of tied
#'     thresholds, `n.tied`.
#'   * With `boot.n`, the four rates among the subjects left out, whose names end in `.oob`, and the
#'     percentiles of the chosen thresholds, `threshold.low` and `threshold.high`.
#'   * With weights or clusters, the degrees of freedom `df`. With clusters, also `n.clusters`.
#' @examples
#' choose_threshold(titanic_scores, survived ~ logistic + neural_net, min.sensitivity = 0.9)
#' curve <- roc(titanic_scores, survived, logistic, direction = "<", quiet = TRUE)
#' choose_threshold(curve, "cost", cost = 5, prevalence = 0.1, boot.n = 200)
#' @export
choose_threshold <- function(
  curve,
  criterion = c("youden", "closest.topleft", "f1", "mcc", "cost"),
  min.sensitivity = 0,
  min.specificity = 0,
  cost = NULL,
  prevalence = NULL,
  conf.level = 0.95,
  boot.n = 0,
  ...,
  method = "adjusted",
  formula = NULL,
  data = curve,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  censoring = NULL,
  levels = NULL,
  direction = "<",
  newdata = NULL
) {
  written <- names(match.call(function(...) NULL, envir = parent.frame()))
  given <- take_formula(environment(), rlang::names2(match.call()), written)
  choose_one(method, "adjusted", "method")
  curves <- curve_studies(rlang::enquos(...), environment(), given, "choose_threshold()")
  scale <- curves$scale
  floors <- c(
    read_rate(min.specificity, "min.specificity", scale),
    read_rate(min.sensitivity, "min.sensitivity", scale)
  )
  prevalence <- check_prevalence(prevalence)
  odds <- if (!is.null(prevalence)) (1 - prevalence) / prevalence
  options <- list(
    rule = c(threshold_rule(criterion, cost, odds), list(floors = floors)),
    odds = odds,
    prevalence = prevalence,
    conf.level = check_level(conf.level, open = TRUE),
    boot.n = check_count(boot.n, "boot.n", least = 0, most = Inf)
  )
  for (at in curves$partial) {
    warn(
      "unused_argument",
      "The curve{curve_owner(curves$keys$marker[at])} has a partial area, but all its thresholds are
       searched.",
      "To keep to a range, set 'min.specificity' or 'min.sensitivity'."
    )
  }
  table <- vctrs::vec_rbind(!!!lapply(seq_along(curves$studies), threshold_table, curves, options))
  require_some_curve(table$threshold)
  table <- vctrs::vec_slice(table, order(table$.group))
  about <- about_thresholds(table, curves, options$conf.level)
  table$.searched <- NULL
  table <- rescale(table, scale, grep("^(sensitivity|specificity|ppv|npv)", names(table)))
  new_table(finish_columns(as.list(table), curves$whole$groups), about)
}

# A formula follows the data, so R gives it to the first argument that was not `written` by name. It
# moves to `formula`, and any unnamed values after it move up. Returns the arguments now `given`.
take_formula <- function(frame, given, written) {
  defaults <- formals(choose_threshold)
  places <- names(defaults)[seq_len(match("...", names(defaults)) - 1L)]
  free <- setdiff(places, c(places[pmatch(written, places)], if (!"data" %in% given) "curve"))
  values <- mget(intersect(free, given), frame)
  if (length(values) == 0L || !inherits(values[[1L]], c("formula", "data.frame"))) {
    return(given)
  }
  free <- setdiff(free, "curve")
  list2env(lapply(defaults[free], eval), frame)
  list2env(stats::setNames(values, c("formula", free)[seq_along(values)]), frame)
  c(given, "formula")
}

about_thresholds <- function(table, curves, conf.level) {
  studies <- curves$studies
  whole <- curves$whole
  levels <- unique(lapply(studies, \(study) as.character(study$outcome$levels)))
  method <- name_of_limits(all(vapply(studies, is_simple_sample, NA)), table$.searched)
  classes <- if (is.null(whole$rows$class_scores)) {
    unique(vapply(studies, describe_classes, ""))
  } else {
    describe_many_classes(whole, "none")
  }
  list(
    intervals = describe_intervals(conf.level, method),
    classes = c(classes, whole$notes, whole$sampling$note, describe_weighting(studies, table)),
    groups = if (!is.null(whole$groups)) names(group_keys(whole)),
    row.counts = if (!is.null(whole)) name_row_counts(count_rows(whole, FALSE), whole$markers),
    conf.level = conf.level,
    scale = curves$scale,
    chosen.levels = if (length(levels) == 1L && is.null(table[["class"]])) levels[[1L]]
  )
}

# The rows of one of the `curves`' studies.
threshold_table <- function(at, curves, options) {
  study <- curves$studies[[at]]
  if (!is.null(study$curve$hidden_design)) {
    refuse_source(study$source, "With weights or clusters, choose_threshold()")
  }
  of_group <- function(part) best_rows(part, options, curve_owner(curve_name(curves, at, part)))
  best <- vctrs::vec_rbind(!!!lapply(group_studies(study), of_group))
  if (nrow(best) == 0L) {
    return(NULL)
  }
  found <- chosen_rates(study, best, options)
  columns <- c(
    best[c(".group", ".searched")],
    vctrs::vec_rep(curves$keys[at, , drop = FALSE], nrow(best)),
    best["threshold"],
    found$rates,
    best$counts,
    found$limits,
    best$overall,
    lapply(threshold_design(study), `[`, best$.group),
    list(positive.if = rep(positive_side(study$reversed), nrow(best)))
  )
  list2DF(columns)
}

# The best thresholds of one group. Each has the `masses` of its cells, the `counts` that are shown,
# and the columns that hold `overall`.
best_rows <- function(study, options, owner) {
  best <- scan_curve(rs_best_thresholds, study, options$rule, owner)
  if (is.null(best)) {
    return(NULL)
  }
  ties <- length(best$threshold)
  if (ties == 0L) {
    abort(
      "unreachable",
      "No threshold{owner} reaches both 'min.sensitivity' and 'min.specificity'."
    )
  }
  if (ties > 1L) {
    inform("tied_best", "{ties} thresholds{owner} tie for the best. Each has a row.")
  }
  warn_idle_threshold(best, options$rule$floors, owner)
  counts <- best$counts
  if (!is.null(study$weighting) && !is_censored(study)) {
    score <- orient(study$rows$scores[[1L]], study$reversed)
    calls <- lapply(best$threshold, function(threshold) score >= threshold & threshold < Inf)
    counts <- weighted_counts(with_scores(study, calls))[c(count_cells, weighted_cells)]
  }
  odds <- options$odds %||% (best$totals[1L] / best$totals[2L])
  tried <- if (options$boot.n > 0) out_of_bag(study, options, odds)
  vctrs::data_frame(
    .group = study$number,
    .searched = max(best$searched, 1),
    threshold = orient(best$threshold, study$reversed),
    masses = list2DF(best$counts),
    counts = list2DF(counts),
    overall = list2DF(c(list(n.tied = ties), tried))
  )
}

# The four `rates` and their `limits`, as accuracy_table() gives them at the `best` thresholds.
chosen_rates <- function(study, best, options) {
  counted <- shares <- shares_of_counts(best$masses, options$prevalence, best$.searched)
  ties <- judged <- cells <- seq_len(nrow(best))
  if (!is_simple_sample(study)) {
    # Under a design each threshold takes a pass over the rows. So of very many ties only 50 are
    # judged, and one between two of those gets the wider of their limits.
    count <- min(max(best$overall$n.tied), 50L)
    spread <- function(own) round(seq(min(own), max(own), length.out = count))
    judged <- unlist(lapply(split(ties, best$.group), spread), use.names = FALSE)
    places <- cbind(1L, best$.group[judged], seq_len(count))
    cells <- count * (places[, 2L] - 1L) + places[, 3L]
    as_cuts <- \(x) replace(array(NA_real_, c(1L, group_count(study), count)), places, x[judged])
    cuts <- lapply(list(thresholds = best$threshold, searched = best$.searched), as_cuts)
    asked <- list(cutoffs = c(cuts, count = count), prevalence = options$prevalence)
    shares <- estimate_shares(replace(study, "markers", "curve"), asked, new_scope(), NULL)
  }
  at <- findInterval(ties, judged)
  before <- cells[at]
  after <- cells[at + (ties > judged[at])]
  tail <- (1 - options$conf.level) / 2
  rates <- accuracy_measures[threshold_rates]
  of_shares <- share_limits(shares, tail, credit = 0)
  limits <- lapply(rates, function(rate) {
    found <- accuracy_limits(rate, as_proportion(rate, shares), shares, of_shares, tail, credit = 0)
    Map(\(limit, wider) wider(limit[before], limit[after], na.rm = TRUE), found, c(pmin, pmax))
  })
  list(rates = lapply(rates, accuracy_estimates, counted), limits = do.call(c, limits))
}

# Says why the best threshold tells nobody apart, if it does not.
warn_idle_threshold <- function(best, floors, owner) {
  if (any(is.finite(best$threshold))) {
    return()
  }
  is_positive <- best$threshold[1L] == -Inf
  axis <- 1L + is_positive
  if (floors[axis] > 0 && (best$searched == 0 || best$highest[axis] < floors[axis] - 1e-13)) {
    return(warn_all_alike(best$threshold, c("specificity", "sensitivity")[axis], owner))
  }
  warn(
    "degenerate",
    "No threshold{owner} does better than calling everyone
     {if (is_positive) 'positive' else 'negative'}, so the best one is infinite."
  )
}

# The columns `df` and `n.clusters` of each group, where the design calls for them.
threshold_design <- function(study) {
  if (is.null(study$rows$design$weights %||% study$rows$clusters %||% study$rows$follow_up)) {
    return(NULL)
  }
  estimates <- estimate_study(study)
  c(if (has_design(estimates)) estimates["df"], cluster_column(estimates$clusters))
}

# The `criterion` and its `ratio` in the core's terms. `odds` are those of a stated prevalence, at
# which the least cost is a weighted Youden index.
threshold_rule <- function(criterion, cost, odds) {
  criterion <- choose_one(criterion, eval(formals(choose_threshold)$criterion), "criterion")
  if (is.null(cost) == (criterion == "cost")) {
    abort(
      "argument",
      "'cost', the cost of a false negative in false positives, goes with criterion = \"cost\"."
    )
  }
  if (criterion != "cost") {
    # NaN lets each replicate use its own odds.
    ratio <- if (criterion %in% c("f1", "mcc")) odds %||% NaN else 1
    return(list(criterion = criterion, ratio = ratio))
  }
  cost <- check_number(cost, "cost", 0, Inf, open = TRUE)
  if (is.null(odds)) {
    return(list(criterion = "cost", ratio = cost))
  }
  list(criterion = "youden", ratio = odds / cost)
}

# The mean rates of a rule's threshold among the subjects that a replicate did not draw, and the
# limits of the threshold, as columns.
out_of_bag <- function(study, options, odds) {
  rule <- options$rule
  # Other rules take each replicate's own prevalence, which must then vary.
  options$boot.stratified <- !is.nan(rule$ratio) && rule$criterion != "cost"
  parts <- bootstrap(list(study), list(list(new_measure("out.of.bag", rule))), options)
  values <- do.call(rbind, lapply(parts[[1L]], as.vector))
  values <- drop_failed(values, is.na(values["specificity", ] + values["sensitivity", ]))
  sp <- mean(values["specificity", ])
  se <- mean(values["sensitivity", ])
  thresholds <- orient(values["threshold", , drop = FALSE], study$reversed)
  limits <- percentiles(thresholds, options$conf.level)
  as.list(nan_to_na(c(
    sensitivity.oob = se,
    specificity.oob = sp,
    ppv.oob = se / (se + odds * (1 - sp)),
    npv.oob = odds * sp / (odds * sp + 1 - se),
    threshold.low = limits[1L],
    threshold.high = limits[3L]
  )))
}
