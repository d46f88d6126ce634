# A time to an event as the outcome. Its study has two more fields:
#
# * `follow_up` holds each row's `time` and `status`: 0 for censored, 1 for the event of interest
#   and 2 for a competing one. It may have an `entry`, and for a concordance a `stratum`, and the
#   number of the `subject` if some have several rows.
# * `horizon` holds the rising `times` at which cases are told from controls (`Inf` for all of
#   follow-up), and `competing` as the user gave it. With a status that is a factor it also has the
#   levels of the `cause`, of the `others` and of those who are `censored`. It has `band` if
#   one is asked for. Only a curve that 0.2.0 saved lacks `reaching.suffices`. An integrated area
#   has its horizons in `averaged`, and the last of them in `times`.
#
# Markers that differ between horizons are also in `horizon_scores`: for each, a list of its scores
# at the horizon's `scored.times`. The first stands for it in `scores`.
#
# Its `response` says whether the event was seen, so it is missing where the outcome is.

censored_feature <- new_feature(
  "outcome",
  "a censored outcome",
  "`Surv(time, status)`",
  "rows",
  c("two classes", "many classes")
)

pair_feature <- new_feature(
  "design",
  "strata() in the formula",
  "`+ strata(g)`",
  c("rows", "pairs"),
  requires = censored_feature,
  remedy = "strata() is for measure = \"harrell\" or \"uno\". For a result in each group, use 'by'."
)

entry_feature <- new_feature(
  "design",
  "delayed entry",
  "`Surv(entry, exit, status)`",
  "rows",
  "one start",
  censored_feature,
  "Delayed entry is for areas, curves and accuracy at some 'times', and for measure = \"harrell\".
   Or keep those who are at risk at some landmark, and write Surv(exit - landmark, status)."
)

start_stop_feature <- new_feature(
  "design",
  "several start-stop rows for a subject",
  "`Surv(start, stop, status)` with `cluster(id)`",
  c("rows", "pairs"),
  "one start",
  censored_feature,
  "Use auc_table() with measure = \"harrell\". Or give one row for each subject, with its first
   start and marker, and its last stop and status."
)

# The outcome of `new_study()`.
read_censored <- function(status, follow_up, rules, name) {
  if (!is.null(rules$levels)) {
    abort(
      "levels",
      "'levels' does not apply to {name}, whose cases are those with an event by the horizon.",
      "To choose among several kinds of event, use 'cause'."
    )
  }
  if (length(status) == 0L) {
    abort("empty", "'{name}' has no rows.")
  }
  given <- rules$horizon
  horizon <- list(times = check_times(given$times), reaching.suffices = TRUE)
  horizon$competing <- choose_one(given$competing, c("control", "exclude"), "competing")
  horizon <- c(horizon, read_causes(status, given$cause, name))
  horizon$band <- given$band
  if (horizon$competing == "exclude" && length(horizon$others) == 0L) {
    report_idle("competing", "several kinds of event")
  }
  response <- status
  if (is.factor(status)) {
    kinds <- c(0L, ifelse(levels(status)[-1L] == horizon$cause, 1L, 2L))
    status <- kinds[as.integer(status)]
    response <- as.integer(status == 1L)
  }
  follow_up$status <- unname(status)
  c(known_outcome(response, c(0, 1)), list(follow_up = follow_up, horizon = horizon))
}

check_times <- function(times) {
  if (is.null(times)) {
    return(Inf)
  }
  if (!is.numeric(times) || length(times) == 0L || !all(is.finite(times) & times >= 0)) {
    abort(
      "argument",
      "'times' must be numbers in the unit of the follow-up, none of them negative, infinite or
       missing.",
      if (inherits(times, "difftime")) "Name that unit, as in as.numeric(times, units = \"days\")."
    )
  }
  if (length(times) > 1000L) {
    abort("limit", "'times' may hold at most 1000 horizons, but it has {length(times)}.")
  }
  sort.int(unique(as.numeric(times)))
}

varies_by_horizon <- function(marker) has_class_columns(marker) || inherits(marker, "list")

# A marker's scores at the rising horizons. A matrix has a column for each of `times`, in their
# order, and tidymodels' `.pred` has a table for each row.
scores_by_horizon <- function(marker, name, times) {
  if (inherits(marker, "list") && !is.null(times)) {
    at_times <- \(row) 1 - as.numeric(row[[".pred_survival"]])[match(times, row[[".eval_time"]])]
    found <- try_or_null(do.call(rbind, lapply(marker, at_times)))
    marker <- if (!is.null(found) && all(colSums(!is.na(found)) > 0L)) found else marker
  }
  if (varies_by_horizon(marker) && !identical(ncol(marker), length(times))) {
    abort(
      "shape",
      "With a censored outcome, '{name}' must have one score, or one for each of 'times'.",
      "Give a matrix with a column for each horizon, or a .pred that holds them all as .eval_time."
    )
  }
  table <- if (length(dim(marker)) == 2L) marker else list2DF(list(score = marker))
  score_set(table, pmin(match(check_times(times), times), ncol(table)), name)
}

# The study at one of its horizons alone.
at_time <- function(study, time) {
  if (!is.null(study$rows$horizon_scores)) {
    at <- match(time, study$outcome$horizon$scored.times)
    study$rows$scores[] <- lapply(study$rows$horizon_scores, `[[`, at)
    study$rows$horizon_scores <- NULL
  }
  study$outcome$horizon$times <- time
  study
}

# Which level of a status is the event of interest, and what the others are.
read_causes <- function(status, cause, name) {
  if (!is.factor(status)) {
    if (!is.null(cause)) {
      abort(
        "argument",
        "'cause' chooses among several kinds of event, but {name} has only one.",
        "Make the status a factor whose first level means censored: Surv(time, factor(status))."
      )
    }
    return(list())
  }
  censored <- levels(status)[1L]
  events <- levels(status)[-1L]
  if (length(events) == 0L) {
    abort(
      "outcome",
      "The status in {name} needs a first level that means censored, and then one for each event."
    )
  }
  if (!is.null(cause) && !(is.atomic(cause) && isTRUE(as.character(cause) %in% events))) {
    abort(
      "argument",
      "'cause' must be one of the events, {quoted(events)}. The first level, {quoted(censored)},
       means censored."
    )
  }
  if (identical(levels(status)[1:2], c("1", "2"))) {
    warn(
      "outcome",
      "The first level of the status in {name} is taken to mean censored, and it is
       {quoted(censored)}.",
      "If that is an event, put the level for censoring first, with factor(status, levels = )."
    )
  }
  cause <- as.character(cause %||% events[1L])
  list(cause = cause, others = setdiff(events, cause), censored = censored)
}

refuse_idle_horizon <- function(given, name) {
  if (choose_one(given$competing, c("control", "exclude"), "competing") == "control") {
    given$competing <- NULL
  }
  for (argument in intersect(horizon_arguments, names(compact(given)))) {
    abort(
      "unused_argument",
      "'{argument}' is for a censored outcome, and '{name}' is not one.",
      "Write the outcome as Surv(time, status)."
    )
  }
}
