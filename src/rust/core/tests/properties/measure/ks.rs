use crate::data::Data;
use crate::measure::assert_influence_is_the_derivative;
use crate::reference::rates_at;
use rustroc_core::measure::ks::KolmogorovSmirnov;

/// Tries every score as the cut. The cases below it are those that the sensitivity misses.
fn widest_gap(data: &Data, masses: &[f64]) -> f64 {
    let gaps = data.scores.iter().map(|&cut| {
        let [specificity, sensitivity] = rates_at(data, masses, cut);
        (specificity - (1.0 - sensitivity)).abs()
    });
    gaps.fold(0.0, f64::max)
}

#[test]
fn it_is_the_widest_gap_and_influence_is_the_derivative() {
    assert_influence_is_the_derivative(&KolmogorovSmirnov, widest_gap);
}
