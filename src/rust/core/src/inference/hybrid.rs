//! The hybrid test of a contrast, and the interval that inverts it.
//!
//! The variance is taken where the null would put the estimates, as in Wilson's interval for a
//! proportion. One estimate needs no search, and `R/infer-hybrid.R` has its closed form.

/// Halving a range this often leaves less than rounding does.
const HALVINGS: u32 = 60;

/// One estimate's part in a contrast.
#[derive(Clone, Copy)]
pub struct Term {
    pub weight: f64,
    /// From 0 to 1.
    pub value: f64,
    /// At a true value `a`, the estimate's variance is this times `a (1 - a)`.
    pub dispersion: f64,
    /// Proportional to the variance, but free of the sample's luck.
    pub inverse_size: f64,
}

/// What estimates from the same subjects add.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// The terms' correlations, as a square matrix.
    pub correlations: &'a [f64],
    /// The observed variance of the contrast, which is the least that it is given.
    pub variance: f64,
}

/// A weighted sum of estimates.
pub struct Contrast<'a> {
    pub terms: &'a [Term],
    pub pairing: Option<Pairing<'a>>,
}

impl Term {
    /// The estimate after a pull of the contrast up or down. Small samples give way most.
    fn pulled(&self, pull: f64) -> f64 {
        (self.value + pull * self.weight * self.inverse_size).clamp(0.0, 1.0)
    }

    fn weighted_error(&self, pull: f64) -> f64 {
        let truth = self.pulled(pull);
        self.weight * (self.dispersion * truth * (1.0 - truth)).sqrt()
    }
}

impl Contrast<'_> {
    /// The value of t against a true value of `null`.
    pub fn statistic(&self, null: f64) -> f64 {
        let gap = self.value(0.0) - null;
        if gap == 0.0 {
            0.0
        } else {
            gap / self.variance(self.pull_to(null)).sqrt()
        }
    }

    /// The lowest and highest values whose statistic is within `critical`. They agree with the
    /// verdict on `null` even where the accepted values have a gap.
    pub fn limits(&self, critical: f64, null: f64) -> [f64; 2] {
        let estimate = self.value(0.0);
        let accepts =
            |pull| (self.value(pull) - estimate).powi(2) <= critical.powi(2) * self.variance(pull);
        let to_null = self.pull_to(null);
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
        let needed = |term: &Term| (term.weight.abs() * term.inverse_size).recip();
        self.terms.iter().map(needed).fold(0.0, f64::max)
    }

    fn pull_to(&self, value: f64) -> f64 {
        let side = (value - self.value(0.0)).signum();
        last_where(|pull| (value - self.value(pull)) * side > 0.0, 0.0, side * self.full_pull())
    }

    fn variance(&self, pull: f64) -> f64 {
        let mut total = 0.0;
        for (row, term) in self.terms.iter().enumerate() {
            let own = term.weighted_error(pull);
            total += own * own;
            let Some(Pairing { correlations, .. }) = self.pairing else { continue };
            for (earlier, correlation) in
                self.terms[..row].iter().zip(&correlations[row * self.terms.len()..])
            {
                total += 2.0 * correlation * own * earlier.weighted_error(pull);
            }
        }
        self.pairing.map_or(total, |pairing| total.max(pairing.variance))
    }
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
