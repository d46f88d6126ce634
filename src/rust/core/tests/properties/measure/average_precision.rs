use crate::measure::assert_influence_is_the_derivative;
use crate::reference;
use rustroc_core::measure::average_precision::AveragePrecision;

#[test]
fn it_is_the_mean_precision_at_each_case_and_influence_is_the_derivative() {
    assert_influence_is_the_derivative(&AveragePrecision, reference::average_precision);
}
