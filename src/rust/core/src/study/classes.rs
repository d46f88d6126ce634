//! The class of each row, once incomplete rows are left out.

use crate::error::{same_length, Error, Result};
use crate::runtime::executor::{pieces, Executor};
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use crate::study::sample::{Class, Column, Outcome, Sample, CASE, CONTROL, ROWS_PER_TASK, SKIP};
use std::ops::Range;

/// The class of each row that is complete in every marker and has some mass.
pub struct Classes {
    labels: Labels,
    /// The number of such rows in each class.
    pub sizes: Vec<usize>,
}

/// A label past the last class marks a row that is left out. A byte a row is faster where it fits.
enum Labels {
    Two(Vec<Class>),
    Several(Vec<u32>),
}

impl Classes {
    /// The samples must share their outcome.
    pub fn new(samples: &[Sample], masses: Option<&[f64]>, executor: Executor) -> Result<Self> {
        let (classes, sizes_by_task) = classify(samples, masses, executor)?;
        let Outcome::Several { labels, count } = samples[0].outcome() else {
            let size = |class: usize| sizes_by_task.iter().map(|sizes| sizes[class]).sum();
            return Ok(Self {
                labels: Labels::Two(classes),
                sizes: memory::collect((0..2).map(size))?,
            });
        };
        let mut sizes: Vec<usize> = memory::zeroed(count)?;
        let labels = memory::collect(labels.iter().zip(classes).map(|(&label, class)| {
            if class == SKIP {
                return u32::MAX;
            }
            sizes[label as usize] += 1;
            label
        }))?;
        Ok(Self { labels: Labels::Several(labels), sizes })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// All rows, used or not.
    pub fn rows(&self) -> usize {
        match &self.labels {
            Labels::Two(labels) => labels.len(),
            Labels::Several(labels) => labels.len(),
        }
    }

    #[inline]
    pub fn of_row(&self, row: usize) -> Option<usize> {
        let label = match &self.labels {
            Labels::Two(labels) => usize::from(labels[row]),
            Labels::Several(labels) => labels[row] as usize,
        };
        (label < self.count()).then_some(label)
    }

    /// Each row that is used, with its class.
    pub fn used_rows(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.rows()).filter_map(|row| Some((row, self.of_row(row)?)))
    }

    /// The labels, for work that needs controls and cases.
    pub fn two(&self) -> Result<&[Class]> {
        match &self.labels {
            Labels::Two(labels) => Ok(labels),
            Labels::Several(_) => Err(Error::Invalid("classes")),
        }
    }

    /// Writes those of `rows` that are in `class` to the start of `found`, and returns how many.
    #[inline(always)]
    pub(crate) fn select(&self, class: usize, rows: Range<usize>, found: &mut [u32]) -> usize {
        let mut len = 0;
        // Writing every row and advancing only on a match avoids an unpredictable branch.
        let mut offer = |row: usize, label: usize| {
            found[len] = row as u32;
            len += usize::from(label == class);
        };
        match &self.labels {
            Labels::Two(labels) => {
                rows.clone().zip(&labels[rows]).for_each(|(row, &label)| offer(row, label.into()));
            }
            Labels::Several(labels) => {
                rows.clone()
                    .zip(&labels[rows])
                    .for_each(|(row, &label)| offer(row, label as usize));
            }
        }
        len
    }
}

/// The labels for [`Outcome::Several`]: the position of each value among `codes`.
pub fn label_by_code(values: Column, codes: Column) -> Result<Vec<u32>> {
    // Adding zero turns -0.0 into 0.0, so that equal numbers have equal bits.
    let bits = |column: Column, row| (column.get(row) + 0.0).to_bits();
    let mut known = memory::collect((0..codes.rows()).map(|at| (bits(codes, at), at as u32)))?;
    known.sort_unstable();
    memory::collect((0..values.rows()).map(|row| {
        let found = known.binary_search_by_key(&bits(values, row), |code| code.0);
        found.ok().filter(|_| !values.get(row).is_nan()).map_or(u32::MAX, |at| known[at].1)
    }))
}

/// The class of each row, or [`SKIP`] where any marker is missing or the row has no mass.
pub(crate) fn complete_classes(
    samples: &[Sample],
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<Vec<Class>> {
    Ok(classify(samples, masses, executor)?.0)
}

/// The classes, and the numbers of `[controls, cases]` in each task's rows.
fn classify(
    samples: &[Sample],
    masses: Option<&[f64]>,
    executor: Executor,
) -> Result<(Vec<Class>, Vec<[usize; 2]>)> {
    let first = samples.first().ok_or(Error::Invalid("markers"))?;
    let mut lengths = samples.iter().map(Sample::rows).chain(masses.map(<[f64]>::len));
    lengths.try_for_each(|len| same_length(len, first.rows()))?;
    let mut classes = memory::zeroed(first.rows())?;
    let (executor, vectors) = (executor.for_rows(first.rows() / 8), executor.vectors());
    let tasks = classes.chunks_mut(ROWS_PER_TASK).enumerate();
    let sizes = executor.map(tasks, |(): &mut (), (task, classes)| {
        vectorised(
            vectors,
            #[inline(always)]
            |_| Ok(classify_from(task * ROWS_PER_TASK, samples, masses, classes)),
        )
    })?;
    Ok((classes, sizes))
}

#[inline(always)]
fn classify_from(
    start: usize,
    samples: &[Sample],
    masses: Option<&[f64]>,
    classes: &mut [Class],
) -> [usize; 2] {
    samples[0].read_outcome(start, classes);
    for sample in samples {
        sample.skip_missing(start, classes);
    }
    if let Some(masses) = masses {
        for (class, &mass) in classes.iter_mut().zip(&masses[start..]) {
            *class = if mass > 0.0 { *class } else { SKIP };
        }
    }
    let (mut controls, mut cases) = (0_u32, 0_u32);
    for &class in classes.iter() {
        controls += u32::from(class == CONTROL);
        cases += u32::from(class == CASE);
    }
    [controls as usize, cases as usize]
}

impl Sample<'_> {
    /// Copies each row's item of `values` to `[controls, cases]`, which must fit them exactly.
    pub fn split<T: Copy + Default + Send + Sync>(
        &self,
        values: &[T],
        [controls, cases]: [&mut [T]; 2],
        executor: Executor,
    ) -> Result<()> {
        let executor = executor.for_rows(self.rows() / 4);
        let (classes, sizes) = classify(&[*self], None, executor)?;
        let controls = pieces(controls, sizes.iter().map(|size| size[0]))?;
        let cases = pieces(cases, sizes.iter().map(|size| size[1]))?;
        let sources = values.chunks(ROWS_PER_TASK).zip(classes.chunks(ROWS_PER_TASK));
        let tasks = sources.zip(controls.into_iter().zip(cases));
        executor.for_each(tasks, |(): &mut (), ((values, classes), (controls, cases))| {
            let mut next = [0, 0];
            for (&value, &class) in values.iter().zip(classes) {
                // Writing to both sides and advancing one avoids an unpredictable branch.
                if let Some(slot) = controls.get_mut(next[0]) {
                    *slot = value;
                }
                if let Some(slot) = cases.get_mut(next[1]) {
                    *slot = value;
                }
                next[0] += usize::from(class == CONTROL);
                next[1] += usize::from(class == CASE);
            }
            Ok(())
        })
    }
}
