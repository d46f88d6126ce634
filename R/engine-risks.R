# Whether markers hold risks, and why a measure of risks has no value.

require_risks <- function(study, measure) {
  if (isTRUE(study$outcome$lacks_risks)) {
    abort(
      "score",
      "{measure$label} needs risks, and this survival model gives none.",
      "Give each subject's predicted risk by the horizon as a column."
    )
  }
  scores <- if (is.null(study$sparse)) {
    study$rows$class_scores %||% study$rows$scores
  } else {
    list(study$sparse@x)
  }
  for (at in seq_along(scores)) {
    score <- unlist(scores[[at]], use.names = FALSE)
    if (study$reversed[at] || min(score, 0, na.rm = TRUE) < 0 || max(score, 1, na.rm = TRUE) > 1) {
      refuse_scores(study$markers[at], range(score, na.rm = TRUE))
    }
  }
  study
}

as_term <- function(name) if (is.null(try_or_null(str2lang(name)))) paste0("`", name, "`") else name

refuse_scores <- function(name, ends, marker = as_term(name)) {
  remedy <- if (ends[1L] >= 0 && ends[2L] <= 1) {
    "It is the other class's risk, so write I(1 - {marker})."
  } else if (ends[1L] > -0.5 && ends[2L] < 1.5) {
    "It looks like risks that overshoot. To clip them, write pmin(pmax({marker}, 0), 1)."
  } else if (ends[1L] >= 0 && ends[2L] >= 5 && ends[2L] <= 100) {
    "It looks like percentages. If so, write I({marker} / 100)."
  } else if (ends[1L] < 0) {
    "It looks like log odds. If so, write plogis({marker}), or use predict(type = \"response\")."
  } else {
    "A score that is no risk can still rank the subjects: use auc_table() or gains_table()."
  }
  abort(
    "score",
    "Calibration needs the risk of being a case, from 0 to 1, but {quoted(name)} runs from
     {signif(ends[1L], 3L)} to {signif(ends[2L], 3L)}.",
    remedy
  )
}

# One warning for the estimates in `each` measure that are not finite, with the cause of the first.
warn_undefined_risks <- function(each, study) {
  faulty <- lapply(each, function(one) {
    is_explained <- one$counts$used == 0 | (one$counts$past %||% 0) > 0
    slice_estimates(one, which(!is.finite(one$estimate) & !is_explained))
  })
  faulty <- Filter(function(one) length(one$estimate) > 0L, faulty)
  if (length(faulty) == 0L) {
    return(invisible())
  }
  first <- slice_estimates(faulty[[1L]], 1L)
  cell <- function(one) paste(one$keys$group, one$keys$marker)
  own <- Filter(function(one) cell(first) %in% cell(one), faulty)
  names(own) <- vapply(own, function(one) one$shared$measure$key, "")
  cause <- undefined_cause(first, study)
  others <- length(unique(unlist(lapply(faulty, cell)))) - 1L
  warn(
    "undefined_risks",
    "For {quoted(study$markers[first$keys$marker])}{in_group(study, first$keys$group)} there is no
     finite value of {quoted(names(own), 7L)}, because {cause[1L]}.",
    c(cause[-1L], if (others > 0L) "{others} more marker{?s} or group{?s} also lack{?s/} a value.")
  )
}

# The cause, and any remedy.
undefined_cause <- function(estimate, study) {
  if (any(estimate$subjects == 0)) {
    return("there are no cases or no controls")
  }
  tally <- if (estimate$shared$measure$key %in% c("log.loss", "oe.ratio")) {
    list(score = 0, is_case = TRUE)
  } else {
    risks_by_group(study, estimate$keys$marker, estimate$keys$group)[[1L]]
  }
  if (any(tally$score == !tally$is_case)) {
    c(
      "a case has a risk of 0, or a control a risk of 1",
      "If rounding did that, clip the risks yourself, as in pmin(pmax(p, 0.001), 0.999)."
    )
  } else if (length(unique(tally$score[!tally$score %in% 0:1])) < 2L) {
    "the risk is constant, apart from any of 0 or 1"
  } else {
    "the risks separate the cases from the controls"
  }
}

# For each group, `tally_of_rows()` of one marker, with the rows of every imputation.
risks_by_group <- function(study, marker, groups = seq_len(group_count(study))) {
  each <- lapply(study$layers$imputed$studies %||% list(study), function(one) {
    one <- with_scores(one, one$rows$scores[marker])
    lapply(rows_by_group(one)[groups], function(own) tally_of_rows(slice_study(one, own)))
  })
  lapply(seq_along(groups), function(group) join_fields(lapply(each, `[[`, group)))
}

# The `tally` by rising risk with masses that add up to 1, the `mean` risk, and the `span` of all
# but the outer 1% of each class. Risks of 0 and 1 have no log odds, and so no place on a curve.
summarise_risks <- function(tally, prevalence) {
  tally <- lapply(tally[c("score", "is_case", "mass")], `[`, order(tally$score))
  tally$mass <- at_prevalence(tally$mass, tally$is_case, prevalence)
  tally$mass <- tally$mass / sum(tally$mass)
  is_inside <- tally$score > 0 & tally$score < 1
  ends <- lapply(split(which(is_inside), tally$is_case[is_inside]), function(rows) {
    risks_at_shares(tally$score[rows], tally$mass[rows], c(0.01, 0.99))
  })
  span <- if (length(ends) > 0L) range(ends) else rep(NA_real_, 2L)
  list(tally = tally, mean = sum(tally$mass * tally$score), span = span)
}

risks_at_shares <- function(risks, masses, shares) {
  risks[findInterval(shares * sum(masses), cumsum(masses), left.open = TRUE) + 1L]
}

# Each bin's mean `risk` and its share of cases. Tenths of the subjects would mostly hold no case of
# a rare outcome, so bins can be `by_expected` cases.
bin_risks <- function(tally, count, by_expected) {
  expected <- tally$mass * tally$score
  shares <- seq_len(count - 1L) / count
  ends <- risks_at_shares(tally$score, if (by_expected) expected else tally$mass, shares)
  bin <- findInterval(tally$score, ends[!is.na(ends)], left.open = TRUE)
  sums <- unname(rowsum(cbind(tally$mass, expected, tally$mass * tally$is_case), bin))
  data.frame(risk = sums[, 2L] / sums[, 1L], estimate = sums[, 3L] / sums[, 1L])
}

# The shares of the `controls` and of the `cases` that are nearest to each `risk`.
spread_of_risks <- function(tally, risk) {
  bin <- findInterval(tally$score, risk[-1L] - diff(risk) / 2) + 1L
  of_class <- function(masses) sum_by(masses, bin, length(risk)) / sum(masses)
  cases <- tally$mass * tally$is_case
  data.frame(risk, controls = of_class(tally$mass - cases), cases = of_class(cases))
}
