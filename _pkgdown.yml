template:
  bootstrap: 5

# The sidebar and the news would ask CRAN about the package, which is not there.
home:
  sidebar: false
news:
  cran_dates: false

reference:
  - title: Start here
    contents: [auc_table, compare_auc, rustroc-arguments, model_scores, rustroc-outcomes, rustroc-inference]
  - title: Accuracy at a cut-off
    contents: [choose_threshold, accuracy_table, compare_accuracy, precision_recall]
  - title: Predicted risks
    contents: [validation_report, gains_table, calibration_table, calibration_curve]
  - title: More outcomes, measures and markers
    contents: [rustroc-censored, rustroc-measures, rustroc-classes, rustroc-wide]
  - title: Study designs
    contents: [rustroc-surveys, rustroc-adjustment, adjusted_roc, rustroc-readers, rustroc-within, rustroc-folds, average_roc, rustroc-imputation, rustroc-support]
  - title: Planning a study
    contents: [sample_size, power.roc.test, rustroc-reader-power]
  - title: Curves and areas
    contents: [roc, auc, auc_score, coords, smooth, multiclass.roc, forwarding]
  - title: Intervals and tests of curves
    contents: [ci, ci.auc, roc.test, are.paired, var]
  - title: Prints and reports
    contents: [print.rustroc_table, format.rustroc_table, tidy.roc, print.roc, row_counts]
  - title: Figures
    contents: [autoplot.roc, autoplot.rustroc_table, plot.roc, plot.ci, ggroc]
  - title: With other packages
    contents: [fast_roc_auc, auc_summary, as_pROC, rustroc-neighbours]
  - title: Databases, data and options
    contents: [roc.tbl_lazy, titanic_scores, rustroc-package]

articles:
  - title: Get started
    contents: [rustroc]
  - title: Worked jobs
    navbar: Worked jobs
    contents: [titanic, diagnostic-accuracy, study-designs, cross-validation, survival, monitoring, large-data]
  - title: Reference
    navbar: Reference
    contents: [migration, validation]
