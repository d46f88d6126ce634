//! Skovgaard's (1987) double saddlepoint approximation, with his second continuity correction, in
//! the form of Barndorff-Nielsen's r*. Each subject is drawn independently, given how many are.

use super::pool::Pool;
use super::Normal;

/// The formula is 0 / 0 at the mean, so a sum within so many standard deviations of it is raised.
const NEAR_MEAN: f64 = 1e-3;

/// The chance that `drawn` ranks exceed their least sum by at most `slack` spans.
pub fn lower_tail(pool: &Pool, drawn: i64, slack: i128, normal: Normal) -> f64 {
    // No sum lies between the least one and the next, which a large tie can put far apart.
    let last = pool.last_tie(drawn);
    let around = &pool.ties[last.saturating_sub(1)..pool.ties.len().min(last + 2)];
    let gap = around.windows(2).map(|pair| pair[1].rank - pair[0].rank).min().unwrap_or(pool.span);
    let excess = slack * i128::from(pool.span);
    let (excess, span) =
        if excess < gap.into() { (0, gap as f64) } else { (excess, rough_span(pool, drawn)) };

    let (mean, share) = (pool.mean(), drawn as f64 / pool.size as f64);
    let squares = pool.ties.iter().map(|tie| tie.size as f64 * (tie.rank as f64 - mean).powi(2));
    let spread = (squares.sum::<f64>() * share * (1.0 - share)).sqrt();
    let sum = (pool.least(drawn) + excess) as f64 + span / 2.0;
    let z = (sum - drawn as f64 * mean) / spread;
    let z = if z.abs() < NEAR_MEAN { NEAR_MEAN } else { z };

    let point = Problem { pool, share, spread, z }.solve();
    let w = (-2.0 * point.value).sqrt().copysign(z);
    let half_span = span / spread / 2.0;
    let count_variance = drawn as f64 * (1.0 - share);
    let v = (point.tilt[1] * half_span).sinh() / half_span
        * (point.determinant() / count_variance).sqrt();
    // Chernoff's bound over the chance of drawing so many holds at any tilt, even if Newton stalls.
    let bound = if z < 0.0 { point.value.exp() * (8.0 * drawn as f64).sqrt() } else { 1.0 };
    normal(w + (v / w).ln() / w).min(bound).min(1.0)
}

/// The distance between the sums that have much chance. Ties of nearly one size, such as deciles,
/// gather them in humps. Without this, 15 cases in 12 such ties had 0.68 of their exact p-value.
fn rough_span(pool: &Pool, drawn: i64) -> f64 {
    let gaps = pool.ties.windows(2).map(|pair| pair[1].rank - pair[0].rank);
    let least = gaps.min().unwrap_or(pool.span);
    if least == pool.span {
        return least as f64;
    }
    let (mut steps, mut previous) = (0.0, pool.ties[0].rank);
    for tie in &pool.ties {
        steps += ((tie.rank - previous) as f64 / least as f64).round();
        previous = tie.rank;
    }
    let (span, mut squares) = (pool.range() / steps, 0.0);
    for tie in &pool.ties {
        let place = (tie.rank - pool.ties[0].rank) as f64 / span;
        squares += tie.size as f64 * (place - place.round()).powi(2);
    }
    // Normal humps whose standard deviation is 0.4 of their distance ripple by less than a tenth.
    let variance = squares / pool.size as f64 * drawn.min(pool.size - drawn) as f64;
    if variance.sqrt() < 0.4 {
        span
    } else {
        pool.span as f64
    }
}

struct Problem<'a> {
    pool: &'a Pool,
    share: f64,
    spread: f64,
    z: f64,
}

/// The cumulant function of the centred count and the standardised sum, less `z` times the latter's
/// tilt. The saddlepoint is its minimum.
#[derive(Default)]
struct Point {
    tilt: [f64; 2],
    value: f64,
    slope: [f64; 2],
    curvature: [f64; 3],
}

impl Point {
    fn determinant(&self) -> f64 {
        self.curvature[0] * self.curvature[2] - self.curvature[1].powi(2)
    }
}

impl Problem<'_> {
    fn at(&self, tilt: [f64; 2]) -> Point {
        let (mean, share) = (self.pool.mean(), self.share);
        let (value, slope) = (-tilt[1] * self.z, [0.0, -self.z]);
        let mut point = Point { tilt, value, slope, ..Point::default() };
        for tie in &self.pool.ties {
            let (size, x) = (tie.size as f64, (tie.rank as f64 - mean) / self.spread);
            let log_odds = tilt[0] + tilt[1] * x;
            // A subject with higher odds is surely drawn, and they would overflow.
            let capped = log_odds.min(300.0);
            let rise = capped.exp_m1();
            let inverse = 1.0 / (1.0 + share * rise);
            let base = size * share * (1.0 - share) * inverse;
            let (surplus, variance) = (base * rise, base * (1.0 + rise) * inverse);
            point.value += size * ((share * rise).ln_1p() + (log_odds - capped) - share * log_odds);
            point.slope[0] += surplus;
            point.slope[1] += surplus * x;
            point.curvature[0] += variance;
            point.curvature[1] += variance * x;
            point.curvature[2] += variance * x * x;
        }
        point
    }

    /// Newton's method from the normal approximation's tilt, halving each step that overshoots.
    fn solve(&self) -> Point {
        let count_variance = self.pool.size as f64 * self.share * (1.0 - self.share);
        let (slope, curvature) = ([0.0, -self.z], [count_variance, 0.0, 1.0]);
        let (mut point, mut length) = (Point { slope, curvature, ..Point::default() }, 1.0);
        for _ in 0..200 {
            let ([g, h], [a, b, c]) = (point.slope, point.curvature);
            let step = [b * h - c * g, b * g - a * h].map(|part| part / point.determinant());
            let gain = -(g * step[0] + h * step[1]);
            if gain < 1e-12 * point.value.abs() {
                break;
            }
            let next = self.at([0, 1].map(|at| point.tilt[at] + length * step[at]));
            // Near the minimum the gain is lost in rounding, and a whole step is safe.
            let is_better = next.value < point.value - 0.1 * length * gain || gain < 1e-6;
            if is_better && next.determinant() > 0.0 {
                (point, length) = (next, 1.0);
            } else {
                length /= 2.0;
            }
        }
        point
    }
}
