# What can be measured. The core has a file for each measure in its measure/ folder.

# Declares a measure.
# * `label` is its name within a sentence, `short` in a print or on an axis, and `heading` in a
#   table for a paper. `usage` is what the user types for it, in Markdown.
# * `verb` is the function that offers it as a `measure`: "auc_table" or "calibration_table".
# * `range` holds its least and greatest value, and `better` says whether that is the "higher" or
#   the "lower". A useless marker has the value `chance`, if that is always the same; for a measure
#   of calibration it is that of risks that are right. A ratio has the `link` "log". One that
#   `is_rate` may be written as a percentage.
# * `reads` says whether it reads only the "ranks" of the scores, or reads them as "risks".
# * `interval` is "hybrid" for a measure that varies as a proportion of each class does. Its `model`
#   of that variance is in moderation.rs, and `shares` says how much of the controls and of the
#   cases it rests on. With "link" it is a t interval on the scale that opens up the `range`.
#   A mean of losses that are mostly small also declares a `large_loss`, such as a sample can lack.
#   A distance declares how many of its variances mere `noise` can add to its square.
#   "shares" is the method of accuracy at a cut-off.
# * The core computes it as `name`, and `line` has the intercept and the slope that take the core's
#   value to the one that is shown.
# * `sources` are those beside "rows" on which it can be computed (study-object.R), and `designs`
#   the only ones that it honours. `needs`, `denies` and `requires` are as for `new_feature()`.
# * A measure that `spans_follow_up` takes a censored outcome without a horizon. One that
#   `joins_folds` is biased in a small sample, so it reads all folds at once. One that
#   `can_explode` has no bound in a sample that is all but separated.
# * With m subjects in the smaller class, its `bias` is at most `bias[1] / m^bias[2]`. These bounds
#   are from binormal samples with areas of 0.55 to 0.95, 10% or 35% of cases, and m of 3 to 200.
declare_measure <- function(
  label,
  short = label,
  heading = short,
  usage = NULL,
  verb = NULL,
  range = c(0, 1),
  better = "higher",
  chance = NA_real_,
  reads = "ranks",
  interval = "hybrid",
  model = "proportion",
  shares = c(1, 1),
  large_loss = NULL,
  noise = NULL,
  link = NULL,
  is_rate = is.finite(range[2L]),
  name = NULL,
  line = NULL,
  sources = NULL,
  designs = NULL,
  needs = NULL,
  denies = NULL,
  requires = NULL,
  spans_follow_up = FALSE,
  joins_folds = NULL,
  can_explode = NULL,
  bias = NULL
) {
  measure <- as.list(environment())
  measure$feature <- new_feature(
    "measure",
    label,
    usage,
    needs = c(needs, if (!"table" %in% sources) "rows", if (reads == "risks") "one start"),
    denies = c(denies, if (!identical(name, "auc")) "area", if (!spans_follow_up) "pairs"),
    requires = requires
  )
  measure$label <- paste0(toupper(substr(label, 1L, 1L)), substring(label, 2L))
  compact(measure[setdiff(names(measure), c("needs", "denies", "requires", "usage"))])
}

declare_area <- function(label, short, chance, usage = NULL, line = NULL) {
  declare_measure(
    label,
    short,
    usage = usage,
    verb = "auc_table",
    chance = chance,
    model = "area",
    name = "auc",
    line = line,
    sources = c("table", "tally", "thinned")
  )
}

concordances <- c("harrell", "uno")

declare_concordance <- function(label, short, needs = NULL) {
  declare_measure(
    label,
    short,
    verb = "auc_table",
    chance = 0.5,
    model = "area",
    needs = needs,
    denies = "one weight",
    requires = censored_feature,
    spans_follow_up = TRUE
  )
}

declare_calibration <- function(label, short, range, chance = NA_real_, more = NULL) {
  usual <- list(verb = "calibration_table", reads = "risks", interval = "link", joins_folds = TRUE)
  own <- list(label, short, range = range, chance = chance)
  do.call(declare_measure, c(own, utils::modifyList(usual, as.list(more))))
}

mean_loss <- list(better = "lower", sources = "table", joins_folds = FALSE)

