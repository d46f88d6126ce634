pub mod bootstrap;
mod censored;
mod covariance;
mod effective_size;
mod extreme_weights;
mod groups;
mod quantile;
mod score_interval;
mod venkatraman;
