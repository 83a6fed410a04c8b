//! Counting in one pass over the items, along a path or a tree: a transfer matrix, or dynamic programming on a tree
//! decomposition.
//!
//! A *layer* maps each state of the items that are begun but not done, as a *key*, to the number of ways to reach it.
//! Few layers are alive at once, so a long narrow problem takes little memory and linear time.
//!
//! `planner` finds an `outline`, which becomes `step`s on the `fields` of a key. Those are grouped into `rounds`, which
//! `passes` plays: forward for a count, and then `backward` for marginals, by `completions`, or to `draw` solutions.

mod agenda;
mod backward;
mod completions;
mod draw;
mod fields;
mod forecast;
mod hand;
mod layer;
mod limbs;
mod outline;
mod passes;
mod planner;
mod relay;
mod rounds;
mod step;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64;

use self::completions::Completions;
use self::draw::Draws;
use self::outline::Outline;
use self::passes::Sweep;
use self::planner::{Model, Planner, ticks_to_begin};
use self::step::lay_out;
use super::deferred::Deferred;
use super::subject::Subject;
use crate::effort::budget::{Budget, Ticks};
use crate::model::matrix::Matrix;
use crate::schedule::constants::{LONGEST_TURN, SHORTEST_TURN, TURN_SHARE};
use crate::tree::marginals::Marginals;
use crate::tree::method::{Forecast, Method, Outcome, Outlook, SampleRequest, Turn, lock};

const NAME: &str = "sweep";

pub(super) fn method(subject: &Subject<'_>) -> Option<Box<dyn Method>> {
    let wants_marginals = subject.task.wants_marginals;
    subject.by_structure(ticks_to_begin(&subject.searched?.matrix), move |instance, _| {
        let (matrix, words) = instance.at_start()?;
        Some(sweep(matrix, words, wants_marginals, instance.strategy.sharers()))
    })
}

/// A sweep of `matrix`, whose options stand for `words`, with one of so many shares of the memory.
fn sweep(
    matrix: Matrix,
    words: Vec<u32>,
    wants_marginals: bool,
    sharers: usize,
) -> Box<dyn Method> {
    let mut planner = Planner::new(matrix, words);
    Deferred::boxed(Outlook::default(), 0, move |budget| {
        if planner.go_on(budget).is_pending() {
            let (forecast, shortest_turn) = (planner.forecast(), planner.next_ticks().into());
            return ControlFlow::Continue(Outlook {
                forecast,
                shortest_turn,
                ..Outlook::default()
            });
        }
        ControlFlow::Break(planner.best.as_ref().and_then(|(model, outline)| {
            budget.charge(2 * model.ticks_to_outline());
            [in_words::<1>, in_words::<2>, in_words::<4>]
                .iter()
                .find_map(|make| make(model, outline, wants_marginals, sharers))
        }))
    })
}

/// `None` if the keys need more than `W` words.
fn in_words<const W: usize>(
    model: &Model,
    outline: &Outline,
    wants_marginals: bool,
    sharers: usize,
) -> Option<Box<dyn Method>> {
    let words = model.words.iter().flatten().max().map_or(0, |&last| last as usize + 1);
    let marginals = wants_marginals.then(|| Completions::new(words));
    Some(Box::new(Sweep::new(lay_out::<W>(model, outline)?.into(), marginals, sharers)))
}

impl<const W: usize> Sweep<W, Completions<W>> {
    /// Keys mean something only under the same steps.
    fn fingerprint(&self) -> Option<[u8; 8]> {
        let steps = self.steps.iter().map(|step| {
            (Vec::from_iter(step.moves.iter().map(|&(word, _)| word)), step.kept, step.touched)
        });
        Some(xxh3_64(&borsh::to_vec(&Vec::from_iter(steps)).ok()?).to_le_bytes())
    }
}

impl<const W: usize> Method for Sweep<W, Completions<W>> {
    fn name(&self) -> String {
        NAME.to_owned()
    }

    fn outlook(&self) -> Outlook {
        let forecast = Forecast::Guess(self.left());
        Outlook { forecast, is_parallel: true, is_bulky: true, ..Outlook::default() }
    }

    fn work(&self, turn: &Turn<'_>) -> Outcome {
        self.work(turn.budget)
    }

    fn marginals(&self) -> Marginals {
        self.backward.as_ref().map(|completions| lock(completions).marginals()).unwrap_or_default()
    }

    fn draw(&self, request: &mut SampleRequest<'_>, budget: &Budget<'_>) -> Option<Vec<Vec<u32>>> {
        let draws = Draws::new(request.solutions, request.dice);
        let sweep = Sweep::new(self.steps.clone(), Some(draws), self.sharers);
        // Going back is slow only if there are many draws, and then any other way is slower.
        let own = budget.overdraft(Ticks::ENDLESS);
        let mut outcome = Outcome::Going;
        while outcome == Outcome::Going {
            outcome = sweep
                .work(&own.part((own.spent() * TURN_SHARE).max(SHORTEST_TURN).min(LONGEST_TURN)));
            let is_affordable = sweep.has_counted() || sweep.left() <= budget.left();
            let share = own.spent() / (own.spent() + sweep.left());
            (is_affordable && (request.goes_on)(share)).then_some(())?;
        }
        let mut draws = lock(sweep.backward.as_ref()?);
        matches!(outcome, Outcome::Counted(_)).then(|| std::mem::take(&mut draws.solutions))
    }

    fn save(&self) -> Option<Vec<u8>> {
        let mut bytes = self.fingerprint()?.to_vec();
        self.save(&mut bytes).ok().map(|()| bytes)
    }

    fn restore(&self, saved: &[u8], _: &Budget<'_>) -> Option<()> {
        self.restore(saved.strip_prefix(&self.fingerprint()?)?)
    }
}
