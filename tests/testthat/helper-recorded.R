# The calls whose numbers are recorded in fixtures/recorded.rds, by data-raw/recorded-results.R.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

# Every number that a result shows, by column.
numbers_of <- function(result) {
  if (inherits(result, "rustroc_comparison")) {
    parts <- unclass(result)[c("estimates", "contrasts", "global", "readers")]
    return(c(lapply(parts, numbers_of), list(vcov = unname(unlist(vcov(result))))))
  }
  lapply(Filter(is.numeric, as.list(result)), as.numeric)
}

quiet_numbers <- function(code) {
  tryCatch(numbers_of(suppressWarnings(code)), rustroc_error = function(error) NULL)
}

# A table of two markers, their comparison, and that of the groups if there are any.
recorded_case <- function(names) {
  used <- with_needed(names)
  case <- support_case(used)
  table <- quiet_numbers(run_case(case, markers = case$markers))
  if (is.null(table)) {
    return(NULL)
  }
  if (is.null(case$compare)) {
    return(list(table = table))
  }
  list(
    table = table,
    markers = quiet_numbers(run_case(case, case$compare, case$markers)),
    groups = if ("by" %in% used) quiet_numbers(run_case(case, case$compare))
  )
}

recorded_data <- function() {
  d <- support_rows()
  set.seed(5)
  d$c <- round(d$a + stats::rnorm(480), 1)
  d$holed <- replace(d$b, 1:40 * 7, NA)
  d$risk <- stats::plogis(d$a - 1)
  d$other <- stats::plogis(d$b - 0.5)
  d$time <- stats::rexp(480, exp(d$a / 3))
  d$state <- sample(0:2, 480, TRUE, c(2, 5, 1))
  d$dead <- d$state > 0
  d$third <- 1:3
  d$fold <- d$site %% 4
  d$region <- d$site %% 5
  d$.case <- 1:480
  d$kind <- c("A", "B", "C")[ifelse(d$y == 1, 1, 2 + d$.case %% 2)]
  shifted <- \(by) transform(d, a = a + by * (.case %% 3 == 0) * rev(b))
  imputed <- structure(lapply(c(-1, 0.3, 0.6), shifted), class = c("mild", "list"))
  readings <- merge(d[1:120, c("y", "a", "b", ".case")], expand.grid(reader = 1:4, mode = 1:3))
  readings$a <- readings$a + stats::rnorm(nrow(readings))
  readings$b <- readings$b + stats::rnorm(nrow(readings))
  repeats <- rbind(transform(d, again = 1), transform(d, again = 2, fold = site %/% 16))
  sampled <- survey::svydesign(~site, strata = ~region, weights = ~w, data = d)
  replicated <- survey::as.svrepdesign(sampled)
  tables <- structure(list(imputations = unclass(imputed)), class = "imputationList")
  surveys <- lapply(tables$imputations, \(one) survey::svydesign(~site, weights = ~w, data = one))
  surveys <- structure(list(designs = surveys), class = "svyimputationList")
  curves <- roc(y ~ a + b + holed, d, direction = "<", quiet = TRUE, percent = TRUE)
  apart <- lapply(split(d, d$third), \(rows) roc(y ~ a, rows, direction = "<", quiet = TRUE))
  times <- c(0.3, 0.6, 1)
  environment()
}

