# The measures of a two-by-two table, and their intervals.

# A measure has a `label` for a paper, and a `value` in the specificity `sp`, the sensitivity `se`,
# the prevalence `p`, their complements `fpr`, `fnr` and `q`, and the `odds` of the risk threshold.
# One that is a proportion of some of the subjects says of which, as `hits` and `misses`, and
# `from_share` turns that proportion into the measure. On the scale of its `link` errors add up.
# `chance` and `is_rate` are as for `declare_measure()`.
declare_accuracy <- function(
  label,
  value,
  hits = NULL,
  misses = NULL,
  link = "none",
  from_share = identity,
  chance = NA_real_,
  is_rate = link != "log"
) {
  value <- substitute(value)
  as.list(environment())
}

accuracy_measures <- list(
  sensitivity = declare_accuracy("Sensitivity", se, "tp", "fn"),
  specificity = declare_accuracy("Specificity", sp, "tn", "fp"),
  ppv = declare_accuracy("PPV", p * se / (p * se + q * fpr), "tp", "fp", link = "logit"),
  npv = declare_accuracy("NPV", q * sp / (q * sp + p * fnr), "tn", "fn", link = "logit"),
  lr.positive = declare_accuracy("LR+", se / fpr, link = "log"),
  lr.negative = declare_accuracy("LR-", fnr / sp, link = "log"),
  accuracy = declare_accuracy("Accuracy", p * se + q * sp, c("tp", "tn"), c("fp", "fn")),
  f1 = declare_accuracy(
    "F1",
    2 * p * se / (p * (1 + se) + q * fpr),
    hits = "tp",
    misses = c("fp", "fn"),
    from_share = function(share) 2 * share / (1 + share)
  ),
  dor = declare_accuracy("Diagnostic odds ratio", se * sp / (fnr * fpr), link = "log"),
  net.benefit = declare_accuracy("Net benefit", p * se - odds * q * fpr, chance = 0),
  standardized.net.benefit = declare_accuracy(
    "Standardized net benefit",
    se - odds * q * fpr / p,
    chance = 0
  ),
  balanced.accuracy = declare_accuracy("Balanced accuracy", (se + sp) / 2, chance = 0.5),
  kappa = declare_accuracy(
    "Kappa",
    2 * p * q * (se - fpr) / (q * (p * se + q * fpr) + p * (p * fnr + q * sp)),
    chance = 0,
    is_rate = FALSE
  ),
  mcc = declare_accuracy(
    "MCC",
    (se - fpr) / sqrt((se + q / p * fpr) * (sp + p / q * fnr)),
    chance = 0,
    is_rate = FALSE
  ),
  positive.rate = declare_accuracy("Positive rate", p * se + q * fpr, c("tp", "fp"), c("tn", "fn")),
  prevalence = declare_accuracy("Prevalence", p),
  lift = declare_accuracy("Lift", se / (p * se + q * fpr), link = "log")
)
accuracy_measures$precision <- replace(accuracy_measures$ppv, "label", "Precision")
accuracy_measures$recall <- replace(accuracy_measures$sensitivity, "label", "Recall")

accuracy_links <- list(
  log = list(to = log, from = exp),
  logit = list(to = stats::qlogis, from = stats::plogis),
  none = list(to = identity, from = identity)
)

share_names <- c("sp", "se", "p")
complement_names <- c("fpr", "fnr", "q")

check_accuracy_measures <- function(measure) {
  if (!is.character(measure) || length(measure) == 0L) {
    abort("argument", "'measure' must be some of {quoted(names(accuracy_measures), 30L)}.")
  }
  unique(vapply(measure, choose_one, "", names(accuracy_measures), "measure", USE.NAMES = FALSE))
}

evaluate_shares <- function(formula, shares, values = shares$value) {
  complements <- ifelse(values == shares$value, shares$complement, 1 - values)
  both <- cbind(values, complements)
  variables <- lapply(stats::setNames(1:6, c(share_names, complement_names)), \(at) both[, at])
  variables$odds <- replace(shares$risks / (1 - shares$risks), shares$risks == 1, NA)
  rep_len(eval(formula, variables, baseenv()), nrow(values))
}

