#' @rdname ci
#' @eval dotted_generic("ci", "se")
ci.se <- function(...) UseMethod("ci.se")

#' @eval public_method(ci_se_of_curve, "ci.se", curve_classes, "ci")
ci_se_of_curve <- function(
  roc,
  specificities = seq(0, 1, 0.1) * ifelse(roc$percent, 100, 1),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  route_dots(capture_dots(...))
  warn_deprecated(progress, parallel)
  roc <- as_curve(roc)
  rate_interval(roc, "se", specificities, ci_options(conf.level, boot.n, boot.stratified))
}

#' @rdname ci
#' @eval dotted_generic("ci", "sp")
ci.sp <- function(...) UseMethod("ci.sp")

#' @eval public_method(ci_sp_of_curve, "ci.sp", curve_classes, "ci")
ci_sp_of_curve <- function(
  roc,
  sensitivities = seq(0, 1, 0.1) * ifelse(roc$percent, 100, 1),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  route_dots(capture_dots(...))
  warn_deprecated(progress, parallel)
  roc <- as_curve(roc)
  rate_interval(roc, "sp", sensitivities, ci_options(conf.level, boot.n, boot.stratified))
}

rate_interval <- function(curve, kind, at, options) {
  axis <- if (kind == "se") "specificity" else "sensitivity"
  name <- if (kind == "se") "specificities" else "sensitivities"
  measure <- new_measure("rate", read_query(curve, at, axis, name))
  values <- replicate_values(bootstrap_curves(list(curve), list(measure), options))
  limits <- percentiles(values, options$conf.level, paste0(at, if (curve$percent) "%"))
  warn_no_width(curve, list(limits), at == 0)
  new_interval(limits, kind, options, stats::setNames(list(at, curve), c(name, "roc")))
}
