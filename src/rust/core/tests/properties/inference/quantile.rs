use crate::data::{executors, serial};
use crate::reference::{assert_close, assert_same};
use fastrand::Rng;
use rustroc_core::inference::quantile::quantiles;

fn by_sorting(mut values: Vec<f64>, probability: f64) -> f64 {
    values.retain(|value| !value.is_nan());
    values.sort_by(f64::total_cmp);
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let position = last as f64 * probability;
    let (low, high) = (values[position.floor() as usize], values[position.ceil() as usize]);
    low + position.fract() * (high - low)
}

#[test]
fn quantiles_interpolate_the_sorted_values_that_are_present() {
    let mut rng = Rng::with_seed(60);
    for (replicates, width) in [(0, 2), (1, 9), (2, 9), (41, 3), (2000, 20)] {
        let value = |_| [f64::NAN, 0.5, rng.f64(), -rng.f64()][rng.usize(..4)];
        let values: Vec<f64> = (0..replicates * width).map(value).collect();
        for (probabilities, executor) in
            [[0.025, 0.5, 0.975], [1.0, 0.0, 0.3]].into_iter().zip(executors())
        {
            let expected: Vec<_> = (0..width)
                .map(|column| values.chunks(width).map(|row| row[column]).collect::<Vec<_>>())
                .flat_map(|column| probabilities.map(|at| by_sorting(column.clone(), at)))
                .collect();
            let found = quantiles(&values, width, probabilities, executor).unwrap();
            assert_close(&found.concat(), &expected, "quantiles");
        }
    }
}

#[test]
fn infinite_thresholds_do_not_turn_into_nan() {
    let values = [f64::INFINITY, 1.0, f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY];
    let found = quantiles(&values, 1, [0.1, 0.5, 0.9], serial()).unwrap();
    assert_same(&found[0], &[f64::NEG_INFINITY, 1.0, f64::INFINITY], "quantiles");
}
