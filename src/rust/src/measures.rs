//! The measures by name. A new one is registered with one line in [`measure`].

use crate::callback::Callback;
use crate::value::Value;
use crate::{api, read};
use rustroc_core::error::{Error, Result};
use rustroc_core::measure::binormal::{Binormal, Normal};
use rustroc_core::measure::class_average::{Average, ClassAverage};
use rustroc_core::measure::multiclass::{Multiclass, Pair};
use rustroc_core::measure::partial_area::{MeanHeight, PartialArea};
use rustroc_core::measure::rates::{self, Targets, TiePolicy};
use rustroc_core::measure::several::Several;
use rustroc_core::measure::{self, Measure};
use rustroc_core::runtime::memory;

/// `request` is a list of the measure's `name` and of what that measure needs.
pub fn measure<'a>(request: Value) -> Result<Box<dyn Measure + 'a>> {
    Ok(match request.field("name").text().unwrap_or_default() {
        "accuracy" => Box::new(measure::accuracy::Accuracy),
        "auc" => Box::new(measure::area::Area),
        "average.precision" => Box::new(measure::average_precision::AveragePrecision),
        "given" => Box::new(measure::given::Given),
        "ks" => Box::new(measure::ks::KolmogorovSmirnov),
        "harrell" => Box::new(measure::concordance::Concordance::Harrell),
        "uno" => Box::new(measure::concordance::Concordance::Uno),
        "partial.auc" => Box::new(partial_area(request)?),
        "mean.height" => Box::new(MeanHeight(partial_area(request)?)),
        "rate" => Box::new(rates::RateAtTargets(targets(request)?)),
        "point" => Box::new(rates::PointAtTargets(targets(request)?)),
        "thresholds" => Box::new(rates::AtThresholds(request.field("targets").reals()?)),
        "best" => Box::new(rates::BestPoint(read::criterion(request)?, tie_policy(request))),
        "out.of.bag" => Box::new(rates::OutOfBag(read::rule(request)?)),
        "multiclass" => Box::new(multiclass(request)?),
        "class.average" => Box::new(class_average(request)?),
        "several" => Box::new(several(request)?),
        "binormal" => Box::new(binormal(request)?),
        "callback" => Box::new(Callback::new(request)?),
        _ => return Err(Error::Invalid("measure")),
    })
}

fn binormal<'a>(request: Value) -> Result<Binormal<'a>> {
    // SAFETY: these two only compute, so any thread may call them.
    let normal = Normal {
        probability: |quantile| unsafe { api::Rf_pnorm5(quantile, 0.0, 1.0, 1, 0) },
        quantile: |probability| unsafe { api::Rf_qnorm5(probability, 0.0, 1.0, 1, 0) },
    };
    Binormal::new(request.field("of").optional(measure)?, request.field("n").count()?, normal)
}

fn partial_area(request: Value) -> Result<PartialArea> {
    let [high, low] = request.field("limits").numbers()?;
    Ok(PartialArea { axis: read::axis(request.field("axis"))?, low, high })
}

fn targets<'a>(request: Value) -> Result<Targets<'a>> {
    Ok(Targets {
        axis: read::axis(request.field("axis"))?,
        rates: request.field("targets").reals()?,
        scale: request.field("scale").number()?,
    })
}

fn tie_policy(request: Value) -> TiePolicy {
    match request.field("policy").text() {
        Some("omit") => TiePolicy::Omit,
        Some("random") => TiePolicy::Random,
        _ => TiePolicy::Stop,
    }
}

fn several<'a>(request: Value) -> Result<Several<'a>> {
    memory::try_collect(request.field("of").elements()?.iter().copied().map(measure)).map(Several)
}

fn class_average<'a>(request: Value) -> Result<ClassAverage<'a>> {
    let average = match request.field("average").text() {
        Some("macro") => Average::Macro,
        Some("weighted") => Average::Weighted,
        Some("micro") => Average::Micro,
        Some("hand.till") => Average::HandTill,
        _ => return Err(Error::Invalid("average")),
    };
    Ok(ClassAverage { of: measure(request.field("of"))?, average })
}

fn multiclass<'a>(request: Value) -> Result<Multiclass<'a>> {
    let reversed = request.field("reversed").integers()?;
    let column = |name| match request.field(name).integers()? {
        positions if positions.len() == reversed.len() => Ok(positions),
        _ => Err(Error::LengthMismatch),
    };
    let (markers, controls, cases) = (column("marker")?, column("control")?, column("case")?);
    // A position below one wraps around, and the core refuses it as too large.
    let from_zero = |position: i32| (position as usize).wrapping_sub(1);
    let pairs = memory::collect((0..reversed.len()).map(|at| Pair {
        marker: from_zero(markers[at]),
        classes: [controls[at], cases[at]].map(from_zero),
        reversed: reversed[at] != 0,
    }))?;
    Ok(Multiclass { of: measure(request.field("of"))?, pairs })
}
