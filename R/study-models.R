# Fitted models as data. Their scores become the columns of a table, whose study has one more field,
# `fits`: for each model its `name`, `class` and `terms`, and how many rows it was `trained` on.

is_model <- function(x) {
  is.object(x) && !is.data.frame(x) && any(vapply(.class2(x), has_scores_method, NA))
}

holds_models <- function(data) {
  if (is.object(data)) {
    return(!is_imputed(data) && is_model(data))
  }
  is.list(data) && any(vapply(data, function(x) !inherits(x, "roc") && is_model(x), NA))
}

# Returns the `data`, the `formula`, the `columns` of the models' design as quosures, the `fits`,
# the `rows`' names, and the outcome's `name` and `levels`.
score_models <- function(data, newdata, own, levels) {
  models <- if (is.object(data)) list(model = data) else data
  if (!all(vapply(models, is_model, NA))) {
    abort("argument", "A list of models must hold nothing else.", "For curves, call roc() on each.")
  }
  newdata <- rows_to_score(newdata)
  names(models) <- distinct_names(models)
  each <- Map(checked_scores, models, names(models), list(newdata), list(levels))
  fits <- Map(describe_fit, models, names(models), each, is.null(newdata))
  if (any(c("counts", "weights") %in% own)) {
    if (anyDuplicated(each[[1L]]$row) > 0L) {
      abort(
        "design",
        "The model's rows are groups of trials, which take no other counts or weights."
      )
    }
    own <- c(own, "counts", "weights")
  }
  each <- lapply(each, function(one) one[setdiff(names(one), intersect(own, sampling_features))])
  outcome <- each[[1L]]$outcome
  settled <- if (!is_surv(outcome)) settle_classes(outcome, levels, fits[[1L]]$outcome)
  table <- align_scores(each, !is.null(settled) && is_case_first(outcome, settled))
  if (is.null(newdata)) {
    warn_renumbered_rows(models)
  }
  design <- intersect(sampling_features, names(table$shared))
  # A model may have the name of a column or of a class, and is neither.
  markers <- sprintf("(score of %s)", names(models))
  columns <- c(table$scores, table$shared[design])
  names(columns) <- c(markers, sprintf("(%s)", design))
  columns[["(outcome)"]] <- table$shared$outcome
  data <- if (is.null(newdata)) {
    vctrs::new_data_frame(columns, n = nrow(table$shared))
  } else {
    replace(rows_by_name(newdata, table$shared$row), names(columns), columns)
  }
  markers <- Reduce(function(sum, name) call("+", sum, name), lapply(markers, as.name))
  list(
    data = data,
    formula = stats::as.formula(call("~", as.name("(outcome)"), markers), baseenv()),
    columns = lapply(stats::setNames(nm = design), function(name) {
      rlang::quo(!!sprintf("(%s)", name))
    }),
    fits = fits,
    rows = table$shared$row,
    name = fits[[1L]]$outcome,
    levels = settled$levels
  )
}

# The study reads the outcome again, and says then what there is to say.
settle_classes <- function(outcome, levels, name) {
  rules <- list(levels = levels, choice = "strict")
  suppressWarnings(suppressMessages(read_outcome(outcome, rules, name)))
}

# Is the case the class that a model's score speaks against?
is_case_first <- function(outcome, settled) {
  codes <- outcome_numbers(outcome)[match(1:2, classes_of(settled))]
  isTRUE(codes[2L] < codes[1L])
}

refuse_reversed_model <- function() {
  abort(
    "argument",
    "A model's score is always that of the case, so its 'direction' cannot be \">\".",
    "Leave 'direction' out. To choose the case, set levels = c(control, case)."
  )
}

