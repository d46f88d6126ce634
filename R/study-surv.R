# Surv() and prodlim's Hist() as users write them, taken apart into a time and a status.

is_surv_call <- function(term) {
  rlang::is_call(rlang::quo_squash(term), "Surv", ns = c("", "survival"))
}

# A request in which `Surv()` is found, whether or not survival is attached.
with_surv <- function(request) {
  term <- request$outcome
  if (!is_surv_call(term)) {
    return(request)
  }
  env <- if (rlang::is_quosure(term)) rlang::quo_get_env(term) else request$env
  visible <- get0("Surv", env, mode = "function")
  if (!is.null(visible) && !identical(environmentName(environment(visible)), "survival")) {
    return(request)
  }
  request$env <- list2env(list(Surv = surv_columns), parent = env)
  request$outcome <- rlang::quo_squash(term)
  request$outcome[[1L]] <- quote(Surv)
  request
}

# Stands in for `survival::Surv()`. Its usual forms need neither that package nor a copy.
surv_columns <- function(time, time2, event, type, origin) {
  given <- lapply(stats::setNames(nm = names(match.call())[-1L]), get, envir = environment())
  if (length(given) == 2L && !missing(time) && missing(type) && missing(origin)) {
    return(structure(list(time = time, status = given[[2L]]), class = "rustroc_surv"))
  }
  if (identical(names(given), c("time", "time2", "event")) && are_intervals(time, time2)) {
    return(structure(list(time = time2, status = event, entry = time), class = "rustroc_surv"))
  }
  rlang::check_installed("survival", "to read this form of Surv().")
  do.call(survival::Surv, given)
}

# Any others go to survival, which says what is wrong with them.
are_intervals <- function(start, stop) {
  are_numbers <- rlang::is_bare_numeric(start) && rlang::is_bare_numeric(stop, length(start))
  are_numbers && all(start < stop, na.rm = TRUE)
}

is_surv <- function(x) inherits(x, c("Surv", "Hist", "rustroc_surv"))

# Returns the `time`, and the `status`: 0 or 1, or a factor whose first level means censored. It may
# also have the `entry`. The status is missing wherever a time is.
split_surv <- function(x, name) {
  columns <- if (inherits(x, "Surv")) {
    surv_parts(x, name)
  } else if (inherits(x, "Hist")) {
    hist_parts(x, name)
  } else {
    unclass(x)
  }
  time <- as_unlabelled(columns$time, name)
  if (!is.numeric(time) && !inherits(time, "difftime")) {
    abort(
      "outcome",
      "The time in {name} must be numeric, but it is of class {quoted(class(time))}.",
      "Give the time since the start of follow-up, such as as.numeric(end - start)."
    )
  }
  if (!is.null(attributes(time))) {
    time <- as.numeric(time)
  }
  status <- as_status(with_status_labels(columns$status, name), name)
  check_length(length(status), length(time), "status", "time")
  if (min(time, 0, na.rm = TRUE) < 0 || max(time, 0, na.rm = TRUE) == Inf) {
    row <- which(time < 0 | time == Inf)[1L] # nolint: object_usage_linter.
    abort(
      "outcome",
      "The time in {name} must be finite and not negative: row {row} is {time[row]}.",
      "Count it from the start of follow-up, when the marker was measured."
    )
  }
  if (any_missing(time)) {
    status[is.na(time)] <- NA
  }
  is_at_risk <- columns$entry < time
  if (!isTRUE(all(is_at_risk))) {
    status[is.na(is_at_risk) | !is_at_risk] <- NA
  }
  # Subjects who all enter at 0 are an ordinary cohort.
  is_delayed <- any(columns$entry != 0, na.rm = TRUE)
  c(list(time = time, status = status), if (is_delayed) list(entry = as.numeric(columns$entry)))
}

# The columns of an object from the survival package.
surv_parts <- function(x, name) {
  type <- toString(attr(x, "type"))
  if (!type %in% c("right", "mright", "counting", "mcounting")) {
    refuse_censoring_type(type, name)
  }
  columns <- unclass(x)
  last <- ncol(columns)
  status <- unname(columns[, last])
  if (type %in% c("mright", "mcounting")) {
    states <- attr(x, "states")
    censored <- setdiff(attr(x, "inputAttributes")$event$levels, states)
    labels <- c(if (length(censored) == 1L) censored else "censored", states)
    status <- structure(as.integer(status) + 1L, levels = labels, class = "factor")
  }
  list(time = columns[, last - 1L], status = status, entry = if (last == 3L) columns[, 1L])
}

