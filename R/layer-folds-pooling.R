# The mean over folds, and its variance.

pool_folds <- function(study, measure, scope, inner, layer) {
  # Folds that are joined are estimated as one, and keep only their allowances for the variance.
  joined <- isTRUE(measure$joins_folds)
  fold <- study$rows$fold
  groups <- row_groups(study)
  numbers <- if (is.null(study$groups)) fold else number_rows(list(groups, fold))
  counts <- tabulate(groups[example_rows(numbers)])
  numbers <- if (joined) number_labels(groups) else numbers
  cells <- estimate_cells(study, numbers, function(rows) paste("fold", fold[rows]), inner)
  each <- cells$estimates
  target <- cells$target

  # Markers that are estimated together are used together, or not at all. A fold without cases still
  # has a specificity and a prevalence.
  set <- number_rows(c(list(each$block), each$keys[names(each$keys) != "marker"]))
  set <- if (joined) target else set
  is_used <- joined | !set %in% set[is.na(each$estimate)]
  total <- totals_by(target, is_used)
  used <- total(is_used)
  review_folds(is_used[!duplicated(set)], used[target[!duplicated(set)]])
  weight <- fold_weights(each$counts$used, target, total, used)

  reuse <- fold_reuse(study$rows, groups, counts, layer$refit)
  reuse <- lapply(reuse, `[`, cells$keys$group)
  pooled <- new_estimates(
    cells$keys,
    total(weight * each$estimate) / used,
    pool_sizes(each, total, reuse$times),
    each$shared$measure,
    pool_counts(each$counts, total, used, reuse$times)
  )
  pooled$counts$left_out$unused.fold <- unused_rows(cells, is_used, total)
  folds <- list(
    target = target,
    number = fold[cells$row] * !joined,
    weight = weight,
    is_used = is_used,
    is_known = is_used & !set %in% set[is.na(each$variance)],
    total = total
  )
  pooled$shared <- each$shared
  pooled$shared[c("pooled", "has_own_df")] <- list("folds", TRUE)
  pooled <- with_heavy_weights(pooled, study, reuse$times)
  pooled <- with_note(pooled, describe_folds(study, if (joined) counts else used[used > 0], joined))
  pooled <- with_note(pooled, if (any(weight != 1)) uneven_folds_note)
  with_fold_variances(pooled, each, folds, reuse, study)
}

# Weights whose mean is 1. They are equal unless that would add a quarter to the variance, which
# takes folds of sizes such as 1 to 3. They then follow the folds' subjects, up to the mean number.
# Without that cap, unequal centres erred in up to 10%.
fold_weights <- function(sizes, target, total, used) {
  usual <- total(sizes) / used
  is_uneven <- usual * total(1 / sizes) / used > 1.25
  capped <- pmin(sizes, usual[target])
  ifelse(is_uneven[target] %in% TRUE, capped * (used / total(capped))[target], 1)
}

uneven_folds_note <-
  "The folds differ much in size, so the small ones count for less. Name centres as 'within'."

# For each group: how many `times` a subject is scored on average, the factor by which their
# `overlap` inflates the variance, the share of the subjects that a fold has `held_out`, the most
# that `refitting` adds to a variance of 1, and whether it `is_reshuffled` between repeats. `counts`
# has each group's number of folds.
fold_reuse <- function(rows, groups, counts, refit) {
  times <- overlap <- rep(1, length(counts))
  is_reshuffled <- logical(length(counts))
  if (label_count(rows$tested) > 1L) {
    sums <- unname(rowsum(cbind(1, 1 / rows$tested, rows$tested), groups))
    times <- sums[, 1L] / sums[, 2L]
    # A subject who is scored c times enters the sum c times, and its variance c^2 times.
    overlap <- sums[, 3L] / sums[, 1L]
    # Repeats of the same folds show nothing. Each fold's subjects then end in one last fold.
    sorted <- order(rows$fold)
    last <- rows$fold[sorted][example_rows(rows$matched[sorted])[rows$matched]]
    paths <- example_rows(number_rows(list(groups, rows$fold, last)))
    is_reshuffled <- tabulate(groups[paths], length(counts)) > counts
  }
  # Nadeau and Bengio's 1/K + 1/(K - 1) in place of 1/K, where a fold holds 1/K of the subjects.
  held_out <- pmin(times / counts, 1 / 2)
  list(
    times = times,
    overlap = overlap,
    held_out = held_out,
    refitting = refit / (1 - held_out),
    is_reshuffled = is_reshuffled
  )
}

