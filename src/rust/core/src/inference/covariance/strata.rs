//! The first step of a covariance, for clusters or subjects that were drawn within strata.
//!
//! Terms are summed by cluster and centred by stratum. A group is a domain of the whole sample: a
//! cluster that holds none of its rows still counts in its stratum, with a sum of zero.

use crate::error::{same_length, Error, Result};
use crate::inference::covariance::cross_products::cross_products;
use crate::inference::covariance::Products;
use crate::runtime::executor::Executor;
use crate::runtime::memory;

/// Strata and clusters are numbered from one, and each cluster lies in one stratum.
pub struct Strata<'a> {
    of_row: &'a [i32],
    /// The clusters in each stratum, or without clusters its subjects.
    sizes: &'a [f64],
    /// Absent if each subject was drawn alone.
    clusters: Option<&'a [i32]>,
    /// The subjects that each row stands for.
    counts: Option<&'a [f64]>,
    /// Where each stratum and each cluster has its sums while a domain is gathered, or zero.
    places: [Vec<u32>; 2],
}

/// Some clusters or subjects of one stratum that all have the same sums.
struct Alike {
    stratum: usize,
    count: f64,
}

impl<'a> Strata<'a> {
    pub fn new(
        of_row: &'a [i32],
        sizes: &'a [f64],
        clusters: Option<&'a [i32]>,
        counts: Option<&'a [f64]>,
    ) -> Result<Self> {
        let mut lengths = clusters.map(<[i32]>::len).into_iter().chain(counts.map(<[f64]>::len));
        lengths.try_for_each(|len| same_length(len, of_row.len()))?;
        let fit = |labels: &[i32], most| labels.iter().all(|&at| at > 0 && at as usize <= most);
        if !fit(of_row, sizes.len()) || !fit(clusters.unwrap_or_default(), of_row.len()) {
            return Err(Error::Invalid("strata"));
        }
        let places =
            [memory::zeroed(sizes.len())?, memory::zeroed(clusters.map_or(0, <[_]>::len))?];
        Ok(Self { of_row, sizes, clusters, counts, places })
    }

    /// The covariance of the totals of `terms` over `rows`, in time proportional to those rows.
    pub fn covariance(
        &mut self,
        terms: &[&[f64]],
        rows: &[u32],
        executor: Executor,
    ) -> Result<Products> {
        terms.iter().try_for_each(|column| same_length(column.len(), self.of_row.len()))?;
        let (units, strata, unit_of_row) = self.number(rows)?;
        let centred = memory::try_collect(terms.iter().map(|column| {
            let mut sums: Vec<f64> = memory::zeroed(units.len())?;
            let mut totals: Vec<f64> = memory::zeroed(strata.len())?;
            for (&row, &unit) in rows.iter().zip(&unit_of_row) {
                sums[unit as usize] += column[row as usize];
                totals[units[unit as usize].stratum] += column[row as usize];
            }
            for (sum, &Alike { stratum, count }) in sums.iter_mut().zip(&units) {
                let size = self.sizes[strata[stratum]];
                *sum = match count > 0.0 {
                    true => {
                        (*sum / count - totals[stratum] / size)
                            * (count * size / (size - 1.0)).sqrt()
                    }
                    false => 0.0,
                };
            }
            Ok(sums)
        }))?;
        cross_products(
            terms.len(),
            units.len(),
            executor,
            |all, found| found.iter_mut().zip(all).map(|(to, unit)| *to = unit as u32).count(),
            |estimate, chosen, sums| {
                let all = &centred[estimate];
                sums.iter_mut().zip(chosen).for_each(|(sum, &unit)| *sum = all[unit as usize]);
            },
        )
    }

    /// The units of a domain, the strata that they refer to, and the unit of each of `rows`. The
    /// last units stand for the part of each stratum that lies outside the domain.
    fn number(&mut self, rows: &[u32]) -> Result<(Vec<Alike>, Vec<usize>, Vec<u32>)> {
        let (mut units, mut strata) = (Vec::new(), Vec::new());
        let mut unit_of_row = memory::with_capacity(rows.len())?;
        let [stratum_places, cluster_places] = &mut self.places;
        for row in rows.iter().map(|&row| row as usize) {
            let label = *self.of_row.get(row).ok_or(Error::LengthMismatch)? as usize - 1;
            if stratum_places[label] == 0 {
                memory::push(&mut strata, label)?;
                stratum_places[label] = strata.len() as u32;
            }
            let mut alone = 0;
            let (place, count) = match self.clusters {
                Some(clusters) => (&mut cluster_places[clusters[row] as usize - 1], 1.0),
                None => (&mut alone, self.counts.map_or(1.0, |counts| counts[row])),
            };
            if *place == 0 {
                let stratum = stratum_places[label] as usize - 1;
                memory::push(&mut units, Alike { stratum, count })?;
                *place = units.len() as u32;
            }
            unit_of_row.push(*place - 1);
        }
        strata.iter().for_each(|&label| stratum_places[label] = 0);
        if let Some(clusters) = self.clusters {
            rows.iter().for_each(|&row| cluster_places[clusters[row as usize] as usize - 1] = 0);
        }
        let mut outside = memory::collect(strata.iter().map(|&label| self.sizes[label]))?;
        units.iter().for_each(|unit| outside[unit.stratum] -= unit.count);
        for (stratum, count) in outside.into_iter().enumerate() {
            memory::push(&mut units, Alike { stratum, count })?;
        }
        Ok((units, strata, unit_of_row))
    }
}
