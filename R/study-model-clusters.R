# The clusters that a model was fitted with.

with_clusters <- function(scores, model, newdata) {
  term <- cluster_term(model)
  if (is.null(term)) {
    return(scores)
  }
  ids <- if (is.null(newdata)) fitted_ids(model, scores) else fitted_column(model, term, newdata)
  is_cluster <- !identical(term, model$call[["id"]]) || anyDuplicated(ids) > 0L
  scores$cluster <- if (is_cluster && !is.null(ids)) rep(unname(ids), length.out = nrow(scores))
  scores
}

cluster_term <- function(model) {
  if (!inherits(model, "rms")) {
    return(if (inherits(model, c("coxph", "geeglm"))) model$call[["cluster"]] %||% model$call$id)
  }
  if (!is.null(model$clusterInfo)) {
    return(str2lang(model$clusterInfo$name))
  }
  if (is.null(model$naive.var)) {
    return(NULL)
  }
  # cph() drops cluster() from the formula that it stores.
  written <- try_or_null(stats::terms(eval(model$call$formula, environment(model$terms))))
  term <- Find(function(term) rlang::is_call(term, "cluster"), as.list(attr(written, "variables")))
  if (is.null(term) && is.null(model$call$robust)) {
    abort(
      "model",
      "The fit has clusters, but no longer says which.",
      "Write its formula in the call to cph(), or give predict()'s scores with 'cluster'."
    )
  }
  term[[2L]]
}

fitted_ids <- function(model, scores) {
  frame <- model[["model"]]
  at <- c(grep("^([(]cluster[)]$|cluster[(])", names(frame)), which(names(frame) == "(id)"))
  stored <- if (length(at) > 0L) frame[[at[1L]]] else model[["id"]]
  if (!is.null(stored) || is.null(model$call[["cluster"]]) && isTRUE(model$n.id == nrow(scores))) {
    return(stored)
  }
  # The data are used only if they still give every row its stored outcome and score.
  env <- environment(stats::terms(model))
  again <- try_or_null({
    names <- c(all.vars(stats::terms(model)), all.vars(cluster_term(model)))
    data <- eval(model$call$data, env) %||% list2DF(mget(names, env, inherits = TRUE))
    model_scores(model, as.data.frame(data)[unique(scores$row), , drop = FALSE])
  })
  if (is.null(again$cluster) || anyNA(again$score) || !are_same_scores(scores, again)) {
    abort(
      "model",
      "The fit did not store its clusters, and they cannot be found in its data as they are now.",
      "Give the training rows as 'newdata', or fit a Cox model with model = TRUE."
    )
  }
  again$cluster
}
