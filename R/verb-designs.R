#' Surveys and stratified samples
#'
#' @description
#' Give [auc_table()] or [compare_auc()] a design from the survey package as `data`. It brings its
#' weights, strata, clusters, finite population correction and calibration, or its replicates. For a
#' plain data frame, name the columns as `strata`, `cluster` and `weights`.
#'
#' @section The variance:
#' The estimate is the weighted one. It varies as the total of its rows' influences does (Binder
#' 1983), and [survey::svytotal()] gives the variance of that total, so survey's options apply. With
#' a replicate design the estimate is computed again under each replicate's weights, and
#' [survey::svrVar()] combines them. Negative weights are refused.
#'
#' `strata` gives the same variance as [survey::svydesign()] with `nest = TRUE` and no `fpc`:
#' clusters are drawn with replacement, and a label that occurs in two strata names two clusters. A
#' stratum with one cluster is an error that names it. Sampling strata change only the standard
#' error. To compare cases with the controls of their own stratum, use
#' [`adjust`][rustroc-adjustment].
#'
#' @section Subgroups:
#' A group of `by`, a [subset()] of a design, and the rows where a marker is present are domains:
#' the clusters that hold none of their rows still count. Taking rows out of a data frame beforehand
#' loses that. Domains share strata and clusters, and a comparison of groups allows for it.
#'
#' @section Intervals and tests:
#' They are the [hybrid ones][rustroc-inference], on no more degrees of freedom than the domain has
#' clusters less strata ([survey::degf()]). They allow for subjects of a kind that the sample lacks,
#' so they keep some width even in a census. `method = "delong"` and `test = "delong"` give the
#' estimate plus or minus `z` standard errors. Replicate weights do not show the clusters, so cases
#' that gather in a few of them go unnoticed: prefer the full design if you have it.
#'
#' @references Binder DA (1983). On the variances of asymptotically normal estimators from complex
#'   surveys. *International Statistical Review* 51, 279-292.
#' @seealso `vignette("study-designs")`, and [what combines][rustroc-support].
#' @examplesIf requireNamespace("survey", quietly = TRUE)
#' data(api, package = "survey")
#' schools <- survey::svydesign(~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = apistrat)
#' auc_table(schools, sch.wide ~ api00, by = stype)
#' auc_table(apistrat, sch.wide ~ api00, strata = stype, weights = pw)
#' @name rustroc-surveys
NULL

#' Covariate adjustment
#'
#' @description
#' A marker can seem to work only because it rises with age, and cases are older. With
#' `adjust = ~ age + sex`, [auc_table()] and [compare_auc()] give the chance that a case scores
#' higher than a control with the same covariates (Janes and Pepe 2009), and [adjusted_roc()] the
#' curve. This is not the area of a model that combines the marker with them.
#'
#' @section The estimate:
#' * **Factors**, text and logical columns form strata. The area is the mean of the strata's areas,
#'   each weighted by its share of the cases. `survival::concordance()` weights strata by their
#'   pairs instead, which is another quantity. Write `factor(centre)` if centres are numbered.
#' * **Numbers** enter a least-squares regression of the marker on the controls, and the residuals
#'   take the marker's place. This assumes that they shift the controls' scores without changing
#'   their spread, so transform a skewed marker first. Terms such as `splines::ns(age, 3)` work.
#' * With **both**, the strata share their slopes unless you write `sex * age`.
#'
#' Each group of `by` has its own regression. A tie gets half credit, as in every area; in ROCnReg,
#' rounding in the residuals decides it. Rows are left out if a covariate is missing, or if their
#' stratum lacks cases or controls. A warning counts such strata, and [row_counts()] the rows.
#'
#' @section The standard error:
#' It comes from each subject's influence, without a bootstrap. It allows for the strata's shares of
#' the cases being random, and for the slopes being estimated. Weights, clusters and
#' [surveys][rustroc-surveys] combine with it. Very small strata make it somewhat too large: for
#' matched sets, give the set as `cluster` too.
#'
#' @references Janes H, Pepe MS (2009). Adjusting for covariate effects on classification accuracy
#'   using the covariate-adjusted receiver operating characteristic curve. *Biometrika* 96, 371-382.
#' @seealso `vignette("study-designs")`, and [what combines][rustroc-support].
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' auc_table(MASS::Pima.te, type ~ glu + npreg, adjust = ~age)
#' compare_auc(MASS::Pima.te, type ~ glu + npreg, adjust = ~ cut(age, c(0, 25, 35, Inf)))
#' @name rustroc-adjustment
NULL

#' Multi-reader studies
#'
#' @description
#' Several readers rate the same cases in one or more modalities, and each row is one reading. Name
#' the reader as `reader`, the case as `id` and the modality as `by`. [auc_table()] then gives each
#' modality's mean area over the readers. [compare_auc()] compares those means, and has each
#' reader's own areas as `readers`. If each modality has a column, write them as markers and leave
#' out `by`.
#'
#' Readers are taken as a sample of those who might read. With `fixed.readers = TRUE`, conclusions
#' are about these readers alone. Every reader must rate every case in every modality: a missing
#' reading is an error that names it. For several lesions of one patient, `id` is the lesion and
#' `cluster` the patient.
#'
#' @section The published test:
#' `test = "delong"` is Obuchowski and Rockette's F test on DeLong's covariances, with Hillis's
#' degrees of freedom; with fixed readers it is their chi-squared test. Contrasts use the error that
#' is pooled over all modalities. `method = "delong"` gives each mean Hillis's standard error and t
#' interval, from that modality's data alone. Both agree with MRMCaov.
#'
#' @section The defaults:
#' The published methods err too often in small studies. Their degrees of freedom take the
#' covariance between readers as known, and grow without bound if a few readers happen to agree. So
#' the published test is the default only from 30 cases in each class and, if they are random, 5
#' readers. Smaller studies, and the intervals of the means, get the [hybrid
#' method][rustroc-inference] with two changes. The variance is never less than with fixed readers.
#' And the readers' part and the cases' part of it each bring their own degrees of freedom.
#'
#' If readers differ much more than samples of cases do, even this errs about 8% of the time with
#' two random readers, who therefore get a warning. With three to five, a p-value near 0.001 can be
#' several times too small.
#'
#' @references Obuchowski NA, Rockette HE (1995). Hypothesis testing of diagnostic accuracy for
#'   multiple readers and multiple tests: an ANOVA approach with dependent observations.
#'   *Communications in Statistics - Simulation and Computation* 24, 285-308.
#'
#'   Hillis SL (2007). A comparison of denominator degrees of freedom methods for multiple observer
#'   ROC analysis. *Statistics in Medicine* 26, 596-619.
#' @seealso `vignette("study-designs")`, and [what combines][rustroc-support].
#' @examples
#' set.seed(1)
#' readings <- expand.grid(case = 1:80, reader = 1:5, modality = c("film", "digital"))
#' readings$ill <- readings$case <= 40
#' signal <- readings$ill * ifelse(readings$modality == "digital", 2, 1.4)
#' readings$rating <- round(signal + rnorm(80)[readings$case] + rnorm(800))
#'
#' compare_auc(readings, ill ~ rating, by = modality, reader = reader, id = case)
#' @name rustroc-readers
NULL