# Returns a data frame, or `NULL`. A lazy table is collected if it fits in memory.
rows_to_score <- function(newdata) {
  if (is_lazy(newdata)) {
    # A model does not say which columns it reads, so all are collected.
    columns <- column_names(newdata)
    first <- rlang::quo(!!as.name(columns[1L]))
    request <- new_request(newdata, list(outcome = first, marker = first), list(reserved = columns))
    rows <- plan_request(request)$data
    require_features(features[c(if (is_lazy(rows)) "lazy", "model")])
    groups <- own_groups(newdata)
    return(if (length(groups) > 0L) dplyr::grouped_df(rows, groups) else rows)
  }
  if (!is.null(newdata) && !is.data.frame(newdata)) {
    abort(
      "argument",
      "'newdata' must be a data frame, not of class {quoted(class(newdata))}.",
      if (is_survey(newdata) || is_imputed(newdata)) {
        "Add predict()'s scores to it as a column, and give it as 'data' with a formula."
      }
    )
  }
  newdata
}

# Rows that are merely numbered, as in a tibble, get new numbers when some are taken out.
warn_renumbered_rows <- function(models) {
  tables <- Filter(
    is.data.frame,
    lapply(models, function(model) if (is.list(model)) model[["data"]])
  )
  for (name in names(tables)[-1L]) {
    pair <- tables[c(names(tables)[1L], name)]
    if (identical(pair[[1L]], pair[[2L]]) || any(vapply(pair, .row_names_info, 0L) > 0L)) {
      next
    }
    rows <- seq_len(min(vapply(pair, nrow, 0L)))
    for (column in intersect(names(pair[[1L]]), names(pair[[2L]]))) {
      if (!are_recodings(pair[[1L]][[column]], pair[[2L]][[column]], rows)) {
        return(warn(
          "pairing",
          "{quoted(names(pair))} were fitted to tables that differ in '{column}' at the same row
           numbers. Models are paired by those numbers, so they may be paired wrongly.",
          "Give the rows to compare them on as 'newdata', which may be the training data."
        ))
      }
    }
  }
}

# Whether one column follows from the other, as after scaling, where both are present.
are_recodings <- function(one, other, rows) {
  both <- vctrs::data_frame(
    one = vctrs::vec_slice(one, rows),
    other = vctrs::vec_slice(other, rows)
  )
  both <- vctrs::vec_slice(both, vctrs::vec_detect_complete(both))
  vctrs::vec_unique_count(both) == max(vapply(both, vctrs::vec_unique_count, 0L))
}

rows_by_name <- function(data, rows) {
  if (identical(rows, row.names(data))) {
    data
  } else {
    vctrs::vec_slice(data, match(rows, row.names(data)))
  }
}

checked_scores <- function(model, name, newdata, levels) {
  scores <- withCallingHandlers(model_scores(model, newdata), simpleError = function(error) {
    abort("model", "{quoted(name)} cannot score the rows: {conditionMessage(error)}")
  })
  is_new_row <- function(rows) {
    identical(rows, row.names(newdata)) || all(rows %in% row.names(newdata))
  }
  is_valid <- is.data.frame(scores) &&
    all(c("row", "outcome", "score") %in% names(scores)) &&
    (is.null(newdata) || is_new_row(scores$row))
  if (!is_valid) {
    abort(
      "model",
      "model_scores() must return a data frame of 'outcome', 'score' and the name of each 'row', but
       for {quoted(name)} it does not."
    )
  }
  require_features(features[c("model", if (NCOL(scores$score) > 1L) "classes")])
  scores$row <- as.character(scores$row)
  if (is.character(scores$outcome)) {
    settled <- withCallingHandlers(
      settle_classes(scores$outcome, levels, "outcome"),
      rustroc_levels = function(error) {
        if (is.null(levels)) {
          abort(
            "levels",
            "The outcome holds {quoted(outcome_values(scores$outcome))}, and nothing says which of
             them {quoted(name)} predicts.",
            "Set levels = c(control, case), with the class that the model knows as 1 for the case."
          )
        }
      }
    )
    scores$outcome <- factor(classes_of(settled), 1:2, settled$levels)
  }
  scores
}

