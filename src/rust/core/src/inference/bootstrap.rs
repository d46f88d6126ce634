//! Bootstrap replicates of statistics of one or more curves.

use crate::curve::criterion::{Criterion, Rule};
use crate::curve::replicate::{Replicate, RunningMass, SortedRows};
use crate::curve::tally::{point_at, Tally};
use crate::curve::{Axis, Band, Curve};
use crate::error::{Error, Result};
use crate::inference::resample::{repeat, Experiment, Scheme};
use crate::measure::precision_recall::average_precision;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::classes::complete_classes;
use crate::study::sample::{Sample, SKIP};

/// What to do when a replicate has several best points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TiePolicy {
    Stop,
    Omit,
    Random,
}

/// Every value is NaN for a replicate that lacks a class. Rates are in the given `unit`, or else
/// proportions.
#[derive(Debug, Clone)]
pub enum Statistic {
    Area(Option<Band>),
    AveragePrecision,
    /// The rate on the other axis, at each target.
    RateAt {
        axis: Axis,
        targets: Vec<f64>,
        unit: f64,
    },
    /// Each target's threshold (NaN between points), specificity and sensitivity, then the totals.
    PointAt {
        axis: Axis,
        targets: Vec<f64>,
        unit: f64,
    },
    /// The same values, at thresholds.
    AtThresholds(Vec<f64>),
    /// The same values, at the replicate's best point.
    Best(Criterion, TiePolicy),
    /// The threshold that a rule chooses (the middle one of a tie), and the specificity and
    /// sensitivity that it has on the rows that were not drawn.
    OutOfBag(Rule),
}

impl Statistic {
    pub fn width(&self) -> usize {
        match self {
            Self::Area(_) | Self::AveragePrecision => 1,
            Self::RateAt { targets, .. } => targets.len(),
            Self::PointAt { targets, .. } | Self::AtThresholds(targets) => 3 * targets.len() + 2,
            Self::Best(..) => 5,
            Self::OutOfBag(_) => 3,
        }
    }
}

/// Markers measured on the same rows, which share their draws.
pub struct Cohort {
    scheme: Scheme,
    markers: Vec<(SortedRows, Statistic)>,
}

impl Cohort {
    /// Rows must be complete. `statistics` has one entry for each sample.
    pub fn new(
        samples: &[Sample],
        statistics: Vec<Statistic>,
        weights: Option<&[f64]>,
        clusters: Option<&[i32]>,
        stratified: bool,
        executor: Executor,
    ) -> Result<Self> {
        let classes = complete_classes(samples, weights, executor)?;
        if classes.contains(&SKIP) || samples.len() != statistics.len() {
            return Err(Error::Invalid("rows"));
        }
        let strata =
            memory::collect(classes.iter().map(|&c| u32::from(c) * u32::from(stratified)))?;
        let scheme = Scheme::new(&strata, clusters)?;
        let markers = samples.iter().zip(statistics).map(|(sample, statistic)| {
            Ok((SortedRows::new(sample, &classes, weights, &scheme, executor)?, statistic))
        });
        Ok(Self { markers: markers.collect::<Result<_>>()?, scheme })
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    times: Vec<u32>,
    running: RunningMass,
    tally: Tally,
}

/// Independent cohorts, drawn one after another in each replicate.
pub struct Bootstrap(pub Vec<Cohort>);

impl Bootstrap {
    fn statistics(&self) -> impl Iterator<Item = &Statistic> {
        self.0.iter().flat_map(|cohort| &cohort.markers).map(|marker| &marker.1)
    }

    /// The number of values in one replicate.
    pub fn values_per_replicate(&self) -> usize {
        self.statistics().map(Statistic::width).sum()
    }

    /// Fills `output` with one replicate after another.
    pub fn run(
        &self,
        generator: &mut dyn Generator,
        output: &mut [f64],
        executor: Executor,
    ) -> Result<()> {
        if !self.statistics().any(|s| matches!(s, Statistic::Best(_, TiePolicy::Random))) {
            return repeat(self, generator, output, executor);
        }
        // Breaking a tie takes a draw, so no replicate can start before the last has ended.
        let generator = std::sync::Mutex::new(generator);
        let tasks = output.chunks_mut(self.width());
        executor.for_rows(0).for_each(
            tasks,
            |(draws, scratch): &mut (Vec<u32>, Scratch), values| {
                let mut generator = crate::runtime::executor::lock(&generator);
                memory::refill(draws, self.draws(), 0)?;
                self.draw(*generator, draws);
                self.evaluate_with(draws, scratch, values, &mut |ties| generator.index(ties))
            },
        )
    }

