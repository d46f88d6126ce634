//! The first step: each piece is written again, with its rows in the order of their ranges.
//!
//! Rows are ordered by group and then by score. Even ranges lie between two cut points. Each odd
//! range holds the rows that equal a cut point: a tie of any size falls in one, and needs no sort.

use crate::error::Result;
use crate::rank::key::{key_of, score_of, Key};
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::stream::disk::Scratch;
use crate::stream::rows::{Cell, Piece, Rows};
use crate::study::sample::BATCH;
use bytemuck::Pod;
use std::ops::Range;
use std::slice::from_ref;

/// With this many, a range of twice the intended size has a chance of four in a million.
const PROBES_PER_RANGE: usize = 32;

/// A group, a score and a row's number, packed so that one comparison orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(u128);

impl Position {
    #[inline]
    fn new(group: u32, score: f64, row: u32) -> Self {
        let key = (key_of(score) ^ Key::MIN) as u64;
        Self((u128::from(group) << 96) | (u128::from(key) << 32) | u128::from(row))
    }

    #[inline]
    pub fn group(self) -> u32 {
        (self.0 >> 96) as u32
    }

    #[inline]
    pub fn score(self) -> f64 {
        score_of((self.0 >> 32) as Key ^ Key::MIN)
    }

    #[inline]
    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }

    /// One or zero. The compiler would turn a comparison into a branch, so this subtracts.
    #[inline]
    fn is_below(self, other: Self) -> u32 {
        ((self.0 >> 32).wrapping_sub(other.0 >> 32) >> 127) as u32
    }

    #[inline]
    pub fn ties(&self, other: &Self) -> bool {
        self.0 >> 32 == other.0 >> 32
    }
}

/// One marker's rearranged rows.
pub(super) struct Ranged {
    /// The scores, until the placements overwrite them.
    pub values: Scratch,
    /// Twice a row's number among the usable rows of its piece, plus its class.
    pub tags: Scratch,
    groups: Option<Scratch>,
    masses: Option<Scratch>,
    subjects: Option<Scratch>,
    cuts: Vec<Position>,
    pieces: Vec<Layout>,
}

#[derive(Default)]
struct Layout {
    /// Where each range starts in the files, and where the last one ends.
    starts: Vec<usize>,
    /// For each range, the masses of the group that the next range starts with.
    tails: Vec<[f64; 2]>,
}

/// Some rows of one range.
pub(super) struct Loaded {
    /// Ascending.
    pub positions: Vec<Position>,
    tags: Vec<u32>,
    masses: Option<Vec<f64>>,
    subjects: Option<Vec<f64>>,
}

impl Loaded {
    #[inline]
    pub fn class(&self, position: Position) -> usize {
        self.tags[position.row()] as usize & 1
    }

    #[inline]
    fn sum(&self, amounts: Option<&Vec<f64>>, rows: &[Position]) -> [f64; 2] {
        rows.iter().fold([0.0; 2], |[controls, cases], &position| {
            let amount = amounts.map_or(1.0, |all| all[position.row()]);
            let as_case = amount * self.class(position) as f64;
            [controls + (amount - as_case), cases + as_case]
        })
    }

    #[inline]
    pub fn masses(&self, rows: &[Position]) -> [f64; 2] {
        self.sum(self.masses.as_ref(), rows)
    }

    /// Needs rows that were arranged `with_subjects`.
    pub fn subjects(&self, rows: &[Position]) -> [f64; 2] {
        self.sum(self.subjects.as_ref(), rows)
    }
}

#[inline]
pub(super) fn add(left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    [left[0] + right[0], left[1] + right[1]]
}

/// Rearranges every marker. Only a tally needs the subjects apart from their masses.
pub(super) fn arrange(rows: &Rows, with_subjects: bool, executor: Executor) -> Result<Vec<Ranged>> {
    let (table, probes) = (rows.table, probe(rows)?);
    let mut ranged = memory::try_collect((0..rows.markers.len()).map(|marker| {
        let file = |name: &str| Scratch::new(table.folder.join(format!("ranged_{name}_{marker}")));
        let file_if = |is_needed: bool, name: &str| is_needed.then(|| file(name)).transpose();
        Ok(Ranged {
            values: file("values")?,
            tags: file("tags")?,
            groups: file_if(table.groups > 1, "groups")?,
            masses: file_if(table.has_counts || table.has_weights, "masses")?,
            subjects: file_if(with_subjects && table.has_counts, "subjects")?,
            cuts: cut_points(&probes, marker)?,
            pieces: memory::with_capacity(rows.spans().len())?,
        })
    }))?;
    let layouts = executor.map(rows.spans(), |(): &mut (), span| {
        let (start, piece) = (span.start, rows.read(span)?);
        let markers = ranged.iter().zip(&piece.scores);
        memory::try_collect(markers.map(|(marker, scores)| marker.write(&piece, scores, start)))
    })?;
    for of_piece in layouts {
        ranged.iter_mut().zip(of_piece).for_each(|(marker, layout)| marker.pieces.push(layout));
    }
    Ok(ranged)
}

/// Rows at random, which affect the balance of the work but not its result.
fn probe(rows: &Rows) -> Result<Piece> {
    let mut random = fastrand::Rng::with_seed(0);
    let spans = (0..rows.spans().len() * PROBES_PER_RANGE).map(|_| {
        let row = random.usize(..rows.table.rows);
        row..row + 1
    });
    rows.read_spans(&memory::collect(spans)?)
}

