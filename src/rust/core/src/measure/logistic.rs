//! Logistic regression of the outcome on a few functions of the risk's log odds.
//!
//! The log odds themselves are an offset, so all coefficients are zero if the risks are right.

use crate::curve::masses::Masses;
use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::Result;
use crate::measure::subject_mean::class_shares;
use crate::measure::{Measure, Needs};
use crate::runtime::memory;
use std::sync::OnceLock;

/// A fit that needs more of Newton's steps is running off to infinity: the classes are separated.
const MAX_STEPS: usize = 60;

/// The error that is left after a step this small is about its square.
const LAST_STEP: f64 = 1e-5;

/// A longer step, in log odds, can overshoot, and is halved until the likelihood rises.
const SAFE_STEP: f64 = 0.1;

/// A term is redundant if those before it leave less than this share of its information.
const REDUNDANT: f64 = 1e-12;

/// Log odds this close are replaced by two with their mean and variance. That moves a fit by less
/// than a fiftieth of the cube, 1e-9.
const BIN_WIDTH: f64 = 1.0 / 256.0;

/// The log odds of a risk, and the `[controls, cases]` that have it, as shares of all subjects.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub logit: f64,
    pub masses: [f64; 2],
}

impl Point {
    pub fn mass(&self) -> f64 {
        self.masses[0] + self.masses[1]
    }

    /// A risk of 0 or 1 that came true says nothing of the coefficients.
    pub fn enters_fit(&self) -> bool {
        self.logit.is_finite() && self.mass() > 0.0
    }
}

/// A tally on the scale of log odds.
pub struct Logits<'a> {
    pub(super) risks: &'a [f64],
    /// One for each risk.
    pub(super) points: Vec<Point>,
    /// Far fewer points, on which the steps are taken.
    binned: Vec<Point>,
    pub(super) class_shares: [f64; 2],
    /// The mean and the standard deviation of the finite log odds.
    pub(super) centre: f64,
    pub(super) spread: f64,
    /// Whether no control lies above a case, or no case above a control.
    pub(super) is_separated: bool,
    /// Those of the calibration curve, once one of its parts has placed them.
    pub(super) knots: OnceLock<Result<[f64; 4]>>,
}

impl<'a> Logits<'a> {
    /// `None` if no fit has any likelihood, as a case has a risk of 0 or a control one of 1.
    pub(super) fn new(curve: Masses<'a>) -> Result<Option<Self>> {
        let total: f64 = curve.totals().iter().sum();
        let points = memory::collect(curve.by_score()?.map(|(risk, masses)| Point {
            logit: (risk / (1.0 - risk)).ln(),
            masses: masses.map(|mass| mass / total),
        }))?;
        // The scores rise, so only the first can be 0 and the last 1.
        let is_impossible = |point: &Point| {
            !point.logit.is_finite() && point.masses[usize::from(point.logit < 0.0)] > 0.0
        };
        let used = || points.iter().filter(|point| point.enters_fit());
        let (Some(first), Some(last)) = (used().next(), used().next_back()) else {
            return Ok(None);
        };
        if points.first().into_iter().chain(points.last()).any(is_impossible) {
            return Ok(None);
        }
        let is_below = |low: usize, high: usize| {
            let top = used().rfind(|point| point.masses[low] > 0.0);
            let bottom = used().find(|point| point.masses[high] > 0.0);
            top.zip(bottom).map_or(true, |(top, bottom)| top.logit <= bottom.logit)
        };
        let is_separated = is_below(0, 1) || is_below(1, 0);
        let binned = bin(used(), BIN_WIDTH * ((last.logit - first.logit) / 4.0).min(1.0))?;
        let mut all = Moments::default();
        binned.iter().for_each(|point| all.add(point.mass(), point.logit - first.logit));
        let (class_shares, centre) = (class_shares(curve), first.logit + all.mean());
        let (risks, spread, knots) = (curve.scores()?, all.spread(), OnceLock::new());
        Ok(Some(Self { risks, points, binned, class_shares, centre, spread, is_separated, knots }))
    }

    /// The shift of the log odds that takes their mean to those of the prevalence.
    pub(super) fn rough_shift(&self) -> f64 {
        (self.class_shares[1] / self.class_shares[0]).ln() - self.centre
    }

    /// The most likely coefficients of `terms`, or `None` if they are infinite or not unique.
    pub(super) fn fit<const N: usize, T>(&self, terms: T, start: [f64; N]) -> Option<Fit<N, T>>
    where
        T: Fn(f64) -> [f64; N],
    {
        let fit = Fit { terms, coefficients: start, information: [[0.0; N]; N] };
        fit.maximise(&self.binned)
    }
}

