//! The one place that chooses how an exact-cover problem is searched.
//!
//! At the root it picks the data structure and the candidates. Beside the search it looks for a proof
//! that there is no solution, and tries the candidates against each other.

use std::sync::{Arc, OnceLock};

use super::candidate::{Candidates, FIXED};
use super::guide::Guide;
use super::handover::Handover;
use super::memo::{Cache, Ledger, Memo};
use super::refuter::{Proving, Refuter};
use super::solver::{Solver, Structure};
use super::splitter::Splitter;
use super::standings::Standings;
use super::symmetry::action::Action;
use super::symmetry::repeater::Repeater;
use super::trial::Trial;
use crate::analysis::symmetry::map::Map;
use crate::cpu::Backend;
use crate::driver::summary::BY_PROOF;
use crate::driver::tree::forest::Cursor;
use crate::driver::tree::job::{Job, Visit};
use crate::engine::allowance::Allowance;
use crate::engine::bits::{BitEngine, BitPosition, bit_engine};
use crate::engine::choices::Choices;
use crate::engine::links::Links;
use crate::engine::position::Choice;
use crate::engine::rules::Branching;
use crate::engine::tactic::{Pruning, Tactic};
use crate::engine::tuning::Tuning;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;
use crate::model::subproblem::Subproblem;

const DEFAULT_MEMORY: usize = 1 << 30;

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
    /// Whether the caller has named a rule, a way of pruning or an engine, and so gets just that.
    pub is_explicit: bool,
    pub branching: Branching,
    pub pruning: Pruning,
    /// More rules for the trial, with their names.
    pub rivals: Vec<(String, Branching)>,
    /// The caller's own, which take the place of those that a search would find.
    pub symmetries: Option<Arc<[Map]>>,
    /// What a solution may cost.
    pub allowance: Option<Arc<Allowance>>,
    /// Whether solutions may come in any order.
    pub is_unordered: bool,
    pub engine: Engine,
    pub backend: Backend,
    pub memo: Memo,
    /// For the memo and the sweep together, in bytes.
    pub memory: Option<usize>,
    pub tuning: Tuning,
}

/// What the threads of a search share.
#[derive(Debug)]
pub(super) struct Shared {
    candidates: Arc<Candidates>,
    cache: Arc<Cache>,
    /// `None` if the method is explicit. The last candidate then leads.
    automatic: Option<(Trial, Arc<Refuter>)>,
    /// The symmetries of the whole problem, once a fold has found them all.
    pub root_action: OnceLock<Arc<Action>>,
}

impl Shared {
    pub fn leader(&self) -> usize {
        self.automatic.as_ref().map_or(self.candidates.count() - 1, |(trial, _)| trial.leader())
    }

    /// How the search is being done.
    pub fn name(&self) -> &str {
        match &self.automatic {
            Some((_, refuter)) if refuter.has_proof() => BY_PROOF,
            _ => self.candidates.name(self.leader()),
        }
    }
}

impl Method {
    pub fn share(&self, matrix: &Matrix, start: &Start) -> Shared {
        let mut candidates = Candidates::new(&self.branching, !self.is_unordered);
        if self.allowance.is_some() {
            candidates.always_prune();
        }
        if self.allowance.is_some() || self.pruning != Pruning::NONE {
            candidates.add(&self.branching, self.pruning);
        }
        let leader = candidates.count() - 1;
        if !self.is_explicit {
            candidates.add_rivals(matrix, &self.rivals);
        }
        let automatic = (!self.is_explicit).then(|| {
            let standings = Standings::new(candidates.count(), self.tuning.is_fickle);
            (Trial::new(leader, standings), Arc::new(Refuter::new(start.clone())))
        });
        Shared {
            candidates: Arc::new(candidates),
            cache: Arc::new(Cache::new(self.memory_each())),
            automatic,
            root_action: OnceLock::new(),
        }
    }

    /// Whether a count may go by the sweep, by independent parts and by symmetry.
    pub fn uses_structure(&self) -> bool {
        !self.is_explicit && self.memo != Memo::Off
    }

    /// The memory for the memo, and as much again for a sweep if there may be one.
    pub fn memory_each(&self) -> usize {
        self.memory_in_all() / (1 + usize::from(self.uses_structure()))
    }

