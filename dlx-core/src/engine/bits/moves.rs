//! One step on a bit matrix: where to branch, and the state after a move.

use std::sync::Arc;

use super::measure::Measure;
use super::packing::TableStack;
use super::set;
use super::set::Quad;
use super::table::{SATURATED, Sizes};
use crate::engine::choices::Choices;
use crate::engine::position::Branch;
use crate::engine::rules::{Ranked, Ranker, ways};
use crate::model::matrix::{Bounds, Matrix};

/// A node in the table at `level`.
#[derive(Clone, Copy)]
pub(super) struct Node<'s> {
    pub level: usize,
    pub state: &'s [Quad],
    pub sizes: &'s [Sizes],
}

/// Options and items are numbered as in the node's table, here and in every [`Branch`].
pub(super) struct Mover<C: Measure> {
    pub cpu: C,
    pub matrix: Arc<Matrix>,
    pub tables: TableStack<C>,
    pub choices: Choices,
    /// Whether any item in the tables has a multiplicity.
    pub has_multiplicities: bool,
}

impl<C: Measure> Mover<C> {
    /// Where `ranker` would branch, or `None` at a solution. `spare` is at least as long as a state.
    #[inline(always)]
    pub fn pick(&self, ranker: Ranker<'_>, node: Node<'_>, spare: &mut [Quad]) -> Option<Branch> {
        let table = &self.tables.stack[node.level];
        let (live, open) = node.state.split_at(table.option_quads);
        let (mut best, mut best_ways, mut unranked) = (Ranked::NONE, 0, open);
        // The vector unit ranks the plain items, whenever their sizes are all that matters.
        let wins_below = ranker.smallest_wins_below().min(SATURATED.into());
        if wins_below > 0 {
            let spare = &mut spare[..open.len()];
            let plain = if self.has_multiplicities {
                set::combine(spare, open, &table.multiple, |open, multiple| open & !multiple);
                &*spare
            } else {
                open
            };
            let least = self.cpu.least(node.sizes, plain);
            if u32::from(least.size()) < wins_below {
                best_ways = u32::from(least.size());
                if !self.has_multiplicities || best_ways == 0 {
                    return Some(Branch { item: least.item() as u32, ways: best_ways });
                }
                best = ranker.ranked(table.items[least.item()], least.item() as u32, best_ways, 1);
                set::combine(spare, open, &table.multiple, |open, multiple| open & multiple);
                unranked = spare;
            }
        }
        for item in set::members(unranked).take_while(|&item| item < table.ranked) {
            let size = match node.sizes.as_flattened()[item] {
                SATURATED => set::common(table.row(item), live),
                size => u32::from(size),
            };
            let name = table.items[item];
            let need =
                if self.has_multiplicities { self.choices.need(&self.matrix, name) } else { 1 };
            let pick = ranker.ranked(name, item as u32, size, need);
            (best, best_ways) =
                if pick < best { (pick, ways(size, need)) } else { (best, best_ways) };
            if best.is_unbeatable() {
                break;
            }
        }
        best.item().map(|item| Branch { item, ways: best_ways })
    }

    /// Writes the state after choosing `option` for `item`, or after giving it no more options.
    #[inline(always)]
    pub fn make_move(
        &mut self,
        level: usize,
        before: &[Quad],
        item: usize,
        option: Option<usize>,
        state: &mut [Quad],
    ) {
        let Some(option) = option else {
            state.copy_from_slice(before);
            return set::update(state, self.tables.stack[level].row(item), |live, row| live & !row);
        };
        self.tables.need_effect(self.cpu, &self.matrix, level, option);
        let table = &self.tables.stack[level];
        self.choices.chosen.push(table.options[option]);
        set::combine(state, before, table.effect(option), |state, effect| state & !effect);
        if !self.has_multiplicities {
            return;
        }
        // The earlier moves go too, so that each set of options is met once.
        let (words, moves) = (state.as_flattened_mut(), table.row(item).as_flattened());
        (0..option / 64).for_each(|word| words[word] &= !moves[word]);
        words[option / 64] &= !(moves[option / 64] & !(u64::MAX << (option % 64)));
        self.count_multiples(level, option, state);
    }

    /// Chooses a live option in place, and rules out only what clashes with it.
    #[inline(always)]
    pub fn take(&mut self, level: usize, option: usize, state: &mut [Quad]) {
        self.tables.need_effect(self.cpu, &self.matrix, level, option);
        let table = &self.tables.stack[level];
        self.choices.chosen.push(table.options[option]);
        set::update(state, table.effect(option), |state, effect| state & !effect);
        if self.has_multiplicities {
            self.count_multiples(level, option, state);
        }
    }

    /// Opens again the items of a chosen option that have room left, and clears the others' options.
    #[inline(always)]
    fn count_multiples(&mut self, level: usize, option: usize, state: &mut [Quad]) {
        let table = &self.tables.stack[level];
        let (live, open) = state.split_at_mut(table.option_quads);
        let items = &table.effect(option)[table.option_quads..];
        for item in set::members_of_both(items, &table.multiple) {
            self.choices.taken[table.items[item] as usize] += 1;
            if self.choices.room(&self.matrix, table.items[item]) > 0 {
                set::insert(open, item);
            } else {
                set::update(live, table.row(item), |live, row| live & !row);
            }
        }
    }

    /// Takes back options until `count` are chosen.
    #[inline(always)]
    pub fn take_back_to(&mut self, count: usize) {
        while self.has_multiplicities && self.choices.chosen.len() > count {
            self.take_back();
        }
        self.choices.chosen.truncate(count);
    }

    /// Undoes what a move that chose an option did outside its state.
    #[inline(always)]
    pub fn take_back(&mut self) {
        let Some(option) = self.choices.chosen.pop().filter(|_| self.has_multiplicities) else {
            return;
        };
        for cell in self.matrix.option(option) {
            let bounds = self.matrix.bounds.get(cell.item as usize);
            self.choices.taken[cell.item as usize] -=
                u32::from(bounds.is_some_and(|&b| b != Bounds::ONCE));
        }
    }
}
