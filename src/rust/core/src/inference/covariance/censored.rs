//! A censored outcome on its way into the covariance routine.
//!
//! Who is a case differs between horizons, and every row bears on the censoring curve. So the rows
//! enter as one class, and each horizon reports the sizes of its own two.

use crate::error::Result;
use crate::inference::covariance::{from_sums, gather, Estimates, Size};
use crate::measure::censored::{CensoredEstimator, Followed, Role};
use crate::measure::influence::Influence;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::Classes;
use crate::study::design::{Clusters, Design};
use crate::study::follow_up::{CENSORED, EVENT};
use crate::study::sample::{Column, Outcome, Sample};

/// What censoring does at one horizon.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct AtHorizon {
    /// The complete rows, each as often as its count says.
    pub used: f64,
    /// The subjects who were followed at all, those of them who have the event by the horizon,
    /// and those who are censored before it.
    pub subjects: f64,
    pub events: f64,
    pub censored: f64,
    pub is_past_follow_up: bool,
    pub has_unstable_weights: bool,
    /// The mean censoring weight of `[controls, cases]`, each by its part in the estimate.
    pub weights: [f64; 2],
}

/// As [`super::estimate`], for markers whose outcome is censored.
pub fn estimate(
    estimator: &dyn CensoredEstimator,
    markers: &[Sample],
    design: Design,
    executor: Executor,
) -> Result<Estimates> {
    let design = design.check(markers.first().map_or(0, Sample::rows))?;
    let rows = Followed::new(markers, design, executor)?;
    let influences = estimator.estimate_censored(&rows, executor)?;
    from_influences(estimator, &rows, &influences, design, executor)
}

pub(super) fn from_influences(
    estimator: &dyn CensoredEstimator,
    rows: &Followed,
    influences: &[Influence],
    design: Design,
    executor: Executor,
) -> Result<Estimates> {
    let counts = design.counts.map(|all| rows.timeline.sorted(all)).transpose()?;
    let weights = design.weights.map(|all| rows.timeline.sorted(all)).transpose()?;
    let clusters = design.clusters.map(|all| rows.timeline.sorted(all)).transpose()?;
    let design = Design {
        counts: counts.as_deref(),
        weights: weights.as_deref(),
        clusters: clusters.as_deref(),
    };

    let one_class = memory::zeroed(rows.timeline.rows.len())?;
    let all =
        Sample::new(Column::Real(&rows.censoring.masses), Outcome::Classes(&one_class), false);
    let classes = Classes::new(&[all?], None, executor)?;
    let (mut sums, _) = gather::gather(influences, &classes, design, executor)?;
    sums.by_class.truncate(1);
    let (sizes, horizons) = describe_horizons(estimator, rows, design, executor)?;
    let mut found = Estimates { horizons, ..from_sums(influences, sums, sizes)? };
    void_variances(&mut found);
    Ok(found)
}

/// As one class, the rows show a variance even where the estimate is undefined, or where one of the
/// horizon's own classes is too small to vary.
fn void_variances(found: &mut Estimates) {
    let count = found.values.len();
    for (at, value) in found.values.iter().enumerate() {
        let horizon = at / (count / found.horizons.len());
        let is_lacking = found.sizes[2 * horizon..][..2].iter().any(|size| size.independent < 2.0);
        if value.is_nan() || is_lacking {
            for square in [&mut found.covariance, &mut found.difference_variance] {
                square[at * count..][..count].fill(f64::NAN);
                square[at..].iter_mut().step_by(count).for_each(|cell| *cell = f64::NAN);
            }
        }
    }
}

/// The sizes of the two classes at one horizon after another, and what censoring does there.
fn describe_horizons(
    estimator: &dyn CensoredEstimator,
    rows: &Followed,
    design: Design,
    executor: Executor,
) -> Result<(Vec<Size>, Vec<AtHorizon>)> {
    let (timeline, clusters) = (&rows.timeline, design.number_clusters(|_| true)?);
    let horizons = estimator.reported(&timeline.horizons);
    let (size, count) = (timeline.rows.len(), 2 * horizons.len());
    let found = executor.for_rows(size).map(0..count, |roles: &mut Vec<Role>, at| {
        if roles.len() != size {
            memory::refill(roles, size, Role { part: 0.0, weight: 0.0 })?;
        }
        let is_unstable = estimator.write_roles(rows, horizons[at / 2], at % 2, roles)?;
        let (size, weight) = size_of_class(roles, design, clusters.as_ref())?;
        Ok((size, weight, is_unstable))
    })?;
    // A row that its subject's next one continues is not one more subject, nor a loss of one.
    let continued = timeline.continued()?;
    let continued = || continued.iter().map(|&place| place as usize);
    let repeats: f64 = continued().map(|place| design.count(place)).sum();
    let horizons = horizons.iter().zip(found.chunks(2)).map(|(horizon, classes)| {
        let ended_with = |wanted: u8| -> f64 {
            let statuses = timeline.statuses[..horizon.places].iter().enumerate();
            statuses.map(|(place, &status)| design.count(place) * f64::from(status == wanted)).sum()
        };
        let is_break = |&at: &usize| at < horizon.places && timeline.statuses[at] == CENSORED;
        let breaks: f64 = continued().filter(is_break).map(|place| design.count(place)).sum();
        AtHorizon {
            used: rows.subjects,
            subjects: rows.subjects - repeats,
            events: ended_with(EVENT),
            censored: ended_with(CENSORED) - breaks,
            is_past_follow_up: horizon.is_past_follow_up,
            has_unstable_weights: classes[0].2,
            weights: [classes[0].1, classes[1].1],
        }
    });
    Ok((memory::collect(found.iter().map(|class| class.0))?, memory::collect(horizons)?))
}

/// A class's size, and its mean censoring weight.
fn size_of_class(
    roles: &[Role],
    design: Design,
    clusters: Option<&Clusters>,
) -> Result<(Size, f64)> {
    let members = || roles.iter().enumerate();
    let total: f64 = members().map(|(place, role)| design.mass(place) * role.part).sum();
    let (scale, mut size, mut squares, mut weight) = (total.recip(), Size::default(), 0.0, 0.0);
    let mut by_cluster: Vec<f64> = memory::zeroed(clusters.map_or(0, |all| all.count))?;
    for (place, role) in members() {
        let (count, share) = (design.count(place), design.weight(place) * role.part * scale);
        size.subjects += count * f64::from(role.part > 0.0);
        squares += count * share * share;
        weight += count * share * role.weight;
        if let Some(clusters) = clusters {
            by_cluster[clusters.of_row[place] as usize] += count * share;
        }
    }
    size.independent = size.subjects;
    if clusters.is_some() {
        size.independent = by_cluster.iter().filter(|&&share| share > 0.0).count() as f64;
        squares = by_cluster.iter().map(|share| share * share).sum();
    }
    // Rounding must not make equal weights seem worth more subjects than there are.
    size.effective = gather::kish(squares.max(size.independent.recip()) * f64::from(total > 0.0));
    // The variance lacks the class's factor n / (n - 1), which matters with few events, so the
    // class counts for that much less. Clusters have had a factor of their own.
    if clusters.is_none() {
        size.effective *= 1.0 - size.subjects.max(2.0).recip();
    }
    Ok((size, weight))
}
