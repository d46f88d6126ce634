# From a study and its cut-offs to the three shares of each two-by-two table: the specificity, the
# sensitivity and the prevalence. A cell is one marker in one group, at one cut and one horizon.

# What a decision curve sets the markers against, and whether each calls a subject positive.
policies <- c(`treat all` = 1L, `treat none` = 0L)

# Returns `estimates` as from `estimate_study()`, with three for each marker, and a data frame of
# the `cells`, in which markers vary fastest, then groups, cuts and horizons. With a required rate,
# `curves` holds for each cell the curve on which its threshold was found. `censored` is as for
# `describe_follow_up()`. With weights, `complements` has a row for each cell.
estimate_cutoffs <- function(study, cutoffs, joint, added = character()) {
  study$scores <- Map(orient, unname(study$scores), study$reversed)
  if (joint && any_missing(study$scores)) {
    is_incomplete <- Reduce(`|`, lapply(study$scores, is.na))
    study$scores <- lapply(study$scores, replace, is_incomplete, NA)
  }
  at_time <- function(time) {
    if (is_censored(study)) {
      study$horizon$times <- time
    }
    curves <- if (!is.null(cutoffs$axis)) rising_curves(study, cutoffs$axis)
    lapply(seq_len(ncol(cutoffs$thresholds) %||% length(cutoffs$required)), function(cut) {
      thresholds <- if (is.null(curves)) {
        cutoffs$thresholds[, cut] * ifelse(study$reversed, -1, 1)
      } else {
        vapply(curves, read_curve, 0, cutoffs$required[cut], "threshold")
      }
      thresholds <- matrix(thresholds, length(study$scores), study$groups$count %||% 1L)
      found <- estimate_cut(study, thresholds, joint, added)
      found$cells[c("cut", "time")] <- list(cut, time)
      if (is_censored(study) && cut == 1L) {
        review_horizons(found$estimates, time, study$groups)
        censored <- attr(found$estimates, "horizons")$censored
        found$censored <- rowSums(matrix(censored, ncol = ncol(thresholds)))
      }
      if (!is.null(curves)) {
        found$curves <- vector("list", nrow(found$cells))
        found$curves[found$cells$marker <= length(study$scores)] <- curves
      }
      found
    })
  }
  found <- do.call(c, lapply(study$horizon$times %||% NA, at_time))
  part <- function(name) lapply(found, `[[`, name)
  list(
    estimates = do.call(Map, c(list(cbind), part("estimates"))),
    cells = vctrs::vec_rbind(!!!part("cells")),
    curves = do.call(c, part("curves")),
    complements = do.call(rbind, part("complements")),
    censored = do.call(rbind, part("censored"))
  )
}

estimate_cut <- function(study, thresholds, joint, added) {
  calls <- lapply(seq_along(study$scores), function(marker) {
    # As on a curve, nothing reaches an infinite threshold. Nor does anything reach a missing one.
    own <- replace(thresholds[marker, ], is.na(thresholds[marker, ]), Inf)
    own <- if (all(own == own[1L])) own[1L] else own[study$groups$index]
    (study$scores[[marker]] >= own) * (own < Inf)
  })
  shown <- rbind(
    0 + thresholds * ifelse(study$reversed, -1, 1),
    matrix(NA, length(added), ncol(thresholds))
  )
  study$scores <- c(calls, lapply(unname(policies[added]), rep, length(calls[[1L]])))
  study$reversed <- logical(length(study$scores))
  measure <- new_measure("accuracy")
  estimates <- estimate_study(study, measure, joint)
  cells <- list(marker = c(row(shown)), group = c(col(shown)), threshold = c(shown))
  if (is_censored(study)) {
    return(list(estimates = estimates, cells = list2DF(cells)))
  }
  complements <- NULL
  if (is.null(study$design$weights)) {
    counts <- cell_counts(estimates)
  } else {
    study[c("strata", "survey")] <- NULL
    study$features <- NULL
    complements <- share_complements(study, joint)
    counts <- weighted_counts(study)
  }
  is_uncut <- is.na(shown) & row(shown) <= nrow(thresholds)
  counts <- lapply(counts, replace, is_uncut, NA)
  list(estimates = estimates, cells = list2DF(c(cells, counts)), complements = complements)
}

