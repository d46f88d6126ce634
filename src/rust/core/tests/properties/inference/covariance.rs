use crate::data::{executors, positive_weights, samples, select, serial, small_curves, Data};
use crate::reference::{self, assert_close, assert_same, Sorted};
use fastrand::Rng;
use rustroc_core::error::Error;
use rustroc_core::inference::covariance::{estimate, Estimates};
use rustroc_core::measure::area::Area;
use rustroc_core::study::design::Design;
use rustroc_core::study::sample::{CASE, CONTROL, SKIP};
use std::collections::BTreeMap;

pub fn flatten(found: &Estimates) -> Vec<f64> {
    let sizes =
        found.sizes.iter().flat_map(|size| [size.subjects, size.independent, size.effective]);
    let sizes: Vec<f64> = sizes.chain(found.clusters).collect();
    [&found.values[..], &found.covariance, &found.difference_variance, &sizes].concat()
}

fn estimated(markers: &[Data], design: Design) -> Estimates {
    estimate(&Area, &samples(markers), design, serial()).unwrap()
}

fn three_markers() -> impl Iterator<Item = (Rng, [Data; 3])> {
    small_curves().zip(0..).map(|(data, seed)| {
        let mut rng = Rng::with_seed(seed);
        let markers = [data.another_marker(&mut rng, 5), data.another_marker(&mut rng, 999), data];
        (rng, markers)
    })
}

/// Obuchowski's S10, S01 and S11, with weighted sums. One row a cluster gives DeLong's estimate.
fn reference_covariance(pair: [&Data; 2], weights: &[f64], clusters: &[i32]) -> f64 {
    let totals = reference::totals(pair[0], weights);
    let [first, second] = pair.map(|data| {
        let placements = Sorted::new(data, weights).placements(data, weights);
        let area = reference::area_from(data, weights, &placements);
        [CONTROL, CASE].map(|class| {
            let (own, other) = (totals[usize::from(class)], totals[usize::from(1 - class)]);
            let mut sums = BTreeMap::new();
            for row in data.rows_of(class) {
                *sums.entry(clusters[row]).or_insert(0.0) +=
                    weights[row] * (placements[row] / other - area) / own;
            }
            sums
        })
    });
    let product = |left: usize, right: usize| -> f64 {
        first[left].iter().map(|(label, sum)| sum * second[right].get(label).unwrap_or(&0.0)).sum()
    };
    let factor =
        |units: usize| if units > 1 { units as f64 / (units - 1) as f64 } else { f64::NAN };
    let all =
        first[0].len() + first[1].keys().filter(|label| !first[0].contains_key(label)).count();
    factor(first[0].len()) * product(0, 0)
        + factor(first[1].len()) * product(1, 1)
        + factor(all) * (product(0, 1) + product(1, 0))
}

fn assert_matches_reference(markers: &[Data], design: Design) {
    let rows = markers[0].rows();
    let weights = design.weights.map_or(vec![1.0; rows], Vec::from);
    let clusters = design.clusters.map_or((0..rows as i32).collect(), Vec::from);
    let covariance: Vec<f64> = markers
        .iter()
        .flat_map(|a| markers.iter().map(|b| reference_covariance([a, b], &weights, &clusters)))
        .collect();
    let count = markers.len();
    let variance = |marker: usize| covariance[marker * (count + 1)];
    let differences: Vec<f64> = (0..count * count)
        .map(|cell| variance(cell / count) + variance(cell % count) - 2.0 * covariance[cell])
        .collect();
    let areas: Vec<f64> =
        markers.iter().map(|data| reference::area_by_sorting(data, &weights)).collect();
    let found = estimated(markers, design);
    assert_close(&found.values, &areas, "areas");
    assert_close(&found.covariance, &covariance, "covariance");
    assert_close(&found.difference_variance, &differences, "differences");
}

#[test]
fn plain_rows_give_delongs_sample_covariances_of_placements() {
    for (_, markers) in three_markers() {
        let ones = vec![1.0; markers[0].rows()];
        let part = |class| {
            let [first, second] = [0, 1].map(|marker| {
                let data = &markers[marker];
                let others = data.rows_of(1 - class).len() as f64;
                let values = select(&reference::placements(data, &ones), &data.rows_of(class));
                let area = reference::area(data, &ones);
                values.iter().map(|value| value / others - area).collect::<Vec<_>>()
            });
            let size = first.len() as f64;
            first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>() / (size - 1.0) / size
        };
        let found = estimated(&markers, Design::default()).covariance[1];
        assert_close(&[found], &[part(CONTROL) + part(CASE)], "covariance");
    }
}

