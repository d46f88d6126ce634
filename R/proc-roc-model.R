# roc() of a fitted model. Its curve has one more field, `fit`, as study-models.R describes it.

#' @param asked (list) The user's `call` with its arguments matched, the `frame` and the `dots` of
#'   the method for vectors, which took them, and the `caller`'s environment.
#' @param ... (any) Nothing.
#' @noRd
#' @rawNamespace S3method(roc, rustroc_model_call, roc_from_model)
roc_from_model <- function(asked, ...) {
  call <- asked$call
  frame <- asked$frame
  dots <- asked$dots
  given <- setdiff(intersect(names(call), argument_names(rlang::frame_fn(frame))), "response")
  # These name columns of the new data, so they stay unevaluated.
  written <- lapply(
    as.list(call)[intersect(given, design_arguments)],
    rlang::new_quosure,
    asked$caller
  )
  values <- mget(setdiff(given, design_arguments), frame)
  newdata <- values$predictor %||% rlang::eval_tidy(dots[["newdata"]])
  values <- lapply(values[names(values) != "predictor"], function(value) rlang::quo(!!value))

  scored <- score_models(frame$response, newdata, names(written))
  scored$data[["(row)"]] <- row_keys(scored$rows)
  defaults <- c(scored$columns, rlang::quos(id = "(row)", direction = "<", quiet = TRUE))
  given <- c(values, written, dots[names(dots) != "newdata"])
  arguments <- read_arguments(
    c(given, defaults[setdiff(names(defaults), names(given))]),
    own = "newdata"
  )
  fit <- replace(scored$fits[[1L]], "name", label_of(call$response))
  arguments$origin <- list(
    call = call,
    predictor.name = fit$name,
    response.name = scored$name,
    fit = fit
  )
  curves_of_table(scored$data, scored$formula, arguments, call)
}
