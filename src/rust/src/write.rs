//! R vectors for the core to fill in place.

use crate::watch::keep_condition;
use extendr_api::prelude::*;
use extendr_api::{AsTypedSlice, SEXP};
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::memory::prefer_huge_pages;
use std::ffi::{c_uint, c_void};

/// Catching an error costs about as much as filling this many elements.
const CAUGHT_FROM: usize = 1 << 15;

// extendr declares `SEXP` as a pointer to an opaque type that is not `repr(C)`.
#[allow(improper_ctypes)]
extern "C" {
    fn Rf_allocVector(kind: c_uint, len: isize) -> SEXP;
    fn R_tryCatchError(
        body: unsafe extern "C" fn(*mut c_void) -> SEXP,
        body_data: *mut c_void,
        handler: extern "C" fn(SEXP, *mut c_void) -> SEXP,
        handler_data: *mut c_void,
    ) -> SEXP;
}

pub trait Element: Copy + Default + Send + Sync + 'static {
    /// R's code for a vector of this type.
    const KIND: c_uint;
}

impl Element for i32 {
    const KIND: c_uint = 13;
}

impl Element for f64 {
    const KIND: c_uint = 14;
}

unsafe extern "C" fn allocate<T: Element>(len: *mut c_void) -> SEXP {
    Rf_allocVector(T::KIND, *len.cast::<isize>())
}

/// A new vector and its unset contents. The slice is valid while the vector is held.
pub fn vector<'a, T: Element>(len: usize) -> Result<(Robj, &'a mut [T])>
where
    Robj: AsTypedSlice<'a, T>,
{
    let mut signed_len = isize::try_from(len).map_err(|_| Error::OutOfMemory)?;
    let data = std::ptr::addr_of_mut!(signed_len).cast();
    // SAFETY: this is R's thread, and `data` outlives the call. R reports a failed allocation by
    // a long jump, which is caught before it can skip the destructors of large buffers.
    let mut vector = unsafe {
        Robj::from_sexp(if len < CAUGHT_FROM {
            allocate::<T>(data)
        } else {
            R_tryCatchError(allocate::<T>, data, keep_condition, std::ptr::null_mut())
        })
    };
    let contents: &mut [T] = vector.as_typed_slice_mut().ok_or(Error::OutOfMemory)?;
    prefer_huge_pages(contents);
    Ok((vector, contents))
}

/// A numeric vector of `len` values.
pub fn reals(len: usize, values: impl IntoIterator<Item = f64>) -> Result<Robj> {
    let (vector, contents) = vector::<f64>(len)?;
    let values = values.into_iter().chain(std::iter::repeat(f64::NAN));
    contents.iter_mut().zip(values).for_each(|(to, from)| *to = from);
    Ok(vector)
}

/// Positions counted from one.
pub fn positions(indices: &[usize]) -> Result<Robj> {
    reals(indices.len(), indices.iter().map(|&index| index as f64 + 1.0))
}
