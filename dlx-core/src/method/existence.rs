//! Asks only whether there is any solution, for a task that must see each of its own.
//!
//! No method may skip the solutions of a listing. But until one is found, all of them may show that there is none.
//! If the cheapest are wanted, the solution that it finds is the first to beat.

use std::sync::Arc;

use super::cheapest::bounder::Bounder;
use super::nested::Nested;
use super::subject::{Subject, deferred};
use crate::effort::budget::Budget;
use crate::tree::method::{Forecast, Method, Need, Outcome, Outlook, Task, Turn};

struct Existence {
    search: Nested,
    bounder: Option<Arc<Bounder>>,
}

pub(super) fn method(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    let instance = subject
        .refutable
        .filter(|it| it.strategy.uses_structure() && !subject.task.allows_skipping())?;
    let bounder = subject.bounder.cloned();
    // It begins as a long shot, since most listings have a solution at once.
    deferred(instance, Outlook { only_refutes: true, ..Outlook::default() }, move |instance, _| {
        let instance = instance.afresh_by(instance.strategy.sharing_memory(2));
        let search = Nested::new(instance, Task::new(Need::One));
        Some(Box::new(Existence { search, bounder: bounder.clone() }))
    })
}

impl Method for Existence {
    fn name(&self) -> String {
        self.search.name()
    }

    fn outlook(&self) -> Outlook {
        let is_needed = self.bounder.as_ref().is_none_or(|bounder| bounder.has_dived_in_vain());
        Outlook {
            forecast: if is_needed { Forecast::Contender(1.0) } else { Forecast::LongShot },
            is_parallel: true,
            only_refutes: true,
            ..Outlook::default()
        }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }

    fn save(&self) -> Option<Vec<u8>> {
        borsh::to_vec(&self.search.save()).ok()
    }

    fn restore(&self, saved: &[u8], budget: &Budget<'_>) -> Option<()> {
        borsh::from_slice(saved).ok().map(|saved| self.search.restore(saved, budget))
    }

    fn work(&self, turn: &Turn<'_>) -> Outcome {
        let outcome = self.search.work(turn.budget);
        if let Some(bounder) = &self.bounder {
            self.search.take_solution().inspect(|solution| bounder.offer(solution));
        }
        if self.search.scheduler.has_solution() { Outcome::Solvable } else { outcome }
    }
}
