//! Folds the top of a tree: of the subtrees that a symmetry exchanges, one is kept and counts for all.
//!
//! The result is a list of pieces, whose paths say how often each counts. So the threads and a checkpoint
//! need to know nothing of the group. Each node's symmetries are looked for afresh.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

use super::action::Action;
use crate::analysis::disjoint_sets::DisjointSets;
use crate::effort::budget::Budget;
use crate::engine::position::{Choice, Position};
use crate::engine::rules::ENOUGH;
use crate::model::matrix::Matrix;
use crate::model::subproblem::Subproblem;
use crate::solver::Solver;
use crate::solver::multiplier::Multiplier;
use crate::tree::piece::{Piece, Step};
use crate::tree::stack::Stack;

/// A fold stops growing at this many pieces, or steps in all of them.
const MOST_PIECES: usize = 4096;
const MOST_STEPS: usize = 1 << 18;
/// An orbit is branched on as a whole only if at most so many sets of its options fit together.
const MOST_SETS: usize = 1024;

/// A set of the options of one orbit, by their places in it.
type Set = u64;

/// How the item to branch on is picked.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    /// As the search would, which keeps its tree.
    Leader,
    /// For the fewest options that differ, which makes the most of a large group.
    Symmetry,
}

pub(super) struct Folder<'f> {
    matrix: &'f Matrix,
    stack: Stack<Box<Multiplier<Solver>>>,
    /// The symmetries of the whole tree, once they have been looked for.
    pub root: Option<Arc<Action>>,
    /// Whether the symmetries of other nodes must keep each option in its orbit under those, as marginals need.
    pub keeps_orbits: bool,
    /// Subtrees that may be folded further, and those that will not be. Each step has one move.
    open: VecDeque<Piece>,
    done: Vec<Piece>,
    steps: usize,
    /// Whether it has seen symmetries, or signs of some.
    pub has_symmetry: bool,
    has_merged: bool,
    /// Whether it has branched on anything but an item.
    pub has_left_the_tree: bool,
}

impl<'f> Folder<'f> {
    pub fn new(matrix: &'f Matrix, solver: Solver, root: Option<Arc<Action>>) -> Self {
        let (open, done, steps, has_symmetry, has_merged, has_left_the_tree) = Default::default();
        let keeps_orbits = false;
        let stack = Stack::new(Multiplier::new(solver));
        Self {
            matrix,
            stack,
            root,
            keeps_orbits,
            open,
            done,
            steps,
            has_symmetry,
            has_merged,
            has_left_the_tree,
        }
    }

    /// `None` if no two subtrees were merged.
    pub fn cut(
        &mut self,
        pieces: &[Piece],
        focus: Focus,
        budget: &Budget<'_>,
    ) -> Option<Vec<Piece>> {
        let mut unseen = Vec::from_iter(pieces.iter().rev().cloned());
        (self.steps, self.has_merged) = (0, false);
        while !self.is_full() && !budget.is_spent() {
            if !self.stack.take_subtree(&mut unseen).ok()? {
                let Some(piece) = self.open.pop_front() else { break };
                self.stack.take_subtree(&mut vec![piece]).ok()?;
            }
            let steps = self.steps;
            self.expand(focus, budget);
            budget.charge(self.position().take_ticks() + 20 * (self.steps - steps));
        }
        let mut cut = Vec::from_iter(self.done.drain(..).chain(self.open.drain(..)).chain(unseen));
        cut.sort();
        self.has_merged.then_some(cut)
    }

    fn is_full(&self) -> bool {
        self.open.len() + self.done.len() >= MOST_PIECES || self.steps >= MOST_STEPS
    }

    /// Replaces the stack's node with some that are below it, or with itself if it has no use for symmetry.
    fn expand(&mut self, focus: Focus, budget: &Budget<'_>) {
        let (is_root, node) = (self.stack.depth() == 0, self.path());
        // Forced moves are the same in any order, so they keep every symmetry.
        let mut branch = self.position().pick();
        while let Some(forced) = branch.filter(|branch| branch.ways == 1) {
            self.descend(Choice::Item(forced.item));
            branch = self.position().pick();
        }
        let Some(branch) = branch.filter(|branch| branch.ways > 0) else {
            return self.keep(node, false);
        };
        let mut rest = Subproblem::default();
        self.position().describe(&mut rest);
        let (matrix, known) = (self.matrix, self.root.clone().filter(|_| is_root));
        let root = self.root.clone().filter(|_| self.keeps_orbits);
        let marks = root.as_ref().map_or(&[][..], |root| &root.leaders);
        let find =
            || Action::find(matrix, &rest, &self.position().choices().taken, marks, budget).into();
        let action = known.unwrap_or_else(find);
        if is_root {
            self.root = Some(Arc::clone(&action));
        }
        self.has_symmetry |= action.is_promising;
        let item = match focus {
            _ if action.generators.is_empty() => None,
            Focus::Leader => Some(branch.item),
            Focus::Symmetry => action.most_symmetric(matrix, &rest, self.position().choices()),
        };
        if !item.is_some_and(|item| self.branch(item, &rest, &action, budget)) {
            self.keep(node, false);
        }
    }

