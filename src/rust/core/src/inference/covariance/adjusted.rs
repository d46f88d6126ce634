//! The covariate-adjusted area (Janes and Pepe 2009, Biometrika 96:371-382): each case is ranked
//! among the controls of its own stratum, after the controls' regression is taken off the scores.
//!
//! It enters the covariance routine under weights that give each stratum's controls the share that
//! its cases have.

use crate::error::{same_length, Error, Result};
use crate::inference::covariance::terms::{terms, terms_of_classes};
use crate::inference::covariance::{correction, from_sums, gather, Estimates};
use crate::inference::groups::{estimate_by_group, for_each_set, with_rows};
use crate::measure::area::Area;
use crate::measure::influence::Influence;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::{complete_classes, Classes};
use crate::study::design::Design;
use crate::study::groups::{self, Groups};
use crate::study::sample::{Column, Outcome, Sample};

pub struct Adjustment<'a> {
    /// Each row's stratum, from one. No stratum lies in two groups.
    pub strata: &'a [i32],
    /// If the markers are residuals, the regression that they come from.
    pub regression: Option<Regression<'a>>,
}

/// A fit to the controls of each group.
pub struct Regression<'a> {
    /// A column for each covariate, made orthonormal over each group's controls.
    pub basis: Vec<&'a [f64]>,
    /// A column for each marker. Times the basis, these are the rows' terms in its slopes.
    pub pulls: Vec<&'a [f64]>,
    /// For each marker, the standard errors of one slope after another, the groups varying fastest.
    pub errors: Vec<&'a [f64]>,
}

impl Adjustment<'_> {
    /// Does `work` on each group's rows, of those where all the markers are present.
    pub fn for_each_group<T: Default + Send>(
        &self,
        markers: &[Sample],
        design: Design,
        groups: &Groups,
        executor: Executor,
        work: impl Fn(&Stratified) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let design = design.check(groups.rows())?;
        let classes = complete_classes(markers, design.masses()?.as_deref(), executor)?;
        same_length(classes.len(), groups.rows())?;
        self.check(markers.len(), groups)?;
        let numbers = self.number_within(groups)?;
        let largest = (0..groups.count()).map(|group| groups.rows_of(group).len()).max();
        executor.map_problems(groups.count(), largest.unwrap_or(0), |group, executor| {
            let rows = groups.rows_of(group);
            let labels = groups::gather(rows, |row| numbers[self.strata[row] as usize - 1])?;
            let strata = Groups::new(&labels, labels.iter().max().map_or(0, |&n| n as usize))?;
            let scores = markers.iter().map(|marker| groups::gather(rows, |row| marker.score(row)));
            let scores = memory::try_collect(scores)?;
            let slopes =
                self.regression.as_ref().map(|all| all.of_group(groups, group)).transpose()?;
            with_rows(rows, Outcome::Classes(&classes), &classes, design, |outcome, design| {
                work(&Stratified::new(&scores, outcome, design, strata, slopes, executor)?)
            })
        })
    }

    fn check(&self, markers: usize, groups: &Groups) -> Result<()> {
        same_length(self.strata.len(), groups.rows())?;
        if !self.strata.iter().all(|&label| label > 0 && label as usize <= groups.rows()) {
            return Err(Error::Invalid("strata"));
        }
        let Some(Regression { basis, pulls, errors }) = &self.regression else { return Ok(()) };
        same_length(pulls.len(), markers)?;
        same_length(errors.len(), markers)?;
        basis.iter().chain(pulls).try_for_each(|own| same_length(own.len(), groups.rows()))?;
        errors.iter().try_for_each(|own| same_length(own.len(), basis.len() * groups.count()))
    }

    /// Each stratum's number among those of its group, from one.
    fn number_within(&self, groups: &Groups) -> Result<Vec<i32>> {
        let mut numbers: Vec<i32> = memory::zeroed(groups.rows())?;
        for group in 0..groups.count() {
            let mut count = 0;
            for &row in groups.rows_of(group) {
                let number = &mut numbers[self.strata[row as usize] as usize - 1];
                if *number == 0 {
                    count += 1;
                    *number = count;
                }
            }
        }
        Ok(numbers)
    }
}

/// One group's part of a [`Regression`].
struct Slopes {
    basis: Vec<Vec<f64>>,
    pulls: Vec<Vec<f64>>,
    errors: Vec<Vec<f64>>,
}

