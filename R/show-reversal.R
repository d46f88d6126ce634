# Markers that rank the other way than was expected.

about_curves <- function(views) {
  list(
    chance = c(auc = 0.5 * views[[1L]]$scale),
    reversed = vapply(views, \(view) view$study$reversed, NA),
    of.curves = TRUE
  )
}

# The lines of a print on markers whose whole interval is below chance. `rows` hides its groups.
describe_reversal <- function(rows, about) {
  high <- rows[["conf.high"]]
  if (is.null(about$chance) || !is.numeric(high) || is.null(rows[["marker"]])) {
    return(NULL)
  }
  measure <- as.character(rows[["measure"]] %||% about$measure %||% NA)
  # An interval of no width may miss chance by rounding.
  is_below <- (high < about$chance[measure] - 1e-12) %in% TRUE
  markers <- unique(as.character(rows$marker[is_below]))
  if (length(markers) == 0L) {
    return(NULL)
  }
  count <- sum(rows$marker %in% markers)
  is_one <- length(markers) == 1L
  reversed <- about$reversed
  are_all <- !is.null(reversed) && all(names(reversed) %in% markers)
  code <- function(x) paste(deparse(unname(x), 500L, control = NULL), collapse = "")
  wanted <- ifelse(xor(as.logical(reversed), names(reversed) %in% markers), ">", "<")
  remedy <- if (!all(markers %in% names(reversed))) {
    paste("reverse", if (is_one) "its" else "their", "'direction'")
  } else if (isTRUE(about$of.curves)) {
    paste("give roc() direction =", code(unique(wanted[names(reversed) %in% markers])))
  } else if (length(unique(wanted)) == 1L || length(wanted) <= 8L) {
    paste("set direction =", code(if (length(unique(wanted)) == 1L) wanted[1L] else wanted))
  } else {
    "give 'direction' as \"<\" or \">\" for each marker"
  }
  if (isTRUE(about$needs.levels) && length(about$levels) == 2L) {
    remedy <- paste(remedy, "and levels =", code(about$levels))
  }
  c(
    paste0(
      quoted(markers),
      if (is_one) " ranks" else " rank",
      " the other way: the whole interval is below chance",
      if (sum(is_below) < count) paste(" in", sum(is_below), "of", count, "rows"),
      "."
    ),
    if (isTRUE(about$of.models)) {
      "Check that the outcome is coded as it was for the fit."
    } else {
      paste0("If that is expected, ", remedy, ".")
    },
    if (are_all && length(about$levels) == 2L) {
      paste0("If the other class is the case, set levels = ", code(rev(about$levels)), ".")
    }
  )
}
