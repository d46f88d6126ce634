use crate::reference::assert_close;
use rustroc_core::inference::score_interval::score_limits;

/// Hanley and McNeil's (1982) formula as they print it, with Newcombe's common sample size.
fn standard_error(area: f64, [controls, cases]: [f64; 2]) -> f64 {
    let (q1, q2) = (area / (2.0 - area), 2.0 * area * area / (1.0 + area));
    let others = (controls + cases) / 2.0 - 1.0;
    let spread = area * (1.0 - area) + others * (q1 + q2 - 2.0 * area * area);
    (spread / (controls * cases)).sqrt()
}

#[test]
fn each_limit_lies_z_of_its_own_standard_errors_from_the_estimate() {
    for sizes in [[1.0, 1.0], [5.0, 40.0], [900.0, 300.0]] {
        for estimate in [0.0, 0.2, 0.5, 0.97, 1.0] {
            let [low, high] = score_limits(estimate, sizes, 1.96);
            let reach = |limit| 1.96 * standard_error(limit, sizes);
            assert_close(&[estimate - low, high - estimate], &[reach(low), reach(high)], "limits");
            // A perfect marker's interval is still more than a point.
            assert!(low < high);
        }
    }
}
