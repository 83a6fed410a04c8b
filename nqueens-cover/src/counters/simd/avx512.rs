//! The vectors of AVX2 with the instructions of AVX-512, and filters of twice the width.
#![allow(unsafe_code, reason = "vector instructions that are chosen at run time")]

use std::arch::x86_64::*;

use bytemuck::must_cast;
use dlx_core::cpu::Avx512;

use super::{BYTES, HALVES, LANES, Run, Simd};

/// Implements methods by calling those of AVX2.
macro_rules! as_in_avx2 {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            self.avx2().$name($($argument),*)
        }
    )*};
}

impl Simd for Avx512 {
    type Vector = __m256i;

    as_in_avx2! {
        fn load(words: &[u64; LANES]) -> __m256i;
        fn words(a: __m256i) -> [u64; LANES];
        fn and(a: __m256i, b: __m256i) -> __m256i;
        fn or(a: __m256i, b: __m256i) -> __m256i;
        fn xor(a: __m256i, b: __m256i) -> __m256i;
        fn add(a: __m256i, b: __m256i) -> __m256i;
        fn shift_left(a: __m256i, bits: u32) -> __m256i;
        fn shift_right(a: __m256i, bits: u32) -> __m256i;
        fn zero_lanes(a: __m256i) -> u32;
        fn compress(a: __m256i, lanes: u32, to: &mut [u64; LANES]) -> usize;
        fn load_halves(halves: &[u32; HALVES]) -> __m256i;
        fn halves(a: __m256i) -> [u32; HALVES];
        fn min_halves(a: __m256i, b: __m256i) -> __m256i;
        fn look_up_halves(table: __m256i, indices: __m256i) -> __m256i;
        fn load_bytes(bytes: &[u8; BYTES]) -> __m256i;
        fn equal_bytes(a: __m256i, b: __m256i) -> __m256i;
        fn choose_bytes(mask: __m256i, a: __m256i, b: __m256i) -> __m256i;
        fn wrapping_sub_bytes(a: __m256i, b: __m256i) -> __m256i;
        fn saturating_sub_bytes(a: __m256i, b: __m256i) -> __m256i;
        fn add_powers(bytes: __m256i, sums: &mut [u16; BYTES]) -> ();
        fn byte(word: &u64, place: usize) -> u8;
    }

    #[inline(always)]
    fn count_ones(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX-512 VL and VPOPCNTDQ.
        unsafe { _mm256_popcnt_epi64(a) }
    }

    #[inline(always)]
    fn filter(self, words: &Run, test: u64, wants_clear: bool, gain: u64, to: &mut Run) -> usize {
        let words: __m512i = must_cast(*words);
        // SAFETY: `self` proves AVX-512 F.
        unsafe {
            let (test, gain) = (_mm512_set1_epi64(test as i64), _mm512_set1_epi64(gain as i64));
            let lanes = if wants_clear {
                _mm512_testn_epi64_mask(words, test)
            } else {
                _mm512_test_epi64_mask(words, test)
            };
            *to = must_cast(_mm512_maskz_compress_epi64(lanes, _mm512_add_epi64(words, gain)));
            lanes.count_ones() as usize
        }
    }
}
