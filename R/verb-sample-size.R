#' Subjects for a wanted precision
#'
#' Gives the subjects at which each confidence interval is expected to be as narrow as you ask. A
#' study needs the largest of these numbers. About half of such studies get a wider interval, and
#' clusters, weights or censoring need more subjects. To plan a test, use [power.roc.test()].
#'
#' | Name in `width` | It needs | The interval |
#' |---|---|---|
#' | `auc` | `auc` | That of [auc_table()], for normal scores with one variance |
#' | `sensitivity`, `specificity` | That rate | Clopper and Pearson's, as in [accuracy_table()] |
#' | `oe.ratio` | Nothing more | Riley's: the logarithm has the variance `(1 - p) / (n p)` |
#' | `slope` | `risks`, or else `auc` | Riley's, from the information of the logistic fit |
#'
#' The last two assume that the risks are right. Riley and others take the expected cases of O/E as
#' fixed. [calibration_table()] does not, so its interval is narrower: at a scaled Brier score `s`,
#' it needs only `1 - s` times as many subjects.
#'
#' @param width (named numeric) The distance between the limits of each interval.
#' @param ... (any) Must be empty, except in a call for [tidymodels][rustroc-neighbours].
#' @param prevalence (number) The share `p` of subjects who will be cases.
#' @param auc,sensitivity,specificity (number or NULL) The values that you expect.
#' @param risks (numeric or NULL) Predicted risks like those that the study will see. By default
#'   they follow from `auc` and `prevalence`, with normal log odds of one variance in each class.
#' @param conf.level (number) The confidence level.
#' @return A data frame with each `measure`, its `width`, and the `n.subjects` and `n.cases` needed.
#' @references Riley RD, Debray TPA, Collins GS, and others (2021). *Statistics in Medicine*,
#'   \doi{10.1002/sim.9025}.
#' @examples
#' sample_size(c(auc = 0.1, oe.ratio = 0.22, slope = 0.3), prevalence = 0.43, auc = 0.77)
#' @export
sample_size <- function(
  width,
  ...,
  prevalence = if (!is.null(risks)) mean(risks),
  auc = NULL,
  sensitivity = NULL,
  specificity = NULL,
  risks = NULL,
  conf.level = 0.95
) {
  is_ours <- !missing(prevalence) || !missing(width) && any(names(width) %in% names(planned_widths))
  if (!is_ours && isNamespaceLoaded("dials")) {
    theirs <- getExportedValue("dials", "sample_size")
    return(if (missing(width)) theirs(...) else theirs(width, ...))
  }
  check_widths(if (!missing(width)) width)
  route_dots(rlang::enquos(...), report = abort)
  if (!is.null(risks) && !(is.numeric(risks) && isTRUE(all(risks > 0 & risks < 1)))) {
    abort("argument", "'risks' must be numbers above 0 and below 1, and none may be missing.")
  }
  plan <- list(auc = auc, sensitivity = sensitivity, specificity = specificity, risks = risks)
  plan$prevalence <- check_number(prevalence, "prevalence", 0, 1, open = TRUE)
  if (!is.null(risks) && abs(log(mean(risks) / prevalence)) > log(1.25)) {
    abort(
      "argument",
      "The mean of 'risks' is {signif(mean(risks), 2L)}, but 'prevalence' is {prevalence}.",
      "The plan takes the risks as right. Recalibrate them, or give 'auc' in their place."
    )
  }
  plan$conf.level <- check_level(conf.level, open = TRUE)
  needed <- \(name, wanted) fewest_subjects(planned_widths[[name]](plan), wanted, name)
  subjects <- unlist(Map(needed, names(width), width), use.names = FALSE)
  table <- data.frame(measure = names(width), width = unname(width), n.subjects = subjects)
  table$n.cases <- round(subjects * prevalence)
  table
}

