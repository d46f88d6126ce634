#' Two models' scores for Titanic passengers
#'
#' Whether each of 313 passengers survived, and the scores that a logistic regression and a neural
#' net gave them. `vignette("titanic")` fits both to 732 other passengers, and compares them.
#'
#' For 91 of the passengers, `survived` is not the real outcome. It comes from Kaggle's sample
#' submission, in which all women survive and no men do. Those rows flatter any model that knows the
#' passenger's sex, and the column `observed` tells them apart.
#' @format A data frame with one row for each passenger:
#' \describe{
#'   \item{passenger}{Integer. The passenger's number in the source data.}
#'   \item{survived}{Integer. 1 for a survivor, otherwise 0.}
#'   \item{observed}{Logical. Whether `survived` is the passenger's real outcome.}
#'   \item{logistic}{Double. The logistic regression's probability of survival.}
#'   \item{neural_net}{Double. The neural net's score for survival, between 0 and 1.}
#' }
#' @source The passengers are those of Kaggle's Titanic competition, as Paul Hendricks's
#'   \pkg{titanic} package (CC0) distributes them. The split and the models follow the
#'   Portuguese-language article "Curva ROC e AUC em Machine Learning". The script that fits them is
#'   `system.file("titanic", "fit-models.R", package = "rustroc")`.
#' @examples
#' compare_auc(titanic_scores, survived ~ logistic + neural_net)
"titanic_scores"
