//! The vector instructions that every 64-bit Arm has.

use super::instructions::{Instructions, Portable};

/// Exists only on a CPU with NEON.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    /// `None` only if the program is built for a target that forbids NEON.
    pub fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }
}

impl Instructions for Neon {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        Portable.extract(word, mask)
    }
}