fn cut_points(probes: &Piece, marker: usize) -> Result<Vec<Position>> {
    let scored = probes.cells.iter().zip(&probes.scores[marker]);
    let mut all = memory::collect(scored.map(|(cell, &at)| Position::new(cell.group, at, 0)))?;
    all.sort_unstable();
    let mut cuts = memory::collect(all.into_iter().step_by(PROBES_PER_RANGE).skip(1))?;
    cuts.dedup();
    Ok(cuts)
}

impl Ranged {
    pub fn ranges(&self) -> usize {
        2 * self.cuts.len() + 1
    }

    /// What all the rows of a range equal, if it is a tie.
    pub fn tie(&self, range: usize) -> Option<Position> {
        (range % 2 == 1).then(|| self.cuts[range / 2])
    }

    /// The lowest group that a range may hold. Any range after the last has none.
    pub fn first_group(&self, range: usize) -> u32 {
        let cut = range.checked_sub(1).map(|before| self.cuts.get(before / 2));
        cut.map_or(0, |cut| cut.map_or(u32::MAX, |cut| cut.group()))
    }

    /// The masses in a range of the group that the next range starts with. For a tie, that is all.
    pub fn tail(&self, range: usize) -> [f64; 2] {
        self.pieces.iter().map(|piece| piece.tails[range]).fold([0.0; 2], add)
    }

    /// Where a range's rows are in the files.
    pub fn spans(&self, range: usize) -> Result<Vec<Range<usize>>> {
        let span = |piece: &Layout| piece.starts[range]..piece.starts[range + 1];
        let mut spans = memory::collect(self.pieces.iter().map(span))?;
        spans.retain(|span| !span.is_empty());
        Ok(spans)
    }

    pub fn load(&self, spans: &[Range<usize>]) -> Result<Loaded> {
        let doubles = |file: &Option<Scratch>| file.as_ref().map(|it| it.read(spans)).transpose();
        let scores: Vec<f64> = self.values.read(spans)?;
        let groups = self.groups.as_ref().map(|file| file.read::<u32>(spans)).transpose()?;
        let mut positions = memory::collect(scores.iter().enumerate().map(|(row, &score)| {
            Position::new(groups.as_ref().map_or(0, |all| all[row]), score, row as u32)
        }))?;
        positions.sort_unstable();
        Ok(Loaded {
            positions,
            tags: self.tags.read(spans)?,
            masses: doubles(&self.masses)?,
            subjects: doubles(&self.subjects)?,
        })
    }

    /// A binary search among the cut points for each row. Many rows take each step together, so
    /// that the processor neither waits for a load nor guesses a branch.
    fn range_of_each(&self, cells: &[Cell], scores: &[f64]) -> Result<Vec<u32>> {
        let mut ranges: Vec<u32> = memory::zeroed(scores.len())?;
        let (mut positions, count) = ([Position(0); BATCH], self.cuts.len() as u32);
        let batches = cells.chunks(BATCH).zip(scores.chunks(BATCH));
        for (below, (cells, scores)) in ranges.chunks_mut(BATCH).zip(batches) {
            for (position, (cell, &score)) in positions.iter_mut().zip(cells.iter().zip(scores)) {
                *position = Position::new(cell.group, score, 0);
            }
            // Each step settles one bit of the number of cut points below a row. The last cut point
            // stands in for any past the end.
            for bit in (0..u32::BITS - count.leading_zeros()).rev() {
                for (below, &position) in below.iter_mut().zip(&positions) {
                    let cut = self.cuts[count.min(*below + (1 << bit)) as usize - 1];
                    *below += cut.is_below(position) << bit;
                }
            }
            for (range, position) in below.iter_mut().zip(&positions) {
                let below = count.min(*range);
                *range = 2 * below + u32::from(self.cuts.get(below as usize) == Some(position));
            }
        }
        Ok(ranges)
    }

    fn write(&self, piece: &Piece, scores: &[f64], start: usize) -> Result<Layout> {
        let mut starts: Vec<usize> = memory::zeroed(self.ranges() + 1)?;
        let mut tails: Vec<[f64; 2]> = memory::zeroed(self.ranges())?;
        let range_of_row = self.range_of_each(&piece.cells, scores)?;
        for (row, (&range, cell)) in range_of_row.iter().zip(&piece.cells).enumerate() {
            let range = range as usize;
            starts[range] += 1;
            if cell.group == self.first_group(range + 1) {
                tails[range][usize::from(cell.class)] += piece.mass(row);
            }
        }
        // Each count becomes the end of its range, and falls to its start as the rows are dealt.
        starts.iter_mut().fold(start, |end, count| {
            *count += end;
            *count
        });
        let mut order: Vec<u32> = memory::zeroed(scores.len())?;
        for (row, &range) in range_of_row.iter().enumerate() {
            starts[range as usize] -= 1;
            order[starts[range as usize] - start] = row as u32;
        }
        let tag = |row: usize| 2 * row as u32 + u32::from(piece.cells[row].class);
        write_in_order(Some(&self.values), start, &order, |row| scores[row])?;
        write_in_order(Some(&self.tags), start, &order, tag)?;
        write_in_order(self.groups.as_ref(), start, &order, |row| piece.cells[row].group)?;
        write_in_order(self.masses.as_ref(), start, &order, |row| piece.mass(row))?;
        write_in_order(self.subjects.as_ref(), start, &order, |row| piece.count(row))?;
        Ok(Layout { starts, tails })
    }
}

fn write_in_order<T: Pod>(
    file: Option<&Scratch>,
    start: usize,
    order: &[u32],
    value: impl Fn(usize) -> T,
) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let values = memory::collect(order.iter().map(|&row| value(row as usize)))?;
    file.write(from_ref(&(start..start + order.len())), &values)
}
