//! Counts classes by Burnside's lemma: a sum of counts, divided once at the end. One of them may
//! be an excess, which is taken off instead.

use dlx_core::driver::{Cursor, Forest, Identity, Job, Visit};

/// The choice at the root, whose moves are the terms.
const TERM: u32 = 0;

/// Forests of one board under a common root.
pub(super) struct Burnside {
    terms: Vec<Box<dyn Forest>>,
    divisor: u32,
    excess_slot: Option<usize>,
}

impl Burnside {
    /// `None` if there are no terms.
    pub fn new(
        terms: Vec<Box<dyn Forest>>,
        divisor: u32,
        excess_slot: Option<usize>,
    ) -> Option<Self> {
        (!terms.is_empty()).then_some(Self { terms, divisor, excess_slot })
    }
}

impl Forest for Burnside {
    fn identity(&self) -> Identity {
        let splits: Vec<_> = self.terms.iter().map(|term| term.identity().split).collect();
        let split = match self.excess_slot {
            None => format!("burnside/1({})", splits.join("+")),
            Some(_) => format!("difference/1({})/{}", splits.join(","), self.divisor),
        };
        Identity::new(split, self.terms[0].identity().problem)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        let terms = self.terms.iter().map(|term| term.cursor()).collect();
        Box::new(Walker { terms, term: 0, depth: 0 })
    }

    fn method(&self) -> &str {
        "counter"
    }

    fn divisor(&self) -> u32 {
        self.divisor
    }

    fn excess_slot(&self) -> Option<usize> {
        self.excess_slot
    }
}

struct Walker<'a> {
    terms: Vec<Box<dyn Cursor + 'a>>,
    term: usize,
    depth: usize,
}

impl<'a> Walker<'a> {
    /// The cursor of the term that this node lies in, or `None` at the root.
    fn term(&mut self) -> Option<&mut Box<dyn Cursor + 'a>> {
        self.terms.get_mut(self.term).filter(|_| self.depth > 0)
    }
}

impl Cursor for Walker<'_> {
    fn choice(&mut self) -> Option<u32> {
        self.term().map_or(Some(TERM), |term| term.choice())
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        if let Some(term) = self.term() {
            return term.enter(choice, moves);
        }
        if choice == TERM {
            moves.extend(0..self.terms.len() as u32);
        }
        choice == TERM
    }

    fn advance(&mut self, step: u32) {
        match self.term() {
            Some(term) => term.advance(step),
            None => self.term = step as usize,
        }
        self.depth += 1;
    }

    fn retreat(&mut self) {
        self.depth -= 1;
        if let Some(term) = self.term() {
            term.retreat();
        }
    }

    fn leave(&mut self) {
        if let Some(term) = self.term() {
            term.leave();
        }
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        self.term().map_or(Visit::Branch(TERM), |term| term.visit(job))
    }
}
