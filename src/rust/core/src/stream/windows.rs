//! The second step: each range goes to the measure, as rows in memory do.
//!
//! A window holds one group's rows in one range, and lumps for its rows below and above. That gives
//! the measure's terms for the scores in the range (see [`Join`]), and wrong ones for the lumps.
//!
//! * For a sum, the wrong terms cancel when the same window is estimated again with its own rows
//!   lumped too. The value is that of a curve with a lump for each range, plus each window's
//!   difference. Influences are derivatives, so they add up in the same way.
//! * For the largest term, the best window has the value and the influences of the whole group.
//!
//! Either way a row's influence is a constant for its range and class, perhaps plus its influence
//! in its own window, which takes the place of its score in the file.

use crate::error::Result;
use crate::measure::estimator::estimate_one;
use crate::measure::influence::Influence;
use crate::measure::{Join, Measure};
use crate::rank::key::{key_of, score_of};
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::stream::disk::SPARE;
use crate::stream::in_order::fold_in_order;
use crate::stream::ranges::{add, Loaded, Ranged};
use crate::stream::rows::Cell;
use crate::study::sample::{Class, Column, Outcome, Sample};

/// One marker's windows, put together.
pub(super) struct Joined {
    /// For each group.
    pub values: Vec<f64>,
    pub masses: Vec<[f64; 2]>,
    /// For each range. Only its first and its last group can reach beyond it.
    mends: Vec<[Mend; 2]>,
}

/// What turns the numbers in the file into the influences of one group in one range.
#[derive(Clone, Copy)]
struct Mend {
    group: u32,
    is_stored: bool,
    offset: [f64; 2],
}

const NO_MEND: Mend = Mend { group: u32::MAX, is_stored: true, offset: [0.0; 2] };

/// A value, and the influences of the lumps `[below, own, above]`. A window has no own lump.
#[derive(Clone, Copy)]
struct Seen {
    value: f64,
    lumps: [[f64; 2]; 3],
}

const BELOW: usize = 0;
const OWN: usize = 1;
const ABOVE: usize = 2;

/// One group in one range. Nothing is stored for a tie, whose window has only lumps.
struct Part {
    group: u32,
    range: usize,
    is_stored: bool,
    middle: f64,
    masses: [f64; 2],
    window: Seen,
    lumped: Seen,
}

pub(super) fn estimate(
    measure: &dyn Measure,
    join: Join,
    marker: &Ranged,
    groups: usize,
    executor: Executor,
) -> Result<Joined> {
    let ranges = marker.cuts().ranges();
    let windows = Windows::new(measure, marker)?;
    let mut joined = Joined {
        values: memory::collect((0..groups).map(|_| f64::NAN))?,
        masses: memory::zeroed(groups)?,
        mends: memory::collect((0..ranges).map(|_| [NO_MEND; 2]))?,
    };
    let mut open: Vec<Part> = Vec::new();
    let add_parts = |parts: Vec<Part>| {
        parts.into_iter().try_for_each(|part| {
            if open.first().is_some_and(|first| first.group != part.group) {
                joined.add_group(measure, join, &open)?;
                open.clear();
            }
            memory::push(&mut open, part)
        })
    };
    fold_in_order(0..ranges, executor, |range| windows.of_range(range), add_parts)?;
    joined.add_group(measure, join, &open)?;
    Ok(joined)
}

impl Joined {
    #[inline]
    pub fn influence(&self, range: usize, cell: Cell, stored: f64) -> f64 {
        let mut mends = self.mends[range].iter();
        let mend = mends.find(|mend| mend.group == cell.group).unwrap_or(&NO_MEND);
        mend.offset[usize::from(cell.class & 1)] + if mend.is_stored { stored } else { 0.0 }
    }

    fn add_group(&mut self, measure: &dyn Measure, join: Join, parts: &[Part]) -> Result<()> {
        let Some(first) = parts.first() else { return Ok(()) };
        let (value, mends) = match join {
            _ if parts.len() == 1 => (first.window.value, vec![first.own_mend()]),
            Join::Sum => sum(measure, parts)?,
            Join::Largest => largest(parts)?,
        };
        self.values[first.group as usize] = value;
        self.masses[first.group as usize] =
            parts.iter().map(|part| part.masses).fold([0.0; 2], add);
        if parts.len() > 1 || !first.is_stored {
            for (part, mend) in parts.iter().zip(mends) {
                let own = &mut self.mends[part.range];
                own[usize::from(own[0].group != NO_MEND.group)] = mend;
            }
        }
        Ok(())
    }
}

