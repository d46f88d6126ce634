//! Columns that hold a few labels, such as an outcome written as text. A label is any value that
//! is cheap to compare, like the address of one of R's strings.

use crate::error::{same_length, Result};
use crate::runtime::executor::Executor;
use crate::runtime::vector::vectorised;
use crate::study::sample::{BATCH, ROWS_PER_TASK};

/// Each row is compared with every label. With more than this many, hashing is faster.
const MAX_LABELS: usize = 16;

/// The row at which each label first appears, unless there are many labels.
pub fn first_rows(labels: &[usize], executor: Executor) -> Result<Option<Vec<usize>>> {
    let (executor, vectors) = (executor.for_rows(labels.len() / 8), executor.vectors());
    let by_task = executor.map(labels.chunks(ROWS_PER_TASK), |(): &mut (), labels| {
        vectorised(
            vectors,
            #[inline(always)]
            |_| Ok(first_rows_of_task(labels)),
        )
    })?;
    let mut first = Vec::new();
    for (task, rows) in by_task.iter().enumerate() {
        let rows = rows.iter().map(|row| task * ROWS_PER_TASK + row);
        if !note_new(&mut first, labels, rows) {
            return Ok(None);
        }
    }
    Ok(Some(first))
}

/// Stops at one label too many.
#[inline(always)]
fn first_rows_of_task(labels: &[usize]) -> Vec<usize> {
    let mut first: Vec<usize> = Vec::new();
    for (index, batch) in labels.chunks(BATCH).enumerate() {
        let mut known = 0;
        for &row in &first {
            let wanted = labels[row];
            known += batch.iter().map(|&label| usize::from(label == wanted)).sum::<usize>();
        }
        let start = index * BATCH;
        if known < batch.len() && !note_new(&mut first, labels, start..start + batch.len()) {
            break;
        }
    }
    first
}

/// Adds those of `rows` whose label is new, and says whether the labels are still few.
fn note_new(
    first: &mut Vec<usize>,
    labels: &[usize],
    mut rows: impl Iterator<Item = usize>,
) -> bool {
    rows.all(|row| {
        if first.iter().all(|&known| labels[known] != labels[row]) {
            first.push(row);
        }
        first.len() <= MAX_LABELS
    })
}

/// Writes each row's code. `known` must list every label once, and `codes` has the code of each.
pub fn recode(
    labels: &[usize],
    known: &[usize],
    codes: &[i32],
    recoded: &mut [i32],
    executor: Executor,
) -> Result<()> {
    same_length(labels.len(), recoded.len())?;
    same_length(known.len(), codes.len())?;
    let (executor, vectors) = (executor.for_rows(labels.len() / 8), executor.vectors());
    let tasks = labels.chunks(ROWS_PER_TASK).zip(recoded.chunks_mut(ROWS_PER_TASK));
    executor.for_each(tasks, |(): &mut (), (labels, recoded)| {
        vectorised(
            vectors,
            #[inline(always)]
            |_| {
                for (labels, recoded) in labels.chunks(BATCH).zip(recoded.chunks_mut(BATCH)) {
                    recoded.fill(0);
                    for (&wanted, &code) in known.iter().zip(codes) {
                        for (target, &label) in recoded.iter_mut().zip(labels) {
                            *target |= if label == wanted { code } else { 0 };
                        }
                    }
                }
            },
        );
        Ok(())
    })
}
