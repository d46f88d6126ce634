//! The precision of a proportion under a design.

use crate::error::Result;
use crate::runtime::memory;
use crate::study::design::Design;
use crate::study::sample::{Class, CASE, SKIP};

/// The number of independent subjects that would estimate the share of [`CASE`] rows as precisely
/// (Korn and Graubard 1998, Survey Methodology 24:193-201), and no more than there are.
///
/// A share of 0 or 1 shows no variance. Each cluster then counts as one subject with its weight.
pub fn effective_size(hits: &[Class], design: Design) -> Result<f64> {
    let design = design.check(hits.len())?;
    let used = || (0..hits.len()).filter(|&row| hits[row] < SKIP);
    let mass = |row| design.count(row) * design.weight(row);
    let subjects: f64 = used().map(|row| design.count(row)).sum();
    if design.weights.is_none() && design.clusters.is_none() {
        return Ok(subjects);
    }
    let total: f64 = used().map(mass).sum();
    let share = used().filter(|&row| hits[row] == CASE).map(mass).sum::<f64>() / total;
    let spread = share * (1.0 - share);
    let residual = |row: usize| {
        if spread > 0.0 {
            (f64::from(hits[row]) - share) / spread.sqrt()
        } else {
            1.0
        }
    };
    let squares: f64 = match design.number_clusters(hits)? {
        Some(clusters) => {
            let mut sums: Vec<f64> = memory::zeroed(clusters.count)?;
            used().for_each(|row| sums[clusters.of_row[row] as usize] += mass(row) * residual(row));
            if clusters.count < 2 {
                return Ok(clusters.count as f64);
            }
            sums.iter().map(|sum| sum * sum).sum()
        }
        None => used().map(|row| mass(row) * design.weight(row) * residual(row).powi(2)).sum(),
    };
    Ok((total * total / squares).min(subjects))
}
