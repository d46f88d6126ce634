# Where markers are cut. The cut-offs of a study are a list of either:
# * `thresholds`, a matrix with a row for each marker and a column for each cut. `NA` pads the row
#   of a marker that has fewer than the others. `yes_no` names the markers that need none.
# * or `axis`, "specificity" or "sensitivity", and the `required` rates on it.

# A marker with more distinct words than this is no yes or no, however it is spelt.
most_words <- 20L

#' Markers that say yes or no in words, as 1 and 0
#' @param data,formula,levels (any) As the user gave them. Only columns that the formula names are
#'   read so.
#' @noRd
read_yes_no <- function(data, formula, levels) {
  if (!is.data.frame(data) && !is_lazy(data)) {
    return(data)
  }
  parts <- formula_parts(formula, "no column")
  outcome <- label_of(parts$outcome)
  markers <- setdiff(intersect(names(parts$markers), column_names(data)), all.vars(parts$outcome))
  for (name in markers) {
    words <- setdiff(as.character(text_column(data, name)), c(NA, ""))
    if (length(words) == 0L || length(words) > most_words) {
      next
    }
    # The study reads the outcome again, and then says what there is to say of it.
    labels <- text_column(data, outcome)
    classes <- if (!is.null(labels)) {
      rules <- list(levels = levels, choice = "strict")
      suppressMessages(suppressWarnings(read_outcome(labels, rules, outcome)))$levels
    }
    is_yes <- says_yes(words, classes, name)
    if (anyNA(is_yes)) {
      next
    }
    if (is.data.frame(data)) {
      data[[name]] <- as.integer(is_yes)[match(data[[name]], words)]
    } else {
      one_case <- function(word, yes) rlang::expr(!!as.name(name) == !!word ~ !!as.integer(yes))
      cases <- Map(one_case, words, is_yes)
      recoded <- stats::setNames(list(rlang::call2("case_when", !!!unname(cases))), name)
      data <- dplyr::mutate(data, !!!recoded)
    }
  }
  data
}

#' A column if it holds text, or else `NULL`. A lazy table gives just its first distinct values.
#' @param data (data frame or lazy table) The data.
#' @param name (string) The column's name.
#' @noRd
text_column <- function(data, name) {
  is_text <- function(column) is.character(column) || (is.factor(column) && !is.ordered(column))
  if (!name %in% column_names(data)) {
    return(NULL)
  }
  if (is.data.frame(data)) {
    return(if (is_text(data[[name]])) data[[name]])
  }
  column <- dplyr::select(dplyr::ungroup(data), dplyr::all_of(name))
  if (is_arrow(data)) {
    # No head() in Arrow: it drops a reader's next rows, and hangs if there are only two IO threads.
    words <- if (is_text(empty_arrow_column(column))) dplyr::collect(dplyr::distinct(column))
    return(utils::head(words[[name]], most_words + 3L))
  }
  first <- function(table, rows) dplyr::collect(utils::head(table, rows))[[name]]
  # DuckDB may be reading a stream, which would lose rows. Other drivers may need a row for a type.
  probed <- if (dialect_of(dbplyr::remote_con(data))$name == "duckdb") 0L else 1L
  if (is_text(first(column, probed))) first(dplyr::distinct(column), most_words + 3L)
}

#' Whether each word means yes, or `NA` if it means neither yes nor no
#' @param words (character) The distinct values of a marker.
#' @param classes (character or NULL) The outcome's labels for a control and for a case.
#' @param name (string) The marker's name.
#' @noRd
says_yes <- function(words, classes, name) {
  meanings <- c(FALSE, TRUE)[match(words, classes)]
  if (anyNA(meanings)) {
    meanings <- class_meanings(words)
  }
  if (anyNA(meanings) && all(c(FALSE, TRUE) %in% meanings)) {
    abort(
      "score",
      "'{name}' says yes or no, but also {quoted(words[is.na(meanings)])}.",
      "Recode those results as positive or negative. Or set them to NA, which leaves them out and
       so flatters the test."
    )
  }
  meanings
}

#' @param study (list) A study.
#' @param threshold,specificity,sensitivity (any) As the user gave them.
#' @noRd
read_cutoffs <- function(study, threshold, specificity, sensitivity) {
  given <- compact(list(
    threshold = threshold,
    specificity = specificity,
    sensitivity = sensitivity
  ))
  if (length(given) > 1L) {
    abort(
      "argument",
      "Give only one of {paste0(\"'\", names(given), \"'\")}: each sets the cut-off."
    )
  }
  if (length(given) == 0L || !is.null(threshold)) {
    thresholds <- marker_thresholds(study, threshold)
    is_at_yes <- which(rowSums(thresholds != 1 | is.na(thresholds)) == 0 & !study$reversed)
    yes_no <- Filter(function(at) is_yes_no(study$scores[[at]]), is_at_yes)
    return(list(thresholds = thresholds, yes_no = study$markers[yes_no]))
  }
  required <- given[[1L]]
  if (
    !is.numeric(required) || length(required) == 0L || !isTRUE(all(required > 0 & required < 1))
  ) {
    abort(
      "argument",
      "'{names(given)}' must be proportions above 0 and below 1, such as 0.95.",
      if (1 %in% unlist(required)) "No sample can show that a threshold reaches a rate of 1."
    )
  }
  list(axis = names(given), required = unique(as.numeric(required)))
}

