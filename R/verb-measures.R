#' Measures beside the area
#'
#' @description
#' [auc_table()] and [compare_auc()] take one `measure` or several, for which each marker is ranked
#' once. The result then has the column `measure`.
#'
#' | `measure` | What it is | A useless marker has |
#' |---|---|---|
#' | `"auc"` | The area under the curve | 0.5 |
#' | `"gini"` | Twice the area, less 1 (Somers' D, the accuracy ratio) | 0 |
#' | `"ks"` | The largest gap between the classes' distribution functions | 0 |
#' | `"average.precision"` | As from [average_precision()] | The prevalence |
#' | `"partial.auc"` | The area within the range `partial.auc`, as from [auc()] | The diagonal's |
#' | `"harrell"`, `"uno"` | The [concordance][rustroc-censored] with a censored outcome | 0.5 |
#'
#' Standard errors come from each subject's influence on the measure, so they follow the design.
#' Intervals and tests are the [hybrid ones][rustroc-inference]. A comparison has a global test and
#' contrasts for each measure, whose p-values are adjusted within it; `margin` is on its scale.
#' A lazy table that is too large to collect gives only the area and Gini's coefficient.
#'
#' @section The Kolmogorov-Smirnov distance:
#' This is the statistic of [stats::ks.test()], and does not depend on `direction`. The standard
#' error is that of the gap at the threshold where it is largest. Because a largest gap is biased
#' upwards, the interval reaches further down than up: its lower limit allows for the error at every
#' threshold at once.
#'
#' @section Average precision:
#' It rises with the prevalence, and its standard error allows for that being estimated. So groups
#' that differ in prevalence differ in average precision even if their curves are the same.
#'
#' @section Partial areas:
#' `partial.auc = c(1, 0.9)` makes `"auc"` the area at specificities from 0.9 to 1. To have the full
#' area too, ask for `measure = c("auc", "partial.auc")`. With `partial.auc.correct`, the diagonal
#' has 0.5 and a perfect marker 1 (McClish 1989). Unlike in [auc()], a curve under the diagonal then
#' gets a value under 0.5 and not `NA`, so that it has an interval and can be compared.
#'
#' That range rests on the highest tenth of the controls, and its interval counts only those. With
#' few of them the estimate is too high, so the lower limit allows for half of one of them too.
#'
#' @references McClish DK (1989). Analyzing a portion of the ROC curve. *Medical Decision Making* 9,
#'   190-195.
#' @seealso `vignette("monitoring", package = "rustroc")`; [rustroc-classes] for many classes, and
#'   [rustroc-wide] for many markers.
#' @examples
#' wanted <- c("gini", "ks", "average.precision")
#' auc_table(titanic_scores, survived ~ logistic + neural_net, measure = wanted)
#' compare_auc(titanic_scores, survived ~ logistic + neural_net, partial.auc = c(1, 0.8))
#' @name rustroc-measures
NULL

#' The measures that a table function was asked for
#' @param measure (any) What the user gave.
#' @param is_named (flag) Whether they gave it.
#' @param partial (list) Their `partial.auc` as `limits`, with its `focus` and `correct`.
#' @return A list of measures, each with its `key` and whether that `is_named` in a table.
#' @noRd
table_measures <- function(measure, is_named, partial) {
  offered <- names(Filter(function(entry) isTRUE(entry$in_tables), measures))
  if (length(measure) == 0L) {
    abort("argument", "'measure' must be one or more of {quoted(offered, 30L)}.")
  }
  at_cutoff <- intersect(measure, names(accuracy_measures))
  if (length(at_cutoff) > 0L) {
    abort(
      "argument",
      "measure = {quoted(at_cutoff, 1L)} needs a cut-off, and this function judges whole curves.",
      "Use accuracy_table() or compare_accuracy(), with a 'threshold'."
    )
  }
  keys <- unique(vapply(measure, choose_one, "", offered, "measure", USE.NAMES = FALSE))
  band <- partial_settings(partial)
  if (!is.null(band) && !"partial.auc" %in% keys) {
    keys[keys == "auc"] <- "partial.auc"
  }
  if (is.null(band) == "partial.auc" %in% keys) {
    abort(
      "argument",
      "A partial area needs both a range in 'partial.auc' and a place in 'measure'.",
      "Give both, as in measure = c(\"gini\", \"partial.auc\"), partial.auc = c(1, 0.9)."
    )
  }
  lapply(keys, function(key) {
    # A few of the highest scores can decide average precision, which its influences understate.
    settings <- list(partial.auc = band, average.precision = list(shares = c(0.5, 0.5)))
    chosen <- new_measure(key, settings[[key]])
    chosen$name <- chosen$computed_as %||% key
    chosen <- utils::modifyList(as.list(measures[[chosen$name]]), chosen)
    c(chosen, list(key = key, is_named = is_named || !is.null(band)))
  })
}

