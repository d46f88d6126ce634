# What can be measured. study-support.R says on which studies.

# Each measure has a file of the same name in the Rust core's measure/ folder. Its entry has:
# * `label`, for messages;
# * `sources`, where the rows may be (see study-object.R), if not only in memory;
# * `designs`, the parts of a design that it honours, if not all;
# * `in_tables`, if auc_table() offers it, and `short`, its name in a print or on an axis;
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
  ks = list(label = "The Kolmogorov-Smirnov distance", in_tables = TRUE, model = "distance"),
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
  partial.auc = list(label = "A partial area"),
  average.precision = list(label = "Average precision"),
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

#' @param name (string) One of `measures`.
#' @param settings (list) What the core needs to know of it, such as the band of a partial area.
#' @noRd
new_measure <- function(name, settings = list()) c(list(name = name), settings, measures[[name]])

#' @param name (string) What the user gave as `measure`.
#' @noRd
table_measure <- function(name) {
  offered <- names(Filter(function(entry) isTRUE(entry$in_tables), measures))
  if (length(name) != 1L) {
    abort("argument", "'measure' must be one of {quoted(offered)}.")
  }
  new_measure(choose_one(name, offered, "measure"))
}

#' @param source (string) Where a study's rows are.
#' @param label (string) What needs more than that.
#' @noRd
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
