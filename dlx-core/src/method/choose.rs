//! The one place that chooses how an exact-cover problem is searched.
//!
//! At the root it picks the data structure. Beside the search it looks for a proof that there is no
//! solution. At each node that branches, it tries the memo, then the bit engine, and otherwise has the
//! driver go down one more level.

use std::sync::Arc;

use super::handover::Handover;
use super::memo::{Cache, Memo, MemoSearch};
use super::refuter::{Proving, Refuter};
use crate::cpu::Backend;
use crate::driver::tree::forest::Cursor;
use crate::driver::tree::job::{Job, Visit};
use crate::engine::bits::{BitEngine, BitPosition, bit_engine};
use crate::engine::choices::Choices;
use crate::engine::links::Links;
use crate::engine::position::{Branch, Position};
use crate::engine::rules::{Branching, Ranker};
use crate::engine::subproblem::{Subproblem, most_levels};
use crate::engine::tuning::Tuning;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;

/// The data structure that a search runs on. Both walk the same tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Dancing links that hand over to bit matrices wherever that is faster.
    #[default]
    Bits,
    /// Dancing links alone.
    Links,
}

/// What the caller has said about how to search. None of it changes the set of solutions.
#[derive(Clone, Debug, Default)]
pub(super) struct Method {
    /// Whether the caller has named a rule or an engine, and so gets just that.
    pub is_explicit: bool,
    pub branching: Branching,
    pub engine: Engine,
    pub backend: Backend,
    pub memo: Memo,
    pub tuning: Tuning,
}

impl Method {
    /// One thread's search. With no `start` there is plainly no solution, and with no `cache` no memo.
    pub fn cursor<'f>(
        &self,
        matrix: &Arc<Matrix>,
        start: Option<&Start>,
        cache: Option<&'f Cache>,
        refuter: Option<Arc<Refuter>>,
    ) -> Box<dyn Cursor + 'f> {
        let Some(start) = start else { return Box::new(NoSolution) };
        let structure = match self.engine {
            Engine::Links => Structure::Links(Box::new(self.links(matrix, start)), None),
            Engine::Bits if let Some(whole) = self.whole(matrix, start) => Structure::Bits(whole),
            Engine::Bits => {
                let links = Box::new(self.links(matrix, start));
                let handover = Handover::new(&links, self.bits(matrix), self.tuning);
                Structure::Links(links, Some(handover))
            }
        };
        let memo = cache.and_then(|cache| MemoSearch::new(self.memo, cache, matrix));
        let refuter = refuter.map(|shared| Proving::new(shared, matrix));
        Box::new(Chooser { structure, memo, refuter, effort: 0 })
    }

    pub fn links(&self, matrix: &Arc<Matrix>, start: &Start) -> Links {
        Links::new(Arc::clone(matrix), start, self.choices(matrix, start), self.tuning.most_scanned)
    }

    /// A problem that fits in one bit matrix needs no links.
    fn whole(&self, matrix: &Arc<Matrix>, start: &Start) -> Option<Box<dyn BitPosition>> {
        let (problem, choices) = (Subproblem::at_start(matrix, start), self.choices(matrix, start));
        let Subproblem { items, options } = &problem;
        let depth = most_levels(matrix, &choices, items.iter().copied(), options.len());
        if !self.tuning.fits(options.len(), items.len())
            || !self.tuning.fits_depth(options.len(), depth)
        {
            return None;
        }
        self.bits(matrix).into_position(&problem, depth, choices, start)
    }

    fn bits(&self, matrix: &Arc<Matrix>) -> Box<dyn BitEngine> {
        bit_engine(Arc::clone(matrix), self.backend, self.tuning)
    }

    fn choices(&self, matrix: &Matrix, start: &Start) -> Choices {
        Choices::new(start, Ranker::new(self.branching.clone(), matrix.primary_count()))
    }
}

