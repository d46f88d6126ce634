//! The integrated calibration index: the mean distance between the risks and the calibration curve
//! (Austin and Steyerberg 2019, Statistics in Medicine 38:4051-4065).

use crate::error::Result;
use crate::measure::calibration_curve::{fit_spline, shared_knots};
use crate::measure::logistic::{Fit, Fitted, Logits};
use crate::measure::slope::fit_line;
use crate::runtime::memory;

pub struct Ici;

impl Fitted for Ici {
    fn read(&self, logits: &Logits) -> Result<Option<(f64, Vec<[f64; 2]>)>> {
        let Some(line) = fit_line(logits) else { return Ok(None) };
        Ok(Some(match fit_spline(logits, &line, shared_knots(logits, &line)?) {
            Some(spline) => mean_distance(logits, &spline)?,
            None => mean_distance(logits, &line)?,
        }))
    }
}

/// A row moves the curve, and is a term of the mean. The knots count as fixed.
fn mean_distance<const N: usize>(
    logits: &Logits,
    fit: &Fit<N, impl Fn(f64) -> [f64; N]>,
) -> Result<(f64, Vec<[f64; 2]>)> {
    let (mut mean, mut gradient) = (0.0, [0.0; N]);
    // The chances are kept for the second pass, which turns them into influences.
    let mut found =
        memory::collect(logits.points.iter().zip(logits.risks).map(|(point, risk)| {
            if !point.enters_fit() {
                return [0.0; 2];
            }
            let chances = fit.chances(point.logit);
            let weight = point.mass() * (chances[1] - risk).signum() * chances[0] * chances[1];
            for (sum, term) in gradient.iter_mut().zip((fit.terms)(point.logit)) {
                *sum += weight * term;
            }
            mean += point.mass() * (chances[1] - risk).abs();
            chances
        }))?;
    let influence = fit.influence(logits, gradient);
    for ((own, point), risk) in found.iter_mut().zip(&logits.points).zip(logits.risks) {
        let (on_fit, distance) = match point.enters_fit() {
            true => (influence(point.logit, *own), (own[1] - risk).abs()),
            false => ([0.0; 2], 0.0),
        };
        *own = [0, 1].map(|class| on_fit[class] + logits.class_shares[class] * (distance - mean));
    }
    Ok((mean, found))
}
