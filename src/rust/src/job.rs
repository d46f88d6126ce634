//! Runs one call from R: its threads, Ctrl-C, progress, and failure.

use crate::guard::{self, Stop};
use crate::value::Value;
use crate::write;
use extendr_api::prelude::*;
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::executor::Executor;
use std::cell::Cell;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::time::{Duration, Instant};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// `job` holds `threads`, and `progress`: `NULL`, or an R function of the share done.
///
/// A failure is returned for R to raise, as a list of its `cause` and a `detail`. Raising it here
/// would jump over Rust's destructors, and extendr would read the message as a `printf` format.
pub fn run(job: Value, work: impl FnOnce(Executor) -> Result<Value>) -> Robj {
    let last_watched = Cell::new(Instant::now());
    let watcher = |share: f64| {
        if last_watched.get().elapsed() < WATCH_INTERVAL {
            return true;
        }
        let report = || guard::call(job.field("progress").0, write::number(share)?.0).map(drop);
        let may_go_on = guard::scoped(report).is_ok();
        last_watched.set(Instant::now());
        may_go_on
    };
    guard::enter(|| {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            work(Executor::new(job.field("threads").count()?).watched(&watcher))
        }));
        // SAFETY: the guard still protects these values.
        let owned = |value| unsafe { Robj::from_sexp(value) };
        let (cause, detail) = match (guard::stop(), outcome) {
            (Some(Stop::Jump(token)), _) => ("jump", owned(token)),
            (Some(Stop::Condition(condition)), _) => ("interrupted", owned(condition)),
            (None, Ok(Ok(value))) => return owned(value.0),
            (None, Ok(Err(error))) => describe(error),
            (None, Err(panic)) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                ("panic", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().into())
            }
        };
        let mut failure: Robj = list!(cause = cause, detail = detail).into();
        let _ = failure.set_class(["rustroc_failure"]);
        failure
    })
}

fn describe(error: Error) -> (&'static str, Robj) {
    match error {
        Error::Interrupted => ("interrupted", Robj::default()),
        Error::Invalid(argument) => ("invalid", argument.into()),
        Error::LengthMismatch => ("invalid", "lengths".into()),
        Error::TooManyRows => ("rows", Robj::default()),
        Error::OutOfMemory => ("memory", Robj::default()),
        Error::TiedBest => ("tied_best", Robj::default()),
    }
}
