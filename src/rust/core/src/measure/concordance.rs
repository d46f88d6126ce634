//! The share of comparable pairs in which the subject who has the event first scores higher, with
//! ties as half (Harrell and others 1982, JAMA 247:2543-2546).
//!
//! A pair is comparable if one has the event by the horizon, and the other is followed for longer or
//! is censored at that time. Uno and others (2011, Statistics in Medicine 30:1105-1117) weigh a pair
//! by the inverse of its chance of being uncensored then. The influences take that chance as known.

use crate::error::Result;
use crate::measure::censored::pairs::{Pairs, Side, Sums};
use crate::measure::censored::prefix_sums::PrefixSums;
use crate::measure::censored::timeline::Horizon;
use crate::measure::censored::{CensoredEstimator, Followed, Role};
use crate::measure::influence::Influence;
use crate::rank::ranking::Ranking;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::vector::vectorised;
use crate::study::follow_up::EVENT;
use crate::study::sample::CASE;

const PLACES_AHEAD: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Concordance {
    Harrell,
    Uno,
}

impl CensoredEstimator for Concordance {
    fn estimate_censored(&self, rows: &Followed, executor: Executor) -> Result<Vec<Influence>> {
        let size = rows.timeline.rows.len().saturating_mul(rows.markers.len());
        let (vectors, pairs) = (executor.vectors(), self.listed_pairs(rows)?);
        let mut by_marker =
            executor.for_rows(size).map(rows.markers.iter(), |(): &mut (), marker| {
                vectorised(
                    vectors,
                    #[inline(always)]
                    |_| match pairs {
                        Some(pairs) => of_listed_pairs(rows, pairs, marker),
                        None => self.of_marker(rows, marker),
                    },
                )
            })?;
        let count = by_marker.len();
        memory::collect(
            (0..count * rows.timeline.horizons.len())
                .map(|at| std::mem::take(&mut by_marker[at % count][at / count])),
        )
    }

    fn shrinkage(&self, rows: &Followed) -> f64 {
        jackknife_shrinkage(rows)
    }

    /// The cases are the events, each with its pairs. The controls are all who outlive one of them,
    /// so a subject can be both.
    fn write_roles(
        &self,
        rows: &Followed,
        horizon: Horizon,
        class: usize,
        roles: &mut [Role],
    ) -> Result<bool> {
        if let Some(pairs) = self.listed_pairs(rows)? {
            let side = if class == usize::from(CASE) { Side::Event } else { Side::Other };
            let mut sums: Vec<Sums> = memory::zeroed(roles.len())?;
            pairs.add_sums(&rows.censoring.masses, (horizon, side), None, &mut sums)?;
            for (role, [_, all]) in roles.iter_mut().zip(sums) {
                let part = if side == Side::Event { all } else { f64::from(all > 0.0) };
                *role = Role { part, weight: 1.0 };
            }
            return Ok(false);
        }
        let timeline = &rows.timeline;
        let mut has_event = false;
        for step in 0..timeline.steps() {
            let (places, had_event) = (timeline.places(step), has_event);
            let counts = step < horizon.steps;
            has_event = had_event || (counts && timeline.statuses[places.clone()].contains(&EVENT));
            for place in places {
                let is_event = timeline.statuses[place] == EVENT;
                roles[place] = if class == usize::from(CASE) {
                    let weight = self.weight(rows, step) * f64::from(is_event & counts);
                    Role { part: weight * outliving(rows, step), weight }
                } else {
                    Role { part: f64::from(had_event | (has_event & !is_event)), weight: 1.0 }
                };
            }
        }
        Ok(false)
    }
}

/// The estimate at each horizon.
#[inline(always)]
fn of_listed_pairs(rows: &Followed, pairs: &Pairs, marker: &Ranking) -> Result<Vec<Influence>> {
    let (masses, ranks) = (&rows.censoring.masses, pairs.rank(marker)?);
    let mut found = memory::with_capacity(rows.timeline.horizons.len())?;
    for &horizon in &rows.timeline.horizons {
        if horizon.is_past_follow_up {
            found.push(rows.undefined()?);
            continue;
        }
        let mut sums: Vec<Sums> = memory::zeroed(masses.len())?;
        pairs.add_sums(masses, (horizon, Side::Other), Some(&ranks), &mut sums)?;
        pairs.add_sums(masses, (horizon, Side::Event), Some(&ranks), &mut sums)?;
        let column = |at: usize| memory::collect(sums.iter().map(|own| own[at]));
        found.push(share_of_pairs(rows, column(0)?, &column(1)?)?);
    }
    Ok(found)
}

/// The mass that an event at a step is compared with.
#[inline(always)]
fn outliving(Followed { censoring, .. }: &Followed, step: usize) -> f64 {
    censoring.at_risk[step + 1] + censoring.censored[step]
}

impl Concordance {
    fn listed_pairs(self, rows: &Followed) -> Result<Option<&Pairs>> {
        let listed = &rows.pairs[usize::from(self == Self::Uno)];
        if listed.get().is_none() && Pairs::are_needed(&rows.timeline) {
            let pairs = Pairs::new(rows, self == Self::Uno)?;
            listed.get_or_init(|| pairs);
        }
        Ok(listed.get())
    }

    /// The weight of the pairs whose event is at a step.
    #[inline(always)]
    fn weight(self, rows: &Followed, step: usize) -> f64 {
        match self {
            Self::Harrell => 1.0,
            Self::Uno => rows.censoring.inverse[step].powi(2),
        }
    }

