# Makes data/titanic_scores.rda. Run it from the top of the checkout:
#   tools/with-env Rscript data-raw/titanic_scores.R
recipe <- new.env()
sys.source("inst/titanic/fit-models.R", recipe)

titanic_scores <- recipe$scores
save(titanic_scores, file = "data/titanic_scores.rda", compress = "xz", version = 2)
