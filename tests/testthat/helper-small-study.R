# A small study on which the areas of `a` and `b` are 0.683 and 0.674.
small_study <- function() {
  withr::local_seed(1)
  n <- 300
  d <- data.frame(
    y = rbinom(n, 1, 0.4),
    age = sample(20:80, n, TRUE),
    w = runif(n, 0.5, 3),
    k = sample(3, n, TRUE),
    fold = 1:5,
    id = 1:n
  )
  d$a <- rnorm(n) + d$y + d$age / 20
  d$b <- rnorm(n) + d$y / 2
  event <- rexp(n, exp(d$a - 3))
  lost <- rexp(n, 0.5)
  d$t <- pmin(event, lost)
  d$s <- as.integer(event < lost)
  d
}

pair_area <- function(is_case, score) {
  mean((sign(outer(score[is_case == 1], score[is_case == 0], "-")) + 1) / 2)
}
