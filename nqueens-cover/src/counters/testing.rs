//! What the counters' unit tests share.

use dlx_core::cpu::Portable;
use dlx_core::{Backend, with_cpu};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::bits::members;
use super::simd::Simd;
use super::tree::{Leaf, Reduction};

/// Repeatable random choices.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: usize) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed as u64))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A member of a set, or `None` if it is empty.
    pub fn pick(&mut self, set: u64) -> Option<u32> {
        members(set).nth(self.word().checked_rem(set.count_ones().into())? as usize)
    }

    /// Goes down from `node` to a join, or until `is_far_enough`. `None` is a dead end.
    pub fn descend<R: Reduction>(
        &mut self,
        reduction: &R,
        mut node: R::Node,
        is_far_enough: impl Fn(&R::Node) -> bool,
    ) -> Option<R::Node> {
        while let Some(branch) = reduction.branch(&node).filter(|_| !is_far_enough(&node)) {
            node = reduction.child(&node, self.pick(branch.moves)?);
        }
        Some(node)
    }
}

/// The tally below a node, on which all instruction sets of this CPU must agree.
pub(super) fn tally<R: Reduction>(reduction: &R, node: &R::Node) -> Vec<u128> {
    let portable = joined(Portable, reduction, node);
    for backend in [Backend::Avx2, Backend::Auto] {
        assert_eq!(with_cpu!(backend, |simd| joined(simd, reduction, node)), portable);
    }
    portable.0
}

/// The tally and the effort.
fn joined<R: Reduction>(simd: impl Simd, reduction: &R, node: &R::Node) -> (Vec<u128>, u64) {
    let mut leaf = Leaf { tally: vec![0; reduction.slots()], effort: 0, is_cancelled: &|| false };
    reduction.join_all(simd, node, &mut R::Workspace::default(), &mut leaf).unwrap();
    (leaf.tally, leaf.effort)
}
