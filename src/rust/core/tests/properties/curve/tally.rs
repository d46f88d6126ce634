use crate::data::{all_shapes, exact_masses, executors, serial, small_curves, Data};
use crate::reference::{self, assert_close, assert_same, Sorted};
use fastrand::Rng;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::Curve;
use rustroc_core::error::Error;
use rustroc_core::runtime::executor::Executor;
use rustroc_core::study::sample::{CASE, CONTROL};

fn assert_tallies(tally: &Tally, sorted: &Sorted, name: &str) {
    let below: Vec<_> = (0..tally.points()).map(|point| tally.below(point)).collect();
    assert!(below == sorted.below, "{name}");
    for (point, pair) in (1..).zip(sorted.scores.windows(2)) {
        let threshold = tally.threshold(point);
        assert!(pair[0] < threshold && threshold <= pair[1], "{name}: {threshold} in {pair:?}");
        assert_eq!(tally.point_at(threshold), point, "{name}");
    }
}

#[test]
fn points_and_thresholds_match_a_plain_sort() {
    for data in all_shapes() {
        let masses = exact_masses(data.rows());
        let (counted, weighted) = (Sorted::counted(&data), Sorted::new(&data, &masses));
        for executor in executors() {
            let tally = |masses| Tally::new(&data.sample(), masses, executor).unwrap();
            assert_tallies(&tally(None), &counted, &data.name);
            assert_tallies(&tally(Some(&masses)), &weighted, &data.name);
        }
    }
}

#[test]
fn thresholds_are_midpoints_between_infinite_ends() {
    let data = Data::new(&[4.0, 1.0, 2.0, 2.0], &[1, 0, 0, 1]);
    let tally = Tally::new(&data.sample(), None, serial()).unwrap();
    let thresholds = [0, 1, 2, 3].map(|point| tally.threshold(point));
    assert_eq!(thresholds, [f64::NEG_INFINITY, 1.5, 3.0, f64::INFINITY]);
    // A score that equals the threshold is called a case.
    assert_eq!(tally.point_at(2.0), 1);
}

#[test]
fn infinite_thresholds_are_the_ends_even_among_infinite_scores() {
    let data = Data::new(&[f64::NEG_INFINITY, f64::INFINITY], &[0, 1]);
    let tally = Tally::new(&data.sample(), None, serial()).unwrap();
    assert_eq!([f64::NEG_INFINITY, 0.0, f64::INFINITY].map(|at| tally.point_at(at)), [0, 1, 2]);
}

fn written(data: &Data, mirrored: bool, executor: Executor) -> ([Vec<f64>; 3], f64) {
    let tally = Tally::new(&data.sample(), None, executor).unwrap();
    let mut columns = [(); 3].map(|()| vec![0.0; tally.points()]);
    let slices = columns.each_mut().map(Vec::as_mut_slice);
    let area = tally.write_curve(slices, 100.0, mirrored, executor).unwrap();
    (columns, area)
}

#[test]
fn a_written_curve_has_the_rates_of_a_plain_sort_in_both_directions() {
    let threaded = Data::informative(&mut Rng::with_seed(20), 140_000, 1 << 30);
    // Its last point is alone in its task.
    let scores: Vec<f64> = (0..1 << 15).map(f64::from).collect();
    let boundary = Data::new(&scores, &threaded.classes[..1 << 15]);
    for data in all_shapes().chain([threaded, boundary]) {
        let ([thresholds, specificities, sensitivities], area) = written(&data, false, serial());
        let rates = Sorted::counted(&data).rates();
        let percent = |axis: usize| rates.iter().map(|at| at[axis] * 100.0).collect::<Vec<_>>();
        assert_same(&specificities, &percent(0), &data.name);
        assert_same(&sensitivities, &percent(1), &data.name);
        let expected = reference::area_by_sorting(&data, &vec![1.0; data.rows()]);
        assert_same(&[area], &[expected], &data.name);

        let (mirror, mirror_area) = written(&data.negated(), true, executors()[1]);
        let negated: Vec<f64> = thresholds.iter().map(|threshold| -threshold).collect();
        // Without scores there is one point, which is both ends.
        if rates.len() > 1 {
            assert_same(&mirror[0], &negated, &data.name);
        }
        assert_same(&mirror[1], &specificities, &data.name);
        assert_same(&mirror[2], &sensitivities, &data.name);
        assert_same(&[mirror_area], &[expected], &data.name);
    }
}

#[test]
fn columns_must_fit_the_curve() {
    let tally = Tally::new(&Data::new(&[1.0, 2.0], &[0, 1]).sample(), None, serial()).unwrap();
    let columns = [&mut [0.0; 3][..], &mut [0.0; 3], &mut [0.0; 2]];
    assert_eq!(tally.write_curve(columns, 1.0, false, serial()), Err(Error::LengthMismatch));
}

#[test]
fn medians_are_those_of_repeated_rows_whatever_the_scale_of_the_weights() {
    for data in small_curves() {
        let times = |row: usize| 1 + row % 3;
        let expected = [CONTROL, CASE].map(|class| {
            let rows = data.rows_of(class).into_iter();
            let mut scores: Vec<f64> =
                rows.flat_map(|row| vec![data.scores[row]; times(row)]).collect();
            scores.sort_by(f64::total_cmp);
            (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0
        });
        for scale in [1.0, 0.1] {
            let masses: Vec<f64> = (0..data.rows()).map(|row| times(row) as f64 * scale).collect();
            let tally = Tally::new(&data.sample(), Some(&masses), serial()).unwrap();
            assert_close(&tally.medians(), &expected, &data.name);
        }
    }
}
