//! Numbers the combinations of several columns' values, such as a day and a segment.

use crate::error::Result;
use crate::runtime::memory;

/// With more than this many, sorting the rows is about as fast.
const MAX_COMBINATIONS: usize = 1 << 12;
/// The table is kept sparse, so that nearly every search ends at its first slot.
const SLOT_BITS: u32 = 15;

#[derive(Clone, Copy, Default)]
struct Slot {
    value: u64,
    before: i32,
    /// Zero while the slot is free.
    after: i32,
}

/// Splits the rows that share a number by their `values` in one more column. The new numbers start
/// at one. Returns the first row that has each, unless there are many.
pub fn refine(
    numbers: &mut [i32],
    values: impl Iterator<Item = u64>,
) -> Result<Option<Vec<usize>>> {
    let mut slots = memory::collect((0..1 << SLOT_BITS).map(|_| Slot::default()))?;
    let mut first_rows = memory::with_capacity(MAX_COMBINATIONS)?;
    for (row, (number, value)) in numbers.iter_mut().zip(values).enumerate() {
        let mut at = first_slot(*number, value);
        while slots[at].after != 0 && (slots[at].value, slots[at].before) != (value, *number) {
            at = (at + 1) % slots.len();
        }
        if slots[at].after == 0 {
            if first_rows.len() == MAX_COMBINATIONS {
                return Ok(None);
            }
            first_rows.push(row);
            slots[at] = Slot { value, before: *number, after: first_rows.len() as i32 };
        }
        *number = slots[at].after;
    }
    Ok(Some(first_rows))
}

#[inline]
fn first_slot(number: i32, value: u64) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    // Whole doubles differ only in their high bits, which a product alone would not spread.
    let mixed = (value ^ (value >> 32)).wrapping_add((number as u64).wrapping_mul(GOLDEN_RATIO));
    (mixed.wrapping_mul(GOLDEN_RATIO) >> (64 - SLOT_BITS)) as usize
}
