# Means over readers, and their contrasts (Obuchowski and Rockette 1995, Commun. Stat. Simul.
# Comput. 24:285-308; Hillis 2007, Stat. Med. 26:596-619).
#
# A cell is one marker in one modality. The variance of its mean, or of a contrast of means, has two
# parts: the `spread` of the readers' values, and the covariance that they `share` by reading the
# same cases.

estimate_design <- function(study, measure, joint, method) {
  if (has_readers(study)) {
    estimate_over_readers(study, measure, joint, method)
  } else {
    estimate_study(study, measure, joint)
  }
}

# The estimates of a multi-reader study, in the form that `estimate_study()` promises. They also
# have `df`, and the attribute `readers` from `reader_parts()`.
estimate_over_readers <- function(study, measure, joint, method) {
  require_support(study, measure)
  if (method == "score") {
    abort(
      "unsupported",
      "There is no method for Newcombe's score interval together with 'reader'.",
      "Leave out 'method', or set it to \"delong\" for Hillis's interval."
    )
  }
  readings <- estimate_study(spread_readings(study), measure)
  parts <- reader_parts(readings, study$readers$keys$reader, study$readers$fixed)
  if (parts$count == 2L && !parts$fixed) {
    warn(
      "small_sample",
      "Two readers say very little about how readers vary, so intervals are very wide, and a small
       p-value can still be too small.",
      "For conclusions about these two alone, set fixed.readers = TRUE."
    )
  }
  mean_over_readers(parts, if (joint) length(study$markers) else 1L, method != "hybrid")
}

mean_over_readers <- function(parts, size, is_published) {
  means <- reader_variance(parts, diag, 1, is_published)
  sets <- split(seq_along(means$variance), (seq_along(means$variance) - 1L) %/% size)
  squares <- lapply(sets, function(cells) reader_covariance(parts, cells, means$variance, FALSE))
  sizes <- lapply(parts$sizes, function(part) part[, rep(1L, length(sets)), drop = FALSE])
  estimates <- c(
    list(estimate = rowMeans(parts$values)),
    stack_squares(squares),
    sizes,
    list(df = means$df)
  )
  structure(lapply(estimates, matrix, ncol = length(sets)), readers = parts)
}

# Returns the `values` and their `variances`, with a row for each cell and a column for each reader.
# Square over the cells: the `spread`, what they `share`, and the covariance `over_cases` alone. The
# `sizes` of the classes, and their `df`.
reader_parts <- function(readings, keys, fixed) {
  count <- length(keys)
  values <- matrix(readings$estimate, ncol = count)
  cells <- nrow(values)
  covariance <- matrix(readings$covariance, length(values))
  cell <- as.vector(row(values))
  sum_blocks <- function(square) unname(rowsum(t(rowsum(square, cell)), cell))
  all_pairs <- sum_blocks(covariance)
  same_reader <- sum_blocks(covariance * (diag(count) %x% matrix(1, cells, cells)))
  list(
    values = values,
    variances = matrix(diag(covariance), cells),
    spread = tcrossprod(values - rowMeans(values)) / (count * (count - 1)),
    share = (all_pairs - same_reader) / (count * (count - 1)),
    over_cases = all_pairs / count^2,
    sizes = readings[c("subjects", "independent", "effective", "clusters")],
    df = degrees_of_freedom(readings),
    keys = keys,
    count = count,
    fixed = fixed
  )
}

# The `variance` of some means or contrasts, with its `df`. Hillis's degrees of freedom take the
# shared covariance as known, and grow without bound if a few readers happen to agree. Unless
# `is_published`, the variance is therefore no less than it would be with fixed readers, and each
# part brings its own degrees of freedom in proportion to its size. For the same reason, the size of
# the readers' part is taken at its upper 90% confidence limit.
reader_variance <- function(parts, reduce, rank, is_published) {
  over_cases <- pmax(reduce(parts$over_cases), 0)
  if (parts$fixed) {
    df <- if (is_published) Inf else parts$df
    return(list(variance = over_cases, df = rep(df, length(over_cases))))
  }
  share <- pmax(reduce(parts$share), 0)
  spread <- pmax(reduce(parts$spread), if (is_published) 0 else over_cases - share)
  reader_df <- rank * (parts$count - 1)
  size <- if (is_published) spread else spread * reader_df / stats::qchisq(0.1, reader_df)
  of_readers <- ifelse(share > 0, size / (size + share), 1)
  df <- if (is_published) {
    reader_df / of_readers^2
  } else {
    1 / (of_readers / reader_df + (1 - of_readers) / parts$df)
  }
  list(variance = spread + share, df = df)
}

