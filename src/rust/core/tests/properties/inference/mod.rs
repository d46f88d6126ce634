mod bootstrap;
mod covariance;
mod groups;
mod proportion;
mod quantile;
mod score_interval;
mod venkatraman;
