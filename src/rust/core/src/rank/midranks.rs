//! Orders the two classes of a bucket against each other with one table, of the smaller class.
//!
//! Each key is replaced by its *step*: twice its midrank among that class. A control and a case
//! compare as their steps do, ties included. So sums by step, accumulated, give every row the
//! amount of the other class that lies below it.

use crate::error::Result;
use crate::rank::key::Key;
use crate::rank::partition::{Bucket, BLOCK};
use crate::rank::rank_table::RankTable;
use crate::runtime::vector::{prefetch, Instructions};

/// Replaces the keys. `visit` gets the class and the position of
/// each block with its steps, while they are in the cache.
#[inline(always)]
pub(super) fn replace_by_steps(
    table: &mut RankTable,
    blocks: &mut [Vec<&mut [Key]>; 2],
    smaller: usize,
    instructions: Instructions,
    mut visit: impl FnMut(usize, usize, &[u32]),
) -> Result<()> {
    let ranks = table.load(&blocks[smaller..=smaller], instructions)?;
    let mut scratch = [0; BLOCK];
    for (class, blocks) in blocks.iter_mut().enumerate() {
        for index in 0..blocks.len() {
            blocks.get(index + 1).inspect(|next| prefetch(next));
            let steps = ranks.doubled_midranks(blocks[index], &mut scratch);
            visit(class, index, steps);
            blocks[index].iter_mut().zip(steps).for_each(|(key, &step)| *key = Key::from(step));
        }
    }
    Ok(())
}

impl Bucket<'_> {
    /// The class with fewer rows. Loading a key into a table costs more than ranking one.
    pub(super) fn smaller(&self) -> usize {
        usize::from(self.sizes[1] < self.sizes[0])
    }

    pub(super) fn steps(&self) -> usize {
        2 * self.sizes[self.smaller()] + 1
    }
}
