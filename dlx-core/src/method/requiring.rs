//! Finds marginals by counting once for each option, with that option required.
//!
//! That is many counts, but each may go by a method that skips solutions without knowing their options, such as the
//! memo or the sum over signs.

use super::combination::{Combination, MOST_AT_ONCE, Operation, Term};
use super::nested::Nested;
use super::subject::Subject;
use crate::effort::budget::Ticks;
use crate::model::givens::{Givens, add_to};
use crate::solver::instance::Instance;
use crate::tree::method::{Method, Need, Task};

pub(super) fn method(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    subject.task.wants_marginals.then_some(())?;
    subject.by_structure(Ticks::ZERO, |instance, _| {
        let options = instance.start().ok()?.live_options().map(Some);
        let (options, whole) = (Vec::from_iter(options.chain([None])), instance.clone());
        let terms = options.into_iter().map(move |option| {
            let mut givens = Givens::clone(&whole.givens);
            add_to(&mut givens.required, option.map(|option| option as usize));
            let strategy = whole.strategy.for_another_matrix().sharing_memory(2 * MOST_AT_ONCE);
            let instance = Instance::new(whole.matrix.clone(), givens, strategy);
            // The count with no option required is the result.
            let (times, names) = (u64::from(option.is_none()).into(), Vec::from_iter(option));
            Term { search: Nested::new(instance, Task::new(Need::Count)), times, names, step: None }
        });
        Some(Box::new(Combination::new(Operation::Sum(Default::default()), terms, false)))
    })
}
