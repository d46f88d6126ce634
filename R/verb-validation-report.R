#' A whole validation of predicted risks
#'
#' Gives the one table and the one figure that a validation needs: discrimination, calibration and
#' net benefit. Every number comes from [auc_table()], [calibration_table()] or [accuracy_table()],
#' whose help has the methods. For differences, use [compare_auc()] and [compare_calibration()].
#'
#' In knitr the report prints as a table with its notes, for HTML or Word. `format()` gives that
#' table as text, and `tidy()` as numbers. `plot()` and ggplot2's `autoplot()` draw the ROC curve,
#' the calibration curve, the decision curve and the risks of each class. They need about 7 by 7
#' inches. Groups divide each panel further, so draw those one at a time with `which`. A table
#' that is not collected has four measures of calibration, and only the ROC and decision curves.
#'
#' @eval shared_params(validation_report)
#' @param threshold (numeric or NULL) Risks from which one would act. The table then has the
#'   accuracy and the net benefit at each.
#' @param ... (any) Other arguments of [calibration_table()] but `measure` and `within`, such as
#'   `newdata`, `times` or `by`. A case-control sample needs `weights` or a `prevalence`. For
#'   `plot()`, graphical parameters such as a `col` for each marker.
#' @return A list of tables: `auc`, `calibration`, with a threshold `accuracy`, and for the figure
#'   `gains`, `calibration.curve` and `decision.curve`.
#' @examples
#' report <- validation_report(titanic_scores, survived ~ logistic, threshold = 0.3)
#' report
#' plot(report)
#' @export
validation_report <- function(data, formula, threshold = NULL, ...) {
  if (!is.null(threshold) && !isTRUE(is.numeric(threshold) && all(threshold > 0 & threshold < 1))) {
    abort("argument", "'threshold' must be risks above 0 and below 1, such as 0.1.")
  }
  input <- c(list(data = data), if (!missing(formula)) list(formula = formula))
  ask <- verb_caller(input, rlang::enquos(...))
  once_each({
    report <- list(calibration = ask(calibration_table), auc = ask(auc_table))
    if (length(threshold) > 0L) {
      chosen <- c(threshold_rates, "net.benefit")
      report$accuracy <- ask(accuracy_table, threshold = unname(threshold), measure = chosen)
    }
    # These bins give the ROC curve under every design. They are finest where rare cases crowd.
    report$gains <- ask(gains_table, bins = (1:400 / 400)^2)
    # A table that is not collected has neither a slope nor a curve.
    if ("slope" %in% report_rows(report)$measure) {
      report$calibration.curve <- ask(calibration_curve)
    }
    grid <- risk_grid(report$gains, threshold)
    report$decision.curve <- ask(accuracy_table, threshold = grid, measure = "net.benefit")
  })
  structure(report, class = "rustroc_report")
}

# A function that calls a verb with the user's arguments. Those that name no column are evaluated
# once, so that all verbs see the same `newdata`.
verb_caller <- function(input, dots) {
  refuse_layers(dots, measures$calibration.curve$feature)
  known <- setdiff(argument_names(calibration_table), "measure")
  route_dots(dots[!names(dots) %in% known], report = abort, own = c(known, "threshold"))
  is_column <- names(dots) %in% column_arguments
  values <- c(input, lapply(dots[!is_column], rlang::eval_tidy))
  function(verb, ...) {
    # Not every verb has an interval, or depends on the prevalence.
    idle <- setdiff(c("prevalence", "conf.level", "refit", "fixed.readers"), argument_names(verb))
    symbols <- rlang::syms(stats::setNames(nm = setdiff(names(values), idle)))
    eval(rlang::call2(verb, !!!symbols, !!!dots[is_column], ...), values)
  }
}

# About 25 round thresholds, from 0 to past any `threshold` and the risks of 95% of the cases.
risk_grid <- function(gains, threshold) {
  rows <- long_table(gains, about_table(gains))
  top <- max(rows$threshold[which(rows$captured >= 0.05)], 1.2 * threshold, 0)
  grid <- signif(pretty(c(0, if (top > 0) min(top, 1) else 1), 25L), 6L)
  grid[grid < 1]
}
