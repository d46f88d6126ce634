# rustroc against pROC. Each difference that these calls avoid is a row in the migration vignette.

curves <- alist(r, rp)
both <- c(TRUE, FALSE)

test_that("curves and areas are pROC's", {
  expect_as_peer(c(
    vary(roc(y, a, direction = dir, percent = pc), dir = c("auto", "<", ">"), pc = both),
    vary(
      auc(
        x,
        partial.auc = c(0.95, 0.6) * (1 + 99 * x$percent),
        partial.auc.focus = on,
        partial.auc.correct = fix
      ),
      x = curves,
      on = c("sp", "se"),
      fix = both
    ),
    alist(
      roc(y, b, levels = rev(r$levels), ci = TRUE),
      roc(y, a, auc = FALSE, quiet = TRUE, algorithm = 3),
      roc(y, a, na.rm = FALSE, direction = "<"),
      roc(y, a, plot = TRUE, print.auc = TRUE, partial.auc = c(1, 0.8)),
      roc(y, ordered(cut(a, 4))),
      roc(y ~ a, d),
      roc(y ~ a + log(abs(b)), d, subset = seq_along(a) > 9),
      roc(d, y, a),
      roc(d, "y", "a", ret = "coords"),
      roc_(d, "y", "b", ret = "all_coords"),
      roc(controls = as.vector(r$controls), cases = as.vector(r$cases)),
      auc(y, a),
      auc(y ~ b, d, percent = TRUE),
      format(
        auc(
          roc(y, -a, direction = r$direction),
          partial.auc = c(1, 0.5),
          partial.auc.correct = TRUE
        ) +
          0
      ),
      auc(
        roc(y, -a, direction = r$direction),
        partial.auc = c(1, 0.5),
        partial.auc.correct = TRUE,
        allow.invalid.partial.auc.correct = TRUE
      ),
      lapply(list(r, s, auc(r, partial.auc = c(1, 0.9)), roc(y, a, auc = FALSE)), has.partial.auc),
      c(r$auc * 2, 1 - r$auc, r$auc - q$auc, r$auc > q$auc, sqrt(r$auc), round(r$auc, 2)),
      log(ci.auc(r)),
      ci.se(r, 0.5, boot.n = 10) * 100,
      capture.output(print(roc(complete, y, a, ci = TRUE), digits = 7, call = FALSE)),
      plot.roc(y, a, ci = TRUE),
      plot.roc(y ~ a, d)$auc,
      lines.roc(y, b)$auc,
      lines.roc(y ~ b, d)$auc,
      var(1:10),
      cov(cars),
      as.vector(smooth(c(1, 5, 3, 2, 4)))
    )
  ))
})

test_that("coordinates are pROC's", {
  monotone <- c("fpr", "tpr", "tnr", "fnr", "1-specificity", "1-sensitivity", "recall")
  expect_as_peer(c(
    vary(coords(x, at, ret = "all"), x = curves, at = c("all", "local maximas")),
    vary(
      coords(x, "best", ret = "all", best.method = how, best.weights = w),
      x = alist(r, qp, s),
      how = c("youden", "closest.topleft"),
      w = list(c(1, 0.5), c(3, 0.17))
    ),
    vary(
      coords(x, c(0, 0.37, 0.5, 1), input = on, ret = "all"),
      x = alist(r, s),
      on = c("sp", "se")
    ),
    vary(coords(r, c(0.137, 0.71), input = on, ret = "all"), on = monotone),
    vary(coords(r, c(2.5, 11.25), input = on), on = c("tp", "fp", "tn", "fn")),
    vary(
      coords(roc(y, a, partial.auc = c(0.93, 0.41), partial.auc.focus = on), at),
      on = c("sp", "se"),
      at = c("all", "local maximas", "best")
    ),
    vary(coords(r, at, transpose = TRUE, drop = dr), at = alist(middle, middle + 0:1), dr = both),
    vary(coords(r, at, as.list = TRUE, drop = dr), at = alist(middle, middle + 0:1), dr = both),
    alist(
      coords(rp, c(-Inf, middle, middle + 0.01, Inf), ret = "all"),
      coords(rp, c(33, 90), input = "se", ret = c("npe", "ppe", "t")),
      coords(r, middle, ret = "ppv"),
      coords(r, "best", ret = "youden"),
      coords(r, middle + 0:1, as.matrix = TRUE),
      coords(roc(y, a, partial.auc = c(1, 0.9)), "best", ignore.partial.auc = TRUE),
      coords(auc(r, partial.auc = c(0.93, 0.41))),
      coords(s)
    )
  ))
})

