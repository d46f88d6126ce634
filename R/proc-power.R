#' Power and sample size
#'
#' Plans a study that tests one area against a fixed value, or two [paired][are.paired] areas
#' against each other. Describe it by an expected `auc`, a pilot's curves or a `parslist`. Leave out
#' (or set to `NULL`) the sample size, the power, the significance level or, for one curve, the
#' area, and it is computed. Without `power`, curves give the power of their own sample. A
#' multi-reader study has [its own method][rustroc-reader-power].
#'
#' Every calculation solves the large-sample equation
#' `sqrt(cases) * difference = z_alpha * sqrt(V_null) + z_power * sqrt(V_alternative)`, where each
#' `V` is the variance of the estimated difference times the number of cases.
#'
#' One curve has the binormal variance of Obuchowski, Lieber and Wians (2004). The variances of two
#' come from [var()], whose `"obuchowski"` formulas serve a `parslist`. Under the null hypothesis,
#' their difference has the variance that [roc.test()] uses.
#'
#' @param roc1,roc2 (roc) One curve, or two paired curves.
#' @param auc (number) The area that you expect, as a proportion.
#' @param parslist (list) Two binormal curves, with these names:
#'   * `A1`, `B1`, `A2`, `B2`: the intercept and the slope of each curve;
#'   * `rn`, `ra`: the correlation of the scores among the controls and among the cases;
#'   * `delta`: the first area minus the second;
#'   * `FPR11`, `FPR12`, `FPR21`, `FPR22`: for partial areas, the ends of the first curve's range of
#'     false positive rates, and of the second's.
#' @param ncontrols,ncases (number) The numbers of controls and of cases.
#' @param sig.level,power (number or NULL) The significance level and the power, as proportions.
#' @param kappa (number) The number of controls for each case, by default that of any curves.
#' @param alternative (string) Whether the test is `"two.sided"` or `"one.sided"`.
#' @param reuse.auc,method (as in [var()]) The kind of area, and how the variances of two are
#'   estimated.
#' @param ... (any) Arguments of [auc()], `boot.n` and `boot.stratified`.
#' @param null.auc (number) For one curve, the area under the null hypothesis, by default 0.5, and
#'   in percent if `roc1` is. An area that you solve for lies above it.
#' @param symmetric (flag) If `FALSE`, both areas have the variance of the first under the null
#'   hypothesis, as in pROC, so their order matters.
#' @param margin (number) For a `"one.sided"` test of non-inferiority, how far the first area may
#'   lie below the second, in percent if `roc1` is.
#' @return A list of class `power.htest`, with `ncases`, `ncontrols`, `sig.level`, `power` and any
#'   areas. Round the sample sizes up. As in pROC, only the result for two curves records the
#'   `alternative`.
#' @references Obuchowski NA, Lieber ML, Wians FH (2004). ROC curves in Clinical Chemistry: uses,
#'   misuses, and possible solutions. *Clinical Chemistry* 50, 1118-1125.
#' @examples
#' power.roc.test(auc = 0.85, null.auc = 0.75, power = 0.8, kappa = 2)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' power.roc.test(curves$logistic, curves$neural_net, power = 0.9)
#' @export
power.roc.test <- function(...) UseMethod("power.roc.test")

#' @eval public_method(power_of_curves, "power.roc.test", "roc")
power_of_curves <- function(
  roc1,
  roc2,
  sig.level = 0.05,
  power = NULL,
  kappa = NULL,
  alternative = c("two.sided", "one.sided"),
  reuse.auc = TRUE,
  method = c("delong", "bootstrap", "obuchowski"),
  ...,
  null.auc = NULL,
  symmetric = TRUE,
  margin = 0
) {
  routed <- route_dots(capture_dots(...), list(area = area_arguments, boot = bootstrap_arguments))
  roc1 <- as_curve(roc1, "roc1")
  if (!core(rs_are_plain, list(roc1))) {
    require_simple_sample(study_of(roc1), "power.roc.test()", c("rows", "tally", "thinned"))
  }
  is_size_known <- is.null(power) || is.null(sig.level)
  if (is_size_known) {
    warn_idle("kappa", "a 'power' to solve the sample size for")
  }
  known_of <- function(sizes) {
    own <- if (is_size_known) sizes
    kappa <- kappa %||% (sizes[1L] / sizes[2L])
    known_quantities(own[1L], own[2L], kappa, sig.level, power, alternative)
  }
  if (missing(roc2) || is.null(roc2)) {
    warn_idle(c("method", "symmetric", "margin"), "two curves")
    curve <- with_area(roc1, reuse.auc, routed$area)
    if (has_partial_area(curve)) {
      abort("unsupported", "The power for one curve needs its full area.")
    }
    null.auc <- if (!is.null(null.auc)) read_rate(null.auc, "null.auc", scale_of(curve))
    return(one_curve_power(.subset2(curve, "auc"), null.auc, known_of(curve_totals(curve))))
  }
  if (!is.null(null.auc)) {
    abort("argument", "'null.auc' is for one curve. Two are tested for equal areas.")
  }
  curves <- aligned_curves(roc1, roc2, reuse.auc, routed$area) %||%
    abort("pairing", "The power for two curves needs curves of the same subjects.")
  sizes <- curve_totals(curves[[1L]])
  method <- choose_method(method, variance_methods, curves, NULL)
  covariance <- area_covariance(curves, method, c(routed$boot, usual_bootstrap))
  per_case <- covariance * sizes[2L] / scale_of(curves[[1L]])^2
  areas <- lapply(list(auc1 = curves[[1L]]$auc, auc2 = curves[[2L]]$auc), in_proportions)
  known <- with_margin(known_of(sizes), margin, scale_of(curves[[1L]]))
  solved <- solve_two_curves(areas$auc1 - areas$auc2, per_case, symmetric, known)
  new_power(solved, "Two ROC curves", areas, solved["alternative"])
}