check_widths <- function(width) {
  is_known <- rlang::names2(width) %in% names(planned_widths)
  if (!is.numeric(width) || length(width) == 0L || !isTRUE(all(is_known & width > 0))) {
    abort(
      "argument",
      "'width' must be positive numbers, with names among {quoted(names(planned_widths))}.",
      "For example, sample_size(c(auc = 0.1), prevalence = 0.2, auc = 0.8)."
    )
  }
  if (any(width >= 1 & !names(width) %in% c("oe.ratio", "slope"))) {
    abort("argument", "The 'width' for an area or a rate must be a proportion, such as 0.1.")
  }
}

# Each takes the plan, and returns the interval's width as a function of the subjects.
planned_widths <- list(
  auc = function(plan) {
    shift <- planned_shift(plan)
    # With few cases the hybrid interval is up to three times as wide as a formula for DeLong's.
    function(n) {
      sizes <- round(n * c(1 - plan$prevalence, plan$prevalence))
      if (min(sizes) < 2) {
        return(1)
      }
      rows <- ideal_sample(sizes, shift)
      # The smallest samples of the search are separated.
      found <- suppressWarnings(auc_table(rows, y ~ x, counts = "n", conf.level = plan$conf.level))
      found$conf.high - found$conf.low
    }
  },
  sensitivity = \(plan) rate_width(plan, "sensitivity", plan$prevalence),
  specificity = \(plan) rate_width(plan, "specificity", 1 - plan$prevalence),
  oe.ratio = function(plan) {
    reach <- stats::qnorm((1 + plan$conf.level) / 2) * sqrt(1 / plan$prevalence - 1)
    \(n) 2 * sinh(reach / sqrt(n))
  },
  slope = function(plan) {
    information <- slope_information(plan)
    \(n) 2 * stats::qnorm((1 + plan$conf.level) / 2) / sqrt(n * information)
  }
)

# By bisection, as the width falls in steps.
fewest_subjects <- function(width_at, wanted, name) {
  ends <- c(1, 2)
  while (width_at(ends[2L]) > wanted) {
    ends <- 2 * ends
    if (ends[2L] > max_rows) {
      abort("unreachable", "That width for {quoted(name)} needs more than a billion subjects.")
    }
  }
  while (diff(ends) > 1) {
    middle <- mean(ends)
    ends[1L + (width_at(middle) <= wanted)] <- middle
  }
  ends[2L]
}

# The distance between the classes' means, in standard deviations.
planned_shift <- function(plan) {
  sqrt(2) * stats::qnorm(check_number(plan$auc, "auc", 0.5, 1, open = TRUE))
}

# Controls and cases at the quantiles of their normal distributions, with `n` subjects in a row.
ideal_sample <- function(sizes, shift) {
  of_class <- function(size, y) {
    n <- diff(round(seq(0, size, length.out = min(size, 5000) + 1)))
    data.frame(y, x = stats::qnorm((cumsum(n) - n / 2) / size, y * shift), n)
  }
  rbind(of_class(sizes[1L], 0), of_class(sizes[2L], 1))
}

rate_width <- function(plan, name, share) {
  rate <- list(value = check_number(plan[[name]], name, 0, 1), df = Inf)
  function(n) {
    limits <- proportion_limits(c(rate, size = n * share), (1 - plan$conf.level) / 2, credit = 0)
    limits$high - limits$low
  }
}

# What one subject tells of the slope when the intercept is estimated too.
slope_information <- function(plan) {
  if (is.null(plan$risks)) {
    shift <- planned_shift(plan)
    rows <- ideal_sample(c(5000, 5000), shift)
    odds <- stats::qlogis(plan$prevalence) + shift * (rows$x - shift / 2)
    share <- ifelse(rows$y == 1, plan$prevalence, 1 - plan$prevalence) / 5000
  } else if (length(unique(plan$risks)) > 1L) {
    odds <- stats::qlogis(plan$risks)
    share <- 1 / length(odds)
  } else {
    abort("argument", "A slope needs 'risks' that differ.")
  }
  weight <- share * stats::dlogis(odds)
  sum(weight * (odds - stats::weighted.mean(odds, weight))^2)
}
