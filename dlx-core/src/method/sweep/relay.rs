//! Cuts options of very many items into short ones, which changes no count.
//!
//! A sweep holds all the items of an option at once, so a long one makes it wide. Yet all that those items share
//! is whether the option is chosen. So that becomes the colour of a new secondary item, a *relay*, and each of the
//! option's items is covered by a short option of its own, in a *leg* that reads the relay. In effect the sweep then
//! follows the graph of items and options, and not that of the items alone.

use crate::model::matrix::{Bounds, Cell, Matrix, NO_COLOUR};

/// Options that exclude each other share a relay if that makes at most so many times their cells.
const MOST_GROWTH: usize = 8;

/// Options that are decided as one: it takes one of them, or `None` if that is among its values.
struct Variable {
    values: Vec<Option<u32>>,
    items: Vec<u32>,
}

/// The new matrix, and for each of its options the old one that it stands for, if any. `None` if nothing is cut.
pub(super) fn with_relays(matrix: &Matrix) -> Option<(Matrix, Vec<Option<u32>>)> {
    let (variables, mut degrees) = (variables(matrix), vec![0; matrix.item_count]);
    variables.iter().flat_map(|it| &it.items).for_each(|&item| degrees[item as usize] += 1);
    // A cut gains only if it lets the sweep finish some item before the variable.
    let (long, short): (Vec<_>, Vec<_>) =
        variables.into_iter().partition(|Variable { items, .. }| {
            items.iter().any(|&item| (2..items.len() - 1).contains(&degrees[item as usize]))
        });
    // The legs' own items go first, since they are primary, and the relays last.
    let legs = Some(long.iter().map(|it| it.items.len() as u32).sum::<u32>()).filter(|&n| n > 0)?;
    let moved = |cell: &Cell| Cell { item: legs + cell.item, ..*cell };
    let (mut starts, mut cells, mut origins) = (vec![0], Vec::new(), Vec::new());
    for option in short.iter().flat_map(|variable| variable.values.iter().flatten()) {
        cells.extend(matrix.option(*option).iter().map(moved));
        starts.push(cells.len() as u32);
        origins.push(Some(*option));
    }
    let mut leg = 0;
    for (variable, relay) in long.iter().zip(legs + matrix.item_count as u32..) {
        let rows = Vec::from_iter(variable.values.iter().map(|value| {
            let mut row = value.map_or(Vec::new(), |option| matrix.option(option).to_vec());
            row.sort_unstable();
            row
        }));
        for &item in &variable.items {
            for ((value, row), colour) in variable.values.iter().zip(&rows).zip(1..) {
                let own = row.binary_search_by_key(&item, |cell| cell.item).ok();
                cells.extend([Cell { item: leg, colour: NO_COLOUR }, Cell { item: relay, colour }]);
                cells.extend(own.map(|place| moved(&row[place])));
                starts.push(cells.len() as u32);
                origins.push(value.filter(|_| item == variable.items[0]));
            }
            leg += 1;
        }
    }
    let bounds = [&vec![Bounds::ONCE; legs as usize][..], &matrix.bounds].concat();
    let item_count = legs as usize + matrix.item_count + long.len();
    Some((Matrix { item_count, bounds, starts, cells, costs: Default::default() }, origins))
}

/// An item that takes one option, and is the only primary item of them all, is a variable. So is any other option.
fn variables(matrix: &Matrix) -> Vec<Variable> {
    let variable = |options: &[u32], is_optional: bool| {
        let cells = options.iter().flat_map(|&option| matrix.option(option));
        let mut items = Vec::from_iter(cells.map(|cell| cell.item));
        items.sort_unstable();
        items.dedup();
        let values = options.iter().copied().map(Some).chain(is_optional.then_some(None));
        Variable { values: values.collect(), items }
    };
    let has_one_primary = |&option: &u32| {
        matrix.option(option).iter().filter(|cell| matrix.is_primary(cell.item)).count() == 1
    };
    let (mut variables, mut is_placed) = (Vec::new(), vec![false; matrix.option_count()]);
    for (bounds, options) in matrix.bounds.iter().zip(matrix.options_by_item()) {
        if bounds.max == 1 && !options.is_empty() && options.iter().all(has_one_primary) {
            let shared = variable(&options, bounds.min == 0);
            let cells: usize = options.iter().map(|&option| matrix.option(option).len()).sum();
            if shared.items.len() * options.len() <= MOST_GROWTH * cells {
                options.iter().for_each(|&option| is_placed[option as usize] = true);
                variables.push(shared);
            }
        }
    }
    let others = (0..).zip(is_placed).filter(|(_, is_placed)| !is_placed);
    variables.extend(others.map(|(option, _)| variable(&[option], true)));
    variables
}
