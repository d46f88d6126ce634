# Programs that follow a release's documentation keep working, and what a release saved still opens.

test_that("a released argument keeps its place and default, or NEWS.md gives the upgrade step", {
  news <- readLines(system.file("NEWS.md", package = "rustroc"))
  headings <- grep("^#", news)
  first <- match("## Upgrading", news)
  upgrading <- news[seq(first, min(headings[headings > first]))]
  released <- unlist(lapply(
    dir(test_path("fixtures"), "^arguments-", full.names = TRUE),
    readLines
  ))
  expect_gt(length(released), 200)
  for (line in released) {
    # A line is "name(arguments)" for a function, and "generic: class(arguments)" for a method.
    name <- strsplit(sub("[(].*", "", line), ": ")[[1]]
    then <- as.list(formals(eval(str2lang(paste0(sub("^[^(]*", "function", line), " NULL")))))
    methods <- getNamespaceInfo("rustroc", "S3methods")
    own <- if (length(name) == 1) {
      name
    } else {
      methods[methods[, 1] == name[1] & methods[, 2] == name[2], 3]
    }
    now <- as.list(formals(get(own[[1]], asNamespace("rustroc"))))
    by_position <- seq_len(match("...", names(then), length(then) + 1) - 1)
    is_kept <- identical(names(now)[by_position], names(then)[by_position]) &&
      identical(lapply(now[names(then)], deparse1), lapply(then, deparse1))
    is_announced <- any(grepl(paste0("`", name[1], "("), upgrading, fixed = TRUE))
    expect_true(is_kept || is_announced, label = line)
  }
})

fixtures <- dir(test_path("fixtures"), "^results-.*rds$", full.names = TRUE)

test_that("every format's results are among the fixtures", {
  expect_in(paste0("results-", c("0.1.0", "0.2.0", "0.3.0"), ".rds"), basename(fixtures))
})

# The area of one species, as the cases, against another.
species_area <- function(case, control, score) {
  rows <- iris$Species %in% c(case, control)
  count_pairs(iris$Species[rows] == case, score[rows])
}

