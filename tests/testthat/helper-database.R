# tools/test-spark sets this to "spark", and tools/test-postgres to "postgres".
database_engines <- strsplit(Sys.getenv("RUSTROC_TEST_ENGINES", "duckdb sqlite arrow"), " ")[[1]]
sql_engines <- setdiff(database_engines, "arrow")

among <- function(...) intersect(c(...), database_engines)
with_sql <- function(table, ...) dplyr::mutate(table, !!!lapply(list(...), dbplyr::sql))

plans_of <- function(engine) {
  setdiff(c("collect", "stream", "sql"), switch(engine, arrow = "sql", spark = "stream"))
}

# One test for each engine under each of its plans. `code` sees `engine`, `plan` and `connection`.
test_plans <- function(description, code, engines = database_engines, plans = NULL) {
  code <- substitute(code)
  for (engine in engines) {
    for (plan in intersect(plans_of(engine), plans %||% plans_of(engine))) {
      test <- bquote(test_that(.(paste0(engine, ", ", plan, ": ", description)), {
        engine <- .(engine)
        plan <- .(plan)
        connection <- local_engine(engine)
        local_plan(plan)
        .(code)
        expect_nothing_left(connection)
      }))
      eval(test, parent.frame())
    }
  }
}

# The budget is so small that a stream has several batches, pieces and ranges.
local_plan <- function(plan, env = parent.frame()) {
  withr::local_options(rustroc.plan = plan, rustroc.memory = 5e4, .local_envir = env)
}

# Arrow has no connection, so a folder for its files stands in.
local_engine <- function(engine, env = parent.frame()) {
  drivers <- c(duckdb = "duckdb", sqlite = "RSQLite", spark = "sparklyr", postgres = "odbc")
  for (package in c("dbplyr", "withr", c(drivers, arrow = "arrow")[[engine]])) {
    skip_without(package)
  }
  if (engine == "spark") {
    return(spark_cluster()$connection)
  }
  if (engine == "arrow") {
    arrow::set_cpu_count(2)
    return(withr::local_tempdir(.local_envir = env))
  }
  connection <- switch(
    engine,
    duckdb = DBI::dbConnect(duckdb::duckdb(config = list(threads = "2"))),
    sqlite = DBI::dbConnect(RSQLite::SQLite()),
    postgres = connect_to_postgres("owner")
  )
  withr::defer(DBI::dbDisconnect(connection), envir = env)
  connection
}

# The server is the one that tools/test-postgres has started.
connect_to_postgres <- function(user) {
  DBI::dbConnect(
    odbc::odbc(),
    .connection_string = paste0(Sys.getenv("RUSTROC_TEST_POSTGRES"), ";Uid=", user)
  )
}

# Starting Spark is slow, so all tests share one cluster of two executors.
spark_cluster <- local({
  cluster <- NULL
  function() {
    if (is.null(cluster)) {
      cluster <<- start_spark_cluster()
    }
    cluster
  }
})

start_spark_cluster <- function() {
  folder <- withr::local_tempdir(.local_envir = teardown_env())
  events <- file.path(folder, "events")
  dir.create(events)
  settings <- list(
    sparklyr.connect.enablehivesupport = FALSE,
    sparklyr.connect.timeout = 180,
    spark.sql.catalogImplementation = "in-memory",
    spark.sql.warehouse.dir = file.path(folder, "warehouse"),
    spark.ui.enabled = "false",
    spark.driver.host = "127.0.0.1",
    spark.driver.bindAddress = "127.0.0.1",
    spark.sql.shuffle.partitions = 8,
    # Spark would merge partitions this small, and hide how the work is shared.
    spark.sql.adaptive.coalescePartitions.enabled = "false",
    spark.eventLog.enabled = "true",
    spark.eventLog.compress = "false",
    spark.eventLog.dir = events
  )
  config <- utils::modifyList(sparklyr::spark_config(), settings)
  # sparklyr warns that it cannot find the user interface, which is off.
  connect <- \() {
    suppressWarnings(sparklyr::spark_connect("local-cluster[2,1,1024]", config = config))
  }
  # A gateway that is still starting can drop the first connection.
  connection <- tryCatch(connect(), error = function(error) connect())
  withr::defer(sparklyr::spark_disconnect(connection), envir = teardown_env())
  list(connection = connection, events = events)
}

upload <- function(connection, data) {
  name <- basename(tempfile("input_"))
  if (!is.character(connection)) {
    return(dplyr::copy_to(connection, data, name = name))
  }
  arrow::write_parquet(data, file.path(connection, name), chunk_size = 50)
  arrow::open_dataset(file.path(connection, name))
}

expect_nothing_left <- function(connection) {
  left <- c(
    list.files(tempdir()),
    if (!is.character(connection)) DBI::dbListTables(connection),
    if (inherits(connection, "PostgreSQL")) DBI::dbGetQuery(connection, "TABLE pg_cursors")$name
  )
  expect_identical(grep("^rustroc_", left, value = TRUE), character())
}

# The plan that ran, as the user is told it.
plan_of <- function(code) {
  withr::local_options(rustroc.explain = TRUE)
  plans <- character()
  withCallingHandlers(code, rustroc_plan = function(message) {
    plans <<- c(plans, message$plan)
    invokeRestart("muffleMessage")
  })
  plans
}

database_request <- function(markers, ...) {
  request <- list(
    markers = rlang::syms(rlang::set_names(markers)),
    by = character(),
    reversed = logical(length(markers)),
    joint = TRUE
  )
  request[...names()] <- list(...)
  request
}

