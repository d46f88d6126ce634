use crate::data::{positive_weights, serial, small_curves, twister, Data};
use crate::inference::bootstrap::{draw_rows, run, SEED};
use crate::inference::covariance::flatten;
use crate::reference::{self, assert_close};
use fastrand::Rng;
use rustroc_core::curve::criterion::Criterion;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::{Axis, Curve, Ends};
use rustroc_core::error::Error;
use rustroc_core::inference::bootstrap::{Bootstrap, Cohort};
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::area::Area;
use rustroc_core::measure::average_precision::AveragePrecision;
use rustroc_core::measure::ks::KolmogorovSmirnov;
use rustroc_core::measure::partial_area::PartialArea;
use rustroc_core::measure::Measure;
use rustroc_core::study::design::Design;

const SHARED_SCALES: [[f64; 2]; 2] = [[1e-300; 2], [1e300; 2]];
const OWN_SCALES: [[f64; 2]; 3] = [[1.0, 1e-160], [1e300, 1e-300], [1e-300, 1e300]];

/// `results` must not change when the weights of `[controls, cases]` are multiplied by `scales`.
fn assert_scale_free(scales: &[[f64; 2]], results: impl Fn(&Data, Design) -> Vec<f64>) {
    let mut rng = Rng::with_seed(110);
    for data in small_curves().take(30) {
        let weights = positive_weights(&mut rng, data.rows());
        let clusters: Vec<i32> = weights.iter().map(|_| rng.i32(0..9)).collect();
        let clusters = rng.bool().then_some(&clusters[..]);
        let under = |scales: [f64; 2]| {
            let rows = weights.iter().zip(&data.classes);
            let scaled: Vec<f64> = rows.map(|(w, &class)| w * scales[usize::from(class)]).collect();
            results(&data, Design { counts: None, weights: Some(&scaled), clusters })
        };
        for &scales in scales {
            assert_close(&under(scales), &under([1.0; 2]), &format!("{scales:?}"));
        }
    }
}

fn replicates(measure: impl Measure, data: &Data, design: Design) -> Vec<f64> {
    let cohort = Cohort::new(&[data.sample()], vec![Box::new(measure)], design, true, serial());
    run(&Bootstrap(vec![cohort.unwrap()]), 9, serial()).unwrap().0
}

fn estimates_and_replicates(measure: impl Measure, data: &Data, design: Design) -> Vec<f64> {
    let estimates = flatten(&estimate(&measure, &[data.sample()], design, serial()).unwrap());
    [estimates, replicates(measure, data, design)].concat()
}

#[test]
fn measures_of_rates_allow_a_scale_for_each_class() {
    let band = PartialArea { axis: Axis::Specificity, low: 0.3, high: 0.9 };
    assert_scale_free(&[&SHARED_SCALES[..], &OWN_SCALES].concat(), |data, design| {
        let tally = Tally::new(&data.sample(), design.weights, serial()).unwrap();
        let mut columns = [(); 3].map(|()| vec![0.0; tally.points()]);
        let columns = columns.each_mut().map(Vec::as_mut_slice);
        [
            vec![tally.write_curve(columns, 1.0, true, serial()).unwrap()],
            estimates_and_replicates(Area, data, design),
            estimates_and_replicates(band, data, design),
            estimates_and_replicates(KolmogorovSmirnov, data, design),
        ]
        .concat()
    });
}

#[test]
fn measures_of_predictive_values_allow_one_scale() {
    assert_scale_free(&SHARED_SCALES, |data, design| {
        let tally = Tally::new(&data.sample(), design.weights, serial()).unwrap();
        let matthews =
            Criterion::Matthews { ratio: f64::NAN }.merit(tally.below(1), tally.totals());
        let precision = estimates_and_replicates(AveragePrecision, data, design);
        [vec![matthews], precision].concat()
    });
}

#[test]
fn light_rows_above_a_heavy_one_still_count() {
    let scores = [-10.0, 1.0, 2.0, 3.0, 5.0, 8.0, 4.0, 6.0, 7.0, 9.0, 10.0];
    let data = Data::new(&scores, &[0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
    let weights = [&[1e16][..], &[1.0; 10]].concat();
    let design = Design { weights: Some(&weights), ..Design::default() };
    let tally = Tally::summed_from(Ends::Both, &data.sample(), design.weights, serial()).unwrap();
    assert_eq!(tally.above(tally.point_at(3.5)), [2.0, 5.0]);

    // No case is below the heavy row, so its weight does not matter.
    let found = estimate(&AveragePrecision, &[data.sample()], design, serial()).unwrap();
    assert_close(&found.values, &[(2.0 + 3.0 / 4.0 + 4.0 / 5.0 + 5.0 / 7.0) / 5.0], "estimate");
    let mut generator = twister(SEED);
    let expected = [(); 9].map(|()| {
        let rows = draw_rows(&mut generator, &data.classes, None, true);
        reference::average_precision(&data.select(&rows), &[1.0; 11])
    });
    assert_close(&replicates(AveragePrecision, &data, design), &expected, "replicates");
}

#[test]
fn masses_that_add_up_past_the_largest_double_are_refused() {
    let data = Data::new(&[1.0, 2.0, 3.0], &[0, 0, 1]);
    let found = Tally::new(&data.sample(), Some(&[f64::MAX; 3]), serial());
    assert_eq!(found.err(), Some(Error::Invalid("weights")));
}
