use crate::data::{all_shapes, auc, exact_masses, executors, serial, small_shapes, Data};
use crate::reference::{self, assert_same, Sorted};
use rustroc_core::error::Error;
use rustroc_core::rank::placements::Placements;

fn by_row(placements: &Placements, data: &Data) -> Vec<f64> {
    (0..data.rows()).map(|row| f64::from(placements.doubled[row]) / 2.0).collect()
}

#[test]
fn area_and_placements_count_pairs() {
    for data in small_shapes() {
        let (ones, masses) = (vec![1.0; data.rows()], exact_masses(data.rows()));
        let counted = auc(&data.sample(), None, serial()).unwrap();
        let weighted = auc(&data.sample(), Some(&masses), serial()).unwrap();
        let expected = [reference::area(&data, &ones), reference::area(&data, &masses)];
        assert_same(&[counted.value, weighted.value], &expected, &data.name);
        let placements = Placements::new(&data.sample(), serial()).unwrap();
        assert_same(&by_row(&placements, &data), &reference::placements(&data, &ones), &data.name);
    }
}

#[test]
fn area_and_placements_match_a_plain_sort_on_any_number_of_threads() {
    for data in all_shapes() {
        let ones = vec![1.0; data.rows()];
        let values = Sorted::counted(&data).placements(&data, &ones);
        let area = reference::area_from(&data, &ones, &values);
        for executor in executors() {
            let alone = auc(&data.sample(), None, executor).unwrap();
            let placements = Placements::new(&data.sample(), executor).unwrap();
            assert_same(&by_row(&placements, &data), &values, &data.name);
            assert_same(&[alone.value, placements.wins.share()], &[area; 2], &data.name);
            for totals in [alone.totals, placements.wins.sizes.map(|size| size as f64)] {
                assert_eq!(totals, reference::totals(&data, &ones), "{}", data.name);
            }
        }
    }
}

#[test]
fn separated_classes_give_one_and_zero() {
    let scores: Vec<f64> = (0..200_000).map(f64::from).collect();
    let classes: Vec<u8> = scores.iter().map(|&score| u8::from(score >= 1e5)).collect();
    // More pairs than 32 bits hold.
    let data = Data::new(&scores, &classes);
    assert_eq!(auc(&data.sample(), None, serial()).unwrap().value, 1.0);
    assert_eq!(auc(&data.negated().sample(), None, serial()).unwrap().value, 0.0);
}

#[test]
fn masses_must_fit_the_rows() {
    let data = Data::new(&[1.0, 2.0], &[0, 1]);
    assert_eq!(auc(&data.sample(), Some(&[1.0]), serial()), Err(Error::LengthMismatch));
}