#' The settings of a partial area, which the core gives as the mean height of the curve
#' @inheritParams table_measures
#' @noRd
partial_settings <- function(partial) {
  axis <- choose_one(partial$focus, c("specificity", "sensitivity"), "partial.auc.focus")
  is_corrected <- check_flag(partial$correct, "partial.auc.correct")
  limits <- partial$limits %||% FALSE
  if (isFALSE(limits)) {
    is_idle <- c(partial.auc.focus = axis != "specificity", partial.auc.correct = is_corrected)
    for (name in names(which(is_idle))) {
      report_unused(name, character(), list(`a range in 'partial.auc'` = name), abort)
    }
    return(NULL)
  }
  is_range <- is.numeric(limits) && length(limits) == 2L && limits[1L] != limits[2L]
  if (!isTRUE(is_range && all(limits >= 0 & limits <= 1))) {
    abort("argument", "'partial.auc' must be two different numbers from 0 to 1, such as c(1, 0.9).")
  }
  limits <- c(max(limits), min(limits))
  diagonal <- 1 - mean(limits)
  slope <- if (is_corrected) 0.5 / (1 - diagonal) else limits[1L] - limits[2L]
  list(
    axis = axis,
    limits = limits,
    line = c(if (is_corrected) 1 - slope else 0, slope),
    chance = if (is_corrected) 0.5 else diagonal * slope,
    # Only the subjects between the range's far end and the nearer end of the axis place its limits.
    shares = replace(c(1, 1), 1L + (axis == "sensitivity"), min(limits[1L], 1 - limits[2L])),
    is_lifted = TRUE,
    note = paste0(
      if (is_corrected) "Corrected partial" else "Partial",
      " area: ",
      paste(axis, limits[2L], "to", limits[1L]),
      "."
    )
  )
}

#' @param chosen (list) From `table_measures()`.
#' @noRd
are_areas <- function(chosen) all(vapply(chosen, function(one) identical(one$model, "area"), NA))

#' The result of each part, with each distinct warning given once
#' @param parts (list) From `study_parts()`.
#' @param work (function) Takes a study and a measure.
#' @noRd
for_each_part <- function(parts, work) {
  seen <- new.env() # nolint: object_usage_linter.
  # An absent class has had a warning that names it.
  has_classes <- any(c("class", "average") %in% names(parts[[1L]]$keys))
  withCallingHandlers(
    lapply(parts, function(part) work(part$study, part$measure)),
    rustroc_warning = function(warning) {
      if (
        warning$message %in% seen$texts || (has_classes && inherits(warning, "rustroc_one_class"))
      ) {
        invokeRestart("muffleWarning")
      }
      seen$texts <- c(seen$texts, warning$message)
    }
  )
}

