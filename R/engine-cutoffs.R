# From a study and its cut-offs to the three shares of each two-by-two table: the specificity, the
# sensitivity and the prevalence. A cell is one marker in one group, at one cut, and at one
# horizon or for one class.

# What a decision curve sets the markers against, and whether each calls a subject positive.
policies <- c(`treat all` = 1L, `treat none` = 0L)

# `cutoffs` is from `read_cutoffs()`, `added` names the `policies` to add to the markers, and
# `estimate(study, measure, scope)` estimates a study with any layers. The estimates gain the key
# `cut`, their `threshold`, how many were `searched` for it, and the `table` of their cell, with the
# `squares` of any weights. With a required specificity or sensitivity they share the `curves` of
# the thresholds, and each has the number of its `curve`. Each call of `estimate()` is a `run`.
estimate_cutoffs <- function(study, cutoffs, scope, added, estimate) {
  signs <- ifelse(study$reversed, -1, 1)
  oriented <- function(one) {
    scores <- Map(orient, unname(one$rows$scores), one$reversed)
    if (scope$joint && any_missing(scores)) {
      scores <- lapply(scores, replace, Reduce(`|`, lapply(scores, is.na)), NA)
    }
    with_scores(one, scores)
  }
  searched <- array(cutoffs$searched %||% 1, c(length(signs), group_count(study), cutoffs$count))
  each <- curves <- list()
  for (one in lapply(two_class_studies(study), each_study, oriented)) {
    own <- if (!is.null(cutoffs$axis)) rising_curves(one, cutoffs$axis, cutoffs$prevalence)
    if (identical(cutoffs$axis, "ppv")) {
      searched[] <- vapply(own, function(curve) length(curve$threshold) - 2, 0)
    }
    for (cut in seq_len(cutoffs$count)) {
      thresholds <- if (is.null(own)) {
        cutoffs$thresholds[TRUE, TRUE, cut] * signs
      } else {
        vapply(own, \(curve) read_curve(curve, curve$sign * cutoffs$required[cut], "threshold"), 0)
      }
      thresholds <- matrix(thresholds, length(signs))
      called <- each_study(one, function(part) with_calls(part, thresholds, added))
      found <- estimate(called, new_measure("accuracy", list(part_count = 3L)), scope)
      found <- sort_estimates(found, c("group", "marker", "part"))
      found$keys$cut <- rep(cut, length(found$estimate))
      found$keys$class <- rep(one$outcome$class, length(found$estimate))
      table <- rapply(as.list(cell_counts(called, found)), rep, how = "list", each = 3L)
      found$squares <- table$squares
      found$table <- table[names(table) != "squares"]
      # A policy has no threshold and no curve.
      place <- cbind(match(found$keys$marker, seq_along(signs)), found$keys$group)
      found$threshold <- 0 + (thresholds * signs)[place]
      found$searched <- pmax(searched[cbind(place, cut)], 1, na.rm = TRUE)
      found$curve <- length(curves) + array(seq_along(thresholds), dim(thresholds))[place]
      found$run <- rep(length(each) + 1L, nrow(place))
      each[[length(each) + 1L]] <- found
    }
    curves <- c(curves, own)
  }
  order <- c("group", "time", "marker", "class", "cut", "part")
  estimates <- sort_estimates(bind_estimates(each), order)
  estimates$shared$readers_by_run <- lapply(each, function(one) one$shared$readers)
  estimates$shared$curves <- if (any(cutoffs$axis %in% point_columns)) curves
  estimates
}

# The study at each of its horizons alone, or of each `class` against the rest.
two_class_studies <- function(study) {
  of_class <- function(one, class) {
    one$outcome$class <- class
    against_rest(one, class)
  }
  each <- function(values, change) lapply(values, \(at) each_study(study, \(one) change(one, at)))
  if (!is.null(study$rows$class_scores)) {
    return(each(seq_along(study$outcome$levels), of_class))
  }
  if (has_horizons(study)) each(study$outcome$horizon$times, at_time) else list(study)
}