# The shares that a measure depends on, as columns.
used_shares <- function(measure) {
  used <- all.vars(measure$value)
  which(share_names %in% used | complement_names %in% used)
}

# Whether a measure is a proportion of some of this sample's subjects.
is_table_proportion <- function(measure, shares) {
  is_restated <- any(shares$is_known[, 3L]) && 3L %in% used_shares(measure)
  is.null(shares$curves) && !is.null(measure$hits) && !is_restated
}

# The `hits` and `misses` of a measure that is a binomial proportion in this sample, or `NULL`.
binomial_counts <- function(measure, shares) {
  if (shares$is_simple && is_table_proportion(measure, shares)) measure_counts(measure, shares)
}

measure_counts <- function(measure, shares) {
  lapply(measure[c("hits", "misses")], function(names) Reduce(`+`, shares$counts[names]))
}

cell_formulas <- alist(tp = p * se, fp = q * fpr, tn = q * sp, fn = p * fnr)

# A measure as infer-proportions.R takes it, or `NULL` if its limits follow from those of shares.
as_proportion <- function(measure, shares) {
  is_design_share <- !shares$is_simple && length(used_shares(measure)) == 1L
  if (!is_table_proportion(measure, shares) || is_design_share) {
    return(NULL)
  }
  counts <- measure_counts(measure, shares)
  size <- counts$hits + counts$misses
  if (shares$is_simple) {
    return(list(value = nan_to_na(counts$hits / size), size = size, df = Inf))
  }
  mass <- function(cells) Reduce(\(sum, cell) call("+", sum, cell), cell_formulas[cells])
  share <- list(value = call("/", mass(measure$hits), mass(c(measure$hits, measure$misses))))
  variance <- accuracy_variance(share, shares)
  df <- accuracy_df(measure, shares)
  found <- design_proportion(shares$masses, measure$hits, measure$misses, variance, df)
  is_binomial <- has_one_weight(measure, shares)
  found$size[is_binomial] <- size[is_binomial]
  found$df[is_binomial] <- Inf
  found$unseen_hit[is_binomial] <- found$unseen_miss[is_binomial] <- 0
  found
}

# Whether a design gave all the subjects of a proportion one weight, as when every test-positive is
# verified. A cell of fewer than ten too often has only light rows by chance: if a quarter of the
# rows are heavy, ten light ones come in 6% of samples.
has_one_weight <- function(measure, shares) {
  if (is.null(shares$squares)) {
    return(FALSE)
  }
  cells <- c(measure$hits, measure$misses)
  total <- function(sums) Reduce(`+`, sums)
  counts <- unname(shares$counts[cells])
  kish <- total(shares$counts[paste0(cells, ".weighted")])^2 / total(shares$squares[cells])
  is_even <- abs(kish / total(counts) - 1) < 1e-9
  (is_even & do.call(pmin, counts) >= 10 & !shares$masses$is_clustered) %in% TRUE
}

accuracy_estimates <- function(measure, shares) {
  counts <- binomial_counts(measure, shares)
  if (is.null(counts)) {
    return(nan_to_na(evaluate_shares(measure$value, shares)))
  }
  # Counts also give a predictive value in a group that lacks a class.
  nan_to_na(measure$from_share(counts$hits / (counts$hits + counts$misses)))
}

# A measure on its link scale, if each share alone moves to each of its limits. Returns the `link`,
# the `centre`, and for the `low` and the `high` limits a matrix of how far the measure moves from
# there, with a column for each share.
share_effects <- function(measure, shares, limits) {
  link <- accuracy_links[[measure$link]]
  centre <- link$to(evaluate_shares(measure$value, shares))
  effects <- lapply(limits[c("low", "high")], function(limit) {
    moves <- array(0, dim(limit))
    for (share in used_shares(measure)) {
      values <- shares$value
      values[, share] <- limit[, share]
      moves[, share] <- link$to(evaluate_shares(measure$value, shares, values)) - centre
    }
    moves
  })
  c(effects, list(link = link, centre = centre))
}

# The sum of the products of two sets of effects, each times its `relation`.
combine_effects <- function(left, right, relation, used) {
  total <- 0
  for (one in used) {
    for (other in used) {
      total <- total + left[, one] * right[, other] * relation(one, other)
    }
  }
  total
}

