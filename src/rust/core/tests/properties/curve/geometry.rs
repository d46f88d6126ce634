use crate::data::{positive_weights, serial, small_curves};
use crate::reference::{self, assert_close, Sorted};
use fastrand::Rng;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::{threshold_between, Axis, Band, Curve, Rates};
use rustroc_core::error::Error;
use rustroc_core::measure::precision_recall::{average_precision, precision};

const AXES: [(Axis, usize); 2] = [(Axis::Specificity, 0), (Axis::Sensitivity, 1)];

/// The height at `x` of the segment that spans it.
fn height(rates: &[[f64; 2]], along: usize, x: f64) -> f64 {
    let spans = |pair: &&[[f64; 2]]| (pair[0][along] < x) != (pair[1][along] < x);
    let pair = rates.windows(2).find(spans).unwrap();
    let share = (x - pair[0][along]) / (pair[1][along] - pair[0][along]);
    pair[0][1 - along] * (1.0 - share) + pair[1][1 - along] * share
}

#[test]
fn partial_areas_integrate_the_curve() {
    let mut rng = Rng::with_seed(30);
    for data in small_curves() {
        let tally = Tally::new(&data.sample(), None, serial()).unwrap();
        let sorted = Sorted::counted(&data);
        let rates = sorted.rates();
        for (axis, along) in AXES {
            // Every corner lies on this grid, so the midpoint rule is exact.
            let cells = 3 * sorted.totals()[along] as usize;
            let low = rng.usize(..cells);
            for (low, high) in [(0, cells), (low, low), (low, rng.usize(low..=cells))] {
                let at = |cell: f64| cell / cells as f64;
                let heights = (low..high).map(|cell| height(&rates, along, at(cell as f64 + 0.5)));
                let band = Band { axis, low: at(low as f64), high: at(high as f64) };
                let expected = heights.sum::<f64>() / cells as f64;
                assert_close(&[tally.partial_area(band)], &[expected], &format!("{band:?}"));
            }
        }
    }
}

#[test]
fn locate_takes_the_best_matching_point_or_interpolates() {
    for data in small_curves() {
        let tally = Tally::new(&data.sample(), None, serial()).unwrap();
        let rates = Sorted::counted(&data).rates();
        for (axis, along) in AXES {
            for target in rates.iter().map(|at| at[along]).chain([0.013, 0.507, 0.991]) {
                let matching = (0..rates.len()).filter(|&point| rates[point][along] == target);
                let best =
                    matching.max_by(|&a, &b| rates[a][1 - along].total_cmp(&rates[b][1 - along]));
                let other =
                    best.map_or_else(|| height(&rates, along, target), |at| rates[at][1 - along]);
                for unit in [1.0, 100.0] {
                    let location = tally.locate(axis, target * unit, unit);
                    assert_eq!(location.point, best);
                    assert_close(&[location.other], &[other * unit], &data.name);
                }
            }
        }
    }
}

#[test]
fn stored_percentages_give_back_the_counts() {
    for data in small_curves() {
        let sorted = Sorted::counted(&data);
        let [specificities, sensitivities]: [Vec<f64>; 2] =
            [0, 1].map(|axis| sorted.rates().iter().map(|at| at[axis] * 100.0).collect());
        let curve =
            Rates::new([&specificities, &sensitivities], 100.0, sorted.totals(), true).unwrap();
        let below: Vec<_> = (0..curve.points()).map(|point| curve.below(point)).collect();
        assert_eq!(below, sorted.below);
        let area = reference::area(&data, &vec![1.0; data.rows()]);
        let whole = Band { axis: Axis::Sensitivity, low: 0.0, high: 1.0 };
        assert_close(&[curve.area(), curve.partial_area(whole)], &[area; 2], &data.name);
    }
}

#[test]
fn stored_rates_must_be_pairs() {
    let error = |rates| Rates::new(rates, 1.0, [1.0; 2], false).err();
    assert_eq!(error([&[], &[]]), Some(Error::Invalid("curve")));
    assert_eq!(error([&[0.0], &[]]), Some(Error::LengthMismatch));
}

#[test]
fn a_threshold_is_finite_and_separates_extreme_neighbours() {
    let tiny = f64::from_bits(1);
    let positive = [tiny, 2.0 * tiny, 3.0 * tiny, 1.0, 1.0 + f64::EPSILON, 1e308, f64::MAX];
    let values =
        [&positive[..], &positive.map(|x| -x), &[0.0, f64::INFINITY, f64::NEG_INFINITY]].concat();
    for &low in &values {
        for &high in values.iter().filter(|&&high| low < high) {
            let threshold = threshold_between(low, high);
            assert!(low < threshold && threshold <= high, "{threshold} between {low} and {high}");
            // No finite number lies above the largest.
            assert_eq!(threshold.is_finite(), low != f64::MAX);
        }
    }
}

#[test]
fn average_precision_is_the_mean_precision_at_each_case() {
    let mut rng = Rng::with_seed(31);
    for data in small_curves() {
        let weights = positive_weights(&mut rng, data.rows());
        let tally = Tally::new(&data.sample(), Some(&weights), serial()).unwrap();
        let expected = reference::average_precision(&data, &weights);
        assert_close(&[average_precision(&tally)], &[expected], &data.name);
        assert!(precision(&tally, tally.points() - 1).is_nan());
    }
}
