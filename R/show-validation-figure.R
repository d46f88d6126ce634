# A validation report as one figure of four panels.

report_titles <- c(
  roc = "ROC curve",
  calibration = "Calibration",
  decision = "Decision curve",
  risks = "Risks by class"
)

#' @rdname validation_report
#' @param which (character or NULL) Some of `"roc"`, `"calibration"`, `"decision"` and `"risks"`.
#' @export
plot.rustroc_report <- function(x, which = NULL, ...) {
  style <- route_dots(rlang::enquos(...), list(style = figure_style), abort)$style
  figures <- report_figures(x, which)
  if (length(figures) > 1L) {
    old <- par(c("mfrow", "cex"))
    on.exit(par(old))
    par(mfrow = c(ceiling(length(figures) / 2), 2L))
  }
  for (title in names(figures)) {
    draw_figure(figures[[title]], utils::modifyList(list(main = title), as.list(style)))
  }
  invisible(x)
}

#' @rdname validation_report
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_report <- function(object, which = NULL, ...) {
  route_dots(rlang::enquos(...), report = abort)
  figures <- report_figures(object, which)
  titled <- function(figure, title) as_ggplot(figure) + ggplot2::ggtitle(title)
  plots <- Map(titled, figures, names(figures))
  if (length(plots) == 1L) {
    return(plots[[1L]])
  }
  place <- function(plot, turn) {
    # Laying a plot out needs a device, so that waits until it is drawn.
    grob <- grid::delayGrob(ggplot2::ggplotGrob(plot), list(plot = plot))
    ggplot2::annotation_custom(grob, turn %% 2, turn %% 2 + 1, -(turn %/% 2) - 1, -(turn %/% 2))
  }
  frame <- ggplot2::coord_cartesian(c(0, 2), c(-ceiling(length(plots) / 2), 0), expand = FALSE)
  panels <- unname(Map(place, plots, seq_along(plots) - 1L))
  ggplot2::ggplot() + panels + frame + ggplot2::theme_void()
}

# Figures under their titles.
report_figures <- function(report, which) {
  curve <- report$calibration.curve
  lacking <- c(if (all(is.na(curve$estimate))) "calibration", if (is.null(curve)) "risks")
  held <- setdiff(names(report_titles), lacking)
  which <- vapply(if (length(which) > 0L) which else held, choose_one, "", held, "which")
  facts <- about_table(report$gains)
  figure_of <- function(name) {
    switch(
      name,
      roc = roc_of_gains(long_table(report$gains, facts), facts),
      calibration = table_figure(curve, list()),
      decision = table_figure(report$decision.curve, list()),
      risks = risks_figure(about_table(curve))
    )
  }
  stats::setNames(lapply(which, figure_of), report_titles[which])
}

# Frequency polygons of the risks that a calibration curve has beneath it.
risks_figure <- function(facts) {
  spread <- hide_groups(facts$spread, facts$groups)
  keys <- columns_before(spread, "risk")
  # Lines need wider bins than bars do, so five neighbours are joined.
  turn <- stats::ave(spread$risk, vctrs::vec_group_id(keys), FUN = seq_along)
  bin <- vctrs::vec_group_id(cbind(keys, ceiling(turn / 5)))
  of_class <- function(name, shares) {
    sums <- cbind(x = stats::ave(spread$risk, bin), estimate = stats::ave(shares, bin, FUN = sum))
    cbind(keys, Outcome = name, sums)[!duplicated(bin), ]
  }
  points <- rbind(of_class("case", spread$cases), of_class("control", spread$controls))
  figure <- bare_line_figure(points, facts, "Predicted risk", "Share of the class")
  figure$marks <- figure$marks[1L]
  figure$panels <- new_panels(figure$rows, ".panel", ncol = nlevels(figure$rows$.panel) %/% 2L)
  figure$x$is_log <- facts$is.log
  figure
}
