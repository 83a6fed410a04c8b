//! Counts the solutions of an odd board that a half turn leaves unchanged, by the parity split.
//!
//! A cell whose row and column differ in parity is *mixed*, and takes only odd diagonals. The others
//! are *pure*, and take only even ones. So once the rows and the columns of the mixed cells are
//! chosen, the count is a product of two [factors](factor). A leaf has one choice of rows, and a
//! tile of choices of [columns].

mod block;
mod columns;
mod factor;
mod side;
#[cfg(test)]
mod tests;

use dlx_core::driver::Identity;

use self::columns::Columns;
use self::factor::Factor;
use super::bits::{EVEN_BITS, below, select};
use super::simd::Simd;
use super::split::Split;
use super::tree::{Branch, Leaf, Reduction};

/// The widest board.
const MAX_N: usize = 49;

/// The labels of the choices. The deal of a row goes by its distance, which lies between these.
const SIZE: u32 = 0;
const FIRST_PART: u32 = 32;

pub(super) struct Parity {
    n: usize,
    /// The even distances from the centre, and the odd ones. All pairs here are in that order.
    distances: [u64; 2],
    /// By size, where it is possible.
    columns: Vec<Option<Columns>>,
}

/// The fields are decided in order.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// How many rows of each parity have mixed cells, and so how many columns.
    size: Option<usize>,
    /// The tile of mixed columns.
    parts: [Option<usize>; 2],
    /// The deals of the rows to the mixed cells (side 0) and the pure ones.
    rows: [Split; 2],
}

#[derive(Default)]
pub(super) struct Workspace {
    mixed: Factor,
    pure: Factor,
}

impl Parity {
    pub fn new(n: usize) -> Option<Self> {
        if n.is_multiple_of(2) || !(9..=MAX_N).contains(&n) {
            return None;
        }
        let all = below(n as u32 / 2) << 1;
        let distances = [all & EVEN_BITS, all & !EVEN_BITS];
        let sizes = 0..=distances[0].count_ones();
        Some(Self {
            n,
            distances,
            columns: sizes.map(|size| Columns::new(distances, size)).collect(),
        })
    }

    fn columns(&self, node: &Node) -> Option<&Columns> {
        self.columns[node.size?].as_ref()
    }
}

impl Reduction for Parity {
    type Node = Node;
    type Workspace = Workspace;

    fn identity(&self) -> Identity {
        Identity::new("half-turn-parity/1", format!("n={}", self.n))
    }

    fn root(&self) -> Node {
        Node::default()
    }

    fn branch(&self, node: &Node) -> Option<Branch> {
        let Some(columns) = self.columns(node) else {
            let sizes = below(self.columns.len() as u32);
            let moves = select(sizes, |size| self.columns[size as usize].is_some());
            return Some(Branch { choice: SIZE, moves });
        };
        Some(match node.parts.iter().position(Option::is_none) {
            Some(parity) => Branch {
                choice: FIRST_PART + parity as u32,
                moves: below(columns.parts(parity) as u32),
            },
            None => Branch { choice: node.rows.iter().find_map(Split::next)?, moves: Split::MOVES },
        })
    }

    fn child(&self, node: &Node, step: u32) -> Node {
        let mut child = *node;
        if node.size.is_none() {
            child.size = Some(step as usize);
            child.rows = self.distances.map(|rows| Split::new(rows, step));
        } else if let Some(part) = child.parts.iter_mut().find(|part| part.is_none()) {
            *part = Some(step as usize);
        } else if let Some(rows) = child.rows.iter_mut().find(|rows| rows.next().is_some()) {
            *rows = rows.deal(step);
        }
        child
    }

    fn is_batch(&self, _node: &Node) -> bool {
        false
    }

    fn join(
        &self,
        simd: impl Simd,
        node: &Node,
        workspace: &mut Workspace,
        leaf: &mut Leaf<'_>,
    ) -> Option<()> {
        let (Some(columns), [Some(even), Some(odd)]) = (self.columns(node), node.parts) else {
            return Some(());
        };
        let [[mixed_even, pure_even], [mixed_odd, pure_odd]] = node.rows.map(|rows| rows.sides);
        let tile = columns.tile([even, odd], mixed_even);
        let mixed = workspace.mixed.ways(simd, [mixed_odd, mixed_even], &tile.mixed, leaf)?;
        let pure = workspace.pure.ways(simd, [pure_even, pure_odd], &tile.pure, leaf)?;
        for (mixed, pure) in mixed.iter().zip(pure) {
            for ((&mixed, &pure), &weight) in mixed.iter().zip(pure).zip(&tile.weights) {
                leaf.tally[0] += u128::from(mixed) * u128::from(pure * weight);
            }
        }
        Some(())
    }
}
