//! Runs one call from R: its threads, Ctrl-C, progress, and failure.

use crate::watch::watch;
use extendr_api::prelude::*;
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::executor::Executor;
use std::cell::{Cell, RefCell};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::time::{Duration, Instant};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// `job` holds `threads`, and `progress`: `NULL`, or an R function of the share done. A condition
/// that stops the work (an interrupt, a time limit) is handed back.
///
/// A failure is returned for R to raise. Raising it here would jump over Rust's destructors, and
/// extendr would read the message as a `printf` format.
pub fn run(job: &Robj, work: impl FnOnce(Executor) -> Result<Robj>) -> Robj {
    let stopped_by = RefCell::new(None);
    let last_watched = Cell::new(Instant::now());
    let watcher = |share: f64| {
        if last_watched.get().elapsed() < WATCH_INTERVAL {
            return true;
        }
        let reason = watch(&crate::read::field(job, "progress"), share);
        last_watched.set(Instant::now());
        stopped_by.replace(reason);
        stopped_by.borrow().is_none()
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let threads = crate::read::number(&crate::read::field(job, "threads"))?;
        work(Executor::new(threads as usize).watched(&watcher))
    }));
    let (cause, detail) = match outcome {
        Ok(Ok(value)) => return value,
        Ok(Err(Error::Interrupted)) => ("interrupted", stopped_by.take().unwrap_or_default()),
        Ok(Err(Error::Invalid(argument))) => ("invalid", argument.into()),
        Ok(Err(Error::LengthMismatch)) => ("invalid", "lengths".into()),
        Ok(Err(Error::TooManyRows)) => ("rows", Robj::default()),
        Ok(Err(Error::OutOfMemory)) => ("memory", Robj::default()),
        Ok(Err(Error::TiedBest)) => ("tied_best", Robj::default()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            ("panic", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().into())
        }
    };
    let mut failure: Robj = list!(cause = cause, detail = detail).into();
    let _ = failure.set_class(["rustroc_failure"]);
    failure
}
