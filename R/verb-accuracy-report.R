# What the tables of accuracy_table() and compare_accuracy() have in common.

estimate_shares <- function(study, asked, scope, added) {
  new_shares(estimate_cutoffs(study, asked$cutoffs, scope, added, estimate_layers), study, asked)
}

# The columns that say which cell a row is about.
cell_keys <- function(keys, markers, study) {
  classes <- compact(list(class = if (!is.null(keys$class)) study$outcome$levels[keys$class]))
  c(key_columns(keys, markers, c(".group", "time", "marker")), classes)
}

# Each cell's threshold, by the name of its grade if it was given so.
shown_thresholds <- function(shares, grades) {
  shown <- shares$threshold
  for (marker in which(lengths(grades) > 0L)) {
    at <- match(shares$threshold, grades[[marker]])
    own <- shares$keys$marker == marker & !is.na(at)
    shown[own] <- names(grades[[marker]])[at[own]]
  }
  shown
}

# The `results` of all measures, between the `keys` and the `extras` that they share. A marker that
# has one threshold for all cuts gets its rows once.
accuracy_rows <- function(keys, results, extras) {
  keys <- compact(keys)
  tables <- lapply(unname(results), function(result) c(keys, result, extras))
  parts <- lapply(names(results), function(name) list(keys = list(measure = name)))
  rows <- list2DF(stack_parts(tables, parts, "estimate", seq_along(keys[[1L]])))
  vctrs::vec_slice(rows, vctrs::vec_unique_loc(rows[c(names(keys), "measure")]))
}

# Warns of what is doubtful in the `rows`, and gives their table. `about` has the verb's own facts.
finish_accuracy <- function(rows, shares, study, asked, about, joint, subclass = NULL) {
  axis <- asked$cutoffs$axis
  is_first <- shares$keys$cut == 1L & (shares$keys$class %||% 1L) == 1L
  first <- slice_estimates(shares$estimates, shares$at[is_first, 1L])
  review <- review_study(study, first, joint, sampling = study$sampling$note)
  warn_undefined_accuracy(rows, shares)
  if (!is.null(shares$curves)) {
    warn_unbounded_threshold(shares, axis, asked$tail)
    warn_all_alike(shares$threshold, axis)
  } else if (!is.null(axis) && any(is.infinite(shares$threshold))) {
    warn("degenerate", "For this '{axis}' all must be treated alike, so a threshold is infinite.")
  }
  notes <- c(
    study$cut_note %||% "A score equal to the threshold is positive.",
    sprintf("Thresholds were estimated, to reach the required %s.", axis),
    if (is.null(axis)) describe_thresholds(study, shares, asked$cutoffs),
    if (!is.null(asked$prevalence)) paste0("Stated prevalence: ", format(asked$prevalence), "."),
    if (!is.null(asked$risk)) paste0("Net benefit is at a risk of ", format(asked$risk), "."),
    if (1 %in% shares$risks) "Net benefit is undefined at a risk of 1."
  )
  about$intervals <- c(about$intervals, paste(notes, collapse = " "))
  facts <- list(
    classes = c(review$classes, describe_weighting(list(study), rows)),
    row.counts = review$row.counts,
    conf.level = asked$conf.level,
    required = axis,
    is.chosen = if (any(shares$searched > 1)) TRUE,
    yes.no = if (is.null(axis)) yes_no_markers(study, asked$cutoffs$thresholds)
  )
  facts$all.yes.no <- all(study$markers %in% facts$yes.no) && is.null(rows[["marker"]])
  new_study_table(as.list(rows), study, c(about, facts), subclass)
}

