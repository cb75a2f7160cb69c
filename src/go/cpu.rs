//! Choosing instructions at run time.

/// Runs `work`, compiled for AVX2 and its companions if the processor has them. Only what is inlined into it
/// gains, so the closure should be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn wide<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if is_x86_feature_detected!("avx2")
            & is_x86_feature_detected!("bmi1")
            & is_x86_feature_detected!("bmi2")
            & is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has every feature that the function asks for.
            return unsafe { wide(work) };
        }
    }
    portable(work)
}

#[inline(never)]
fn portable<R>(work: impl FnOnce() -> R) -> R {
    work()
}
