#' Plot a curve
#'
#' `plot()` and `plot.roc()` draw a curve in base graphics; `lines()` and `lines.roc()` add one. For
#' ggplot2, see [autoplot()][autoplot.roc] and [ggroc()].
#'
#' The horizontal coordinate is always specificity, running from 1 on the left to 0 on the right.
#' `legacy.axes` changes its labels only. A long curve is thinned to the points that can be seen.
#'
#' @param x (roc, smooth.roc or list) A curve, a list of curves to draw together, or
#'   [data][forwarding].
#' @param legend (flag) For a list, name the curves in a legend.
#' @param add (flag) Draw on the current plot.
#' @param reuse.auc (flag) As for [ci.auc()].
#' @param axes (flag) Draw the axes.
#' @param legacy.axes (flag) Label the horizontal axis as 1 - specificity.
#' @param xlim,ylim,xlab,ylab,asp,mar,mgp (as in [plot()] and [par()]) The frame of a new plot.
#' @param col,lty,lwd,type (as in [lines()]) The line. For a list, `col` and `lty` may have a value
#'   for each curve.
#' @param identity (flag) Draw the diagonal.
#' @param identity.col,identity.lty,identity.lwd (as in [abline()]) The diagonal's style.
#' @param print.thres (flag, string or numeric) The thresholds to mark, as `x` of [coords()]. `TRUE`
#'   is `"best"`.
#' @param print.thres.pattern (string) A [sprintf()] format for threshold, specificity, sensitivity.
#' @param print.thres.pch,print.thres.cex,print.thres.col (as in [points()]) The marks.
#' @param print.thres.adj,print.thres.pattern.cex (as in [text()]) Their labels.
#' @param print.thres.best.method,print.thres.best.weights (string, two numbers) As for [coords()].
#' @param print.auc (flag) Write the area, with its interval if the curve has one.
#' @param print.auc.pattern (string) A [sprintf()] format for the area, and the two limits if any.
#' @param print.auc.x,print.auc.y,print.auc.adj,print.auc.col,print.auc.cex (as in [text()]) That
#'   text.
#' @param grid (flag or numeric) Draw a grid, or give its spacing; two values for the vertical and
#'   the horizontal lines.
#' @param grid.v,grid.h (numeric) The places of those lines, instead.
#' @param grid.lty,grid.lwd,grid.col (as in [abline()]) Their style, one or two values each.
#' @param auc.polygon,max.auc.polygon (flag) Shade the area, and the most that it could be.
#' @param auc.polygon.col,auc.polygon.lty,auc.polygon.density,auc.polygon.angle,auc.polygon.border
#'   (as in [polygon()]) The first shading.
#' @param max.auc.polygon.col,max.auc.polygon.lty,max.auc.polygon.density (as in [polygon()]) The
#'   second shading.
#' @param max.auc.polygon.angle,max.auc.polygon.border (as in [polygon()]) The second shading.
#' @param ci (flag) Draw the curve's interval.
#' @param ci.type,ci.col (string, colour) `type` and `col` of [plot.ci], or `"no"`.
#' @param ... (any) Graphical parameters, and arguments of [auc()] and [roc()].
#' @return The curve, invisibly.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' plot(curves$logistic, print.auc = TRUE, print.thres = TRUE, auc.polygon = TRUE)
#' lines(curves$neural_net, col = "#D55E00")
#' @export plot.roc
#' @usage NULL
plot.roc <- function(x, ...) UseMethod("plot.roc")

