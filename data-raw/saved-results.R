# Saves one result of every class, with its printed text, for later versions to read.
# Run it from the top of the checkout for a release that adds or changes a stored format. Never
# replace the file of an earlier release.
library(rustroc, warn.conflicts = FALSE)
set.seed(1)

flowers <- data.frame(iris, large = iris$Petal.Length > 4.9, site = 1:10, id = 1:150)[51:150, ]
curve <- roc(large ~ Sepal.Length, flowers, id = id, ci = TRUE, direction = "<", quiet = TRUE)
other <- roc(large ~ Sepal.Width, flowers, id = id, direction = "<", quiet = TRUE)
probabilities <- with(
  iris,
  cbind(setosa = -Sepal.Length, versicolor = -Sepal.Width, virginica = Sepal.Length)
)
connection <- DBI::dbConnect(RSQLite::SQLite())

results <- list(
  roc = curve,
  designed = roc(flowers, large, Sepal.Length, weights = site, cluster = site, quiet = TRUE),
  collected = roc(dplyr::copy_to(connection, flowers), large, Sepal.Length, quiet = TRUE),
  smoothed = smooth(curve, n = 20),
  auc = auc(curve, partial.auc = c(1, 0.8)),
  ci.auc = ci.auc(curve, method = "hybrid"),
  ci.se = ci.se(curve, boot.n = 20),
  ci.sp = ci.sp(curve, boot.n = 20),
  ci.thresholds = ci.thresholds(curve, thresholds = 6, boot.n = 20),
  ci.coords = ci.coords(curve, 6, boot.n = 20),
  multiclass = multiclass.roc(Species ~ Sepal.Length, iris, quiet = TRUE),
  multivariate = multiclass.roc(iris$Species, probabilities),
  test = roc.test(curve, other),
  power = power.roc.test(other),
  comparison = compare_auc(list(length = curve, width = other)),
  precision = precision_recall(curve),
  average = average_roc(list(curve, other), n = 11)
)
DBI::dbDisconnect(connection)

# The kinds of result that are new in 0.2.0. The data are saved too, for the tests' references.
subjects <- data.frame(id = 1:120, y = c(FALSE, TRUE), site = rep(1:3, each = 40), w = 1:5)
subjects$fold <- rep(1:4, each = 2)
subjects$a <- round(rnorm(120) + subjects$y, 2)
subjects$b <- round(rnorm(120) + subjects$y / 2, 2)
subjects$risk <- plogis(subjects$a - 0.5)
subjects$time <- rexp(120, exp(subjects$a / 2))
subjects$state <- factor(sample(0:2, 120, TRUE, c(1, 3, 1)))
subjects$dead <- subjects$state != "0"
readings <- merge(subjects[c("id", "y", "a")], expand.grid(reader = 1:4, modality = c("x", "z")))
readings$rating <- round(readings$a + rnorm(nrow(readings)))
holed <- transform(subjects[c("y", "a", "b")], b = replace(b, 1:10, NA))
imputed <- mice::mice(holed, m = 3, maxit = 1, printFlag = FALSE)
sampled <- survey::svydesign(~1, strata = ~site, weights = ~w, data = subjects)
fits <- list(a = glm(y ~ a, binomial, subjects), b = glm(y ~ b, binomial, subjects))
species <- iris["Species"]
species$scores <- probabilities