/// Hanley and McNeil (1982, Radiology 143:29-36), Table 1, and Stata's `roctab` on it.
#[test]
fn counts_give_the_published_area_and_standard_error() {
    let data = Data::new(&[1.0, 2.0, 3.0, 4.0, 5.0].repeat(2), &[[0; 5], [1; 5]].concat());
    let counts = [33.0, 6.0, 6.0, 11.0, 2.0, 3.0, 2.0, 2.0, 11.0, 33.0];
    let found = estimated(&[data], Design { counts: Some(&counts), ..Design::default() });
    assert_eq!(
        format!("{:.4} {:.4}", found.values[0], found.covariance[0].sqrt()),
        "0.8932 0.0307"
    );
}

fn designs<'a>(weights: &'a [f64], clusters: &'a [i32]) -> [Design<'a>; 4] {
    let (weights, clusters) = (Some(weights), Some(clusters));
    [(None, None), (weights, None), (None, clusters), (weights, clusters)]
        .map(|(weights, clusters)| Design { counts: None, weights, clusters })
}

#[test]
fn weights_and_clusters_follow_obuchowski() {
    for (mut rng, markers) in three_markers() {
        let weights = positive_weights(&mut rng, markers[0].rows());
        let clusters: Vec<i32> = weights.iter().map(|_| rng.i32(-4..4) * 1000).collect();
        for design in designs(&weights, &clusters) {
            assert_matches_reference(&markers, design);
        }
    }
}

/// A batch has 1,024 rows, and pads those of a class to whole vectors.
#[test]
fn a_batch_may_hold_any_few_rows_of_a_class() {
    let mut rng = Rng::with_seed(41);
    for (controls, cases) in (0..=33).flat_map(|few| [(few, 33 - few), (few, 1024 - few)]) {
        let short = [vec![CONTROL; controls], vec![CASE; cases]].concat();
        let data = Data::new(&[], &[[CONTROL, CASE].repeat(512), short].concat());
        let markers = [data.another_marker(&mut rng, 5), data.another_marker(&mut rng, 999)];
        let weights = positive_weights(&mut rng, markers[0].rows());
        let clusters: Vec<i32> = (0..).take(weights.len()).collect();
        for design in designs(&weights, &clusters) {
            assert_matches_reference(&markers, design);
            let portable = estimate(&Area, &samples(&markers), design, serial().portable());
            let expected = flatten(&estimated(&markers, design));
            assert_same(&flatten(&portable.unwrap()), &expected, "instructions");
        }
    }
}

#[test]
fn large_samples_match_and_do_not_depend_on_threads() {
    let mut rng = Rng::with_seed(40);
    // Markers take a thread each in the first, and share all threads in the second.
    for rows in [70_000, 270_000] {
        let first = Data::informative(&mut rng, rows, 1 << 30);
        let markers = [first.another_marker(&mut rng, 500), first];
        let weights = positive_weights(&mut rng, rows);
        let clusters: Vec<i32> = (0..rows).map(|_| rng.i32(0..30_000)).collect();
        let [plain, .., complex] = designs(&weights, &clusters);
        for design in [plain, complex] {
            if rows < 100_000 {
                assert_matches_reference(&markers, design);
            }
            let found = executors()
                .map(|on| flatten(&estimate(&Area, &samples(&markers), design, on).unwrap()));
            assert!(found.iter().all(|other| *other == found[0]));
        }
    }
}

#[test]
fn many_markers_are_summed_in_strips() {
    let mut rng = Rng::with_seed(41);
    let first = Data::informative(&mut rng, 30, 20);
    let markers: Vec<Data> = (0..70).map(|_| first.another_marker(&mut rng, 20)).collect();
    assert_matches_reference(&markers, Design::default());
}