# The engine's estimates, under the names that `estimates_by_pairs()` uses.
estimate_request <- function(table, request) {
  formula <- stats::reformulate(names(request$markers), "y")
  design <- request[intersect(c("counts", "weights", "cluster"), names(request))]
  asked <- new_request(table, formula, design, request$by)
  study <- study_of_request(asked, list(choice = "strict"), request$reversed)
  found <- if (study$source == "table") {
    estimate_table(study, new_measure("auc"), request$joint)
  } else {
    core_kernel(study, new_measure("auc"), request$joint)
  }
  found <- lapply(found, matrix, ncol = length(found$clusters))
  c(found, list(area = found$estimate, units = found$independent, groups = study$groups$keys))
}

# Each group is one kind of trouble. `a` and `b` are markers.
troubled_rows <- function() {
  withr::local_seed(1)
  group <- function(name, size, a = round(rnorm(size) + y, 1), y = rep_len(c(0, 1, 0), size)) {
    data.frame(
      g = name,
      y = y,
      a = a,
      b = rnorm(size) - y,
      w = rexp(size),
      n = rpois(size, 2),
      site = sample(12, size, replace = TRUE)
    )
  }
  rows <- rbind(
    group("ties", 300),
    group(NA, 60),
    group("special", 60, c(Inf, Inf, -Inf, NaN, NA, 0, -0, 0, 1e300, -1e-300)),
    group("near ties", 40, 1 + .Machine$double.eps * 0:3),
    group("constant", 30, 2),
    group("separated", 30, rep_len(c(0, 1, 0), 30) + runif(30)),
    group("one class", 10, y = 0),
    group("one case", 10, y = c(1, numeric(9))),
    group("unusable", 5, y = NA)
  )
  rows$b[c(5, 310, 400)] <- NA
  rows
}

# DeLong's and Obuchowski's estimates from every pair of a control and a case.
estimates_by_pairs <- function(rows, request) {
  markers <- names(request$markers)
  rows$w <- if (is.null(request$weights)) 1 else rows[[request$weights]]
  if (!is.null(request$counts)) {
    rows <- rows[rep(seq_len(nrow(rows)), rows[[request$counts]]), ]
  }
  rows <- rows[stats::complete.cases(rows[c("y", markers)]) & rows$w > 0, ]
  unit <- factor(if (is.null(request$cluster)) seq_len(nrow(rows)) else rows[[request$cluster]])
  classes <- list(rows$y == 0, rows$y == 1)
  by_unit <- function(values, class) as.vector(tapply(values, unit[class], sum, default = 0))
  masses <- lapply(classes, function(class) by_unit(rows$w[class], class))
  units <- vapply(masses, function(mass) sum(mass > 0), 0)
  sizes <- list(
    subjects = vapply(classes, sum, 0),
    units = units,
    effective = vapply(masses, function(mass) sum(mass)^2 / sum(mass^2), 0)
  )
  k <- length(markers)
  if (any(units == 0)) {
    return(c(list(area = rep(NA, k), covariance = rep(NA, k^2), difference = rep(NA, k^2)), sizes))
  }
  shares <- lapply(classes, function(class) rows$w[class] / sum(rows$w[class]))
  fits <- Map(
    function(score, sign) {
      scores <- lapply(classes, function(class) sign * score[class])
      wins <- outer(scores[[1]], scores[[2]], "<") + outer(scores[[1]], scores[[2]], "==") / 2
      area <- sum(shares[[1]] * wins %*% shares[[2]])
      list(
        area = area,
        controls = by_unit(shares[[1]] * (wins %*% shares[[2]] - area), classes[[1]]),
        cases = by_unit(shares[[2]] * (t(wins) %*% shares[[1]] - area), classes[[2]])
      )
    },
    unname(rows[markers]),
    ifelse(request$reversed, -1, 1)
  )
  controls <- sapply(fits, `[[`, "controls")
  cases <- sapply(fits, `[[`, "cases")
  correct <- function(units) if (units > 1) units / (units - 1) else NA
  covariance <- correct(units[1]) *
    crossprod(controls) +
    correct(units[2]) * crossprod(cases) +
    correct(nlevels(unit)) * (crossprod(controls, cases) + crossprod(cases, controls))
  difference <- outer(diag(covariance), diag(covariance), "+") - 2 * covariance
  area <- sapply(fits, `[[`, "area")
  c(list(area = area, covariance = covariance, difference = difference), sizes)
}

expect_estimates_by_pairs <- function(table, rows, request) {
  found <- estimate_request(table, request)
  groups <- sort(unique(rows$g), na.last = TRUE, method = "radix")
  expect_identical(found$groups, data.frame(g = groups))
  sets <- seq_along(request$markers)
  sets <- if (request$joint) list(sets) else as.list(sets)
  expected <- list()
  for (group in groups) {
    for (set in sets) {
      part <- request
      part[c("markers", "reversed")] <- list(request$markers[set], request$reversed[set])
      expected <- c(expected, list(estimates_by_pairs(rows[rows$g %in% group, ], part)))
    }
  }
  for (field in names(expected[[1]])) {
    wanted <- do.call(cbind, lapply(expected, function(part) as.vector(part[[field]])))
    expect_identical(is.na(found[[field]]), is.na(wanted), info = field)
    errors <- abs(found[[field]] - wanted) / pmax(abs(wanted), 1e-6)
    expect_lt(max(errors, na.rm = TRUE), 1e-10, label = paste("The largest error in", field))
  }
  invisible(found)
}