# The size of the joint effect of a cell's shares.
joint_effect <- function(effects, measure, shares) {
  cells <- seq_len(nrow(effects))
  relation <- function(one, other) {
    # In a simple sample the shares are independent.
    if (one == other || shares$is_simple) {
      return(one == other)
    }
    share_correlation(shares, cells, cells, one, other)
  }
  sqrt(pmax(combine_effects(effects, effects, relation, used_shares(measure)), 0))
}

# The `low` and `high` limits of a measure. Unless it is a `proportion`, they are recovered from
# those of its shares, as Zou and Donner's are: each share moves it as far as that share's limit
# allows, and those moves add up as errors do.
accuracy_limits <- function(measure, proportion, shares, limits, tail, credit) {
  if (!is.null(proportion)) {
    found <- proportion_limits(proportion, tail, credit, shares$searched)
    return(lapply(found, measure$from_share))
  }
  effects <- share_effects(measure, shares, limits)
  is_rising <- effects$high >= effects$low
  corners <- apply(expand.grid(rep(list(c("low", "high")), 3L)), 1L, simplify = FALSE, \(sides) {
    values <- Map(\(side, share) limits[[side]][, share], sides, 1:3)
    evaluate_shares(measure$value, shares, do.call(cbind, unname(values)))
  })
  is_undefined <- is.na(evaluate_shares(measure$value, shares))
  limit <- function(side, moves, outer, inner) {
    farthest <- do.call(outer, c(corners, na.rm = TRUE))
    reach <- joint_effect(moves, measure, shares)
    if (measure$link == "none") {
      # Shares that multiply move a measure further together than apart. Two that each go
      # 1 / sqrt(2) of the way, as far as the level allows, add half of that excess.
      reach <- reach + pmax(abs(farthest - effects$centre) - rowSums(abs(moves)), 0) / 2
    }
    found <- effects$link$from(effects$centre + side * reach)
    # A share of 0 has no logarithm, so there every share goes to its limit at once. That also
    # bounds the other limits.
    found[!is.finite(effects$centre)] <- NA
    nan_to_na(replace(inner(found, farthest, na.rm = TRUE), is_undefined, NA))
  }
  list(
    low = limit(-1, ifelse(is_rising, effects$low, -effects$high), pmin, pmax),
    high = limit(1, ifelse(is_rising, effects$high, -effects$low), pmax, pmin)
  )
}

# How a measure moves with each share, in every cell.
accuracy_slopes <- function(measure, shares) {
  slope <- function(name) evaluate_shares(stats::D(measure$value, name), shares)
  slopes <- do.call(cbind, lapply(share_names, slope)) -
    do.call(cbind, lapply(complement_names, slope))
  slopes[, -used_shares(measure)] <- 0
  slopes
}

# By the delta method, the covariance of what has the slopes `left` in the cells `first` with what
# has the slopes `right` in the cells `second`.
accuracy_covariance <- function(shares, left, right, first, second, used = 1:3) {
  relation <- function(one, other) share_covariance(shares, first, second, one, other)
  nan_to_na(combine_effects(left, right, relation, used))
}

accuracy_variance <- function(measure, shares) {
  cells <- seq_len(nrow(shares$value))
  slopes <- accuracy_slopes(measure, shares)
  pmax(accuracy_covariance(shares, slopes, slopes, cells, cells, used_shares(measure)), 0)
}

# The degrees of freedom behind a measure in each cell.
accuracy_df <- function(measure, shares) {
  used <- if (is.null(shares$curves)) used_shares(measure) else 1:2
  do.call(pmin, lapply(used, function(share) shares$df[, share]))
}

# A measure's columns in a table of all the cells. `limits` are those of the shares.
accuracy_columns <- function(measure, shares, limits, tail) {
  proportion <- as_proportion(measure, shares)
  found <- accuracy_limits(measure, proportion, shares, limits, tail, credit = 0)
  compact(list(
    estimate = accuracy_estimates(measure, shares),
    # The error that an estimated threshold adds is skewed, and no one number describes it.
    std.error = if (is.null(shares$curves)) sqrt(accuracy_variance(measure, shares)),
    conf.low = found$low,
    conf.high = found$high,
    df = rep_len(proportion$df %||% accuracy_df(measure, shares), nrow(shares$value))
  ))
}
