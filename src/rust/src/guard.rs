//! Calls into R that come back.
//!
//! R leaves a function by a long jump on an error, an interrupt or a restart, which would skip
//! Rust's destructors. So each call that may allocate or evaluate runs here. A jump is halted and
//! becomes an `Err`, and R resumes it when the entry point has returned.

use crate::api::{self, SEXP};
use rustroc_core::error::{Error, Result};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{addr_of_mut, null_mut};

/// Why R wants the work to end.
#[derive(Clone, Copy)]
pub enum Stop {
    /// An error or an interrupt that was caught.
    Condition(SEXP),
    /// The token of a jump that was halted.
    Jump(SEXP),
}

/// What one entry point holds of R's.
#[derive(Clone, Copy)]
struct Call {
    /// Null outside an entry point, and so on every thread but R's.
    token: SEXP,
    protected: c_int,
    stop: Option<Stop>,
}

thread_local! {
    static CALL: Cell<Call> = const { Cell::new(Call { token: null_mut(), protected: 0, stop: None }) };
}

/// Runs an entry point's `work`, which must not unwind. The values that it keeps stay protected
/// until it ends. Entry points nest, since a callback may use them.
pub fn enter<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: this is R's thread, and no Rust buffer exists yet that a jump could leak.
    let token = unsafe { api::Rf_protect(api::R_MakeUnwindCont()) };
    let outer = CALL.replace(Call { token, protected: 1, stop: None });
    let result = work();
    // SAFETY: that many values are on top of R's stack of protected values.
    unsafe { api::Rf_unprotect(CALL.replace(outer).protected) };
    result
}

pub fn stop() -> Option<Stop> {
    CALL.get().stop
}

fn stop_for<T>(stop: Stop) -> Result<T> {
    CALL.set(Call { stop: Some(stop), ..CALL.get() });
    Err(Error::Interrupted)
}

/// `Copy` proves that the closure owns nothing that a jump would leak.
unsafe extern "C" fn invoke<F: FnOnce() -> SEXP + Copy>(body: *mut c_void) -> SEXP {
    (*body.cast::<F>())()
}

fn halting_jumps<F: FnOnce() -> SEXP + Copy>(mut body: F) -> Result<SEXP> {
    let Call { token, stop, .. } = CALL.get();
    assert!(!token.is_null(), "R was called outside an entry point");
    // Another call would overwrite the token.
    if matches!(stop, Some(Stop::Jump(_))) {
        return Err(Error::Interrupted);
    }
    // SAFETY: the token shows that this is R's thread, and `body` outlives the call.
    let result = unsafe { api::rustroc_halt_jump(invoke::<F>, addr_of_mut!(body).cast(), token) };
    if result.is_null() {
        return stop_for(Stop::Jump(token));
    }
    Ok(result)
}

/// Runs `body` for its effect.
pub fn run(body: impl FnOnce() + Copy) -> Result<()> {
    let then_nil = move || {
        body();
        // SAFETY: R never changes this constant.
        unsafe { api::R_NilValue }
    };
    halting_jumps(then_nil).map(drop)
}

/// Runs `body`, and protects its result until the entry point or an enclosing [`scoped`] ends.
pub fn keep(body: impl FnOnce() -> SEXP + Copy) -> Result<SEXP> {
    // SAFETY: this runs on R's thread, under the guard.
    let value = halting_jumps(move || unsafe { api::Rf_protect(body()) })?;
    let call = CALL.get();
    CALL.set(Call { protected: call.protected + 1, ..call });
    Ok(value)
}

/// Releases the values that `work` keeps, unless it fails: the cause may be among them.
pub fn scoped(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let protected = CALL.get().protected;
    work()?;
    let call = CALL.replace(Call { protected, ..CALL.get() });
    // SAFETY: that many values were protected since.
    unsafe { api::Rf_unprotect(call.protected - protected) };
    Ok(())
}

/// Like [`keep`], and returns a condition of one of `classes` as the inner error. This takes
/// several microseconds.
fn catching<F: FnOnce() -> SEXP + Copy>(
    classes: &[&str],
    mut body: F,
) -> Result<std::result::Result<SEXP, SEXP>> {
    unsafe extern "C" fn note(condition: SEXP, is_caught: *mut c_void) -> SEXP {
        *is_caught.cast::<bool>() = true;
        condition
    }
    let mut is_caught = false;
    let (body, flag) = (addr_of_mut!(body).cast(), addr_of_mut!(is_caught).cast());
    // SAFETY: both run under the guard, and the two pointers outlive the call.
    let classes = keep(|| unsafe { api::strings(classes.iter().copied()) })?;
    let result = keep(|| unsafe {
        api::R_tryCatch(invoke::<F>, body, classes, note, flag, None, null_mut())
    })?;
    Ok(if is_caught { Err(result) } else { Ok(result) })
}

/// Like [`keep`], for a `body` that makes a vector of `len` elements. The failure of a large one is
/// [`Error::OutOfMemory`]. That of a small one stays R's own error, which costs nothing to allow for.
pub fn allocate(len: usize, body: impl FnOnce() -> SEXP + Copy) -> Result<SEXP> {
    /// Catching an error costs about as much as filling this many elements.
    const CAUGHT_FROM: usize = 1 << 15;
    if len < CAUGHT_FROM {
        return keep(body);
    }
    catching(&["error"], body)?.map_err(|_| Error::OutOfMemory)
}

/// Lets R notice Ctrl-C and time limits, then calls `function`, unless it is `NULL`. An error or
/// an interrupt stops the work.
pub fn call(function: SEXP, argument: SEXP) -> Result<SEXP> {
    // SAFETY: this runs under the guard, and the call is protected while it is evaluated.
    let body = move || unsafe {
        api::R_CheckUserInterrupt();
        if function == api::R_NilValue {
            return function;
        }
        let result =
            api::Rf_eval(api::Rf_protect(api::Rf_lang2(function, argument)), api::R_BaseEnv);
        api::Rf_unprotect(1);
        result
    };
    catching(&["interrupt", "error"], body)?
        .or_else(|condition| stop_for(Stop::Condition(condition)))
}
