# From a plan to the finished table of accuracy_table() or compare_accuracy().

# The result of `estimate_cutoffs()`, with its `shares` and the names of all its `markers`.
gather_accuracy <- function(plan, scope, added = NULL) {
  found <- estimate_cutoffs(plan$study, plan$cutoffs, scope, as.character(added), estimate_layers)
  shares <- new_shares(found, plan$study, plan$cutoffs, plan$prevalence)
  risks <- shares$risks <- plan$risks[cbind(found$cells$group, found$cells$cut)]
  shares$odds <- replace(risks / (1 - risks), risks == 1, NA)
  shares$counts <- as.list(found$cells[intersect(
    c(count_cells, weighted_cells),
    names(found$cells)
  )])
  for (marker in names(plan$cutoffs$grades)) {
    grades <- plan$cutoffs$grades[[marker]]
    own <- found$cells$marker == match(marker, plan$study$markers)
    at <- match(found$cells$threshold[own], grades)
    found$cells$threshold[own][!is.na(at)] <- names(grades)[at[!is.na(at)]]
  }
  c(found, list(shares = shares, markers = c(plan$study$markers, added)))
}

# Whether each row says what an earlier one did, as when a marker has one threshold for all cuts.
repeats_earlier <- function(rows, keys) {
  first <- vctrs::vec_duplicate_id(list2DF(c(rows[c("group", "time")], compact(keys))))
  first != seq_along(first)
}

# One table of all the measures, by group, horizon, marker and cut.
# Gives the `table`, and for each of its rows the position of its `measure` and its `row`.
stack_measures <- function(study, rows, keys, results, extras, is_kept) {
  row <- rep(seq_len(nrow(rows)), length(results))
  sorted <- order(rows$group[row], rows$time[row], rows$marker[row], rows$cut[row])
  sorted <- sorted[unlist(lapply(names(results), is_kept))[sorted]]
  spread <- function(columns) lapply(compact(columns), `[`, row[sorted])
  columns <- c(
    spread(c(if (is_censored(study)) rows["time"], keys)),
    list(measure = rep(names(results), each = nrow(rows))[sorted]),
    vctrs::vec_slice(vctrs::vec_rbind(!!!unname(results)), sorted),
    spread(extras)
  )
  table <- finish_columns(c(list(.group = rows$group[row[sorted]]), columns), study$groups)
  list(table = table, row = row[sorted], measure = (sorted - 1L) %/% nrow(rows) + 1L)
}

# Warn of what is doubtful in a table, and note what it was computed from.
finish_accuracy <- function(table, found, plan, about, joint, subclass = NULL) {
  study <- plan$study
  keys <- found$estimates$keys
  review <- review_study(
    study,
    slice_estimates(found$estimates, keys$part == 1L & keys$cut == 1L),
    joint
  )
  warn_undefined_accuracy(table, found)
  warn_unbounded_threshold(found$shares, plan)
  if (!is.null(plan$cutoffs$axis)) {
    warn_all_alike(found$cells$threshold, plan$cutoffs$axis)
  }
  if (!is.null(study$rows$design$weights)) {
    warn_few_weighted(found$estimates)
  }
  notes <- c(
    "A score equal to the threshold is positive.",
    if (!is.null(plan$cutoffs$axis)) {
      paste0("Thresholds were estimated, to reach the required ", plan$cutoffs$axis, ".")
    },
    if (!is.null(plan$prevalence)) paste0("Stated prevalence: ", format(plan$prevalence), "."),
    if (!is.null(plan[["risk"]]) && !is.null(plan$risks)) {
      paste0("Net benefit is at a risk of ", format(plan$risks[1L]), ".")
    },
    if (1 %in% plan$risks) "Net benefit is undefined at a risk of 1."
  )
  facts <- list(
    intervals = whole_notes(c(about$intervals, paste(notes, collapse = " "))),
    classes = c(review$classes, describe_weighting(list(study), table)),
    row.counts = review$row.counts,
    conf.level = plan$conf.level,
    one.sided = !is.null(plan$tail),
    cause = study$outcome$horizon$cause,
    null = plan$null,
    required = plan$cutoffs$axis,
    yes.no = plan$cutoffs$yes_no
  )
  new_table(table, c(facts, about[names(about) != "intervals"]), subclass)
}

