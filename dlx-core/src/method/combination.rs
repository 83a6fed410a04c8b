//! Counts several instances, each by all the methods, and adds or multiplies the results.

use std::sync::{Arc, Mutex};

use borsh::{BorshDeserialize, BorshSerialize};

use super::nested::Nested;
use crate::count::Count;
use crate::effort::budget::{Budget, Ticks};
use crate::error::SearchError;
use crate::schedule::saved::Saved;
use crate::tree::marginals::Marginals;
use crate::tree::method::{Cut, Forecast, Method, Need, Outcome, Outlook, Turn, lock};
use crate::tree::piece::{Piece, Step};

/// So many terms take turns, so that an easy one is not kept waiting behind a hard one. They share the memory.
pub(crate) const MOST_AT_ONCE: usize = 4;

pub(crate) struct Term {
    pub search: Nested,
    /// How many times its count is taken.
    pub times: Count,
    /// For a factor of a product: the word of a solution for each of its options. For a term of a sum: the word, if
    /// any, whose marginal its count is.
    pub names: Vec<u32>,
    /// For a term of a sum: the move from the root of the task's tree to that of its own, if there is such a move.
    pub step: Option<Step>,
}

/// Makes the terms, one at a time.
pub(crate) trait Terms: Send {
    fn next(&mut self, budget: &Budget<'_>) -> Result<Option<Term>, SearchError>;

    /// About how many are still to come.
    fn waiting(&self) -> usize;
}

impl<I: ExactSizeIterator<Item = Term> + Send> Terms for I {
    fn next(&mut self, _: &Budget<'_>) -> Result<Option<Term>, SearchError> {
        Ok(Iterator::next(self))
    }

