//! The tally of one marker, or a thinned one if it has too many distinct scores.

use crate::error::Result;
use crate::runtime::executor::{lock, Executor};
use crate::runtime::memory;
use crate::stream::ranges::{add, arrange, Position};
use crate::stream::rows::{Marker, Rows, Scale, Table};
use std::ops::Range;
use std::slice::from_ref;
use std::sync::Mutex;

/// Running sums of weights that differ by less than this share of the total count as equal.
const ROUNDING: f64 = 1e-13;

/// The `[controls, cases]` whose scores run from `lowest` to `highest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub lowest: f64,
    pub highest: f64,
    pub masses: [f64; 2],
    pub subjects: [f64; 2],
}

#[derive(Default)]
pub struct Tallied {
    /// The number of distinct scores.
    pub size: usize,
    /// Ascending. Empty if there are too many and no thinning was asked for.
    pub lines: Vec<Line>,
}

/// Keeps up to `most` distinct scores. With more, `thin` merges them into about that many lines,
/// given the classes' total masses. The table must have one group.
pub fn tally(
    table: Table,
    marker: Marker,
    most: usize,
    thin: Option<f64>,
    executor: Executor,
) -> Result<Tallied> {
    let ranged = executor.step(0, 2, |executor| {
        arrange(&Rows::new(table, from_ref(&marker), Scale::Shared, executor)?, true, executor)
    })?;
    let ranged = &ranged[0];
    let last = ranged.ranges() - 1;
    // The last range has no tail, since no other follows it.
    let rest = ranged.load(&ranged.spans(last)?)?;
    let totals = (0..last).map(|range| ranged.tail(range)).fold(rest.masses(&rest.positions), add);
    drop(rest);
    let mut sweep = Sweep { most, thin, totals, ..Sweep::default() };
    let shared = Mutex::new(&mut sweep);
    let visit = |(): &mut (), range: usize| {
        let (spans, mut sweep) = (ranged.spans(range)?, lock(&shared));
        let mut read = |spans: &[Range<usize>]| {
            let rows = ranged.load(spans)?;
            rows.positions.chunk_by(Position::ties).try_for_each(|tied| {
                let (masses, subjects) = (rows.masses(tied), rows.subjects(tied));
                let score = tied[0].score();
                sweep.add(Line { lowest: score, highest: score, masses, subjects })
            })
        };
        match ranged.tie(range) {
            Some(_) => spans.chunks(1).try_for_each(read),
            None => read(&spans),
        }
    };
    executor.for_rows(0).step(1, 2, |executor| executor.for_each(0..last + 1, visit))?;
    sweep.close()?;
    let lines = if sweep.size <= most { sweep.full } else { sweep.thinned };
    Ok(Tallied { size: sweep.size, lines })
}

#[derive(Default)]
struct Sweep {
    most: usize,
    thin: Option<f64>,
    totals: [f64; 2],
    through: [f64; 2],
    /// The latest score, of which more rows may come.
    open: Option<Line>,
    size: usize,
    full: Vec<Line>,
    thinned: Vec<Line>,
    run: Option<f64>,
}

impl Line {
    fn merge(&mut self, next: Self) {
        self.highest = next.highest;
        self.masses = add(self.masses, next.masses);
        self.subjects = add(self.subjects, next.subjects);
    }
}

impl Sweep {
    fn add(&mut self, line: Line) -> Result<()> {
        match &mut self.open {
            Some(open) if open.lowest == line.lowest => open.merge(line),
            _ => {
                self.close()?;
                self.open = Some(line);
            }
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some(line) = self.open.take() else { return Ok(()) };
        self.size += 1;
        if self.size <= self.most {
            memory::push(&mut self.full, line)?;
        }
        let Some(thin) = self.thin else { return Ok(()) };
        self.through = add(self.through, line.masses);
        let shares = [0, 1].map(|class| self.through[class] / self.totals[class]);
        // A run also starts at each score that a class's median is made of, which keeps the medians.
        let passed = |limit: f64| shares.iter().filter(|&&share| share > limit).count() as f64;
        let step = ((shares[0] + shares[1]) / 2.0 * thin + 0.5).floor();
        let run = step + passed(0.5 - ROUNDING) + passed(0.5 + ROUNDING);
        let goes_on = self.run.replace(run).is_some_and(|before| before.total_cmp(&run).is_eq());
        match self.thinned.last_mut().filter(|_| goes_on) {
            Some(last) => last.merge(line),
            None => memory::push(&mut self.thinned, line)?,
        }
        Ok(())
    }
}
