# The follow-up of a censored study: who is counted as what, and whether two studies share it.

has_horizons <- function(study) is_censored(study) && is.finite(study$outcome$horizon$times[1L])

# An integrated area is one estimate, which stands at the last of the horizons that it averages.
with_averaged_horizons <- function(study, chosen) {
  if (!"integrated.auc" %in% vapply(chosen, `[[`, "", "key") || !is_censored(study)) {
    return(study)
  }
  times <- study$outcome$horizon$times
  if (length(times) < 2L || length(chosen) > 1L) {
    abort(
      "argument",
      "The integrated area is one mean over several 'times', so it needs at least two, and cannot
       share a table with measures that have a row for each.",
      "Write measure = \"integrated.auc\" alone, with such as times = seq(365, 1825, by = 365)."
    )
  }
  each_study(study, function(one) {
    one$outcome$horizon[c("averaged", "times")] <- list(times, max(times))
    one
  })
}

# Start-stop rows are of one subject if they share an `id`, or else a cluster. Rows that overlap in
# time are not: their cluster is such as a hospital.
with_start_stop_subjects <- function(study) {
  labels <- study$rows$subject %||% study$rows$clusters
  if (!has_entry(study) || is.null(labels)) {
    return(study)
  }
  follow_up <- study$rows$follow_up
  rows <- which(!is.na(follow_up$status) & !is.na(labels))
  rows <- rows[order(labels[rows], follow_up$time[rows])]
  later <- which(labels[rows[-1L]] == labels[rows[-length(rows)]]) + 1L
  if (length(later) > 0L && all(follow_up$entry[rows[later]] >= follow_up$time[rows[later - 1L]])) {
    study$rows$follow_up$subject <- labels
  }
  study
}

# The numbers of `controls`, `cases` and subjects `censored` before the horizon.
horizon_counts <- function(study) {
  status <- study$rows$follow_up$status
  time <- study$rows$follow_up$time
  horizon <- study$outcome$horizon
  has_ended <- time < horizon$times | (time == horizon$times & status != 0L)
  count <- function(is_member) sum(is_member * (study$rows$design$counts %||% 1))
  has_entered <- (study$rows$follow_up$entry %||% -Inf) < horizon$times
  c(
    controls = count((has_entered & !has_ended) | (status == 2L & horizon$competing == "control")),
    cases = count(has_ended & status == 1L),
    censored = count(has_ended & status == 0L)
  )
}

# Who is a case, who is a control and who is neither, for a print. `censored`: the subjects who are
# censored before each horizon, in a column for each marker. By default they are counted in the
# study's rows.
describe_follow_up <- function(study, censored = NULL) {
  horizon <- study$outcome$horizon
  times <- horizon$times
  censored <- censored %||% matrix(horizon_counts(study)[["censored"]])
  counts <- apply(censored, 1L, function(n) {
    paste(unique(format_count(range(n))), collapse = " to ")
  })
  by <- if (has_horizons(study)) paste(" by time", format_times(times))
  if (length(times) > 1L) {
    counts <- paste0(counts, by)[unique(round(seq(1, length(times), length.out = 6L)))]
    by <- " by the horizon"
  }
  cause <- if (!is.null(horizon$cause)) paste0(" ", quoted(horizon$cause))
  status <- if (!is.null(horizon$censored)) paste0(" (status ", quoted(horizon$censored), ")")
  fate <- if (horizon$competing == "control") "controls too." else "excluded."
  others <- paste0("Those with a competing event (", quoted(horizon$others), ") are ", fate)
  sentences <- c(
    paste0("Cases: event", cause, " of ", study$outcome$name, by, "."),
    "Controls: those who are event-free for longer.",
    if (length(horizon$others) > 0L) others,
    paste0("Censored subjects", status, " count as used."),
    paste0("Their number", if (length(times) == 1L) by, fill_template(" is {counts}.")),
    horizon$censoring.note,
    if (!is.null(study$rows$follow_up$stratum)) "Pairs are compared within strata.",
    if (has_entry(study)) describe_entry(study),
    if (!is.null(horizon$averaged)) {
      fill_template(
        "The area is the mean over {length(horizon$averaged)} horizons from time
         {format_times(horizon$averaged[1L])}."
      )
    }
  )
  paste(strwrap(paste(sentences, collapse = " "), getOption("width")), collapse = "\n")
}

describe_entry <- function(study) {
  rows <- study$rows
  c(
    "Each row is at risk only after its start.",
    if (!is.null(rows$follow_up$subject)) {
      "A subject's rows count as one subject."
    } else if (is.null(rows$clusters)) {
      "Each row counts as a subject; if a subject has several, name it in cluster()."
    } else {
      "Each row counts as a subject."
    },
    if (has_horizons(study)) "Entry and censoring are taken to be independent of the markers."
  )
}

format_times <- function(times) formatC(times, digits = 7L, width = 1L, format = "fg")

# Curves at different horizons, or of different outcomes, may share subjects who would not pair.
require_same_horizon <- function(studies) {
  definition <- function(study) study$outcome$horizon[c("times", "competing", "cause")]
  if (length(unique(lapply(studies, definition))) > 1L) {
    abort(
      "unsupported",
      "Curves cannot be paired if they differ in 'times', 'cause' or 'competing', or if only some
       have a censored outcome.",
      c(
        "For the covariance across horizons, use vcov() of compare_auc() with several 'times'.",
        "If the curves are of independent samples, say paired = FALSE."
      )
    )
  }
}

require_same_follow_up <- function(studies, pairing) {
  columns <- function(study, rows) {
    lapply(study$rows$follow_up, function(x) as.numeric(x[rows %||% TRUE]))
  }
  if (length(unique(Map(columns, studies, pairing))) > 1L) {
    abort(
      "pairing",
      "Paired curves must have the same follow-up: each subject's time and status.",
      "If the curves are of independent samples, say paired = FALSE."
    )
  }
}
