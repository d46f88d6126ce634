#' Measures beside the area
#'
#' Name one or several of these as the `measure` of [auc_table()] or [compare_auc()]. Each marker is
#' ranked only once for all of them.
#'
#' | `measure` | What it is | Value for a useless marker |
#' |---|---|---|
#' | `"auc"` | The area under the curve | 0.5 |
#' | `"gini"` | Twice the area, less 1 (Somers' D, the accuracy ratio) | 0 |
#' | `"ks"` | The largest gap between the classes' distribution functions | 0 |
#' | `"average.precision"` | [average_precision()], which rises with prevalence | The prevalence |
#' | `"partial.auc"` | The area in the range `partial.auc`, as from [auc()] | As for the diagonal |
#' | `"harrell"`, `"uno"` | The [concordance][rustroc-censored] with a censored outcome | 0.5 |
#' | `"integrated.auc"` | The [mean of the area over `times`][rustroc-censored] | 0.5 |
#'
#' Standard errors come from each subject's influence, and allow for the prevalence being estimated.
#' A comparison's p-values are adjusted within each measure, and `margin` is on the scale of the
#' measure. A lazy table that can be neither collected nor streamed has only the area and Gini's
#' coefficient.
#'
#' @section The Kolmogorov-Smirnov distance:
#' This is the statistic of [stats::ks.test()], and it does not depend on `direction`. Its standard
#' error is that of the gap at the threshold where the gap is largest. The largest of many gaps is
#' biased upwards, so the [interval][rustroc-inference] reaches further down than up.
#'
#' @section Partial areas:
#' With `partial.auc = c(1, 0.9)`, the table gives the area at specificities from 0.9 to 1. To get
#' the full area as well, ask for `measure = c("auc", "partial.auc")`. With McClish's correction, a
#' curve below the diagonal gets a value below 0.5, where [auc()] gives `NA`, so that it still has
#' an interval and can be compared.
#'
#' That area rests on the tenth of the controls who score highest. When those are few, it tends to
#' be too high, and markers can seem to agree by chance. The [interval and tests][rustroc-inference]
#' allow for both, and have little power with fewer than about five.
#'
#' @seealso `vignette("monitoring")`
#' @examples
#' auc_table(titanic_scores, survived ~ logistic, measure = c("gini", "ks", "average.precision"))
#' compare_auc(titanic_scores, survived ~ logistic + neural_net, partial.auc = c(1, 0.8))
#' @name rustroc-measures
NULL

# What the arguments in the `frame` of auc_table() or compare_auc() ask for: the `measures`, the
# `average` over classes, and the `options` of the intervals. `given` names those that were given.
read_measures <- function(frame, given) {
  options <- list(
    method = choose_one(frame$method, names(area_intervals), "method"),
    conf.level = check_number(frame$conf.level, "conf.level", 0, 1, open = TRUE)
  )
  partial <- partial_arguments[partial_arguments %in% given]
  spec <- if (length(partial) > 0L) read_partial_area(mget(partial, frame), 1, abort)
  band <- if (!is.null(spec)) partial_settings(spec)
  keys <- if ("measure" %in% given) check_measures(frame$measure, "auc_table") else "auc"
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
  is_named <- "measure" %in% given || !is.null(band)
  chosen <- lapply(keys, function(key) {
    new_measure(key, c(if (key == "partial.auc") band, list(is_named = is_named)))
  })
  are_areas <- all(unlist(lapply(chosen, `[[`, "model")) == "area")
  if (!are_areas) {
    warn_idle("method", "measures that are all full areas", frame)
    options$method <- "hybrid"
  }
  average <- choose_one(frame$average, names(class_averages), "average")
  list(measures = chosen, average = average, options = options, are_areas = are_areas)
}

# The keys of some of the measures that a `verb` offers.
check_measures <- function(measure, verb) {
  offered <- offered_measures(verb)
  if (length(measure) == 0L) {
    abort("argument", "'measure' must be one or more of {quoted(offered, 30L)}.")
  }
  at_cutoff <- intersect(measure, names(accuracy_measures))
  if (length(at_cutoff) > 0L) {
    abort(
      "argument",
      "measure = {quoted(at_cutoff, 1L)} needs a cut-off, and this function takes none.",
      "Use accuracy_table() or compare_accuracy(), with a 'threshold'."
    )
  }
  unique(vapply(measure, choose_one, "", offered, "measure", USE.NAMES = FALSE))
}

# The settings of a partial area, which the core gives as the mean height of the curve.
partial_settings <- function(spec) {
  limits <- spec$limits
  if (limits[1L] == limits[2L]) {
    abort("argument", "'partial.auc' must be two different numbers, such as c(1, 0.9).")
  }
  ends <- area_range(spec, 1)
  # Only the subjects between the range's far end and the nearer end of the axis place its limits.
  share <- min(limits[1L], 1 - limits[2L])
  kind <- if (spec$correct) "Corrected partial" else "Partial"
  list(
    name = "mean.height",
    axis = spec$axis,
    limits = limits,
    line = c(ends[2L] - diff(ends), diff(ends)),
    chance = chance_area(spec, 1),
    shares = if (spec$axis == "specificity") c(share, 1) else c(1, share),
    note = paste0(kind, " area: ", spec$axis, " ", limits[2L], " to ", limits[1L], ".")
  )
}
