use crate::data::Data;
use crate::measure::assert_influence_is_the_derivative;
use rustroc_core::measure::brier::Brier;

fn mean_squared_error(data: &Data, masses: &[f64]) -> f64 {
    let error = |row: usize| data.scores[row] - f64::from(data.classes[row]);
    let sum: f64 = (0..data.rows()).map(|row| masses[row] * error(row).powi(2)).sum();
    sum / masses.iter().sum::<f64>()
}

#[test]
fn it_is_the_mean_squared_error_and_influence_is_the_derivative() {
    assert_influence_is_the_derivative(&Brier, mean_squared_error);
}
