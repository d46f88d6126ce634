# Centres, users or data sets. Each level is estimated as a group would be, and the estimates are
# pooled with a random effect. The rows number their `level`. ?"rustroc-within" has the formulas.
#
# Pooled estimates count their `levels`, and have among their counts the variance `between` those
# and its standard error, `between_error`, and the most `bias` that the mean can have. Few enough
# levels are kept for a figure, in `shared$levels`: their `estimates`, their `labels`, and the
# `target` that each one enters.

within_feature <- new_feature(
  "design",
  "'within'",
  "`within`; see [rustroc-within]",
  needs = c("rows", "columns", "raw variance"),
  denies = c("whole sample", "one estimate", "one population", "plain ranks"),
  remedy = "In place of 'within', name the column as 'by' for a result in each level."
)

within_layer <- function(named, spec, columns) {
  new_layer(
    within_feature,
    reserved = named$within,
    add_rows = function(study, data) with_levels(study, data, named$within),
    pool = pool_levels,
    name = named$within
  )
}

with_levels <- function(study, data, name) {
  levels <- index_groups(list(within = label_column(name, data, "within")))
  if (levels$count < 2L || name %in% names(study$groups$keys)) {
    abort(
      "design",
      "'within' pools over the levels of '{name}', but no estimate would have more than one.",
      "For a result in each level, name '{name}' as 'by' and leave out 'within'."
    )
  }
  clusters <- study$rows$clusters
  if (!is.null(clusters) && !lies_within(number_labels(clusters), levels$index)) {
    abort(
      "design",
      "A cluster has rows in several levels of '{name}', so the levels are not independent.",
      "If each level numbers its own clusters, paste '{name}' to their labels. Otherwise leave out
       'within'."
    )
  }
  study$rows$level <- levels$index
  study$layers$within$labels <- levels$keys$within
  study$layers$within$shares_levels <- !lies_within(levels$index, row_groups(study))
  study
}

# A forest plot has room for this many levels, and nobody draws more estimates than this.
max_kept <- c(levels = 48L, estimates = 2000L)

pool_levels <- function(study, measure, scope, inner, layer) {
  # Where whole levels were held out in turn, their spread already holds that of refitting.
  if (!is.null(study$rows$fold) && lies_within(study$rows$level, study$rows$fold)) {
    study$layers$folds <- NULL
  }
  inner <- function(part) estimate_layers(part, measure, replace(scope, "linked", FALSE))
  label_rows <- function(rows) layer$labels[study$rows$level[rows]]
  cells <- estimate_cells(study, level_groups(study), label_rows, inner)
  each <- cells$estimates
  target <- cells$target
  level <- study$rows$level[cells$row]
  if (isTRUE(measure$can_explode)) {
    # Only its variance shows whether an estimate has done so.
    each$estimate[is.na(each$variance)] <- NA
  }
  is_used <- !is.na(each$estimate)
  total <- totals_by(target, is_used)
  refuse_short_levels(each, total, layer$name)
  used <- total(is_used)
  fit <- fit_levels(each, target, total)

  counts <- pool_counts(each$counts, total, used, 1)
  counts[c("levels", "between", "between_error")] <- list(used, fit$between, fit$between_error)
  counts$bias <- if (!is.null(measure$bias)) total(fit$share * level_biases(each))
  counts$left_out$unused.level <- unused_rows(cells, is_used, total)
  pooled <- new_estimates(cells$keys, fit$mean, pool_sizes(each, total, 1), measure, counts)
  pooled[c("df", "target", "shared")] <- list(fit$df, seq_along(used), each$shared)
  pooled$shared[c("pooled", "has_own_df")] <- list("'within'", TRUE)
  if (all(c(length(layer$labels), length(target)) <= max_kept)) {
    sorted <- order(level)
    kept <- list(labels = as.character(layer$labels)[level[sorted]], target = target[sorted])
    pooled$shared$levels <- c(kept, list(estimates = slice_estimates(each, sorted)))
  }
  blocks <- if (!scope$linked) {
    first_blocks(each$block, target)
  } else if (has_many_horizons(study)) {
    cells$keys$time
  } else {
    rep(1L, length(used))
  }
  pooled <- with_level_covariances(pooled, each, fit, level, target, blocks)
  note <- paste0("Random-effect mean over the levels of ", layer$name, ".")
  with_note(with_heavy_weights(pooled, study), c(note, describe_bias(pooled)))
}

# Each row's group, split further by its level if it has one.
level_groups <- function(study) {
  groups <- row_groups(study)
  if (is.null(study$rows$level)) groups else number_rows(list(groups, study$rows$level))
}

# A small level ends before the horizon by chance, and most often if it had many events. Leaving out
# the square root of all subjects in such levels moves a risk by a third of its standard error.
refuse_short_levels <- function(each, total, name) {
  measure <- each$shared$measure
  if (is.null(each$counts$past) || !(reads_prevalence(measure) || measure$interval == "shares")) {
    return(invisible())
  }
  sizes <- each$counts$used
  lost <- total(sizes * (each$counts$past > 0 & sizes < 50), TRUE)
  if (any(lost^2 > total(sizes, TRUE))) {
    abort(
      "horizon",
      "Small levels of '{name}' with {max(lost)} subjects have nobody who reaches the horizon.
       They have no estimate, and a mean of the others would understate the risk.",
      "Choose earlier 'times', merge small levels, or use cluster = {name} in place of 'within'."
    )
  }
}

# More levels shrink the error of a mean, but not its bias.
level_biases <- function(each) {
  measure <- each$shared$measure
  # A partial area is lifted by the steps along its axis.
  classes <- if (is.null(measure$axis)) 1:2 else 1L + (measure$axis == "sensitivity")
  fewest <- pmin(each$effective[min(classes), ], each$effective[max(classes), ])
  measure$bias[1L] / pmax(fewest, 1, na.rm = TRUE)^measure$bias[2L]
}

describe_bias <- function(pooled) {
  measure <- pooled$shared$measure
  if (!is.null(measure$noise) || any(pooled$counts$bias^2 > pooled$variance, na.rm = TRUE)) {
    words <- if (isTRUE(measure$bias[1L] < 0)) c("low", "upper") else c("high", "lower")
    template <- "%s can come out too %s in levels of this size. Its %s limit allows for that."
    sprintf(template, measure$label, words[1L], words[2L])
  }
}
