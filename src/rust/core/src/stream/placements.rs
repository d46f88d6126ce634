//! The second step: each score is replaced by the mass of the other class below it in its group,
//! with ties as half.

use crate::error::Result;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::stream::ranges::{add, Position, Ranged};
use std::slice::from_ref;

/// Sums over the rows of one group.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub masses: [f64; 2],
    /// The mass of the pairs in which the case scores higher.
    wins: f64,
}

impl Totals {
    pub fn area(self) -> f64 {
        self.wins / (self.masses[0] * self.masses[1])
    }

    /// Passes rows that tie, and returns the placements of a control and of a case among them.
    #[inline]
    fn pass(&mut self, carried: [f64; 2], tied: [f64; 2]) -> [f64; 2] {
        let below = |class: usize| carried[class] + self.masses[class] + tied[class] / 2.0;
        let placements = [below(1), below(0)];
        self.wins += tied[1] * placements[1];
        self.masses = add(self.masses, tied);
        placements
    }
}

/// Returns the totals of each group.
pub(super) fn place(marker: &Ranged, groups: usize, executor: Executor) -> Result<Vec<Totals>> {
    // What the ranges before each range hold of its first group.
    let mut carried = [0.0; 2];
    let tasks = memory::collect((0..marker.ranges()).map(|range| {
        let goes_on = marker.first_group(range) == marker.first_group(range + 1);
        let next = add(if goes_on { carried } else { [0.0; 2] }, marker.tail(range));
        (range, std::mem::replace(&mut carried, next))
    }))?;
    let parts = executor.map(tasks.into_iter(), |(): &mut (), (range, carried)| {
        match marker.tie(range) {
            Some(tie) => Ok(vec![(tie.group(), place_tie(marker, range, carried)?)]),
            None => place_range(marker, range, carried),
        }
    })?;
    let mut totals = memory::collect((0..groups).map(|_| Totals::default()))?;
    for (group, part) in parts.into_iter().flatten() {
        let total = &mut totals[group as usize];
        *total = Totals { masses: add(total.masses, part.masses), wins: total.wins + part.wins };
    }
    Ok(totals)
}

/// A tie may be of any size, so it is read a span at a time.
fn place_tie(marker: &Ranged, range: usize, carried: [f64; 2]) -> Result<Totals> {
    let mut totals = Totals::default();
    let by_class = totals.pass(carried, marker.tail(range));
    for span in marker.spans(range)? {
        let tags: Vec<u32> = marker.tags.read(from_ref(&span))?;
        let placements = memory::collect(tags.iter().map(|&tag| by_class[tag as usize & 1]))?;
        marker.values.write(from_ref(&span), &placements)?;
    }
    Ok(totals)
}

fn place_range(marker: &Ranged, range: usize, carried: [f64; 2]) -> Result<Vec<(u32, Totals)>> {
    let spans = marker.spans(range)?;
    let rows = marker.load(&spans)?;
    let mut placements: Vec<f64> = memory::zeroed(rows.positions.len())?;
    let mut found = Vec::new();
    for of_group in rows.positions.chunk_by(|left, right| left.group() == right.group()) {
        let group = of_group[0].group();
        let carried = if group == marker.first_group(range) { carried } else { [0.0; 2] };
        let mut totals = Totals::default();
        for tied in of_group.chunk_by(Position::ties) {
            let by_class = totals.pass(carried, rows.masses(tied));
            tied.iter().for_each(|&at| placements[at.row()] = by_class[rows.class(at)]);
        }
        memory::push(&mut found, (group, totals))?;
    }
    marker.values.write(&spans, &placements)?;
    Ok(found)
}
