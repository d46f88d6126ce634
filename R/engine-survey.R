# Variances under strata or a survey design. Every group is a domain of the whole sample.
#
# An estimate varies as the total of its rows' terms does. The core finds the variance of that total
# within strata, and the survey package under a design of its own.

has_sampling_plan <- function(study) !is.null(study[["strata"]] %||% study[["survey"]])

# The estimates of rows in memory, one set after another, as the core gives them.
estimate_rows <- function(study, measure, joint) {
  found <- unplanned_estimates(study, measure, joint)
  if (!has_sampling_plan(study)) {
    return(found)
  }
  size <- length(found$estimate) / length(found$clusters)
  domains <- set_domains(study, joint)
  planned <- if (inherits(study$survey, "svyrep.design")) {
    found[c("covariance", "difference")] <- replicated_voids(study, measure, joint)
    is_void <- is.na(matrix(found$covariance, size^2)[diag(size) == 1, ])
    values <- replace(found$estimate, is_void, NA)
    replicate_covariances(study, replicate_estimates(study, measure, joint), values, size)
  } else if (!is.null(study$survey) && isTRUE(getOption("survey.adjust.domain.lonely"))) {
    subset_covariances(study, row_terms(study, measure, joint), size, domains)
  } else {
    total_covariances(study, row_terms(study, measure, joint), size)
  }
  # A class with one subject or cluster shows no variance, whatever the design.
  for (part in names(planned)) {
    found[[part]] <- replace(planned[[part]], is.na(found[[part]]), NaN)
  }
  # A class counts for no more independent units than the design has degrees of freedom, plus one.
  distinct <- unique(domains)
  df <- do.call(rbind, lapply(distinct, domain_df, study = study))
  df <- df[vctrs::vec_match(domains, distinct), , drop = FALSE]
  most <- rep(df + 1, each = length(found$independent) / length(df))
  found$independent <- pmin(found$independent, most)
  found$effective <- pmin(found$effective, most)
  found
}

unplanned_estimates <- function(study, measure, joint) {
  if (is_adjusted(study)) {
    estimate_adjusted(study, joint)
  } else {
    core(rs_estimates, study, measure, joint)
  }
}

# For each set of markers, the rows that are outside its domain for lack of an outcome or a score.
set_domains <- function(study, joint) {
  study$design <- NULL
  if (joint) {
    return(list(unusable_rows(study)))
  }
  scores <- study$scores
  study[c("scores", "reversed")] <- list(list(integer(length(study$outcome))), FALSE)
  unclassed <- unusable_rows(study)
  lacking <- function(score) if (anyNA(score)) union(unclassed, which(is.na(score))) else unclassed
  of_score <- function(x) {
    if (is.matrix(x)) {
      lapply(seq_len(ncol(x)), function(one) lacking(x[, one]))
    } else {
      list(lacking(x))
    }
  }
  do.call(c, lapply(unname(scores), of_score))
}

# Each row's group, or NA if it is one of those `outside`.
domain_groups <- function(study, outside) {
  replace(study$groups$index %||% rep(1L, length(study$outcome)), outside, NA)
}

# A matrix with a column for each estimate of one group. A row has its terms in its own group.
row_terms <- function(study, measure, joint) {
  if (is_adjusted(study)) adjusted_terms(study, joint) else core(rs_terms, study, measure, joint)
}

# The terms of some estimates over all rows, with zeros outside each one's group.
domain_terms <- function(study, terms, positions) {
  chosen <- terms[, (positions - 1L) %% ncol(terms) + 1L, drop = FALSE]
  if (is.null(study$groups)) {
    return(chosen)
  }
  chosen * outer(study$groups$index, (positions - 1L) %/% ncol(terms) + 1L, `==`)
}

