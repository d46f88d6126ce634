//! What the statistics run on: threads, memory, vector instructions and random numbers.

pub mod executor;
pub mod headroom;
pub mod memory;
pub mod random;
pub(crate) mod scale;
pub(crate) mod vector;
