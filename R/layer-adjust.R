# Adjustment for covariates. The rows hold them as `covariates`: `stratum` numbers the combination
# of the factors, `numbers` is the matrix of the regression without its intercepts, which may have
# no columns, and `is_missing` says whether any is missing. The core's adjustment/ has the method.

adjust_feature <- new_feature(
  "design",
  "'adjust'",
  "`adjust`",
  c("rows", "columns", "two classes", "area"),
  "plain ranks"
)

adjust_layer <- function(named, spec, columns) {
  new_layer(
    adjust_feature,
    reserved = all.vars(spec$adjust),
    add_rows = function(study, data) with_covariates(study, spec$adjust, data),
    pool = pool_strata
  )
}

# The strata's areas are pooled through the rows' influences, so that any sampling applies to them.
# No layer can lie within this one.
pool_strata <- function(study, measure, scope, inner, layer) {
  estimates <- estimate_study(study, measure, scope, adjusted_kernel)
  census <- estimates$counts[census_fields]
  marker <- estimates$keys$marker
  # Joint markers share one census.
  for (own in if (scope$joint) 1L else unique(marker)) {
    warn_incomplete_strata(slice_rows(census, marker == own))
  }
  estimates$counts[census_fields] <- NULL
  estimates$counts$left_out <- census[unadjusted_reasons]
  with_note(estimates, layer$note)
}

with_covariates <- function(study, adjust, data) {
  frame <- covariate_frame(adjust, data, "adjust")
  is_factor <- vapply(frame, function(x) is.factor(x) || is.character(x) || is.logical(x), NA)
  is_missing <- if (any_missing(frame)) !stats::complete.cases(frame) else logical(nrow(frame))
  stratum <- if (any(is_factor)) number_rows(as.list(frame)[is_factor]) else rep(1L, nrow(frame))
  terms <- attr(frame, "terms")
  has_number <- colSums(attr(terms, "factors")[!is_factor, , drop = FALSE]) > 0
  numbers <- matrix(0, nrow(frame), 0L)
  if (any(has_number)) {
    # A factor gets columns only if its levels have slopes of their own. Matched sets would
    # otherwise take one for every few rows.
    has_slopes <- rowSums(attr(terms, "factors")[, has_number, drop = FALSE]) > 0 &
      vapply(frame, function(x) vctrs::vec_unique_count(x[!is.na(x)]), 0) > 1
    frame[is_factor & !has_slopes] <- 1
    numbers <- stats::model.matrix(terms, frame)
    rownames(numbers) <- NULL
    numbers <- numbers[, attr(numbers, "assign") %in% which(has_number), drop = FALSE]
    for (name in names(Filter(function(x) any(is.infinite(x)), frame[!is_factor]))) {
      abort("adjust", "'{name}' has infinite values, so the regression cannot be fitted.")
    }
  }
  study$rows$covariates <- list(stratum = stratum, numbers = numbers, is_missing = is_missing)
  study$layers$adjust$note <- describe_covariates(names(frame)[is_factor], names(which(has_number)))
  study
}

# A bare column name cannot be evaluated, and is refused with the other slips.
check_adjust <- function(quosure) {
  adjust <- tryCatch(rlang::eval_tidy(quosure), error = function(error) NA)
  is_one_sided <- inherits(adjust, "formula") && length(adjust) == 2L
  names_covariates <- is_one_sided && length(all.vars(adjust)) > 0L && !"." %in% all.vars(adjust)
  if (!is.null(adjust) && !names_covariates) {
    abort("adjust", "'adjust' must be a one-sided formula that names covariates: ~ age + sex.")
  }
  adjust
}

describe_covariates <- function(factors, regressors) {
  ways <- c(
    if (length(factors) > 0L) paste("within strata of", toString(factors)),
    if (length(regressors) > 0L) paste("by the controls' regression on", toString(regressors))
  )
  paste0("Adjusted ", paste(ways, collapse = ", and "), ".")
}
