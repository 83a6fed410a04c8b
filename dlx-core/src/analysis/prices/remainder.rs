//! What is left of a problem once some options are chosen and others ruled out.

use crate::model::cost::Cost;
use crate::model::givens::Start;
use crate::model::matrix::{Bounds, Matrix, NO_COLOUR};

/// Prices are finer than costs by at most so many bits.
const FINEST: u32 = 24;
/// No price or cost has more bits than this, in those fine units. So even a sum over all entries fits.
pub(super) const MOST_BITS: u32 = 94;

/// These keep the time to find followers linear.
const MOST_ROUNDS: usize = 8;
const MOST_FOLLOWERS: usize = 32;

#[derive(Clone)]
pub(crate) struct Remainder {
    /// Those of the givens are not among them, but are in `spent`.
    pub chosen: Vec<u32>,
    pub spent: i128,
    /// Ascending.
    pub live: Vec<u32>,
    /// How much finer than costs prices can be.
    pub(super) extra_bits: u32,
    /// Its list of live options is left empty.
    start: Start,
    /// How often each item may be covered in all. `None` if it has colours or follows another, and so has no price.
    limits: Vec<Option<Bounds>>,
}

impl Remainder {
    pub fn new(matrix: &Matrix, start: &Start, required: &[usize]) -> Self {
        let live = Vec::from_iter(start.live_options());
        let mut supplies: Vec<_> = start.taken.iter().copied().map(Some).collect();
        for cell in live.iter().flat_map(|&option| matrix.option(option)) {
            let supply = &mut supplies[cell.item as usize];
            *supply = supply.filter(|_| cell.colour == NO_COLOUR).map(|supply| supply + 1);
        }
        let limit = |(item, supply): (usize, Option<u32>)| {
            let Bounds { min, max } =
                *matrix.bounds.get(item).unwrap_or(&Bounds { min: 0, max: 1 });
            Some(Bounds { min, max: max.min(supply?) })
        };
        let largest = matrix.costs.units.iter().map(|cost| cost.abs()).fold(1, i128::max);
        Self {
            extra_bits: (MOST_BITS - 1).saturating_sub(largest.ilog2()).min(FINEST),
            chosen: Vec::new(),
            spent: matrix.costs.sum(required.iter().map(|&option| option as u32)),
            live,
            start: Start { is_live: Vec::new(), ..start.clone() },
            limits: supplies.into_iter().enumerate().map(limit).collect(),
        }
    }

    /// Where every option of one exact item has another, that one can have no other options. It then needs no
    /// price, and is covered whenever the first is. Crew schedules lose a third of their items this way.
    pub fn merge_followers(&mut self, matrix: &Matrix) {
        for _ in 0..MOST_ROUNDS {
            let followers = self.followers(matrix);
            let mut leaders = vec![None; matrix.item_count];
            for (leader, followers) in (0..).zip(followers) {
                // One that follows already must not lead, or a chain could be a ring.
                for follower in followers.into_iter().flatten() {
                    if leaders[leader as usize].is_none()
                        && self.limits[follower as usize].is_some()
                    {
                        (leaders[follower as usize], self.limits[follower as usize]) =
                            (Some(leader), None);
                    }
                }
            }
            if leaders.iter().all(Option::is_none) {
                return;
            }
            self.live.retain(|&option| {
                let cells = matrix.option(option);
                let mut leaders = cells.iter().filter_map(|cell| leaders[cell.item as usize]);
                leaders.all(|leader| matrix.has_item(option, leader))
            });
        }
    }

    /// For each item that is to be covered exactly once, those like it that all its options have.
    fn followers(&self, matrix: &Matrix) -> Vec<Option<Vec<u32>>> {
        let is_exact = Vec::from_iter(
            (0..matrix.item_count as u32).map(|item| self.span(item) == Some(Bounds::ONCE)),
        );
        let mut followers = vec![None::<Vec<u32>>; matrix.item_count];
        for &option in &self.live {
            let cells = matrix.option(option);
            let exact =
                || cells.iter().map(|cell| cell.item).filter(|&item| is_exact[item as usize]);
            for item in exact() {
                let common = followers[item as usize].get_or_insert_with(|| {
                    exact().filter(|&other| other != item).take(MOST_FOLLOWERS).collect()
                });
                if !common.is_empty() {
                    common.retain(|&other| matrix.has_item(option, other));
                }
            }
        }
        followers
    }

    /// The same, with none of its options live.
    pub fn bare(&self) -> Self {
        let (chosen, start, limits) =
            (self.chosen.clone(), self.start.clone(), self.limits.clone());
        Self { chosen, live: Vec::new(), start, limits, ..*self }
    }

    /// How many more times an item must and may be covered, if it can have a price.
    pub fn span(&self, item: u32) -> Option<Bounds> {
        let (Bounds { min, max }, taken) =
            (self.limits[item as usize]?, self.start.taken[item as usize]);
        Some(Bounds { min: min.saturating_sub(taken), max: max.saturating_sub(taken) })
    }

    pub fn fits(&self, matrix: &Matrix, option: u32) -> bool {
        self.start.blocking_item(matrix, option).is_none()
    }

    /// Chooses an option that [fits](Self::fits). The live options are the caller's to thin out.
    pub fn choose(&mut self, matrix: &Matrix, option: u32) {
        self.start.take(matrix, option);
        self.chosen.push(option);
        self.spent += matrix.costs.of(option);
    }

    pub fn is_solved(&self, matrix: &Matrix) -> bool {
        matrix.bounds.iter().zip(&self.start.taken).all(|(bounds, &taken)| taken >= bounds.min)
    }

    /// The most that a cover can cost, or `max_cost` if that is less. It is never far below the least, so that
    /// it is as safe from overflow as any sum of costs.
    pub fn ceiling(&self, matrix: &Matrix, max_cost: Option<Cost>) -> i128 {
        let costs = || self.live.iter().map(|&option| matrix.costs.of(option));
        let spans = (0..matrix.primary_count() as u32).filter_map(|item| self.span(item));
        let most_options: i128 = spans.map(|span| i128::from(span.max)).sum();
        let positive: i128 = costs().map(|cost| cost.max(0)).sum();
        let most = self.spent + positive.min(most_options * costs().fold(0, i128::max));
        let too_little = self.spent + costs().map(|cost| cost.min(0)).sum::<i128>() - 1;
        let Some(max_cost) = max_cost else { return most };
        let within_reach =
            max_cost.clamp(matrix.costs.as_cost(too_little), matrix.costs.as_cost(most));
        within_reach.units_at(matrix.costs.decimals).unwrap_or(most)
    }
}
