//! What every kind of CPU offers to the kernels.

/// A set of instructions. Holding a value proves that the CPU has them.
pub trait Instructions: Copy + Send + Sync + 'static {
    /// Runs `code` in a function compiled for these instructions. Only inlined code gains, so the
    /// closure and all that it calls in a loop must be `#[inline(always)]`.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// The bits of `word` under `mask`, moved together.
    fn extract(self, word: u64, mask: u64) -> u64;
}

/// Plain Rust, which the compiler vectorises as far as the target allows.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Instructions for Portable {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let (mut bits, mut packed) = (word & mask, 0);
        while bits != 0 {
            packed |= 1 << (mask & (bits - 1) & !bits).count_ones();
            bits &= bits - 1;
        }
        packed
    }
}
