//! The area under the curve: the share of case-control pairs in which the case scores higher,
//! with ties as half (Bamber 1975, J. Math. Psychol. 12:387-415).

use crate::curve::masses::Masses;
use crate::curve::tally::Tally;
use crate::curve::Curve;
use crate::error::Result;
use crate::measure::influence::{Influence, Rows};
use crate::measure::{Measure, Summary};
use crate::rank::placements::Placements;
use crate::rank::weighted::{weighed_influences, WeighedPairs};
use crate::rank::wins::count_wins;
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::study::sample::Sample;

/// It skips the tally, for kernels that are several times faster.
pub struct Area;

impl Measure for Area {
    fn merges_controls(&self) -> bool {
        true
    }

    fn value(&self, curve: Masses) -> Result<f64> {
        Ok(curve.area())
    }

    fn is_area(&self) -> bool {
        true
    }

    /// The share of the other class that a row is rightly ordered against, less the area.
    fn influence(&self, tally: &Tally) -> Result<Vec<[f64; 2]>> {
        let (area, totals) = (tally.area(), tally.totals());
        memory::collect((1..tally.points()).map(|point| {
            let (from, to) = (tally.below(point - 1), tally.below(point));
            let lower = |class: usize| (from[class] / 2.0 + to[class] / 2.0) / totals[class];
            [1.0 - lower(1) - area, lower(0) - area]
        }))
    }

    fn summarise(
        &self,
        markers: &[Sample],
        masses: Option<&[f64]>,
        executor: Executor,
    ) -> Result<Summary> {
        if let Some(masses) = masses {
            let pairs = WeighedPairs::new(&markers[0], masses, executor)?;
            return Ok(Summary { value: pairs.share(), totals: pairs.totals });
        }
        let wins = count_wins(&markers[0], executor)?;
        Ok(Summary { value: wins.share(), totals: wins.sizes.map(|size| size as f64) })
    }

    fn estimate(&self, rows: Rows, executor: Executor) -> Result<Vec<Influence>> {
        let marker = rows.markers[0].with_classes(rows.classes.two()?);
        if let Some(masses) = rows.masses {
            let (area, by_row) = weighed_influences(&marker, masses, executor)?;
            return Ok(vec![Influence::new(area, by_row)]);
        }
        Ok(vec![Influence::from_placements(Placements::new(&marker, executor)?)])
    }
}
