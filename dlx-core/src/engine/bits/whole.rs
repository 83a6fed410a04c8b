//! A problem that fits in one bit matrix, as a position: a stack of states in place of the links.

use super::measure::Measure;
use super::moves::Node;
use super::searcher::Searcher;
use super::set;
use super::set::Quad;
use super::table::{Sizes, Table};
use crate::driver::tree::job::{Job, Visit};
use crate::engine::position::{Branch, Position};
use crate::engine::rules::{ENOUGH, ways};
use crate::model::givens::Start;
use crate::model::matrix::NO_COLOUR;

/// A position that can also search its subtree by itself.
pub(crate) trait BitPosition: Position {
    fn search_below(&mut self, job: &mut Job<'_>) -> Visit;
}

pub(super) struct Whole<C: Measure> {
    engine: Searcher<C>,
    depth: usize,
    /// The root's state, then one for each move in force.
    states: Vec<Quad>,
    /// The item of each open branch, by its number in the table, and whether its move chose.
    branches: Vec<(usize, bool)>,
    /// For each secondary item: how many chosen options have it, and the colour they give it.
    colours: Vec<(u32, u32)>,
    sizes: Vec<Sizes>,
    spare: Vec<Quad>,
    effort: u64,
}

impl<C: Measure> Whole<C> {
    /// The engine's first table holds the problem, whose tree has at most `depth` levels.
    pub fn new(engine: Searcher<C>, start: &Start, depth: usize) -> Self {
        let table = &engine.mover.tables.stack[0];
        let mut states = vec![[0; 4]; table.state_quads];
        table.fill(&mut states);
        Self {
            depth,
            spare: states.clone(),
            states,
            branches: Vec::new(),
            colours: start.taken.iter().copied().zip(start.colours.iter().copied()).collect(),
            sizes: vec![[0; 32]; table.items.len().div_ceil(32)],
            effort: 0,
            engine,
        }
    }

    fn table(&self) -> &Table<C::Index> {
        &self.engine.mover.tables.stack[0]
    }

    fn state(&self) -> &[Quad] {
        &self.states[self.states.len() - self.spare.len()..]
    }

    fn pick_by(&mut self, is_fixed: bool) -> Option<Branch> {
        let mover = &self.engine.mover;
        let table = &mover.tables.stack[0];
        let state = &self.states[self.states.len() - table.state_quads..];
        let ranker = if is_fixed { mover.choices.ranker.fixed() } else { &mover.choices.ranker };
        let branch = mover.cpu.run(
            #[inline(always)]
            || {
                mover.cpu.measure(table, state, &mut self.sizes);
                mover.pick(ranker, Node { level: 0, state, sizes: &self.sizes }, &mut self.spare)
            },
        )?;
        Some(Branch { item: table.items[branch.item as usize], ..branch })
    }

    fn count_colours(&mut self, option: u32, change: i32) {
        let matrix = &self.engine.mover.matrix;
        for cell in matrix.option(option).iter().filter(|cell| !matrix.is_primary(cell.item)) {
            let (count, colour) = &mut self.colours[cell.item as usize];
            (*count, *colour) = (count.wrapping_add_signed(change), cell.colour);
        }
    }
}

impl<C: Measure> Position for Whole<C> {
    fn pick(&mut self) -> Option<Branch> {
        let branch = self.pick_by(false)?;
        if branch.ways == 0 {
            self.engine.mover.choices.ranker.blame(branch.item);
        }
        Some(branch)
    }

    fn fixed_pick(&mut self) -> Option<u32> {
        self.pick_by(true).map(|branch| branch.item)
    }

    fn is_open(&self, item: u32) -> bool {
        let open = &self.state()[self.table().option_quads..];
        self.table().items.binary_search(&item).is_ok_and(|number| set::contains(open, number))
    }

    fn enter(&mut self, item: u32, most: usize, moves: &mut Vec<u32>) -> usize {
        let (mover, table) = (&self.engine.mover, self.table());
        let number = mover.tables.root.number_of(item);
        let (row, need) = (table.row(number), mover.choices.need(&mover.matrix, item));
        let live = set::members_of_both(row, self.state()).map(|option| table.options[option]);
        let first = moves.len();
        moves.extend(live);
        let ways = ways((moves.len() - first) as u32, need) as usize;
        // Only an item with a multiplicity keeps its options for the levels below to list again.
        let is_multiple = set::contains(&table.multiple, number);
        moves.resize(first + if is_multiple { ways.min(most) } else { ways }, ENOUGH);
        self.branches.push((number, false));
        ways
    }

    fn advance(&mut self, option: u32) {
        let number = self.table().options.binary_search(&option).ok();
        let Some((item, chose)) = self.branches.last_mut() else { return };
        let (quads, length, mover) = (self.spare.len(), self.states.len(), &mut self.engine.mover);
        self.states.resize(length + quads, [0; 4]);
        let (before, state) = self.states[length - quads..].split_at_mut(quads);
        mover.tables.trim(self.engine.tuning.most_cached);
        mover.cpu.run(
            #[inline(always)]
            || mover.make_move(0, before, *item, number, state),
        );
        *chose = number.is_some();
        if *chose {
            self.count_colours(option, 1);
        }
        // Most of it is the measuring that follows.
        self.effort += 16 + (quads * (2 + 2 * self.sizes.len())) as u64;
    }

    fn retreat(&mut self) {
        self.states.truncate(self.states.len() - self.spare.len());
        if let (Some((_, true)), Some(&option)) = (self.branches.last(), self.chosen().last()) {
            self.count_colours(option, -1);
            self.engine.mover.take_back();
        }
    }

    fn leave(&mut self) {
        self.branches.pop();
    }

    fn chosen(&self) -> &[u32] {
        &self.engine.mover.choices.chosen
    }

    fn live_count(&self) -> usize {
        self.engine.mover.cpu.run(
            #[inline(always)]
            || set::len(&self.state()[..self.table().option_quads]),
        )
    }

    fn mark_open_items(&self, bits: &mut [u32]) {
        let open = set::members(&self.state()[self.table().option_quads..]);
        open.map(|number| self.table().items[number])
            .for_each(|item| bits[item as usize / 32] |= 1 << (item % 32));
    }

    fn live_secondaries(&self, found: &mut Vec<(u32, u32)>) {
        let live = &self.state()[..self.table().option_quads];
        found.extend(self.engine.mover.tables.root.live_secondaries(live).map(|item| {
            let (count, colour) = self.colours[item as usize];
            (item, if count > 0 { colour } else { NO_COLOUR })
        }));
    }

    fn effort(&self) -> u64 {
        self.effort
    }
}

impl<C: Measure> BitPosition for Whole<C> {
    fn search_below(&mut self, job: &mut Job<'_>) -> Visit {
        let state = &self.states[self.states.len() - self.spare.len()..];
        self.engine.search_state(Some(state), self.depth, job)
    }
}
