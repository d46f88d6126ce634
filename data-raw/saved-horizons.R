# Saves results at several horizons that were made without `band = TRUE`, with the bands that their
# figures drew and the covariances that vcov() gave. Version 0.2.0 found those bands only when it
# drew them, so later versions must convert what it stored.
# Run it from the top of the checkout, with 0.2.0 installed.
library(rustroc, warn.conflicts = FALSE)
stopifnot(packageVersion("rustroc") == "0.2.0")
source("tests/testthat/helper-figures.R")
set.seed(1)

subjects <- data.frame(site = rep(c("x", "z"), each = 120), fold = 1:3, a = rnorm(240))
subjects$b <- subjects$a / 2 + rnorm(240)
subjects$time <- rexp(240, exp(subjects$a / 2))
subjects$dead <- runif(240) < 0.8
holed <- transform(subjects[c("time", "dead", "a", "b")], b = replace(b, 1:60, NA))
imputed <- mice::mice(holed, m = 3, maxit = 1, printFlag = FALSE)
markers <- Surv(time, dead) ~ a + b
times <- c(0.4, 0.8, 1.2)

under_each_design <- function(verb) {
  list(
    plain = verb(subjects, markers, times = times),
    groups = verb(subjects, markers, by = "site", times = times),
    folds = verb(subjects, markers, folds = "fold", times = times),
    imputed = verb(imputed, markers, times = times)
  )
}
results <- c(
  table = under_each_design(auc_table),
  comparison = under_each_design(compare_auc),
  list(of.groups = compare_auc(subjects, Surv(time, dead) ~ a, by = site, times = times))
)

# A table had no vcov() then.
comparisons <- Filter(function(result) inherits(result, "rustroc_comparison"), results)
saveRDS(
  list(results = results, bands = lapply(results, drawn_bands), vcov = lapply(comparisons, vcov)),
  "tests/testthat/fixtures/horizons-0.2.0.rds",
  compress = "xz"
)
