//! The part of a position that no data structure owns.

use std::sync::Arc;

use foldhash::HashSet;

use super::allowance::Allowance;
use super::rules::{Lessons, Ranker};
use super::tactic::Tactic;
use crate::model::givens::Start;
use crate::model::matrix::Matrix;
use crate::model::subproblem::Subproblem;

/// What one thread has chosen and learnt. The links lend it to the bit engine at a hand-over.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    /// The options chosen so far, after the required ones.
    pub chosen: Vec<u32>,
    /// How many options each item has, the required ones included.
    pub taken: Vec<u32>,
    pub tactic: Tactic,
    pub lessons: Lessons,
    /// What the chosen options may cost. Only a tactic that prunes makes full use of it.
    pub allowance: Option<Arc<Allowance>>,
}

impl Choices {
    pub fn new(matrix: &Matrix, start: &Start, tactic: &Tactic) -> Self {
        let mut choices = Self { taken: start.taken.clone(), ..Self::default() };
        choices.set_tactic(matrix, tactic);
        choices
    }

    pub fn set_tactic(&mut self, matrix: &Matrix, tactic: &Tactic) {
        if tactic.rule.learns() || tactic.prunes() {
            self.lessons.begin(matrix.primary_count());
        }
        self.tactic.clone_from(tactic);
    }

    #[inline]
    pub fn ranker(&self) -> Ranker<'_> {
        Ranker { rule: &self.tactic.rule, lessons: &self.lessons }
    }

    pub fn is_overspent(&self) -> bool {
        self.allowance.as_ref().is_some_and(|allowance| allowance.left_after(&self.chosen) < 0)
    }

    /// The most levels below a node: each uses up an option, and room in an item or the item.
    pub fn most_levels(
        &self,
        matrix: &Matrix,
        items: impl IntoIterator<Item = u32>,
        options: usize,
    ) -> usize {
        items.into_iter().map(|item| self.room(matrix, item) as usize).sum::<usize>().min(options)
    }

    /// A bound that takes a pass over the options, and is far lower where a few items are in them all.
    pub fn most_levels_by_busiest(&self, matrix: &Matrix, problem: &Subproblem) -> usize {
        let primary_items = |&option: &u32| {
            matrix
                .option(option)
                .iter()
                .map(|cell| cell.item)
                .filter(|&item| matrix.is_primary(item))
        };
        let mut sizes = vec![0_u32; matrix.primary_count()];
        problem.options.iter().flat_map(primary_items).for_each(|item| sizes[item as usize] += 1);
        let busiest = |option| primary_items(option).max_by_key(|&item| sizes[item as usize]);
        let busiest = HashSet::from_iter(problem.options.iter().filter_map(busiest));
        // Any item that may take fewer options than it has room for may end with a level that takes none.
        let is_loose = |&&item: &&u32| self.need(matrix, item) < self.room(matrix, item);
        let loose = problem.items.iter().filter(is_loose).count();
        self.most_levels(matrix, busiest, problem.options.len()) + loose
    }

    /// How many more options a primary item may take.
    #[inline]
    pub fn room(&self, matrix: &Matrix, item: u32) -> u32 {
        matrix.bounds[item as usize].max - self.taken[item as usize]
    }

    /// How many more options a primary item must take.
    #[inline]
    pub fn need(&self, matrix: &Matrix, item: u32) -> u32 {
        matrix.bounds[item as usize].min.saturating_sub(self.taken[item as usize])
    }
}
