# The covariate-adjusted curve: the distribution, over the cases, of the share of a case's own
# controls that score higher. A case that is tied with some of them is spread evenly over their
# share, so that the area under the curve is the adjusted area.

# Returns for each group, the `specificity` and `sensitivity` at the curve's corners.
adjusted_curves <- function(study) {
  fit <- fit_adjustment(study)
  cells <- fit$cells
  used <- which(cells$mass > 0)
  # Each distinct score of each cell, from the highest down.
  step <- vctrs::vec_rank(
    vctrs::data_frame(cell = cells$cell[used], score = -fit$study$rows$scores[[1L]][used]),
    ties = "dense"
  )
  cell <- replace(integer(max(0L, step)), step, cells$cell[used])
  masses <- matrix(
    sum_by(cells$mass[used], 2L * (step - 1L) + cells$class[used], 2L * length(cell)),
    2L
  )
  passed <- unlist(
    lapply(split(masses[1L, ], cell), function(own) {
      running <- cumsum(own)
      running / running[length(own)]
    }),
    use.names = FALSE
  )
  before <- c(0, passed[-length(passed)]) * duplicated(cell)
  has_cases <- which(masses[2L, ] > 0)
  groups <- split(has_cases, factor(cells$group[cell[has_cases]], seq_len(group_count(study))))
  lapply(unname(groups), function(own) spread_cases(before[own], passed[own], masses[2L, own]))
}

# The distribution function of masses that each lie evenly between two false positive rates.
spread_cases <- function(from, to, mass) {
  if (length(mass) == 0L) {
    return(list(specificity = NA_real_, sensitivity = NA_real_))
  }
  # Equal rates of different strata may differ in their last digits.
  from <- round(from, 12L)
  to <- round(to, 12L)
  rates <- sort(unique(c(0, from, to, 1)))
  at_rates <- function(x, where) sum_by(x, match(where, rates), length(rates))
  jumps <- at_rates(mass * (from == to), from)
  slopes <- ifelse(from == to, 0, mass / (to - from))
  slope <- pmax(cumsum(at_rates(slopes, from) - at_rates(slopes, to)), 0)
  heights <- cumsum(rbind(c(0, slope[-length(rates)] * diff(rates)), jumps))
  is_corner <- c(rbind(TRUE, jumps > 0))
  list(
    specificity = 1 - rep(rates, each = 2L)[is_corner],
    sensitivity = heights[is_corner] / heights[length(heights)]
  )
}

# A curve's sensitivity at some specificities. Where it rises straight up, its top counts.
read_adjusted_curve <- function(curve, specificity) {
  if (anyNA(curve$sensitivity)) {
    return(list(specificity = specificity, sensitivity = NA * specificity))
  }
  rates <- 1 - curve$specificity
  left <- findInterval(1 - specificity + 1e-12, rates)
  right <- pmin(left + 1L, length(rates))
  along <- ifelse(right > left, (1 - specificity - rates[left]) / (rates[right] - rates[left]), 0)
  heights <- curve$sensitivity
  list(
    specificity = specificity,
    sensitivity = heights[left] + pmax(along, 0) * (heights[right] - heights[left])
  )
}
