//! Different solutions, each from a search whose moves are shuffled.
//!
//! Such a search has a heavy tail, so it starts afresh after a number of dead ends that follows
//! Luby's sequence. That is slow to show that there are no more solutions, so each failure also pays
//! for a stretch of the ordinary search. If that ends, the rest are drawn from its list.
//!
//! Every budget is in nodes and never in time, so a seed always gives the same solutions.

use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3;

use super::dice::Dice;
use super::forest::{Cursor, Forest};
use super::job::{Budget, Job, Signals, Taken, Visit};
use super::piece::Piece;
use super::stack::{Ending, Stack, Walk};
use super::walker::Walker;
use crate::driver::error::SearchError;

/// The dead ends of the shortest attempt.
const DEAD_ENDS: u64 = 64;
/// An ordinary search visits about this many nodes in the time of one shuffled node.
const ORDINARY_NODES: u64 = 8;
/// The most nodes in one step, shuffled and ordinary.
const SHUFFLED_STEP: u64 = 1 << 8;
const ORDINARY_STEP: u64 = 1 << 16;

/// The outcome of a short stretch of work.
pub(crate) enum Drawn {
    Solution(Vec<u32>),
    NotYet,
    NoMore,
}

pub(crate) struct Draws<'f> {
    stack: Stack<Shuffled<'f>>,
    /// The attempts at this solution so far.
    attempts: u64,
    /// `None` once it has listed so many solutions that they will not run out, or if it would
    /// not be the same each time.
    listing: Option<Listed<'f>>,
    /// The nodes that the listing has earned.
    credit: u64,
    pub nodes: u64,
}

struct Listed<'f> {
    /// Made when first needed.
    walker: Option<Walker<'f>>,
    rest: Option<Piece>,
    solutions: Vec<Vec<u32>>,
    most: u64,
}

impl<'f> Draws<'f> {
    pub fn new(forest: &'f dyn Forest, wanted: u64, seed: u64) -> Self {
        let shuffled = Shuffled {
            forest,
            cursor: forest.cursor(),
            dice: Dice::new(seed),
            levels: Vec::new(),
            dead_ends_left: 0,
            seen: HashSet::default(),
            found: None,
        };
        let (rest, most) = (Some(Piece::default()), wanted.saturating_mul(2));
        let listing = Listed { walker: None, rest, solutions: Vec::new(), most };
        let listing = forest.is_repeatable().then_some(listing);
        Self { stack: Stack::new(shuffled), attempts: 0, listing, credit: 0, nodes: 0 }
    }

    /// Does a short stretch of work. Once `signals` have stopped it, its outcomes mean nothing.
    pub fn step(&mut self, signals: &Signals<'_>) -> Result<Drawn, SearchError> {
        let Shuffled { dice, seen, .. } = &mut self.stack.walk;
        match &mut self.listing {
            Some(Listed { rest: None, solutions, .. }) if solutions.is_empty() => Ok(Drawn::NoMore),
            Some(Listed { rest: None, solutions, .. }) => {
                let solution = solutions.swap_remove(dice.below(solutions.len()));
                let is_new = !seen.contains(&digest(&solution));
                Ok(if is_new { Drawn::Solution(solution) } else { Drawn::NotYet })
            }
            Some(_) if self.credit > 0 && self.stack.depth() == 0 => self.list(signals),
            _ => Ok(self.attempt(signals)),
        }
    }

    fn attempt(&mut self, signals: &Signals<'_>) -> Drawn {
        let mut job = Job::new(signals, Budget { nodes: SHUFFLED_STEP, ..Budget::UNLIMITED }, None);
        let ending = if self.stack.depth() == 0 {
            self.attempts += 1;
            self.stack.walk.dead_ends_left = DEAD_ENDS * luby(self.attempts);
            self.stack.search_below(&mut job)
        } else {
            self.stack.finish_levels(0, &mut job)
        };
        self.nodes += job.nodes();
        if self.attempts > 1 {
            self.credit += ORDINARY_NODES * job.nodes();
        }
        if self.stack.walk.wants_to_pause() {
            self.stack.close_to(0);
        }
        match self.stack.walk.found.take() {
            Some(solution) => {
                self.attempts = 0;
                self.stack.walk.seen.insert(digest(&solution));
                Drawn::Solution(solution)
            }
            None if ending == Ending::Finished => Drawn::NoMore,
            None => Drawn::NotYet,
        }
    }