    fn evaluate_with(
        &self,
        mut draws: &[u32],
        scratch: &mut Scratch,
        mut values: &mut [f64],
        pick: &mut dyn FnMut(usize) -> usize,
    ) -> Result<()> {
        for cohort in &self.0 {
            let (own, rest) = draws.split_at(cohort.scheme.units());
            draws = rest;
            cohort.scheme.count(own, &mut scratch.times)?;
            for (rows, statistic) in &cohort.markers {
                let (own, rest) = values.split_at_mut(statistic.width());
                values = rest;
                own.fill(f64::NAN);
                measure(rows, statistic, scratch, own, pick)?;
            }
        }
        Ok(())
    }
}

impl Experiment for Bootstrap {
    type Draw = u32;
    type Scratch = Scratch;

    fn draws(&self) -> usize {
        self.0.iter().map(|cohort| cohort.scheme.units()).sum()
    }

    fn width(&self) -> usize {
        self.values_per_replicate()
    }

    fn draw(&self, generator: &mut dyn Generator, mut draws: &mut [u32]) {
        for cohort in &self.0 {
            let (own, rest) = draws.split_at_mut(cohort.scheme.units());
            cohort.scheme.draw(generator, own);
            draws = rest;
        }
    }

    fn evaluate(&self, draws: &[u32], scratch: &mut Scratch, values: &mut [f64]) -> Result<()> {
        self.evaluate_with(draws, scratch, values, &mut |_| 0)
    }
}

fn describe(curve: &impl Curve, point: usize, threshold: f64) -> [f64; 3] {
    [
        threshold,
        curve.rate(Axis::Specificity, point, 1.0),
        curve.rate(Axis::Sensitivity, point, 1.0),
    ]
}

fn write_points(curve: &Replicate, points: impl Iterator<Item = [f64; 3]>, values: &mut [f64]) {
    values.iter_mut().zip(points.flatten().chain(curve.totals())).for_each(|(to, from)| *to = from);
}

fn measure(
    rows: &SortedRows,
    statistic: &Statistic,
    Scratch { times, running, tally }: &mut Scratch,
    values: &mut [f64],
    pick: &mut dyn FnMut(usize) -> usize,
) -> Result<()> {
    let curve = rows.replicate(times, running)?;
    if curve.totals().contains(&0.0) {
        return Ok(());
    }
    match *statistic {
        Statistic::Area(None) => values[0] = curve.area(),
        Statistic::Area(Some(band)) => values[0] = curve.partial_area(band),
        Statistic::AveragePrecision => values[0] = average_precision(&curve),
        Statistic::RateAt { axis, ref targets, unit } => {
            for (value, &target) in values.iter_mut().zip(targets) {
                *value = curve.locate(axis, target, unit).other;
            }
        }
        Statistic::PointAt { axis, ref targets, unit } => {
            curve.write_tally(tally)?;
            let points = targets.iter().map(|&target| {
                let location = tally.locate(axis, target, unit);
                let threshold = location.point.map_or(f64::NAN, |point| tally.threshold(point));
                match axis {
                    Axis::Specificity => [threshold, target / unit, location.other / unit],
                    Axis::Sensitivity => [threshold, location.other / unit, target / unit],
                }
            });
            write_points(&curve, points, values);
        }
        Statistic::AtThresholds(ref thresholds) => {
            let points =
                thresholds.iter().map(|&at| describe(&curve, point_at(&rows.scores, at), at));
            write_points(&curve, points, values);
        }
        Statistic::Best(criterion, policy) => {
            curve.write_tally(tally)?;
            let best = criterion.best(tally, 0..tally.points());
            let point = match (best.len(), policy) {
                (1, _) => best[0],
                (0, _) | (_, TiePolicy::Omit) => return Ok(()),
                (_, TiePolicy::Stop) => return Err(Error::TiedBest),
                (ties, TiePolicy::Random) => best[pick(ties)],
            };
            write_points(
                &curve,
                [describe(tally, point, tally.threshold(point))].into_iter(),
                values,
            );
        }
        Statistic::OutOfBag(rule) => {
            curve.write_tally(tally)?;
            let best = rule.best(tally, tally.points());
            let Some(&point) = best.get(best.len() / 2) else { return Ok(()) };
            let threshold = tally.threshold(point);
            let left_out = memory::collect(times.iter().map(|&times| u32::from(times == 0)))?;
            let curve = rows.replicate(&left_out, running)?;
            values.copy_from_slice(&describe(&curve, point_at(&rows.scores, threshold), threshold));
        }
    }
    Ok(())
}
