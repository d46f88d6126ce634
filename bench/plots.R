# Draws a curve of ten million points to PDF, and measures how far thinning moves the line.
#
#   bench/run plots [ROWS]
#
# The times leave out roc(), and include the legend's interval and precision_recall().
library(rustroc, warn.conflicts = FALSE)
library(ggplot2)

size <- as.numeric(c(commandArgs(trailingOnly = TRUE), 1e7)[1])
set.seed(1)
outcome <- rbinom(size, 1, 0.3)
curve <- roc(outcome, rnorm(size) + outcome, direction = "<", quiet = TRUE)

figures <- list(
  autoplot_roc = function(curve) print(autoplot(curve)),
  autoplot_precision_recall = function(curve) print(autoplot(precision_recall(curve))),
  autoplot_roc_log = function(curve) print(autoplot(curve, log = "x")),
  ggroc = function(curve) print(ggroc(curve)),
  base_roc = function(curve) plot(curve),
  base_roc_log = function(curve) plot(curve, log = "x"),
  base_precision_recall = function(curve) plot(precision_recall(curve))
)

to_pdf <- function(draw, curve) {
  file <- tempfile(fileext = ".pdf")
  on.exit(unlink(file))
  seconds <- system.time({
    pdf(file)
    draw(curve)
    dev.off()
  })
  c(seconds = seconds[["elapsed"]], bytes = file.size(file))
}

# The line that a figure draws, on a unit square.
drawn_line <- function(name) {
  pdf(NULL)
  on.exit(dev.off())
  if (startsWith(name, "base")) {
    seen <- new.env()
    base <- environment(graphics::plot.xy)
    keep <- bquote(assign("line", xy, .(seen)))
    suppressMessages(trace("plot.xy", keep, where = base, print = FALSE))
    on.exit(suppressMessages(untrace("plot.xy", where = base)), add = TRUE)
    figures[[name]](curve)
    line <- seen$line
    return(if (name == "base_roc") list(x = 1 - line$x, y = line$y) else line)
  }
  data <- figures[[name]](curve)$data
  if (name == "ggroc") list(x = 1 - data$specificity, y = data$sensitivity) else data
}

# The furthest that any of some points lies from a line, in pixels of a plot 1,000 wide.
greatest_distance <- function(points, line) {
  dx <- diff(line$x)
  dy <- diff(line$y)
  distance <- function(x, y) {
    x <- x - head(line$x, -1)
    y <- y - head(line$y, -1)
    share <- pmin(pmax((x * dx + y * dy) / (dx^2 + dy^2), 0), 1)
    sqrt(min((x - share * dx)^2 + (y - share * dy)^2, na.rm = TRUE))
  }
  1000 * max(mapply(distance, points$x, points$y))
}

# Points from the whole curve, and more from its start, where precision swings most.
rows <- c(sample(size, 2000), round(size^seq(0, 1, length.out = 1000)))
probes <- list(
  roc = list(x = 1 - rev(curve$specificities)[rows], y = rev(curve$sensitivities)[rows]),
  precision = with(precision_recall(curve), list(x = recall[rows], y = precision[rows]))
)

measure <- function(name) {
  # The first figure of a kind pays for loading code and fonts.
  to_pdf(figures[[name]], roc(c(0, 1, 0, 1), 1:4, quiet = TRUE))
  runs <- replicate(3, to_pdf(figures[[name]], curve))
  line <- drawn_line(name)
  exact <- probes[[if (grepl("precision", name)) "precision" else "roc"]]
  if (endsWith(name, "_log")) {
    # The axis starts at the lowest rate above 0, or at one in a million.
    from <- max(1 / sum(outcome == 0), 1e-6)
    on_square <- function(points) list(x = log(points$x) / log(from), y = points$y)
    exact <- on_square(lapply(exact, `[`, exact$x >= from))
    line <- on_square(line)
  }
  data.frame(
    figure = name,
    points = format(length(curve$thresholds), scientific = FALSE),
    drawn_points = length(line$x),
    median_seconds = round(median(runs["seconds", ]), 2),
    pdf_kb = round(runs[["bytes", 1]] / 1000),
    greatest_shift_pixels = signif(greatest_distance(exact, line), 2),
    cores = parallel::detectCores(),
    ggplot2 = format(packageVersion("ggplot2"))
  )
}

results <- do.call(rbind, lapply(names(figures), measure))
print(results)
dir.create("bench/results", showWarnings = FALSE)
write.csv(results, "bench/results/plots.csv", row.names = FALSE)
