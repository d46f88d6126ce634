//! What can be estimated.

pub mod precision_recall;
