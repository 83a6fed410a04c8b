//! A problem as the plain search takes it when there is a budget: sorted by surplus, with an allowance.
//!
//! An allowance can only charge for options that are chosen. So whatever else lifts a cover above the floor of
//! its [`Prices`] becomes a *helper* option, in such a way that each cover has just one set of helpers.

use std::sync::Arc;

use crate::analysis::prices::exact::Prices;
use crate::analysis::prices::remainder::Remainder;
use crate::engine::allowance::Allowance;
use crate::model::assembly::Assembly;
use crate::model::givens::Givens;
use crate::model::matrix::{Bounds, Cell};
use crate::solver::instance::Instance;
use crate::solver::memo::Memo;
use crate::solver::strategy::Strategy;

/// An item whose bounds lie further apart is not charged for, which only makes the pruning weaker.
const MOST_SEATS: u32 = 64;
const FILLED: u32 = 1;
const OPEN: u32 = 2;

pub(crate) struct Budgeted {
    pub instance: Instance,
    pub allowance: Arc<Allowance>,
    /// The problem's number for each option that is no helper.
    names: Vec<Option<u32>>,
    chosen: Vec<u32>,
}

struct Row {
    surplus: i128,
    name: Option<u32>,
    cells: Vec<Cell>,
}

#[derive(Default)]
struct Draft {
    items: Assembly,
    rows: Vec<Row>,
}

impl Budgeted {
    /// It has every cover of `rest` that lies at most `budget` above the floor, and may have dearer ones.
    pub fn new(rest: &Remainder, prices: &Prices, budget: i128, strategy: &Strategy) -> Self {
        let (matrix, mut draft) = (&rest.matrix, Draft::default());
        let items = (0..matrix.item_count as u32).map(|item| {
            let (span, price) = (rest.span(item), prices.of_items[item as usize]);
            match span.filter(|span| span.max > 0 && (matrix.is_primary(item) || price != 0)) {
                Some(span) => draft.add_item(item, span, price),
                None => draft.items.secondary(),
            }
        });
        let items = Vec::from_iter(items);
        for (&option, &surplus) in
            rest.live.iter().zip(&prices.surpluses).filter(|(_, s)| **s <= budget)
        {
            let renamed = |cell: &Cell| Cell { colour: cell.colour, ..items[cell.item as usize] };
            let mut cells = Vec::from_iter(matrix.option(option).iter().map(renamed));
            if surplus < 0 {
                let taken_or_not = draft.items.primary(Bounds::ONCE, matrix.option(option)[0].item);
                draft.add_helper(-surplus, [taken_or_not]);
                cells.push(taken_or_not);
            }
            draft.rows.push(Row { surplus: surplus.max(0), name: Some(option), cells });
        }
        let Draft { items, mut rows } = draft;
        rows.retain(|row| row.surplus <= budget);
        rows.sort_by_key(|row| row.surplus);
        let allowance = Arc::new(Allowance::new(rows.iter().map(|row| row.surplus), budget));
        let names = rows.iter().map(|row| row.name).collect();
        let sorted = items.finish(rows.into_iter().map(|row| row.cells), Default::default());
        // What is below a node depends on what was spent above it, which the memo does not know.
        let strategy = Strategy {
            allowance: Some(Arc::clone(&allowance)),
            memo: Memo::Off,
            ..strategy.for_items(&items.origins)
        };
        let instance = Instance::new(Arc::new(sorted), Givens::default(), strategy);
        Self { instance, allowance, names, chosen: rest.chosen.clone() }
    }

    /// A solution in the problem's own numbers, without the options that its givens require.
    pub fn options(&self, words: &[u32]) -> impl Iterator<Item = u32> {
        self.chosen
            .iter()
            .copied()
            .chain(words.iter().filter_map(|&word| self.names[word as usize]))
    }
}

impl Draft {
    /// An item with a price is made exact, and helpers fill the seats that the options leave. They fill the
    /// first ones, since each needs the one before it.
    fn add_item(&mut self, origin: u32, span: Bounds, price: i128) -> Cell {
        let seats = span.max - span.min;
        if price == 0 || seats == 0 || seats > MOST_SEATS {
            return self.items.primary(span, origin);
        }
        let item = self.items.primary(Bounds { min: span.max, ..span }, origin);
        if span.max == 1 {
            self.add_helper(-price, [item]);
            return item;
        }
        let mut before = self.items.secondary();
        for _ in 0..seats {
            let (seat, state) = (self.items.primary(Bounds::ONCE, origin), self.items.secondary());
            let [was_filled, is_filled] =
                [before, state].map(|cell| Cell { colour: FILLED, ..cell });
            self.add_helper((-price).max(0), [seat, item, was_filled, is_filled]);
            self.add_helper(price.max(0), [seat, Cell { colour: OPEN, ..state }]);
            before = state;
        }
        item
    }

    fn add_helper(&mut self, surplus: i128, cells: impl Into<Vec<Cell>>) {
        self.rows.push(Row { surplus, name: None, cells: cells.into() });
    }
}
