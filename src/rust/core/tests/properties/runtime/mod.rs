mod executor;
mod random;
