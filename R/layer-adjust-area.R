# The covariate-adjusted area from the core, and the words for what the core refuses or leaves out.

# Its estimates have the core's `census` among their counts.
adjusted_kernel <- function(study, measure, joint, wanted) {
  by_marker_set(study, joint, function(set) {
    if (wanted == "values") {
      return(list(estimate = core_adjusted(rs_adjusted_values, set)$found))
    }
    entry <- if (wanted == "terms") rs_adjusted_terms else rs_adjusted_estimates
    adjusted <- core_adjusted(entry, set)
    c(adjusted$found, list(counts = adjusted$census))
  })
}

# A census has for each group the rows that only the adjustment leaves out, by their reason, and the
# numbers of all its `strata` and of the `incomplete` ones.
unadjusted_reasons <- c("missing.covariate", "one.class.stratum")
census_fields <- c(unadjusted_reasons, "strata", "incomplete")

# Returns what an entry point `found` for one set of markers, and the `census`.
core_adjusted <- function(entry, study) {
  adjusted <- core(entry, study)
  if (!is.null(adjusted$refusal)) {
    refuse_regression(adjusted$refusal, study)
  }
  adjusted
}

refuse_regression <- function(refusal, study) {
  if (!is.null(refusal$infinite)) {
    abort(
      "adjust",
      "'{study$markers[refusal$infinite]}' is infinite for some controls, so their regression cannot
       be fitted.",
      "Give those a finite score, or adjust within strata, as in ~ cut(age, 5)."
    )
  }
  abort(
    "adjust",
    "The regression on {quoted(colnames(study$rows$covariates$numbers))} cannot be
     fitted{in_group(study, refusal$group)}: the controls ({format_count(refusal$controls)}) are
     too few, or do not differ in each of these.",
    "Adjust for fewer covariates, or merge small groups and strata."
  )
}

warn_incomplete_strata <- function(census) {
  strata <- sum(census$strata)
  incomplete <- sum(census$incomplete)
  if (incomplete > 0L && strata > 1L) {
    warn(
      "incomplete_strata",
      "Of the {strata} strata of 'adjust', {incomplete} {?has/have} only cases or only controls.
       Those rows are left out, so the result describes the other strata.",
      "Merge sparse levels, or give an ordered covariate as a number. row_counts() counts the rows."
    )
  }
}
