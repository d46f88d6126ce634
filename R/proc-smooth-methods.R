# The ways to smooth. Each returns sensitivities and specificities as proportions, and its fit.

kernel_arguments <- c("cut", "adjust", "kernel", "window")

# The regression of the normal quantile of specificity on that of sensitivity.
fit_binormal <- function(curve, bare) {
  points <- searchable_points(curve, "Smoothing")
  sp <- stats::qnorm(points$specificity / points$scale)
  se <- stats::qnorm(points$sensitivity / points$scale)
  is_inner <- is.finite(sp) & is.finite(se)
  df <- list2DF(list(sp = sp[is_inner], se = se[is_inner]))
  if (length(unique(df$se)) < 2L) {
    abort(
      "unsmoothable",
      "Binormal smoothing fits a line to the points off the edges of the plot, and this curve has
       fewer than two of them.",
      "Use the empirical curve, or method = \"density\"."
    )
  }
  if (bare) {
    return(stats::.lm.fit(cbind(1, df$se), df$sp)["coefficients"])
  }
  # A formula made here would save this whole frame with the result.
  eval(quote(lm(sp ~ se, df)), list2env(list(df = df), parent = asNamespace("stats")))
}

smooth_binormal <- function(curve, n, bare) {
  model <- fit_binormal(curve, bare)
  line <- unname(stats::coef(model))
  sensitivities <- seq(0, 1, length.out = n)
  inner <- stats::pnorm(line[1L] + line[2L] * stats::qnorm(sensitivities[-c(1L, n)]))
  list(sensitivities = sensitivities, specificities = c(1, inner, 0), model = model)
}

# The methods that estimate each class's distribution.
smooth_scores <- function(curve, settings) {
  study <- study_of(curve)
  require_simple_sample(study, paste0("Smoothing by \"", settings$method, "\""))
  if (is.ordered(study$curve$origin$score) || !all(is.finite(study$rows$scores[[1L]]))) {
    abort(
      "unsupported",
      "Smoothing by \"{settings$method}\" needs distances between scores, which grades and infinite
       values do not have.",
      "Use method = \"binormal\", which needs only their order."
    )
  }
  subjects <- expand_counts(study)
  classes <- factor(row_classes(subjects), 1:2, c("controls", "cases"))
  scores <- split(as.vector(subjects$rows$scores[[1L]]), classes)
  own <- c("method", "n", "bw", outer(c("density.", "start."), names(scores), paste0))
  extra <- settings[setdiff(names(settings), own)]
  switch(
    settings$method,
    density = rates_of_densities(kernel_densities(scores, settings, extra), curve$direction),
    fitdistr = smooth_fitted(scores, settings, extra, curve$direction),
    smooth_log_concave(lapply(scores, orient, study$reversed), settings)
  )
}

rates_of_densities <- function(densities, direction) {
  if (length(densities[[1L]]) != length(densities[[2L]])) {
    abort(
      "argument",
      "'density.controls' and 'density.cases' must be on one grid, and so equally long."
    )
  }
  shares <- lapply(densities, function(density) {
    if (!is.numeric(density) || !all(is.finite(density) & density >= 0) || sum(density) == 0) {
      abort("unsmoothable", "A density must be finite numbers, none negative and not all zero.")
    }
    running <- cumsum(as.numeric(if (direction == ">") rev(density) else density))
    c(0, running[-length(running)]) / running[length(running)]
  })
  list(sensitivities = 1 - shares[[2L]], specificities = shares[[1L]])
}

kernel_densities <- function(scores, settings, extra) {
  pooled <- unlist(scores, use.names = FALSE)
  bw <- settings$bw
  if (is.character(bw)) {
    bw <- match.fun(paste0("bw.", bw))(pooled)
  }
  bw <- check_number(bw, "bw", 0, Inf, open = TRUE) * (extra[["adjust"]] %||% 1)
  ends <- range(pooled) + c(-1, 1) * (extra[["cut"]] %||% 3) * bw
  kernel <- extra[["window"]] %||% extra[["kernel"]] %||% "gaussian"
  grid <- list(n = settings$n, from = ends[1L], to = ends[2L], bw = bw, kernel = kernel)
  lapply(names(scores), function(class) {
    estimate <- settings[[paste0("density.", class)]]
    if (is.numeric(estimate)) {
      return(estimate)
    }
    own <- if (!is.null(estimate)) extra[setdiff(names(extra), kernel_arguments)]
    density <- do.call(estimate %||% stats::density, c(list(quote(scores[[class]])), grid, own))
    if (is.list(density)) {
      density <- density[["y"]]
    }
    if (!is.numeric(density)) {
      abort(
        "argument",
        "'density' gave a result of class {quoted(class(density))}, which holds no heights.",
        "Return the heights as numbers, alone or as `y` in a list, as stats::density() does."
      )
    }
    density
  })
}

# The density functions behind the names that `MASS::fitdistr()` knows.
named_densities <- function() {
  list(
    beta = stats::dbeta,
    cauchy = stats::dcauchy,
    `chi-squared` = stats::dchisq,
    exponential = stats::dexp,
    f = stats::df,
    gamma = stats::dgamma,
    geometric = stats::dgeom,
    `log-normal` = stats::dlnorm,
    lognormal = stats::dlnorm,
    logistic = stats::dlogis,
    `negative binomial` = stats::dnbinom,
    normal = stats::dnorm,
    poisson = stats::dpois,
    t = function(x, m, s, df) stats::dt((x - m) / s, df) / s,
    weibull = stats::dweibull
  )
}

smooth_fitted <- function(scores, settings, extra, direction) {
  rlang::check_installed("MASS", "to smooth by \"fitdistr\".")
  ends <- range(scores)
  grid <- seq(ends[1L], ends[2L], length.out = settings$n)
  known <- named_densities()
  fits <- lapply(names(scores), function(class) {
    densfun <- settings[[paste0("density.", class)]] %||% "normal"
    start <- settings[[paste0("start.", class)]]
    arguments <- c(list(scores[[class]], densfun, start = start), extra)
    fit <- tryCatch(do.call(MASS::fitdistr, arguments), error = function(error) {
      abort("unsmoothable", "fitdistr() failed on the {class}: {conditionMessage(error)}")
    })
    name <- if (is.function(densfun)) names(Filter(function(fun) identical(fun, densfun), known))
    fit$densfun <- if (length(name) > 0L) name[1L] else densfun
    fit
  })
  densities <- lapply(fits, function(fit) {
    fun <- if (is.function(fit$densfun)) fit$densfun else known[[tolower(fit$densfun)]]
    do.call(fun, c(list(grid), fit$estimate, extra[names(extra) %in% names(formals(fun))]))
  })
  c(rates_of_densities(densities, direction), stats::setNames(fits, paste0("fit.", names(scores))))
}

smooth_log_concave <- function(scores, settings) {
  rlang::check_installed("logcondens", "to smooth by log-concave densities.")
  grid <- seq(0, 1, length.out = settings$n)
  fit <- logcondens::logConROC(scores$cases, scores$controls, grid)
  sensitivities <- if (settings$method == "logcondens") fit$fROC else fit$fROC.smooth
  list(sensitivities = sensitivities, specificities = 1 - grid, logcondens = fit)
}
