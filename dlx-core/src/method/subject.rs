//! What a method is asked to help with.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cheapest::bounder::Bounder;
use super::deferred::Deferred;
use crate::effort::budget::{Budget, Ticks};
use crate::solver::instance::Instance;
use crate::tree::method::{Method, Outlook, Task};

/// With more cells than this, a step that cannot pause would keep a run from stopping for too long.
const MOST_MATRIX_CELLS: usize = 1 << 22;
/// A method waits for its first turn until it is owed a few passes over the matrix.
const TICKS_A_CELL: usize = 40;
/// A method has its own copy of the problem in some form, and its own path through that.
const BYTES_A_CELL: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Subject<'s> {
    pub task: &'s Task,
    /// The instance whose tree the task is about. `None` if that tree is another.
    pub searched: Option<&'s Instance>,
    /// An instance with no solution only if the task has none. `None` if another method seeks the proofs.
    pub refutable: Option<&'s Instance>,
    /// Branch and bound, if the cheapest solutions are wanted.
    pub bounder: Option<&'s Arc<Bounder>>,
}

impl<'s> Subject<'s> {
    pub fn new(task: &'s Task, instance: &'s Instance) -> Self {
        Self {
            task,
            searched: Some(instance),
            refutable: (!task.is_nested).then_some(instance),
            bounder: None,
        }
    }

    /// The instance that is searched, if its solutions may be counted in other ways than one by one.
    pub fn countable(&self) -> Option<&'s Instance> {
        self.searched
            .filter(|instance| instance.strategy.uses_structure() && self.task.allows_skipping())
    }

    /// A method that counts a whole instance by its structure, and that `make` makes in its first turn. Making it
    /// takes `setup_ticks`, if it takes more than a few passes over the matrix.
    pub fn by_structure(
        &self,
        setup_ticks: Ticks,
        make: impl Fn(&Instance, &Budget<'_>) -> Option<Box<dyn Method>> + Send + Sync + 'static,
    ) -> Option<Box<dyn Method>> {
        let outlook = Outlook { shortest_turn: setup_ticks, ..Outlook::default() };
        deferred(
            self.countable().filter(|_| self.task.is_whole)?,
            outlook,
            move |instance, budget| {
                budget.charge(setup_ticks.0 as usize);
                make(instance, budget)
            },
        )
    }
}

/// A method that `make` makes in its first turn, unless the caller has insisted on a way to search.
pub(super) fn deferred(
    instance: &Instance,
    outlook: Outlook,
    make: impl Fn(&Instance, &Budget<'_>) -> Option<Box<dyn Method>> + Send + Sync + 'static,
) -> Option<Box<dyn Method>> {
    let is_automatic = !instance.strategy.is_explicit;
    let cells = Some(instance.matrix.cells.len()).filter(|&cells| cells <= MOST_MATRIX_CELLS)?;
    let (outlook, instance) = (
        Outlook {
            shortest_turn: outlook.shortest_turn.max(Ticks::from(TICKS_A_CELL * cells)),
            ..outlook
        },
        instance.clone(),
    );
    let make = move |budget: &Budget<'_>| {
        budget.charge(TICKS_A_CELL / 2 * cells);
        ControlFlow::Break(make(&instance, budget))
    };
    is_automatic.then(|| Deferred::boxed(outlook, BYTES_A_CELL * cells, make))
}
