use crate::reference::assert_close;
use rustroc_core::inference::hybrid::{statistic, Contrast, Critical, Pairing, Term};
use rustroc_core::inference::null_variance::{Estimate, Model};

const NORMAL: Critical = Critical { t: 1.96, z: 1.96 };

fn proportion(weight: f64, hits: f64, size: f64) -> Term {
    let share = hits / size;
    let variance = share * (1.0 - share) / size;
    Term { weight, estimate: Estimate::new(share, variance, Model::Proportion, [size; 2], None) }
}

#[test]
fn a_proportion_gets_wilsons_interval() {
    for hits in [0.0, 1.0, 13.0, 20.0] {
        let (share, pull) = (hits / 20.0, 1.96 * 1.96 / 20.0_f64);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let wilson = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
        let contrast = Contrast { terms: &[proportion(1.0, hits, 20.0)], pairing: None };
        assert_close(&contrast.limits(NORMAL, None), &wilson, "limits");
    }
}

#[test]
fn two_proportions_get_the_pooled_variance_under_no_difference() {
    let terms = [proportion(1.0, 9.0, 10.0), proportion(-1.0, 21.0, 40.0)];
    let found = Contrast { terms: &terms, pairing: None }.variances_at(0.0);
    let pooled = 0.6 * 0.4 * (1.0 / 10.0 + 1.0 / 40.0);
    assert_close(&[found.observed, found.cautious, found.matched], &[pooled; 3], "variances");
}

#[test]
fn correlation_shrinks_the_variance_of_a_difference() {
    let terms = [proportion(1.0, 14.0, 20.0), proportion(-1.0, 10.0, 20.0)];
    let pairing = Some(Pairing { correlations: &[1.0, 0.75, 0.75, 1.0], variance: 0.001 });
    let found = Contrast { terms: &terms, pairing }.variances_at(0.0);
    assert_close(&[found.observed, found.cautious], &[0.001, 0.5 * 0.24 / 20.0], "variances");
}

#[test]
fn an_area_of_a_half_has_wilcoxons_variance() {
    assert_close(&[Model::Area.variance(0.5, [30.0, 7.0])], &[38.0 / (12.0 * 210.0)], "variance");
}

#[test]
fn a_distance_has_the_largest_variance_of_any_point_that_reaches_it() {
    for (distance, sizes) in [(0.0, [8.0, 50.0]), (0.3, [50.0, 8.0]), (0.9, [8.0, 50.0])] {
        let at = |step: u32| {
            let first = (1.0 - distance) * f64::from(step) / 1e5;
            let second = 1.0 - distance - first;
            first * (1.0 - first) / sizes[0] + second * (1.0 - second) / sizes[1]
        };
        let largest = (0..=100_000).map(at).fold(0.0, f64::max);
        assert!((Model::Distance.variance(distance, sizes) - largest).abs() < 1e-9);
    }
}

#[test]
fn the_statistic_is_critical_at_the_limits() {
    let critical = Critical { t: 2.2, z: 1.96 };
    for (variance, in_clusters) in [(0.001, None), (0.03, None), (0.004, Some([60.0, 40.0]))] {
        let estimate = Estimate::new(0.7, variance, Model::Area, [12.0; 2], in_clusters);
        let contrast = Contrast { terms: &[Term { weight: 1.0, estimate }], pairing: None };
        let found = contrast
            .limits(critical, None)
            .map(|limit| statistic(0.7 - limit, contrast.variances_at(limit), |z| z * 2.2 / 1.96));
        assert_close(&found, &[2.2, -2.2], "statistic");
    }
}
