//! Finds the solutions at given places in the listing.
//!
//! It counts the subtrees below a node and goes down only where a wanted solution is. A subtree is
//! listed instead once counting it has proved to be hardly faster than that.

use std::ops::ControlFlow;
use std::time::Duration;

use super::goal::Goal;
use super::ordered::run;
use crate::count::Count;
use crate::driver::error::SearchError;
use crate::driver::settings::Settings;
use crate::driver::summary::{Status, Summary};
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Budget, Job, Signals, Taken};
use crate::driver::tree::piece::{Piece, Step};
use crate::driver::tree::sink::{counting_sink, for_each_encoded, word_encoder};
use crate::driver::tree::walker::Walker;
use crate::driver::watcher::Watcher;

/// A subtree that takes longer than this is worth a run, with its threads.
const BRIEF: Budget = Budget { time: Duration::from_millis(5), ..Budget::UNLIMITED };
/// A subtree is listed if it has at most so many solutions, and so many more for each node of its count.
const FEW: f64 = 64.0;
const SOLUTIONS_A_NODE: f64 = 4.0;

/// Why there is no result.
pub(super) enum Halt {
    Stopped,
    Failed(SearchError),
}

impl From<SearchError> for Halt {
    fn from(error: SearchError) -> Self {
        Self::Failed(error)
    }
}

/// A place in the listing, and the place in the result where its solution goes.
pub(super) type Rank = (Count, usize);

pub(super) struct Ranker<'r> {
    pub forest: &'r dyn Forest,
    pub settings: &'r Settings<'r>,
    pub signals: &'r Signals<'r>,
    pub watcher: &'r mut dyn Watcher,
}

struct Subtree {
    /// Each of its steps has one move.
    piece: Piece,
    is_worth_counting: bool,
    /// Ascending, and counted from its first solution.
    ranks: Vec<Rank>,
}

impl Ranker<'_> {
    pub fn count_all(&mut self) -> Result<Count, Halt> {
        let forest = self.forest.counter().unwrap_or(self.forest);
        Ok(self.run(forest, None, Goal::Count)?.count)
    }

    /// Every rank must be below the count.
    pub fn find(&mut self, total: &Count, mut ranks: Vec<Rank>) -> Result<Vec<Vec<u32>>, Halt> {
        let (mut walker, mut found) =
            (Walker::new(self.forest.cursor()), vec![Vec::new(); ranks.len()]);
        ranks.sort_unstable();
        let is_worth_counting = total.to_f64() > FEW * ranks.len() as f64;
        let mut subtrees = vec![Subtree { piece: Piece::default(), is_worth_counting, ranks }];
        while let Some(subtree) = subtrees.pop() {
            if subtree.is_worth_counting {
                self.divide(&mut walker, subtree, &mut subtrees)?;
            } else {
                self.list(&mut walker, &subtree, &mut found)?;
            }
            if self.watcher.should_stop() || self.signals.should_stop() {
                return Err(Halt::Stopped);
            }
        }
        Ok(found)
    }

    fn divide(
        &mut self,
        walker: &mut Walker<'_>,
        subtree: Subtree,
        parts: &mut Vec<Subtree>,
    ) -> Result<(), Halt> {
        walker.take_subtree(&mut vec![subtree.piece.clone()])?;
        let choice = walker.walk.choice().filter(|&choice| walker.open(choice));
        let (choice, moves) =
            (choice.ok_or(SearchError::InvalidPiece)?, walker.list_open_moves().to_vec());
        let (mut ranks, mut before) = (subtree.ranks.into_iter().peekable(), Count::default());
        for (&step, later) in moves.iter().zip((0..moves.len()).rev()) {
            let piece =
                Piece { steps: [&subtree.piece.steps[..], &[Step::only(choice, step)]].concat() };
            if later == 0 && step == moves[0] {
                parts.push(Subtree { piece, is_worth_counting: true, ranks: ranks.collect() });
                break;
            }
            let (count, nodes) = self.count(walker, &piece)?;
            let end = Count(&before.0 + &count.0);
            let within = std::iter::from_fn(|| ranks.next_if(|(rank, _)| *rank < end));
            let own =
                Vec::from_iter(within.map(|(rank, place)| (Count(rank.0 - &before.0), place)));
            let is_worth_counting =
                count.to_f64() > FEW * own.len() as f64 + SOLUTIONS_A_NODE * nodes;
            parts.extend((!own.is_empty()).then_some(Subtree {
                piece,
                is_worth_counting,
                ranks: own,
            }));
            before = end;
            if ranks.peek().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The solutions of a piece, and the nodes that it took to count them.
    fn count(&mut self, walker: &mut Walker<'_>, piece: &Piece) -> Result<(Count, f64), Halt> {
        let mut job = Job::new(self.signals, BRIEF, counting_sink(self.forest));
        if walker.search(piece, &mut job)?.is_none() {
            let work = job.finish();
            return Ok((work.tally.get(0), work.nodes as f64));
        }
        let summary = self.run(self.forest, Some(piece.clone()), Goal::Count)?;
        Ok((summary.count, summary.nodes.to_f64()))
    }

    fn list(
        &mut self,
        walker: &mut Walker<'_>,
        subtree: &Subtree,
        found: &mut [Vec<u32>],
    ) -> Result<(), Halt> {
        let (forest, mut ranks, mut place) = (self.forest, subtree.ranks.iter().peekable(), 0_u128);
        let mut pick = |solution: &[u32]| {
            while let Some((_, slot)) = ranks.next_if(|(rank, _)| *rank == place) {
                found[*slot] = solution.to_vec();
            }
            place += 1;
            ranks.peek().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        let mut is_done = false;
        let sink = |solution: &[u32]| {
            is_done |= forest.keeps(solution) && pick(solution).is_break();
            if is_done { Taken::Full } else { Taken::Kept }
        };
        let rest = walker
            .search(&subtree.piece, &mut Job::new(self.signals, BRIEF, Some(Box::new(sink))))?;
        if let Some(rest) = rest.filter(|_| !is_done) {
            let mut consume = |bytes: &[u8]| Ok(for_each_encoded(bytes, &mut pick));
            self.run(forest, Some(rest), Goal::Consume(&word_encoder, &mut consume))?;
        }
        Ok(())
    }

    fn run<'g>(
        &'g mut self,
        forest: &'g dyn Forest,
        piece: Option<Piece>,
        goal: Goal<'g>,
    ) -> Result<Summary, Halt> {
        let (time_limit, pieces) = (Some(self.signals.time_left()), piece.map(|piece| vec![piece]));
        let settings = Settings { time_limit, limit: None, pieces, ..self.settings.clone() };
        let summary = run(forest, settings, self.watcher, goal)?;
        let has_ended = matches!(summary.status, Status::Complete | Status::Limit);
        if has_ended { Ok(summary) } else { Err(Halt::Stopped) }
    }
}
