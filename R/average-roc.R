#' Average curves over folds
#'
#' The vertical mean of several curves: at each specificity, the mean of their sensitivities, with a
#' band of one standard deviation. Where a curve rises straight up, its highest point counts.
#'
#' Averaging compares scores only within a fold. Pooling, that is one curve of all the predictions,
#' also compares scores that came from different fitted models, and falls when their scales differ.
#' Pool to judge one threshold for all folds; average to judge how well each model ranks. Folds
#' share training data, so the band shows their spread and is not a confidence interval.
#'
#' @param curves (list) Two or more curves. Set their `direction`: a guess in each fold flatters the
#'   mean.
#' @param n (whole number) The number of evenly spaced specificities.
#' @param x (rustroc_average_roc) The result.
#' @param add (flag) Draw the line alone, on the current plot.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return A list of class `rustroc_average_roc`: `curve`, a data frame of `specificity`,
#'   `sensitivity`, `sd`, `low` and `high`; `aucs`, each curve's exact full area; and their mean
#'   `auc` and standard deviation `auc.sd`.
#' @references Fawcett T (2006). An introduction to ROC analysis. *Pattern Recognition Letters* 27,
#'   861-874.
#' @examples
#' folds <- split(titanic_scores, titanic_scores$passenger %% 5)
#' curves <- lapply(folds, roc, "survived", "logistic", direction = "<", quiet = TRUE)
#' mean_curve <- average_roc(curves)
#' mean_curve
#' plot(mean_curve)
#' @export
average_roc <- function(curves, n = 101, ...) {
  check_dots(..., .report = abort)
  curves <- as_curve_list(curves, "curves")
  if (length(curves) < 2L) {
    abort("argument", "'curves' must hold at least two curves.")
  }
  if (length(unique(vapply(curves, `[[`, "", "direction"))) > 1L) {
    warn(
      "inconsistent",
      "The curves have different directions. If those were guessed, the mean is too high."
    )
  }
  unit <- unit_of(curves[[1L]])
  alarm_rates <- seq(0, unit, length.out = check_count(n, "n", 2, 1e6))
  heights <- vapply(
    curves,
    function(curve) {
      locate_rates(curve, "specificity", as_rates(alarm_rates, "fpr", curve)$targets)$sensitivity
    },
    alarm_rates
  )
  height <- rowMeans(heights)
  spread <- sqrt(rowSums((heights - height)^2) / (length(curves) - 1))
  aucs <- vapply(curves, raw_area, 0, NULL) * unit
  structure(
    list(
      curve = data.frame(
        specificity = unit - alarm_rates,
        sensitivity = height,
        sd = spread,
        low = pmax(height - spread, 0),
        high = pmin(height + spread, unit)
      ),
      auc = mean(aucs),
      auc.sd = stats::sd(aucs),
      aucs = aucs,
      percent = unit == 100
    ),
    class = "rustroc_average_roc"
  )
}

#' @param x (rustroc_average_roc) The result.
#' @noRd
describe_average <- function(x) {
  paste0("AUC ", format_fixed(x$auc, unit_of(x)), " (SD ", format_fixed(x$auc.sd, unit_of(x)), ")")
}

#' @param x (rustroc_average_roc) The result.
#' @return The mean curve from the origin, with the false positive rate as `x`.
#' @noRd
average_line <- function(x) {
  list(x = c(0, unit_of(x) - x$curve$specificity), y = c(0, x$curve$sensitivity))
}

#' @export
print.rustroc_average_roc <- function(x, ...) {
  cat(
    "Vertical average of ",
    length(x$aucs),
    " ROC curves: mean ",
    describe_average(x),
    "\n",
    sep = ""
  )
  invisible(x)
}

#' @rdname average_roc
#' @export
plot.rustroc_average_roc <- function(x, add = FALSE, ...) {
  line <- average_line(x)
  draw_simple(
    line,
    c("False positive rate", "Sensitivity"),
    unit_of(x),
    add,
    ...,
    .under = function() {
      graphics::polygon(
        c(line$x[-1L], rev(line$x[-1L])),
        c(x$curve$low, rev(x$curve$high)),
        col = "gainsboro",
        border = NA
      )
      graphics::abline(0, 1, col = "darkgrey")
    }
  )
  invisible(x)
}