#' @inheritParams read_cutoffs
#' @noRd
marker_thresholds <- function(study, threshold) {
  markers <- study$markers
  if (is.data.frame(threshold)) {
    threshold <- chosen_thresholds(threshold, markers)
  }
  values <- unlist(threshold, use.names = FALSE)
  if (!is.null(threshold) && (!is.numeric(values) || length(values) == 0L || anyNA(values))) {
    abort("argument", "'threshold' must be numbers, none of them missing.")
  }
  unknown <- setdiff(names(threshold), markers)
  if (length(unknown) > 0L || (is.list(threshold) && is.null(names(threshold)))) {
    abort(
      "argument",
      "The names of 'threshold' must be markers, which are {quoted(markers)}.",
      "For thresholds that all markers share, give numbers without names, as from unname()."
    )
  }
  is_shared <- is.null(names(threshold))
  each <- lapply(seq_along(markers), function(at) {
    own <- if (is_shared) values else unlist(threshold[names(threshold) == markers[at]])
    own <- unique(as.numeric(own))
    # A threshold on the scale of another marker says nothing of a yes or no.
    is_foreign <- is_shared & (own < 0 | own > 1)
    if ((length(own) == 0L || any(is_foreign)) && is_yes_no(study$scores[[at]])) {
      yes <- if (study$reversed[at]) 0 else 1
      own <- if (length(own) == 0L) yes else replace(own, is_foreign, yes)
    }
    own
  })
  if (any(lengths(each) == 0L)) {
    abort(
      "argument",
      "There is no cut-off for {quoted(markers[lengths(each) == 0L])}. Only a marker that is a yes
       or no needs none.",
      "Give 'threshold', or a required 'specificity' or 'sensitivity'."
    )
  }
  cuts <- seq_len(max(lengths(each)))
  do.call(rbind, lapply(each, function(own) own[if (length(own) == 1L) cuts^0 else cuts]))
}

#' @param score (numeric) A marker.
#' @noRd
is_yes_no <- function(score) all(score == 0 | score == 1, na.rm = TRUE)

#' The rows of a result of `choose_threshold()` that are about the markers, each with its `marker`
#' @param chosen (data frame) The result.
#' @param markers (character) The markers.
#' @noRd
rows_for_markers <- function(chosen, markers) {
  if (!"threshold" %in% names(chosen)) {
    abort("argument", "A data frame as 'threshold' needs a column of that name.")
  }
  if (!"marker" %in% names(chosen)) {
    if (length(markers) > 1L) {
      abort(
        "argument",
        "'threshold' was chosen for one curve, but there are {length(markers)} markers.",
        "Give choose_threshold() a list of curves that is named by marker."
      )
    }
    chosen$marker <- markers
  }
  if (!any(chosen$marker %in% markers)) {
    abort(
      "argument",
      "'threshold' was chosen for {quoted(unique(chosen$marker))}, but the markers are
       {quoted(markers)}.",
      "Give the curves the names of their columns."
    )
  }
  chosen[chosen$marker %in% markers, , drop = FALSE]
}

#' @inheritParams rows_for_markers
#' @noRd
chosen_thresholds <- function(chosen, markers) {
  rows <- rows_for_markers(chosen, markers)
  stats::setNames(rows[["threshold"]], rows[["marker"]])
}

#' For each marker whether lower means case, where a chosen threshold brings its own direction
#' @inheritParams read_cutoffs
#' @param is_stated (flag) Whether the user gave `direction`.
#' @noRd
cutoff_directions <- function(study, threshold, is_stated) {
  if (!is.data.frame(threshold) || !"positive.if" %in% names(threshold)) {
    return(study$reversed)
  }
  rows <- rows_for_markers(threshold, study$markers)
  chosen <- (rows[["positive.if"]] == "<=")[match(study$markers, rows[["marker"]])]
  differ <- which(chosen != study$reversed)
  if (is_stated && length(differ) > 0L) {
    abort(
      "argument",
      "'direction' is not the one in which the threshold of {quoted(study$markers[differ])} was
       chosen.",
      "Leave 'direction' out, and the threshold brings its own."
    )
  }
  replace(study$reversed, differ, chosen[differ])
}

#' @param reversed (logical) Whether lower means case.
#' @noRd
positive_side <- function(reversed) ifelse(reversed, "<=", ">=")

#' For each cut, the risk at which treating and not treating are equally good
#' @inheritParams read_cutoffs
#' @param cutoffs (list) From `read_cutoffs()`.
#' @param risk (any) As the user gave it.
#' @noRd
benefit_risks <- function(study, cutoffs, risk) {
  if (!is.null(risk)) {
    cuts <- ncol(cutoffs$thresholds) %||% length(cutoffs$required)
    return(rep(check_number(risk, "risk", 0, 1, open = TRUE), cuts))
  }
  risks <- cutoffs$thresholds[1L, ]
  is_risk <- function(score) all(score >= 0 & score <= 1, na.rm = TRUE)
  are_risks <- length(risks) > 0L &&
    isTRUE(all(t(cutoffs$thresholds) == risks & risks >= 0 & risks < 1)) &&
    !any(study$reversed) &&
    all(vapply(study$scores, is_risk, NA))
  if (!are_risks) {
    abort(
      "argument",
      "Net benefit weighs a false positive by the odds of a risk threshold. 'threshold' is one only
       if all markers share it, it is below 1, and the markers are risks from 0 to 1.",
      "Give predicted risks and their thresholds, or state the risk, as in risk = 0.2."
    )
  }
  risks
}
