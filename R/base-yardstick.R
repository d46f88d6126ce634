# What `yardstick::new_prob_metric()` puts on a function for which higher is better, so that
# `metric_set()` takes it. yardstick is only suggested, so we cannot call it while we are built.
yardstick_attributes <- list(direction = "maximize", class = c("prob_metric", "metric", "function"))