#' @eval public_method(power_of_area, "power.roc.test", c("numeric", "default"))
power_of_area <- function(
  auc = NULL,
  ncontrols = NULL,
  ncases = NULL,
  sig.level = 0.05,
  power = NULL,
  kappa = 1,
  alternative = c("two.sided", "one.sided"),
  ...,
  null.auc = NULL
) {
  route_dots(capture_dots(...))
  if (is.data.frame(auc)) {
    abort("argument", "A table is no pilot study.", "Give curves, or the result of compare_auc().")
  }
  known <- known_quantities(ncontrols, ncases, kappa, sig.level, power, alternative)
  one_curve_power(auc, null.auc, known)
}

one_curve_power <- function(auc, null.auc, known) {
  null <- check_number(null.auc %||% 0.5, "null.auc", 0, 1, open = TRUE)
  solve <- function(area, known) {
    a <- stats::qnorm(c(null, area)) * 1.414
    variances <- 0.0099 * exp(-a^2 / 2) * (5 * a^2 + 8 + (a^2 + 8) / known$kappa)
    solve_power(area - null, variances, known)
  }
  if (is.null(auc)) {
    if (is.null(known$ncases)) {
      abort("argument", "Give 'auc', or 'ncases' and 'ncontrols'.")
    }
    shortfall <- function(area) known$ncases - solve(area, known[names(known) != "ncases"])$ncases
    if (shortfall(1 - 1e-16) < 0) {
      abort("unreachable", "No area reaches that power with so few cases.", "Raise 'ncases'.")
    }
    auc <- stats::uniroot(shortfall, c(null, 1 - 1e-16))$root
  } else {
    auc <- in_proportions(auc)
    known <- solve(check_number(plain_numbers(auc), "auc", 0, 1, open = TRUE), known)
  }
  if (known$ncases * min(1, known$kappa) < 15) {
    warn(
      "small_sample",
      "With fewer than 15 subjects in a class, a test that keeps its level can have less power than
       this large-sample formula gives.",
      "Plan for more subjects, or simulate the study with auc_table(null.auc = )."
    )
  }
  new_power(known, "One ROC curve", compact(list(auc = auc, null.auc = null.auc)))
}

#' @eval public_method(power_of_parameters, "power.roc.test", "list")
power_of_parameters <- function(
  parslist,
  ncontrols = NULL,
  ncases = NULL,
  sig.level = 0.05,
  power = NULL,
  kappa = 1,
  alternative = c("two.sided", "one.sided"),
  ...,
  symmetric = TRUE,
  margin = 0
) {
  route_dots(capture_dots(...))
  ranges <- c("FPR11", "FPR12", "FPR21", "FPR22")
  if (!any(ranges %in% names(parslist))) {
    parslist[ranges] <- list(0, 1, 0, 1)
  }
  read <- function(name) check_number(parslist[[name]], paste0("parslist$", name), -Inf, Inf)
  value <- vapply(c("A1", "B1", "A2", "B2", "rn", "ra", "delta", ranges), read, 0)
  gradients <- list(
    binormal_gradient(value[["A1"]], value[["B1"]], unname(value[ranges[1:2]])),
    binormal_gradient(value[["A2"]], value[["B2"]], unname(value[ranges[3:4]]))
  )
  known <- known_quantities(ncontrols, ncases, kappa, sig.level, power, alternative)
  covariance <- binormal_unit_covariance(gradients, known$kappa, value[c("rn", "ra")])
  solved <- solve_two_curves(value[["delta"]], covariance, symmetric, with_margin(known, margin, 1))
  new_power(solved, "Two ROC curves")
}

with_margin <- function(known, margin, scale) {
  margin <- check_number(margin, "margin", 0, scale)
  if (margin > 0 && known$alternative == "two.sided") {
    abort("argument", "A 'margin' needs a one-sided test.", "Set alternative = \"one.sided\".")
  }
  c(known, margin = if (margin > 0) margin / scale)
}

in_proportions <- function(area) {
  if (!isTRUE(attr(area, "percent"))) {
    return(area)
  }
  curve <- attr(area, "roc")
  rates <- c("sensitivities", "specificities")
  curve[c(rates, "percent")] <- c(lapply(curve[rates], `/`, 100), FALSE)
  spec <- spec_of(area)
  if (!is.null(spec)) {
    spec$limits <- spec$limits / 100
  }
  new_auc(curve, spec)
}

new_power <- function(solved, subject, areas = NULL, last = NULL) {
  sizes <- list(ncases = solved$ncases, ncontrols = solved$ncases * solved$kappa)
  method <- list(method = paste(subject, "power calculation"))
  planned <- solved[intersect(c("margin", "sig.level", "power"), names(solved))]
  structure(c(sizes, areas, planned, last, method), class = "power.htest")
}
