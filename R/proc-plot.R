#' Plot a curve
#'
#' `plot()` and `plot.roc()` draw a curve in base graphics; `lines()` and `lines.roc()` add one. For
#' ggplot2, see [autoplot()][autoplot.roc] and [ggroc()].
#'
#' The horizontal coordinate is specificity, from 1 on the left to 0 on the right. Every figure
#' thins a long curve to what can be seen.
#'
#' @section Several curves:
#' `plot()` draws on one square the curves of a formula with several markers, or of
#' [multiclass.roc()]. For a plain list of curves, call `plot.roc()`. They are told apart as in
#' [autoplot()][autoplot.roc]. The legend goes under the diagonal if it fits, and otherwise beside
#' or below the square. It gives the areas, unless you set `print.auc = FALSE` or say where to write
#' them. For a journal's single column, use `pdf(width = 3.35, height = 4.3, pointsize = 8)`.
#'
#' @section A logarithmic axis:
#' `log = "x"` shows how a marker does at false positive rates such as 0.001. A rate of 0 lies off
#' this axis. What this package adds finds its place on it, but `points()`, `text()` and
#' `print.auc.x` need the false positive rate as their coordinate. With `xlim`, it is specificity
#' that goes on the logarithmic scale, as in pROC.
#'
#' @param x (roc, smooth.roc, multiclass.roc, auc, ci.auc or list) One or more curves, or
#'   [data][forwarding]. An area is drawn as its curve, with a legend.
#' @param add,axes,legend (flag) Draw on the current plot; draw the axes; name several curves in a
#'   legend.
#' @param log (string) `"x"` puts the false positive rate, or the recall, on a logarithmic axis.
#' @param log.from (number or NULL) Where that axis starts, in the curve's unit. By default it is
#'   the curves' lowest rate above 0, kept between one in a million and 0.1.
#' @param reuse.auc (flag) As for [ci.auc()].
#' @param legacy.axes (flag) Label the horizontal axis as 1 - specificity, which moves nothing.
#' @param xlim,ylim,xlab,ylab,asp,mar,mgp (as in [plot()] and [par()]) The frame of a new plot.
#' @param col,lty,lwd,type (as in [lines()]) The line. `col` and `lty` may have a value for each
#'   curve.
#' @param identity (flag) Draw the diagonal.
#' @param identity.col,identity.lty,identity.lwd (as in [abline()]) Its style.
#' @param print.thres (flag, string or numeric) The thresholds to mark, as `x` of [coords()]. `TRUE`
#'   is `"best"`.
#' @param print.thres.pattern (string) A [sprintf()] format for threshold, specificity, sensitivity.
#' @param print.thres.pch,print.thres.cex,print.thres.col (as in [points()]) The marks.
#' @param print.thres.adj,print.thres.pattern.cex (as in [text()]) Their labels.
#' @param print.thres.best.method,print.thres.best.weights (string, two numbers) As for [coords()].
#' @param print.auc (flag) Write the area, with any interval.
#' @param print.auc.pattern (string) A [sprintf()] format for the area and any limits.
#' @param print.auc.x,print.auc.y,print.auc.adj,print.auc.col,print.auc.cex (as in [text()]) That
#'   text.
#' @param grid (flag or numeric) Draw a grid, or give its spacing.
#' @param grid.v,grid.h (numeric) The places of its lines, instead.
#' @param grid.lty,grid.lwd,grid.col (as in [abline()]) Their style. Like `grid`, each may have a
#'   second value for the horizontal lines.
#' @param auc.polygon,max.auc.polygon (flag) Shade the area, and the most that it could be.
#' @param auc.polygon.col,auc.polygon.lty,auc.polygon.density,auc.polygon.angle,auc.polygon.border
#'   (as in [polygon()]) The first shading.
#' @param max.auc.polygon.col,max.auc.polygon.lty,max.auc.polygon.density (as in [polygon()]) The
#'   second shading.
#' @param max.auc.polygon.angle,max.auc.polygon.border (as in [polygon()]) Its angle and border.
#' @param ci (flag) Draw the curve's interval.
#' @param ci.type,ci.col (string, colour) `type` and `col` of [plot.ci], or `"no"`.
#' @param ... (any) Graphical parameters, and arguments of [auc()].
#' @return The curve, invisibly.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' plot(curves$logistic, print.auc = TRUE, print.thres = TRUE, auc.polygon = TRUE)
#' lines(curves$neural_net, col = "#D55E00", lty = 2)
#' plot(curves, print.auc = TRUE, log = "x")
#' @export plot.roc
#' @usage NULL
plot.roc <- function(x, ...) UseMethod("plot.roc")

