use crate::data::{serial, small_curves};
use crate::reference::{self, assert_close, Sorted};
use rustroc_core::curve::masses::Masses;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::{threshold_between, Axis, Curve, Rates};
use rustroc_core::error::Error;
use rustroc_core::measure::partial_area::PartialArea;
use rustroc_core::measure::Measure;

pub const AXES: [(Axis, usize); 2] = [(Axis::Specificity, 0), (Axis::Sensitivity, 1)];

/// The height at `x` of the segment that spans it.
pub fn height(rates: &[[f64; 2]], along: usize, x: f64) -> f64 {
    let spans = |pair: &&[[f64; 2]]| (pair[0][along] < x) != (pair[1][along] < x);
    let pair = rates.windows(2).find(spans).unwrap();
    let share = (x - pair[0][along]) / (pair[1][along] - pair[0][along]);
    pair[0][1 - along] * (1.0 - share) + pair[1][1 - along] * share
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
                for scale in [1.0, 100.0] {
                    let location = tally.locate(axis, target * scale, scale);
                    assert_eq!(location.point, best);
                    assert_close(&[location.other], &[other * scale], &data.name);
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
        let whole = PartialArea { axis: Axis::Sensitivity, low: 0.0, high: 1.0 };
        assert_close(
            &[curve.area(), whole.value(Masses::Stored(&curve)).unwrap()],
            &[area; 2],
            &data.name,
        );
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
