use crate::data::{auc, executors, serial, Data};
use fastrand::Rng;
use rustroc_core::curve::tally::Tally;
use rustroc_core::error::Error;
use rustroc_core::inference::covariance::estimate;
use rustroc_core::measure::area::Area;
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::memory;
use rustroc_core::study::design::Design;
use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::Barrier;

#[test]
fn results_come_in_the_order_of_the_tasks() {
    for executor in executors() {
        for count in [0, 1, 1000] {
            let squares: Vec<usize> = (0..count).map(|task| task * task).collect();
            assert_eq!(executor.map(0..count, |(): &mut (), x| Ok(x * x)).unwrap(), squares);
            for rows in [1, 1000, 1 << 20] {
                assert_eq!(executor.map_problems(count, rows, |x, _| Ok(x * x)).unwrap(), squares);
            }
        }
    }
}

#[test]
fn threads_are_used_only_for_enough_rows() {
    let threads =
        [0, 30_000, 40_000, 1 << 30].map(|rows| Executor::new(4).for_rows(rows).threads());
    assert_eq!(threads, [1, 1, 2, 4]);
    assert_eq!(Executor::new(0).threads(), 1);
}

#[test]
fn an_error_on_any_thread_is_returned() {
    for failing in 0..3 {
        // Holds each task until all three have a thread of their own.
        let all_running = Barrier::new(3);
        let outcome = Executor::new(3).for_each(0..3, |(): &mut (), task| {
            all_running.wait();
            (task != failing).then_some(()).ok_or(Error::TiedBest)
        });
        assert_eq!(outcome, Err(Error::TiedBest));
    }
}

#[test]
fn the_watcher_sees_progress_and_stops_the_remaining_tasks() {
    let (shares, done) = (RefCell::new(Vec::new()), AtomicUsize::new(0));
    let watcher = |share| {
        shares.borrow_mut().push(share);
        share < 0.5
    };
    let outcome = serial().watched(&watcher).for_each(0..4, |(): &mut (), _| {
        done.fetch_add(1, Ordering::Relaxed);
        Ok(())
    });
    assert_eq!(outcome, Err(Error::Interrupted));
    assert_eq!((shares.into_inner(), done.into_inner()), (vec![0.25, 0.5], 2));
}

#[test]
fn the_kernels_can_be_interrupted() {
    let data = Data::informative(&mut Rng::with_seed(90), 5000, 99);
    let (sample, executor) = (data.sample(), serial().watched(&|_| false));
    let errors = [
        auc(&sample, None, executor).err(),
        Tally::new(&sample, None, executor).err(),
        estimate(&Area, &[sample, sample], Design::default(), executor).err(),
    ];
    assert_eq!(errors, [Some(Error::Interrupted); 3]);
}

#[test]
fn a_panic_in_a_task_reaches_the_caller() {
    let run = || {
        Executor::new(2)
            .for_each(0..9, |(): &mut (), task| if task == 5 { panic!() } else { Ok(()) })
    };
    assert!(std::panic::catch_unwind(run).is_err());
}

#[test]
fn an_impossible_allocation_is_an_error() {
    assert_eq!(memory::zeroed::<f64>(usize::MAX / 4).err(), Some(Error::OutOfMemory));
    assert_eq!(memory::with_capacity::<f64>(usize::MAX / 4).err(), Some(Error::OutOfMemory));
}
