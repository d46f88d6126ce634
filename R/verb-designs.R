#' Surveys and stratified samples
#'
#' Give a design from the survey package as `data`. Its weights, strata, clusters, finite population
#' correction and calibration are used, or its replicate weights. With a data frame, name the
#' columns as `strata`, `cluster` and `weights`.
#'
#' @section The estimate and its variance:
#' The estimate is the weighted area, which describes the population and not the sample. Sampling
#' weights may not be negative.
#'
#' The variance comes from Taylor linearisation (Binder 1983). `survey::svytotal()` gives the
#' variance of the total of the rows' influences, so the options of the survey package apply. With a
#' replicate design, `survey::svrVar()` combines the replicates' estimates. Replicate weights may be
#' negative. The area and the rates at a cut-off then follow from their usual sums. Other measures,
#' and any with a censored outcome or `adjust`, are extended linearly to the negative weights.
#'
#' On a data frame, `strata` gives the same variance as `survey::svydesign()` does with
#' `nest = TRUE` and no `fpc`. Clusters are taken as drawn with replacement, and a label that occurs
#' in two strata stands for two clusters. A stratum with only one cluster is an error. Strata change
#' only the standard error. To compare cases only with the controls of their own stratum, use
#' [`adjust`][rustroc-adjustment].
#'
#' @section Subgroups:
#' A subgroup is a domain of the whole sample, so clusters without its rows still count in its
#' variance. This holds for a group of `by`, a [subset()] of a design, and the rows in which a
#' marker is not missing. Do not filter a data frame beforehand, because those clusters are then
#' lost. To compare groups that share clusters, a lazy table must fit in memory.
#'
#' @section Intervals and tests:
#' The defaults are the [hybrid intervals and tests][rustroc-inference]. Their degrees of freedom
#' are at most the domain's number of clusters minus its number of strata, as in `survey::degf()`,
#' plus 2 for the prior variance. Unequal clusters or weights leave fewer. The intervals allow for
#' kinds of subject that the sample happens to lack, so they have some width even in a census. For
#' the usual estimate plus or minus `z` standard errors, set `method = "delong"` and
#' `test = "delong"`.
#'
#' Replicate weights do not name the clusters. If every replicate drops or scales the rows of a
#' class together, they are taken for one cluster, and the standard error is `NA`. If the cases lie
#' in only a few clusters, the degrees of freedom cannot reflect that, so prefer the full design
#' when you have it.
#'
#' @references Binder DA (1983). *International Statistical Review* 51, 279-292.
#' @seealso `vignette("study-designs")`
#' @examplesIf requireNamespace("survey", quietly = TRUE)
#' data(api, package = "survey")
#' schools <- survey::svydesign(~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = apistrat)
#' auc_table(schools, sch.wide ~ api00, by = stype)
#' @name rustroc-surveys
NULL

