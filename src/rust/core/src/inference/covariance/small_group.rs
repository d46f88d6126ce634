//! The area of one marker in a small group of independent rows, with its variance.
//!
//! This is what [`super::estimate`] gives, and is tested against it. That routine spends several
//! microseconds on its buffers, which is most of the time when there are many small groups.

use crate::inference::covariance::gather::kish;
use crate::inference::covariance::{correction, Estimates, Size};
use crate::runtime::executor::Executor;
use crate::runtime::scale::normaliser;
use crate::runtime::vector::vectorised;
use crate::study::design::Design;
use crate::study::sample::{Class, Sample, SKIP};

/// Every two rows are compared.
pub(crate) const MAX_SMALL_ROWS: usize = 64;
/// Rows compared at once.
const LANES: usize = 4;

type ByRow<T> = [T; MAX_SMALL_ROWS];

/// `classes` and `design` describe all rows, of which the group has `rows`.
pub(crate) fn estimate_small_group(
    marker: &Sample,
    classes: &[Class],
    design: Design,
    rows: &[u32],
    executor: Executor,
) -> Estimates {
    vectorised(
        executor.vectors(),
        #[inline(always)]
        |_| compare_rows(marker, classes, design, rows),
    )
}

#[inline(always)]
fn compare_rows(marker: &Sample, classes: &[Class], design: Design, rows: &[u32]) -> Estimates {
    // A row has its mass under its own class and zero under the other. An unused row has none.
    let (mut scores, mut masses) = ([0.0; MAX_SMALL_ROWS], [[0.0; MAX_SMALL_ROWS]; 2]);
    for (at, row) in rows.iter().map(|&row| row as usize).enumerate() {
        scores[at] = marker.score(row);
        if classes[row] < SKIP && !scores[at].is_nan() {
            masses[usize::from(classes[row])][at] = design.mass(row);
        }
    }
    let len = rows.len();
    let class_of = |at: usize| usize::from(masses[1][at] > 0.0);
    let [controls, cases] = [0, 1].map(|class| doubled_below(&scores, &masses[class], len, None));
    let (totals, factor) = ([controls / 2.0, cases / 2.0], normaliser(cases));

    let (mut below, mut won) = ([0.0; MAX_SMALL_ROWS], [0.0; 2]);
    for at in 0..len {
        below[at] = doubled_below(&scores, &masses[1 - class_of(at)], len, Some(scores[at])) / 2.0;
        won[0] += if masses[0][at] > 0.0 { masses[0][at] * (below[at] * factor) } else { 0.0 };
        won[1] += below[at] * (masses[1][at] * factor);
    }
    let area = won[1] / (won[0] + won[1]);

    // By class: the subjects, the sum of their squared shares, and that of their squared terms.
    let mut sums = [[0.0; 3]; 2];
    for (at, row) in rows.iter().map(|&row| row as usize).enumerate() {
        let class = class_of(at);
        if masses[class][at] > 0.0 {
            // A control's influence has the opposite sign, which squaring removes.
            let influence = below[at] / totals[1 - class] - [1.0 - area, area][class];
            let (count, share) = (design.count(row), design.weight(row) / totals[class]);
            let terms = [1.0, share * share, (share * influence).powi(2)];
            // Adding to both classes keeps the sums in registers.
            for (own, sums) in sums.iter_mut().enumerate() {
                for (sum, term) in sums.iter_mut().zip(terms) {
                    *sum += kept_if(own == class, count * term);
                }
            }
        }
    }
    let variance: f64 = sums.iter().map(|&[subjects, _, terms]| correction(subjects) * terms).sum();
    let sizes = sums.map(|[subjects, squares, _]| Size {
        subjects,
        independent: subjects,
        effective: if design.weights.is_none() && subjects > 0.0 {
            subjects
        } else {
            kish(squares)
        },
    });
    Estimates {
        values: [area].into(),
        covariance: [variance].into(),
        difference_variance: [0.0 * variance].into(),
        sizes: sizes.into(),
        ..Estimates::default()
    }
}

/// `value` or zero. An `if` here compiles to a branch, which random scores mispredict.
#[inline(always)]
fn kept_if(holds: bool, value: f64) -> f64 {
    f64::from_bits(value.to_bits() & u64::from(holds).wrapping_neg())
}

/// Twice the mass below `score` plus the mass at it, or without a score twice all the mass. Both
/// add in one order, so they are equal for a score above all others.
#[inline(always)]
fn doubled_below(scores: &ByRow<f64>, masses: &ByRow<f64>, len: usize, score: Option<f64>) -> f64 {
    let (mut sums, len) = ([0.0; LANES], len.next_multiple_of(LANES));
    for (scores, masses) in scores[..len].chunks_exact(LANES).zip(masses.chunks_exact(LANES)) {
        for lane in 0..LANES {
            let (is_below, is_not_above) =
                score.map_or((true, true), |score| (scores[lane] < score, scores[lane] <= score));
            sums[lane] += kept_if(is_below, masses[lane]) + kept_if(is_not_above, masses[lane]);
        }
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