# Says whose thresholds count as chosen on these rows, whose as fixed, and whose were replaced.
describe_thresholds <- function(study, shares, cutoffs) {
  named <- function(is_own) if (any(is_own)) quoted(study$markers[is_own])
  has_cell <- function(is_own) seq_along(study$markers) %in% shares$keys$marker[is_own]
  is_fixed <- has_cell(shares$searched == 1 & !is.na(shares$threshold)) & !cutoffs$is_binary
  is_beyond <- any(cutoffs$thresholds < 0 | cutoffs$thresholds > 1, na.rm = TRUE)
  is_within <- !has_cell(shares$threshold < 0 | shares$threshold > 1)
  c(
    sprintf(
      "Intervals allow for choosing the threshold of %s on these rows.",
      named(has_cell(shares$searched > 1))
    ),
    sprintf("The threshold of %s counts as fixed beforehand.", named(is_fixed)),
    sprintf(
      "With no values but 0 or 1, %s is cut as a yes or no.",
      named(cutoffs$is_binary & is_within & is_beyond)
    )
  )
}

# What proportion_limits() gives for a single share.
name_of_limits <- function(is_simple, searched) {
  plain <- if (is_simple) "Clopper-Pearson" else "Korn-Graubard"
  shifted <- "beta limits shifted for the choice of threshold"
  paste(unique(ifelse(searched > 1, shifted, plain)), collapse = " or ")
}

# One warning for all the rows that have no estimate, or no interval.
warn_undefined_accuracy <- function(table, shares) {
  # A horizon at which nothing is defined has had a warning of its own.
  times <- shares$keys$time %||% NA
  is_defined <- !is.na(shares$value[, 1L] + shares$value[, 2L])
  void <- setdiff(times, c(NA, times[is_defined]))
  is_explained <- if (length(void) > 0L) table$time %in% void else FALSE
  if (1 %in% shares$risks) {
    risks <- table[["threshold"]] %||% pmax(table$threshold.first, table$threshold.second)
    is_explained <- is_explained | (table$measure == "net.benefit" & risks == 1)
  }
  is_undefined <- is.na(table$estimate)
  is_unbounded <- is.na(table$conf.low) | is.na(table$conf.high)
  counts <- c(sum(is_undefined & !is_explained), sum(is_unbounded & !is_undefined))
  lacks_class <- any(shares$subjects[!times %in% void, ] == 0)
  cause <- paste0(if (lacks_class) "a group lacks cases or controls, or ", "a ratio is undefined")
  faults <- c(
    sprintf("{counts[1L]} {?is/are} NA, because %s, as when nobody is positive", cause),
    "{counts[2L]} {?has/have} a class of at most one subject or cluster, so no interval"
  )
  if (any(counts > 0L)) {
    faults <- paste(faults[counts > 0L], collapse = "; ")
    kind <- if (lacks_class) "one_class" else "degenerate"
    warn(kind, paste0("Of the {nrow(table)} estimate{?s}, ", faults, "."))
  }
}

# Warn of a class that is too small to bound the threshold of a required rate.
warn_unbounded_threshold <- function(shares, axis, tail) {
  sizes <- threshold_size(shares, tail)
  needed <- ceiling(log(tail) / log(shares$required))
  short <- which(sizes > 0 & sizes < needed & !shares$is_known[, 1L])[1L]
  if (!is.na(short)) {
    warn(
      "small_sample",
      "It takes {format_count(needed[short])} {class_behind(shares)} to bound the threshold of a
       {axis} of {shares$required[short]}, and there are {format_count(sizes[short])}. So the
       {other_axis(axis)} there could be as low as 0.",
      "Require a lower '{axis}', pool groups, or fix a 'threshold'."
    )
  }
}

class_behind <- function(shares) {
  paste0(if (!shares$is_simple) "effective ", c("controls", "cases")[shares$axis])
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
  names <- unique(unlist(lapply(weightings, `[[`, "name")))
  if (length(weightings) > 0L) {
    paste0(
      "Rates use the sampling weights",
      if (length(names) > 0L) paste0(" ", quoted(names)),
      ".",
      if (all(weighted_cells %in% names(table))) {
        " tp, fp, tn and fn count subjects, and tp.weighted to fn.weighted add up their weights."
      }
    )
  }
}
