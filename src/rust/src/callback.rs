//! A statistic that an R function computes, such as one of a smoothed curve.

use crate::value::Value;
use crate::{generator, guard, write};
use rustroc_core::curve::Ends;
use rustroc_core::error::{Error, Result};
use rustroc_core::measure::replicate::Replicate;
use rustroc_core::measure::statistic::{Curves, Part, Statistic};
use rustroc_core::runtime::memory;

pub struct Callback<'a> {
    /// Takes how often each row was drawn, and returns the values of all parts.
    function: Value,
    parts: Vec<Part<'a>>,
}

// SAFETY: only `replicate` touches R, and for a sequential statistic that runs on the calling
// thread. The guard would panic on any other.
unsafe impl Sync for Callback<'_> {}

impl Callback<'_> {
    pub fn new(request: Value) -> Result<Self> {
        let parts = request.field("parts");
        let (names, lengths) = (parts.names()?, parts.column()?);
        let parts =
            names.enumerate().map(|(at, name)| Part { name, len: lengths.get(at) as usize });
        Ok(Self { function: request.field("fun"), parts: memory::collect(parts)? })
    }
}

impl Statistic for Callback<'_> {
    /// R builds its own curves.
    fn curves(&self) -> Curves<'_> {
        Curves { pairs: Some(&[]), ends: Ends::Bottom }
    }

    fn parts(&self) -> Vec<Part<'_>> {
        self.parts.clone()
    }

    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        if !replicate.has_every_class()? {
            return Ok(());
        }
        guard::scoped(|| {
            let times = replicate.times_by_row();
            let times = write::reals(times.len(), times.map(f64::from))?;
            let found =
                Value(generator::lend(|| guard::call(self.function.0, times.0))?).column()?;
            if found.rows() != values.len() {
                return Err(Error::Invalid("callback"));
            }
            values.iter_mut().enumerate().for_each(|(at, value)| *value = found.get(at));
            Ok(())
        })
    }

    fn is_sequential(&self) -> bool {
        true
    }
}