# What pairs and triples of features do not reach: several horizons, measures, cuts and options.
recorded_calls <- c(
  sprintf(
    "%s(%s, Surv(time, dead) ~ a + b, times = times, band = TRUE%s)",
    rep(c("auc_table", "compare_auc"), each = 8),
    c("d", "d", "d", "d", "imputed", "imputed", "sampled", "surveys"),
    c("", ", by = third", ", folds = fold", ", cluster = site", "", ", folds = fold", "", "")
  ),
  sprintf(
    "compare_auc(%s, Surv(time, dead) ~ a, times = times, band = TRUE, by = third%s)",
    c("d", "d", "d", "imputed", "sampled", "surveys"),
    c("", ", folds = fold", ", strata = region", "", "", "")
  ),
  sprintf(
    "%s(%s, y ~ a + holed + c, measure = c('gini', 'ks', 'average.precision')%s)",
    rep(c("auc_table", "compare_auc"), each = 5),
    c("d", "d", "imputed", "replicated", "repeats"),
    c("", ", by = third, weights = w", "", ", by = third", ", folds = c(again, fold)")
  ),
  sprintf(
    "compare_auc(readings, y ~ %s, by = mode, reader = reader, id = .case%s)",
    rep(c("a", "a + b"), each = 4),
    c("", ", fixed.readers = TRUE", ", test = 'delong', method = 'delong'", ", measure = 'gini'")
  ),
  sprintf(
    "%s(%s, y ~ a + holed, %s%s)",
    rep(c("accuracy_table", "compare_accuracy"), each = 12),
    c("d", "d", "d", "sampled"),
    rep(c("c(0, 1)", "specificity = c(0.8, 0.9)", "0.5, prevalence = 0.1"), each = 4),
    c("", ", by = third, weights = w", ", cluster = site", "")
  ),
  "accuracy_table(d, y ~ risk + other, 0:5 / 5, measure = c('net.benefit', 'f1'), by = group)",
  "compare_accuracy(d, y ~ risk, 1:3 / 5, measure = 'net.benefit', reference = 'treat all')",
  "compare_accuracy(d, y ~ a, c(0, 1), by = third, measure = c('dor', 'accuracy', 'npv'))",
  "compare_accuracy(d, y ~ a + b + c, 1, alternative = 'greater', margin = 0.05)",
  "accuracy_table(d, Surv(time, dead) ~ a + b, c(0, 1), times = times, by = group)",
  "compare_accuracy(d, Surv(time, dead) ~ a + b, sensitivity = 0.8, times = times)",
  "compare_auc(d, y ~ a + b + c, reference = 'b', alternative = 'less', margin = 0.02)",
  "compare_auc(d, y ~ a + b + c, contrasts = c(2, -1, -1), test = 'hybrid', method = 'logit')",
  "compare_auc(d, y ~ a, by = third, test = 'delong', method = 'score')",
  "compare_auc(imputed, y ~ a + b + c)",
  "compare_auc(imputed, y ~ a, by = third)",
  "compare_auc(replicated, y ~ a, by = third, adjust = ~ c + group)",
  "compare_auc(d, y ~ a + b, folds = site, refit = FALSE, cluster = site)",
  "compare_auc(d, kind ~ cbind(A = a, B = b, C = c) + cbind(A = b, B = c, C = a), by = group)",
  "compare_auc(d, kind ~ cbind(A = a, B = b, C = c), by = group, average = 'hand.till')",
  "compare_auc(sampled, kind ~ cbind(A = a, B = b, C = c), by = third, average = 'micro')",
  "compare_auc(d, Surv(time, dead) ~ a + b, measure = c('harrell', 'uno'), folds = fold)",
  "compare_auc(curves)",
  "compare_auc(apart)",
  "auc_table(d, y ~ a + holed, null.auc = 0.7, alternative = 'greater', by = third)",
  "auc_table(d, y ~ a + b, partial.auc = c(1, 0.8), partial.auc.correct = TRUE, null.auc = 0.6)",
  "auc_table(d, y ~ a + holed, adjust = ~ c + group, by = third, cluster = site)",
  "auc_table(d, Surv(time, factor(state)) ~ a + holed, times = 1:120 / 100, by = group)",
  "auc_table(readings, y ~ a + b, by = mode, reader = reader, id = .case, method = 'delong')",
  "adjusted_roc(d, y ~ a + holed, ~ c + group, by = third, specificity = 1:4 / 5)",
  "choose_threshold(curves, prevalence = 0.1)",

  "choose_threshold(up(y ~ a, d, weights = w, cluster = site), 'f1', prevalence = 0.2)"
)
# nolint end
