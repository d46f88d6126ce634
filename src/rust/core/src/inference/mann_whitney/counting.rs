//! An exact tail, from counting the draws by their size and their sum, one tie after another.

use super::pool::{Pool, Tie};
use crate::error::Result;
use crate::runtime::memory;

/// The chance that `drawn` ranks exceed their least sum by at most `slack` spans, or `None` if that
/// would take more than about `allowance` multiplications.
pub fn lower_tail(pool: &Pool, drawn: i64, slack: i128, allowance: f64) -> Result<Option<f64>> {
    // Those who are left have a high sum just when those drawn have a low one.
    let fewer = drawn.min(pool.size - drawn);
    let per_pass = fewer as f64 * (slack as f64 + 16.0) / 2.0;
    if per_pass * (pool.ties.len() as f64).max(fewer as f64) > allowance {
        return Ok(None);
    }
    let passes: i64 = pool.ties.iter().map(|tie| tie.size.min(fewer)).sum();
    let draws = binomials(pool.size, fewer).last().unwrap_or(1.0);
    if per_pass * passes as f64 > allowance || !draws.is_finite() {
        return Ok(None);
    }
    let in_spans = |tie: &Tie| Tie { rank: (tie.rank - pool.ties[0].rank) / pool.span, ..*tie };
    let mut ties = memory::collect(pool.ties.iter().map(in_spans))?;
    if fewer < drawn {
        ties.reverse();
        ties.iter_mut().for_each(|tie| tie.rank = -tie.rank);
    }
    Ok(Some(count(&Pool::new(ties)?, fewer as usize, slack as usize + 1)? / draws))
}

/// The ways to choose one, two and up to `most` of `size`.
fn binomials(size: i64, most: i64) -> impl Iterator<Item = f64> {
    (1..=most.min(size)).scan(1.0, move |ways, chosen| {
        *ways *= (size - chosen + 1) as f64 / chosen as f64;
        Some(*ways)
    })
}

/// Row `k` of the table counts the draws of `k` by how far their sum exceeds the least one. That
/// excess never falls as higher ranks are added, so only `width` columns are needed.
fn count(pool: &Pool, drawn: usize, width: usize) -> Result<f64> {
    let least = memory::collect((0..drawn + 1).map(|size| pool.least(size as i64)))?;
    let mut table: Vec<f64> = memory::zeroed((drawn + 1) * width)?;
    let mut lengths: Vec<usize> = memory::zeroed(drawn + 1)?;
    (table[0], lengths[0]) = (1.0, 1);
    let mut left = pool.size as usize;
    for tie in &pool.ties {
        for from in (drawn.saturating_sub(left)..drawn).rev() {
            let (lower, higher) = table.split_at_mut((from + 1) * width);
            let source = &lower[from * width..][..lengths[from]];
            let most = if source.is_empty() { 0 } else { drawn - from };
            for (added, ways) in (1..).zip(binomials(tie.size, most as i64)) {
                let to = from + added;
                let shift = added as i128 * i128::from(tie.rank) - (least[to] - least[from]);
                if shift >= width as i128 {
                    break;
                }
                let target = &mut higher[(added - 1) * width..added * width][shift as usize..];
                target.iter_mut().zip(source).for_each(|(to, from)| *to += ways * from);
                lengths[to] = lengths[to].max(width.min(shift as usize + source.len()));
            }
        }
        left -= tie.size as usize;
    }
    Ok(table[drawn * width..].iter().sum())
}