# The variance of a contrast whose squared weights add up to one, pooled over some cells.
pooled_variance <- function(parts, cells, is_published) {
  rank <- length(cells) - 1
  reduce <- function(square) {
    square <- square[cells, cells]
    (sum(diag(square)) - sum(square) / length(cells)) / rank
  }
  reader_variance(parts, reduce, rank, is_published)
}

# The covariance of some cells' means that gives their contrasts the pooled variance.
reader_covariance <- function(parts, cells, variances, is_published) {
  if (length(cells) == 1L || (parts$fixed && !is_published)) {
    return(
      if (parts$fixed) parts$over_cases[cells, cells, drop = FALSE] else matrix(variances[cells])
    )
  }
  pooled <- pooled_variance(parts, cells, is_published)$variance
  outer(variances[cells], variances[cells], `+`) / 2 - pooled * (1 - diag(length(cells)))
}

# Whether there are enough readers and cases for the published test to keep its level.
has_enough_readings <- function(parts) isTRUE(parts$df >= 29 && (parts$fixed || parts$count >= 10))

# Warn where the published test finds more than the hybrid test can bear out.
warn_overstated_readings <- function(tests, families, matrix, options, parts) {
  basis <- independent_rows(matrix)
  is_doubtful <- function(found, family) {
    doubts <- c(
      is_overstated(
        found$contrasts$p.value,
        test_contrasts(family, matrix, options, "hybrid")$p.value
      ),
      is_overstated(found$global$p.value, test_jointly(family, basis, "hybrid")$p.value)
    )
    any(doubts, na.rm = TRUE)
  }
  if (any(mapply(is_doubtful, tests, families))) {
    warn(
      "small_sample",
      "With {parts$count} random readers, Hillis's degrees of freedom can give p-values that are too
       small, and the hybrid test does not bear out a finding here.",
      "Set test = \"hybrid\", which keeps its level."
    )
  }
}

# The families of a multi-reader study. They have the `df` of their contrasts.
reader_families <- function(estimates, size, test, measure = new_measure("auc")) {
  parts <- attr(estimates, "readers")
  evidence <- new_evidence(estimates, measure)
  cells <- seq_along(evidence$estimate)
  lapply(unname(split(cells, (cells - 1L) %/% size)), reader_family, parts, evidence, test)
}

reader_family <- function(cells, parts, evidence, test) {
  covariance <- reader_covariance(parts, cells, evidence$variance, test == "delong")
  list(
    evidence = slice_evidence(evidence, cells),
    covariance = covariance,
    difference = difference_variances(covariance),
    df = if (!parts$fixed) pooled_variance(parts, cells, test == "delong")$df
  )
}

# Each reader's own estimates, in the form that `estimate_study()` promises.
own_readings <- function(parts) {
  sizes <- lapply(parts$sizes, function(part) part[, rep(1L, length(parts$values)), drop = FALSE])
  c(
    list(estimate = matrix(t(parts$values), 1L), covariance = matrix(t(parts$variances), 1L)),
    sizes
  )
}

# The table of each reader's own estimates.
reader_table <- function(estimates, cells, options, measure) {
  parts <- attr(estimates, "readers")
  # Whatever is amiss with the cases has been said of the means.
  columns <- suppressWarnings(estimate_columns(own_readings(parts), options, measure))
  bind_groups(cells, c(list(reader = rep(parts$keys, nrow(cells))), columns))
}
