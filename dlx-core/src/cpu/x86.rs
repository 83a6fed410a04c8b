//! The two levels of x86-64 that have code of their own.
#![allow(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{__cpuid, _pext_u64};
use std::sync::LazyLock;

use super::instructions::{Instructions, Portable};

/// Defines `is_present` and `run` from one list of features, so that they cannot disagree.
macro_rules! features {
    ($module:ident: $($feature:tt)*) => {
        mod $module {
            pub fn is_present() -> bool {
                $(std::arch::is_x86_feature_detected!($feature))&&*
            }

            $(#[target_feature(enable = $feature)])*
            pub fn run<R>(code: impl FnOnce() -> R) -> R {
                code()
            }
        }
    };
}

features!(avx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
features!(avx512: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt"
    "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512bitalg" "avx512vpopcntdq");

/// Exists only on a CPU with AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2 {
    has_fast_pext: bool,
}

impl Avx2 {
    /// `None` if this CPU lacks one of the features.
    pub fn detect() -> Option<Self> {
        static DETECTED: LazyLock<Option<Avx2>> = LazyLock::new(|| {
            // The families 0x15 to 0x18 are AMD's before Zen 3, and Hygon's, where `pext` is microcode.
            let signature = __cpuid(1).eax;
            let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
            avx2::is_present().then_some(Avx2 { has_fast_pext: !(0x15..=0x18).contains(&family) })
        });
        *DETECTED
    }
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        // SAFETY: `detect`, the only source of `self`, found these features.
        unsafe { avx2::run(code) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        if self.has_fast_pext {
            // SAFETY: `self` proves that the CPU has BMI2.
            unsafe { _pext_u64(word, mask) }
        } else {
            Portable.extract(word, mask)
        }
    }
}

/// Exists only on a CPU with all that [`Avx2`] needs, and AVX-512 F, BW, DQ, VL, BITALG and VPOPCNTDQ.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    /// `None` if this CPU lacks one of the features.
    pub fn detect() -> Option<Self> {
        avx512::is_present().then_some(Self(()))
    }

    /// The lower level, which this one includes.
    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        Avx2 { has_fast_pext: true }
    }
}

impl Instructions for Avx512 {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        // SAFETY: `detect`, the only source of `self`, found these features.
        unsafe { avx512::run(code) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        self.avx2().extract(word, mask)
    }
}
