//! The searches for a proof that there is no solution, as methods.

use std::sync::Mutex;

use super::subject::{Subject, deferred};
use crate::analysis::prices::farkas::Farkas;
use crate::analysis::proof::{Prove, Verdict};
use crate::analysis::prover::Prover;
use crate::count::Count;
use crate::solver::instance::Instance;
use crate::tree::method::{Method, Outcome, Outlook, Turn, lock};

pub(super) fn weights(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    offer(subject, "proof by weights", |_| Some(Prover::default()))
}

pub(super) fn shortage(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    offer(subject, "proof by shortage", |it| {
        Some(Farkas::new(&it.matrix, it.start().ok()?, it.strategy.backend))
    })
}

fn offer<P: Prove + Send + 'static>(
    subject: &Subject<'_>,
    name: &'static str,
    new_prover: fn(&Instance) -> Option<P>,
) -> Option<Box<dyn Method>> {
    deferred(subject.refutable?, outlook(), move |instance, _| {
        Some(Box::new(Proving {
            name,
            prover: Mutex::new(new_prover(instance)?),
            instance: instance.clone(),
        }))
    })
}

fn outlook() -> Outlook {
    Outlook { only_refutes: true, ..Outlook::default() }
}

struct Proving<P> {
    name: &'static str,
    instance: Instance,
    prover: Mutex<P>,
}

impl<P: Prove + Send> Method for Proving<P> {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn outlook(&self) -> Outlook {
        outlook()
    }

    fn work(&self, turn: &Turn<'_>) -> Outcome {
        let Ok(start) = self.instance.start() else { return Outcome::GaveUp };
        match lock(&self.prover).work(&self.instance.matrix, start, turn.budget) {
            Verdict::NotYet => Outcome::Going,
            Verdict::GaveUp => Outcome::GaveUp,
            Verdict::Proved(proof) => {
                _ = self.instance.proof().set(proof);
                Outcome::Counted(Count::default())
            }
        }
    }
}
