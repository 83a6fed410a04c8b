//! A method that is made in its first turns, because making it takes work.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use crate::effort::budget::{Budget, Ticks};
use crate::tree::marginals::Marginals;
use crate::tree::method::{Cut, Method, Outcome, Outlook, SampleRequest, Turn, lock};

/// It ends with the method, or with `None` if that does not suit the problem. Until then it says how things look.
pub(crate) type Making = ControlFlow<Option<Box<dyn Method>>, Outlook>;

pub(crate) struct Deferred<F> {
    outlook: Mutex<Outlook>,
    /// About the memory that making it takes.
    bytes: usize,
    make: Mutex<Option<F>>,
    made: OnceLock<Option<Box<dyn Method>>>,
}

impl<F: FnMut(&Budget<'_>) -> Making + Send + 'static> Deferred<F> {
    pub fn boxed(outlook: Outlook, bytes: usize, make: F) -> Box<dyn Method> {
        let (outlook, make) = (Mutex::new(outlook), Mutex::new(Some(make)));
        Box::new(Self { outlook, bytes, make, made: OnceLock::new() })
    }
}

impl<F: FnMut(&Budget<'_>) -> Making> Deferred<F> {
    fn made(&self) -> Option<&dyn Method> {
        self.made.get()?.as_deref()
    }

    /// Goes on making it, and returns whether that is over.
    fn go_on(&self, budget: &Budget<'_>) -> bool {
        let mut make = lock(&self.make);
        match make.as_mut().map(|make| make(budget)) {
            Some(ControlFlow::Continue(outlook)) => *lock(&self.outlook) = outlook,
            Some(ControlFlow::Break(made)) => (*make, _) = (None, self.made.set(made)),
            None => {}
        }
        make.is_none()
    }

    fn make_now(&self, budget: &Budget<'_>) -> Option<&dyn Method> {
        while !self.go_on(&budget.overdraft(Ticks::ENDLESS)) {}
        self.made()
    }
}

impl<F: FnMut(&Budget<'_>) -> Making + Send> Method for Deferred<F> {
    fn name(&self) -> String {
        self.made().map(Method::name).unwrap_or_default()
    }

    fn outlook(&self) -> Outlook {
        self.made().map_or_else(|| *lock(&self.outlook), Method::outlook)
    }

    fn nodes(&self) -> u64 {
        self.made().map_or(0, Method::nodes)
    }

    fn marginals(&self) -> Marginals {
        self.made().map(Method::marginals).unwrap_or_default()
    }

    fn draw(&self, request: &mut SampleRequest<'_>, budget: &Budget<'_>) -> Option<Vec<Vec<u32>>> {
        while self.made.get().is_none() {
            let has_room = budget.signals.memory.has_room_beside(self.bytes);
            (has_room && !budget.is_spent() && self.outlook().shortest_turn < budget.left())
                .then_some(())?;
            self.go_on(budget);
        }
        self.made()?.draw(request, budget)
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.made()?.save()
    }

    fn restore(&self, saved: &[u8], budget: &Budget<'_>) -> Option<()> {
        self.make_now(budget)?.restore(saved, budget)
    }

    fn cut(&self, budget: &Budget<'_>) -> Cut {
        self.make_now(budget).map_or(Cut::Whole, |method| method.cut(budget))
    }

    fn work(&self, turn: &Turn<'_>) -> Outcome {
        if self.made.get().is_none() {
            if !turn.budget.signals.memory.has_room_beside(self.bytes) {
                return Outcome::ShortOfMemory;
            } else if !self.go_on(turn.budget) {
                return Outcome::Going;
            }
        }
        self.made().map_or(Outcome::GaveUp, |method| method.work(turn))
    }
}