#' Covariate adjustment
#'
#' A marker can seem to work only because it rises with age, and the cases are older than the
#' controls. The adjusted area removes such an effect. It is the chance that a case scores higher
#' than a control who has the same covariates (Janes and Pepe 2009).
#'
#' `adjust = ~ age + sex` asks for it, and [adjusted_roc()] gives the curve. For the area of a model
#' of the marker and the covariates, which is another quantity, [fit the model][model_scores].
#'
#' @section The estimate:
#' * **Factors, text and logical columns** divide the subjects into strata. The adjusted area is the
#'   mean of the strata's areas, each weighted by its share of the cases. If centres are numbered,
#'   write `factor(centre)`, or the number will be taken as a quantity.
#' * **Numbers** enter a least-squares regression of the marker, which is fitted to the controls.
#'   Every subject's residual then takes the place of the marker. This assumes that the covariates
#'   shift the controls' scores without changing their spread, so transform a skewed marker first.
#'   Terms such as `splines::ns(age, 3)` are allowed. Dates and labelled numbers count too. A case's
#'   score may be infinite, but a control's may not.
#' * **With both kinds**, each stratum has its own intercept and all share the slopes. Write
#'   `sex * age` to give each stratum its own slope.
#'
#' Each group of `by` has its own regression. A row is left out if a covariate is missing, or if its
#' stratum has no cases or no controls. [row_counts()] counts those rows.
#'
#' @section The standard error:
#' The standard error comes from each subject's influence, and allows for estimating the slopes and
#' the strata's shares of the cases. With [`folds`][rustroc-folds] or [`reader`][rustroc-readers],
#' each fold or reader is adjusted on its own.
#'
#' Very small strata make the standard error somewhat too large. For matched sets, therefore, name
#' the set as `cluster` as well as in `adjust`.
#'
#' @section Differences from other packages:
#' * `survival::concordance()` weights each stratum by its number of case-control pairs, and not by
#'   its cases, so it estimates another quantity.
#' * A tie between two residuals gets half credit here, as in every other area. In ROCnReg, the
#'   rounding errors of the residuals decide it.
#'
#' @references Janes H, Pepe MS (2009). *Biometrika* 96, 371-382.
#' @seealso `vignette("study-designs")`
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' auc_table(MASS::Pima.te, type ~ glu + npreg, adjust = ~age)
#' @name rustroc-adjustment
NULL

#' Many centres, users or data sets
#'
#' With `within = centre`, tables and comparisons estimate the measure in each level of that column,
#' and pool the results with a random effect. Subjects of different levels are never ranked against
#' each other. A level without an estimate is left out and [counted][row_counts]. Each level may
#' have its own `folds`.
#'
#' The `estimate` is the mean of the levels' true values, and its interval and contrasts allow for
#' the levels being a sample. `tau` is the standard deviation of those values, `pred.low` and
#' `pred.high` bound that of a new level, and `n.levels` counts the levels that were used. Contrasts
#' have no prediction interval. `plot()` draws the mean and the prediction. It adds up to 48 levels,
#' except for accuracy or imputed data. For a table of the levels, use `by = centre`.
#'
#' @section The method:
#' * A level weighs `1 / (v + tau^2)`, where `tau` is the REML estimate. Its variance `v` follows
#'   from its size, on a scale that all levels share, so an area of 1 gains no weight. The slope
#'   takes its own variance where that is larger. If no level shows a variance, as when each user
#'   has one case, sizes alone weigh them and `tau` is `NA`.
#' * The variance of the mean is the robust one of Tipton (2015), but never less than that of
#'   sampling within the levels; a contrast has no such bound. A spread that is large beside the
#'   distance to the end of the measure's range lowers the degrees of freedom.
#' * The prediction interval is `t * sqrt(tau^2 + SE^2)` to each side, on the logit or log scale if
#'   the measure is bounded. It is widened where `tau` is itself uncertain, so it is wider than
#'   metafor's.
#' * Each level has its own censoring weights. Whether censoring depends on a marker is tested in
#'   all levels together, so a level's value can differ from that of `by`, which tests each alone.
#' * At a cut-off, specificity, sensitivity and prevalence are each pooled. Other measures are those
#'   of a level with these three means, as at the summary point of a bivariate meta-analysis.
#'
#' The usual meta-analysis, as in metafor, pools logits and weighs each by its own variance. On
#' large centres the two agree closely, though that one estimates the median. On small ones it is
#' biased, and it cannot take an area of 1.
#'
#' @section Limits:
#' Size is taken to say nothing about a level's true value. If it does, as with a recommender's
#' heavy users, the mean leans towards the large levels. KS, average precision, partial areas and
#' the ICI come out too high in small levels, and the scaled Brier score and the intercept too low.
#' The mean keeps that bias, and its limit on that side allows for it. A contrast makes no
#' allowance, so compare such measures only on levels of like size. If each level is complete, as
#' a user's whole list is, there is no bias, and `std.error` gives the interval.
#'
#' @references Tipton E (2015). *Psychological Methods* 20, 375-393.
#' @seealso `vignette("study-designs")`
#' @examples
#' auc_table(airquality, Temp > 80 ~ Ozone, within = Month)
#' @name rustroc-within
NULL

