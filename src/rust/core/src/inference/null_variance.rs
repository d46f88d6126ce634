//! The variance that an estimate between 0 and 1 would have if its true value were another one.
//!
//! A small sample often misses the rare subjects that a marker gets wrong. Its estimate is then too
//! high and its observed variance too low, so a test that trusts that variance errs twice over.

/// How a measure's variance depends on its true value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// Hanley and McNeil's (1982, Radiology 143:29-36), with the smaller class as the one that
    /// varies more. At an area of a half it is the variance of Wilcoxon's test.
    Area,
    /// That of a proportion of the smaller class, which serves any measure between 0 and 1.
    Proportion,
    /// The largest that a sum of sensitivity and specificity can have, for a distance between the
    /// classes' distribution functions.
    Distance,
}

impl Model {
    pub fn variance(self, value: f64, [controls, cases]: [f64; 2]) -> f64 {
        let (fewer, more) = (controls.min(cases), controls.max(cases));
        let proportion = value * (1.0 - value) / fewer;
        match self {
            Self::Proportion => proportion,
            Self::Area => {
                let area = value.max(1.0 - value);
                let of_fewer = (more - 1.0) * area / (1.0 + area);
                let of_more = (fewer - 1.0) * (1.0 - area) / (2.0 - area);
                proportion * (1.0 + of_fewer + of_more) / more
            }
            Self::Distance => {
                let missed_of_more = (0.5 - value * more / (fewer + more)).max(0.0);
                let missed_of_fewer = 1.0 - value - missed_of_more;
                missed_of_more * (1.0 - missed_of_more) / more
                    + missed_of_fewer * (1.0 - missed_of_fewer) / fewer
            }
        }
    }
}

/// Three views of one variance.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Variances {
    /// The observed variance, scaled as that of a proportion would be.
    pub observed: f64,
    /// The model's, if a cluster carries no more information than one subject.
    pub cautious: f64,
    /// The model's, if clusters carry as much information as the observed variance suggests.
    pub matched: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub variance: f64,
    model: Model,
    effective: [f64; 2],
    matched: [f64; 2],
}

impl Estimate {
    /// `effective` holds Kish's numbers of `[controls, cases]`, and `in_clusters` the numbers of
    /// subjects, if they come in clusters.
    pub fn new(
        value: f64,
        variance: f64,
        model: Model,
        effective: [f64; 2],
        in_clusters: Option<[f64; 2]>,
    ) -> Self {
        let matched = in_clusters.filter(|_| variance > 0.0).map_or(effective, |subjects| {
            let share = (model.variance(value, subjects) / variance).min(1.0);
            [0, 1].map(|class| effective[class].max(subjects[class] * share))
        });
        Self { value, variance, model, effective, matched }
    }

    /// Proportional to the variance, but free of the sample's luck.
    pub fn inverse_size(&self) -> f64 {
        self.effective[0].recip() + self.effective[1].recip()
    }

    pub fn variances_at(&self, truth: f64) -> Variances {
        // A distance still varies when it is 0, so it neither scales like a proportion nor has
        // the ceiling of one.
        let is_distance = self.model == Model::Distance;
        let spread = |value: f64| (1.0 - value) * if is_distance { 1.0 + value } else { value };
        let scale = if spread(self.value) > 0.0 { spread(truth) / spread(self.value) } else { 0.0 };
        let modelled = |sizes| {
            let variance = self.model.variance(truth, sizes);
            if is_distance {
                variance
            } else {
                variance.min(self.ceiling(truth, sizes))
            }
        };
        let cautious = modelled(self.effective);
        let matched =
            if self.matched == self.effective { cautious } else { modelled(self.matched) };
        Variances { observed: self.variance * scale, cautious, matched }
    }

    /// The variance if the gap to the truth were all due to unseen subjects of the smaller class
    /// with the most extreme scores. It nears the observed variance as samples grow, so a model
    /// that overstates the variance, as it does with many ties, then costs little power.
    fn ceiling(&self, truth: f64, [controls, cases]: [f64; 2]) -> f64 {
        let (seen, truth) =
            if truth > self.value { (1.0 - self.value, 1.0 - truth) } else { (self.value, truth) };
        let kept = if seen > 0.0 { truth / seen } else { 1.0 };
        kept * self.variance + truth * (seen - truth) / controls.min(cases)
    }
}
