//! The statistics of rustroc, free of R.
//!
//! Each folder uses only those before it: `runtime`, `study`, `rank`, `curve`, `measure`,
//! `inference`, `stream`.
//!
//! A higher score always points to a case, and results are proportions. No result depends on the
//! number of threads: sums are taken in integers, or over chunks of a fixed size.

#![deny(unsafe_code)]

pub mod curve;
pub mod error;
pub mod inference;
pub mod measure;
pub mod rank;
pub mod runtime;
pub mod stream;
pub mod study;