#' @eval public_method(draw_curve, "plot.roc", curve_classes)
#' @eval s3_method(draw_curve, "plot", ours(curve_classes))
draw_curve <- function(
  x,
  add = FALSE,
  reuse.auc = TRUE,
  axes = TRUE,
  legacy.axes = FALSE,
  xlim = c(unit, 0),
  ylim = c(0, unit),
  xlab = NULL,
  ylab = NULL,
  asp = 1,
  mar = c(4, 4, 2, 2) + 0.1,
  mgp = c(2.5, 1, 0),
  col = par("col"),
  lty = par("lty"),
  lwd = 2,
  type = "l",
  identity = !add,
  identity.col = "darkgrey",
  identity.lty = 1,
  identity.lwd = 1,
  print.thres = FALSE,
  print.thres.pch = 20,
  print.thres.adj = c(-0.05, 1.25),
  print.thres.col = "black",
  print.thres.pattern = NULL,
  print.thres.cex = par("cex"),
  print.thres.pattern.cex = print.thres.cex,
  print.thres.best.method = NULL,
  print.thres.best.weights = c(1, 0.5),
  print.auc = FALSE,
  print.auc.pattern = NULL,
  print.auc.x = unit / 2,
  print.auc.y = unit / 2,
  print.auc.adj = c(0, 1),
  print.auc.col = col,
  print.auc.cex = par("cex"),
  grid = FALSE,
  grid.v = NULL,
  grid.h = NULL,
  grid.lty = 3,
  grid.lwd = 1,
  grid.col = "#DDDDDD",
  auc.polygon = FALSE,
  auc.polygon.col = "gainsboro",
  auc.polygon.lty = par("lty"),
  auc.polygon.density = NULL,
  auc.polygon.angle = 45,
  auc.polygon.border = NULL,
  max.auc.polygon = FALSE,
  max.auc.polygon.col = "#EEEEEE",
  max.auc.polygon.lty = par("lty"),
  max.auc.polygon.density = NULL,
  max.auc.polygon.angle = 45,
  max.auc.polygon.border = NULL,
  ci = !is.null(x$ci),
  ci.type = c("bars", "shape", "no"),
  ci.col = NULL,
  ...,
  log = "",
  log.from = NULL
) {
  routes <- list(area = area_arguments, frame = frame_arguments, style = graphical_parameters)
  routed <- route_dots(capture_dots(...), routes)
  if (is.list(add)) {
    abort("argument", "plot() draws one curve.", "Give several as plot.roc(list(first, second)).")
  }
  curve <- if (print.auc || auc.polygon || max.auc.polygon) {
    with_area(x, reuse.auc, routed$area)
  } else {
    as_curve(x)
  }
  unit <- scale_of(curve)
  draw <- painter(routed$style)
  arguments <- environment()
  # The arguments for one part of the plot, under the names that its drawing function knows.
  style <- function(part, names) stats::setNames(mget(paste0(part, ".", names), arguments), names)
  pen <- c("col", "lty", "lwd")
  shading <- c("col", "lty", "density", "angle", "border")
  if (!add) {
    old <- par(mar = mar, mgp = mgp)
    on.exit(par(old))
    asked <- list(log = log, log.from = log.from, xlim = if (!missing(xlim)) xlim)
    from <- frame_log_start(asked, list(curve_trace(curve)))
    explain_log_limits(log, asked$xlim)
    across <- paste0(if (legacy.axes) paste(unit, "- "), "Specificity")
    usual <- if (is.null(from) || legacy.axes) c(across, roc_titles[2L]) else roc_titles
    usual[2L] <- name_time(usual[2L], .subset2(empirical(curve), "horizon")$times)
    titles <- axis_title(usual, unit)
    frame <- list(xlab = xlab %||% titles[1L], ylab = ylab %||% titles[2L])
    frame <- c(frame, list(xlim = xlim, ylim = ylim, asp = asp, log = log), routed$frame)
    draw_frame(frame, unit, axes, legacy.axes, draw, from)
  }
  log_frame <- current_log_frame()
  is_log <- !is.null(log_frame)
  vertical <- if (missing(grid.v)) grid_lines(grid[1L], unit) else grid.v
  if (missing(grid.h)) {
    grid.h <- if (length(grid) == 1L) vertical else grid_lines(grid[2L], unit)
  }
  is_by_decade <- is_log && missing(grid.v) && !is.null(vertical)
  vertical <- if (is_by_decade) log_ticks(log_frame$edge, unit) else across_plot(vertical)
  draw_grid(list(v = vertical, h = grid.h), style("grid", pen), draw)
  if (max.auc.polygon) {
    draw(graphics::polygon, place_line(band_outline(curve)), !!!style("max.auc.polygon", shading))
  }
  interval <- if (ci) curve$ci
  layer <- interval_layer(interval, choose_one(ci.type, c("bars", "shape", "no"), "ci.type"))
  if (layer == "shape") {
    draw_interval(interval, layer, ci.col, draw)
  }
  if (auc.polygon) {
    draw(graphics::polygon, place_line(area_outline(curve)), !!!style("auc.polygon", shading))
  }
  if (identity && is_log) {
    draw(graphics::lines, fit_to_axis(diagonal_trace(unit)), !!!style("identity", pen))
  } else if (identity) {
    draw(graphics::abline, unit, -1, !!!style("identity", pen))
  }
  draw(graphics::plot.xy, placed_curve(curve, type), type = type, col = col, lty = lty, lwd = lwd)
  if (layer == "bars") {
    draw_interval(interval, layer, ci.col, draw)
  }
  delayedAssign("rule", best_rule(print.thres.best.method, print.thres.best.weights))
  marks <- threshold_points(curve, print.thres, "print.thres", log_frame$edge, rule)
  if (!is.null(marks)) {
    at <- list(x = across_plot(marks$specificity), y = marks$sensitivity)
    draw(graphics::points, at, !!!style("print.thres", c("pch", "cex", "col")))
    labels <- threshold_labels(marks, print.thres.pattern, unit)
    # On a logarithmic axis the usual thresholds lie at the right, and the upper left is free.
    if (is_log && missing(print.thres.adj) && runs_off_right(at$x, labels)) {
      print.thres.adj <- c(1.05, -0.5)
    }
    text <- c(style("print.thres", c("adj", "col")), style("print.thres.pattern", "cex"))
    draw(graphics::text, at, labels = labels, !!!text)
  }
  if (print.auc) {
    # On a logarithmic axis the curve crosses the middle, and the upper left is free.
    if (is_log && missing(print.auc.x)) {
      print.auc.x <- graphics::grconvertX(0.05, "npc")
      print.auc.y <- if (missing(print.auc.y)) unit else print.auc.y
    }
    text <- style("print.auc", c("x", "y", "adj", "cex", "col"))
    draw(graphics::text, !!!text, labels = area_label(curve, interval, print.auc.pattern))
  }
  invisible(x)
}

#' @rdname plot.roc
#' @export lines.roc
#' @usage NULL
lines.roc <- function(x, ...) UseMethod("lines.roc")

#' @eval public_method(add_curve, "lines.roc", curve_classes, "plot.roc")
#' @eval s3_method(add_curve, "lines", ours(curve_classes))
add_curve <- function(x, lwd = 2, type = "l", ...) {
  routed <- route_dots(capture_dots(...), list(style = graphical_parameters))
  line <- placed_curve(as_curve(x, "x"), type)
  painter(routed$style)(graphics::plot.xy, line, lwd = lwd, type = type)
  invisible(x)
}

plot_arguments <- function() {
  own <- setdiff(argument_names(draw_curve), "x")
  unique(c(own, area_arguments, frame_arguments, graphical_parameters))
}

explain_log_limits <- function(log, xlim) {
  if (identical(log, "x") && isTRUE(xlim[1L] < xlim[2L])) {
    inform(
      "log_specificity",
      "With 'xlim', it is specificity that goes on the logarithmic axis, as in pROC.",
      "For false positive rates, give log.from = {format(xlim[1L])} in place of 'xlim'."
    )
  }
}