measures <- list(
  auc = declare_area("the area", "AUC", usage = "the default", chance = 0.5),
  gini = declare_area("Gini's coefficient", "Gini", chance = 0, line = c(-1, 2)),
  ks = declare_measure(
    "the Kolmogorov-Smirnov distance",
    "KS",
    verb = "auc_table",
    chance = 0,
    model = "distance",
    bias = c(1, 0.6),
    sources = "table"
  ),
  harrell = declare_concordance("Harrell's concordance", "Harrell's C"),
  uno = declare_concordance("Uno's concordance", "Uno's C", "one start"),
  integrated.auc = declare_measure(
    "the integrated area",
    "Integrated AUC",
    verb = "auc_table",
    chance = 0.5,
    model = "area",
    requires = censored_feature
  ),
  partial.auc = declare_measure(
    "a partial area",
    "pAUC",
    "Partial AUC",
    "`partial.auc`",
    "auc_table",
    sources = "table",
    bias = c(1, 1)
  ),
  average.precision = declare_measure(
    "average precision",
    "AP",
    "Average precision",
    verb = "auc_table",
    sources = "table",
    model = "precision",
    bias = c(0.4, 0.75)
  ),
  brier = declare_calibration(
    "the Brier score",
    "Brier score",
    c(0, 1),
    more = c(mean_loss, large_loss = 0.5, usage = "[calibration_table()], which has no `average`")
  ),
  scaled.brier = declare_calibration(
    "the scaled Brier score",
    "Scaled Brier",
    c(-Inf, 1),
    chance = 0,
    list(sources = "table", large_loss = 0.5, bias = c(-0.45, 1))
  ),
  # At 2, the trial "calibration" erred in 8% at an area of 0.97.
  log.loss = declare_calibration(
    "log loss",
    "Log loss",
    c(0, Inf),
    more = c(mean_loss, large_loss = 4)
  ),
  oe.ratio = declare_calibration(
    "O/E",
    "O/E",
    c(0, Inf),
    1,
    list(sources = "table", link = "log")
  ),
  intercept = declare_calibration(
    "the calibration intercept",
    "Intercept",
    c(-Inf, Inf),
    0,
    list(bias = c(-0.5, 1))
  ),
  slope = declare_calibration(
    "the calibration slope",
    "Slope",
    c(-Inf, Inf),
    1,
    list(can_explode = TRUE)
  ),
  # Four coefficients can find 3.08 standard errors by chance, and 3.08^2 - 1.96^2 is about 5.
  ici = declare_calibration("the ICI", "ICI", c(0, 1), more = list(better = "lower", noise = 5)),
  calibration.curve = declare_measure(
    "a calibration curve",
    usage = "[calibration_curve()], [validation_report()]",
    reads = "risks",
    needs = "one population",
    joins_folds = TRUE
  ),
  accuracy = declare_measure(
    "accuracy at a cut-off",
    usage = "[accuracy_table()], [compare_accuracy()], which have no `average`",
    interval = "shares",
    sources = "table"
  ),
  gains = declare_measure(
    "a gains table",
    usage = "[gains_table()]",
    needs = "one population",
    sources = c("table", "tally")
  ),
  # These serve pROC's functions.
  multiclass = declare_measure("the multiclass interval", designs = character()),
  rate = declare_measure("a rate"),
  point = declare_measure("a point of the curve"),
  thresholds = declare_measure("the rates at a threshold"),
  best = declare_measure("the best point"),
  out.of.bag = declare_measure("the out-of-bag estimate"),
  binormal = declare_measure("a smoothed curve"),
  callback = declare_measure("a smoothed curve")
)

# One of `measures`, with its `key` there. `settings` are what the core needs to know of it, such as
# the band of a partial area, or what replaces its declaration.
new_measure <- function(key, settings = NULL) {
  measure <- measures[[key]]
  measure$key <- key
  if (is.null(measure$name)) {
    measure$name <- key
  }
  if (!is.null(settings)) {
    measure[names(settings)] <- settings
  }
  measure
}

offered_measures <- function(verb) names(Filter(\(measure) identical(measure$verb, verb), measures))

# Results on the scale that is shown. For differences, the intercept of the `line` is 0.
on_own_scale <- function(columns, line) {
  shown <- c("estimate", "std.error", "conf.low", "conf.high", "band.low", "band.high")
  shown <- c(shown, "pred.low", "pred.high", "tau")
  for (name in if (!is.null(line)) intersect(shown, names(columns))) {
    columns[[name]] <- line[1L] * (!name %in% c("std.error", "tau")) + line[2L] * columns[[name]]
  }
  columns
}

# The loss of a model's risks for all of `count` classes at once, or `NULL` if it is no loss. The
# micro average has each subject's squared errors over `count`, and half their sum is the usual
# score of two classes.
of_all_classes <- function(measure, count) {
  own <- switch(
    measure$key,
    brier = list(line = c(0, count / 2), range = c(0, 2 / count), large_loss = 1 / count),
    log.loss = list(name = "loss.of.cases")
  )
  if (!is.null(own)) utils::modifyList(measure, c(own, average = "micro"))
}
