//! Knuth's random probes: unbiased guesses at the size of a piece.
//!
//! A probe follows random moves and multiplies their numbers. In most real trees nearly every such
//! walk dies at once, and the rare ones that do not hold all the weight. So at each level a probe
//! first tries the moves briefly, counts those that end, and walks on only among those that do not.

use crate::driver::tree::dice::Dice;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Budget, Job, Signals, Work};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::sink::counting_sink;
use crate::driver::tree::stack::Ending;
use crate::driver::tree::walker::Walker;

/// How far each move is tried, and how many of one choice's moves at most.
const TRIAL_NODES: u64 = 16;
const MOST_TRIED: usize = 16;
/// Below this depth, while no trial ends, only two moves are tried, or a deep probe takes seconds.
const DEEP: usize = 24;
/// A trial that overshoots to this many nodes has met a leaf that is a search in itself.
const HEAVY_LEAF_NODES: u64 = 1024;
const WALKS_A_HEAVY_LEAF: u32 = 32;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub nodes: f64,
    /// Before the forest's divisor.
    pub solutions: f64,
}

impl Sample {
    fn add(&mut self, work: &Work, times: f64) {
        self.nodes = finite(self.nodes + times * work.nodes as f64);
        self.solutions = finite(self.solutions + times * work.tally.get(0).to_f64());
    }
}

pub(crate) struct Prober<'f> {
    forest: &'f dyn Forest,
    pub walker: Option<Walker<'f>>,
    dice: Dice,
    /// Whether a leaf has proved far more work than the walk to it, as a counter's leaves are.
    has_heavy_leaves: bool,
}

impl<'f> Prober<'f> {
    pub fn new(forest: &'f dyn Forest, seed: u64) -> Self {
        Self { forest, walker: None, dice: Dice::new(seed), has_heavy_leaves: false }
    }

    /// `None` if the signals stop it first.
    pub fn probe(&mut self, piece: &Piece, signals: &Signals<'_>) -> Option<Sample> {
        self.walker.get_or_insert_with(|| Walker::new(self.forest.cursor()));
        let (part, odds) = self.choose_part(piece);
        let mut sample = Sample::default();
        if !self.has_heavy_leaves {
            self.probe_by_trials(&part, odds, signals, &mut sample);
        }
        if self.has_heavy_leaves {
            sample = Sample::default();
            if let Some((leaf, leaves)) = self.choose_leaf(&part, signals) {
                let mut job = sampling_job(self.forest, u64::MAX, signals);
                self.walker.as_mut()?.search(&leaf, &mut job).ok()?;
                sample.add(&job.finish(), finite(odds * leaves));
            }
        }
        (!signals.should_stop()).then_some(sample)
    }

    fn probe_by_trials(
        &mut self,
        piece: &Piece,
        mut width: f64,
        signals: &Signals<'_>,
        sample: &mut Sample,
    ) -> Option<()> {
        let walker = self.walker.as_mut()?;
        walker.seek(piece).ok()?;
        let mut most_tried = MOST_TRIED;
        while !signals.should_stop() {
            let moves = if walker.depth() == 0 { 1 } else { walker.list_open_moves().len() };
            let stride = moves.div_ceil(most_tried).max(1);
            most_tried = if walker.depth() < DEEP { MOST_TRIED } else { 2 };
            width = finite(width * stride as f64);
            let (mut skip, mut survivors, mut chosen) = (self.dice.below(stride), 0, None);
            for _ in (skip..moves).step_by(stride) {
                walker.go_down(std::mem::replace(&mut skip, stride - 1));
                sample.nodes = finite(sample.nodes + if walker.depth() == 0 { 0.0 } else { width });
                let (depth, mut job) =
                    (walker.depth(), sampling_job(self.forest, TRIAL_NODES, signals));
                let is_finished = walker.search_below(&mut job) == Ending::Finished;
                walker.close_to(depth);
                let work = job.finish();
                self.has_heavy_leaves |= work.nodes >= HEAVY_LEAF_NODES;
                if self.has_heavy_leaves {
                    return None;
                } else if is_finished {
                    sample.add(&work, width);
                    most_tried = MOST_TRIED;
                } else {
                    survivors += 1;
                    chosen = if self.dice.below(survivors) == 0 {
                        Some(walker.move_made())
                    } else {
                        chosen
                    };
                }
            }
            walker.make_again(chosen?);
            width = finite(width * survivors as f64);
            let choice = walker.walk.choice()?;
            walker.open(choice).then_some(())?;
        }
        None
    }

    /// The share of the tree in `piece`, if all moves of a choice were equally large.
    pub fn even_share(&mut self, piece: &Piece) -> f64 {
        let walker = self.walker.get_or_insert_with(|| Walker::new(self.forest.cursor()));
        walker.seek(piece).map_or(0.0, |()| walker.even_share())
    }

    /// A leaf of `piece`, and the number of leaves that it stands for. Several walks each propose
    /// one, and the wider a walk, the likelier its leaf, which spares searching unlikely leaves.
    fn choose_leaf(&mut self, piece: &Piece, signals: &Signals<'_>) -> Option<(Piece, f64)> {
        let (walker, mut chosen, mut total) = (self.walker.as_mut()?, None, 0.0);
        for _ in 0..WALKS_A_HEAVY_LEAF {
            walker.seek(piece).ok()?;
            let mut width = 1.0;
            if walker.walk_to_leaf(signals, |moves| {
                width = finite(width * moves as f64);
                self.dice.below(moves)
            }) {
                total += width;
                if self.dice.fraction() * total <= width {
                    chosen = Some(walker.path().only_first());
                }
            }
        }
        Some((chosen?, total / f64::from(WALKS_A_HEAVY_LEAF)))
    }

    /// A random part of `piece` that has no fork, and the inverse of its probability.
    fn choose_part(&mut self, piece: &Piece) -> (Piece, f64) {
        let (mut piece, mut odds) = (piece.clone(), 1.0);
        for level in piece.forks().collect::<Vec<_>>() {
            let later = piece.split_off(level);
            odds *= 2.0;
            if self.dice.below(2) == 0 {
                return (later, odds);
            }
        }
        (piece, odds)
    }

    /// A piece that starts at a random node and runs to the end of the tree.
    pub fn random_start(&mut self, signals: &Signals<'_>) -> Option<Piece> {
        self.probe(&Piece::default(), signals)?;
        let walker = self.walker.as_mut()?;
        walker.close_to(walker.depth().saturating_sub(1));
        Some(walker.path())
    }
}

fn sampling_job<'a>(forest: &'a dyn Forest, nodes: u64, signals: &'a Signals<'a>) -> Job<'a> {
    Job::new(signals, Budget { nodes, is_sample: true, ..Budget::UNLIMITED }, counting_sink(forest))
}

pub(crate) const LARGEST: f64 = 1e300;

/// Trees can outgrow a float. Saturating keeps infinities, and the NaNs they breed, out.
pub(crate) fn finite(value: f64) -> f64 {
    value.min(LARGEST)
}
