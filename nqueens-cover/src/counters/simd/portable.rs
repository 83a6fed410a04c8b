//! Vectors as arrays, for any CPU.

use std::array::from_fn;

use bytemuck::must_cast;
use dlx_core::cpu::Portable;

use super::{BYTES, HALVES, LANES, Simd, sum_place};

type Words = [u64; LANES];

#[inline(always)]
fn each_lane(word: impl Fn(usize) -> u64) -> Words {
    [word(0), word(1), word(2), word(3)]
}

#[inline(always)]
fn each_byte(a: Words, b: Words, byte: impl Fn(u8, u8) -> u8) -> Words {
    let (mut a, b): ([u8; BYTES], [u8; BYTES]) = (must_cast(a), must_cast(b));
    for (a, b) in a.iter_mut().zip(b) {
        *a = byte(*a, b);
    }
    must_cast(a)
}

impl Simd for Portable {
    type Vector = Words;

    #[inline(always)]
    fn load(self, words: &Words) -> Words {
        *words
    }

    #[inline(always)]
    fn words(self, a: Words) -> Words {
        a
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        each_lane(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        each_lane(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        each_lane(|lane| a[lane] ^ b[lane])
    }

    #[inline(always)]
    fn add(self, a: Words, b: Words) -> Words {
        each_lane(|lane| a[lane].wrapping_add(b[lane]))
    }

    #[inline(always)]
    fn shift_left(self, a: Words, bits: u32) -> Words {
        each_lane(|lane| a[lane] << bits)
    }

    #[inline(always)]
    fn shift_right(self, a: Words, bits: u32) -> Words {
        each_lane(|lane| a[lane] >> bits)
    }

    #[inline(always)]
    fn count_ones(self, a: Words) -> Words {
        each_lane(|lane| a[lane].count_ones().into())
    }

    #[inline(always)]
    fn zero_lanes(self, a: Words) -> u32 {
        (0..LANES).fold(0, |lanes, lane| lanes | u32::from(a[lane] == 0) << lane)
    }

    #[inline(always)]
    fn compress(self, a: Words, lanes: u32, to: &mut Words) -> usize {
        let mut kept = 0;
        for (lane, word) in a.into_iter().enumerate() {
            to[kept] = word;
            kept += (lanes >> lane & 1) as usize;
        }
        kept
    }

    #[inline(always)]
    fn load_halves(self, halves: &[u32; HALVES]) -> Words {
        each_lane(|lane| u64::from(halves[2 * lane]) | u64::from(halves[2 * lane + 1]) << 32)
    }

    #[inline(always)]
    fn halves(self, a: Words) -> [u32; HALVES] {
        from_fn(|half| (a[half / 2] >> (half % 2 * 32)) as u32)
    }

    #[inline(always)]
    fn min_halves(self, a: Words, b: Words) -> Words {
        let (a, b) = (self.halves(a), self.halves(b));
        self.load_halves(&from_fn(|half| a[half].min(b[half])))
    }

    #[inline(always)]
    fn look_up_halves(self, table: Words, indices: Words) -> Words {
        let (table, indices) = (self.halves(table), self.halves(indices));
        self.load_halves(&from_fn(|half| table[indices[half] as usize % HALVES]))
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; BYTES]) -> Words {
        must_cast(*bytes)
    }

    #[inline(always)]
    fn equal_bytes(self, a: Words, b: Words) -> Words {
        each_byte(a, b, |a, b| if a == b { u8::MAX } else { 0 })
    }

    #[inline(always)]
    fn choose_bytes(self, mask: Words, a: Words, b: Words) -> Words {
        each_lane(|lane| a[lane] & mask[lane] | b[lane] & !mask[lane])
    }

    #[inline(always)]
    fn wrapping_sub_bytes(self, a: Words, b: Words) -> Words {
        each_byte(a, b, u8::wrapping_sub)
    }

    #[inline(always)]
    fn saturating_sub_bytes(self, a: Words, b: Words) -> Words {
        each_byte(a, b, u8::saturating_sub)
    }

    #[inline(always)]
    fn add_powers(self, bytes: Words, sums: &mut [u16; BYTES]) {
        let bytes: [u8; BYTES] = must_cast(bytes);
        for (place, byte) in bytes.into_iter().enumerate() {
            let sum = &mut sums[sum_place(place)];
            *sum = sum.saturating_add(1 << (byte % 16) >> 1);
        }
    }
}
