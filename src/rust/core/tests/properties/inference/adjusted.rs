//! The adjusted area against its definition, pair by pair.

use crate::data::{positive_weights, serial, Data};
use crate::reference::{assert_close, win};
use fastrand::Rng;
use rustroc_core::inference::covariance::adjusted::Adjustment;
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::area::Area;
use rustroc_core::study::design::Design;
use rustroc_core::study::groups::Groups;
use rustroc_core::study::sample::{CASE, CONTROL};

/// The mean, over some cases, of the share of a case's own controls that it beats.
fn mean_placement(data: &Data, strata: &[i32], weights: &[f64], cases: &[usize]) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for &case in cases {
        let mut controls = data.rows_of(CONTROL);
        controls.retain(|&row| strata[row] == strata[case]);
        let mass: f64 = controls.iter().map(|&row| weights[row]).sum();
        for &row in &controls {
            sum += weights[case] * weights[row] / mass * win(data.scores[case], data.scores[row]);
        }
        total += weights[case] * f64::from(mass > 0.0);
    }
    sum / total
}

#[test]
fn each_case_is_ranked_among_its_own_controls() {
    let mut rng = Rng::with_seed(80);
    // With sixty strata, many lack a class.
    for count in [2, 6, 60] {
        let data = Data::informative(&mut rng, 200, 12);
        let weights = positive_weights(&mut rng, 200);
        let strata: Vec<i32> = (0..200).map(|_| rng.i32(1..=count)).collect();
        let labels: Vec<i32> = strata.iter().map(|stratum| 1 + stratum % 2).collect();
        let design = Design { weights: Some(&weights), ..Design::default() };
        let found = Adjustment { strata: &strata, regression: None }.for_each_group(
            &[data.sample()],
            design,
            &Groups::new(&labels, 2).unwrap(),
            serial(),
            |own| Ok([own.areas()?[0], own.estimates()?.values[0]]),
        );
        for (group, found) in (1..).zip(found.unwrap()) {
            let mut cases = data.rows_of(CASE);
            cases.retain(|&row| labels[row] == group);
            assert_close(&found, &[mean_placement(&data, &strata, &weights, &cases); 2], "areas");
        }
    }
}

#[test]
fn one_stratum_gives_the_variance_of_the_plain_area() {
    let data = Data::informative(&mut Rng::with_seed(81), 80, 12);
    let (markers, clusters) = ([data.sample()], (0..80).map(|row| row / 4).collect::<Vec<_>>());
    for clusters in [None, Some(&clusters[..])] {
        let (design, all) = (Design { clusters, ..Design::default() }, Groups::whole(80).unwrap());
        let adjustment = Adjustment { strata: &[1; 80], regression: None };
        let found =
            adjustment.for_each_group(&markers, design, &all, serial(), |own| own.estimates());
        let expected = estimate(&Area, &markers, design, serial()).unwrap();
        assert_close(&found.unwrap()[0].covariance, &expected.covariance, "variance");
    }
}
