template:
  bootstrap: 5

# The sidebar and the news would ask CRAN about the package, which is not there.
home:
  sidebar: false
news:
  cran_dates: false

reference:
  - title: Curves and areas
    contents: [roc, auc, auc_score, coords, smooth, multiclass.roc, forwarding]
  - title: Intervals
    contents: [ci, ci.auc, ci.se, ci.thresholds, ci.coords, rustroc-inference]
  - title: Comparisons
    contents: [roc.test, compare_auc, auc_table, rustroc-arguments, are.paired, var, power.roc.test, rustroc-reader-power, sample_size]
  - title: More measures, classes and markers
    contents: [rustroc-outcomes, rustroc-measures, rustroc-classes, rustroc-wide]
  - title: Study designs
    contents: [rustroc-surveys, rustroc-adjustment, adjusted_roc, rustroc-readers, rustroc-within, rustroc-folds, model_scores, rustroc-imputation, rustroc-support]
  - title: Censored outcomes
    contents: [rustroc-censored]
  - title: Accuracy at a cut-off
    contents: [accuracy_table, compare_accuracy, print.rustroc_table, format.rustroc_table]
  - title: Predicted risks
    contents: [validation_report, gains_table, calibration_table, calibration_curve]
  - title: Decisions and reports
    contents: [choose_threshold, precision_recall, average_roc, tidy.roc, print.roc, row_counts]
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
