# From the engine's tally to a curve in R.

#' Tally one marker in the engine, and build its curve
#'
#' @param data (tbl_lazy)
#' @param request (list) As for `database_estimates()`, with one marker and no groups.
#' @param ... (any) Ignored.
#' @param levels,percent,na.rm,direction,quiet,max.scores,thin (any) As for `roc()`.
#' @return (roc or NULL) `NULL` if a value is missing and may not be dropped.
#' @noRd
collect_curve <- function(
  data,
  request,
  levels = NULL,
  percent = FALSE,
  na.rm = TRUE,
  direction = NULL,
  quiet = FALSE,
  ...,
  max.scores = 1e6,
  thin = NULL
) {
  percent <- check_flag(percent, "percent")
  quiet <- check_flag(quiet, "quiet")
  direction <- choose_direction(direction)
  max.scores <- check_number(max.scores, "max.scores", 1, Inf)
  if (!is.null(thin)) {
    thin <- check_count(thin, "thin")
  }
  workspace <- open_workspace(data)
  on.exit(close_workspace(workspace))
  source <- prepare_source(data, request, curve_levels(levels, quiet), workspace)
  if (!check_flag(na.rm, "na.rm") && has_missing_values(source)) {
    return(NULL)
  }
  rows <- complete_rows(source$rows, source$scores)
  tallies <- tally_markers(rows, source$scores, FALSE, workspace)
  totals <- vapply(tallies[[1L]]$totals[c("total_0", "total_1")], sum, 0)
  if (any(totals == 0)) {
    refuse_empty_class(totals, source$outcomes, source$levels)
  }
  tally <- collect_tally(tallies[[1L]]$tally, max.scores, thin)
  curve <- curve_of_tally(tally, source$levels, direction, percent)
  exact <- lapply(estimate_from_tallies(rows, tallies, source$group_ids), as.vector)
  curve$collected <- c(
    list(area = if (curve$direction == ">") 1 - exact$area else exact$area),
    list(variance = exact$covariance),
    exact[c("subjects", "units", "effective")],
    list(thinned = !is.null(tally$highest), design = !is.null(c(request$weights, request$cluster)))
  )
  if (direction != "auto") {
    return(curve)
  }
  note_guess(list(curve = curve, area = curve$collected$area), quiet)
}

#' A function from the distinct outcomes to the control and the case, by the rules of `roc()`
#'
#' @param levels (vector or NULL) What the user gave.
#' @param quiet (flag) Whether to leave a guess unreported.
#' @noRd
curve_levels <- function(levels, quiet) {
  function(outcomes) {
    if (is.null(levels)) {
      levels <- guess_levels(outcomes, NULL)
      if (!quiet) {
        inform("levels", "Setting levels: control = ", levels[1L], ", case = ", levels[2L])
      }
      return(levels)
    }
    levels <- check_levels(levels)
    variants <- describe_variants(outcome_values(outcomes), levels)
    if (!is.null(variants)) {
      warn("variants", "In 'response', ", variants, " Only exact matches of 'levels' are used.")
    }
    levels
  }
}

#' @param source (list) From `prepare_source()`.
#' @noRd
has_missing_values <- function(source) {
  size <- function(rows) collect_numbers(dplyr::count(rows))$n
  any(is_missing_outcome(source$outcomes)) ||
    size(complete_rows(source$all_rows, source$scores)) < size(source$all_rows)
}