impl Regression<'_> {
    fn of_group(&self, groups: &Groups, group: usize) -> Result<Slopes> {
        let own_rows = |all: &&[f64]| groups::gather(groups.rows_of(group), |row| all[row]);
        let own_errors =
            |all: &&[f64]| memory::collect(all.chunks(groups.count()).map(|by| by[group]));
        Ok(Slopes {
            basis: memory::try_collect(self.basis.iter().map(own_rows))?,
            pulls: memory::try_collect(self.pulls.iter().map(own_rows))?,
            errors: memory::try_collect(self.errors.iter().map(own_errors))?,
        })
    }
}

/// The rows of one group.
pub struct Stratified<'a> {
    markers: Vec<Sample<'a>>,
    design: Design<'a>,
    strata: Groups,
    /// Each stratum's share of the cases. It is zero for one that lacks a class.
    shares: Vec<f64>,
    /// Each subject's share of its class, once the strata have those shares.
    weights: Vec<f64>,
    /// Those of the rows that have any weight.
    classes: Classes,
    slopes: Option<Slopes>,
    executor: Executor<'a>,
}

impl<'a> Stratified<'a> {
    fn new(
        scores: &'a [Vec<f64>],
        outcome: Outcome<'a>,
        design: Design<'a>,
        strata: Groups,
        slopes: Option<Slopes>,
        executor: Executor<'a>,
    ) -> Result<Self> {
        let markers = scores.iter().map(|own| Sample::new(Column::Real(own), outcome, false));
        let markers = memory::try_collect(markers)?;
        let complete = Classes::new(&markers, None, executor)?;
        let members = |stratum: usize| {
            let rows = strata.rows_of(stratum).iter().map(|&row| row as usize);
            rows.filter_map(|row| Some((row, complete.of_row(row)?)))
        };
        let totals = memory::collect((0..strata.count()).map(|stratum| {
            let mut totals = [0.0; 2];
            members(stratum).for_each(|(row, class)| totals[class] += design.mass(row));
            Some(totals).filter(|totals| !totals.contains(&0.0))
        }))?;
        let cases: f64 = totals.iter().flatten().map(|totals| totals[1]).sum();
        let shares =
            memory::collect(totals.iter().map(|own| own.map_or(0.0, |own| own[1] / cases)))?;
        let mut weights = memory::zeroed(strata.rows())?;
        for (stratum, totals) in totals.iter().enumerate() {
            let Some(totals) = totals else { continue };
            for (row, class) in members(stratum) {
                weights[row] = design.weight(row) / totals[class] * shares[stratum];
            }
        }
        let classes = Classes::new(&markers, Some(&weights), executor)?;
        Ok(Self { markers, design, strata, shares, weights, classes, slopes, executor })
    }

    /// Each marker's adjusted area.
    pub fn areas(&self) -> Result<Vec<f64>> {
        memory::try_collect(self.markers.iter().map(|&marker| self.area(marker)))
    }

    pub fn estimates(&self) -> Result<Estimates> {
        let influences = self.influences()?;
        let (sums, mut sizes) =
            gather::gather(&influences, &self.classes, self.reweighted(), self.executor)?;
        if self.design.weights.is_none() {
            // The shares are no sampling weights. Uneven ones leave fewer independent units.
            for size in &mut sizes {
                size.independent = size.independent.min(size.effective * (1.0 + 1e-9));
            }
        }
        from_sums(&influences, sums, sizes)
    }

    /// As [`terms`] gives them.
    pub fn terms(&self) -> Result<Vec<Vec<f64>>> {
        terms_of_classes(&self.influences()?, &self.classes, self.reweighted())
    }

