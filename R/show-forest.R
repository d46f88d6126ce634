# Estimates side by side: a forest plot, or for very many their ranking.

# The keys that name a forest plot's `rows`, `series` and `panels`.
forest_roles <- function(view) {
  varying <- varying_keys(view)
  count <- function(keys) vctrs::vec_unique_count(view$labels[keys])
  # Markers are what one compares, so they stand side by side within each group. Readers and
  # levels are the rows, whatever is compared.
  unpooled <- setdiff(varying, c("reader", names(view$pooled)))
  compared <- utils::tail(c(unpooled, intersect(view$subject, varying)), 1L)
  others <- setdiff(varying, compared)
  # Long names have more room in a legend, which also gives them only once for all panels.
  is_crowded <- function(key) {
    names <- wrap_text(unique(view$labels[[key]]), text_room[["half"]])
    max(stringi::stri_count_fixed(names, "\n")) >= if (view$is_mixed) 1 else 3
  }
  for_legend <- if (length(varying) > 1L) list(compared, others) else Filter(is_crowded, varying)
  series <- Find(function(keys) count(keys) <= length(series_colours), for_legend)
  panels <- if (length(varying) > 1L && is.null(series)) others
  if (!is.null(view$within) && !is.null(view$pooled)) {
    series <- if (identical(series, compared)) series
    panels <- setdiff(unpooled, series)
  }
  named <- if (length(varying) > 0L || view$is_mixed) varying else view$subject
  list(rows = setdiff(named, c(series, panels)), series = series, panels = panels)
}

forest_figure <- function(view, roles, numbers) {
  panels <- nlevels(figure_rows(view, NULL, roles$panels)$.panel)
  # A panel's title and axis take about as much height as two estimates with their numbers.
  has_room <- nrow(view$rows) + 2 * (panels - 1) <= 14
  numbers <- check_flag(numbers %||% has_room, "numbers")
  is_one_column <- numbers || panels <= 2L
  view <- with_counts(view, roles)
  rows <- figure_rows(view, roles$series, roles$panels, room = if (is_one_column) 18 else 9)
  is_one_key <- length(roles$rows) == 1L
  names <- describe_keys(view, roles$rows, if (!is_one_key) setdiff(roles$rows, view$subject))
  top_down <- function(turns) factor(turns, rev(levels(turns)))
  rows$.label <- top_down(wrapped_factor(names, text_room[["half"]]))
  rows$.turn <- top_down(rows$.series)
  scale <- view$scale %||% 1
  written <- if (numbers) describe_limits(rows$estimate, rows$.low, rows$.high, scale)
  rows$.numbers <- if (numbers || !is.null(rows$.counts)) trimws(paste(written, rows$.counts))
  rows$.across <- share_of_axis(rows, view)
  # Some rows, such as "treat all", belong to one measure only.
  free <- if (view$is_mixed) c("x", if (is_one_column && is.null(roles$series)) "y")
  new_figure(
    rows,
    c(x = "estimate", y = ".label", group = ".turn"),
    c(list(chance_mark(rows, view, "x")), forest_marks(rows, view)),
    quantity_axis(view),
    list(title = if (is_one_key && !roles$rows %in% view$subject) key_title(view, roles$rows)),
    estimate_legend(rows, view, roles$series),
    panels = new_panels(rows, ".panel", free, if (is_one_column) 1L),
    caption = estimate_caption(view, "Bars", unlist(roles), view$counts)
  )
}

# The view of means over levels: each one's levels if they were kept, itself, and its prediction.
level_view <- function(rows, facts) {
  own <- c("Mean", "Prediction")
  levels <- vctrs::vec_rbind(!!!rows$.levels)
  origin <- rep(seq_along(rows$.levels), vapply(rows$.levels, nrow, 0L))
  rows$.levels <- NULL
  each <- vctrs::vec_slice(rows, origin)
  each[names(levels)[-1L]] <- levels[-1L]
  predicted <- rows
  predicted[c("conf.low", "conf.high")] <- rows[c("pred.low", "pred.high")]
  predicted[intersect(paste0("n.", counted), names(rows))] <- NA
  labels <- ifelse(levels$level %in% own, paste0("'", levels$level, "'"), levels$level)
  key <- stats::setNames(list(c(labels, rep(own, each = nrow(rows)))), hidden_name(facts$within))
  rows <- list2DF(c(key, vctrs::vec_rbind(each, rows, predicted)))
  facts$groups[facts$within] <- facts$within
  facts$pooled <- stats::setNames(own[1L], names(key))
  facts$key <- "Prediction: the interval for the true value in a new level."
  estimate_view(rows[!is.na(rows$estimate), ], facts)
}

