//! The geometry of a curve: its rates, its areas, and points on it.

mod columns;
pub mod criterion;
pub(crate) mod replicate;
pub mod tally;
pub mod thin;

use crate::error::{same_length, Error, Result};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Specificity,
    Sensitivity,
}

impl Axis {
    pub fn other(self) -> Self {
        match self {
            Self::Specificity => Self::Sensitivity,
            Self::Sensitivity => Self::Specificity,
        }
    }
}

/// The part of a curve between two proportions on one axis.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub axis: Axis,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Location {
    /// The point of the curve, unless the location lies between two.
    pub point: Option<usize>,
    /// The rate on the other axis.
    pub other: f64,
}

/// Points from the lowest threshold, where every row is called a case, to the highest.
pub trait Curve {
    /// At least one.
    fn points(&self) -> usize;

    /// The true negatives and the false negatives.
    fn below(&self, point: usize) -> [f64; 2];

    /// The mass of `[controls, cases]`.
    fn totals(&self) -> [f64; 2] {
        self.below(self.points() - 1)
    }

    /// A rate times `unit`. Whether a rate equals a number that the user gave depends on
    /// rounding, so it is compared in the user's unit.
    fn rate(&self, axis: Axis, point: usize, unit: f64) -> f64 {
        let (below, [controls, cases]) = (self.below(point), self.totals());
        match axis {
            Axis::Specificity => below[0] / controls * unit,
            Axis::Sensitivity => (cases - below[1]) / cases * unit,
        }
    }

    /// Twice the pairs won by the cases on the segments that start at `points`.
    fn doubled_wins(&self, points: Range<usize>) -> f64 {
        points
            .map(|point| {
                let (from, to) = (self.below(point), self.below(point + 1));
                (to[1] - from[1]) * (from[0] + to[0])
            })
            .sum()
    }

    fn area(&self) -> f64 {
        let [controls, cases] = self.totals();
        (self.doubled_wins(0..self.points() - 1) / (2.0 * controls * cases)).clamp(0.0, 1.0)
    }

    /// The trapezoidal area within a band.
    fn partial_area(&self, band: Band) -> f64 {
        let at = |step| {
            let point = self.along(band.axis, step);
            (self.rate(band.axis, point, 1.0), self.rate(band.axis.other(), point, 1.0))
        };
        let first = first_where(self.points(), |step| at(step).0 > band.low).max(1);
        let (mut x0, mut y0) = at(first - 1);
        let mut area = 0.0;
        for step in first..self.points() {
            let (x1, y1) = at(step);
            let (left, right) = (x0.max(band.low), x1.min(band.high));
            if left < right {
                area +=
                    (right - left) * (y0 + (y1 - y0) * (((left + right) / 2.0 - x0) / (x1 - x0)));
            }
            if x1 >= band.high {
                break;
            }
            (x0, y0) = (x1, y1);
        }
        area
    }

    /// Numbers the points so that the rate on `axis` rises.
    fn along(&self, axis: Axis, step: usize) -> usize {
        match axis {
            Axis::Specificity => step,
            Axis::Sensitivity => self.points() - 1 - step,
        }
    }

    /// Where the rate on `axis` equals `target`. Of several such points, the best on the other axis.
    fn locate(&self, axis: Axis, target: f64, unit: f64) -> Location {
        let rate = |axis_read, step| self.rate(axis_read, self.along(axis, step), unit);
        let step = first_where(self.points() - 1, |step| rate(axis, step) >= target);
        let (x1, y1) = (rate(axis, step), rate(axis.other(), step));
        if step == 0 || x1 <= target {
            return Location { point: Some(self.along(axis, step)), other: y1 };
        }
        let (x0, y0) = (rate(axis, step - 1), rate(axis.other(), step - 1));
        Location { point: None, other: y0 + (y1 - y0) * ((target - x0) / (x1 - x0)) }
    }
}

/// The first of `0..len` at which `holds` turns true, or `len`.
pub(crate) fn first_where(len: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}

/// A finite number above `low` and no higher than `high`: the midpoint, if there is one.
#[inline]
pub fn threshold_between(low: f64, high: f64) -> f64 {
    let midpoint = (low + high) / 2.0;
    if low < midpoint && midpoint.is_finite() {
        return midpoint;
    }
    let candidate = match (low.is_finite(), high.is_finite()) {
        (true, true) => low / 2.0 + high / 2.0,
        (true, false) => (low + low.abs().max(1.0)).min(f64::MAX),
        (false, true) => (high - high.abs().max(1.0)).max(f64::MIN),
        (false, false) => 0.0,
    };
    if low < candidate {
        candidate
    } else {
        high
    }
}

/// A curve given by its stored rates, such as a smoothed one.
pub struct Rates<'a> {
    specificities: &'a [f64],
    sensitivities: &'a [f64],
    unit: f64,
    totals: [f64; 2],
    counted: bool,
}

impl<'a> Rates<'a> {
    /// With `counted`, the rates are ratios of whole numbers, which rounding recovers.
    pub fn new(
        [specificities, sensitivities]: [&'a [f64]; 2],
        unit: f64,
        totals: [f64; 2],
        counted: bool,
    ) -> Result<Self> {
        same_length(specificities.len(), sensitivities.len())?;
        if specificities.is_empty() {
            return Err(Error::Invalid("curve"));
        }
        Ok(Self { specificities, sensitivities, unit, totals, counted })
    }
}

impl Curve for Rates<'_> {
    fn points(&self) -> usize {
        self.specificities.len()
    }

    fn below(&self, point: usize) -> [f64; 2] {
        let [controls, cases] = self.totals;
        let true_negatives = self.specificities[point] / self.unit * controls;
        let false_negatives = cases - self.sensitivities[point] / self.unit * cases;
        [true_negatives, false_negatives].map(|mass| if self.counted { mass.round() } else { mass })
    }

    fn totals(&self) -> [f64; 2] {
        self.totals
    }

    fn rate(&self, axis: Axis, point: usize, unit: f64) -> f64 {
        let stored = match axis {
            Axis::Specificity => self.specificities[point],
            Axis::Sensitivity => self.sensitivities[point],
        };
        stored * (unit / self.unit)
    }
}
