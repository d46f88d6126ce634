use crate::data::{executors, positive_weights, samples, select, serial, Data};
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
