//! The first bit matrix of a hand-over: the problem's own rows, as bits.

use foldhash::HashMap;

use super::set;
use super::set::Quad;
use super::table::Table;
use crate::model::matrix::{Bounds, Matrix, NO_COLOUR};

/// The most memory for clash rows, in quads: 32 MiB.
const MOST_CLASH_QUADS: usize = 1 << 20;
const ABSENT: u32 = u32::MAX;

/// What the first table's effects are made from.
#[derive(Debug, Default)]
pub(super) struct Root {
    /// For each of the problem's items: its number in the table if it is primary, or its clash row.
    numbers: Vec<u32>,
    secondaries: Vec<u32>,
    /// The clash row of each secondary item in each of its colours.
    coloured: HashMap<(u32, u32), u32>,
    /// The options that cannot be chosen beside an item, or beside an item in a colour.
    clash_rows: Vec<Quad>,
}

impl Root {
    /// Fills a table whose options and items are in place. Returns false if it would be too large.
    pub fn load(&mut self, matrix: &Matrix, table: &mut Table<impl Sized>) -> bool {
        self.numbers.resize(matrix.item_count, ABSENT);
        self.secondaries.drain(..).for_each(|item| self.numbers[item as usize] = ABSENT);
        self.coloured.clear();
        self.clash_rows.clear();
        table.reset();
        for (number, &item) in table.items.iter().enumerate() {
            self.numbers[item as usize] = number as u32;
            if matrix.bounds[item as usize] != Bounds::ONCE {
                set::insert(&mut table.multiple, number);
            }
        }
        self.fill_rows(matrix, table)
    }

    /// The number in the table of a primary item that is in it.
    pub fn number_of(&self, item: u32) -> usize {
        self.numbers[item as usize] as usize
    }

    /// The secondary items that have one of the options `live`, ascending.
    #[inline(always)]
    pub fn live_secondaries(&self, live: &[Quad]) -> impl Iterator<Item = u32> {
        self.secondaries.iter().copied().filter(move |&item| {
            let row = &self.clash_rows[self.number_of(item) * live.len()..];
            set::members_of_both(row, live).next().is_some()
        })
    }

    fn fill_rows(&mut self, matrix: &Matrix, table: &mut Table<impl Sized>) -> bool {
        let quads = table.option_quads;
        let new_row = |rows: &mut Vec<Quad>| {
            rows.resize(rows.len() + quads, [0; 4]);
            (rows.len() / quads - 1) as u32
        };
        for (number, &option) in table.options.iter().enumerate() {
            let mark = |rows: &mut [Quad], row: u32| {
                set::insert(&mut rows[row as usize * quads..], number)
            };
            for cell in matrix.option(option) {
                let row = &mut self.numbers[cell.item as usize];
                if matrix.is_primary(cell.item) {
                    mark(&mut table.rows, *row);
                    continue;
                }
                if *row == ABSENT {
                    *row = new_row(&mut self.clash_rows);
                    self.secondaries.push(cell.item);
                }
                mark(&mut self.clash_rows, *row);
                if cell.colour != NO_COLOUR {
                    let row = self.coloured.entry((cell.item, cell.colour));
                    let row = *row.or_insert_with(|| new_row(&mut self.clash_rows));
                    mark(&mut self.clash_rows, row);
                }
                if self.clash_rows.len() > MOST_CLASH_QUADS {
                    return false;
                }
            }
        }
        self.secondaries.sort_unstable();
        // A colour's row holds the options that agree. It comes after its item's row.
        for (&(item, _), &row) in &self.coloured {
            let (before, agreeing) = self.clash_rows.split_at_mut(row as usize * quads);
            let all = &before[self.numbers[item as usize] as usize * quads..][..quads];
            set::update(agreeing, all, |agreeing, all| all & !agreeing);
        }
        true
    }

    #[inline(always)]
    pub fn make_effect(&self, matrix: &Matrix, table: &mut Table<impl Sized>, option: usize) {
        let (quads, start) = (table.option_quads, table.effects.len());
        table.new_effect(option);
        let (cleared, closed) = table.effects[start..].split_at_mut(quads);
        set::insert(cleared, option);
        for cell in matrix.option(table.options[option]) {
            let number = self.numbers[cell.item as usize] as usize;
            let row = if matrix.is_primary(cell.item) {
                set::insert(closed, number);
                if set::contains(&table.multiple, number) {
                    continue;
                }
                &table.rows[number * quads..]
            } else if cell.colour == NO_COLOUR {
                &self.clash_rows[number * quads..]
            } else {
                &self.clash_rows[self.coloured[&(cell.item, cell.colour)] as usize * quads..]
            };
            set::update(cleared, row, |cleared, row| cleared | row);
        }
    }
}
