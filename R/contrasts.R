# Contrasts of areas, and their tests.

#' @param names (character) What is compared.
#' @param reference,contrasts (any) As for `compare_auc()`.
#' @return A matrix with a named row for each contrast.
#' @noRd
contrast_matrix <- function(names, reference, contrasts) {
  if (!is.null(contrasts)) {
    if (!is.null(reference)) {
      abort("argument", "Give 'reference' or 'contrasts', not both.")
    }
    return(check_contrasts(contrasts, names))
  }
  pairs <- if (is.null(reference)) {
    utils::combn(length(names), 2L)
  } else {
    position <- match(reference, if (is.numeric(reference)) seq_along(names) else names)
    if (length(position) != 1L || is.na(position)) {
      abort("argument", "'reference' must be one of ", quoted(names), ".")
    }
    rbind(seq_along(names)[-position], position)
  }
  identity <- diag(length(names))
  matrix <- identity[pairs[1L, ], , drop = FALSE] - identity[pairs[2L, ], , drop = FALSE]
  rownames(matrix) <- paste(names[pairs[1L, ]], "-", names[pairs[2L, ]])
  matrix
}

#' @inheritParams contrast_matrix
#' @noRd
check_contrasts <- function(contrasts, names) {
  contrasts <- if (is.null(dim(contrasts))) t(contrasts) else as.matrix(contrasts)
  is_named <- !is.null(colnames(contrasts))
  fits <- ncol(contrasts) == length(names) && (!is_named || setequal(colnames(contrasts), names))
  if (!is.numeric(contrasts) || !all(is.finite(contrasts)) || !fits || nrow(contrasts) == 0L) {
    abort(
      "argument",
      "'contrasts' must be a numeric matrix with a column for each of ",
      quoted(names),
      "."
    )
  }
  if (is_named) {
    contrasts <- contrasts[, names, drop = FALSE]
  }
  if (any(abs(rowSums(contrasts)) >= 1e-8 * rowSums(abs(contrasts)))) {
    abort("argument", "Each row of 'contrasts' must add up to 0, and not be all 0.")
  }
  written <- apply(contrasts, 1L, function(row) {
    terms <- paste0(
      ifelse(row < 0, "- ", "+ "),
      ifelse(abs(row) == 1, "", paste0(signif(abs(row), 3L), " ")),
      names
    )
    sub("^[+] ", "", paste(terms[row != 0], collapse = " "))
  })
  labels <- rownames(contrasts) %||% character(nrow(contrasts))
  rownames(contrasts) <- ifelse(nzchar(labels), labels, written)
  contrasts
}

#' @param family (list) Areas and their covariance.
#' @param matrix (matrix) From `contrast_matrix()`.
#' @param unit (number) 1 or 100.
#' @param options (list) The checked options of `compare_auc()`.
#' @noRd
test_contrasts <- function(family, matrix, unit, options) {
  # For weights that add up to 0, -difference / 2 acts as the covariance, without its cancellation.
  inner <- if (is.null(family$difference)) family$covariance else -family$difference / 2
  # An undefined area spoils only the contrasts that involve it.
  each <- vapply(
    seq_len(nrow(matrix)),
    function(row) {
      used <- which(matrix[row, ] != 0)
      weights <- matrix[row, used]
      part <- inner[used, used]
      df <- if (is.null(family$units)) Inf else welch_df(weights^2 * diag(part), family$units[used])
      c(sum(weights * family$area[used]), max(0, weights %*% part %*% weights), df)
    },
    numeric(3L)
  )
  tests <- wald_test(
    nan_to_na(each[1L, ]) * unit,
    each[2L, ] * unit^2,
    options$null,
    options$alternative,
    options$conf.level,
    each[3L, ]
  )
  tests$p.adjusted <- stats::p.adjust(tests$p.value, options$p.adjust.method)
  basis <- independent_rows(matrix)
  list(
    contrasts = c(list(contrast = rownames(matrix)), tests),
    global = chi_square_test(as.vector(basis %*% family$area), basis %*% inner %*% t(basis))
  )
}

#' The fewest rows of a contrast matrix that span it
#' @param matrix (matrix) From `contrast_matrix()`.
#' @noRd
independent_rows <- function(matrix) {
  # The first rows of all pairs span every contrast, which spares a slow search of the rest.
  first <- utils::head(matrix, ncol(matrix) - 1L)
  if (qr(first)$rank == ncol(matrix) - 1L) {
    return(first)
  }
  spanning <- qr(t(matrix))
  matrix[spanning$pivot[seq_len(spanning$rank)], , drop = FALSE]
}

#' The Wald test that all estimates are 0, with a covariance that may be singular
#' @param estimate (numeric) The estimates.
#' @param covariance (matrix) Their covariance.
#' @noRd
chi_square_test <- function(estimate, covariance) {
  undefined <- list(statistic = NA_real_, df = NA_real_, p.value = NA_real_)
  if (anyNA(covariance)) {
    return(undefined)
  }
  # On the scale of correlations, one tolerance serves contrasts of any precision.
  scale <- sqrt(pmax(diag(covariance), 0))
  scale[scale == 0] <- .Machine$double.eps
  parts <- eigen(covariance / tcrossprod(scale), symmetric = TRUE)
  scores <- as.vector(crossprod(parts$vectors, estimate / scale))
  varies <- parts$values > 1e-10
  if (any(abs(scores[!varies]) > 1e-3 * max(1, abs(scores[varies])))) {
    return(undefined)
  }
  statistic <- sum(scores[varies]^2 / parts$values[varies])
  df <- as.numeric(sum(varies))
  list(
    statistic = statistic,
    df = df,
    p.value = if (df == 0) 1 else stats::pchisq(statistic, df, lower.tail = FALSE)
  )
}
