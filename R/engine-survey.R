# Variances under strata or a survey design. Every group is a domain of the whole sample.
#
# An estimate varies as the total of its rows' terms does. The core finds the variance of that total
# within strata, and the survey package under a design of its own.

#' @param study (list) A study.
#' @noRd
has_sampling_plan <- function(study) !is.null(study[["strata"]] %||% study[["survey"]])

#' The estimates of rows in memory, one set after another, as the core gives them
#' @inheritParams estimate_study
#' @noRd
estimate_rows <- function(study, measure, joint) {
  found <- if (is_adjusted(study)) {
    estimate_adjusted(study, joint)
  } else {
    core(rs_estimates, study, measure, joint)
  }
  if (!has_sampling_plan(study)) {
    return(found)
  }
  size <- length(found$estimate) / length(found$clusters)
  planned <- if (inherits(study$survey, "svyrep.design")) {
    replicate_covariances(study, replicate_estimates(study, measure, joint), found$estimate, size)
  } else {
    total_covariances(study, row_terms(study, measure, joint), size)
  }
  # A class with one subject or cluster shows no variance, whatever the design.
  for (part in names(planned)) {
    found[[part]] <- replace(planned[[part]], is.na(found[[part]]), NaN)
  }
  # A class counts for no more independent units than the design has degrees of freedom, plus one.
  most <- rep(domain_df(study) + 1, each = length(found$independent) / nrow(group_keys(study)))
  found$independent <- pmin(found$independent, most)
  found$effective <- pmin(found$effective, most)
  found
}

#' A matrix with a column for each estimate of one group. A row has its terms in its own group.
#' @inheritParams estimate_study
#' @noRd
row_terms <- function(study, measure, joint) {
  if (is_adjusted(study)) adjusted_terms(study, joint) else core(rs_terms, study, measure, joint)
}

#' The terms of some estimates over all rows, with zeros outside each one's group
#' @param terms (matrix) From `row_terms()`.
#' @param positions (integer) Among the estimates of all groups.
#' @inheritParams estimate_study
#' @noRd
domain_terms <- function(study, terms, positions) {
  chosen <- terms[, (positions - 1L) %% ncol(terms) + 1L, drop = FALSE]
  if (is.null(study$groups)) {
    return(chosen)
  }
  chosen * outer(study$groups$index, (positions - 1L) %/% ncol(terms) + 1L, `==`)
}

#' The `covariance` and `difference` of each set in each group, by linearisation
#' @inheritParams domain_terms
#' @param size (number) The estimates in a set.
#' @noRd
total_covariances <- function(study, terms, size) {
  if (is.null(study$survey)) {
    return(core(rs_stratified, study, terms, size))
  }
  weights <- sampling_weights(study$survey)
  # survey multiplies by the weights again. A row without weight has no term.
  terms <- terms / replace(weights, weights == 0, 1)
  positions <- seq_len(ncol(terms) * nrow(group_keys(study)))
  # Each call of survey has a cost of its own, and another that grows as the square of its columns.
  batches <- split(positions, (positions - 1L) %/% (size * max(1L, 16L %/% size)))
  squares <- lapply(batches, function(batch) {
    all <- survey_variance(domain_terms(study, terms, batch), study$survey)
    sets <- split(seq_along(batch), (seq_along(batch) - 1L) %/% size)
    lapply(sets, function(set) all[set, set, drop = FALSE])
  })
  stack_squares(unlist(squares, recursive = FALSE))
}

#' @param values (matrix) A column for each total.
#' @inheritParams survey_rows
#' @noRd
survey_variance <- function(values, design) {
  colnames(values) <- seq_len(ncol(values))
  total <- withCallingHandlers(
    survey::svytotal(values, design),
    error = function(error) {
      is_lonely <- grepl("only one PSU", conditionMessage(error), fixed = TRUE)
      abort(
        if (is_lonely) "lonely_stratum" else "design",
        "survey cannot find the variance under this design: {conditionMessage(error)}",
        if (is_lonely) {
          "Merge it with a similar one, or set options(survey.lonely.psu = \"adjust\")."
        }
      )
    }
  )
  as.matrix(stats::vcov(total))
}

#' Every estimate under the weights of each replicate, which has a column
#' @inheritParams estimate_study
#' @noRd
replicate_estimates <- function(study, measure, joint) {
  weights <- stats::weights(study$survey, "analysis")
  each <- lapply(seq_len(ncol(weights)), function(replicate) {
    study$design$weights <- survey_masses(weights[, replicate])
    if (is_adjusted(study)) {
      adjusted_values(study, joint)
    } else {
      core(rs_estimates, study, measure, joint)$estimate
    }
  })
  do.call(cbind, each)
}

#' As `total_covariances()`, from replicates
#' @param replicates (matrix) From `replicate_estimates()`.
#' @param values (numeric) The estimates under the sampling weights.
#' @inheritParams total_covariances
#' @noRd
replicate_covariances <- function(study, replicates, values, size) {
  design <- study$survey
  failed <- sum(colSums(is.na(replicates) & !is.na(values)) > 0)
  if (failed > 0L) {
    warn(
      "failed_replicates",
      "In {failed} of the {ncol(replicates)} replicates a class has no weight. Such a replicate is
       left out of that variance, which can then be too small.",
      "Pool small groups, or use replicates that keep every row, such as type = \"Fay\"."
    )
  }
  squares <- lapply(split(seq_along(values), (seq_along(values) - 1L) %/% size), function(set) {
    square <- matrix(NaN, size, size)
    is_defined <- !is.na(values[set])
    own <- t(replicates[set[is_defined], , drop = FALSE])
    is_kept <- stats::complete.cases(own)
    if (any(is_defined) && any(is_kept)) {
      square[is_defined, is_defined] <- survey::svrVar(
        own[is_kept, , drop = FALSE],
        design$scale,
        rep_len(design$rscales, nrow(own))[is_kept],
        mse = design$mse,
        coef = values[set[is_defined]]
      )
    }
    square
  })
  stack_squares(squares)
}

#' @param squares (list) A covariance matrix for each set.
#' @noRd
stack_squares <- function(squares) {
  list(
    covariance = unlist(squares, use.names = FALSE),
    difference = unlist(lapply(squares, difference_variances), use.names = FALSE)
  )
}

#' The variance of the difference of every two estimates
#' @param covariance (matrix) Their covariance.
#' @noRd
difference_variances <- function(covariance) {
  pmax(outer(diag(covariance), diag(covariance), `+`) - 2 * covariance, 0)
}

#' For each group, the clusters or subjects that it has less the strata that they lie in
#' @inheritParams estimate_study
#' @noRd
domain_df <- function(study) {
  count <- nrow(group_keys(study))
  group <- study$groups$index %||% rep(1L, length(study$outcome))
  design <- study$survey
  df <- if (is.null(design)) {
    distinct <- function(labels) {
      if (count == 1L) {
        max(labels)
      } else {
        tabulate(group[example_rows(number_rows(list(group, labels)))])
      }
    }
    units <- study$strata$clusters
    units <- if (is.null(units)) sum_by(study$design$counts, group, count) else distinct(units)
    units - distinct(study$strata$index)
  } else if (count == 1L) {
    survey::degf(design)
  } else {
    vapply(seq_len(count), function(one) as.numeric(survey::degf(design[group == one, ])), 0)
  }
  pmax(as.numeric(df), 1)
}
