//! Each replicate is rebuilt as plain repeated rows, and its statistic computed afresh.

use crate::data::{executors, samples, select, serial, small_curves, twister, Data};
use crate::reference::{self, assert_close};
use fastrand::Rng;
use rustroc_core::curve::criterion::{Criterion, Rule};
use rustroc_core::curve::masses::Masses;
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::{Axis, Curve};
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::bootstrap::{Bootstrap, Cohort};
use rustroc_core::inference::resample::Output;
use rustroc_core::measure::area::Area;
use rustroc_core::measure::average_precision::AveragePrecision;
use rustroc_core::measure::partial_area::PartialArea;
use rustroc_core::measure::rates::{self, Targets, TiePolicy};
use rustroc_core::measure::replicate::Replicate;
use rustroc_core::measure::statistic::{Part, Statistic};
use rustroc_core::measure::Measure;
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::random::{Generator, Twister};
use rustroc_core::study::design::Design;
use rustroc_core::study::sample::{Class, CASE, CONTROL};

const YOUDEN: Criterion = Criterion::Youden { ratio: 1.0 };
pub const SEED: u32 = 7;

/// The measures, in a form that the reference can take apart.
#[derive(Debug)]
enum Asked {
    Area(Option<PartialArea>),
    AveragePrecision,
    RateAt { axis: Axis, targets: Vec<f64>, scale: f64 },
    PointAt { axis: Axis, targets: Vec<f64>, scale: f64 },
    AtThresholds(Vec<f64>),
    Best(Criterion, TiePolicy),
    OutOfBag(Rule),
}

impl Asked {
    fn measure(&self) -> Box<dyn Statistic + '_> {
        match *self {
            Self::Area(None) => Box::new(Area),
            Self::Area(Some(band)) => Box::new(band),
            Self::AveragePrecision => Box::new(AveragePrecision),
            Self::RateAt { axis, ref targets, scale } => {
                Box::new(rates::RateAtTargets(Targets { axis, rates: targets, scale }))
            }
            Self::PointAt { axis, ref targets, scale } => {
                Box::new(rates::PointAtTargets(Targets { axis, rates: targets, scale }))
            }
            Self::AtThresholds(ref thresholds) => Box::new(rates::AtThresholds(thresholds)),
            Self::Best(criterion, policy) => Box::new(rates::BestPoint(criterion, policy)),
            Self::OutOfBag(rule) => Box::new(rates::OutOfBag(rule)),
        }
    }
}

/// All thresholds, then all specificities, then all sensitivities, then the totals.
fn by_part(points: Vec<f64>, totals: [f64; 2]) -> Vec<f64> {
    (0..3).flat_map(|part| points.iter().copied().skip(part).step_by(3)).chain(totals).collect()
}

/// The rows of one replicate: controls, then cases, then clusters that hold both.
pub fn draw_rows(
    generator: &mut Twister,
    classes: &[Class],
    clusters: Option<&[i32]>,
    stratified: bool,
) -> Vec<usize> {
    let mut units: Vec<Vec<usize>> = Vec::new();
    for row in 0..classes.len() {
        let known = clusters
            .and_then(|labels| units.iter().position(|unit| labels[unit[0]] == labels[row]));
        match known {
            Some(unit) => units[unit].push(row),
            None => units.push(vec![row]),
        }
    }
    let stratum_of = |unit: &[usize]| {
        let only = |&class: &Class| !stratified || unit.iter().all(|&row| classes[row] == class);
        [CONTROL, CASE].iter().position(only)
    };
    let mut rows = Vec::new();
    for stratum in [Some(0), Some(1), None] {
        let urn: Vec<_> = units.iter().filter(|unit| stratum_of(unit) == stratum).collect();
        (0..urn.len()).for_each(|_| rows.extend(urn[generator.index(urn.len())]));
    }
    rows
}

