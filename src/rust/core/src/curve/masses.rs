//! Any curve, as one type.

use crate::curve::drawn::Drawn;
use crate::curve::tally::Tally;
use crate::curve::{between, Axis, Curve, Rates};
use crate::error::{Error, Result};

/// What a measure reads. A `dyn Curve` would cost a call at every point.
#[derive(Clone, Copy)]
pub enum Masses<'a> {
    Tally(&'a Tally),
    Drawn(Drawn<'a>),
    Stored(&'a Rates<'a>),
}

impl<'a> Masses<'a> {
    /// Each distinct score, ascending, with the mass of its `[controls, cases]`. Both may be zero.
    /// Only a measure that [needs scores](crate::measure::Needs::Scores) is sure to get true ones.
    pub fn by_score(self) -> Result<impl ExactSizeIterator<Item = (f64, [f64; 2])> + 'a> {
        let masses = move |point| between(self.below(point), self.below(point + 1));
        Ok(self.scores()?.iter().enumerate().map(move |(point, &score)| (score, masses(point))))
    }

    pub(crate) fn scores(self) -> Result<&'a [f64]> {
        match self {
            Self::Tally(tally) => Ok(&tally.scores),
            Self::Drawn(drawn) => Ok(drawn.scores()),
            Self::Stored(_) => Err(Error::Invalid("scores")),
        }
    }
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