    fn reweighted(&self) -> Design<'_> {
        Design { weights: Some(&self.weights), ..self.design }
    }

    /// A single stratum needs no copy of its rows.
    fn several_strata(&self) -> Option<&Groups> {
        Some(&self.strata).filter(|strata| strata.count() != 1)
    }

    fn area(&self, marker: Sample) -> Result<f64> {
        let (design, strata) = (Design { clusters: None, ..self.design }, self.several_strata());
        Ok(self.mean(&estimate_by_group(&Area, &[&[marker]], design, strata, self.executor)?, 0))
    }

    fn mean(&self, by_stratum: &[Estimates], marker: usize) -> f64 {
        let counted = by_stratum.iter().zip(&self.shares).filter(|&(_, &share)| share > 0.0);
        let sum = counted.map(|(own, share)| own.values[marker] * share).reduce(|a, b| a + b);
        // The shares may add up to a little more than one.
        sum.map_or(f64::NAN, |sum| sum.min(1.0))
    }

    fn influences(&self) -> Result<Vec<Influence>> {
        let Self { design, executor, .. } = *self;
        let (sets, strata) = (&[&self.markers[..]], self.several_strata());
        let by_stratum = estimate_by_group(&Area, sets, design, strata, executor)?;
        let terms_within =
            for_each_set(sets, design, strata, executor, |markers, design, executor| {
                terms(&Area, markers, design, executor)
            })?;
        let overall = [self.independent(0, &by_stratum)?, self.independent(1, &by_stratum)?];
        memory::try_collect((0..self.markers.len()).map(|marker| {
            let area = self.mean(&by_stratum, marker);
            let mut by_row = self.slope_terms(marker)?;
            for (stratum, (own, terms)) in by_stratum.iter().zip(&terms_within).enumerate() {
                let Factors { within, between } = Factors::new(own, overall);
                for (&row, term) in self.strata.rows_of(stratum).iter().zip(&terms[marker]) {
                    let row = row as usize;
                    let Some(class) = self.classes.of_row(row) else { continue };
                    let term = by_row[row] + term * self.shares[stratum] * within[class];
                    by_row[row] = term / self.reweighted().mass(row)
                        + between[class] * (own.values[marker] - area);
                }
            }
            Ok(Influence::new(area, by_row))
        }))
    }

    /// The subjects of a class, or the clusters that hold it, in the strata that count.
    fn independent(&self, class: usize, by_stratum: &[Estimates]) -> Result<f64> {
        let is_member = |row| self.classes.of_row(row) == Some(class);
        if let Some(clusters) = self.design.number_clusters(is_member)? {
            return Ok(clusters.count as f64);
        }
        let counted = by_stratum.iter().zip(&self.shares).filter(|&(_, &share)| share > 0.0);
        Ok(counted.map(|(own, _)| own.sizes[class].independent).sum())
    }

    /// Each control's term in a marker's area by way of the fitted slopes. The area is a step
    /// function of the slopes, so its derivative is taken as its rise over the range in which they
    /// vary: two standard errors to either side.
    fn slope_terms(&self, marker: usize) -> Result<Vec<f64>> {
        let mut terms: Vec<f64> = memory::zeroed(self.strata.rows())?;
        let Some(Slopes { basis, pulls, errors }) = &self.slopes else { return Ok(terms) };
        let residuals = self.markers[marker];
        for (column, error) in basis.iter().zip(&errors[marker]).filter(|&(_, &own)| own != 0.0) {
            let area_after = |step: f64| {
                let moved =
                    column.iter().enumerate().map(|(row, x)| residuals.score(row) - x * step);
                let moved = memory::collect(moved)?;
                self.area(Sample::new(Column::Real(&moved), residuals.outcome(), false)?)
            };
            let step = 2.0 * error;
            let derivative = (area_after(step)? - area_after(-step)?) / (2.0 * step);
            for (row, _) in self.classes.used_rows() {
                terms[row] += pulls[marker][row] * column[row] * derivative;
            }
        }
        Ok(terms)
    }
}

/// What multiplies the two parts of the influences of a stratum's `[controls, cases]`.
struct Factors {
    within: [f64; 2],
    between: [f64; 2],
}

impl Factors {
    /// The covariance routine multiplies a class's variance by n / (n - 1), for its `overall` size.
    /// The part within a stratum needs the factor of its own size instead, and the part between
    /// strata needs none.
    fn new(stratum: &Estimates, overall: [f64; 2]) -> Self {
        let root = |size: f64| if size > 1.0 { correction(size).sqrt() } else { 1.0 };
        let [controls, cases] = [0, 1].map(|class| stratum.sizes[class].independent);
        // A stratum's only control shows no variance of its own. It is given what its cases cannot
        // show of the stratum's distance from the mean.
        let of_control = if controls == 1.0 && cases > 1.0 { root(cases).recip() } else { 0.0 };
        let undone = |own: [f64; 2]| [0, 1].map(|class| own[class] / root(overall[class]));
        Self { within: undone([root(controls), root(cases)]), between: undone([of_control, 1.0]) }
    }
}