    fn waiting(&self) -> usize {
        self.len()
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Operation {
    /// It begins with this count.
    Sum(Count),
    Product,
}

pub(crate) struct Combination {
    operation: Operation,
    /// Whether it is surely quicker than the walk.
    is_favourite: bool,
    state: Mutex<State>,
}

struct State {
    terms: Box<dyn Terms>,
    /// How many terms have been made, and those that are not done, each with its number.
    made: usize,
    active: Vec<(usize, Arc<Term>)>,
    turns: usize,
    /// Whether a checkpoint was only partly taken up, so that the result is of no use.
    is_spoilt: bool,
    /// Of the terms that are done: the result, the nodes, and the method of the last.
    result: Count,
    nodes: u64,
    last_method: String,
    /// One solution of each factor that is done, if one solution is what is wanted.
    solution: Option<Vec<u32>>,
    /// For marginals: the count of each term that is done, and how many of those solutions have each of its words.
    uses: Vec<(Count, Vec<(u32, Count)>)>,
}

impl State {
    /// Returns false if all have been made.
    fn make_term(&mut self, budget: &Budget<'_>) -> Result<bool, SearchError> {
        let Some(term) = self.terms.next(budget)? else { return Ok(false) };
        self.active.push((self.made, Arc::new(term)));
        self.made += 1;
        Ok(true)
    }
}

impl Combination {
    pub fn new(operation: Operation, terms: impl Terms + 'static, is_favourite: bool) -> Self {
        let result =
            if let Operation::Sum(first) = &operation { first.clone() } else { 1_u64.into() };
        let (active, turns, nodes, last_method, solution, uses) = Default::default();
        let state = State {
            terms: Box::new(terms),
            made: 0,
            active,
            turns,
            is_spoilt: false,
            result,
            nodes,
            last_method,
            solution,
            uses,
        };
        Self { operation, is_favourite, state: Mutex::new(state) }
    }

    /// The term whose turn it is, or else how it has all ended.
    fn next_term(&self, budget: &Budget<'_>) -> Result<Arc<Term>, Outcome> {
        let state = &mut *lock(&self.state);
        if state.is_spoilt {
            return Err(Outcome::GaveUp);
        } else if self.operation == Operation::Product && state.result == 0 {
            return Err(Outcome::Counted(Count::default()));
        } else if state.active.len() < MOST_AT_ONCE {
            state.make_term(budget).map_err(|_| Outcome::GaveUp)?;
        }
        state.turns += 1;
        match state.turns.checked_rem(state.active.len()) {
            Some(place) => Ok(Arc::clone(&state.active[place].1)),
            None => Err(state
                .solution
                .clone()
                .map_or_else(|| Outcome::Counted(state.result.clone()), Outcome::Found)),
        }
    }

    fn conclude(&self, term: &Arc<Term>, count: &Count) {
        let state = &mut *lock(&self.state);
        // Two threads may both see a term end.
        let Some(place) = state.active.iter().position(|(_, other)| Arc::ptr_eq(other, term))
        else {
            return;
        };
        state.active.remove(place);
        (state.nodes, state.last_method) = (state.nodes + term.search.nodes(), term.search.name());
        if term.search.scheduler.task.need == Need::One {
            let words = term.search.take_solution().into_iter().flatten();
            state
                .solution
                .get_or_insert_default()
                .extend(words.map(|word| term.names[word as usize]));
        }
        let own = match self.operation {
            Operation::Sum(_) => vec![count.clone()],
            Operation::Product => term.search.scheduler.marginals().0,
        };
        let uses = Vec::from_iter(term.names.iter().copied().zip(own));
        state.uses.extend((!uses.is_empty()).then(|| (count.clone(), uses)));
        match self.operation {
            Operation::Sum(_) => state.result += &(count * &term.times),
            Operation::Product => state.result *= count,
        }
    }
}

impl Method for Combination {
    fn name(&self) -> String {
        let state = lock(&self.state);
        match (&self.operation, state.active.first()) {
            (Operation::Product, _) => "independent parts".to_owned(),
            (Operation::Sum(_), Some((_, term))) => term.search.name(),
            (Operation::Sum(_), None) => state.last_method.clone(),
        }
    }

    fn outlook(&self) -> Outlook {
        let state = lock(&self.state);
        let active = state
            .active
            .iter()
            .try_fold(Ticks::ZERO, |sum, (_, term)| Some(sum + term.search.left()?));
        let left = active
            .map(|active| active * (1.0 + state.terms.waiting() as f64 / MOST_AT_ONCE as f64));
        let forecast = match left {
            _ if self.is_favourite => Forecast::Favourite(left),
            Some(left) => Forecast::Guess(left),
            None => Forecast::LongShot,
        };
        Outlook { forecast, is_parallel: true, ..Outlook::default() }
    }

    fn nodes(&self) -> u64 {
        let state = lock(&self.state);
        state.nodes + state.active.iter().map(|(_, term)| term.search.nodes()).sum::<u64>()
    }

    fn marginals(&self) -> Marginals {
        let (state, mut marginals) = (lock(&self.state), Marginals::default());
        for (count, uses) in state.uses.iter().filter(|_| state.result != 0) {
            // Each solution of a factor goes with every solution of the others.
            let others = match self.operation {
                Operation::Sum(_) => 1_u64.into(),
                Operation::Product => Count(&state.result.0 / &count.0),
            };
            uses.iter().for_each(|(word, own)| marginals.add(*word as usize, &(own * &others)));
        }
        marginals
    }

    fn save(&self) -> Option<Vec<u8>> {
        let State {
            made,
            active,
            result,
            nodes,
            last_method,
            solution,
            uses,
            is_spoilt: false,
            ..
        } = &*lock(&self.state)
        else {
            return None;
        };
        let active =
            Vec::from_iter(active.iter().map(|(number, term)| (number, term.search.save())));
        let mut bytes =
            borsh::to_vec(&(made, active, result, nodes, last_method, solution)).ok()?;
        uses.iter().try_for_each(|term| term.serialize(&mut bytes)).ok().map(|()| bytes)
    }

    fn restore(&self, mut saved: &[u8], budget: &Budget<'_>) -> Option<()> {
        let state = &mut *lock(&self.state);
        let (made, mut active): (usize, Vec<(usize, Saved)>);
        (made, active, state.result, state.nodes, state.last_method, state.solution) =
            BorshDeserialize::deserialize(&mut saved).ok()?;
        state.is_spoilt = true;
        while !saved.is_empty() {
            state.uses.push(BorshDeserialize::deserialize(&mut saved).ok()?);
        }
        while state.made < made {
            state.make_term(budget).ok()?.then_some(())?;
            match (
                active.iter().position(|(number, _)| number + 1 == state.made),
                state.active.last(),
            ) {
                (Some(place), Some((_, term))) => {
                    term.search.restore(active.swap_remove(place).1, budget)
                }
                _ => _ = state.active.pop(),
            }
        }
        state.is_spoilt = false;
        Some(())
    }

    /// A sum is cut along the trees of its terms, each as it has been folded.
    fn cut(&self, budget: &Budget<'_>) -> Cut {
        let (state, mut pieces) = (&mut *lock(&self.state), Vec::new());
        if state.active.iter().any(|(_, term)| term.step.is_none()) || state.active.is_empty() {
            return Cut::Whole;
        }
        while let Ok(true) = state.make_term(budget) {}
        let mut sum = state.result.clone();
        for (_, term) in &state.active {
            let (Cut::Pieces { pieces: own, counted }, _) = term.search.scheduler.cut(budget)
            else {
                return Cut::Whole;
            };
            sum += &(&counted * &term.times);
            pieces.extend(
                own.into_iter().map(|piece| Piece {
                    steps: term.step.into_iter().chain(piece.steps).collect(),
                }),
            );
        }
        Cut::Pieces { pieces, counted: sum }
    }

    fn work(&self, &Turn { budget, .. }: &Turn<'_>) -> Outcome {
        loop {
            let term = match self.next_term(budget) {
                Ok(term) => term,
                Err(outcome) => return outcome,
            };
            match term.search.work(budget) {
                Outcome::Counted(count) => self.conclude(&term, &count),
                outcome => return outcome,
            }
            if budget.is_spent() {
                return Outcome::Going;
            }
        }
    }
}
