//! The one group driver: any measure, for each set of markers within each group of rows.

use crate::error::{same_length, Result};
use crate::inference::covariance::small_group::{estimate_small_group, MAX_SMALL_ROWS};
use crate::inference::covariance::{estimate, Estimates};
use crate::measure::condensed::Condensed;
use crate::measure::Measure;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::design::Design;
use crate::study::follow_up::FollowUp;
use crate::study::groups::{gather, Groups};
use crate::study::sample::{Class, Column, Outcome, Sample};

/// One result for each set of markers within each group, the sets varying fastest. The markers of
/// a set are estimated together, on the rows where all of them are present. All share one outcome.
pub fn estimate_by_group(
    measure: &dyn Measure,
    sets: &[&[Sample]],
    design: Design,
    groups: Option<&Groups>,
    executor: Executor,
) -> Result<Vec<Estimates>> {
    let shortcut = if measure.is_area() {
        Shortcut::Small(estimate_small_group)
    } else if measure.merges_controls() {
        Shortcut::Condense
    } else {
        Shortcut::None
    };
    drive(sets, design, groups, executor, shortcut, |markers, design, executor| {
        estimate(measure, markers, design, executor)
    })
}

/// Does any `work` on the rows of each group, in the order of [`estimate_by_group`].
pub fn for_each_set<T: Default + Send>(
    sets: &[&[Sample]],
    design: Design,
    groups: Option<&Groups>,
    executor: Executor,
    work: impl Fn(&[Sample], Design, Executor) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    drive(sets, design, groups, executor, Shortcut::None, work)
}

/// A faster way to do the same work on one marker in a group of independent rows of two classes.
enum Shortcut<T> {
    None,
    /// A kernel for a small group, which does not copy its rows.
    Small(fn(&Sample, &[Class], Design, &[u32], Executor) -> T),
    /// The work on [`Condensed`] rows, if each of the group's counts once.
    Condense,
}

fn drive<T: Default + Send>(
    sets: &[&[Sample]],
    design: Design,
    groups: Option<&Groups>,
    executor: Executor,
    shortcut: Shortcut<T>,
    work: impl Fn(&[Sample], Design, Executor) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let first = sets.first().and_then(|set| set.first());
    let rows = first.map_or(0, Sample::rows);
    let Some((groups, outcome)) = groups.zip(first.map(Sample::outcome)) else {
        return executor
            .map_problems(sets.len(), rows, |set, executor| work(sets[set], design, executor));
    };
    same_length(groups.rows(), rows)?;
    sets.iter().copied().flatten().try_for_each(|marker| same_length(marker.rows(), rows))?;
    let design = design.check(rows)?;
    let all_classes = outcome.classes()?;
    let largest = (0..groups.count()).map(|group| groups.rows_of(group).len()).max().unwrap_or(0);
    let has_two_classes = matches!(outcome, Outcome::Coded(..) | Outcome::Classes(_));
    let shortcut =
        if has_two_classes && design.clusters.is_none() { shortcut } else { Shortcut::None };
    executor.map_problems(groups.count() * sets.len(), largest, |problem, executor| {
        let (rows, set) = (groups.rows_of(problem / sets.len()), sets[problem % sets.len()]);
        match (&shortcut, set) {
            (Shortcut::Small(small), [marker]) if rows.len() <= MAX_SMALL_ROWS => {
                return Ok(small(marker, &all_classes, design, rows, executor));
            }
            (Shortcut::Condense, [marker]) if design.counts.or(design.weights).is_none() => {
                if let Some(few) = Condensed::new(marker, &all_classes, rows)? {
                    let outcome = Outcome::Classes(&few.classes);
                    let marker = Sample::new(Column::Real(&few.scores), outcome, false)?;
                    return work(
                        &[marker],
                        Design { counts: Some(&few.counts), ..design },
                        executor,
                    );
                }
            }
            _ => {}
        }
        with_rows(rows, outcome, &all_classes, design, |outcome, design| {
            let scores = memory::try_collect(
                set.iter().map(|marker| gather(rows, |row| marker.score(row))),
            )?;
            let markers = memory::try_collect(
                scores.iter().map(|scores| Sample::new(Column::Real(scores), outcome, false)),
            )?;
            work(&markers, design, executor)
        })
    })
}

/// Does `work` on a copy of the outcome and the design of some `rows`, which may repeat.
/// `all_classes` are those of `outcome`.
pub(super) fn with_rows<T>(
    rows: &[u32],
    outcome: Outcome,
    all_classes: &[Class],
    design: Design,
    work: impl FnOnce(Outcome, Design) -> Result<T>,
) -> Result<T> {
    let (own_labels, own_classes, times, statuses);
    let outcome = if let Outcome::Several { labels, count } = outcome {
        own_labels = gather(rows, |row| labels[row])?;
        Outcome::Several { labels: &own_labels, count }
    } else if let Outcome::Censored(all) = outcome {
        same_length(all.times.rows(), all.statuses.rows())?;
        times = gather(rows, |row| all.times.get(row))?;
        statuses = gather(rows, |row| all.statuses.get(row))?;
        let (times, statuses) = (Column::Real(&times), Column::Real(&statuses));
        Outcome::Censored(FollowUp { times, statuses, ..all })
    } else {
        own_classes = gather(rows, |row| all_classes[row])?;
        Outcome::Classes(&own_classes)
    };
    let counts = design.counts.map(|all| gather(rows, |row| all[row])).transpose()?;
    let weights = design.weights.map(|all| gather(rows, |row| all[row])).transpose()?;
    let clusters = design.clusters.map(|all| gather(rows, |row| all[row])).transpose()?;
    let design = Design {
        counts: counts.as_deref(),
        weights: weights.as_deref(),
        clusters: clusters.as_deref(),
    };
    work(outcome, design)
}