# The study whose markers say 1 for positive and 0 for negative. `thresholds` has a row for each
# marker and a column for each group.
with_calls <- function(study, thresholds, added) {
  calls <- lapply(seq_along(study$rows$scores), function(marker) {
    # As on a curve, nothing reaches an infinite threshold. Nor does anything reach a missing one.
    own <- replace(thresholds[marker, ], is.na(thresholds[marker, ]), Inf)
    own <- if (all(own == own[1L])) own[1L] else own[study$rows$group]
    (study$rows$scores[[marker]] >= own) * (own < Inf)
  })
  study$markers <- c(study$markers, added)
  with_scores(study, c(calls, lapply(unname(policies[added]), rep, length(calls[[1L]]))))
}

# A censored subject is in no cell, and a mean over parts has no one table.
cell_counts <- function(study, estimates) {
  if (is_censored(study) || length(study$layers) > 0L) {
    return(NULL)
  }
  if (!is.null(study$rows$design$weights)) {
    return(weighted_counts(study))
  }
  rates <- matrix(estimates$estimate[estimates$keys$part < 3L], 2L)
  subjects <- estimates$subjects[, estimates$keys$part == 1L, drop = FALSE]
  right <- replace(round(rates * subjects), subjects == 0, 0)
  wrong <- subjects - right
  list(tp = right[2L, ], fp = wrong[1L, ], tn = right[1L, ], fn = wrong[2L, ])
}

weighted_cells <- c("tp.weighted", "fp.weighted", "tn.weighted", "fn.weighted")

# For scores that are calls of 0 and 1: the subjects in each cell, the sums of their weights, and
# those of their `squares`. Markers vary fastest, then groups.
weighted_counts <- function(study) {
  weights <- study$rows$design$weights * (study$weighting$unit %||% 1)
  masses <- cbind(weights > 0, weights, weights^2) * (study$rows$design$counts %||% 1)
  is_case <- row_classes(study) == 2L
  sums_of <- function(call, masses) {
    # The place among tp, fp, tn and fn, within the row's group.
    cell <- 4L * (row_groups(study) - 1L) + ifelse(call == 1, 2L - is_case, 3L + is_case)
    sum_by(masses[!is.na(cell)], cell[!is.na(cell)], 4L * group_count(study))
  }
  columns <- function(masses, names) {
    sums <- do.call(rbind, lapply(study$rows$scores, sums_of, masses))
    split(c(sums), factor(rep_len(names, ncol(sums)), names)[col(sums)])
  }
  squares <- list(squares = columns(masses[, 3L], count_cells))
  c(columns(masses[, 1L], count_cells), columns(masses[, 2L], weighted_cells), squares)
}

# The curve of each marker in each group: its `threshold`, its `rate` on one axis, times the `sign`
# that makes it rise, and its rate on the `other`. The PPV is the highest that was reached so far.
rising_curves <- function(study, axis, prevalence = NULL) {
  groups <- if (is.null(study$groups)) list(NULL) else rows_by_group(study)
  scores <- study$rows$scores
  study <- with_cases_in_time(with_groups(study, NULL))
  study$reversed <- FALSE
  curve_of <- function(score, rows) {
    study$rows$scores <- list(score)
    built <- core(rs_curve, at_horizon(slice_study(study, rows)), FALSE, 1, NULL)
    se <- built$sensitivities
    sp <- built$specificities
    p <- prevalence %||% (built$totals[2L] / sum(built$totals))
    curve <- switch(
      axis,
      specificity = list(rate = sp, other = se),
      sensitivity = list(rate = rev(se), other = rev(sp)),
      positive.rate = list(rate = -p * se - (1 - p) * (1 - sp)),
      ppv = list(rate = cummax(ifelse(se == 0, 0, p * se / (p * se + (1 - p) * (1 - sp)))))
    )
    curve$threshold <- if (axis == "sensitivity") rev(built$thresholds) else built$thresholds
    c(curve, sign = if (axis == "positive.rate") -1 else 1)
  }
  do.call(c, unname(lapply(groups, function(rows) lapply(scores, curve_of, rows))))
}

# The study's outcome is whether an event was ever seen, and a curve's whether it was by then.
with_cases_in_time <- function(study) {
  if (is_censored(study)) {
    is_in_time <- study$rows$follow_up$time <= study$outcome$horizon$times
    study$rows$response <- study$rows$coded <- as.integer(study$rows$response * is_in_time)
  }
  study
}
