use crate::data::{all_shapes, auc, executors, select, serial, Data};
use crate::reference::{area_by_sorting, assert_same};
use fastrand::Rng;
use rustroc_core::error::Error;
use rustroc_core::study::sample::{Column, Outcome, Sample, CASE, CONTROL, SKIP};

const MISSING: i32 = i32::MIN;

#[test]
fn integer_columns_and_coded_outcomes_are_decoded() {
    let mut rng = Rng::with_seed(10);
    for rows in [30, 3000, 40_000] {
        let score = |_| [MISSING, MISSING + 1, i32::MAX, rng.i32(-99..99)][rng.usize(..4)];
        let scores: Vec<i32> = (0..rows).map(score).collect();
        let kinds: Vec<usize> = (0..rows).map(|_| rng.usize(..4)).collect();
        let widened = scores.iter().map(|&x| if x == MISSING { f64::NAN } else { f64::from(x) });
        let data = Data::new(&widened.collect::<Vec<_>>(), &select(&[0, 1, SKIP, SKIP], &kinds));
        let integers = select(&[7, 2, 3, MISSING], &kinds);
        let reals = select(&[7.0, 2.0, 2.5, f64::NAN], &kinds);
        for codes in [Column::Integer(&integers), Column::Real(&reals)] {
            let outcome = Outcome::Coded(codes, [7.0, 2.0]);
            assert_eq!(outcome.classes().unwrap(), data.classes);
            for (negated, data) in [(false, data.clone()), (true, data.negated())] {
                let sample = Sample::new(Column::Integer(&scores), outcome, negated).unwrap();
                let area = auc(&sample, None, executors()[1]).unwrap().value;
                assert_eq!(area, area_by_sorting(&data, &vec![1.0; rows]));
            }
        }
    }
}

#[test]
fn a_negated_sample_reads_as_negated_scores() {
    for data in all_shapes() {
        let (scores, outcome) = (Column::Real(&data.scores), Outcome::Classes(&data.classes));
        let area = auc(&Sample::new(scores, outcome, true).unwrap(), None, serial()).unwrap();
        let expected = area_by_sorting(&data.negated(), &vec![1.0; data.rows()]);
        assert_same(&[area.value], &[expected], &data.name);
    }
}

#[test]
fn split_keeps_each_class_in_row_order() {
    let threaded = Data::informative(&mut Rng::with_seed(11), 140_000, 9);
    for data in all_shapes().chain([threaded]) {
        let expected = [CONTROL, CASE].map(|class| data.rows_of(class));
        let rows: Vec<usize> = (0..data.rows()).collect();
        let [mut controls, mut cases] = [0, 1].map(|class| vec![0; expected[class].len()]);
        data.sample().split(&rows, [&mut controls, &mut cases], executors()[1]).unwrap();
        assert!([controls, cases] == expected, "{}", data.name);
    }
}

#[test]
fn two_values_ignores_missing_ones_and_finds_a_late_third() {
    let found = |values: &[i32]| Column::Integer(values).two_values(executors()[1]).unwrap();
    assert_eq!(found(&[MISSING]), Some(vec![]));
    assert_eq!(found(&[MISSING, 4, 4]), Some(vec![4.0]));
    let mut values = [4, MISSING, 1].repeat(100_000);
    assert_eq!(found(&values), Some(vec![4.0, 1.0]));
    values.push(2);
    assert_eq!(found(&values), None);
}

#[test]
fn columns_must_have_the_same_length() {
    let sample = Sample::new(Column::Real(&[1.0]), Outcome::Classes(&[0, 1]), false);
    assert_eq!(sample.err(), Some(Error::LengthMismatch));
}
