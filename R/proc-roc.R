#' Build a ROC curve
#'
#' Builds the receiver operating characteristic curve of one score against a binary outcome, from
#' two vectors, a formula, a data frame, or the scores of the controls and of the cases.
#'
#' @section Input:
#' A score may be numeric, logical, an ordered factor (taken in level order), a date, time or time
#' difference, an `integer64` or a labelled column, alone or as a one-column matrix or data frame.
#' Numbers stored as text are read, with a message. Infinite scores rank as the extremes. An outcome
#' and a score may also be arrays of one shape.
#'
#' An outcome may be numeric, logical, a factor, text or labelled. Unused levels are ignored and
#' blank text is missing. Spellings of one class that differ only in letter case, spaces, accents
#' or the form of a whole number are merged, with a message; `"a"` and `"A"` alone stay two classes.
#' The print says how many rows were left out, and why: see [row_counts()]. A curve holds at most
#' 2^31 - 1 rows.
#'
#' @section Fitted models:
#' `roc(model)` gives the curve of a fitted model on its training data, and `roc(model, newdata)` on
#' other rows. See [model_scores()] for the models that it takes.
#'
#' @section Thresholds:
#' Thresholds lie midway between neighbouring scores, with `-Inf` and `Inf` for the two ends of the
#' curve. With `direction = "<"` a subject is called a case when its score is at or above the
#' threshold, and with `">"` at or below it.
#'
#' @section Designs:
#' Every method honours `counts`, `weights` and `cluster`, or refuses the curve. Rows with a count
#' or weight of zero are dropped. Weights are scaled to a mean of one, so weighted numbers of true
#' and false positives add up to the number of subjects. Variances with clusters are Obuchowski's,
#' and bootstraps resample whole clusters; [rustroc-inference] says what holds with few of them.
#' Such a curve does not give out the fields that hold its
#' rows by name, because code written for pROC would treat them as a simple sample.
#'
#' @param response (vector) The outcome. With a data frame, its column: bare or quoted for `roc()`,
#'   a string for `roc_()`. `roc(data, formula)` also works.
#' @param predictor (vector) The score, or its column.
#' @param controls,cases (vector) The scores of the two classes, in place of `response` and
#'   `predictor`. A design then lists the controls first.
#' @param density.controls,density.cases (numeric) Densities on one grid, which give a smoothed
#'   curve.
#' @param formula (formula) `response ~ predictor`. Several predictors give a named list of curves.
#'   `subset` and the design arguments are looked up in `data`.
#' @param data (data frame) The columns.
#' @param ret (string) `"roc"` for the curve, or `"coords"` or `"all_coords"` for its [coords()].
#' @param levels (vector of two) The outcome's value for a control and for a case. By default the
#'   first two that occur, in sorted or level order. Rows with other values are left out.
#' @param percent (flag) Report rates and areas in percent.
#' @param na.rm (flag) Drop incomplete rows. If `FALSE`, any missing value makes the result `NA`.
#' @param direction (string) `"<"` if cases score higher, `">"` if lower. `"auto"` compares the
#'   medians, which flatters a useless score: set the direction whenever you know it. With several
#'   predictors there may be one for each, in order or by name.
#' @param algorithm (number) Deprecated and ignored.
#' @param quiet (flag) Do not report guessed levels and direction.
#' @param smooth,auc,ci,plot (flag) Also call [smooth()], [auc()], [ci()] and [plot.roc()].
#' @param smooth.method,smooth.n,density (string, number, any) `method`, `n` and `density` of
#'   [smooth()].
#' @param ci.method (string) `method` of [ci.auc()].
#' @param ... (any) Arguments of [smooth()], [auc()], [ci()] and [plot.roc()]. Unused ones warn.
#' @param id (vector) Subject identifiers, each once. Curves pair by them, whatever the row order.
#' @param counts (whole numbers) Each row stands for this many subjects.
#' @param weights (numeric) Sampling weights. Only their ratios matter, and those may be at most
#'   1e300.
#' @param cluster (vector) Rows that share a value are not independent.
#' @param times,cause,competing (number, string, string) For a `Surv()` outcome: the curve's
#'   horizon, the event of interest, and whether a competing event makes a `"control"` or is
#'   `"exclude"`d. See [rustroc-censored].
#' @return A list of class `roc`: `sensitivities`, `specificities` and `thresholds`; `auc` and `ci`
#'   if asked for; the rows used (`response`, `predictor`, `controls`, `cases`) and given
#'   (`original.response`, `original.predictor`); `levels`, `direction`, `percent` and `call`.
#' @references Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data.
#'   *Biometrics* 53, 567-578.
#' @examples
#' roc(titanic_scores$survived, titanic_scores$logistic)
#' roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' titanic_scores |> roc(survived, logistic, id = passenger, ci = TRUE, quiet = TRUE)
#' @export
roc <- function(...) UseMethod("roc")

