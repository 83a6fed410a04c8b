//! The solutions that some maps leave unchanged, as a problem of its own (Kramer and Mesner, 1976).
//!
//! Such a solution is made of whole orbits of options, so each orbit is one option here. It treats all
//! items of an orbit alike, so the least stands for them.

use std::collections::BTreeSet;

use super::error::SymmetryError;
use super::map::{Map, orbits};
use crate::model::assembly::Assembly;
use crate::model::cost::Costs;
use crate::model::matrix::{Bounds, Cell, Matrix};

/// The most options that [`Draft::add_up`] may add.
const MOST_HELPERS: usize = 1 << 21;

pub(crate) struct Quotient {
    /// Its first options are the orbits. One that clashes with itself has no items, and so is never chosen.
    pub matrix: Matrix,
    pub members: Vec<Vec<u32>>,
    /// For each option of the whole.
    pub orbit_of: Vec<u32>,
    /// For each primary item: the item of the whole that it comes from.
    pub origins: Vec<u32>,
}

impl Quotient {
    pub fn new(whole: &Matrix, maps: &[Map]) -> Result<Self, SymmetryError> {
        let item_leaders = orbits(whole.item_count, maps.iter().map(|map| &*map.items));
        let mut orbit_of = orbits(whole.option_count(), maps.iter().map(|map| &*map.options));
        let mut members = Vec::<Vec<u32>>::new();
        for option in 0..orbit_of.len() {
            let leader = orbit_of[option] as usize;
            orbit_of[option] =
                if leader == option { members.len() as u32 } else { orbit_of[leader] };
            members.extend((leader == option).then(Vec::new));
            members[orbit_of[option] as usize].push(option as u32);
        }

        let mut uses = vec![Vec::new(); whole.item_count];
        for (orbit, options) in members.iter().enumerate() {
            let cells = options.iter().flat_map(|&option| whole.option(option));
            let mut cells =
                Vec::from_iter(cells.filter(|c| item_leaders[c.item as usize] == c.item));
            cells.sort_unstable();
            let by_item = || cells.chunk_by(|a, b| a.item == b.item);
            if by_item().all(|cells| fit_together(whole, cells)) {
                for cells in by_item() {
                    let (times, colour) = (cells.len() as u32, cells[0].colour);
                    uses[cells[0].item as usize].push(Use { orbit, times, colour });
                }
            }
        }

        let rows = vec![Vec::new(); members.len()];
        let mut draft = Draft { most_rows: rows.len() + MOST_HELPERS, rows, ..Draft::default() };

        for (item, uses) in (0..).zip(&uses).filter(|&(k, _)| item_leaders[k as usize] == k) {
            draft.origin = item;
            match whole.bounds.get(item as usize) {
                Some(&bounds) => draft.add_primary(bounds, uses)?,
                None => {
                    let item = draft.items.secondary().item;
                    uses.iter()
                        .for_each(|u| draft.rows[u.orbit].push(Cell { item, colour: u.colour }));
                }
            }
        }
        let mut units =
            Vec::from_iter(members.iter().map(|orbit| whole.costs.sum(orbit.iter().copied())));
        units.resize(draft.rows.len(), 0);
        let matrix =
            draft.items.finish(draft.rows, Costs { units, decimals: whole.costs.decimals });
        Ok(Self { matrix, members, orbit_of, origins: draft.items.origins })
    }
}

/// Whether one solution can have all these cells of one item.
fn fit_together(matrix: &Matrix, cells: &[&Cell]) -> bool {
    match matrix.bounds.get(cells[0].item as usize) {
        Some(bounds) => cells.len() <= bounds.max as usize,
        None => cells[1..].iter().all(|cell| cell.agrees_with(cells[0].colour)),
    }
}

/// How an orbit covers an item.
#[derive(Clone, Copy)]
struct Use {
    orbit: usize,
    times: u32,
    colour: u32,
}

#[derive(Default)]
struct Draft {
    rows: Vec<Vec<Cell>>,
    most_rows: usize,
    items: Assembly,
    /// The item of the whole that is being added.
    origin: u32,
}

impl Draft {
    fn add_primary(&mut self, bounds: Bounds, uses: &[Use]) -> Result<(), SymmetryError> {
        let (Bounds { min, max }, count) = (bounds, uses.len() as u32);
        let amounts = BTreeSet::from_iter(uses.iter().map(|u| u.times));
        let (least, supply) =
            (amounts.first().copied().unwrap_or(1), uses.iter().map(|u| u.times).sum::<u32>());
        let in_orbits = Bounds { min: min.div_ceil(least), max: max / least };
        if supply < min || in_orbits.min > in_orbits.max {
            // No sum fits, and so no solution.
            self.new_primary(Bounds { min: count + 1, max: count + 1 }, uses);
        } else if amounts.len() <= 1 || (min <= least && supply <= max) {
            self.new_primary(in_orbits, uses);
        } else {
            self.add_up(bounds, &amounts, uses)?;
        }
        Ok(())
    }

    /// Stands in for an item that orbits cover in different amounts, which no one item can count.
    ///
    /// Each amount gets an item with so many seats, which must all be filled. A chain of helpers, one for
    /// each seat, either leaves it to an orbit or fills it itself, and hands on the sum so far as a colour.
    /// The orbits' seats come first, so each set of orbits has just one way through.
    fn add_up(
        &mut self,
        Bounds { min, max }: Bounds,
        amounts: &BTreeSet<u32>,
        uses: &[Use],
    ) -> Result<(), SymmetryError> {
        let state = |item, (sum, is_closed): (u32, bool)| Cell {
            colour: 1 + 2 * sum + u32::from(is_closed),
            ..item
        };
        let (mut before, mut states) = (self.items.secondary(), BTreeSet::from([(0, false)]));
        for &amount in amounts {
            let uses = Vec::from_iter(uses.iter().filter(|u| u.times == amount).copied());
            let seats = (max / amount).min(uses.len() as u32);
            let seat = self.new_primary(Bounds { min: seats, max: seats }, &uses);
            for later in (0..seats).rev() {
                let (helper, after) = (self.new_primary(Bounds::ONCE, &[]), self.items.secondary());
                let least = if later == 0 && amounts.last() == Some(&amount) { min } else { 0 };
                for from @ (sum, is_closed) in std::mem::take(&mut states) {
                    let filled = Some(((sum, later > 0), Some(seat)));
                    let left = (!is_closed).then_some(((sum + amount, false), None));
                    for (to, seat) in filled.into_iter().chain(left) {
                        if (least..=max).contains(&to.0) {
                            let row = [helper, state(before, from), state(after, to)];
                            self.rows.push(row.into_iter().chain(seat).collect());
                            states.insert(to);
                        }
                    }
                }
                before = after;
                if self.rows.len() > self.most_rows {
                    return Err(SymmetryError::LargeMultiplicity);
                }
            }
        }
        Ok(())
    }

    fn new_primary(&mut self, bounds: Bounds, uses: &[Use]) -> Cell {
        let cell = self.items.primary(bounds, self.origin);
        uses.iter().for_each(|u| self.rows[u.orbit].push(cell));
        cell
    }
}
