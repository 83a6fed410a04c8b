//! Counts classes by Burnside's lemma: they are as many as the solutions that a symmetry leaves unchanged,
//! on average. The root picks a *term*, which is one symmetry of each conjugacy class.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::invariant::Invariant;
use crate::analysis::symmetry::group::Group;
use crate::analysis::symmetry::map::{Catalogue, Map};
use crate::count::Count;
use crate::driver::tree::census::{Census, Turn, lock};
use crate::driver::tree::folds::{Folds, Ways};
use crate::driver::tree::forest::{Counting, Cursor, Forest, Identity, Shortcuts};
use crate::driver::tree::job::{Job, Signals, Visit};
use crate::driver::tree::piece::{Piece, Step};
use crate::method::exact_cover::ExactCover;
use crate::model::matrix::Cell;

// Past these sizes the classes are listed instead. Checkpoints name the tree, so none may change.

/// The most symmetries, and the most times items. Listing them cannot pause, and takes up to half a second.
const MOST_LISTED: usize = 50_000;
const MOST_LISTED_ITEMS: usize = 1 << 23;
/// The most terms, and the most terms times cells.
const MOST_TERMS: usize = 1024;
const MOST_CELLS: usize = 1 << 25;

const THE_TERM: u32 = 0;

pub(super) struct Burnside {
    /// Each with the size of its class. The first is the identity's, and so the problem itself.
    terms: Vec<(ExactCover, Count)>,
    order: u32,
    fingerprint: u128,
}

impl Burnside {
    pub fn can_take(order: usize, whole: &ExactCover) -> bool {
        order <= MOST_LISTED && order.saturating_mul(whole.matrix.item_count) <= MOST_LISTED_ITEMS
    }

    pub fn new(whole: &ExactCover, group: &Group<'_>) -> Option<Self> {
        let most = MOST_TERMS.min(MOST_CELLS / whole.matrix.cells.len().max(1));
        let (classes, catalogue) = (group.conjugacy_classes(most)?, Catalogue::new(&whole.matrix));
        // The problem itself keeps half of the memory, and the other terms share the rest.
        let memory = whole.method.memory_in_all() / 2;
        let with_memory = |bytes| {
            let mut method = whole.method.clone();
            method.memory = Some(bytes);
            whole.afresh_by(method)
        };
        let (mut terms, shared) =
            (vec![(with_memory(memory), 1_u64.into())], with_memory(memory / classes.len()));
        for class in classes.into_iter().skip(1) {
            let rename = |cell: Cell| Cell { item: class.items[cell.item as usize], ..cell };
            let map = Map { options: catalogue.images(rename).ok()?, items: class.items };
            terms.push((Invariant::new(&shared, &[map]).ok()?.orbits, class.count.into()));
        }
        Some(Self { terms, order: group.order() as u32, fingerprint: group.fingerprint() })
    }

    /// Each term's part of some pieces, as pieces of its own tree.
    fn by_term(&self, pieces: &[Piece]) -> Vec<Vec<Piece>> {
        let mut parts = vec![Vec::new(); self.terms.len()];
        for piece in pieces {
            let whole = Step::onward(THE_TERM, 0);
            let (top, mut below) = piece.steps.split_first().unwrap_or((&whole, &[]));
            for part in parts.iter_mut().take(top.until as usize).skip(top.from as usize) {
                part.push(Piece { steps: std::mem::take(&mut below).to_vec() });
            }
        }
        parts
    }
}

impl Forest for Burnside {
    fn identity(&self) -> Identity {
        let whole = self.terms[0].0.identity();
        let problem = format!("{} group={:032x}", whole.problem, self.fingerprint);
        Identity::new(format!("burnside/1 {}", whole.split), problem)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        let cursors = self.terms.iter().map(|_| None).collect();
        Box::new(TermCursor { terms: &self.terms, cursors, term: None, depth: 0 })
    }

    fn divisor(&self) -> u32 {
        self.order
    }

    fn method(&self) -> &str {
        // A proof for the problem itself is one for every term.
        self.terms[0].0.method()
    }

    fn adapts(&self) -> bool {
        self.terms[0].0.adapts()
    }

    fn is_repeatable(&self) -> bool {
        self.terms[0].0.is_repeatable()
    }

    fn shortcuts(&self) -> Shortcuts<'_> {
        let counting = self.terms[0].0.shortcuts().counting.map(|_| self as &dyn Counting);
        Shortcuts { counting, structure: None }
    }
}

impl Counting for Burnside {
    fn census(&self, pieces: Vec<Piece>) -> Box<dyn Census> {
        // A term that plainly has no solution has no census either.
        let census = |((term, times), pieces): (&(ExactCover, Count), _)| {
            Some((term.shortcuts().counting?.census(pieces).into(), times.clone()))
        };
        let mut left =
            Vec::from_iter(self.terms.iter().zip(self.by_term(&pieces)).filter_map(census));
        let first = left.first().map(|(census, _)| Arc::clone(census));
        left.reverse();
        Box::new(TermSum { first, state: Mutex::new((left, Count::default())) })
    }

