//! Masses at ranks, which answer "how much lies below this rank?" while they grow.
//!
//! This is Fenwick's tree with sixteen children to a node. It has a quarter of the levels, and a
//! node is updated by a few vector additions without a branch.

use crate::error::Result;
use crate::runtime::memory;
use crate::runtime::vector::prefetch_at;

const BITS: usize = 4;
const WIDTH: usize = 1 << BITS;

/// For each child, one for the children after it and zero for the others.
static AFTER: [[f64; WIDTH]; WIDTH] = {
    let (mut table, mut cell) = ([[0.0; WIDTH]; WIDTH], 0);
    while cell < WIDTH * WIDTH {
        if cell % WIDTH > cell / WIDTH {
            table[cell / WIDTH][cell % WIDTH] = 1.0;
        }
        cell += 1;
    }
    table
};

pub(crate) struct PrefixSums {
    /// From the leaves up. A node holds, for each child, the mass of the children before it.
    levels: Vec<Vec<[f64; WIDTH]>>,
}

impl PrefixSums {
    pub fn new(ranks: usize) -> Result<Self> {
        let depth = (ranks.max(1).ilog2() as usize) / BITS + 1;
        let level = |level: usize| memory::zeroed((ranks >> (BITS * level) >> BITS) + 1);
        Ok(Self { levels: memory::try_collect((0..depth).map(level))? })
    }

    #[inline(always)]
    pub fn add(&mut self, mut rank: usize, mass: f64) {
        for level in &mut self.levels {
            let (node, after) = (&mut level[rank / WIDTH], &AFTER[rank % WIDTH]);
            *node = std::array::from_fn(|child| node[child] + mass * after[child]);
            rank /= WIDTH;
        }
    }

    /// The mass below a rank, plus half of that at it.
    #[inline(always)]
    pub fn midway(&self, rank: usize) -> f64 {
        let (mut ranks, mut sums) = ([rank, rank + 1], [0.0; 2]);
        for level in &self.levels {
            for (rank, sum) in ranks.iter_mut().zip(&mut sums) {
                *sum += level[*rank / WIDTH][*rank % WIDTH];
                *rank /= WIDTH;
            }
        }
        (sums[0] + sums[1]) / 2.0
    }

    /// Starts loading the leaf of a rank that will soon be used.
    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        let leaves = self.levels[0].as_flattened();
        for offset in [0, WIDTH / 2, WIDTH] {
            prefetch_at(leaves, rank / WIDTH * WIDTH + offset);
        }
    }
}
