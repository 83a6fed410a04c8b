//! Vectors as arrays, for any CPU.

use std::array::from_fn;

use bytemuck::must_cast;
use dlx_core::cpu::Portable;
use wide::{u8x16, u8x32, u16x8};

use super::{BYTES, HALVES, LANES, Simd};

type Words = [u64; LANES];

#[inline(always)]
fn each_lane(word: impl Fn(usize) -> u64) -> Words {
    [word(0), word(1), word(2), word(3)]
}

/// Left to the compiler, the bytes would be taken out of the words one by one.
#[inline(always)]
fn each_byte(a: Words, b: Words, bytes: impl Fn(u8x32, u8x32) -> u8x32) -> Words {
    must_cast(bytes(must_cast(a), must_cast(b)))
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
        each_byte(a, b, |a, b| a.simd_eq(b))
    }

    #[inline(always)]
    fn choose_bytes(self, mask: Words, a: Words, b: Words) -> Words {
        each_byte(a, b, |a, b| must_cast::<_, u8x32>(mask).bitselect(a, b))
    }

    #[inline(always)]
    fn wrapping_sub_bytes(self, a: Words, b: Words) -> Words {
        each_byte(a, b, |a, b| a - b)
    }

    #[inline(always)]
    fn saturating_sub_bytes(self, a: Words, b: Words) -> Words {
        each_byte(a, b, u8x32::saturating_sub)
    }

    #[inline(always)]
    fn add_powers(self, bytes: Words, sums: &mut [u16; BYTES]) {
        let [first, second]: [u8x16; 2] = must_cast(bytes);
        let mut quarters: [u16x8; 4] = must_cast(*sums);
        let exponents = [
            u16x8::from_u8x16_low(first),
            u16x8::from_u8x16_low(second),
            u16x8::from_u8x16_high(first),
            u16x8::from_u8x16_high(second),
        ];
        for (sums, exponents) in quarters.iter_mut().zip(exponents) {
            // Each bit of the exponent gives a factor, since not every CPU shifts lanes apart.
            let factor = |bit: u32| ((exponents >> bit) & 1) * ((1 << (1 << bit)) - 1) + 1;
            *sums = sums.saturating_add((factor(0) * factor(1) * factor(2) * factor(3)) >> 1);
        }
        *sums = must_cast(quarters);
    }
}