#' The parts' tables as one, with their keys just before the results
#' @param tables (list) A data frame for each part. They have the same rows.
#' @inheritParams for_each_part
#' @param first (string) Their first column of results.
#' @param within (integer) The rows with one number stay together, part after part.
#' @noRd
stack_parts <- function(tables, parts, first, within = seq_len(nrow(tables[[1L]]))) {
  rows <- order(rep(within, length(parts)))
  keys <- vctrs::vec_rbind(!!!lapply(parts, function(part) list2DF(as.list(part$keys), 1L)))
  stacked <- vctrs::vec_rbind(!!!lapply(tables, function(table) list2DF(as.list(table))))
  before <- columns_before(stacked, first)
  after <- c(vctrs::vec_rep_each(keys, length(within)), stacked[seq_along(stacked) > ncol(before)])
  vctrs::vec_slice(bind_groups(before, after), rows)
}

#' The lines of a print that say what the parts are about
#' @param lines (character) Those of the first part.
#' @param study (list) The whole study.
#' @inheritParams for_each_part
#' @noRd
describe_parts <- function(lines, study, parts) {
  if (!is.null(study$class_scores)) {
    lines <- c(
      describe_many_classes(study, parts[[1L]]$keys$average %||% "none"),
      describe_plan(study)
    )
  }
  c(lines, unique(unlist(lapply(parts, function(part) part$measure$note))))
}

#' The line of a print that says which way the markers were read
#' @inheritParams describe_parts
#' @noRd
describe_direction <- function(study) {
  reversed <- study$reversed
  way <- if (all(reversed)) {
    "lower"
  } else if (any(reversed)) {
    paste("lower on", quoted(study$markers[reversed]), "and higher on the rest")
  } else {
    "higher"
  }
  paste0("Direction: cases are expected to score ", way, ".")
}

#' @param tables (list) The table of each part.
#' @inheritParams describe_parts
#' @noRd
table_of_parts <- function(tables, study, parts) {
  table <- stack_parts(tables, parts, "estimate")
  about <- attr(tables[[1L]], "about")
  about$classes <- c(describe_parts(about$classes, study, parts), describe_direction(study))
  about$size <- nrow(table)
  if (length(parts) > 1L) {
    about$over.time <- NULL
  }
  chances <- lapply(parts, function(part) {
    stats::setNames(part$measure$chance %||% 0.5, part$measure$key)
  })
  facts <- list(chance = unlist(unique(chances)), cause = study$horizon$cause)
  with_about(structure(table, about = about, class = class(tables[[1L]])), facts)
}

#' @param comparisons (list) The comparison of each part.
#' @inheritParams describe_parts
#' @noRd
comparison_of_parts <- function(comparisons, study, parts) {
  result <- comparisons[[1L]]
  result$classes <- describe_parts(result$classes, study, parts)
  if (length(parts) == 1L) {
    return(result)
  }
  families <- nrow(result$global)
  firsts <- c(estimates = if (result$paired) "marker" else "estimate", contrasts = "contrast")
  for (name in c("estimates", "contrasts", "global")) {
    rows <- nrow(result[[name]])
    count <- if (result$paired) families else 1L
    first <- if (name == "global") "statistic" else firsts[[name]]
    within <- rep(seq_len(count), each = rows / count)
    result[[name]] <- stack_parts(lapply(comparisons, `[[`, name), parts, first, within)
  }
  if (!is.null(result$readers)) {
    tables <- lapply(comparisons, `[[`, "readers")
    result$readers <- stack_parts(tables, parts, "reader", rep(1L, nrow(result$readers)))
  }
  result$covariance <- do.call(c, Map(named_covariances, comparisons, parts))
  result$measure <- unique(vapply(comparisons, `[[`, "", "measure"))
  result$chance <- if (length(result$measure) > 1L) NA_real_ else result$chance
  result$over.time <- NULL
  result
}

#' One part's covariance matrices, under the labels of their groups and of the part
#' @param comparison (rustroc_comparison) The comparison of one part.
#' @param part (list) That part.
#' @noRd
named_covariances <- function(comparison, part) {
  groups <- columns_before(comparison$global, "statistic")
  if (!is.null(comparison$over.time)) {
    groups <- vctrs::vec_unique(groups[names(groups) != "time"])
  }
  stats::setNames(comparison$covariance, group_labels(c(groups, part$keys)))
}