row_keys <- function(rows) if (anyDuplicated(rows) > 0L) make.unique(rows, "#") else rows

# The models' `scores` on all the rows that any of them has, with the columns that are `shared`.
align_scores <- function(each, is_reversed) {
  shared <- each[[1L]][setdiff(names(each[[1L]]), c("score", "reverse"))]
  keys <- lapply(each, function(one) row_keys(one$row))
  all_keys <- keys[[1L]]
  reversed <- rep(is_reversed, length(each))
  for (index in seq_along(each)[-1L]) {
    other <- each[[index]]
    at <- match_keys(keys[[index]], all_keys)
    both <- which(!is.na(at))
    codes <- outcome_numbers(other$outcome)
    if (are_opposite(outcome_numbers(shared$outcome[at[both]]), codes[both])) {
      reversed[index] <- !is_reversed
      other$outcome <- 1 - as.vector(codes)
    }
    if (is.null(shared$cluster)) {
      shared$cluster <- other$cluster[match_keys(all_keys, keys[[index]])]
    }
    other$cluster <- other$cluster %||% shared$cluster[at]
    require_same_rows(
      vctrs::vec_slice(shared, at[both]),
      vctrs::vec_slice(other, both),
      names(each)[index]
    )
    if (anyNA(at)) {
      added <- vctrs::vec_slice(other[names(shared)], is.na(at))
      added$outcome <- spelt_like(added$outcome, shared$outcome)
      shared <- list2DF(Map(c, shared, added))
      all_keys <- c(all_keys, keys[[index]][is.na(at)])
    }
  }
  if (anyNA(shared$cluster) && !all(vapply(each, rlang::has_name, NA, "cluster"))) {
    abort(
      "pairing",
      "Only some of the models have clusters, and those lack some of the rows.",
      "Give the rows as 'newdata', which may be the training data."
    )
  }
  score_of_case <- function(one, own, is_reversed) {
    score <- if (is_reversed) one[["reverse"]] %||% (1 - one$score) else one$score
    score[match_keys(all_keys, own)]
  }
  list(shared = shared, scores = Map(score_of_case, each, keys, reversed))
}

# Do two models predict opposite classes of one outcome, on the rows that they share?
are_opposite <- function(one, other) {
  ncol(one) == 1L && all(0:1 %in% one) && all(one + other == 1, na.rm = TRUE)
}

spelt_like <- function(outcome, model) {
  if (inherits(model, "Surv")) {
    return(outcome)
  }
  codes <- as.vector(outcome_numbers(outcome))
  if (is.factor(model)) factor(levels(model)[codes + 1], levels(model)) else codes
}

match_keys <- function(keys, table) {
  if (identical(keys, table)) seq_along(keys) else match(keys, table)
}

require_same_rows <- function(first, other, name) {
  is_unlike <- differs(outcome_numbers(first$outcome), outcome_numbers(other$outcome))
  if (nrow(first) == 0L || any(is_unlike)) {
    found <- if (nrow(first) == 0L) {
      "no row"
    } else {
      "row {quoted(first$row[is_unlike][1L])} with another outcome"
    }
    abort(
      "pairing",
      paste0(
        "Models are paired by the names of their rows, but {quoted(name)} shares ",
        found,
        "."
      ),
      c(
        "If they predict one outcome, give the rows to compare them on as 'newdata'.",
        "For independent samples, compare their curves from roc(), with paired = FALSE."
      )
    )
  }
  for (part in sampling_features) {
    if (!isTRUE(all.equal(first[[part]], other[[part]], check.attributes = FALSE))) {
      abort("pairing", "Paired models must have the same {part}, but {quoted(name)} differs.")
    }
  }
}

describe_fit <- function(model, name, scores, is_training) {
  terms <- tryCatch(stats::terms(model), error = function(error) NULL)
  scored <- sum(!is.na(scores$score))
  list(
    name = name,
    class = class(model)[1L],
    outcome = if (length(terms) == 3L) label_of(terms[[2L]]) else "the outcome",
    terms = if (!is.null(terms)) {
      vapply(strsplit(labels(terms), ":", TRUE), function(parts) toString(sort(parts)), "")
    },
    scored = scored,
    trained = if (is_training) scored else count_trained(model, scores)
  )
}