#' @rdname plot.roc
#' @method plot.roc roc
#' @aliases plot.roc.roc
#' @rawNamespace S3method(plot.roc, roc, draw_curve)
#' @rawNamespace S3method(plot.roc, smooth.roc, draw_curve)
#' @rawNamespace S3method(plot, rustroc_roc, draw_curve)
#' @rawNamespace S3method(plot, rustroc_smooth.roc, draw_curve)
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
  ...
) {
  routes <- list(area = area_arguments, frame = frame_arguments, style = graphical_parameters)
  routed <- route_dots(rlang::enquos(...), routes)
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
  if (!add) {
    old <- par(mar = mar, mgp = mgp)
    on.exit(par(old))
    frame <- list(
      xlim = xlim,
      ylim = ylim,
      asp = asp,
      ylab = ylab %||% axis_title("Sensitivity", unit),
      xlab = xlab %||% axis_title(paste0(if (legacy.axes) paste(unit, "- "), "Specificity"), unit)
    )
    draw_frame(c(frame, routed$frame), unit, axes, legacy.axes, draw)
  }
  vertical <- if (missing(grid.v)) grid_lines(grid[1L], unit) else grid.v
  if (missing(grid.h)) {
    grid.h <- if (length(grid) == 1L) vertical else grid_lines(grid[2L], unit)
  }
  draw_grid(
    list(v = vertical, h = grid.h),
    list(lty = grid.lty, lwd = grid.lwd, col = grid.col),
    draw
  )
  if (max.auc.polygon) {
    draw(
      graphics::polygon,
      band_outline(curve),
      col = max.auc.polygon.col,
      lty = max.auc.polygon.lty,
      density = max.auc.polygon.density,
      angle = max.auc.polygon.angle,
      border = max.auc.polygon.border
    )
  }
  ci.type <- choose_one(ci.type, c("bars", "shape", "no"), "ci.type")
  interval <- if (ci) curve$ci
  layer <- interval_layer(interval, ci.type)
  if (layer == "shape") {
    draw_interval(interval, layer, ci.col, draw)
  }
  if (auc.polygon) {
    draw(
      graphics::polygon,
      area_outline(curve),
      col = auc.polygon.col,
      lty = auc.polygon.lty,
      density = auc.polygon.density,
      angle = auc.polygon.angle,
      border = auc.polygon.border
    )
  }
  if (identity) {
    draw(graphics::abline, unit, -1, col = identity.col, lty = identity.lty, lwd = identity.lwd)
  }
  line <- curve_line(curve_points(curve), type)
  draw(graphics::lines, line, type = type, col = col, lty = lty, lwd = lwd)
  if (layer == "bars") {
    draw_interval(interval, layer, ci.col, draw)
  }
  rule <- best_rule(print.thres.best.method, print.thres.best.weights)
  marks <- threshold_points(curve, print.thres, "print.thres", rule)
  if (!is.null(marks)) {
    at <- list(x = marks$specificity, y = marks$sensitivity)
    draw(
      graphics::points,
      at,
      pch = print.thres.pch,
      cex = print.thres.cex,
      col = print.thres.col
    )
    draw(
      graphics::text,
      at,
      labels = threshold_labels(marks, print.thres.pattern, unit),
      adj = print.thres.adj,
      cex = print.thres.pattern.cex,
      col = print.thres.col
    )
  }
  if (print.auc) {
    draw(
      graphics::text,
      print.auc.x,
      print.auc.y,
      area_label(curve, interval, print.auc.pattern),
      adj = print.auc.adj,
      cex = print.auc.cex,
      col = print.auc.col
    )
  }
  invisible(x)
}

#' @rdname plot.roc
#' @export lines.roc
#' @usage NULL
lines.roc <- function(x, ...) UseMethod("lines.roc")

#' @rdname plot.roc
#' @method lines.roc roc
#' @aliases lines.roc.roc
#' @rawNamespace S3method(lines.roc, roc, add_curve)
#' @rawNamespace S3method(lines.roc, smooth.roc, add_curve)
#' @rawNamespace S3method(lines, rustroc_roc, add_curve)
#' @rawNamespace S3method(lines, rustroc_smooth.roc, add_curve)
add_curve <- function(x, lwd = 2, type = "l", ...) {
  routed <- route_dots(rlang::enquos(...), list(style = graphical_parameters))
  line <- curve_line(curve_points(as_curve(x, "x")), type)
  painter(routed$style)(graphics::lines, line, lwd = lwd, type = type)
  invisible(x)
}

plot_arguments <- function() {
  unique(c(
    setdiff(argument_names(draw_curve), "x"),
    area_arguments,
    frame_arguments,
    graphical_parameters
  ))
}

#' @rdname plot.roc
#' @method plot rustroc_curves
#' @aliases plot.rustroc_curves
#' @rawNamespace S3method(plot, rustroc_curves, draw_curves)
#' @rawNamespace S3method(plot.roc, list, draw_curves)
draw_curves <- function(x, add = FALSE, col = NULL, lty = 1, legend = TRUE, ...) {
  is_precision <- all(vapply(x, inherits, NA, "rustroc_precision_recall"))
  curves <- if (is_precision) x else as_curve_list(x, "x")
  known <- if (is_precision) unlist(simple_plot_routes) else plot_arguments()
  options <- as.list(route_dots(rlang::enquos(...), list(plot = known))$plot)
  col <- rep_len(col %||% series_colours, length(curves))
  lty <- rep_len(lty, length(curves))
  for (index in seq_along(curves)) {
    own <- list(add = add || index > 1L, col = col[index], lty = lty[index])
    if (!is_precision && is.null(options$print.auc.y)) {
      # The areas are written one under another.
      own$print.auc.y <- scale_of(curves[[index]]) * (0.56 - 0.06 * index)
    }
    call_method(if (is_precision) plot else draw_curve, curves[[index]], c(own, options))
  }
  if (check_flag(legend, "legend")) {
    place <- if (is_precision) "bottomleft" else "bottomright"
    graphics::legend(
      place,
      distinct_names(curves),
      col = col,
      lty = lty,
      lwd = options$lwd %||% 2,
      bty = "n"
    )
  }
  invisible(x)
}
