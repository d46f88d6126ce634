# From a study and its cut-offs to the three shares of each two-by-two table: the specificity, the
# sensitivity and the prevalence. A cell is one marker in one group, at one cut and one horizon.

# What a decision curve sets the markers against, and whether each calls a subject positive.
policies <- c(`treat all` = 1L, `treat none` = 0L)

# `cutoffs` is from `read_cutoffs()`, and `added` names the `policies` to add to the markers.
# `estimate(study, measure, scope)` estimates a study with any layers. This gives the `estimates`, three
# for each cell, and a data frame of the `cells`, in which markers vary fastest, then groups, cuts and
# horizons. With a required rate, `curves` holds for each cell the curve on which its threshold was
# found. With weights, `complements` has a row for each cell.
estimate_cutoffs <- function(study, cutoffs, scope, added, estimate) {
  signs <- ifelse(study$reversed, -1, 1)
  study <- each_study(study, function(one) {
    scores <- Map(orient, unname(one$rows$scores), one$reversed)
    if (scope$joint && any_missing(scores)) {
      scores <- lapply(scores, replace, Reduce(`|`, lapply(scores, is.na)), NA)
    }
    with_scores(one, scores)
  })
  measure <- new_measure("accuracy", list(part_count = 3L))
  estimate_shares <- function(study, scope) {
    sort_estimates(estimate(study, measure, scope), c("group", "marker", "part"))
  }
  at_time <- function(time) {
    if (is_censored(study)) {
      study <- each_study(study, function(one) {
        one$outcome$horizon$times <- time
        one
      })
    }
    curves <- if (!is.null(cutoffs$axis)) rising_curves(study, cutoffs$axis)
    lapply(seq_len(ncol(cutoffs$thresholds) %||% length(cutoffs$required)), function(cut) {
      thresholds <- if (is.null(curves)) {
        cutoffs$thresholds[, cut] * signs
      } else {
        vapply(curves, read_curve, 0, cutoffs$required[cut], "threshold")
      }
      thresholds <- matrix(thresholds, length(signs), group_count(study))
      called <- each_study(study, function(one) with_calls(one, thresholds, added))
      found <- list(estimates = estimate_shares(called, scope))
      found$estimates$keys$cut <- rep(cut, length(found$estimates$estimate))
      shown <- rbind(0 + thresholds * signs, matrix(NA, length(added), ncol(thresholds)))
      is_uncut <- is.na(shown) & row(shown) <= length(signs)
      cells <- list(marker = c(row(shown)), group = c(col(shown)), threshold = c(shown))
      found$cells <- list2DF(c(
        cells,
        lapply(cell_counts(called, found$estimates), replace, is_uncut, NA)
      ))
      found$cells[c("cut", "time")] <- list(cut, time)
      if (!is.null(called$rows$design$weights) && !is_censored(called)) {
        found$complements <- share_complements(called, \(one) {
          estimate_shares(one, new_scope(scope$joint))
        })
      }
      if (!is.null(curves)) {
        found$curves <- vector("list", nrow(found$cells))
        found$curves[found$cells$marker <= length(signs)] <- curves
      }
      found
    })
  }
  found <- do.call(c, lapply(study$outcome$horizon$times %||% NA, at_time))
  part <- function(name) lapply(found, `[[`, name)
  list(
    estimates = bind_estimates(part("estimates")),
    cells = vctrs::vec_rbind(!!!part("cells")),
    curves = do.call(c, part("curves")),
    complements = do.call(rbind, part("complements"))
  )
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

# One less each share, summed from the rows: a share next to 1 has lost the digits of light ones.
share_complements <- function(study, estimate) {
  # With the classes swapped, the specificity is the share of cases that are missed, and so on.
  swapped <- each_study(study, function(one) {
    one$outcome$codes <- rev(one$outcome$codes)
    one$sampling <- NULL
    one
  })
  matrix(estimate(swapped)$estimate, ncol = 3L, byrow = TRUE)[, c(2L, 1L, 3L), drop = FALSE]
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

# For scores that are calls of 0 and 1: the subjects in each cell, and the sums of their weights.
weighted_counts <- function(study) {
  weights <- study$rows$design$weights * (study$weighting$unit %||% 1)
  masses <- cbind(weights > 0, weights) * (study$rows$design$counts %||% 1)
  is_case <- row_classes(study) == 2L
  groups <- study$groups$count %||% 1L
  sums <- vapply(study$rows$scores, FUN.VALUE = matrix(0, 4L * groups, 2L), function(call) {
    cell <- 4L * (study$rows$group %||% 1L) - ifelse(call == 1, 2L + is_case, 1L - is_case)
    is_known <- !is.na(cell)
    found <- rowsum(masses[is_known, , drop = FALSE], cell[is_known])
    replace(
      matrix(0, 4L * groups, 2L),
      cbind(as.integer(rownames(found))[row(found)], c(col(found))),
      found
    )
  })
  # Markers vary fastest, then groups.
  sums <- aperm(array(sums, c(4L, groups, 2L, length(study$rows$scores))), c(4L, 2L, 1L, 3L))
  as.list(stats::setNames(as.data.frame(matrix(sums, ncol = 8L)), c(count_cells, weighted_cells)))
}

# The curve of each marker in each group: its `threshold`, its rising `rate` on one axis, and its
# rate on the `other`.
rising_curves <- function(study, axis) {
  groups <- if (is.null(study$groups)) {
    list(NULL)
  } else {
    split(seq_along(study$rows$group), study$rows$group)
  }
  scores <- study$rows$scores
  study <- with_groups(study, NULL)
  study$reversed <- FALSE
  if (is_censored(study)) {
    # The study's outcome is whether an event was ever seen, and a curve's whether it was by then.
    is_in_time <- study$rows$follow_up$time <= study$outcome$horizon$times
    study$rows$response <- study$rows$coded <- as.integer(study$rows$response * is_in_time)
  }
  curve_of <- function(score, rows) {
    study$rows$scores <- list(score)
    built <- core(rs_curve, at_horizon(slice_study(study, rows)), FALSE, 1, NULL)
    parts <- built[c("thresholds", "specificities", "sensitivities")]
    if (axis == "sensitivity") {
      parts <- lapply(parts[c(1L, 3L, 2L)], rev)
    }
    stats::setNames(parts, c("threshold", "rate", "other"))
  }
  do.call(c, unname(lapply(groups, function(rows) lapply(scores, curve_of, rows))))
}
