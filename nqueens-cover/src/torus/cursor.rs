//! The shape of the tree: first the number of black beads, then the beads, then the other queens.

use dlx_core::cpu::Instructions;
use dlx_core::driver::{Cursor, Forest, Identity, Job, Visit};
use dlx_core::with_cpu;

use super::completion::Completion;

use super::goal::{Goal, NecklaceSearch};
use super::open::{Fork, Word};
use super::ring::bits;

/// The choice whose moves are the next few numbers of black beads, and last "any more than those".
/// Nearly all the work is in seeds with few, so that is where random probes should mostly go.
const BLACK: u32 = 0;
const BLACK_AT_ONCE: u32 = 4;
/// The choice whose moves are the number of white beads before the next black one.
const GAP: u32 = 1;
/// Added to a [`Fork::line`], the choice whose moves are the places on that line.
const LINE: u32 = 2;

/// A board with at most this many open squares is a leaf. It takes about a millisecond.
const LEAF_SQUARES: u32 = 190;
/// Seeds that leave few squares open are grouped into leaves of about this many nodes.
const GROUP_NODES: u64 = 4096;

#[derive(Clone, Copy, Debug)]
enum Node {
    /// The seed will have at least this many black beads.
    AtLeast(u32),
    Growing(Sprout),
    /// The seed is on the board, and perhaps more queens.
    Board,
}

/// The first beads of a seed, from the top place down. They are the greatest word of their class.
#[derive(Clone, Copy, Debug)]
struct Sprout {
    beads: u64,
    /// The black beads still to come.
    missing: u32,
}

impl Sprout {
    /// The places below the last bead.
    fn room(self) -> u32 {
        self.beads.trailing_zeros()
    }

    fn after_gap(self, gap: u32) -> Self {
        Self { beads: self.beads | 1 << (self.room() - 1 - gap), missing: self.missing - 1 }
    }

    /// Whether all the seeds it can grow into make a leaf together.
    fn is_leaf(self, n: usize) -> bool {
        // A square of the m free rows and columns is on two free diagonals with chance (m/n)².
        let free_rows = n as u32 - self.beads.count_ones() - self.missing;
        let open_squares = free_rows.pow(4) / (n * n) as u32;
        let seeds = num_integer::binomial(u64::from(self.room()), u64::from(self.missing));
        // As measured, a board's tree doubles with every 16 or so open squares.
        seeds <= GROUP_NODES.unbounded_shr(open_squares / 16)
    }
}

pub(super) struct NecklaceCursor<'a, W, const N: usize> {
    search: &'a NecklaceSearch<W, N>,
    board: Completion<'a, W, N>,
    node: Node,
    ancestors: Vec<Node>,
}

impl<'a, W: Word, const N: usize> NecklaceCursor<'a, W, N> {
    pub fn new(search: &'a NecklaceSearch<W, N>) -> Self {
        let board = Completion::new(&search.geometry);
        Self { search, board, node: Node::AtLeast(1), ancestors: Vec::new() }
    }

    fn gaps(&self, sprout: Sprout) -> impl Iterator<Item = u32> + use<'a, W, N> {
        let ring = &self.search.geometry.ring;
        (0..=sprout.room() - sprout.missing)
            .filter(move |&gap| ring.is_greatest(sprout.after_gap(gap).beads))
    }

    fn fork(&self) -> Option<Fork> {
        Some(self.board.fork()).filter(|fork| fork.places != 0)
    }

    fn reach(&mut self, sprout: Sprout) -> Node {
        if sprout.missing > 0 {
            return Node::Growing(sprout);
        }
        self.board.sow(sprout.beads);
        Node::Board
    }

    fn search_below(&mut self, node: Node, job: &mut Job<'_>) {
        if let Node::Growing(sprout) = node {
            job.add_nodes(u64::from(sprout.room() - sprout.missing + 1));
            for gap in self.gaps(sprout) {
                let child = self.reach(sprout.after_gap(gap));
                self.search_below(child, job);
            }
        } else {
            let report: &mut dyn FnMut(&_) = &mut |queens| self.search.report(queens, job);
            let nodes = with_cpu!(self.search.backend, |cpu| cpu.run(
                #[inline(always)]
                || self.board.search(report)
            ));
            job.add_nodes(nodes);
        }
    }
}

impl<W: Word, const N: usize> Cursor for NecklaceCursor<'_, W, N> {
    fn choice(&mut self) -> Option<u32> {
        match self.node {
            Node::AtLeast(_) => Some(BLACK),
            Node::Growing(sprout) => (!sprout.is_leaf(self.search.geometry.ring.n)).then_some(GAP),
            Node::Board if self.board.open_squares() <= LEAF_SQUARES => None,
            Node::Board => self.fork().map(|fork| LINE + fork.line),
        }
    }

    fn enter(&mut self, choice: u32, moves: &mut Vec<u32>) -> bool {
        match self.node {
            Node::AtLeast(fewest) if choice == BLACK => {
                let n = self.search.geometry.ring.n as u32;
                moves.extend(fewest..=n.min(fewest + BLACK_AT_ONCE));
            }
            Node::Growing(sprout) if choice == GAP => moves.extend(self.gaps(sprout)),
            Node::Board => match self.fork().filter(|fork| choice == LINE + fork.line) {
                Some(fork) => moves.extend(bits(fork.places).map(|place| place as u32)),
                None => return false,
            },
            _ => return false,
        }
        true
    }

    fn advance(&mut self, step: u32) {
        self.ancestors.push(self.node);
        self.node = match self.node {
            Node::AtLeast(fewest) if step == fewest + BLACK_AT_ONCE => Node::AtLeast(step),
            Node::AtLeast(_) => self
                .reach(Sprout { beads: 1 << (self.search.geometry.ring.n - 1), missing: step - 1 }),
            Node::Growing(sprout) => self.reach(sprout.after_gap(step)),
            Node::Board => {
                let (row, column) =
                    self.board.fork().square(&self.search.geometry.ring, step as usize);
                self.board.place(row, column);
                Node::Board
            }
        };
    }

    fn retreat(&mut self) {
        self.node = self.ancestors.pop().expect("a retreat follows an advance");
        if let Node::Board = self.node {
            self.board.remove();
        }
    }

    fn leave(&mut self) {}

    fn visit(&mut self, job: &mut Job<'_>) -> Visit {
        if let Some(choice) = self.choice() {
            return Visit::Branch(choice);
        }
        self.search_below(self.node, job);
        Visit::Done
    }
}

impl<W: Word, const N: usize> Forest for NecklaceSearch<W, N> {
    fn identity(&self) -> Identity {
        let goal = match self.goal {
            Goal::Solutions => "",
            Goal::CongruenceClasses => " unique=congruence",
            Goal::SimilarityClasses => " unique=similarity",
        };
        Identity::new("torus-necklaces/1", format!("n={}{goal}", self.geometry.ring.n))
    }

    fn method(&self) -> &str {
        "necklaces"
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        Box::new(NecklaceCursor::new(self))
    }
}
