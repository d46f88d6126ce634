//! Any measure of a curve, at a horizon of a censored outcome.
//!
//! Cases have the event by the horizon, and controls do not. Each is weighted by the inverse of its
//! chance of staying uncensored for long enough to be classed (Uno, Cai, Tian and Wei 2007, JASA
//! 102:527-537; Blanche, Dartigues and Jacqmin-Gadda 2013, Statistics in Medicine 32:5381-5397).
//! That changes the masses of the tally, and estimating the chance adds a term to each influence.

pub mod cox;
pub mod dependence;
mod entry;
pub mod integrated;
pub(super) mod pairs;
pub(super) mod prefix_sums;
pub(crate) mod resampled;
pub mod timeline;
mod weighting;

use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::{Error, Result};
use crate::measure::influence::Influence;
use crate::measure::several::Several;
use crate::measure::Measure;
use crate::rank::ranking::Ranking;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::vector::prefetch_ahead;
use crate::study::design::Design;
use crate::study::follow_up::FollowUp;
use crate::study::sample::{Outcome, Sample};
use cox::Cox;
use pairs::Pairs;
use std::sync::OnceLock;
use timeline::{Censoring, Horizon, Timeline};
use weighting::Weighting;

pub trait CensoredEstimator: Sync {
    /// The estimates of each marker at one horizon after another. The influences are in the order
    /// of the timeline, and take all rows as one class.
    fn estimate_censored(&self, rows: &Followed, executor: Executor) -> Result<Vec<Influence>>;

    /// The factor by which its influences fall short of the derivatives.
    fn shrinkage(&self, _rows: &Followed) -> f64 {
        1.0
    }

    /// The horizons that have estimates.
    fn reported<'a>(&self, horizons: &'a [Horizon]) -> &'a [Horizon] {
        horizons
    }

    /// What each place counts for in one class at a horizon, by default that of the curve. Says
    /// whether the censoring weights are unstable.
    fn write_roles(
        &self,
        rows: &Followed,
        horizon: Horizon,
        class: usize,
        roles: &mut [Role],
    ) -> Result<bool> {
        let weighting = rows.weighting(0, horizon)?;
        for (place, role) in roles.iter_mut().enumerate() {
            let is_member = usize::from(rows.timeline.class(place, horizon)) == class;
            let weight = weighting.weight(place) * f64::from(is_member);
            *role = Role { part: weight, weight };
        }
        Ok(weighting.is_unstable())
    }
}

impl<M: Measure> CensoredEstimator for M {
    fn estimate_censored(&self, rows: &Followed, executor: Executor) -> Result<Vec<Influence>> {
        at_horizons(&[self], rows, executor)
    }
}

impl CensoredEstimator for Several {
    fn estimate_censored(&self, rows: &Followed, executor: Executor) -> Result<Vec<Influence>> {
        at_horizons(&memory::collect(self.0.iter().map(AsRef::as_ref))?, rows, executor)
    }
}

/// The rows on which a measure of a censored outcome is estimated.
pub struct Followed {
    pub timeline: Timeline,
    pub censoring: Censoring,
    /// The model of censoring that all markers share, or one for each. Without one, the curve serves.
    models: Vec<Option<Cox>>,
    pub(crate) markers: Vec<Ranking>,
    /// The pairs of a concordance without weights and with them, once it has listed them.
    pub(super) pairs: [OnceLock<Pairs>; 2],
    /// The number of subjects, which differs from that of rows if there are counts.
    pub subjects: f64,
}

impl Followed {
    pub fn new(markers: &[Sample], design: Design, executor: Executor) -> Result<Self> {
        let mut rows = Self::unranked(markers, design, executor)?;
        let timeline = &rows.timeline;
        // Part of a ranking is serial, so markers are ranked side by side if there are several.
        rows.markers = if let [marker] = markers {
            vec![timeline.rank(marker, executor)?]
        } else {
            let size = timeline.rows.len().saturating_mul(markers.len());
            executor.for_rows(size).map(markers.iter(), |(): &mut (), marker| {
                timeline.rank(marker, Executor::new(1))
            })?
        };
        Ok(rows)
    }

    fn unranked(markers: &[Sample], design: Design, executor: Executor) -> Result<Self> {
        let (follow_ups, masses) = (follow_ups(markers)?, design.masses()?);
        let masses = masses.as_deref();
        let timeline = Timeline::new(follow_ups[0], markers, masses, executor)?;
        let row = |place: usize| timeline.rows[place] as usize;
        let mut censoring = Censoring::default();
        censoring.fit(&timeline, |place| masses.map_or(1.0, |all| all[row(place)]))?;
        let models = memory::try_collect(follow_ups.iter().map(|own| {
            Cox::fit(&timeline, &censoring, own.covariates, |place| design.count(row(place)))
        }))?;
        let count = |counts: &[f64]| timeline.rows.iter().map(|&row| counts[row as usize]).sum();
        let subjects = design.counts.map_or(timeline.rows.len() as f64, count);
        Ok(Self {
            subjects,
            timeline,
            censoring,
            models,
            markers: Vec::new(),
            pairs: Default::default(),
        })
    }