forest_marks <- function(rows, view) {
  has_dividers <- nlevels(rows$.series) > 1L && nlevels(rows$.label) > 1L
  between <- data.frame(y = seq_len(nlevels(rows$.label) - 1L) + 0.5)
  bars <- c(xmin = ".low", xmax = ".high", by_series(c("colour", "shape")))
  bar_looks <- list(orientation = "y", size = 0.25, stroke = 0.6)
  pooled <- if (!is.null(view$pooled)) rows[rows[[names(view$pooled)]] %in% view$pooled, ]
  diamond <- list(shape = 18, size = 3, show.legend = FALSE)
  text <- c(label = ".numbers", hjust = ".across")
  list(
    if (has_dividers) new_mark("hline", c(yintercept = "y"), between, list(colour = "grey92")),
    new_mark("pointrange", bars, fixed = bar_looks, dodged = TRUE),
    if (NROW(pooled) > 0L) new_mark("point", by_series("colour"), pooled, diamond, dodged = TRUE),
    if (!is.null(rows$.numbers)) {
      new_mark("text", text, fixed = list(vjust = -0.75, size = note_size), dodged = TRUE)
    }
  )
}

# Each estimate's cases and subjects go with the name of the row, series or panel that settles them,
# or else into `.counts`. The caption says what the `counts` are.
with_counts <- function(view, roles) {
  rows <- view$rows
  cases <- rows[["n.events"]] %||% rows[["n.cases"]] %||% (rows[["tp"]] + rows[["fn"]])
  controls <- rows[["n.controls"]] %||% (rows[["fp"]] + rows[["tn"]])
  subjects <- rows[["n.subjects"]] %||% (cases + controls)
  # Cells that are weighted for censoring count nobody.
  if (all(is.na(cases)) || !rlang::is_integerish(c(cases, subjects))) {
    return(view)
  }
  counts <- paste0(format_count(cases), "/", format_count(subjects))
  what <- if (is.null(rows[["n.events"]])) "cases/subjects" else "events/subjects"
  what <- paste0(what, if (!is.null(rows[["n.cases"]]) && !is.null(rows[["time"]])) " not censored")
  if (all(counts == counts[1L])) {
    return(c(view, list(counts = paste0(capitalise(what), ": ", counts[1L]))))
  }
  distinct <- function(...) vctrs::vec_unique_count(data.frame(...))
  settles <- function(keys) distinct(view$labels[keys], counts) == distinct(view$labels[keys])
  key <- utils::tail(Find(settles, roles), 1L)
  # A prediction has no subjects.
  brackets <- ifelse(is.na(cases), "", paste0(" [", counts, "]"))
  if (is.null(key)) {
    view$rows$.counts <- trimws(brackets)
  } else {
    view$labels[[key]] <- paste0(view$labels[[key]], brackets)
  }
  c(view, list(counts = paste("In brackets:", what)))
}

# How far along its axis each estimate lies. Text that is justified by this stays in the panel.
share_of_axis <- function(rows, view) {
  places <- as.matrix(rows[c("estimate", ".low", ".high", ".chance")])
  is_log <- isTRUE(view$is_log) | rows$.measure %in% view$is_log
  places[is_log, ] <- log(places[is_log, ])
  places[!is.finite(places)] <- NA
  share <- function(own) {
    known <- stats::na.omit(c(places[own, ]))
    is_spread <- length(unique(known)) > 1L
    if (is_spread) (places[own, 1L] - min(known)) / diff(range(known)) else 0.5
  }
  shares <- stats::ave(as.numeric(seq_len(nrow(rows))), rows$.measure, FUN = share)
  replace(shares, rows$estimate %in% Inf, 1)
}

# Estimates against their rank, for more markers or groups than can be named.
ranked_figure <- function(view, roles) {
  panels <- c(roles$series, roles$panels)
  view <- slice_view(view, order(-view$rows$estimate, na.last = NA))
  rows <- figure_rows(view, NULL, panels)
  rows$.rank <- stats::ave(seq_len(nrow(rows)), rows$.panel, FUN = seq_along)
  has_tests <- !is.null(rows[["p.adjusted"]])
  verdicts <- c("Adjusted p < 0.05", "Others")
  rows$.series <- factor(verdicts[if (has_tests) 2L - (rows$p.adjusted < 0.05) %in% TRUE else 2L])
  looks <- list(colour = c("#D55E00", "black"), linetype = c(1, 1), shape = c(2, 16))
  ranked <- if (length(roles$rows) == 1L) key_title(view, roles$rows) else "Groups"
  bars <- new_mark("linerange", c(ymin = ".low", ymax = ".high"), fixed = list(colour = "grey82"))
  points <- new_mark("point", by_series(c("colour", "shape")), fixed = list(size = 0.8))
  new_figure(
    rows,
    c(x = ".rank", y = "estimate"),
    list(bars, chance_mark(rows, view, "y"), points),
    list(title = paste0(ranked, ", by rank")),
    quantity_axis(view),
    new_legend(verdicts, has_tests, looks = looks),
    panels = new_panels(rows, ".panel", if (view$is_mixed) "y"),
    caption = estimate_caption(view, "Grey bars", c(roles$rows, panels))
  )
}
