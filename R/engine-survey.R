# Variances under strata or a survey design. Every group is a domain of the whole sample.
#
# An estimate varies as the total of its rows' terms does. The core finds the variance of that total
# within strata, and the survey package under a design of its own.

# Estimates whose covariances follow the study's sampling, and link its groups if the scope asks.
with_sampled_covariances <- function(estimates, terms, study, measure, scope, kernel) {
  joint <- scope$joint
  is_sampled <- !is.null(study$sampling)
  if (!is_sampled && all(is.na(estimates$variance))) {
    return(link_blocks(estimates, covariance_matrix(estimates)))
  }
  if (!is_sampled) {
    # Groups that share clusters are domains of a sample that has one stratum.
    study <- with_strata(study, rep(1L, length(study$rows$coded)))
  }
  count <- length(estimates$estimate)
  size <- count %/% max(estimates$block)
  whole <- with_groups(study, NULL)
  # A class with one subject or cluster shows no variance, whatever the design.
  is_void <- is.na(estimates$variance)
  if (is_replicated(study)) {
    weights <- replicate_weights(study$sampling$survey)
    clustered <- kernel(with_replicated_clusters(study, weights), measure, joint, "covariances")
    is_void <- is.na(estimates_of_core(clustered, study, measure, joint)$variance)
    values <- replace(estimates$estimate, is_void, NA)
    replicates <- replicate_estimates(study, weights, measure, joint, kernel)
    within <- function() replicate_covariances(study, replicates, values, size)
    across <- function() replicate_covariances(study, replicates, values, count)
  } else {
    is_lonely <- !is.null(study$sampling$survey) && isTRUE(getOption("survey.adjust.domain.lonely"))
    within <- function() {
      if (is_lonely) {
        subset_covariances(study, terms, size, set_domains(study, joint))
      } else {
        total_covariances(study, terms, size)
      }
    }
    across <- function() total_covariances(whole, domain_terms(study, terms, seq_len(count)), count)
  }
  if (is_sampled) {
    own <- within()
    layout <- even_blocks(count, size)
    estimates <- with_covariances(estimates, layout, own$covariance, own$difference)
    estimates <- with_design_sizes(with_blocks(estimates, is_void = is_void), study, joint)
  }
  if (scope$linked) link_blocks(estimates, matrix(across()$covariance, count)) else estimates
}

# A class counts for no more independent units than the design has degrees of freedom, plus one.
with_design_sizes <- function(estimates, study, joint) {
  domains <- set_domains(study, joint)
  distinct <- unique(domains)
  df <- do.call(rbind, lapply(distinct, domain_df, study = study))
  domain <- vctrs::vec_match(domains, distinct)[if (joint) 1L else estimates$keys$marker]
  most <- rep(df[cbind(domain, estimates$keys$group)] + 1, each = 2L)
  # Strata take their degrees of freedom from the large clusters too. Without this, 12 unequal
  # clusters in pairs erred in over 7% of the trial "strata".
  left <- estimates$effective * pmin(most / estimates$independent, 1)
  estimates$independent <- pmin(estimates$independent, most)
  estimates$effective <- pmin(estimates$effective, most)
  estimates$df <- degrees_of_freedom(list(independent = estimates$independent, effective = left))
  estimates
}

# One block of all the estimates, with the correlations of `covariance` between its former blocks.
# Each keeps its own variance, which may have a small-sample factor or allow for a lonely cluster.
link_blocks <- function(estimates, covariance) {
  scale <- ifelse(diag(covariance) > 0, sqrt(estimates$variance / diag(covariance)), 1)
  is_within <- outer(estimates$block, estimates$block, `==`)
  covariance <- ifelse(is_within, covariance_matrix(estimates), covariance * outer(scale, scale))
  differences <- covariance_matrix(estimates, "differences")
  differences <- ifelse(is_within, differences, difference_variances(covariance))
  count <- length(scale)
  linked <- with_covariances(estimates, even_blocks(count, count), c(covariance), c(differences))
  with_blocks(linked, is_void = is.na(estimates$variance))
}

# The `covariance` and `difference` of each set in each group, by linearisation.
total_covariances <- function(study, terms, size) {
  if (is.null(study$sampling$survey)) {
    return(core(rs_stratified, study, terms, size))
  }
  positions <- seq_len(ncol(terms) * group_count(study))
  # Each call of survey has a cost of its own, and another that grows as the square of its columns.
  batches <- in_batches(positions, size * max(1L, 16L %/% size))
  squares <- lapply(batches, function(batch) {
    all <- survey_variance(domain_terms(study, terms, batch), study$sampling$survey)
    lapply(in_batches(seq_along(batch), size), function(set) all[set, set, drop = FALSE])
  })
  stack_squares(unlist(squares, recursive = FALSE))
}

# To find the strata in which a domain has one cluster, survey must be given each domain by itself.
subset_covariances <- function(study, terms, size, domains) {
  design <- study$sampling$survey
  cells <- expand.grid(set = seq_along(domains), group = seq_len(group_count(study)))
  of_cell <- function(set, group) {
    is_inside <- domain_groups(study, domains[[set]]) %in% group
    own <- terms[, (set - 1L) * size + seq_len(size), drop = FALSE]
    own[is.na(own)] <- 0
    own[!is_inside, ] <- NA
    if (any(is_inside)) survey_variance(own, design, na.rm = TRUE) else matrix(NaN, size, size)
  }
  stack_squares(Map(of_cell, cells$set, cells$group))
}

survey_variance <- function(values, design, na.rm = FALSE) {
  weights <- sampling_weights(design)
  # survey multiplies by the weights again. A row without weight has no term.
  values <- values / if (isTRUE(min(weights) > 0)) weights else replace(weights, weights == 0, 1)
  colnames(values) <- seq_len(ncol(values))
  total <- withCallingHandlers(
    survey::svytotal(values, design, na.rm = na.rm),
    error = function(error) {
      is_lonely <- grepl("only one PSU", conditionMessage(error), fixed = TRUE)
      remedy <- "Merge it with a similar one, or set options(survey.lonely.psu = \"adjust\")."
      abort(
        if (is_lonely) "lonely_stratum" else "design",
        "survey cannot find the variance under this design: {conditionMessage(error)}",
        if (is_lonely) remedy
      )
    }
  )
  as.matrix(stats::vcov(total))
}
