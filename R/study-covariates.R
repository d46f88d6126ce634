# The covariates of `adjust`. A study that has them holds, as `covariates`:
#
# * `stratum`, which numbers each row's combination of the factors, and their `count`;
# * `numbers`, the matrix of the regression without its intercepts, which may have no columns;
# * `is_missing`, for each row or `FALSE` for all; and the `factors` and the `regressors` by name.

is_adjusted <- function(study) !is.null(study[["covariates"]])

with_covariates <- function(study, adjust, data) {
  frame <- covariate_frame(adjust, data)
  is_factor <- vapply(frame, function(x) is.factor(x) || is.character(x) || is.logical(x), NA)
  is_missing <- if (anyNA(frame, recursive = TRUE)) !stats::complete.cases(frame) else FALSE
  stratum <- if (any(is_factor)) number_rows(as.list(frame)[is_factor]) else rep(1L, nrow(frame))
  terms <- attr(frame, "terms")
  has_number <- colSums(attr(terms, "factors")[!is_factor, , drop = FALSE]) > 0
  numbers <- matrix(0, nrow(frame), 0L)
  if (any(has_number)) {
    # A factor gets columns only if its levels have slopes of their own. Matched sets would
    # otherwise take one for every few rows.
    has_slopes <- rowSums(attr(terms, "factors")[, has_number, drop = FALSE]) > 0 &
      vapply(frame, function(x) vctrs::vec_unique_count(x[!is.na(x)]), 0) > 1
    frame[is_factor & !has_slopes] <- 1
    numbers <- stats::model.matrix(terms, frame)
    rownames(numbers) <- NULL
    numbers <- numbers[, attr(numbers, "assign") %in% which(has_number), drop = FALSE]
    for (name in names(Filter(function(x) any(is.infinite(x)), frame[!is_factor]))) {
      abort("adjust", "'{name}' has infinite values, so the regression cannot be fitted.")
    }
  }
  study$covariates <- list(
    stratum = stratum,
    count = max(stratum),
    numbers = numbers,
    is_missing = is_missing,
    factors = names(frame)[is_factor],
    regressors = names(which(has_number))
  )
  study$features <- c(study$features, "adjust")
  study
}

# The columns that `adjust` uses, which a dot in the formula leaves out.
covariate_columns <- function(adjust) {
  if (is.null(adjust)) {
    return(character())
  }
  is_one_sided <- inherits(adjust, "formula") && length(adjust) == 2L
  if (!is_one_sided || length(all.vars(adjust)) == 0L || "." %in% all.vars(adjust)) {
    abort("adjust", "'adjust' must be a one-sided formula that names covariates: ~ age + sex.")
  }
  all.vars(adjust)
}

covariate_frame <- function(adjust, data) {
  env <- environment(adjust) %||% baseenv()
  values <- lapply(stats::setNames(nm = covariate_columns(adjust)), function(name) {
    is_column <- name %in% names(data) || !is_variable(name, env)
    plain_covariate(if (is_column) column_of(data, name) else get(name, env), name)
  })
  frame <- withCallingHandlers(
    stats::model.frame(adjust, values, na.action = stats::na.pass),
    error = function(error) {
      abort("adjust", "'adjust' cannot be evaluated: {conditionMessage(error)}")
    }
  )
  check_length(nrow(frame), nrow(data), "adjust", "data")
  uses <- attr(attr(frame, "terms"), "factors")
  if (length(uses) == 0L || any(rowSums(uses) == 0)) {
    abort("adjust", "'adjust' can only add covariates, so it takes no offset() and no minus sign.")
  }
  for (name in names(frame)) {
    x <- plain_covariate(frame[[name]], name)
    if (inherits(x, "integer64")) {
      # Doubles would tie such long numbers, and only their differences matter.
      x <- suppressWarnings(as.numeric(x - min(x, na.rm = TRUE)))
    } else if (is.complex(x) || is.raw(x)) {
      abort("adjust", "'{name}' is of class {quoted(class(x))}, which cannot be a covariate.")
    }
    frame[[name]] <- if (is.object(x) && is.double(x) && !is.matrix(x)) as.numeric(x) else x
  }
  frame
}