/// The sums of some masses, times the first three powers of their places.
#[derive(Clone, Copy, Default)]
struct Moments([f64; 3]);

impl Moments {
    fn add(&mut self, mass: f64, place: f64) {
        let [total, sum, squares] = self.0;
        self.0 = [total + mass, sum + mass * place, squares + mass * place * place];
    }

    fn mean(self) -> f64 {
        self.0[1] / self.0[0]
    }

    fn spread(self) -> f64 {
        (self.0[2] / self.0[0] - self.mean().powi(2)).max(0.0).sqrt()
    }
}

/// Replaces each class in each run of close log odds by two points with its mean and variance.
fn bin<'a>(points: impl Iterator<Item = &'a Point>, width: f64) -> Result<Vec<Point>> {
    let (mut points, mut binned) = (points.peekable(), Vec::new());
    while let Some(start) = points.peek().map(|point| point.logit) {
        let mut classes = [Moments::default(); 2];
        while let Some(point) = points.next_if(|point| point.logit <= start + width) {
            classes[0].add(point.masses[0], point.logit - start);
            classes[1].add(point.masses[1], point.logit - start);
        }
        for (class, own) in classes.into_iter().enumerate().filter(|(_, own)| own.0[0] > 0.0) {
            let sides: &[f64] = if own.spread() > 0.0 { &[-1.0, 1.0] } else { &[0.0] };
            for side in sides {
                let mut masses = [0.0; 2];
                masses[class] = own.0[0] / sides.len() as f64;
                let logit = start + own.mean() + side * own.spread();
                memory::push(&mut binned, Point { logit, masses })?;
            }
        }
    }
    Ok(binned)
}

pub(super) struct Fit<const N: usize, T> {
    pub terms: T,
    pub coefficients: [f64; N],
    information: [[f64; N]; N],
}

impl<const N: usize, T: Fn(f64) -> [f64; N]> Fit<N, T> {
    /// What the fit adds to these log odds.
    pub fn shift(&self, logit: f64) -> f64 {
        dot((self.terms)(logit), self.coefficients)
    }

    /// The fitted chance of being `[a control, a case]`. Both keep their digits when they are tiny.
    pub fn chances(&self, logit: f64) -> [f64; 2] {
        let fitted = logit + self.shift(logit);
        let odds = (-fitted.abs()).exp();
        let likelier = (1.0 + odds).recip();
        if fitted > 0.0 {
            [odds * likelier, likelier]
        } else {
            [likelier, odds * likelier]
        }
    }

    /// The influences on a function of the coefficients that has this `gradient`.
    pub fn influences(&self, logits: &Logits, gradient: [f64; N]) -> Result<Vec<[f64; 2]>> {
        let influence = self.influence(logits, gradient);
        memory::collect(logits.points.iter().map(|point| match point.enters_fit() {
            true => influence(point.logit, self.chances(point.logit)),
            false => [0.0; 2],
        }))
    }

    /// As `influences()`, for a coefficient. A sample that is all but separated lacks the subjects
    /// with large residuals, and its intervals erred in up to 28% (the trial "calibration"). So the
    /// variance is raised to at least the model's less the observed one, which changes nothing
    /// unless the observed one is under half of the model's.
    pub fn cautious_influences(
        &self,
        logits: &Logits,
        gradient: [f64; N],
    ) -> Result<Vec<[f64; 2]>> {
        let mut influences = self.influences(logits, gradient)?;
        let squares = |(point, own): (&Point, &[f64; 2])| {
            let of_class = |class: usize| (own[class] / logits.class_shares[class]).powi(2);
            point.masses[0] * of_class(0) + point.masses[1] * of_class(1)
        };
        let observed: f64 = logits.points.iter().zip(&influences).map(squares).sum();
        let modelled = solve(self.information, gradient).map_or(0.0, |to| dot(gradient, to));
        let factor = (modelled / observed - 1.0).sqrt();
        if factor > 1.0 && factor.is_finite() {
            influences.iter_mut().flatten().for_each(|influence| *influence *= factor);
        }
        Ok(influences)
    }

