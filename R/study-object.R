# A study is the user's input made canonical. It is a list, which the core reads as it is:
#
# * `source` says where the rows are: "rows" in memory, a "table" that is not collected, the
#   "tally" of one, a "thinned" tally, or "none" for a curve that has only its points.
# * `response` is the outcome, `name` its name and `levels` its classes. `outcome` and `codes` are
#   the same for the core.
# * `scores` is a list of markers (a matrix holds several), and `markers` their names. `reversed`
#   says for each whether lower means case.
# * `design` holds `id`, `counts`, `weights` and `cluster`, if given. `clusters` numbers the last.
# * `groups` is from `index_groups()`.
#
# study-cells.R says what a "table" has in place of columns, and study-censored.R what a censored
# outcome adds.

new_study <- function(outcome, scores, reversed = FALSE, design = NULL) {
  cluster <- design$cluster
  list(
    source = "rows",
    response = outcome$response,
    levels = outcome$levels,
    case_reason = outcome$case_reason,
    is_turned = outcome$is_turned,
    control_markers = outcome$control_markers,
    outcome = outcome$outcome,
    codes = outcome$codes,
    follow_up = outcome$follow_up,
    horizon = outcome$horizon,
    class_scores = outcome$class_scores,
    scores = scores,
    reversed = reversed,
    design = design,
    clusters = if (is.null(cluster) || is.integer(cluster)) cluster else match(cluster, cluster)
  )
}

is_censored <- function(study) !is.null(study$follow_up)

# The outcome of `new_study()`, from values whose classes are already settled.
known_outcome <- function(response, levels) {
  c(list(response = response, levels = levels), encode_outcome(response, levels))
}

# The study of some rows, in any order and with repeats.
subset_study <- function(study, rows, design = subset_design(study$design, rows)) {
  if (is.null(rows)) {
    return(study)
  }
  outcome <- list(levels = study$levels, codes = study$codes, case_reason = study$case_reason)
  outcome$response <- study$response[rows]
  outcome$outcome <- study$outcome[rows]
  outcome$follow_up <- if (is_censored(study)) lapply(study$follow_up, `[`, rows)
  outcome$horizon <- study$horizon
  outcome$class_scores <- if (!is.null(study$class_scores)) {
    lapply(study$class_scores, lapply, `[`, rows)
  }
  new_study(
    outcome,
    lapply(study$scores, `[`, rows),
    study$reversed,
    if (length(design) > 0L) design
  )
}

# The rows that lack a class, some score, or a weight above zero.
unusable_rows <- function(study) core(rs_unusable_rows, study)

# Which rows are not among those.
is_usable <- function(study) replace(rep(TRUE, length(study$outcome)), unusable_rows(study), FALSE)

# As `x[-rows]`, which takes several times as long, and which keeps nothing if `rows` is empty.
without_rows <- function(x, rows, omitted = NULL) {
  kept <- function() sequence(diff(c(0, rows, length(x) + 1)) - 1, from = c(0, rows) + 1)
  if (is.object(x)) {
    return(`attr<-`(x[kept()], "na.action", omitted))
  }
  # R does not spell out names that are row numbers until they are read, and `[` keeps it so.
  labels <- if (!is.null(names(x))) names(x)[kept()]
  # Written as an assignment, this would copy the rows once more.
  `attributes<-`(core(rs_without_rows, x, rows), compact(list(names = labels, na.action = omitted)))
}

# The same study with one row for each subject, for methods that resample or rank subjects.
expand_counts <- function(study) {
  counts <- study$design$counts
  if (is.null(counts)) {
    return(study)
  }
  if (sum(counts) > 1e8) {
    abort("limit", "This method needs a row for each subject: 'counts' may add up to at most 1e8.")
  }
  rows <- rep.int(seq_along(counts), counts)
  design <- study$design[intersect(c("weights", "cluster"), names(study$design))]
  subset_study(study, rows, subset_design(design, rows))
}

# The markers of studies of the same rows, as one study.
join_studies <- function(studies) {
  study <- studies[[1L]]
  study$scores <- lapply(studies, function(each) each$scores[[1L]])
  study$reversed <- vapply(studies, `[[`, NA, "reversed", USE.NAMES = FALSE)
  study
}

# The number of subjects in each class, or with `masses` their sum.
class_sizes <- function(study, masses = study$design$counts) {
  classes <- row_classes(study)
  if (is.null(masses)) {
    tabulate(classes, length(study$codes))
  } else {
    as.vector(rowsum(masses, classes))
  }
}

# Scores or thresholds to or from the core's scale, on which higher means case.
orient <- function(x, reversed) if (reversed) 0 - x else 0 + x

# For each marker, whether lower means case.
is_reversed <- function(direction, count, names) {
  if (!is.null(names(direction)) && !is.null(names)) {
    direction <- if (setequal(names(direction), names)) direction[names]
  }
  is_valid <- is.character(direction) && all(direction %in% c("<", ">"))
  if (!is_valid || !length(direction) %in% c(1L, count)) {
    abort(
      "argument",
      "'direction' must be \"<\" or \">\": once, or once for each marker. It is never guessed."
    )
  }
  rep_len(unname(direction) == ">", count)
}
