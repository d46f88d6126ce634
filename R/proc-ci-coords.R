#' @rdname ci
#' @eval dotted_generic("ci", "coords")
ci.coords <- function(...) UseMethod("ci.coords")

#' @eval public_method(ci_coords_of_curve, "ci.coords", curve_classes, "ci")
ci_coords_of_curve <- function(
  roc,
  x,
  input = "threshold",
  ret = c("threshold", "specificity", "sensitivity"),
  best.method = c("youden", "closest.topleft"),
  best.weights = c(1, 0.5),
  best.policy = c("stop", "omit", "random"),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = NULL,
  progress = NULL,
  ...
) {
  route_dots(capture_dots(...))
  warn_deprecated(progress)
  curve <- as_curve(roc)
  if (missing(x)) {
    abort("argument", "'x' is missing.", "Give thresholds, rates with 'input', or \"best\".")
  }
  x <- grade_thresholds(x, curve)
  if (missing(input) && is_smoothed(curve)) {
    input <- "specificity"
  }
  input <- match_coordinates(input, curve, "input")
  # Between two points there is no threshold, so it is not returned unasked.
  if (missing(ret) && !identical(input, "threshold")) {
    ret <- setdiff(ret, "threshold")
  }
  ret <- match_coordinates(ret, curve)
  options <- ci_options(conf.level, boot.n, boot.stratified %||% !needs_counts(ret))
  rule <- best_rule(best.method, best.weights)
  rule$policy <- choose_one(best.policy, c("stop", "omit", "random"), "best.policy")
  measure <- point_measure(curve, x, input, rule)
  parts <- bootstrap_curves(list(curve), list(measure), options)[[1L]]
  replicates <- replicate_coordinates(parts, curve, ret, rule$ratio)
  warn_failed_replicates(is.na(colSums(abs(do.call(rbind, replicates)))))
  limits <- lapply(replicates, percentiles, options$conf.level, if (length(x) > 1L) as.character(x))
  warn_about_rates(curve, limits, measure)
  new_interval(limits, "coords", options, list(input = input, x = x, ret = ret, roc = curve))
}

warn_about_rates <- function(curve, limits, measure) {
  rates <- list(specificity = coordinates_from("sp"), sensitivity = coordinates_from("se"))
  # The rate at which the curve is read is fixed, and has no width for that reason.
  varying <- unlist(rates[setdiff(names(rates), measure$axis)])
  targets <- measure$targets %||% 1
  is_end <- if (is.null(measure$axis)) is.infinite(targets) else targets == 0
  warn_no_width(curve, limits[names(limits) %in% varying], is_end)
}

point_measure <- function(curve, x, input, rule) {
  if (is.character(x)) {
    if (choose_one(x, point_keywords, "x") != "best") {
      abort(
        "argument",
        "Each replicate has other points, so x = {quoted(x)} names nothing that they share.",
        "Give numbers or \"best\", or use ci.thresholds()."
      )
    }
    return(new_measure("best", rule))
  }
  query <- read_query(curve, x, input)
  if (is.null(query$axis)) {
    return(new_measure("thresholds", list(targets = orient(query$targets, curve$direction == ">"))))
  }
  new_measure("point", query)
}

# Each coordinate as a matrix, with a row for each point and a column for each replicate.
replicate_coordinates <- function(parts, curve, ret, ratio) {
  scale <- scale_of(curve)
  points <- list(
    threshold = orient(parts$threshold, curve$direction == ">"),
    specificity = parts$specificity * scale,
    sensitivity = parts$sensitivity * scale,
    scale = scale
  )
  totals <- lapply(parts[c("controls", "cases")], rep, each = nrow(parts$threshold))
  counts <- rates_to_counts(parts$specificity, parts$sensitivity, totals$controls, totals$cases)
  coordinate_values(points, ret, counts, ratio)
}