impl Part {
    /// Gives the influences in the part's own window.
    fn own_mend(&self) -> Mend {
        Mend { group: self.group, is_stored: self.is_stored, offset: self.window.lumps[OWN] }
    }

    /// What opening this part's lump does to the influence of the rows on one side of it.
    fn change(&self, side: usize) -> [f64; 2] {
        less(self.window.lumps[side], self.lumped.lumps[side])
    }
}

fn less(left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    [left[0] - right[0], left[1] - right[1]]
}

fn sum(measure: &dyn Measure, parts: &[Part]) -> Result<(f64, Vec<Mend>)> {
    let mut coarse = Window::default();
    parts.iter().try_for_each(|part| coarse.add_lump(part.middle, part.masses))?;
    let coarse = coarse.estimate(measure)?;
    let mut from_below = [0.0; 2];
    let mut mends = memory::collect(parts.iter().enumerate().map(|(at, part)| {
        let (own, shift) = (part.own_mend(), less(lump(&coarse, 2 * at), part.lumped.lumps[OWN]));
        let offset = add(add(own.offset, shift), from_below);
        from_below = add(from_below, part.change(ABOVE));
        Mend { offset, ..own }
    }))?;
    let mut from_above = [0.0; 2];
    for (mend, part) in mends.iter_mut().zip(parts).rev() {
        mend.offset = add(mend.offset, from_above);
        from_above = add(from_above, part.change(BELOW));
    }
    // An infinite loss stays so, though its lump may have one too.
    let change = |part: &Part| match part.window.value {
        f64::INFINITY => f64::INFINITY,
        value => value - part.lumped.value,
    };
    let changes: f64 = parts.iter().map(change).sum();
    Ok((coarse.value + changes, mends))
}

fn largest(parts: &[Part]) -> Result<(f64, Vec<Mend>)> {
    let best = parts.iter().max_by(|one, other| one.window.value.total_cmp(&other.window.value));
    let best = best.unwrap_or(&parts[0]);
    let mends = parts.iter().map(|part| {
        if part.range == best.range {
            return part.own_mend();
        }
        let offset = best.window.lumps[if part.range < best.range { BELOW } else { ABOVE }];
        Mend { group: part.group, is_stored: false, offset }
    });
    Ok((best.window.value, memory::collect(mends)?))
}

/// The influences of the lump whose control is at `row`.
fn lump(found: &Influence, row: usize) -> [f64; 2] {
    [0, 1].map(|class| found.of_row(row + class, class))
}

#[derive(Default)]
struct Window {
    scores: Vec<f64>,
    classes: Vec<Class>,
    masses: Vec<f64>,
}

impl Window {
    fn add_row(&mut self, score: f64, class: Class, mass: f64) -> Result<()> {
        memory::push(&mut self.scores, score)?;
        memory::push(&mut self.classes, class)?;
        memory::push(&mut self.masses, mass)
    }

    fn add_lump(&mut self, score: f64, [controls, cases]: [f64; 2]) -> Result<()> {
        self.add_row(score, 0, controls)?;
        self.add_row(score, 1, cases)
    }

    fn estimate(&self, measure: &dyn Measure) -> Result<Influence> {
        let sample =
            Sample::new(Column::Real(&self.scores), Outcome::Classes(&self.classes), false)?;
        estimate_one(measure, sample, Some(&self.masses), Executor::new(1))
    }

    /// The lowest and the highest score, and the masses of the classes.
    fn summary(&self) -> ([f64; 2], [f64; 2]) {
        let keys = self.scores.iter().map(|&score| key_of(score));
        let (low, high) =
            keys.fold((i64::MAX, i64::MIN), |(low, high), key| (low.min(key), high.max(key)));
        let masses =
            self.classes.iter().zip(&self.masses).fold([0.0; 2], |sums, (&class, &mass)| {
                add(sums, if class == 0 { [mass, 0.0] } else { [0.0, mass] })
            });
        ([score_of(low), score_of(high)], masses)
    }

    /// Adds lumps just outside the scores `[lowest, highest]`, and estimates.
    fn between(
        &mut self,
        measure: &dyn Measure,
        [lowest, highest]: [f64; 2],
        [below, above]: [[f64; 2]; 2],
    ) -> Result<(Seen, Influence)> {
        let rows = self.scores.len();
        // The key next to zero is that of -0.0, which ties with it.
        self.add_lump(score_of(key_of(lowest) - 1 - i64::from(lowest == 0.0)), below)?;
        self.add_lump(score_of(key_of(highest) + 1), above)?;
        let found = self.estimate(measure)?;
        let lumps = [lump(&found, rows), [0.0; 2], lump(&found, rows + 2)];
        Ok((Seen { value: found.value, lumps }, found))
    }
}

