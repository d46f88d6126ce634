#' Censored outcomes
#'
#' With `Surv(time, status)` on the left of the formula, tables, comparisons and [roc()] judge how
#' well a marker from the start of follow-up predicts an event. The survival package need not be
#' attached.
#'
#' | For | Write |
#' |---|---|
#' | The area at horizons | `auc_table(d, Surv(time, status) ~ a + b, times = c(365, 1825))` |
#' | A score for each horizon | A matrix with a column for each of `times`, or tidymodels' `.pred` |
#' | Competing risks | `Surv(time, factor(status))`, with `cause` and `competing` |
#' | Concordance | `measure = "harrell"` or `"uno"`, up to `times` if that is given |
#' | Delayed entry | `Surv(entry, exit, status) ~ a`, at horizons or for Harrell's concordance |
#' | Start-stop rows | `Surv(start, stop, status) ~ a + cluster(id)`, for Harrell's concordance |
#' | A curve | `roc(Surv(time, status) ~ a, d, times = 1825, direction = "<")` |
#'
#' The status may be logical, 0 and 1, or 1 and 2, and the higher value is then the event. It may
#' also be [a factor][rustroc-outcomes]. prodlim's `Hist()` can stand for `Surv()`. Only
#' right-censoring is supported. A lazy table must fit in memory.
#'
#' @section The area at a horizon:
#' The cases have the event by the horizon. **An event exactly at the horizon makes a case**, as in
#' riskRegression and unlike in timeROC. The controls are those who reach the horizon without an
#' event. **A subject who is censored exactly at the horizon is a control**, so follow-up that was
#' cut at the horizon gives the same result as the whole of it. For riskRegression's result, which
#' gives it no class, choose a horizon between that time and the next.
#'
#' Each case and control is weighted by the inverse of its chance of staying uncensored that long.
#' This comes from the Kaplan-Meier curve of the censoring times, in which an event precedes a tied
#' censoring. Those who are censored before the horizon have no class, but shape that curve, so
#' their rows count as used.
#'
#' The standard error comes from each subject's influence, and allows for that curve being
#' estimated. If nobody is censored it is a little smaller than DeLong's, because it has one factor
#' `n / (n - 1)` for the whole sample, and not one for each class.
#'
#' A horizon that is past the end of follow-up, or that lacks a class, gives `NA`. A warning says
#' so, as it does if a class is very small or rests on a few large weights.
#'
#' `measure = "integrated.auc"` is the plain mean of the areas at `times`. Space them evenly for
#' the mean over a period, or take quantiles of the event times to weight it by the events. Its one
#' row has the time and the counts of the last horizon, and is `NA` if any of the areas is.
#'
#' @section Censoring that depends on the subject:
#' One Kaplan-Meier curve is right only if censoring is independent of the marker and of the event.
#' With `censoring = ~ age + stage`, each subject's chance of staying uncensored comes instead from
#' a Cox model of the censoring times. Name the markers too, if censoring may depend on them.
#' Standard errors and the bootstrap allow for the fit. Each group of `by` has its own model, and a
#' missing value of a covariate is a category of its own. The model reads the whole follow-up, as
#' riskRegression's does, so if effects on censoring change after your last horizon, cut the
#' follow-up there first.
#'
#' **By default, the weights allow for the markers on which censoring clearly depends**, and the
#' print names them. So an estimate can change with the other markers and horizons in the call. In
#' each group, a robust score test compares each marker's ranks with the censoring before the last
#' of `times`, at the level 0.001 over the number of markers. Up to five that fail enter the Cox
#' model as normal scores, averaged over a subject's rows. A sparse matrix is not tested.
#' `censoring = ~ 1` always gives the Kaplan-Meier curve.
#'
#' A weight is capped at the Kaplan-Meier weight times the root of the number of subjects. A warning
#' reports that, or weights whose sum is over 10% off the number of subjects.
#'
#' riskRegression's `Score(cens.model = "cox")` differs if an event and a censoring are tied, as it
#' keeps that event's subject at risk.
#'
#' @section Delayed entry:
#' With `Surv(entry, exit, status)`, a subject is at risk only after its entry, and `times` count
#' from the same origin. Those whose event preceded their entry are missing, so each case and
#' control is weighted by the inverse of its chance of having entered and being uncensored. That
#' chance is the share at risk, divided by the Kaplan-Meier curve of any event. Standard errors
#' allow for its estimation. Those who enter at the horizon or later have no class. The result is
#' for subjects who are event-free when the first ones enter. A row whose entry is missing, or not
#' before its exit, counts as one without an outcome.
#'
#' **Entry and censoring must be independent of the marker and of the event,** and this is not
#' tested. If they depend on a group, such as a birth cohort, give that as `by` or `within`. Each
#' subject needs one row.
#'
#' An event among the first few to enter would get a huge weight. So the number at risk has a floor,
#' the cube root of the number of subjects, and a warning says when that applies.
#'
#' @section Concordance:
#' Two subjects can be compared if one has the event (by any `times`), and the other is followed for
#' longer or is censored at that same time. The concordance is the share of such pairs in which the
#' subject with the event has the higher marker. A tie in the marker counts as half.
#'
#' Harrell's concordance counts all pairs alike, so it depends on the censoring. Uno's weights each
#' pair by the inverse of its chance of being uncensored. It is stable only up to a horizon that
#' many subjects reach. The standard errors come from the infinitesimal jackknife, and treat the
#' censoring curve as known.
#'
#' `+ strata(g)` in the formula compares only subjects of the same stratum, as in survival, and
#' gives one concordance of all those pairs. Uno's then has a censoring curve for each stratum.
#' **The argument `strata` is something else:** it says [how the sample was drawn][rustroc-surveys].
#'
#' With `Surv(start, stop, status)`, an event is compared with the rows that are then at risk, so
#' the marker may change between a subject's rows. Name the subject in `+ cluster(id)`, or in `id`
#' if the clusters are larger. It then counts once, and as censored only if its last row is. If the
#' rows of some cluster overlap in time and there is no `id`, each row counts as a subject. Only
#' Harrell's concordance takes such rows, and it depends on the entry as it does on the censoring.
#'
#' With competing risks, an event is also compared with all who had a competing event before it
#' (Wolbers et al. 2014). `competing = "exclude"` leaves those pairs out. `n.events` counts the
#' events by the horizon.
#'
#' @section Intervals, tests and bands:
#' The default [hybrid method][rustroc-inference] uses the effective numbers of cases and controls
#' under the censoring weights. `"delong"` as `method` or `test` uses the normal approximation
#' instead, as riskRegression and survival do. Markers are compared, and p-values adjusted, at each
#' horizon. [vcov()][tidy.roc] of a comparison has the covariances between horizons, which beyond
#' 100 horizons needs `band = TRUE`.
#'
#' `band = TRUE`, or [autoplot()][autoplot.rustroc_table], gives a band that covers the true values
#' of a marker or contrast at all of `times` at once, but not between them. It consists of the same
#' intervals at a higher level, which follows from the estimates' correlation.
#'
#' @section A curve at a horizon:
#' Such a curve works like any other. Its weighted counts add up to the number of subjects, so its
#' prevalence is the cumulative incidence. With `competing = "exclude"`, that is the incidence among
#' the subjects who have no competing event by the horizon.
#'
#' A bootstrap estimates the censoring curve again in each replicate. Its strata are the cases, the
#' controls and the rest. The curve refuses Venkatraman's test, power calculations, Obuchowski's
#' variance, and all smoothing but the binormal.
#'
#' @references Blanche P, Dartigues JF, Jacqmin-Gadda H (2013). *Statistics in Medicine* 32,
#'   5381-5397.
#'
#'   Harrell FE and others (1982). *JAMA* 247, 2543-2546.
#'
#'   Uno H and others (2007). *Journal of the American Statistical Association* 102, 527-537.
#'
#'   Uno H and others (2011). *Statistics in Medicine* 30, 1105-1117.
#'
#'   Wolbers M and others (2014). *Biostatistics* 15, 526-539.
#' @seealso `vignette("survival")`
#' @examplesIf rlang::is_installed("survival")
#' auc_table(survival::gbsg, Surv(rfstime, status) ~ nodes, times = c(730, 1825), band = TRUE)
#' compare_auc(survival::gbsg, Surv(rfstime, status) ~ nodes + size, measure = "harrell")
#' @name rustroc-censored
#' @aliases censored
NULL