test_that("DeLong's variances and tests are pROC's", {
  without_interval <- function(call) bquote(replace(.(call), "conf.int", NULL))
  sides <- c("two.sided", "less", "greater")
  expect_as_peer(c(
    vary(ci.auc(x, conf.level = level), x = alist(r, rp, r$auc), level = c(0.95, 0.8)),
    vary(var(x, method = how), x = alist(r, rp, q$auc), how = c("delong", "obuchowski")),
    vary(cov(rc, qc, method = how), how = c("delong", "obuchowski")),
    lapply(
      vary(roc.test(x, z, alternative = side), x = alist(r), z = alist(q, other), side = sides),
      without_interval
    ),
    lapply(alist(roc.test(rp, qp), roc.test(r, q, paired = FALSE)), without_interval),
    alist(
      ci(y ~ a, d),
      ci(y, a),
      ci.auc(y ~ b, d),
      cov(r, other),
      roc.test(r, q, conf.level = 0.9),
      roc.test(r$auc, q$auc),
      roc.test(y, a, b, direction = r$direction),
      roc.test(y, d[c("a", "b")], direction = r$direction),
      roc.test(y ~ a + b, d, direction = r$direction),
      c(are.paired(r, q), are.paired(r, other), are.paired(s, q$auc)),
      attr(are.paired(r, q, return.paired.rocs = TRUE), "roc2")$auc
    )
  ))
})

test_that("bootstraps give pROC's digits and leave its generator", {
  expect_as_peer(
    c(
      vary(ci.auc(x, method = "b", boot.n = 25, boot.stratified = st), x = curves, st = both),
      vary(ci.auc(s, boot.n = 10, boot.stratified = st), st = both),
      vary(
        ci.auc(
          auc(rp, partial.auc = c(100, 70), partial.auc.focus = on, partial.auc.correct = fix),
          boot.n = 25
        ),
        on = c("sp", "se"),
        fix = both
      ),
      vary(
        f(x, boot.n = 10, boot.stratified = st),
        f = alist(ci.se, ci.sp),
        x = alist(r, rp, s),
        st = both
      ),
      vary(
        ci.thresholds(x, thresholds = at, boot.n = 25),
        x = curves,
        at = alist("local maximas", "best", middle + 0:1)
      ),
      vary(ci(r, of = what, boot.n = 10), what = c("thresholds", "sp", "se")),
      vary(
        ci.coords(
          r,
          middle + 0:1,
          ret = c("ppv", "accuracy", "tp"),
          boot.n = 25,
          boot.stratified = st
        ),
        st = both
      ),
      vary(
        ci.coords(x, c(0.5, 0.9), input = on, boot.n = 10),
        x = alist(r, s),
        on = c("specificity", "sensitivity")
      ),
      vary(
        ci.coords(
          r,
          "best",
          best.method = how,
          best.weights = c(2, 0.37),
          best.policy = policy,
          boot.n = 25
        ),
        how = c("youden", "closest.topleft"),
        policy = c("stop", "omit", "random")
      ),
      vary(
        var(x, method = "bootstrap", boot.n = 10, boot.stratified = st),
        x = alist(r, rp, s),
        st = both
      ),
      vary(
        cov(rc, qc, method = "b", boot.n = 10, boot.stratified = st, boot.return = TRUE),
        st = both
      ),
      vary(
        roc.test(r, z, method = "b", boot.n = 25, boot.stratified = st),
        z = alist(q, other),
        st = both
      ),
      vary(roc.test(r, z, method = "se", sensitivity = 0.8, boot.n = 25), z = alist(q, other)),
      vary(
        roc.test(rp, qp, method = "sp", specificity = 80, boot.n = 25, alternative = side),
        side = c("l", "g")
      ),
      alist(
        roc.test(r, q, reuse.auc = FALSE, partial.auc = c(1, 0.7), boot.n = 25),
        roc.test(smooth(rc), smooth(qc), boot.n = 10),
        roc.test(s, smooth(other), method = "sp", specificity = 0.8, boot.n = 10),
        roc(y, a, ci = TRUE, ci.method = "bootstrap", boot.n = 10),
        roc(y, a, ci = TRUE, of = "se", specificities = 0.8, boot.n = 10),
        ci.se(y ~ a, d, boot.n = 10),
        ci.sp(y, a, boot.n = 10),
        ci.thresholds(y, a, boot.n = 10, progress = "none", parallel = TRUE),
        ci.coords(y, a, x = middle, boot.n = 10),
        ci(r, of = "coords", x = middle, boot.n = 10)
      )
    ),
    tolerance = 1e-8
  )
})

