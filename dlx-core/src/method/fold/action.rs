//! The symmetries of one node of the search, as they move its options.

use crate::analysis::symmetry::finder::{TICKS_A_CELL, find};
use crate::analysis::symmetry::graph::Colours;
use crate::analysis::symmetry::map::{Map, orbits};
use crate::count::Count;
use crate::effort::budget::Budget;
use crate::engine::choices::Choices;
use crate::model::matrix::Matrix;
use crate::model::subproblem::Subproblem;

#[derive(Debug)]
pub(super) struct Action {
    pub generators: Vec<Box<[u32]>>,
    /// The least option of each option's orbit.
    pub leaders: Vec<u32>,
    /// `None` unless they are known to be all.
    pub order: Option<Count>,
    /// Whether there are some, or there were signs of some when the budget ran out.
    pub is_promising: bool,
}

impl Action {
    pub fn given(matrix: &Matrix, maps: &[Map]) -> Self {
        Self::new(matrix, maps.iter().map(|map| map.options.clone()).collect(), None, false)
    }

    /// What is left of a problem often has more symmetries than it inherits. As only its count matters, they
    /// may rename colours too. They keep the options' `marks`, if there are any.
    pub fn find(
        matrix: &Matrix,
        rest: &Subproblem,
        taken: &[u32],
        marks: &[u32],
        budget: &Budget<'_>,
    ) -> Self {
        let left = rest.extract(matrix, taken);
        let mark = |option: u32| marks.get(rest.options[option as usize] as usize);
        // Building the graph would be wasted if there were not as much again for searching it.
        let enough =
            budget.overdraft(budget.left().max((2 * TICKS_A_CELL * left.cells.len()).into()));
        let found = find(&left, mark, Colours::Renamed, &enough, &|_| true);
        let in_the_whole = |map: Map| {
            let mut images = Box::from_iter(0..matrix.option_count() as u32);
            for (&option, image) in rest.options.iter().zip(map.options) {
                images[option as usize] = rest.options[image as usize];
            }
            images
        };
        let generators = found.generators.into_iter().filter(Map::moves_options).map(in_the_whole);
        let (has_signs, generators) =
            (found.order.is_none() && found.has_lookalikes, Vec::from_iter(generators));
        budget.charge((4 + 4 * generators.len()) * matrix.option_count());
        Self::new(matrix, generators, found.order, has_signs)
    }

    fn new(
        matrix: &Matrix,
        generators: Vec<Box<[u32]>>,
        order: Option<Count>,
        has_signs: bool,
    ) -> Self {
        let leaders = orbits(matrix.option_count(), generators.iter().map(|images| &**images));
        Self { is_promising: has_signs || !generators.is_empty(), generators, leaders, order }
    }

    /// Whether a subtree that is one of so many alike may keep a symmetry.
    pub fn leaves_some(&self, alike: usize) -> bool {
        self.order.as_ref().is_none_or(|order| *order != alike as u128)
    }

    /// The orbits of the live options, each ascending.
    pub fn orbits(&self, rest: &Subproblem) -> Vec<Vec<u32>> {
        let (leader, mut options) = (|&k: &u32| self.leaders[k as usize], rest.options.clone());
        options.sort_by_key(leader);
        options.chunk_by(|a, b| leader(a) == leader(b)).map(<[u32]>::to_vec).collect()
    }

    /// The item with room for one option that has the fewest orbits of them, and fewer than options.
    pub fn most_symmetric(
        &self,
        matrix: &Matrix,
        rest: &Subproblem,
        choices: &Choices,
    ) -> Option<u32> {
        #[derive(Clone, Copy, Default)]
        struct Tally {
            options: u32,
            orbits: u32,
            last_orbit: Option<u32>,
        }
        let mut tallies = vec![Tally::default(); matrix.item_count];
        for orbit in self.orbits(rest) {
            for cell in orbit.iter().flat_map(|&option| matrix.option(option)) {
                let tally = &mut tallies[cell.item as usize];
                tally.options += 1;
                tally.orbits += u32::from(tally.last_orbit.replace(orbit[0]) != Some(orbit[0]));
            }
        }
        let merges = |&&item: &&u32| {
            let tally = tallies[item as usize];
            tally.orbits < tally.options && choices.room(matrix, item) == 1
        };
        let rank = |&item: &u32| {
            let tally = tallies[item as usize];
            (choices.need(matrix, item) == 0, tally.orbits, u32::MAX - tally.options)
        };
        rest.items.iter().filter(merges).copied().min_by_key(rank)
    }
}