    pub fn memory_in_all(&self) -> usize {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// The same without the caller's rivals and symmetries, which name this matrix's items. A wish for no
    /// symmetry still holds.
    pub fn for_another_matrix(&self) -> Self {
        let symmetries = self.symmetries.clone().filter(|maps| maps.is_empty());
        Self { rivals: Vec::new(), symmetries, ..self.clone() }
    }

    /// The same for a matrix each of whose primary items is ranked like one of this one's.
    pub fn for_items(&self, origins: &[u32]) -> Self {
        let rival = |(name, rule): &(String, Branching)| (name.clone(), rule.for_items(origins));
        let rivals = self.rivals.iter().map(rival).collect();
        Self { branching: self.branching.for_items(origins), rivals, ..self.for_another_matrix() }
    }

    /// One thread's search. With no `start` there is plainly no solution.
    pub fn cursor(
        &self,
        matrix: &Arc<Matrix>,
        start: Option<(&Start, &Arc<Shared>)>,
    ) -> Box<dyn Cursor> {
        let Some((start, shared)) = start else { return Box::new(NoSolution) };
        Repeater::new(Chooser {
            solver: self.solver(matrix, start, shared),
            leader: shared.leader(),
            guide: Guide::new(),
            has_listed: false,
            refuter: shared.automatic.as_ref().map(|(_, r)| Proving::new(Arc::clone(r), matrix)),
            shared: Arc::clone(shared),
        })
    }

    pub fn solver(&self, matrix: &Arc<Matrix>, start: &Start, shared: &Shared) -> Solver {
        let structure = match self.engine {
            Engine::Links => Structure::Links(Box::new(self.links(matrix, start)), None),
            Engine::Bits if let Some(whole) = self.whole(matrix, start) => Structure::Bits(whole),
            Engine::Bits => {
                let links = Box::new(self.links(matrix, start));
                let handover = Handover::new(&links, self.bits(matrix), self.tuning);
                Structure::Links(links, Some(handover))
            }
        };
        let memo = Ledger::new(self.memo, &shared.cache, matrix, start);
        let splitter =
            self.uses_structure().then(|| Splitter::new(matrix, self.bits(matrix), self.tuning));
        Solver::new(structure, memo, splitter, Arc::clone(&shared.candidates))
    }

    pub fn links(&self, matrix: &Arc<Matrix>, start: &Start) -> Links {
        Links::new(Arc::clone(matrix), start, self.choices(matrix, start), self.tuning.most_scanned)
    }

    /// A problem that fits in one bit matrix needs no links.
    fn whole(&self, matrix: &Arc<Matrix>, start: &Start) -> Option<Box<dyn BitPosition>> {
        let (problem, choices) = (Subproblem::at_start(matrix, start), self.choices(matrix, start));
        let Subproblem { items, options } = &problem;
        if !self.tuning.fits(options.len(), items.len()) {
            return None;
        }
        let fits = |depth: &usize| self.tuning.fits_depth(options.len(), *depth);
        let depth = Some(choices.most_levels(matrix, items.iter().copied(), options.len()))
            .filter(fits)
            .or_else(|| Some(choices.most_levels_by_busiest(matrix, &problem)).filter(fits))?;
        self.bits(matrix).into_position(&problem, depth, choices, start)
    }

    fn bits(&self, matrix: &Arc<Matrix>) -> Box<dyn BitEngine> {
        bit_engine(Arc::clone(matrix), self.backend, self.tuning)
    }

    fn choices(&self, matrix: &Matrix, start: &Start) -> Choices {
        let rule = self.branching.clone();
        let fixed = Tactic { rule, pruning: Pruning::NONE, place: FIXED };
        Choices { allowance: self.allowance.clone(), ..Choices::new(matrix, start, &fixed) }
    }
}

struct Chooser {
    solver: Solver,
    shared: Arc<Shared>,
    /// As this thread last heard. It stays the same through a survey, whose tree depends on it.
    leader: usize,
    guide: Guide,
    has_listed: bool,
    refuter: Option<Proving>,
}

impl Chooser {
    fn is_refuted(&mut self, job: &Job<'_>) -> bool {
        self.refuter.as_mut().is_some_and(|refuter| refuter.is_refuted(job))
    }

    fn search(&mut self, job: &mut Job<'_>) -> Visit {
        self.has_listed |= job.lists_solutions();
        if let Some((trial, _)) = self.shared.automatic.as_ref().filter(|_| job.may_adapt()) {
            let visit = trial.visit(&mut self.solver, job);
            self.leader = trial.leader();
            if let Some(visit) = visit {
                return visit;
            }
        }
        if job.lists_solutions() && !job.is_sample() && self.solver.breaks_order(self.leader) {
            // The guide goes by the clock, which a job that must be repeatable has no use for.
            if job.is_timed() {
                return self.guide.visit(&mut self.solver, self.leader, job);
            }
            self.solver.adopt(FIXED);
        } else {
            self.solver.adopt(self.leader);
        }
        self.solver.visit(job)
    }
}

impl Cursor for Chooser {
    fn choice(&mut self) -> Option<u32> {
        self.solver.choice()
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        self.solver.enter(choice, moves)
    }

    fn enter_first(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        if Choice::from_number(choice) == Choice::Pruned {
            self.solver.adopt(self.leader);
        }
        self.solver.enter_first(choice, most, moves)
    }

    fn advance(&mut self, step: u32) {
        self.solver.advance(step);
    }

    fn retreat(&mut self) {
        self.solver.retreat();
    }

    fn leave(&mut self) {
        self.solver.leave();
    }

    /// The top of the tree was branched by whatever led then. A new leader may have a far better item.
    fn without(&self, _item: u32, option: u32) -> Option<u32> {
        let is_new = self.shared.automatic.is_some() && self.shared.leader() != FIXED;
        (is_new && !self.has_listed).then(|| Choice::Without(option).number())
    }

    fn size(&self) -> Option<usize> {
        self.solver.size()
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        if self.is_refuted(job) {
            return Visit::Done;
        }
        let nodes_before = job.nodes();
        let visit = self.search(job);
        if job.nodes() > nodes_before {
            // The job may end with this visit, and with it the news of any solution.
            self.is_refuted(job);
        }
        visit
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
