//! Any curve, as one type.

use crate::curve::drawn::Drawn;
use crate::curve::tally::Tally;
use crate::curve::{Axis, Curve, Rates};

/// What a measure reads. A `dyn Curve` would cost a call at every point.
#[derive(Clone, Copy)]
pub enum Masses<'a> {
    Tally(&'a Tally),
    Drawn(Drawn<'a>),
    Stored(&'a Rates<'a>),
}

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $kind),*) -> $output {
            match self {
                Self::Tally(curve) => curve.$name($($argument),*),
                Self::Drawn(curve) => curve.$name($($argument),*),
                Self::Stored(curve) => curve.$name($($argument),*),
            }
        }
    )*};
}

impl Curve for Masses<'_> {
    forward! {
        fn points() -> usize;
        fn below(point: usize) -> [f64; 2];
        fn above(point: usize) -> [f64; 2];
        fn totals() -> [f64; 2];
        fn rate(axis: Axis, point: usize, scale: f64) -> f64;
        fn area() -> f64;
    }
}
