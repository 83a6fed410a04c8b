//! The moves of one node, sorted by the symmetries that exchange their subtrees. Uniform draws go by these.

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::action::Action;
use crate::analysis::symmetry::finder::TICKS_A_CELL;
use crate::effort::budget::{Budget, Ticks};
use crate::engine::position::Choice;
use crate::engine::rules::ENOUGH;
use crate::model::subproblem::Subproblem;
use crate::solver::instance::Instance;
use crate::tree::piece::{Piece, Step};
use crate::tree::stack::Stack;
use crate::tree::toolkit::Orbit;

/// See [`Toolkit::orbits`](crate::tree::toolkit::Toolkit::orbits).
pub(in crate::method) fn orbits(
    instance: &Instance,
    path: &Piece,
    budget: &Budget<'_>,
) -> Option<Vec<Orbit>> {
    let (matrix, given) = (&instance.matrix, instance.strategy.symmetries.as_deref());
    let is_affordable = budget.left() > Ticks::from(TICKS_A_CELL * matrix.cells.len());
    if !is_affordable || !instance.strategy.uses_structure() || given.is_some_and(<[_]>::is_empty) {
        return None;
    }
    let (mut stack, mut rest) =
        (Stack::new(Box::new(instance.plain().bare_solver()?)), Subproblem::default());
    stack.take_subtree(&mut vec![path.clone()]).ok()?;
    let position = stack.walk.position();
    position.describe(&mut rest);
    let action = Rc::new(match given.filter(|_| path.steps.is_empty()) {
        Some(maps) => Action::given(matrix, maps),
        None => Action::find(matrix, &rest, &position.choices().taken, &[], budget),
    });
    let item = action.most_symmetric(matrix, &rest, position.choices())?;
    let step = |option| Step::only(Choice::Item(item).number(), option);
    let orbit = |mut members: Vec<u32>| {
        members.retain(|&option| matrix.has_item(option, item));
        let (first, size, action) = (*members.first()?, members.len(), Rc::clone(&action));
        let ways = ways_from(first, &action);
        let carry = move |member: usize, words: &mut [u32]| {
            let way_back =
                std::iter::successors(ways[&members[member]], |(before, _)| ways[before]);
            for (_, generator) in Vec::from_iter(way_back).into_iter().rev() {
                words
                    .iter_mut()
                    .for_each(|word| *word = action.generators[generator][*word as usize]);
            }
        };
        Some(Orbit { step: step(first), size, carry: Some(Rc::new(carry)) })
    };
    let enough = (position.choices().need(matrix, item) == 0).then(|| Orbit {
        step: step(ENOUGH),
        size: 1,
        carry: None,
    });
    Some(action.orbits(&rest).into_iter().filter_map(orbit).chain(enough).collect())
}

/// For each option of an orbit but the first: one that is nearer to that, and the generator that leads on from there.
fn ways_from(first: u32, action: &Action) -> IndexMap<u32, Option<(u32, usize)>, FixedState> {
    let (mut ways, mut done) = (IndexMap::from_iter([(first, None)]), 0);
    while let Some((&option, _)) = ways.get_index(done) {
        for (generator, images) in action.generators.iter().enumerate() {
            ways.entry(images[option as usize]).or_insert(Some((option, generator)));
        }
        done += 1;
    }
    ways
}
