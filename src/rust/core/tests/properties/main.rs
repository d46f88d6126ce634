//! Seeded tests of the public interface against slow, obvious references. They form one binary,
//! so that they link once and share `data` and `reference`.

mod data;
mod reference;

mod auc;
mod bootstrap;
mod covariance;
mod criterion;
mod curve;
mod executor;
mod groups;
mod proportion;
mod quantile;
mod random;
mod sample;
mod score_interval;
mod tally;
mod thin;
mod venkatraman;
