//! The definitions, written for a reader and not for speed. Nothing here calls the core.

use crate::data::Data;
use rustroc_core::study::sample::{CASE, CONTROL};

/// Like equality, except that NaN matches NaN.
#[track_caller]
pub fn assert_same(actual: &[f64], expected: &[f64], context: &str) {
    assert_within(actual, expected, 0.0, context);
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], context: &str) {
    assert_within(actual, expected, 1e-10, context);
}

#[track_caller]
fn assert_within(actual: &[f64], expected: &[f64], tolerance: f64, context: &str) {
    assert_eq!(actual.len(), expected.len(), "{context}: lengths");
    for (index, (&a, &e)) in actual.iter().zip(expected).enumerate() {
        // The floor lets rounding noise stand for zero.
        let near = e.is_finite() && (a - e).abs() <= tolerance * e.abs().max(1e-5);
        assert!(a == e || near || (a.is_nan() && e.is_nan()), "{context}: [{index}] {a} != {e}");
    }
}

pub fn win(case: f64, control: f64) -> f64 {
    f64::from(case > control) + f64::from(case == control) / 2.0
}

pub fn totals(data: &Data, masses: &[f64]) -> [f64; 2] {
    [CONTROL, CASE].map(|class| data.rows_of(class).iter().map(|&row| masses[row]).sum())
}

/// For each row, the mass of the other class that it is rightly ordered against.
pub fn placements(data: &Data, masses: &[f64]) -> Vec<f64> {
    let (mut values, controls) = (vec![0.0; data.rows()], data.rows_of(CONTROL));
    for case in data.rows_of(CASE) {
        for &control in &controls {
            let won = win(data.scores[case], data.scores[control]);
            values[case] += won * masses[control];
            values[control] += won * masses[case];
        }
    }
    values
}

pub fn area(data: &Data, masses: &[f64]) -> f64 {
    area_from(data, masses, &placements(data, masses))
}

pub fn area_from(data: &Data, masses: &[f64], placements: &[f64]) -> f64 {
    let [controls, cases] = totals(data, masses);
    let wins: f64 = data.rows_of(CASE).iter().map(|&row| masses[row] * placements[row]).sum();
    wins / (controls * cases)
}

/// A tally made by a plain sort, for samples with too many pairs to visit.
pub struct Sorted {
    pub scores: Vec<f64>,
    /// The mass of `[controls, cases]` below each score, then the totals.
    pub below: Vec<[f64; 2]>,
}

impl Sorted {
    pub fn new(data: &Data, masses: &[f64]) -> Self {
        let mut rows = [data.rows_of(CONTROL), data.rows_of(CASE)].concat();
        rows.retain(|&row| masses[row] > 0.0);
        rows.sort_by(|&a, &b| data.scores[a].partial_cmp(&data.scores[b]).unwrap());
        let (mut scores, mut below, mut running) = (vec![], vec![[0.0; 2]], [0.0; 2]);
        for tied in rows.chunk_by(|&a, &b| data.scores[a] == data.scores[b]) {
            tied.iter().for_each(|&row| running[usize::from(data.classes[row])] += masses[row]);
            scores.push(data.scores[tied[0]]);
            below.push(running);
        }
        Self { scores, below }
    }

    pub fn counted(data: &Data) -> Self {
        Self::new(data, &vec![1.0; data.rows()])
    }

    pub fn totals(&self) -> [f64; 2] {
        self.below[self.scores.len()]
    }

    /// The `[specificity, sensitivity]` of each point.
    pub fn rates(&self) -> Vec<[f64; 2]> {
        let [controls, cases] = self.totals();
        self.below.iter().map(|below| [below[0] / controls, (cases - below[1]) / cases]).collect()
    }

    /// As [`placements`], for the rows that have mass.
    pub fn placements(&self, data: &Data, masses: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; data.rows()];
        for (class, other) in [(CONTROL, 1), (CASE, 0)] {
            for row in data.rows_of(class).into_iter().filter(|&row| masses[row] > 0.0) {
                let at = self.scores.partition_point(|&score| score < data.scores[row]);
                let lower = (self.below[at][other] + self.below[at + 1][other]) / 2.0;
                values[row] = if class == CASE { lower } else { self.totals()[1] - lower };
            }
        }
        values
    }
}

pub fn area_by_sorting(data: &Data, masses: &[f64]) -> f64 {
    area_from(data, masses, &Sorted::new(data, masses).placements(data, masses))
}

/// The `[specificity, sensitivity]` of calling a case every score that reaches `threshold`.
pub fn rates_at(data: &Data, masses: &[f64], threshold: f64) -> [f64; 2] {
    [CONTROL, CASE].map(|class| {
        let rows = data.rows_of(class);
        let right = rows.iter().filter(|&&row| (data.scores[row] >= threshold) == (class == CASE));
        right.map(|&row| masses[row]).sum::<f64>() / totals(data, masses)[usize::from(class)]
    })
}

/// The mean, over cases, of the precision at the case's own score.
pub fn average_precision(data: &Data, masses: &[f64]) -> f64 {
    let [controls, cases] = totals(data, masses);
    let weighted = data.rows_of(CASE).into_iter().filter(|&row| masses[row] > 0.0).map(|row| {
        let [specificity, sensitivity] = rates_at(data, masses, data.scores[row]);
        masses[row] * sensitivity * cases / (sensitivity * cases + (1.0 - specificity) * controls)
    });
    weighted.sum::<f64>() / cases
}
