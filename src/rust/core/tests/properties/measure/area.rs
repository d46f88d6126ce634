use crate::data::{serial, small_curves};
use crate::measure::assert_influence_is_the_derivative;
use crate::reference::{self, assert_close};
use rustroc_core::measure::area::Area;
use rustroc_core::measure::estimator::Estimator;
use rustroc_core::measure::influence::Rows;
use rustroc_core::study::classes::Classes;

#[test]
fn influence_is_the_derivative() {
    assert_influence_is_the_derivative(&Area, reference::area);
}

#[test]
fn the_kernel_for_plain_rows_agrees_with_the_tally() {
    for data in small_curves() {
        let (markers, ones) = (&[data.sample()], vec![1.0; data.rows()]);
        let classes = &Classes::new(markers, None, serial()).unwrap();
        let [kernel, tally] = [None, Some(&ones[..])].map(|masses| {
            let found = &Area.estimate(Rows { markers, classes, masses }, serial()).unwrap()[0];
            classes.used_rows().map(|(row, class)| found.of_row(row, class)).collect::<Vec<_>>()
        });
        assert_close(&kernel, &tally, &data.name);
    }
}
