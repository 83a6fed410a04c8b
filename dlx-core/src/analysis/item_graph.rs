//! Which items meet: two are neighbours if an option has both.

use crate::model::matrix::Matrix;

/// A problem with more pairs of neighbours than this is far too wide to have any use for them.
const MOST_PAIRS: usize = 1 << 23;
const FEW_NEIGHBOURS: usize = 64;

pub(crate) struct ItemGraph {
    pub(super) primaries: usize,
    /// An item counts among its own.
    pub(super) neighbours: Vec<Vec<u32>>,
}

impl ItemGraph {
    /// `None` if it is too dense.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        let (mut met_by, mut pairs) = (vec![u32::MAX; matrix.item_count], 0);
        let neighbours_of = |(item, options): (u32, Vec<u32>)| {
            let cells = options.iter().flat_map(|&option| matrix.option(option));
            let others = std::iter::once(item).chain(cells.map(|cell| cell.item));
            let new = others
                .filter(|&other| std::mem::replace(&mut met_by[other as usize], item) != item);
            let neighbours = Vec::from_iter(new.take(matrix.item_count));
            pairs += neighbours.len();
            (pairs <= MOST_PAIRS).then_some(neighbours)
        };
        let neighbours =
            (0..).zip(matrix.options_by_item()).map(neighbours_of).collect::<Option<_>>()?;
        Some(Self { primaries: matrix.primary_count(), neighbours })
    }

    /// Whether the typical item meets few others, and a small share of all. The problem may then well be narrow.
    pub fn is_sparse(&self) -> bool {
        let most = FEW_NEIGHBOURS.min(self.neighbours.len() / 4);
        2 * self.neighbours.iter().filter(|near| near.len() <= most).count() > self.neighbours.len()
    }
}