# Functions in the formula, such as poly(), would read the bits of an integer64 as a double's.
plain_covariate <- function(x, name) {
  if (is.null(dim(x))) {
    x <- as_unlabelled(x, name)
  }
  if (inherits(x, "integer64") && !any(abs(x) >= 2^53, na.rm = TRUE)) as.numeric(x) else x
}

# The strata within groups, as cells. Returns for each row its `cell`, its `class`, its `place`
# among the totals, and its `mass`, which is 0 for the rows that are `unused`. For each cell its
# `group`, and the `totals` of mass in a row for each class. The numbers of `strata` in `all` and of
# the `incomplete` ones, and of the rows that are `left_out` for each reason.
adjustment_cells <- function(study) {
  covariates <- study$covariates
  cell <- covariates$stratum
  group <- rep(1L, covariates$count)
  if (!is.null(study$groups)) {
    cell <- number_rows(list(study$groups$index, cell))
    group <- study$groups$index[example_rows(cell)]
  }
  unusable <- unusable_rows(study)
  unused <- union(unusable, which(covariates$is_missing))
  class <- row_classes(study)
  class[unused] <- 1L
  place <- 2L * cell + class - 2L
  given <- design_masses(study$design)
  mass <- given %||% rep(1, length(cell))
  mass[unused] <- 0
  totals <- if (is.null(given)) {
    sum_by(NULL, place, 2L * length(group)) - tabulate(place[unused], 2L * length(group))
  } else {
    sum_by(mass, place, 2L * length(group))
  }
  dim(totals) <- c(2L, length(group))
  classes <- colSums(totals > 0)
  lost <- if (any(classes == 1)) which(mass > 0 & classes[cell] == 1)
  mass[lost] <- 0
  totals[, classes < 2] <- 0
  list(
    cell = cell,
    class = class,
    place = place,
    mass = mass,
    unused = c(unused, lost),
    group = group,
    totals = totals,
    strata = c(all = sum(classes > 0), incomplete = sum(classes == 1)),
    left_out = list(
      missing.covariate = length(unused) - length(unusable),
      one.class.stratum = length(lost)
    )
  )
}

# A study for each set of markers.
marker_sets <- function(study, joint) {
  if (joint) {
    return(list(study))
  }
  lapply(seq_along(study$scores), function(at) {
    parts <- c("scores", "reversed", "markers")
    replace(study, parts, lapply(study[parts], `[`, at))
  })
}

# Beside `left_out_reasons`, which every study counts.
adjustment_reasons <- c(
  missing.covariate = "with a missing covariate",
  one.class.stratum = "in a stratum that lacks a class"
)

# Add the rows that the adjustment leaves out.
count_unadjusted_rows <- function(counts, study, joint, used) {
  if (!is.null(used) && is.null(study$design$counts) && all(used == counts$used)) {
    return(list2DF(c(counts, lapply(adjustment_reasons, function(reason) 0 * counts$used))))
  }
  each <- lapply(marker_sets(study, joint), function(set) adjustment_cells(set)$left_out)
  left_out <- lapply(do.call(Map, c(list(c), each)), as.numeric)
  counts$used <- counts$used - Reduce(`+`, left_out)
  list2DF(c(counts, left_out))
}

warn_incomplete_strata <- function(sets) {
  strata <- sets[[which.max(vapply(sets, `[[`, 0, "incomplete"))]]
  if (strata[["incomplete"]] > 0 && strata[["all"]] > 1) {
    warn(
      "incomplete_strata",
      "Of the {strata[['all']]} strata of 'adjust', {strata[['incomplete']]} {?has/have} only cases
       or only controls. Those rows are left out, so the result describes the other strata.",
      "Merge sparse levels, or give an ordered covariate as a number. row_counts() counts the rows."
    )
  }
}

# A line on the adjustment, for a print.
describe_covariates <- function(study) {
  covariates <- study[["covariates"]]
  ways <- c(
    if (length(covariates$factors) > 0L) paste("within strata of", toString(covariates$factors)),
    if (length(covariates$regressors) > 0L) {
      paste("by the controls' regression on", toString(covariates$regressors))
    }
  )
  if (!is.null(ways)) paste0("Adjusted ", paste(ways, collapse = ", and "), ".")
}
