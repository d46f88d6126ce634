# Accuracy at a cut-off in the table of features. The PPV needs all three shares of the table.
case_accuracy <- function(case) {
  case$verb <- accuracy_table
  case$compare <- compare_accuracy
  case$arguments[c("threshold", "measure")] <- list(0.5, "ppv")
  case$measure <- function(y, x, w) {
    positive <- \(class) stats::weighted.mean(x[y == class] >= 0.5, w[y == class])
    c(positive(0), positive(1), stats::weighted.mean(y, w))
  }
  # Layers pool the shares, and the PPV follows from those.
  case$finish <- function(shares) {
    shares <- matrix(shares, 3)
    1 / (1 + shares[1, ] / shares[2, ] * (1 / shares[3, ] - 1))
  }
  case
}