added <- list(
  curves = roc(y ~ a + b, subjects, direction = "<", quiet = TRUE),
  table = auc_table(subjects, y ~ a + b, by = site),
  measures = auc_table(subjects, y ~ a, measure = c("gini", "ks")),
  classes = auc_table(species, Species ~ scores),
  class.average = auc_table(species, Species ~ scores, average = "macro"),
  accuracy = accuracy_table(subjects, y ~ a + b, threshold = 0.5),
  accuracy.comparison = compare_accuracy(subjects, y ~ a + b, threshold = 0.5),
  decisions = accuracy_table(subjects, y ~ risk, threshold = 1:5 / 10, measure = "net.benefit"),
  threshold = choose_threshold(curve, boot.n = 20),
  precision.interval = average_precision_ci(curve, other, boot.n = 20),
  row.counts = row_counts(auc_table(holed, y ~ a + b)),
  censored = roc(Surv(time, dead) ~ a, subjects, times = 0.5, direction = "<"),
  horizons = auc_table(subjects, Surv(time, dead) ~ a, times = c(0.5, 1), band = TRUE),
  competing = compare_auc(subjects, Surv(time, state) ~ a + b, times = 0.5, cause = "1"),
  concordance = compare_auc(subjects, Surv(time, dead) ~ a + b, measure = "harrell"),
  survey = compare_auc(sampled, y ~ a + b),
  adjusted = compare_auc(subjects, y ~ a + b, adjust = ~ factor(site)),
  adjusted.curve = adjusted_roc(subjects, y ~ a, ~ factor(site)),
  readers = compare_auc(readings, y ~ rating, by = modality, reader = reader, id = id),
  folds = compare_auc(subjects, y ~ a + b, folds = fold),
  imputed = compare_auc(imputed, y ~ a + b),
  model = roc(fits$a, quiet = TRUE),
  models = compare_auc(fits)
)

# The kinds that are new in 0.3.0.
subjects$rival <- plogis(subjects$b - 0.25)
subjects$entry <- subjects$time * (subjects$id %% 3) / 10
split_plot <- readings[(readings$reader <= 2) == (readings$id <= 60), ]
panel <- compare_auc(split_plot, y ~ rating, by = modality, reader = reader, id = id)
at_horizon <- \(formula, ...) auc_table(subjects, formula, times = 0.5, ...)

third <- list(
  calibration = calibration_table(subjects, y ~ risk),
  calibration.comparison = compare_calibration(subjects, y ~ risk + rival, measure = "brier"),
  calibration.curve = calibration_curve(subjects, y ~ risk),
  gains = gains_table(subjects, y ~ a),
  report = validation_report(subjects, y ~ risk, threshold = 0.3),
  size = sample_size(c(sensitivity = 0.1), prevalence = 0.2, sensitivity = 0.9),
  screen = auc_table(subjects, y ~ a + b, test = "mann.whitney"),
  grouped.curves = roc(y ~ a, subjects, by = site, direction = "<", quiet = TRUE),
  grouped.thresholds = choose_threshold(subjects, y ~ a, by = site, boot.n = 20),
  within = auc_table(subjects, y ~ a, within = site),
  within.comparison = compare_auc(subjects, y ~ a + b, within = site),
  within.accuracy = accuracy_table(subjects, y ~ a, 0.5, within = site),
  censoring = at_horizon(Surv(time, dead) ~ a, censoring = ~b),
  entry = at_horizon(Surv(entry, time, dead) ~ a),
  integrated = auc_table(
    subjects,
    Surv(time, dead) ~ a,
    times = c(0.5, 1),
    measure = "integrated.auc"
  ),
  split.plot = panel,
  reader.power = power.roc.test(panel, ncases = 100, delta = 0.05, power = 0.8)
)
results <- c(results, added, third)
data <- list(subjects = subjects, readings = readings, imputed = mice::complete(imputed, "long"))

file <- paste0("tests/testthat/fixtures/results-", packageVersion("rustroc"), ".rds")
stopifnot(!file.exists(file))
printed <- lapply(results, function(result) capture.output(print(result)))
saveRDS(list(results = results, printed = printed, data = data), file, compress = "xz")

# The arguments of the exported functions and of their methods.
namespace <- asNamespace("rustroc")
exports <- getNamespaceExports(namespace)
methods <- getNamespaceInfo(namespace, "S3methods")
methods <- methods[methods[, 1] %in% c(exports, "autoplot", "plot", "print", "confint"), ]
labels <- c(exports, paste(methods[, 1], methods[, 2], sep = ": "))
functions <- c(
  lapply(exports, getExportedValue, ns = namespace),
  mget(unlist(methods[, 3]), namespace)
)
signature_of <- function(fun) {
  defaults <- vapply(formals(fun), deparse1, "")
  toString(paste0(names(defaults), ifelse(nzchar(defaults), " = ", ""), defaults))
}
writeLines(
  sort(paste0(labels, "(", vapply(functions, signature_of, ""), ")"), method = "radix"),
  paste0("tests/testthat/fixtures/arguments-", packageVersion("rustroc"), ".txt")
)
