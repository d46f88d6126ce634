# Venkatraman's permutation test of two whole curves.

venkatraman_test <- function(studies, options) {
  if (options$alternative != "two.sided") {
    abort(
      "unsupported",
      "Venkatraman's test asks whether the curves differ anywhere, which has no direction.",
      "Leave out 'alternative'."
    )
  }
  choices <- c("average", "first", "last", "random", "max", "min")
  ties <- choose_one(options$ties.method, choices, "ties.method")
  ranked <- lapply(studies, ranked_study, ties)
  boot.n <- check_replicates(options$boot.n)
  paired <- options$paired
  statistics <- with_progress(function(progress) {
    core_random(rs_venkatraman, ranked[[1L]], ranked[[2L]], paired, boot.n, progress = progress)
  })
  # The tolerance keeps rounding from deciding a tie with the observed statistic.
  as_extreme <- mean(statistics$permuted >= statistics$observed * (1 - 1e-10) - 1e-14)
  design <- if (paired) "paired" else "unpaired"
  list(
    null.value = c("difference in at least one ROC operating point" = 0),
    method = paste("Venkatraman's test for two", design, "ROC curves"),
    statistic = c(E = statistics$observed),
    parameter = c(boot.n = boot.n),
    p.value = max(as_extreme, 1 / (boot.n + 1))
  )
}

# A study with a row for each subject, and the `ranks` of its scores.
ranked_study <- function(study, ties) {
  require_simple_sample(study, "Venkatraman's test")
  study <- expand_counts(check_rows(study))
  scores <- orient(study$rows$scores[[1L]], study$reversed)
  if (ties %in% c("first", "last") && anyDuplicated(scores) > 0L) {
    warn(
      "row_order",
      "With tied scores, ties.method = \"{ties}\" makes the result depend on the order of the rows."
    )
  }
  c(study, list(ranks = as.numeric(rank(scores, ties.method = ties))))
}
