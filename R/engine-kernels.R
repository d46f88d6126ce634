# The work on a study's rows, and the core's numbers as estimates.

# A kernel does the work on the rows. It gives the core's list of numbers, for one set of markers
# after another within each group. If "values" are `wanted`, the `estimate` alone will do. "terms"
# adds those, with a column for each estimate of one group. A row has its terms in its own group.
core_kernel <- function(study, measure, joint, wanted = "covariances") {
  core(if (wanted == "terms") rs_terms else rs_estimates, study, measure, joint)
}

# What a kernel gives, from a function that takes all the markers of its study as one set.
by_marker_set <- function(study, joint, estimate) {
  sets <- lapply(marker_sets(study, joint), estimate)
  found <- interleave_sets(lapply(sets, \(set) set[names(set) != "terms"]), study)
  found$terms <- do.call(cbind, lapply(sets, `[[`, "terms"))
  found
}

# The core estimates each horizon's score at every horizon, and those at their own are kept.
horizon_kernel <- function(study, measure, joint, wanted) {
  by_marker_set(study, joint, function(study) {
    horizon <- study$outcome$horizon
    at <- match(horizon$averaged %||% horizon$times, horizon$scored.times)
    is_own <- rep(diag(length(at)) == 1, each = length(study$reversed))
    study$rows$scores <- do.call(c, lapply(at, \(at) lapply(study$rows$horizon_scores, `[[`, at)))
    study$reversed <- rep(study$reversed, length(at))
    if (!is.null(horizon$averaged)) {
      measure$has_scores_by_horizon <- TRUE
      return(core_kernel(study, measure, TRUE, wanted))
    }
    if ((length(at) * length(study$reversed))^2 * group_count(study) > max_covariances) {
      abort(
        "limit",
        "Scores that differ between horizons need too much memory.",
        "Use fewer 'times'."
      )
    }
    found <- core_kernel(study, measure, TRUE, wanted)
    squares <- c("covariance", "difference")
    found[squares] <- lapply(found[squares], `[`, c(outer(is_own, is_own, `&`)))
    found$terms <- found$terms[, is_own, drop = FALSE]
    replace(found, "estimate", list(found$estimate[is_own]))
  })
}

# Each set's numbers run through the groups. Together, the sets vary faster than the groups.
interleave_sets <- function(sets, study) {
  interleave <- function(...) {
    if (is.list(..1)) {
      return(Map(interleave, ...))
    }
    as.vector(do.call(rbind, lapply(list(...), matrix, ncol = group_count(study))))
  }
  join_fields(sets, interleave)
}

# The core's order has a measure's parts fastest and the groups slowest. Between them, horizons run
# through a set of markers. At a horizon, the `counts` also have those who are `censored`, whether
# it is `past` follow-up, and each class's mean censoring weight.
estimates_of_core <- function(found, study, measure, joint) {
  count <- length(found$estimate)
  times <- study$outcome$horizon$times
  horizons <- max(length(times), 1L)
  groups <- group_count(study)
  parts <- max(measure$part_count, 1L)
  markers <- count %/% (parts * horizons * groups)
  cycle <- function(values, each) {
    if (length(values) == count) values else rep_len(rep(values, each = each), count)
  }
  keys <- list(
    group = cycle(seq_len(groups), count %/% groups),
    marker = cycle(seq_len(markers), if (joint) parts else parts * horizons)
  )
  keys$time <- if (!is.null(times)) cycle(times, if (joint) parts * markers else parts)
  keys$part <- if (parts > 1L) cycle(seq_len(parts), 1L)

  # Sizes and counts are those of one set at one horizon.
  sets <- length(found$clusters)
  column <- cycle(seq_len(sets * horizons), count %/% (sets * horizons))
  by_class <- function(sizes) {
    dim(sizes) <- c(length(sizes) / (sets * horizons), sets * horizons)
    if (ncol(sizes) == count) sizes else sizes[, column, drop = FALSE]
  }
  layout <- even_blocks(count, count %/% sets)
  sizes <- lapply(found[class_size_fields], by_class)
  sizes$clusters <- cycle(found$clusters, count %/% sets)
  counts <- lapply(c(found$horizons, found$counts), `[`, column)
  if (is.null(counts$used)) {
    counts$used <- colSums(sizes$subjects)
  }
  # Only a concordance counts these, as a subject can be on both sides of its pairs.
  if (!is.null(times) && !measure$spans_follow_up) {
    counts[c("subjects", "events")] <- NULL
  }
  estimates <- new_estimates(keys, found$estimate, sizes, measure, counts)
  with_covariances(estimates, layout, found$covariance, found$difference)
}
