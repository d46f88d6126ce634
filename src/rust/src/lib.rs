//! The binding: R values in, R values out. The statistics are in `rustroc-core`.
//!
//! Every entry point takes a `job` (see [`job::run`]) and returns its failures as values.

use extendr_api::prelude::*;

mod api;
mod callback;
mod curves;
mod estimates;
mod generator;
mod guard;
mod job;
mod measures;
mod read;
mod resampling;
mod value;
mod write;

extendr_module! {
    mod rustroc;
    use curves;
    use estimates;
    use resampling;
}
