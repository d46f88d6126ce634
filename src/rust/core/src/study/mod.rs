//! The input: scores, classes and how the rows were sampled.

pub(crate) mod classes;
pub mod design;
pub mod sample;
