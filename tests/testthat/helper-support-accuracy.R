# Accuracy at a cut-off in the table of features. The PPV needs all three shares of the table.
case_accuracy <- function(case) {
  case$verb <- accuracy_table
  case$compare <- compare_accuracy
  case$arguments[c("threshold", "measure")] <- list(0.5, "ppv")
  case$measure <- \(y, x, w) stats::weighted.mean(y[x >= 0.5], w[x >= 0.5])
  case
}
