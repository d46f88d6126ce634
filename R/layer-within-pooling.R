# The random-effect mean of the levels' estimates, and its variance. `target` says which mean each
# estimate enters, and `total()` adds up over those that enter one.

# The `mean` with its `df`, the variance `between` the levels with its standard error, and each
# estimate's `share` of its mean.
fit_levels <- function(each, target, total) {
  value <- replace(each$estimate, !is.finite(each$estimate), 0)
  variance <- expected_variances(each, target, total)
  # Without any variance within the levels, their sizes alone weigh them.
  is_known <- total(variance) > 0
  variance <- ifelse(is_known[target] %in% TRUE, variance, inverse_level_sizes(each))
  df <- total(!is.na(each$estimate)) - 1
  has_spread <- is_known %in% TRUE & df > 0
  between <- between_variance(value, variance, target, total, has_spread)
  weight <- replace(1 / (variance + between[target]), is.na(each$estimate), 0)
  share <- weight / total(weight)[target]
  information <- total(weight^2 * (1 - 2 * share)) + total(weight * share)^2
  fit <- list(between = between, between_error = sqrt(2 / pmax(information, 0)) * has_spread)
  fit <- lapply(fit, replace, is.na(is_known) | df < 1, NA)
  # Satterthwaite's degrees of freedom of the variance below (Tipton 2015).
  odds <- share^2 / (1 - share)
  fit$df <- replace(1 / (total(share^2) + total(odds)^2 - total(odds^2)), df < 1, NA)
  fit$mean <- replace(total(share * each$estimate) / total(share), df < 0, NA)
  fit$df <- skewed_df(fit$df, sqrt(between), fit$mean, each$shared$measure$range)
  c(fit, list(share = share))
}

# Values that spread near an end of their range are skewed, as a gamma variable is, whose kurtosis
# makes their variance less certain. Without this, 15 levels about an area of 0.95 erred in 8% of
# the trial "within". Five levels need no more than t gives them.
skewed_df <- function(df, spread, mean, range) {
  variation <- spread / pmin(mean - range[1L], range[2L] - mean)
  pmax(df / (1 + 3 * variation^2), pmin(df, 4), na.rm = TRUE)
}

# A level's own variance rises and falls with its estimate, and is 0 at an area of 1, so weights
# from it would bias the mean. These follow from its size, on a scale that all levels share.
expected_variances <- function(each, target, total) {
  inverse <- inverse_level_sizes(each)
  # What folds allow for refitting does not show as scatter, and would be taken off the spread.
  own <- each$counts$fixed_variance %||% each$variance
  if (each$shared$measure$model == "area") {
    # Under the null, DeLong's variance expects m + n + 2 where the true one has m + n + 1.
    own <- own * (1 - 1 / (colSums(each$effective) + 2))
  }
  is_known <- is.finite(own + each$estimate)
  mean_of <- function(x) (total(x / inverse, is_known) / total(1 / inverse, is_known))[target]
  if (!isTRUE(each$shared$measure$can_explode)) {
    return(inverse * mean_of(own / inverse))
  }
  # An estimate that has exploded must count for little. With half of the usual variance as the
  # least, or all of it, the mean slope of 100 small levels erred in 8% (the trial "within").
  pmax(own, 0.75 * inverse * exp(mean_of(log(pmax(own, 1e-4 * inverse) / inverse))), na.rm = TRUE)
}

# What a level's variance is in proportion to. The number of cases must not weigh a measure that
# depends on the prevalence.
inverse_level_sizes <- function(each) {
  measure <- each$shared$measure
  sizes <- each$effective
  if (measure$interval == "shares") {
    1 / rbind(sizes, colSums(sizes, na.rm = TRUE))[cbind(each$keys$part, seq_len(ncol(sizes)))]
  } else if (reads_prevalence(measure)) {
    1 / colSums(sizes, na.rm = TRUE)
  } else {
    (colSums(sizes) + 1) / (sizes[1L, ] * sizes[2L, ])
  }
}

reads_prevalence <- function(measure) measure$reads == "risks" || measure$model == "precision"

# By restricted maximum likelihood (Viechtbauer 2005, J. Educ. Behav. Stat. 30:261-293), in which a
# tiny level has little say. It is 0 unless a mean `has_spread`.
between_variance <- function(value, variance, target, total, has_spread) {
  weight <- rep(1, length(value))
  between <- Inf
  for (round in 1:200) {
    squares <- (value - (total(weight * value) / total(weight))[target])^2
    before <- between
    excess <- total(weight^2 * (squares - variance)) / total(weight^2)
    between <- ifelse(has_spread, pmax(excess + (round > 1L) / total(weight), 0), 0)
    weight <- 1 / (variance + between[target])
    if (all(abs(between - before) <= 1e-8 * between, na.rm = TRUE)) {
      break
    }
  }
  between
}

# The covariances that the levels show among themselves, which hold even if the weights are wrong.
# A variance is raised to that of sampling within the levels, where a few agree by chance.
with_level_covariances <- function(pooled, each, fit, level, target, blocks) {
  layout <- block_pairs(blocks)
  pairs <- block_pairs(number_rows(list(layout$block[target], level)))
  first <- pairs$first
  second <- pairs$second
  cell <- layout$start[target[second]] + layout$place[target[first]]
  add_up <- function(terms) sum_by(replace(terms, is.na(terms), 0), cell, length(layout$first))
  terms <- fit$share * (each$estimate - fit$mean[target]) / sqrt(1 - fit$share)
  shown <- add_up(terms[first] * terms[second])
  sampled <- add_up(fit$share[first] * fit$share[second] * covariance_of(each, first, second))
  own <- layout$start + layout$place
  lacking <- sqrt(pmax(1 - shown[own] / sampled[own], 0, na.rm = TRUE))
  lacking[is.na(fit$df + 0 * fit$mean)] <- NaN
  with_covariances(pooled, layout, shown + sampled * lacking[layout$first] * lacking[layout$second])
}
