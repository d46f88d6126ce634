# Several curves in one plot: a list, or the pairs of many classes.

#' @rdname plot.roc
#' @method plot rustroc_curves
#' @aliases plot.rustroc_curves
#' @rawNamespace S3method(plot, rustroc_curves, draw_curves)
#' @rawNamespace S3method(plot.roc, list, draw_curves)
draw_curves <- function(x, add = FALSE, col = NULL, lty = NULL, legend = TRUE, ...) {
  is_precision <- length(x) > 0L && all(vapply(x, inherits, NA, "rustroc_precision_recall"))
  curves <- if (is_precision) x else as_curve_list(x, "x")
  known <- if (is_precision) unlist(simple_plot_routes) else plot_arguments()
  options <- as.list(route_dots(rlang::enquos(...), list(plot = known))$plot)
  own <- list(add = check_flag(add, "add"), legend = check_flag(legend, "legend"))
  style <- c(own, list(col = col, lty = lty), options)
  if (is_precision) {
    draw_precisions(curves, options, style)
  } else {
    draw_rocs(curves, options, style)
  }
  invisible(x)
}

# A choice of curves can still be drawn together.
#' @export
`[.rustroc_curves` <- function(x, ...) new_result_list(NextMethod())

draw_rocs <- function(curves, options, style) {
  scale <- scale_of(curves[[1L]])
  options$log.from <- frame_log_start(options, false_positive_rates(curves), scale)
  if (!is.null(options$log.from)) {
    warn_thinned_on_log(curves[-1L])
  }
  is_placed <- any(c("print.auc.x", "print.auc.y") %in% names(options))
  has_legend <- style$legend && length(curves) <= max_named_series
  details <- if (isTRUE(options[["print.auc"]]) && has_legend && !is_placed) {
    options$print.auc <- FALSE
    vapply(curves, describe_printed_area, "", options)
  }
  draw_one <- function(at, looks) {
    # Areas that are not in the legend are written one under another.
    highest <- if (is.null(options[["log.from"]])) 0.5 else 1
    arguments <- utils::modifyList(list(print.auc.y = scale * (highest - 0.06 * (at - 1))), options)
    arguments[c("add", "mar", names(looks))] <- c(list(style$add || at > 1L, par("mar")), looks)
    call_method(draw_curve, curves[[at]], arguments)
    place_line(curve_line(curve_points(curves[[at]])))
  }
  draw_series(list(names = names(curves), details = details), draw_one, style, scale)
}

# What `print.auc = TRUE` would write.
describe_printed_area <- function(curve, options) {
  given <- options[intersect(area_arguments, names(options))]
  curve <- with_area(curve, options[["reuse.auc"]] %||% TRUE, given)
  area_label(curve, if (!isFALSE(options[["ci"]])) curve$ci, options[["print.auc.pattern"]])
}

draw_precisions <- function(curves, options, style) {
  scale <- common_scale(vapply(lapply(curves, attributes), scale_of, 0))
  options$log.from <- frame_log_start(options, lapply(curves, .subset2, "recall"), scale)
  draw_one <- function(at, looks) {
    arguments <- c(list(add = style$add || at > 1L), utils::modifyList(options, looks))
    call_method(plot, curves[[at]], arguments)
    fit_to_axis(precision_steps(curves[[at]]))
  }
  draw_series(list(names = distinct_names(curves)), draw_one, style, scale, "bottomleft")
}

# The `curves` of all pairs of classes, and for each the `class` that it finds and the `other`.
class_curves <- function(result) {
  curves <- unname(flatten_curves(result$rocs))
  spec <- spec_of(result$auc)
  # With a score for each class, a stored curve has the score's own class as its controls.
  if (inherits(result, "mv.multiclass.roc")) {
    curves <- lapply(curves, with_classes_swapped)
    if (!is.null(spec)) {
      spec$axis <- setdiff(c("specificity", "sensitivity"), spec$axis)
    }
  }
  curves <- lapply(curves, function(curve) {
    curve$auc <- new_auc(curve, spec)
    curve
  })
  levels <- vapply(curves, function(curve) as.character(.subset2(curve, "levels")), c("", ""))
  names(curves) <- paste(levels[2L, ], "against", levels[1L, ])
  list(curves = curves, class = levels[2L, ], other = levels[1L, ])
}

#' @rdname plot.roc
#' @method plot rustroc_multiclass.roc
#' @aliases plot.rustroc_multiclass.roc
#' @rawNamespace S3method(plot, rustroc_multiclass.roc, draw_classes)
draw_classes <- function(x, ...) {
  draw_curves(class_curves(x)$curves, ...)
  invisible(x)
}
