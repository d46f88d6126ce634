//! A measure of a curve that is smoothed again in each replicate, by a straight line through its
//! points on normal scales (Hanley 1988, Medical Decision Making 8:197-203).

use crate::curve::masses::Masses;
use crate::curve::{Axis, Curve, Rates};
use crate::error::Result;
use crate::measure::replicate::Replicate;
use crate::measure::statistic::{Part, Readout, Statistic};
use crate::runtime::memory;

/// The standard normal distribution. The caller lends its own, so replicates have its digits.
#[derive(Clone, Copy)]
pub struct Normal {
    pub probability: fn(f64) -> f64,
    pub quantile: fn(f64) -> f64,
}

pub struct Binormal<'a> {
    /// What is read off the smoothed points. Without it, the area under the line itself.
    pub of: Option<Box<dyn Readout + 'a>>,
    normal: Normal,
    /// The smoothed curve's sensitivities, which fall in equal steps, and their quantiles.
    sensitivities: Vec<f64>,
    quantiles: Vec<f64>,
}

/// The quantile of the specificity, given that of the sensitivity.
struct Line {
    intercept: f64,
    slope: f64,
}

impl<'a> Binormal<'a> {
    /// The smoothed curve has `points` points, and its two ends once more.
    pub fn new(of: Option<Box<dyn Readout + 'a>>, points: usize, normal: Normal) -> Result<Self> {
        let last = points.max(2) - 1;
        let sensitivity = |at: usize| match at.saturating_sub(1) {
            0 => 1.0,
            step => last.saturating_sub(step) as f64 * (last as f64).recip(),
        };
        let sensitivities = memory::collect((0..last.saturating_add(3)).map(sensitivity))?;
        let quantiles = memory::collect(sensitivities.iter().copied().map(normal.quantile))?;
        Ok(Self { of, normal, sensitivities, quantiles })
    }

    /// Least squares on the points off the edges, unless they have only one sensitivity.
    fn fit(&self, curve: &impl Curve) -> Option<Line> {
        let (mut rates, mut quantiles) = ([f64::NAN; 2], [f64::NAN; 2]);
        // Sums are taken about the first point, so that points close together keep their digits.
        let mut origin = None;
        let [mut count, mut sum_x, mut sum_y, mut sum_xx, mut sum_xy] = [0.0; 5];
        for point in 0..curve.points() {
            // From one point to the next, one of the rates usually stays as it is.
            for (at, axis) in [Axis::Sensitivity, Axis::Specificity].into_iter().enumerate() {
                let rate = curve.rate(axis, point, 1.0);
                if rate != rates[at] {
                    (rates[at], quantiles[at]) = (rate, (self.normal.quantile)(rate));
                }
            }
            if quantiles.iter().all(|quantile| quantile.is_finite()) {
                let origin = *origin.get_or_insert(quantiles);
                let (x, y) = (quantiles[0] - origin[0], quantiles[1] - origin[1]);
                (count, sum_x, sum_y) = (count + 1.0, sum_x + x, sum_y + y);
                (sum_xx, sum_xy) = (sum_xx + x * x, sum_xy + x * y);
            }
        }
        let origin = origin.filter(|_| sum_xx > 0.0)?;
        let (mean_x, mean_y) = (sum_x / count, sum_y / count);
        let slope = (sum_xy - sum_x * mean_y) / (sum_xx - sum_x * mean_x);
        Some(Line { intercept: origin[1] + mean_y - slope * (origin[0] + mean_x), slope })
    }
}

impl Statistic for Binormal<'_> {
    fn parts(&self) -> Vec<Part<'_>> {
        self.of.as_ref().map_or(vec![Part::ONE_VALUE], |of| of.parts())
    }

    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        let Some(tally) = replicate.tally()? else { return Ok(()) };
        let Some(Line { intercept, slope }) = self.fit(tally) else { return Ok(()) };
        let Some(of) = &self.of else {
            values[0] = (self.normal.probability)(intercept / (1.0 + slope * slope).sqrt());
            return Ok(());
        };
        let specificities = memory::collect(self.quantiles.iter().map(|&quantile| {
            // A flat line too must reach the corners.
            let along = if quantile.is_finite() { intercept + slope * quantile } else { -quantile };
            (self.normal.probability)(along)
        }))?;
        let smoothed =
            Rates::new([&specificities, &self.sensitivities], 1.0, tally.totals(), false)?;
        of.read(Masses::Stored(&smoothed), values)
    }
}
