//! The covariate-adjusted curve: the distribution, over the cases, of the share of a case's own
//! controls that score higher. A case that is tied with some of them is spread evenly over their
//! share, so that the area under the curve is the adjusted area.

use crate::error::Result;
use crate::inference::adjustment::Adjusted;
use crate::inference::groups::for_each_set;
use crate::rank::distinct::weigh_scores;
use crate::runtime::memory;
use crate::runtime::scale::normaliser;

pub struct Corner {
    pub specificity: f64,
    pub sensitivity: f64,
}

/// At a false positive rate, the curve rises by `jump` and its slope changes by `bend`.
struct Change {
    rate: f64,
    jump: f64,
    bend: f64,
}

impl Adjusted<'_> {
    /// The first marker's curve, from the highest specificity down. It has no corners if no stratum
    /// has both classes.
    pub fn curve(&self) -> Result<Vec<Corner>> {
        let cases: f64 = self.cells.complete().map(|(_, totals)| totals[1]).sum();
        if cases == 0.0 {
            return Ok(Vec::new());
        }
        let by_stratum = for_each_set(
            &[&self.markers[..1]],
            self.design,
            self.cells.several_strata(),
            self.executor,
            |markers, design, executor| {
                let masses = memory::collect((0..markers[0].rows()).map(|row| design.mass(row)))?;
                Ok(weigh_scores(&markers[0], &masses, executor)?.1)
            },
        )?;
        let mut changes = Vec::new();
        for rate in [0.0, 1.0] {
            memory::push(&mut changes, Change { rate, jump: 0.0, bend: 0.0 })?;
        }
        for (stratum, _) in self.cells.complete() {
            place_cases(&by_stratum[stratum], normaliser(cases), &mut changes)?;
        }
        corners(changes)
    }
}

/// `by_score` has a stratum's `[controls, cases]` at each score, ascending.
fn place_cases(by_score: &[[f64; 2]], scale: f64, changes: &mut Vec<Change>) -> Result<()> {
    let mut total = Sum::default();
    by_score.iter().rev().for_each(|masses| total.add(masses[0]));
    // Equal rates of different strata may differ in their last digits.
    let rate = |passed: &Sum| (passed.value() / total.value() * 1e12).round() / 1e12;
    let mut passed = Sum::default();
    for &[controls, cases] in by_score.iter().rev() {
        let from = rate(&passed);
        passed.add(controls);
        let (to, mass) = (rate(&passed), cases * scale);
        if mass > 0.0 && from == to {
            memory::push(changes, Change { rate: from, jump: mass, bend: 0.0 })?;
        } else if mass > 0.0 {
            let slope = mass / (to - from);
            memory::push(changes, Change { rate: from, jump: 0.0, bend: slope })?;
            memory::push(changes, Change { rate: to, jump: 0.0, bend: -slope })?;
        }
    }
    Ok(())
}

fn corners(mut changes: Vec<Change>) -> Result<Vec<Corner>> {
    changes.sort_unstable_by(|a, b| a.rate.total_cmp(&b.rate));
    let mut corners = Vec::new();
    let (mut height, mut slope, mut last_rate) = (Sum::default(), Sum::default(), 0.0);
    for here in changes.chunk_by(|a, b| a.rate == b.rate) {
        let rate = here[0].rate;
        let corner = |height: &Sum| Corner { specificity: 1.0 - rate, sensitivity: height.value() };
        height.add(slope.value().max(0.0) * (rate - last_rate));
        memory::push(&mut corners, corner(&height))?;
        for change in here {
            height.add(change.jump);
            slope.add(change.bend);
        }
        if here.iter().any(|change| change.jump > 0.0) {
            memory::push(&mut corners, corner(&height))?;
        }
        last_rate = rate;
    }
    corners.iter_mut().for_each(|corner| corner.sensitivity /= height.value());
    Ok(corners)
}

/// A sum that keeps what rounding takes off it. A steep slope that is added and later taken away
/// would otherwise wipe out the gentle ones.
#[derive(Default)]
struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    fn add(&mut self, term: f64) {
        let rounded = self.rounded + term;
        let taken = rounded - self.rounded;
        self.lost += (self.rounded - (rounded - taken)) + (term - taken);
        self.rounded = rounded;
    }

    fn value(&self) -> f64 {
        self.rounded + self.lost
    }
}
