use crate::data::{positive_weights, serial, small_curves};
use crate::reference::{self, assert_close};
use fastrand::Rng;
use rustroc_core::measure::accuracy::Accuracy;
use rustroc_core::measure::estimator::Estimator;
use rustroc_core::measure::influence::Rows;
use rustroc_core::study::classes::Classes;

#[test]
fn influence_is_the_derivative() {
    const STEP: f64 = 1e-6;
    let mut rng = Rng::with_seed(61);
    for data in small_curves().take(90) {
        let definition = |masses: &[f64]| {
            let (rates, totals) =
                (reference::rates_at(&data, masses, 1.0), reference::totals(&data, masses));
            [rates[0], rates[1], totals[1] / (totals[0] + totals[1])]
        };
        let weights = positive_weights(&mut rng, data.rows());
        let (markers, masses) = (&[data.sample()], Some(&weights[..]));
        let classes = &Classes::new(markers, masses, serial()).unwrap();
        let found = Accuracy.estimate(Rows { markers, classes, masses }, serial()).unwrap();
        let values: Vec<f64> = found.iter().map(|share| share.value).collect();
        assert_close(&values, &definition(&weights), &data.name);
        for (row, class) in classes.used_rows() {
            let [less, more] = [-STEP, STEP].map(|step| {
                let mut moved = weights.clone();
                moved[row] += step;
                definition(&moved)
            });
            let total = reference::totals(&data, &weights)[class];
            for (at, share) in found.iter().enumerate() {
                let expected = (more[at] - less[at]) / (2.0 * STEP) * total;
                assert!((share.of_row(row, class) - expected).abs() < 1e-6, "{}", data.name);
            }
        }
    }
}