    fn list(&mut self, signals: &Signals<'_>) -> Result<Drawn, SearchError> {
        let Some(Listed { walker, rest, solutions, most }) = &mut self.listing else {
            return Ok(Drawn::NotYet);
        };
        let forest = self.stack.walk.forest;
        let sink = |solution: &[u32]| {
            if !forest.keeps(solution) {
                return Taken::Refused;
            }
            solutions.push(solution.to_vec());
            if solutions.len() as u64 > *most { Taken::Full } else { Taken::Kept }
        };
        let budget = Budget { nodes: self.credit.min(ORDINARY_STEP), ..Budget::UNLIMITED };
        let mut job = Job::new(signals, budget, Some(Box::new(sink)));
        let walker = walker.get_or_insert_with(|| Walker::new(forest.cursor()));
        *rest = walker.search(&rest.take().unwrap_or_default(), &mut job)?;
        let nodes = job.finish().nodes;
        (self.nodes, self.credit) = (self.nodes + nodes, self.credit.saturating_sub(nodes));
        if solutions.len() as u64 > *most {
            self.listing = None;
        }
        Ok(Drawn::NotYet)
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ...: within a logarithm of the best budget, whatever that is.
fn luby(mut attempt: u64) -> u64 {
    while !(attempt + 1).is_power_of_two() {
        attempt -= (1 << attempt.ilog2()) - 1;
    }
    attempt.div_ceil(2)
}

/// A repeatable forest reports a solution in the same words each time, as it has only one path to it.
fn digest(solution: &[u32]) -> u128 {
    let mut hasher = Xxh3::new();
    solution.iter().for_each(|word| hasher.update(&word.to_le_bytes()));
    hasher.digest128()
}

/// A walk that makes the moves of each choice in a random order, until it meets a new solution.
struct Shuffled<'f> {
    forest: &'f dyn Forest,
    cursor: Box<dyn Cursor + 'f>,
    dice: Dice,
    /// Each open choice and its moves, of which those made so far come first.
    levels: Vec<(u32, Vec<u32>)>,
    dead_ends_left: u64,
    seen: HashSet<u128>,
    found: Option<Vec<u32>>,
}

/// The stack's moves are places in the shuffled order.
impl Walk for Shuffled<'_> {
    type Value = ();

    fn enter(&mut self, choice: u32, _: usize, places: &mut Vec<u32>) -> Option<usize> {
        let mut moves = Vec::new();
        Cursor::enter(&mut *self.cursor, choice, &mut moves).then_some(())?;
        let width = moves.len();
        places.extend(0..width as u32);
        self.dead_ends_left = self.dead_ends_left.saturating_sub(u64::from(width == 0));
        self.levels.push((choice, moves));
        Some(width)
    }

    fn advance(&mut self, place: u32) {
        let (Some((choice, moves)), place) = (self.levels.last_mut(), place as usize) else {
            return;
        };
        let other = place + self.dice.below(moves.len() - place);
        moves.swap(place, other);
        // A cursor's moves must ascend, unless its choice is opened afresh.
        if place > 0 && moves[place] < moves[place - 1] {
            self.cursor.leave();
            Cursor::enter(&mut *self.cursor, *choice, &mut Vec::new());
        }
        self.cursor.advance(moves[place]);
    }

    fn retreat(&mut self) {
        self.cursor.retreat();
    }

    fn leave(&mut self) {
        self.levels.pop();
        self.cursor.leave();
    }

    fn visit(&mut self, job: &mut Job<'_>, _: &mut ()) -> Visit {
        if let Some(choice) = self.cursor.choice() {
            return Visit::Branch(choice);
        }
        // A leaf may hold several solutions, and each new one gets an equal chance.
        let Self { forest, dice, seen, found, .. } = self;
        let mut new = 0;
        let sink = |solution: &[u32]| {
            if forest.keeps(solution) && !seen.contains(&digest(solution)) {
                new += 1;
                if dice.below(new) == 0 {
                    *found = Some(solution.to_vec());
                }
            }
            Taken::Kept
        };
        let visit = Cursor::visit(
            &mut *self.cursor,
            &mut Job::new(job.signals(), Budget::UNLIMITED, Some(Box::new(sink))),
        );
        self.dead_ends_left = self.dead_ends_left.saturating_sub(1);
        visit
    }

    fn wants_to_pause(&self) -> bool {
        self.found.is_some() || self.dead_ends_left == 0
    }
}
