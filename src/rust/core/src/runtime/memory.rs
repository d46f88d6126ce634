//! Allocation that can fail. `vec!` aborts the process when memory runs out, so every buffer
//! whose size follows the input comes from here.

use crate::error::{Error, Result};
use crate::runtime::headroom;
use bytemuck::Zeroable;

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut buffer = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)?;
    headroom::check()?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}

pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    make_room(&mut buffer, capacity)?;
    Ok(buffer)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut buffer = with_capacity(items.len())?;
    buffer.extend(items);
    Ok(buffer)
}

/// Like [`collect`], and stops at the first item that is an error.
pub fn try_collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut buffer = with_capacity(items.len())?;
    for item in items {
        buffer.push(item?);
        headroom::check()?;
    }
    Ok(buffer)
}

#[inline]
pub fn push<T>(buffer: &mut Vec<T>, item: T) -> Result<()> {
    if buffer.len() == buffer.capacity() {
        reserve(buffer, 1)?;
    }
    buffer.push(item);
    Ok(())
}

fn reserve<T>(buffer: &mut Vec<T>, more: usize) -> Result<()> {
    buffer.try_reserve(more).map_err(|_| Error::OutOfMemory)?;
    headroom::check()
}

/// Empties a scratch buffer and makes sure that `capacity` items fit.
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, capacity: usize) -> Result<()> {
    buffer.clear();
    reserve(buffer, capacity)?;
    prefer_huge_pages(buffer.spare_capacity_mut());
    Ok(())
}

/// Turns a scratch buffer into `len` copies of `value`.
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    make_room(buffer, len)?;
    buffer.resize(len, value);
    Ok(())
}

/// Faulting in a fresh buffer 4 KiB at a time takes as long as the work done in it.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn prefer_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 1 << 21;
    let address = buffer.as_mut_ptr() as usize;
    let start = address.next_multiple_of(HUGE_PAGE);
    let end = (address + size_of_val(buffer)) / HUGE_PAGE * HUGE_PAGE;
    if start < end {
        // SAFETY: the range lies inside `buffer`, and this advice leaves its contents alone.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_buffer: &mut [T]) {}
