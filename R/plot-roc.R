#' Plot a curve
#'
#' `plot()` and `plot.roc()` draw a curve in base graphics; `lines()` and `lines.roc()` add one. For
#' ggplot2, see [autoplot()][autoplot.roc] and [ggroc()].
#'
#' The horizontal coordinate is always specificity, running from 1 on the left to 0 on the right.
#' `legacy.axes` changes its labels only. A long curve is thinned to the points that can be seen.
#'
#' @param x (roc, smooth.roc, formula or vector) A curve, or a formula or outcome for [roc()].
#' @param predictor,data (vector, data frame) Data for [roc()].
#' @param add (flag) Draw on the current plot.
#' @param reuse.auc (flag) As for [ci.auc()].
#' @param axes (flag) Draw the axes.
#' @param legacy.axes (flag) Label the horizontal axis as 1 - specificity.
#' @param xlim,ylim,xlab,ylab,asp,mar,mgp (as in [plot()] and [par()]) The frame of a new plot.
#' @param col,lty,lwd,type (as in [lines()]) The curve.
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
  check_dots(..., .used = c(area_arguments, frame_arguments, graphical_parameters))
  curve <- if (print.auc || auc.polygon || max.auc.polygon) {
    with_area(x, reuse.auc, ...)
  } else {
    as_curve(x)
  }
  unit <- unit_of(curve)
  draw <- painter(...)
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
    draw_frame(c(frame, pick_dots(..., .wanted = frame_arguments)), unit, axes, legacy.axes, draw)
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
  draw(graphics::lines, curve_line(curve, type), type = type, col = col, lty = lty, lwd = lwd)
  if (layer == "bars") {
    draw_interval(interval, layer, ci.col, draw)
  }
  marks <- threshold_points(curve, print.thres, print.thres.best.method, print.thres.best.weights)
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
#' @method plot.roc formula
#' @aliases plot.roc.formula
#' @rawNamespace S3method(plot.roc, formula, draw_formula)
draw_formula <- function(x, data, ...) {
  invisible(on_formula(draw_curve, plot_arguments(), x, data, ..., .call = match.call()))
}

#' @rdname plot.roc
#' @method plot.roc default
#' @aliases plot.roc.default
#' @rawNamespace S3method(plot.roc, default, draw_vectors)
draw_vectors <- function(x, predictor, ...) {
  invisible(on_vectors(draw_curve, plot_arguments(), x, predictor, ..., .call = match.call()))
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
  check_dots(..., .used = graphical_parameters)
  painter(...)(graphics::lines, curve_line(as_curve(x), type), lwd = lwd, type = type)
  invisible(x)
}

#' @rdname plot.roc
#' @method lines.roc formula
#' @aliases lines.roc.formula
#' @rawNamespace S3method(lines.roc, formula, add_formula)
add_formula <- function(x, data, ...) {
  invisible(on_formula(
    add_curve,
    c("type", graphical_parameters),
    x,
    data,
    ...,
    .call = match.call()
  ))
}

#' @rdname plot.roc
#' @method lines.roc default
#' @aliases lines.roc.default
#' @rawNamespace S3method(lines.roc, default, add_vectors)
add_vectors <- function(x, predictor, ...) {
  invisible(on_vectors(
    add_curve,
    c("type", graphical_parameters),
    x,
    predictor,
    ...,
    .call = match.call()
  ))
}

plot_arguments <- function() {
  unique(c(argument_names(draw_curve)[-1L], area_arguments, frame_arguments, graphical_parameters))
}

#' @param curve (roc or smooth.roc) The curve that `roc()` built.
#' @param ... (any) The user's dots.
#' @noRd
draw_within_roc <- function(curve, ...) {
  do.call(draw_curve, c(list(curve), pick_dots(..., .wanted = plot_arguments())), quote = TRUE)
}
