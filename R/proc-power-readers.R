#' Readers and cases for a multi-reader study
#'
#' Given the comparison of a pilot [reader study][rustroc-readers], [power.roc.test()] plans a
#' larger one. Give two of `readers`, `ncases` and `power`, and it finds the third. Without `power`,
#' a size that you leave out is the pilot's.
#'
#' The variance of the difference has a part from the readers, which more cases do not reduce, and
#' a part from the cases, some of which more readers do not reduce. Both are estimated from the
#' pilot, and the power follows from the noncentral t distribution (Hillis and others 2011). The
#' planned study has the pilot's design: the same controls for each case, and the same overlap
#' between two readers' cases. A small pilot more often overstates the power than not.
#'
#' @param pilot (rustroc_comparison) From [compare_auc()] with `reader`, with one contrast.
#' @param readers (whole number or NULL) The readers in each modality. Fixed readers stay the same.
#' @param ncases (number or NULL) The cases with the condition that each reader rates in a modality.
#' @param delta (number or NULL) The true difference, by default the pilot's. The smallest that
#'   matters is a safer choice.
#' @param margin (number) For a `"one.sided"` test of non-inferiority, how far the difference may
#'   lie below 0.
#' @param ... (any) Must be empty.
#' @param sig.level,power,alternative (as in [power.roc.test()]) The planned test.
#' @return A list of class `power.htest`. A size that was solved for is the least whole number that
#'   reaches the power, and `power` is what it reaches.
#' @references Hillis SL, Obuchowski NA, Berbaum KS (2011). Power estimation for multireader ROC
#'   methods: an updated and unified approach. *Academic Radiology* 18, 129-142.
#' @examples
#' set.seed(1)
#' readings <- expand.grid(case = 1:80, reader = 1:5, modality = c("film", "digital"))
#' readings$ill <- readings$case <= 40
#' readings$rating <- readings$ill * rnorm(10, 1.5, 0.3)[gl(10, 80)] + rnorm(80) + rnorm(800)
#' pilot <- compare_auc(readings, ill ~ rating, by = modality, reader = reader, id = case)
#' power.roc.test(pilot, ncases = 100, delta = 0.05, power = 0.8)
#' @name rustroc-reader-power
NULL

#' @eval public_method(power_of_readers, "power.roc.test", ours("comparison"),
#'   page = "rustroc-reader-power")
power_of_readers <- function(
  pilot,
  readers = NULL,
  ncases = NULL,
  delta = NULL,
  sig.level = 0.05,
  power = NULL,
  alternative = c("two.sided", "one.sided"),
  ...,
  margin = 0
) {
  route_dots(capture_dots(...), report = abort)
  known <- pilot_components(pilot)
  if (known$fixed && !is.null(readers)) {
    abort("argument", "The pilot's readers are fixed, so only 'ncases' can change.")
  }
  if (is.null(power) || known$fixed) {
    readers <- readers %||% known$count
    ncases <- ncases %||% if (is.null(power)) known$ncases
  }
  if (is.null(readers) + is.null(ncases) + is.null(power) != 1L) {
    abort("argument", "With 'power', give either 'readers' or 'ncases', and the other is found.")
  }
  if (!is.null(readers) && !known$fixed) {
    readers <- check_count(readers, "readers", 2)
  }
  ncases <- if (!is.null(ncases)) check_number(ncases, "ncases", 2, Inf)
  plan <- list(
    delta = check_number(delta %||% pilot$contrasts$estimate, "delta", -Inf, Inf),
    sig.level = check_number(sig.level, "sig.level", 0, 1, open = TRUE),
    alternative = choose_one(alternative, c("two.sided", "one.sided"), "alternative")
  )
  plan <- with_margin(plan, margin, 1)
  difference <- if (is.null(plan$margin)) abs(plan$delta) else plan$delta + plan$margin
  if (difference <= 0) {
    abort(
      "unreachable",
      "The difference {quoted(pilot$contrasts$contrast)} is taken as {signif(plan$delta, 3L)}, but
       must differ from 0, or with a 'margin' lie above minus that.",
      "Give the difference that you expect as 'delta', or turn the contrast with 'reference'."
    )
  }
  tail <- plan$sig.level / (1 + (plan$alternative == "two.sided"))
  power_at <- \(count, cases) reader_power(known, count, cases / known$ncases, difference, tail)
  readers <- readers %||% fewest_for_power(\(n) power_at(n, ncases), power, "readers", "ncases")
  ncases <- ncases %||% fewest_for_power(\(n) power_at(readers, n), power, "cases", "readers")
  plan[c("ncases", "kappa")] <- list(ncases, known$ncontrols / known$ncases)
  plan$power <- power_at(readers, ncases)
  note <- if (!known$fixed && known$reader == 0) {
    list(note = "The pilot's readers differ by no more than chance. If others do, more are needed.")
  }
  sizes <- list(readers = readers, delta = plan$delta)
  new_power(plan, "Multi-reader study", sizes, c(plan["alternative"], note))
}

pilot_components <- function(pilot) {
  known <- pilot$about$pilot
  if (is.null(known) || nrow(pilot$contrasts) != 1L || is.null(pilot$readers$n.cases)) {
    abort(
      "unsupported",
      "A plan needs the comparison of a reader study with cases and controls, and one contrast.",
      "Call compare_auc() with 'reader' and 'id', on two modalities and one measure. Without
       readers, give power.roc.test() two curves from roc()."
    )
  }
  if (!isTRUE(known$own + known$share > 0)) {
    abort("degenerate", "The pilot's difference shows no variance over cases to plan from.")
  }
  known
}

fewest_for_power <- function(power_at, power, wanted, other) {
  power <- check_number(power, "power", 0, 1, open = TRUE)
  most <- power_at(2^20)
  if (most < power) {
    abort(
      "unreachable",
      "Even a million {wanted} give a power of only {signif(most, 2L)}.",
      "Raise '{other}', or plan for a larger 'delta'."
    )
  }
  fewest_subjects(\(n) -power_at(n), -power, wanted)
}
