//! How far an estimate can be trusted: covariances, resampling and intervals.

pub mod bootstrap;
pub mod covariance;
mod cross_products;
pub mod groups;
pub mod proportion;
pub mod quantile;
pub mod resample;
pub mod score_interval;
pub mod venkatraman;
