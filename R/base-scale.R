# Curves may write their rates out of 100. Only the functions that users call convert, with these.

common_scale <- function(scales) {
  if (any(scales != scales[1L])) {
    abort(
      "percent",
      "Some curves are in percent and others in proportions, so they cannot be used together.",
      "Build them all with the same 'percent'."
    )
  }
  unname(scales[1L])
}

scale_of <- function(x) if (.subset2(x, "percent")) 100 else 1

# Warn of a rate that looks like a proportion, on a curve in percent.
warn_if_proportion <- function(value, name, scale) {
  if (scale == 100 && max(value) > 0 && max(value) <= 1) {
    warn("percent", "'{name}' is read in percent, because the curve has percent = TRUE.")
  }
}

# A rate that the user gave, as a proportion.
read_rate <- function(value, name, scale) {
  value <- check_number(value, name, 0, scale)
  warn_if_proportion(value, name, scale)
  value / scale
}

rescale <- function(table, scale, columns = c("estimate", "std.error", "conf.low", "conf.high")) {
  table[columns] <- lapply(table[columns], `*`, scale)
  table
}