# One less each share, summed from the rows: a share next to 1 has lost the digits of light ones.
share_complements <- function(study, joint) {
  # With the classes swapped, the specificity is the share of cases that are missed, and so on.
  study$codes <- rev(study$codes)
  swapped <- estimate_study(study, new_measure("accuracy"), joint)$estimate
  matrix(swapped, ncol = 3L, byrow = TRUE)[, c(2L, 1L, 3L), drop = FALSE]
}

cell_counts <- function(estimates) {
  rates <- matrix(estimates$estimate, 3L)[1:2, , drop = FALSE]
  sets <- rep(seq_len(ncol(estimates$estimate)), each = nrow(estimates$estimate) / 3L)
  subjects <- estimates$subjects[, sets, drop = FALSE]
  right <- replace(round(rates * subjects), subjects == 0, 0)
  wrong <- subjects - right
  list(tp = right[2L, ], fp = wrong[1L, ], tn = right[1L, ], fn = wrong[2L, ])
}

weighted_cells <- c("tp.weighted", "fp.weighted", "tn.weighted", "fn.weighted")

# For scores that are calls of 0 and 1: the subjects in each cell, and the sums of their weights.
weighted_counts <- function(study) {
  weights <- study$design$weights * (study$weighting$unit %||% 1)
  masses <- cbind(weights > 0, weights) * (study$design$counts %||% 1)
  is_case <- row_classes(study) == 2L
  groups <- study$groups$count %||% 1L
  sums <- vapply(study$scores, FUN.VALUE = matrix(0, 4L * groups, 2L), function(call) {
    cell <- 4L * (study$groups$index %||% 1L) - ifelse(call == 1, 2L + is_case, 1L - is_case)
    is_known <- !is.na(cell)
    found <- rowsum(masses[is_known, , drop = FALSE], cell[is_known])
    replace(
      matrix(0, 4L * groups, 2L),
      cbind(as.integer(rownames(found))[row(found)], c(col(found))),
      found
    )
  })
  # Markers vary fastest, then groups.
  sums <- aperm(array(sums, c(4L, groups, 2L, length(study$scores))), c(4L, 2L, 1L, 3L))
  as.list(stats::setNames(as.data.frame(matrix(sums, ncol = 8L)), c(count_cells, weighted_cells)))
}

# The curve of each marker in each group: its `threshold`, its rising `rate` on one axis, and its
# rate on the `other`.
rising_curves <- function(study, axis) {
  groups <- if (is.null(study$groups)) {
    list(NULL)
  } else {
    split(seq_along(study$groups$index), study$groups$index)
  }
  scores <- study$scores
  study$groups <- NULL
  study$reversed <- FALSE
  if (is_censored(study)) {
    # The study's outcome is whether an event was ever seen, and a curve's whether it was by then.
    is_in_time <- study$follow_up$time <= study$horizon$times
    outcome <- known_outcome(as.integer(study$response * is_in_time), c(0, 1))
    study[names(outcome)] <- outcome
  }
  curve_of <- function(score, rows) {
    study$scores <- list(score)
    built <- core(rs_curve, at_horizon(subset_study(study, rows)), FALSE, 1, NULL)
    parts <- built[c("thresholds", "specificities", "sensitivities")]
    if (axis == "sensitivity") {
      parts <- lapply(parts[c(1L, 3L, 2L)], rev)
    }
    stats::setNames(parts, c("threshold", "rate", "other"))
  }
  do.call(c, unname(lapply(groups, function(rows) lapply(scores, curve_of, rows))))
}

# Read a curve at its first point that reaches a rate, or else at its end.
read_curve <- function(curve, rate, part) {
  if (length(curve$rate) == 0L || is.na(curve$rate[1L])) {
    return(rep(NA_real_, length(rate)))
  }
  # The slack lets 19 of 20 reach 0.95, however each was rounded.
  curve[[part]][pmin(findInterval(rate - 1e-13, curve$rate) + 1L, length(curve$rate))]
}