    /// For each place, the weight of the concordant pairs in which it has the event. The sweep runs
    /// backwards in time, so that the tree holds those who outlive the event.
    #[inline(always)]
    fn wins_as_event(
        self,
        rows: &Followed,
        Ranking { scores, index }: &Ranking,
    ) -> Result<Vec<f64>> {
        let (timeline, masses) = (&rows.timeline, &rows.censoring.masses);
        let mut later = PrefixSums::new(scores.len())?;
        let mut wins: Vec<f64> = memory::zeroed(index.len())?;
        let behind = |place: usize| index[place.saturating_sub(PLACES_AHEAD)] as usize;
        for step in (0..timeline.steps()).rev() {
            let places = timeline.places(step);
            let is_event = |place: &usize| timeline.statuses[*place] == EVENT;
            if places.len() == 1 {
                // An untied time is the usual case, and needs no branch on its status.
                let (place, rank) = (places.start, index[places.start] as usize);
                later.prefetch(behind(place));
                let weight = self.weight(rows, step) * f64::from(is_event(&place));
                wins[place] = weight * later.midway(rank);
                later.add(rank, masses[place]);
                continue;
            }
            for place in places.clone() {
                later.prefetch(behind(place));
                if !is_event(&place) {
                    later.add(index[place] as usize, masses[place]);
                }
            }
            for place in places.clone().filter(is_event) {
                wins[place] = self.weight(rows, step) * later.midway(index[place] as usize);
            }
            for place in places.filter(is_event) {
                later.add(index[place] as usize, masses[place]);
            }
        }
        Ok(wins)
    }

    /// The estimate at each horizon. One sweep forwards in time serves them all: the tree holds the
    /// events so far, and those who outlive a horizon are compared with it as it stands there.
    #[inline(always)]
    fn of_marker(self, rows: &Followed, marker: &Ranking) -> Result<Vec<Influence>> {
        let (timeline, masses, index) = (&rows.timeline, &rows.censoring.masses, &marker.index);
        let mut wins = self.wins_as_event(rows, marker)?;
        let mut pairs: Vec<f64> = memory::zeroed(index.len())?;
        let (mut earlier, mut total) = (PrefixSums::new(marker.scores.len())?, 0.0);
        let ahead = |place: usize| index[(place + PLACES_AHEAD).min(index.len() - 1)] as usize;
        let (mut found, mut swept) = (memory::with_capacity(timeline.horizons.len())?, 0);
        for horizon in &timeline.horizons {
            for step in swept..horizon.steps {
                let (places, weight) = (timeline.places(step), self.weight(rows, step));
                let is_event = |place: &usize| timeline.statuses[*place] == EVENT;
                if places.len() == 1 {
                    let (place, rank) = (places.start, index[places.start] as usize);
                    earlier.prefetch(ahead(place));
                    let weight = weight * f64::from(is_event(&place));
                    wins[place] += total - earlier.midway(rank);
                    pairs[place] = total + weight * outliving(rows, step);
                    earlier.add(rank, weight * masses[place]);
                    total += weight * masses[place];
                    continue;
                }
                for place in places.clone() {
                    earlier.prefetch(ahead(place));
                    if is_event(&place) {
                        wins[place] += total - earlier.midway(index[place] as usize);
                        pairs[place] = total + weight * outliving(rows, step);
                    }
                }
                for place in places.clone().filter(is_event) {
                    earlier.add(index[place] as usize, weight * masses[place]);
                    total += weight * masses[place];
                }
                for place in places.filter(|place| !is_event(place)) {
                    wins[place] = total - earlier.midway(index[place] as usize);
                    pairs[place] = total;
                }
            }
            swept = horizon.steps;
            let mut own = memory::with_capacity(index.len())?;
            own.extend_from_slice(&wins[..horizon.places]);
            for place in horizon.places..index.len() {
                earlier.prefetch(ahead(place));
                own.push(total - earlier.midway(index[place] as usize));
                pairs[place] = total;
            }
            found.push(match horizon.is_past_follow_up {
                true => rows.undefined()?,
                false => share_of_pairs(rows, own, &pairs)?,
            });
        }
        Ok(found)
    }
}

/// From the weight of each place's concordant pairs and of all its pairs. Sums over places count
/// every pair twice.
fn share_of_pairs(rows: &Followed, mut wins: Vec<f64>, pairs: &[f64]) -> Result<Influence> {
    let sum = |values: &[f64]| -> f64 {
        values.iter().zip(&rows.censoring.masses).map(|(value, mass)| value * mass).sum()
    };
    let (won, compared) = (sum(&wins), sum(pairs));
    if compared == 0.0 {
        return rows.undefined();
    }
    let value = (won / compared).clamp(0.0, 1.0);
    let scale = 2.0 * rows.censoring.at_risk[0] / compared * jackknife_shrinkage(rows);
    wins.iter_mut().zip(pairs).for_each(|(wins, pairs)| *wins = (*wins - value * pairs) * scale);
    Ok(Influence::new(value, wins))
}

/// The usual variance of a concordance is the infinitesimal jackknife's, which lacks the factor
/// n / (n - 1) that the covariance routine applies. This root cancels it.
fn jackknife_shrinkage(rows: &Followed) -> f64 {
    (1.0 - 1.0 / rows.subjects).sqrt()
}
