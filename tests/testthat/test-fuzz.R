# Seeded random input ends in the value of a slow reference, or in one of our own errors.
# Set RUSTROC_FUZZ_RUNS for a longer search.
runs <- as.numeric(Sys.getenv("RUSTROC_FUZZ_RUNS", "150"))

pick <- function(...) list(...)[[sample.int(...length(), 1)]]

# The value, "refused" for one of our errors, or the text of any other.
outcome_of <- function(code) {
  tryCatch(
    suppressWarnings(suppressMessages(code)),
    rustroc_internal = conditionMessage,
    rustroc_error = \(error) "refused",
    error = conditionMessage
  )
}

mistype <- function(text) {
  vapply(
    text,
    \(one) pick(one, one, toupper(one), tolower(one), paste0(one, " "), paste0("\u00a0", one)),
    "",
    USE.NAMES = FALSE
  )
}

junk <- function(n) {
  pick(
    NULL,
    NA,
    list(),
    as.list(seq_len(n)),
    mean,
    quote(x),
    y ~ x,
    raw(n),
    complex(n),
    globalenv(),
    rep(NA, n),
    rep("", n),
    rep("\xff", n),
    rep_len(c("\xe9", "e", "{"), n),
    seq_len(n + 1),
    matrix(1:(2 * n), n),
    data.frame(),
    data.frame(a = seq_len(n), b = 1),
    array(0, c(n, 0)),
    factor(rep(NA, n), exclude = NULL),
    rep(c(Inf, -Inf, NaN), length.out = n),
    Sys.Date() + seq_len(n),
    as.POSIXlt(Sys.time() + seq_len(n)),
    table(seq_len(n)),
    I(as.list(seq_len(n))),
    character()
  )
}

test_that("outcomes as people type them give the area of the clean ones", {
  for (seed in seq_len(runs)) {
    study <- random_study(seed, 20)
    levels <- pick(c("no", "yes"), c("B\u00e9nin", "Malin"), c("0", "1"), c("5% {a}", "x'y"))
    typed <- mistype(levels[study$y + 1])
    is_lost <- seq_along(typed) %in% sample(20, pick(0, 1))
    typed[is_lost] <- pick(NA, "", " ")
    study$typed <- pick(identity, factor, I, \(x) factor(x, rev(unique(x))), as.matrix)(typed)
    found <- list(
      outcome_of(as.numeric(up(study$typed, study$a, levels = levels)$auc)),
      outcome_of(auc_score(study$typed, study$a, levels)),
      outcome_of(auc_table(study, typed ~ a, levels = levels)$estimate),
      outcome_of(as.numeric(multiclass.roc(typed ~ a, study, levels = levels, direction = "<")$auc))
    )
    expected <- count_pairs(study$y[!is_lost], study$a[!is_lost])
    expect_equal(found, rep(list(expected), 4), label = paste("Seed", seed))
  }
})

test_that("ids in any order and type pair the right rows", {
  for (seed in seq_len(runs)) {
    study <- random_study(seed, 24)
    ids <- pick(
      sample(500, 24),
      sample(500, 24) * 1e5,
      as.Date("2020-01-01") + sample(99, 24),
      paste0("Id", 1:24)
    )
    retype <- function(x) pick(identity, as.character, factor, \(x) mistype(as.character(x)))(x)
    rows <- sample(24)[-seq_len(pick(1, 2))]
    shared <- study[rows, ]
    found <- outcome_of(cov(
      up(study$y, study$a, id = retype(ids)),
      up(shared$y, shared$b, id = retype(ids[rows]))
    ))
    expected <- delong_covariance(shared$y, shared[c("a", "b")])[1, 2]
    expect_equal(found, expected, label = paste("Seed", seed))
  }
})

test_that("formulas name the markers that terms() finds, or are refused", {
  study <- random_study(1)[c("y", "a", "b", "c")]
  study$`odd name` <- study$a^2
  random_side <- function(depth) {
    if (depth == 0) {
      return(pick(
        "a",
        "b",
        "c",
        ".",
        "`odd name`",
        "log(c)",
        "I(a - b)",
        "1",
        "0",
        "2",
        "absent",
        "'a'",
        "NULL"
      ))
    }
    left <- random_side(depth - 1)
    right <- random_side(sample(depth, 1) - 1)
    pick(
      paste(left, pick("+", "+", "+", "+", "-", "*", "|", ":"), right),
      paste0("(", left, ")"),
      paste(left, "+", right)
    )
  }
  accepted <- 0
  for (seed in seq_len(2 * runs)) {
    set.seed(seed)
    formula <- as.formula(paste("y ~", random_side(sample(0:2, 1))))
    found <- outcome_of(sort(auc_table(study, formula)$estimate))
    if (!identical(found, "refused")) {
      accepted <- accepted + 1
      labels <- attr(suppressWarnings(terms(formula, data = study)), "term.labels")
      expected <- vapply(labels, \(label) count_pairs(study$y, eval(str2lang(label), study)), 0)
      expect_equal(found, sort(unname(expected)), label = deparse1(formula))
    }
  }
  expect_gt(accepted, runs / 2)
})

test_that("nonsense in any column or option never ends in a raw error", {
  study <- random_study(1, 12)
  calls <- alist(
    roc(J, study$a),
    roc(study$y, J),
    roc(study$y, study$a, levels = J),
    roc(study$y, study$a, id = J),
    roc(study$y, study$a, weights = J),
    roc(study$y, study$a, cluster = J),
    roc(study$y, study$a, direction = J),
    roc(controls = J, cases = study$a),
    roc(y ~ a, study, subset = J),
    roc(y ~ J, study),
    roc(J ~ a, study),
    roc(y ~ a, J),
    roc(study, y, J),
    roc(study, J),
    roc_(study, J, "a"),
    auc(J, study$a),
    auc_score(J, study$a),
    auc_score(study$y, J),
    auc_score(study$y, study$a, J),
    auc_score(study$y, study$a, direction = J),
    auc_table(J, y ~ a),
    auc_table(study, J),
    auc_table(study, y ~ a, by = J),
    auc_table(study, y ~ a, counts = J),
    compare_auc(J),
    compare_auc(study, y ~ a + J),
    multiclass.roc(J, study$a),
    multiclass.roc(study$c, J),
    multiclass.roc(study$c, study$a, levels = J),
    roc.test(study$y, J, study$b),
    coords(up(study, y, a), J)
  )
  raw <- character()
  for (seed in seq_len(6 * runs)) {
    set.seed(seed)
    call <- calls[[sample(length(calls), 1)]]
    value <- junk(12)
    found <- outcome_of(!is.null(eval(call, list(J = value))))
    if (is.character(found) && found != "refused") {
      raw <- c(raw, paste(deparse1(call), "with", substr(deparse1(value), 1, 40), ":", found))
    }
  }
  expect_equal(unique(raw), character())
})
