//! The statistics of rustroc, free of R.
//!
//! A higher score always points to a case, and results are proportions. No result depends on the
//! number of threads: sums are taken in integers, or over chunks of a fixed size.

#![deny(unsafe_code)]

pub mod auc;
pub mod bootstrap;
mod classes;
mod columns;
pub mod covariance;
pub mod criterion;
mod cross_products;
pub mod curve;
pub mod design;
pub mod error;
pub mod executor;
pub mod groups;
pub mod memory;
pub mod placements;
pub mod precision_recall;
pub mod proportion;
pub mod quantile;
pub mod random;
pub mod resample;
pub mod sample;
pub mod score_interval;
pub mod tally;
pub mod thin;
pub mod venkatraman;

mod key;
mod partition;
mod rank_table;
mod ranking;
mod replicate;
mod splitter;
mod vector;