    /// Nearly all the work is in the first term, so only that is folded.
    fn folds(&self, pieces: &[Piece], signals: &Signals<'_>) -> Folds {
        let parts = self.by_term(pieces);
        let ways = match self.terms[0].0.fold(&parts[0], signals) {
            Folds::Ways(ways) => ways,
            none => return none,
        };
        let in_the_whole = |cut: Vec<Piece>| {
            let terms = [&cut].into_iter().chain(&parts[1..]).zip(0..);
            let pieces = terms.flat_map(|(pieces, term)| pieces.iter().map(move |p| (term, p)));
            let prefixed = |(term, piece): (u32, &Piece)| Piece {
                steps: [&[Step::only(THE_TERM, term)], &piece.steps[..]].concat(),
            };
            pieces.map(prefixed).collect()
        };
        Folds::Ways(Ways { cuts: ways.cuts.into_iter().map(in_the_whole).collect(), ..ways })
    }
}

struct TermCursor<'b> {
    terms: &'b [(ExactCover, Count)],
    /// Each is made when it is first needed.
    cursors: Vec<Option<Box<dyn Cursor>>>,
    term: Option<usize>,
    /// The open choices.
    depth: usize,
}

impl TermCursor<'_> {
    /// `None` at the root.
    fn below(&mut self) -> Option<&mut Box<dyn Cursor>> {
        self.cursors[self.term?].as_mut()
    }

    /// The same, unless the deepest choice is the root's.
    fn mover(&mut self) -> Option<&mut Box<dyn Cursor>> {
        if self.depth > 1 { self.below() } else { None }
    }
}

impl Cursor for TermCursor<'_> {
    fn choice(&mut self) -> Option<u32> {
        self.below().map_or(Some(THE_TERM), |cursor| cursor.choice())
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        self.enter_first(choice, usize::MAX, moves).is_some()
    }

    fn enter_first(&mut self, choice: u32, most: usize, moves: &mut Vec<u32>) -> Option<usize> {
        let width = if let Some(cursor) = self.below() {
            cursor.enter_first(choice, most, moves)?
        } else {
            moves.extend((choice == THE_TERM).then_some(0..self.terms.len() as u32)?);
            self.terms.len()
        };
        self.depth += 1;
        Some(width)
    }

    fn advance(&mut self, step: u32) {
        if let Some(cursor) = self.mover() {
            return cursor.advance(step);
        }
        let term = *self.term.insert(step as usize);
        self.cursors[term].get_or_insert_with(|| self.terms[term].0.owned_cursor());
    }

    fn retreat(&mut self) {
        match self.mover() {
            Some(cursor) => cursor.retreat(),
            None => self.term = None,
        }
    }

    fn leave(&mut self) {
        if let Some(cursor) = self.mover() {
            cursor.leave();
        }
        self.depth -= 1;
    }

    fn without(&self, choice: u32, step: u32) -> Option<u32> {
        self.cursors[self.term?].as_ref()?.without(choice, step)
    }

    fn size(&self) -> Option<usize> {
        let Some(term) = self.term else { return Some(usize::MAX) };
        self.cursors[term].as_ref()?.size().or(Some(0))
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        let times = self.term.map(|term| &self.terms[term].1);
        match times.zip(self.below()) {
            Some((times, cursor)) => job.repeat(times, |job| cursor.visit(job)),
            None => Visit::Branch(THE_TERM),
        }
    }
}

/// Each with the number of times that it counts. The next is the last.
type Censuses = Vec<(Arc<dyn Census>, Count)>;

/// The census of each term in turn.
struct TermSum {
    first: Option<Arc<dyn Census>>,
    /// Those that are left, and the sum of the others.
    state: Mutex<(Censuses, Count)>,
}

impl Census for TermSum {
    fn work(&self, time: Duration, signals: &Signals<'_>) -> Turn {
        let state = lock(&self.state);
        let Some((census, times)) = state.0.last().cloned() else {
            return Turn::Counted(state.1.clone());
        };
        drop(state);
        let count = match census.work(time, signals) {
            Turn::Counted(count) => count,
            turn => return turn,
        };
        let (left, sum) = &mut *lock(&self.state);
        if left.pop_if(|(last, _)| Arc::ptr_eq(last, &census)).is_some() {
            *sum += &(&count * &times);
        }
        Turn::Going { seconds_left: 0.0 }
    }

    fn is_favourite(&self) -> bool {
        self.first.as_ref().is_some_and(|census| census.is_favourite())
    }

    fn method(&self) -> &'static str {
        self.first.as_ref().map_or("search", |census| census.method())
    }
}
