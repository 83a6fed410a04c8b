//! Counts classes by Burnside's lemma: they are as many as the solutions that a symmetry leaves unchanged,
//! on average. The root picks a *term*, which is one symmetry of each conjugacy class.

use super::invariant::Invariant;
use super::selection::Selection;
use crate::analysis::symmetry::map::{Catalogue, Map};
use crate::count::Count;
use crate::effort::budget::Budget;
use crate::findings::Findings;
use crate::method::combination::{Combination, Operation, Term};
use crate::method::list::methods;
use crate::method::nested::Nested;
use crate::method::subject::Subject;
use crate::model::matrix::Cell;
use crate::solver::instance::Instance;
use crate::tree::cursor::Cursor;
use crate::tree::forest::{Forest, Identity};
use crate::tree::job::{Job, Visit};
use crate::tree::method::{Listed, Need, Task};
use crate::tree::piece::{Piece, Step};
use crate::tree::toolkit::{Toolkit, Tools};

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
    terms: Vec<(Instance, Count)>,
    order: u32,
    fingerprint: u128,
    /// The same classes, to be counted one by one.
    listing: Selection,
}

impl Burnside {
    /// `None` unless the selection is just of classes, under a group that is small enough.
    pub fn new(listing: &Selection) -> Option<Self> {
        let (whole, classes) = (&listing.whole, listing.plain_classes()?);
        if classes.order > MOST_LISTED
            || classes.order.saturating_mul(whole.matrix.item_count) > MOST_LISTED_ITEMS
        {
            return None;
        }
        let (group, most) =
            (classes.group(), MOST_TERMS.min(MOST_CELLS / whole.matrix.cells.len().max(1)));
        let (conjugates, catalogue) =
            (group.conjugacy_classes(most)?, Catalogue::new(&whole.matrix));
        // The problem itself keeps half of the memory, and the other terms share the rest.
        let [itself, shared] = [2, 2 * conjugates.len()]
            .map(|sharers| whole.afresh_by(whole.strategy.sharing_memory(sharers)));
        let mut terms = vec![(itself, 1_u64.into())];
        for class in conjugates.into_iter().skip(1) {
            let rename = |cell: Cell| Cell { item: class.items[cell.item as usize], ..cell };
            let map = Map { options: catalogue.images(rename).ok()?, items: class.items };
            terms.push((Invariant::new(&shared, vec![map]).ok()?.orbits, class.count.into()));
        }
        Some(Self {
            terms,
            order: group.order() as u32,
            fingerprint: group.fingerprint(),
            listing: listing.clone(),
        })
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
        self.terms[0].0.method()
    }

    fn is_repeatable(&self) -> bool {
        self.listing.is_repeatable()
    }

    fn tools(&self) -> Tools<'_> {
        Tools(Some(self))
    }
}

impl Toolkit for Burnside {
    fn is_automatic(&self) -> bool {
        self.listing.is_automatic()
    }

    /// Each term is counted by all the methods that suit it. That is usually quickest, but a listing need not look
    /// at every solution, and so competes.
    fn methods(&self, task: &Task) -> Vec<Listed<'static>> {
        let mut methods =
            methods(&Subject { searched: None, ..Subject::new(task, &self.listing.whole) });
        if !self.is_automatic() {
            return methods;
        }
        let parts = self.terms.clone().into_iter().zip(self.by_term(&task.pieces)).enumerate();
        let terms = parts.map(|(number, ((instance, times), pieces))| {
            let (is_whole, step) =
                (pieces == [Piece::default()], Some(Step::only(THE_TERM, number as u32)));
            Term {
                search: Nested::new(instance, Task { pieces, is_whole, ..Task::new(Need::Count) }),
                times,
                names: Vec::new(),
                step,
            }
        });
        methods.push((
            "burnside/1",
            Box::new(Combination::new(
                Operation::Sum(task.earlier.clone()),
                terms,
                task.limit.is_none(),
            )),
        ));
        if task.is_whole {
            let terms = [(self.listing.clone(), u64::from(self.order).into())].into_iter().map(
                |(listing, times)| {
                    let search = Nested::of_forest(
                        listing.searched().clone(),
                        Box::new(listing),
                        Task::new(Need::Count),
                    );
                    Term { search, times, names: Vec::new(), step: None }
                },
            );
            methods.push((
                "classes/1",
                Box::new(Combination::new(Operation::Sum(Count::default()), terms, false)),
            ));
        }
        methods
    }

    fn save(&self, is_remembered: bool) -> Option<Vec<u8>> {
        self.terms[0].0.save(is_remembered)
    }

    fn restore(&self, saved: &[u8], budget: &Budget<'_>) -> Option<()> {
        self.terms[0].0.restore(saved, budget)
    }

    fn longest_solution(&self) -> usize {
        self.listing.longest_solution()
    }

    fn findings(&self, is_complete: bool) -> Findings {
        self.listing.findings(is_complete)
    }
}

struct TermCursor<'b> {
    terms: &'b [(Instance, Count)],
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
        self.cursors[term].get_or_insert_with(|| self.terms[term].0.new_cursor());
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

    fn take_ticks(&mut self) -> usize {
        self.below().map_or(0, |cursor| cursor.take_ticks())
    }

    fn size(&self) -> Option<usize> {
        let Some(term) = self.term else { return Some(usize::MAX) };
        self.cursors[term].as_ref()?.size().or(Some(0))
    }

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        let times = self.term.map(|term| &self.terms[term].1);
        match times.zip(self.below()) {
            Some((times, cursor)) => job.repeat(Some(times), |job| cursor.visit(job)),
            None => Visit::Branch(THE_TERM),
        }
    }
}
