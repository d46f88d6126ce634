# The coordinates that describe a point of a curve, and how points are found.

# Each from the `threshold`, the counts, and the rates `sp` and `se` out of `scale`.
coordinate_formulas <- alist(
  threshold = threshold,
  specificity = sp,
  sensitivity = se,
  accuracy = share(tp + tn, fp + fn),
  tn = tn,
  tp = tp,
  fn = fn,
  fp = fp,
  npv = share(tn, fn),
  ppv = share(tp, fp),
  fdr = share(fp, tp),
  fpr = scale - sp,
  tpr = se,
  tnr = sp,
  fnr = scale - se,
  `1-specificity` = scale - sp,
  `1-sensitivity` = scale - se,
  `1-accuracy` = share(fp + fn, tp + tn),
  `1-npv` = share(fn, tn),
  `1-ppv` = share(fp, tp),
  precision = share(tp, fp),
  recall = se,
  lr_pos = se / (scale - sp),
  lr_neg = (scale - se) / sp,
  youden = se + ratio * sp,
  closest.topleft = ((scale - se)^2 + ratio * (scale - sp)^2) / scale
)

coordinate_names <- names(coordinate_formulas)
coordinate_terms <- lapply(coordinate_formulas, \(formula) setdiff(all.vars(formula), "scale"))

coordinates_from <- function(terms) names(Filter(\(own) all(own %in% terms), coordinate_terms))

control_coordinates <- coordinates_from(c("sp", "tn", "fp"))
case_coordinates <- coordinates_from(c("se", "tp", "fn"))

# Such coordinates depend on the prevalence.
needs_counts <- function(ret) any(count_cells %in% unlist(coordinate_terms[ret]))

match_coordinates <- function(given, curve, name = "ret") {
  valid <- if (is_smoothed(curve)) setdiff(coordinate_names, "threshold") else coordinate_names
  if (is.character(given) && length(given) > 0L && all(given %in% valid)) {
    return(as.vector(given))
  }
  if ("all" %in% given) {
    if (length(given) > 1L) {
      abort(
        "argument",
        "\"all\" already stands for every coordinate, so give it alone in '{name}'."
      )
    }
    return(valid)
  }
  synonyms <- c(t = "threshold", npe = "1-npv", ppe = "1-ppv")
  given <- ifelse(given %in% names(synonyms), synonyms[given], given)
  found <- valid[pmatch(given, valid, duplicates.ok = TRUE)]
  if (all(is.na(found))) {
    abort("argument", "'{name}' must be one of {quoted(valid, 30L)}.")
  }
  for (unknown in given[is.na(found)]) {
    nearest <- nearest_name(unknown, valid)
    hint <- if (!is.null(nearest)) "Try {quoted(nearest)}."
    warn(
      "unused_argument",
      "{quoted(unknown)} is no coordinate of this curve, and is left out.",
      hint
    )
  }
  found[!is.na(found)]
}

# `points` and `counts` hold vectors or matrices. The counts are computed only if they are needed.
coordinate_values <- function(points, ret, counts, ratio) {
  if (all(ret %in% point_columns)) {
    return(points[ret])
  }
  share <- function(part, rest) part / (part + rest) * points$scale
  terms <- list(sp = points$specificity, se = points$sensitivity, ratio = ratio, share = share)
  lapply(coordinate_formulas[ret], eval, c(terms, points, if (needs_counts(ret)) counts))
}