# One warning for all the rows that have no estimate, or no interval.
warn_undefined_accuracy <- function(table, found) {
  # A horizon at which nothing is defined has had a warning of its own.
  times <- found$cells$time
  is_defined <- !is.na(found$shares$value[, 1L] + found$shares$value[, 2L])
  void <- setdiff(times, c(NA, times[is_defined]))
  is_explained <- if (length(void) > 0L) table$time %in% void else FALSE
  if (1 %in% found$shares$risks) {
    risks <- table[["threshold"]] %||% pmax(table$threshold.first, table$threshold.second)
    is_explained <- is_explained | (table$measure == "net.benefit" & risks == 1)
  }
  is_undefined <- is.na(table$estimate)
  is_unbounded <- is.na(table$conf.low) | is.na(table$conf.high)
  counts <- c(sum(is_undefined & !is_explained), sum(is_unbounded & !is_undefined))
  lacks_class <- any(found$shares$subjects[!times %in% void, ] == 0)
  faults <- c(
    paste0(
      "{counts[1L]} {?is/are} NA, because ",
      if (lacks_class) "a group lacks cases or controls, or ",
      "a ratio is undefined, as when nobody is positive"
    ),
    "{counts[2L]} {?has/have} a class with one subject or cluster, so the interval is NA"
  )
  if (any(counts > 0L)) {
    warn(
      if (lacks_class) "one_class" else "degenerate",
      paste0(
        "Of the {nrow(table)} estimate{?s}, ",
        paste(faults[counts > 0L], collapse = "; "),
        "."
      )
    )
  }
}

# Warn of a class that is too small to bound the threshold of a required rate.
warn_unbounded_threshold <- function(shares, plan) {
  if (is.null(shares$curves)) {
    return()
  }
  tail <- plan$tail %||% ((1 - plan$conf.level) / 2)
  sizes <- round(cautious_size(shares$size, shares$df, tail)[, shares$axis])
  needed <- ceiling(log(tail) / log(shares$required))
  short <- which(sizes > 0 & sizes < needed & !shares$is_known[, 1L])[1L]
  if (!is.na(short)) {
    class <- paste0(if (!shares$is_simple) "effective ", c("controls", "cases")[shares$axis])
    warn(
      "small_sample",
      paste(
        "It takes {format_count(needed[short])}",
        class,
        "to bound the threshold of a {plan$cutoffs$axis} of {shares$required[short]}, and there are
         {format_count(sizes[short])}. So the {other_axis(plan$cutoffs$axis)} there could be as low
         as 0."
      ),
      "Require a lower '{plan$cutoffs$axis}', pool groups, or fix a 'threshold'."
    )
  }
}

# A required rate that no finite threshold reaches.
warn_all_alike <- function(thresholds, axis, owner = "") {
  if (any(is.infinite(thresholds))) {
    warn(
      "degenerate",
      "The required {axis} is reached only by calling everyone
       {if (axis == 'sensitivity') 'positive' else 'negative'}, so the threshold{owner} is infinite
       and the {other_axis(axis)} is 0.",
      "Require a lower {axis}, or use a marker with finer steps."
    )
  }
}

# The line of a print that names the weights, and says which counts are of subjects.
describe_weighting <- function(studies, table) {
  weightings <- compact(lapply(studies, `[[`, "weighting"))
  if (length(weightings) == 0L) {
    return(NULL)
  }
  names <- unique(unlist(lapply(weightings, `[[`, "name")))
  line <- paste0(
    "Rates use the sampling weights",
    if (length(names) > 0L) paste0(" ", quoted(names)),
    ".",
    if (all(weighted_cells %in% names(table))) {
      " tp, fp, tn and fn count subjects, and tp.weighted to fn.weighted add up their weights."
    }
  )
  whole_notes(line)
}
