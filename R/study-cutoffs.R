# Where markers are cut. The cut-offs of a study have the `count` of their cuts, and either:
# * `thresholds`, an array by marker, group and cut, in which `NA` pads a marker that has fewer than
#   the others, and whether each marker `is_binary`. Thresholds that name `grades` have the study's.
# * or the `axis`, which names one of the rates below, the `required` values of it, and any stated
#   `prevalence`.

cutoff_arguments <- c("threshold", "specificity", "sensitivity", "positive.rate", "ppv")

required_rate_feature <- new_feature(
  "measure",
  "a required rate",
  "`specificity`, `sensitivity`, `positive.rate` or `ppv` in [accuracy_table()]",
  needs = c("rows", "one estimate"),
  denies = "area",
  remedy = "Its threshold would differ between the parts of the study. Give a 'threshold'."
)

# `given` has the `cutoff_arguments`.
read_cutoffs <- function(study, given) {
  named <- names(compact(given))
  if (length(named) > 1L) {
    abort("argument", "Give only one of {paste0(\"'\", named, \"'\")}: each sets the cut-off.")
  }
  if (all(named == "threshold")) {
    is_binary <- unname(vapply(study$rows$class_scores %||% study$rows$scores, is_yes_no, NA))
    thresholds <- marker_thresholds(study, given$threshold, is_binary)
    cutoffs <- list(count = dim(thresholds)[3L], thresholds = thresholds, is_binary = is_binary)
    return(c(cutoffs, list(grades = if (has_grades(given$threshold)) study$grades)))
  }
  require_features(c(study_features(study), list(required_rate_feature)))
  required <- given[[named]]
  are_rates <- is.numeric(required) && isTRUE(all(required > 0 & required < 1))
  if (!are_rates || length(required) == 0L) {
    abort(
      "argument",
      "'{named}' must be proportions above 0 and below 1, such as 0.95.",
      if (1 %in% unlist(required)) "No sample can show that a threshold reaches a rate of 1."
    )
  }
  required <- unique(as.numeric(required))
  list(count = length(required), axis = named, required = required)
}

marker_thresholds <- function(study, threshold, is_binary) {
  markers <- study$markers
  of_marker <- function(at, given) {
    is_shared <- is.null(names(given))
    own <- if (is_shared) given else given[names(given) == markers[at]]
    own <- lapply(own, threshold_scores, study$grades[[at]], markers[at], is_chosen(threshold))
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
        "Give 'threshold', or a required 'specificity', 'sensitivity', 'positive.rate' or 'ppv'."
      )
    }
    if (length(own) == 0L) yes else own
  }
  of_group <- function(own) {
    lapply(seq_along(markers), of_marker, thresholds_by_marker(own, markers))
  }
  each <- do.call(c, lapply(group_thresholds(threshold, study), of_group))
  cuts <- seq_len(max(lengths(each)))
  each <- lapply(each, function(own) if (length(own) == 1L) rep(own, length(cuts)) else own[cuts])
  each <- rep_len(each, length(markers) * group_count(study))
  array(do.call(rbind, each), c(length(markers), group_count(study), length(cuts)))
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

# The thresholds of each group if they are a table with a `by` column, and else once for them all.
group_thresholds <- function(threshold, study) {
  if (!is.data.frame(threshold)) {
    return(list(threshold))
  }
  rows <- rows_for_markers(threshold, study$markers)
  thresholds <- stats::setNames(rows[["threshold"]], rows[["marker"]])
  for (name in intersect(study$layers$within$name, names(rows))) {
    abort(
      "argument",
      "'threshold' has a row for each level of '{name}', but 'within' needs one for them all.",
      "Name '{name}' as 'by', or cut the marker yourself and give the result as TRUE or FALSE."
    )
  }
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

# A chosen threshold brings its own direction, and one that `is_stated` must agree with it.
with_chosen_directions <- function(study, threshold, is_stated) {
  if (!is_chosen(threshold)) {
    return(study)
  }
  rows <- rows_for_markers(threshold, study$markers)
  is_lower <- rows$positive.if == "<="
  chosen <- is_lower[match(study$markers, rows$marker)]
  if (any(is_lower != chosen[match(rows$marker, study$markers)], na.rm = TRUE)) {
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
  reversed <- replace(study$reversed, differ, chosen[differ])
  each_study(study, function(one) replace(one, "reversed", list(reversed)))
}

positive_side <- function(reversed) ifelse(reversed, "<=", ">=")

benefit_measures <- c("net.benefit", "standardized.net.benefit")

# Net benefit takes each threshold as the risk at which treating and not treating are equally good.
require_risk_thresholds <- function(study, thresholds) {
  is_risk <- function(score) all(unlist(score) >= 0 & unlist(score) <= 1, na.rm = TRUE)
  are_risks <- !is.null(thresholds) &&
    isTRUE(all(thresholds == rep(thresholds[1L, , ], each = length(study$markers)))) &&
    all(vapply(c(list(thresholds), study$rows$scores, study$rows$class_scores), is_risk, NA)) &&
    !any(study$reversed) &&
    # A survival model's score is no risk, even if it happens to lie from 0 to 1.
    is.null(study$outcome$lacks_risks)
  if (!are_risks) {
    abort(
      "argument",
      "Net benefit weighs a false positive by the odds of a risk threshold. 'threshold' is one only
       if all markers share it, and both it and the markers are risks from 0 to 1.",
      "Give predicted risks and their thresholds, or state the risk, as in risk = 0.2."
    )
  }
}

# Read a curve at its first point that reaches a rate, or else at its end.
read_curve <- function(curve, rate, part) {
  if (length(curve$rate) == 0L || is.na(curve$rate[1L])) {
    return(rep(NA_real_, length(rate)))
  }
  # The slack lets 19 of 20 reach 0.95, however each was rounded.
  curve[[part]][pmin(findInterval(rate - 1e-13, curve$rate) + 1L, length(curve$rate))]
}
