//! Runs tasks on a few threads, and lets the caller stop them.
//!
//! Threads live for one call. A pool would not survive `fork`, and would keep the calling thread,
//! the only one allowed to ask R about Ctrl-C, from taking its share of the work.

use crate::error::{Error, Result};
use crate::runtime::{headroom, memory};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// Below this many rows, starting a thread costs more than it saves.
const MIN_ROWS_PER_THREAD: usize = 1 << 14;

/// Problems with fewer rows than this share a task.
const ROWS_PER_SHARED_TASK: usize = 1 << 11;

/// Called between tasks, on the calling thread only, with the share of tasks handed out.
/// Returning `false` ends the work with [`Error::Interrupted`].
pub type Watcher<'a> = &'a dyn Fn(f64) -> bool;

#[derive(Clone, Copy)]
pub struct Executor<'a> {
    threads: usize,
    vectors: bool,
    watcher: Option<Watcher<'a>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // A panic that poisoned the lock reaches the caller when the threads are joined.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Executor<'a> {
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.max(1), vectors: true, watcher: None }
    }

    pub fn watched(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Keeps to the instructions that every processor has, so that tests reach that path too.
    pub fn portable(self) -> Self {
        Self { vectors: false, ..self }
    }

    pub(crate) fn vectors(self) -> bool {
        self.vectors
    }

    pub fn threads(self) -> usize {
        self.threads
    }

    /// The same executor, with no more threads than work on `rows` rows can use.
    pub fn for_rows(self, rows: usize) -> Self {
        Self { threads: self.threads.min(rows / MIN_ROWS_PER_THREAD).max(1), ..self }
    }

    /// Runs step `at` of `count`, so that the watcher is told the share of all the steps.
    pub fn step<T>(self, at: usize, count: usize, work: impl FnOnce(Executor) -> T) -> T {
        let Some(watch) = self.watcher else { return work(self) };
        let watcher = |share: f64| watch((at as f64 + share) / count as f64);
        work(Executor { watcher: Some(&watcher), ..self })
    }

    /// Runs `work` on every task. Each thread reuses one scratch value.
    pub fn for_each<Task, Scratch: Default>(
        self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        work: impl Fn(&mut Scratch, Task) -> Result<()> + Sync,
    ) -> Result<()> {
        let total = tasks.len();
        let queue = Mutex::new((tasks, Ok(())));
        let drain = |watcher: Option<Watcher>| {
            let mut scratch = Scratch::default();
            loop {
                let mut state = lock(&queue);
                let Some(task) = state.1.ok().and_then(|()| state.0.next()) else { return };
                let share = 1.0 - state.0.len() as f64 / total as f64;
                drop(state);
                let mut outcome = work(&mut scratch, task).and(headroom::check());
                if watcher.is_some_and(|watch| !watch(share)) {
                    outcome = Err(Error::Interrupted);
                }
                if outcome.is_err() {
                    lock(&queue).1 = outcome;
                }
            }
        };
        match self.threads.min(total) {
            0 | 1 => drain(self.watcher),
            threads => with_helpers(threads - 1, || drain(None), || drain(self.watcher)),
        }
        let outcome = lock(&queue).1;
        outcome
    }

    /// Like [`Self::for_each`], and returns the results in the order of the tasks.
    pub fn map<Task, Scratch: Default, Output: Default + Send>(
        self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        work: impl Fn(&mut Scratch, Task) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        let mut outputs = memory::collect((0..tasks.len()).map(|_| Output::default()))?;
        self.for_each(tasks.zip(&mut outputs), |scratch, (task, output)| {
            *output = work(scratch, task)?;
            Ok(())
        })?;
        Ok(outputs)
    }

    /// Maps over `count` problems of at most `rows` rows each. Small problems get a thread each.
    /// Large ones take turns on all threads, which bounds memory and the wait after Ctrl-C.
    pub fn map_problems<Output: Default + Send>(
        self,
        count: usize,
        rows: usize,
        solve: impl Fn(usize, Executor) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        if count == 1 || rows > 1 << 18 {
            return memory::try_collect((0..count).map(|problem| solve(problem, self)));
        }
        let vectors = self.vectors;
        let alone = || Executor { threads: 1, vectors, watcher: None };
        // Handing out a task takes as long as a tiny problem does, so those go out several at once.
        let per_task = (ROWS_PER_SHARED_TASK / rows.max(1)).min(count / (8 * self.threads)).max(1);
        let mut outputs = memory::collect((0..count).map(|_| Output::default()))?;
        let tasks = outputs.chunks_mut(per_task).enumerate();
        self.for_rows(count.saturating_mul(rows)).for_each(
            tasks,
            |(): &mut (), (task, outputs)| {
                for (problem, output) in (task * per_task..).zip(outputs) {
                    *output = solve(problem, alone())?;
                    headroom::check()?;
                }
                Ok(())
            },
        )?;
        Ok(outputs)
    }
}

/// Runs `own` on this thread, and `help` on as many of `wanted` new ones as the system allows.
fn with_helpers(wanted: usize, help: impl Fn() + Sync, own: impl FnOnce()) {
    // Under a memory limit no work begins until all threads are running, because it could take the
    // space that one of them needs to start. Otherwise that wait is not worth its time.
    let is_capped = headroom::is_capped();
    let (running, gate) = (AtomicUsize::new(0), Mutex::new(()));
    let helper = || {
        running.fetch_add(1, Ordering::Relaxed);
        drop(lock(&gate));
        help();
    };
    thread::scope(|scope| {
        let closed = is_capped.then(|| lock(&gate));
        for started in 1..=wanted {
            if !headroom::fits_thread()
                || thread::Builder::new().spawn_scoped(scope, helper).is_err()
            {
                break;
            }
            while is_capped && running.load(Ordering::Relaxed) < started {
                thread::yield_now();
            }
        }
        drop(closed);
        own();
    });
}

/// Cuts `0..len` into ranges of `size`.
pub(crate) fn ranges(
    len: usize,
    size: usize,
) -> impl ExactSizeIterator<Item = std::ops::Range<usize>> + Send + Clone {
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}

/// Cuts a slice into consecutive pieces of the given lengths.
pub(crate) fn pieces<T>(
    mut rest: &mut [T],
    lengths: impl ExactSizeIterator<Item = usize>,
) -> Result<Vec<&mut [T]>> {
    memory::collect(lengths.map(|len| take_front(&mut rest, len)))
}

/// Removes the first `len` items from a slice, and returns them.
pub(crate) fn take_front<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    let (front, tail) = std::mem::take(rest).split_at_mut(len);
    *rest = tail;
    front
}
