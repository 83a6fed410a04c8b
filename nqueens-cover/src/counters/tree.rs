//! Makes a forest for the driver out of a reduction.

use dlx_core::Backend;
use dlx_core::driver::{Cursor, Forest, Identity, Job, Visit};

use super::bits::members;
use super::simd::Simd;

/// A way to cut a count into joins: a tree of decisions with one join at each end.
///
/// Checkpoints and shards depend on the tree, so a change to it needs a new [`Identity`].
pub(super) trait Reduction: Send + Sync + 'static {
    type Node: Copy + Send;
    /// The memory that one thread keeps from join to join.
    type Workspace: Default + Send;

    fn identity(&self) -> Identity;
    fn root(&self) -> Self::Node;

    /// What is decided at a node, or `None` if it is ready to be joined.
    fn branch(&self, node: &Self::Node) -> Option<Branch>;
    fn child(&self, node: &Self::Node, step: u32) -> Self::Node;

    /// Whether the joins below a node that branches are quick enough to be one leaf of the driver.
    fn is_batch(&self, node: &Self::Node) -> bool;

    /// The slots of the tally.
    fn slots(&self) -> usize {
        1
    }

    /// Adds a node's solutions to the leaf. `None` means that it was cancelled midway.
    fn join(
        &self,
        simd: impl Simd,
        node: &Self::Node,
        workspace: &mut Self::Workspace,
        leaf: &mut Leaf<'_>,
    ) -> Option<()>;

    /// Runs all joins below a node.
    fn join_all(
        &self,
        simd: impl Simd,
        node: &Self::Node,
        workspace: &mut Self::Workspace,
        leaf: &mut Leaf<'_>,
    ) -> Option<()> {
        match self.branch(node) {
            Some(Branch { moves, .. }) => members(moves)
                .try_for_each(|step| self.join_all(simd, &self.child(node, step), workspace, leaf)),
            None if (leaf.is_cancelled)() => None,
            None => self.join(simd, node, workspace, leaf),
        }
    }
}

/// The results of one leaf of the driver, which count only if all of its joins end.
pub(super) struct Leaf<'a> {
    pub tally: Vec<u128>,
    /// A measure of the time taken, in the units of [`Join`](super::join::Join).
    pub effort: u64,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// A decision: its label in checkpoints, and the set of its moves.
pub(super) struct Branch {
    pub choice: u32,
    pub moves: u64,
}

/// How a forest's solutions go into the tally: so many times each, from this slot on.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub times: u32,
    pub slot: usize,
}

impl Weight {
    pub fn times(times: u32) -> Self {
        Self { times, slot: 0 }
    }
}

/// The forest of a reduction.
pub(super) fn forest(
    reduction: impl Reduction,
    weight: Weight,
    backend: Backend,
) -> Box<dyn Forest> {
    dlx_core::with_cpu!(backend, |simd| Box::new(Tree { reduction, weight, simd }))
}

struct Tree<R, S> {
    reduction: R,
    weight: Weight,
    simd: S,
}

impl<R: Reduction, S: Simd> Forest for Tree<R, S> {
    fn identity(&self) -> Identity {
        self.reduction.identity()
    }

    fn method(&self) -> &str {
        "counter"
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        let node = self.reduction.root();
        Box::new(Walker { tree: self, node, ancestors: Vec::new(), workspace: None })
    }
}

struct Walker<'a, R: Reduction, S: Simd> {
    tree: &'a Tree<R, S>,
    node: R::Node,
    ancestors: Vec<R::Node>,
    /// Made at the first leaf, since a cursor may be wanted just to walk.
    workspace: Option<R::Workspace>,
}

impl<R: Reduction, S: Simd> Walker<'_, R, S> {
    /// The decision that the driver sees here.
    fn branch(&self) -> Option<Branch> {
        let reduction = &self.tree.reduction;
        reduction.branch(&self.node).filter(|_| !reduction.is_batch(&self.node))
    }
}

impl<R: Reduction, S: Simd> Cursor for Walker<'_, R, S> {
    fn choice(&mut self) -> Option<u32> {
        self.branch().map(|branch| branch.choice)
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        let Some(branch) = self.branch().filter(|branch| branch.choice == choice) else {
            return false;
        };
        moves.extend(members(branch.moves));
        true
    }

    fn advance(&mut self, step: u32) {
        self.ancestors.push(self.node);
        self.node = self.tree.reduction.child(&self.node, step);
    }

    fn retreat(&mut self) {
        self.node = self.ancestors.pop().unwrap_or(self.node);
    }

    fn leave(&mut self) {}

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        if let Some(choice) = self.choice() {
            return Visit::Branch(choice);
        }
        let Tree { reduction, weight, simd } = self.tree;
        let is_cancelled = &|| job.is_cancelled();
        let mut leaf = Leaf { tally: vec![0; reduction.slots()], effort: 0, is_cancelled };
        let workspace = self.workspace.get_or_insert_default();
        if reduction.join_all(*simd, &self.node, workspace, &mut leaf).is_none() {
            return Visit::Unfinished;
        }
        let Leaf { tally, effort, .. } = leaf;
        for (slot, count) in tally.into_iter().enumerate() {
            job.add(weight.slot + slot, count * u128::from(weight.times));
        }
        job.add_nodes(effort);
        Visit::Done
    }
}