# The `covariance` and `difference` of each set in each group, by linearisation.
total_covariances <- function(study, terms, size) {
  if (is.null(study$survey)) {
    return(core(rs_stratified, study, terms, size))
  }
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

# To find the strata in which a domain has one cluster, survey must be given each domain by itself.
subset_covariances <- function(study, terms, size, domains) {
  cells <- expand.grid(set = seq_along(domains), group = seq_len(nrow(group_keys(study))))
  of_cell <- function(set, group) {
    is_inside <- domain_groups(study, domains[[set]]) %in% group
    own <- terms[, (set - 1L) * size + seq_len(size), drop = FALSE]
    own[is.na(own)] <- 0
    own[!is_inside, ] <- NA
    if (any(is_inside)) {
      survey_variance(own, study$survey, na.rm = TRUE)
    } else {
      matrix(NaN, size, size)
    }
  }
  stack_squares(Map(of_cell, cells$set, cells$group))
}

survey_variance <- function(values, design, na.rm = FALSE) {
  weights <- sampling_weights(design)
  # survey multiplies by the weights again. A row without weight has no term.
  values <- values / replace(weights, weights == 0, 1)
  colnames(values) <- seq_len(ncol(values))
  total <- withCallingHandlers(
    survey::svytotal(values, design, na.rm = na.rm),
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

# Every estimate under the weights of each replicate, which has a column.
replicate_estimates <- function(study, measure, joint) {
  weights <- stats::weights(study$survey, "analysis")
  under <- function(masses) {
    study$design$weights <- as_masses(masses, "weights")
    if (is_adjusted(study)) {
      adjusted_values(study, joint)
    } else {
      core(rs_estimates, study, measure, joint)$estimate
    }
  }
  is_plain <- measure$name %in% names(signed_measures) && !is_adjusted(study) && !is_censored(study)
  each <- lapply(seq_len(ncol(weights)), function(replicate) {
    masses <- weights[, replicate]
    if (!any(masses < 0, na.rm = TRUE)) {
      under(masses)
    } else if (is_plain) {
      signed_estimates(study, signed_measures[[measure$name]], joint, masses)
    } else {
      # To first order, a negative weight moves an estimate as far as its opposite does, but back.
      2 * under(pmax(masses, 0)) - under(abs(masses))
    }
  })
  do.call(cbind, each)
}

# The core takes no negative weights, which some replicates have. These ratios of sums allow them.
signed_measures <- list(
  auc = function(score, controls, cases) {
    tally <- rowsum(cbind(controls, cases), score)
    sum(tally[, 2L] * (cumsum(tally[, 1L]) - tally[, 1L] / 2)) / sum(controls) / sum(cases)
  },
  accuracy = function(score, controls, cases) {
    c(sum(controls[score < 1]), sum(cases[score >= 1]), sum(cases)) /
      c(sum(controls), sum(cases), sum(controls, cases))
  }
)

signed_estimates <- function(study, value, joint, masses) {
  scores <- do.call(cbind, unname(study$scores))
  domains <- rep_len(set_domains(study, joint), ncol(scores))
  is_case <- row_classes(study) == 2L
  each <- lapply(seq_len(ncol(scores)), function(marker) {
    group <- factor(domain_groups(study, domains[[marker]]), seq_len(nrow(group_keys(study))))
    lapply(split(seq_along(group), group), function(rows) {
      score <- orient(scores[rows, marker], study$reversed[marker])
      value(score, masses[rows] * !is_case[rows], masses[rows] * is_case[rows])
    })
  })
  values <- unlist(do.call(rbind, each), use.names = FALSE)
  replace(values, !is.finite(values), NaN)
}

# Covariances that are NaN where a class lies in one cluster. Replicates do not name the clusters,
# but they drop the rows of one together, or else scale them alike.
replicated_voids <- function(study, measure, joint) {
  factors <- stats::weights(study$survey, "analysis") / sampling_weights(study$survey)
  factors[!is.finite(factors)] <- 1
  is_dropped <- rowSums(factors == 0) > 0
  is_certain <- rowSums(factors != factors[, 1L]) == 0
  factors[is_dropped, ] <- -(factors[is_dropped, ] == 0)
  pattern <- signif(c(factors %*% log(1 + pi * seq_len(ncol(factors)))), 10L)
  study$clusters <- replace(match(pattern, pattern), is_certain, which(is_certain))
  unplanned_estimates(study, measure, joint)[c("covariance", "difference")]
}

# As `total_covariances()`, from replicates.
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

stack_squares <- function(squares) {
  list(
    covariance = unlist(squares, use.names = FALSE),
    difference = unlist(lapply(squares, difference_variances), use.names = FALSE)
  )
}

# The variance of the difference of every two estimates.
difference_variances <- function(covariance) {
  pmax(outer(diag(covariance), diag(covariance), `+`) - 2 * covariance, 0)
}

# For each group, the clusters or subjects that it has less the strata that they lie in.
domain_df <- function(outside, study) {
  count <- nrow(group_keys(study))
  group <- domain_groups(study, outside)
  design <- study$survey
  df <- if (is.null(design)) {
    group[outside] <- count + 1L
    distinct <- function(labels) {
      if (count == 1L && length(outside) == 0L) {
        max(labels)
      } else {
        tabulate(group[example_rows(number_rows(list(group, labels)))], count)
      }
    }
    units <- study$strata$clusters
    units <- if (is.null(units)) sum_by(study$design$counts, group, count + 1L) else distinct(units)
    units[seq_len(count)] - distinct(study$strata$index)
  } else if (count == 1L && length(outside) == 0L) {
    survey::degf(design)
  } else {
    of_rows <- function(is_inside) if (sum(is_inside) > 1L) survey::degf(design[is_inside, ]) else 1
    vapply(seq_len(count), function(one) as.numeric(of_rows(group %in% one)), 0)
  }
  pmax(as.numeric(df), 1)
}