fn expected_values(
    statistic: &Asked,
    data: &Data,
    weights: &[f64],
    rows: &[usize],
    generator: &mut Twister,
) -> Vec<f64> {
    let (drawn, masses) = (data.select(rows), select(weights, rows));
    let totals = reference::totals(&drawn, &masses);
    let nothing = vec![f64::NAN; statistic.measure().parts().iter().map(|part| part.len).sum()];
    if totals.contains(&0.0) {
        return nothing;
    }
    let tally = Tally::new(&drawn.sample(), Some(&masses), serial()).unwrap();
    let describe = |at: f64| [&[at][..], &reference::rates_at(&drawn, &masses, at)].concat();
    match *statistic {
        Asked::Area(None) => vec![reference::area(&drawn, &masses)],
        Asked::Area(Some(band)) => vec![band.value(Masses::Tally(&tally)).unwrap()],
        Asked::AveragePrecision => vec![reference::average_precision(&drawn, &masses)],
        Asked::RateAt { axis, ref targets, scale } => {
            targets.iter().map(|&target| tally.locate(axis, target, scale).other).collect()
        }
        Asked::PointAt { axis, ref targets, scale } => {
            let points = targets.iter().flat_map(|&target| {
                let location = tally.locate(axis, target, scale);
                let rate = |on| if on == axis { target } else { location.other } / scale;
                let threshold = location.point.map_or(f64::NAN, |point| tally.threshold(point));
                [threshold, rate(Axis::Specificity), rate(Axis::Sensitivity)]
            });
            by_part(points.collect(), totals)
        }
        Asked::AtThresholds(ref all) => {
            by_part(all.iter().flat_map(|&at| describe(at)).collect(), totals)
        }
        Asked::Best(criterion, policy) => {
            let best = criterion.best(&tally, 0..tally.points()).unwrap();
            let point = match (best.len(), policy) {
                (1, _) => best[0],
                (ties, TiePolicy::Random) => best[generator.index(ties)],
                _ => return nothing,
            };
            [describe(tally.threshold(point)), totals.into()].concat()
        }
        Asked::OutOfBag(rule) => {
            let best = rule.best(&tally, tally.points()).unwrap();
            let Some(&point) = best.get(best.len() / 2) else { return nothing };
            let left_out: Vec<usize> = (0..data.rows()).filter(|row| !rows.contains(row)).collect();
            let at = tally.threshold(point);
            [
                &[at][..],
                &reference::rates_at(&data.select(&left_out), &select(weights, &left_out), at),
            ]
            .concat()
        }
    }
}

/// All the values of one replicate after another, and the generator afterwards.
pub fn run(
    bootstrap: &Bootstrap,
    replicates: usize,
    executor: Executor,
) -> Result<(Vec<f64>, Twister)> {
    let widths = bootstrap.statistics().flat_map(Statistic::parts).map(|part| part.len);
    let mut parts: Vec<_> = widths.map(|width| (width, vec![0.0; width * replicates])).collect();
    let outputs =
        parts.iter_mut().map(|(width, values)| Output { width: *width, values }).collect();
    let mut generator = twister(SEED);
    bootstrap.run(replicates, &mut generator, outputs, executor)?;
    let replicate =
        |at: usize| parts.iter().flat_map(move |(width, all)| &all[at * width..][..*width]);
    Ok(((0..replicates).flat_map(replicate).copied().collect(), generator))
}

fn plain_cohort<'a>(markers: &[Data], statistic: &'a Asked) -> Result<Cohort<'a>> {
    let measures = markers.iter().map(|_| statistic.measure()).collect();
    Cohort::new(&samples(markers), measures, Design::default(), true, serial())
}

fn statistics() -> [Asked; 11] {
    [
        Asked::Area(None),
        Asked::Area(Some(PartialArea { axis: Axis::Specificity, low: 0.5, high: 0.9 })),
        Asked::Area(Some(PartialArea { axis: Axis::Sensitivity, low: 0.0, high: 0.75 })),
        Asked::AveragePrecision,
        Asked::RateAt {
            axis: Axis::Specificity,
            targets: vec![0.0, 50.0, 83.0, 100.0],
            scale: 100.0,
        },
        Asked::PointAt { axis: Axis::Sensitivity, targets: vec![0.0, 0.5, 0.83, 1.0], scale: 1.0 },
        Asked::PointAt { axis: Axis::Specificity, targets: vec![75.0], scale: 100.0 },
        Asked::AtThresholds(vec![
            f64::NEG_INFINITY,
            1.0,
            2.0,
            3.0,
            2.5,
            1.5,
            6.5,
            6e8,
            f64::INFINITY,
        ]),
        Asked::Best(YOUDEN, TiePolicy::Omit),
        Asked::Best(YOUDEN, TiePolicy::Random),
        Asked::OutOfBag(Rule { criterion: YOUDEN, min_specificity: 0.6, min_sensitivity: 0.5 }),
    ]
}