/// The data structure that the top of the tree is walked on.
enum Structure {
    Bits(Box<dyn BitPosition>),
    Links(Box<Links>, Option<Handover>),
}

impl Structure {
    fn position(&mut self) -> &mut dyn Position {
        match self {
            Self::Bits(whole) => &mut **whole,
            Self::Links(links, _) => &mut **links,
        }
    }

    /// Searches below the node with the bit engine, if that can and should.
    fn search_bits(&mut self, job: &mut Job<'_>) -> Option<Visit> {
        match self {
            Self::Bits(whole) => Some(whole.search_below(job)),
            Self::Links(links, handover) => handover.as_mut()?.search_below(links, job),
        }
    }
}

struct Chooser<'f> {
    structure: Structure,
    memo: Option<MemoSearch<'f>>,
    refuter: Option<Proving>,
    /// The position's effort that has been accounted for.
    effort: u64,
}

impl Chooser<'_> {
    fn new_effort(&mut self) -> u64 {
        let before = self.effort;
        self.effort = self.structure.position().effort();
        self.effort - before
    }
}

impl Cursor for Chooser<'_> {
    fn choice(&mut self) -> Option<u32> {
        self.structure.position().fixed_pick()
    }

    fn enter(&mut self, item: u32, moves: &mut Vec<u32>) -> bool {
        self.enter_first(item, usize::MAX, moves).is_some()
    }

    fn enter_first(&mut self, item: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let position = self.structure.position();
        position.is_open(item).then(|| position.enter(item, most, moves))
    }

    fn advance(&mut self, option: u32) {
        self.structure.position().advance(option);
    }

    fn retreat(&mut self) {
        self.structure.position().retreat();
    }

    fn leave(&mut self) {
        self.structure.position().leave();
    }

    fn size(&self) -> Option<usize> {
        Some(match &self.structure {
            Structure::Bits(whole) => whole.live_count(),
            Structure::Links(links, _) => links.live_count(),
        })
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        if self.refuter.as_mut().is_some_and(|refuter| refuter.is_refuted(job)) {
            return Visit::Done;
        }
        let effort = self.new_effort();
        job.spend(effort as usize / 4);
        if let Some(memo) = self.memo.as_mut().filter(|_| !job.is_sample()) {
            memo.note_effort(effort);
        }
        let position = self.structure.position();
        let item = match position.pick() {
            None => {
                job.found(position.chosen());
                return Visit::Done;
            }
            Some(Branch { ways: 0, .. }) => return Visit::Done,
            Some(Branch { ways: 1, item }) => return Visit::Branch(item),
            Some(Branch { item, .. }) if job.is_sample() => return Visit::Branch(item),
            Some(Branch { item, .. }) => item,
        };
        if let Some(memo) = self.memo.as_mut().filter(|memo| memo.is_worth_trying(job)) {
            let visit = memo.count(position, job);
            // The memo has paid for its own moves.
            self.new_effort();
            return visit;
        }
        let nodes_before = job.nodes();
        let visit = self.structure.search_bits(job);
        if let Some(refuter) = self.refuter.as_mut().filter(|_| visit.is_some()) {
            // The job may end with this visit, and with it the news of any solution.
            refuter.is_refuted(job);
        }
        if let Some(memo) = &mut self.memo {
            memo.note_bit_nodes(job.nodes() - nodes_before);
        }
        visit.unwrap_or(Visit::Branch(item))
    }
}

/// The tree of a problem that plainly has no solution.
struct NoSolution;

impl Cursor for NoSolution {
    fn choice(&mut self) -> Option<u32> {
        None
    }

    fn enter(&mut self, _: u32, _: &mut Vec<u32>) -> bool {
        false
    }

    fn advance(&mut self, _: u32) {}

    fn retreat(&mut self) {}

    fn leave(&mut self) {}

    fn visit(&mut self, _: &mut Job<'_>) -> Visit {
        Visit::Done
    }
}