    /// One influence at some log odds, from the `chances` there.
    pub fn influence(
        &self,
        logits: &Logits,
        gradient: [f64; N],
    ) -> impl Fn(f64, [f64; 2]) -> [f64; 2] + '_ {
        let direction = solve(self.information, gradient).unwrap_or([f64::NAN; N]);
        let [controls, cases] = logits.class_shares;
        move |logit, [of_control, of_case]| {
            let reach = dot((self.terms)(logit), direction);
            [-controls * reach * of_case, cases * reach * of_control]
        }
    }

    fn maximise(mut self, points: &[Point]) -> Option<Self> {
        for _ in 0..MAX_STEPS {
            let step = self.newton_step(points)?;
            let (from, mut length) = (self.coefficients, largest(step));
            let is_last = length < LAST_STEP;
            let before = if length > SAFE_STEP { self.likelihood(points) } else { f64::NAN };
            let mut part = 1.0;
            loop {
                self.coefficients = std::array::from_fn(|at| from[at] + part * step[at]);
                if length <= SAFE_STEP || self.likelihood(points) > before {
                    break;
                }
                (part, length) = (part / 2.0, length / 2.0);
            }
            if is_last {
                // The information is wanted where the steps ended.
                self.newton_step(points)?;
                return Some(self);
            }
        }
        None
    }

    fn newton_step(&mut self, points: &[Point]) -> Option<[f64; N]> {
        let (mut score, mut information) = ([0.0; N], [[0.0; N]; N]);
        for point in points {
            let (terms, [of_control, of_case]) =
                ((self.terms)(point.logit), self.chances(point.logit));
            let residual = point.masses[1] * of_control - point.masses[0] * of_case;
            let weight = point.mass() * of_control * of_case;
            for row in 0..N {
                score[row] += residual * terms[row];
                for column in 0..N {
                    information[row][column] += weight * terms[row] * terms[column];
                }
            }
        }
        self.information = information;
        solve(information, score)
    }

    fn likelihood(&self, points: &[Point]) -> f64 {
        let of_point = |point: &Point| {
            let fitted = point.logit + self.shift(point.logit);
            let unlikely = point.masses[usize::from(fitted < 0.0)];
            -point.mass() * (-fitted.abs()).exp().ln_1p() - unlikely * fitted.abs()
        };
        points.iter().map(of_point).sum()
    }
}

fn dot<const N: usize>(left: [f64; N], right: [f64; N]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn largest<const N: usize>(values: [f64; N]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// Gauss and Jordan's elimination, which needs no pivoting as `matrix` is positive definite.
fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut right: [f64; N]) -> Option<[f64; N]> {
    let diagonal: [f64; N] = std::array::from_fn(|at| matrix[at][at]);
    for at in 0..N {
        let pivot = matrix[at];
        if pivot[at] <= REDUNDANT * diagonal[at] {
            return None;
        }
        for row in (0..N).filter(|&row| row != at) {
            let factor = matrix[row][at] / pivot[at];
            matrix[row] =
                std::array::from_fn(|column| matrix[row][column] - factor * pivot[column]);
            right[row] -= factor * right[at];
        }
    }
    let solution: [f64; N] = std::array::from_fn(|at| right[at] / matrix[at][at]);
    solution.iter().all(|value| value.is_finite()).then_some(solution)
}

/// A measure that is read off a fit, which it needs only once for its value and its influences.
pub trait Fitted: Sync {
    /// The value and the influences, or `None` if there is no fit.
    fn read(&self, logits: &Logits) -> Result<Option<(f64, Vec<[f64; 2]>)>>;
}

/// A [`Fitted`] as a [`Measure`], which is NaN where there is no fit.
pub struct ByFit<F>(pub F);

impl<F: Fitted> ByFit<F> {
    fn read(&self, curve: Masses) -> Result<(f64, Vec<[f64; 2]>)> {
        read_fit(&self.0, Logits::new(curve)?.as_ref(), curve)
    }
}

/// A value and its influences, from `logits` that several measures of one `curve` can share.
pub(super) fn read_fit(
    fitted: &dyn Fitted,
    logits: Option<&Logits>,
    curve: Masses,
) -> Result<(f64, Vec<[f64; 2]>)> {
    match logits.map(|logits| fitted.read(logits)).transpose()?.flatten() {
        Some(found) => Ok(found),
        None => Ok((f64::NAN, memory::zeroed(curve.by_score()?.len())?)),
    }
}

impl<F: Fitted> Measure for ByFit<F> {
    fn needs(&self) -> Needs {
        Needs::Scores
    }

    fn fitted(&self) -> Option<&dyn Fitted> {
        Some(&self.0)
    }

    fn value(&self, curve: Masses) -> Result<f64> {
        Ok(self.read(curve)?.0)
    }

    fn influence(&self, tally: &Tally) -> Result<Vec<[f64; 2]>> {
        Ok(self.read(Masses::Tally(tally))?.1)
    }

    fn value_and_influence(&self, tally: &Tally) -> Result<(f64, Vec<[f64; 2]>)> {
        self.read(Masses::Tally(tally))
    }
}