#[test]
fn every_statistic_is_that_of_the_rows_drawn_under_every_design() {
    let mut rng = Rng::with_seed(100);
    for data in small_curves().take(160) {
        let ones = vec![1.0; data.rows()];
        // Whole quarters, so that no tie depends on the order of a sum.
        let weights = rng
            .bool()
            .then(|| ones.iter().map(|_| f64::from(rng.u8(1..9)) / 4.0).collect::<Vec<_>>());
        let clusters = rng.bool().then(|| ones.iter().map(|_| rng.i32(-6..6)).collect::<Vec<_>>());
        let (weights, clusters, stratified) = (weights.as_deref(), clusters.as_deref(), rng.bool());
        for statistic in statistics() {
            let (mut generator, mut expected) = (twister(SEED), Vec::new());
            for _ in 0..8 {
                let rows = draw_rows(&mut generator, &data.classes, clusters, stratified);
                expected.extend(expected_values(
                    &statistic,
                    &data,
                    weights.unwrap_or(&ones),
                    &rows,
                    &mut generator,
                ));
            }
            let context = format!("{statistic:?}");
            let cohort = Cohort::new(
                &[data.sample()],
                vec![statistic.measure()],
                Design { counts: None, weights, clusters },
                stratified,
                serial(),
            );
            let (found, after) = run(&Bootstrap(vec![cohort.unwrap()]), 8, serial()).unwrap();
            assert_close(&found, &expected, &context);
            assert!(after.state() == generator.state(), "{context}");
        }
    }
}

#[test]
fn paired_markers_share_draws_and_cohorts_take_turns_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(101);
    let first = Data::informative(&mut rng, 3000, 1 << 30);
    let cohorts = [
        vec![first.another_marker(&mut rng, 9), first],
        vec![Data::informative(&mut rng, 500, 99)],
    ];
    // Enough replicates for several turns at the generator, the last one short.
    let (mut generator, mut expected, replicates) = (twister(SEED), Vec::new(), 130);
    for markers in cohorts.iter().cycle().take(2 * replicates) {
        let rows = draw_rows(&mut generator, &markers[0].classes, None, true);
        let ones = vec![1.0; rows.len()];
        expected.extend(
            markers.iter().map(|data| reference::area_by_sorting(&data.select(&rows), &ones)),
        );
    }
    let bootstrap =
        Bootstrap(cohorts.iter().map(|x| plain_cohort(x, &Asked::Area(None)).unwrap()).collect());
    for executor in executors() {
        let (found, after) = run(&bootstrap, replicates, executor).unwrap();
        assert!(found == expected && after.state() == generator.state());
    }
}

struct TimesByRow(usize);

impl Statistic for TimesByRow {
    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part { name: "times", len: self.0 }]
    }

    fn replicate(&self, replicate: &mut Replicate, values: &mut [f64]) -> Result<()> {
        values.iter_mut().zip(replicate.times_by_row()).for_each(|(to, times)| *to = times.into());
        Ok(())
    }
}

#[test]
fn a_replicate_says_how_often_each_row_is_drawn() {
    let mut rng = Rng::with_seed(102);
    for data in small_curves() {
        let clusters: Vec<i32> = (0..data.rows()).map(|_| rng.i32(0..12)).collect();
        let mut expected = vec![0.0; data.rows()];
        for row in draw_rows(&mut twister(SEED), &data.classes, Some(&clusters), true) {
            expected[row] += 1.0;
        }
        let design = Design { clusters: Some(&clusters), ..Design::default() };
        let measure = Box::new(TimesByRow(data.rows()));
        let cohort = Cohort::new(&[data.sample()], vec![measure], design, true, serial()).unwrap();
        assert_eq!(run(&Bootstrap(vec![cohort]), 1, serial()).unwrap().0, expected);
    }
}

#[test]
fn ties_interruptions_and_incomplete_rows_are_errors() {
    // Both ends of a constant marker's curve are best.
    let constant = [Data::new(&[1.0; 4], &[0, 0, 1, 1])];
    let error = |policy, executor| {
        let best = Asked::Best(YOUDEN, policy);
        let bootstrap = Bootstrap(vec![plain_cohort(&constant, &best).unwrap()]);
        run(&bootstrap, 3, executor).err()
    };
    assert_eq!(error(TiePolicy::Stop, serial()), Some(Error::TiedBest));
    for policy in [TiePolicy::Omit, TiePolicy::Random] {
        assert_eq!(error(policy, serial().watched(&|_| false)), Some(Error::Interrupted));
    }
    let incomplete = [Data::new(&[1.0, f64::NAN], &[0, 1])];
    assert_eq!(plain_cohort(&incomplete, &Asked::Area(None)).err(), Some(Error::Invalid("rows")));
}
