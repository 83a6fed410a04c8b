//! The few vector operations that the kernels are written in.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use dlx_core::cpu::Instructions;

/// The words in a vector.
pub(super) const LANES: usize = 4;
/// The half words, of 32 bits, in a vector.
pub(super) const HALVES: usize = 2 * LANES;
/// The bytes in a vector.
pub(super) const BYTES: usize = 8 * LANES;
/// The set of all lanes.
pub(super) const ALL_LANES: u32 = (1 << LANES) - 1;

/// The words that a filter takes at once.
pub(super) type Run = [u64; 2 * LANES];

/// What the counters need of a CPU.
pub(super) trait Simd: Instructions {
    /// [`LANES`] words of 64 bits.
    type Vector: Copy + Send;

    fn load(self, words: &[u64; LANES]) -> Self::Vector;
    fn words(self, a: Self::Vector) -> [u64; LANES];
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn count_ones(self, a: Self::Vector) -> Self::Vector;

    /// One bit for each lane, set if the lane is zero.
    fn zero_lanes(self, a: Self::Vector) -> u32;

    /// Stores the chosen `lanes` side by side and returns their number. The rest of `to` is junk.
    fn compress(self, a: Self::Vector, lanes: u32, to: &mut [u64; LANES]) -> usize;

    /// Stores the words in which the bits of `test` are all clear, or those in which they are not,
    /// with `gain` added, and returns their number. The rest of `to` is junk.
    #[inline(always)]
    fn filter(self, words: &Run, test: u64, wants_clear: bool, gain: u64, to: &mut Run) -> usize {
        let mut kept = 0;
        for words in words.as_chunks().0 {
            kept += self.filter_vector(words, test, wants_clear, gain, room_at(to, kept));
        }
        kept
    }

    /// The same for one vector.
    #[inline(always)]
    fn filter_vector(
        self,
        words: &[u64; LANES],
        test: u64,
        wants_clear: bool,
        gain: u64,
        to: &mut [u64; LANES],
    ) -> usize {
        let words = self.load(words);
        let clear = self.zero_lanes(self.and(words, self.splat(test)));
        let lanes = if wants_clear { clear } else { clear ^ ALL_LANES };
        self.compress(self.add(words, self.splat(gain)), lanes, to)
    }

    fn load_halves(self, halves: &[u32; HALVES]) -> Self::Vector;
    fn halves(self, a: Self::Vector) -> [u32; HALVES];
    fn min_halves(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The halves of `table` that the three lowest bits of each half of `indices` name.
    fn look_up_halves(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    fn load_bytes(self, bytes: &[u8; BYTES]) -> Self::Vector;

    /// All ones in the bytes where `a` and `b` are equal, and zeros elsewhere.
    fn equal_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bytes of `a` where those of `mask` are all ones, and of `b` where they are zero.
    fn choose_bytes(self, mask: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn wrapping_sub_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_sub_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds 2^(b - 1) for each byte b below 16, and nothing for a zero. The sums saturate, and that
    /// of byte `i` is at [`sum_place`]`(i)`.
    fn add_powers(self, bytes: Self::Vector, sums: &mut [u16; BYTES]);

    /// A byte of a word in memory, counted from the lowest.
    #[inline(always)]
    fn byte(self, word: &u64, place: usize) -> u8 {
        word.to_le_bytes()[place]
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        self.load(&[word; LANES])
    }
}

/// Where [`Simd::add_powers`] keeps a byte's sum: the two middle quarters change places.
#[inline(always)]
pub(super) const fn sum_place(byte: usize) -> usize {
    byte & 7 | (byte & 8) << 1 | (byte & 16) >> 1
}

/// The `N` words of `room` that start at `at`.
#[inline(always)]
pub(super) fn room_at<const N: usize>(room: &mut [u64], at: usize) -> &mut [u64; N] {
    room[at..].first_chunk_mut().expect("a filter keeps no more than it reads")
}