struct Windows<'a> {
    measure: &'a dyn Measure,
    marker: &'a Ranged,
    /// For each range, the masses of its first group below it, and of its last group above it.
    outside: Vec<[[f64; 2]; 2]>,
}

impl<'a> Windows<'a> {
    fn new(measure: &'a dyn Measure, marker: &'a Ranged) -> Result<Self> {
        let (cuts, ends) = (marker.cuts(), &marker.ends);
        let mut outside: Vec<[[f64; 2]; 2]> = memory::zeroed(cuts.ranges())?;
        let passed_on = |range: usize, masses: [f64; 2]| {
            let has_one_group = cuts.first_group(range) == cuts.first_group(range + 1);
            masses.map(|mass| if has_one_group { mass } else { 0.0 })
        };
        for range in 1..outside.len() {
            outside[range][0] =
                add(passed_on(range - 1, outside[range - 1][0]), ends[range - 1].tail);
        }
        for range in (1..outside.len()).rev() {
            outside[range - 1][1] = add(passed_on(range, outside[range][1]), ends[range].head);
        }
        Ok(Self { measure, marker, outside })
    }

    fn of_range(&self, range: usize) -> Result<Vec<Part>> {
        let (marker, mut parts) = (self.marker, Vec::new());
        if let Some(tie) = marker.cuts().tie(range) {
            let (group, lowest, masses) = (tie.group(), tie.score(), marker.ends[range].head);
            let lumped = self.lumped([lowest; 2], masses, self.outside[range])?;
            parts.push(Part {
                group,
                range,
                is_stored: false,
                middle: lowest,
                masses,
                window: lumped,
                lumped,
            });
            return Ok(parts);
        }
        let Loaded { scores, classes, groups, masses, .. } =
            marker.load(range, 0..marker.pieces())?;
        if scores.is_empty() {
            return Ok(parts);
        }
        let masses = masses.map_or_else(|| ones(scores.len()), Ok)?;
        let all = Window { scores, classes, masses };
        let Some(groups) = groups else {
            let (part, influences) = self.part(range, 0, all)?;
            return marker.overwrite(range, &influences).map(|()| vec![part]);
        };
        let mut sorted = memory::collect(groups.iter().copied().zip(0..groups.len() as u32))?;
        sorted.sort_unstable();
        let mut influences: Vec<f64> = memory::zeroed(groups.len())?;
        for own in sorted.chunk_by(|left, right| left.0 == right.0) {
            let (rows, mut window) = (own.iter().map(|&(_, row)| row as usize), Window::default());
            for row in rows.clone() {
                window.add_row(all.scores[row], all.classes[row], all.masses[row])?;
            }
            let (part, found) = self.part(range, own[0].0, window)?;
            rows.zip(found).for_each(|(row, influence)| influences[row] = influence);
            memory::push(&mut parts, part)?;
        }
        marker.overwrite(range, &influences).map(|()| parts)
    }

    /// Also returns the influences of the window's rows.
    fn part(&self, range: usize, group: u32, mut rows: Window) -> Result<(Part, Vec<f64>)> {
        let outside = [0, 1].map(|side| match self.marker.cuts().first_group(range + side) {
            reaching if reaching == group => self.outside[range][side],
            _ => [0.0; 2],
        });
        let ((ends, masses), len) = (rows.summary(), rows.scores.len());
        let (window, found) = rows.between(self.measure, ends, outside)?;
        let is_whole = outside == [[0.0; 2]; 2];
        let lumped = if is_whole { window } else { self.lumped(ends, masses, outside)? };
        let part =
            Part { group, range, is_stored: true, middle: middle(ends), masses, window, lumped };
        Ok((part, found.into_rows(&rows.classes[..len])?))
    }

    fn lumped(&self, ends: [f64; 2], masses: [f64; 2], outside: [[f64; 2]; 2]) -> Result<Seen> {
        let mut window = Window::default();
        window.add_lump(middle(ends), masses)?;
        let (mut seen, found) = window.between(self.measure, ends, outside)?;
        seen.lumps[OWN] = lump(&found, 0);
        Ok(seen)
    }
}

/// Where a range's own lump lies. At a risk of 0 or 1, one of its classes has an infinite log loss.
fn middle(ends: [f64; 2]) -> f64 {
    let [low, high] = ends.map(key_of);
    score_of((low >> 1) + (high >> 1) + (low & high & 1))
}

/// With room for the lumps.
fn ones(len: usize) -> Result<Vec<f64>> {
    let mut ones = memory::with_capacity(len + SPARE)?;
    ones.resize(len, 1.0);
    Ok(ones)
}
