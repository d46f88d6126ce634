//! The hybrid test of an estimate or of a contrast, and the interval that inverts it.
//!
//! A value is rejected only if both the observed variance and the model's reject it. Each is taken
//! where the null would put the estimates, as in Wilson's interval for a proportion.

use super::null_variance::{Estimate, Variances};

/// Halving a range this often leaves less than rounding does.
const HALVINGS: u32 = 60;

/// One estimate's part in a contrast.
#[derive(Clone, Copy)]
pub struct Term {
    pub weight: f64,
    pub estimate: Estimate,
}

/// What estimates from the same subjects add.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// The terms' correlations, as a square matrix.
    pub correlations: &'a [f64],
    /// The observed variance of the contrast.
    pub variance: f64,
}

/// A weighted sum of estimates. One estimate with a weight of 1 is the simplest.
pub struct Contrast<'a> {
    pub terms: &'a [Term],
    pub pairing: Option<Pairing<'a>>,
}

/// The quantiles of Student's and of the normal distribution at one confidence level.
#[derive(Clone, Copy)]
pub struct Critical {
    pub t: f64,
    pub z: f64,
}

/// The rule of the test, given how strongly each of the [`Variances`] speaks against a value, on
/// any one scale. The model rejects if either of its variances does.
fn evidence(observed: f64, cautious: f64, matched: f64) -> f64 {
    observed.min(cautious.max(matched))
}

impl Term {
    /// The estimate after a pull of the contrast up or down. Small samples give way most.
    fn pulled(&self, pull: f64) -> f64 {
        (self.estimate.value + pull * self.weight * self.estimate.inverse_size()).clamp(0.0, 1.0)
    }
}

impl Contrast<'_> {
    /// The variances of the contrast if its true value were `null`.
    pub fn variances_at(&self, null: f64) -> Variances {
        self.variances(self.pull_to(null))
    }

    /// The lowest and highest values that the test accepts. They agree with its verdict on `null`
    /// even where the accepted values have a gap.
    pub fn limits(&self, critical: Critical, null: Option<f64>) -> [f64; 2] {
        let estimate = self.value(0.0);
        let accepts = |pull| {
            let (gap, found) = ((self.value(pull) - estimate).powi(2), self.variances(pull));
            let (t, z) = (critical.t.powi(2), critical.z.powi(2));
            let rejects = |most: f64| if gap <= most { 0.0 } else { 1.0 };
            let (observed, matched) = (rejects(t * found.observed), rejects(t * found.matched));
            evidence(observed, rejects(z * found.cautious), matched) == 0.0
        };
        let to_null = null.map_or(0.0, |null| self.pull_to(null));
        [-1.0, 1.0].map(|side| {
            let end = side * self.full_pull();
            let (inside, outside) = match to_null * side > 0.0 {
                true if accepts(to_null) => (to_null, end),
                true => (0.0, to_null),
                false => (0.0, end),
            };
            self.value(last_where(accepts, inside, outside))
        })
    }

    fn value(&self, pull: f64) -> f64 {
        self.terms.iter().map(|term| term.weight * term.pulled(pull)).sum()
    }

    /// The pull that takes every estimate to 0 or to 1.
    fn full_pull(&self) -> f64 {
        let needed = |term: &Term| (term.weight.abs() * term.estimate.inverse_size()).recip();
        self.terms.iter().map(needed).fold(0.0, f64::max)
    }

    fn pull_to(&self, value: f64) -> f64 {
        let side = (value - self.value(0.0)).signum();
        last_where(|pull| (value - self.value(pull)) * side > 0.0, 0.0, side * self.full_pull())
    }

    fn variances(&self, pull: f64) -> Variances {
        let of_term = |term: &Term| term.estimate.variances_at(term.pulled(pull));
        let mut total = Variances::default();
        for (row, term) in self.terms.iter().enumerate() {
            let (own, square) = (of_term(term), term.weight.powi(2));
            total.observed += square * own.observed;
            total.cautious += square * own.cautious;
            total.matched += square * own.matched;
            let Some(Pairing { correlations, .. }) = self.pairing else { continue };
            for (earlier, correlation) in
                self.terms[..row].iter().zip(&correlations[row * self.terms.len()..])
            {
                let (other, factor) =
                    (of_term(earlier), 2.0 * term.weight * earlier.weight * correlation);
                total.cautious += factor * (own.cautious * other.cautious).sqrt();
                total.matched += factor * (own.matched * other.matched).sqrt();
            }
        }
        Variances {
            observed: self.pairing.map_or(total.observed, |pairing| pairing.variance),
            // Rounding can take the variance of markers that coincide below zero.
            cautious: total.cautious.max(0.0),
            matched: total.matched.max(0.0),
        }
    }
}

/// The value of t that has the test's p-value, for an estimate that is `gap` from the null. The
/// cautious variance is judged by the normal distribution, and `as_t` gives the t that is as far
/// out in its tail as a positive z.
pub fn statistic(gap: f64, at_null: Variances, as_t: impl FnOnce(f64) -> f64) -> f64 {
    if gap == 0.0 {
        return 0.0;
    }
    let ratio = |variance: f64| gap.abs() / variance.sqrt();
    let all = [ratio(at_null.observed), as_t(ratio(at_null.cautious)), ratio(at_null.matched)];
    if all.iter().any(|own| own.is_nan()) {
        return f64::NAN;
    }
    gap.signum() * evidence(all[0], all[1], all[2])
}

/// Bisects for the last point from `inside` towards `outside` at which `holds` is true.
fn last_where(holds: impl Fn(f64) -> bool, mut inside: f64, mut outside: f64) -> f64 {
    for _ in 0..HALVINGS {
        let middle = (inside + outside) / 2.0;
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}
