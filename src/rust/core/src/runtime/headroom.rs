//! Address space held back for allocations that cannot fail gracefully.
//!
//! Boxes, threads and extendr allocate small amounts and abort the process if they cannot, which
//! happens once a large buffer has taken the last free space. [`Allocator`] then gives up the
//! headroom and tries again. From there on every checked allocation fails, so the work ends.

#![allow(unsafe_code)]

use crate::error::{Error, Result};
use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

/// Never touched, so it takes no physical memory. The first size that fits is taken.
const SIZES: [usize; 3] = [16 << 20, 4 << 20, 1 << 18];
/// The largest unchecked allocation is extendr's table of protected values, of 13 MB.
const LARGEST_RESCUED: usize = 14 << 20;

/// The block, which starts with its own layout.
static BLOCK: AtomicPtr<Layout> = AtomicPtr::new(null_mut());
static IS_FREEING: AtomicBool = AtomicBool::new(false);
static IS_SPENT: AtomicBool = AtomicBool::new(false);

/// Sets the headroom aside, unless it is there already. Call it before each piece of work.
pub fn renew() -> Result<()> {
    if BLOCK.load(Ordering::Acquire).is_null() {
        let allocate = |size| {
            let layout = Layout::from_size_align(size, align_of::<Layout>()).ok()?;
            // SAFETY: the size is not zero.
            let block = unsafe { System.alloc(layout) }.cast::<Layout>();
            (!block.is_null()).then_some((block, layout))
        };
        let (block, layout) = SIZES.into_iter().find_map(allocate).ok_or(Error::OutOfMemory)?;
        // SAFETY: the block is new, aligned for a layout, and larger than one.
        unsafe { block.write(layout) };
        replace_block(block);
    }
    IS_SPENT.store(false, Ordering::Relaxed);
    Ok(())
}

/// Fails once the headroom has been given up.
#[inline]
pub(crate) fn check() -> Result<()> {
    if IS_SPENT.load(Ordering::Relaxed) {
        return Err(Error::OutOfMemory);
    }
    Ok(())
}

fn replace_block(new: *mut Layout) {
    let old = BLOCK.swap(new, Ordering::AcqRel);
    if !old.is_null() {
        // SAFETY: `renew` made the block, and the swap left this thread as its only owner.
        unsafe { System.dealloc(old.cast(), old.read()) };
    }
}

#[inline(always)]
fn with_rescue(size: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let address = allocate();
    if !address.is_null() || size > LARGEST_RESCUED {
        return address;
    }
    IS_SPENT.store(true, Ordering::Relaxed);
    // Without the lock, a second thread could try again before the first has freed the block.
    // It spins because a mutex may itself allocate.
    while IS_FREEING.swap(true, Ordering::Acquire) {
        std::hint::spin_loop();
    }
    replace_block(null_mut());
    IS_FREEING.store(false, Ordering::Release);
    allocate()
}

/// The system's allocator, with the headroom to fall back on.
pub struct Allocator;

// SAFETY: each call goes to `System`, and is repeated only if it failed and so changed nothing.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_rescue(layout.size(), || System.alloc(layout))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        with_rescue(layout.size(), || System.alloc_zeroed(layout))
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_rescue(size, || System.realloc(address, layout, size))
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        System.dealloc(address, layout);
    }
}

/// Whether a new thread would find room for its stack and for an arena of the C allocator. The C
/// library ends the process if a thread that has started cannot allocate its own variables.
pub(crate) fn fits_thread() -> bool {
    /// glibc maps twice an arena's 64 MB, to align it.
    const THREAD_BYTES: usize = 160 << 20;
    let mut probe = Vec::<u8>::new();
    let fits = probe.try_reserve_exact(THREAD_BYTES).is_ok();
    // Or the compiler may assume that an unused allocation succeeds.
    std::hint::black_box(probe);
    fits
}

/// Whether the process has a limit on its memory, as under `ulimit -v`.
#[cfg(target_os = "linux")]
pub(crate) fn is_capped() -> bool {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().any(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only writes to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur != libc::RLIM_INFINITY
    })
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_capped() -> bool {
    false
}
