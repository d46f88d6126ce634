//! Lets R notice Ctrl-C and time limits while threads are running.

use extendr_api::prelude::*;
use extendr_api::SEXP;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

type Handler = extern "C" fn(SEXP, *mut c_void) -> SEXP;

// extendr declares `SEXP` as a pointer to an opaque type that is not `repr(C)`.
#[allow(improper_ctypes)]
extern "C" {
    static R_BaseEnv: SEXP;
    fn R_CheckUserInterrupt();
    fn Rf_eval(call: SEXP, environment: SEXP) -> SEXP;
    fn R_ToplevelExec(body: unsafe extern "C" fn(*mut c_void), data: *mut c_void) -> c_int;
    fn R_tryCatch(
        body: unsafe extern "C" fn(*mut c_void) -> SEXP,
        body_data: *mut c_void,
        classes: SEXP,
        handler: Handler,
        handler_data: *mut c_void,
        finally: Option<extern "C" fn(*mut c_void)>,
        finally_data: *mut c_void,
    ) -> SEXP;
}

pub extern "C" fn keep_condition(condition: SEXP, _: *mut c_void) -> SEXP {
    condition
}

struct Attempt {
    call: Robj,
    classes: Robj,
    result: Robj,
}

unsafe extern "C" fn check_and_evaluate(call: *mut c_void) -> SEXP {
    R_CheckUserInterrupt();
    Rf_eval(call.cast(), R_BaseEnv)
}

unsafe extern "C" fn catch(attempt: *mut c_void) {
    let attempt = &mut *attempt.cast::<Attempt>();
    let (call, classes) = (attempt.call.get().cast(), attempt.classes.get());
    let result =
        R_tryCatch(check_and_evaluate, call, classes, keep_condition, null_mut(), None, null_mut());
    attempt.result = Robj::from_sexp(result);
}

/// Calls `progress`, if it is a function, with `share`. Returns what should stop the work, if
/// anything: an interrupt or an error.
///
/// `tryCatch()` in R would not do: a time limit can strike before its handlers are in place.
pub fn watch(progress: &Robj, share: f64) -> Option<Robj> {
    let call = if progress.is_function() {
        Language::from_values([progress.clone(), share.into()]).into()
    } else {
        r!(NULL)
    };
    let mut attempt = Attempt { call, classes: r!(["interrupt", "error"]), result: r!(NULL) };
    // SAFETY: this is R's thread, and `attempt` outlives the call. No jump gets past R's top-level
    // context, and the frames that one may skip own nothing.
    let finished = unsafe { R_ToplevelExec(catch, std::ptr::addr_of_mut!(attempt).cast()) } != 0;
    (!finished || attempt.result.inherits("condition")).then_some(attempt.result)
}
