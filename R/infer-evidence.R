# Evidence: estimates with what a small-sample test must know about the sample behind each.

# Estimates one by one: a value in each vector, or a column in each matrix, for every estimate.
# Returns the `estimate`, its `variance` and `df`, the measure's `model` of that variance, and the
# sizes of `estimate_study()` for two classes.
new_evidence <- function(estimates, measure = new_measure("auc")) {
  size <- nrow(estimates$estimate)
  sets <- rep(seq_len(ncol(estimates$estimate)), each = size)
  sizes <- estimates[c("subjects", "independent", "effective")]
  evidence <- c(
    list(
      estimate = nan_to_na(as.vector(estimates$estimate)),
      variance = nan_to_na(as.vector(estimates$covariance[as.vector(diag(size) == 1), ])),
      df = nan_to_na(as.vector(estimates[["df"]]) %||% degrees_of_freedom(sizes)[sets]),
      has_own_df = !is.null(estimates[["df"]]),
      pooled = attr(estimates, "pooled"),
      clusters = nan_to_na(estimates$clusters[sets]),
      model = measure$model %||% "proportion",
      shares = measure$shares %||% c(1, 1),
      is_lifted = measure$is_lifted,
      slope = measure$line[2L] %||% 1,
      only_censoring_weights = attr(estimates, "only_censoring_weights")
    ),
    lapply(lapply(sizes, two_smallest), function(part) {
      if (size == 1L) part else part[, sets, drop = FALSE]
    })
  )
  with_imputations(evidence, estimates)
}

# Those of the smaller class alone, which may hold nearly all of the variance. Uneven weights or
# clusters leave fewer. Taking a whole one off Kish's number would leave three unequal clusters with
# no power at all, and half of one keeps the level.
degrees_of_freedom <- function(sizes) {
  by_class <- pmin.int(sizes$independent - 1, sizes$effective - 0.5)
  dim(by_class) <- dim(sizes$independent)
  df <- by_class[1L, ]
  for (class in seq_len(nrow(by_class))[-1L]) {
    df <- pmin.int(df, by_class[class, ])
  }
  df[is.na(df) | df <= 0] <- NA
  df
}

# The sizes of two classes that say as much as several do about a mean over their pairs.
two_smallest <- function(sizes) {
  if (nrow(sizes) == 2L) {
    return(sizes)
  }
  apply(sizes, 2L, sort, na.last = TRUE)[1:2, , drop = FALSE] * nrow(sizes) / 2
}

slice_evidence <- function(evidence, positions) {
  for (field in c("estimate", "variance", "df", "clusters")) {
    evidence[[field]] <- evidence[[field]][positions]
  }
  for (field in c("subjects", "independent", "effective")) {
    evidence[[field]] <- evidence[[field]][, positions, drop = FALSE]
  }
  if (!is.null(evidence$imputed)) {
    evidence$imputed <- evidence$imputed[, positions, drop = FALSE]
    evidence$complete_df <- evidence$complete_df[positions]
  }
  evidence
}

# Numbers in proportion to the variances, but free of the sample's luck.
inverse_sizes <- function(evidence) colSums(1 / evidence$effective)

# Whether weights or clusters make the sample differ from as many independent subjects.
has_design <- function(sizes) {
  !is.null(sizes$pooled %||% attr(sizes, "pooled")) ||
    any(sizes$effective < sizes$subjects * (1 - 1e-9), na.rm = TRUE)
}

# The column or field `n.clusters`, if there are clusters.
cluster_column <- function(clusters) if (!all(is.na(clusters))) list(n.clusters = clusters)
