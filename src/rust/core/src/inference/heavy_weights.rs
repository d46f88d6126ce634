//! Heavy weights that a class hardly shows.
//!
//! If only a tenth of the low scorers are verified, a sample often has no case among them. Its
//! cases then all have the light weight, and nothing in their variance shows what is missing.

use crate::study::design::Design;
use crate::study::sample::{Class, SKIP};

/// From this many heavy rows on, a class's own variance allows for them. With fewer, intervals
/// erred in up to 33% of the grid's samples with partial verification.
const ENOUGH_HEAVY_ROWS: f64 = 5.0;
/// Weights within this factor of the heavy one are heavy too, and the others light.
const ALIKE: f64 = 1.5;

/// For each class, the share of its mass that one more row of the heavy weight would have, or 0 if
/// the class need not allow for one. The heavy weight is the mean weight of a unit of mass.
pub fn unseen_shares(classes: &[Class], design: Design, rows: &[u32]) -> [f64; 2] {
    let used = || {
        let rows = rows.iter().map(|&row| row as usize);
        rows.filter(|&row| classes[row] < SKIP && design.mass(row) > 0.0)
    };
    let mut masses = [0.0; 2];
    used().for_each(|row| masses[usize::from(classes[row])] += design.mass(row));
    let total = masses[0] + masses[1];
    let heavy: f64 = used().map(|row| design.weight(row) * (design.mass(row) / total)).sum();
    let (mut light_rows, mut heavy_rows) = ([0.0; 2], [0.0; 2]);
    for row in used() {
        let rows =
            if design.weight(row) * ALIKE < heavy { &mut light_rows } else { &mut heavy_rows };
        rows[usize::from(classes[row])] += design.count(row);
    }
    [0, 1].map(|class| {
        // If the other class has only heavy rows, the classes were sampled at their own rates.
        let is_by_class = light_rows[1 - class] == 0.0;
        let is_shown = heavy_rows[class] >= ENOUGH_HEAVY_ROWS || light_rows[class] == 0.0;
        if is_by_class || is_shown {
            0.0
        } else {
            heavy / (masses[class] + heavy)
        }
    })
}
