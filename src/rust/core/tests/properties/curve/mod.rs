mod criterion;
mod geometry;
mod tally;
mod thin;