#' @rdname roc
#' @method roc default
#' @aliases roc.default
#' @rawNamespace S3method(roc, default, roc_from_vectors)
roc_from_vectors <- function(
  response,
  predictor,
  controls,
  cases,
  density.controls,
  density.cases,
  levels = base::levels(as.factor(response)),
  percent = FALSE,
  na.rm = TRUE,
  direction = c("auto", "<", ">"),
  algorithm = 2,
  quiet = FALSE,
  smooth = FALSE,
  auc = TRUE,
  ci = FALSE,
  plot = FALSE,
  smooth.method = "binormal",
  smooth.n = 512,
  ci.method = NULL,
  density = NULL,
  ...,
  id = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  times = NULL,
  cause = NULL,
  competing = NULL
) {
  if (!missing(response) && !is.atomic(response) && is_model(response)) {
    # A model may be of any class, so it arrives here and is sent on to a method of its own.
    asked <- list(call = match.call(roc_from_vectors), dots = rlang::enquos(...))
    asked[c("frame", "caller")] <- list(environment(), parent.frame())
    return(roc(structure(asked, class = "rustroc_model_call")))
  }
  options <- check_options(list(
    controls = if (!missing(controls)) controls,
    cases = if (!missing(cases)) cases,
    density.controls = if (!missing(density.controls)) density.controls,
    density.cases = if (!missing(density.cases)) density.cases,
    levels = if (!missing(levels)) levels,
    percent = percent,
    na.rm = na.rm,
    direction = if (!missing(direction)) direction,
    algorithm = algorithm,
    quiet = quiet,
    smooth = smooth,
    auc = auc,
    ci = ci,
    plot = plot,
    smooth.method = smooth.method,
    smooth.n = smooth.n,
    ci.method = ci.method,
    density = density,
    times = times,
    cause = cause,
    competing = competing
  ))
  if (!is.null(id) || !is.null(counts) || !is.null(weights) || !is.null(cluster)) {
    options$design <- compact(list(id = id, counts = counts, weights = weights, cluster = cluster))
  }
  steps <- if (...length() > 0L) {
    route_steps(rlang::enquos(...), options, argument_names(roc_from_vectors))
  }
  curve_of_vectors(
    if (!missing(response)) response,
    if (!missing(predictor)) predictor,
    list(options = options, steps = steps),
    list(call = match.call(roc_from_vectors))
  )
}

# The options of roc(), with the defaults above. `NULL` stands for one that was not given.
roc_defaults <- local({
  defaults <- formals(roc_from_vectors)
  defaults <- defaults[setdiff(
    names(defaults),
    c("response", "predictor", "...", design_arguments)
  )]
  lapply(defaults, function(default) if (is.atomic(default)) default)
})

#' @param options (list) Every one of `roc_defaults`, as the user gave it or by default.
#' @param markers (character) The names of the markers, if each may have a direction of its own.
#' @noRd
check_options <- function(options, markers = NULL) {
  for (name in c("percent", "na.rm", "quiet", "smooth", "auc", "ci", "plot")) {
    flag <- options[[name]]
    if (!is.logical(flag) || length(flag) != 1L || is.na(flag)) {
      options[[name]] <- check_flag(flag, name)
    }
  }
  options$direction <- if (is.null(options$direction)) {
    "auto"
  } else {
    check_directions(options$direction, markers)
  }
  if (!identical(options$algorithm, 2) && !isTRUE(options$algorithm == 2)) {
    warn("deprecated", "'algorithm' has no effect: there is only one, and it is exact.")
  }
  if (!identical(options[step_options], step_defaults)) {
    warn_idle_steps(options)
  }
  options
}

# The options that only matter with `smooth = TRUE` or `ci = TRUE`.
step_options <- c("smooth.method", "smooth.n", "density", "ci.method")
step_defaults <- roc_defaults[step_options]

#' @inheritParams check_options
#' @noRd
warn_idle_steps <- function(options) {
  idle <- list(`smooth = TRUE` = setdiff(step_options, "ci.method"), `ci = TRUE` = "ci.method")
  for (name in unlist(idle[!c(options$smooth, options$ci)])) {
    if (!identical(options[[name]], roc_defaults[[name]])) {
      report_unused(name, character(), idle, warn)
    }
  }
}

#' @param direction (character) As the user gave it: once, or for each marker in order or by name.
#' @inheritParams check_options
#' @noRd
check_directions <- function(direction, markers) {
  choices <- c("auto", "<", ">")
  if (
    length(markers) < 2L || length(direction) != length(markers) || identical(direction, choices)
  ) {
    return(choose_one(direction, choices, "direction"))
  }
  if (!is.null(names(direction))) {
    direction <- direction[markers]
  }
  vapply(direction, choose_one, "", choices, "direction", USE.NAMES = FALSE)
}
