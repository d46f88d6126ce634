//! Least squares on the controls of one group, with an intercept for each stratum.

use crate::error::Result;
use crate::inference::adjustment::basis::Shares;
use crate::inference::adjustment::cells::Cells;
use crate::inference::adjustment::{Fitted, Refusal};
use crate::inference::quantile::quantile;
use crate::runtime::memory;
use crate::runtime::scale::normaliser;
use crate::study::design::Design;
use crate::study::sample::{CONTROL, SKIP};

/// Residuals are rounded to this share of a usual score: 2^-32.
const GRAIN: f64 = 1.0 / (1_u64 << 32) as f64;
/// 2^-900, in units of the largest score.
const FINEST_GRAIN: f64 = 1.1830521861667747e-271;
const MAX_LEVERAGE: f64 = 0.75;

/// How the fitted slopes vary.
pub(crate) struct Slopes {
    /// The covariates, made orthonormal over the controls.
    pub basis: Vec<Vec<f64>>,
    /// A column for each marker. Times the basis, these are the rows' terms in its slopes.
    pub pulls: Vec<Vec<f64>>,
    /// For each marker, the standard errors of its slopes.
    pub errors: Vec<Vec<f64>>,
    /// For each marker, what its residuals are multiples of.
    pub grains: Vec<Grain>,
}

/// Rounding in the fit must not decide between rows that are tied.
#[derive(Clone, Copy)]
pub(crate) struct Grain(f64);

impl Grain {
    pub fn round(self, value: f64) -> f64 {
        (value / self.0).round_ties_even() * self.0
    }
}

/// Replaces each marker's `scores` by its residuals, in units of their own, if there are `numbers`.
pub(super) fn regress_on_controls(
    scores: &mut [Vec<f64>],
    mut numbers: Vec<Vec<f64>>,
    cells: &Cells,
    design: Design,
    group: usize,
) -> Result<Fitted<Option<Slopes>>> {
    if numbers.is_empty() {
        return Ok(Ok(None));
    }
    let rows = 0..cells.classes.len();
    let controls = rows.clone().filter(|&row| cells.classes[row] == CONTROL);
    let is_infinite = |own: &Vec<f64>| controls.clone().any(|row| own[row].is_infinite());
    if let Some(marker) = scores.iter().position(is_infinite) {
        return Ok(Err(Refusal::Infinite { marker }));
    }
    for column in &mut numbers {
        remove_offsets(column, cells);
        remove_means(column, cells, design);
    }
    let shares = Shares::new(controls.clone().map(|row| (row, design.mass(row))))?;
    let basis = shares.basis(&numbers)?;
    let used = rows.filter(|&row| cells.classes[row] != SKIP);
    let lacks_slope = basis.len() < numbers.len()
        && Shares::new(used.map(|row| (row, 1.0)))?.basis(&numbers)?.len() > basis.len();
    let subjects: f64 = controls.map(|row| design.count(row)).sum();
    let parameters = cells.complete().count() + basis.len();
    if lacks_slope || (!basis.is_empty() && subjects <= parameters as f64) {
        return Ok(Err(Refusal::Undetermined { group, controls: subjects as u64 }));
    }
    let grains = scores.iter_mut().map(|own| leave_residuals(own, &basis, &shares, cells, design));
    let grains = memory::try_collect(grains)?;
    Ok(Ok(Some(Slopes::new(basis, scores, grains, &shares, design)?)))
}

/// Taking off one control's value leaves a column that is constant in a stratum exactly zero. The
/// value nearest to zero costs the others no digits.
fn remove_offsets(column: &mut [f64], cells: &Cells) {
    for (stratum, _) in cells.complete() {
        let controls = cells.members(stratum).filter(|&(_, class)| class == CONTROL);
        let values = controls.map(|(row, _)| column[row]);
        let nearest = values.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        cells.members(stratum).for_each(|(row, _)| column[row] -= nearest);
    }
}

fn remove_means(column: &mut [f64], cells: &Cells, design: Design) {
    for (stratum, [total, _]) in cells.complete() {
        let controls = cells.members(stratum).filter(|&(_, class)| class == CONTROL);
        let mean: f64 = controls.map(|(row, _)| column[row] * (design.mass(row) / total)).sum();
        cells.members(stratum).for_each(|(row, _)| column[row] -= mean);
    }
}

fn leave_residuals(
    scores: &mut [f64],
    basis: &[Vec<f64>],
    controls: &Shares,
    cells: &Cells,
    design: Design,
) -> Result<Grain> {
    remove_offsets(scores, cells);
    let mut sizes = memory::collect(controls.0.iter().map(|&(row, _)| scores[row].abs()))?;
    sizes.retain(|&size| size > 0.0);
    remove_means(scores, cells, design);
    // In units of the largest, no square of a control's residual overflows or vanishes.
    let scale = normaliser(sizes.iter().copied().fold(0.0, f64::max));
    scores.iter_mut().for_each(|score| *score *= scale);
    controls.remove_fit(basis, scores)?;
    // A grain that followed the largest score would let an outlier tie the others.
    let grain = Grain(FINEST_GRAIN.max(quantile(&mut sizes, 0.5) * scale * GRAIN));
    scores.iter_mut().for_each(|score| *score = grain.round(*score));
    Ok(grain)
}

impl Slopes {
    fn new(
        basis: Vec<Vec<f64>>,
        residuals: &[Vec<f64>],
        grains: Vec<Grain>,
        controls: &Shares,
        design: Design,
    ) -> Result<Self> {
        let pulls = memory::try_collect(residuals.iter().map(|own| {
            let mut pulls = memory::zeroed(own.len())?;
            for &(row, share) in &controls.0 {
                // A control draws the fit towards itself, so its residual understates its pull.
                let squares: f64 = basis.iter().map(|column| column[row].powi(2)).sum();
                let leverage = MAX_LEVERAGE.min(share / design.count(row) * squares);
                pulls[row] = share * own[row] / (1.0 - leverage);
            }
            Ok(pulls)
        }))?;
        let unit_errors = memory::collect(basis.iter().map(|column| {
            let term =
                |&(row, share): &(usize, f64)| (share * column[row]).powi(2) / design.count(row);
            controls.0.iter().map(term).sum::<f64>().sqrt()
        }))?;
        let errors = memory::try_collect(residuals.iter().map(|own| {
            let spread = controls.length(own);
            memory::collect(unit_errors.iter().map(|error| error * spread))
        }))?;
        Ok(Self { basis, pulls, errors, grains })
    }
}
