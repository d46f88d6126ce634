//! The adjusted area and curve against their definitions, pair by pair.

use crate::data::{positive_weights, serial, Data};
use crate::reference::{assert_close, win};
use fastrand::Rng;
use rustroc_core::error::Result;
use rustroc_core::inference::adjustment::cells::Census;
use rustroc_core::inference::adjustment::{Adjusted, Covariates, Refusal};
use rustroc_core::inference::covariance::adjusted::Stratified;
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::area::Area;
use rustroc_core::study::design::Design;
use rustroc_core::study::groups::Groups;
use rustroc_core::study::sample::{Column, Outcome, Sample, CASE, CONTROL};

/// The first marker's area: by itself, among the estimates, and under the curve.
fn areas(rows: &Adjusted) -> Result<[f64; 3]> {
    let (own, curve) = (Stratified::new(rows)?, rows.curve()?);
    let strips = curve.windows(2).map(|ends| {
        (ends[0].specificity - ends[1].specificity) * (ends[0].sensitivity + ends[1].sensitivity)
            / 2.0
    });
    Ok([own.areas()?[0], own.estimates()?.values[0], strips.sum()])
}

fn assert_areas(found: [f64; 3], expected: f64) {
    assert_close(&found[..2], &[expected; 2], "areas");
    // The curve's rates have twelve decimals.
    assert!((found[2] - expected).abs() < 1e-11, "under the curve");
}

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
        let labels: Vec<i32> = (0..200).map(|_| rng.i32(1..=2)).collect();
        let cells: Vec<i32> =
            strata.iter().zip(&labels).map(|(own, group)| 2 * own + group).collect();
        let design = Design { weights: Some(&weights), ..Design::default() };
        let covariates = Covariates { strata: &strata, numbers: vec![], is_missing: &[0; 200] };
        let groups = Groups::new(&labels, 2).unwrap();
        let found = covariates.for_each_group(&[data.sample()], design, &groups, serial(), areas);
        for (group, found) in (1..).zip(found.unwrap().unwrap().0) {
            let mut cases = data.rows_of(CASE);
            cases.retain(|&row| labels[row] == group);
            assert_areas(found, mean_placement(&data, &cells, &weights, &cases));
        }
    }
}

#[test]
fn one_stratum_gives_the_variance_of_the_plain_area() {
    let data = Data::informative(&mut Rng::with_seed(81), 80, 12);
    let (markers, clusters) = ([data.sample()], (0..80).map(|row| row / 4).collect::<Vec<_>>());
    for clusters in [None, Some(&clusters[..])] {
        let (design, all) = (Design { clusters, ..Design::default() }, Groups::whole(80).unwrap());
        let covariates = Covariates { strata: &[1; 80], numbers: vec![], is_missing: &[0; 80] };
        let found = covariates.for_each_group(&markers, design, &all, serial(), |rows| {
            Stratified::new(rows)?.estimates()
        });
        let expected = estimate(&Area, &markers, design, serial()).unwrap();
        assert_close(&found.unwrap().unwrap().0[0].covariance, &expected.covariance, "variance");
    }
}

#[test]
fn the_controls_line_is_taken_off_the_scores() {
    let mut rng = Rng::with_seed(82);
    let mut data = Data::informative(&mut rng, 200, 12);
    let weights = positive_weights(&mut rng, 200);
    let ages: Vec<f64> = (0..200).map(|_| rng.f64()).collect();
    data.scores = ages.iter().map(|age| 3.0 * age + rng.f64()).collect();
    let design = Design { weights: Some(&weights), ..Design::default() };
    let months: Vec<f64> = ages.iter().map(|age| 12.0 * age).collect();
    let covariates =
        Covariates { strata: &[1; 200], numbers: vec![&ages, &months], is_missing: &[0; 200] };
    let all = Groups::whole(200).unwrap();
    let found = covariates.for_each_group(&[data.sample()], design, &all, serial(), areas);

    let controls = data.rows_of(CONTROL);
    let sum = |of: &dyn Fn(usize) -> f64| -> f64 {
        controls.iter().map(|&row| weights[row] * of(row)).sum()
    };
    let mean = sum(&|row| ages[row]) / sum(&|_| 1.0);
    let slope =
        sum(&|row| (ages[row] - mean) * data.scores[row]) / sum(&|row| (ages[row] - mean).powi(2));
    data.scores.iter_mut().zip(&ages).for_each(|(score, age)| *score -= slope * age);
    let expected = mean_placement(&data, &[1; 200], &weights, &data.rows_of(CASE));
    assert_areas(found.unwrap().unwrap().0[0], expected);
}

#[test]
fn rows_are_counted_or_refused() {
    let classes = [CONTROL, CONTROL, CONTROL, CASE, CASE, CASE, CONTROL, CASE];
    let (strata, is_missing) = (&[1, 1, 1, 1, 9, 9, 9, 4], &[0, 0, 0, 0, 0, 0, 1, 1]);
    let census = |scores: [f64; 8], ages: [f64; 8]| {
        let marker = Sample::new(Column::Real(&scores), Outcome::Classes(&classes), false).unwrap();
        let covariates = Covariates { strata, numbers: vec![&ages], is_missing };
        let all = Groups::whole(8).unwrap();
        let found = covariates.for_each_group(&[marker], Design::default(), &all, serial(), areas);
        found.unwrap().map(|(_, census)| census[0])
    };
    let mut scores = [1.0, 3.0, 2.0, 4.0, 5.0, 6.0, f64::INFINITY, f64::NAN];
    let ages = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, f64::NAN, f64::NAN];
    let expected =
        Census { missing_covariate: 1, one_class_stratum: 2, strata: 2, incomplete_strata: 1 };
    assert_eq!(census(scores, ages), Ok(expected));
    let undetermined = Refusal::Undetermined { group: 0, controls: 3 };
    assert_eq!(census(scores, classes.map(f64::from)), Err(undetermined));
    scores[0] = f64::INFINITY;
    assert_eq!(census(scores, ages), Err(Refusal::Infinite { marker: 0 }));
}
