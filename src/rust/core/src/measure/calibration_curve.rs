//! The calibration curve: a logistic fit on a natural cubic spline of the risk's log odds.
//!
//! Such a spline follows from its values at the knots, so those are all that R needs.

use crate::error::Result;
use crate::measure::logistic::{Fit, Fitted, Logits};
use crate::measure::slope::fit_line;
use crate::runtime::memory;

/// Harrell's quantiles for four knots (Regression Modeling Strategies, 2015, section 2.4.6).
const QUANTILES: [f64; 4] = [0.05, 0.35, 0.65, 0.95];

/// One of the numbers that make up the curve.
pub enum CurvePart {
    /// The log odds of a knot, which count as fixed.
    Knot(usize),
    /// What the curve adds to them.
    Shift(usize),
}

impl CurvePart {
    /// The knots come first, and then the shifts.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        let count = QUANTILES.len();
        (0..2 * count)
            .map(move |at| if at < count { Self::Knot(at) } else { Self::Shift(at - count) })
    }
}

impl Fitted for CurvePart {
    fn read(&self, logits: &Logits) -> Result<Option<(f64, Vec<[f64; 2]>)>> {
        let Some(line) = fit_line(logits) else { return Ok(None) };
        let knots = shared_knots(logits, &line)?;
        Ok(Some(match *self {
            Self::Knot(at) => (knots[at], memory::zeroed(logits.points.len())?),
            Self::Shift(at) => match fit_spline(logits, &line, knots) {
                Some(spline) => shift_at(logits, &spline, knots[at])?,
                None => shift_at(logits, &line, knots[at])?,
            },
        }))
    }
}

fn shift_at<const N: usize>(
    logits: &Logits,
    fit: &Fit<N, impl Fn(f64) -> [f64; N]>,
    logit: f64,
) -> Result<(f64, Vec<[f64; 2]>)> {
    Ok((fit.shift(logit), fit.influences(logits, (fit.terms)(logit))?))
}

/// Placing the knots takes a pass over all the risks, which the parts of a curve need only once.
pub(super) fn shared_knots(
    logits: &Logits,
    line: &Fit<2, impl Fn(f64) -> [f64; 2]>,
) -> Result<[f64; 4]> {
    *logits.knots.get_or_init(|| place_knots(logits, line))
}

/// Quantiles of the information `p (1 - p)` of the `line`, interpolated so that no two coincide.
/// Quantiles of the subjects would put most knots of a rare outcome where there are no cases.
fn place_knots(logits: &Logits, line: &Fit<2, impl Fn(f64) -> [f64; 2]>) -> Result<[f64; 4]> {
    let mut running: Vec<[f64; 2]> = memory::with_capacity(logits.points.len())?;
    let (mut total, mut last) = (0.0, None);
    for point in logits.points.iter().filter(|point| point.enters_fit()) {
        let [of_control, of_case] = line.chances(point.logit);
        let own = point.mass() * of_control * of_case;
        total += last.replace(own).map_or(0.0, |last| last + own);
        running.push([total, point.logit]);
    }
    let knots = QUANTILES.map(|quantile| {
        let target = quantile * total;
        let above = running.partition_point(|&[sum, _]| sum < target).max(1);
        let ([from, low], [to, high]) = (running[above - 1], running[above]);
        low + (high - low) * (target - from) / (to - from)
    });
    Ok(spread_out(knots, logits.spread.min(1.0) / 2.0))
}

/// Trees and neural nets give many subjects nearly one risk. Knots that crowd there would let the
/// curve jump, and leave its covariance without digits. So the outer ones are at least `least_span`
/// apart, and each gap has at least a tenth of that span.
fn spread_out(knots: [f64; 4], least_span: f64) -> [f64; 4] {
    let lack = (least_span - (knots[3] - knots[0])).max(0.0);
    let (first, last) = (knots[0] - lack / 2.0, knots[3] + lack / 2.0);
    let gap = (last - first) / 10.0;
    let second = knots[1].max(first + gap).min(last - 2.0 * gap);
    [first, second, knots[2].max(second + gap).min(last - gap), last]
}

/// `None` if the risks are too few, or the spline separates the classes. The line then serves.
pub(super) fn fit_spline(
    logits: &Logits,
    line: &Fit<2, impl Fn(f64) -> [f64; 2]>,
    knots: [f64; 4],
) -> Option<Fit<4, impl Fn(f64) -> [f64; 4]>> {
    let (first, scale) = (knots[0], (knots[3] - knots[0]).recip());
    let places = knots.map(|knot| (knot - first) * scale);
    let factors = places.map(|place| (1.0 - place).recip());
    // The basis of Hastie, Tibshirani and Friedman (2009, section 5.2.1), with knots from 0 to 1.
    let terms = move |logit: f64| {
        let x = (logit - first) * scale;
        let cubes = places.map(|place| (x - place).max(0.0).powi(3));
        let bend = |at: usize| (cubes[at] - cubes[3]) * factors[at];
        [1.0, x, bend(0) - bend(2), bend(1) - bend(2)]
    };
    let start = line.shift(first);
    logits.fit(terms, [start, line.shift(knots[3]) - start, 0.0, 0.0])
}