#' Multi-reader studies
#'
#' @description
#' In a multi-reader study, several readers rate cases in one or more modalities. [auc_table()]
#' gives each modality's mean area over the readers, and [compare_auc()] compares those means. Any
#' other [measure][rustroc-measures] is averaged alike, as is [accuracy][accuracy_table] at a fixed
#' threshold.
#'
#' @section The data:
#' Give a row for each reading. Name its `reader`, its case as `id`, and its modality as `by`. If
#' each modality has its own column of ratings, write those columns as the markers and leave out
#' `by`. If a patient can have several lesions, `id` is the lesion and `cluster` is the patient. The
#' outcome, its follow-up and any covariates belong to the case, and must be the same in all its
#' readings.
#'
#' By default the readers are random, so the conclusions hold for new readers and new cases. With
#' `fixed.readers = TRUE`, the conclusions are about these readers alone.
#' [power.roc.test()][rustroc-reader-power] plans a study from a pilot.
#'
#' @section Studies that are not fully crossed:
#' Give the readings that were made, and the design follows from them: a split plot, cases nested in
#' readers or in modalities, readers nested in modalities, or lost readings. Different cases need
#' different values of `id`. Each reader's estimate uses the cases that they rated, at least two of
#' each class, and all readers weigh alike. Estimates covary through the cases that they share.
#'
#' * A missing rating is a lost reading. Why it was lost must have nothing to do with the rating.
#'   Modalities in columns are compared on the rows that have them all.
#' * Repeated readings of a case share its weight, so the estimate is that of a single reading.
#' * Nothing is pooled over modalities: each pair has its own variance, with the degrees of freedom
#'   of the one that has fewer readers. The global test of three or more is Hotelling's.
#' * The readers' spread is taken over all of them, and not within the blocks of a split plot.
#'
#' @section Readers against an algorithm:
#' Give the algorithm's score for each case as a column, as in `ill ~ rating + algorithm`, or as
#' rows with a modality and a reader of their own. A modality with only one reader is taken as
#' fixed. Its variance is not pooled with that of other contrasts. A column is compared with each
#' reader on the cases that they rated, so lost ratings change its area too.
#'
#' @section The published methods:
#' For full areas, `test = "delong"` gives Obuchowski and Rockette's F test, with DeLong's
#' covariances and Hillis's degrees of freedom. With fixed readers it gives their chi-squared test.
#' In a crossed study, the contrasts use the error variance that is pooled over all modalities.
#'
#' `method = "delong"` gives each modality's mean the standard error and t interval of Hillis, from
#' the data of that modality alone. Both options give the same numbers as the MRMCaov package with
#' DeLong's covariances. Its default is the jackknife, whose variances are slightly larger: with
#' Van Dyke's cases nested in the modalities, it gives p = 0.151 where DeLong's give 0.149.
#'
#' @section The defaults:
#' The published test is the default wherever it keeps its level: with at least 4 random readers and
#' 20 cases in each class, or with fixed readers and 30. With clusters, those are counted.
#'
#' Smaller studies get the [hybrid test][rustroc-inference]. The means always get the hybrid
#' interval by default, because Hillis's misses a high area in 8 to 17% of small studies. Both start
#' from Hillis's variance, which has a part from the readers and a part from the cases:
#'
#' * The variance is never less than it would be with fixed readers. [vcov()] of a table follows the
#'   same rule, unless `method = "delong"`.
#' * The degrees of freedom are Satterthwaite's for the two parts, with the readers' part at its
#'   upper 75% limit if it has only one or two.
#'
#' This keeps the 5% level from two readers upward, at the price of wide intervals when they are
#' few. With so few readers, no method makes a p-value near 0.001 exact.
#'
#' @references Obuchowski NA, Rockette HE (1995). *Communications in Statistics - Simulation and
#'   Computation* 24, 285-308.
#'
#'   Hillis SL (2007). *Statistics in Medicine* 26, 596-619.
#' @seealso `vignette("study-designs")`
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
