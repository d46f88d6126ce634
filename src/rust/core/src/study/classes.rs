//! Which rows are the controls and which the cases, once incomplete ones are left out.

use crate::error::{same_length, Error, Result};
use crate::runtime::executor::{pieces, Executor};
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use crate::study::sample::{Class, Sample, CASE, CONTROL, ROWS_PER_TASK, SKIP};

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
        let controls = pieces(controls, sizes.iter().map(|size| size[0]));
        let cases = pieces(cases, sizes.iter().map(|size| size[1]));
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