    /// Returns false, with no piece made, if no symmetry helps with this item.
    fn branch(
        &mut self,
        item: u32,
        rest: &Subproblem,
        action: &Action,
        budget: &Budget<'_>,
    ) -> bool {
        let matrix = self.matrix;
        let has_item = |&option: &u32| matrix.has_item(option, item);
        let mut orbits = action.orbits(rest);
        orbits.retain(|orbit| orbit.iter().any(has_item));
        if orbits.iter().all(|orbit| orbit.len() == 1) {
            return false;
        }
        let is_single = self.position().choices().room(matrix, item) == 1;
        // An orbit that reaches other items gains more when it is taken as a whole.
        if !is_single || !orbits.iter().all(|orbit| orbit.iter().all(has_item)) {
            let mut ruled_out = 0;
            for orbit in &orbits {
                if self.is_full() || budget.is_spent() || !self.branch_on_orbit(orbit, action) {
                    break;
                }
                ruled_out += 1;
            }
            if ruled_out > 0 {
                self.has_left_the_tree = true;
                self.keep(self.path(), true);
                return true;
            }
        }
        let own = orbits.iter().map(|orbit| Vec::from_iter(orbit.iter().copied().filter(has_item)));
        let own = Vec::from_iter(own);
        let merges = is_single && own.iter().any(|alike| alike.len() > 1);
        if merges {
            // Below each option are just the solutions that have it, wherever a symmetry takes the item.
            for (alike, orbit) in own.iter().zip(&orbits) {
                let step = Step::only(Choice::Item(item).number(), alike[0]);

                self.keep_child([step], alike.len(), action.leaves_some(orbit.len()));
            }
            if self.position().choices().need(matrix, item) == 0 {
                self.keep_child([Step::only(Choice::Item(item).number(), ENOUGH)], 1, true);
            }
        }
        merges
    }

    /// Makes a piece for each different way to choose some of an orbit, and goes on to choosing none of it.
    /// Returns false, with nothing done, if there are too many ways.
    fn branch_on_orbit(&mut self, orbit: &[u32], action: &Action) -> bool {
        let mut sets = Vec::new();
        if orbit.len() > Set::BITS as usize || !self.list_sets(orbit, 0, 0, &mut sets) {
            return false;
        }
        let numbers: HashMap<Set, u32> = sets.iter().copied().zip(0..).collect();
        let mut classes = DisjointSets::new(sets.len());
        for generator in &action.generators {
            let image = |&set: &Set| {
                let chosen = (0..orbit.len()).filter(|place| set >> place & 1 == 1);
                let images = chosen.map(|place| generator[orbit[place] as usize]);
                numbers[&images.map(|image| 1 << orbit.partition_point(|&k| k < image)).sum()]
            };
            classes.join_along(&Vec::from_iter(sets.iter().map(image)));
        }
        let mut sizes = vec![0; sets.len()];
        classes.into_leaders().into_iter().for_each(|leader| sizes[leader as usize] += 1);
        for (&set, size) in sets.iter().zip(sizes).filter(|&(_, size)| size > 0) {
            let step = |(place, &option): (usize, &u32)| match set >> place & 1 {
                1 => Step::only(Choice::With(option).number(), option),
                _ => Step::pass(Choice::Without(option).number()),
            };
            self.keep_child(orbit.iter().enumerate().map(step), size, action.leaves_some(size));
        }
        orbit.iter().for_each(|&option| _ = self.descend(Choice::Without(option)));
        true
    }

    /// Adds each larger set that fits together, with options from the place `first` on.
    fn list_sets(&mut self, orbit: &[u32], chosen: Set, first: usize, sets: &mut Vec<Set>) -> bool {
        let depth = self.stack.depth();
        (first..orbit.len()).all(|place| {
            if !self.descend(Choice::With(orbit[place])) {
                return true;
            }
            sets.push(chosen | 1 << place);
            let is_few = sets.len() <= MOST_SETS
                && self.list_sets(orbit, chosen | 1 << place, place + 1, sets);
            self.stack.close_to(depth);
            is_few
        })
    }

    /// Keeps the node that `steps` lead to from the stack's, to count so many `times`.
    fn keep_child(&mut self, steps: impl IntoIterator<Item = Step>, times: usize, is_open: bool) {
        let mut piece = self.path();
        piece.steps.extend(steps);
        // Even a factor of 1 is written, since it marks a checkpoint as one of the second format.
        piece.steps.push(Step::pass(Choice::Times(times as u32).number()));
        self.has_merged |= times > 1;
        self.keep(piece, is_open);
    }

    fn keep(&mut self, piece: Piece, is_open: bool) {
        self.steps += piece.steps.len();
        if is_open { self.open.push_back(piece) } else { self.done.push(piece) }
    }

    /// Makes the first move of a choice, if the node has it.
    fn descend(&mut self, choice: Choice) -> bool {
        self.stack.open(choice.number()) && self.stack.go_down(0).is_some()
    }

    fn path(&self) -> Piece {
        self.stack.path().only_first()
    }

    fn position(&mut self) -> &mut dyn Position {
        self.stack.walk.inner.position()
    }
}
