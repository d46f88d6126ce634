//! Precision and its step-wise area.

use crate::curve::Curve;

/// NaN where nothing is called a case.
pub fn precision(curve: &impl Curve, point: usize) -> f64 {
    let (below, [controls, cases]) = (curve.below(point), curve.totals());
    let true_positives = cases - below[1];
    true_positives / (true_positives + (controls - below[0]))
}

/// The sum of each step in recall times the precision that it reaches. Tied scores are one step.
pub fn average_precision(curve: &impl Curve) -> f64 {
    let steps = (0..curve.points() - 1).map(|point| {
        let gained = curve.below(point + 1)[1] - curve.below(point)[1];
        if gained > 0.0 {
            gained * precision(curve, point)
        } else {
            0.0
        }
    });
    steps.sum::<f64>() / curve.totals()[1]
}
