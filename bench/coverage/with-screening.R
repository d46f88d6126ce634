# The cells and trials of screening: many markers, each tested against chance.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

#' The p-values of a sparse matrix with a marker for each run
#' @inheritParams try_area
#' @param area (number) The markers' true area.
#' @param test (string) The `test` of `auc_table()`.
screen <- function(cell, runs, area, test) {
  data <- draw(cell, runs, c(a = area))
  first <- data[data$run == 1L, ]
  markers <- Matrix::Matrix(data$a, ncol = runs, sparse = TRUE)
  rustroc::auc_table(
    markers,
    first$y ~ .,
    cluster = first$cluster,
    null.auc = 0.5,
    test = test
  )$p.value
}

#' A trial whose errors are those of markers with an area of a half
#' @inheritParams screen
#' @param name (string) The procedure.
#' @param level (number) The level at which power is measured. It is that of the cell's area, or if
#'   that is a half, of an area that is higher by `effect`.
try_screen <- function(test, name, level = 0.05) {
  run <- function(cell, runs) {
    p <- screen(cell, runs, 0.5, test)
    area <- if (cell$area == 0.5) shifted(0.5) else cell$area
    power <- screen(cell, runs / 5, area, test) < level
    stats::setNames(list(verdicts(p < 0.05, p < 0.001, power)), name)
  }
  list(run = run, runs = 20000)
}

tied <- c("mostly zero", "five ratings")
rare_cases <- data.frame(cases = c(8, 25), controls = c(900, 700))

cells <- rbind(
  cells,
  cross("screen", subjects, 0.5, tied),
  cross("screen", clustered[c(1, 3, 4), ], 0.5, "mostly zero", "unequal clusters"),
  cross("screen.ranks", subjects, 0.5, tied),
  cross("screen.ranks", subjects[c(2, 6), ], 0.5, "normal"),
  cross("screen.ranks", rare_cases, 0.5, tied, confirms = TRUE),
  cross("screen.strict", subjects[4, ], 0.92, "normal", least.power = 74)
)

trials <- c(
  trials,
  list(
    screen = try_screen("hybrid", "Screening a sparse matrix"),
    screen.ranks = try_screen("mann.whitney", "Mann-Whitney screening"),
    screen.strict = try_screen("mann.whitney", "Mann-Whitney, power at p < 5e-6", 5e-6)
  )
)
# nolint end
