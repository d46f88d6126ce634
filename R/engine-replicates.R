# Variances from the replicate weights of a survey design.

# Every estimate under the weights of each replicate, which has a column.
replicate_estimates <- function(study, measure, joint, kernel) {
  weights <- stats::weights(study$sampling$survey, "analysis")
  under <- function(masses) {
    study$rows$design$weights <- as_masses(masses, "weights")
    kernel$values(study, measure, joint)
  }
  is_plain <- measure$name %in%
    names(signed_measures) &&
    identical(kernel, core_kernel) &&
    !is_censored(study)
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
  scores <- do.call(cbind, unname(study$rows$scores))
  domains <- rep_len(set_domains(study, joint), ncol(scores))
  is_case <- row_classes(study) == 2L
  each <- lapply(seq_len(ncol(scores)), function(marker) {
    group <- factor(domain_groups(study, domains[[marker]]), seq_len(group_count(study)))
    lapply(split(seq_along(group), group), function(rows) {
      score <- orient(scores[rows, marker], study$reversed[marker])
      value(score, masses[rows] * !is_case[rows], masses[rows] * is_case[rows])
    })
  })
  values <- unlist(do.call(rbind, each), use.names = FALSE)
  replace(values, !is.finite(values), NaN)
}

# Replicates do not name the clusters, but they drop the rows of one together, or scale them alike.
with_replicated_clusters <- function(study) {
  factors <- stats::weights(study$sampling$survey, "analysis") /
    sampling_weights(study$sampling$survey)
  factors[!is.finite(factors)] <- 1
  is_dropped <- rowSums(factors == 0) > 0
  is_certain <- rowSums(factors != factors[, 1L]) == 0
  factors[is_dropped, ] <- -(factors[is_dropped, ] == 0)
  pattern <- signif(c(factors %*% log(1 + pi * seq_len(ncol(factors)))), 10L)
  study$rows$clusters <- replace(match(pattern, pattern), is_certain, which(is_certain))
  study
}

# As `total_covariances()`, from replicates.
replicate_covariances <- function(study, replicates, values, size) {
  design <- study$sampling$survey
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
