#' Measures beside the area
#'
#' @description
#' [auc_table()] and [compare_auc()] can estimate other measures than the area under the curve. Name
#' one or several in `measure`, and the result gains a column of that name. Asking for several at
#' once is faster than asking for each, because each marker is ranked only once.
#'
#' | `measure` | What it is | Value for a useless marker |
#' |---|---|---|
#' | `"auc"` | The area under the curve | 0.5 |
#' | `"gini"` | Twice the area, less 1 (Somers' D, the accuracy ratio) | 0 |
#' | `"ks"` | The largest gap between the classes' distribution functions | 0 |
#' | `"average.precision"` | As from [average_precision()] | The prevalence |
#' | `"partial.auc"` | The area in the range `partial.auc`, as from [auc()] | As for the diagonal |
#' | `"harrell"`, `"uno"` | The [concordance][rustroc-censored] with a censored outcome | 0.5 |
#'
#' Standard errors are computed from each subject's influence on the measure, and allow for weights
#' and clusters. Intervals and tests use the [hybrid method][rustroc-inference]. A comparison has a
#' global test and contrasts for each measure. Its p-values are adjusted within each measure, and
#' `margin` is on the scale of the measure. For a lazy table that is too large to bring into memory,
#' only the area and Gini's coefficient are available.
#'
#' @section The Kolmogorov-Smirnov distance:
#' This is the statistic of [stats::ks.test()], and it does not depend on `direction`. Its standard
#' error is that of the gap at the threshold where the gap is largest. The largest of many gaps is
#' biased upwards. The lower limit therefore allows for the error at every threshold at once, and
#' the interval reaches further below the estimate than above it.
#'
#' @section Average precision:
#' Average precision rises with the prevalence, so groups that differ in prevalence differ in
#' average precision even if their ROC curves are the same. The standard error allows for the
#' prevalence being estimated.
#'
#' @section Partial areas:
#' With `partial.auc = c(1, 0.9)`, the table gives the area at specificities from 0.9 to 1 in place
#' of the full area. The range is one of specificity, so false positive rates of up to 1% are
#' `c(1, 0.99)`. To get the full area as well, ask for `measure = c("auc", "partial.auc")`.
#'
#' `partial.auc.correct = TRUE` rescales the area so that the diagonal has 0.5 and a perfect marker
#' has 1 (McClish 1989). A curve below the diagonal then gets a value below 0.5, where [auc()] gives
#' `NA`, so that it still has an interval and can be compared.
#'
#' The area at specificities above 0.9 depends on the tenth of the controls who score highest, so
#' its interval counts only those as the sample of controls. When they are few, the estimate tends
#' to be too high, and the lower limit is moved down by the share of half a control to allow for
#' that. Markers can also seem to agree by chance on so few subjects. The tests guard against this,
#' and have almost no power if the range holds fewer than about five subjects.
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

# The measures that a table function was asked for. Returns a list of measures, each with its `key`
# and whether that `is_named` in a table.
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

# The settings of a partial area, which the core gives as the mean height of the curve.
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

are_areas <- function(chosen) all(vapply(chosen, function(one) identical(one$model, "area"), NA))

# The result of each part, with each distinct warning given once.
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

# The parts' tables as one, with their keys just before the results.
stack_parts <- function(tables, parts, first, within = seq_len(nrow(tables[[1L]]))) {
  keys <- vctrs::vec_rbind(!!!lapply(parts, function(part) list2DF(as.list(part$keys), 1L)))
  tables <- lapply(tables, function(table) list2DF(as.list(table)))
  # One table of many groups is not worth copying twice.
  is_alone <- length(tables) == 1L
  stacked <- if (is_alone) tables[[1L]] else vctrs::vec_rbind(!!!tables)
  before <- columns_before(stacked, first)
  after <- c(vctrs::vec_rep_each(keys, length(within)), stacked[seq_along(stacked) > ncol(before)])
  whole <- bind_groups(before, after)
  if (is_alone) whole else vctrs::vec_slice(whole, order(rep(within, length(parts))))
}

# The lines of a print that say what the parts are about.
describe_parts <- function(lines, study, parts) {
  if (!is.null(study$class_scores)) {
    lines <- c(
      describe_many_classes(study, parts[[1L]]$keys$average %||% "none"),
      describe_plan(study)
    )
  }
  c(lines, unique(unlist(lapply(parts, function(part) part$measure$note))))
}

# The line of a print that says which way the markers were read.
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

table_of_parts <- function(tables, study, parts) {
  table <- stack_parts(tables, parts, "estimate")
  about <- attr(tables[[1L]], "about")
  table <- new_table(
    table,
    about$intervals,
    c(describe_parts(about$classes, study, parts), describe_direction(study)),
    about$row.counts,
    if (length(parts) == 1L) about$over.time
  )
  facts <- list(
    conf.level = about$conf.level,
    measure = if (is.null(parts[[1L]]$keys[["measure"]])) parts[[1L]]$measure$key,
    cause = study$horizon$cause
  )
  with_about(table, c(facts, about_parts(study, parts)))
}

about_parts <- function(study, parts) {
  chances <- lapply(parts, function(part) {
    stats::setNames(part$measure$chance %||% 0.5, part$measure$key)
  })
  c(
    list(groups = names(group_keys(study)), chance = unlist(unique(chances))),
    direction_facts(study)
  )
}

comparison_of_parts <- function(comparisons, study, parts) {
  result <- comparisons[[1L]]
  result$classes <- describe_parts(result$classes, study, parts)
  result$average <- parts[[1L]]$keys[["average"]]
  result$about <- c(about_parts(study, parts), compares.groups = length(study$markers) == 1L)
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

# One part's covariance matrices, under the labels of their groups and of the part.
named_covariances <- function(comparison, part) {
  groups <- columns_before(comparison$global, "statistic")
  if (!is.null(comparison$over.time)) {
    groups <- vctrs::vec_unique(groups[names(groups) != "time"])
  }
  stats::setNames(comparison$covariance, group_labels(c(groups, part$keys)))
}