#' Bring a tally into R, thinned if that was asked for
#'
#' @param tally (tbl_lazy) From `tally_in_engine()`.
#' @param max.scores (number) The most rows to collect.
#' @param thin (number or NULL)
#' @return (data.frame) Ascending, with `score` and the amounts. A row of a thinned tally merges
#'   the scores from `score` to `highest`.
#' @noRd
collect_tally <- function(tally, max.scores, thin) {
  size <- collect_numbers(dplyr::count(tally))$n
  if (min(size, thin) > max.scores) {
    abort(
      "limit",
      "The predictor has ",
      format_count(size),
      " distinct scores, and 'max.scores' is ",
      format_count(max.scores),
      ". Set thin = ",
      format_count(floor(min(1000, max.scores))),
      " for a curve of about that many exact points, with the exact AUC, or raise 'max.scores'."
    )
  }
  amounts <- amount_columns(tally)
  tally <- dplyr::mutate(
    tally,
    score = as.numeric(.data$score),
    progress = (.data$through_0 / .data$total_0 + .data$through_1 / .data$total_1) / 2L
  )
  tally <- if (size > (thin %||% Inf)) {
    thin_tally(tally, thin)
  } else {
    dplyr::select(tally, "score", "progress", dplyr::all_of(amounts))
  }
  tally <- collect_numbers(tally)
  separate_scores(tally[order(tally$score, tally$progress), ])
}

#' Merge runs of scores along which the curve hardly moves
#'
#' @param tally (tbl_lazy) With `progress` along the curve, from 0 to 1.
#' @param thin (number) How many runs, roughly.
#' @noRd
thin_tally <- function(tally, thin) {
  # A run starts at each score that a class's median is made of. The thinned tally then has the
  # same medians, and so the same guessed direction.
  passed <- function(class, share) {
    columns <- rlang::syms(paste0(c("through_", "total_"), class))
    rlang::expr(as.integer(!!columns[[1L]] > !!columns[[2L]] * !!double_literal(share)))
  }
  medians <- Map(passed, c(0, 0, 1, 1), 0.5 + c(-1, 1) * placement_noise)
  step <- rlang::expr(round(.data$progress * !!thin))
  run <- Reduce(function(left, right) call("+", left, right), medians, step)
  dplyr::mutate(tally, run = !!run, value = .data$score) |>
    dplyr::group_by(.data$run) |>
    dplyr::summarise(
      score = min(.data$value, na.rm = TRUE),
      highest = max(.data$value, na.rm = TRUE),
      progress = min(.data$progress, na.rm = TRUE),
      !!!sums_of(amount_columns(tally))
    )
}

#' Use ranks for scores that the engine tells apart and doubles do not
#'
#' @param tally (data.frame) Ascending.
#' @noRd
separate_scores <- function(tally) {
  if (any(utils::head(tally$highest %||% tally$score, -1L) >= tally$score[-1L])) {
    warn(
      "recoded",
      "'predictor' has more digits than a double and was replaced by its ranks. ",
      "Areas are exact, but thresholds are ranks."
    )
    tally[intersect(c("score", "highest"), names(tally))] <- as.double(seq_len(nrow(tally)))
  }
  tally
}

#' @param tally (data.frame) From `collect_tally()`.
#' @param levels (vector) The control's value and the case's.
#' @param direction (string) "auto", "<" or ">".
#' @param percent (flag)
#' @noRd
curve_of_tally <- function(tally, levels, direction, percent) {
  mass <- c(tally$mass_0, tally$mass_1)
  used <- mass > 0
  subjects <- c(tally$subjects_0, tally$subjects_1)[used]
  response <- rep(levels, each = nrow(tally))[used]
  design <- if (is.null(subjects)) {
    as_design(response, list(counts = mass[used]))
  } else {
    as_design(response, list(counts = subjects, weights = mass[used] / subjects))
  }
  curve <- new_curve(response, rep(tally$score, 2L)[used], levels, direction, percent, design)$curve
  if (!is.null(tally$highest)) {
    curve$thresholds <- thresholds_between_runs(tally, curve$direction)
  }
  curve
}

#' The full curve's thresholds at the points that thinning kept
#'
#' @param tally (data.frame) Thinned.
#' @param direction (string) "<" or ">".
#' @noRd
thresholds_between_runs <- function(tally, direction) {
  ends <- unique(c(rbind(tally$score, tally$highest)))
  all <- new_curve(rep(0:1, each = length(ends)), c(ends, ends), 0:1, direction, FALSE)$curve
  kept <- sort(all$thresholds)[c(1L, match(tally$highest, ends) + 1L)]
  if (direction == ">") rev(kept) else kept
}
