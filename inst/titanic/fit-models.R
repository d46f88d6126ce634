# titanic_test has no outcomes. The article fills them in from titanic_gender_model.
passengers <- rbind(
  cbind(titanic::titanic_train, observed = TRUE),
  cbind(merge(titanic::titanic_test, titanic::titanic_gender_model), observed = FALSE)
)
names(passengers) <- tolower(names(passengers))
passengers$sexmale <- as.integer(passengers$sex == "male")
passengers$pclass2 <- as.integer(passengers$pclass == 2)
passengers$pclass3 <- as.integer(passengers$pclass == 3)

model <- factor(survived) ~ pclass2 + pclass3 + sexmale + age + sibsp + parch + fare
passengers <- passengers[complete.cases(passengers[all.vars(model)]), ]

# The article's split needs the sampler that R had before 3.6, which R warns about.
with_article_seed <- function(code) {
  sampler <- RNGkind()[3]
  on.exit(RNGkind(sample.kind = sampler))
  suppressWarnings(set.seed(123, sample.kind = "Rounding"))
  code
}

drawn <- with_article_seed(sample(nrow(passengers), round(0.7 * nrow(passengers))))
training <- passengers[drawn, ]
held_out <- passengers[-drawn, ]

logistic_fit <- glm(model, binomial, training)
net_fit <- with_article_seed(neuralnet::neuralnet(
  model,
  training,
  hidden = c(3, 3),
  threshold = 0.2,
  err.fct = "sse",
  linear.output = FALSE
))

scores <- data.frame(
  passenger = held_out$passengerid,
  survived = held_out$survived,
  observed = held_out$observed,
  logistic = unname(predict(logistic_fit, held_out, type = "response")),
  neural_net = unname(predict(net_fit, held_out)[, 2])
)
