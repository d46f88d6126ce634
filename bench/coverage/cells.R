# The grid. A cell is one procedure on one kind of sample; samples.R says what its columns mean.

#' Every combination of some sizes with some other settings
#' @param procedure (string) A name of `trials`.
#' @param sizes (data frame) `cases`, `controls`, and perhaps `clusters` or `groups`.
#' @param area,scores,design (vector) The settings.
#' @param least.power (number) The power to reach, in percent. If it has a name, it binds only the
#'   trial's procedure of that name.
#' @param null (number) The false value that power is measured against, if not `false_value()`'s.
#' @param limit (string) Why the cell may miss the bar: a name of `known_limits`.
#' @param confirms (flag) Whether the cell is kept out of all tuning, to confirm it.
cross <- function(
  procedure,
  sizes,
  area,
  scores,
  design = "plain",
  least.power = NA,
  null = NA,
  limit = "",
  confirms = FALSE
) {
  stopifnot(limit %in% c("", names(known_limits)))
  settings <- expand.grid(area = area, scores = scores, design = design, stringsAsFactors = FALSE)
  cells <- merge(sizes, settings)
  cells[setdiff("clusters", names(cells))] <- 0
  cells[setdiff("groups", names(cells))] <- 1
  data.frame(
    procedure,
    cells[c("design", "cases", "controls", "clusters", "groups", "area", "scores")],
    null,
    least.power = unname(least.power),
    power.of = c(names(least.power), "")[1L],
    limit,
    confirms
  )
}

# The side of the bar that each limit puts out of reach. Its cells are judged like all others.
known_limits <- c(
  `one repeat` = "width",
  `heavy weights` = "width",
  `narrow range` = "width",
  `no method holds` = "error"
)

subjects <- data.frame(
  cases = c(6, 6, 10, 20, 40, 300),
  controls = c(6, 60, 20, 20, 200, 300)
)
few <- subjects[c(2, 3, 5), ]
weighted <- data.frame(cases = c(6, 15, 30, 100), controls = c(30, 30, 60, 200))
clustered <- data.frame(
  cases = c(30, 30, 40, 60, 150),
  controls = c(60, 60, 80, 100, 200),
  clusters = c(3, 5, 8, 20, 100)
)
# The first group has these sizes, and the others take 10, 2 and 4 times as many cases in turn.
grouped <- data.frame(cases = 6, controls = 30, groups = c(2, 3, 10, 50))

all_shapes <- c(
  "normal",
  "unequal spread",
  "skewed",
  "some stand out",
  "five ratings",
  "mostly zero"
)
two_shapes <- c("normal", "unequal spread")
unlike <- "some stand out / normal"
weights <- c("uneven weights", "informative weights")
clusters <- c("equal clusters", "unequal clusters", "one-class clusters")

cells <- rbind(
  cross("area", subjects, c(0.5, 0.7, 0.85, 0.97), all_shapes),
  cross("area", weighted, c(0.5, 0.8, 0.97), two_shapes, weights),
  cross("area", clustered, c(0.5, 0.8, 0.97), "unequal spread", clusters),

  cross("paired", subjects, c(0.5, 0.97), c("five ratings", unlike)),
  cross("paired", few, 0.8, c("skewed", "unequal spread / normal")),
  cross("paired", weighted[-4, ], c(0.5, 0.9), "normal", weights),
  cross("paired", clustered, 0.7, "normal", clusters),
  cross("paired", clustered[c(1, 3), ], 0.95, unlike, "unequal clusters"),

  cross("groups", grouped, c(0.5, 0.8, 0.97), c("unequal spread", "five ratings", unlike)),
  cross("groups", data.frame(cases = 30, controls = 30, groups = 2), c(0.5, 0.9), "skewed"),
  cross("groups", transform(grouped, cases = 15)[c(1, 3), ], 0.8, "normal", weights),
  cross("groups", merge(clustered[1, ], data.frame(groups = c(2, 10))), 0.8, "normal", clusters),

  cross("ks", subjects, c(0.5, 0.7, 0.97), c("normal", "some stand out", "five ratings")),
  cross("ks", weighted[-4, ], c(0.5, 0.8), "normal", weights),
  cross("ks", clustered[c(1, 3, 5), ], c(0.5, 0.8), "normal", clusters[-1L]),

  cross("threshold", subjects[-4, ], c(0.5, 0.8, 0.97), "unequal spread"),
  cross("threshold", few, 0.8, c("skewed", "five ratings")),
  cross("threshold", weighted[2:3, ], 0.8, "normal", weights),
  cross("threshold", clustered[c(1, 3, 4), ], 0.8, "normal", clusters[-1L]),

  cross("precision", few, c(0.5, 0.8, 0.97), "unequal spread"),
  cross("precision", subjects[c(1, 4, 6), ], 0.8, "five ratings"),
  cross("precision", weighted[3, ], 0.8, "normal", weights),
  cross("precision", clustered[c(1, 3), ], 0.8, "normal", "unequal clusters"),

  cross("partial", few, c(0.5, 0.8, 0.97), "normal"),
  cross("partial", weighted[3, ], 0.8, "skewed", weights),
  cross("partial", clustered[c(1, 3), ], 0.8, "unequal spread", "unequal clusters"),

  cross("multiclass", subjects[c(1, 2, 4), ], c(0.5, 0.8, 0.97), "normal")
)
