use crate::curve::geometry::{height, AXES};
use crate::data::{serial, small_curves};
use crate::measure::assert_influence_is_the_derivative;
use crate::reference::{assert_close, Sorted};
use fastrand::Rng;
use rustroc_core::curve::masses::Masses;
use rustroc_core::curve::tally::Tally;
use rustroc_core::measure::partial_area::PartialArea;
use rustroc_core::measure::Measure;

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
                let band = PartialArea { axis, low: at(low as f64), high: at(high as f64) };
                let expected = heights.sum::<f64>() / cells as f64;
                assert_close(
                    &[band.value(Masses::Tally(&tally)).unwrap()],
                    &[expected],
                    &format!("{band:?}"),
                );
            }
        }
    }
}

#[test]
fn influence_is_the_derivative() {
    for (axis, along) in AXES {
        for (low, high) in [(0.0, 1.0), (0.8, 1.0), (0.0, 0.3), (0.35, 0.6)] {
            assert_influence_is_the_derivative(&PartialArea { axis, low, high }, |data, masses| {
                let rates = Sorted::new(data, masses).rates();
                let trapezoid = |pair: &[[f64; 2]]| {
                    let [from, to] = [0, 1].map(|end| pair[end][along].clamp(low, high));
                    if from == to {
                        return 0.0;
                    }
                    (to - from).abs() * height(pair, along, (from + to) / 2.0)
                };
                rates.windows(2).map(trapezoid).sum()
            });
        }
    }
}
