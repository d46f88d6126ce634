use crate::data::{
    exact_masses, executors, positive_weights, samples, select, serial, small_shapes, Data,
};
use crate::inference::covariance::flatten;
use crate::reference::assert_same;
use fastrand::Rng;
use rustroc_core::error::Error;
use rustroc_core::inference::covariance::estimate;
use rustroc_core::inference::groups::estimate_by_group;
use rustroc_core::measure::area::Area;
use rustroc_core::study::design::Design;
use rustroc_core::study::groups::Groups;

#[test]
fn each_group_gets_the_estimate_of_its_own_rows() {
    let mut rng = Rng::with_seed(50);
    for (rows, count) in [(30, 12), (40_000, 7)] {
        let first = Data::informative(&mut rng, rows, 50);
        let mut markers = [first.another_marker(&mut rng, 1 << 20), first];
        // The second set loses this row, and the first must not.
        markers[1].scores[9] = f64::NAN;
        // The last group is empty.
        let labels: Vec<i32> = (0..rows).map(|_| rng.i32(1..count)).collect();
        let groups = Groups::new(&labels, count as usize).unwrap();
        let weights = positive_weights(&mut rng, rows);
        let counts: Vec<f64> = (0..rows).map(|_| f64::from(rng.u8(..3))).collect();
        let clusters: Vec<i32> = (0..rows).map(|_| rng.i32(0..20)).collect();

        let mut expected = Vec::new();
        for label in 1..=count {
            let own: Vec<usize> = (0..rows).filter(|&row| labels[row] == label).collect();
            let (counts, weights) = (select(&counts, &own), select(&weights, &own));
            let clusters = select(&clusters, &own);
            let design = Design {
                counts: Some(&counts),
                weights: Some(&weights),
                clusters: Some(&clusters),
            };
            let markers = markers.each_ref().map(|data| data.select(&own));
            for set in [&markers[..1], &markers] {
                expected
                    .extend(flatten(&estimate(&Area, &samples(set), design, serial()).unwrap()));
            }
        }
        let design =
            Design { counts: Some(&counts), weights: Some(&weights), clusters: Some(&clusters) };
        let all = samples(&markers);
        for executor in executors() {
            let found =
                estimate_by_group(&Area, &[&all[..1], &all], design, Some(&groups), executor)
                    .unwrap();
            assert_same(&found.iter().flat_map(flatten).collect::<Vec<_>>(), &expected, "groups");
        }
    }
}

#[test]
fn small_groups_agree_with_the_covariance_routine() {
    let mut rng = Rng::with_seed(51);
    let sizes = (0..=66).flat_map(|rows| [rows; 3]).map(|rows| {
        let mut data = Data::informative(&mut rng, 70, [3, 12, 1 << 30][rows % 3]);
        data.scores[5] = f64::NAN;
        data.select(&(0..rows).collect::<Vec<_>>())
    });
    for data in small_shapes().filter(|data| data.rows() <= 40).chain(sizes.collect::<Vec<_>>()) {
        let groups = Groups::new(&vec![1; data.rows()], 1).unwrap();
        let counts: Vec<f64> = (0..data.rows()).map(|_| f64::from(rng.u8(..3))).collect();
        let scale = [1e-200, 1.0, 1e200][rng.usize(..3)];
        let weights: Vec<f64> = exact_masses(data.rows()).iter().map(|mass| mass * scale).collect();
        for counts in [None, Some(&counts[..])] {
            for weights in [None, Some(&weights[..])] {
                let (design, set) = (Design { counts, weights, clusters: None }, [data.sample()]);
                let found = estimate_by_group(&Area, &[&set], design, Some(&groups), serial());
                let expected = flatten(&estimate(&Area, &set, design, serial()).unwrap());
                for (found, expected) in flatten(&found.unwrap()[0]).into_iter().zip(expected) {
                    let is_close = (found - expected).abs() <= 1e-13 * expected.max(1e-3);
                    assert!(is_close || (found.is_nan() && expected.is_nan()), "{}", data.name);
                }
            }
        }
    }
}

#[test]
fn without_groups_each_set_uses_all_rows() {
    let data = Data::new(&[1.0, 3.0, 2.0, 4.0], &[0, 0, 1, 1]);
    let reversed = data.negated();
    let sets = [&[data.sample()][..], &[reversed.sample()]];
    let found = estimate_by_group(&Area, &sets, Design::default(), None, serial()).unwrap();
    assert_eq!([&found[0].values[..], &found[1].values], [[0.75], [0.25]]);
}

#[test]
fn labels_must_be_in_range_and_fit_the_rows() {
    for label in [0, 3, -1, i32::MIN] {
        assert_eq!(Groups::new(&[1, label], 2).err(), Some(Error::Invalid("groups")));
    }
    let (data, groups) = (Data::new(&[1.0, 2.0], &[0, 1]), Groups::new(&[1], 1).unwrap());
    let found =
        estimate_by_group(&Area, &[&[data.sample()]], Design::default(), Some(&groups), serial());
    assert_eq!(found.err(), Some(Error::LengthMismatch));
}
