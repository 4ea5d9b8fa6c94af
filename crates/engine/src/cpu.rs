//! Picks the instruction set of the vector kernels at run time, so that a plain build gets AVX2 where it exists.

/// Proof that this CPU has AVX2 and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    /// `TUNE2048_KERNEL=portable` makes the answer `None`, so that one machine can test both paths.
    #[inline]
    pub fn detect() -> Option<Self> {
        static FOUND: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            std::env::var_os("TUNE2048_KERNEL").is_none_or(|kernel| kernel != "portable")
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        FOUND.then_some(Self(()))
    }

    /// Runs `kernel`, which must be `#[inline(always)]` all the way down to be compiled for these instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: only `detect` makes an `Avx2`, after it has seen every feature that is enabled above.
        unsafe { with_avx2(kernel) }
    }
}

/// Runs plain loops that the compiler turns into vector code, compiled for the best instructions at hand.
#[inline(always)]
pub fn with_best_instructions<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Avx2::detect() {
        return avx2.run(kernel);
    }
    kernel()
}

pub fn kernel_name() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if Avx2::detect().is_some() {
        return "avx2";
    }
    "portable"
}
