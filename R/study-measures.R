# What can be measured. study-support.R says on which studies.

# Each measure has a file of the same name in the Rust core's measure/ folder. Its entry has:
# * `label`, for messages;
# * `sources`, where the rows may be (see study-object.R), if not only in memory;
# * `designs`, the parts of a design that it honours, if not all;
# * `in_tables`, if auc_table() offers it, and `short`, its name in a print or on an axis;
# * `computed_as`, the measure that the core computes, if another;
# * `line`, the intercept and the slope that take the core's value to the one that is shown;
# * `chance`, a useless marker's value, if not 0.5;
# * `shares`, how much of the controls and of the cases it rests on, if not on all;
# * `spans_follow_up`, if it takes a censored outcome without a horizon;
# * `model`, for its variance in small samples (see null_variance.rs), if not that of a proportion.
measures <- list(
  auc = list(
    label = "The area",
    short = "AUC",
    sources = c("rows", "table", "tally", "thinned"),
    in_tables = TRUE,
    model = "area"
  ),
  gini = list(
    label = "Gini's coefficient",
    short = "Gini",
    in_tables = TRUE,
    feature = "auc",
    computed_as = "auc",
    line = c(-1, 2),
    chance = 0
  ),
  ks = list(
    label = "The Kolmogorov-Smirnov distance",
    short = "KS",
    in_tables = TRUE,
    chance = 0,
    model = "distance"
  ),
  harrell = list(
    label = "Harrell's concordance",
    short = "Harrell's C",
    in_tables = TRUE,
    spans_follow_up = TRUE,
    model = "area"
  ),
  uno = list(
    label = "Uno's concordance",
    short = "Uno's C",
    in_tables = TRUE,
    spans_follow_up = TRUE,
    model = "area"
  ),
  partial.auc = list(
    label = "A partial area",
    short = "pAUC",
    in_tables = TRUE,
    feature = "partial.auc",
    computed_as = "mean.height"
  ),
  average.precision = list(
    label = "Average precision",
    short = "AP",
    in_tables = TRUE,
    chance = NA_real_
  ),
  several = list(label = "Several measures", designs = c("counts", "weights", "cluster", "sparse")),
  multiclass = list(label = "The multiclass interval", designs = character()),
  accuracy = list(label = "Accuracy at a cut-off"),
  rate = list(label = "A rate"),
  point = list(label = "A point of the curve"),
  thresholds = list(label = "The rates at a threshold"),
  best = list(label = "The best point"),
  out.of.bag = list(label = "The out-of-bag estimate"),
  binormal = list(label = "A smoothed curve"),
  callback = list(label = "A smoothed curve")
)

new_measure <- function(name, settings = list()) c(list(name = name), settings, measures[[name]])

# Results on the scale that is shown, from the scale between 0 and 1 on which inference works.
on_own_scale <- function(columns, line) {
  shown <- c("estimate", "std.error", "conf.low", "conf.high", "band.low", "band.high")
  for (name in if (!is.null(line)) intersect(shown, names(columns))) {
    columns[[name]] <- line[1L] * (name != "std.error") + line[2L] * columns[[name]]
  }
  columns
}

refuse_source <- function(source, label) {
  switch(
    source,
    table = abort(
      "unsupported",
      "{label} needs the rows in R, and this is a lazy table that is not collected.",
      "Raise options(rustroc.memory = ) until it fits, or set options(rustroc.plan = \"collect\")."
    ),
    tally = abort(
      "needs_rows",
      "{label} needs the rows, but the curve was tallied from a table that was not collected.",
      "Use compare_auc() or auc_table() on the table, or collect() the rows first."
    ),
    thinned = abort(
      "needs_rows",
      "{label} needs more than the few points that a thinned curve keeps.",
      "Build the curve without 'thin', or use compare_auc() or auc_table() on the table."
    ),
    abort(
      "unsupported",
      "{label} needs the subjects, but this curve was made from densities or rates alone.",
      "Build the curve from an outcome and a score."
    )
  )
}
