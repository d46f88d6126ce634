//! The input: scores, classes, groups and how the rows were sampled.

pub mod classes;
pub mod design;
pub mod groups;
pub mod sample;