test_that("other kinds of generator, and large samples, give pROC's digits too", {
  calls <- c(
    vary(
      {
        set.seed(2, kind, sample.kind = sampler)
        ci.auc(r, method = "b", boot.n = 3)
      },
      kind = c("L'Ecuyer-CMRG", "Wichmann-Hill", "Mersenne-Twister"),
      sampler = c("Rounding", "Rejection")
    )
  )
  expect_as_peer(calls, list(large = random_study(2, 90000)), quote(r <- roc(y, a)))
})

test_that("Venkatraman's statistics are pROC's on distinct scores", {
  setup <- quote({
    r <- roc(y, b, direction = "<")
    q <- roc(y, w, direction = "<")
    other <- roc(rev(y), w, direction = "<")
  })
  calls <- alist(
    replace(roc.test(r, q, method = "venkatraman", boot.n = 20), "p.value", NULL),
    roc.test(q, other, method = "venkatraman", boot.n = 100, ties.method = "first")
  )
  calls <- c(
    calls,
    vary(
      roc.test(q, other, method = "venkatraman", boot.n = 5, ties.method = how)$statistic,
      how = c("average", "last", "max", "min")
    )
  )
  expect_as_peer(calls, list(first = random_study(3), second = random_study(4)), setup)
})

test_that("smoothed curves are pROC's", {
  expect_as_peer(
    c(
      vary(smooth(x, how, n = 20), x = curves, how = c("binormal", "density", "fitdistr")),
      vary(
        smooth(r, "density", bw = width, adjust = 2, kernel = "e", cut = 2),
        width = list("nrd", 0.5)
      ),
      vary(
        smooth(r, "fitdistr", density = family)$auc,
        family = c("lognormal", "weibull", "logistic", "exponential")
      ),
      vary(ci.auc(smooth(r, how), boot.n = 5), how = c("density", "fitdistr")),
      alist(
        smooth(r, "density", density = density),
        smooth(r, "density", density.controls = 5:1, density.cases = c(1, 1, 2, 4, 3)),
        smooth(s, "density")$auc,
        smooth(roc(y, a, partial.auc = c(1, 0.8))),
        auc(s, partial.auc = c(0.9, 0.6), partial.auc.focus = "se"),
        roc(y, a, smooth = TRUE, smooth.method = "density", smooth.n = 20, ci = TRUE, boot.n = 5),
        roc(density.controls = 5:1, density.cases = c(1, 1, 2, 4, 3))[c(
          "sensitivities",
          "specificities"
        )],
        roc(density.cases = 5:1, density.controls = c(1, 1, 2, 4, 3), percent = TRUE)$auc
      )
    ),
    tolerance = 1e-8
  )
})

test_that("multiclass areas are pROC's", {
  set.seed(5)
  flowers <- data.frame(k = iris$Species, a = iris$Sepal.Width, matrix(runif(450), 150))
  names(flowers)[3:5] <- levels(iris$Species)
  expect_as_peer(
    c(
      vary(
        multiclass.roc(k, a, direction = dir, percent = pc),
        dir = c("auto", "<", ">"),
        pc = both
      ),
      vary(multiclass.roc(k, m, direction = dir), dir = c("<", ">")),
      alist(
        multiclass.roc(k, a, levels = c("virginica", "setosa")),
        replace(
          multiclass.roc(k ~ a, d, partial.auc = c(1, 0.8)),
          c("predictor.name", "response.name"),
          list("a", "k")
        ),
        multiclass.roc(k ~ setosa + versicolor + virginica, d)$auc,
        multiclass.roc(k, d[3:4]),
        auc(multiclass.roc(k, m), partial.auc = c(1, 0.5))
      )
    ),
    list(iris = flowers),
    quote(m <- as.matrix(d[3:5]))
  )
})

