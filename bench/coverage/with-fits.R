# The cells of cross-validation and multiple imputation.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

#' The verdicts on the area of `a`, on its contrast with `b`, and on the global test with `c` too
#' @param estimates (list) Of four markers in each run. The area of `d` differs from the others'.
#' @param truth (number) The area that the first three share.
#' @param name (string) The design.
judge_four <- function(estimates, truth, name) {
  first <- first_marker(estimates)
  runs <- length(first$estimate)
  test <- internal$hybrid_test(first, truth, "two.sided", 0.95)
  families <- paired_families(estimates)
  from_first <- cbind(1, -diag(3L))
  judge <- function(null, alternative) {
    p <- function(chosen, rows) p_values(chosen, from_first[rows, , drop = FALSE], "hybrid")
    found <- p(families, null)
    verdicts(found < 0.05, found < 0.001, p(families[power_runs(runs)], alternative) < 0.05)
  }
  area <- verdicts(
    misses(test$conf.low, test$conf.high, truth),
    test$p.value < 0.001,
    misses(test$conf.low, test$conf.high, shifted(truth))
  )
  found <- list(area, judge(1L, 3L), judge(1:2, 2:3))
  stats::setNames(found, paste(name, c("area", "contrast", "global test")))
}

#' Five folds. A model weighs five features by the difference of their means in the other folds.
#' With an area of 0.5 they are noise. The models `a`, `b` and `c` are alike, and `d` is better.
#' @inheritParams try_area
draw_folded <- function(cell, runs) {
  data <- draw(cell, runs)
  unit <- data$cluster %||% seq_len(nrow(data))
  repeats <- if (cell$design == "three repeats") 3L else 1L
  features <- lapply(c(a = 1, b = 1, c = 1, d = 2), function(kind) {
    areas <- stats::setNames(rep(0.5, 5L), paste0("x", 1:5))
    areas[1L] <- c(cell$area, cell$area + effect)[kind]
    vapply(areas, \(area) draw(cell, runs, c(a = area))$a, numeric(nrow(data)))
  })
  signs <- ifelse(data$y == 1, 1 / cell$cases, -1 / cell$controls)
  each <- lapply(seq_len(repeats), function(round) {
    place <- if (round == 1L) unit else order(order(data$run, data$y, stats::runif(nrow(data))))
    fold <- place %% 5L
    own <- 5L * data$run + fold - 4L
    scores <- lapply(features, function(x) {
      rowSums(x * (rowsum(x * signs, data$run)[data$run, ] - rowsum(x * signs, own)[own, ]))
    })
    data.frame(data[names(data) != "a"], scores, round = round, fold = fold)
  })
  do.call(rbind, each)
}

#' Unless the features are noise, the truth is the mean over all runs
#' @inheritParams try_area
try_folds <- function(cell, runs) {
  estimates <- estimate_runs(draw_folded(cell, runs), y ~ a + b + c + d)
  truth <- if (cell$area == 0.5) 0.5 else mean(estimates$estimate[estimates$keys$marker <= 3L])
  judge_four(estimates, truth, "Cross-validated")
}

#' A third of `a` is missing, and is drawn five times from its normal posterior given class and `b`
#' @param data (data frame) From `draw()`.
impute_marker <- function(data) {
  is_missing <- seq_len(nrow(data)) %% 3L == 0L
  x <- cbind(1, data$y, data$b)
  imputed <- matrix(data$a, nrow(data), 5L)
  for (rows in split(seq_len(nrow(data)), data$run)) {
    gaps <- rows[is_missing[rows]]
    seen <- rows[!is_missing[rows]]
    fit <- stats::.lm.fit(x[seen, ], data$a[seen])
    spreads <- sqrt(sum(fit$residuals^2) / stats::rchisq(5L, length(seen) - 3L))
    noise <- function(size) matrix(stats::rnorm(5L * size) * rep(spreads, each = size), size)
    slopes <- fit$coefficients + backsolve(fit$qr, noise(3L), 3L)
    imputed[gaps, ] <- x[gaps, ] %*% slopes + noise(length(gaps))
  }
  completed <- lapply(1:5, \(k) replace(data, "a", list(imputed[, k])))
  structure(completed, class = c("mild", "list"))
}

#' @inheritParams try_area
try_imputed <- function(cell, runs) {
  data <- draw(cell, runs, c(a = cell$area, b = cell$area, c = cell$area, d = shifted(cell$area)))
  judge_four(estimate_runs(impute_marker(data), y ~ a + b + c + d), cell$area, "Imputed")
}

trials$folds <- list(run = try_folds, runs = 1000)
trials$imputed <- list(run = try_imputed, runs = 1000)
cells <- rbind(
  cells,
  cross("folds", subjects[c(2, 4, 5), ], c(0.5, 0.8), "normal"),
  cross("folds", subjects[5, ], 0.5, "normal", "three repeats"),
  cross("folds", clustered[c(2, 4), ], 0.5, "normal", "unequal clusters"),
  cross("imputed", subjects[c(2, 4, 5), ], c(0.5, 0.8), "normal")
)
# nolint end
