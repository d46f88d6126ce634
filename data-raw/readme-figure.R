# Draws the README's example. Run it from the top of the checkout, with rustroc installed:
#   tools/with-env Rscript data-raw/readme-figure.R
library(rustroc)
png("man/figures/README-titanic.png", width = 720, height = 720, res = 144)

logistic <- roc(titanic_scores, survived, logistic)
net <- roc(titanic_scores, survived, neural_net)
plot(logistic, print.auc = TRUE)
plot(net, add = TRUE, col = "#D55E00", print.auc = TRUE, print.auc.y = 0.4)
roc.test(logistic, net)

invisible(dev.off())
