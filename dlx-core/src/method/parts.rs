//! Counts a problem that falls into independent parts, as the product of their counts.

use super::combination::{Combination, MOST_AT_ONCE, Operation, Term};
use super::nested::Nested;
use super::subject::Subject;
use crate::analysis::parts::parts;
use crate::effort::budget::Ticks;
use crate::model::subproblem::Subproblem;
use crate::solver::instance::Instance;
use crate::tree::method::{Method, Task};

/// A part with fewer options has too few solutions to make the product much quicker than the walk.
const FEWEST_OPTIONS: usize = 8;

/// From the fewest options to the most.
pub(super) fn of(instance: &Instance) -> Vec<Subproblem> {
    let matrix = &instance.matrix;
    instance
        .start()
        .map(|start| parts(matrix, &Subproblem::at_start(matrix, start)))
        .unwrap_or_default()
}

pub(super) fn method(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    let Task { need, wants_marginals, .. } = *subject.task;
    // The limit of a resumed count is for what is left of it, which says nothing of a part's.
    let limit = subject.task.limit.filter(|_| subject.task.pieces == Task::new(need).pieces);
    subject.by_structure(Ticks::ZERO, move |instance, _| {
        let parts = Some(of(instance)).filter(|parts| parts.len() > 1)?;
        let is_favourite =
            parts.iter().filter(|part| part.options.len() >= FEWEST_OPTIONS).count() > 1;
        let (instance, taken) = (instance.clone(), instance.start().ok()?.taken.clone());
        let terms = parts.into_iter().map(move |part| {
            let search = Nested::new(
                instance.part(&part, &taken, MOST_AT_ONCE),
                Task { limit, wants_marginals, ..Task::new(need) },
            );
            Term { search, times: 1_u64.into(), names: part.options, step: None }
        });
        Some(Box::new(Combination::new(Operation::Product, terms, is_favourite)))
    })
}
