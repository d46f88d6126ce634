use crate::curve::geometry::AXES;
use crate::data::{serial, small_curves};
use crate::measure::assert_influence_is_the_derivative;
use crate::reference::{self, assert_close};
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::rates::{AtThresholds, RateAtThreshold};
use rustroc_core::study::design::Design;

#[test]
fn influence_is_the_derivative() {
    for (axis, class) in AXES {
        for threshold in [2.0, 6.5, 6e8] {
            let rate = RateAtThreshold { axis, threshold };
            assert_influence_is_the_derivative(&rate, |data, masses| {
                reference::rates_at(data, masses, threshold)[class]
            });
        }
    }
}

#[test]
fn rates_at_thresholds_have_binomial_variances() {
    for data in small_curves() {
        let (thresholds, ones) = ([2.0, 6.5], vec![1.0; data.rows()]);
        let measure = AtThresholds(&thresholds);
        let found = estimate(&measure, &[data.sample()], Design::default(), serial()).unwrap();
        for index in 0..4 {
            let rate = reference::rates_at(&data, &ones, thresholds[index % 2])[index / 2];
            let variance = rate * (1.0 - rate) / (reference::totals(&data, &ones)[index / 2] - 1.0);
            let found = [found.values[index], found.covariance[5 * index]];
            assert_close(&found, &[rate, variance], &data.name);
        }
    }
}
