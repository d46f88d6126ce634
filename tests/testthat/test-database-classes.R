# A lazy table has the case, the area and the printed reason of the same data frame.

y <- rep(c(1, 0), each = 5)
a <- c(4, 6, 7, 9, 10, 1, 2, 3, 5, 8)
words <- function(...) c(...)[y + 1]
rows <- data.frame(
  a,
  answer = words("No", "Yes"),
  arm = factor(words("control", "case")),
  signed = words(-1, 1),
  coded = y,
  truth = words("Class2", "Class1"),
  Class1 = a,
  .pred_Class2 = -a
)

test_plans("words decide which class is the case", {
  table <- upload(connection, rows)
  calls <- list(
    \(data) auc_table(data, answer ~ a),
    \(data) auc_table(data, arm ~ a),
    \(data) auc_table(data, signed ~ a),
    \(data) auc_table(data, coded ~ a, levels = c(case = 1, control = 0)),
    \(data) auc_table(data, truth ~ Class1),
    \(data) auc_table(data, truth ~ Class1 + .pred_Class2, levels = c("Class2", "Class1"))[1L, ],
    \(data) roc(arm ~ a, data, quiet = TRUE)
  )
  for (call in if (engine == "spark") calls[2:3] else calls) {
    found <- call(table)
    if (inherits(found, "roc")) {
      expect_equal(as.numeric(found$auc), count_pairs(y, a))
      expect_equal(
        found[c("levels", "direction")],
        list(levels = c("control", "case"), direction = "<")
      )
      expect_equal(coords(found), coords(call(rows)))
    } else {
      expect_equal(found$estimate, count_pairs(y, a))
      expect_identical(capture.output(found), capture.output(call(rows)))
    }
  }
})
