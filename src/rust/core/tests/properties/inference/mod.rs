pub mod bootstrap;
mod covariance;
mod effective_size;
mod groups;
mod quantile;
mod score_interval;
mod venkatraman;
