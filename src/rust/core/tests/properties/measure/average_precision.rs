use crate::data::{serial, small_shapes, Data};
use crate::measure::assert_influence_is_the_derivative;
use crate::reference;
use crate::reference::assert_close;
use rustroc_core::measure::average_precision::AveragePrecision;
use rustroc_core::measure::estimator::Estimator;
use rustroc_core::measure::influence::Rows;
use rustroc_core::measure::summary::summarise;
use rustroc_core::study::classes::Classes;

#[test]
fn it_is_the_mean_precision_at_each_case_and_influence_is_the_derivative() {
    assert_influence_is_the_derivative(&AveragePrecision, reference::average_precision);
}

/// Rare cases take a coarser ranking than the value alone does.
#[test]
fn with_rare_cases_the_estimate_is_the_value_on_every_shape_of_scores() {
    for shape in small_shapes() {
        let classes: Vec<u8> = (0..shape.rows()).map(|row| u8::from(row % 9 == 8)).collect();
        let data = Data::new(&shape.scores, &classes);
        let markers = &[data.sample()];
        let classes = &Classes::new(markers, None, serial()).unwrap();
        let rows = Rows { markers, classes, masses: None };
        let found = AveragePrecision.estimate(rows, serial()).unwrap()[0].value;
        let alone = summarise(&AveragePrecision, &markers[0], None, serial()).unwrap().value;
        assert_close(&[found], &[alone], &shape.name);
    }
}
