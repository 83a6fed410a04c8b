//! Vectors in AVX2 registers.
#![allow(unsafe_code, reason = "vector instructions that are chosen at run time")]

use std::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_ref};
use dlx_core::cpu::Avx2;

use super::{BYTES, HALVES, LANES, Simd};

const fn vector(halves: [u32; HALVES]) -> __m256i {
    must_cast(halves)
}

/// For each set of lanes, the permutation of half words that moves those lanes to the front.
static TO_FRONT: [__m256i; 1 << LANES] = {
    let mut table = [vector([0; HALVES]); 1 << LANES];
    let mut lanes = 0;
    while lanes < table.len() {
        let (mut halves, mut rest, mut to) = ([0; HALVES], lanes, 0);
        while rest != 0 {
            halves[to] = 2 * rest.trailing_zeros();
            halves[to + 1] = halves[to] + 1;
            rest &= rest - 1;
            to += 2;
        }
        table[lanes] = vector(halves);
        lanes += 1;
    }
    table
};

impl Simd for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn load(self, words: &[u64; LANES]) -> __m256i {
        must_cast(*words)
    }

    #[inline(always)]
    fn words(self, a: __m256i) -> [u64; LANES] {
        must_cast(a)
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi64(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m256i, bits: u32) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_sllv_epi64(a, self.splat(bits.into())) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m256i, bits: u32) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_srlv_epi64(a, self.splat(bits.into())) }
    }

    #[inline(always)]
    fn count_ones(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let ones = _mm256_broadcastsi128_si256(ones);
            let nibble = _mm256_set1_epi8(0xf);
            let low = self.and(a, nibble);
            let high = self.and(_mm256_srli_epi16::<4>(a), nibble);
            // With one count taken from 4 and the other added to it, their distance is their sum.
            let four = _mm256_set1_epi8(4);
            _mm256_sad_epu8(
                _mm256_shuffle_epi8(_mm256_add_epi8(four, ones), low),
                _mm256_shuffle_epi8(_mm256_sub_epi8(four, ones), high),
            )
        }
    }

    #[inline(always)]
    fn zero_lanes(self, a: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let zero = _mm256_cmpeq_epi64(a, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(zero)) as u32
        }
    }

    #[inline(always)]
    fn compress(self, a: __m256i, lanes: u32, to: &mut [u64; LANES]) -> usize {
        // SAFETY: `self` proves AVX2.
        *to = self.words(unsafe { _mm256_permutevar8x32_epi32(a, TO_FRONT[lanes as usize]) });
        lanes.count_ones() as usize
    }

    #[inline(always)]
    fn load_halves(self, halves: &[u32; HALVES]) -> __m256i {
        vector(*halves)
    }

    #[inline(always)]
    fn halves(self, a: __m256i) -> [u32; HALVES] {
        must_cast(a)
    }

    #[inline(always)]
    fn min_halves(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_min_epu32(a, b) }
    }

    #[inline(always)]
    fn look_up_halves(self, table: __m256i, indices: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_permutevar8x32_epi32(table, indices) }
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; BYTES]) -> __m256i {
        must_cast(*bytes)
    }

    #[inline(always)]
    fn equal_bytes(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_cmpeq_epi8(a, b) }
    }

    #[inline(always)]
    fn choose_bytes(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_blendv_epi8(b, a, mask) }
    }

    #[inline(always)]
    fn wrapping_sub_bytes(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn saturating_sub_bytes(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn add_powers(self, bytes: __m256i, sums: &mut [u16; BYTES]) {
        let [first, second]: [__m256i; 2] = must_cast(*sums);
        // SAFETY: `self` proves AVX2.
        *sums = must_cast(unsafe {
            let powers = _mm256_broadcastsi128_si256(must_cast(0x8040_2010_0804_0201_u128 << 8));
            let low = _mm256_shuffle_epi8(powers, bytes);
            let high = _mm256_shuffle_epi8(_mm256_bslli_epi128::<8>(powers), bytes);
            [
                _mm256_adds_epu16(first, _mm256_unpacklo_epi8(low, high)),
                _mm256_adds_epu16(second, _mm256_unpackhi_epi8(low, high)),
            ]
        });
    }

    /// Loads two bytes at a time, which balances the loads against the shifts.
    #[inline(always)]
    fn byte(self, word: &u64, place: usize) -> u8 {
        let pairs: &[u16; 4] = must_cast_ref(word);
        pairs[place / 2].to_le_bytes()[place % 2]
    }
}