    /// A marker's weights at a horizon.
    fn weighting(&self, marker: usize, horizon: Horizon) -> Result<Weighting<'_>> {
        let model = self.models[marker % self.models.len()].as_ref();
        Weighting::new(&self.timeline, &self.censoring, model, self.subjects, horizon)
    }

    /// An estimate that the data cannot give.
    pub(super) fn undefined(&self) -> Result<Influence> {
        Ok(Influence::new(f64::NAN, memory::zeroed(self.timeline.rows.len())?))
    }
}

/// The outcome that the markers share, or each one's own if they differ in their covariates.
pub(crate) fn follow_ups<'a>(markers: &[Sample<'a>]) -> Result<Vec<FollowUp<'a>>> {
    let mut all = memory::try_collect(markers.iter().map(|marker| match marker.outcome() {
        Outcome::Censored(follow_up) => Ok(follow_up),
        _ => Err(Error::Invalid("follow-up")),
    }))?;
    let first = all.first().ok_or(Error::Invalid("follow-up"))?.covariates;
    if all.iter().all(|own| std::ptr::eq(own.covariates, first) || own.covariates == first) {
        all.truncate(1);
    }
    Ok(all)
}

/// What a subject counts for in one class of an estimate.
#[derive(Clone, Copy)]
pub struct Role {
    /// Its part in the class, on any scale, for each unit of its mass. Zero outside the class.
    pub part: f64,
    /// The factor of that which is due to censoring.
    pub weight: f64,
}

/// Each row's censoring weight at the first horizon. It is zero for a row that is incomplete or
/// has no class, and for all rows if follow-up does not reach the horizon.
pub fn censoring_weights(
    markers: &[Sample],
    design: Design,
    weights: &mut [f64],
    executor: Executor,
) -> Result<()> {
    let rows = Followed::unranked(markers, design, executor)?;
    let (timeline, horizon) = (&rows.timeline, rows.timeline.horizons[0]);
    let weighting = rows.weighting(0, horizon)?;
    weights.fill(0.0);
    if rows.censoring.reaches(horizon) {
        for (place, &row) in timeline.rows.iter().enumerate() {
            weights[row as usize] = weighting.weight(place);
        }
    }
    Ok(())
}

/// Each measure of each marker at each horizon, the measures varying fastest and then the markers.
pub(super) fn at_horizons(
    measures: &[&dyn Measure],
    rows: &Followed,
    executor: Executor,
) -> Result<Vec<Influence>> {
    let (markers, horizons) = (&rows.markers, &rows.timeline.horizons);
    let count = measures.len() * markers.len() * horizons.len();
    let executor = executor.for_rows(rows.timeline.rows.len().saturating_mul(count));
    executor.map(0..count, |tally: &mut Tally, at| {
        let (measure, at) = (measures[at % measures.len()], at / measures.len());
        at_horizon(measure, rows, at % markers.len(), horizons[at / markers.len()], tally)
    })
}

fn at_horizon(
    measure: &dyn Measure,
    rows: &Followed,
    marker: usize,
    horizon: Horizon,
    tally: &mut Tally,
) -> Result<Influence> {
    let Followed { timeline, censoring, .. } = rows;
    let (Ranking { scores, index }, weighting) =
        (&rows.markers[marker], rows.weighting(marker, horizon)?);
    let weight = |place| weighting.weight(place);
    let class = |place| usize::from(timeline.class(place, horizon));
    tally
        .reweigh(scores, index, |place| (class(place), censoring.masses[place] * weight(place)))?;
    if !censoring.reaches(horizon) || !measure.is_defined(tally.totals()) {
        return rows.undefined();
    }
    let (value, by_score) = measure.value_and_influence(tally)?;
    // Censoring ties the classes together, so influences are on the scale of the whole sample.
    let scale = |total: f64| if total > 0.0 { censoring.at_risk[0] / total } else { 0.0 };
    let scales = tally.totals().map(scale);
    let mut influences = memory::collect(index.iter().enumerate().map(|(place, &score)| {
        prefetch_ahead(&by_score, index, place);
        let class = class(place);
        by_score[score as usize][class] * scales[class] * weight(place)
    }))?;
    weighting.allow_for_fit(&mut influences)?;
    Ok(Influence::new(value, influences))
}
