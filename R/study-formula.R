# The outcome and the markers that a formula names.
#
# stats::terms() would take time and memory that grow with the square of the number of markers, and
# it drops some terms without a word.

# Returns the `outcome`, a named list of `markers`, and any `clusters` and `pair_strata`, all
# unevaluated. `dotted` names the markers that only a dot brought in.
formula_parts <- function(formula, columns = character()) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    abort("formula", "'formula' must have the form outcome ~ marker.")
  }
  outcome <- formula[[2L]]
  dot <- function() {
    lapply(stats::setNames(nm = setdiff(columns, c(all.vars(outcome), "", NA))), as.name)
  }
  markers <- formula_terms(formula[[3L]], dot())
  words <- all.names(formula)
  specials <- list()
  for (name in c("cluster", "strata")[c("cluster", "strata") %in% words]) {
    count <- if (name == "cluster") 1L
    are_special <- vapply(markers, rlang::is_call, NA, name, count, c("", "survival"))
    terms <- do.call(c, lapply(unname(markers[are_special]), rlang::call_args))
    specials[[name]] <- unname(terms[!nzchar(rlang::names2(terms))])
    markers <- markers[!are_special & !names(markers) %in% vapply(terms, label_of, "")]
  }
  if (length(markers) == 0L) {
    refuse_formula(formula[[3L]])
  }
  dotted <- if ("." %in% words) intersect(setdiff(columns, words), names(markers))
  list(
    outcome = outcome,
    markers = markers,
    clusters = specials$cluster,
    pair_strata = specials$strata,
    dotted = dotted
  )
}

# The markers without those that a dot brought in and that have no rank. At a cut-off, a marker
# `may_be_words` that say yes or no, or that name the outcome's classes.
ranked_markers <- function(parts, data, may_be_words) {
  has_rank <- function(x) {
    if (is.numeric(x) || !is.null(dim(x)) || !is.null(try_or_null(silently(as_score(x))))) {
      return(TRUE)
    }
    words <- if (may_be_words && is.atomic(x)) setdiff(as.character(x), c(NA, ""))
    classes <- unlist(lapply(as.list(data)[all.vars(parts$outcome)], as.character))
    length(words) %in%
      seq_len(most_words) &&
      (all(words %in% classes) || !all(is.na(class_meanings(words))))
  }
  unranked <- parts$dotted[!vapply(as.list(data)[parts$dotted], has_rank, NA)]
  # If nothing would be left, the first marker's own error says more.
  if (length(unranked) %in% c(0L, length(parts$markers))) {
    return(parts$markers)
  }
  inform(
    "unranked",
    "The dot leaves out {quoted(unranked)}, whose values have no rank.",
    "If one should be a marker, name it in the formula to see what is wrong."
  )
  parts$markers[!names(parts$markers) %in% unranked]
}

# `dot` has the terms that a dot stands for, and is evaluated only if there is one.
formula_terms <- function(side, dot) {
  # A sum nests to the left, as deep as it is long, so it is unwound in a loop.
  steps <- list()
  while (length(side) == 3L && is.name(side[[1L]]) && as.character(side[[1L]]) %in% c("+", "-")) {
    steps[[length(steps) + 1L]] <- list(is_added = side[[1L]] == "+", term = side[[3L]])
    side <- side[[2L]]
  }
  parts <- list()
  for (step in rev(c(steps, list(list(is_added = TRUE, term = side))))) {
    terms <- single_term(step$term, dot)
    if (step$is_added) {
      parts[[length(parts) + 1L]] <- terms
    } else {
      parts <- list(remove_terms(do.call(c, parts), terms, dot))
    }
  }
  terms <- do.call(c, parts)
  terms[!duplicated(names(terms))]
}

single_term <- function(term, dot) {
  if (is.name(term)) {
    return(if (term == ".") dot else stats::setNames(list(term), as.character(term)))
  }
  if (rlang::is_call(term, c("(", "+"), n = 1L)) {
    return(formula_terms(term[[2L]], dot))
  }
  # A formula that was written for a model may say whether it has an intercept.
  if (label_of(term) %in% c("0", "1", "-1")) {
    return(list())
  }
  if (rlang::is_call(term, c("|", "||")) && !is_condition(term)) {
    abort(
      "formula",
      "The | in {label_of(term)} would be read as \"or\", and not as a grouping.",
      "For a result in each group, use auc_table() or compare_auc() with 'by'. For \"or\", use I()."
    )
  }
  if (rlang::is_call(term, c("strat", "frailty", "tt"), ns = c("", "survival", "rms"))) {
    abort(
      "formula",
      "{label_of(term)} belongs to a model, and is no marker.",
      "For a result in each group use 'by', and for rows that belong together use cluster()."
    )
  }
  if (
    !is.language(term) || rlang::is_call(term, c("-", "*", "/", ":", "^", "%in%", "~", "offset"))
  ) {
    refuse_formula(term)
  }
  stats::setNames(list(term), label_of(term))
}

# Whether code can only be a test, such as `a > 1 | b > 2`, and so is not a grouping.
is_condition <- function(term) {
  if (rlang::is_call(term, c("|", "&", "("))) {
    return(all(vapply(rlang::call_args(term), is_condition, NA)))
  }
  rlang::is_call(term, c("<", "<=", ">", ">=", "==", "!=", "%in%", "!", "is.na"))
}

remove_terms <- function(terms, removed, dot) {
  idle <- setdiff(names(removed), names(terms))
  has_dot <- length(dot) > 0L && all(names(dot) %in% names(terms))
  if (length(idle) > 0L && !has_dot) {
    abort(
      "formula",
      "In a formula, minus removes a marker and does not subtract, and {quoted(idle)} is not among
       the markers.",
      "For a difference, write I({utils::tail(c(1, names(terms)), 1L)} - {idle[1L]})."
    )
  }
  terms[!names(terms) %in% names(removed)]
}

refuse_formula <- function(term) {
  abort(
    "formula",
    "The right side of 'formula' must list markers joined by +, but it has {label_of(term)}.",
    "Put arithmetic inside I(), as in I(-x) or I(a * b)."
  )
}
