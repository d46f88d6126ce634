//! The mean of a measure over pairs of classes (Hand and Till 2001, Machine Learning 45:171-186).

use crate::curve::masses::Masses;
use crate::error::{Error, Result};
use crate::measure::estimator::{estimate_one, Estimator};
use crate::measure::influence::{Influence, Rows};
use crate::measure::replicate::Replicate;
use crate::measure::statistic::{Curves, Part, Statistic};
use crate::measure::Measure;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::groups::{gather, Groups};
use crate::study::sample::{Class, Column, Outcome, Sample};

/// Bounds the memory that influences take before they are added up.
const PAIRS_AT_ONCE: usize = 64;

/// The curve of one marker between two classes, all counted from zero.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub marker: usize,
    /// The classes that act as `[controls, cases]`.
    pub classes: [usize; 2],
    pub reversed: bool,
}

pub struct Multiclass {
    pub of: Box<dyn Measure>,
    pub pairs: Vec<Pair>,
}

/// Finds a pair's rows without visiting those of other classes, so that work on all pairs grows as
/// rows times classes.
pub(crate) struct ByClass(Groups);

/// A copy of the rows of one pair.
pub(crate) struct PairRows {
    /// Their positions among all rows.
    pub rows: Vec<u32>,
    pub classes: Vec<Class>,
    pub masses: Option<Vec<f64>>,
    scores: Vec<f64>,
    reversed: bool,
}

impl ByClass {
    pub fn new(all: Rows, pairs: &[Pair]) -> Result<Self> {
        let exists = |pair: &Pair| {
            pair.marker < all.markers.len()
                && pair.classes.iter().all(|&class| class < all.classes.count())
        };
        if !pairs.iter().all(exists) {
            return Err(Error::Invalid("pairs"));
        }
        Groups::by(all.classes.rows(), all.classes.count(), |row| all.classes.of_row(row)).map(Self)
    }

    pub fn size(&self, pair: &Pair) -> usize {
        pair.classes.iter().map(|&class| self.0.rows_of(class).len()).sum()
    }

    pub fn rows(&self, all: Rows, pair: &Pair) -> Result<PairRows> {
        let [controls, cases] = pair.classes.map(|class| self.0.rows_of(class));
        let mut rows = memory::with_capacity(self.size(pair))?;
        rows.extend(controls.iter().chain(cases));
        Ok(PairRows {
            classes: memory::collect((0..rows.len()).map(|at| Class::from(at >= controls.len())))?,
            masses: all.masses.map(|masses| gather(&rows, |row| masses[row])).transpose()?,
            scores: gather(&rows, |row| all.markers[pair.marker].score(row))?,
            reversed: pair.reversed,
            rows,
        })
    }
}

impl PairRows {
    pub fn sample(&self) -> Result<Sample<'_>> {
        Sample::new(Column::Real(&self.scores), Outcome::Classes(&self.classes), self.reversed)
    }
}

/// What one pair adds to the mean.
#[derive(Default)]
struct Contribution {
    value: f64,
    rows: Vec<u32>,
    influences: Vec<f64>,
}

fn contribution(of: &dyn Measure, pair: PairRows, executor: Executor) -> Result<Contribution> {
    let estimate = estimate_one(of, pair.sample()?, pair.masses.as_deref(), executor)?;
    let by_row = pair.classes.iter().enumerate();
    let influences = memory::collect(by_row.map(|(row, &c)| estimate.of_row(row, c.into())))?;
    Ok(Contribution { value: estimate.value, rows: pair.rows, influences })
}

pub(super) fn mean_over_pairs(
    of: &dyn Measure,
    all_pairs: &[Pair],
    all: Rows,
    executor: Executor,
) -> Result<Influence> {
    let by_class = ByClass::new(all, all_pairs)?;
    let (mut sum, mut by_row) = (0.0, memory::zeroed::<f64>(all.classes.rows())?);
    for pairs in all_pairs.chunks(PAIRS_AT_ONCE) {
        let largest = pairs.iter().map(|pair| by_class.size(pair)).max().unwrap_or(0);
        let found = executor.map_problems(pairs.len(), largest, |index, executor| {
            contribution(of, by_class.rows(all, &pairs[index])?, executor)
        })?;
        for Contribution { value, rows, influences } in found {
            sum += value;
            rows.iter().zip(influences).for_each(|(&row, own)| by_row[row as usize] += own);
        }
    }
    let count = all_pairs.len() as f64;
    by_row.iter_mut().for_each(|influence| *influence /= count);
    Ok(Influence::new(sum / count, by_row))
}

impl Estimator for Multiclass {
    fn takes_all_markers(&self) -> bool {
        true
    }

    fn estimate(&self, all: Rows, executor: Executor) -> Result<Vec<Influence>> {
        Ok(vec![mean_over_pairs(&*self.of, &self.pairs, all, executor)?])
    }
}

impl Statistic for Multiclass {
    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part::ONE_VALUE]
    }

    fn curves(&self) -> Curves<'_> {
        Curves { pairs: Some(&self.pairs), ends: self.of.ends() }
    }

    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        let mut sum = 0.0;
        for pair in 0..self.pairs.len() {
            let Some(curve) = replicate.curve(pair)? else { return Ok(()) };
            sum += self.of.value(Masses::Drawn(curve))?;
        }
        values[0] = sum / self.pairs.len() as f64;
        Ok(())
    }
}
