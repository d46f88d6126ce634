//! Runs a loop with the vector instructions that this processor has.

#![allow(unsafe_code)]

/// Calls `work`, compiled for AVX2 if that is `allowed` and present. `work` and what it calls
/// must be `#[inline(always)]`, or they keep the portable instructions.
#[inline(always)]
pub(crate) fn vectorised<T>(allowed: bool, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if allowed && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,bmi2")]
        unsafe fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has both features.
        return unsafe { with_avx2(work) };
    }
    let _ = allowed;
    work()
}

/// Starts loading `items` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for item in items.iter().step_by(64 / size_of::<T>()) {
        use std::arch::x86_64::{_mm_prefetch, _MM_HINT_T0};
        // SAFETY: every x86-64 processor has this instruction, and it cannot fault.
        unsafe { _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0) };
    }
    let _ = items;
}
