//! Ranks any key against the keys of one bucket, without sorting them.
//!
//! A counting sort spreads the keys over as many cells as there are keys. A rank is the start of
//! a cell plus a few branch-free comparisons. Only crowded cells are sorted and searched.

use crate::error::Result;
use crate::key::Key;
use crate::memory;
use crate::partition::BLOCK;

/// With one key a cell on average, four cells in a thousand hold more than this.
const WINDOW: usize = 4;

#[derive(Default)]
pub(crate) struct RankTable {
    /// Keys by cell, then [`WINDOW`] times a value above any key.
    keys: Vec<Key>,
    starts: Vec<u32>,
    crowded: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Cells {
    low: Key,
    high: Key,
    scale: u64,
}

impl Cells {
    #[inline(always)]
    fn of(self, key: Key) -> usize {
        ((u128::from(key - self.low) * u128::from(self.scale)) >> 64) as usize
    }

    /// The cell of each key of a block. Keys beyond the table get the cell at its end.
    #[inline(always)]
    fn of_block<'a>(self, block: &[Key], cells: &'a mut [u32; BLOCK]) -> &'a mut [u32] {
        let cells = &mut cells[..block.len()];
        for (cell, &key) in cells.iter_mut().zip(block) {
            *cell = self.of(key.max(self.low).min(self.high)) as u32;
        }
        cells
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ranks<'a> {
    keys: &'a [Key],
    starts: &'a [u32],
    cells: Cells,
}

impl RankTable {
    #[inline(always)]
    pub fn load(&mut self, lists: &[Vec<&mut [Key]>]) -> Result<Ranks<'_>> {
        let blocks = || lists.iter().flatten().map(|block| &**block);
        let len: usize = blocks().map(<[Key]>::len).sum();
        let (mut low, mut high) = if len == 0 { (0, 0) } else { (Key::MAX, Key::MIN) };
        for block in blocks() {
            for &key in block {
                (low, high) = (low.min(key), high.max(key));
            }
        }
        let width = u128::from(high - low) + 1;
        let scale = u64::try_from(((len as u128) << 64) / width).unwrap_or(u64::MAX);
        let cells = Cells { low, high, scale };

        memory::refill(&mut self.starts, cells.of(high) + 2, 0)?;
        memory::refill(&mut self.keys, len + WINDOW, Key::MAX)?;
        memory::make_room(&mut self.crowded, len / WINDOW)?;
        let (starts, keys) = (self.starts.as_mut_slice(), self.keys.as_mut_slice());
        // As in `partition::route`, finding addresses and storing to them are separate loops.
        let mut places = [0; BLOCK];
        for block in blocks() {
            cells.of_block(block, &mut places).iter().for_each(|&cell| starts[cell as usize] += 1);
        }
        let mut end = 0;
        for (cell, count) in starts.iter_mut().enumerate() {
            if *count as usize > WINDOW {
                self.crowded.push(cell);
            }
            end += *count;
            *count = end;
        }
        for block in blocks() {
            let places = cells.of_block(block, &mut places);
            for place in places.iter_mut() {
                let start = &mut starts[*place as usize];
                *start -= 1;
                *place = *start;
            }
            places.iter().zip(block).for_each(|(&place, &key)| keys[place as usize] = key);
        }
        for &cell in &self.crowded {
            keys[starts[cell] as usize..starts[cell + 1] as usize].sort_unstable();
        }
        Ok(Ranks { keys, starts, cells })
    }
}

impl Ranks<'_> {
    /// For each key of a block, how many of the table's keys are below it.
    #[inline(always)]
    pub fn below<'a>(self, block: &[Key], ranks: &'a mut [u32; BLOCK]) -> &'a [u32] {
        self.rank::<false>(block, ranks)
    }

    /// For each key of a block, twice the number below it plus the number equal to it.
    #[inline(always)]
    pub fn doubled_midranks<'a>(self, block: &[Key], ranks: &'a mut [u32; BLOCK]) -> &'a [u32] {
        self.rank::<true>(block, ranks)
    }

    #[inline(always)]
    fn rank<'a, const DOUBLED: bool>(
        self,
        block: &[Key],
        ranks: &'a mut [u32; BLOCK],
    ) -> &'a [u32] {
        let ranks = self.cells.of_block(block, ranks);
        for (rank, &key) in ranks.iter_mut().zip(block) {
            let cell = *rank as usize;
            let (end, start) = (self.starts[cell + 1] as usize, self.starts[cell] as usize);
            let (mut below, mut not_above) = (start, start);
            if end - start <= WINDOW {
                // Keys past the end of the cell are all greater, and add nothing.
                for &other in &self.keys[start..start + WINDOW] {
                    below += usize::from(other < key);
                    not_above += usize::from(other < key + 1);
                }
            } else {
                let within = search(&self.keys[start..end], key);
                (below, not_above) = (start + within.0, start + within.1);
            }
            *rank = (below + if DOUBLED { not_above } else { 0 }) as u32;
        }
        ranks
    }
}

#[inline(always)]
fn search(sorted: &[Key], key: Key) -> (usize, usize) {
    // Rounded scores fill a cell with one value.
    if sorted[0] == sorted[sorted.len() - 1] {
        let all = |holds: bool| sorted.len() * usize::from(holds);
        return (all(sorted[0] < key), all(sorted[0] <= key));
    }
    let below = sorted.partition_point(|&other| other < key);
    if sorted.get(below) == Some(&key) {
        (below, sorted.partition_point(|&other| other <= key))
    } else {
        (below, below)
    }
}
