//! One thread's work on a node of branch and bound: price it, search near its floor, and divide it.

use std::sync::Arc;
use std::time::Duration;

use super::budgeted::Budgeted;
use super::cut::Cut;
use super::shortlist::Shortlist;
use crate::analysis::prices::exact::Prices;
use crate::analysis::prices::relaxation::Relaxation;
use crate::analysis::prices::remainder::Remainder;
use crate::driver::tree::job::{Budget, Job, Signals, Taken};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;
use crate::method::choose::Method;
use crate::model::matrix::Matrix;

/// The searches get as long as pricing takes. None takes longer than this, since it cannot be taken up again.
const LONGEST_SEARCH: Duration = Duration::from_millis(150);
/// What their reach is multiplied by when one ends and none has failed yet, when one ends, and when one fails.
const FIRST_GROWTH: f64 = 1.4;
const GROWTH: f64 = 1.05;
const SHRINK: f64 = 0.85;
/// A search that would close its node is tried up to this many times the reach.
const NEAR: f64 = 1.2;
/// So many divisions of a node are compared, each side by so many steps of the simplex method.
const CANDIDATES: usize = 20;
const PROBING_STEPS: usize = 5;

/// Some solutions, none of which costs less than `bound` unless it has been offered.
#[derive(Clone)]
pub(super) struct Node {
    pub bound: i128,
    /// Its parent's, which the cut has yet to be applied to.
    pub rest: Arc<Remainder>,
    pub cut: Option<Cut>,
    pub basis: Arc<[u32]>,
}

/// What all threads know.
pub(in crate::method) struct Setting {
    pub matrix: Arc<Matrix>,
    pub method: Method,
    pub shortlist: Shortlist,
    /// The time that each thread's searches have to begin with.
    pub first_search: Duration,
}

pub(super) struct Explorer {
    pub relaxation: Relaxation,
    /// How far above a floor a search is likely to get.
    reach: i128,
    has_failed: bool,
    /// The time that searches may take.
    credit: Duration,
    /// The nodes that searches have taken.
    pub searched: u64,
}

impl Explorer {
    pub fn new(relaxation: Relaxation, credit: Duration) -> Self {
        Self { relaxation, reach: 0, has_failed: false, credit, searched: 0 }
    }

    /// Returns the nodes that take its place, the one to go on with last. If the `turn` ends before the node
    /// is priced, that is the node itself.
    pub fn explore(
        &mut self,
        node: Node,
        setting: &Setting,
        turn: &Signals<'_>,
        signals: &Signals<'_>,
    ) -> Vec<Node> {
        let Setting { matrix, shortlist, .. } = setting;
        let mut rest = Arc::unwrap_or_clone(node.rest);
        node.cut.inspect(|cut| cut.apply(matrix, &mut rest));
        let began = signals.clock.now();
        // With many items a turn would be over as soon as it had begun.
        let least = self.relaxation.effort() + 4 * self.relaxation.effort_to_begin();
        let goes_on =
            &mut |effort| !Signals::should_stop(if effort < least { signals } else { turn });
        let is_solved = self.relaxation.solve(&rest, &node.basis, shortlist.ceiling(), goes_on);
        self.credit += signals.clock.since(began);
        let basis = self.relaxation.basis().into();
        if !is_solved {
            return vec![Node { bound: node.bound, rest: rest.into(), cut: None, basis }];
        }
        let prices = Prices::new(matrix, &rest, &self.relaxation.prices(matrix.item_count));
        let mut bound = node.bound.max(prices.scale.least_cost(0));
        let mut shares = self.relaxation.shares();
        offer_if_whole(&rest, &shares, setting);
        self.search_near_floor(&rest, &prices, &mut bound, setting, signals);
        let (bound, ceiling) = (shortlist.round_up(bound), shortlist.ceiling());
        if bound > ceiling {
            return Vec::new();
        }

        let (budget, mut surpluses) = (prices.scale.above_floor(ceiling), prices.surpluses.iter());
        rest.live.retain(|_| surpluses.next().is_some_and(|&surplus| surplus <= budget));
        shares.retain(|(option, _)| rest.live.binary_search(option).is_ok());
        let began = signals.clock.now();
        let cuts = Cut::candidates(matrix, &rest, &shares, CANDIDATES);
        let Some(cut) = self.strongest(cuts, &rest, setting, signals) else {
            offer_if_whole(&rest, &[], setting);
            return Vec::new();
        };
        self.credit += signals.clock.since(began);
        let parent = Node { bound, rest: rest.into(), cut: None, basis };
        [cut.other(), cut].map(|cut| Node { cut: Some(cut), ..parent.clone() }).into()
    }

