mod counts;
mod criterion;
pub mod geometry;
mod tally;
mod thin;
