# Saves one result of every class, with its printed text, for later versions to read.
# Run it from the top of the checkout when a stored format changes. Never replace an older file.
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

file <- paste0("tests/testthat/fixtures/results-", packageVersion("rustroc"), ".rds")
stopifnot(!file.exists(file))
printed <- lapply(results, function(result) capture.output(print(result)))
saveRDS(list(results = results, printed = printed), file, compress = "xz")
