//! The entry point for the hybrid tests and intervals of contrasts.

use crate::job::run;
use crate::value::Value;
use crate::write;
use extendr_api::prelude::{extendr, extendr_module, Robj};
use rustroc_core::error::{Error, Result};
use rustroc_core::inference::hybrid::{Contrast, Pairing, Term};

// The limits of each contrast of `moderated` estimates, and its statistic against `null`. A contrast
// whose `critical` value is missing gets no limits.
#[extendr]
fn rs_hybrid(moderated: Value, contrasts: Value, null: Value, job: Value) -> Robj {
    run(job, |executor| {
        let (values, null) = (moderated.field("centre").reals()?, null.number()?);
        let critical = contrasts.field("critical").reals()?;
        let (size, count) = (values.len(), critical.len());
        let dispersions = exactly(moderated.field("dispersion"), size)?;
        let inverse_sizes = exactly(moderated.field("inverse_size"), size)?;
        let weights = exactly(contrasts.field("weights"), size * count)?;
        let variances = exactly(contrasts.field("variance"), count)?;
        let correlations =
            contrasts.field("correlations").optional(|all| exactly(all, size * size))?;
        // An interval takes about as long as ranking this many rows.
        let executor = executor.for_rows(count.saturating_mul(500));
        let found = executor.map(critical.iter().enumerate(), |scratch, (at, &critical)| {
            let (used, terms, among_used): &mut (Vec<usize>, Vec<Term>, Vec<f64>) = scratch;
            used.clear();
            used.extend((0..size).filter(|&column| weights[column * count + at] != 0.0));
            terms.clear();
            terms.extend(used.iter().map(|&column| Term {
                weight: weights[column * count + at],
                value: values[column],
                dispersion: dispersions[column],
                inverse_size: inverse_sizes[column],
            }));
            among_used.clear();
            if let Some(all) = correlations {
                among_used
                    .extend(used.iter().flat_map(|i| used.iter().map(move |j| all[i * size + j])));
            }
            let pairing =
                correlations.map(|_| Pairing { correlations: among_used, variance: variances[at] });
            let contrast = Contrast { terms, pairing };
            let limits =
                if critical.is_nan() { [f64::NAN; 2] } else { contrast.limits(critical, null) };
            Ok((limits, contrast.statistic(null)))
        })?;
        write::list(&[
            ("low", write::each(&found, |&([low, _], _)| low)?),
            ("high", write::each(&found, |&([_, high], _)| high)?),
            ("statistic", write::each(&found, |&(_, statistic)| statistic)?),
        ])
    })
}

fn exactly<'a>(numbers: Value, len: usize) -> Result<&'a [f64]> {
    Some(numbers.reals()?).filter(|numbers| numbers.len() == len).ok_or(Error::LengthMismatch)
}

extendr_module! {
    mod hybrid;
    fn rs_hybrid;
}