    /// The division whose two sides raise the bound most, as far as a few steps of the simplex method show.
    fn strongest(
        &mut self,
        cuts: Vec<Cut>,
        rest: &Remainder,
        setting: &Setting,
        signals: &Signals<'_>,
    ) -> Option<Cut> {
        if cuts.len() <= 1 {
            return cuts.first().copied();
        }
        let (base, ceiling) = (self.relaxation.cost(rest), setting.shortlist.ceiling());
        let mut gain = |cut: Cut| {
            let mut side = rest.clone();
            cut.apply(&setting.matrix, &mut side);
            (self.relaxation.probe(&side, PROBING_STEPS).min(ceiling as f64) - base).max(0.0)
                + 1e-6 * base.abs()
        };
        let scored = cuts.into_iter().take_while(|_| !signals.should_stop()).map(|cut| {
            let gains = [cut, cut.other()].map(&mut gain);
            (gains[0] * gains[1], if gains[0] <= gains[1] { cut } else { cut.other() })
        });
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cut)| cut);
        best.or(rest.live.first().map(|&option| Cut::With(option)))
    }

    /// Offers the covers that lie ever further above the floor, while that is cheap, and raises `bound` past them.
    fn search_near_floor(
        &mut self,
        rest: &Remainder,
        prices: &Prices,
        bound: &mut i128,
        setting: &Setting,
        signals: &Signals<'_>,
    ) {
        let Setting { matrix, method, shortlist, .. } = setting;
        while *bound <= shortlist.ceiling() && !self.credit.is_zero() && !signals.should_stop() {
            let began = signals.clock.now();
            let (least, most) =
                (prices.scale.above_floor(*bound), prices.scale.above_floor(shortlist.ceiling()));
            if self.reach == 0 {
                self.reach = first_reach(prices).max(least).max(1);
            }
            let is_near = most as f64 <= NEAR * self.reach as f64;
            let budget = if is_near { most } else { self.reach.max(least).min(most) };
            let budgeted = Budgeted::new(matrix, rest, prices, budget, method);
            shortlist.govern(&budgeted.allowance, prices.scale);
            let offer = |words: &[u32]| {
                shortlist.offer(budgeted.options(words));
                Taken::Kept
            };
            let limits = Budget { time: self.credit.min(LONGEST_SEARCH), ..Budget::UNLIMITED };
            let mut job = Job::new(signals, limits, Some(Box::new(offer)));
            let left =
                Walker::new(budgeted.forest.owned_cursor()).search(&Piece::default(), &mut job);
            self.searched += job.nodes();
            self.credit = self.credit.saturating_sub(signals.clock.since(began));

            if !matches!(left, Ok(None)) {
                (self.reach, self.has_failed) =
                    ((self.reach.min(budget) as f64 * SHRINK) as i128 + 1, true);
                return;
            }
            *bound = shortlist.round_up(prices.scale.least_cost(budget + 1));
            let growth = if self.has_failed { GROWTH } else { FIRST_GROWTH };
            self.reach = self.reach.max((budget as f64 * growth) as i128);
            if self.has_failed {
                return;
            }
        }
    }
}

/// Far enough for half as many options again as there are items, which is about how many have no surplus.
fn first_reach(prices: &Prices) -> i128 {
    let mut surpluses = prices.surpluses.clone();
    let place = 3 * prices.of_items.len() / 2;
    if place < surpluses.len() { *surpluses.select_nth_unstable(place).1 } else { 0 }
}

/// Offers the options that the relaxation has more than half of, if they make a solution.
fn offer_if_whole(
    rest: &Remainder,
    shares: &[(u32, f64)],
    Setting { matrix, shortlist, .. }: &Setting,
) {
    let mut whole = rest.bare();
    for &(option, _) in shares.iter().filter(|&&(_, share)| share > 0.5) {
        if whole.fits(matrix, option) {
            whole.choose(matrix, option);
        }
    }
    if whole.is_solved(matrix) {
        shortlist.offer(whole.chosen.into_iter());
    }
}
