# Where markers are cut. The cut-offs of a study are a list of either:
# * `thresholds`, a matrix with a row for each marker and a column for each cut. `NA` pads the row
#   of a marker that has fewer than the others. If groups have their own, the rows repeat for each.
#   `yes_no` names the markers that need none.
# * or `axis`, "specificity" or "sensitivity", and the `required` rates on it.

# A marker with more distinct words than this is no yes or no, however it is spelt.
most_words <- 20L

# Markers that say yes or no in words, as 1 and 0.
read_yes_no <- function(data, formula, spec) {
  levels <- spec$levels
  direction <- spec$direction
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
      rules <- list(levels = levels, choice = "strict", markers = names(parts$markers))
      rules$reversed <- (if (is.null(names(direction))) direction else direction[rules$markers]) ==
        ">"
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

# A column if it holds text, or else `NULL`. A lazy table gives just its first distinct values.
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

# Whether each word means yes, or `NA` if it means neither yes nor no.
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
    is_at_one <- matrix(rowSums(thresholds != 1 | is.na(thresholds)) == 0, length(study$markers))
    is_at_yes <- which(rowSums(!is_at_one) == 0 & !study$reversed)
    yes_no <- Filter(function(at) is_yes_no(study$rows$scores[[at]]), is_at_yes)
    grades <- if (has_grades(threshold)) study$grades
    return(list(thresholds = thresholds, yes_no = study$markers[yes_no], grades = grades))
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

marker_thresholds <- function(study, threshold) {
  markers <- study$markers
  is_binary <- vapply(study$rows$scores, is_yes_no, NA)
  own_thresholds <- function(at, given) {
    is_shared <- is.null(names(given))
    own <- if (is_shared) given else given[names(given) == markers[at]]
    own <- lapply(
      own,
      threshold_scores,
      study$grades[[markers[at]]],
      markers[at],
      is_chosen(threshold)
    )
    own <- unique(unlist(own, use.names = FALSE))
    yes <- if (study$reversed[at]) 0 else 1
    if (is_binary[at] && is_shared && !all(is_binary)) {
      # A threshold on the scale of another marker says nothing of a yes or no.
      own[own < 0 | own > 1] <- yes
    }
    if (length(own) == 0L && !is_binary[at]) {
      abort(
        "argument",
        "There is no cut-off for {quoted(markers[at])}. Only a marker that is a yes or no needs
         none.",
        "Give 'threshold', or a required 'specificity' or 'sensitivity'."
      )
    }
    if (length(own) == 0L) yes else own
  }
  sets <- if (is.data.frame(threshold)) group_thresholds(threshold, study) else list(threshold)
  each <- do.call(
    c,
    lapply(sets, function(set) {
      lapply(seq_along(markers), own_thresholds, thresholds_by_marker(set, markers))
    })
  )
  cuts <- seq_len(max(lengths(each)))
  do.call(rbind, lapply(each, function(own) own[if (length(own) == 1L) cuts^0 else cuts]))
}

# A list of thresholds that is named by marker, or that has no names if the markers share them.
thresholds_by_marker <- function(threshold, markers) {
  if (is.matrix(threshold) && !is.null(colnames(threshold))) {
    threshold <- as.list(as.data.frame(threshold))
  }
  values <- unlist(threshold, use.names = FALSE)
  if (!is.null(threshold) && (!is.atomic(values) || length(values) == 0L || anyNA(values))) {
    abort("argument", "'threshold' must be numbers, none of them missing.")
  }
  # quantile() gives names such as "95%", which c() and sapply() turn into "marker.95%".
  given <- names(threshold)
  owners <- given
  for (ending in c("(^|[.]) *[0-9]+%$", "(^|[.]) *[0-9]+[.,][0-9]+%$")) {
    owners <- ifelse(owners %in% c(markers, ""), owners, sub(ending, "", given))
  }
  if (!is.list(threshold) && all(owners == "")) {
    return(compact(list(threshold)))
  }
  if (is.null(given) || !all(owners %in% markers)) {
    abort(
      "argument",
      "The names of 'threshold' must be markers, which are {quoted(markers)}.",
      "For thresholds that all markers share, give numbers without names, as from unname(). For
       each group's own, give a data frame with the 'by' column and 'threshold'."
    )
  }
  compact(stats::setNames(lapply(threshold, unlist), owners))
}

# Thresholds on the scale of a marker's scores. `grades` is from grade_values(), if it has any.
threshold_scores <- function(given, grades, marker, is_chosen) {
  if (has_grades(given) && !is.null(grades)) {
    return(grade_scores(given, grades, marker))
  }
  if (is.factor(given) || !is.numeric(unclass(given))) {
    abort(
      "argument",
      "'threshold' must be numbers for {quoted(marker)}, which is no ordered factor.",
      if (has_grades(given)) "To mix grades and numbers, give a list that is named by marker."
    )
  }
  numbers <- as.numeric(stringi::stri_extract_first_regex(names(grades), "[0-9]+([.][0-9]+)?"))
  if (is.integer(grades) && !is_chosen && any(numbers != grades, na.rm = TRUE)) {
    abort(
      "argument",
      "A threshold of {given[1L]} could be a grade of '{marker}', or a place among its grades,
       which are {quoted(names(grades), 20L)}.",
      "Name the grade, as in threshold = {quoted(names(grades)[length(grades)])}."
    )
  }
  as.numeric(given)
}

has_grades <- function(threshold) {
  if (is.data.frame(threshold)) {
    threshold <- threshold[["threshold"]]
  }
  is.character(threshold) ||
    is.factor(threshold) ||
    (is.list(threshold) && any(vapply(threshold, has_grades, NA)))
}

# Whether thresholds are a result of ours, and so on the scale of the scores and with a direction.
is_chosen <- function(threshold) is.data.frame(threshold) && "positive.if" %in% names(threshold)

is_yes_no <- function(score) all(score == 0 | score == 1, na.rm = TRUE)

# The rows of a result of `choose_threshold()` that are about the markers, each with its `marker`.
rows_for_markers <- function(chosen, markers) {
  if (!"threshold" %in% names(chosen)) {
    abort("argument", "A data frame as 'threshold' needs a column of that name.")
  }
  if (!"marker" %in% names(chosen)) {
    if (!is_chosen(chosen)) {
      return(chosen)
    }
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

# A table's thresholds for each group if it has a `by` column, and else once for them all.
group_thresholds <- function(table, study) {
  rows <- rows_for_markers(table, study$markers)
  thresholds <- stats::setNames(rows[["threshold"]], rows[["marker"]])
  keys <- group_keys(study)
  keys <- keys[intersect(names(keys), names(rows))]
  if (length(keys) == 0L) {
    return(list(thresholds))
  }
  as_text <- function(table) list2DF(lapply(as.list(table)[names(keys)], as.character))
  located <- vctrs::vec_group_loc(as_text(rows))
  at <- vctrs::vec_match(as_text(keys), located$key)
  if (anyNA(at)) {
    abort(
      "argument",
      "'threshold' has no row where {paste(names(keys), collapse = '/')} is
       {quoted(unique(group_labels(keys)[is.na(at)]))}.",
      "Give every group a threshold, or leave those groups out of 'data'."
    )
  }
  lapply(located$loc[at], function(own) thresholds[own])
}

# For each marker whether lower means case, where a chosen threshold brings its own direction.
cutoff_directions <- function(study, threshold, is_stated) {
  if (!is_chosen(threshold)) {
    return(study$reversed)
  }
  rows <- rows_for_markers(threshold, study$markers)
  chosen <- (rows[["positive.if"]] == "<=")[match(study$markers, rows[["marker"]])]
  if (
    any(
      (rows[["positive.if"]] == "<=") != chosen[match(rows[["marker"]], study$markers)],
      na.rm = TRUE
    )
  ) {
    abort(
      "argument",
      "The thresholds of one marker were chosen in both directions.",
      "Give roc() one 'direction' for all its curves."
    )
  }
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

positive_side <- function(reversed) ifelse(reversed, "<=", ">=")

# For each group and cut, the risk at which treating and not treating are equally good.
benefit_risks <- function(study, cutoffs, risk) {
  thresholds <- cutoffs$thresholds
  groups <- nrow(group_keys(study))
  if (!is.null(risk)) {
    cuts <- ncol(thresholds) %||% length(cutoffs$required)
    return(matrix(check_number(risk, "risk", 0, 1, open = TRUE), groups, cuts))
  }
  by_marker <- matrix(as.numeric(thresholds), length(study$markers))
  risks <- by_marker[1L, ]
  is_risk <- function(score) all(score >= 0 & score <= 1, na.rm = TRUE)
  are_risks <- length(risks) > 0L &&
    isTRUE(all(t(by_marker) == risks & risks >= 0 & risks <= 1)) &&
    !any(study$reversed) &&
    all(vapply(study$rows$scores, is_risk, NA))
  if (!are_risks) {
    abort(
      "argument",
      "Net benefit weighs a false positive by the odds of a risk threshold. 'threshold' is one only
       if all markers share it, and both it and the markers are risks from 0 to 1.",
      "Give predicted risks and their thresholds, or state the risk, as in risk = 0.2."
    )
  }
  matrix(risks, groups, ncol(thresholds), byrow = length(risks) == ncol(thresholds))
}

# Read a curve at its first point that reaches a rate, or else at its end.
read_curve <- function(curve, rate, part) {
  if (length(curve$rate) == 0L || is.na(curve$rate[1L])) {
    return(rep(NA_real_, length(rate)))
  }
  # The slack lets 19 of 20 reach 0.95, however each was rounded.
  curve[[part]][pmin(findInterval(rate - 1e-13, curve$rate) + 1L, length(curve$rate))]
}
