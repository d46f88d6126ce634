//! The covariance of several areas, from each subject's influence on them.
//!
//! With plain rows this is DeLong's estimate. With clusters it is Obuchowski's (1997, Biometrics
//! 53:567-578), of which DeLong's is the case of one subject a cluster.

use crate::error::Result;
use crate::inference::cross_products::cross_products;
use crate::rank::placements::Placements;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::classes::complete_classes;
use crate::study::design::{Clusters, Design};
use crate::study::sample::{Class, Sample, CASE, CONTROL, SKIP};

#[derive(Debug, Default)]
pub struct Estimates {
    pub areas: Vec<f64>,
    /// A square matrix. NaN when a class has fewer than two independent units.
    pub covariance: Vec<f64>,
    /// The variance of each difference of two areas, as a square matrix. Deriving it from
    /// `covariance` would lose every digit when two markers nearly coincide.
    pub difference_variance: Vec<f64>,
    /// The numbers of `[controls, cases]`.
    pub subjects: [f64; 2],
    /// The clusters that hold a control and that hold a case, or else the subjects.
    pub units: [f64; 2],
    /// How many independent, equally weighted `[controls, cases]` carry as much information, if
    /// a cluster carries no more than one subject (Kish's effective size).
    pub effective: [f64; 2],
}

/// Sums over the independent units of each class.
#[derive(Default)]
struct Census {
    units: [f64; 2],
    squared_mass: [f64; 2],
}

/// Each row's influence on each area.
struct Influence<'a> {
    placements: Vec<Placements>,
    classes: Vec<Class>,
    design: Design<'a>,
}

impl Influence<'_> {
    /// The mean placement of `[controls, cases]`.
    fn means(&self, marker: usize) -> [f64; 2] {
        let area = self.placements[marker].area;
        [area.value * area.totals[1], area.value * area.totals[0]]
    }

    fn used_rows(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let rows = self.classes.iter().enumerate().filter(|(_, &class)| class < SKIP);
        rows.map(|(row, &class)| (row, usize::from(class)))
    }

    fn census(&self) -> Census {
        if self.design.counts.or(self.design.weights).is_none() {
            let totals = self.placements[0].area.totals;
            return Census { units: totals, squared_mass: totals };
        }
        let mut census = Census::default();
        for (row, class) in self.used_rows() {
            census.units[class] += self.design.count(row);
            census.squared_mass[class] += self.design.count(row) * self.design.weight(row).powi(2);
        }
        census
    }

    fn products_by_subject(&self, subjects: [f64; 2], executor: Executor) -> Result<Vec<[f64; 2]>> {
        let factors = [correction(subjects[0]).sqrt(), correction(subjects[1]).sqrt()];
        cross_products(
            self.placements.len(),
            self.classes.len(),
            executor,
            #[inline(always)]
            |marker, rows, terms| {
                self.placements[marker].read(rows.start, terms);
                standardise(terms, &self.classes[rows.clone()], self.means(marker), factors);
                if self.design.counts.or(self.design.weights).is_some() {
                    for (term, row) in terms.iter_mut().zip(rows) {
                        *term *= self.design.weight(row) * self.design.count(row).sqrt();
                    }
                }
            },
        )
    }

    fn products_by_cluster(
        &self,
        clusters: &Clusters,
        executor: Executor,
    ) -> Result<(Vec<[f64; 2]>, Census)> {
        let total_by_cluster = |value: &dyn Fn(usize, usize) -> f64| {
            let mut totals: Vec<[f64; 2]> = memory::zeroed(clusters.count)?;
            for (row, class) in self.used_rows() {
                let mass = self.design.count(row) * self.design.weight(row);
                totals[clusters.of_row[row] as usize][class] += mass * value(row, class);
            }
            Ok(totals)
        };
        let mut census = Census::default();
        for masses in total_by_cluster(&|_, _| 1.0)? {
            for (class, mass) in masses.into_iter().enumerate() {
                census.units[class] += f64::from(mass > 0.0);
                census.squared_mass[class] += mass * mass;
            }
        }
        let totals = (0..self.placements.len())
            .map(|marker| {
                let means = self.means(marker);
                total_by_cluster(&|row, class| self.placements[marker].of_row(row) - means[class])
            })
            .collect::<Result<Vec<_>>>()?;
        // Obuchowski's f0 A^2 + f1 B^2 + 2 f A B, as the three squares
        // (f0 - f) A^2 + (f1 - f) B^2 + f (A + B)^2.
        let shared = correction(clusters.count as f64);
        let own = census.units.map(|units| (correction(units) - shared).sqrt());
        let mixes = [[own[0], 0.0], [0.0, own[1]], [shared.sqrt(); 2]];
        let products =
            cross_products(totals.len(), 3 * clusters.count, executor, |marker, range, terms| {
                for (term, index) in terms.iter_mut().zip(range) {
                    let (total, mix) = (totals[marker][index / 3], mixes[index % 3]);
                    *term = mix[0] * total[0] + mix[1] * total[1];
                }
            })?;
        Ok((products, census))
    }
}

/// Centres and scales each term as its class asks. A skipped row becomes zero.
#[inline(always)]
fn standardise(terms: &mut [f64], classes: &[Class], means: [f64; 2], factors: [f64; 2]) {
    for (term, &class) in terms.iter_mut().zip(classes) {
        // Masks vectorise. A choice between the classes becomes an unpredictable branch.
        let if_of = |own: Class| {
            let value = (*term - means[usize::from(own)]) * factors[usize::from(own)];
            value.to_bits() & u64::from(class == own).wrapping_neg()
        };
        *term = f64::from_bits(if_of(CONTROL) | if_of(CASE));
    }
}

/// The small-sample factor.
fn correction(units: f64) -> f64 {
    if units > 1.0 {
        units / (units - 1.0)
    } else {
        f64::NAN
    }
}

/// Estimates every marker's area on the rows where all of them are present.
pub fn estimate(samples: &[Sample], design: Design, executor: Executor) -> Result<Estimates> {
    let masses = design.masses()?;
    let classes = complete_classes(samples, masses.as_deref(), executor)?;
    let design = design.check(classes.len())?;
    let placements =
        executor.map_problems(samples.len(), classes.len(), |marker, executor| match &masses {
            Some(masses) => Placements::weighted(&samples[marker], &classes, masses, executor),
            None => Placements::counted(&samples[marker].with_classes(&classes), executor),
        })?;
    let totals = placements[0].area.totals;
    let influence = Influence { placements, classes, design };
    let by_subject = influence.census();
    let subjects = by_subject.units;
    let (products, census) = match design.number_clusters(&influence.classes)? {
        Some(clusters) => influence.products_by_cluster(&clusters, executor)?,
        None => (influence.products_by_subject(subjects, executor)?, by_subject),
    };
    let scale = if subjects.contains(&0.0) { f64::NAN } else { (totals[0] * totals[1]).powi(-2) };
    Ok(Estimates {
        areas: influence.placements.iter().map(|marker| marker.area.value).collect(),
        covariance: memory::collect(products.iter().map(|sums| sums[0] * scale))?,
        difference_variance: memory::collect(products.iter().map(|sums| sums[1] * scale))?,
        subjects,
        units: census.units,
        effective: [0, 1].map(|class| totals[class].powi(2) / census.squared_mass[class]),
    })
}