#[test]
fn counts_act_as_repeated_rows() {
    for (mut rng, markers) in three_markers() {
        let rows = markers[0].rows();
        let counts: Vec<f64> = (0..rows).map(|_| f64::from(rng.u8(..4))).collect();
        let repeats: Vec<usize> =
            (0..rows).flat_map(|row| vec![row; counts[row] as usize]).collect();
        let weights = positive_weights(&mut rng, rows);
        let clusters: Vec<i32> = (0..rows).map(|_| rng.i32(0..8)).collect();
        let repeated = markers.each_ref().map(|data| data.select(&repeats));
        let long = (select(&weights, &repeats), select(&clusters, &repeats));
        for (short, long) in designs(&weights, &clusters).into_iter().zip(designs(&long.0, &long.1))
        {
            let counted = estimated(&markers, Design { counts: Some(&counts), ..short });
            assert_close(&flatten(&counted), &flatten(&estimated(&repeated, long)), "counts");
        }
    }
}

#[test]
fn the_scale_of_the_weights_changes_nothing() {
    for (mut rng, markers) in three_markers().take(30) {
        let weights = positive_weights(&mut rng, markers[0].rows());
        let [plain, small, large] = [1.0, 1e-30, 1e30].map(|scale| {
            let scaled: Vec<f64> = weights.iter().map(|weight| weight * scale).collect();
            flatten(&estimated(&markers, Design { weights: Some(&scaled), ..Design::default() }))
        });
        assert_close(&small, &plain, "small weights");
        assert_close(&large, &plain, "large weights");
    }
}

#[test]
fn a_row_missing_for_one_marker_is_dropped_for_all() {
    for (_, mut markers) in three_markers().filter(|(_, markers)| markers[0].rows() > 8) {
        markers[1].scores[4] = f64::NAN;
        markers.iter_mut().for_each(|data| data.classes[5] = SKIP);
        let kept: Vec<usize> = (0..4).chain(6..markers[0].rows()).collect();
        let complete = markers.each_ref().map(|data| data.select(&kept));
        let [found, expected] =
            [markers, complete].map(|x| flatten(&estimated(&x, Design::default())));
        assert_close(&found, &expected, "missing rows");
    }
}

#[test]
fn nearly_equal_markers_keep_the_digits_of_their_difference() {
    // Swapping one neighbouring control and case moves one placement of each class by 1 / n.
    let scores: Vec<f64> = (0..100_000).map(f64::from).collect();
    let first = Data::new(&scores, &[0, 1].repeat(50_000));
    let mut second = first.clone();
    second.scores.swap(500, 501);
    let found = estimated(&[first, second], Design::default()).difference_variance[1];
    assert!((found / (2.0 / 50_000f64.powi(4)) - 1.0).abs() < 1e-8, "{found}");
}

#[test]
fn sizes_count_subjects_clusters_and_kishs_effective_number() {
    let data = Data::new(&[1.0, 2.0, 3.0, 4.0, 5.0], &[0, 0, 0, 1, 1]);
    let (weights, clusters) = ([1.0, 1.0, 2.0, 1.0, 3.0], [7, 7, 8, 8, 9]);
    let found = estimated(&[data], designs(&weights, &clusters)[3]);
    assert_close(
        &flatten(&found)[3..],
        &[3.0, 2.0, 16.0 / 8.0, 2.0, 2.0, 16.0 / 10.0, 3.0],
        "sizes",
    );
}

#[test]
fn fewer_than_two_of_a_class_give_no_variance() {
    for classes in [&[][..], &[0, 0, 0], &[0, 0, 1], &[0, 1, 1]] {
        let data = Data::new(&[1.0, 3.0, 2.0][..classes.len()], classes);
        let found = estimated(&[data], Design::default());
        assert_same(&found.covariance, &[f64::NAN], &format!("{classes:?}"));
    }
}

#[test]
fn bad_designs_are_errors() {
    let data = Data::new(&[1.0, 2.0], &[0, 1]);
    let error = |design| estimate(&Area, &[data.sample()], design, serial()).err();
    for weights in &[[1.0, -1.0], [1.0, f64::NAN], [1.0, f64::INFINITY]] {
        let design = Design { weights: Some(weights), ..Design::default() };
        assert_eq!(error(design), Some(Error::Invalid("weights")));
    }
    for design in &designs(&[1.0], &[1])[1..] {
        assert_eq!(error(*design), Some(Error::LengthMismatch));
    }
    assert_eq!(
        estimate(&Area, &[], Design::default(), serial()).err(),
        Some(Error::Invalid("markers"))
    );
}