# Values of a monotone coordinate as rates on one axis.
as_rates <- function(x, input, curve) {
  on_controls <- input %in% control_coordinates
  if (!on_controls && !input %in% case_coordinates) {
    abort(
      "argument",
      "\"{input}\" can rise and fall along a curve, so a value of it does not name one point.",
      "Use a threshold, a count, a sensitivity or a specificity as 'input'."
    )
  }
  scale <- scale_of(curve)
  total <- curve_totals(curve)[if (on_controls) 1L else 2L]
  is_count <- input %in% count_cells
  most <- if (is_count) total else scale
  if (any(x < 0 | x > most)) {
    abort(
      "argument",
      "On this curve {input} runs from 0 to {most}, so it is never {x[x < 0 | x > most][1L]}."
    )
  }
  if (!is_count) {
    warn_if_proportion(x, input, scale)
  }
  axis <- if (on_controls) "specificity" else "sensitivity"
  if (input != axis) {
    # Going through the count lands exactly on a point of the curve where 1 - x would miss it.
    count <- rate_to_count(x / most, total)
    if (input %in% c("1-specificity", "fpr", "fp", "1-sensitivity", "fnr", "fn")) {
      count <- total - count
    }
    x <- count / total * scale
  }
  list(axis = axis, targets = x, scale = scale)
}

point_keywords <- c("all", "local maximas", "best")

# Grades of an ordered predictor as thresholds, named by them. Anything else stays as it is.
grade_thresholds <- function(x, curve) {
  score <- .subset2(curve, "original.predictor")
  if (!is.ordered(score) || !has_grades(x)) {
    return(x)
  }
  is_keyword <- rlang::is_string(x) &&
    (x %in% point_keywords || (!x %in% levels(score) && any(startsWith(point_keywords, x))))
  if (is_keyword) x else stats::setNames(grade_scores(x, grade_values(score), "predictor"), x)
}

# Numeric `x` as thresholds (with no `axis`) or as rates.
read_query <- function(curve, x, input, name = "x") {
  x <- as.numeric(as_score(x, name))
  if (length(x) == 0L || anyNA(x)) {
    abort("argument", "'{name}' must hold at least one number, and no missing values.")
  }
  if (length(input) != 1L || identical(input, "all")) {
    abort("argument", "'input' must name the one coordinate that 'x' gives.")
  }
  input <- match_coordinates(input, curve, "input")
  if (input == "threshold") list(targets = x) else as_rates(x, input, curve)
}

best_arguments <- c("best.method", "best.weights")

best_rule <- function(best.method, best.weights) {
  method <- choose_one(best.method, c("youden", "closest.topleft", "topleft"), "best.method")
  if (!is.numeric(best.weights) || length(best.weights) != 2L) {
    abort("argument", "'best.weights' must be two numbers: a relative cost, then a prevalence.")
  }
  if (identical(names(best.weights), c("prevalence", "cost"))) {
    warn("argument", "The names of 'best.weights' are not used: the cost comes first.")
  }
  cost <- check_number(best.weights[1L], "best.weights[1]", 0, Inf, open = TRUE)
  prevalence <- check_number(best.weights[2L], "best.weights[2]", 0, 1, open = TRUE)
  list(
    criterion = if (method == "youden") "youden" else "closest.topleft",
    ratio = (1 - prevalence) / (cost * prevalence),
    floors = c(0, 0)
  )
}

find_points <- function(curve, x, input, spec, rule, name = "x") {
  if (!is.character(x)) {
    query <- read_query(curve, x, input, name)
    if (!is.null(query$axis)) {
      points <- searchable_points(curve, "A point at a given rate")
      return(locate_rates(points, query$axis, query$targets))
    }
    study <- study_of(curve)
    label <- "A point at a given threshold"
    require_support(study, list(label = label, sources = c("rows", "tally")))
    return(locate_thresholds(curve_points(curve), study, query$targets))
  }
  x <- choose_one(x, point_keywords, name)
  points <- if (x == "best") searchable_points(curve, "The best point") else curve_points(curve)
  if (!is.null(spec)) {
    inside <- is_in_band(points, spec)
    if (x == "all" || !any(inside)) {
      return(points_in_band(curve, spec))
    }
    points <- subset_points(points, inside)
  }
  switch(x, all = points, best = best_points(points, rule), local_maxima(points))
}
