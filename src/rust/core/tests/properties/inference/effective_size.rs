use crate::curve::geometry::AXES;
use crate::data::{positive_weights, serial, small_curves, Data};
use crate::reference::assert_close;
use fastrand::Rng;
use rustroc_core::inference::covariance::effective_size::effective_sizes;
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::rates::RateAtThreshold;
use rustroc_core::study::design::Design;
use std::collections::BTreeMap;

const THRESHOLDS: [f64; 7] = [6.5, f64::NEG_INFINITY, 2.0, 1.0, 6e8, 2.0, f64::INFINITY];

/// The specificity's, the sensitivity's, the PPV's and the NPV's, at each threshold.
pub fn sizes(data: &Data, design: Design) -> Vec<f64> {
    let found = effective_sizes(&data.sample(), design, &THRESHOLDS, serial()).unwrap();
    found.iter().flat_map(|at| [at.specificity, at.sensitivity, at.ppv, at.npv]).collect()
}

/// The size at which the binomial variance of the share of hits equals the linearised one.
fn by_definition(hits: &[(usize, bool)], design: Design) -> f64 {
    let count = |row: usize| design.counts.map_or(1, |all| all[row] as usize);
    let subjects: Vec<_> = hits.iter().flat_map(|&hit| vec![hit; count(hit.0)]).collect();
    let weight = |row: usize| design.weights.map_or(1.0, |all| all[row]);
    let total: f64 = subjects.iter().map(|&(row, _)| weight(row)).sum();
    let share = subjects.iter().filter(|hit| hit.1).map(|hit| weight(hit.0)).sum::<f64>() / total;
    let spread = share * (1.0 - share);
    let mut sums = BTreeMap::new();
    for (subject, &(row, is_hit)) in subjects.iter().enumerate() {
        let residual = if spread > 0.0 { (f64::from(is_hit) - share) / spread.sqrt() } else { 1.0 };
        let cluster = design.clusters.map_or(subject as i32, |all| all[row]);
        *sums.entry(cluster).or_insert(0.0) += weight(row) * residual / total;
    }
    if sums.len() < 2 {
        return sums.len() as f64;
    }
    sums.values().map(|sum| sum * sum).sum::<f64>().recip().min(subjects.len() as f64)
}

fn for_every_design(check: impl Fn(&Data, Design)) {
    let mut rng = Rng::with_seed(80);
    for data in small_curves() {
        let weights = positive_weights(&mut rng, data.rows());
        let counts: Vec<f64> = weights.iter().map(|_| f64::from(rng.u8(1..4))).collect();
        let clusters: Vec<i32> = weights.iter().map(|_| rng.i32(0..6)).collect();
        let design = Design {
            counts: rng.bool().then_some(&counts[..]),
            weights: rng.bool().then_some(&weights[..]),
            clusters: rng.bool().then_some(&clusters[..]),
        };
        check(&data, design);
    }
}

#[test]
fn sizes_equate_the_binomial_and_the_linearised_variance() {
    for_every_design(|data, design| {
        let expected = THRESHOLDS.map(|threshold| {
            let (is_case, is_called) =
                (|row| data.classes[row] == 1, |row| data.scores[row] >= threshold);
            [0, 1, 2, 3].map(|rate| {
                let rows = (0..data.rows()).filter(|&row| {
                    [!is_case(row), is_case(row), is_called(row), !is_called(row)][rate]
                });
                let hits: Vec<_> = rows.map(|row| (row, is_case(row) == is_called(row))).collect();
                by_definition(&hits, design)
            })
        });
        assert_close(&sizes(data, design), &expected.concat(), &data.name);
    });
}

#[test]
fn the_sweep_has_the_sums_of_the_covariance_routine() {
    for_every_design(|data, design| {
        for (axis, class) in AXES {
            let rate = RateAtThreshold { axis, threshold: THRESHOLDS[0] };
            let found = estimate(&rate, &[data.sample()], design, serial()).unwrap();
            let (spread, size) = (found.values[0] * (1.0 - found.values[0]), found.sizes[class]);
            let variance = found.covariance[0] * (size.independent - 1.0) / size.independent;
            if spread > 0.0 && !variance.is_nan() {
                let expected = (spread / variance).min(size.subjects);
                assert_close(&[sizes(data, design)[class]], &[expected], &data.name);
            }
        }
    });
}