# A fold with one case or one cluster shows no variance, and borrows that of the others. If most
# folds are like that, the variance between the folds' estimates is used.
with_fold_variances <- function(pooled, each, folds, reuse, study) {
  target <- folds$target
  total <- folds$total
  used <- total(folds$is_used)
  is_between <- 2 * total(folds$is_known) < used
  weight <- folds$weight
  inverse_sizes <- weight^2 * colSums(1 / pmax(each$effective, 1, na.rm = TRUE))
  factor <- total(inverse_sizes) / total(inverse_sizes, folds$is_known)
  factor[is_between] <- ifelse(used > 1, used / (used - 1), NaN)[is_between]
  factor <- factor * reuse$overlap / used^2

  pairs <- block_pairs(each$block)
  first <- pairs$first
  second <- pairs$second
  layout <- block_pairs(first_blocks(each$block, target))
  cell <- layout$start[target[second]] + layout$place[target[first]]
  by_spread <- is_between[target[first]] | is_between[target[second]]
  # Within a group, `overlap` stands for the covariances between folds. Groups that share clusters
  # need not share folds, so all their pairs of folds are added up instead.
  is_across <- !by_spread & pooled$keys$group[target[first]] != pooled$keys$group[target[second]]
  is_used <- folds$is_used[first] & folds$is_used[second]
  is_known <- folds$is_known[first] & folds$is_known[second]
  is_same_fold <- folds$number[first] == folds$number[second]
  is_counted <- ifelse(by_spread, is_used, is_known) & (is_across | is_same_fold)
  overlap <- sqrt(reuse$overlap[target[first]] * reuse$overlap[target[second]])
  # A heavy fold draws the mean towards itself, and unequal folds count as fewer (Kish).
  leverage <- ifelse(weight == 1, 1, (used[target] - weight) / (used[target] - 1))
  deviations <- weight * (each$estimate - pooled$estimate[target]) / sqrt(pmax(leverage, 0))
  count <- used^2 / total(weight^2)
  products <- list(
    covariances = deviations[first] * deviations[second],
    differences = (deviations[first] - deviations[second])^2
  )
  add_up <- function(terms, is_counted, factor) {
    sum_by(terms[is_counted], cell[is_counted], length(layout$first)) *
      sqrt(factor[layout$first] * factor[layout$second])
  }
  within <- function(part) {
    own <- covariance_of(each, first, second, part) * weight[first] * weight[second]
    add_up(ifelse(by_spread, products[[part]], own / overlap^is_across), is_counted, factor)
  }
  differences <- within("differences")
  pooled <- with_covariances(pooled, layout, within("covariances"))
  # Differences add up only for estimates that rest on the same folds, with the same factor.
  is_alike <- which(
    factor[layout$first] == factor[layout$second] &
      pooled$keys$group[layout$first] == pooled$keys$group[layout$second]
  )
  pooled$shared$differences[is_alike] <- differences[is_alike]

  by_class <- pmin(each$independent - 1, each$effective - 0.5)
  df <- pmin(total(by_class[1L, ], folds$is_known), total(by_class[2L, ], folds$is_known))
  df[is_between] <- pmax(count - 1, used > 1)[is_between]
  pooled$df <- replace(df, df <= 0, NA) / reuse$times

  is_shared <- is_used & is_same_fold
  spread <- lapply(products, add_up, is_shared, reuse$overlap / (used * pmax(used - 1, 1)))
  with_fold_allowances(pooled, layout, c(spread, list(count = count)), reuse, study)
}

review_folds <- function(is_used, used) {
  if (!any(is_used)) {
    abort(
      "one_class",
      "No fold has an estimate, which needs both cases and controls. Scores from different fits
       cannot stand in: pooled, those of leave-one-out are biased downwards.",
      "Use fewer folds, and stratify them by the outcome."
    )
  }
  lacking <- sum(!is_used & used > 0)
  if (lacking > 0L) {
    warn(
      "empty_fold",
      "{lacking} of the {length(is_used)} estimates in single folds {?lacks/lack} cases or
       controls, so the mean is over the other folds.",
      "Use fewer folds, or stratify them by the outcome."
    )
  }
}

# `used` holds the number of folds behind each estimate.
describe_folds <- function(study, used, joined) {
  as_range <- function(x) paste(unique(range(x)), collapse = " to ")
  times <- if (label_count(study$rows$tested) == 1L) 1L else unique(range(study$rows$tested))
  is_word <- length(times) == 1L && times <= 2L
  is_assumed <- is.null(study$subjects) && max(times) == 1L
  paste0(
    if (joined) "Calibration is that of all the rows of " else "Mean of ",
    as_range(used),
    if (is_assumed) " folds, assuming that they" else " folds, which",
    " score each subject ",
    if (is_word) c("once", "twice")[times] else paste(as_range(times), "times"),
    "."
  )
}
