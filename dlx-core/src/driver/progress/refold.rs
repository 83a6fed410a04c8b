//! Starts a count again from fewer pieces, where symmetry makes that quicker than going on.
//!
//! Each time the search has got a few times as old, the forest is asked for its [`Folds`]. Those and the
//! work that is left are surveyed side by side, and the smallest goes on.

use std::time::Duration;

use super::survey::survey;
use crate::count::Count;
use crate::driver::tree::dice::Dice;
use crate::driver::tree::folds::{Folds, Ways};
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Signals, Work};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;

// All times here are in seconds of one thread.

const FIRST_ATTEMPT: f64 = 0.003;
/// The search's age grows by this factor between attempts, and by the other until there is a sign of symmetry.
const SPACING: f64 = 3.0;
const SPACING_UNTIL_SEEN: f64 = 1.2;
/// So much may be lost on a problem that has no symmetry: a sum, and a share of the search so far.
const GRANT: f64 = 0.007;
const SHARE: f64 = 0.025;
/// On one that has, folding may take this share of the time left, up to the other of the search so far. The
/// surveys may take as long again.
const STAKE: f64 = 0.01;
const ODDS: f64 = 0.25;
const LONGEST_ATTEMPT: f64 = 2.0;
/// A fold must look this many times as quick as the plain search, or as an earlier fold. It is seldom really
/// slower than the first, while surveys miss more of the larger tree.
const FIRST_MARGIN: f64 = 0.7;
const LATER_MARGIN: f64 = 2.0;
/// Until the search is this old, a fold that cannot be slower is taken with no survey.
const NOTHING_TO_LOSE: f64 = 0.02;
/// Surveys get twice as wide each round, until one side is this far ahead.
const WIDTHS: [usize; 6] = [16, 32, 64, 128, 256, 512];
const DECISIVE: f64 = 16.0;

pub(crate) struct Fold {
    pub pieces: Vec<Piece>,
    /// How many there are, if that is known.
    pub symmetries: Option<Count>,
}

impl Fold {
    /// The end of the summary's `method`.
    pub fn name(&self) -> String {
        match self.symmetries.as_ref().and_then(Count::to_u64) {
            Some(count) => format!(", {count} symmetries"),
            None => ", symmetries".to_owned(),
        }
    }
}

pub(super) struct Refolder {
    /// The pieces that the run began with.
    whole: Vec<Piece>,
    /// The search's age when the next attempt is due.
    due: f64,
    spent: f64,
    /// The search's time left, or 0 until there is a sign of symmetry.
    seconds_left: f64,
    /// The fold that is being searched, if any.
    adopted: Vec<Piece>,
    /// For tests: the first fold is taken.
    is_eager: bool,
}

/// What is known of the search.
pub(super) struct Rival<'r> {
    pub age: f64,
    /// Under its present method.
    pub done: Work,
    pub pending: &'r dyn Fn() -> Vec<Piece>,
}

impl Refolder {
    pub fn new(whole: Vec<Piece>, is_eager: bool) -> Self {
        let due = if is_eager { 0.0 } else { FIRST_ATTEMPT };
        Self { whole, due, spent: 0.0, seconds_left: 0.0, adopted: Vec::new(), is_eager }
    }

    pub fn is_due(&self, age: f64) -> bool {
        age >= self.due
    }

    /// Returns a fold that is to replace all that the run has done and has left.
    pub fn attempt(
        &mut self,
        rival: &Rival<'_>,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        signals: &Signals<'_>,
    ) -> Option<Fold> {
        let (counting, began) = (forest.shortcuts().counting?, signals.clock.now());
        let unspent = GRANT + SHARE * rival.age - self.spent;
        let allowed = unspent.max((STAKE * self.seconds_left).min(GRANT + ODDS * rival.age));
        // An attempt that is cut short is lost, so the next must be able to get further.
        if self.seconds_left == 0.0 && allowed < 2.0 * self.spent {
            self.due = SPACING_UNTIL_SEEN * rival.age;
            return None;
        }
        let allowed = Duration::from_secs_f64(allowed.clamp(0.0, LONGEST_ATTEMPT));
        let allowed = if self.is_eager { Duration::MAX } else { allowed };
        let folds = counting.folds(&self.whole, &signals.for_at_most(allowed));
        self.due = match folds {
            Folds::NotYet => SPACING_UNTIL_SEEN * rival.age,
            Folds::Ways(..) if !self.is_eager => SPACING * rival.age,
            _ => f64::INFINITY,
        };
        self.spent += signals.clock.since(began).as_secs_f64();
        let Folds::Ways(Ways { mut cuts, is_first_sure, symmetries }) = folds else { return None };
        cuts.retain(|cut| *cut != self.adopted);
        // Until a survey says otherwise, the tree is taken to be a large one.
        self.seconds_left = f64::INFINITY;
        let best = if self.is_eager {
            (rival.done.nodes as usize).checked_rem(cuts.len())
        } else if is_first_sure && self.adopted.is_empty() && rival.age < NOTHING_TO_LOSE {
            Some(0)
        } else {
            self.judge(&cuts, rival, forest, walker, &signals.for_at_most(allowed))
        };
        self.adopted = cuts.swap_remove(best?);
        Some(Fold { pieces: self.adopted.clone(), symmetries })
    }

    /// The cut that is quickest, if it beats going on.
    fn judge(
        &mut self,
        cuts: &[Vec<Piece>],
        Rival { done, pending, .. }: &Rival<'_>,
        forest: &dyn Forest,
        walker: &mut Walker<'_>,
        signals: &Signals<'_>,
    ) -> Option<usize> {
        // A fold keeps its pieces from sharing what the memo has saved.
        let saving = (done.tree_size() / done.nodes.max(1) as f64).max(1.0);
        let margin =
            saving.powi(2) * if self.adopted.is_empty() { FIRST_MARGIN } else { LATER_MARGIN };
        let (pending, mut dice) = (pending(), Dice::new(done.nodes));
        let (mut sums, mut weight, mut best) = (vec![0.0; cuts.len() + 1], 0.0, None);
        for width in WIDTHS {
            for (pieces, sum) in cuts.iter().chain([&pending]).zip(&mut sums) {
                let survey = survey(forest, walker, pieces, width, &mut dice, signals);
                if !survey.is_finished {
                    return best;
                }
                *sum += width as f64 * survey.nodes;
            }
            weight += width as f64;
            let least = (0..cuts.len()).min_by(|&a, &b| sums[a].total_cmp(&sums[b]));
            let (folded, left) =
                (least.map_or(f64::INFINITY, |cut| sums[cut] / weight), sums[cuts.len()] / weight);
            // The work that would be thrown away counts against the fold, in case the surveys are wrong.
            let gain = left / (margin * folded + done.tree_size());
            best = least.filter(|_| gain > 1.0);
            self.seconds_left =
                done.seconds * best.map_or(left, |_| folded) / done.tree_size().max(1.0);
            let is_clear = !(1.0 / DECISIVE..DECISIVE).contains(&gain) && width > WIDTHS[0];
            if is_clear || cuts.is_empty() {
                break;
            }
        }
        best
    }
}
