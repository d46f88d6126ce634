# The three plans for a lazy table, and the choice among them.
#
# * "collect" brings the columns that are used into R. From there on the table is a data frame.
# * "stream" reads them in batches into files, which the core works through (study-stream.R).
# * "sql" leaves the rows in the engine (study-database.R).
#
# The first two read through a `reader`, from study-database-reader.R or study-arrow.R. It has:
# * `first`, some first rows as a data frame;
# * `collect(most)`, which gives all the rows, or `NULL` if there are more than `most`;
# * `each_batch(rows, visit)`, which passes batches of up to `rows` rows to `visit()`, with the
#   share of the table that has been read, if that is known;
# * for Arrow, `settle(x, name)`, which puts a factor's levels in order once all have been read.

# The request of a lazy table gains its `plan`. After "collect" its `data` is a data frame. The
# other plans have a `reason`, and "stream" has a `reader`.
plan_request <- function(request, may_collect = TRUE) {
  if (!is_lazy(request$data) || !is.null(request$plan)) {
    return(request)
  }
  plans <- c("auto", "collect", "stream", "sql")
  asked <- choose_one(getOption("rustroc.plan"), plans, "rustroc.plan")
  if (asked == "sql") {
    require_sql(request$data)
    return(c(request, plan = "sql", reason = "the option rustroc.plan says so"))
  }
  planned <- with_engine_terms(request)
  reader <- if (is_arrow(request$data)) {
    arrow_reader(planned$data, used_columns(planned), ranked_columns(planned))
  } else {
    database_reader(planned$data, used_columns(planned))
  }
  may_collect <- may_collect && asked != "stream"
  most <- min(rows_in_budget(reader$first), reader$most, max_rows)
  rows <- if (may_collect) reader$collect(if (asked == "collect") max_rows else most)
  reason <- if (asked == "stream" || (asked == "collect" && may_collect)) {
    "the option rustroc.plan says so"
  } else if (!may_collect) {
    "a thinned curve keeps no rows"
  } else if (is.null(rows)) {
    paste("it has more than the", format_count(most), "rows that can be collected")
  } else {
    paste("its", format_count(nrow(rows)), "rows fit in the budget of the option rustroc.memory")
  }
  if (!is.null(rows)) {
    explain_plan("collect", reason)
    return(replace(planned, c("data", "plan"), list(rows, "collect")))
  }
  may_use_sql <- asked != "stream" && !is_arrow(request$data)
  c(planned, list(plan = "stream", reason = reason, reader = reader, may_use_sql = may_use_sql))
}

# Say which plan ran, if the user asked to be told.
explain_plan <- function(plan, reason) {
  if (check_flag(getOption("rustroc.explain", FALSE), "rustroc.explain")) {
    done <- c(collect = "collected", stream = "streamed", sql = "left in the database")
    text <- sprintf("Plan \"%s\": the table is %s, because %s.\n", plan, done[[plan]], reason)
    message(replace(new_condition("plan", "message", text), "plan", plan))
  }
}

# The study of a table that is not collected.
study_of_lazy_table <- function(request, rules, frame) {
  if (is_surv_call(request$outcome)) {
    refuse_source("table", "A censored outcome, with or without competing risks,")
  }
  refuse_idle_horizon(rules$horizon, label_of(request$outcome))
  request <- lazy_request(request)
  if (request$plan == "stream") {
    give_up <- if (request$may_use_sql) identity else stop
    study <- tryCatch(study_of_stream(request, rules, frame), rustroc_not_streamed = give_up)
    if (!inherits(study, "condition")) {
      explain_plan("stream", request$reason)
      return(study)
    }
    request$reason <- paste0(request$reason, ", and ", study$obstacle)
  }
  explain_plan("sql", request$reason)
  study_of_database(request, rules)
}