# How many rows of new data are those of the training data. Unrelated tables can share the names of
# their rows, but not every outcome and score too.
count_trained <- function(model, scores) {
  training <- tryCatch(model_scores(model, NULL), error = function(error) NULL)
  if (is.null(training) && inherits(model, names(known_fits))) {
    # A fit that did not store its outcome still has its scores.
    training <- fitted_scores(model)
    training$outcome <- scores$outcome <- 0
  }
  at <- match_keys(row_keys(scores$row), row_keys(as.character(training$row)))
  both <- which(!is.na(at) & !is.na(scores$score))
  is_same <- length(both) > 0L &&
    are_same_scores(vctrs::vec_slice(scores, both), vctrs::vec_slice(training, at[both]))
  if (is_same) length(both) else 0L
}

# The lines of a print that say where models were scored.
describe_fits <- function(fits, design = NULL) {
  trained <- Filter(function(fit) fit$trained > 0, compact(fits))
  is_partly <- any(vapply(trained, function(fit) fit$trained < fit$scored, NA))
  who <- if (length(trained) < length(fits)) {
    paste0(" (", toString(vapply(trained, `[[`, "", "name")), ")")
  }
  c(
    if (length(trained) > 0L) {
      paste0(
        "Measured ",
        if (is_partly) "partly ",
        "on the training data",
        who,
        ", which flatters a model."
      )
    },
    if (length(design) > 0L) paste0("From the fit: ", toString(design), ".")
  )
}

warn_nested <- function(fits) {
  fits <- Filter(function(fit) fit$trained > 0 && !is.null(fit$terms), compact(fits))
  for (small in fits) {
    for (large in fits) {
      is_nested <- small$class == large$class &&
        length(small$terms) < length(large$terms) &&
        all(small$terms %in% large$terms)
      if (is_nested) {
        return(warn(
          "nested_models",
          "{quoted(small$name)} is nested in {quoted(large$name)}, and both are scored on their
           training data. DeLong's test is not valid there, nor are the others of a difference in
           area.",
          "Use the likelihood-ratio test, anova(smaller, larger, test = \"LRT\"), or compare them on
           other rows with 'newdata'."
        ))
      }
    }
  }
}

study_of_models <- function(data, formula, spec, read) {
  if (!is.null(formula)) {
    abort(
      "argument",
      "A model brings its own outcome and score, so it takes no formula.",
      "Give other rows to score as newdata = ."
    )
  }
  newdata <- spec$newdata
  own <- c(names(spec$columns), if (!is.null(spec$adjust)) "adjust")
  if (is.null(newdata) && length(own) > 0L) {
    abort(
      "column",
      "With a model, '{own[1L]}' names a column of 'newdata', and there is none.",
      "Give 'newdata', which may be the training data."
    )
  }
  scored <- score_models(data, newdata, own, spec$levels)
  spec$columns[names(scored$columns)] <- scored$columns
  spec$newdata <- NULL
  spec$features <- features["model"]
  study <- read(scored$data, scored$formula, spec)
  if (any(study$reversed)) {
    refuse_reversed_model()
  }
  study$outcome$name <- scored$name
  study$markers <- names(study$rows$scores) <- names(scored$fits)
  study$fits <- scored$fits
  study$notes <- c(study$notes, describe_fits(scored$fits, names(scored$columns)))
  study
}

is_unknown_fit <- function(data) {
  has_predict <- function(class) !is.null(utils::getS3method("predict", class, TRUE))
  # Some packages have a method for any list.
  classes <- if (is.object(data)) setdiff(.class2(data), "list")
  "mira" %in% classes || any(vapply(classes, has_predict, NA))
}
