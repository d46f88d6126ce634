//! Views of R values as the core's types. Nothing is copied, and nothing is trusted: a curve may
//! have been edited by hand.
//!
//! The slices point into arguments of the current `.Call`, which R keeps alive until it returns.

use extendr_api::prelude::*;
use extendr_api::AsTypedSlice;
use rustroc_core::curve::criterion::{Criterion, Rule};
use rustroc_core::curve::{Axis, Band, Rates};
use rustroc_core::error::{Error, Result};
use rustroc_core::study::design::Design;
use rustroc_core::study::sample::{Column, Outcome, Sample};

/// `NULL` if the list has no such field.
pub fn field(list: &Robj, name: &str) -> Robj {
    let position = list.names().and_then(|mut names| names.position(|other| other == name));
    position.and_then(|index| list.as_list()?.elt(index).ok()).unwrap_or_default()
}

pub fn elements(list: &Robj) -> Result<Vec<Robj>> {
    Ok(list.as_list().ok_or(Error::Invalid("list"))?.values().collect())
}

pub fn reals<'a>(value: &Robj) -> Result<&'a [f64]> {
    value.as_typed_slice().ok_or(Error::Invalid("numbers"))
}

pub fn integers<'a>(value: &Robj) -> Result<&'a [i32]> {
    let logicals: Option<&[Rbool]> = value.as_typed_slice();
    match logicals {
        // SAFETY: R stores a logical vector as 32-bit integers.
        Some(all) => Ok(unsafe { std::slice::from_raw_parts(all.as_ptr().cast(), all.len()) }),
        None => value.as_integer_slice().ok_or(Error::Invalid("integers")),
    }
}

pub fn column<'a>(value: &Robj) -> Result<Column<'a>> {
    reals(value).map(Column::Real).or_else(|_| integers(value).map(Column::Integer))
}

pub fn numbers<const N: usize>(value: &Robj) -> Result<[f64; N]> {
    let column = column(value)?;
    if column.rows() != N {
        return Err(Error::LengthMismatch);
    }
    Ok(std::array::from_fn(|index| column.get(index)))
}

pub fn number(value: &Robj) -> Result<f64> {
    numbers(value).map(|[number]| number)
}

pub fn flag(value: &Robj) -> Result<bool> {
    value.as_bool().ok_or(Error::Invalid("flag"))
}

pub fn optional<T>(value: &Robj, read: impl Fn(&Robj) -> Result<T>) -> Result<Option<T>> {
    (!value.is_null()).then(|| read(value)).transpose()
}

pub fn outcome<'a>(rows: &Robj) -> Result<Outcome<'a>> {
    Ok(Outcome::Coded(column(&field(rows, "outcome"))?, numbers(&field(rows, "codes"))?))
}

/// One sample for each vector in `rows$scores`, or for each column of a matrix there.
pub fn samples<'a>(rows: &Robj) -> Result<Vec<Sample<'a>>> {
    let (outcome, reversed) = (outcome(rows)?, integers(&field(rows, "reversed"))?);
    let (height, mut samples) = (outcome.rows(), Vec::new());
    for scores in elements(&field(rows, "scores"))? {
        let scores = column(&scores)?;
        let width = scores.rows().checked_div(height).unwrap_or(1);
        if width == 0 || width * height != scores.rows() {
            return Err(Error::LengthMismatch);
        }
        samples.try_reserve(width).map_err(|_| Error::OutOfMemory)?;
        for index in 0..width {
            let negated = *reversed.get(samples.len()).ok_or(Error::LengthMismatch)? != 0;
            let scores = scores.slice(index * height..(index + 1) * height);
            samples.push(Sample::new(scores, outcome, negated)?);
        }
    }
    Ok(samples)
}

pub fn sample<'a>(rows: &Robj) -> Result<Sample<'a>> {
    samples(rows)?.pop().ok_or(Error::Invalid("markers"))
}

pub fn design<'a>(rows: &Robj) -> Result<Design<'a>> {
    let design = Design {
        counts: optional(&field(rows, "counts"), reals)?,
        weights: optional(&field(rows, "weights"), reals)?,
        clusters: optional(&field(rows, "cluster"), integers)?,
    };
    design.check(field(rows, "outcome").len())
}

pub fn rates<'a>(points: &Robj) -> Result<Rates<'a>> {
    Rates::new(
        [reals(&field(points, "specificities"))?, reals(&field(points, "sensitivities"))?],
        number(&field(points, "unit"))?,
        numbers(&field(points, "totals"))?,
        flag(&field(points, "counted"))?,
    )
}

pub fn axis(value: &Robj) -> Result<Axis> {
    match value.as_str() {
        Some("specificity") => Ok(Axis::Specificity),
        Some("sensitivity") => Ok(Axis::Sensitivity),
        _ => Err(Error::Invalid("axis")),
    }
}

pub fn band(band: &Robj) -> Result<Band> {
    let [high, low] = numbers(&field(band, "limits"))?;
    Ok(Band { axis: axis(&field(band, "axis"))?, low, high })
}

pub fn criterion(rule: &Robj) -> Result<Criterion> {
    let ratio = number(&field(rule, "ratio"))?;
    match field(rule, "criterion").as_str() {
        Some("youden") => Ok(Criterion::Youden { ratio }),
        Some("closest.topleft") => Ok(Criterion::TopLeft { ratio }),
        Some("f1") => Ok(Criterion::F1 { ratio }),
        Some("mcc") => Ok(Criterion::Matthews { ratio }),
        _ => Err(Error::Invalid("criterion")),
    }
}

pub fn rule(rule: &Robj) -> Result<Rule> {
    let [min_specificity, min_sensitivity] = numbers(&field(rule, "floors"))?;
    Ok(Rule { criterion: criterion(rule)?, min_specificity, min_sensitivity })
}
