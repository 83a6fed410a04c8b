//! Searches a node for the covers that lie near its floor. Where prices are strong, that closes it in one go.

use super::budgeted::Budgeted;
use super::explorer::Setting;
use crate::analysis::prices::exact::Prices;
use crate::analysis::prices::remainder::Remainder;
use crate::effort::budget::{Budget, Ticks};
use crate::model::matrix::Bounds;
use crate::schedule::constants::{BACK_OFF, GROWTH, LONGEST_TURN, SHORTEST_TURN};
use crate::tree::job::{Job, Limits, Taken};
use crate::tree::piece::Piece;
use crate::tree::walker::Walker;

/// For setting up a search, for each cell of its matrix.
const TICKS_A_CELL: usize = 100;
/// The searches get at most as much as pricing has taken, and at least this share of it.
const LEAST_SHARE: f64 = 1.0 / 32.0;
const FIRST_CREDIT: Ticks = Ticks(9.0 * SHORTEST_TURN.0);

pub(super) struct NearFloor {
    /// How far above a floor a search is likely to get.
    reach: i128,
    has_failed: bool,
    /// What searches may still take, and their share of further work on prices.
    credit: Ticks,
    share: f64,
    /// What that share is multiplied by, for this kind of question.
    worth: f64,
    pub nodes: u64,
}

impl NearFloor {
    /// Where only one solution is wanted, branching closes most nodes as quickly. Where items also have a range, which
    /// takes many helpers, it nearly always does.
    pub fn new(root: &Remainder, wanted: usize) -> Self {
        let has_range = |bounds: &Bounds| bounds.min < bounds.max && bounds.max > 1;
        let (credit, worth) = match (wanted, root.matrix.bounds.iter().any(has_range)) {
            (2.., _) => (FIRST_CREDIT, 1.0),
            (_, false) => (FIRST_CREDIT, 1.0 / GROWTH),
            (_, true) => (SHORTEST_TURN, LEAST_SHARE),
        };
        Self { reach: 0, has_failed: false, credit, share: 1.0, worth, nodes: 0 }
    }

    pub fn earn(&mut self, pricing: Ticks) {
        self.credit += pricing * self.share * self.worth;
    }

    /// Offers the covers that lie ever further above the floor, while that is cheap, and raises `bound` past them.
    pub fn search(
        &mut self,
        rest: &Remainder,
        prices: &Prices,
        bound: &mut i128,
        setting: &Setting,
        budget: &Budget<'_>,
    ) {
        let shortlist = &setting.shortlist;
        if self.credit <= Ticks::ZERO || *bound > shortlist.ceiling() {
            return;
        }
        let before = shortlist.ceiling();
        while *bound <= shortlist.ceiling()
            && self.credit > Ticks::ZERO
            && !budget.signals.should_stop()
        {
            let (least, most) =
                (prices.scale.above_floor(*bound), prices.scale.above_floor(shortlist.ceiling()));
            if self.reach == 0 {
                self.reach = first_reach(prices).max(least).max(1);
            }
            // A search that would close the node is worth a little more risk.
            let is_near = most as f64 <= (1.0 + 2.0 * BACK_OFF) * self.reach as f64;
            let height = if is_near { most } else { self.reach.max(least).min(most) };
            if !self.search_up_to(height, rest, prices, setting, budget) {
                let reach = self.reach.min(height) as f64 * (1.0 - BACK_OFF);
                (self.reach, self.has_failed) = (reach as i128 + 1, true);
                break;
            }
            *bound = shortlist.round_up(prices.scale.least_cost(height + 1));
            // Until one has failed, the reach is surely too short.
            let growth = 1.0 + BACK_OFF * if self.has_failed { 1.0 / GROWTH } else { GROWTH };
            self.reach = self.reach.max((height as f64 * growth) as i128);
            if self.has_failed {
                break;
            }
        }
        let has_gained = *bound > shortlist.ceiling() || shortlist.ceiling() < before;
        let factor = if has_gained { 1.0 + BACK_OFF } else { 1.0 - 2.0 * BACK_OFF };
        self.share = (self.share * factor).clamp(LEAST_SHARE, 1.0);
    }

    /// Returns whether it has offered every cover that lies at most so high above the floor.
    fn search_up_to(
        &mut self,
        height: i128,
        rest: &Remainder,
        prices: &Prices,
        setting: &Setting,
        budget: &Budget<'_>,
    ) -> bool {
        let Setting { strategy, shortlist, .. } = setting;
        let budgeted = Budgeted::new(rest, prices, height, strategy);
        shortlist.govern(&budgeted.allowance, prices.scale);
        let offer = |words: &[u32]| {
            shortlist.offer(budgeted.options(words));
            Taken::Kept
        };
        // It cannot be taken up again, so it may outlast the turn.
        let attempt = budget.overdraft(Ticks::ENDLESS);
        attempt.charge(4 * rest.live.len() + TICKS_A_CELL * budgeted.instance.matrix.cells.len());
        let limits = Limits { ticks: self.credit.min(LONGEST_TURN), ..Limits::NONE };
        let mut job = Job::new(&attempt, limits, Some(Box::new(offer)));
        let left = Walker::new(budgeted.instance.new_cursor()).search(&Piece::default(), &mut job);
        self.nodes += job.finish().nodes;
        self.credit = self.credit - attempt.spent();
        matches!(left, Ok(None))
    }
}

/// Far enough for half as many options again as there are items, which is about how many have no surplus.
fn first_reach(prices: &Prices) -> i128 {
    let mut surpluses = prices.surpluses.clone();
    let place = 3 * prices.of_items.len() / 2;
    if place < surpluses.len() { *surpluses.select_nth_unstable(place).1 } else { 0 }
}