# The columns of an object from the prodlim package. Its `event` numbers the states.
hist_parts <- function(x, name) {
  if (identical(attr(x, "cens.type"), "intervalCensored")) {
    refuse_censoring_type("interval", name)
  }
  if (!isTRUE(attr(x, "model") %in% c("survival", "competing.risks"))) {
    abort("unsupported", "{name} has several states.", "Give the time to the first event.")
  }
  columns <- as.data.frame(unclass(x))
  status <- columns$status
  if (!is.null(columns$event)) {
    codes <- ifelse(status == 0, 0, columns$event)
    status <- factor(codes, c(0, seq_along(attr(x, "states"))), c("censored", attr(x, "states")))
  }
  list(time = columns$time, status = status, entry = columns$entry)
}

refuse_censoring_type <- function(type, name) {
  abort(
    "unsupported",
    "{name} holds {type}-censored times. Only right-censored times are supported.",
    "Write Surv(time, status), or for competing risks Surv(time, factor(status))."
  )
}

# A status in the codings that `survival::Surv()` accepts.
as_status <- function(status, name) {
  if (is.logical(status)) {
    return(status)
  }
  if (is.factor(status) || is.character(status)) {
    return(with_censored_first(status, name))
  }
  values <- NULL
  if (is.numeric(status)) {
    status <- if (is.object(status)) as.numeric(status) else status
    values <- outcome_values(status)
    if (all(values %in% 0:1) || all(values %in% 1:2)) {
      return(if (2 %in% values) status - 1L else status)
    }
  }
  abort(
    "outcome",
    "The status in {name} must be 0 and 1, 1 and 2, logical, or a factor, but it holds
     {quoted(values %||% class(status))}.",
    c(
      "For one kind of event, with the others as censoring, write a test such as status == 2.",
      "For competing risks, make it a factor whose first level means censored."
    )
  )
}

# Which labels of a status say that the subject is censored.
says_censored <- function(labels) {
  # Among several kinds of event, a denial such as "non-cancer death" is one more kind.
  words <- "^(0|cens.*|alive|living|survived|ongoing|none|no[-_.]?events?|event[-_.]?free|lost.*)$"
  is_censored <- grepl(words, spelling_keys(labels))
  if (any(is_censored) || length(labels) != 2L) is_censored else 2:1 %in% worded_case(labels)
}

# A labelled status is read by its labels, if they say which value means censored.
with_status_labels <- function(status, name) {
  labels <- if (inherits(status, "haven_labelled")) attr(status, "labels", exact = TRUE)
  status <- as_unlabelled(status, name)
  if (is.null(labels) || !all(status %in% c(labels, NA)) || !any(says_censored(names(labels)))) {
    return(status)
  }
  factor(status, sort(labels), names(sort(labels)))
}

# The status as a factor whose first level means censored. Words decide that where they can.
with_censored_first <- function(status, name) {
  labels <- if (is.factor(status)) without_blanks(levels(status)) else outcome_values(status)
  is_censored <- says_censored(labels)
  if (!any(is_censored)) {
    is_event <- grepl("dea[dt]|died|deceas|relaps|fail", spelling_keys(labels[1L]))
    if (!is.factor(status) || is_event || isTRUE(class_meanings(labels)[1L])) {
      abort(
        "outcome",
        "The status in {name} does not say which of {quoted(labels)} means censored.",
        "Make it a factor whose first level is \"censored\", even if nobody is. For one kind of
         event, write a test such as status == {quoted(labels[1L])}."
      )
    }
    is_censored <- seq_along(labels) == 1L
  }
  codes <- replace(cumsum(!is_censored) + 1L, is_censored, 1L)
  rows <- if (is.factor(status)) match(levels(status), labels)[status] else match(status, labels)
  levels <- c(paste(labels[is_censored], collapse = "/"), labels[!is_censored])
  structure(codes[rows], levels = levels, class = "factor")
}
