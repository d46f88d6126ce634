use crate::reference::assert_close;
use rustroc_core::inference::hybrid::{Contrast, Pairing, Term};

fn proportion(weight: f64, hits: f64, size: f64) -> Term {
    Term { weight, value: hits / size, dispersion: size.recip(), inverse_size: size.recip() }
}

#[test]
fn a_proportion_gets_wilsons_interval() {
    for hits in [0.0, 1.0, 13.0, 20.0] {
        let (share, pull) = (hits / 20.0, 1.96 * 1.96 / 20.0_f64);
        let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        let wilson = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
        let contrast = Contrast { terms: &[proportion(1.0, hits, 20.0)], pairing: None };
        assert_close(&contrast.limits(1.96, 0.5), &wilson, "limits");
    }
}

#[test]
fn two_proportions_get_the_pooled_variance_under_no_difference() {
    let terms = [proportion(1.0, 9.0, 10.0), proportion(-1.0, 21.0, 40.0)];
    let found = Contrast { terms: &terms, pairing: None }.statistic(0.0);
    let pooled: f64 = 0.6 * 0.4 * (1.0 / 10.0 + 1.0 / 40.0);
    assert_close(&[found], &[(0.9 - 0.525) / pooled.sqrt()], "statistic");
}

#[test]
fn correlation_shrinks_the_variance_of_a_difference_down_to_the_observed_one() {
    let terms = [proportion(1.0, 14.0, 20.0), proportion(-1.0, 10.0, 20.0)];
    for (variance, used) in [(0.001, 0.5 * 0.24 / 20.0), (0.01, 0.01_f64)] {
        let pairing = Some(Pairing { correlations: &[1.0, 0.75, 0.75, 1.0], variance });
        let found = Contrast { terms: &terms, pairing }.statistic(0.0);
        assert_close(&[found], &[0.2 / used.sqrt()], "statistic");
    }
}

#[test]
fn the_statistic_is_critical_at_the_limits() {
    let terms = [proportion(1.0, 14.0, 20.0), proportion(-1.0, 19.0, 30.0)];
    let paired = Pairing { correlations: &[1.0, 0.5, 0.5, 1.0], variance: 0.004 };
    for pairing in [None, Some(paired)] {
        let contrast = Contrast { terms: &terms, pairing };
        let found = contrast.limits(2.2, 0.0).map(|limit| contrast.statistic(limit));
        assert_close(&found, &[2.2, -2.2], "statistic");
    }
}
