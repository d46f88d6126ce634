//! Seeded tests of the public interface against slow, obvious references. They form one binary,
//! so that they link once and share `data` and `reference`.

mod data;
mod reference;

mod curve;
mod inference;
mod measure;
mod rank;
mod runtime;
mod stream;
mod study;
