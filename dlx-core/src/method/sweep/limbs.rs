//! Whole numbers as 64-bit limbs, from the lowest. A sweep has millions of them, so they lie side by side in one vector.

use num_bigint::BigUint;

pub(super) fn number(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// Without its leading zeros.
#[inline(always)]
pub(super) fn significant(limbs: &[u64]) -> &[u64] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |highest| highest + 1)]
}

/// The result must fit in `sum`, which is as long as `more`.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], more: &[u64]) {
    let mut carry = false;
    for (sum, &more) in sum.iter_mut().zip(more) {
        (*sum, carry) = sum.carrying_add(more, carry);
    }
}

/// Adds a product to `sum`. The result must fit.
#[inline(always)]
pub(super) fn multiply_add(sum: &mut [u64], a: &[u64], b: &[u64]) {
    for (shift, &factor) in a.iter().enumerate().filter(|(_, factor)| **factor != 0) {
        let mut carry = 0;
        for (place, sum) in sum.iter_mut().skip(shift).enumerate() {
            (*sum, carry) =
                factor.carrying_mul_add(b.get(place).copied().unwrap_or(0), *sum, carry);
        }
    }
}
