//! Engelhardt's tables: how many solutions have each value of each measure of conflict.

use dlx_core::driver::Forest;
use dlx_core::{Backend, Count, Search, Summary};

use crate::counters;
use crate::error::{QueensError, check_size};

/// Entry `k` of each table, for `k` from 0 to n, counts the solutions whose measure is `k`. The
/// measures are those of [`conflicts`](crate::conflicts).
///
/// ```
/// use dlx_core::Backend;
/// use nqueens_cover::ConflictTables;
///
/// let summary = ConflictTables::search(8, Backend::Auto)?.count()?;
/// let tables = ConflictTables::from_summary(8, &summary)?;
/// assert_eq!(tables.conflicts[2], 64);
/// # Ok::<(), nqueens_cover::QueensError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConflictTables {
    /// By the number of conflicts.
    pub conflicts: Vec<Count>,
    /// By the number of queens in some conflict.
    pub engaged: Vec<Count>,
    /// By the number of components.
    pub components: Vec<Count>,
    /// By the size of the largest component.
    pub largest: Vec<Count>,
}

const MOST_ROWS: usize = 32;
const TASK: &str = "a conflict table";

impl ConflictTables {
    /// The search whose [`count`](Search::count) fills the tables of the `n` by `n` board.
    pub fn search<'a>(
        n: usize,
        backend: Backend,
    ) -> Result<Search<'a, impl Forest + use<>>, QueensError> {
        check_size(n, MOST_ROWS, TASK)?;
        let too_large = QueensError::TooLarge { n, most: MOST_ROWS, task: TASK };
        counters::conflict_tables(n, backend).map(Search::new).ok_or(too_large)
    }

    /// Reads the result of [`search`](Self::search) for the same `n`, or that of its merged shards.
    pub fn from_summary(n: usize, summary: &Summary) -> Result<Self, QueensError> {
        check_size(n, MOST_ROWS, TASK)?;
        let table =
            |measure| (0..=n).map(|k| summary.tally().get(1 + measure * (n + 1) + k)).collect();
        let tables: [Vec<Count>; 4] = std::array::from_fn(table);
        if tables.iter().any(|table| table.iter().sum::<Count>() != summary.count) {
            return Err(QueensError::NoTables { n });
        }
        let [conflicts, engaged, components, largest] = tables;
        Ok(Self { conflicts, engaged, components, largest })
    }
}
