# How several lines are told apart, in colour and without it.

# Okabe and Ito's palette, blue first and without the yellow, which is hard to see as a line.
series_colours <- unname(grDevices::palette.colors(9L, "Okabe-Ito")[c(6, 7, 4, 8, 2, 3, 1, 9)])
series_dashes <- c("solid", "42", "11", "4212", "82", "23", "621212", "8232")
series_symbols <- c(16, 17, 15, 1, 2, 0, 4, 5)

# More curves than this cannot be told apart, and their legend would leave no room for them.
max_named_series <- 16L

# The `colour`, `linetype` and `shape` of each series.
series_looks <- function(count) {
  turn <- seq_len(count) - 1L
  size <- length(series_colours)
  round <- turn %/% size
  list(
    colour = series_colours[turn %% size + 1L],
    linetype = series_dashes[(turn + round) %% size + 1L],
    shape = series_symbols[(turn + 3L * round) %% size + 1L]
  )
}

# Beyond four curves, dashes alone are hard to follow through the steps, so symbols are added.
needs_symbols <- function(count) count > 4L && count <= max_named_series

# Whether there are few enough curves to name, with a message if not.
can_name_series <- function(count) {
  if (count > max_named_series) {
    inform(
      "many_curves",
      "These {count} curves are drawn without a legend, as no more than {max_named_series} can be
       told apart.",
      "Draw fewer at a time, or sum them up with average_roc() or auc_table()."
    )
  }
  count <= max_named_series
}

# A few places on each line for its symbol, staggered so that neighbours do not cover each other.
symbol_places <- function(lines, scale, from) {
  is_log <- !is.null(from)
  place <- function(line, turn) {
    line <- lapply(line[c("x", "y")], `[`, which(is_on_axis(line$x, from) & !is.na(line$y)))
    across <- if (is_log) log(line$x) else line$x
    steps <- sqrt((diff(across) / diff(range(across, 0)))^2 + (diff(line$y) / scale)^2)
    if (!isTRUE(sum(steps) > 0)) {
      return(line)
    }
    travelled <- c(0, cumsum(steps)) / sum(steps)
    wanted <- 0.08 + 0.84 * (0:3 + (turn - 0.5) / length(lines)) / 4
    read <- function(values) stats::approx(travelled, values, wanted, ties = "ordered")$y
    list(x = if (is_log) exp(read(across)) else read(across), y = read(line$y))
  }
  Map(place, lines, seq_along(lines))
}