for (file in fixtures) {
  test_that(paste(basename(file), "prints and works"), {
    saved <- readRDS(file)
    old <- saved$results
    printed <- lapply(old, \(result) utils::capture.output(print(result)))
    # Tables were printed with all their digits. They keep their notes, and are now rounded.
    is_table <- vapply(old, inherits, NA, c("rustroc_table", "rustroc_precision_recall"))
    expect_equal(printed[!is_table], saved$printed[!is_table])
    for (name in names(which(is_table))) {
      text <- paste(printed[[name]], collapse = " ")
      notes <- grep("^[A-Z]", saved$printed[[name]], value = TRUE)
      first <- old[[name]][["estimate"]] %||% old[[name]]$sensitivity %||% old[[name]]$recall
      for (part in c(notes, sprintf("%.3f", first[1]))) {
        expect_match(text, part, fixed = TRUE)
      }
      expect_lte(max(nchar(printed[[name]])), 80)
    }

    flowers <- iris[51:150, ]
    y <- flowers$Petal.Length > 4.9
    area <- count_pairs(y, flowers$Sepal.Length)
    covariance <- delong_covariance(y, flowers[1:2])
    reversed <- up(rev(y), rev(flowers$Sepal.Width), id = 150:51)
    expect_close(c(var(old$roc), cov(old$roc, reversed)), covariance[1, ])
    expect_close(c(auc(old$collected), var(old$collected)), c(area, covariance[1]))
    expect_close(auc(old$designed), count_pairs(y, flowers$Sepal.Length, rep(1:10, 10)))
    expect_close(vcov(old$comparison), covariance)
    difference <- area - count_pairs(y, flowers$Sepal.Width)
    z <- difference / sqrt(sum(diag(covariance)) - 2 * covariance[1, 2])
    expect_close(roc.test(old$test$roc1, old$test$roc2)$statistic, z)
    expect_close(tidy(old$comparison)$p.value, 2 * stats::pnorm(-abs(z)))

    species <- levels(iris$Species)
    pairwise <- utils::combn(species, 2, \(pair) species_area(pair[2], pair[1], iris$Sepal.Length))
    expect_close(c(auc(old$multiclass), ci.auc(old$multiclass)[2]), rep(mean(pairwise), 2))
    scores <- with(iris, stats::setNames(list(-Sepal.Length, -Sepal.Width, Sepal.Length), species))
    hand_till <- utils::combn(species, 2, function(pair) {
      mean(mapply(species_area, pair, rev(pair), scores[pair]))
    })
    expect_close(c(auc(old$multivariate), ci.auc(old$multivariate)[2]), rep(mean(hand_till), 2))

    expect_close(glance(old$average)$auc, mean(c(area, count_pairs(y, flowers$Sepal.Width))))
    expect_equal(coords(old$auc), coords(up(y, flowers$Sepal.Length, partial.auc = c(1, 0.8))))
    expect_equal(
      suppressWarnings(with(old$roc, fun.sesp(6, controls, cases, "<")))$se,
      mean(flowers$Sepal.Length[y] >= 6)
    )
    # The saved curve has 20 points, and the reference is the integral.
    expect_close(
      withr::with_seed(1, ci.auc(old$smoothed, boot.n = 5))[-2],
      withr::with_seed(1, bootstrap_limits(y, flowers$Sepal.Length, binormal_area, 5)),
      0.02
    )
    withr::local_pdf(NULL)
    drawn <- c(
      "precision",
      "average",
      "smoothed",
      "roc",
      "ci.se",
      "ci.sp",
      "ci.thresholds",
      "ci.coords"
    )
    is_own <- is_table | vapply(old, inherits, NA, c("rustroc_comparison", "rustroc_auc"))
    for (result in c(old[drawn], old[is_own], old["ci.auc"])) {
      expect_silent(plot(result))
    }
  })
}

for (file in fixtures[basename(fixtures) != "results-0.1.0.rds"]) {
  saved <- readRDS(file)
  old <- saved$results
  d <- saved$data$subjects
  both_areas <- function(rows, ...) {
    c(count_pairs(rows$y, rows$a, ...), count_pairs(rows$y, rows$b, ...))
  }

  test_that(paste("the comparisons in", basename(file), "work under every design"), {
    mean_areas <- function(rows, by) rowMeans(sapply(split(rows, rows[[by]]), both_areas))
    readings <- saved$data$readings
    cells <- split(readings, readings[c("reader", "modality")])
    followed <- transform(d, status = as.integer(state) - 1)
    any_event <- transform(d, status = as.integer(dead))
    expected <- list(
      models = both_areas(d),
      survey = both_areas(d, d$w),
      # The sites have equal numbers of cases.
      adjusted = mean_areas(d, "site"),
      folds = mean_areas(d, "fold"),
      imputed = mean_areas(saved$data$imputed, ".imp"),
      readers = colMeans(matrix(sapply(cells, \(cell) count_pairs(cell$y, cell$rating)), 4)),
      competing = sapply(d[c("a", "b")], \(x) slow_area(followed, x, 0.5)$estimate),
      concordance = sapply(d[c("a", "b")], \(x) slow_concordance(any_event, x, Inf, 0)$estimate)
    )
    for (name in names(expected)) {
      comparison <- old[[name]]
      expect_close(comparison$estimates$estimate, unname(expected[[name]]))
      expect_close(tidy(comparison)$estimate, -diff(unname(expected[[name]])))
      expect_close(diag(vcov(comparison)), comparison$estimates$std.error^2)
      expect_s3_class(format(comparison), "data.frame")
      expect_s3_class(glance(comparison), "data.frame")
    }
    expect_close(vcov(old$models), delong_covariance(d$y, d[c("a", "b")]))
    expect_equal(row_counts(old$folds)$used[1], 120)
  })

  test_that(paste("the curves and tables in", basename(file), "work"), {
    expect_close(compare_auc(old$curves)$estimates$estimate, both_areas(d))
    expect_close(var(old$model), delong_covariance(d$y, d["a"]))
    at_horizon <- slow_area(transform(d, status = as.integer(dead)), d$a, 0.5)$estimate
    expect_close(c(ci.auc(old$censored)[2], tidy(old$horizons)$estimate[1]), rep(at_horizon, 2))
    expect_close(tidy(old$table)$estimate, c(sapply(split(d, d$site), both_areas)))
    expect_close(old$measures[1, ]$estimate, 2 * both_areas(d)[1] - 1)
    expect_close(old$accuracy[1, ]$estimate, mean(d$a[d$y] >= 0.5))
    expect_equal(row_counts(old$accuracy)$used, c(120, 120))
    for (table in Filter(\(result) inherits(result, "rustroc_table"), old)) {
      expect_s3_class(format(table), "data.frame")
    }
    withr::local_pdf(NULL)
    for (result in old[c("curves", "censored", "model", "adjusted.curve")]) {
      expect_silent(plot(result))
    }
  })

  test_that(paste("autoplot() draws the results in", basename(file)), {
    skip_without("ggplot2")
    drawn <- c("curves", "table", "horizons", "classes", "accuracy", "decisions", "adjusted.curve")
    for (result in old[c(drawn, "readers", "competing")]) {
      expect_no_warning(ggplot2::ggplot_build(ggplot2::autoplot(result)))
    }
  })
}

