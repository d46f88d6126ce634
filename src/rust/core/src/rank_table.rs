//! Ranks any key against the keys of one bucket, without sorting them.
//!
//! A counting sort spreads the keys over as many cells as there are keys. A rank is the start of
//! a cell plus a few branch-free comparisons. Only crowded cells are sorted and searched.

use crate::error::Result;
use crate::key::Key;
use crate::memory;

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
        ((u128::from(key.wrapping_sub(self.low) as u64) * u128::from(self.scale)) >> 64) as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ranks<'a> {
    keys: &'a [Key],
    starts: &'a [u32],
    cells: Cells,
}

impl RankTable {
    pub fn load(&mut self, lists: &[Vec<&mut [Key]>]) -> Result<Ranks<'_>> {
        let blocks = || lists.iter().flatten().map(|block| &**block);
        let len: usize = blocks().map(<[Key]>::len).sum();
        let (mut low, mut high) = if len == 0 { (0, 0) } else { (Key::MAX, Key::MIN) };
        for block in blocks() {
            low = block.iter().copied().fold(low, Key::min);
            high = block.iter().copied().fold(high, Key::max);
        }
        let width = u128::from(high.abs_diff(low)) + 1;
        let scale = u64::try_from(((len as u128) << 64) / width).unwrap_or(u64::MAX);
        let cells = Cells { low, high, scale };

        memory::refill(&mut self.starts, cells.of(high) + 2, 0)?;
        memory::refill(&mut self.keys, len + WINDOW, Key::MAX)?;
        memory::make_room(&mut self.crowded, len / WINDOW)?;
        let (starts, keys) = (self.starts.as_mut_slice(), self.keys.as_mut_slice());
        for block in blocks() {
            block.iter().for_each(|&key| starts[cells.of(key)] += 1);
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
            for &key in block {
                let start = &mut starts[cells.of(key)];
                *start -= 1;
                keys[*start as usize] = key;
            }
        }
        for &cell in &self.crowded {
            keys[starts[cell] as usize..starts[cell + 1] as usize].sort_unstable();
        }
        Ok(Ranks { keys, starts, cells })
    }
}

impl Ranks<'_> {
    /// How many keys are below `key`, and how many are not above it.
    #[inline(always)]
    fn bounds(self, key: Key) -> (usize, usize) {
        let cell = self.cells.of(key.max(self.cells.low).min(self.cells.high));
        let (end, start) = (self.starts[cell + 1] as usize, self.starts[cell] as usize);
        let (below, not_above) = if end - start <= WINDOW {
            // Keys past the end of the cell are all greater, and add nothing.
            let window = &self.keys[start..start + WINDOW];
            (
                window.iter().map(|&other| usize::from(other < key)).sum(),
                window.iter().map(|&other| usize::from(other <= key)).sum(),
            )
        } else {
            search(&self.keys[start..end], key)
        };
        (start + below, start + not_above)
    }

    #[inline(always)]
    pub fn below(self, key: Key) -> usize {
        self.bounds(key).0
    }

    /// Twice the number of keys below `key`, plus the number equal to it.
    #[inline(always)]
    pub fn doubled_midrank(self, key: Key) -> usize {
        let (below, not_above) = self.bounds(key);
        below + not_above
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