test_that("power calculations are pROC's", {
  sides <- c("two.sided", "one.sided")
  setup <- bquote({
    .(peer_setup)
    full <- list(A1 = 2.6, B1 = 1.2, A2 = 1.9, B2 = 0.8, rn = 0.5, ra = 0.6, delta = 0.037)
    partial <- c(full, FPR11 = 0, FPR12 = 0.2, FPR21 = 0, FPR22 = 0.2)
    by_first <- function(...) {
      is_ours <- environmentName(environment(power.roc.test)) == "rustroc"
      if (is_ours) power.roc.test(..., symmetric = FALSE) else power.roc.test(...)
    }
  })
  expect_as_peer(
    c(
      vary(power.roc.test(x, alternative = side), x = curves, side = sides),
      vary(power.roc.test(auc = 0.73, power = 0.9, kappa = 1.7, alternative = side), side = sides),
      vary(by_first(rc, qc, method = how, power = 0.9), how = c("delong", "obuchowski")),
      vary(by_first(p, power = 0.8, kappa = 2), p = alist(full, partial)),
      alist(
        by_first(rc, qc),
        by_first(rc, qc, power = 0.2, sig.level = NULL),
        power.roc.test(r, power = 0.9),
        power.roc.test(ncases = 41, ncontrols = 72, auc = 0.73),
        power.roc.test(ncases = 41, ncontrols = 72, power = 0.95),
        power.roc.test(ncases = 41, ncontrols = 72, auc = 0.73, power = 0.95, sig.level = NULL),
        by_first(partial, ncases = 107),
        by_first(partial, ncases = 107, power = 0.8, sig.level = NULL)
      )
    ),
    setup = setup,
    tolerance = 1e-8
  )
})

test_that("what pROC refuses for good reason is refused", {
  expect_refused_as_peer(alist(
    roc(y, a[-1]),
    roc(y, paste(a, "mg")),
    roc(rep(1, length(a)), a),
    roc(y, a, levels = c("No", "Maybe")),
    roc(y, a, direction = "up"),
    roc(controls = a, cases = numeric()),
    roc(d, "y", "absent"),
    auc(r, partial.auc = 0.9),
    coords(r, 2, input = "specificity"),
    coords(r, 0.5, input = "accuracy"),
    coords(r, "best", ret = "nothing"),
    ci.auc(r, conf.level = 95),
    ci.thresholds(s),
    roc.test(r, other, paired = TRUE),
    roc.test(r, q, method = "sensitivity"),
    roc.test(r, q, method = "venkatraman", alternative = "less"),
    smooth(roc(y, ordered(a)), "density"),
    multiclass.roc(rep(1, length(a)), a),
    power.roc.test(auc = 0.8)
  ))
})

test_that("where pROC warns, we warn too or the request is on the list of valid ones", {
  setup <- bquote({
    .(peer_setup)
    opposite <- roc(y, -b, direction = ">")
    with_unused_level <- factor(y, c("No", "Yes", "Maybe"))
    perfect <- roc(y, as.numeric(y))
  })
  calls <- alist(
    roc(cut(b, 3), a)$auc,
    var(perfect),
    ci.auc(perfect),
    roc.test(r, q, paired = FALSE)$p.value,
    roc.test(r, smooth(q), boot.n = 5)$p.value,
    roc(y, a, algorithm = 3)$auc,
    ci.se(r, 0.5, boot.n = 5, progress = "text")
  )
  expect_as_peer(c(calls, lapply(only_peer_warns, str2lang)), peer_studies()["pima"], setup)
})

test_that("ggplot layers hold pROC's points", {
  skip_without("ggplot2")
  drawn <- function(call) bquote(ggplot2::layer_data(.(call))[c("x", "y", "group")])
  expect_as_peer(
    c(
      lapply(
        vary(ggroc(x, legacy.axes = old), x = alist(r, rp, s, list(a = r, b = q)), old = both),
        drawn
      ),
      alist(range(geom_polygon_auc(auc(r, partial.auc = c(0.9, 0.6)))$data$specificity))
    ),
    peer_studies()["pima"]
  )
})
