//! Vectors in pairs of NEON registers.
#![allow(unsafe_code, reason = "vector instructions")]

use std::arch::aarch64::*;

use bytemuck::{Pod, must_cast};
use dlx_core::cpu::Neon;

use super::{BYTES, HALVES, LANES, Simd};

type Pair = [uint8x16_t; 2];

/// For each set of lanes, the places of the bytes that move those lanes to the front.
static TO_FRONT: [[u64; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut lanes = 0;
    while lanes < table.len() {
        let (mut rest, mut to) = (lanes, 0);
        while rest != 0 {
            table[lanes][to] =
                0x0706_0504_0302_0100 + 0x0808_0808_0808_0808 * rest.trailing_zeros() as u64;
            rest &= rest - 1;
            to += 1;
        }
        lanes += 1;
    }
    table
};

/// Applies an instruction of NEON to both registers. It must need nothing else to be safe.
#[inline(always)]
fn each<A: Pod, B: Pod>(_: Neon, instruction: unsafe fn(A, B) -> A, a: Pair, b: Pair) -> Pair {
    // SAFETY: a `Neon` proves that the CPU has the instruction.
    let one =
        |half: usize| must_cast(unsafe { instruction(must_cast(a[half]), must_cast(b[half])) });
    [one(0), one(1)]
}

/// The bytes of `table` at some `places`, and 0 for a place beyond it.
#[inline(always)]
fn look_up(_: Neon, [low, high]: Pair, places: Pair) -> Pair {
    let table = uint8x16x2_t(low, high);
    // SAFETY: a `Neon` proves NEON.
    unsafe { [vqtbl2q_u8(table, places[0]), vqtbl2q_u8(table, places[1])] }
}

impl Simd for Neon {
    type Vector = Pair;

    #[inline(always)]
    fn load(self, words: &[u64; LANES]) -> Pair {
        must_cast(*words)
    }

    #[inline(always)]
    fn words(self, a: Pair) -> [u64; LANES] {
        must_cast(a)
    }

    #[inline(always)]
    fn and(self, a: Pair, b: Pair) -> Pair {
        each(self, vandq_u8, a, b)
    }

    #[inline(always)]
    fn or(self, a: Pair, b: Pair) -> Pair {
        each(self, vorrq_u8, a, b)
    }

    #[inline(always)]
    fn xor(self, a: Pair, b: Pair) -> Pair {
        each(self, veorq_u8, a, b)
    }

    #[inline(always)]
    fn add(self, a: Pair, b: Pair) -> Pair {
        each(self, vaddq_u64, a, b)
    }

    #[inline(always)]
    fn shift_left(self, a: Pair, bits: u32) -> Pair {
        each(self, vshlq_u64, a, self.splat(bits.into()))
    }

    #[inline(always)]
    fn shift_right(self, a: Pair, bits: u32) -> Pair {
        each(self, vshlq_u64, a, self.splat(u64::from(bits).wrapping_neg()))
    }

    #[inline(always)]
    fn count_ones(self, a: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        a.map(|a| must_cast(unsafe { vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(a)))) }))
    }

    #[inline(always)]
    fn zero_lanes(self, a: Pair) -> u32 {
        let zero = self.and(each(self, vceqq_u64, a, self.splat(0)), self.load(&[1, 2, 4, 8]));
        // SAFETY: `self` proves NEON.
        unsafe { vaddvq_u64(must_cast(vorrq_u8(zero[0], zero[1]))) as u32 }
    }

    #[inline(always)]
    fn compress(self, a: Pair, lanes: u32, to: &mut [u64; LANES]) -> usize {
        *to = self.words(look_up(self, a, self.load(&TO_FRONT[lanes as usize])));
        lanes.count_ones() as usize
    }

    #[inline(always)]
    fn load_halves(self, halves: &[u32; HALVES]) -> Pair {
        must_cast(*halves)
    }

    #[inline(always)]
    fn halves(self, a: Pair) -> [u32; HALVES] {
        must_cast(a)
    }

    #[inline(always)]
    fn min_halves(self, a: Pair, b: Pair) -> Pair {
        each(self, vminq_u32, a, b)
    }

    #[inline(always)]
    fn look_up_halves(self, table: Pair, indices: Pair) -> Pair {
        let [mask, spread, offsets] =
            [7, 0x0404_0404, 0x0302_0100].map(|it| self.load_halves(&[it; HALVES]));
        let first_bytes = each(self, vmulq_u32, self.and(indices, mask), spread);
        look_up(self, table, self.or(first_bytes, offsets))
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; BYTES]) -> Pair {
        must_cast(*bytes)
    }

    #[inline(always)]
    fn equal_bytes(self, a: Pair, b: Pair) -> Pair {
        each(self, vceqq_u8, a, b)
    }

    #[inline(always)]
    fn choose_bytes(self, mask: Pair, a: Pair, b: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        unsafe { [vbslq_u8(mask[0], a[0], b[0]), vbslq_u8(mask[1], a[1], b[1])] }
    }

    #[inline(always)]
    fn wrapping_sub_bytes(self, a: Pair, b: Pair) -> Pair {
        each(self, vsubq_u8, a, b)
    }

    #[inline(always)]
    fn saturating_sub_bytes(self, a: Pair, b: Pair) -> Pair {
        each(self, vqsubq_u8, a, b)
    }

    #[inline(always)]
    fn add_powers(self, bytes: Pair, sums: &mut [u16; BYTES]) {
        let [first, second]: [Pair; 2] = must_cast(*sums);
        let powers = |ones: u128| look_up(self, must_cast([ones; 2]), bytes);
        let (low, high) = (powers(0x8040_2010_0804_0201 << 8), powers(0x40_2010_0804_0201 << 72));
        *sums = must_cast([
            each(self, vqaddq_u16, first, each(self, vzip1q_u8, low, high)),
            each(self, vqaddq_u16, second, each(self, vzip2q_u8, low, high)),
        ]);
    }
}
