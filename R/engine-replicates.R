# Variances from the replicate weights of a survey design.

is_replicated <- function(study) inherits(study$sampling$survey, "svyrep.design")

replicate_weights <- function(design) {
  weights <- as.matrix(stats::weights(design, "analysis"))
  if (is.double(weights)) weights else weights + 0
}

# Every estimate under the `weights` of each replicate, which has a column.
replicate_estimates <- function(study, weights, measure, joint, kernel) {
  is_plain <- identical(kernel, core_kernel) && !is_censored(study)
  if (is_plain && measure$name == "auc") {
    return(core(rs_replicate_areas, study, weights, joint))
  }
  under <- function(masses) {
    study$rows$design$weights <- as_masses(masses, "weights")
    kernel(study, measure, joint, "values")$estimate
  }
  each <- lapply(seq_len(ncol(weights)), function(replicate) {
    masses <- weights[, replicate]
    if (!any(masses < 0, na.rm = TRUE)) {
      under(masses)
    } else if (is_plain && measure$name == "accuracy") {
      signed_accuracy(study, joint, masses)
    } else {
      # To first order, a negative weight moves an estimate as far as its opposite does, but back.
      2 * under(pmax(masses, 0)) - under(abs(masses))
    }
  })
  do.call(cbind, each)
}

# Some replicates have negative weights, which these ratios of sums allow.
signed_accuracy <- function(study, joint, masses) {
  scores <- do.call(cbind, unname(study$rows$scores))
  domains <- rep_len(set_domains(study, joint), ncol(scores))
  is_case <- row_classes(study) == 2L
  each <- lapply(seq_len(ncol(scores)), function(marker) {
    lapply(rows_by_group(study, domain_groups(study, domains[[marker]])), function(rows) {
      is_yes <- orient(scores[rows, marker], study$reversed[marker]) >= 1
      controls <- masses[rows] * !is_case[rows]
      cases <- masses[rows] * is_case[rows]
      c(sum(controls[!is_yes]), sum(cases[is_yes]), sum(cases)) /
        c(sum(controls), sum(cases), sum(controls, cases))
    })
  })
  values <- unlist(do.call(rbind, each), use.names = FALSE)
  replace(values, !is.finite(values), NaN)
}

# Replicates do not name the clusters, but they drop the rows of one together, or scale them alike.
with_replicated_clusters <- function(study, weights) {
  pattern <- core(rs_replicate_patterns, sampling_weights(study$sampling$survey), weights)
  pattern <- signif(pattern, 10L)
  is_certain <- is.na(pattern)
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
  squares <- lapply(in_batches(seq_along(values), size), function(set) {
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
