//! What a bootstrap computes in each replicate.

use crate::curve::masses::Masses;
use crate::curve::Ends;
use crate::error::Result;
use crate::measure::multiclass::Pair;
use crate::measure::replicate::Replicate;
use crate::measure::Measure;

pub trait Statistic: Sync {
    /// The named parts of what [`Self::replicate`] writes, in order.
    fn parts(&self) -> Vec<Part<'_>>;

    /// Writes the values of a replicate. They are NaN to begin with.
    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()>;

    fn curves(&self) -> Curves<'_> {
        Curves { pairs: None, ends: Ends::Bottom }
    }

    /// Whether [`Self::replicate`] takes random numbers, or must stay on the calling thread.
    fn is_sequential(&self) -> bool {
        false
    }
}

/// A statistic that any curve has, even one without scores or thresholds.
pub trait Readout: Statistic {
    /// Writes the values of [`Statistic::parts`].
    fn read(&self, curve: Masses, values: &mut [f64]) -> Result<()>;
}

#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub name: &'a str,
    pub len: usize,
}

impl Part<'_> {
    pub const ONE_VALUE: Self = Self { name: "value", len: 1 };
}

/// The curves that a statistic reads.
#[derive(Clone, Copy)]
pub struct Curves<'a> {
    /// Absent for the one curve of one marker.
    pub pairs: Option<&'a [Pair]>,
    pub ends: Ends,
}

impl<M: Measure> Statistic for M {
    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part::ONE_VALUE]
    }

    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        replicate.curve(0)?.map_or(Ok(()), |curve| self.read(Masses::Drawn(curve), values))
    }

    fn curves(&self) -> Curves<'_> {
        Curves { pairs: None, ends: self.ends() }
    }
}

impl<M: Measure> Readout for M {
    fn read(&self, curve: Masses, values: &mut [f64]) -> Result<()> {
        values[0] = self.value(curve)?;
        Ok(())
    }
}
