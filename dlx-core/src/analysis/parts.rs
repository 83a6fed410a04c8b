//! The parts of a subproblem that no option connects. Its solutions are one of each part's, in every way.

use super::disjoint_sets::DisjointSets;
use crate::model::matrix::{Cell, Matrix};
use crate::model::subproblem::Subproblem;

const NONE: u32 = u32::MAX;

/// The parts, from the fewest options to the most. There is always at least one.
pub(crate) fn parts(matrix: &Matrix, whole: &Subproblem) -> Vec<Subproblem> {
    let mut groups = connect(matrix, &whole.options);
    let (mut parts, mut part_of) = (Vec::<Subproblem>::new(), vec![NONE; matrix.item_count]);
    for &option in &whole.options {
        let part = &mut part_of[groups.leader(first_primary(matrix, option)) as usize];
        if *part == NONE {
            *part = parts.len() as u32;
            parts.push(Subproblem::default());
        }
        parts[*part as usize].options.push(option);
    }
    parts.resize_with(parts.len().max(1), Subproblem::default);
    for &item in &whole.items {
        // An item with no option is not worth a part of its own.
        let part = Some(part_of[groups.leader(item) as usize]).filter(|&part| part != NONE);
        parts[part.unwrap_or(0) as usize].items.push(item);
    }
    parts.sort_by_key(|part| part.options.len());
    parts
}

fn connect(matrix: &Matrix, options: &[u32]) -> DisjointSets {
    // A secondary item connects nothing if all its options agree on a colour.
    let mut is_contested: Vec<bool> =
        (0..matrix.item_count as u32).map(|item| matrix.is_primary(item)).collect();
    if matrix.item_count > matrix.primary_count() {
        let mut first: Vec<Option<Cell>> = vec![None; matrix.item_count];
        for &cell in options.iter().flat_map(|&option| matrix.option(option)) {
            let earlier = first[cell.item as usize].replace(cell);
            is_contested[cell.item as usize] |=
                earlier.is_some_and(|e| !e.agrees_with(cell.colour));
        }
    }
    let mut groups = DisjointSets::new(matrix.item_count);
    for &option in options {
        let first = first_primary(matrix, option);
        for cell in matrix.option(option).iter().filter(|cell| is_contested[cell.item as usize]) {
            groups.join(first, cell.item);
        }
    }
    groups
}

fn first_primary(matrix: &Matrix, option: u32) -> u32 {
    let mut items = matrix.option(option).iter().map(|cell| cell.item);
    items.find(|&item| matrix.is_primary(item)).expect("a live option has a primary item")
}