test_that("the kinds of result that 0.3.0 added keep their numbers, and draw", {
  saved <- readRDS(test_path("fixtures", "results-0.3.0.rds"))
  old <- saved$results
  d <- saved$data$subjects
  brier <- mean((d$y - d$risk)^2)
  for (table in list(old$calibration, tidy(old$report))) {
    expect_close(table$estimate[table$measure == "brier"], brier)
  }
  expect_close(tidy(old$calibration.comparison)$estimate, brier - mean((d$y - d$rival)^2))
  expect_equal(old$gains$n.cases[1], sum(d$y[rank(-d$a) <= 12]))
  # The sites have equal numbers of each class, and so weigh alike.
  areas <- vapply(split(d, d$site), \(one) count_pairs(one$y, one$a), 0)
  expect_close(
    c(old$within$estimate, old$within.comparison$estimates$estimate[1]),
    rep(mean(areas), 2)
  )
  expect_close(vapply(old$grouped.curves, auc, 0), unname(areas))
  expect_close(old$within.accuracy$estimate[1], mean(d$a[d$y] >= 0.5))
  expect_equal(
    power.roc.test(old$split.plot, ncases = 100, delta = 0.05, power = 0.8),
    old$reader.power
  )
  withr::local_pdf(NULL)
  drawn <- c("calibration.curve", "gains", "report", "within", "within.accuracy", "grouped.curves")
  for (result in old[drawn]) {
    expect_silent(plot(result))
  }
  skip_without("ggplot2")
  for (result in old[drawn]) {
    expect_no_warning(print(ggplot2::autoplot(result)))
  }
})

test_that("results that 0.2.0 saved at several horizons keep their bands and covariances", {
  saved <- readRDS(test_path("fixtures", "horizons-0.2.0.rds"))
  expect_equal(lapply(saved$results[names(saved$vcov)], vcov), saved$vcov)
  skip_without("ggplot2")
  for (name in names(saved$results)) {
    # A band is drawn by today's hybrid method, from the saved estimates and covariances.
    gaps <- abs(drawn_bands(saved$results[[name]]) - saved$bands[[name]])
    expect_lt(max(gaps), 0.015, label = name)
  }
})
